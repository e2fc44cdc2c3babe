//! What kind of case each number is. Cases come in blocks, most of them cheap, so that a slow language still
//! reaches full size.

use Tier::{Full, Large, Light, Listed, Medium, Middle, Small};

/// The numbers go into the choice of a family, so they are part of the schedule.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Tier {
    /// The next of all inputs, in order of size. Where they are not listed, a small one.
    Listed = 0,
    Small = 1,
    Medium = 2,
    /// Any size at little cost, such as a long thin grid.
    Light = 3,
    Large = 4,
    Full = 5,
    /// Too large to be cheap, and small enough for a quadratic brute force.
    Middle = 6,
}

/// How the tiers are mixed.
pub(super) struct Pace {
    /// Every block but the first, which is all `Listed`. The last place goes to a costly case when one is due.
    block: [Tier; BLOCK_LENGTH as usize],
    phases: &'static [Phase],
    /// The greatest size doubles after this many cases, until there has been time for eight such steps.
    pub(super) ramp_step_cases: u64,
}

const BLOCK_LENGTH: u64 = 16;

/// Costly cases take turns.
const COSTLY: [Tier; 2] = [Large, Full];

/// A stretch of blocks in which costly cases come at one rate.
struct Phase {
    until_block: u64,
    costly_one_in: u64,
}

const NEVER: u64 = u64::MAX;

/// For cases whose cost is known beforehand, and for a user's generators.
#[rustfmt::skip]
pub(super) const SPARING: Pace = Pace {
    block: [
        Listed, Small, Listed, Small, Light, Listed, Small, Medium,
        Listed, Small, Light, Listed, Small, Light, Small, Small,
    ],
    phases: &[
        // Most faults show on small cases, and those findings should come at once.
        Phase { until_block: 12, costly_one_in: NEVER },
        // A slow language sees a few within half a minute.
        Phase { until_block: 256, costly_one_in: 7 },
        // A fast one sees hundreds.
        Phase { until_block: 4096, costly_one_in: 2 },
        // A long run is not held up by them.
        Phase { until_block: u64::MAX, costly_one_in: 16 },
    ],
    ramp_step_cases: 32,
};

/// For cases whose cost only the run can tell. Costly ones come so often that even a slow language takes every
/// family to full size, and a run with a time budget passes over those that it cannot afford.
#[rustfmt::skip]
pub(super) const AMPLE: Pace = Pace {
    block: [
        Listed, Small, Small, Small, Middle, Small, Small, Medium,
        Listed, Small, Small, Small, Medium, Small, Small, Small,
    ],
    phases: &[
        Phase { until_block: 10, costly_one_in: NEVER },
        Phase { until_block: 1024, costly_one_in: 1 },
        // Only a quick program gets this far, and has no use for more.
        Phase { until_block: u64::MAX, costly_one_in: 4 },
    ],
    ramp_step_cases: 16,
};

impl Tier {
    /// Whether it is worth generating several to keep one.
    pub(super) fn is_cheap(self) -> bool {
        matches!(self, Small | Medium | Light)
    }
}

pub(super) struct Slot {
    pub(super) tier: Tier,
    /// How many slots of that tier come before it.
    pub(super) turn: u64,
}

impl Slot {
    pub(super) fn of(number: u64, pace: &Pace) -> Self {
        let block = number / BLOCK_LENGTH;
        let place = (number % BLOCK_LENGTH) as usize;
        if block == 0 {
            return Self { tier: Listed, turn: number };
        }
        if place == pace.block.len() - 1
            && let Some(earlier) = costly_cases_before(block, pace)
        {
            let kinds = COSTLY.len() as u64;
            return Self { tier: COSTLY[(earlier % kinds) as usize], turn: earlier / kinds };
        }
        let tier = pace.block[place];
        let count_in = |places: &[Tier]| places.iter().filter(|&&other| other == tier).count() as u64;
        let in_first_block = if tier == Listed { BLOCK_LENGTH } else { 0 };
        Self {
            tier,
            turn: in_first_block + (block - 1) * count_in(&pace.block) + count_in(&pace.block[..place]),
        }
    }
}

/// How many costly cases earlier blocks have had, if one is due in this block.
fn costly_cases_before(block: u64, pace: &Pace) -> Option<u64> {
    let mut phase_start = 0;
    let mut earlier = 0;
    for &Phase { until_block, costly_one_in } in pace.phases {
        let blocks_passed = block.min(until_block) - phase_start;
        earlier += blocks_passed / costly_one_in;
        if block < until_block {
            let is_due = blocks_passed % costly_one_in == costly_one_in - 1;
            return is_due.then_some(earlier);
        }
        phase_start = until_block;
    }
    None
}
