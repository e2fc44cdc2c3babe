//! Draws the plain values of one field: how large they are, and the pattern that they follow.

use super::families::Pattern;
use crate::format::lists::Frame;
use crate::format::parsed::Range;
use crate::rng::Rng;

/// Evenly from a range that is not empty.
pub(super) fn even(rng: &mut Rng, range: Range) -> i64 {
    let offset = (u128::from(rng.word()) * range.count() as u128) >> 64;
    range.clamp(i128::from(range.low) + offset as i128)
}

/// A bound, zero, or a neighbour of one of them.
fn extreme(rng: &mut Rng, range: Range) -> i64 {
    let anchor = rng.pick(&[range.low, range.low, range.high, range.high, 0]);
    range.clamp(i128::from(anchor) + rng.pick(&[0, 0, 0, 0, 1, -1]))
}

/// How far values stray from the simplest one. Small reaches make ties, and keep a brute force quick.
pub(super) fn reach(rng: &mut Rng, size: usize) -> u64 {
    match rng.below(if size <= 30 { 10 } else { 14 }) {
        0..=2 => rng.between(1, 4) as u64,
        3 | 4 => size.max(3) as u64,
        5 | 6 => 10,
        7 => 100,
        8 => 1 << rng.below(63),
        _ => u64::MAX,
    }
}

/// The choices that hold for one field throughout a case.
#[derive(Clone, Copy)]
pub(super) struct Habit {
    pub(super) pattern: Pattern,
    pub(super) reach: u64,
    /// Whether boundary values are mixed in.
    pub(super) has_spikes: bool,
    /// Fractions of 2^64. They pick the same values again wherever the range is the same.
    pub(super) favourites: [u64; 3],
    pub(super) previous: Option<i64>,
}

impl Habit {
    fn window(&self, range: Range) -> Range {
        let (centre, reach) = (i128::from(range.simplest()), i128::from(self.reach));
        Range { low: range.clamp(centre - reach), high: range.clamp(centre + reach) }
    }

    fn favourite(&self, index: usize, range: Range) -> i64 {
        let window = self.window(range);
        let offset = (u128::from(self.favourites[index]) * window.count() as u128) >> 64;
        window.clamp(i128::from(window.low) + offset as i128)
    }

    pub(super) fn value(&self, rng: &mut Rng, range: Range) -> i64 {
        match self.pattern {
            Pattern::Extremes => extreme(rng, range),
            Pattern::Largest if self.reach <= 4 => range.high,
            Pattern::Largest => range.clamp(i128::from(range.high) - rng.skewed(0, 10) as i128),
            Pattern::Equal => self.favourite(0, range),
            Pattern::Few => self.favourite(rng.below(2 + (self.favourites[0] & 1) as usize), range),
            _ if self.has_spikes && rng.one_in(6) => extreme(rng, range),
            _ => even(rng, self.window(range)),
        }
    }

    /// The next value of a field that has `left` more to come, this one included.
    pub(super) fn next(&mut self, rng: &mut Rng, range: Range, left: usize) -> i64 {
        let window = self.window(range);
        let (from, to) = match self.pattern {
            Pattern::Rising => (window.low, window.high),
            Pattern::Falling => (window.high, window.low),
            _ => return self.value(rng, range),
        };
        let from = window.clamp(self.previous.unwrap_or(from).into());
        let stride = 2 * (i128::from(to) - i128::from(from)) / (left as i128 + 1);
        let end = window.clamp(i128::from(from) + stride);
        let value = even(rng, Range { low: from.min(end), high: from.max(end) });
        self.previous = (left > 1).then_some(value);
        value
    }

    /// Values in the habit's pattern. They need not keep the list's rules yet.
    pub(super) fn list(&self, rng: &mut Rng, frame: &Frame) -> Vec<i64> {
        let (len, range) = (frame.len(), frame.range);
        let mut habit = *self;
        if frame.rules.distinct {
            habit.reach = habit.reach.saturating_add(len as u64);
        }
        let mut cells: Vec<i64> = (0..len).map(|_| habit.value(rng, range)).collect();
        if frame.rules.distinct {
            frame.enforce(&mut cells);
            rng.shuffle(&mut cells);
        }
        match self.pattern {
            Pattern::Rising => cells.sort_unstable(),
            Pattern::Falling => cells.sort_unstable_by(|a, b| b.cmp(a)),
            Pattern::Periodic if !frame.rules.distinct => {
                let period = rng.skewed(2, len / 2);
                (period..len).for_each(|index| cells[index] = cells[index - period]);
            }
            Pattern::Palindrome if !frame.rules.distinct => {
                (0..len / 2).for_each(|index| cells[len - 1 - index] = cells[index]);
            }
            Pattern::Equal => {}
            _ => return cells,
        }
        // One flaw in a regular pattern is what many faults need.
        if rng.one_in(3) {
            let spots = [0, len - 1, rng.below(len)];
            cells[rng.pick(&spots)] = even(rng, habit.window(range));
        }
        cells
    }
}
