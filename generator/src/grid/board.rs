//! What a built-in grid problem declares about itself, and its inputs in the judge's exact form.

use std::ops::RangeInclusive;

use super::Grid;
use super::moves::Palette;
use crate::Load;
use crate::rng::Rng;

/// The search for the end of a header stops here. No valid one comes near it.
const MAX_HEADER_BYTES: usize = 32;
/// More than any side has, and too few to overflow.
const MAX_DIGITS: usize = 7;

/// One input: the grid as its characters, and the header's numbers after the two sides.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Board {
    pub(crate) grid: Grid<u8>,
    pub(crate) numbers: Vec<usize>,
}

/// What a family is asked to draw.
#[derive(Clone, Copy)]
pub(crate) struct Frame {
    pub(crate) rows: usize,
    pub(crate) cols: usize,
    pub(crate) load: Load,
}

pub(crate) type Draw = fn(&mut Rng, Frame) -> Board;

pub(crate) struct Shape {
    pub(crate) name: &'static str,
    pub(crate) about: &'static str,
    /// The most that the shorter side may be.
    pub(crate) width: usize,
    pub(crate) draw: Draw,
}

impl Shape {
    pub(crate) const fn new(name: &'static str, about: &'static str, draw: Draw) -> Self {
        Self { name, about, width: usize::MAX, draw }
    }

    pub(crate) const fn at_most_wide(self, width: usize) -> Self {
        Self { width, ..self }
    }
}

pub(crate) struct Rules {
    /// The input as a whole, for messages: "lake".
    pub(crate) noun: &'static str,
    /// The names of the header's numbers: the rows, the columns, and any others.
    pub(crate) header: &'static [&'static str],
    pub(crate) sides: RangeInclusive<usize>,
    /// The range of each further number in the header.
    pub(crate) numbers: RangeInclusive<usize>,
    /// Whether a space stands between the cells of a row.
    pub(crate) spaced: bool,
    /// The plainest cell.
    pub(crate) open: u8,
    pub(crate) blocked: u8,
    /// The cell that is counted: a swan or a site.
    pub(crate) mark: u8,
    pub(crate) mark_noun: &'static str,
    /// How many marks a grid may have, given the header's further numbers.
    pub(crate) marks: fn(&[usize]) -> RangeInclusive<usize>,
    /// The `tiny` family lists every input of up to this many cells.
    pub(crate) tiny_cells: usize,
    /// One in how many light cases is a thin grid.
    pub(crate) light_is_thin_one_in: usize,
    pub(crate) uniform: Draw,
    pub(crate) shapes: &'static [Shape],
}

impl Rules {
    pub(crate) fn is_cell(&self, byte: u8) -> bool {
        (byte == self.open) | (byte == self.blocked) | (byte == self.mark)
    }

    pub(crate) fn palette(&self) -> Palette<u8> {
        Palette { ground: vec![self.open, self.blocked], marks: vec![self.mark] }
    }

    /// Whether the numbers are in range and the marks as many as they should be.
    pub(crate) fn allows(&self, board: &Board) -> bool {
        self.sides.contains(&board.grid.rows)
            && self.sides.contains(&board.grid.cols)
            && board.numbers.iter().all(|number| self.numbers.contains(number))
            && (self.marks)(&board.numbers).contains(&board.grid.count(self.mark))
    }

    pub(crate) fn print(&self, Board { grid, numbers }: &Board) -> Vec<u8> {
        let mut text = Vec::with_capacity(
            MAX_HEADER_BYTES + grid.cells.len() * (1 + usize::from(self.spaced)) + grid.rows,
        );
        for &number in [grid.rows, grid.cols].iter().chain(numbers) {
            let digits = number.max(1).ilog10() + 1;
            text.extend((0..digits).rev().map(|place| b'0' + (number / 10usize.pow(place) % 10) as u8));
            text.push(b' ');
        }
        text.pop();
        text.push(b'\n');
        for row in grid.cells.chunks_exact(grid.cols) {
            if self.spaced {
                text.extend(row.iter().flat_map(|&cell| [cell, b' ']));
                text.pop();
            } else {
                text.extend_from_slice(row);
            }
            text.push(b'\n');
        }
        text
    }

    /// The board, if the text is a valid input in the judge's exact form.
    pub(crate) fn parse(&self, input: &[u8]) -> Option<Board> {
        let (header, body) = split_header(input)?;
        let header: Vec<usize> = header.collect::<Option<_>>()?;
        let [rows, cols, ref numbers @ ..] = header[..] else { return None };
        if header.len() != self.header.len() || !self.sides.contains(&rows) || !self.sides.contains(&cols) {
            return None;
        }
        let line = if self.spaced { 2 * cols } else { cols + 1 };
        if body.len() != rows * line {
            return None;
        }
        let mut cells = Vec::with_capacity(rows * cols);
        for row in body.chunks_exact(line) {
            let row = row.strip_suffix(b"\n")?;
            if !self.spaced {
                cells.extend_from_slice(row);
            } else if row.iter().skip(1).step_by(2).all(|&byte| byte == b' ') {
                cells.extend(row.iter().step_by(2));
            } else {
                return None;
            }
        }
        // A fold, since it is vectorised and `all` is not.
        let known = cells.iter().fold(true, |known, &byte| known & self.is_cell(byte));
        let board = Board { grid: Grid { rows, cols, cells }, numbers: numbers.to_vec() };
        (known && self.allows(&board)).then_some(board)
    }

    /// Every choice of the header's further numbers, the lowest sum first.
    pub(crate) fn all_numbers(&self) -> Vec<Vec<usize>> {
        let mut all: Vec<Vec<usize>> = vec![Vec::new()];
        for _ in 2..self.header.len() {
            let longer = |start: &Vec<usize>| -> Vec<Vec<usize>> {
                self.numbers.clone().map(|next| [start.as_slice(), &[next]].concat()).collect()
            };
            all = all.iter().flat_map(longer).collect();
        }
        all.sort_by_key(|numbers| numbers.iter().sum::<usize>());
        all
    }
}

/// The numbers on the first line of an input in exact form, and the text after that line.
pub(crate) fn split_header(input: &[u8]) -> Option<(impl Iterator<Item = Option<usize>>, &[u8])> {
    let end = input.iter().take(MAX_HEADER_BYTES).position(|&byte| byte == b'\n')?;
    let number = |word: &[u8]| -> Option<usize> {
        let plain = matches!(word, [b'1'..=b'9', ..])
            && word.len() <= MAX_DIGITS
            && word.iter().all(u8::is_ascii_digit);
        plain.then(|| word.iter().fold(0, |value, digit| value * 10 + usize::from(digit - b'0')))
    };
    Some((input[..end].split(|&byte| byte == b' ').map(number), &input[end + 1..]))
}
