//! Draws the plain values of one field: how large they are, and the trend that they follow.

use super::families::Trend;
use crate::format::lists::Frame;
use crate::format::model::Field;
use crate::format::parsed::Range;
use crate::rng::Rng;

/// Up to this size, a brute force can still judge an input if its values are small too.
pub(super) const SMALL_SIZE: usize = 30;
pub(super) const UNLIMITED_REACH: u64 = u64::MAX;
/// The least reaches are up to this, and make nearly every value a tie.
const TINY_REACH: usize = 4;
/// How far below their upper bound the largest values may be.
const NEAR_BOUND: usize = 10;

/// Evenly from a range that is not empty.
pub(super) fn even(rng: &mut Rng, range: Range) -> i64 {
    at_fraction(range, rng.word())
}

/// The value that lies `fraction` out of 2^64 of the way through a range.
fn at_fraction(range: Range, fraction: u64) -> i64 {
    let fraction = u128::from(fraction);
    // The count of values may need 65 bits, and one less does not. That leaves a single multiplication.
    let width = range.high.max(range.low).abs_diff(range.low);
    let offset = (fraction * u128::from(width) + fraction) >> u64::BITS;
    range.low.wrapping_add(offset as i64)
}

pub(super) fn draw_favourites(rng: &mut Rng) -> [u64; 3] {
    [rng.word(), rng.word(), rng.word()]
}

/// A bound, zero, or a neighbour of one of them.
fn extreme(rng: &mut Rng, range: Range) -> i64 {
    let anchor = rng.pick(&[range.low, range.low, range.high, range.high, 0]);
    range.clamp(i128::from(anchor) + rng.pick(&[0, 0, 0, 0, 1, -1]))
}

#[derive(Clone, Copy)]
enum Reach {
    Tiny,
    /// About as many values as there are elements.
    Size,
    Fixed(u64),
    PowerOfTwo,
}

/// How far values stray from the simplest one. Small reaches make ties, and keep a brute force quick.
pub(super) fn reach(rng: &mut Rng, size: usize) -> u64 {
    let choices = [
        (Reach::Tiny, 3),
        (Reach::Size, 2),
        (Reach::Fixed(10), 2),
        (Reach::Fixed(100), 1),
        (Reach::PowerOfTwo, 1),
        (Reach::Fixed(UNLIMITED_REACH), if size <= SMALL_SIZE { 1 } else { 5 }),
    ];
    match rng.weighted(&choices) {
        Reach::Tiny => rng.between(1, TINY_REACH) as u64,
        Reach::Size => size.max(3) as u64,
        Reach::Fixed(reach) => reach,
        Reach::PowerOfTwo => 1 << rng.below(i64::BITS as usize - 1),
    }
}

/// How one field's values are drawn throughout an input.
#[derive(Clone, Copy)]
pub(super) struct Distribution {
    pub(super) trend: Trend,
    pub(super) reach: u64,
    /// Whether boundary values are mixed in.
    pub(super) has_spikes: bool,
    /// Fractions of 2^64. They pick the same values again wherever the range is the same.
    pub(super) favourites: [u64; 3],
    pub(super) previous: Option<i64>,
}

impl Distribution {
    fn window(&self, range: Range) -> Range {
        let (centre, reach) = (i128::from(range.simplest()), i128::from(self.reach));
        Range { low: range.clamp(centre - reach), high: range.clamp(centre + reach) }
    }

    pub(super) fn value(&self, rng: &mut Rng, range: Range) -> i64 {
        self.value_in(rng, range, self.window(range))
    }

    /// Inlined, so that a list's loop decides on the trend once.
    #[inline(always)]
    fn value_in(&self, rng: &mut Rng, range: Range, window: Range) -> i64 {
        match self.trend {
            Trend::Extremes => extreme(rng, range),
            Trend::Largest if self.reach <= TINY_REACH as u64 => range.high,
            Trend::Largest => range.clamp(i128::from(range.high) - rng.skewed(0, NEAR_BOUND) as i128),
            Trend::Equal => at_fraction(window, self.favourites[0]),
            Trend::Few => {
                let in_use = if self.favourites[0].is_multiple_of(2) { 2 } else { 3 };
                at_fraction(window, self.favourites[rng.below(in_use)])
            }
            _ if self.has_spikes && rng.one_in(6) => extreme(rng, range),
            _ => even(rng, window),
        }
    }

    /// Most words of a pattern take the same turns in it, so mostly a value only stands for a word that takes any.
    /// Equal values stay equal.
    pub(super) fn respelled(&self, field: &Field, range: Range, value: i64) -> i64 {
        let is_ordered = matches!(self.trend, Trend::Rising | Trend::Falling);
        let words = field.domain.words().filter(|_| !is_ordered && !self.favourites[1].is_multiple_of(4));
        let word =
            words.and_then(|words| words.by_turns(&mut Rng::keyed([self.favourites[2], value as u64, 0])));
        word.filter(|&word| range.contains(word)).unwrap_or(value)
    }

    /// The next value of a field that has `left` more to come, this one included.
    pub(super) fn next(&mut self, rng: &mut Rng, range: Range, left: usize) -> i64 {
        let window = self.window(range);
        let (from, to) = match self.trend {
            Trend::Rising => (window.low, window.high),
            Trend::Falling => (window.high, window.low),
            _ => return self.value_in(rng, range, window),
        };
        let from = window.clamp(self.previous.unwrap_or(from).into());
        // Twice the even share of what is left, so that a step takes that share on average.
        let stride = 2 * (i128::from(to) - i128::from(from)) / (left as i128 + 1);
        let end = window.clamp(i128::from(from) + stride);
        let value = even(rng, Range { low: from.min(end), high: from.max(end) });
        self.previous = (left > 1).then_some(value);
        value
    }

    /// Values in the distribution's trend. They need not keep the list's rules yet.
    pub(super) fn list(&self, rng: &mut Rng, frame: &Frame) -> Vec<i64> {
        let (len, range) = (frame.len(), frame.range);
        let mut distribution = *self;
        if frame.rules.distinct {
            distribution.reach = distribution.reach.saturating_add(len as u64);
        }
        let window = distribution.window(range);
        let mut cells: Vec<i64> = (0..len).map(|_| distribution.value_in(rng, range, window)).collect();
        if frame.rules.distinct {
            frame.enforce(&mut cells);
            rng.shuffle(&mut cells);
        }
        match self.trend {
            Trend::Rising => cells.sort_unstable(),
            Trend::Falling => cells.sort_unstable_by(|a, b| b.cmp(a)),
            Trend::Periodic if !frame.rules.distinct => {
                let period = rng.skewed(2, len / 2);
                for index in period..len {
                    cells[index] = cells[index - period];
                }
            }
            Trend::Palindrome if !frame.rules.distinct => {
                for index in 0..len / 2 {
                    cells[len - 1 - index] = cells[index];
                }
            }
            Trend::Equal => {}
            _ => return cells,
        }
        // One flaw in a regular trend is what many faults need.
        if rng.one_in(3) {
            let spots = [0, len - 1, rng.below(len)];
            cells[rng.pick(&spots)] = even(rng, window);
        }
        cells
    }
}
