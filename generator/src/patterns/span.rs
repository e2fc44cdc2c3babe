//! A range of values that is not empty, in a type wide enough for sums and differences of them.

use std::ops::RangeInclusive;

use crate::rng::Rng;

#[derive(Clone, Copy)]
pub(super) struct Span {
    pub(super) low: i128,
    pub(super) high: i128,
}

impl Span {
    pub(super) fn of(range: RangeInclusive<i64>) -> Option<Self> {
        (!range.is_empty()).then(|| Self { low: (*range.start()).into(), high: (*range.end()).into() })
    }

    pub(super) fn width(self) -> i128 {
        self.high - self.low
    }

    pub(super) fn contains(self, value: i128) -> bool {
        (self.low..=self.high).contains(&value)
    }

    pub(super) fn clamp(self, value: i128) -> i64 {
        value.clamp(self.low, self.high) as i64
    }

    /// The value nearest to zero.
    pub(super) fn simplest(self) -> i128 {
        self.clamp(0).into()
    }

    /// The greatest absolute value.
    pub(super) fn magnitude(self) -> i128 {
        self.low.abs().max(self.high.abs())
    }

    pub(super) fn any(self, rng: &mut Rng) -> i64 {
        self.clamp(self.low + up_to(rng, self.width()))
    }

    /// This value or its negative, whichever is in the span.
    pub(super) fn signed(self, rng: &mut Rng, value: i128) -> Option<i64> {
        let choices = if rng.one_in(4) { [-value, value] } else { [value, -value] };
        choices.into_iter().find(|&choice| self.contains(choice)).map(|choice| choice as i64)
    }

    /// Values in the order of `ranks`, which are below their number. They differ if the span has room.
    pub(super) fn spread(self, ranks: &[usize]) -> Vec<i64> {
        let greatest = (ranks.len() as i128 - 1).max(1);
        ranks.iter().map(|&rank| self.clamp(self.low + rank as i128 * self.width() / greatest)).collect()
    }
}

/// Evenly from 0 to `most`, which is below 2^64.
pub(super) fn up_to(rng: &mut Rng, most: i128) -> i128 {
    ((u128::from(rng.word()) * (most.max(0) as u128 + 1)) >> u64::BITS) as i128
}

/// From 1 to `most`, with every number of bits as likely.
pub(super) fn any_magnitude(rng: &mut Rng, most: i128) -> i128 {
    let most = most.max(1);
    let least = 1 << rng.between(0, most.ilog2() as usize);
    least + up_to(rng, (least - 1).min(most - least))
}

/// Zero half of the time, or else one to either side.
pub(super) fn nudge(rng: &mut Rng) -> i128 {
    rng.pick(&[0, 0, 1, -1])
}
