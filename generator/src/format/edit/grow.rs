//! Raises one count, and repeats the same positions in everything that depends on it.
//!
//! Elements, rows, rounds and vertices all count from 0 here.

use std::collections::HashSet;
use std::sync::Arc;

use super::layout::{Rounds, counter, end_items, ends, scope};
use crate::components::Components;
use crate::format::expr::Expr;
use crate::format::model::{FieldId, Format, Graph};
use crate::format::parsed::{Item, Range};
use crate::rng::Rng;
use crate::shrinking::Block;

/// Draws of an edge that is not there yet. Only a nearly complete graph needs more.
const EDGE_TRIES: usize = 20;

#[derive(Clone, Copy)]
pub(in crate::format) struct Growth {
    /// The index of the count among the items.
    pub(in crate::format) item: usize,
    /// The positions that come twice. The count rises by as many.
    pub(in crate::format) copied: Block,
}

impl Growth {
    /// The edited items. They still need completing, since there may have been too little to copy.
    pub(in crate::format) fn apply(
        self,
        format: &Format,
        items: &[Item],
        rng: &mut Rng,
    ) -> Option<Vec<Item>> {
        let (id, _) = items[self.item].field()?;
        let scope = scope(items, self.item);
        let mut edit = Edit { format, copied: self.copied, id, items: items.to_vec(), rng };
        edit.items[self.item].values_mut()[0] += self.copied.count as i64;
        for index in scope.clone() {
            edit.lengthen(index);
        }
        let runs = Rounds::all_in(format, items, scope);
        let mut additions: Vec<Addition> = runs.iter().filter_map(|rounds| edit.repeat(rounds)).collect();
        additions.sort_by_key(|addition| addition.before);
        let mut grown = Vec::new();
        let mut done = 0;
        for Addition { before, items } in additions {
            grown.extend_from_slice(&edit.items[done..before]);
            grown.extend(items);
            done = before;
        }
        grown.extend_from_slice(&edit.items[done..]);
        Some(grown)
    }
}

/// New rounds.
struct Addition {
    /// The index of the item that follows them.
    before: usize,
    items: Vec<Item>,
}

/// A new edge.
struct Edge {
    ends: [usize; 2],
    /// The round whose weight it gets.
    model: usize,
}

/// A growth in progress.
struct Edit<'a> {
    format: &'a Format,
    copied: Block,
    /// The field of the count.
    id: FieldId,
    items: Vec<Item>,
    rng: &'a mut Rng,
}

impl Edit<'_> {
    /// The positions to repeat in something of this length, if the count decides it.
    fn copied(&self, length: &Expr, len: usize) -> Option<Block> {
        let line = length.linear().filter(|line| line.field == self.id)?;
        let factor = line.factor as usize;
        let count = self.copied.count.saturating_mul(factor).min(len);
        Some(Block { start: self.copied.start.saturating_mul(factor).min(len - count), count })
    }

    fn lengthen(&mut self, index: usize) {
        let Item::List { field, ref grid, range } = self.items[index] else { return };
        let Some(list) = self.format.fields[field as usize].list() else { return };
        let rows = list.rows.as_ref().and_then(|rows| self.copied(rows, grid.rows));
        let cols = self.copied(&list.cols, grid.cols);
        if rows.is_none() && cols.is_none() {
            return;
        }
        let [rows, cols] = [rows, cols].map(|block| block.unwrap_or(Block::EMPTY));
        let mut grown = grid.repeating(rows, cols);
        if list.rules.parents {
            // Element `i` is vertex `i + 1`. Parents in or after the block move on with their children.
            let moved = grown.cells.iter_mut().skip(cols.range().end);
            for parent in moved.filter(|parent| **parent >= range.low + cols.start as i64) {
                *parent += cols.count as i64;
            }
        }
        self.items[index] = Item::List { field, grid: Arc::new(grown), range };
    }

    fn repeat(&mut self, rounds: &Rounds) -> Option<Addition> {
        let repeat = &self.format.repeats[rounds.repeat];
        let copied = self.copied(&repeat.count, rounds.count());
        let Some(graph) = &repeat.graph else {
            let copied = copied?.range();
            let before = rounds.bounds[copied.end];
            return Some(Addition {
                before,
                items: self.items[rounds.bounds[copied.start]..before].to_vec(),
            });
        };
        let vertices = self.vertex_count(graph, rounds)?;
        let edges = if graph.vertices.linear().is_some_and(|line| line.field == self.id) {
            let old_vertices = vertices.checked_sub(self.copied.count)?;
            let edges = self.copied_vertices(graph, rounds, old_vertices, copied.is_some());
            if copied.is_none() {
                let counter = counter(&self.items, rounds.bounds[0], &repeat.count)?;
                self.items[counter].values_mut()[0] += edges.len() as i64;
            }
            edges
        } else {
            self.new_edges(graph, rounds, vertices, copied?.start)?
        };
        let items = edges.iter().flat_map(|edge| self.round_of(graph, rounds, edge)).collect();
        Some(Addition { before: rounds.span().end, items })
    }

    /// As it is after the growth.
    fn vertex_count(&self, graph: &Graph, rounds: &Rounds) -> Option<usize> {
        let count = match counter(&self.items, rounds.bounds[0], &graph.vertices) {
            Some(counter) => i128::from(self.items[counter].values()[0] + graph.vertices.linear()?.offset),
            None => graph.vertices.constant()?,
        };
        count.try_into().ok()
    }

    /// The copied vertices come last, with the edges among them. Each piece of the copy is tied to the rest.
    ///
    /// With `one_each`, there are as many edges as new vertices, since one count decides both.
    fn copied_vertices(&mut self, graph: &Graph, rounds: &Rounds, old: usize, one_each: bool) -> Vec<Edge> {
        let copied = self.copied;
        let copy_of = |vertex: usize| old + vertex - copied.start;
        let mut pieces = Components::default();
        let mut edges = Vec::new();
        for model in 0..rounds.count() {
            let ends = ends(&self.items, graph, rounds.bounds[model]);
            if ends.iter().all(|&end| copied.contains(end)) {
                let [a, b] = ends.map(|end| pieces.root(end));
                if a != b {
                    pieces.attach(a, b);
                }
                if a != b || !one_each {
                    edges.push(Edge { ends: ends.map(copy_of), model });
                }
            }
        }
        // Tied to the last vertex, the copy of a path makes a longer path.
        let anchor = if self.rng.one_in(2) { old.saturating_sub(1) } else { self.rng.below(old) };
        let mut tied = HashSet::new();
        for vertex in copied.range().filter(|&vertex| tied.insert(pieces.root(vertex))) {
            edges.push(Edge { ends: [anchor, copy_of(vertex)], model: self.rng.below(rounds.count()) });
        }
        edges
    }

    /// Edges between any vertices that may be joined, with the weights of the rounds from `first` on.
    fn new_edges(
        &mut self,
        graph: &Graph,
        rounds: &Rounds,
        vertices: usize,
        first: usize,
    ) -> Option<Vec<Edge>> {
        let rules = graph.rules;
        let old = rounds.bounds[..rounds.count()].iter().map(|&round| ends(&self.items, graph, round));
        let mut seen: HashSet<[usize; 2]> =
            if rules.no_repeats { old.map(|ends| rules.key(ends)).collect() } else { HashSet::new() };
        let new_edge = |model: usize| {
            let mut draws = (0..EDGE_TRIES).map(|_| [0; 2].map(|_| self.rng.below(vertices)));
            let ends = draws.find(|&[a, b]| {
                !(rules.no_loops && a == b) && (!rules.no_repeats || seen.insert(rules.key([a, b])))
            })?;
            Some(Edge { ends, model })
        };
        (first..first + self.copied.count).map(new_edge).collect()
    }

    /// Without a model, the weight is missing.
    fn round_of(&self, graph: &Graph, rounds: &Rounds, edge: &Edge) -> Vec<Item> {
        let mut round = vec![Item::Round(rounds.repeat)];
        let fields = self.format.lines.iter().filter(|line| line.within.last() == Some(&rounds.repeat));
        for (&field, end) in fields.flat_map(|line| &line.fields).zip(edge.ends) {
            let value = graph.base + end as i64;
            round.push(Item::Number { field: field as u32, value, range: Range { low: value, high: value } });
        }
        if let Some(&[start, end]) = rounds.bounds.get(edge.model..edge.model + 2) {
            round.extend_from_slice(&self.items[end_items(start)[1] + 1..end]);
        }
        round
    }
}
