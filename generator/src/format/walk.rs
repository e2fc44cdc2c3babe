//! Follows a description, takes each value from a [`Source`], checks it and prints it.
//!
//! Reading, generating and shrinking differ only in their source, so they agree on what is valid.

use std::sync::Arc;

use super::expr::Expr;
use super::graphs::{self, EdgeCheck};
use super::lists::Frame;
use super::model::{FieldId, Form, Format, Graph, Hints, LineId, List, Place, RepeatId, Step};
use super::parsed::{Item, ParsedInput, Range};
use super::print::{end_line, print_row, print_value};
use crate::grid::Grid;

pub(super) const MAX_BYTES: usize = 64 << 20;
/// Bounds memory and time. A cell of a list costs 1.
pub(super) const MAX_COST: usize = 25_000_000;
/// The cost of a value outside a list, and of a round.
pub(super) const ITEM_COST: usize = 4;
/// For this many tries a line must leave the later rounds their share of a bounded sum.
const FAIR_TRIES: usize = 40;
const NO_RESULT: &str = "an expression overflows or divides by zero";

/// Why a walk stopped.
#[derive(Default)]
pub(super) struct Fault {
    /// In the description.
    pub(super) at: Place,
    pub(super) cause: String,
    /// The index of the value at fault, where it is in a list.
    pub(super) cell: Option<usize>,
    pub(super) too_large: bool,
}

impl Fault {
    pub(super) fn new(at: Place, cause: impl Into<String>) -> Self {
        Self { at, cause: cause.into(), ..Self::default() }
    }

    fn broken(at: Place, condition: &str) -> Self {
        Self::new(at, format!("the condition `{condition}` does not hold"))
    }

    fn too_large(at: Place) -> Self {
        let (values, megabytes) = (MAX_COST / 1_000_000, MAX_BYTES >> 20);
        let cause = format!("the input is over the limit of {values} million values or {megabytes} MB");
        Self { too_large: true, ..Self::new(at, cause) }
    }
}

pub(super) type Walked<T> = Result<T, Fault>;

/// Where values come from. The walk checks whatever a source gives.
pub(super) trait Source {
    /// Whether the source can adapt a value to the range that it is offered.
    const ADAPTS: bool = true;
    /// Whether the source makes values up, and so has to leave later rounds their share of a sum.
    const INVENTS: bool = false;

    /// `range` is never empty. `crowd` is about how often the field is still to come.
    fn number(&mut self, field: FieldId, range: Range, crowd: usize) -> Walked<i64>;

    /// Exactly `frame.len()` values, row by row.
    fn list(&mut self, field: FieldId, frame: &Frame) -> Walked<Vec<i64>>;

    fn word(&mut self, _field: FieldId) -> Walked<()> {
        Ok(())
    }

    fn branch(&mut self, lines: &[LineId]) -> Walked<LineId>;

    /// Announces edges that can exist.
    fn graph(&mut self, _graph: &Graph, _vertices: usize, _edges: usize) {}

    /// Announces how many rounds a repeat has.
    fn rounds(&mut self, _repeat: RepeatId, _count: usize) {}

    fn round(&mut self, _repeat: RepeatId) -> Walked<()> {
        Ok(())
    }

    fn done(&mut self, _repeat: RepeatId) {}

    /// Announces a line's first try.
    fn line(&mut self) {}

    /// Whether to take the line again, after so many tries of it have failed.
    fn retry(&mut self, _tries: usize) -> bool {
        false
    }
}

pub(super) fn walk<S: Source>(format: &Format, source: &mut S) -> Walked<ParsedInput> {
    let mut walk = Walk {
        format,
        source,
        parsed: ParsedInput::default(),
        values: vec![0; format.fields.len()],
        sums: vec![0; format.totals.len()],
        cost: 0,
        crowd: 1,
    };
    walk.block(&format.body)?;
    Ok(walk.parsed)
}

struct Walk<'a, S> {
    format: &'a Format,
    source: &'a mut S,
    parsed: ParsedInput,
    /// The latest value of each field.
    values: Vec<i128>,
    sums: Vec<i128>,
    cost: usize,
    /// The product of the rounds that each open repeat has left, this one included.
    crowd: usize,
}

/// How far a walk had come at the start of a line.
#[derive(Clone, Copy)]
struct Checkpoint {
    items: usize,
    bytes: usize,
    cells: usize,
    cost: usize,
}

impl<S: Source> Walk<'_, S> {
    fn block(&mut self, steps: &[Step]) -> Walked<()> {
        steps.iter().try_for_each(|step| match step {
            Step::Line(line) => self.line(*line),
            Step::Either(lines) => {
                let line = self.source.branch(lines)?;
                self.parsed.items.push(Item::Branch(line));
                self.line(line)
            }
            Step::Repeat(repeat) => self.repeat(*repeat),
        })
    }

    fn repeat(&mut self, id: RepeatId) -> Walked<()> {
        let repeat = &self.format.repeats[id];
        let count = self.length(&repeat.count, repeat.at)?;
        self.charge((count + 1) * ITEM_COST, repeat.at)?;
        let mut edges: Option<(EdgeCheck, i64)> = None;
        if let Some(graph) = &repeat.graph {
            let vertices = self.length(&graph.vertices, repeat.at)?;
            self.charge(vertices, repeat.at)?;
            if let Some(cause) = graphs::obstacle(graph.rules, vertices, count) {
                return Err(Fault::new(repeat.at, cause));
            }
            self.source.graph(graph, vertices, count);
            edges = Some((EdgeCheck::new(graph.rules, vertices), graph.base));
        }
        for (sum, total) in self.sums.iter_mut().zip(&self.format.totals) {
            if total.over == id {
                *sum = 0;
            }
        }
        self.source.rounds(id, count);
        let crowd = self.crowd;
        for left in (1..=count).rev() {
            self.crowd = crowd.saturating_mul(left);
            self.source.round(id)?;
            self.parsed.items.push(Item::Round(id));
            let first = self.parsed.items.len();
            self.block(&repeat.body)?;
            if let Some((edges, base)) = &mut edges {
                let ends = [0, 1].map(|end| (self.parsed.items[first + end].values()[0] - *base) as usize);
                edges.add(ends).map_err(|cause| Fault::new(repeat.at, cause))?;
            }
        }
        self.crowd = crowd;
        self.source.done(id);
        self.parsed.items.push(Item::Done(id));
        edges.map_or(Ok(()), |(edges, _)| edges.finish()).map_err(|cause| Fault::new(repeat.at, cause))
    }

    fn line(&mut self, id: LineId) -> Walked<()> {
        let start = self.checkpoint();
        let mut tries = 0;
        self.source.line();
        while let Err(fault) = self.try_line(id, tries) {
            tries += 1;
            // Before the first value nothing was chosen, so another try would end the same way.
            if self.parsed.items.len() == start.items || !self.source.retry(tries) {
                return Err(fault);
            }
            self.roll_back(start);
        }
        Ok(())
    }

    fn checkpoint(&self) -> Checkpoint {
        let ParsedInput { items, text, cells } = &self.parsed;
        Checkpoint { items: items.len(), bytes: text.len(), cells: *cells, cost: self.cost }
    }

    fn roll_back(&mut self, to: Checkpoint) {
        self.parsed.items.truncate(to.items);
        self.parsed.text.truncate(to.bytes);
        self.parsed.cells = to.cells;
        self.cost = to.cost;
    }

    fn try_line(&mut self, id: LineId, tries: usize) -> Walked<()> {
        let line = &self.format.lines[id];
        let start = self.parsed.text.len();
        let mut has_line = true;
        for &id in &line.fields {
            let field = &self.format.fields[id];
            self.charge(ITEM_COST, field.at)?;
            match &field.form {
                Form::Word => {
                    self.source.word(id)?;
                    self.parsed.text.extend(field.name.bytes().chain([b' ']));
                    self.parsed.cells += 1;
                }
                Form::List(list) => has_line = self.list(id, list)?,
                _ => self.number(id)?,
            }
        }
        if has_line {
            end_line(&mut self.parsed.text, start);
        }
        for condition in &line.conditions {
            if self.eval(&condition.holds, condition.at)? == 0 {
                return Err(Fault::broken(condition.at, &condition.text));
            }
        }
        self.add_to_sums(id, tries)
    }

    /// Adds a line to the bounded sums that it is part of, or to none if one of them has no room.
    fn add_to_sums(&mut self, id: LineId, tries: usize) -> Walked<()> {
        let is_fair = S::INVENTS && tries < FAIR_TRIES;
        let totals = self.format.totals.iter().enumerate().filter(|(_, total)| total.line == id);
        for (index, total) in totals.clone() {
            let room = self.eval(&total.limit, total.at)?.saturating_sub(self.sums[index]);
            let room = if is_fair { room.min((room / self.crowd as i128).max(1)) } else { room };
            if self.eval(&total.term, total.at)? > room {
                return Err(Fault::broken(total.at, &total.text));
            }
        }
        for (index, total) in totals {
            self.sums[index] = self.sums[index].saturating_add(self.eval(&total.term, total.at)?);
        }
        Ok(())
    }

    fn number(&mut self, id: FieldId) -> Walked<()> {
        let field = &self.format.fields[id];
        let range = self.range(&field.domain.low, &field.domain.high, field.at)?;
        let Range { low, high } = range;
        if low > high {
            return Err(Fault::new(field.at, format!("{} has no value from {low} to {high}", field.name)));
        }
        let offered = if S::ADAPTS { self.hinted(id, range) } else { range };
        let value = self.source.number(id, offered, self.crowd)?;
        if !range.contains(value) {
            let [value, low, high] = [value, low, high].map(|value| field.domain.show(value));
            let cause = format!("{} is {value}, but it must be from {low} to {high}", field.name);
            return Err(Fault::new(field.at, cause));
        }
        self.values[id] = value.into();
        self.parsed.items.push(Item::Number { field: id as u32, value, range });
        if !matches!(field.form, Form::Length) {
            print_value(&mut self.parsed.text, &field.domain, value);
            self.parsed.text.push(b' ');
            self.parsed.cells += 1;
        }
        Ok(())
    }

    /// The part of a range that later lines will accept, as far as that is known.
    fn hinted(&self, id: FieldId, mut range: Range) -> Range {
        let Hints { lows, highs } = &self.format.fields[id].hints;
        for low in lows.iter().filter_map(|low| low.eval(&self.values)) {
            range.low = range.clamp(low);
        }
        for high in highs.iter().filter_map(|high| high.eval(&self.values)) {
            range.high = range.clamp(high);
        }
        if !S::INVENTS {
            return range;
        }
        let totals = self.format.totals.iter().zip(&self.sums);
        for (total, &sum) in totals.filter(|(total, _)| total.term == Expr::Value(id)) {
            let room = total.limit.eval(&self.values).unwrap_or(0).saturating_sub(sum);
            range.high = range.clamp(room / self.crowd as i128);
        }
        range
    }

    /// Returns whether the list has a line at all. The last one is left open.
    fn list(&mut self, id: FieldId, list: &List) -> Walked<bool> {
        let field = &self.format.fields[id];
        let (at, domain) = (field.at, &field.domain);
        let rows = list.rows.as_ref().map_or(Ok(1), |rows| self.length(rows, at))?;
        let cols = self.length(&list.cols, at)?;
        self.charge(rows.saturating_mul(cols.max(1)), at)?;
        let range = self.range(&domain.low, &domain.high, at)?;
        let quotas =
            list.rules.quotas.iter().map(|quota| Ok((quota.value, self.range(&quota.low, &quota.high, at)?)));
        let quotas = quotas.collect::<Walked<_>>()?;
        let frame =
            Frame { field, rules: &list.rules, is_grid: list.rows.is_some(), rows, cols, range, quotas };
        if let Some(cause) = frame.obstacle() {
            return Err(Fault::new(at, cause));
        }
        let grid = Arc::new(Grid { rows, cols, cells: self.source.list(id, &frame)? });
        self.parsed.items.push(Item::List { field: id as u32, grid: Arc::clone(&grid), range });
        if let Some((cell, cause)) = frame.breach(&grid.cells) {
            return Err(Fault { cell: Some(cell), ..Fault::new(at, cause) });
        }
        self.note_figures(list, &grid);
        self.parsed.cells += grid.cells.len();
        for row in 0..rows {
            let text = &mut self.parsed.text;
            let start = text.len();
            print_row(text, domain, &list.rules, &grid.cells[row * cols..][..cols]);
            if row + 1 < rows {
                end_line(text, start);
            }
            self.check_limits(at)?;
        }
        Ok(rows > 0 && (cols > 0 || !list.rules.lines))
    }

    /// Works out the figures about a list that later expressions use.
    fn note_figures(&mut self, list: &List, grid: &Grid<i64>) {
        for &id in &list.figures {
            if let Form::Figure(figure) = self.format.fields[id].form {
                self.values[id] = figure.of(&grid.cells);
            }
        }
    }

    fn eval(&self, expr: &Expr, at: Place) -> Walked<i128> {
        expr.eval(&self.values).ok_or_else(|| Fault::new(at, NO_RESULT))
    }

    fn range(&self, low: &Expr, high: &Expr, at: Place) -> Walked<Range> {
        let bound = |expr: &Expr| {
            i64::try_from(self.eval(expr, at)?).map_err(|_| Fault::new(at, "a bound does not fit in 64 bits"))
        };
        Ok(Range { low: bound(low)?, high: bound(high)? })
    }

    fn length(&self, expr: &Expr, at: Place) -> Walked<usize> {
        match expr.eval(&self.values) {
            Some(length) if length < 0 => Err(Fault::new(at, format!("a length or count is {length}"))),
            Some(length) if length <= MAX_COST as i128 => Ok(length as usize),
            Some(_) => Err(Fault::too_large(at)),
            None => Err(Fault { too_large: true, ..Fault::new(at, NO_RESULT) }),
        }
    }

    fn charge(&mut self, cost: usize, at: Place) -> Walked<()> {
        self.cost = self.cost.saturating_add(cost);
        self.check_limits(at)
    }

    fn check_limits(&self, at: Place) -> Walked<()> {
        let is_over = self.cost > MAX_COST || self.parsed.text.len() > MAX_BYTES;
        if is_over { Err(Fault::too_large(at)) } else { Ok(()) }
    }
}
