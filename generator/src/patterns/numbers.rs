//! Numbers that are special by their value: clues, magnitudes, sums and powers.

use super::span::{Span, any_magnitude, nudge, up_to};
use crate::rng::Rng;

/// A long list repeats so many special values, since each is costly to find.
const MOST_SPECIAL_VALUES: usize = 512;
/// Tries at a special value that is in the range, before any value will do.
const TRIES_IN_RANGE: usize = 8;
/// A field that is near zero stays within this of it.
const NEAR_ZERO: usize = 3;
/// Moderate values have at most so many bits: a brute force can loop up to them.
const MODERATE_BITS: usize = 7;

/// A list of the values that `special` finds, or of their negatives.
pub(super) fn special_values(
    rng: &mut Rng,
    span: Span,
    len: usize,
    special: impl Fn(&mut Rng) -> i128,
) -> Vec<i64> {
    let one = |rng: &mut Rng| {
        let found = (0..TRIES_IN_RANGE).find_map(|_| {
            let value = special(rng);
            span.signed(rng, value)
        });
        found.unwrap_or_else(|| span.any(rng))
    };
    let different = if rng.one_in(4) { rng.skewed(1, len) } else { len };
    let mut values: Vec<i64> = (0..different.min(len).min(MOST_SPECIAL_VALUES)).map(|_| one(rng)).collect();
    let found = values.len();
    while values.len() < len {
        values.push(values[rng.below(found)]);
    }
    values
}

/// The bound on a special value: the span's own, where precision runs out, or any lower one.
pub(super) fn ceiling(rng: &mut Rng, span: Span) -> i128 {
    let least = span.simplest().abs();
    if rng.one_in(2) { span.magnitude() } else { least + any_magnitude(rng, span.magnitude() - least) }
}

/// `most`, a little less, or anything down to its half.
pub(super) fn just_below(rng: &mut Rng, most: i128) -> i128 {
    let distance = if rng.one_in(2) { any_magnitude(rng, most / 2) - 1 } else { up_to(rng, most / 2) };
    most - distance
}

pub(super) fn near_clues(rng: &mut Rng, span: Span, len: usize, clues: &[i64]) -> Vec<i64> {
    let mut clues: Vec<i128> = clues.iter().map(|&clue| i128::from(clue)).collect();
    clues.retain(|clue| clue.abs() <= span.magnitude() + 1);
    if clues.is_empty() {
        return of_one_magnitude(rng, span, len);
    }
    special_values(rng, span, len, |rng| {
        let clue = clues[rng.skewed(0, clues.len() - 1)];
        let other = rng.pick(&clues);
        let multiple = clue * any_magnitude(rng, span.magnitude() / clue.abs().max(1));
        let small = rng.between(0, NEAR_ZERO) as i128;
        let choices =
            [(clue, 8), (multiple, 2), (clue + other, 1), (clue - other, 1), (clue / 2, 1), (small, 2)];
        rng.weighted(&choices) + nudge(rng)
    })
}

/// Values near zero, moderate ones, those of any one magnitude, or those of all magnitudes.
pub(super) fn of_one_magnitude(rng: &mut Rng, span: Span, len: usize) -> Vec<i64> {
    let near_zero = rng.between(0, NEAR_ZERO) as i128;
    let moderate = 1 << rng.between(2, MODERATE_BITS);
    let any = any_magnitude(rng, span.width());
    let reach = rng.weighted(&[(near_zero, 4), (moderate, 3), (any, 2), (span.width(), 1)]);
    let is_mixed = len > 1 && rng.one_in(3);
    let value = |_| {
        let reach = if is_mixed { any_magnitude(rng, span.width()) } else { reach };
        let centre = span.simplest();
        Span { low: span.low.max(centre - reach), high: span.high.min(centre + reach) }.any(rng)
    };
    (0..len).map(value).collect()
}

/// A list in which one value is at or next to the sum of some of the others.
pub(super) fn with_a_sum(rng: &mut Rng, span: Span, len: usize) -> Vec<i64> {
    let share = any_magnitude(rng, span.width() / len.max(1) as i128);
    let centre = span.simplest();
    let terms = Span { low: span.low.max(centre - share), high: span.high.min(centre + share) };
    let mut values: Vec<i64> = (1..len).map(|_| terms.any(rng)).collect();
    let count = if rng.one_in(2) { values.len() } else { rng.between(1, values.len()) };
    let sum: i128 = values.iter().take(count).map(|&value| i128::from(value)).sum();
    let places = [0, values.len(), rng.between(0, values.len())];
    values.insert(rng.pick(&places), span.clamp(sum + nudge(rng)));
    values.truncate(len);
    values
}

pub(super) fn near_powers(rng: &mut Rng, span: Span, len: usize) -> Vec<i64> {
    let most = ceiling(rng, span).max(1);
    special_values(rng, span, len, |rng| {
        let exponent = rng.skewed(3, most.ilog2() as usize) as u32;
        let side = just_below(rng, most.isqrt());
        let row = just_below(rng, (2 * most).isqrt());
        let base = rng.weighted(&[(2_i128, 4), (10, 2), (3, 1), (5, 1)]);
        let choices = [
            (side * side, 4),
            (just_below(rng, root(most, exponent)).pow(exponent), 2),
            (base.pow(just_below(rng, most.ilog(base).into()) as u32), 4),
            (row * (row - 1) / 2, 1),
        ];
        rng.weighted(&choices) + rng.pick(&[0, 0, -1, -1, 1])
    })
}

/// The greatest number whose power is at most `value`.
pub(super) fn root(value: i128, exponent: u32) -> i128 {
    let bits = value.max(1).ilog2() / exponent;
    (0..=bits).rev().fold(0, |root: i128, bit| {
        let greater = root | 1 << bit;
        if greater.checked_pow(exponent).is_some_and(|power| power <= value) { greater } else { root }
    })
}
