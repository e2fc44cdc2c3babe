//! Judges a native solution again under sanitizers, for the faults that its plain build hides.
//!
//! Right programs overflow too, in hashes and random numbers. So a place that reports on a rightly answered input is
//! harmless, and is only warned of.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use super::{Answers, Failure, Judge, Judged, Trial};
use crate::model::error::{AnyError, Result};
use crate::problem::LazySolver;
use crate::run::{Mode, Outcome, Report, Worker};

/// Each is run again for every new place. Inputs of about one size differ in shape, so one would be too few.
const KEPT_INPUTS: usize = 6;

/// What a plain build's judge needs to screen its solution.
pub(crate) struct Screening {
    build: Arc<LazySolver>,
    checks: Arc<Checks>,
    judge: OnceLock<Arc<Judge>>,
    /// The longest inputs that the plain build has answered rightly.
    rightly_answered: Mutex<Vec<Arc<[u8]>>>,
    /// An input must be longer than this to be among them. It spares nearly every case the lock.
    bytes_to_beat: AtomicUsize,
}

/// What the judge of a sanitized build knows.
pub(super) struct Checks {
    /// The same build, but that memory which was never set holds zeros.
    zeroing: LazySolver,
    harmless: Mutex<Harmless>,
}

#[derive(Default)]
struct Harmless {
    places: BTreeSet<String>,
    untold: Vec<Report>,
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Screening {
    pub(crate) fn new(reporting: LazySolver, zeroing: LazySolver) -> Self {
        Self {
            build: Arc::new(reporting),
            checks: Arc::new(Checks { zeroing, harmless: Mutex::default() }),
            judge: OnceLock::new(),
            rightly_answered: Mutex::default(),
            bytes_to_beat: AtomicUsize::new(0),
        }
    }

    pub(super) fn build(&self) -> Arc<LazySolver> {
        Arc::clone(&self.build)
    }

    pub(super) fn longest_rightly_answered(&self) -> Option<Arc<[u8]>> {
        locked(&self.rightly_answered).first().cloned()
    }

    /// The sanitized build's judge, once `Judge::build_sanitized` has made it.
    pub(crate) fn judge(&self) -> Option<&Arc<Judge>> {
        self.judge.get()
    }

    /// Why there is no sanitized build, the first time that this is asked after it was tried.
    pub(crate) fn take_failure(&self) -> Option<AnyError> {
        self.build.take_failure()
    }

    pub(crate) fn note_rightly_answered(&self, input: &[u8]) {
        if input.len() <= self.bytes_to_beat.load(Relaxed) {
            return;
        }
        let mut inputs = locked(&self.rightly_answered);
        let place = inputs.partition_point(|kept| kept.len() >= input.len());
        inputs.insert(place, input.into());
        inputs.truncate(KEPT_INPUTS);
        self.bytes_to_beat.store(inputs.get(KEPT_INPUTS - 1).map_or(0, |shortest| shortest.len()), Relaxed);
    }

    /// Judges the sanitized build on an input that the plain one has passed.
    pub(crate) fn judge_after(
        &self,
        plain: &Judged,
        worker: &mut Worker,
        input: &[u8],
        trial: Trial,
        answers: &mut Answers,
    ) -> Result<Option<Box<Failure>>> {
        let Some(judge) = self.judge() else { return Ok(None) };
        let Some(failure) = judge.judge(worker, input, trial, answers)?.failure else { return Ok(None) };
        if plain.was_checked && failure.report.is_some() {
            judge.solution.reports_in(&failure.outcome).iter().for_each(|report| self.excuse(report));
            return Ok(None);
        }
        Ok(Some(failure))
    }

    /// For a report on an input that the plain build answers rightly.
    pub(crate) fn excuse(&self, report: &Report) {
        let mut harmless = locked(&self.checks.harmless);
        if harmless.places.insert(report.place.clone()) {
            harmless.untold.push(report.clone());
        }
    }

    /// Excuses whatever reports on the longest inputs that were answered rightly.
    pub(crate) fn excuse_the_known(&self, worker: &mut Worker) -> Result<()> {
        let Some(Judge { solution, .. }) = self.judge().map(Arc::as_ref) else { return Ok(()) };
        let inputs = locked(&self.rightly_answered).clone();
        for input in inputs {
            let outcome = solution.run(worker, solution.job(&input, Mode::Cold))?;
            solution.reports_in(&outcome).iter().for_each(|report| self.excuse(report));
        }
        Ok(())
    }

    /// The first report of each place that has been excused since this was last asked.
    pub(crate) fn take_excused(&self) -> Vec<Report> {
        std::mem::take(&mut locked(&self.checks.harmless).untold)
    }
}

impl Checks {
    /// The first report at a place that is not known to be harmless.
    pub(super) fn new_report(&self, judge: &Judge, outcome: &Outcome) -> Option<Report> {
        let reports = judge.solution.reports_in(outcome);
        let harmless = locked(&self.harmless);
        reports.into_iter().find(|report| !harmless.places.contains(&report.place))
    }

    /// Whether a wrong answer comes from the pattern in unset memory, and not from the build's slowness or its flags.
    pub(super) fn is_right_with_zeros(
        &self,
        judge: &Judge,
        worker: &mut Worker,
        input: &[u8],
        expected: Option<&[u8]>,
    ) -> Result<bool> {
        let Some(zeroing) = self.zeroing.get_if_it_builds()? else { return Ok(false) };
        let outcome = zeroing.run(worker, zeroing.job(input, Mode::Cold))?;
        Ok(outcome.succeeded() && judge.problem.mismatch(worker, input, &outcome.stdout, expected)?.is_none())
    }
}

impl Judge {
    /// The judge of this solution's sanitized build, if it can have one. The first call takes seconds.
    pub(crate) fn build_sanitized(&self) -> Result<Option<&Arc<Self>>> {
        let Some(screening) = &self.screening else { return Ok(None) };
        let Some(solution) = screening.build.get_if_it_builds()? else { return Ok(None) };
        Ok(Some(screening.judge.get_or_init(|| {
            let checks = Some(Arc::clone(&screening.checks));
            Arc::new(Self { checks, ..Self::new(Arc::clone(&self.problem), solution) })
        })))
    }
}
