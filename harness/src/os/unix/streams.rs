//! The files that stand for standard streams.

use std::fs::File;
use std::io::{self, Seek};
use std::os::unix::fs::FileExt;
use std::path::Path;

use rustix::fs::OFlags;

use super::back_end::BACK_END;

pub(in crate::os) fn new_input(scratch: &Path) -> io::Result<File> {
    BACK_END.stream_file(scratch)
}

pub(in crate::os) fn new_output(scratch: &Path) -> io::Result<File> {
    let file = BACK_END.stream_file(scratch)?;
    rustix::fs::fcntl_setfl(&file, OFlags::APPEND)?;
    Ok(file)
}

/// For an input, which is then read from its start.
pub(in crate::os) fn replace(mut file: &File, content: &[u8]) -> io::Result<()> {
    file.write_all_at(content, 0)?;
    file.set_len(content.len() as u64)?;
    file.rewind()
}

/// For an output.
pub(in crate::os) fn empty(file: &File) -> io::Result<()> {
    file.set_len(0)
}

pub(in crate::os) fn read_at(file: &File, bytes: &mut [u8], start: u64) -> io::Result<()> {
    file.read_exact_at(bytes, start)
}

/// Frees the start of a file, and keeps its length. Where that cannot be done, the limit on output bounds the cost.
#[cfg_attr(not(target_os = "linux"), expect(unused_variables))]
pub(in crate::os) fn discard_start(file: &File, bytes: u64) {
    #[cfg(target_os = "linux")]
    {
        use rustix::fs::FallocateFlags;
        let _ = rustix::fs::fallocate(file, FallocateFlags::PUNCH_HOLE | FallocateFlags::KEEP_SIZE, 0, bytes);
    }
}
