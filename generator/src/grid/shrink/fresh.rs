//! Proposes newly generated inputs that are smaller than the failing one, to get out of a local minimum.

use std::sync::Arc;

use super::Subject;
use crate::grid::board::{Board, Frame, Shape};
use crate::grid::{Grid, SYMMETRIES};
use crate::rng::Rng;
use crate::shrinking::{Budget, regenerated};
use crate::{Load, Pass};

/// Fresh inputs to try. Even at full size, every family gets about three.
const TRIES: Budget = Budget { work: 100_000_000, least: 60, most: 3000 };
/// Light cases seldom have more marks than this.
const FEW_MARKS: usize = 5;

/// How the shorter side of a fresh input is chosen.
#[derive(Clone, Copy)]
enum Proportion {
    Thin,
    /// That of the failing input, or up to two lines less.
    Similar,
    Any,
}

const PROPORTIONS: [(Proportion, usize); 3] =
    [(Proportion::Thin, 1), (Proportion::Similar, 1), (Proportion::Any, 2)];

/// Inputs of every family with fewer than `cells` cells, most of them just a little fewer.
pub(super) fn below(subject: &Arc<Subject>, cells: usize) -> Pass {
    let Subject { rules, board, .. } = &**subject;
    // Lowering the header's numbers did not help, so the failure probably needs them.
    let load = if board.grid.count(rules.mark) > FEW_MARKS { Load::Free } else { Load::Light };
    let fewest_cells = rules.sides.start().pow(2).max(2);
    let count = if cells > fewest_cells { TRIES.for_size(cells) } else { 0 };
    regenerated(subject, rules.shapes.iter().collect(), count, move |subject, shape, serial| {
        let Grid { rows, cols, .. } = subject.board.grid;
        let rng = &mut Rng::keyed([serial, rows as u64, cols as u64]);
        let (rows, cols) = draw_sides(rng, subject, shape, cells)?;
        let Board { grid, numbers } = (shape.draw)(rng, Frame { rows, cols, load });
        subject.fitted(grid.turned(rng.below(SYMMETRIES)), &numbers)
    })
}

/// Rows and columns that the shape allows, with fewer than `cells` cells.
fn draw_sides(rng: &mut Rng, subject: &Subject, shape: &Shape, cells: usize) -> Option<(usize, usize)> {
    let Grid { rows, cols, .. } = subject.board.grid;
    let (min, max) = subject.rules.sides.clone().into_inner();
    let room = if rng.one_in(3) { rng.between(cells / 3, cells - 1) } else { cells - 1 };
    let short = match rng.weighted(&PROPORTIONS) {
        Proportion::Thin => rng.skewed(min, room.isqrt()),
        Proportion::Similar => rows.min(cols).saturating_sub(rng.between(0, 2)),
        Proportion::Any => rng.between(min.max(room / max), room.isqrt()),
    };
    let short = short.clamp(min, shape.width.min(max));
    let long = (room / short).min(max);
    if long < min.max(2) {
        return None;
    }
    Some(if rng.one_in(2) { (short, long) } else { (long, short) })
}
