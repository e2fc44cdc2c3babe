//! Runs the validator that draws, within a bound on the time of one piece of work.

use std::time::Duration;

use super::order::{Order, Purpose};
use super::report::{Ending, Report};
use crate::model::error::{Cause, Class, Result};
use crate::model::limits::Limits;
use crate::os::process::{End, Limit};
use crate::problem::checker::KATTIS_ACCEPTS;
use crate::run::{Job, Mode, Solver, Worker};

/// For all runs of one draw, or of the study of a validator. Counts of steps end nearly all of them long before.
const MOST_CPU: Duration = Duration::from_secs(20);
/// A probe is small, and may loop for ever since it ignores the validator's conditions.
const PROBE_TIME: Duration = Duration::from_millis(500);

/// The clock may end the work, but must not change its result.
#[derive(Debug, thiserror::Error)]
#[error("it takes too long to draw an input")]
pub(super) struct TooSlow;

impl Cause for TooSlow {
    fn class(&self) -> Class {
        Class::Untrusted
    }
}

pub(super) struct Runs<'a> {
    solver: &'a Solver,
    arguments: &'a [String],
    worker: &'a mut Worker,
    cpu: Duration,
}

impl<'a> Runs<'a> {
    pub(super) fn new(solver: &'a Solver, arguments: &'a [String], worker: &'a mut Worker) -> Self {
        Self { solver, arguments, worker, cpu: Duration::ZERO }
    }

    /// The next piece of work has the whole time again.
    pub(super) fn start_anew(&mut self) {
        self.cpu = Duration::ZERO;
    }

    /// Nothing, where it ends without a report.
    pub(super) fn run(&mut self, order: &Order) -> Result<Option<Report>> {
        let is_probe = order.purpose == Purpose::Probe;
        let usual = self.solver.limits;
        let limits = if is_probe { Limits { time: PROBE_TIME, ..usual } } else { usual };
        let job =
            Job { input: &order.bytes(), arguments: self.arguments, limits, mode: Mode::WarmEvenIfFailing };
        let outcome = self.solver.run(self.worker, job)?;
        self.cpu += outcome.cpu;
        if self.cpu > MOST_CPU || matches!(outcome.end, End::Over(Limit::Time | Limit::Idle)) && !is_probe {
            return Err(TooSlow.into());
        }
        let Some(mut report) = Report::parse(&outcome.stdout) else { return Ok(None) };
        if report.ending == Ending::Finished && !outcome.succeeded() && outcome.end != KATTIS_ACCEPTS {
            report.ending = Ending::Refused;
        }
        Ok(Some(report))
    }
}
