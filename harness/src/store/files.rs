//! Atomic writes and bounded reads, which the rest of the store is built on.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;

use super::StoreError;
use crate::model::error::{Result, cannot_read, cannot_write};
use crate::model::limits::MB;
use crate::model::show;
use crate::os;

/// Marks a file that is still being written. Readers skip it, as they do every name with a leading dot.
pub(super) const DRAFT_PREFIX: &str = ".draft-";
/// Far above any journal, which holds a bounded number of findings.
const MAX_JSON_BYTES: u64 = 64 * MB;
/// A case lies at most this many new folders deep, as in `run/corpus/problem`.
const MAX_NEW_FOLDERS: usize = 3;

/// Replaces the file in one step, and returns once it would survive a power cut.
pub(crate) fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let folder = folder_of(path);
    let write = || -> io::Result<()> {
        create_folder(folder)?;
        let mut draft = os::files::new_file_in(folder, DRAFT_PREFIX)?;
        draft.as_file_mut().write_all(bytes)?;
        draft.as_file().sync_all()?;
        let mut draft = draft.into_temp_path();
        os::files::rename(&draft, path)?;
        draft.disable_cleanup(true);
        sync_folder(folder)
    };
    // The draft's name would only confuse, so the error is cut down to its kind where it has one.
    write()
        .map_err(|error| cannot_write(path, error.to_string().split(" at path ").next().unwrap_or_default()))
}

/// `.` for a bare name.
pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn create_folder(folder: &Path) -> io::Result<()> {
    if folder.is_dir() {
        return Ok(());
    }
    fs::create_dir_all(folder)?;
    folder
        .ancestors()
        .skip(1)
        .take(MAX_NEW_FOLDERS)
        .filter(|parent| parent.is_dir())
        .try_for_each(sync_folder)
}

/// Some file systems cannot sync a folder, and some folders cannot be opened. Neither is a failed write.
fn sync_folder(folder: &Path) -> io::Result<()> {
    match File::open(folder).and_then(|folder| folder.sync_all()) {
        Err(error)
            if matches!(
                error.kind(),
                io::ErrorKind::InvalidInput | io::ErrorKind::Unsupported | io::ErrorKind::PermissionDenied
            ) =>
        {
            Ok(())
        }
        result => result,
    }
}

pub(super) fn write_json(path: &Path, value: &impl serde::Serialize) -> Result<()> {
    let json = serde_json::to_string_pretty(value).map_err(|error| cannot_write(path, error))?;
    write(path, (json + "\n").as_bytes())
}

/// Reads a JSON file whose `format` must be one that this release knows.
pub(super) fn read_json<T: DeserializeOwned>(path: &Path, newest_format: u64) -> Result<T> {
    let damaged = |cause: serde_json::Error| StoreError::Damaged { path: path.to_owned(), cause };
    let text = generator::decode(&read_at_most(path, MAX_JSON_BYTES)?);
    let value: serde_json::Value = serde_json::from_str(&text).map_err(damaged)?;
    match value.get("format").and_then(serde_json::Value::as_u64) {
        Some(format) if format > newest_format => {
            Err(StoreError::LaterFormat { path: path.to_owned(), format }.into())
        }
        _ => Ok(serde_json::from_value(value).map_err(damaged)?),
    }
}

pub(crate) fn read_at_most(path: &Path, most: u64) -> Result<Vec<u8>> {
    read_open(&File::open(path).map_err(|error| cannot_read(path, error))?, path, most)
}

/// Refuses a file that is too large without reading it, and a stream as soon as it is.
pub(crate) fn read_open(file: &File, path: &Path, most: u64) -> Result<Vec<u8>> {
    let too_large = || cannot_read(path, format!("it is larger than {}", show::bytes(most)));
    let length = file.metadata().map_or(0, |file| file.len());
    if length > most {
        return Err(too_large());
    }
    let mut bytes = Vec::with_capacity(length as usize);
    file.take(most + 1).read_to_end(&mut bytes).map_err(|error| cannot_read(path, error))?;
    if bytes.len() as u64 > most { Err(too_large()) } else { Ok(bytes) }
}

/// A folder's entries in order, without hidden ones. A folder that does not exist has none.
pub(super) fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let listing = match fs::read_dir(folder) {
        Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => {
            return Ok(Vec::new());
        }
        listing => listing.and_then(Iterator::collect::<io::Result<Vec<fs::DirEntry>>>),
    };
    let visible = listing
        .map_err(|error| cannot_read(folder, error))?
        .into_iter()
        .filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    let mut paths: Vec<PathBuf> = visible.map(|entry| entry.path()).collect();
    paths.sort();
    Ok(paths)
}

pub(super) fn inputs_in(folder: &Path) -> Result<Vec<PathBuf>> {
    Ok(entries(folder)?
        .into_iter()
        .filter(|path| path.extension().is_some_and(|extension| extension == "in"))
        .collect())
}
