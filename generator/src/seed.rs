//! Case seeds: the one word that stands for an input.

use std::fmt;
use std::str::FromStr;

/// `FAMILY-SIZE-N`, such as `maze-40-8121`.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct CaseSeed {
    /// The family's name.
    pub family: String,
    /// The size of the input, or a bound on it.
    pub size: u32,
    /// Which input of that family and size.
    pub n: u64,
}

impl fmt::Display for CaseSeed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{}-{}", self.family, self.size, self.n)
    }
}

impl FromStr for CaseSeed {
    type Err = SeedError;

    fn from_str(word: &str) -> Result<Self, SeedError> {
        let parsed = match word.split('-').collect::<Vec<&str>>()[..] {
            [family, size, n] if !family.is_empty() => (size.parse().ok().zip(n.parse().ok()))
                .map(|(size, n)| Self { family: family.to_owned(), size, n }),
            _ => None,
        };
        parsed.ok_or_else(|| SeedError::Malformed(word.to_owned()))
    }
}

/// How much work a case of a given size should be. It is the remainder of N by 4.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Load {
    /// Remainder 0: as much as the size allows, such as a square grid.
    Heavy,
    /// Remainder 1: as little as the size allows, such as a thin grid.
    Light,
    /// Remainder 2 or 3: anything.
    Free,
}

impl Load {
    /// The load that N asks for.
    pub fn of(n: u64) -> Self {
        match n % 4 {
            0 => Self::Heavy,
            1 => Self::Light,
            _ => Self::Free,
        }
    }

    /// The serial number in N.
    pub(crate) fn serial(n: u64) -> u64 {
        n >> 2
    }

    /// The N with this load and this serial number.
    pub fn stamp(self, serial: u64) -> u64 {
        let remainder = match self {
            Self::Heavy => 0,
            Self::Light => 1,
            Self::Free => 2,
        };
        serial << 2 | remainder
    }
}

/// Why a seed gives no input.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SeedError {
    /// The word is not `FAMILY-SIZE-N`.
    #[error("{0:?} is not a case seed; one looks like FAMILY-SIZE-N, such as maze-40-8121")]
    Malformed(String),
    /// The problem has no such family.
    #[error("there is no family {0:?}")]
    UnknownFamily(String),
    /// The problem has no input of that size.
    #[error("SIZE is {size}, but it must be from {min} to {max}")]
    Size {
        /// What the seed asks for.
        size: u32,
        /// The least SIZE.
        min: u32,
        /// The greatest SIZE.
        max: u32,
    },
    /// No try met the bounds and conditions of a description.
    #[error("no input was found that meets line {line} of the description: {cause}")]
    Unmet {
        /// From 1.
        line: usize,
        /// What went wrong in the last try.
        cause: String,
    },
}
