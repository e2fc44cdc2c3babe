//! Draws grids from the built-in shapes, and places the values whose number is bounded.

use super::families::Terrain;
use super::values::{Distribution, even};
use crate::format::lists::Frame;
use crate::format::parsed::Range;
use crate::grid::corridors::{self, Route};
use crate::grid::{Grid, SYMMETRIES, TRANSPOSES, shapes, spots};
use crate::rng::Rng;

/// Corridors further apart would leave a grid nearly solid.
const MAX_PITCH: usize = 8;
/// Places that are drawn for each counted value. Any further copies go anywhere.
const WISHES_PER_QUOTA: usize = 4;
/// A counted value that is in the way becomes one of so many simplest others.
const MAX_REPLACEMENTS: usize = 64;

fn route(rng: &mut Rng, terrain: Terrain, rows: usize, cols: usize) -> Route {
    let pitch = rng.skewed(2, (rows.max(cols) / 2).min(MAX_PITCH));
    let thickest = rng.skewed(1, rows.max(cols) / 3);
    let per_mille = rng.between(50, 950);
    let coin = rng.one_in(2);
    Route::across(match terrain {
        Terrain::Snake => return corridors::snake(rows, cols, pitch),
        Terrain::Spiral => return corridors::spiral(rows, cols, pitch),
        Terrain::Comb => return corridors::comb(rows, cols, pitch),
        Terrain::Maze => return corridors::maze(rng, rows, cols, pitch),
        Terrain::Noise => shapes::noise(rng, rows, cols, per_mille),
        Terrain::Solid => Grid::filled(rows, cols, coin),
        Terrain::Lattice => shapes::lattice(rng, rows, cols),
        Terrain::Blobs => shapes::blobs(rng, rows, cols, coin),
        Terrain::Walls => shapes::walls(rng, rows, cols, thickest, 1 + usize::from(coin)),
        Terrain::Rings => shapes::rings(rng, rows, cols, thickest),
        Terrain::Diagonal => shapes::diagonals(rng, rows, cols, thickest),
    })
}

/// The cells of a grid that has some, with its counted values in place.
pub(super) fn grid(rng: &mut Rng, terrain: Terrain, distribution: &Distribution, frame: &Frame) -> Vec<i64> {
    let symmetry = rng.below(SYMMETRIES);
    let (rows, cols) =
        if symmetry & TRANSPOSES == 0 { (frame.rows, frame.cols) } else { (frame.cols, frame.rows) };
    let Route { mut mask, ends } = route(rng, terrain, rows, cols);
    if rng.one_in(3) {
        shapes::blemish(rng, &mut mask);
    }
    // A description does not say which value is open ground. It is usually the first or the second.
    let ground: Vec<i64> = frame.ground().take(2).collect();
    let first = *ground.first().unwrap_or(&frame.range.low);
    let second = *ground.last().unwrap_or(&frame.range.low);
    let (open, blocked) = if rng.one_in(3) { (second, first) } else { (first, second) };
    let is_varied = frame.ground().nth(2).is_some() && !rng.one_in(3);
    let mut grid = Grid::from_fn(rows, cols, |r, c| match mask[(r, c)] {
        true => open,
        false if is_varied => distribution.value(rng, frame.range),
        false => blocked,
    });
    let mut wishes = if rng.one_in(2) { ends.to_vec() } else { Vec::new() };
    for _ in 0..frame.quotas.len() * WISHES_PER_QUOTA {
        wishes.push(if rng.one_in(2) { spots::open(rng, &mask) } else { spots::varied(rng, &mask) });
    }
    let wishes: Vec<usize> = wishes.into_iter().map(|(r, c)| r * cols + c).collect();
    place_counted(rng, frame, &mut grid.cells, &wishes);
    grid.turned(symmetry).cells
}

/// Draws how often each counted value occurs, and puts it at the `wishes` first.
pub(super) fn place_counted(rng: &mut Rng, frame: &Frame, cells: &mut [i64], wishes: &[usize]) {
    if frame.quotas.is_empty() {
        return;
    }
    let ground: Vec<i64> = frame.ground().take(MAX_REPLACEMENTS).collect();
    if !ground.is_empty() {
        cells.iter_mut().filter(|cell| frame.is_counted(**cell)).for_each(|cell| *cell = rng.pick(&ground));
    }
    let mut marks = draw_marks(rng, frame, cells.len(), !ground.is_empty());
    rng.shuffle(&mut marks);
    let mut places = wishes.to_vec();
    let mut is_taken = vec![false; cells.len()];
    // Trial and error would be slow to find the last free cells.
    if marks.len() > cells.len() / 2 {
        places.extend(0..cells.len());
        rng.shuffle(&mut places[wishes.len()..]);
    }
    let len = cells.len();
    let mut places = places.into_iter();
    for mark in marks {
        let mut tries = std::iter::repeat_with(|| places.next().unwrap_or_else(|| rng.below(len)));
        let place = tries.find(|&place| !is_taken[place]).unwrap_or(0);
        cells[place] = mark;
        is_taken[place] = true;
    }
}

/// Each counted value as often as it is to occur among `len` cells.
fn draw_marks(rng: &mut Rng, frame: &Frame, len: usize, has_ground: bool) -> Vec<i64> {
    let mut marks: Vec<i64> = Vec::new();
    for (index, &(value, times)) in frame.quotas.iter().enumerate() {
        let later = |bound: fn(Range) -> i64| -> i128 {
            frame.quotas[index + 1..].iter().map(|&(_, times)| i128::from(bound(times).max(0))).sum()
        };
        let free = (len - marks.len()) as i128;
        let high = i128::from(times.high).min(free - later(|times| times.low));
        // Without any other value, the counted ones have to fill the list.
        let floor = if has_ground { 0 } else { free - later(|times| times.high) };
        let range = Range { low: floor.max(times.low.into()).clamp(0, high) as i64, high: high as i64 };
        let counts = [range.low, range.high, even(rng, range), even(rng, range)];
        marks.extend(std::iter::repeat_n(value, rng.pick(&counts) as usize));
    }
    marks
}
