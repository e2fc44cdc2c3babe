//! Tells a real gain from a nibble, so that shrinking does not go on for ever by tiny steps.

/// A part of the rank that falls by less than one in so many has only been nibbled at.
const LEAST_CLEAR_ONE_IN: u64 = 100;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Gain {
    Slight,
    Clear,
}

impl Gain {
    /// From the ranks of two different inputs. The first key is the amount of data, where every step counts.
    pub(super) fn between(before: &[u64], after: &[u64]) -> Self {
        match before.iter().zip(after).enumerate().find(|(_, (before, after))| before != after) {
            Some((0, _)) => Self::Clear,
            Some((_, (&before, &after))) if before.abs_diff(after) >= before / LEAST_CLEAR_ONE_IN => {
                Self::Clear
            }
            _ => Self::Slight,
        }
    }
}
