//! Runs a solver on one input, whether it is a function, a new process or a warm one; and many jobs on all cores.

mod cold;
mod crash;
mod dialogue;
#[cfg(test)]
pub(crate) mod fake;
mod function;
mod history;
mod ladder;
mod outcome;
mod own_files;
mod pool;
mod program;
mod reports;
mod session;
mod solver;
mod traces;
mod waits;
mod warm;
mod worker;

pub(crate) use cold::Missing;
pub(crate) use crash::{Crash, crash_report};
pub(crate) use dialogue::{Dialogue, Partner};
pub(crate) use history::WarmRun;
pub(crate) use outcome::{Fidelity, Outcome};
pub(crate) use own_files::{OwnFiles, Place};
pub(crate) use pool::{DoesNotReturn, Pool, Step};
pub(crate) use program::{BuildRecord, Files, Program, SourceFacts};
pub(crate) use reports::Report;
pub(crate) use solver::{Job, Mode, Solver};
pub(crate) use traces::{Trace, TraceKind, traces};
pub(crate) use waits::{Awaited, Wait};
pub(crate) use warm::{Arguments, WarmCommand};
pub(crate) use worker::{Call, Worker};
