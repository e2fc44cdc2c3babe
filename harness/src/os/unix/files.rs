//! Permissions, owners, links and locks.

use std::fs::{self, File, Permissions, TryLockError};
use std::io;
use std::os::fd::AsFd;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use tempfile::NamedTempFile;

use crate::os::files::Lock;

const ANYONE_MAY_EXECUTE: u32 = 0o111;
const ANYONE_MAY_READ_AND_WRITE: u32 = 0o666;
const ONLY_THE_OWNER: u32 = 0o700;

pub(crate) fn is_executable(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.is_file() && file.mode() & ANYONE_MAY_EXECUTE != 0)
}

pub(crate) fn make_executable(path: &Path) -> io::Result<()> {
    const OWNER_MAY_EXECUTE: u32 = 0o100;
    let mode = path.metadata()?.permissions().mode();
    fs::set_permissions(path, Permissions::from_mode(mode | OWNER_MAY_EXECUTE))
}

/// The files that a command's name may stand for.
pub(in crate::os) fn executable_names(name: &str) -> Vec<String> {
    vec![name.to_owned()]
}

pub(crate) fn is_writable(folder: &Path) -> bool {
    rustix::fs::access(folder, rustix::fs::Access::WRITE_OK).is_ok()
}

/// A path in the form that any program can open. Here that is every form.
pub(crate) fn name_for_programs(path: &Path) -> PathBuf {
    path.to_owned()
}

/// A file with a new name and the permissions of any other. A temporary file would stay private.
pub(crate) fn new_file_in(folder: &Path, prefix: &str) -> io::Result<NamedTempFile> {
    let permissions = Permissions::from_mode(ANYONE_MAY_READ_AND_WRITE);
    tempfile::Builder::new().prefix(prefix).permissions(permissions).tempfile_in(folder)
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

/// Makes now the time of a file's or a folder's last change.
pub(crate) fn touch(path: &Path) -> io::Result<()> {
    File::open(path)?.set_modified(SystemTime::now())
}

/// The lock ends with the file's closing, and keeps nobody from reading or removing the file.
pub(crate) fn try_lock(file: &File, lock: Lock) -> Result<(), TryLockError> {
    match lock {
        Lock::Exclusive => file.try_lock(),
        Lock::Shared => file.try_lock_shared(),
    }
}

/// Whether a change to a file that has failed so may succeed a moment later.
pub(in crate::os) fn may_pass(_: &io::Error) -> bool {
    false
}

/// Standard input as a file, so that it can be measured and mapped where it is one.
pub(crate) fn standard_input() -> io::Result<File> {
    io::stdin().as_fd().try_clone_to_owned().map(File::from)
}
