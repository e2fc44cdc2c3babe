//! Finds a problem's files in a folder.

use std::path::{Path, PathBuf};

use super::LoadError;
use crate::model::error::{Result, cannot_read};
use crate::model::limits::MB;
use crate::os::files::is_executable;
use crate::store::read_at_most;
use crate::toolchain::Languages;

/// Settings and descriptions are written by hand.
const MAX_SETTINGS_BYTES: u64 = MB;

/// `gen.py` and not `./gen.py`, for the folder that the user is in.
pub(super) fn inside(folder: &Path, name: impl AsRef<Path>) -> PathBuf {
    if folder == Path::new(".") { name.as_ref().to_owned() } else { folder.join(name) }
}

/// A small text file in any usual encoding, if it exists.
pub(super) fn text_of(path: &Path) -> Result<Option<String>> {
    if !path.exists() {
        return Ok(None);
    }
    Ok(Some(generator::decode(&read_at_most(path, MAX_SETTINGS_BYTES)?)))
}

/// The files that lie directly in a folder, in order.
pub(super) fn files_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = std::fs::read_dir(folder).map_err(|error| cannot_read(folder, error))?;
    let mut files: Vec<PathBuf> = entries.flatten().map(|entry| inside(folder, entry.file_name())).collect();
    files.retain(|path| path.is_file());
    files.sort();
    Ok(files)
}

/// Those of them that are in a known language.
pub(super) fn sources_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let languages = Languages::load()?;
    let mut files = files_in(folder)?;
    files.retain(|path| languages.claims(path));
    Ok(files)
}

/// The program with the first of these stems that the folder has. A source wins over an executable.
pub(super) fn find_program(folder: &Path, stems: &[impl AsRef<str>]) -> Result<Option<PathBuf>> {
    let languages = Languages::load()?;
    let files = files_in(folder)?;
    for stem in stems.iter().map(AsRef::as_ref) {
        let named =
            files.iter().filter(|path| path.file_stem().is_some_and(|own| own.eq_ignore_ascii_case(stem)));
        let (sources, others): (Vec<&PathBuf>, Vec<&PathBuf>) =
            named.partition(|path| languages.claims(path));
        match sources[..] {
            [first, second, ..] => return Err(LoadError::Ambiguous(first.clone(), second.clone()).into()),
            [source] => return Ok(Some(source.clone())),
            [] => {}
        }
        if let Some(executable) = others.into_iter().find(|path| is_executable(path)) {
            return Ok(Some(executable.clone()));
        }
    }
    Ok(None)
}
