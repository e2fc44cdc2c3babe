//! The verdict on an interactive problem, and what must hold before it accuses the solution.

use super::roles::repeat;
use super::{Answers, Failure, Judge, Judged, Trial};
use crate::model::error::Result;
use crate::model::verdict::Verdict;
use crate::problem::{Interactive, Mismatch, RoleVaries, Topic};
use crate::run::{Outcome, Worker};

impl Judge {
    /// The reference has its own dialogue only where the verdict needs it, and on every input that fails.
    pub(super) fn hear_dialogue(
        &self,
        worker: &mut Worker,
        interactive: Interactive,
        input: &[u8],
        trial: Trial,
        answers: &mut Answers,
    ) -> Result<Judged> {
        let topic = Topic { input, answer: trial.saved };
        let place = self.problem.references.len().checked_sub(1);
        let mut best = |worker: &mut Worker| -> Result<Option<Outcome>> {
            let Some(place) = place else { return Ok(None) };
            if answers.get(place).is_none()
                && let Some(left) = interactive.require_reference(worker, topic)?
            {
                answers.replace(place, left);
            }
            Ok(answers.get(place).cloned())
        };
        let (dialogue, rejection) =
            interactive.examine(worker, &self.solution, trial.limits, topic, &mut best)?;
        let kind = match rejection {
            Some(_) => Some(Verdict::WrongAnswer.into()),
            None => dialogue.solver.failure(),
        };
        let Outcome { cpu, peak_bytes, .. } = dialogue.solver;
        let mut failure = None;
        if let Some(kind) = kind {
            let is_of_interest = trial.only.is_none_or(|only| *only == kind);
            let left = if is_of_interest { best(worker)? } else { None };
            failure = Some(Box::new(Failure {
                expected: trial.saved.map(<[u8]>::to_vec).or(left.map(|left| left.stdout)),
                mismatch: rejection.map(Mismatch::Rejected),
                dialogue: Some(dialogue.transcript("solution")),
                ..Failure::new(kind, dialogue.solver)
            }));
        }
        let reference = place.filter(|&place| answers.get(place).is_some());
        Ok(Judged { failure, reference, was_checked: true, lowest_number: 0, cpu, own_cpu: cpu, peak_bytes })
    }

    /// The reference must be accepted every time, and words that were rejected must never be.
    pub(super) fn require_steady_dialogue(
        &self,
        worker: &mut Worker,
        interactive: Interactive,
        topic: Topic,
        failures: &[&Failure],
    ) -> Result<()> {
        let mut best = None;
        if let Some(reference) = self.problem.fastest_reference().filter(|_| !failures.is_empty()) {
            repeat(reference, worker, |worker| {
                best = interactive.require_reference(worker, topic)?;
                Ok(())
            })?;
        }
        let mut failures = failures.to_vec();
        failures.dedup_by(|a, b| a.outcome.stdout == b.outcome.stdout);
        for failure in failures {
            let Some(Mismatch::Rejected(rejection)) = &failure.mismatch else { continue };
            let interactor = &interactive.interactor.solver;
            let mut roles = self.problem.roles();
            let judge =
                roles.find(|(role, _)| *role == rejection.role).map_or(interactor, |(_, solver)| solver);
            repeat(judge, worker, |worker| {
                let words = &failure.outcome.stdout;
                if interactive.accepts_words(worker, topic, words, &mut |_| Ok(best.clone()))? {
                    return Err(RoleVaries::verdicts(rejection.role, judge).into());
                }
                Ok(())
            })?;
        }
        Ok(())
    }
}
