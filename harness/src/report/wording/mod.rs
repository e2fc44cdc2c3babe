//! Puts what a run finds and tells into words. An error's sentence stands on its type; all others are here.

mod commands;
mod events;
mod finding;
mod hints;
mod loose;

pub(crate) use commands::{Invocation, operand};
pub(super) use commands::{
    Offer, Retest, debug_offer, is_waiting, offers, replay_offers, replays_another_input,
};
pub(super) use events::{activity, note, progress, subjects, waiting, warning};

use crate::campaign::Wording;
use crate::judge::{Counterexample, Judge, Origin};
use crate::model::event::Warning;
use crate::model::finding::Finding;

/// The words for a campaign's records.
pub(crate) struct Words {
    /// Missing where no command line can name the solution, as in the library.
    pub(crate) invocation: Option<Invocation>,
}

impl Wording for Words {
    fn finding(
        &self,
        judge: &Judge,
        origin: &Origin,
        cells_before: u64,
        example: &Counterexample,
    ) -> Finding {
        let mut finding = finding::describe(judge, origin, cells_before, example);
        if let Some(invocation) = &self.invocation {
            let case = match origin {
                Origin::Generated { seed, .. } => Some(seed.to_string()),
                Origin::Guided { file, .. } => Some(operand(file)),
                Origin::File(_) | Origin::Test(_) => None,
            };
            finding.replay = case.map(|case| invocation.replay(judge, case, example.failure.build));
            finding.retest = Some(invocation.retest(judge));
        }
        finding
    }

    fn warning(&self, warning: &Warning) -> String {
        events::warning(warning)
    }
}
