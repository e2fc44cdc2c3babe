//! One run of the solution and its verdict. A failure is looked at again until nothing warm is left in it.

#[cfg(test)]
mod tests;

use std::sync::Arc;
use std::time::Duration;

use super::{Answers, Failure, Judge, MOST_TRUSTED};
use crate::model::error::Result;
use crate::model::limits::Limits;
use crate::model::role::Role;
use crate::model::verdict::{FailureKind, Verdict};
use crate::problem::{Mismatch, RoleFailure};
use crate::run::{Job, Mode, Outcome, Worker};

/// How one input is to be run.
#[derive(Clone, Copy)]
pub(crate) struct Trial<'a> {
    pub(crate) limits: Limits,
    pub(crate) mode: Mode,
    /// The answer that was saved with the input. It stands in for the references.
    pub(crate) saved: Option<&'a [u8]>,
    /// How long the reference may take, if less than usual.
    pub(crate) reference_time: Option<Duration>,
    /// Only this failure is of interest, so no other is worth a new process.
    pub(crate) only: Option<&'a FailureKind>,
}

pub(crate) struct Judged {
    pub(crate) failure: Option<Box<Failure>>,
    /// Which of the problem's references gave the expected answer.
    pub(crate) reference: Option<usize>,
    pub(crate) cpu: Duration,
    pub(crate) peak_bytes: u64,
}

/// A trial that is under way.
struct Hearing<'a> {
    judge: &'a Judge,
    trial: Trial<'a>,
    job: Job<'a>,
    answers: &'a mut Answers,
    outcome: Outcome,
    /// The reference whose answer is expected.
    reference: Option<usize>,
}

/// What is wrong with the solution's outcome, as things stand.
struct Fault {
    kind: FailureKind,
    mismatch: Option<Mismatch>,
}

/// What must be done before a fault can stand.
enum Review {
    RunSolutionCold,
    RunReferenceCold,
    AskMostTrusted,
}

impl Judge {
    /// Under the solution's real limits, warm if it can be.
    pub(crate) fn trial(&self) -> Trial<'static> {
        Trial {
            limits: self.solution.limits,
            mode: Mode::Warm,
            saved: None,
            reference_time: None,
            only: None,
        }
    }

    /// A failure that this gives was seen in a new process, unless it has a `warm_run`, or the trial has no
    /// interest in it.
    pub(crate) fn judge(
        &self,
        worker: &mut Worker,
        input: &[u8],
        trial: Trial,
        answers: &mut Answers,
    ) -> Result<Judged> {
        self.hear(worker, input, trial, answers).map_err(|error| error.on_input(input))
    }

    fn hear(&self, worker: &mut Worker, input: &[u8], trial: Trial, answers: &mut Answers) -> Result<Judged> {
        if let Some(interactive) = self.problem.interactive() {
            return self.hear_dialogue(worker, interactive, input, trial, answers);
        }
        let job = Job { limits: trial.limits, ..self.solution.job(input, trial.mode) };
        let outcome = match self.own_place {
            Some(place) => answers.get_or_run(place, || self.solution.run(worker, job))?.clone(),
            None => self.solution.run(worker, job)?,
        };
        let reference = if trial.saved.is_some() { None } else { self.first_reference(input, &outcome) };
        let mut hearing = Hearing { judge: self, trial, job, answers, outcome, reference };
        hearing.ask_reference(worker)?;
        let mut fault = hearing.find_fault(worker, &hearing.outcome)?;
        while let Some(review) = fault.as_ref().and_then(|fault| hearing.review_needed(fault)) {
            let before = hearing.evidence();
            hearing.carry_out(worker, review)?;
            hearing.ask_reference(worker)?;
            // Asked again about the same outputs, a checker that varies would hide that it does.
            if hearing.evidence() != before {
                fault = hearing.find_fault(worker, &hearing.outcome)?;
            }
        }
        hearing.decide(worker, fault)
    }

    /// A solution is checked against the fastest reference. One that is itself a reference is checked against the
    /// most trusted other one that is quick enough.
    fn first_reference(&self, input: &[u8], outcome: &Outcome) -> Option<usize> {
        match self.own_place {
            Some(own) => self.most_trusted_in_reach(input, &outcome.stdout, &[own]),
            None => self.problem.references.len().checked_sub(1),
        }
    }
}

impl Hearing<'_> {
    fn ask_reference(&mut self, worker: &mut Worker) -> Result<()> {
        let Some(place) = self.reference else { return Ok(()) };
        let can_be_overruled = self.is_between_equals();
        let solver = &self.judge.problem.references[place].solver;
        let time = self.trial.reference_time.map_or(solver.limits.time, |time| time.min(solver.limits.time));
        let job =
            Job { limits: solver.limits.with_time(time), ..solver.job(self.job.input, self.trial.mode) };
        let outcome = self.answers.get_or_run(place, || solver.run(worker, job))?;
        if !outcome.succeeded() && !can_be_overruled {
            return Err(RoleFailure::new(Role::Reference, solver, outcome).into());
        }
        self.judge.problem.require_no_contradiction(worker, solver, self.job.input, outcome)?;
        self.answers.settle(place);
        Ok(())
    }

    /// Between two lesser references, only the most trusted one can say which is wrong.
    fn is_between_equals(&self) -> bool {
        let is_lesser = |place: Option<usize>| place.is_some_and(|place| place != MOST_TRUSTED);
        is_lesser(self.judge.own_place) && is_lesser(self.reference)
    }

    fn reference_outcome(&self) -> Option<&Outcome> {
        self.answers.get(self.reference?)
    }

    fn expected(&self) -> Option<&[u8]> {
        self.reference_outcome().map(|outcome| outcome.stdout.as_slice()).or(self.trial.saved)
    }

    /// All that a fault rests on.
    fn evidence(&self) -> (Option<FailureKind>, Vec<u8>, Option<Vec<u8>>) {
        (self.outcome.failure(), self.outcome.stdout.clone(), self.expected().map(<[u8]>::to_vec))
    }

    fn find_fault(&self, worker: &mut Worker, outcome: &Outcome) -> Result<Option<Fault>> {
        if let Some(kind) = outcome.failure() {
            return Ok(Some(Fault { kind, mismatch: None }));
        }
        let problem = &self.judge.problem;
        let mismatch = problem.mismatch(worker, self.job.input, &outcome.stdout, self.expected())?;
        let is_between_peers = self.judge.is_peer && self.reference.is_some();
        let verdict = if is_between_peers { Verdict::Disagreement } else { Verdict::WrongAnswer };
        Ok(mismatch.map(|mismatch| Fault { kind: verdict.into(), mismatch: Some(mismatch) }))
    }

    fn review_needed(&self, fault: &Fault) -> Option<Review> {
        let is_of_interest = self.trial.only.is_none_or(|only| *only == fault.kind);
        if is_of_interest && self.outcome.is_warm() {
            Some(Review::RunSolutionCold)
        } else if is_of_interest && self.reference_outcome().is_some_and(Outcome::is_warm) {
            Some(Review::RunReferenceCold)
        } else if fault.kind.verdict == Verdict::WrongAnswer && self.is_between_equals() {
            Some(Review::AskMostTrusted)
        } else {
            None
        }
    }

    fn carry_out(&mut self, worker: &mut Worker, review: Review) -> Result<()> {
        match review {
            Review::RunSolutionCold => {
                self.outcome = self.judge.solution.recheck(worker, self.job, self.outcome.clone())?;
            }
            Review::RunReferenceCold => {
                if let Some((place, warm)) = self.reference.zip(self.reference_outcome()) {
                    let solver = &self.judge.problem.references[place].solver;
                    let exact =
                        solver.recheck(worker, solver.job(self.job.input, Mode::Cold), warm.clone())?;
                    self.answers.replace(place, exact);
                }
            }
            Review::AskMostTrusted => self.reference = Some(MOST_TRUSTED),
        }
        Ok(())
    }

    fn decide(self, worker: &mut Worker, fault: Option<Fault>) -> Result<Judged> {
        let failure = match fault {
            Some(fault) => Some(self.failure(fault, &self.outcome)),
            None => self.warm_failure(worker)?,
        };
        let Outcome { cpu, peak_bytes, .. } = self.outcome;
        Ok(Judged { failure: failure.map(Box::new), reference: self.reference, cpu, peak_bytes })
    }

    fn failure(&self, Fault { kind, mismatch }: Fault, outcome: &Outcome) -> Failure {
        Failure {
            expected: self.expected().map(<[u8]>::to_vec),
            mismatch,
            ..Failure::new(kind, outcome.clone())
        }
    }

    /// A wrong answer or a crash of the warm run that the passing outcome replaced. It must not be forgotten.
    fn warm_failure(&self, worker: &mut Worker) -> Result<Option<Failure>> {
        let Some(warm_run) = &self.outcome.contradicts else { return Ok(None) };
        if self.trial.only.is_some() {
            return Ok(None);
        }
        let fault =
            self.find_fault(worker, &warm_run.outcome)?.filter(|fault| !fault.kind.verdict.is_limit());
        Ok(fault.map(|fault| Failure {
            warm_run: Some(Arc::clone(warm_run)),
            ..self.failure(fault, &warm_run.outcome)
        }))
    }
}
