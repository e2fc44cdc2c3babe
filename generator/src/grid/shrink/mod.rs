//! Lists the shrinking passes of a built-in grid problem, in the order in which they are tried.

mod fresh;
mod plain;

use std::sync::Arc;

use super::board::{Board, Rules};
use super::enumerate::Enumeration;
use super::moves::{self, Palette};
use super::{Cell, Grid};
use crate::shrinking::pass_over;
use crate::{Effort, Pass};

/// Even far from a proof, the smallest inputs are few enough to try: lakes of 7 cells, gardens of 6.
const ALWAYS_TRIED: u64 = 2550;
/// Beside one run of a large input, thousands of runs with this many cells cost nothing.
const MODEST_CELLS: usize = 4000;
/// Above this, an input is large enough to try modest ones first.
const LARGE_CELLS: usize = 10 * MODEST_CELLS;

/// The input that is being shrunk.
struct Subject {
    rules: &'static Rules,
    board: Board,
    palette: Palette<u8>,
}

pub(super) fn passes(rules: &'static Rules, board: Board, all: &Arc<Enumeration>) -> Vec<Pass> {
    let cells = board.grid.cells.len();
    let palette = rules.palette();
    let subject = &Arc::new(Subject { rules, board, palette });

    let mut passes = vec![
        // Fewer fluids and sites come first, because they make every later run cheaper.
        fewer_marks(subject),
        plain::strips(subject),
        plain::routes(subject),
        fresh::below(subject, if cells > LARGE_CELLS { MODEST_CELLS } else { 0 }),
        fresh::below(subject, cells),
    ];
    for (effort, list) in moves::lists(&subject.board.grid, &subject.palette) {
        passes.push(pass_over(effort, subject, list, |subject, &step| {
            let grid = moves::apply(&subject.board.grid, &subject.palette, step)?;
            subject.fitted(grid, &subject.board.numbers)
        }));
    }
    passes.push(smallest(rules, all, all.count_below(cells).min(ALWAYS_TRIED)));
    passes
}

/// The first `count` of all inputs.
pub(super) fn smallest(rules: &'static Rules, all: &Arc<Enumeration>, count: u64) -> Pass {
    let all = Arc::clone(all);
    Pass::new(Effort::Escape, count as usize, move |index| {
        all.nth(usize::MAX, index as u64).map(|board| rules.print(&board))
    })
}

impl Subject {
    /// The input with this grid, with the header's numbers lowered as far as lost marks demand.
    fn fitted(&self, grid: Grid<u8>, numbers: &[usize]) -> Option<Vec<u8>> {
        let rules = self.rules;
        let marks = grid.count(rules.mark);
        let mut board = Board { grid, numbers: numbers.to_vec() };
        while marks < *(rules.marks)(&board.numbers).start() {
            let largest = board.numbers.iter_mut().max()?;
            *largest = largest.checked_sub(1)?;
        }
        rules.allows(&board).then(|| rules.print(&board))
    }
}

/// A step of [`fewer_marks`].
struct FewerMarks {
    /// The header's new numbers.
    numbers: Vec<usize>,
    /// The mark that goes, and the ground that takes its place.
    lost_mark: Option<(Cell, u8)>,
}

/// Lower numbers in the header, one mark less, and both at once.
fn fewer_marks(subject: &Arc<Subject>) -> Pass {
    let Subject { rules, board, .. } = &**subject;
    let sum = |numbers: &[usize]| -> usize { numbers.iter().sum() };
    let lower = rules.all_numbers().into_iter().filter(|numbers| sum(numbers) <= sum(&board.numbers));
    let mut steps: Vec<FewerMarks> = lower.map(|numbers| FewerMarks { numbers, lost_mark: None }).collect();
    for mark in board.grid.find(|cell| cell == rules.mark) {
        for ground in [rules.open, rules.blocked] {
            steps.push(FewerMarks { numbers: board.numbers.clone(), lost_mark: Some((mark, ground)) });
        }
        for index in 0..board.numbers.len() {
            let mut numbers = board.numbers.clone();
            numbers[index] -= 1;
            steps.push(FewerMarks { numbers, lost_mark: Some((mark, rules.open)) });
        }
    }
    pass_over(Effort::Cut, subject, steps, |subject, step| {
        let mut grid = subject.board.grid.clone();
        if let Some((at, ground)) = step.lost_mark {
            grid[at] = ground;
        }
        subject.fitted(grid, &step.numbers)
    })
}
