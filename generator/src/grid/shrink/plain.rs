//! Proposes regular patterns with two marks, which owe nothing to the failing input but its size.

use std::sync::Arc;

use super::Subject;
use crate::grid::corridors::{self, Route};
use crate::grid::shapes::Mask;
use crate::grid::{Cell, Grid};
use crate::shrinking::{Budget, pass_over_pairs};
use crate::{Effort, Pass};

/// Strips are one longer than each power of two from this one on. Cuts soon reach shorter ones.
const SHORTEST_STRIP_POWER: u32 = 4;
/// Proportions in which every route is tried, the thinnest first.
const ROUTE_WIDTHS: Budget = Budget { work: 1_000_000, least: 1, most: 50 };
const CAGE_RADIUS: usize = 3;

/// Draws a pattern with so many rows and columns.
type Pattern<T> = fn(usize, usize) -> T;

const STRIP_GROUNDS: [Pattern<Mask>; 3] = [blocked, open, checkered];

const ROUTES: [Pattern<Route>; 10] = [
    caged,
    |rows, cols| corridors::snake(rows, cols, 2),
    |rows, cols| corridors::snake(cols, rows, 2),
    |rows, cols| corridors::snake(rows, cols, 3),
    |rows, cols| corridors::snake(cols, rows, 3),
    |rows, cols| corridors::spiral(rows, cols, 2),
    |rows, cols| corridors::comb(cols, rows, 2),
    |rows, cols| Route::across(open(rows, cols)),
    |rows, cols| Route::across(blocked(rows, cols)),
    |rows, cols| Route::across(checkered(rows, cols)),
];

fn blocked(rows: usize, cols: usize) -> Mask {
    Grid::filled(rows, cols, false)
}

fn open(rows: usize, cols: usize) -> Mask {
    Grid::filled(rows, cols, true)
}

fn checkered(rows: usize, cols: usize) -> Mask {
    Grid::from_fn(rows, cols, |r, c| (r + c).is_multiple_of(2))
}

/// Open ground, with the far end walled in.
fn caged(rows: usize, cols: usize) -> Route {
    let mut route = Route::across(open(rows, cols));
    route.mask.fill_diamond(route.ends[1], CAGE_RADIUS, false);
    route
}

impl Subject {
    fn marked(&self, mask: &Mask, marks: [Cell; 2]) -> Grid<u8> {
        let mut grid = mask.map(|is_open| if is_open { self.rules.open } else { self.rules.blocked });
        for mark in marks {
            grid[mark] = self.rules.mark;
        }
        grid
    }

    fn with_least_numbers(&self, grid: Grid<u8>) -> Option<Vec<u8>> {
        self.fitted(grid, &vec![*self.rules.numbers.start(); self.board.numbers.len()])
    }
}

/// Everything about a strip but its length. The first mark is in the first cell.
struct Strip {
    is_upright: bool,
    second_mark: StripMark,
    ground: Pattern<Mask>,
}

#[derive(Clone, Copy)]
enum StripMark {
    FarCorner,
    EndOfFirstRow,
    BesideFirst,
}

/// Strips of even ground with the marks at their ends. What fails for a distance or a count fails on one of these.
pub(super) fn strips(subject: &Arc<Subject>) -> Pass {
    let (width, longest) = subject.rules.sides.clone().into_inner();
    let Grid { rows, cols, .. } = subject.board.grid;
    let mut lengths: Vec<usize> =
        (SHORTEST_STRIP_POWER..=longest.ilog2()).map(|power| (1 << power) + 1).collect();
    // As long as the input, as the way across it at either parity, and as fewer cells allow.
    lengths.extend([rows.max(cols), rows + cols - 1, rows + cols, (rows * cols - 1) / width]);

    let mut strips = Vec::new();
    for is_upright in [false, true] {
        for second_mark in [StripMark::FarCorner, StripMark::EndOfFirstRow, StripMark::BesideFirst] {
            strips.extend(STRIP_GROUNDS.map(|ground| Strip { is_upright, second_mark, ground }));
        }
    }
    pass_over_pairs(Effort::Cut, subject, lengths, strips, move |subject, &length, strip| {
        let length = length.clamp(2, longest);
        let mask = (strip.ground)(width, length);
        let second = match strip.second_mark {
            StripMark::FarCorner => mask.corner(),
            StripMark::EndOfFirstRow => (0, length - 1),
            StripMark::BesideFirst if width == 1 => (0, 1),
            StripMark::BesideFirst => (1, 0),
        };
        let grid = subject.marked(&mask, [(0, 0), second]);
        subject.with_least_numbers(if strip.is_upright { grid.transposed() } else { grid })
    })
}

/// Where a route's second mark goes: at the far end in either parity, or close to the first mark so that
/// both spread the whole way.
#[derive(Clone, Copy)]
enum RouteMark {
    FarEnd,
    BesideFarEnd,
    BesideFirst,
    TwoStepsFromFirst,
}

impl RouteMark {
    const ALL: [Self; 4] = [Self::FarEnd, Self::BesideFarEnd, Self::BesideFirst, Self::TwoStepsFromFirst];

    fn place(self, route: &Route) -> Option<Cell> {
        let [first, last] = route.ends;
        let open_beside = |at: Cell| route.mask.sides(at).filter(|&side| route.mask[side]);
        match self {
            Self::FarEnd => Some(last),
            Self::BesideFarEnd => open_beside(last).next(),
            Self::BesideFirst => open_beside(first).next(),
            Self::TwoStepsFromFirst => open_beside(open_beside(first).next()?).find(|&at| at != first),
        }
    }
}

/// Bare patterns with the marks at their ends, in every proportion that has fewer cells. The best proportion
/// for a long way is often a single one, which no cut leads to and chance seldom hits.
pub(super) fn routes(subject: &Arc<Subject>) -> Pass {
    let room = subject.board.grid.cells.len() - 1;
    let (min, max) = subject.rules.sides.clone().into_inner();
    let widths = (min.max(room / max)..=room.isqrt()).take(ROUTE_WIDTHS.for_size(room)).collect();
    let layouts = ROUTES.into_iter().flat_map(|pattern| RouteMark::ALL.map(|mark| (pattern, mark))).collect();
    pass_over_pairs(
        Effort::Escape,
        subject,
        widths,
        layouts,
        move |subject, &width, &(pattern, second_mark)| {
            let route = pattern(width, (room / width).min(max));
            let marks = [route.ends[0], second_mark.place(&route)?];
            subject.with_least_numbers(subject.marked(&route.mask, marks))
        },
    )
}
