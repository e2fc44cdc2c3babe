//! Starts, limits, measures and reaps programs.
//!
//! The harness never starts a program itself. A child's peak memory starts at its parent's, so a small
//! helper process does it; and since the helper outlives the harness, it can clean up after a SIGKILL.
//! A program's streams are files in memory, not pipes, so that neither side can block the other. Only a dialogue
//! has pipes.

mod dialogue;
mod helper;
mod orders;
mod server;
mod shortage;
mod spawner;
#[cfg(test)]
mod unit_tests;
mod watch;

use std::ffi::OsString;
use std::fmt;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

pub(crate) use dialogue::{Part, Speaker, Turn, converse};
pub(crate) use helper::serve_if_asked;
use serde::{Deserialize, Serialize};
pub(crate) use server::{Server, ServerState};
pub(crate) use spawner::Spawner;

use self::shortage::Shortage;
use super::posix;
use crate::model::error::{Cause, Class};
use crate::model::limits::{Limits, MB};

/// Debug prints on standard error are no fault, so this limit is only for a flood.
pub(crate) const STDERR_LIMIT_BYTES: u64 = 256 * MB;
/// Enough for the first line of Java's longest stack trace.
const STDERR_KEPT_BYTES: u64 = 256 << 10;
/// For the harness's own files, and for whatever it inherited.
const RESERVED_DESCRIPTORS: u64 = 32;
/// A job's helper for new processes takes 4, and starting a helper takes 8 more for a moment.
const DESCRIPTORS_PER_JOB: u64 = 12;
/// Three streams, the helper's socket and two pipes.
const DESCRIPTORS_PER_WARM_RUNNER: u64 = 6;

/// A program to start.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Request {
    pub(crate) words: Vec<OsString>,
    pub(crate) env: Vec<(String, OsString)>,
    /// Variables that the program must not inherit. `env` may still set them.
    pub(crate) removed_env: Vec<String>,
    /// The working folder, if not the scratch folder.
    pub(crate) folder: Option<PathBuf>,
    pub(crate) limits: Limits,
}

impl Request {
    /// It runs in the scratch folder, with the harness's variables.
    pub(crate) fn new(words: Vec<OsString>, limits: Limits) -> Self {
        Self { words, env: Vec::new(), removed_env: Vec::new(), folder: None, limits }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) enum Lifetime {
    OneRun,
    /// One run on the pipes that come with the order. The harness counts its idle time and its output.
    OneDialogue,
    /// A warm runner: it has no time limit, and it adopts the orphans of its cases.
    ManyCases,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Limit {
    Time,
    /// It slept or was blocked for longer than the time limit.
    Idle,
    /// It and the interactor each waited for the other.
    Deadlock,
    Memory,
    Output,
}

/// How a program ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum End {
    Exited(i32),
    Signalled(Signal),
    Over(Limit),
}

impl End {
    /// From a status as `wait` gives it.
    pub(crate) fn of_status(status: i32) -> Self {
        if libc::WIFSIGNALED(status) {
            Self::Signalled(Signal(libc::WTERMSIG(status)))
        } else {
            Self::Exited(libc::WEXITSTATUS(status))
        }
    }
}

/// What the system ended a program with. It displays as its usual name.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Signal(i32);

impl Signal {
    pub(crate) const BAD_MEMORY_ACCESS: Self = Self(libc::SIGSEGV);
    const KILLED: Self = Self(libc::SIGKILL);
    const FILE_TOO_LARGE: Self = Self(libc::SIGXFSZ);
}

impl fmt::Display for Signal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match signal_hook::low_level::signal_name(self.0) {
            Some(name) => f.write_str(name),
            None => write!(f, "signal {}", self.0),
        }
    }
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Usage {
    pub(crate) end: End,
    pub(crate) cpu: Duration,
    pub(crate) peak_bytes: u64,
}

impl Usage {
    fn unmeasured(end: End) -> Self {
        Self { end, cpu: Duration::ZERO, peak_bytes: 0 }
    }
}

/// What the harness sends to its helper.
#[derive(Debug, Serialize, Deserialize)]
struct Order {
    request: Request,
    lifetime: Lifetime,
}

#[derive(Debug, Serialize, Deserialize)]
enum Reply {
    /// With what a second run has shown to be the machine's fault.
    Ended(Usage, Option<Shortage>),
    NotStarted(String),
}

#[derive(Debug, thiserror::Error)]
enum ProcessError {
    #[error("cannot run {}: {cause}", .program.display())]
    NotStarted { program: OsString, cause: String },
    #[error("this machine cannot run {} as a judge would: {shortage}", .program.display())]
    Short { program: OsString, shortage: Shortage },
    #[error(
        "banrye needs more than the {0} open files that it may have. \
         Pass fewer --jobs, or raise the hard limit (`ulimit -Hn`)"
    )]
    TooFewDescriptors(u64),
    #[error(
        "the system refuses to start another process. \
         Pass fewer --jobs, or raise the limit on processes (`ulimit -u`)"
    )]
    TooFewProcesses,
    #[error("an input of {0} bytes is over the limit on a file's size. Raise the limit (`ulimit -f`)")]
    InputTooLarge(usize),
    #[error("a path is not UTF-8: {0}")]
    NotUtf8(serde_json::Error),
    #[error("banrye lost control of a program: {0}")]
    Lost(io::Error),
}

impl From<io::Error> for ProcessError {
    fn from(cause: io::Error) -> Self {
        match cause.raw_os_error() {
            Some(libc::EMFILE) => Self::TooFewDescriptors(posix::allow_most_descriptors()),
            Some(libc::EAGAIN) => Self::TooFewProcesses,
            _ => Self::Lost(cause),
        }
    }
}

impl Cause for ProcessError {
    fn class(&self) -> Class {
        match self {
            Self::NotStarted { .. } | Self::NotUtf8(_) => Class::Start,
            Self::Short { .. }
            | Self::TooFewDescriptors(_)
            | Self::TooFewProcesses
            | Self::InputTooLarge(_)
            | Self::Lost(_) => Class::Untrusted,
        }
    }
}

/// How many jobs the limit on open files has room for, if each keeps this many programs warm. At least 1.
pub(crate) fn jobs_that_fit(programs_per_job: usize) -> usize {
    jobs_within(posix::allow_most_descriptors(), programs_per_job)
}

/// How many warm runners each job has descriptors for, with a job on each core.
pub(crate) fn runners_that_fit() -> usize {
    let cores = std::thread::available_parallelism().map_or(1, std::num::NonZero::get);
    runners_within(posix::allow_most_descriptors(), cores as u64)
}

fn runners_within(descriptors: u64, jobs: u64) -> usize {
    let per_job = descriptors.saturating_sub(RESERVED_DESCRIPTORS) / jobs;
    let runners = per_job.saturating_sub(DESCRIPTORS_PER_JOB) / DESCRIPTORS_PER_WARM_RUNNER;
    usize::try_from(runners).unwrap_or(usize::MAX)
}

fn jobs_within(descriptors: u64, programs_per_job: usize) -> usize {
    let per_job = DESCRIPTORS_PER_JOB + DESCRIPTORS_PER_WARM_RUNNER * programs_per_job as u64;
    let jobs = descriptors.saturating_sub(RESERVED_DESCRIPTORS) / per_job;
    usize::try_from(jobs).unwrap_or(usize::MAX).max(1)
}

/// What an installed tool prints when asked a quick question, such as its version. No limits apply.
pub(crate) fn ask_tool(tool: &Path, arguments: &[String]) -> Option<String> {
    let mut command = Command::new(tool);
    posix::lift_soft_limits(&mut command);
    let output = command.args(arguments).stdin(Stdio::null()).output().ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).into_owned())
}

#[cfg(test)]
mod tests {
    use super::jobs_within;

    #[test]
    fn jobs_follow_the_descriptors_and_never_reach_zero() {
        assert_eq!(jobs_within(1024, 2), 41);
        assert_eq!(jobs_within(1024, 4), 27);
        assert_eq!(jobs_within(20, 2), 1);
    }
}
