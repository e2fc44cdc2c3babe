//! Finds the day of the meeting on bit grids: gallop ahead until the swans meet, then bisect.

use super::grid::Shape;
use super::meeting::Meeting;
use super::text::{Cell, Swans, Text};
use crate::Error;
use crate::vector::Isa;

#[inline(always)]
pub(super) fn first_day(isa: impl Isa, text: &Text) -> Result<u32, Error> {
    let shape = Shape { rows: text.rows, cols: text.cols };
    let (mut water, swans) = read(isa, text, shape)?;
    let mut meeting = Meeting::new(shape, swans);
    if meeting.is_possible(&mut water) {
        return Ok(0);
    }

    // The swans are apart on day `apart`, which `water` shows, and together on day `together`.
    let (mut apart, mut together) = (0, day_without_help(swans));
    let (mut saved, mut scratch) = (Vec::new(), Vec::new());
    while together - apart > 1 {
        let day = (2 * apart).max(1).min(apart.midpoint(together));
        // A meeting on the very next day ends the search, so that step needs no way back.
        if day > apart + 1 {
            saved.clone_from(&water);
        }
        shape.melt(&mut water, apart, day, &mut scratch);
        if meeting.is_possible(&mut water) {
            together = day;
            std::mem::swap(&mut water, &mut saved);
        } else {
            apart = day;
        }
    }
    Ok(together as u32)
}

/// The water of day 0, and the swans.
#[inline(always)]
pub(super) fn read(isa: impl Isa, text: &Text, shape: Shape) -> Result<(Vec<u64>, [Cell; 2]), Error> {
    let stride = shape.stride();
    let mut water = vec![0; shape.words()];
    let mut swans = Swans::default();
    for row in 0..text.rows {
        text.read_row(isa, row, &mut swans, |strip, word| water[strip * stride + row + 1] = word)?;
    }
    Ok((water, swans.pair()?))
}

/// The day on which the swans would meet if there were no other water.
fn day_without_help([first, second]: [Cell; 2]) -> usize {
    (first.row.abs_diff(second.row) + first.col.abs_diff(second.col)) / 2
}
