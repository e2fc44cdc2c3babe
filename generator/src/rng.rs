//! The random source. Released case seeds depend on every line here: add, never change.
//!
//! `rand` keeps the values of its sampling functions only across patch releases, so these are our own,
//! on raw ChaCha8 words and without floats.

use rand::{Rng as _, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::CaseSeed;

pub(crate) struct Rng(ChaCha8Rng);

impl Rng {
    pub(crate) fn for_seed(seed: &CaseSeed) -> Self {
        Self::keyed([fingerprint(seed.family.bytes()), u64::from(seed.size), seed.n])
    }

    pub(crate) fn keyed(words: [u64; 3]) -> Self {
        let mut key = [0; 32];
        for (bytes, word) in key.chunks_exact_mut(8).zip(words) {
            bytes.copy_from_slice(&word.to_le_bytes());
        }
        Self(ChaCha8Rng::from_seed(key))
    }

    pub(crate) fn word(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// From 0 to `count - 1`. The bias, at most `count` in 2^64, does not matter to a test case.
    pub(crate) fn below(&mut self, count: usize) -> usize {
        ((u128::from(self.word()) * count as u128) >> 64) as usize
    }

    /// From `low` to `high`, both included; `low` where the range is empty.
    pub(crate) fn between(&mut self, low: usize, high: usize) -> usize {
        low + self.below(high.saturating_sub(low) + 1)
    }

    /// Like [`between`](Self::between), but each order of magnitude is about as likely.
    pub(crate) fn skewed(&mut self, low: usize, high: usize) -> usize {
        let span = high.saturating_sub(low);
        let bits = self.between(0, (usize::BITS - span.leading_zeros()) as usize);
        low + self.between(0, span.min(1usize.checked_shl(bits as u32).unwrap_or(usize::MAX)))
    }

    pub(crate) fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    pub(crate) fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    /// One of the choices, if there are any. The earlier ones are likelier.
    pub(crate) fn early<'a, T>(&mut self, choices: &'a [T]) -> Option<&'a T> {
        choices.get(self.skewed(0, choices.len().saturating_sub(1)))
    }

    /// One of the choices, each as likely as its weight. Seeds depend on their order too.
    pub(crate) fn weighted<T: Copy>(&mut self, choices: &[(T, usize)]) -> T {
        let mut ticket = self.below(choices.iter().map(|&(_, weight)| weight).sum());
        for &(choice, weight) in choices {
            if ticket < weight {
                return choice;
            }
            ticket -= weight;
        }
        unreachable!("a ticket is below the sum of the weights")
    }

    pub(crate) fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.between(0, last));
        }
    }

    /// Sets each flag with a chance of `per_mille` in 1000, four flags to a word.
    pub(crate) fn flip_coins(&mut self, flags: &mut [bool], per_mille: usize) {
        let threshold = (per_mille as u64) * 65536 / 1000;
        for four in flags.chunks_mut(4) {
            let word = self.word();
            for (index, flag) in four.iter_mut().enumerate() {
                *flag = (word >> (16 * index)) & 0xffff < threshold;
            }
        }
    }
}

/// FNV-1a.
pub(crate) fn fingerprint(bytes: impl IntoIterator<Item = u8>) -> u64 {
    let step = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
    bytes.into_iter().fold(0xcbf2_9ce4_8422_2325, step)
}
