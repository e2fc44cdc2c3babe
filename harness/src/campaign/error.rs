//! Why a campaign could not start, or not go on.

use std::path::PathBuf;

use generator::SeedError;

use super::record::Contradiction;
use crate::model::error::{AnyError, Cause, Class};
use crate::model::shard::Shard;
use crate::store::RunDifference;

#[derive(Debug, thiserror::Error)]
pub(super) enum CampaignError {
    #[error(
        "the folder {0} has no input.fmt and no gen.*, so there is nothing to generate cases with; \
         add one, or use --gen. `banrye new DIR` writes an example"
    )]
    NothingGenerates(String),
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

impl Cause for CampaignError {
    fn class(&self) -> Class {
        match self {
            Self::HardlyEverMet { .. } | Self::ReferenceHangs { .. } => Class::Untrusted,
            _ => Class::Start,
        }
    }
}
