//! Everything that is kept on disk. Every write is atomic and synced, and every format has a version.
//!
//! It knows bytes and records, and runs no program. Whether a saved answer is right is for `campaign` to say.

mod case;
mod corpus;
mod files;
mod guides;
mod journal;
mod pending;
mod record;
mod run;

use std::path::PathBuf;

pub(crate) use case::{StoredCase, case_name, read_named};
pub(crate) use corpus::Corpus;
pub(crate) use files::{folder_of, read_at_most, read_open, write};
pub(crate) use guides::{KeptInput, StoredGuide};
pub(crate) use journal::{Journal, RunDifference, Setting, Settings};
pub(crate) use pending::{Pending, Ticket};
pub(crate) use record::Record;
pub(crate) use run::RunFolder;

use crate::model::error::{Cause, Class};
use crate::model::limits::MB;

/// No input or answer is larger.
pub(crate) const MAX_CASE_BYTES: u64 = 256 * MB;

#[derive(Debug, thiserror::Error)]
enum StoreError {
    #[error("{} is damaged: {cause}", .path.display())]
    Damaged { path: PathBuf, cause: serde_json::Error },
    #[error("{} has format {format}, from a later release; upgrade banrye", .path.display())]
    LaterFormat { path: PathBuf, format: u64 },
    #[error("{} is not a folder", .0.display())]
    NotAFolder(PathBuf),
    #[error("{} is not a run folder: it has no {}", .0.display(), journal::FILE_NAME)]
    NoJournal(PathBuf),
    #[error("--run needs a folder, and {} is a file", .0.display())]
    RunIsAFile(PathBuf),
    #[error("another banrye is running in {}; wait for it, or choose another --run", .0.display())]
    RunIsBusy(PathBuf),
}

impl Cause for StoreError {
    fn class(&self) -> Class {
        Class::Start
    }
}
