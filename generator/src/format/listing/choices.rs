//! Follows a description with the values chosen so far, and says what the next one may be.
//!
//! A choice is a number, one cell of a list, or the place of a line among those of an `either`.

use crate::format::lists::Frame;
use crate::format::model::{FieldId, Format, LineId, Order, RepeatId};
use crate::format::parsed::{ParsedInput, Range};
use crate::format::walk::{Fault, Source, Walked, walk};

/// The most values, rows and rounds of one listed input.
const MAX_STEPS: usize = 2048;

pub(super) enum Outcome {
    Complete(ParsedInput),
    Open(Options),
    Invalid,
    /// It may be valid, but it is too long to follow.
    TooLong,
}

/// The values that one choice may have, among them all that lead to a valid input.
#[derive(Clone)]
pub(super) struct Options {
    range: Range,
    barred: Vec<i64>,
}

impl Options {
    /// The simplest value that is left, and the range in which it and all later ones lie.
    pub(super) fn first(&self) -> Option<(i64, Range)> {
        let simplest = self.range.simplest();
        self.allowed_from(self.range.contains(simplest).then_some(simplest))
    }

    /// The next value in the order 0, 1, -1, 2, -2.
    pub(super) fn after(&self, value: i64) -> Option<(i64, Range)> {
        self.allowed_from(self.successor(value))
    }

    fn allowed_from(&self, start: Option<i64>) -> Option<(i64, Range)> {
        let mut values = std::iter::successors(start, |&value| self.successor(value));
        let value = values.find(|value| !self.barred.contains(value))?;
        let rest = match self.successor(value) {
            Some(next) if value > 0 && next > 0 => Range { low: value, ..self.range },
            Some(next) if value < 0 && next < 0 => Range { high: value, ..self.range },
            Some(_) => self.range,
            None => Range { low: value, high: value },
        };
        Some((value, rest))
    }

    fn successor(&self, value: i64) -> Option<i64> {
        let value = i128::from(value);
        let next = if value > 0 { [-value, value + 1] } else { [1 - value, value - 1] };
        next.into_iter().filter_map(|next| i64::try_from(next).ok()).find(|&next| self.range.contains(next))
    }

    /// For the cell that follows these. The rules of lists forbid too many values to try them all.
    fn in_list(frame: &Frame, cells: &[i64]) -> Self {
        let mut range = frame.range_at(cells.len());
        match (frame.rules.order, cells.last()) {
            (Order::Rising, Some(&last)) => range.low = range.low.max(last),
            (Order::Falling, Some(&last)) => range.high = range.high.min(last),
            _ => {}
        }
        let mut barred = if frame.rules.distinct { cells.to_vec() } else { Vec::new() };
        for &(value, times) in &frame.quotas {
            let count = cells.iter().filter(|&&cell| cell == value).count() as i64;
            if count >= times.high {
                barred.push(value);
            }
            if times.low.saturating_sub(count) >= (frame.len() - cells.len()) as i64 {
                range = Range { low: range.low.max(value), high: range.high.min(value) };
            }
        }
        Self { range, barred }
    }
}

/// Where these choices lead, and how many steps it took to find out.
pub(super) fn follow(format: &Format, chosen: &[i64]) -> (Outcome, usize) {
    let mut chooser = Chooser { chosen, steps: 0, stopped: None };
    let outcome = match walk(format, &mut chooser) {
        Ok(parsed) => Outcome::Complete(parsed),
        Err(_) => chooser.stopped.unwrap_or(Outcome::Invalid),
    };
    (outcome, chooser.steps)
}

struct Chooser<'a> {
    /// Those that are still to come.
    chosen: &'a [i64],
    steps: usize,
    /// Why the walk was ended, unless that was a broken rule.
    stopped: Option<Outcome>,
}

impl Chooser<'_> {
    fn stop(&mut self, outcome: Outcome) -> Fault {
        self.stopped = Some(outcome);
        Fault::default()
    }

    fn step(&mut self, count: usize) -> Walked<()> {
        if self.steps + count > MAX_STEPS {
            return Err(self.stop(Outcome::TooLong));
        }
        self.steps += count;
        Ok(())
    }

    fn choose(&mut self, range: Range) -> Walked<i64> {
        self.step(1)?;
        let next = self.chosen.split_off_first().copied();
        next.ok_or_else(|| self.stop(Outcome::Open(Options { range, barred: Vec::new() })))
    }
}

impl Source for Chooser<'_> {
    // Hints decide nothing, so they must not keep an input from being listed.
    const ADAPTS: bool = false;

    fn number(&mut self, _: FieldId, range: Range, _: usize) -> Walked<i64> {
        self.choose(range)
    }

    fn list(&mut self, _: FieldId, frame: &Frame) -> Walked<Vec<i64>> {
        self.step(frame.len().max(frame.rows))?;
        let cells = self.chosen.split_off(..frame.len()).map(<[i64]>::to_vec);
        cells.ok_or_else(|| self.stop(Outcome::Open(Options::in_list(frame, self.chosen))))
    }

    fn word(&mut self, _: FieldId) -> Walked<()> {
        self.step(1)
    }

    fn branch(&mut self, lines: &[LineId]) -> Walked<LineId> {
        Ok(lines[self.choose(Range { low: 0, high: lines.len() as i64 - 1 })? as usize])
    }

    fn round(&mut self, _: RepeatId) -> Walked<()> {
        self.step(1)
    }
}
