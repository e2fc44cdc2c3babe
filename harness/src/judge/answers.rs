//! The references' outcomes on one input, so that none runs twice for several solutions.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::time::Duration;

use crate::model::error::{AnyError, Result};
use crate::run::Outcome;

#[derive(Default)]
pub(crate) struct Answers {
    /// By each reference's place among the problem's.
    outcomes: BTreeMap<usize, Outcome>,
    /// Whether sanitizers have been asked about the reference's answer.
    pub(super) is_vetted: bool,
    /// The failure of a reference that was asked, and has no answer or a void one.
    pub(crate) gave_out: Option<AnyError>,
    /// How long the reference was waited for, if it is a program.
    pub(crate) waited: Duration,
}

impl Answers {
    pub(super) fn get_or_run(
        &mut self,
        place: usize,
        run: impl FnOnce() -> Result<Outcome>,
    ) -> Result<&Outcome> {
        Ok(match self.outcomes.entry(place) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(unknown) => unknown.insert(run()?),
        })
    }

    pub(super) fn get(&self, place: usize) -> Option<&Outcome> {
        self.outcomes.get(&place)
    }

    pub(super) fn replace(&mut self, place: usize, outcome: Outcome) {
        self.outcomes.insert(place, outcome);
    }

    /// What the outcome contradicts has been looked into, and need not be again.
    pub(super) fn settle(&mut self, place: usize) {
        if let Some(outcome) = self.outcomes.get_mut(&place) {
            outcome.contradicts = None;
        }
    }

    pub(super) fn forget(&mut self, place: usize) {
        self.outcomes.remove(&place);
    }

    /// The CPU time of the fastest reference that was asked.
    pub(crate) fn cpu(&self) -> Option<Duration> {
        self.outcomes.values().next_back().map(|outcome| outcome.cpu)
    }

    /// The answer of the fastest reference that was asked.
    pub(crate) fn text(&self) -> Option<&[u8]> {
        let outcome = self.outcomes.values().next_back().filter(|_| self.gave_out.is_none())?;
        Some(&outcome.stdout)
    }

    pub(super) fn places(&self) -> Vec<usize> {
        self.outcomes.keys().copied().collect()
    }
}
