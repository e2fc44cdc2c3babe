//! Walks one line: its words, numbers and lists, and then its conditions.

use std::sync::Arc;

use super::{Fault, ITEM_COST, Source, Walk, Walked};
use crate::format::expr::Expr;
use crate::format::lists::Frame;
use crate::format::model::{FieldId, Form, Hints, Line, LineId, List};
use crate::format::parsed::{Item, Range};
use crate::format::print::{arrange, end_line, print_row, print_value};
use crate::grid::Grid;

/// For this many tries a line must leave the later rounds their share of a bounded sum.
const FAIR_TRIES: usize = 40;

impl<S: Source> Walk<'_, S> {
    pub(super) fn line(&mut self, id: LineId) -> Walked<()> {
        let start = self.checkpoint();
        let mut tries = 0;
        self.source.line();
        while let Err(fault) = self.try_line(id, tries) {
            tries += 1;
            // Before the first value nothing was chosen, so another try would end the same way.
            if self.state.parsed.items.len() == start.items || !self.source.retry(tries) {
                return Err(fault);
            }
            self.roll_back(start);
        }
        let rules = &self.format.lines[id].rules;
        if rules.is_empty() { Ok(()) } else { self.apply(rules) }
    }

    fn try_line(&mut self, id: LineId, tries: usize) -> Walked<()> {
        let line = &self.format.lines[id];
        let start = self.state.parsed.text.len();
        let mut has_line = true;
        if !line.places.is_empty() {
            self.source.places(&line.places);
        }
        for &id in &line.fields {
            let field = &self.format.fields[id];
            self.charge(ITEM_COST, field.at)?;
            match &field.form {
                Form::Word => {
                    self.source.word(id)?;
                    self.state.parsed.text.extend(field.name.bytes().chain([b' ']));
                    self.state.parsed.cells += 1;
                }
                Form::List(list) => has_line = self.list(id, list)?,
                _ => self.number(id)?,
            }
        }
        if !line.places.is_empty() {
            arrange(&mut self.state.parsed.text[start..], &line.places);
        }
        if has_line {
            end_line(&mut self.state.parsed.text, start);
        }
        self.check_sentinels(line, start)?;
        for condition in &line.conditions {
            if self.eval(&condition.holds, condition.at)? == 0 {
                return Err(Fault::broken(condition.at, &condition.text));
            }
        }
        self.add_to_sums(id, tries)
    }

    /// A round that starts like its repeat's sentinel would be taken for the end.
    fn check_sentinels(&self, line: &Line, start: usize) -> Walked<()> {
        let text = &self.state.parsed.text;
        for &id in &line.within {
            let repeat = &self.format.repeats[id];
            if let Some(sentinel) = repeat.open_end.as_ref().and_then(|end| end.sentinel.as_ref())
                && text[self.state.round_starts[id]..start].trim_ascii_start().is_empty()
                && let Some([b' ' | b'\n', ..]) = text[start..].strip_prefix(sentinel.as_bytes())
            {
                return Err(Fault::new(
                    repeat.at,
                    format!("a round starts with `{sentinel}`, which ends them"),
                ));
            }
        }
        Ok(())
    }

    /// Adds a line to the bounded sums that it is part of, or to none if one of them has no room.
    fn add_to_sums(&mut self, id: LineId, tries: usize) -> Walked<()> {
        let is_fair = S::INVENTS && tries < FAIR_TRIES;
        let totals = self.format.totals.iter().enumerate().filter(|(_, total)| total.line == id);
        for (index, total) in totals.clone() {
            let room = self.eval(&total.limit, total.at)?.saturating_sub(self.state.sums[index]);
            let room = if is_fair { room.min((room / self.state.crowd as i128).max(1)) } else { room };
            if self.eval(&total.term, total.at)? > room {
                return Err(Fault::broken(total.at, &total.text));
            }
        }
        for (index, total) in totals {
            self.state.sums[index] = self.state.sums[index].saturating_add(self.eval(&total.term, total.at)?);
        }
        Ok(())
    }

    pub(super) fn number(&mut self, id: FieldId) -> Walked<()> {
        let field = &self.format.fields[id];
        let range = self.range(&field.domain.low, &field.domain.high, field.at)?;
        let Range { low, high } = range;
        if low > high {
            return Err(Fault::new(field.at, format!("{} has no value from {low} to {high}", field.name)));
        }
        let offered = if S::ADAPTS { self.hinted(id, range) } else { range };
        let value = self.source.number(id, offered, self.state.crowd)?;
        if !range.contains(value) {
            let [value, low, high] = [value, low, high].map(|value| field.domain.show(value));
            let cause = format!("{} is {value}, but it must be from {low} to {high}", field.name);
            return Err(Fault::new(field.at, cause));
        }
        self.state.values[id] = value.into();
        self.state.places.latest[id] = self.state.parsed.items.len();
        self.state.parsed.items.push(Item::Number { field: id as u32, value, range });
        if !matches!(field.form, Form::Length) {
            print_value(&mut self.state.parsed.text, &field.domain, &self.state.names, value);
            self.state.parsed.text.push(b' ');
            self.state.parsed.cells += 1;
        }
        Ok(())
    }

    /// The part of a range that later lines will accept, as far as that is known.
    fn hinted(&self, id: FieldId, mut range: Range) -> Range {
        let Hints { lows, highs } = &self.format.fields[id].hints;
        for low in lows.iter().filter_map(|low| low.eval(&self.state.values)) {
            range.low = range.clamp(low);
        }
        for high in highs.iter().filter_map(|high| high.eval(&self.state.values)) {
            range.high = range.clamp(high);
        }
        if !S::INVENTS {
            return range;
        }
        let totals = self.format.totals.iter().zip(&self.state.sums);
        for (total, &sum) in totals.filter(|(total, _)| total.term == Expr::Value(id)) {
            let room = total.limit.eval(&self.state.values).unwrap_or(0).saturating_sub(sum);
            range.high = range.clamp(room / self.state.crowd as i128);
            if total.is_exact && self.state.crowd == 1 {
                range.low = range.high;
            }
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
        self.state.places.latest[id] = self.state.parsed.items.len();
        self.state.parsed.items.push(Item::List { field: id as u32, grid: Arc::clone(&grid), range });
        if let Some((cell, cause)) = frame.breach(&grid.cells) {
            return Err(Fault { cell: Some(cell), ..Fault::new(at, cause) });
        }
        self.note_figures(list, &grid);
        self.state.parsed.cells += grid.cells.len();
        for row in 0..rows {
            let text = &mut self.state.parsed.text;
            let start = text.len();
            print_row(text, domain, &self.state.names, &list.rules, &grid.cells[row * cols..][..cols]);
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
                self.state.values[id] = figure.of(&grid.cells);
            }
        }
    }
}
