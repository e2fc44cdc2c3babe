//! Starts, limits, measures and reaps programs.
//!
//! The harness never starts a program itself. A child's peak memory starts at its parent's, so a small
//! helper process does it; and since the helper outlives the harness, it can clean up after a SIGKILL.
//! A program's streams are files in memory, not pipes, so that neither side can block the other.

mod helper;
mod server;
mod spawner;
mod watch;

use std::ffi::OsString;
use std::fmt;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

pub(crate) use helper::serve_if_asked;
use serde::{Deserialize, Serialize};
pub(crate) use server::{Server, ServerState};
pub(crate) use spawner::Spawner;

use crate::model::error::{Cause, Class};
use crate::model::limits::{Limits, MB};

/// Debug prints on standard error are no fault, so this limit is only for a flood.
pub(crate) const STDERR_LIMIT_BYTES: u64 = 256 * MB;
/// Enough for the first line of Java's longest stack trace.
const STDERR_KEPT_BYTES: u64 = 256 << 10;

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
    /// A warm runner: it has no time limit, and it adopts the orphans of its cases.
    ManyCases,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Limit {
    Time,
    /// It slept or was blocked for longer than the time limit.
    Idle,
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

/// What the harness sends to its helper.
#[derive(Debug, Serialize, Deserialize)]
struct Order {
    request: Request,
    lifetime: Lifetime,
}

#[derive(Debug, Serialize, Deserialize)]
enum Reply {
    Ended(Usage),
    NotStarted(String),
}

#[derive(Debug, thiserror::Error)]
enum ProcessError {
    #[error("cannot run {}: {cause}", .program.display())]
    NotStarted { program: OsString, cause: String },
    #[error("a path is not UTF-8: {0}")]
    NotUtf8(serde_json::Error),
    #[error("cannot make a pipe: {0}")]
    NoPipe(io::Error),
    #[error("banrye lost control of a program: {0}")]
    Lost(io::Error),
}

impl Cause for ProcessError {
    fn class(&self) -> Class {
        match self {
            Self::NotStarted { .. } | Self::NotUtf8(_) => Class::Start,
            Self::NoPipe(_) | Self::Lost(_) => Class::Untrusted,
        }
    }
}

/// What an installed tool prints when asked a quick question, such as its version. No limits apply.
pub(crate) fn ask_tool(tool: &Path, arguments: &[String]) -> Option<String> {
    let output = Command::new(tool).args(arguments).stdin(Stdio::null()).output().ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).into_owned())
}
