//! The build cache: folders that are named by a digest, appear whole, and are checked before each use.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fs::{self};
use std::path::{Path, PathBuf};
use std::time::Duration;

use etcetera::BaseStrategy;
use tempfile::TempDir;

use crate::model::digest;
use crate::model::error::{Result, cannot_write};
use crate::model::limits::MB;
use crate::{os, store};

const KEPT_UNUSED: Duration = Duration::from_secs(30 * 24 * 3600);
/// In each entry: what its files were when it was published.
const SEAL: &str = "seal.json";
/// Reading a precompiled header would take a good part of the time that it saves, so its size and time must do.
const MOST_DIGESTED_BYTES: u64 = 32 * MB;

pub(super) struct Cache(PathBuf);

impl Cache {
    pub(super) fn open() -> Result<Self> {
        let named = std::env::var_os("BANRYE_CACHE").filter(|path| !path.is_empty()).map(PathBuf::from);
        let usual = || etcetera::choose_base_strategy().ok().map(|base| base.cache_dir().join("banrye"));
        let usable = |root: &PathBuf| {
            let builds = root.join("builds");
            fs::create_dir_all(&builds).is_ok() && os::files::is_writable(&builds)
        };
        let root = match named.or_else(usual).filter(usable) {
            Some(root) => root,
            None => private_temporary_folder()?,
        };
        let builds = std::path::absolute(root.join("builds")).map_err(|error| cannot_write(&root, error))?;
        fs::create_dir_all(&builds).map_err(|error| cannot_write(&builds, error))?;
        Ok(Self(os::files::name_for_programs(&builds)))
    }

    /// The entry, if it exists and is undamaged.
    pub(super) fn get(&self, name: &str) -> Option<PathBuf> {
        self.mark_used(name).filter(|path| is_intact(path))
    }

    /// A loose file, which its reader must check.
    pub(super) fn read(&self, name: &str) -> Option<Vec<u8>> {
        fs::read(self.mark_used(name)?).ok()
    }

    pub(super) fn write(&self, name: &str, content: &[u8]) -> Result<()> {
        store::write(&self.0.join(name), content)
    }

    fn mark_used(&self, name: &str) -> Option<PathBuf> {
        let path = self.0.join(name);
        // Failing to mark it only means an earlier rebuild.
        (os::files::touch(&path).is_ok() || path.exists()).then_some(path)
    }

    /// An empty folder to build in.
    pub(super) fn draft(&self) -> Result<TempDir> {
        self.drop_unused();
        tempfile::Builder::new()
            .prefix("draft-")
            .tempdir_in(&self.0)
            .map_err(|error| cannot_write(&self.0, error))
    }

    /// If another process has published the same entry meanwhile, that one serves as well.
    pub(super) fn publish(&self, draft: TempDir, name: &str) -> Result<PathBuf> {
        seal(draft.path())?;
        let path = self.0.join(name);
        if !path.exists() && os::files::rename(draft.path(), &path).is_ok() || is_intact(&path) {
            return Ok(path);
        }
        // The damaged entry leaves in one step, and is removed with this folder.
        let bin = self.draft()?;
        let _ = os::files::rename(&path, &bin.path().join(name));
        match os::files::rename(draft.path(), &path) {
            Err(error) if !is_intact(&path) => Err(cannot_write(&path, error)),
            _ => Ok(path),
        }
    }

    /// Of the entries that have a file of this name, removes all but `count`.
    pub(super) fn keep_last_used(&self, file: &str, count: usize) {
        let entries = fs::read_dir(&self.0).into_iter().flatten().flatten().map(|entry| entry.path());
        let mut entries: Vec<PathBuf> = entries.filter(|path| path.join(file).exists()).collect();
        entries.sort_by_cached_key(|path| Reverse(path.metadata().and_then(|entry| entry.modified()).ok()));
        for path in entries.iter().skip(count) {
            // What cannot be removed now is tried again the next time.
            let _ = fs::remove_dir_all(path);
        }
    }

    fn drop_unused(&self) {
        let is_old = |path: &Path| {
            path.metadata()
                .and_then(|file| file.modified())
                .is_ok_and(|time| time.elapsed().is_ok_and(|age| age > KEPT_UNUSED))
        };
        for path in fs::read_dir(&self.0)
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.path())
            .filter(|path| is_old(path))
        {
            // What cannot be removed now is tried again at the next build.
            let _ = fs::remove_dir_all(&path).or_else(|_| fs::remove_file(&path));
        }
    }
}

/// Keeps a file that a finding names, for as long as an unused build is kept.
pub(crate) fn keep_in_cache(name: &str, content: &[u8]) -> Result<PathBuf> {
    let cache = Cache::open()?;
    cache.write(name, content)?;
    Ok(cache.0.join(name))
}

fn seal(folder: &Path) -> Result<()> {
    let mut states = BTreeMap::new();
    for path in files_below(folder) {
        states.insert(path.strip_prefix(folder).unwrap_or(&path).to_owned(), state_of(&path));
    }
    let text = serde_json::to_vec(&states).map_err(|error| cannot_write(folder, error))?;
    store::write(&folder.join(SEAL), &text)
}

fn is_intact(folder: &Path) -> bool {
    let text = fs::read(folder.join(SEAL)).unwrap_or_default();
    let states: BTreeMap<PathBuf, Option<String>> = serde_json::from_slice(&text).unwrap_or_default();
    !states.is_empty() && states.iter().all(|(name, state)| state_of(&folder.join(name)) == *state)
}

fn state_of(path: &Path) -> Option<String> {
    let kind = if os::files::is_executable(path) { "executable" } else { "plain" };
    let file = path.metadata().ok()?;
    let content = if file.len() > MOST_DIGESTED_BYTES {
        os::files::stamp(&file)
    } else {
        digest::of(&fs::read(path).ok()?)
    };
    Some(format!("{kind} {content}"))
}

/// In order, and without following links to folders.
pub(super) fn files_below(folder: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            files.extend(files_below(&entry.path()));
        } else {
            files.push(entry.path());
        }
    }
    files.sort();
    files
}

/// For a machine without a writable home. Programs are run from here, so it must be this user's own.
fn private_temporary_folder() -> Result<PathBuf> {
    let root = os::files::user_s_temporary_folder("banrye-cache");
    let is_own = os::files::create_private_folder(&root).map_err(|error| cannot_write(&root, error))?;
    if !is_own {
        return Err(cannot_write(
            &root,
            "it belongs to another user; set BANRYE_CACHE to a folder of your own",
        ));
    }
    Ok(root)
}
