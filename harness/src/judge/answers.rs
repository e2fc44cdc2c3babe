//! The references' outcomes on one input, so that none runs twice for several solutions.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use crate::model::error::Result;
use crate::run::Outcome;

/// By each reference's place among the problem's.
#[derive(Default)]
pub(crate) struct Answers(BTreeMap<usize, Outcome>);

impl Answers {
    pub(super) fn get_or_run(
        &mut self,
        place: usize,
        run: impl FnOnce() -> Result<Outcome>,
    ) -> Result<&Outcome> {
        Ok(match self.0.entry(place) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(unknown) => unknown.insert(run()?),
        })
    }

    pub(super) fn get(&self, place: usize) -> Option<&Outcome> {
        self.0.get(&place)
    }

    pub(super) fn replace(&mut self, place: usize, outcome: Outcome) {
        self.0.insert(place, outcome);
    }

    /// What the outcome contradicts has been looked into, and need not be again.
    pub(super) fn settle(&mut self, place: usize) {
        if let Some(outcome) = self.0.get_mut(&place) {
            outcome.contradicts = None;
        }
    }

    pub(super) fn forget(&mut self, place: usize) {
        self.0.remove(&place);
    }

    pub(super) fn places(&self) -> Vec<usize> {
        self.0.keys().copied().collect()
    }
}
