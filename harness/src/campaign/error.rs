//! Why a campaign could not start, or not go on.

use std::path::PathBuf;

use generator::SeedError;

use super::record::Contradiction;
use crate::model::error::{AnyError, Cause, Class};
use crate::model::naming::Naming;
use crate::model::shard::Shard;
use crate::problem::Problem;
use crate::store::RunDifference;

#[derive(Debug, thiserror::Error)]
pub(super) enum CampaignError {
    #[error(
        "{problem} has no {} and no {}, so there is nothing to generate cases with; add one, or use --gen. \
         `banrye draft` writes a description from samples, and `banrye new DIR` an example",
        .naming.description(), .naming.program("gen")
    )]
    NothingGenerates { problem: String, naming: Naming },
    #[error("--max-size is {max}, but the least size of {problem} is {min}")]
    MaxSizeTooSmall { problem: String, min: u32, max: u32 },
    #[error("{0}")]
    BadSeed(SeedError),
    #[error("shard {0} has none of so few cases")]
    EmptyShard(Shard),
    #[error("the problem has no sample that can be judged; leave out --no-replay for its other tests")]
    NoSample,
    #[error(
        "there is no saved case{} in {}; `banrye fuzz` and `banrye corpus add` save some",
        .max_size.map(|size| format!(" of a size up to {size}")).unwrap_or_default(),
        .folders.iter().map(|folder| folder.display().to_string()).collect::<Vec<String>>().join(" or ")
    )]
    NoSavedCase { folders: Vec<PathBuf>, max_size: Option<u32> },
    #[error("the journal in {} {contradiction}", .folder.display())]
    BadJournal { folder: PathBuf, contradiction: Contradiction },
    #[error(
        "{} holds another run: {difference}. Continue it as it was started, or choose a new --run folder",
        .folder.display()
    )]
    AnotherRun { folder: PathBuf, difference: RunDifference },
    #[error("only {met} of {tried} seeds gave a case; {reason}")]
    HardlyEverMet { met: u64, tried: u64, reason: AnyError },
    #[error("the reference {reference} does not return on {case}")]
    ReferenceHangs { reference: String, case: String },
}

impl CampaignError {
    pub(super) fn nothing_generates(problem: &Problem) -> Self {
        Self::NothingGenerates { problem: problem.word.clone(), naming: problem.naming.clone() }
    }
}

impl Cause for CampaignError {
    fn class(&self) -> Class {
        match self {
            Self::HardlyEverMet { .. } | Self::ReferenceHangs { .. } => Class::Untrusted,
            _ => Class::Start,
        }
    }
}
