//! Where swans and sites go: corners, edges and the inside. Released seeds depend on this.

use super::shapes::Mask;
use super::{Cell, Grid};
use crate::rng::Rng;

/// Enough to find open ground in all but nearly solid grids.
const TRIES_FOR_OPEN: usize = 30;

pub(crate) fn anywhere<T>(rng: &mut Rng, grid: &Grid<T>) -> Cell {
    (rng.below(grid.rows), rng.below(grid.cols))
}

pub(crate) fn corner<T>(rng: &mut Rng, grid: &Grid<T>) -> Cell {
    (rng.pick(&[0, grid.rows - 1]), rng.pick(&[0, grid.cols - 1]))
}

pub(crate) fn edge<T>(rng: &mut Rng, grid: &Grid<T>) -> Cell {
    let (inside, outside) = (anywhere(rng, grid), corner(rng, grid));
    rng.pick(&[(inside.0, outside.1), (outside.0, inside.1)])
}

/// A corner, an edge or any cell, each often.
pub(crate) fn varied<T>(rng: &mut Rng, grid: &Grid<T>) -> Cell {
    match rng.below(4) {
        0 => corner(rng, grid),
        1 => edge(rng, grid),
        _ => anywhere(rng, grid),
    }
}

/// Within `reach` rows and columns of a cell.
pub(crate) fn near<T>(rng: &mut Rng, grid: &Grid<T>, (r, c): Cell, reach: usize) -> Cell {
    let mut along =
        |at: usize, side: usize| rng.between(at.saturating_sub(reach), (at + reach).min(side - 1));
    (along(r, grid.rows), along(c, grid.cols))
}

/// An open cell if a few tries find one.
pub(crate) fn open(rng: &mut Rng, mask: &Mask) -> Cell {
    let found = (0..TRIES_FOR_OPEN).map(|_| anywhere(rng, mask)).find(|&at| mask[at]);
    found.unwrap_or_else(|| anywhere(rng, mask))
}

/// The cell itself or, if it is taken, the next free one in reading order. One must be free.
pub(crate) fn free<T: Copy + PartialEq>(grid: &Grid<T>, (r, c): Cell, taken: &[Cell]) -> Cell {
    let mut onwards = (r * grid.cols + c..).map(|index| grid.cell_at(index % grid.cells.len()));
    onwards.find(|at| !taken.contains(at)).unwrap_or((r, c))
}
