//! What the references and the checker have said on one input, so that none says it twice.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::time::Duration;

use super::MOST_TRUSTED;
use crate::model::error::{AnyError, Result};
use crate::run::Outcome;

/// A flaky solution may give another right output in each of hundreds of runs.
const MOST_ACCEPTED: usize = 8;
/// Of all the texts that are kept for the next time that an input comes. Thousands of inputs are.
const MOST_RECALLED_BYTES: usize = 512;

#[derive(Default)]
pub(crate) struct Answers {
    /// By each reference's place among the problem's.
    outcomes: BTreeMap<usize, Outcome>,
    accepted: RefCell<Vec<Accepted>>,
    /// Whether sanitizers have been asked about the reference's answer.
    pub(super) is_vetted: bool,
    /// The failure of a reference that was asked, and has no answer or a void one.
    pub(crate) gave_out: Option<AnyError>,
    /// How long the reference was waited for, if it is a program.
    pub(crate) waited: Duration,
}

/// An output that the checker has accepted.
#[derive(Clone)]
struct Accepted {
    output: Vec<u8>,
    expected: Option<Vec<u8>>,
}

/// What a problem's only reference and its checker said when an input last passed.
#[derive(Clone)]
pub(crate) struct Recalled {
    answer: Option<Outcome>,
    accepted: Vec<Accepted>,
}

impl From<Recalled> for Answers {
    fn from(Recalled { answer, accepted }: Recalled) -> Self {
        let outcomes = answer.map(|answer| (MOST_TRUSTED, answer)).into_iter().collect();
        Self { outcomes, accepted: RefCell::new(accepted), ..Self::default() }
    }
}

impl Answers {
    /// Nothing, if the texts are long. The problem must have one reference at most.
    pub(crate) fn to_recall(&self) -> Option<Recalled> {
        let answer = self.get(MOST_TRUSTED);
        let accepted = self.accepted.borrow();
        let of_answer = answer.map_or(0, |answer| answer.stdout.len() + answer.stderr.len());
        let bytes_of = |own: &Accepted| own.output.len() + own.expected.as_ref().map_or(0, Vec::len);
        let bytes = of_answer + accepted.iter().map(bytes_of).sum::<usize>();
        (bytes <= MOST_RECALLED_BYTES)
            .then(|| Recalled { answer: answer.cloned(), accepted: accepted.clone() })
    }

    pub(super) fn was_accepted(&self, output: &[u8], expected: Option<&[u8]>) -> bool {
        let is_same = |own: &Accepted| own.output == output && own.expected.as_deref() == expected;
        self.accepted.borrow().iter().any(is_same)
    }

    pub(super) fn note_accepted(&self, output: &[u8], expected: Option<&[u8]>) {
        let mut accepted = self.accepted.borrow_mut();
        if accepted.len() < MOST_ACCEPTED {
            accepted.push(Accepted { output: output.to_vec(), expected: expected.map(<[u8]>::to_vec) });
        }
    }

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
