//! The files that stand for standard streams. A program shares the harness's position in each.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;

/// Windows keeps a temporary file in memory while it can, and removes it with its last handle.
pub(in crate::os) fn new_input(scratch: &Path) -> io::Result<File> {
    tempfile::tempfile_in(scratch)
}

pub(in crate::os) use new_input as new_output;

/// For an input, which is then read from its start.
pub(in crate::os) fn replace(mut file: &File, content: &[u8]) -> io::Result<()> {
    file.rewind()?;
    file.write_all(content)?;
    file.set_len(content.len() as u64)?;
    file.rewind()
}

/// For an output.
pub(in crate::os) fn empty(mut file: &File) -> io::Result<()> {
    file.set_len(0)?;
    file.rewind()
}

pub(in crate::os) fn read_at(mut file: &File, bytes: &mut [u8], start: u64) -> io::Result<()> {
    file.seek(SeekFrom::Start(start))?;
    file.read_exact(bytes)
}

/// Nothing is freed here. The limit on output bounds the cost.
pub(in crate::os) fn discard_start(_: &File, _: u64) {}
