//! The ability to build inputs in which only one cost grows, for `profile`.

use std::fmt;
use std::ops::RangeInclusive;

/// What makes a problem costly beside its size.
pub(crate) struct Dials {
    /// What `hold` fixes, in words.
    pub(crate) held: &'static str,
    /// Makes a generated input cheap in all but its size.
    pub(crate) hold: fn(&[u8]) -> Vec<u8>,
    pub(crate) dials: &'static [Dial],
    /// No dial has an input below this size.
    pub(crate) least_size: u32,
}

type Count = fn(&[u8]) -> u64;

/// A series of inputs that are built, not generated.
pub(crate) struct Dial {
    pub(crate) name: &'static str,
    pub(crate) axis: Axis,
    pub(crate) about: &'static str,
    pub(crate) steps: RangeInclusive<u32>,
    /// From the step and the greatest size allowed.
    pub(crate) build: fn(u32, u32) -> Vec<u8>,
    /// What a sound program's time follows, if not the cells: its name, and how to count it.
    pub(crate) work: Option<(&'static str, Count)>,
}

/// What grows along a series of inputs. It displays as its name.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Axis {
    Size,
    Other(&'static str),
}

impl Axis {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Size => "size",
            Self::Other(name) => name,
        }
    }
}

impl fmt::Display for Axis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
