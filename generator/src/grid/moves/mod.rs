//! Shrinking moves for a grid of any cells, shared by the built-in problems and by described grids.
//!
//! A new move is a variant of [`Move`], an entry in `list.rs` and an arm in `apply.rs`. Moves only propose:
//! the caller checks that the result is valid.

mod apply;
mod list;

pub(crate) use self::apply::apply;
pub(crate) use self::list::lists;
use super::{Cell, Grid};
use crate::shrinking::Block;

/// What the moves need to know about a grid's cells.
pub(crate) struct Palette<T> {
    /// The cells that a region may be filled with, the plainest first. Never empty.
    pub(crate) ground: Vec<T>,
    /// The cells whose number is bounded, such as swans. Moves carry them along.
    pub(crate) marks: Vec<T>,
}

impl<T: Copy + PartialEq> Palette<T> {
    fn is_mark(&self, cell: T) -> bool {
        self.marks.contains(&cell)
    }

    /// Where the marks are. They are few, so whole rows are ruled out first.
    fn marks_in(&self, grid: &Grid<T>) -> Vec<Cell> {
        let rows = grid.cells.chunks(grid.cols.max(1)).enumerate();
        let marked = rows.filter(|(_, row)| self.marks.iter().any(|mark| row.contains(mark)));
        marked
            .flat_map(|(r, row)| (0..row.len()).filter(move |&c| self.is_mark(row[c])).map(move |c| (r, c)))
            .collect()
    }
}

/// What becomes of the marks in dropped rows and columns.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Carry {
    /// They move to the line before.
    Back,
    /// They move to the line after.
    Forward,
    Lose,
}

#[derive(Clone, Copy)]
pub(crate) enum Move {
    /// Takes out up to two blocks of rows and two of columns.
    Drop { rows: [Block; 2], cols: [Block; 2], carry: Carry },
    /// Keeps every other row, column, or both.
    Halve { rows: bool, cols: bool },
    /// Fills a rectangle, but for its marks. `ground` is an index into the palette.
    Fill { at: Cell, extent: Cell, ground: usize },
    /// Makes everything plain but the cells within `margin` rows and columns of a mark.
    Clear { margin: usize },
    /// Swaps a mark with another cell.
    Shift { from: Cell, to: Cell },
    /// Applies a symmetry of [`Grid::turned`].
    Turn(usize),
    /// A random cut with a few random changes, for what no single move reaches.
    Scramble(u64),
}

impl Move {
    /// Takes out one block of rows and one of columns, and keeps their marks.
    pub(crate) fn dropping(rows: Block, cols: Block) -> Self {
        Self::Drop { rows: [rows, Block::EMPTY], cols: [cols, Block::EMPTY], carry: Carry::Back }
    }
}
