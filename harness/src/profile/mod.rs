//! Measures how a solution's time and memory grow, on ladders of ever larger inputs.

mod climb;
mod growth;
mod ladder;
mod trends;
mod worst;

use std::time::Duration;

pub(crate) use climb::run;
pub(crate) use growth::Growth;
pub(crate) use ladder::{Ladder, Rung};
pub(crate) use trends::Trend;
pub(crate) use worst::{Saving, Worst};

use crate::model::error::{AnyError, Cause, Class};
use crate::model::limits::Cost;
use crate::model::show;

pub(crate) struct Plan {
    /// The solution as the user named it.
    pub(crate) name: String,
    pub(crate) time: Duration,
    pub(crate) family: Option<String>,
    pub(crate) max_size: Option<u32>,
}

pub(crate) struct Profile {
    pub(crate) problem: String,
    pub(crate) solver: String,
    pub(crate) elapsed: Duration,
    pub(crate) limits: Cost,
    /// On the smallest input.
    pub(crate) start_up: Cost,
    /// A time this far above start-up, or less, says nothing.
    pub(crate) noise_seconds: f64,
    /// What is fixed on the families' ladders.
    pub(crate) held: Option<&'static str>,
    /// One for each axis, the size first.
    pub(crate) trends: Vec<Trend>,
    pub(crate) ladders: Vec<Ladder>,
    pub(crate) worst: Option<Worst>,
    /// What cut it short.
    pub(crate) stopped: Option<AnyError>,
}

impl Profile {
    /// Whether any run crashed or exceeded a limit.
    pub(crate) fn failed(&self) -> bool {
        self.ladders.iter().any(|ladder| ladder.failure().is_some())
    }
}

#[derive(Debug, thiserror::Error)]
enum ProfileError {
    #[error("{0} has no generator and no description of its input")]
    NothingGenerates(String),
    #[error("--max-size must be at least {0}")]
    MaxSizeTooSmall(u32),
    #[error("no run ended within {}; raise --for", show::duration(*.0))]
    NoRunEnded(Duration),
}

impl Cause for ProfileError {
    fn class(&self) -> Class {
        Class::Start
    }
}
