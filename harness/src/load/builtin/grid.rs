//! Takes a valid input of a grid problem apart.

use crate::problem::story::Shape;

pub(super) struct Grid {
    pub(super) shape: Shape,
    /// The rest of the first line.
    pub(super) numbers: Vec<usize>,
    /// In reading order.
    pub(super) cells: Vec<u8>,
}

impl Grid {
    pub(super) fn parse(input: &[u8]) -> Self {
        let (header, body) = header_and_body(input);
        let numbers: Vec<usize> = String::from_utf8_lossy(header).split(' ').flat_map(str::parse).collect();
        Self {
            shape: Shape { rows: numbers[0], columns: numbers[1] },
            numbers: numbers[2..].to_vec(),
            cells: body.iter().copied().filter(u8::is_ascii_graphic).collect(),
        }
    }
}

/// An input's first line, and all from that line's end on.
pub(super) fn header_and_body(input: &[u8]) -> (&[u8], &[u8]) {
    input.split_at(input.iter().position(|&byte| byte == b'\n').unwrap_or(0))
}
