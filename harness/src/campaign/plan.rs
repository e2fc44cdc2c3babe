//! What a search is to cover, and for how long.

use std::time::Duration;

use crate::model::shard::Shard;

/// About as long as anyone waits at a terminal.
const DEFAULT_TIME: Duration = Duration::from_secs(30);

#[derive(Debug, Clone)]
pub(crate) struct Plan {
    pub(crate) seed: RunSeed,
    pub(crate) cases: Option<u64>,
    pub(crate) time: Option<Duration>,
    pub(crate) shard: Shard,
    pub(crate) ending: Ending,
    pub(crate) family: Option<String>,
    pub(crate) max_size: Option<u32>,
    /// Whether saved cases and secret tests are judged first. Samples always are.
    pub(crate) replay: bool,
    /// Whether a test that fails is shrunk and saved, like any other case.
    pub(crate) shrinks_tests: bool,
}

/// When a search ends, if its budget has not by then.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Ending {
    AtFirstFinding,
    /// Each solution is judged until it has a finding.
    WhenAllHaveFailed,
    AtBudget,
}

#[derive(Debug, Clone, Copy)]
pub(crate) enum RunSeed {
    Chosen(u64),
    /// The seed of a run that is continued takes its place.
    Fresh(u64),
}

impl RunSeed {
    /// Of 32 bits, so that it is short to type.
    pub(crate) fn fresh() -> Self {
        Self::Fresh(rand::random::<u32>().into())
    }

    pub(super) fn value(self) -> u64 {
        let (Self::Chosen(value) | Self::Fresh(value)) = self;
        value
    }
}

impl Default for Plan {
    fn default() -> Self {
        Self {
            seed: RunSeed::fresh(),
            cases: None,
            time: None,
            shard: Shard::WHOLE,
            ending: Ending::AtFirstFinding,
            family: None,
            max_size: None,
            replay: true,
            shrinks_tests: true,
        }
    }
}

impl Plan {
    pub(super) fn time(&self) -> Option<Duration> {
        match (self.time, self.cases) {
            (None, None) => Some(DEFAULT_TIME),
            (time, _) => time,
        }
    }

    pub(super) fn allows_family(&self, name: &str) -> bool {
        self.family.as_ref().is_none_or(|wanted| wanted == name)
    }
}
