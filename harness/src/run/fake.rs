//! Solvers for unit tests, whose every outcome the test decides.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};

use super::solver::{Attempt, Runner, WarmRunner};
use super::{Fidelity, Job, Outcome, Solver, Worker};
use crate::model::error::Result;
use crate::model::limits::Limits;
use crate::os::process::{End, Limit};

/// One run, as the test's script sees it.
pub(crate) struct Run<'a> {
    pub(crate) input: &'a str,
    pub(crate) arguments: &'a [String],
    pub(crate) limits: Limits,
    pub(crate) is_warm: bool,
    /// Among all runs of this solver, from 1.
    pub(crate) number: u64,
}

pub(crate) struct Fake {
    pub(crate) solver: Arc<Solver>,
    script: Arc<Script>,
}

struct Script {
    outcome: Box<dyn Fn(Run) -> Outcome + Send + Sync>,
    cold_runs: AtomicU64,
    warm_runs: AtomicU64,
}

impl Fake {
    pub(crate) fn new(name: &str, outcome: impl Fn(Run) -> Outcome + Send + Sync + 'static) -> Self {
        let script = Arc::new(Script {
            outcome: Box::new(outcome),
            cold_runs: AtomicU64::new(0),
            warm_runs: AtomicU64::new(0),
        });
        let exact = Box::new(Arc::clone(&script));
        let warm = Box::new(Arc::clone(&script));
        Self { solver: Arc::new(Solver::new(name, Limits::USUAL, exact, vec![warm])), script }
    }

    pub(crate) fn always(name: &str, output: &'static str) -> Self {
        Self::new(name, move |_| prints(output))
    }

    pub(crate) fn cold_runs(&self) -> u64 {
        self.script.cold_runs.load(SeqCst)
    }

    pub(crate) fn warm_runs(&self) -> u64 {
        self.script.warm_runs.load(SeqCst)
    }
}

impl Script {
    fn play(&self, job: Job, fidelity: Fidelity) -> Outcome {
        let is_warm = fidelity == Fidelity::Warm;
        let runs = if is_warm { &self.warm_runs } else { &self.cold_runs };
        runs.fetch_add(1, SeqCst);
        let number = self.warm_runs.load(SeqCst) + self.cold_runs.load(SeqCst);
        let input = &String::from_utf8_lossy(job.input);
        let run = Run { input, arguments: job.arguments, limits: job.limits, is_warm, number };
        Outcome { fidelity, ..(self.outcome)(run) }
    }
}

impl Runner for Arc<Script> {
    fn run(&self, _: &mut Worker, job: Job) -> Result<Outcome> {
        Ok(self.play(job, Fidelity::Exact))
    }
}

impl WarmRunner for Arc<Script> {
    fn attempt(&self, _: &mut Worker, job: Job) -> Result<Attempt> {
        // No case is one of the sample, so a test sees only the new processes that its script causes.
        Ok(Attempt::Ran { outcome: self.play(job, Fidelity::Warm), served: 2 })
    }
}

pub(crate) fn prints(output: impl ToString) -> Outcome {
    Outcome { stdout: output.to_string().into_bytes(), ..exits(0) }
}

pub(crate) fn exits(code: i32) -> Outcome {
    Outcome::ended(End::Exited(code))
}

pub(crate) fn times_out() -> Outcome {
    Outcome::ended(End::Over(Limit::Time))
}
