//! The ways in which a solution fails a case.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::show;

/// How a solution failed a case.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Verdict {
    /// It ended well, with another answer than the right one.
    WrongAnswer,
    /// It crashed, or ended with an exit code other than 0.
    RuntimeError,
    /// It used too much CPU time, or waited for too long.
    TimeLimit,
    /// It used too much resident memory.
    MemoryLimit,
    /// It printed too much.
    OutputLimit,
    /// Run alone on one input, it gave different answers or crashed only sometimes.
    Flaky,
    /// Solutions that are all declared right give different answers. It does not say which is wrong.
    Disagreement,
}

impl Verdict {
    pub(crate) fn is_limit(self) -> bool {
        matches!(self, Self::TimeLimit | Self::MemoryLimit | Self::OutputLimit)
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::WrongAnswer => "wrong-answer",
            Self::RuntimeError => "runtime-error",
            Self::TimeLimit => "time-limit",
            Self::MemoryLimit => "memory-limit",
            Self::OutputLimit => "output-limit",
            Self::Flaky => "flaky",
            Self::Disagreement => "disagreement",
        })
    }
}

/// What a package says of one of its solutions, or what a run has seen of one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Status {
    Accepted,
    /// It fails, in any way.
    Rejected,
    #[serde(untagged)]
    Fails(Verdict),
}

impl Status {
    /// Whether a solution that is declared so may be seen so.
    pub(crate) fn allows(self, seen: Self) -> bool {
        use Verdict::{Flaky, MemoryLimit, OutputLimit, RuntimeError, WrongAnswer};
        match (self, seen) {
            (Self::Rejected, Self::Fails(_)) => true,
            // Judges have fewer verdicts than we do.
            (Self::Fails(WrongAnswer), Self::Fails(Flaky | OutputLimit)) => true,
            (Self::Fails(RuntimeError), Self::Fails(Flaky | MemoryLimit | OutputLimit)) => true,
            _ => self == seen,
        }
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Accepted => f.pad("accepted"),
            Self::Rejected => f.pad("rejected"),
            Self::Fails(verdict) => verdict.fmt(f),
        }
    }
}

/// Two failures are the same if these are. Whether an answer is too high or too low does not count.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct FailureKind {
    pub(crate) verdict: Verdict,
    /// The signal, the exception's type or the exit code.
    pub(crate) cause: Option<String>,
}

impl From<Verdict> for FailureKind {
    fn from(verdict: Verdict) -> Self {
        Self { verdict, cause: None }
    }
}

impl fmt::Display for FailureKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.verdict)?;
        self.cause.iter().try_for_each(|cause| write!(f, " ({})", show::escaped(cause.as_bytes())))
    }
}
