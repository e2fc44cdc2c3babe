//! Tells whether the swans can meet on one day, by floods while those are cheap and else by a sweep.
//!
//! A flood is quickest where the way is direct or its swan has little water, but walks a long corridor cell
//! by cell. A sweep covers the whole lake, and pays only for the turns of the shores.

use super::flood::{Flood, Outcome};
use super::grid::Shape;
use super::sweep::Sweep;
use super::text::Cell;
use super::trim::Trimmed;

/// Setting up a sweep costs as much as this many steps of a flood.
const LEAST_STEPS: usize = 128;
/// A direct way enters a word or two beside each that it passes, and has to go round some floes.
const STEPS_A_WORD_OF_THE_WAY: usize = 4;
/// A flood that reaches this many cells a step is in open water, and will soon have covered the lake.
const OPEN_WIDTH: usize = 16;
/// In open water a flood may take as long as the sweep would.
const TURNS_AN_OPEN_STEP: usize = 3;
/// In narrow water it may well be in a maze, so it gets a small part of that time.
const TURNS_A_NARROW_STEP: usize = 24;
/// Trimming a word, page faults included, costs as much as sweeping past a turn, and may save half of them.
const TURNS_A_WORD_TO_TRIM: usize = 2;

pub(super) struct Meeting {
    shape: Shape,
    swans: [Cell; 2],
    flood: Flood,
    trimmed: Trimmed,
    /// Most lakes need none.
    sweep: Option<Sweep>,
}

impl Meeting {
    pub(super) fn new(shape: Shape, swans: [Cell; 2]) -> Self {
        Self { shape, swans, flood: Flood::new(shape), trimmed: Trimmed::new(shape, swans), sweep: None }
    }

    /// Leaves the `water` as it was.
    #[inline(always)]
    pub(super) fn is_possible(&mut self, water: &mut [u64]) -> bool {
        let [first, second] = self.swans;
        let width = match self.flood.run(water, first, second, direct_steps(first, second)) {
            Outcome::Decided { can_meet } => return can_meet,
            Outcome::CutShort { width } => width,
        };

        let sweep = self.sweep.get_or_insert_with(|| Sweep::new(self.shape, self.swans));
        let mut turns = sweep.estimate_turns(water);
        let mut trimmed = None;
        if turns > TURNS_A_WORD_TO_TRIM * water.len() {
            let rest = self.trimmed.of(water);
            turns = sweep.estimate_turns(rest);
            trimmed = Some(rest);
        }

        // Starting from the other end also settles the days on which only the second swan is shut in.
        let turns_a_step = if width >= OPEN_WIDTH { TURNS_AN_OPEN_STEP } else { TURNS_A_NARROW_STEP };
        match self.flood.run(water, second, first, LEAST_STEPS + turns / turns_a_step) {
            Outcome::Decided { can_meet } => can_meet,
            Outcome::CutShort { .. } => sweep.can_meet(trimmed.unwrap_or(water)),
        }
    }
}

/// Enough steps for a direct way between two cells.
fn direct_steps(from: Cell, to: Cell) -> usize {
    let words = from.row.abs_diff(to.row) + from.col.abs_diff(to.col) / 64;
    LEAST_STEPS + STEPS_A_WORD_OF_THE_WAY * words
}
