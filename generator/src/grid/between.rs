//! Finds a built-in problem's input halfway between two others: first in its sides, then in its cells.

use super::board::{Board, Rules};
use super::moves::{self, Move};
use super::{Cell, distance};
use crate::shrinking::Block;

/// One of the differences between two inputs with the same sides.
#[derive(Clone, Copy)]
enum Step {
    /// The number at this index of the header's further ones changes by so much.
    Number(usize, isize),
    Cell(Cell),
    MoveMark {
        from: Cell,
        to: Cell,
    },
}

pub(super) fn between(rules: &Rules, a: &Board, b: &Board) -> Option<Board> {
    let is_new = |new: &Board| new != a && new != b && rules.allows(new);
    if (a.grid.rows, a.grid.cols) != (b.grid.rows, b.grid.cols) {
        return cropped(rules, a, b).find(is_new);
    }
    let steps = steps(rules, a, b);
    let middle = match steps[..] {
        [Step::MoveMark { from, to }] if distance(from, to) > 1 => {
            // The row is rounded down and the column up, so that a diagonal step is split too.
            let halfway = (from.0.midpoint(to.0), (from.1 + to.1).div_ceil(2));
            let halfway = if halfway == from || halfway == to { (from.0, to.1) } else { halfway };
            taking(rules, a, b, &[Step::MoveMark { from, to: halfway }])
        }
        _ => taking(rules, a, b, &steps[..steps.len() / 2]),
    };
    is_new(&middle).then_some(middle)
}

/// The one with more rows loses half of its excess, or else the one with more columns does.
fn cropped<'a>(rules: &'a Rules, a: &'a Board, b: &'a Board) -> impl Iterator<Item = Board> {
    let excess = |side: usize, other: usize| {
        let count = side.saturating_sub(other).div_ceil(2);
        Block { start: side - count, count }
    };
    let rows =
        [(a, b), (b, a)].map(|(one, other)| (one, excess(one.grid.rows, other.grid.rows), Block::EMPTY));
    let cols =
        [(a, b), (b, a)].map(|(one, other)| (one, Block::EMPTY, excess(one.grid.cols, other.grid.cols)));
    rows.into_iter().chain(cols).filter_map(|(board, rows, cols)| {
        let grid = moves::apply(&board.grid, &rules.palette(), Move::dropping(rows, cols))?;
        Some(Board { grid, numbers: board.numbers.clone() })
    })
}

/// The way from `a` to `b`. Numbers fall before marks go and rise after marks come, so it stays valid.
fn steps(rules: &Rules, a: &Board, b: &Board) -> Vec<Step> {
    let numbers = |from: &Board, to: &Board, change: isize| -> Vec<Step> {
        let gaps = from.numbers.iter().zip(&to.numbers).map(|(from, to)| from.saturating_sub(*to));
        gaps.enumerate().flat_map(|(index, gap)| vec![Step::Number(index, change); gap]).collect()
    };
    let differing = (0..a.grid.cells.len()).filter(|&index| a.grid.cells[index] != b.grid.cells[index]);
    let (mut leaving, mut coming, mut ground) = (Vec::new(), Vec::new(), Vec::new());
    for at in differing.map(|index| a.grid.cell_at(index)) {
        match (a.grid[at] == rules.mark, b.grid[at] == rules.mark) {
            (true, _) => leaving.push(at),
            (_, true) => coming.push(at),
            _ => ground.push(at),
        }
    }
    let moved = leaving.len().min(coming.len());
    let mut steps = numbers(a, b, -1);
    steps.extend(leaving.iter().zip(&coming).map(|(&from, &to)| Step::MoveMark { from, to }));
    steps.extend([&leaving[moved..], &coming[moved..], &ground].concat().into_iter().map(Step::Cell));
    steps.extend(numbers(b, a, 1));
    steps
}

/// `a` after these steps towards `b`.
fn taking(rules: &Rules, a: &Board, b: &Board, steps: &[Step]) -> Board {
    let mut board = a.clone();
    for &step in steps {
        match step {
            Step::Number(index, change) => {
                board.numbers[index] = board.numbers[index].saturating_add_signed(change)
            }
            Step::Cell(at) => board.grid[at] = b.grid[at],
            Step::MoveMark { from, to } => {
                board.grid[from] = b.grid[from];
                board.grid[to] = rules.mark;
            }
        }
    }
    board
}
