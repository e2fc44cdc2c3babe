//! Lowers the numbers of a text, and makes its characters plainer.

use std::ops::Range;

use super::text::{Spot, Text, Word, number, spell};
use crate::shrinking::{Block, Budget, Lowering, halving_blocks, repeated_values};

/// Numbers to lower. Each costs a whole binary search, so the later ones wait for their turn.
const NUMBERS: Budget = Budget { work: 400_000, least: 4, most: 300 };
/// Places for a block of characters of each length. A huge text gets only its two ends.
const LETTER_POSITIONS: Budget = Budget { work: 400_000, least: 2, most: 200 };
/// A text of fewer bytes has room in [`NUMBERS`] for all of its numbers, even for 0, 1 and -1.
const SMALL_TEXT_BYTES: usize = 2 * NUMBERS.most;
/// Lines of records have few columns. Wider lines are flattened along their length.
const MAX_FLATTENED_COLUMNS: usize = 4;
/// The usual lower bounds, since the true one is not known.
const FLAT_VALUES: [i64; 2] = [0, 1];
/// Characters fall to one of the lowest few in the text, which are likely to be allowed.
const PLAIN_LETTERS: usize = 3;

pub(super) enum NumberStep {
    /// One number goes down.
    One(Spot, Lowering),
    /// All copies of a value go down together.
    Equal(i64, Lowering),
    /// The numbers in some words of some lines become one small number. Zeros stay.
    Flat { lines: Range<usize>, words: Range<usize>, to: i64 },
}

/// In a block of the characters of all strings, those above `to` become `to`.
pub(super) struct LetterStep {
    block: Block,
    to: u8,
}

impl Text {
    fn spots(&self) -> impl Iterator<Item = (Spot, &Word)> {
        let lines = self.lines.iter().enumerate();
        lines.flat_map(|(line, words)| {
            words.iter().enumerate().map(move |(index, word)| ((line, index), word))
        })
    }

    pub(super) fn number_steps(&self) -> Vec<NumberStep> {
        let numbers: Vec<(Spot, i64)> = self
            .spots()
            .filter_map(|(spot, word)| Some((spot, number(word)?)))
            .filter(|(_, value)| self.bytes < SMALL_TEXT_BYTES || value.unsigned_abs() > 1)
            .take(NUMBERS.for_size(self.bytes))
            .collect();
        let mut steps = self.flat_steps();
        for value in repeated_values(numbers.iter().map(|&(_, value)| value)) {
            steps.extend(Lowering::all().map(|lowering| NumberStep::Equal(value, lowering)));
        }
        for (spot, _) in numbers {
            steps.extend(Lowering::all().map(|lowering| NumberStep::One(spot, lowering)));
        }
        steps
    }

    /// In each run of alike lines: blocks of whole columns, then blocks of lines in one column.
    fn flat_steps(&self) -> Vec<NumberStep> {
        let long_blocks = |len: usize| self.blocks(len, len).into_iter().filter(|block| block.count > 1);
        let mut steps = Vec::new();
        let mut add = |lines: Range<usize>, words: Range<usize>| {
            steps.extend(FLAT_VALUES.map(|to| NumberStep::Flat {
                lines: lines.clone(),
                words: words.clone(),
                to,
            }));
        };
        for run in self.runs(<[Word]>::len) {
            let width = self.lines[run.start].len();
            for words in long_blocks(width) {
                add(run.clone(), words.range());
            }
            for column in 0..width.min(MAX_FLATTENED_COLUMNS) {
                for lines in long_blocks(run.len()) {
                    add(lines.shifted(run.start).range(), column..column + 1);
                }
            }
        }
        steps.truncate(self.most_steps());
        steps
    }

    pub(super) fn lower(&self, step: &NumberStep) -> Option<Vec<Vec<Word>>> {
        Some(match *step {
            NumberStep::One(at, lowering) => {
                self.replaced(lowering.apply(self.number_at(at)?, 0)?, |spot, _| spot == at)
            }
            NumberStep::Equal(value, lowering) => {
                self.replaced(lowering.apply(value, 0)?, |_, word| number(word) == Some(value))
            }
            NumberStep::Flat { ref lines, ref words, to } => self.replaced(to, |(line, index), word| {
                lines.contains(&line)
                    && words.contains(&index)
                    && number(word).is_some_and(|value| value != 0)
            }),
        })
    }

    fn replaced(&self, new: i64, is_chosen: impl Fn(Spot, &Word) -> bool) -> Vec<Vec<Word>> {
        let new = spell(new);
        let mut lines = self.lines.clone();
        for ((line, index), _) in self.spots().filter(|&(spot, word)| is_chosen(spot, word)) {
            lines[line][index].clone_from(&new);
        }
        lines
    }

    fn letters(&self) -> impl Iterator<Item = u8> {
        self.lines.iter().flatten().filter(|word| is_string(word)).flatten().copied()
    }

    /// The lowest characters of all strings. Any letter vouches for the `a` or `A` of its alphabet.
    fn plain_letters(&self) -> Vec<u8> {
        let mut is_used = [false; 256];
        for letter in self.letters() {
            is_used[usize::from(letter)] = true;
        }
        for alphabet in [b'a'..=b'z', b'A'..=b'Z'] {
            let first = usize::from(*alphabet.start());
            is_used[first] = alphabet.into_iter().any(|letter| is_used[usize::from(letter)]);
        }
        (0..=u8::MAX).filter(|&letter| is_used[usize::from(letter)]).take(PLAIN_LETTERS).collect()
    }

    pub(super) fn letter_steps(&self) -> Vec<LetterStep> {
        let plain_letters = self.plain_letters();
        let len = self.letters().count();
        let blocks = halving_blocks(len, len, LETTER_POSITIONS.for_size(self.bytes));
        blocks
            .into_iter()
            .flat_map(|block| plain_letters.iter().map(move |&to| LetterStep { block, to }))
            .collect()
    }

    pub(super) fn plain(&self, &LetterStep { block, to }: &LetterStep) -> Vec<Vec<Word>> {
        let mut lines = self.lines.clone();
        let letters = lines.iter_mut().flatten().filter(|word| is_string(word)).flatten();
        for letter in letters.skip(block.start).take(block.count) {
            *letter = (*letter).min(to);
        }
        lines
    }
}

/// Digits of one or two kinds may be a number too, so both passes get their turn at those.
fn is_string(word: &[u8]) -> bool {
    word.is_ascii()
        && (number(word).is_none() || word.len() > 1 && word.iter().all(|digit| matches!(digit, b'0' | b'1')))
}
