//! Runs one program at a time, with its streams and its scratch folder.

use std::ffi::OsStr;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use tempfile::TempDir;

use super::shortage::{Evidence, HardLimits, Shortage};
use super::streams::Streams;
use super::{End, Lifetime, Order, ProcessError, Reply, Request, Usage};
use crate::model::error::{AnyError, Interrupted, Result, cannot_write};
use crate::model::limits::Limits;
use crate::os::files;
use crate::os::system::{self, Keeper, TheirChannel, TheirPipes};

/// Starts the name of each scratch folder.
pub(in crate::os) const SCRATCH_PREFIX: &str = "banrye-";
/// Programs run this deep in the scratch folder, so that `../../input.txt` is still inside it.
const WORKING_FOLDER: &str = "a/b/work";
/// How soon a cancelled run is noticed.
const CANCEL_POLL: Duration = Duration::from_millis(20);
/// Holds the few lines of a runtime that cannot start.
const START_UP_MESSAGE_BYTES: u64 = 1024;

/// The fields are dropped in order, so the programs end before their files go.
pub(crate) struct Spawner {
    pub(super) keeper: Keeper,
    streams: Streams,
    folder: PathBuf,
    scratch: TempDir,
    hard_limits: HardLimits,
}

impl Spawner {
    pub(crate) fn new() -> Result<Self> {
        Self::with_channel(None)
    }

    /// Its programs can reach the `channel`.
    pub(super) fn with_channel(channel: Option<&TheirChannel>) -> Result<Self> {
        system::allow_most_descriptors();
        let temporary = files::name_for_programs(&std::env::temp_dir());
        let scratch = tempfile::Builder::new().prefix(SCRATCH_PREFIX).tempdir_in(&temporary);
        let scratch = scratch.map_err(|error| cannot_write(&temporary, error))?;
        let folder = scratch.path().join(WORKING_FOLDER);
        fs::create_dir_all(&folder).map_err(lost)?;
        let streams = Streams::new(scratch.path()).map_err(lost)?;
        let keeper = Keeper::new(scratch.path(), &folder, &streams, channel).map_err(lost)?;
        Ok(Self { keeper, streams, folder, scratch, hard_limits: system::hard_limits() })
    }

    /// Where programs run.
    pub(crate) fn folder(&self) -> &Path {
        &self.folder
    }

    /// A place for files that are handed to a program by name. It is not cleared between programs.
    pub(crate) fn side_folder(&self) -> PathBuf {
        self.scratch.path().join("files")
    }

    /// Sets the next program's input, and clears what the last one wrote to its streams and its folder.
    pub(crate) fn reset(&mut self, input: &[u8]) -> Result<()> {
        let reset = || -> io::Result<()> {
            self.streams.reset(input)?;
            fs::read_dir(&self.folder)?.try_for_each(|entry| files::remove(&entry?.path()))
        };
        reset().map_err(|error| match error.kind() {
            io::ErrorKind::FileTooLarge => ProcessError::InputTooLarge(input.len()).into(),
            _ => lost(error),
        })
    }

    /// Starts a program without waiting for it.
    pub(super) fn start(&mut self, request: Request, lifetime: Lifetime) -> Result<()> {
        self.keeper.start(Order { request, lifetime }, None).map_err(lost)
    }

    /// As `start`, with these in place of its standard input and output.
    pub(super) fn start_on(&mut self, request: Request, pipes: TheirPipes) -> Result<()> {
        self.keeper.start(Order { request, lifetime: Lifetime::OneDialogue }, Some(pipes)).map_err(lost)
    }

    /// Runs a program to its end, or until `cancelled` says so.
    pub(crate) fn run(&mut self, request: Request, cancelled: impl Fn() -> bool) -> Result<Usage> {
        self.start(request.clone(), Lifetime::OneRun)?;
        while !system::wait(&mut [self.keeper.ending()], CANCEL_POLL).map_err(lost)?.has(0) {
            if cancelled() {
                self.cancel()?;
                return Err(Interrupted.into());
            }
        }
        self.finish(&request)
    }

    /// Waits for the end of the program that was started for `request`.
    pub(super) fn finish(&mut self, request: &Request) -> Result<Usage> {
        let program = request.words.first().cloned().unwrap_or_default();
        match self.keeper.reply().map_err(lost)? {
            Some(Reply::Ended(usage, shown)) => {
                match self.shortage(&program, request.limits, usage)?.or(shown) {
                    Some(shortage) => Err(ProcessError::Short { program, shortage }.into()),
                    None => Ok(usage),
                }
            }
            Some(Reply::NotStarted(cause)) => Err(ProcessError::NotStarted { program, cause }.into()),
            None => Err(lost(io::Error::other("its helper process ended"))),
        }
    }

    /// Ends the started program. Only the time and the memory of what this gives mean anything.
    pub(super) fn cancel(&mut self) -> Result<Usage> {
        self.keeper.cancel().map_err(lost)?;
        Ok(match self.keeper.reply().map_err(lost)? {
            Some(Reply::Ended(usage, _)) => usage,
            _ => Usage::unmeasured(End::Exited(0)),
        })
    }

    /// The hard limit that probably spoiled the last run.
    fn shortage(&self, program: &OsStr, limits: Limits, usage: Usage) -> Result<Option<Shortage>> {
        let program = Path::new(program);
        let (hard_limits, messages) = match usage.end {
            End::Exited(0) | End::Over(_) => (self.hard_limits, Vec::new()),
            // A JVM that cannot start says so on standard output.
            _ => (
                self.hard_limits.of_executable(program),
                [self.stderr()?, self.stdout(START_UP_MESSAGE_BYTES)?].concat(),
            ),
        };
        let [output_bytes, error_bytes] = self.streams.written_bytes();
        Ok(hard_limits.blame(&Evidence {
            limits,
            usage,
            messages: &String::from_utf8_lossy(&messages),
            stream_bytes: output_bytes.max(error_bytes),
            is_pypy: program.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"pypy")),
        }))
    }

    /// At most the first `most` bytes of standard output.
    pub(crate) fn stdout(&self, most: u64) -> Result<Vec<u8>> {
        self.streams.start_of_output(most).map_err(lost)
    }

    pub(crate) fn stdin_was_read(&self) -> bool {
        self.streams.input_was_read()
    }

    /// The end of standard error.
    pub(crate) fn stderr(&self) -> Result<Vec<u8>> {
        self.streams.end_of_errors().map_err(lost)
    }
}

pub(super) fn lost(cause: io::Error) -> AnyError {
    ProcessError::from(cause).into()
}
