//! Lowers one count, and takes the same positions out of everything that depends on it.
//!
//! Elements, rows, rounds and vertices all count from 0 here.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::Arc;

use super::layout::{Rounds, counter, end_items, ends, scope};
use crate::components::Components;
use crate::format::expr::Expr;
use crate::format::model::{Field, FieldId, Form, Format, Graph, List, RepeatId};
use crate::format::parsed::Item;
use crate::grid::Grid;
use crate::shrinking::Block;

/// What becomes of values that point at or beyond the lost positions.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::format) enum Renumbering {
    /// They follow their elements, ranges close up, and a lost vertex merges into a neighbour.
    Merge,
    /// They follow their elements or step back, and a lost vertex takes its edges along.
    Drop,
    /// They stay, since they may not be positions at all.
    Keep,
}

impl Renumbering {
    pub(in crate::format) const ALL: [Self; 3] = [Self::Merge, Self::Drop, Self::Keep];
}

#[derive(Clone, Copy)]
pub(in crate::format) struct Cut {
    /// The index of the count among the items.
    pub(in crate::format) item: usize,
    /// The positions that go. The count falls by as many.
    pub(in crate::format) lost: Block,
    pub(in crate::format) renumbering: Renumbering,
}

impl Cut {
    /// The edited items. They still need mending.
    pub(in crate::format) fn apply(self, format: &Format, items: &[Item]) -> Option<Vec<Item>> {
        let (id, _) = items[self.item].field()?;
        let scope = scope(items, self.item);
        let mut edit = Edit {
            format,
            cut: self,
            id,
            items: items.to_vec(),
            is_lost: vec![false; items.len()],
            heirs: None,
        };
        edit.items[self.item].values_mut()[0] -= self.lost.count as i64;

        for rounds in Rounds::all_in(format, items, scope.clone()) {
            edit.repeat(rounds.repeat, &rounds.bounds);
        }
        for index in scope {
            edit.values(index);
        }
        let kept = edit.items.into_iter().zip(edit.is_lost).filter(|(_, is_lost)| !is_lost);
        Some(kept.map(|(item, _)| item).collect())
    }
}

/// A cut in progress.
struct Edit<'a> {
    format: &'a Format,
    cut: Cut,
    /// The field of the count.
    id: FieldId,
    items: Vec<Item>,
    is_lost: Vec<bool>,
    /// Which vertex each lost one was merged into.
    heirs: Option<Components>,
}

impl Edit<'_> {
    /// The positions to take out of something of this length, if the count decides it.
    fn lost(&self, length: &Expr, len: usize) -> Range<usize> {
        let Some(line) = length.linear().filter(|line| line.field == self.id) else { return 0..0 };
        let factor = line.factor as usize;
        let count = self.cut.lost.count.saturating_mul(factor).min(len);
        let start = self.cut.lost.start.saturating_mul(factor).saturating_sub((-line.offset).max(0) as usize);
        Block { start: start.min(len - count), count }.range()
    }

    /// The offset, if `expr` is the count plus a constant.
    fn follows_count(&self, expr: &Expr) -> Option<i64> {
        expr.linear().filter(|line| line.field == self.id && line.factor == 1).map(|line| line.offset)
    }

    /// `bounds` holds the index of each round's first item, and that of the repeat's end.
    fn repeat(&mut self, id: RepeatId, bounds: &[usize]) {
        let repeat = &self.format.repeats[id];
        if let Some(graph) =
            repeat.graph.as_ref().filter(|graph| self.follows_count(&graph.vertices).is_some())
        {
            let lost = self.vertices(graph, bounds);
            let counter = counter(&self.items, bounds[0], &repeat.count).filter(|&at| at != self.cut.item);
            if let Some(counter) = counter {
                self.items[counter].values_mut()[0] -= lost as i64;
            }
        } else {
            let lost = self.lost(&repeat.count, bounds.len() - 1);
            self.is_lost[bounds[lost.start]..bounds[lost.end]].fill(true);
        }
    }

    /// Takes the lost vertices out of a graph. Returns how many edges went with them.
    fn vertices(&mut self, graph: &Graph, bounds: &[usize]) -> usize {
        let lost = self.cut.lost;
        let rules = graph.rules;
        let (mut heirs, is_merged) = self.merge_vertices(graph, bounds);
        // Only a merge can make one edge repeat another.
        let may_repeat = rules.no_repeats && is_merged.contains(&true);
        let mut seen = HashSet::new();
        let mut lost_edges = 0;
        for (round, is_merged) in bounds.windows(2).zip(is_merged) {
            let [a, b] = ends(&self.items, graph, round[0]).map(|end| heirs.root(end));
            let is_gone = is_merged || lost.contains(a) || lost.contains(b) || rules.no_loops && a == b;
            if is_gone || may_repeat && !seen.insert(rules.key([a, b])) {
                self.is_lost[round[0]..round[1]].fill(true);
                lost_edges += 1;
            }
            for (item, vertex) in end_items(round[0]).into_iter().zip([a, b]) {
                self.items[item].values_mut()[0] = graph.base + lost.renumber(vertex) as i64;
            }
        }
        self.heirs.get_or_insert(heirs);
        lost_edges
    }

    /// Which vertex each lost one merges into, and for each edge whether that uses it up.
    fn merge_vertices(&self, graph: &Graph, bounds: &[usize]) -> (Components, Vec<bool>) {
        let Cut { lost, renumbering, .. } = self.cut;
        let mut heirs = Components::default();
        let mut is_merged = vec![false; bounds.len() - 1];
        // A tree has to stay connected, so its vertices always merge.
        let is_tree = graph.rules.is_forest() && graph.rules.connected;
        if renumbering == Renumbering::Merge || is_tree {
            let mut order: Vec<usize> = (0..is_merged.len()).collect();
            // The other way round, a lost vertex finds another neighbour.
            if renumbering == Renumbering::Drop {
                order.reverse();
            }
            for edge in order {
                is_merged[edge] = heirs.merge_lost_end(ends(&self.items, graph, bounds[edge]), &lost.range());
            }
        }
        (heirs, is_merged)
    }

    /// Shortens one item if it is a list, and renumbers its values if they are positions.
    fn values(&mut self, index: usize) {
        if self.is_lost[index] {
            return;
        }
        let Some((id, _)) = self.items[index].field() else { return };
        let field = &self.format.fields[id];
        if let Some(list) = field.list() {
            self.shorten(index, field, list);
            if list.rules.parents || list.rules.permutation {
                return;
            }
        }
        if self.cut.renumbering != Renumbering::Keep && !field.uses.size && !matches!(field.form, Form::End) {
            self.positions(index, field);
        }
    }

    fn shorten(&mut self, index: usize, field: &Field, list: &List) {
        let Item::List { grid, .. } = &self.items[index] else { return };
        let rows = list.rows.as_ref().map_or(0..0, |rows| self.lost(rows, grid.rows));
        let cols = self.lost(&list.cols, grid.cols);
        let Item::List { grid, .. } = &mut self.items[index] else { return };
        if list.rules.parents {
            adopt_orphans(&mut Arc::make_mut(grid).cells, field, &cols);
        }
        if !rows.is_empty() || !cols.is_empty() {
            *grid = Arc::new(without(grid, rows, cols));
        }
    }

    /// Renumbers values whose upper bound is the count.
    fn positions(&mut self, index: usize, field: &Field) {
        let Some(offset) = self.follows_count(&field.domain.high) else { return };
        let cut = self.cut;
        let low = field.domain.low.constant();
        // Positions up to `n` count from 1, and those up to `n - 1` from 0 unless they start at 1.
        let base = i64::from(offset >= 0 || low == Some(1));
        // The right end of a range has the left one as its lower bound.
        let steps_back = cut.renumbering == Renumbering::Drop || low.is_none();
        for value in self.items[index].values_mut().iter_mut().filter(|value| **value >= base) {
            let position = (*value - base) as usize;
            let heir = self.heirs.as_mut().map_or(position, |heirs| heirs.root(position));
            *value = if cut.lost.contains(heir) {
                base + cut.lost.start as i64 - i64::from(steps_back)
            } else {
                base + cut.lost.renumber(heir) as i64
            };
        }
    }
}

/// In a list of parents, element `i` is vertex `i + 1`. The children of a lost vertex go to its parent.
fn adopt_orphans(parents: &mut [i64], field: &Field, lost: &Range<usize>) {
    let base = field.domain.low.constant().unwrap_or(1) as i64;
    for index in 0..parents.len() {
        let Some(parent) = ((parents[index] - base) as usize).checked_sub(1) else { continue };
        if lost.contains(&parent) {
            parents[index] = parents[parent];
        } else if parent >= lost.end {
            parents[index] -= lost.len() as i64;
        }
    }
}

fn without(grid: &Grid<i64>, rows: Range<usize>, cols: Range<usize>) -> Grid<i64> {
    let skip = |at: usize, lost: &Range<usize>| if at < lost.start { at } else { at + lost.len() };
    Grid::from_fn(grid.rows - rows.len(), grid.cols - cols.len(), |r, c| {
        grid[(skip(r, &rows), skip(c, &cols))]
    })
}
