//! Works out a rank that no input undercuts whose first choices are known.
//!
//! It follows the description as `walk` does, with bounds in place of the values that are not known. It leaves
//! out every rule, which can only lower the result. A proof rests on the result never being too high.

use crate::format::expr::{Bounds, Expr};
use crate::format::model::{FieldId, Form, Format, LineId, List, Step};
use crate::format::parsed::{Range, Rank, weight};

/// The values that a choice may still have.
#[derive(Clone, Copy)]
pub(super) struct Undecided {
    pub(super) simplest: i64,
    pub(super) range: Range,
}

/// The floor in each part of the rank, and how many steps it took to find it.
pub(super) fn floor(format: &Format, chosen: &[i64], next: Undecided) -> (Rank, usize) {
    let bounds = vec![Bounds::ANY; format.fields.len()];
    let mut floor = Floor { format, chosen, next: Some(next), bounds, steps: format.fields.len() };
    (floor.block(&format.body), floor.steps)
}

struct Floor<'a> {
    format: &'a Format,
    /// Those that are still to come. `next` follows them.
    chosen: &'a [i64],
    next: Option<Undecided>,
    /// On the latest value of each field.
    bounds: Vec<Bounds>,
    steps: usize,
}

impl Floor<'_> {
    /// What is known of the next choice.
    fn take(&mut self) -> Option<Undecided> {
        self.steps += 1;
        match self.chosen.split_off_first() {
            Some(&value) => Some(Undecided { simplest: value, range: Range { low: value, high: value } }),
            None => self.next.take(),
        }
    }

    fn least(&self, length: &Expr) -> u64 {
        length.bounds(&self.bounds).low.clamp(0, u64::MAX.into()) as u64
    }

    fn block(&mut self, steps: &[Step]) -> Rank {
        steps.iter().map(|step| self.step(step)).fold(Rank::default(), Rank::plus)
    }

    fn step(&mut self, step: &Step) -> Rank {
        match step {
            Step::Line(line) => self.line(*line),
            Step::Either(lines) => match self.take() {
                Some(Undecided { simplest, range }) if range.count() == 1 => {
                    self.line(lines[simplest as usize])
                }
                _ => lines.iter().map(|&line| self.line(line)).reduce(Rank::least_parts).unwrap_or_default(),
            },
            Step::Repeat(repeat) => {
                let repeat = &self.format.repeats[*repeat];
                let mut rank = repeat.open_end.as_ref().map(|end| self.number(end.count)).unwrap_or_default();
                let mut left = self.least(&repeat.count);
                while left > 0 && self.next.is_some() {
                    rank = rank.plus(self.block(&repeat.body));
                    left -= 1;
                }
                // Of the other rounds nothing is known, so they are all alike.
                if left > 0 { rank.plus(self.block(&repeat.body).times(left)) } else { rank }
            }
        }
    }

    fn line(&mut self, id: LineId) -> Rank {
        let format = self.format;
        let fields = format.lines[id].fields.iter().map(|&id| match &format.fields[id].form {
            Form::Word => Rank { cells: 1, ..Rank::default() },
            Form::List(list) => self.list(id, list),
            _ => self.number(id),
        });
        fields.fold(Rank::default(), Rank::plus)
    }

    fn any_value(&self, id: FieldId) -> Undecided {
        let domain = &self.format.fields[id].domain;
        let all = Range { low: i64::MIN, high: i64::MAX };
        let low = all.clamp(domain.low.bounds(&self.bounds).low);
        let range = Range { low, high: all.clamp(domain.high.bounds(&self.bounds).high) };
        Undecided { simplest: range.simplest(), range }
    }

    fn number(&mut self, id: FieldId) -> Rank {
        let field = &self.format.fields[id];
        let Undecided { simplest, range } = self.take().unwrap_or_else(|| self.any_value(id));
        self.bounds[id] = Bounds { low: range.low.into(), high: range.high.into() };
        let sizes = if field.uses.size { range.low.max(0) as u64 } else { 0 };
        match field.form {
            Form::Length => Rank { sizes, ..Rank::default() },
            _ => Rank { cells: 1, sizes, weight: weight(simplest) },
        }
    }

    fn list(&mut self, id: FieldId, list: &List) -> Rank {
        let rows = list.rows.as_ref().map_or(1, |rows| self.least(rows));
        let len = rows.saturating_mul(self.least(&list.cols));
        // While `next` is still to come, all values so far are exact, and so is the length.
        let cells = self.chosen.get(..len as usize).filter(|_| self.next.is_some());
        for &id in &list.figures {
            self.bounds[id] = match (&self.format.fields[id].form, cells) {
                (Form::Figure(figure), Some(cells)) => Bounds::exactly(figure.of(cells)),
                _ => Bounds::ANY,
            };
        }
        let cell = |value: Undecided| Rank { cells: 1, sizes: 0, weight: weight(value.simplest) };
        let known = (0..len).map_while(|_| self.take()).map(cell).fold(Rank::default(), Rank::plus);
        known.plus(cell(self.any_value(id)).times(len - known.cells))
    }
}
