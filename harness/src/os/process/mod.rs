//! Starts, limits, measures and reaps programs.
//!
//! The system's `Keeper` owns a program's processes, so that none outlives its run or the harness. A program's
//! streams are files, not pipes, so that neither side can block the other. Only a dialogue has pipes.

pub(super) mod dialogue;
pub(super) mod pulse;
mod server;
pub(super) mod shortage;
pub(super) mod spawner;
pub(super) mod streams;
pub(super) mod watch;

use std::ffi::OsString;
use std::fmt;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

pub(crate) use dialogue::{Part, Speaker, Turn, converse};
use serde::{Deserialize, Serialize};
pub(crate) use server::{Server, ServerState};
pub(crate) use spawner::Spawner;

use self::shortage::Shortage;
use super::system;
pub(crate) use super::system::{clock, serve_if_asked};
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

/// What a program's time is measured by.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Clock {
    Cpu,
    /// The system does not tell a program's CPU time, as under Wine.
    Wall,
}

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
    /// From a warm runner's status, which has the form that `wait` gives on every system.
    pub(crate) fn of_status(status: u64) -> Self {
        const SIGNAL_BITS: u64 = 0x7f;
        match status & SIGNAL_BITS {
            0 => Self::Exited((status >> 8 & system::status::EXIT_CODE_BITS) as i32),
            signal => Self::Signalled(Signal(signal as i32)),
        }
    }

    /// Whether it is how a native program ends when its stack is full.
    pub(crate) fn may_be_stack_overflow(self) -> bool {
        matches!(self, Self::Signalled(signal) if system::status::OF_A_FULL_STACK.contains(&signal.0))
    }
}

/// What the system ended a program with: a signal, or on Windows a status code. It displays as its usual name.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Signal(pub(super) i32);

impl Signal {
    pub(crate) const BAD_MEMORY_ACCESS: Self = Self(system::status::BAD_MEMORY_ACCESS);

    /// Only Windows tells that from any other bad access.
    pub(crate) fn is_stack_overflow(self) -> bool {
        Some(self.0) == system::status::STACK_OVERFLOW
    }

    fn is_kill(self) -> bool {
        Some(self.0) == system::status::KILLED
    }

    fn is_for_a_large_file(self) -> bool {
        Some(self.0) == system::status::FILE_TOO_LARGE
    }
}

impl fmt::Display for Signal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&system::status::name(self.0))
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

/// Which of the events that were waited for have come, by their places in the list.
#[derive(Clone, Copy, Default)]
pub(super) struct Ready(u32);

impl Ready {
    fn has(self, place: usize) -> bool {
        self.0 >> place & 1 == 1
    }
}

impl FromIterator<bool> for Ready {
    fn from_iter<T: IntoIterator<Item = bool>>(have_come: T) -> Self {
        Self(have_come.into_iter().enumerate().map(|(place, has_come)| u32::from(has_come) << place).sum())
    }
}

/// What a `Keeper` is to run.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Order {
    pub(super) request: Request,
    pub(super) lifetime: Lifetime,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) enum Reply {
    /// With what the keeper has found to be the machine's fault.
    Ended(Usage, Option<Shortage>),
    NotStarted(String),
}

#[derive(Debug, thiserror::Error)]
pub(super) enum ProcessError {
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
    #[error("{0}")]
    BadRequest(io::Error),
    #[error("banrye lost control of a program: {0}")]
    Lost(io::Error),
}

impl From<io::Error> for ProcessError {
    fn from(cause: io::Error) -> Self {
        match cause.kind() {
            _ if system::lacks_descriptors(&cause) => {
                Self::TooFewDescriptors(system::allow_most_descriptors())
            }
            io::ErrorKind::WouldBlock => Self::TooFewProcesses,
            io::ErrorKind::InvalidFilename => Self::BadRequest(cause),
            _ => Self::Lost(cause),
        }
    }
}

impl Cause for ProcessError {
    fn class(&self) -> Class {
        match self {
            Self::NotStarted { .. } | Self::BadRequest(_) => Class::Start,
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
    jobs_within(system::allow_most_descriptors(), programs_per_job)
}

/// How many warm runners each job has descriptors for, with a job on each core.
pub(crate) fn runners_that_fit() -> usize {
    let cores = std::thread::available_parallelism().map_or(1, std::num::NonZero::get);
    runners_within(system::allow_most_descriptors(), cores as u64)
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
    command.args(arguments).stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null());
    let output = system::spawn_unlimited(&mut command).ok()?.wait_with_output().ok()?;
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
