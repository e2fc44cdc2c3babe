//! Decides what a failure under sanitizers is: a finding of its own, a plain wrong answer, or only a warning.

use std::sync::Arc;

use super::suspects::Suspect;
use super::{Campaign, Entrant};
use crate::judge::{Answers, Asking, Build, Confirmation, Counterexample, Judged, Origin, Prior, Trial};
use crate::model::error::{CaseName, Result};
use crate::model::event::Activity;
use crate::model::verdict::Verdict;
use crate::run::{Mode, Step};
use crate::shrink::{self, Shrunk};

/// A confirmed failure.
pub(super) struct Confirmed {
    pub(super) example: Counterexample,
    /// What it shrinks to, where confirming it took that.
    pub(super) shrunk: Option<Shrunk>,
}

impl From<Counterexample> for Confirmed {
    fn from(example: Counterexample) -> Self {
        Self { example, shrunk: None }
    }
}

impl Campaign<'_> {
    /// Builds with sanitizers, one beside the other. A solution that has no such build is passed over.
    pub(super) fn build_sanitized(&mut self, entrants: Vec<Entrant>) -> Result<()> {
        let judges: Vec<_> = entrants.iter().map(|&entrant| Arc::clone(self.judge(entrant))).collect();
        let names: Vec<String> = judges.iter().map(|judge| judge.solution.name.clone()).collect();
        let mut built = 0;
        let build = move |_: &mut _, place: u64| judges[place as usize].build_sanitized().map(|_| ());
        for step in self.pool.stream(0..names.len() as u64, build, |()| false) {
            built += usize::from(matches!(step?, Step::Done(..)));
            if let Some(solution) = names.get(built) {
                self.recorder.observer.working(Activity::BuildingSanitized { solution });
            }
        }
        self.recorder.tell_of_fallbacks();
        Ok(())
    }

    /// Each round excuses a place, and the input may report at another.
    pub(super) fn examine_sanitized(
        &mut self,
        suspect: &Suspect,
        origin: &Origin,
        case: &CaseName,
    ) -> Result<Option<Confirmed>> {
        let entrant = suspect.entrant;
        let plain = Arc::clone(self.judge(entrant));
        let sanitized = Arc::clone(plain.of_build(Build::Sanitized));
        let Some(screening) = &plain.screening else { return Ok(None) };
        if suspect.failure.report.is_some() {
            let plain = Arc::clone(&plain);
            self.pool.alone(move |worker| {
                plain.screening.iter().try_for_each(|own| own.excuse_the_known(worker))
            })?;
        }
        loop {
            let prior = Prior::Expected(suspect.failure.verdict());
            let failure = match self.confirm(&sanitized, &suspect.input, suspect.answer.clone(), prior)? {
                // Slowness or chance may be all that makes it vary.
                Confirmation::Fails(failure) if failure.verdict() != Verdict::Flaky => *failure,
                _ => return Ok(None),
            };
            let example = Counterexample { input: Arc::clone(&suspect.input), failure };
            if example.failure.report.is_none() {
                return Ok(Some(example.into()));
            }
            let observer = &mut *self.recorder.observer;
            let shrunk =
                shrink::shrink(&mut self.pool, &sanitized, origin, example.clone(), self.budget, observer);
            if let Some(error) = shrunk.stopped {
                return Err(error);
            }
            let on_shrunk = self.judge_plainly(entrant, &shrunk.best.input)?;
            if let Some(failure) = on_shrunk.failure {
                let input = shrunk.best.input;
                return self.confirm_plain(Suspect { entrant, input, answer: None, failure }, case);
            }
            if !on_shrunk.was_checked {
                return Ok(Some(Confirmed { example, shrunk: Some(shrunk) }));
            }
            // An overrun by one is often harmless where a longer one is not.
            if shrunk.best.input != suspect.input
                && let Some(failure) = self.judge_plainly(entrant, &suspect.input)?.failure
            {
                let input = Arc::clone(&suspect.input);
                return self.confirm_plain(Suspect { entrant, input, answer: None, failure }, case);
            }
            shrunk.best.failure.report.iter().for_each(|report| screening.excuse(report));
        }
    }

    /// The plain build, against a reference that has more time than in the search.
    fn judge_plainly(&mut self, entrant: Entrant, input: &Arc<[u8]>) -> Result<Judged> {
        let judge = Arc::clone(self.judge(entrant));
        if let Some(reference) = judge.problem.fastest_reference() {
            self.recorder.observer.working(Activity::RunningAlone { solution: &reference.name });
        }
        let input = Arc::clone(input);
        self.pool.alone(move |worker| {
            let trial = Trial { mode: Mode::Cold, asking: Asking::AT_LENGTH, ..judge.trial() };
            judge.judge(worker, &input, trial, &mut Answers::default())
        })
    }

    fn confirm_plain(&mut self, suspect: Suspect, case: &CaseName) -> Result<Option<Confirmed>> {
        let judge = Arc::clone(self.judge(suspect.entrant));
        let example =
            self.confirm_and_record(&judge, &suspect.input, None, Prior::Alone(suspect.failure), case)?;
        Ok(example.map(Confirmed::from))
    }
}
