//! Makes sure of a failure before anyone is accused. The caller sees to it that nothing else is running.

#[cfg(test)]
mod tests;

use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use super::repeats::{TO_CALL_PASSED, TO_CALL_STEADY, TO_COUNT_FLAKES, TO_REPRODUCE};
use super::{Answers, Asking, Failure, Flakiness, Judge, Source, Trial, clock};
use crate::model::comparison::words;
use crate::model::error::{AnyError, Result};
use crate::model::verdict::Verdict;
use crate::run::{Mode, Outcome, WarmRun, Worker};

/// What was seen of the input before it is confirmed.
#[derive(Clone)]
pub(crate) enum Prior {
    Nothing,
    /// It is what a confirmed failure was shrunk to, or is that failure's input in a continued run.
    Expected(Verdict),
    /// A failure while other cases were running, which may have been the cause.
    UnderLoad(Box<Failure>),
    /// A failure while nothing else ran. A wrong answer or a crash counts even if it never recurs.
    Alone(Box<Failure>),
}

impl Prior {
    fn failure(&self) -> Option<&Failure> {
        match self {
            Self::UnderLoad(failure) | Self::Alone(failure) => Some(failure),
            Self::Nothing | Self::Expected(_) => None,
        }
    }

    fn verdict(&self) -> Option<Verdict> {
        match self {
            Self::Expected(verdict) => Some(*verdict),
            _ => self.failure().map(Failure::verdict),
        }
    }

    /// A reference is waited for only where the verdict may rest on it.
    fn asking(&self) -> Asking {
        let needs_no_answer =
            self.verdict().is_some_and(|verdict| verdict.is_limit() || verdict == Verdict::RuntimeError)
                || self.failure().is_some_and(|failure| failure.expected.is_none());
        if needs_no_answer { Asking::BRIEFLY } else { Asking::PATIENTLY }
    }
}

#[derive(Debug)]
pub(crate) enum Confirmation {
    Fails(Box<Failure>),
    /// It failed once in a warm runner, beside other cases. That counts unless those turn out to be the cause.
    FailsUnlessDisturbed(Box<Failure>),
    /// It failed, and nothing shows that the solution is to blame.
    Unconfirmed(Verdict),
    /// No verdict can be had, since the reference gave out. This is its failure.
    Unanswered(AnyError),
    /// It never failed, or only through its warm runner's fault.
    Passes,
}

/// The runs in new processes on one input so far.
#[derive(Default)]
struct Tally {
    runs: u32,
    failed: u32,
    first: Option<Failure>,
    /// Whether two of the failures were unlike.
    varies: bool,
    /// A limit that a run exceeded, which ends the runs.
    limit: Option<Failure>,
}

impl Tally {
    fn add(&mut self, failure: Option<Failure>) {
        if failure.as_ref().is_some_and(|failure| failure.verdict().is_limit()) {
            self.limit = failure;
            return;
        }
        self.runs += 1;
        let Some(failure) = failure else { return };
        self.failed += 1;
        match &self.first {
            Some(first) => self.varies |= are_unlike(first, &failure),
            None => self.first = Some(failure),
        }
    }

    fn always_fails_alike(&self) -> bool {
        self.failed == self.runs && !self.varies
    }

    fn is_uniform(&self) -> bool {
        self.limit.is_none() && (self.failed == 0 || self.always_fails_alike())
    }

    fn is_enough(&self, prior: &Prior, elapsed: Duration) -> bool {
        let wanted = match (self.failed, prior.verdict()) {
            _ if self.limit.is_some() => return true,
            // A limit that a run alone keeps to was exceeded through the load, or through noise.
            (0, Some(verdict)) if verdict.is_limit() => return true,
            (0, None) => TO_CALL_PASSED,
            (0, Some(_)) => TO_REPRODUCE,
            (1, _) if matches!(prior, Prior::Alone(_)) => TO_REPRODUCE,
            _ if self.always_fails_alike() => TO_CALL_STEADY,
            _ => TO_COUNT_FLAKES,
        };
        wanted.are_done(self.runs, elapsed)
    }

    fn failure(&self) -> Option<Failure> {
        // After other runs, a limit only shows that the program is close to it.
        if self.runs == 0 {
            return self.limit.clone();
        }
        let first = self.first.clone()?;
        let flakiness = Flakiness { failed: self.failed, runs: self.runs };
        Some(if self.always_fails_alike() { first } else { first.into_flaky(flakiness) })
    }
}

/// The confirmation of one input.
struct Inquiry<'a> {
    judge: &'a Judge,
    input: &'a [u8],
    trial: Trial<'a>,
    source: Source,
    prior: &'a Prior,
    answers: Answers,
    tally: Tally,
}

impl Judge {
    /// Runs the solution in new processes. Before it is blamed, the reference and the checker are tried too.
    pub(crate) fn confirm(
        &self,
        worker: &mut Worker,
        input: &[u8],
        known: Option<(&[u8], Source)>,
        prior: &Prior,
    ) -> Result<Confirmation> {
        let (saved, source) =
            known.map_or((None, Source::Reference), |(answer, source)| (Some(answer), source));
        let asking = if self.problem.reference_is_accepted { Asking::PATIENTLY } else { prior.asking() };
        let trial = Trial { mode: Mode::Cold, saved, asking, ..self.trial() };
        let mut inquiry = Inquiry {
            judge: self,
            input,
            trial,
            source,
            prior,
            answers: Answers::default(),
            tally: Tally::default(),
        };
        inquiry.run(worker).map_err(|error| error.on_input(input))
    }
}

impl Inquiry<'_> {
    fn run(&mut self, worker: &mut Worker) -> Result<Confirmation> {
        // So far, only a warm runner may have vouched for an input that banrye has made.
        if let Some(verdict) = self.prior.verdict().filter(|_| self.source == Source::Reference)
            && self.judge.problem.objection(worker, self.input, Mode::Cold)?.is_some()
        {
            return Ok(Confirmation::Unconfirmed(verdict));
        }
        self.repeat(worker)?;
        self.repeat_in_other_seconds(worker)?;
        let failure = self.tally.failure();
        if let Some(gave_out) = self.answers.gave_out.clone()
            && failure.is_none()
            && self.trial.asking == Asking::PATIENTLY
            && self.prior.failure().is_none_or(|seen| seen.mismatch.is_some())
        {
            return Ok(Confirmation::Unanswered(gave_out.on_input(self.input)));
        }
        let seen: Vec<&Failure> = self.prior.failure().into_iter().chain(&failure).collect();
        self.judge.require_steady_roles(worker, self.input, &seen, self.trial.saved)?;
        let mut confirmation = match failure {
            Some(failure) => Confirmation::Fails(Box::new(failure)),
            None => self.without_a_cold_failure(worker)?,
        };
        if let Confirmation::Fails(failure) | Confirmation::FailsUnlessDisturbed(failure) = &mut confirmation
            && failure.dialogue.is_none()
        {
            self.judge.verify(worker, self.input, failure, self.source, &self.answers)?;
        }
        Ok(confirmation)
    }

    fn run_once(&mut self, worker: &mut Worker) -> Result<()> {
        // The solution's own outcome must be fresh each time; the references' need not.
        if let Some(place) = self.judge.own_place {
            self.answers.forget(place);
        }
        let judged = self.judge.judge(worker, self.input, self.trial, &mut self.answers)?;
        self.tally.add(judged.failure.map(|failure| *failure));
        Ok(())
    }

    fn repeat(&mut self, worker: &mut Worker) -> Result<()> {
        let start = Instant::now();
        if let Prior::Alone(failure) = self.prior
            && !failure.verdict().is_limit()
            && failure.warm_run.is_none()
        {
            self.tally.add(Some(Failure::clone(failure)));
        }
        loop {
            self.run_once(worker)?;
            if self.tally.is_enough(self.prior, start.elapsed()) {
                return Ok(());
            }
        }
    }

    /// Each of these runs costs a second, so a solution that has once failed alike in all of them is spared more.
    fn repeat_in_other_seconds(&mut self, worker: &mut Worker) -> Result<()> {
        let is_settled = match self.prior {
            Prior::Expected(verdict) => *verdict != Verdict::Flaky,
            prior => {
                prior.verdict().is_some_and(Verdict::is_limit) || self.judge.ignores_the_clock.load(Relaxed)
            }
        };
        if is_settled {
            return Ok(());
        }
        for _ in 0..clock::seconds_to_try(&self.judge.solution) {
            if !self.tally.is_uniform() {
                return Ok(());
            }
            clock::wait_for_the_next_second(worker)?;
            self.run_once(worker)?;
        }
        if self.tally.failed > 0 && self.tally.is_uniform() {
            self.judge.ignores_the_clock.store(true, Relaxed);
        }
        Ok(())
    }

    fn without_a_cold_failure(&mut self, worker: &mut Worker) -> Result<Confirmation> {
        let Some(seen) = self.prior.failure().or(self.tally.limit.as_ref()) else {
            return Ok(self.prior.verdict().map_or(Confirmation::Passes, Confirmation::Unconfirmed));
        };
        let Some(warm_run) = &seen.warm_run else { return Ok(Confirmation::Unconfirmed(seen.verdict())) };
        if self.comes_back_warm(worker, warm_run, seen.expected.as_deref())? {
            return Ok(Confirmation::Passes);
        }
        let failure = Box::new(seen.clone().into_flaky(Flakiness { failed: 1, runs: self.tally.runs + 1 }));
        Ok(match self.prior {
            Prior::Alone(_) => Confirmation::Fails(failure),
            _ => Confirmation::FailsUnlessDisturbed(failure),
        })
    }

    /// Whether a fresh runner that is given the same inputs fails too. Then the runner is to blame.
    fn comes_back_warm(
        &self,
        worker: &mut Worker,
        warm_run: &WarmRun,
        expected: Option<&[u8]>,
    ) -> Result<bool> {
        let Judge { problem, solution, .. } = self.judge;
        let is_right = |worker: &mut Worker, outcome: &Outcome| -> Result<bool> {
            Ok(outcome.succeeded()
                && problem.mismatch(worker, self.input, &outcome.stdout, expected)?.is_none())
        };
        solution.blames_the_runner(worker, solution.job(self.input, Mode::Warm), warm_run, is_right)
    }
}

/// Two crashes are alike whatever their causes: a wild pointer picks its signal at random.
fn are_unlike(a: &Failure, b: &Failure) -> bool {
    // How much a solution says before a rejection stops it is chance.
    let prints_the_same = || a.dialogue.is_some() || words(&a.outcome.stdout).eq(words(&b.outcome.stdout));
    a.verdict() != b.verdict() || a.verdict() == Verdict::WrongAnswer && !prints_the_same()
}
