//! The reference and the checker must repeat themselves, or what they said of a solution means nothing.

use std::time::Instant;

use super::repeats::TO_TRUST_A_ROLE;
use super::{Failure, Judge, clock};
use crate::model::error::Result;
use crate::model::role::Role;
use crate::problem::{Mismatch, RoleVaries, Topic};
use crate::run::{Solver, Worker};

impl Judge {
    /// `failures` are all that were seen on the input. A saved answer does not come from the reference.
    pub(super) fn require_steady_roles(
        &self,
        worker: &mut Worker,
        input: &[u8],
        failures: &[&Failure],
        saved: Option<&[u8]>,
    ) -> Result<()> {
        if let Some(interactive) = self.problem.interactive() {
            return self.require_steady_dialogue(
                worker,
                interactive,
                Topic { input, answer: saved },
                failures,
            );
        }
        // A crash or a limit is a failure whatever the others say.
        let judged: Vec<&Failure> =
            failures.iter().copied().filter(|failure| failure.mismatch.is_some()).collect();
        if saved.is_none() {
            let answers: Vec<&[u8]> =
                judged.iter().filter_map(|failure| failure.expected.as_deref()).collect();
            self.require_steady_reference(worker, input, &answers)?;
        }
        let mut rejected: Vec<&Failure> = judged;
        rejected.retain(|failure| matches!(failure.mismatch, Some(Mismatch::Rejected(_))));
        rejected.dedup_by(|a, b| a.outcome.stdout == b.outcome.stdout);
        rejected.into_iter().try_for_each(|failure| self.require_steady_checker(worker, input, failure))
    }

    /// Where several answers are right, it may give another each time.
    fn require_steady_reference(&self, worker: &mut Worker, input: &[u8], answers: &[&[u8]]) -> Result<()> {
        let problem = &self.problem;
        let Some(reference) = problem.fastest_reference() else { return Ok(()) };
        if answers.is_empty() || reference.is_function() {
            return Ok(());
        }
        repeat(reference, worker, |worker| {
            let again = problem.answer(worker, input)?.unwrap_or_default();
            for &answer in answers {
                if !problem.are_equally_right(worker, input, answer, &again)? {
                    return Err(RoleVaries::answers(reference, answer, &again).into());
                }
            }
            Ok(())
        })
    }

    fn require_steady_checker(&self, worker: &mut Worker, input: &[u8], failure: &Failure) -> Result<()> {
        let Some(checker) = &self.problem.checker else { return Ok(()) };
        repeat(&checker.solver, worker, |worker| {
            match self.problem.mismatch(
                worker,
                input,
                &failure.outcome.stdout,
                failure.expected.as_deref(),
            )? {
                Some(_) => Ok(()),
                None => Err(RoleVaries::verdicts(Role::Checker, &checker.solver).into()),
            }
        })
    }
}

/// Calls `check` several times, and then in other seconds if the solver may read the clock.
pub(super) fn repeat(
    solver: &Solver,
    worker: &mut Worker,
    mut check: impl FnMut(&mut Worker) -> Result<()>,
) -> Result<()> {
    let start = Instant::now();
    let mut runs = 0;
    while !TO_TRUST_A_ROLE.are_done(runs, start.elapsed()) {
        check(worker)?;
        runs += 1;
    }
    for _ in 0..clock::seconds_to_try(solver) {
        clock::wait_for_the_next_second(worker)?;
        check(worker)?;
    }
    Ok(())
}
