//! Chooses the stretches of a sequence that a pass cuts out or makes plain: long ones first, then halves.

use std::ops::Range;

use crate::rng::Rng;

/// Blocks up to this long may start anywhere. Longer ones overlap their neighbours by half.
const SHORT_BLOCK: usize = 4;

/// `count` neighbouring positions from `start`.
#[derive(Clone, Copy)]
pub(crate) struct Block {
    pub(crate) start: usize,
    pub(crate) count: usize,
}

impl Block {
    pub(crate) const EMPTY: Self = Self { start: 0, count: 0 };

    /// A block of up to `longest` positions within `len`: mostly short, and often at an end.
    pub(crate) fn random(rng: &mut Rng, len: usize, longest: usize) -> Self {
        let count = if rng.one_in(3) { 1 } else { rng.skewed(1, longest) };
        Self::placed(rng, len, count.min(longest).min(len))
    }

    /// A block of `count` positions within `len`, often at an end.
    pub(crate) fn placed(rng: &mut Rng, len: usize, count: usize) -> Self {
        let anywhere = rng.between(0, len - count);
        Self { start: rng.weighted(&[(0, 1), (len - count, 1), (anywhere, 4)]), count }
    }

    pub(crate) fn range(self) -> Range<usize> {
        self.start..self.start + self.count
    }

    pub(crate) fn contains(self, position: usize) -> bool {
        self.range().contains(&position)
    }

    /// The same block, `offset` positions further on.
    pub(crate) fn shifted(self, offset: usize) -> Self {
        Self { start: self.start + offset, ..self }
    }

    /// The number that a position outside the block has once the block is cut out.
    pub(crate) fn renumber(self, position: usize) -> usize {
        if position >= self.range().end { position - self.count } else { position }
    }
}

/// Blocks within `len`: of the `longest` length, then of each lower power of two, at most `positions` of each.
pub(crate) fn halving_blocks(len: usize, longest: usize, positions: usize) -> Vec<Block> {
    let longest = longest.min(len);
    if longest == 0 {
        return Vec::new();
    }
    let powers = (0..usize::BITS).rev().map(|power| 1usize << power).filter(|&count| count < longest);
    [longest].into_iter().chain(powers).flat_map(|count| spread_blocks(len, count, positions)).collect()
}

/// At most `positions` blocks of one length, evenly spread from the end of `len` back to its start.
/// The two at the ends are always among them.
pub(crate) fn spread_blocks(len: usize, count: usize, positions: usize) -> impl Iterator<Item = Block> {
    let last_start = len - count;
    let wanted_gaps = if count <= SHORT_BLOCK { last_start } else { last_start.div_ceil(count / 2) };
    let gaps = wanted_gaps.min(positions.max(2) - 1);
    (0..=gaps).rev().map(move |gap| {
        // A length may be a bound such as 10^18, so the product needs more than 64 bits.
        let start = last_start as u128 * gap as u128 / gaps.max(1) as u128;
        Block { start: start as usize, count }
    })
}
