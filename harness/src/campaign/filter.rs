//! When a description's draws are shown to the problem's validators.
//!
//! A validator can cost a hundred times what a case does, and most descriptions are exact. So while the validators
//! refuse next to nothing, they see only a sample of the draws, and each one on which anything goes wrong.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// Where more draws than one in this many are refused, running them would waste time, and swell the count of a pass.
const LOOSE_ONE_IN: u64 = 16;

/// What one problem's validators have said so far.
#[derive(Default)]
pub(super) struct Filter {
    seen: AtomicU64,
    refused: AtomicU64,
}

impl Filter {
    pub(super) fn note(&self, was_refused: bool) {
        self.seen.fetch_add(1, Relaxed);
        self.refused.fetch_add(was_refused.into(), Relaxed);
    }

    /// Whether the description may be so much looser than the validators that each draw needs them.
    pub(super) fn is_needed(&self) -> bool {
        // One refusal is assumed, so that a few acceptances prove nothing.
        (self.refused.load(Relaxed) + 1) * LOOSE_ONE_IN > self.seen.load(Relaxed)
    }
}

#[cfg(test)]
mod tests {
    use super::Filter;

    #[test]
    fn validators_are_spared_only_while_they_refuse_next_to_nothing() {
        let filter = Filter::default();
        let needed_after = |accepted: u32, refused: u32| {
            (0..accepted + refused).for_each(|draw| filter.note(draw >= accepted));
            filter.is_needed()
        };
        assert_eq!(
            [needed_after(3, 0), needed_after(100, 1), needed_after(0, 10), needed_after(200, 0)],
            [true, false, true, false]
        );
    }
}
