//! Sorts cuts into passes by the share of the input that they remove, the coarsest first.
//!
//! A shrinker stays at its index after a success, while the proposals behind the indices shift. In one
//! long pass it could land on a cut of one element, and repeat that all through a huge input.

use std::sync::Arc;

use super::pass_over;
use crate::{Effort, Pass};

const TIERS: usize = 8;
/// The cuts of each tier are a quarter as large as those of the one before.
const TIER_RATIO: usize = 4;

/// The tier of a cut of `count` things out of `len`. The coarsest is 0.
pub(crate) fn tier(len: usize, count: usize) -> usize {
    let parts = (len / count.max(1)).max(1);
    (parts.ilog(TIER_RATIO) as usize).min(TIERS - 1)
}

/// Cuts of any type, by [`tier`].
pub(crate) struct Tiers<C>([Vec<C>; TIERS]);

impl<C: Send + Sync + 'static> Tiers<C> {
    pub(crate) fn new() -> Self {
        Self(Default::default())
    }

    pub(crate) fn push(&mut self, tier: usize, cut: C) {
        self.0[tier].push(cut);
    }

    pub(crate) fn cut_count(&self) -> usize {
        self.0.iter().map(Vec::len).sum()
    }

    /// One pass for each tier, even an empty one.
    pub(crate) fn into_passes<I: Send + Sync + 'static>(
        self,
        input: &Arc<I>,
        propose: fn(&I, &C) -> Option<Vec<u8>>,
    ) -> Vec<Pass> {
        self.0.into_iter().map(|cuts| pass_over(Effort::Cut, input, cuts, propose)).collect()
    }
}
