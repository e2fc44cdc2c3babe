//! A package's folder. A package is somebody else's work, so no path in it is followed out of it or in a circle.

use std::path::{Path, PathBuf};

use crate::load::files::{inside, text_of};
use crate::model::error::{Cause, Class, Result, cannot_read};
use crate::os::files::real_path;

/// Test groups nest three or four deep.
const MOST_DEPTH: usize = 16;
/// The largest packages have a few thousand files.
const MOST_FILES: usize = 100_000;

#[derive(Debug, thiserror::Error)]
enum PathError {
    #[error("{} leads out of the package, to {}; copy what it needs into the package", .path.display(), .real.display())]
    Leaves { path: PathBuf, real: PathBuf },
    #[error("{} is a link to a folder around it, and so a loop", .0.display())]
    Loops(PathBuf),
    #[error("{} has more than {MOST_FILES} files, or folders more than {MOST_DEPTH} deep", .0.display())]
    TooLarge(PathBuf),
}

impl Cause for PathError {
    fn class(&self) -> Class {
        Class::Start
    }
}

pub(in crate::load) struct Root {
    /// As the user wrote it. Every path that this gives starts so.
    pub(in crate::load) folder: PathBuf,
    real: PathBuf,
}

impl Root {
    pub(in crate::load) fn new(folder: &Path) -> Result<Self> {
        let real = real_path(folder).map_err(|error| cannot_read(folder, error))?;
        Ok(Self { folder: folder.to_owned(), real })
    }

    /// The path of something that the package may have.
    pub(in crate::load) fn find(&self, name: impl AsRef<Path>) -> Result<Option<PathBuf>> {
        let path = inside(&self.folder, name);
        if path.symlink_metadata().is_err() {
            return Ok(None);
        }
        self.require_inside(&path)?;
        Ok(Some(path))
    }

    /// The path of something that the package must have.
    pub(in crate::load) fn require(&self, name: impl AsRef<Path>) -> Result<PathBuf> {
        let path = inside(&self.folder, name);
        self.require_inside(&path)?;
        Ok(path)
    }

    /// A small text file in any usual encoding, with its path.
    pub(in crate::load) fn text(&self, name: impl AsRef<Path>) -> Result<Option<(PathBuf, String)>> {
        let Some(path) = self.find(name)? else { return Ok(None) };
        Ok(text_of(&path)?.map(|text| (path, text)))
    }

    /// The files and folders in a folder that this has given, in order and without hidden ones.
    pub(in crate::load) fn entries(&self, folder: &Path) -> Result<Vec<PathBuf>> {
        let mut paths = Vec::new();
        for entry in
            std::fs::read_dir(folder).map_err(|error| cannot_read(folder, error))?.take(MOST_FILES + 1)
        {
            let name = entry.map_err(|error| cannot_read(folder, error))?.file_name();
            if !name.as_encoded_bytes().starts_with(b".") {
                paths.push(inside(folder, name));
            }
        }
        if paths.len() > MOST_FILES {
            return Err(PathError::TooLarge(folder.to_owned()).into());
        }
        paths.sort();
        for path in paths.iter().filter(|path| path.is_symlink()) {
            let real = self.require_inside(path)?;
            if real_path(folder).is_ok_and(|around| around.starts_with(real)) {
                return Err(PathError::Loops(path.clone()).into());
            }
        }
        Ok(paths)
    }

    /// The files in a folder that this has given, at any depth and in order.
    pub(in crate::load) fn files_under(&self, folder: &Path) -> Result<Vec<PathBuf>> {
        let mut files = Vec::new();
        let mut seen = 0;
        let mut unread = vec![(folder.to_owned(), 0)];
        while let Some((inner, depth)) = unread.pop() {
            let entries = self.entries(&inner)?;
            seen += entries.len();
            if depth > MOST_DEPTH || seen > MOST_FILES {
                return Err(PathError::TooLarge(folder.to_owned()).into());
            }
            for path in entries {
                if path.is_dir() {
                    unread.push((path, depth + 1));
                } else if path.is_file() {
                    files.push(path);
                }
            }
        }
        files.sort();
        Ok(files)
    }

    /// Gives where the path really is.
    fn require_inside(&self, path: &Path) -> Result<PathBuf> {
        let real = real_path(path).map_err(|error| cannot_read(path, error))?;
        if !real.starts_with(&self.real) {
            return Err(PathError::Leaves { path: path.to_owned(), real }.into());
        }
        Ok(real)
    }
}
