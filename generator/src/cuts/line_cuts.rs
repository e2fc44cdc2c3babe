//! Guesses which whole lines of a text can go, and which number counts them.

use std::ops::Range;

use super::apply::{Cut, Target};
use super::text::{Spot, Text, Word, number};
use crate::shrinking::Budget;

/// Guesses at counted lines to follow up. Each brings a whole series of halving blocks.
const GUESSES: Budget = Budget { work: 100_000, least: 4, most: 40 };
/// Counted lines may start after a header of up to so many lines, even where their width does not change.
const MAX_HEADER_LINES: usize = 3;

/// A guess that the number at `counter` counts `records` of `lines_each` lines, from the line `start` on.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Counted {
    counter: Spot,
    start: usize,
    records: usize,
    lines_each: usize,
}

impl Counted {
    /// The first line of a record.
    fn line_of(self, record: usize) -> usize {
        self.start + record * self.lines_each
    }
}

/// Lines that go, while the number at `counter` falls by `records`.
#[derive(PartialEq)]
struct LostRecords {
    lines: Range<usize>,
    counter: Spot,
    records: usize,
}

impl Text {
    /// Lines with a number that counts them, the longest cuts first, and then any lines alone.
    pub(super) fn line_cuts(&self) -> Vec<Cut> {
        let mut counted = Vec::new();
        for guess in self.counted_lines() {
            for block in self.blocks(guess.records, guess.records) {
                let lines = guess.line_of(block.start)..guess.line_of(block.range().end);
                counted.push(LostRecords { lines, counter: guess.counter, records: block.count });
            }
        }
        counted.extend(self.uneven_tests());
        counted.sort_by_key(|lost| std::cmp::Reverse(lost.lines.len()));
        counted.dedup();
        counted.truncate(self.most_steps());

        let len = self.lines.len();
        let cut = |lines: Range<usize>, counts: Vec<Spot>, amount: usize| {
            let whole = len * amount / lines.len();
            Cut { lines, target: Target::Lines, counts, amount, whole, renumbers: false }
        };
        let with_count = counted.into_iter().map(|lost| cut(lost.lines, vec![lost.counter], lost.records));
        let alone =
            self.blocks(len, len).into_iter().map(|block| cut(block.range(), Vec::new(), block.count));
        with_count.chain(alone).collect()
    }

    /// The likeliest guesses first: those whose lines reach exactly to the end of the text.
    fn counted_lines(&self) -> Vec<Counted> {
        let len = self.lines.len();
        let mut starts: Vec<usize> = self.runs(<[Word]>::len).iter().map(|run| run.start).collect();
        starts.extend(1..len.min(MAX_HEADER_LINES + 1));
        starts.sort_unstable();
        starts.dedup();
        let mut guesses = Vec::new();
        for start in starts {
            for (counter, value) in self.headers((start, 0)) {
                if !(1..=len as i64).contains(&value) {
                    continue;
                }
                let records = value as usize;
                // Tests of a few lines each, which fill the rest of the text.
                let next_line = counter.0 + 1;
                let rest = len - next_line;
                if rest > records && rest.is_multiple_of(records) {
                    guesses.push(Counted { counter, start: next_line, records, lines_each: rest / records });
                }
                // Single lines. The last may be missing, as a tree has one edge less than it has vertices.
                if start + records <= len + 1 {
                    guesses.push(Counted {
                        counter,
                        start,
                        records: records.min(len - start),
                        lines_each: 1,
                    });
                }
            }
        }
        guesses.sort_unstable_by_key(|&guess| (guess.line_of(guess.records) != len, guess));
        guesses.dedup();
        guesses.truncate(GUESSES.for_size(self.bytes));
        guesses
    }

    /// A lone number on the first line may count tests of different lengths. Then any few lines at the
    /// end may be the last test, and any few at the start the first.
    fn uneven_tests(&self) -> Vec<LostRecords> {
        let Some([first]) = self.lines.first().map(Vec::as_slice) else { return Vec::new() };
        if number(first).is_none_or(|tests| tests <= 1) {
            return Vec::new();
        }
        let len = self.lines.len();
        let reach = self.positions().min(len);
        let last_tests = (1..reach).map(|count| len - count..len);
        let first_tests = (2..reach).map(|end| 1..end);
        last_tests
            .chain(first_tests)
            .map(|lines| LostRecords { lines, counter: (0, 0), records: 1 })
            .collect()
    }
}
