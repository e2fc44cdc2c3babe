//! Holds an input as lines of words, and says how many steps its size can afford.

use std::ops::Range;

use crate::shrinking::{Block, Budget, halving_blocks};

/// Places for a block of each length. Few, since every guess at a count multiplies them.
const POSITIONS: Budget = Budget { work: 200_000, least: 2, most: 48 };
/// Steps of one kind. Most guesses are wrong and cost only a check, so the work can be large.
const STEPS: Budget = Budget { work: 200_000_000, least: 200, most: 6000 };
/// Runs of alike lines to guess about. The largest hold most of the text.
const RUNS: Budget = Budget { work: 100_000, least: 4, most: 40 };

pub(super) type Word = Vec<u8>;
/// A line and a word in it, both from 0.
pub(super) type Spot = (usize, usize);

/// Only a number in its usual spelling, so that a row such as `0110` stays a string.
pub(super) fn number(word: &[u8]) -> Option<i64> {
    if !matches!(word, [b'0'] | [b'1'..=b'9', ..] | [b'-', b'1'..=b'9', ..]) {
        return None;
    }
    std::str::from_utf8(word).ok()?.parse().ok()
}

pub(super) fn spell(number: i64) -> Word {
    number.to_string().into_bytes()
}

pub(super) struct Text {
    pub(super) lines: Vec<Vec<Word>>,
    pub(super) bytes: usize,
}

impl Text {
    pub(super) fn new(input: &[u8]) -> Self {
        let words = |line: &[u8]| {
            line.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty()).map(Word::from).collect()
        };
        Self { lines: input.split_inclusive(|&byte| byte == b'\n').map(words).collect(), bytes: input.len() }
    }

    /// Edited lines as an input, unless the edit changed nothing.
    pub(super) fn proposal(&self, lines: &[Vec<Word>]) -> Option<Vec<u8>> {
        if lines == self.lines {
            return None;
        }
        Some(lines.iter().flat_map(|line| line.join(&b' ').into_iter().chain([b'\n'])).collect())
    }

    pub(super) fn number_at(&self, (line, word): Spot) -> Option<i64> {
        number(&self.lines[line][word])
    }

    pub(super) fn positions(&self) -> usize {
        POSITIONS.for_size(self.bytes)
    }

    pub(super) fn most_steps(&self) -> usize {
        STEPS.for_size(self.bytes)
    }

    /// Halving blocks out of `len` things, at as many positions as the text can afford.
    pub(super) fn blocks(&self, len: usize, longest: usize) -> Vec<Block> {
        halving_blocks(len, longest, self.positions())
    }

    /// The stretches of lines that agree in `key`, those with the most words first.
    pub(super) fn runs<K: PartialEq>(&self, key: impl Fn(&[Word]) -> K) -> Vec<Range<usize>> {
        let mut runs = Vec::new();
        let mut start = 0;
        for run in self.lines.chunk_by(|a, b| key(a) == key(b)) {
            runs.push(start..start + run.len());
            start += run.len();
        }
        runs.sort_by_key(|run| std::cmp::Reverse(run.len() * self.lines[run.start].len()));
        runs.truncate(RUNS.for_size(self.bytes));
        runs
    }
}
