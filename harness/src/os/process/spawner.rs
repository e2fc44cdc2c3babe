//! The harness's end of a helper process, with the program's streams and its scratch folder.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Seek, Write};
use std::net::Shutdown;
use std::ops::Range;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, RawFd};
use std::os::unix::fs::FileExt;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::OFlags;
use tempfile::TempDir;

use super::orders::{self, Streams};
use super::shortage::{Evidence, HardLimits, Shortage};
use super::{End, Lifetime, Order, ProcessError, Reply, Request, STDERR_KEPT_BYTES, Usage, helper};
use crate::model::error::{AnyError, Interrupted, Result, cannot_write};
use crate::model::limits::Limits;
use crate::os::{linux, posix};

/// Programs run this deep in the scratch folder, so that `../../input.txt` is still inside it.
const WORKING_FOLDER: &str = "a/b/work";
/// How soon a cancelled run is noticed.
const CANCEL_POLL: Duration = Duration::from_millis(20);
/// Holds the few lines of a runtime that cannot start.
const START_UP_MESSAGE_BYTES: u64 = 1024;

pub(crate) struct Spawner {
    helper: Child,
    socket: BufReader<UnixStream>,
    stdin: File,
    stdout: File,
    stderr: File,
    folder: PathBuf,
    scratch: TempDir,
    hard_limits: HardLimits,
}

impl Spawner {
    pub(crate) fn new() -> Result<Self> {
        Self::passing(&[])
    }

    /// Starts a helper. Its programs inherit the `passed` descriptors.
    pub(super) fn passing(passed: &[RawFd]) -> Result<Self> {
        posix::allow_most_descriptors();
        let scratch = tempfile::Builder::new().prefix("banrye-").tempdir();
        let scratch = scratch.map_err(|error| cannot_write(&std::env::temp_dir(), error))?;
        Self::start_helper(scratch, passed).map_err(lost)
    }

    fn start_helper(scratch: TempDir, passed: &[RawFd]) -> io::Result<Self> {
        let folder = scratch.path().join(WORKING_FOLDER);
        fs::create_dir_all(&folder)?;
        let [stdin, stdout, stderr] =
            [linux::memory_file("stdin")?, linux::memory_file("stdout")?, linux::memory_file("stderr")?];
        for output in [&stdout, &stderr] {
            rustix::fs::fcntl_setfl(output, OFlags::APPEND)?;
        }
        let (ours, theirs) = UnixStream::pair()?;
        let mut command = Command::new(linux::OWN_EXECUTABLE);
        command.arg0("banrye").arg(helper::ARGUMENT).arg(theirs.as_raw_fd().to_string()).arg(scratch.path());
        command.stdin(stdin.try_clone()?).stdout(stdout.try_clone()?).stderr(stderr.try_clone()?);
        posix::lift_soft_limits(&mut command);
        posix::inherit(command.current_dir(&folder), [passed, &[theirs.as_raw_fd()]].concat());
        Ok(Self {
            helper: command.spawn()?,
            socket: BufReader::new(ours),
            stdin,
            stdout,
            stderr,
            folder,
            scratch,
            hard_limits: HardLimits::of_this_process(),
        })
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
        let mut reset = || -> io::Result<()> {
            self.stdin.write_all_at(input, 0)?;
            self.stdin.set_len(input.len() as u64)?;
            self.stdin.rewind()?;
            self.stdout.set_len(0)?;
            self.stderr.set_len(0)?;
            for entry in fs::read_dir(&self.folder)? {
                let path = entry?.path();
                fs::remove_file(&path).or_else(|_| fs::remove_dir_all(&path))?;
            }
            Ok(())
        };
        reset().map_err(|error| match error.kind() {
            io::ErrorKind::FileTooLarge => ProcessError::InputTooLarge(input.len()).into(),
            _ => lost(error),
        })
    }

    /// Starts a program without waiting for it.
    pub(super) fn start(&mut self, request: Request, lifetime: Lifetime) -> Result<()> {
        self.socket.get_ref().write_all(&order_line(request, lifetime)?).map_err(lost)
    }

    /// As `start`, with these in place of its standard input and output.
    pub(super) fn start_on(&mut self, request: Request, streams: &Streams) -> Result<()> {
        let line = order_line(request, Lifetime::OneDialogue)?;
        orders::send_with_streams(self.socket.get_ref(), &line, streams).map_err(lost)
    }

    /// Runs a program to its end, or until `cancelled` says so.
    pub(crate) fn run(&mut self, request: Request, cancelled: impl Fn() -> bool) -> Result<Usage> {
        self.start(request.clone(), Lifetime::OneRun)?;
        while wait_readable([self.ending()], CANCEL_POLL).is_none() {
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
        match self.reply()? {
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
        self.socket.get_ref().write_all(b"\n").map_err(lost)?;
        Ok(match self.reply()? {
            Some(Reply::Ended(usage, _)) => usage,
            _ => Usage::unmeasured(End::Exited(0)),
        })
    }

    fn reply(&mut self) -> Result<Option<Reply>> {
        let mut line = String::new();
        self.socket.read_line(&mut line).map_err(lost)?;
        Ok(serde_json::from_str(&line).ok())
    }

    pub(super) fn helper_pid(&self) -> i32 {
        self.helper.id() as i32
    }

    /// The hard limit that probably spoiled the last run.
    fn shortage(&self, program: &OsStr, limits: Limits, usage: Usage) -> Result<Option<Shortage>> {
        let messages = match usage.end {
            End::Exited(0) | End::Over(_) => Vec::new(),
            // A JVM that cannot start says so on standard output.
            _ => [self.stderr()?, self.stdout(START_UP_MESSAGE_BYTES)?].concat(),
        };
        let length = |file: &File| file.metadata().map(|metadata| metadata.len()).map_err(lost);
        let name = Path::new(program).file_name().unwrap_or_default();
        Ok(self.hard_limits.blame(&Evidence {
            limits,
            usage,
            messages: &String::from_utf8_lossy(&messages),
            stream_bytes: length(&self.stdout)?.max(length(&self.stderr)?),
            is_pypy: name.as_encoded_bytes().starts_with(b"pypy"),
        }))
    }

    /// At most the first `most` bytes of standard output.
    pub(crate) fn stdout(&self, most: u64) -> Result<Vec<u8>> {
        read_part(&self.stdout, |length| 0..length.min(most)).map_err(lost)
    }

    pub(crate) fn stdin_was_read(&self) -> bool {
        (&self.stdin).stream_position().is_ok_and(|position| position > 0)
    }

    /// The end of standard error.
    pub(crate) fn stderr(&self) -> Result<Vec<u8>> {
        read_part(&self.stderr, |length| length.saturating_sub(STDERR_KEPT_BYTES)..length).map_err(lost)
    }

    /// Readable once the started program has ended.
    pub(super) fn ending(&self) -> BorrowedFd<'_> {
        self.socket.get_ref().as_fd()
    }
}

impl Drop for Spawner {
    fn drop(&mut self) {
        // Either fails only if the helper is gone already.
        let _ = self.socket.get_ref().shutdown(Shutdown::Both);
        let _ = self.helper.wait();
    }
}

fn order_line(request: Request, lifetime: Lifetime) -> Result<Vec<u8>> {
    let mut line = serde_json::to_vec(&Order { request, lifetime }).map_err(ProcessError::NotUtf8)?;
    line.push(b'\n');
    Ok(line)
}

/// `part` chooses the bytes, given the file's length.
fn read_part(file: &File, part: impl Fn(u64) -> Range<u64>) -> io::Result<Vec<u8>> {
    let Range { start, end } = part(file.metadata()?.len());
    let mut bytes = vec![0; (end - start) as usize];
    file.read_exact_at(&mut bytes, start)?;
    Ok(bytes)
}

/// Which descriptor can be read first, if any can before the time is up.
pub(super) fn wait_readable<const N: usize>(
    descriptors: [BorrowedFd; N],
    timeout: Duration,
) -> Option<usize> {
    let mut waited = descriptors.map(|descriptor| PollFd::from_borrowed_fd(descriptor, PollFlags::IN));
    poll(&mut waited, Some(&Timespec::try_from(timeout).ok()?)).ok()?;
    waited.iter().position(|descriptor| !descriptor.revents().is_empty())
}

pub(super) fn lost(cause: io::Error) -> AnyError {
    ProcessError::from(cause).into()
}
