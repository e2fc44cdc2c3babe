//! Walks the rounds of a repeat, and notes what later lines and rules need to know of them.

use super::distinct::{Round, Seen};
use super::{Fault, ITEM_COST, Source, Walk, Walked};
use crate::format::graphs::{self, EdgeCheck};
use crate::format::model::{OpenEnd, Repeat, RepeatId};
use crate::format::parsed::Item;
use crate::format::print::print_value;

impl<S: Source> Walk<'_, S> {
    pub(super) fn repeat(&mut self, id: RepeatId) -> Walked<()> {
        let repeat = &self.format.repeats[id];
        if let Some(end) = &repeat.open_end {
            self.number(end.count)?;
        }
        let count = self.length(&repeat.count, repeat.at)?;
        self.charge((count + 1) * ITEM_COST, repeat.at)?;
        let mut edges = self.edges(repeat, count)?;
        for (sum, total) in self.state.sums.iter_mut().zip(&self.format.totals) {
            if total.over == id {
                *sum = 0;
            }
        }
        self.source.rounds(id, count);
        let (crowd, start) = (self.state.crowd, self.state.parsed.items.len());
        let mut seen = Seen::new(repeat, count);
        let mut done = 0;
        while self.source.has_round(id, done, count) {
            self.state.crowd = crowd.saturating_mul(count.saturating_sub(done).max(1));
            self.source.round(id)?;
            self.state.parsed.items.push(Item::Round(id));
            let first = self.state.parsed.items.len();
            if self.round(id, &mut seen)? == Round::Dropped {
                break;
            }
            if let Some((edges, base)) = &mut edges {
                let ends =
                    [0, 1].map(|end| (self.state.parsed.items[first + end].values()[0] - *base) as usize);
                edges.add(ends).map_err(|cause| Fault::new(repeat.at, cause))?;
            }
            done += 1;
        }
        self.state.crowd = crowd;
        self.source.done(id);
        self.state.parsed.items.push(Item::Done(id));
        if let Some(end) = &repeat.open_end {
            self.close(repeat, end, done)?;
        }
        edges.map_or(Ok(()), |(edges, _)| edges.finish()).map_err(|cause| Fault::new(repeat.at, cause))?;
        self.state.places.runs[id] = start..self.state.parsed.items.len();
        self.note_columns(id);
        self.apply(&repeat.rules)
    }

    /// The check that a graph's edges still need, and the number of its first vertex.
    fn edges(&mut self, repeat: &Repeat, count: usize) -> Walked<Option<(EdgeCheck, i64)>> {
        let Some(graph) = &repeat.graph else { return Ok(None) };
        let vertices = self.length(&graph.vertices, repeat.at)?;
        self.charge(vertices, repeat.at)?;
        if let Some(cause) = graphs::obstacle(graph.rules, vertices, count) {
            return Err(Fault::new(repeat.at, cause));
        }
        self.source.graph(graph, vertices, count);
        // Between one line and the next, the check's tables would drop out of the cache.
        let is_sound =
            |edges: &[[usize; 2]]| edges.len() == count && graphs::holds(graph.rules, vertices, edges);
        if self.source.edges_ahead().is_some_and(is_sound) {
            return Ok(None);
        }
        Ok(Some((EdgeCheck::new(graph.rules, vertices), graph.base)))
    }

    fn round(&mut self, id: RepeatId, seen: &mut Seen) -> Walked<Round> {
        let repeat = &self.format.repeats[id];
        let start = self.state.parsed.text.len();
        self.state.round_starts[id] = start;
        if repeat.keys.is_empty() {
            self.block(&repeat.body)?;
        } else if self.distinct_round(repeat, seen)? == Round::Dropped {
            return Ok(Round::Dropped);
        }
        if repeat.open_end.is_some() && self.state.parsed.text[start..].trim_ascii_start().is_empty() {
            return Err(Fault::new(repeat.at, "a round is empty, so the rounds cannot be counted"));
        }
        Ok(Round::Taken)
    }

    /// Ends a repeat whose count is not in the input.
    fn close(&mut self, repeat: &Repeat, end: &OpenEnd, rounds: usize) -> Walked<()> {
        let item = &mut self.state.parsed.items[self.state.places.latest[end.count]];
        if let Item::Number { value, range, .. } = item {
            *value = rounds as i64;
            if !range.contains(*value) {
                let cause = format!(
                    "there are {rounds} rounds, but there must be from {} to {}",
                    range.low, range.high
                );
                return Err(Fault::new(repeat.at, cause));
            }
        }
        self.state.values[end.count] = rounds as i128;
        if let Some(sentinel) = &end.sentinel {
            self.source.sentinel(sentinel, repeat.at)?;
            self.state.parsed.text.extend(sentinel.bytes().chain([b'\n']));
        }
        Ok(())
    }

    fn note_columns(&mut self, id: RepeatId) {
        let repeat = &self.format.repeats[id];
        let (items, places) = (&self.state.parsed.items, &mut self.state.places);
        for &field in &repeat.columns {
            let is_own = |&item: &usize| items[item].field().is_some_and(|(own, _)| own == field);
            places.columns[field] = places.runs[id].clone().filter(is_own).collect();
        }
        for &field in &repeat.names {
            let name = |&item: &usize| {
                let mut name = Vec::new();
                for &value in items[item].values() {
                    print_value(&mut name, &self.format.fields[field].domain, &self.state.names, value);
                }
                name
            };
            self.state.names[field] = places.columns[field].iter().map(name).collect();
            self.source.names(field, &self.state.names[field]);
        }
    }
}
