//! Findings that are not shrunk yet. They wait outside the cases, so that a kill loses nothing.

use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use super::case::NAME_DIGITS;
use super::files::inputs_in;
use super::{Record, write};
use crate::model::digest;
use crate::model::error::{Result, cannot_write};
use crate::model::finding::Finding;
use crate::os::files::{Lock, remove, try_lock};

pub(crate) struct Pending {
    folder: PathBuf,
}

/// A pending input, locked so that a run that shares the corpus leaves it alone.
pub(crate) struct Ticket {
    pub(crate) path: PathBuf,
    _lock: Option<File>,
}

impl Pending {
    pub(super) fn new(folder: PathBuf) -> Self {
        Self { folder }
    }

    pub(crate) fn hold(&self, finding: &Finding, input: &[u8]) -> Result<Ticket> {
        // One input can be several findings' at once, so the name is of the failure too.
        let failure = format!("{} {} {:?}", finding.solver, finding.kind(), finding.seed);
        let name = format!("finding-{}.in", &digest::of_parts([&finding.name, &failure])[..NAME_DIGITS]);
        let path = self.folder.join(&name);
        Record::of(finding).write_beside(&path)?;
        write(&path, input)?;
        Ok(self.ticket(&name))
    }

    /// For a finding that is held already.
    pub(crate) fn ticket(&self, name: &str) -> Ticket {
        let path = self.folder.join(Path::new(name).file_name().unwrap_or_default());
        // Without the lock the worst that happens is that two runs shrink it.
        Ticket { _lock: File::open(&path).ok().filter(|file| try_lock(file, Lock::Exclusive).is_ok()), path }
    }

    /// What runs that have ended left behind.
    pub(crate) fn abandoned(&self) -> Result<Vec<Ticket>> {
        let claim = |path: PathBuf| {
            let file = File::open(&path).ok()?;
            let is_held = matches!(try_lock(&file, Lock::Exclusive), Err(fs::TryLockError::WouldBlock));
            (!is_held).then_some(Ticket { path, _lock: Some(file) })
        };
        Ok(inputs_in(&self.folder)?.into_iter().filter_map(claim).collect())
    }
}

impl Ticket {
    pub(crate) fn name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// Once the finding is safe in the corpus.
    pub(crate) fn release(self) -> Result<()> {
        for path in [self.path.clone(), self.path.with_extension("json")] {
            match remove(&path) {
                Err(error) if error.kind() != ErrorKind::NotFound => {
                    return Err(cannot_write(&path, error));
                }
                _ => {}
            }
        }
        Ok(())
    }
}
