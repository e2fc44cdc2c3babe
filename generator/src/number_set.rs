//! Sets of numbers. The standard hasher takes longer for one than it takes to draw and to print it.

use std::collections::HashSet;
use std::hash::{BuildHasherDefault, Hasher};

/// Nothing may depend on its order.
pub(crate) type NumberSet = HashSet<u64, BuildHasherDefault<FoldingHasher>>;

/// A pair of vertices as one number. No input has 2^32 of them.
pub(crate) fn edge_number([from, to]: [usize; 2]) -> u64 {
    (from as u64) << u32::BITS | to as u64
}

#[derive(Default)]
pub(crate) struct FoldingHasher(u64);

impl Hasher for FoldingHasher {
    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.write_u64(byte.into()));
    }

    /// The halves of the product are folded, so that strides of a power of two spread over the low bits too.
    fn write_u64(&mut self, number: u64) {
        const TWO_TO_64_BY_GOLDEN_RATIO: u128 = 0x9e37_79b9_7f4a_7c15;
        let product = u128::from(self.0 ^ number) * TWO_TO_64_BY_GOLDEN_RATIO;
        self.0 = product as u64 ^ (product >> u64::BITS) as u64;
    }

    fn finish(&self) -> u64 {
        self.0
    }
}
