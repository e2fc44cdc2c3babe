//! What the standard library cannot do with files in the same way on every system.

use std::fs::{self, File, Metadata};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, UNIX_EPOCH};

pub(crate) use super::system::files::{
    create_private_folder, is_executable, is_writable, link, make_executable, name_for_programs, new_file_in,
    standard_input, touch, try_lock, user_s_temporary_folder,
};
use super::system::files::{executable_names, may_pass};

/// A virus scanner, an indexer or a reader holds a file for a moment. These pauses add up to 4 s.
const PAUSES_MS: [u64; 12] = [1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048];

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Lock {
    Exclusive,
    Shared,
}

/// The absolute path of a command. Links are kept, since a proxy acts on the name that it is called by.
pub(crate) fn find_executable(name: &str) -> Option<PathBuf> {
    let folders: Vec<PathBuf> = if name.contains(std::path::is_separator) {
        vec![PathBuf::new()]
    } else {
        std::env::split_paths(&std::env::var_os("PATH")?).collect()
    };
    let names = executable_names(name);
    let mut candidates = folders.iter().flat_map(|folder| names.iter().map(|name| folder.join(name)));
    std::path::absolute(candidates.find(|path| is_executable(path))?).ok()
}

/// Absolute and without links. On Windows it has the usual form, which compilers take and other paths start with.
pub(crate) fn real_path(path: impl AsRef<Path>) -> io::Result<PathBuf> {
    dunce::canonicalize(path)
}

/// Changes whenever the file's content does.
pub(crate) fn stamp(file: &Metadata) -> String {
    let age = file.modified().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok()).unwrap_or_default();
    format!("{} {}.{}", file.len(), age.as_secs(), age.subsec_nanos())
}

/// Replaces `to` in one step.
pub(crate) fn rename(from: &Path, to: &Path) -> io::Result<()> {
    patiently(|| fs::rename(from, to))
}

/// Removes a file, or a folder with all that it holds.
pub(crate) fn remove(path: &Path) -> io::Result<()> {
    let is_folder = path.symlink_metadata()?.is_dir();
    patiently(|| if is_folder { fs::remove_dir_all(path) } else { fs::remove_file(path) })
}

/// Windows refuses to replace or remove a file that another program has open.
fn patiently(change: impl Fn() -> io::Result<()>) -> io::Result<()> {
    for pause_ms in PAUSES_MS {
        match change() {
            Err(error) if may_pass(&error) => std::thread::sleep(Duration::from_millis(pause_ms)),
            result => return result,
        }
    }
    change()
}

/// Maps a regular file, which is much cheaper than reading a full-size input.
pub(crate) fn map(file: &File) -> io::Result<impl AsRef<[u8]> + use<>> {
    // SAFETY: the map is read once and at once. A file that is cut short meanwhile ends the process.
    unsafe { memmap2::MmapOptions::new().populate().map(file) }
}
