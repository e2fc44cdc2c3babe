//! What came of one run.

use std::sync::Arc;
use std::time::Duration;

use super::program::STOPPED_OUTPUT_BYTES;
use super::{Crash, WarmRun};
use crate::model::verdict::{FailureKind, Verdict};
use crate::os::process::{End, Limit};

#[derive(Debug, Clone)]
pub(crate) struct Outcome {
    pub(crate) end: End,
    pub(crate) stdout: Vec<u8>,
    /// Only its end.
    pub(crate) stderr: Vec<u8>,
    pub(crate) cpu: Duration,
    /// How much of `cpu` may be a cold start, which other cases of its size are spared.
    pub(crate) cold_start: Duration,
    /// Zero where it was not measured.
    pub(crate) peak_bytes: u64,
    /// Whether it moved on in its standard input. One that maps or reopens it does not.
    pub(crate) read_stdin: bool,
    pub(crate) fidelity: Fidelity,
    /// The warm run that this one was to check, if that went otherwise.
    pub(crate) contradicts: Option<Arc<WarmRun>>,
}

/// How like the judge's run a run was.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Fidelity {
    /// A new process, or a call of a function.
    Exact,
    /// From a warm runner, and so not fit to accuse anyone.
    Warm,
}

impl Outcome {
    /// A run that printed nothing, and of which nothing was measured.
    pub(crate) fn ended(end: End) -> Self {
        Self {
            end,
            stdout: Vec::new(),
            stderr: Vec::new(),
            cpu: Duration::ZERO,
            cold_start: Duration::ZERO,
            peak_bytes: 0,
            read_stdin: true,
            fidelity: Fidelity::Exact,
            contradicts: None,
        }
    }

    /// The time by which cases can be compared.
    pub(crate) fn own_cpu(&self) -> Duration {
        self.cpu.saturating_sub(self.cold_start)
    }

    pub(crate) fn succeeded(&self) -> bool {
        self.end == End::Exited(0)
    }

    /// Whether it needed more than its limits allow.
    pub(crate) fn is_overwhelmed(&self) -> bool {
        matches!(self.end, End::Over(Limit::Time | Limit::Memory | Limit::Output))
    }

    /// Whether `stdout` may be only the start of what it printed.
    pub(crate) fn has_partial_output(&self) -> bool {
        matches!(self.end, End::Over(_)) && self.stdout.len() as u64 >= STOPPED_OUTPUT_BYTES
    }

    pub(crate) fn is_warm(&self) -> bool {
        self.fidelity == Fidelity::Warm
    }

    /// How it failed, whatever it printed.
    pub(crate) fn failure(&self) -> Option<FailureKind> {
        Some(match self.end {
            End::Over(Limit::Time | Limit::Idle | Limit::Deadlock) => Verdict::TimeLimit.into(),
            End::Over(Limit::Memory) => Verdict::MemoryLimit.into(),
            End::Over(Limit::Output) => Verdict::OutputLimit.into(),
            End::Exited(_) | End::Signalled(_) => match self.crash()? {
                Crash::OutOfMemory => Verdict::MemoryLimit.into(),
                crash => FailureKind { verdict: Verdict::RuntimeError, cause: Some(crash.to_string()) },
            },
        })
    }
}
