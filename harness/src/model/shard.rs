//! Splits a run's cases into disjoint shares.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::mix::mix;

/// More than any cluster has, and few enough to list the missing ones.
const MAX_SHARDS: u64 = 100_000;

/// The `index`-th of `count` shares, from 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Shard {
    pub(crate) index: u64,
    pub(crate) count: u64,
}

impl Shard {
    pub(crate) const WHOLE: Self = Self { index: 1, count: 1 };

    pub(crate) fn is_valid(self) -> bool {
        (1..=self.count).contains(&self.index) && self.count <= MAX_SHARDS
    }

    /// The run's case that is this share's `own`-th. Each row of `count` cases is dealt from a new start,
    /// since a fixed deal would give one share all the full-size cases.
    pub(crate) fn case(self, own: u64) -> u64 {
        own * self.count + (self.index + mix(own, 0) % self.count) % self.count
    }

    /// How many of the run's first `cases` are this share's.
    pub(crate) fn share_of(self, cases: u64) -> u64 {
        let rows = cases / self.count;
        rows + u64::from(!cases.is_multiple_of(self.count) && self.case(rows) < cases)
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

impl std::str::FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const EXPECTED: &str = "expected I/N with I from 1 to N, such as 2/8";
        let (index, count) = text.split_once('/').ok_or(EXPECTED)?;
        let number = |text: &str| text.parse::<u64>().map_err(|_| EXPECTED);
        let shard = Self { index: number(index)?, count: number(count)? };
        if shard.is_valid() { Ok(shard) } else { Err(EXPECTED) }
    }
}

#[cfg(test)]
mod tests {
    use super::Shard;

    #[test]
    fn shares_are_disjoint_and_cover_the_run() {
        for (count, cases) in [(1, 10), (3, 100), (7, 5), (16, 1001)] {
            let share = |shard: Shard| (0..shard.share_of(cases)).map(move |own| shard.case(own));
            let mut all: Vec<u64> = (1..=count).flat_map(|index| share(Shard { index, count })).collect();
            all.sort_unstable();
            assert_eq!(all, (0..cases).collect::<Vec<_>>());
        }
    }
}
