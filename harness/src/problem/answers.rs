//! A problem's outputs: getting the right one, and telling whether another is right too.

use std::sync::Arc;
use std::time::Duration;

use super::{Mismatch, Problem, RoleFailure};
use crate::model::error::Result;
use crate::model::role::Role;
use crate::run::{Job, Mode, Solver, Worker};

impl Problem {
    pub(crate) fn fastest_reference(&self) -> Option<&Arc<Solver>> {
        self.references.last().map(|reference| &reference.solver)
    }

    /// The fastest reference's output, from a new process.
    pub(crate) fn answer(&self, worker: &mut Worker, input: &[u8]) -> Result<Option<Vec<u8>>> {
        let Some(reference) = self.fastest_reference() else { return Ok(None) };
        let outcome = reference.run(worker, reference.job(input, Mode::Cold))?;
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
        let outcome = reference.run(worker, Job { limits, ..reference.job(input, Mode::Cold) })?;
        Ok(outcome.succeeded().then_some(outcome.stdout))
    }

    /// Why an output is not right, if it is not. With nothing to judge by, every output is.
    pub(crate) fn mismatch(
        &self,
        worker: &mut Worker,
        input: &[u8],
        output: &[u8],
        expected: Option<&[u8]>,
    ) -> Result<Option<Mismatch>> {
        Ok(match (&self.checker, expected) {
            (Some(checker), _) => {
                checker.check(worker, input, output, expected.unwrap_or_default())?.map(Mismatch::Rejected)
            }
            (None, Some(expected)) => self.comparison.difference(expected, output).map(Mismatch::Differs),
            (None, None) => None,
        })
    }
}
