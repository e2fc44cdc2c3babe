//! Carries out one move on a grid, and keeps its marks wherever the move allows.

use super::{Carry, Move, Palette};
use crate::grid::{Cell, Grid, spots};
use crate::rng::Rng;
use crate::shrinking::Block;

/// How many lines a scramble cuts: mostly one.
const SCRAMBLE_CUTS: [usize; 4] = [1, 1, 1, 2];
/// More random changes than this would seldom leave the failure alive.
const MAX_SCRAMBLE_CHANGES: usize = 3;

/// The grid after a move, unless the move does not apply.
pub(crate) fn apply<T: Copy + PartialEq>(
    grid: &Grid<T>,
    palette: &Palette<T>,
    step: Move,
) -> Option<Grid<T>> {
    match step {
        Move::Drop { rows, cols, carry } => {
            let kept = |side: usize, lost: [Block; 2]| -> Vec<usize> {
                (0..side).filter(|&line| !lost.iter().any(|block| block.contains(line))).collect()
            };
            select(grid, palette, &kept(grid.rows, rows), &kept(grid.cols, cols), carry)
        }
        Move::Halve { rows, cols } => {
            let kept = |side: usize, halve: bool| -> Vec<usize> {
                (0..side).step_by(if halve { 2 } else { 1 }).collect()
            };
            select(grid, palette, &kept(grid.rows, rows), &kept(grid.cols, cols), Carry::Back)
        }
        Move::Fill { at, extent, ground } => {
            let mut filled = grid.clone();
            filled.fill(at, extent, palette.ground[ground]);
            for mark in palette.marks_in(grid) {
                filled[mark] = grid[mark];
            }
            (filled != *grid).then_some(filled)
        }
        Move::Clear { margin } => {
            let cleared = clear(grid, palette, margin);
            (cleared != *grid).then_some(cleared)
        }
        Move::Shift { from, to } => {
            if palette.is_mark(grid[to]) {
                return None;
            }
            let mut shifted = grid.clone();
            shifted[from] = grid[to];
            shifted[to] = grid[from];
            Some(shifted)
        }
        Move::Turn(symmetry) => Some(grid.clone().turned(symmetry)),
        Move::Scramble(key) => {
            let rng = &mut Rng::keyed([key, grid.rows as u64, grid.cols as u64]);
            let mut small = cut_at_random(grid, palette, rng)?;
            for _ in 0..rng.between(0, MAX_SCRAMBLE_CHANGES) {
                change_at_random(&mut small, palette, rng);
            }
            Some(small)
        }
    }
}

fn clear<T: Copy + PartialEq>(grid: &Grid<T>, palette: &Palette<T>, margin: usize) -> Grid<T> {
    let around = |line: usize, side: usize| line.saturating_sub(margin)..(line + margin + 1).min(side);
    let mut cleared = Grid::filled(grid.rows, grid.cols, palette.ground[0]);
    for (row, col) in palette.marks_in(grid) {
        let cols = around(col, grid.cols);
        for r in around(row, grid.rows) {
            let spared = r * grid.cols + cols.start..r * grid.cols + cols.end;
            cleared.cells[spared.clone()].copy_from_slice(&grid.cells[spared]);
        }
    }
    cleared
}

/// The grid of these rows and columns, both in order. One that is listed twice is repeated without its marks.
fn select<T: Copy + PartialEq>(
    grid: &Grid<T>,
    palette: &Palette<T>,
    rows: &[usize],
    cols: &[usize],
    carry: Carry,
) -> Option<Grid<T>> {
    if rows.is_empty() || cols.is_empty() || rows.len() * cols.len() >= grid.cells.len() {
        return None;
    }
    let mut marks = palette.marks_in(grid);
    let survives = |&(r, c): &Cell| rows.binary_search(&r).is_ok() && cols.binary_search(&c).is_ok();
    // With no mark to carry, all ways give the same grid, and one of them is enough.
    if carry != Carry::Back && marks.iter().all(survives) {
        return None;
    }

    let mut small = Grid::from_fn(rows.len(), cols.len(), |r, c| grid[(rows[r], cols[c])]);
    for mark in palette.marks_in(&small) {
        small[mark] = palette.ground[0];
    }
    if carry == Carry::Lose {
        marks.retain(survives);
    }
    // Survivors go first, so that a carried mark cannot take their cell.
    marks.sort_by_key(|mark| !survives(mark));
    for mark in marks {
        let wanted = (new_line(rows, mark.0, carry), new_line(cols, mark.1, carry));
        let to = [wanted].into_iter().chain(small.sides(wanted)).find(|&at| !palette.is_mark(small[at]))?;
        small[to] = grid[mark];
    }
    Some(small)
}

/// The index among the `kept` lines for a mark that was on `line`.
fn new_line(kept: &[usize], line: usize, carry: Carry) -> usize {
    let next = kept.partition_point(|&other| other < line);
    let is_kept = kept.get(next) == Some(&line);
    let index = if is_kept || carry == Carry::Forward { next } else { next.saturating_sub(1) };
    index.min(kept.len() - 1)
}

/// Drops a line or two of one side. What that side loses the other may partly gain: 3 x 4 becomes 2 x 5.
fn cut_at_random<T: Copy + PartialEq>(
    grid: &Grid<T>,
    palette: &Palette<T>,
    rng: &mut Rng,
) -> Option<Grid<T>> {
    let mut rows: Vec<usize> = (0..grid.rows).collect();
    let mut cols: Vec<usize> = (0..grid.cols).collect();
    let cuts_rows = if grid.rows.min(grid.cols) > 1 { rng.one_in(2) } else { grid.cols <= 1 };
    let (losing, gaining) = if cuts_rows { (&mut rows, &mut cols) } else { (&mut cols, &mut rows) };
    for _ in 0..rng.pick(&SCRAMBLE_CUTS).min(losing.len() - 1) {
        losing.remove(rng.below(losing.len()));
    }
    let room = (grid.cells.len() - 1) / losing.len();
    for _ in 0..rng.between(0, room.saturating_sub(gaining.len())) {
        let repeated = rng.below(gaining.len());
        gaining.insert(repeated, gaining[repeated]);
    }
    select(grid, palette, &rows, &cols, Carry::Back)
}

/// Moves one mark, or gives one cell any ground.
fn change_at_random<T: Copy + PartialEq>(grid: &mut Grid<T>, palette: &Palette<T>, rng: &mut Rng) {
    let marks = palette.marks_in(grid);
    let at = spots::anywhere(rng, grid);
    let moves_mark = !marks.is_empty() && (marks.contains(&at) || rng.one_in(2));
    if !moves_mark {
        grid[at] = rng.pick(&palette.ground);
        return;
    }
    let from = rng.pick(&marks);
    let to = if rng.one_in(2) { at } else { spots::near(rng, grid, from, 1) };
    if !marks.contains(&to) {
        grid[to] = grid[from];
        grid[from] = rng.pick(&palette.ground);
    }
}
