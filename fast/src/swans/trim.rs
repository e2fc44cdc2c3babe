//! Drains the bays that point up or down, which add turns to a shore and join nothing.
//!
//! Going down a strip, a cell is drained unless there is water left above it, or it or a cell beside it is a
//! ledge: water with none below. Any way through the drained cells can then go one row lower instead, so the
//! cells that stay are joined as before. Going up is the mirror image.

use super::grid::Shape;
use super::text::Cell;

/// A copy of the water, without its bays.
pub(super) struct Trimmed {
    shape: Shape,
    swans: [Cell; 2],
    /// The water between two empty strips, so that every strip has neighbours.
    padded: Vec<u64>,
    /// For each row of one strip, the cells that stay whatever the row before holds.
    pinned: Vec<u64>,
}

impl Trimmed {
    /// Takes no memory until it is used.
    pub(super) fn new(shape: Shape, swans: [Cell; 2]) -> Self {
        Self { shape, swans, padded: Vec::new(), pinned: Vec::new() }
    }

    /// Less water, in which the swans can meet exactly if they can in `water`.
    #[inline(always)]
    pub(super) fn of(&mut self, water: &[u64]) -> &[u64] {
        let (rows, stride) = (self.shape.rows, self.shape.stride());
        self.padded.resize(water.len() + 2 * stride, 0);
        self.padded[stride..][..water.len()].copy_from_slice(water);
        self.pinned.resize(rows, 0);
        for strip in 0..water.len() / stride {
            let top = (strip + 1) * stride + 1;
            self.pin(strip, top, top + 1);
            drain(self.padded[top..][..rows].iter_mut().zip(&self.pinned));
            self.pin(strip, top, top - 1);
            drain(self.padded[top..][..rows].iter_mut().zip(&self.pinned).rev());
        }
        &self.padded[stride..][..water.len()]
    }

    /// Pins the swans, the ledges and the cells beside ledges. The word at `next` follows the one at `top`.
    #[inline(always)]
    fn pin(&mut self, strip: usize, top: usize, next: usize) {
        let (rows, stride) = (self.shape.rows, self.shape.stride());
        let words = |first: usize| &self.padded[first..][..rows];
        let (left, left_next) = (words(top - stride), words(next - stride));
        let (here, here_next) = (words(top), words(next));
        let (right, right_next) = (words(top + stride), words(next + stride));
        let pinned = &mut self.pinned[..rows];
        for row in 0..rows {
            let ledges = here[row] & !here_next[row];
            let from_left = (left[row] & !left_next[row]) >> 63;
            let from_right = (right[row] & !right_next[row]) << 63;
            pinned[row] = ledges | ledges << 1 | ledges >> 1 | from_left | from_right;
        }
        for swan in self.swans {
            if swan.col / 64 == strip {
                pinned[swan.row] |= 1 << (swan.col % 64);
            }
        }
    }
}

/// Keeps of each word the pinned cells, and those that follow a cell that was kept.
#[inline(always)]
fn drain<'a>(rows: impl Iterator<Item = (&'a mut u64, &'a u64)>) {
    let mut kept = 0;
    for (word, pinned) in rows {
        kept = *word & (pinned | kept);
        *word = kept;
    }
}
