//! Executables, short names and locks.

use std::ffi::OsString;
use std::fs::{self, File, TryLockError};
use std::io;
use std::os::windows::ffi::OsStringExt;
use std::os::windows::fs::OpenOptionsExt;
use std::os::windows::io::{AsHandle, AsRawHandle};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use tempfile::NamedTempFile;
use windows_sys::Win32::Foundation::{
    ERROR_ACCESS_DENIED, ERROR_DIR_NOT_EMPTY, ERROR_LOCK_VIOLATION, ERROR_SHARING_VIOLATION, MAX_PATH,
};
use windows_sys::Win32::Storage::FileSystem::{
    FILE_FLAG_BACKUP_SEMANTICS, FILE_WRITE_ATTRIBUTES, GetShortPathNameW, LOCKFILE_EXCLUSIVE_LOCK,
    LOCKFILE_FAIL_IMMEDIATELY, LockFileEx,
};
use windows_sys::Win32::System::IO::OVERLAPPED;

use super::handles::{checked, wide};
use crate::os::files::Lock;

/// Those of `PATHEXT` that can be started without another program's help, in its order.
const EXECUTABLE_EXTENSIONS: [&str; 4] = ["com", "exe", "bat", "cmd"];
/// A lock keeps others from reading what it covers, so it covers one byte far beyond any file's end.
const LOCKED_BYTE_S_UPPER_HALF: u32 = 1 << 30;

fn has_executable_extension(path: &Path) -> bool {
    path.extension()
        .is_some_and(|own| EXECUTABLE_EXTENSIONS.iter().any(|known| own.eq_ignore_ascii_case(known)))
}

/// An app from the Store is an alias that cannot be followed, so only the entry itself is looked at.
pub(crate) fn is_executable(path: &Path) -> bool {
    has_executable_extension(path) && path.symlink_metadata().is_ok_and(|file| !file.is_dir())
}

/// Only the name says so here.
pub(crate) fn make_executable(path: &Path) -> io::Result<()> {
    if has_executable_extension(path) {
        Ok(())
    } else {
        Err(io::Error::other("Windows cannot run such a script"))
    }
}

/// The files that a command's name may stand for.
pub(in crate::os) fn executable_names(name: &str) -> Vec<String> {
    let completed = EXECUTABLE_EXTENSIONS.map(|extension| format!("{name}.{extension}"));
    [name.to_owned()].into_iter().chain(completed).collect()
}

pub(crate) fn is_writable(folder: &Path) -> bool {
    tempfile::tempfile_in(folder).is_ok()
}

/// A path in the form that any program can open: with short names, where it has more than ASCII.
///
/// MinGW, the JVM's launcher and a C program's `main` see only the system's code page, which may lack Hangul.
pub(crate) fn name_for_programs(path: &Path) -> PathBuf {
    if path.as_os_str().is_ascii() {
        return path.to_owned();
    }
    let (long, mut short) = (wide(path), [0; MAX_PATH as usize]);
    // SAFETY: the path ends with a zero, and the room has that length.
    let length = unsafe { GetShortPathNameW(long.as_ptr(), short.as_mut_ptr(), MAX_PATH) } as usize;
    if (1..short.len()).contains(&length) {
        OsString::from_wide(&short[..length]).into()
    } else {
        path.to_owned()
    }
}

/// A file with a new name, and not marked as temporary.
pub(crate) fn new_file_in(folder: &Path, prefix: &str) -> io::Result<NamedTempFile> {
    tempfile::Builder::new().prefix(prefix).make_in(folder, |path| File::create_new(path))
}

/// Each user has a temporary folder of their own.
pub(crate) fn user_s_temporary_folder(name: &str) -> PathBuf {
    std::env::temp_dir().join(name)
}

/// For a folder in the user's temporary one, whose rights it takes.
pub(crate) fn create_private_folder(path: &Path) -> io::Result<bool> {
    fs::create_dir_all(path).map(|()| true)
}

/// Links need a privilege that most users lack.
pub(crate) fn link(_: &Path, _: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

/// Makes now the time of a file's or a folder's last change.
pub(crate) fn touch(path: &Path) -> io::Result<()> {
    // Only with this flag can a folder be opened.
    let opened = File::options()
        .access_mode(FILE_WRITE_ATTRIBUTES)
        .custom_flags(FILE_FLAG_BACKUP_SEMANTICS)
        .open(path)?;
    opened.set_modified(SystemTime::now())
}

/// The lock ends with the file's closing, and keeps nobody from reading or removing the file.
pub(crate) fn try_lock(file: &File, lock: Lock) -> Result<(), TryLockError> {
    let kind = if lock == Lock::Exclusive { LOCKFILE_EXCLUSIVE_LOCK } else { 0 };
    let mut place = OVERLAPPED::default();
    place.Anonymous.Anonymous.OffsetHigh = LOCKED_BYTE_S_UPPER_HALF;
    // SAFETY: the handle is open and not for overlapped use, so the call is done with `place` when it returns.
    let result =
        unsafe { LockFileEx(file.as_raw_handle(), kind | LOCKFILE_FAIL_IMMEDIATELY, 0, 1, 0, &mut place) };
    checked(result).map_err(|error| {
        if is_one_of(&error, &[ERROR_LOCK_VIOLATION]) {
            TryLockError::WouldBlock
        } else {
            TryLockError::Error(error)
        }
    })
}

/// Whether a change to a file that has failed so may succeed a moment later.
pub(in crate::os) fn may_pass(error: &io::Error) -> bool {
    is_one_of(error, &[ERROR_ACCESS_DENIED, ERROR_SHARING_VIOLATION, ERROR_DIR_NOT_EMPTY])
}

fn is_one_of(error: &io::Error, codes: &[u32]) -> bool {
    error.raw_os_error().is_some_and(|code| codes.contains(&(code as u32)))
}

/// Standard input as a file, so that it can be measured and mapped where it is one.
pub(crate) fn standard_input() -> io::Result<File> {
    io::stdin().as_handle().try_clone_to_owned().map(File::from)
}
