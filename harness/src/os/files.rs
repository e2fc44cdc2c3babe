//! What the standard library cannot say about files on every system: permissions, owners and mapping.

use std::fs::{self, File, Metadata, Permissions};
use std::io;
use std::os::fd::AsFd;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

const ANYONE_MAY_EXECUTE: u32 = 0o111;
const ANYONE_MAY_READ_AND_WRITE: u32 = 0o666;
const ONLY_THE_OWNER: u32 = 0o700;

pub(crate) fn is_executable(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.is_file() && file.mode() & ANYONE_MAY_EXECUTE != 0)
}

pub(crate) fn make_executable(path: &Path) -> io::Result<()> {
    const OWNER_MAY_EXECUTE: u32 = 0o100;
    let mode = path.metadata()?.permissions().mode();
    std::fs::set_permissions(path, Permissions::from_mode(mode | OWNER_MAY_EXECUTE))
}

pub(crate) fn is_writable(path: &Path) -> bool {
    rustix::fs::access(path, rustix::fs::Access::WRITE_OK).is_ok()
}

/// The absolute path of a command. Links are kept, since a proxy acts on the name that it is called by.
pub(crate) fn find_executable(name: &str) -> Option<PathBuf> {
    let candidates: Vec<PathBuf> = if name.contains('/') {
        vec![name.into()]
    } else {
        std::env::split_paths(&std::env::var_os("PATH")?).map(|folder| folder.join(name)).collect()
    };
    std::path::absolute(candidates.into_iter().find(|path| is_executable(path))?).ok()
}

/// What a new file gets before the user's mask. A temporary file would otherwise stay private.
pub(crate) fn usual_permissions() -> Permissions {
    Permissions::from_mode(ANYONE_MAY_READ_AND_WRITE)
}

/// Changes whenever the file's content does.
pub(crate) fn stamp(file: &Metadata) -> String {
    format!("{} {}.{}", file.len(), file.mtime(), file.mtime_nsec())
}

/// A folder in the shared temporary one, whose name is this user's own.
pub(crate) fn user_s_temporary_folder(name: &str) -> PathBuf {
    std::env::temp_dir().join(format!("{name}-{}", rustix::process::geteuid().as_raw()))
}

/// Creates a folder that no other user can enter. Says whether it is this user's, as it may have been there before.
pub(crate) fn create_private_folder(path: &Path) -> io::Result<bool> {
    fs::DirBuilder::new().recursive(true).mode(ONLY_THE_OWNER).create(path)?;
    Ok(path.symlink_metadata().is_ok_and(|folder| folder.uid() == rustix::process::geteuid().as_raw()))
}

/// Makes `link` stand for `target`.
pub(crate) fn link(target: &Path, link: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, link)
}

/// Standard input as a file, so that it can be measured and mapped where it is one.
pub(crate) fn standard_input() -> io::Result<File> {
    io::stdin().as_fd().try_clone_to_owned().map(File::from)
}

/// Maps a regular file, which is much cheaper than reading a full-size input.
pub(crate) fn map(file: &File) -> io::Result<impl AsRef<[u8]> + use<>> {
    // SAFETY: the map is read once and at once. A file that is cut short meanwhile ends the process.
    unsafe { memmap2::MmapOptions::new().populate().map(file) }
}
