//! What kind of case each number is. Cases come in blocks, most of them cheap, so that a slow language still
//! reaches full size.

use Tier::{Full, Large, Light, Listed, Medium, Small};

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
}

const BLOCK_LENGTH: u64 = 16;

/// Every block but the first, which is all `Listed`. The last place goes to a costly case when one is due.
#[rustfmt::skip]
const BLOCK: [Tier; BLOCK_LENGTH as usize] = [
    Listed, Small, Listed, Small, Light, Listed, Small, Medium,
    Listed, Small, Light, Listed, Small, Light, Small, Small,
];

/// Costly cases take turns.
const COSTLY: [Tier; 2] = [Large, Full];

/// A stretch of blocks in which costly cases come at one rate.
struct Phase {
    until_block: u64,
    costly_one_in: u64,
}

const NEVER: u64 = u64::MAX;
const PHASES: [Phase; 4] = [
    // Most faults show on small cases, and those findings should come at once.
    Phase { until_block: 12, costly_one_in: NEVER },
    // A slow language sees a few within half a minute.
    Phase { until_block: 256, costly_one_in: 7 },
    // A fast one sees hundreds.
    Phase { until_block: 4096, costly_one_in: 2 },
    // A long run is not held up by them.
    Phase { until_block: u64::MAX, costly_one_in: 16 },
];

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
    pub(super) fn of(number: u64) -> Self {
        let block = number / BLOCK_LENGTH;
        let place = (number % BLOCK_LENGTH) as usize;
        if block == 0 {
            return Self { tier: Listed, turn: number };
        }
        if place == BLOCK.len() - 1
            && let Some(earlier) = costly_cases_before(block)
        {
            let kinds = COSTLY.len() as u64;
            return Self { tier: COSTLY[(earlier % kinds) as usize], turn: earlier / kinds };
        }
        let tier = BLOCK[place];
        let count_in = |places: &[Tier]| places.iter().filter(|&&other| other == tier).count() as u64;
        let in_first_block = if tier == Listed { BLOCK_LENGTH } else { 0 };
        Self { tier, turn: in_first_block + (block - 1) * count_in(&BLOCK) + count_in(&BLOCK[..place]) }
    }
}

/// How many costly cases earlier blocks have had, if one is due in this block.
fn costly_cases_before(block: u64) -> Option<u64> {
    let mut phase_start = 0;
    let mut earlier = 0;
    for Phase { until_block, costly_one_in } in PHASES {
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
