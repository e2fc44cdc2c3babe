//! The three files that stand for a program's standard streams.

use std::fs::File;
use std::io::{self, Seek};
use std::ops::Range;
use std::path::Path;

use super::STDERR_KEPT_BYTES;
use crate::os::system::streams::{discard_start, empty, new_input, new_output, read_at, replace};

pub(in crate::os) struct Streams {
    pub(in crate::os) input: File,
    pub(in crate::os) output: File,
    pub(in crate::os) errors: File,
}

impl Streams {
    /// They have no names, and are in `scratch` if they cannot be in memory.
    pub(super) fn new(scratch: &Path) -> io::Result<Self> {
        Ok(Self { input: new_input(scratch)?, output: new_output(scratch)?, errors: new_output(scratch)? })
    }

    pub(in crate::os) fn try_clone(&self) -> io::Result<Self> {
        Ok(Self {
            input: self.input.try_clone()?,
            output: self.output.try_clone()?,
            errors: self.errors.try_clone()?,
        })
    }

    pub(super) fn reset(&self, input: &[u8]) -> io::Result<()> {
        replace(&self.input, input)?;
        empty(&self.output)?;
        empty(&self.errors)
    }

    pub(super) fn input_was_read(&self) -> bool {
        (&self.input).stream_position().is_ok_and(|position| position > 0)
    }

    pub(super) fn start_of_output(&self, most: u64) -> io::Result<Vec<u8>> {
        read_part(&self.output, |length| 0..length.min(most))
    }

    pub(super) fn end_of_errors(&self) -> io::Result<Vec<u8>> {
        read_part(&self.errors, |length| length.saturating_sub(STDERR_KEPT_BYTES)..length)
    }

    /// Of standard output and of standard error.
    pub(super) fn written_bytes(&self) -> [u64; 2] {
        [&self.output, &self.errors].map(|file| file.metadata().map_or(0, |file| file.len()))
    }

    /// Frees what will never be read of this many bytes of standard error.
    pub(super) fn discard_old_errors(&self, bytes: u64) {
        if bytes > 2 * STDERR_KEPT_BYTES {
            discard_start(&self.errors, bytes - STDERR_KEPT_BYTES);
        }
    }
}

/// `part` chooses the bytes, given the file's length.
fn read_part(file: &File, part: impl Fn(u64) -> Range<u64>) -> io::Result<Vec<u8>> {
    let Range { start, end } = part(file.metadata()?.len());
    let mut bytes = vec![0; (end - start) as usize];
    read_at(file, &mut bytes, start)?;
    Ok(bytes)
}
