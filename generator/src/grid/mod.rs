//! Rectangles of cells, and everything that grid problems have in common.

mod between;
pub(crate) mod board;
pub(crate) mod corridors;
mod enumerate;
pub(crate) mod moves;
mod problem;
mod read;
pub(crate) mod shapes;
mod shrink;
pub(crate) mod spots;
mod vary;

pub(crate) use problem::GridInputs;

use crate::shrinking::Block;

/// How many ways there are to turn and mirror a grid. Symmetry 0 leaves it as it is.
pub(crate) const SYMMETRIES: usize = 8;
/// The bits of a symmetry.
const MIRRORS: usize = 1;
const TURNS_BY_HALF: usize = 2;
pub(crate) const TRANSPOSES: usize = 4;

/// A row and a column.
pub(crate) type Cell = (usize, usize);

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Grid<T> {
    pub(crate) rows: usize,
    pub(crate) cols: usize,
    /// Row by row.
    pub(crate) cells: Vec<T>,
}

impl<T: Copy + PartialEq> Grid<T> {
    pub(crate) fn filled(rows: usize, cols: usize, value: T) -> Self {
        Self { rows, cols, cells: vec![value; rows * cols] }
    }

    pub(crate) fn from_fn(rows: usize, cols: usize, mut value: impl FnMut(usize, usize) -> T) -> Self {
        let mut cells = Vec::with_capacity(rows * cols);
        for r in 0..rows {
            cells.extend((0..cols).map(|c| value(r, c)));
        }
        Self { rows, cols, cells }
    }

    pub(crate) fn map<U>(&self, value: impl Fn(T) -> U) -> Grid<U> {
        Grid { rows: self.rows, cols: self.cols, cells: self.cells.iter().map(|&cell| value(cell)).collect() }
    }

    pub(crate) fn transposed(&self) -> Self {
        Self::from_fn(self.cols, self.rows, |r, c| self[(c, r)])
    }

    /// The grid with a block of rows and one of columns twice in a row.
    pub(crate) fn repeating(&self, rows: Block, cols: Block) -> Self {
        let origin = |at: usize, block: Block| if at < block.range().end { at } else { at - block.count };
        Self::from_fn(self.rows + rows.count, self.cols + cols.count, |r, c| {
            self[(origin(r, rows), origin(c, cols))]
        })
    }

    /// The grid under one of the [`SYMMETRIES`].
    pub(crate) fn turned(mut self, symmetry: usize) -> Self {
        if symmetry & MIRRORS != 0 {
            self.cells.chunks_exact_mut(self.cols).for_each(<[T]>::reverse);
        }
        if symmetry & TURNS_BY_HALF != 0 {
            self.cells.reverse();
        }
        if symmetry & TRANSPOSES != 0 { self.transposed() } else { self }
    }

    /// Fills the part of a rectangle that lies inside the grid.
    pub(crate) fn fill(&mut self, (top, left): Cell, (height, width): Cell, value: T) {
        let (left, right) = (left.min(self.cols), (left + width).min(self.cols));
        for r in top..(top + height).min(self.rows) {
            self.cells[r * self.cols + left..r * self.cols + right].fill(value);
        }
    }

    /// Fills the cells within `radius` steps of the centre.
    pub(crate) fn fill_diamond(&mut self, (row, col): Cell, radius: usize, value: T) {
        for r in row.saturating_sub(radius)..=row + radius {
            let reach = radius - r.abs_diff(row);
            let left = col.saturating_sub(reach);
            self.fill((r, left), (1, col + reach + 1 - left), value);
        }
    }

    /// Fills a path from one cell to another: along the first one's row, then the second one's column.
    pub(crate) fn fill_elbow(&mut self, from: Cell, to: Cell, value: T) {
        self.fill((from.0, from.1.min(to.1)), (1, from.1.abs_diff(to.1) + 1), value);
        self.fill((from.0.min(to.0), to.1), (from.0.abs_diff(to.0) + 1, 1), value);
    }

    pub(crate) fn count(&self, value: T) -> usize {
        self.cells.iter().filter(|&&cell| cell == value).count()
    }

    pub(crate) fn find(&self, wanted: impl Fn(T) -> bool) -> Vec<Cell> {
        let found = self.cells.iter().enumerate().filter(|&(_, &cell)| wanted(cell));
        found.map(|(index, _)| self.cell_at(index)).collect()
    }

    pub(crate) fn cell_at(&self, index: usize) -> Cell {
        (index / self.cols, index % self.cols)
    }

    /// The last row's last cell.
    pub(crate) fn corner(&self) -> Cell {
        (self.rows - 1, self.cols - 1)
    }

    /// The cells that share a side with this one.
    pub(crate) fn sides(&self, (r, c): Cell) -> impl Iterator<Item = Cell> + use<T> {
        let (rows, cols) = (self.rows, self.cols);
        [(r, c + 1), (r + 1, c), (r, c.wrapping_sub(1)), (r.wrapping_sub(1), c)]
            .into_iter()
            .filter(move |&(r, c)| r < rows && c < cols)
    }
}

impl<T> std::ops::Index<Cell> for Grid<T> {
    type Output = T;

    fn index(&self, (r, c): Cell) -> &T {
        debug_assert!(c < self.cols);
        &self.cells[r * self.cols + c]
    }
}

impl<T> std::ops::IndexMut<Cell> for Grid<T> {
    fn index_mut(&mut self, (r, c): Cell) -> &mut T {
        debug_assert!(c < self.cols);
        &mut self.cells[r * self.cols + c]
    }
}

/// The number of steps between two cells on open ground.
pub(crate) fn distance(a: Cell, b: Cell) -> usize {
    a.0.abs_diff(b.0) + a.1.abs_diff(b.1)
}
