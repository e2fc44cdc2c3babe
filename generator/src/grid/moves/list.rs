//! Lists the moves that are worth trying on a grid.
//!
//! Each list is cut to a fixed amount of work, so a huge grid gets a few large moves and not one for each row.

use super::{Carry, Move, Palette};
use crate::Effort;
use crate::grid::{Cell, Grid, SYMMETRIES};
use crate::shrinking::{Block, Budget, spread_blocks};

/// Places for a dropped block of each length. A huge grid still gets both ends and the middle.
const DROP_POSITIONS: Budget = Budget { work: 4_000_000, least: 3, most: 256 };
/// Rows, and as many columns, that are dropped in pairs. Few, since the pairs grow with their square.
const PAIRED_LINES: Budget = Budget { work: 40_000, least: 2, most: 12 };
/// Tiles to fill. A small grid gets them all the way down to single cells.
const FILLS: Budget = Budget { work: 8_000_000, least: 16, most: 1500 };
/// Random changes seldom hit on a large grid, so the largest get none.
const SCRAMBLES: Budget = Budget { work: 2_000_000, least: 0, most: 2000 };

/// Rows and columns that a crop keeps around the marks, the boldest crop first.
const CROP_MARGINS: [usize; 5] = [0, 1, 2, 8, 32];
/// Rows and columns that clearing spares around each mark.
const CLEAR_MARGINS: [usize; 5] = [1, 2, 4, 16, 64];
/// Single cells are set to only so many kinds of ground, which share the budget for fills.
const MAX_GROUNDS: usize = 4;
/// A description may allow any number of marks, and each one costs several moves.
const MAX_SHIFTED_MARKS: usize = 16;
/// On a larger grid, a mark that moves step by step would take too many runs to get anywhere.
const MAX_CELLS_FOR_STEPS: usize = 150;

const NO_LINES: [Block; 2] = [Block::EMPTY; 2];

/// The moves for this grid, always the same lists in the same order.
pub(crate) fn lists<T: Copy + PartialEq>(grid: &Grid<T>, palette: &Palette<T>) -> Vec<(Effort, Vec<Move>)> {
    let cells = grid.cells.len();
    let marks = palette.marks_in(grid);
    let positions = DROP_POSITIONS.for_size(cells);
    let drop_rows = |rows, carry| Move::Drop { rows: only(rows), cols: NO_LINES, carry };
    let drop_cols = |cols, carry| Move::Drop { rows: NO_LINES, cols: only(cols), carry };
    let scrambles = SCRAMBLES.for_size(cells) as u64;
    vec![
        (Effort::Cut, crops(grid, &marks)),
        (Effort::Cut, drops(grid.rows, positions, drop_rows)),
        (Effort::Cut, drops(grid.cols, positions, drop_cols)),
        (Effort::Tidy, fills(grid, palette)),
        (Effort::Tidy, (1..SYMMETRIES).map(Move::Turn).collect()),
        (Effort::Tidy, shifts(grid, &marks)),
        (Effort::Tidy, paired_drops(grid)),
        (Effort::Escape, (0..scrambles).map(Move::Scramble).collect()),
    ]
}

fn only(block: Block) -> [Block; 2] {
    [block, Block::EMPTY]
}

/// All lines but the last, all but the first, then blocks of halving length, each with every way to carry marks.
fn drops(side: usize, positions: usize, drop: fn(Block, Carry) -> Move) -> Vec<Move> {
    if side < 2 {
        return Vec::new();
    }
    let longest = side - 1;
    let mut blocks = vec![Block { start: 0, count: longest }, Block { start: 1, count: longest }];
    for power in (0..=longest.ilog2()).rev() {
        blocks.extend(spread_blocks(side, 1 << power, positions));
    }
    let carries = [Carry::Back, Carry::Forward, Carry::Lose];
    blocks.into_iter().flat_map(|block| carries.map(|carry| drop(block, carry))).collect()
}

/// The box around the marks with a growing margin, and the grid at half the scale. Clearing comes with them,
/// because the cuts of a plain grid are mostly alike and so cost few runs.
fn crops<T>(grid: &Grid<T>, marks: &[Cell]) -> Vec<Move> {
    let outside = |side: usize, along: fn(&Cell) -> usize, margin: usize| -> [Block; 2] {
        let first = marks.iter().map(along).min().unwrap_or(0).saturating_sub(margin);
        let end = (marks.iter().map(along).max().unwrap_or(0) + margin + 1).min(side);
        [Block { start: 0, count: first }, Block { start: end, count: side - end }]
    };
    let mut moves = Vec::new();
    moves.extend(CROP_MARGINS.map(|margin| Move::Drop {
        rows: outside(grid.rows, |at| at.0, margin),
        cols: outside(grid.cols, |at| at.1, margin),
        carry: Carry::Back,
    }));
    moves.extend(CLEAR_MARGINS.map(|margin| Move::Clear { margin }));
    moves.extend([
        Move::Halve { rows: true, cols: true },
        Move::Halve { rows: true, cols: false },
        Move::Halve { rows: false, cols: true },
    ]);
    moves
}

/// Two lines at once, which keeps the parity of distances across both.
fn paired_drops<T>(grid: &Grid<T>) -> Vec<Move> {
    let per_side = PAIRED_LINES.for_size(grid.cells.len());
    let lines = |side: usize| -> Vec<Block> {
        let gaps = (side - 1).clamp(1, per_side - 1);
        (0..=gaps).map(|gap| Block { start: (side - 1) * gap / gaps, count: 1 }).collect()
    };
    let rows = lines(grid.rows);
    let cols = lines(grid.cols);
    let drop = |rows, cols| Move::Drop { rows, cols, carry: Carry::Back };
    let mut moves = Vec::new();
    for (index, &row) in rows.iter().enumerate() {
        moves.extend(cols.iter().map(|&col| drop(only(row), only(col))));
        moves.extend(rows[..index].iter().map(|&earlier| drop([earlier, row], NO_LINES)));
    }
    for (index, &col) in cols.iter().enumerate() {
        moves.extend(cols[..index].iter().map(|&earlier| drop(NO_LINES, [earlier, col])));
    }
    moves
}

/// Tiles of halving size, as far down as the work allows.
fn fills<T: Copy + PartialEq>(grid: &Grid<T>, palette: &Palette<T>) -> Vec<Move> {
    let most = FILLS.for_size(grid.cells.len());
    let mut moves = Vec::new();
    let mut height = grid.rows;
    let mut width = grid.cols;
    while moves.len() + grid.rows.div_ceil(height) * grid.cols.div_ceil(width) <= most {
        for r in (0..grid.rows).step_by(height) {
            for c in (0..grid.cols).step_by(width) {
                moves.push(Move::Fill { at: (r, c), extent: (height, width), ground: 0 });
            }
        }
        if height == 1 && width == 1 {
            break;
        }
        if height > width {
            height = height.div_ceil(2);
        } else {
            width = width.div_ceil(2);
        }
    }
    // With many kinds of ground, a cell that cannot be the plainest may still become plainer.
    for ground in 1..palette.ground.len().saturating_sub(1).min(MAX_GROUNDS) {
        let singles = (0..grid.cells.len().min(most / MAX_GROUNDS)).map(|index| grid.cell_at(index));
        moves.extend(singles.map(|at| Move::Fill { at, extent: (1, 1), ground }));
    }
    moves
}

/// Each mark to the corners and, on a small grid, to the cells within two steps.
fn shifts<T: Copy + PartialEq>(grid: &Grid<T>, marks: &[Cell]) -> Vec<Move> {
    let (last_row, last_col) = grid.corner();
    let mut moves = Vec::new();
    for &from in marks.iter().take(MAX_SHIFTED_MARKS) {
        let mut places = vec![(0, 0), (last_row, last_col), (0, last_col), (last_row, 0)];
        if grid.cells.len() <= MAX_CELLS_FOR_STEPS {
            places.extend(grid.sides(from).flat_map(|side| grid.sides(side).chain([side])));
        }
        moves.extend(places.into_iter().map(|to| Move::Shift { from, to }));
    }
    moves
}
