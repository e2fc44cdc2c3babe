//! A problem's outputs: getting the right one, and telling whether another is right too.

use std::sync::Arc;
use std::time::Duration;

use super::{Mismatch, Problem, RoleFailure, RoleVaries, Topic};
use crate::model::error::{Class, Result};
use crate::model::limits::Limits;
use crate::model::role::Role;
use crate::run::{Job, Mode, Outcome, Solver, Worker};

impl Problem {
    pub(crate) fn fastest_reference(&self) -> Option<&Arc<Solver>> {
        self.references.last().map(|reference| &reference.solver)
    }

    /// Whether answers come from a program, which may give out on a large input. banrye's own solvers never do.
    pub(crate) fn reference_may_give_out(&self) -> bool {
        self.interactor.is_none()
            && self.fastest_reference().is_some_and(|reference| !reference.is_function())
    }

    /// Whether an output is judged by a program or two that can be spared when an input comes again: the only
    /// reference, and the checker.
    pub(crate) fn has_dear_roles(&self) -> bool {
        let has_programs = self.reference_may_give_out() || self.checker.is_some();
        has_programs && self.interactor.is_none() && self.references.len() <= 1
    }

    /// The problem's limit, with the bonus of the reference's language.
    pub(crate) fn time_of_an_accepted_solution(&self) -> Duration {
        let program = self.fastest_reference().and_then(|reference| reference.as_program());
        let bonus = program.and_then(|program| program.source.as_ref()).map(|source| source.bonus);
        self.limits.with_bonus(bonus.unwrap_or_default()).time
    }

    /// A reference's run in a new process. On an interactive problem, its output is what the interactor wrote down.
    pub(crate) fn run_reference(
        &self,
        worker: &mut Worker,
        reference: &Solver,
        input: &[u8],
        limits: Limits,
    ) -> Result<Outcome> {
        match self.interactive() {
            Some(interactive) => {
                interactive.run_reference(worker, reference, limits, Topic { input, answer: None })
            }
            None => reference.run(worker, Job { limits, ..reference.job(input, Mode::Cold) }),
        }
    }

    /// The fastest reference's output, from a new process.
    pub(crate) fn answer(&self, worker: &mut Worker, input: &[u8]) -> Result<Option<Vec<u8>>> {
        let Some(reference) = self.fastest_reference() else { return Ok(None) };
        let outcome = self.run_reference(worker, reference, input, reference.limits)?;
        if !outcome.succeeded() {
            return Err(RoleFailure::new(Role::Reference, reference, &outcome).into());
        }
        Ok(Some(outcome.stdout))
    }

    /// As `answer`, for an input that may be beyond a brute force: failing on it is no error.
    pub(crate) fn answer_within(
        &self,
        worker: &mut Worker,
        input: &[u8],
        time: Duration,
    ) -> Result<Option<Vec<u8>>> {
        let Some(reference) = self.fastest_reference() else { return Ok(None) };
        let limits = reference.limits.with_time(time.min(reference.limits.time));
        match self.run_reference(worker, reference, input, limits) {
            Ok(outcome) => Ok(outcome.succeeded().then_some(outcome.stdout)),
            // The interactor may need an answer file, and has none here.
            Err(error) if self.interactor.is_some() && error.class() == Class::Untrusted => Ok(None),
            Err(error) => Err(error),
        }
    }

    /// As `answer_within`, with the reference's whole limit.
    pub(crate) fn answer_if_it_can(&self, worker: &mut Worker, input: &[u8]) -> Result<Option<Vec<u8>>> {
        self.answer_within(worker, input, Duration::MAX)
    }

    /// Whether two answers of a reference agree, as far as this problem tells answers apart.
    pub(crate) fn are_equally_right(
        &self,
        worker: &mut Worker,
        input: &[u8],
        a: &[u8],
        b: &[u8],
    ) -> Result<bool> {
        Ok(a == b
            || self.mismatch(worker, input, a, Some(b))?.is_none()
                && self.mismatch(worker, input, b, Some(a))?.is_none())
    }

    /// An error if a reference's outcome contradicts its warm run, and its runner is not the cause.
    pub(crate) fn require_no_contradiction(
        &self,
        worker: &mut Worker,
        reference: &Solver,
        input: &[u8],
        outcome: &Outcome,
    ) -> Result<()> {
        let Some(warm_run) = &outcome.contradicts else { return Ok(()) };
        let agrees = |worker: &mut Worker, other: &Outcome| -> Result<bool> {
            Ok(other.succeeded() && self.are_equally_right(worker, input, &other.stdout, &outcome.stdout)?)
        };
        let warm = &warm_run.outcome;
        let exceeded_a_limit = warm.failure().is_some_and(|kind| kind.verdict.is_limit());
        if exceeded_a_limit
            || agrees(worker, warm)?
            || reference.blames_the_runner(worker, reference.job(input, Mode::Warm), warm_run, agrees)?
        {
            return Ok(());
        }
        Err(match warm.crash() {
            Some(crash) => RoleVaries::crash(Role::Reference, reference, crash).into(),
            None => RoleVaries::answers(reference, &warm.stdout, &outcome.stdout).into(),
        })
    }

    /// Why an output is not right, if it is not. With nothing to judge by, every output is.
    pub(crate) fn mismatch(
        &self,
        worker: &mut Worker,
        input: &[u8],
        output: &[u8],
        expected: Option<&[u8]>,
    ) -> Result<Option<Mismatch>> {
        self.mismatch_in_mode(worker, input, output, expected, Mode::Cold)
    }

    /// As `mismatch`, for a caller that asks about so many outputs that the checker had better be warm.
    pub(crate) fn mismatch_in_mode(
        &self,
        worker: &mut Worker,
        input: &[u8],
        output: &[u8],
        expected: Option<&[u8]>,
        mode: Mode,
    ) -> Result<Option<Mismatch>> {
        if let Some(interactive) = self.interactive() {
            return Ok(interactive.check(worker, input, output, expected)?.map(Mismatch::Rejected));
        }
        Ok(match (&self.checker, expected) {
            // The checker may need an answer. What it rejects even as its own answer is wrong whatever that is.
            (Some(checker), None) if !self.references.is_empty() => {
                match checker.check(worker, input, output, Some(output), mode) {
                    Err(error) if error.class() == Class::Untrusted => None,
                    rejection => rejection?.map(Mismatch::Rejected),
                }
            }
            (Some(checker), _) => {
                checker.check(worker, input, output, expected, mode)?.map(Mismatch::Rejected)
            }
            (None, Some(expected)) => self.comparison.difference(expected, output).map(Mismatch::Differs),
            (None, None) => None,
        })
    }
}
