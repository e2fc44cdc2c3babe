//! Long corridors through blocked ground. Released seeds depend on them: add, never change.
//!
//! Corridors are one cell wide and run `pitch` apart, so the walls are `pitch - 1` thick.

use super::shapes::Mask;
use super::{Cell, Grid};
use crate::rng::Rng;

/// A pattern and two of its cells that are far apart along it.
pub(crate) struct Route {
    pub(crate) mask: Mask,
    pub(crate) ends: [Cell; 2],
}

impl Route {
    fn through(rows: usize, cols: usize, turns: &[Cell]) -> Self {
        let mut mask = Grid::filled(rows, cols, false);
        for leg in turns.windows(2) {
            mask.fill_elbow(leg[0], leg[1], true);
        }
        Self { mask, ends: [turns[0], turns[turns.len() - 1]] }
    }

    /// Any pattern, from corner to corner.
    pub(crate) fn across(mask: Mask) -> Self {
        Self { ends: [(0, 0), mask.corner()], mask }
    }
}

pub(crate) fn snake(rows: usize, cols: usize, pitch: usize) -> Route {
    let mut turns: Vec<Cell> = Vec::new();
    for (lap, r) in (0..rows).step_by(pitch).enumerate() {
        let (from, to) = if lap % 2 == 0 { (0, cols - 1) } else { (cols - 1, 0) };
        turns.extend([(r, from), (r, to)]);
    }
    turns.push((rows - 1, turns[turns.len() - 1].1));
    Route::through(rows, cols, &turns)
}

pub(crate) fn spiral(rows: usize, cols: usize, pitch: usize) -> Route {
    let mut turns: Vec<Cell> = vec![(0, 0), (0, cols - 1)];
    let (mut down, mut across) = (rows - 1, cols - 1);
    for leg in 0.. {
        let (r, c) = turns[turns.len() - 1];
        let length = if leg % 2 == 0 { &mut down } else { &mut across };
        // Down, left, up and right, in turn.
        turns.push(match leg % 4 {
            0 => (r + *length, c),
            1 => (r, c.wrapping_sub(*length)),
            2 => (r.wrapping_sub(*length), c),
            _ => (r, c + *length),
        });
        if *length < pitch {
            break;
        }
        *length -= pitch;
    }
    Route::through(rows, cols, &turns)
}

/// Teeth that hang from the first row, with the ends at the tips of the outer ones.
pub(crate) fn comb(rows: usize, cols: usize, pitch: usize) -> Route {
    let mask = Grid::from_fn(rows, cols, |r, c| r == 0 || c % pitch == 0);
    Route { mask, ends: [(rows - 1, 0), (rows - 1, (cols - 1) / pitch * pitch)] }
}

/// A depth-first maze, from a corner to its deepest point.
pub(crate) fn maze(rng: &mut Rng, rows: usize, cols: usize, pitch: usize) -> Route {
    let mut mask = Grid::filled(rows, cols, false);
    let mut visited = Grid::filled(rows.div_ceil(pitch), cols.div_ceil(pitch), false);
    let scaled = |(r, c): Cell| -> Cell { (r * pitch, c * pitch) };
    let mut path: Vec<Cell> = vec![(0, 0)];
    // The length of the longest path so far, and its last cell.
    let mut deepest: (usize, Cell) = (0, (0, 0));
    visited[(0, 0)] = true;
    mask[(0, 0)] = true;
    while let Some(&at) = path.last() {
        let mut ways = [at; 4];
        let mut count = 0;
        for way in visited.sides(at).filter(|&way| !visited[way]) {
            ways[count] = way;
            count += 1;
        }
        if count == 0 {
            deepest = deepest.max((path.len(), at));
            path.pop();
            continue;
        }
        let next = rng.pick(&ways[..count]);
        visited[next] = true;
        mask.fill_elbow(scaled(at), scaled(next), true);
        path.push(next);
    }
    Route { mask, ends: [(0, 0), scaled(deepest.1)] }
}

/// Two near ends, joined only by a way that first leads far from both.
pub(crate) fn detour(rng: &mut Rng, rows: usize, cols: usize, pitch: usize) -> Route {
    let apart = pitch.min(cols - 1);
    let left = rng.between(0, cols - 1 - apart);
    let (right, row) = (left + apart, rng.skewed(0, rows / 2));
    let far = if rng.one_in(2) { rows - 1 } else { rng.between(row, rows - 1) };
    let (out_left, out_right) = if rng.one_in(2) { (left, right) } else { (0, cols - 1) };
    let turns = [(row, left), (far, out_left), (far, out_right), (row, out_right), (row, right)];
    Route::through(rows, cols, &turns)
}

/// A way through a few random points.
pub(crate) fn wander(rng: &mut Rng, rows: usize, cols: usize) -> Route {
    let turns: Vec<Cell> = (0..rng.between(2, 6)).map(|_| (rng.below(rows), rng.below(cols))).collect();
    Route::through(rows, cols, &turns)
}
