//! Applies the moves of `grid::moves` to the grids of a described input.

use std::sync::Arc;

use super::Subject;
use crate::format::edit::counter;
use crate::format::parsed::Item;
use crate::grid::Grid;
use crate::grid::moves::{self, Move, Palette};
use crate::shrinking::pass_over;
use crate::{Effort, Pass};

/// So many grids of one input get the grid moves. The others wait until tests have been cut.
const MAX_GRIDS: usize = 4;
/// A grid of numbers may have billions of values. Moves fill it only with the simplest few.
const MAX_GROUNDS: usize = 4;

struct GridMove {
    /// The grid's index among the items.
    item: usize,
    palette: Arc<Palette<i64>>,
    step: Move,
}

/// One pass for each list of moves, with that list's moves for all the grids.
pub(super) fn passes(subject: &Arc<Subject>) -> Vec<Pass> {
    let mut lists = empty_lists();
    let grids = subject
        .input
        .items
        .iter()
        .enumerate()
        .filter_map(|(index, item)| Some((index, movable(subject, item)?)));
    for (item, (grid, palette)) in grids.take(MAX_GRIDS) {
        let palette = Arc::new(palette);
        for ((_, all), (_, steps)) in lists.iter_mut().zip(moves::lists(grid, &palette)) {
            all.extend(steps.into_iter().map(|step| GridMove { item, palette: Arc::clone(&palette), step }));
        }
    }
    lists.into_iter().map(|(effort, list)| pass_over(effort, subject, list, moved)).collect()
}

/// An input without a grid has the same passes as any other, all of them empty.
fn empty_lists() -> Vec<(Effort, Vec<GridMove>)> {
    let lists = moves::lists(&Grid::filled(1, 1, 0), &Palette { ground: vec![0], marks: Vec::new() });
    lists.into_iter().map(|(effort, _)| (effort, Vec::new())).collect()
}

/// The item's grid and palette, if it is a grid that moves can change.
fn movable<'a>(subject: &Subject, item: &'a Item) -> Option<(&'a Grid<i64>, Palette<i64>)> {
    let Item::List { field, grid, range } = item else { return None };
    let list = subject.format().fields[*field as usize].list().filter(|list| list.rows.is_some())?;
    let marks: Vec<i64> = list.rules.quotas.iter().map(|quota| quota.value).collect();
    let uncounted = (range.simplest()..=range.high).filter(|value| !marks.contains(value));
    let ground: Vec<i64> = uncounted.take(MAX_GROUNDS).collect();
    if grid.cells.len() <= 1 || ground.is_empty() {
        return None;
    }
    Some((grid, Palette { ground, marks }))
}

/// The input after a move, with the numbers that give the grid's sides changed to match.
fn moved(subject: &Subject, &GridMove { item, ref palette, step }: &GridMove) -> Option<Vec<u8>> {
    let Item::List { field, ref grid, range } = subject.input.items[item] else { return None };
    let new = moves::apply(grid, palette, step)?;
    let list = subject.format().fields[field as usize].list()?;
    let mut items = subject.input.items.clone();
    for (side, old, new) in [(list.rows.as_ref()?, grid.rows, new.rows), (&list.cols, grid.cols, new.cols)] {
        if old != new {
            let counter = counter(&items, item, side)?;
            items[counter].values_mut()[0] =
                subject.input.items[counter].values()[0] + new as i64 - old as i64;
        }
    }
    items[item] = Item::List { field, grid: Arc::new(new), range };
    subject.mended(&items)
}
