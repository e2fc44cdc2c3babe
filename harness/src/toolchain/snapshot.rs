//! The files of one program, held in memory and laid out in the cache under a digest of them all.
//!
//! Whatever is built from there is built again when any file changes, and nothing can write to an original.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

use super::BuildError;
use super::cache::Cache;
use crate::model::digest;
use crate::model::error::{Result, cannot_read, cannot_write};
use crate::model::limits::MB;
use crate::os::System;
use crate::os::files::{is_executable, make_executable};
use crate::store::{self, read_at_most};

/// A program has a handful of files. More is a folder that was named by mistake, or links in a circle.
const MOST_ENTRIES: usize = 1000;
const MOST_MB: u64 = 64;
/// In the cache's entry, so that the cache's own files are not among the program's.
const FOLDER: &str = "files";

struct File {
    original: PathBuf,
    content: Vec<u8>,
}

/// By each file's path within the program.
#[derive(Default)]
pub(super) struct Snapshot(BTreeMap<PathBuf, File>);

impl Snapshot {
    /// Of one file, or of a folder without its hidden files.
    pub(super) fn of(path: &Path) -> Result<Self> {
        let too_large =
            || BuildError::ProgramIsTooLarge { path: path.to_owned(), files: MOST_ENTRIES, mb: MOST_MB };
        let top = if path.is_dir() { path } else { path.parent().unwrap_or(path) };
        let mut snapshot = Self::default();
        let mut unread = vec![path.to_owned()];
        let mut entries = 0;
        let mut bytes = 0;
        while let Some(original) = unread.pop() {
            let metadata = original.metadata().map_err(|error| cannot_read(&original, error))?;
            entries += 1;
            bytes += metadata.len();
            if entries > MOST_ENTRIES || bytes > MOST_MB * MB {
                return Err(too_large().into());
            }
            if metadata.is_dir() {
                let inner = fs::read_dir(&original).map_err(|error| cannot_read(&original, error))?.flatten();
                let shown = inner.filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
                unread.extend(shown.take(MOST_ENTRIES).map(|entry| entry.path()));
            } else if metadata.is_file() {
                let name = original.strip_prefix(top).unwrap_or(&original).to_owned();
                let content = read_at_most(&original, MOST_MB * MB)?;
                snapshot.0.insert(name, File { original, content });
            }
        }
        Ok(snapshot)
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &Path> {
        self.0.keys().map(PathBuf::as_path)
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.0.contains_key(Path::new(name))
    }

    pub(super) fn text(&self, name: &Path) -> String {
        self.0.get(name).map(|file| generator::decode(&file.content)).unwrap_or_default()
    }

    pub(super) fn original(&self, name: &Path) -> Option<&Path> {
        self.0.get(name).map(|file| file.original.as_path())
    }

    pub(super) fn originals(&self) -> Vec<PathBuf> {
        self.0.values().filter_map(|file| std::path::absolute(&file.original).ok()).collect()
    }

    /// `other`'s files replace those of the same name.
    pub(super) fn overlay(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    /// Replaces texts in every file that is text, and says whether any file has changed.
    pub(super) fn substitute(&mut self, replacements: &[(String, String)]) -> bool {
        let mut has_changed = false;
        for file in self.0.values_mut() {
            for (old, new) in replacements {
                if let Ok(text) = std::str::from_utf8(&file.content)
                    && text.contains(old)
                {
                    file.content = text.replace(old, new).into_bytes();
                    has_changed = true;
                }
            }
        }
        has_changed
    }

    /// The same on every machine.
    pub(super) fn digest(&self) -> String {
        let with_slashes =
            |name: &Path| name.iter().map(OsStr::as_encoded_bytes).collect::<Vec<&[u8]>>().join(&b'/');
        let text = |file: &File| System::THIS.plain_text(file.content.clone());
        digest::of_parts(self.0.iter().flat_map(|(name, file)| [with_slashes(name), text(file)]))
    }

    /// Gives a folder in the cache with these files, as `finish` has left it. `purpose` tells one `finish` from another.
    pub(super) fn lay_out(&self, purpose: &str, finish: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
        let cache = Cache::open()?;
        let name = digest::of_parts([purpose, &self.digest()]);
        if let Some(entry) = cache.get(&name) {
            return Ok(entry.join(FOLDER));
        }
        let draft = cache.draft()?;
        let folder = draft.path().join(FOLDER);
        for (name, file) in &self.0 {
            let copy = folder.join(name);
            store::write(&copy, &file.content)?;
            if is_executable(&file.original) {
                make_executable(&copy).map_err(|error| cannot_write(&copy, error))?;
            }
        }
        finish(&folder)?;
        Ok(cache.publish(draft, &name)?.join(FOLDER))
    }
}
