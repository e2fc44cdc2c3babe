//! One run of the solution and its verdict. A failure is looked at again until nothing warm is left in it.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::{Answers, Asking, Build, Checks, Failure, Judge, Judged, MOST_TRUSTED, Trial};
use crate::model::comparison::words;
use crate::model::error::{AnyError, Result};
use crate::model::role::Role;
use crate::model::verdict::{FailureKind, Verdict};
use crate::problem::{Breakdown, Mismatch, RoleFailure};
use crate::run::{Job, Mode, Outcome, Report, Solver, Worker};

/// Any brute force is written for an input this short. If it crashes on one, the input may not be valid.
const SHORT_INPUT_BYTES: usize = 1 << 10;
/// A program crashes on an input that is not valid as soon as it has read it.
const TIME_TO_CRASH: Duration = Duration::from_millis(50);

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
    report: Option<Report>,
}

/// What must be done before a fault can stand.
enum Review {
    RunSolutionCold,
    RunReferenceCold,
    AskMostTrusted,
    VetReference,
}

pub(super) fn hear(
    judge: &Judge,
    worker: &mut Worker,
    input: &[u8],
    trial: Trial,
    answers: &mut Answers,
) -> Result<Judged> {
    let job = Job { limits: trial.limits, ..judge.solution.job(input, trial.mode) };
    let outcome = match judge.own_place {
        Some(place) => answers.get_or_run(place, || judge.solution.run(worker, job))?.clone(),
        None => judge.solution.run(worker, job)?,
    };
    let mut hearing = Hearing { judge, trial, job, answers, outcome, reference: None };
    hearing.reference = hearing.first_reference();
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

/// Zero, if no whole number is lower.
fn lowest_number_in(output: &[u8]) -> i64 {
    // Most outputs have no sign at all, and that is quick to see.
    if !output.contains(&b'-') {
        return 0;
    }
    let negative = words(output).filter(|word| word.starts_with(b"-"));
    negative.filter_map(|word| std::str::from_utf8(word).ok()?.parse().ok()).min().unwrap_or(0)
}

impl Hearing<'_> {
    /// A solution is checked against the fastest reference. One that is itself a reference is checked against the
    /// most trusted other one that is quick enough.
    fn first_reference(&self) -> Option<usize> {
        let is_spared = self.judge.problem.reference_may_give_out() && !self.needs_reference();
        if self.trial.saved.is_some() || self.trial.asking == Asking::Never || is_spared {
            return None;
        }
        match self.judge.own_place {
            Some(own) => self.judge.most_trusted_in_reach(self.job.input, &self.outcome.stdout, &[own]),
            None => self.judge.problem.references.len().checked_sub(1),
        }
    }

    fn needs_reference(&self) -> bool {
        let Some(wanted) = self.trial.only else { return true };
        if self.has_interest_in_output() {
            return self.outcome.succeeded() || wanted.verdict == Verdict::Flaky;
        }
        // Only to see whether it crashes too.
        self.own_fault(&self.outcome).is_some_and(|fault| fault.kind == *wanted) && self.is_short()
    }

    fn has_interest_in_output(&self) -> bool {
        self.trial
            .only
            .is_none_or(|wanted| !wanted.verdict.is_limit() && wanted.verdict != Verdict::RuntimeError)
    }

    fn is_short(&self) -> bool {
        self.job.input.len() <= SHORT_INPUT_BYTES
    }

    /// How long the reference may take, unless its own limit is less.
    fn patience(&self, reference: &Solver) -> Duration {
        let allowed = match self.trial.asking {
            Asking::Within(time) => time,
            Asking::Fully | Asking::Never => Duration::MAX,
        };
        if self.own_fault(&self.outcome).is_none() {
            allowed
        } else if !self.has_interest_in_output() {
            allowed.min(TIME_TO_CRASH + 2 * reference.start_up())
        } else if self.judge.problem.reference_is_accepted {
            allowed
        } else {
            allowed.min(Asking::BRIEF_TIME + 2 * reference.start_up())
        }
    }

    fn ask_reference(&mut self, worker: &mut Worker) -> Result<()> {
        let Some(place) = self.reference else { return Ok(()) };
        if let Some(failure) = self.answers.gave_out.clone() {
            return self.do_without_reference(failure);
        }
        let problem = &self.judge.problem;
        let solver = &problem.references[place].solver;
        let can_be_overruled = self.is_between_equals();
        let start = problem.reference_may_give_out().then(Instant::now);
        let mut job = solver.job(self.job.input, self.trial.mode);
        if start.is_some() {
            job.limits.time = job.limits.time.min(self.patience(solver));
        }
        let outcome = self.answers.get_or_run(place, || solver.run(worker, job))?;
        let failure = if outcome.succeeded() || can_be_overruled {
            problem.require_no_contradiction(worker, solver, self.job.input, outcome)?;
            None
        } else {
            Some(RoleFailure::new(Role::Reference, solver, outcome))
        };
        self.answers.settle(place);
        self.answers.waited += start.map_or(Duration::ZERO, |start| start.elapsed());
        failure.map_or(Ok(()), |failure| self.do_without_reference(failure.into()))
    }

    fn do_without_reference(&mut self, failure: AnyError) -> Result<()> {
        let can_go_on = self.trial.asking != Asking::Fully
            || self.own_fault(&self.outcome).is_some() && !self.casts_doubt_on_input(&failure);
        if !can_go_on || !self.judge.problem.reference_may_give_out() {
            return Err(failure);
        }
        self.answers.gave_out = Some(failure);
        self.reference = None;
        Ok(())
    }

    /// Whether a failure of the reference makes it likely that the input is not one of the problem's.
    fn casts_doubt_on_input(&self, failure: &AnyError) -> bool {
        let problem = &self.judge.problem;
        let is_vouched_for = problem.inputs.is_some() || !problem.validators.is_empty();
        Breakdown::of(failure).is_crash() && (self.is_short() || !is_vouched_for)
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

    /// A fault that shows without any answer. A sanitized build's crashes and limits count only through a report.
    fn own_fault(&self, outcome: &Outcome) -> Option<Fault> {
        let Some(checks) = &self.judge.checks else {
            return outcome.failure().map(|kind| Fault { kind, mismatch: None, report: None });
        };
        let report = checks.new_report(self.judge, outcome)?;
        let kind = FailureKind { verdict: Verdict::RuntimeError, cause: Some(report.cause.clone()) };
        Some(Fault { kind, mismatch: None, report: Some(report) })
    }

    fn find_fault(&self, worker: &mut Worker, outcome: &Outcome) -> Result<Option<Fault>> {
        if self.answers.gave_out.as_ref().is_some_and(|failure| self.casts_doubt_on_input(failure)) {
            return Ok(None);
        }
        if !outcome.succeeded() || !self.has_interest_in_output() {
            return Ok(self.own_fault(outcome));
        }
        let mismatch = self.mismatch(worker, outcome)?;
        if mismatch.is_none() || !self.counts_a_mismatch(worker, self.judge.checks.as_deref())? {
            return Ok(self.own_fault(outcome));
        }
        let is_between_peers = self.judge.is_peer && self.reference.is_some();
        let verdict = if is_between_peers { Verdict::Disagreement } else { Verdict::WrongAnswer };
        Ok(Some(Fault { kind: verdict.into(), mismatch, report: None }))
    }

    /// The checker sees an output once, however many solutions, builds and runs give it.
    fn mismatch(&self, worker: &mut Worker, outcome: &Outcome) -> Result<Option<Mismatch>> {
        let problem = &self.judge.problem;
        let (output, expected) = (&outcome.stdout, self.expected());
        if self.repeats_an_accepted_answer(outcome) || self.answers.was_accepted(output, expected) {
            return Ok(None);
        }
        let mismatch = problem.mismatch_in_mode(worker, self.job.input, output, expected, self.trial.mode)?;
        if mismatch.is_none() && problem.checker.is_some() {
            self.answers.note_accepted(output, expected);
        }
        Ok(mismatch)
    }

    /// Then a checker need not run, unless it is that very solution which is judged.
    fn repeats_an_accepted_answer(&self, outcome: &Outcome) -> bool {
        let Judge { problem, solution, .. } = self.judge;
        let is_another = || problem.reference_hash() != Some(solution.identity());
        let repeats = || self.reference_outcome().is_some_and(|answer| answer.stdout == outcome.stdout);
        problem.reference_is_accepted && repeats() && is_another()
    }

    fn counts_a_mismatch(&self, worker: &mut Worker, checks: Option<&Checks>) -> Result<bool> {
        checks.map_or(Ok(true), |checks| {
            checks.is_right_with_zeros(self.judge, worker, self.job.input, self.expected())
        })
    }

    fn review_needed(&self, fault: &Fault) -> Option<Review> {
        let is_of_interest = self.trial.only.is_none_or(|only| *only == fault.kind);
        let rests_on_reference = fault.mismatch.is_some() && self.reference.is_some();
        if is_of_interest && self.outcome.is_warm() {
            Some(Review::RunSolutionCold)
        } else if is_of_interest && self.reference_outcome().is_some_and(Outcome::is_warm) {
            Some(Review::RunReferenceCold)
        } else if fault.kind.verdict == Verdict::WrongAnswer && self.is_between_equals() {
            Some(Review::AskMostTrusted)
        } else if rests_on_reference && self.trial.only.is_none() && !self.answers.is_vetted {
            Some(Review::VetReference)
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
            Review::VetReference => {
                let start = Instant::now();
                let void = self.judge.problem.voids_answer(worker, self.job.input)?;
                self.answers.gave_out = void.map(AnyError::from);
                self.answers.is_vetted = true;
                self.answers.waited += start.elapsed();
            }
        }
        Ok(())
    }

    fn decide(self, worker: &mut Worker, fault: Option<Fault>) -> Result<Judged> {
        let failure = match fault {
            Some(fault) => Some(self.failure(fault, &self.outcome)),
            None => self.warm_failure(worker)?,
        };
        let problem = &self.judge.problem;
        let was_checked =
            self.expected().is_some() || problem.references.is_empty() && problem.checker.is_some();
        let Outcome { cpu, peak_bytes, .. } = self.outcome;
        let lowest_number = lowest_number_in(&self.outcome.stdout);
        let failure = failure.map(Box::new);
        let own_cpu = self.outcome.own_cpu();
        Ok(Judged {
            failure,
            reference: self.reference,
            was_checked,
            lowest_number,
            cpu,
            own_cpu,
            peak_bytes,
        })
    }

    fn failure(&self, Fault { kind, mismatch, report }: Fault, outcome: &Outcome) -> Failure {
        Failure {
            expected: self.expected().map(<[u8]>::to_vec),
            build: if self.judge.checks.is_some() { Build::Sanitized } else { Build::Plain },
            mismatch,
            report,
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
