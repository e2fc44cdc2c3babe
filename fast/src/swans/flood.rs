//! Floods one swan's body of water a word at a time, heading for the other swan.
//!
//! The flood takes the cells that it reaches out of the water and puts them back afterwards. A second grid
//! would cost more in page faults than most floods do in all.

use super::MAX_SIDE;
use super::grid::Shape;
use super::text::Cell;

const _: () = assert!((MAX_SIDE + 2) * MAX_SIDE.div_ceil(64) <= 1 << 16, "a word's index fits in `u16`");

/// Whole runs of water within one word, which the flood reached together.
#[derive(Clone, Copy)]
struct Step {
    cells: u64,
    word: u16,
    /// The step to go on from after this one, or `NONE`: the pending steps form a stack.
    next: u32,
}

const NONE: u32 = u32::MAX;

/// What a flood found out.
pub(super) enum Outcome {
    Decided {
        can_meet: bool,
    },
    /// It ran out of steps, having reached `width` cells a step.
    CutShort {
        width: usize,
    },
}

pub(super) struct Flood {
    shape: Shape,
    steps: Vec<Step>,
    /// The latest step whose cells may still have water beside them, or `NONE`.
    pending: u32,
}

impl Flood {
    pub(super) fn new(shape: Shape) -> Self {
        Self { shape, steps: Vec::new(), pending: NONE }
    }

    /// Floods from one swan towards the other for about `limit` steps at most. Leaves the `water` as it was.
    #[inline(always)]
    pub(super) fn run(&mut self, water: &mut [u64], from: Cell, to: Cell, limit: usize) -> Outcome {
        self.steps.clear();
        // Growing would copy the steps to new pages. The last round may add one for each side.
        self.steps.reserve((limit + 4).min(self.shape.rows * self.shape.cols));
        self.pending = NONE;
        let (start, start_bit) = self.shape.locate(from);
        self.enter(water, start, start_bit);
        let outcome = self.spread(water, to, limit);
        for step in &self.steps {
            water[usize::from(step.word)] |= step.cells;
        }
        outcome
    }

    #[inline(always)]
    fn spread(&mut self, water: &mut [u64], to: Cell, limit: usize) -> Outcome {
        let stride = self.shape.stride();
        let (goal, goal_bit) = self.shape.locate(to);
        let goal_row = to.row + 1;
        let goal_top = goal - goal_row;
        // Dividing by multiplication is exact, since both numbers are below 2^16.
        let inverse = (1u64 << 32).div_ceil(stride as u64);
        while water[goal] & goal_bit != 0 {
            let Some(&Step { cells, word, next }) = self.steps.get(self.pending as usize) else {
                return Outcome::Decided { can_meet: false };
            };
            if self.steps.len() > limit {
                return Outcome::CutShort { width: self.cells_reached() / self.steps.len() };
            }
            self.pending = next;

            // The word entered last is flooded first, so the ways towards the goal come last.
            let at = usize::from(word);
            let top = ((at as u64 * inverse) >> 32) as usize * stride;
            let (left, right) = ((at.wrapping_sub(stride), cells << 63), (at + stride, cells >> 63));
            let (back, ahead) = if top < goal_top { (left, right) } else { (right, left) };
            let (away, towards) = if at - top < goal_row { (at - 1, at + 1) } else { (at + 1, at - 1) };
            self.enter(water, back.0, back.1);
            self.enter(water, away, cells);
            self.enter(water, ahead.0, ahead.1);
            self.enter(water, towards, cells);
        }
        Outcome::Decided { can_meet: true }
    }

    #[inline(always)]
    fn cells_reached(&self) -> usize {
        let mut cells = 0;
        for step in &self.steps {
            cells += step.cells.count_ones() as usize;
        }
        cells
    }

    /// Reaches the water among the `cells` of a word, which may lie outside the lake.
    #[inline(always)]
    fn enter(&mut self, water: &mut [u64], at: usize, cells: u64) {
        if cells != 0
            && let Some(word) = water.get_mut(at)
            && cells & *word != 0
        {
            let cells = fill_runs(cells & *word, *word);
            *word ^= cells;
            let step = Step { cells, word: at as u16, next: self.pending };
            self.pending = self.steps.len() as u32;
            self.steps.push(step);
        }
    }
}

/// The runs of `water` that hold any of the `seeds`, which are all water.
#[inline(always)]
fn fill_runs(seeds: u64, water: u64) -> u64 {
    // A carry runs from each seed to the top of its run. The way down takes doubling shifts.
    let mut cells = seeds | (water & !water.wrapping_add(seeds));
    let mut open = water;
    for shift in [1, 2, 4, 8, 16, 32] {
        // Most runs are short, or were entered at the bottom.
        if shift == 2 && (cells >> 1) & water & !cells == 0 {
            break;
        }
        cells |= open & (cells >> shift);
        open &= open >> shift;
    }
    cells
}
