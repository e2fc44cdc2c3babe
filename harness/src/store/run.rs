//! A run folder: the journal, the findings that wait to be shrunk, and a copy of each shrunk one.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::files::DRAFT_PREFIX;
use super::{Corpus, Journal, Pending, StoreError, StoredGuide, case_name, guides, journal, read_named};
use crate::model::error::{Result, cannot_write};
use crate::model::finding::Finding;
use crate::os::files::{Lock, try_lock};

const LOCK: &str = "lock";
/// A report holds the lock for a moment, to look at it, so a held lock is tried again after these pauses.
const LOCK_PAUSES_MS: [u64; 5] = [0, 20, 40, 60, 80];

pub(crate) struct RunFolder {
    path: PathBuf,
    _lock: File,
}

impl RunFolder {
    /// Takes the folder for this process, and gives its journal if it has one.
    pub(crate) fn open(path: &Path) -> Result<(Self, Option<Journal>)> {
        if path.is_file() {
            return Err(StoreError::RunIsAFile(path.to_owned()).into());
        }
        fs::create_dir_all(path).map_err(|error| cannot_write(path, error))?;
        let lock = File::create(path.join(LOCK)).map_err(|error| cannot_write(path, error))?;
        // Any other error means a file system without locks, which is no reason not to run.
        let is_held_after = |pause_ms: u64| {
            std::thread::sleep(Duration::from_millis(pause_ms));
            matches!(try_lock(&lock, Lock::Exclusive), Err(TryLockError::WouldBlock))
        };
        if LOCK_PAUSES_MS.into_iter().all(is_held_after) {
            return Err(StoreError::RunIsBusy(path.to_owned()).into());
        }
        for entry in fs::read_dir(path).into_iter().flatten().flatten() {
            if entry.file_name().to_string_lossy().starts_with(DRAFT_PREFIX) {
                fs::remove_file(entry.path()).map_err(|error| cannot_write(&entry.path(), error))?;
            }
        }
        let journal = Self::exists(path).then(|| Journal::read(path)).transpose()?;
        Ok((Self { path: path.to_owned(), _lock: lock }, journal))
    }

    pub(super) fn exists(path: &Path) -> bool {
        path.join(journal::FILE_NAME).exists()
    }

    /// Whether a process holds the folder now.
    pub(crate) fn is_busy(path: &Path) -> bool {
        File::open(path.join(LOCK))
            .is_ok_and(|lock| matches!(try_lock(&lock, Lock::Shared), Err(TryLockError::WouldBlock)))
    }

    pub(crate) fn write(&self, journal: &Journal) -> Result<()> {
        journal.write(&self.path)
    }

    pub(crate) fn guides(&self) -> Vec<StoredGuide> {
        guides::read(&self.path)
    }

    pub(crate) fn write_guides(&self, guides: Vec<StoredGuide>) -> Result<()> {
        guides::write(&self.path, guides)
    }

    pub(crate) fn corpus_in(path: &Path) -> PathBuf {
        path.join("corpus")
    }

    pub(super) fn pending_in(path: &Path) -> PathBuf {
        path.join("pending")
    }

    pub(crate) fn corpus(&self, problem: &str) -> Corpus {
        Corpus::shared(&Self::corpus_in(&self.path), problem)
    }

    pub(crate) fn pending(&self) -> Pending {
        Pending::new(Self::pending_in(&self.path))
    }

    /// A finding's input and where it is now, wherever the folder has been moved.
    pub(crate) fn input_of(path: &Path, finding: &Finding) -> Option<(PathBuf, Vec<u8>)> {
        let corpus = Self::corpus_in(path);
        // The problem's folder may have had another name when the copy was made.
        let former = Corpus::all(&corpus).unwrap_or_default().into_iter().map(|former| former.folder());
        let folders = [corpus.join(&finding.problem)].into_iter().chain(former);
        let copies = folders.map(|folder| folder.join(format!("{}.in", finding.name)));
        let waiting = finding.pending.as_ref().map(|name| Self::pending_in(path).join(name));
        let places = finding.path.iter().map(PathBuf::from).chain(copies).chain(waiting);
        let mut found =
            places.filter_map(|place| Some((place.clone(), read_named(&place, &finding.name).ok()?)));
        found.find(|(_, input)| case_name(input) == finding.name)
    }
}
