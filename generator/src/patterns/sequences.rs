//! Words over a few symbols, with many repeats, borders and palindromes. Symbols count from 0.

use super::Dice;
use super::span::Span;
use crate::rng::Rng;

/// A Thue-Morse word of this length has the hash of its complement modulo 2^64, for every odd base.
const COLLIDING_BLOCK: usize = 1024;
/// Both blocks fit, and a brute force can still answer.
pub(super) const ANTIHASH_LEN: usize = 2 * COLLIDING_BLOCK;
/// An abacaba word of any length that an input can have needs no more symbols.
const MOST_SYMBOLS: usize = 26;

/// The values that the symbols stand for. The first two differ, if the span has two.
pub(super) fn palette(rng: &mut Rng, span: Span) -> Vec<i64> {
    let count = (span.width() + 1).min(MOST_SYMBOLS as i128);
    let first = span.simplest().min(span.high + 1 - count);
    let mut values: Vec<i64> = (first..first + count).map(|value| value as i64).collect();
    if rng.one_in(2) {
        // The last letter of an alphabet is often special, as a wildcard is.
        for value in [span.any(rng), span.any(rng), span.high as i64] {
            values.retain(|&other| other != value);
            values.insert(rng.between(0, values.len().min(2)), value);
        }
    }
    values
}

#[derive(Clone, Copy)]
enum RunLengths {
    Any,
    NearlyEqual,
    Growing,
    Doubling,
}

pub(super) fn uneven_runs(rng: &mut Rng, len: usize) -> Vec<usize> {
    let symbols = rng.pick(&[2, 2, 3, 4]);
    let longest = if rng.one_in(2) { rng.skewed(2, len) } else { rng.between(2, 2 * len.isqrt()) };
    let lengths = rng.weighted(&[
        (RunLengths::Any, 4),
        (RunLengths::NearlyEqual, 2),
        (RunLengths::Growing, 1),
        (RunLengths::Doubling, 1),
    ]);
    let has_separators = rng.one_in(2);
    let mut word = Vec::with_capacity(len);
    let mut symbol = 0;
    for run in 1.. {
        let length = match lengths {
            RunLengths::Any => rng.between(1, longest),
            RunLengths::NearlyEqual => rng.between(longest - 1, longest + 1),
            RunLengths::Growing => run,
            RunLengths::Doubling => word.len() + 1,
        };
        word.extend(std::iter::repeat_n(symbol, length));
        if has_separators {
            word.push(rng.between(1, symbols - 1));
        } else {
            symbol = (symbol + rng.between(1, symbols - 1)) % symbols;
        }
        if word.len() >= len {
            break;
        }
    }
    word.truncate(len);
    if rng.one_in(2) {
        word.reverse();
    }
    word
}

/// Each word is the last one, perhaps several times, and then the one before it.
pub(super) fn fibonacci(dice: &mut Dice, len: usize) -> Vec<usize> {
    let most_copies = dice.shared.pick(&[1, 1, 2, 4]);
    let mut earlier = vec![1];
    let mut word = vec![0];
    while word.len() < 2 * len {
        let next = [word.repeat(dice.shared.between(1, most_copies)), earlier].concat();
        earlier = std::mem::replace(&mut word, next);
    }
    excerpt(&mut dice.own, &word, len)
}

/// Each word is the last one, a short centre, and the last one backwards.
pub(super) fn abacaba(dice: &mut Dice, len: usize) -> Vec<usize> {
    let rng = &mut dice.shared;
    let symbols = rng.pick(&[2, 2, 3, MOST_SYMBOLS]);
    let is_regular = rng.one_in(3);
    let mut word = vec![0];
    let mut level = 0;
    while word.len() < 2 * len {
        level += 1;
        let mirrored: Vec<usize> = word.iter().rev().copied().collect();
        if is_regular {
            word.push(level % symbols);
        } else {
            word.extend((0..rng.between(0, 2)).map(|_| rng.below(symbols.min(3))));
        }
        word.extend(mirrored);
    }
    excerpt(&mut dice.own, &word, len)
}

fn thue_morse(index: usize) -> usize {
    index.count_ones() as usize % 2
}

pub(super) fn morse(dice: &mut Dice, len: usize) -> Vec<usize> {
    let square_free = |index| 1 + thue_morse(index + 1) - thue_morse(index);
    let paper_folding = |index: usize| ((index + 1) >> (index + 1).trailing_zeros() >> 1) % 2;
    let rudin_shapiro = |index: usize| thue_morse(index & index >> 1);
    let rules: [fn(usize) -> usize; 6] =
        [thue_morse, thue_morse, thue_morse, square_free, paper_folding, rudin_shapiro];
    let rule = dice.shared.pick(&rules);
    let flip = dice.own.below(2);
    let word: Vec<usize> = (0..2 * len).map(|index| rule(index) ^ flip).collect();
    excerpt(&mut dice.own, &word, len)
}

/// A word that has the hash of its reverse, and of the next part's word. A shorter one than a block has neither.
pub(super) fn antihash(len: usize, part: u64) -> Vec<usize> {
    let flip = (part % 2) as usize;
    let last_block = len.saturating_sub(COLLIDING_BLOCK).max(COLLIDING_BLOCK);
    let symbol = |index: usize| match index {
        _ if index < COLLIDING_BLOCK => thue_morse(index) ^ flip,
        _ if len >= ANTIHASH_LEN && index >= last_block => thue_morse(index - last_block) ^ flip ^ 1,
        _ => 0,
    };
    (0..len).map(symbol).collect()
}

/// `len` symbols of a longer word: mostly its start, and at times with a flaw.
fn excerpt(rng: &mut Rng, word: &[usize], len: usize) -> Vec<usize> {
    let start = if rng.one_in(2) { rng.between(0, word.len() - len) } else { 0 };
    let mut word = word[start..start + len].to_vec();
    if len > 0 && rng.one_in(3) {
        word[rng.below(len)] ^= 1;
    }
    word
}
