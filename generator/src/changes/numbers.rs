//! Changes the numbers of one column.

use super::field::Numbers;
use crate::rng::Rng;

/// From the first to the second, both included. It is never empty.
pub(super) type Range = (i128, i128);

/// The part of a field's range that values are drawn from.
#[derive(Debug, Clone, Copy)]
pub(super) enum Window {
    Whole,
    Seen,
    /// As near to 0 as the range allows, and at most so many units away from there.
    Small(i128),
    Top(i128),
}

#[derive(Clone, Copy)]
enum Pattern {
    Uniform,
    /// Every order of magnitude is as likely.
    Skewed,
    /// Only so many different values.
    Few(usize),
    Notable,
    Sorted,
    /// The same amount is added to all.
    Shifted,
    Shuffled,
    /// Near a number that is already in the input, or near a sum of a few.
    Echo,
}

const PATTERNS: [(Pattern, usize); 10] = [
    (Pattern::Uniform, 16),
    (Pattern::Skewed, 4),
    (Pattern::Few(1), 2),
    (Pattern::Few(2), 2),
    (Pattern::Few(4), 2),
    (Pattern::Notable, 3),
    (Pattern::Sorted, 2),
    (Pattern::Shifted, 1),
    (Pattern::Shuffled, 1),
    (Pattern::Echo, 1),
];

impl Window {
    pub(super) fn draw(size: usize, rng: &mut Rng) -> Self {
        let choices = [
            (Self::Small(rng.between(1, 5) as i128), 4),
            (Self::Small(rng.between(1, 2 * size + 8) as i128), 4),
            (Self::Small(1 << rng.between(3, 30)), 2),
            (Self::Whole, 5),
            (Self::Seen, 3),
            (Self::Top(rng.skewed(0, 100) as i128), 1),
        ];
        rng.weighted(&choices)
    }

    fn within(self, (low, high): Range, field: &Numbers) -> Range {
        let (from, to) = match self {
            Self::Whole => (low, high),
            Self::Seen => field.seen_range,
            Self::Small(width) => {
                let centre = 0.clamp(low, high);
                // Decimals would otherwise all lie within a few of their last places.
                let width = width.saturating_mul(field.places.one().min((high - low) / 8).max(1));
                (centre - width, centre + width)
            }
            Self::Top(width) => (high - width, high),
        };
        (from.clamp(low, high), to.clamp(low, high))
    }
}

pub(super) fn uniform((low, high): Range, rng: &mut Rng) -> i128 {
    let random = u128::from(rng.word()) << 64 | u128::from(rng.word());
    low + (random % (high.abs_diff(low) + 1)) as i128
}

fn skewed((low, high): Range, rng: &mut Rng) -> i128 {
    let centre = 0.clamp(low, high);
    let bits = u128::BITS - high.abs_diff(low).leading_zeros();
    let width = 1 << rng.between(0, bits as usize);
    uniform((low.max(centre - width), high.min(centre + width)), rng)
}

/// An end of the range, a small number, or a power or a square, or a neighbour of one.
fn notable(range: Range, rng: &mut Rng) -> i128 {
    let (low, high) = range;
    let some = skewed(range, rng);
    let (sign, size) = (some.signum(), some.abs().max(1));
    let round =
        [1 << size.ilog2(), 10_i128.pow(size.ilog10()), size.isqrt().pow(2)].map(|value| sign * value);
    let choices = [(low, 3), (high, 4), (0, 2), (round[0], 2), (round[1], 1), (round[2], 1)];
    (rng.weighted(&choices) + rng.pick(&[0, 0, 0, 1, -1])).clamp(low, high)
}

/// `earlier` are numbers that the input has already.
pub(super) fn redraw(
    values: &mut [i128],
    field: &Numbers,
    range: Range,
    window: Window,
    earlier: &[i128],
    rng: &mut Rng,
) {
    let window = window.within(range, field);
    let pattern = rng.weighted(&PATTERNS);
    match pattern {
        Pattern::Uniform => values.fill_with(|| uniform(window, rng)),
        Pattern::Skewed => values.fill_with(|| skewed(window, rng)),
        Pattern::Notable => values.fill_with(|| notable(window, rng)),
        Pattern::Few(count) => {
            let draw = |_| if rng.one_in(2) { notable(window, rng) } else { uniform(window, rng) };
            let few: Vec<i128> = (0..count).map(draw).collect();
            values.fill_with(|| rng.pick(&few));
        }
        Pattern::Sorted => {
            values.fill_with(|| uniform(window, rng));
            values.sort_unstable();
            if rng.one_in(2) {
                values.reverse();
            }
        }
        Pattern::Shifted => {
            let shift = uniform(window, rng) - values.iter().max().unwrap_or(&0);
            values.iter_mut().for_each(|value| *value = (*value + shift).clamp(range.0, range.1));
        }
        Pattern::Shuffled => rng.shuffle(values),
        Pattern::Echo => values.fill_with(|| echo(earlier, range, rng)),
    }
    if values.len() > 1 && rng.one_in(4) {
        edit(values, range, earlier, rng);
    }
}

fn echo(earlier: &[i128], range: Range, rng: &mut Rng) -> i128 {
    if earlier.is_empty() {
        return notable(range, rng);
    }
    let terms = rng.pick(&[1, 1, 2, 3]);
    let sum: i128 = (0..terms).map(|_| rng.pick(earlier)).sum();
    (sum + rng.pick(&[0, 0, 1, -1])).clamp(range.0, range.1)
}

/// Changes a few of the values.
pub(super) fn edit(values: &mut [i128], range: Range, earlier: &[i128], rng: &mut Rng) {
    for _ in 0..rng.skewed(1, values.len().div_ceil(3)).min(values.len()) {
        let (at, other) = (rng.below(values.len()), rng.below(values.len()));
        let old = values[at];
        let choices = [
            (old + 1, 3),
            (old - 1, 3),
            (old + rng.between(0, 20) as i128 - 10, 2),
            (old * 2, 1),
            (old / 2, 1),
            (-old, 1),
            (values[other], 2),
            (notable(range, rng), 2),
            (skewed(range, rng), 1),
            (echo(earlier, range, rng), 1),
        ];
        if at != other && rng.one_in(4) {
            values.swap(at, other);
        } else {
            values[at] = rng.weighted(&choices).clamp(range.0, range.1);
        }
    }
}
