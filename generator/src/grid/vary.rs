//! Makes one small random change to a built-in problem's input, for a search that builds on what it has seen.

use super::board::{Board, Rules};
use super::moves::{self, Move};
use super::{Cell, Grid, SYMMETRIES, spots};
use crate::Clues;
use crate::rng::Rng;
use crate::shrinking::Block;

/// Draws of a change, since some do not apply.
const MAX_DRAWS: usize = 12;
/// A change near a mark is within so many rows and columns of it.
const NEAR: usize = 3;

#[derive(Clone, Copy)]
enum Change {
    /// An open cell is blocked, or the other way round.
    Flip,
    /// A line or a rectangle gets one ground.
    Fill,
    MoveMark,
    /// A mark comes or goes.
    ToggleMark,
    /// One of the header's further numbers rises or falls.
    Number,
    Turn,
    Lines(Lines),
}

/// A change to the rows, or to the columns.
#[derive(Clone, Copy)]
enum Lines {
    Drop,
    /// A line of one ground.
    Add,
    Repeat,
    /// The whole twice, or as much of it as there is room for.
    Double,
    /// As many as a clue's number, or one off.
    ToClue,
}

const CHANGES: [(Change, usize); 11] = [
    (Change::Flip, 8),
    (Change::Fill, 3),
    (Change::MoveMark, 6),
    (Change::ToggleMark, 2),
    (Change::Number, 2),
    (Change::Turn, 1),
    (Change::Lines(Lines::Drop), 3),
    (Change::Lines(Lines::Add), 2),
    (Change::Lines(Lines::Repeat), 3),
    (Change::Lines(Lines::Double), 1),
    (Change::Lines(Lines::ToClue), 1),
];

struct Subject<'a> {
    rules: &'a Rules,
    board: &'a Board,
    marks: Vec<Cell>,
    /// The bound on both sides.
    size: usize,
    clues: &'a Clues,
}

pub(super) fn vary(rules: &Rules, board: &Board, size: usize, clues: &Clues, n: u64) -> Option<Board> {
    let size = size.min(*rules.sides.end());
    let subject = Subject { rules, board, marks: board.grid.find(|cell| cell == rules.mark), size, clues };
    let rng = &mut Rng::keyed([n, board.grid.cells.len() as u64, size as u64]);
    (0..MAX_DRAWS)
        .filter_map(|_| subject.changed(rng))
        .find(|new| new != board && new.grid.rows.max(new.grid.cols) <= size && rules.allows(new))
}

impl Subject<'_> {
    fn changed(&self, rng: &mut Rng) -> Option<Board> {
        let Self { rules, board, .. } = *self;
        let Board { mut grid, mut numbers } = board.clone();
        let mark = *self.marks.get(rng.below(self.marks.len()))?;
        let at = if rng.one_in(3) { spots::near(rng, &grid, mark, NEAR) } else { spots::varied(rng, &grid) };
        let step = |step: Move| moves::apply(&board.grid, &rules.palette(), step);
        match rng.weighted(&CHANGES) {
            Change::Flip => grid[at] = if grid[at] == rules.open { rules.blocked } else { rules.open },
            Change::Fill => {
                let (height, width) = (rng.skewed(1, grid.rows), rng.skewed(1, grid.cols));
                let extent = rng.pick(&[(height, width), (1, width), (height, 1)]);
                grid = step(Move::Fill { at, extent, ground: rng.below(2) })?;
            }
            Change::MoveMark => {
                let to = if rng.one_in(2) { spots::near(rng, &grid, mark, 1) } else { at };
                grid = step(Move::Shift { from: mark, to })?;
            }
            Change::ToggleMark if rng.one_in(2) => grid[mark] = rules.open,
            Change::ToggleMark => grid[at] = rules.mark,
            Change::Number => {
                let index = rng.below(numbers.len());
                let number = numbers.get_mut(index)?;
                *number = number.checked_add_signed(rng.pick(&[-1, 1]))?;
            }
            Change::Turn => grid = grid.turned(rng.between(1, SYMMETRIES - 1)),
            Change::Lines(change) if rng.one_in(2) => grid = self.with_rows(rng, &grid, change)?,
            Change::Lines(change) => grid = self.with_rows(rng, &grid.transposed(), change)?.transposed(),
        }
        Some(Board { grid, numbers })
    }

    fn with_rows(&self, rng: &mut Rng, grid: &Grid<u8>, change: Lines) -> Option<Grid<u8>> {
        let rows = grid.rows;
        let wanted = match change {
            Lines::Drop => rows - Block::random(rng, rows, rows / 2).count,
            Lines::Add => rows + 1,
            Lines::Repeat => rows + Block::random(rng, rows, rows).count,
            Lines::Double => 2 * rows,
            Lines::ToClue => {
                let clue = usize::try_from(*rng.early(&self.clues.numbers)?).ok()?;
                clue.checked_add_signed(rng.pick(&[0, 0, -1, 1])).filter(|&clue| clue <= self.size)?
            }
        };
        let wanted = wanted.min(self.size);
        if wanted < rows {
            let lost = Block::placed(rng, rows, rows - wanted);
            return moves::apply(grid, &self.rules.palette(), Move::dropping(lost, Block::EMPTY));
        }
        let mut grown = grid.clone();
        while grown.rows < wanted {
            let copied = Block::placed(rng, grown.rows, grown.rows.min(wanted - grown.rows));
            grown = self.repeating(rng, &grown, copied, matches!(change, Lines::Add));
        }
        Some(grown)
    }

    /// The grid with these rows twice. Either the first or the second time, they have no marks, or nothing but one ground.
    fn repeating(&self, rng: &mut Rng, grid: &Grid<u8>, copied: Block, is_plain: bool) -> Grid<u8> {
        let Rules { open, blocked, mark, .. } = *self.rules;
        let mut grown = grid.repeating(copied, Block::EMPTY);
        let new = copied.shifted(rng.pick(&[0, copied.count])).range();
        let ground = if is_plain { rng.pick(&[open, blocked]) } else { open };
        for cell in &mut grown.cells[new.start * grid.cols..new.end * grid.cols] {
            if is_plain || *cell == mark {
                *cell = ground;
            }
        }
        grown
    }
}
