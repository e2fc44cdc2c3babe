//! Finds the parts of an input among its items: counts, rounds and the ends of edges.

use std::ops::Range;

use crate::format::expr::Expr;
use crate::format::model::{Format, Graph, RepeatId};
use crate::format::parsed::Item;

/// One run of a repeat.
pub(in crate::format) struct Rounds {
    pub(in crate::format) repeat: RepeatId,
    /// The index of each round's first item, and that of the repeat's end.
    pub(in crate::format) bounds: Vec<usize>,
}

impl Rounds {
    /// The runs that end within `scope`, in the order of their ends, with the rounds that start there.
    pub(in crate::format) fn all_in(format: &Format, items: &[Item], scope: Range<usize>) -> Vec<Self> {
        let mut open: Vec<Vec<usize>> = vec![Vec::new(); format.repeats.len()];
        let mut all = Vec::new();
        for index in scope {
            match items[index] {
                Item::Round(repeat) => open[repeat].push(index),
                Item::Done(repeat) => {
                    open[repeat].push(index);
                    all.push(Self { repeat, bounds: std::mem::take(&mut open[repeat]) });
                }
                _ => {}
            }
        }
        all
    }

    pub(in crate::format) fn count(&self) -> usize {
        self.bounds.len() - 1
    }

    /// The items of all rounds.
    pub(in crate::format) fn span(&self) -> Range<usize> {
        self.bounds[0]..self.bounds[self.count()]
    }

    /// The items of each round.
    pub(in crate::format) fn each<'a>(&self, items: &'a [Item]) -> Vec<&'a [Item]> {
        self.bounds.windows(2).map(|round| &items[round[0]..round[1]]).collect()
    }

    /// The items with other rounds in place of these.
    pub(in crate::format) fn replaced(&self, items: &[Item], rounds: &[&[Item]]) -> Vec<Item> {
        let span = self.span();
        [&items[..span.start], &rounds.concat(), &items[span.end..]].concat()
    }
}

/// The items over which a count rules: until its field comes again, in the next test.
pub(super) fn scope(items: &[Item], count: usize) -> Range<usize> {
    let field = |item: &Item| item.field().map(|(field, _)| field);
    let next = (count + 1..items.len()).find(|&index| field(&items[index]) == field(&items[count]));
    count + 1..next.unwrap_or(items.len())
}

/// The index of the latest value of the field in which `expr` is linear, with a factor of 1.
pub(in crate::format) fn counter(items: &[Item], before: usize, expr: &Expr) -> Option<usize> {
    let line = expr.linear().filter(|line| line.factor == 1)?;
    items[..before].iter().rposition(|item| item.field().is_some_and(|(field, _)| field == line.field))
}

/// The items that hold the ends of an edge follow the one that starts its round.
pub(in crate::format) fn end_items(round: usize) -> [usize; 2] {
    [round + 1, round + 2]
}

/// The vertices, from 0, of the edge whose round starts at this item.
pub(in crate::format) fn ends(items: &[Item], graph: &Graph, round: usize) -> [usize; 2] {
    end_items(round).map(|item| (items[item].values()[0] - graph.base) as usize)
}
