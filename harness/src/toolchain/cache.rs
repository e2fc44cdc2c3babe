//! The build cache: folders that are named by a digest, appear whole, and never change.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use etcetera::BaseStrategy;
use tempfile::TempDir;

use crate::model::error::{Result, cannot_write};
use crate::os;

const KEPT_UNUSED: Duration = Duration::from_secs(30 * 24 * 3600);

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
        Ok(Self(builds))
    }

    pub(super) fn path(&self, name: &str) -> PathBuf {
        self.0.join(name)
    }

    /// The entry, marked as used, if it exists.
    pub(super) fn get(&self, name: &str) -> Option<PathBuf> {
        let path = self.path(name);
        // Failing to mark it only means an earlier rebuild.
        let _ = File::open(&path).ok()?.set_modified(SystemTime::now());
        Some(path)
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
        let path = self.path(name);
        match fs::rename(draft.path(), &path) {
            Err(error) if !path.is_dir() => Err(cannot_write(&path, error)),
            _ => Ok(path),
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
