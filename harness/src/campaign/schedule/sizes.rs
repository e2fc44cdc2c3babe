//! Draws the size and the load of a case, by its tier.

use generator::Load;

use super::tiers::{Pace, Tier};
use crate::model::mix::mix;

#[derive(Clone, Copy)]
struct Sizes {
    low: u32,
    high: u32,
}

/// The sizes of small cases, each row up to a case's number. They rise, since the smallest inputs are soon all seen.
const SMALL_SIZES: [(u64, Sizes); 7] = [
    (16, Sizes { low: 2, high: 3 }),
    (32, Sizes { low: 2, high: 4 }),
    (48, Sizes { low: 2, high: 5 }),
    (64, Sizes { low: 2, high: 6 }),
    (65_536, Sizes { low: 3, high: 10 }),
    (4_000_000, Sizes { low: 6, high: 16 }),
    (u64::MAX, Sizes { low: 9, high: 24 }),
];
/// Medium and light cases start above the usual small ones.
const LEAST_MEDIUM_SIZE: u32 = 11;
/// Medium cases end at two thirds of the greatest size, but within these bounds.
const MEDIUM_ENDS: Sizes = Sizes { low: 24, high: 70 };
/// Middle cases end a little above 2^12, which is room for a Thue-Morse word that beats a hash of 64 bits.
const GREATEST_MIDDLE_SIZE: u32 = 4200;

/// The first cases grow from small to large, so that an early finding is small already: the greatest size starts
/// here, and doubles after each step of cases.
const RAMP_FIRST_SIZE: u32 = 8;
const RAMP_STEPS: u64 = 8;

/// Sizes around which programs trip: word widths, narrow integers, round arrays, and 2^15 cells as 181 x 181.
const TRAPS: [u32; 13] = [16, 32, 40, 64, 100, 128, 182, 256, 512, 1000, 1024, 32768, 65536];

/// How a size is chosen within a tier's range.
#[derive(Clone, Copy)]
enum Choice {
    Even,
    Lowest,
    /// The highest, or less often the one below.
    NearTop,
    /// The problem's greatest size if the range has it, and else as `NearTrap`.
    Greatest,
    /// From one below a trap to two above it.
    NearTrap,
    /// Evenly up to a power of two, of which each is as likely.
    AnyMagnitude,
}

/// Choices, each with its weight.
type Odds<T> = &'static [(u32, T)];

fn size_odds(tier: Tier) -> Odds<Choice> {
    use Choice::{AnyMagnitude, Even, Greatest, Lowest, NearTop, NearTrap};
    match tier {
        Tier::Listed | Tier::Small => &[(1, Even)],
        Tier::Medium => &[(1, Greatest), (3, NearTrap), (4, AnyMagnitude)],
        Tier::Light => &[(2, NearTop), (2, NearTrap), (4, AnyMagnitude)],
        Tier::Middle => &[(1, Greatest), (1, NearTop), (2, NearTrap), (6, AnyMagnitude)],
        Tier::Large => &[(4, NearTrap), (4, AnyMagnitude)],
        Tier::Full => &[(1, Lowest)],
    }
}

fn load_odds(tier: Tier) -> Odds<Load> {
    match tier {
        Tier::Listed => &[(1, Load::Free)],
        Tier::Small | Tier::Medium => &[(1, Load::Light), (3, Load::Free)],
        Tier::Light => &[(1, Load::Light)],
        Tier::Middle | Tier::Large => &[(1, Load::Heavy), (1, Load::Free)],
        Tier::Full => &[(1, Load::Heavy)],
    }
}

/// How far below the top a size is. One below has the other parity.
const FULL_SHORTFALL: Odds<u32> = &[(1, 1), (3, 0)];
const NEAR_TOP_SHORTFALL: Odds<u32> = &[(2, 0), (1, 1)];

/// `max` is the greatest size allowed. The size that this gives may be a little outside the problem's range.
pub(super) fn draw(run_seed: u64, number: u64, tier: Tier, max: u32, pace: &Pace) -> (u32, Load) {
    let dice = &mut Dice { key: mix(run_seed, number), throws: 0 };
    let sizes = ramped(sizes_of(tier, number, max, dice), number / pace.ramp_step_cases, max);
    let size = choose(dice.pick(size_odds(tier)), sizes, max, dice);
    (size, dice.pick(load_odds(tier)))
}

fn sizes_of(tier: Tier, number: u64, max: u32, dice: &mut Dice) -> Sizes {
    match tier {
        Tier::Listed | Tier::Small => {
            let rows_passed = SMALL_SIZES.iter().filter(|&&(until, _)| until <= number).count();
            SMALL_SIZES[rows_passed].1
        }
        Tier::Medium => {
            Sizes { low: LEAST_MEDIUM_SIZE, high: (max / 3 * 2).clamp(MEDIUM_ENDS.low, MEDIUM_ENDS.high) }
        }
        Tier::Light => Sizes { low: LEAST_MEDIUM_SIZE, high: max },
        Tier::Middle => Sizes { low: MEDIUM_ENDS.high, high: GREATEST_MIDDLE_SIZE },
        Tier::Large => Sizes { low: MEDIUM_ENDS.high.min(max / 2), high: max },
        Tier::Full => Sizes { low: max - dice.pick(FULL_SHORTFALL), high: max },
    }
}

/// A range that lies above what is allowed becomes the upper half of that.
fn ramped(sizes: Sizes, step: u64, max: u32) -> Sizes {
    let ramp = if step < RAMP_STEPS { RAMP_FIRST_SIZE << step } else { u32::MAX };
    let high = sizes.high.min(max).min(ramp);
    Sizes { low: if sizes.low > high { high.div_ceil(2) } else { sizes.low }, high }
}

fn choose(choice: Choice, Sizes { low, high }: Sizes, max: u32, dice: &mut Dice) -> u32 {
    match choice {
        Choice::Even => dice.between(low, high),
        Choice::Lowest => low,
        Choice::NearTop => high - dice.pick(NEAR_TOP_SHORTFALL),
        Choice::Greatest if high == max => high,
        Choice::Greatest | Choice::NearTrap => {
            let traps: Vec<u32> = TRAPS.into_iter().filter(|trap| (low..=high).contains(trap)).collect();
            let place = dice.between(0, traps.len().saturating_sub(1) as u32);
            traps.get(place as usize).map_or(high, |trap| dice.between(trap - 1, trap + 2))
        }
        Choice::AnyMagnitude => {
            let bits_of = |size: u32| size.max(1).ilog2() + 1;
            let bits = dice.between(bits_of(low), bits_of(high));
            dice.between(low, high.min(2_u32.saturating_pow(bits)))
        }
    }
}

/// The random numbers of one case.
struct Dice {
    key: u64,
    throws: u64,
}

impl Dice {
    /// Both ends are included.
    fn between(&mut self, low: u32, high: u32) -> u32 {
        self.throws += 1;
        low + (mix(self.key, self.throws) % (u64::from(high - low) + 1)) as u32
    }

    fn pick<T: Copy>(&mut self, odds: Odds<T>) -> T {
        let total: u32 = odds.iter().map(|&(weight, _)| weight).sum();
        let mut rest = self.between(0, total - 1);
        let mut place = 0;
        while rest >= odds[place].0 {
            rest -= odds[place].0;
            place += 1;
        }
        odds[place].1
    }
}
