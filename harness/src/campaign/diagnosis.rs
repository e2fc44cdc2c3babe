//! Looks for the cause of a finding that has been shown and saved, so that nothing here can delay or lose it.

use std::sync::Arc;

use super::{Campaign, Found};
use crate::judge::Origin;
use crate::model::diagnosis::Diagnosis;
use crate::model::event::{Activity, Event};
use crate::model::finding::Finding;

/// `test` may find one fault on hundreds of cases. Programs are run for this many findings that are alike.
const MOST_INVESTIGATED: usize = 5;

/// Whether the shrinker has changed a finding's input.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Input {
    AsFound,
    Shrunk,
}

impl Campaign<'_> {
    /// `place` is the finding's among the findings. A step that fails, or that is interrupted, only adds nothing.
    pub(super) fn diagnose(&mut self, found: &Found, place: usize, input: Input) {
        let judge = Arc::clone(self.judge(found.entrant));
        let mut diagnosis =
            if self.is_worth_runs(place) { self.investigate(found) } else { Diagnosis::default() };
        if diagnosis.faults.is_empty() {
            let failure = &found.example.failure;
            diagnosis.faults = judge.of_build(failure.build).read_traceback(failure);
        }
        if input == Input::Shrunk || self.was_generated(found) {
            diagnosis.guesses.clone_from(&judge.problem.guesses);
        }
        let finding = &mut self.recorder.state.findings[place];
        finding.diagnosis = diagnosis;
        self.recorder.observer.on(Event::Diagnosed(finding));
    }

    fn is_worth_runs(&self, place: usize) -> bool {
        let findings = &self.recorder.state.findings;
        let own = &findings[place];
        let is_alike = |other: &&Finding| other.solver == own.solver && other.kind() == own.kind();
        self.investigates && findings[..place].iter().filter(is_alike).count() < MOST_INVESTIGATED
    }

    fn investigate(&mut self, found: &Found) -> Diagnosis {
        let judge = Arc::clone(self.judge(found.entrant));
        if judge.solution.is_function() {
            return Diagnosis::default();
        }
        self.recorder.observer.working(Activity::Diagnosing);
        let example = found.example.clone();
        let work = move |worker: &mut _| {
            let traced = if judge.can_trace(&example) { judge.trace(worker, &example).ok() } else { None };
            Ok(Diagnosis { test: judge.first_failing_test(worker, &example), ..traced.unwrap_or_default() })
        };
        self.pool.alone(work).unwrap_or_default()
    }

    /// A test is the judge's own, and the user answers for a file outside the corpus.
    fn was_generated(&self, found: &Found) -> bool {
        match &found.origin {
            Origin::Generated { .. } | Origin::Guided { .. } => true,
            Origin::File(path) => self.targets[found.entrant.target].corpus.holds(path),
            Origin::Test(_) => false,
        }
    }
}
