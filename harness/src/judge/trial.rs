//! How one input is to be judged, and what came of that.

#[cfg(test)]
mod tests;

use std::time::Duration;

use super::{Answers, Failure, Judge, hearing};
use crate::model::error::Result;
use crate::model::limits::Limits;
use crate::model::verdict::{FailureKind, Verdict};
use crate::run::{Mode, Worker};

/// How one input is to be run.
#[derive(Clone, Copy)]
pub(crate) struct Trial<'a> {
    pub(crate) limits: Limits,
    pub(crate) mode: Mode,
    /// The answer that was saved with the input. It stands in for the references.
    pub(crate) saved: Option<&'a [u8]>,
    pub(crate) asking: Asking,
    /// Only this failure is of interest, so no other is worth a new process.
    pub(crate) only: Option<&'a FailureKind>,
}

/// How the reference is asked. banrye's own solvers cannot be stopped, and have no time limit.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Asking {
    /// If an output needs its answer and it gives none, that is an error.
    Fully,
    /// It gets this long at most, and its own limit at most. Without its answer the output goes unchecked.
    Within(Duration),
    Never,
}

impl Asking {
    /// For as long as its own limit allows.
    pub(crate) const PATIENTLY: Self = Self::Within(Duration::MAX);
    /// For an input that is probably beyond a brute force, where its answer would still be worth a wait.
    pub(crate) const AT_LENGTH: Self = Self::Within(Self::LONG_TIME);
    pub(crate) const LONG_TIME: Duration = Duration::from_secs(8);
    /// For an answer that is good to have, and that no verdict needs.
    pub(crate) const BRIEFLY: Self = Self::Within(Self::BRIEF_TIME);
    /// Enough for a brute force on a shrunk input, and little beside the rest of a finding's time.
    pub(super) const BRIEF_TIME: Duration = Duration::from_secs(1);

    /// What it takes to see a failure like this one on another input.
    pub(crate) fn to_see(failure: &Failure) -> Self {
        let checker_did_without = failure.mismatch.is_some() && failure.expected.is_none();
        if checker_did_without { Self::Never } else { Self::Fully }
    }
}

pub(crate) struct Judged {
    pub(crate) failure: Option<Box<Failure>>,
    /// Which of the problem's references gave the expected answer.
    pub(crate) reference: Option<usize>,
    /// Whether an output that passed is known to be right.
    pub(crate) was_checked: bool,
    /// The lowest whole number in the output, or zero.
    pub(crate) lowest_number: i64,
    pub(crate) cpu: Duration,
    /// Without a cold start that other cases of its size are spared.
    pub(crate) own_cpu: Duration,
    pub(crate) peak_bytes: u64,
}

impl Judge {
    /// Under the solution's real limits, warm if it can be.
    pub(crate) fn trial(&self) -> Trial<'static> {
        Trial {
            limits: self.solution.limits,
            mode: Mode::Warm,
            saved: None,
            asking: Asking::Fully,
            only: None,
        }
    }

    /// In a new process, for crashes and limits alone.
    pub(crate) fn judge_for_cost(&self, worker: &mut Worker, input: &[u8], limits: Limits) -> Result<Judged> {
        let only = Some(&FailureKind::from(Verdict::TimeLimit));
        let trial = Trial { limits, mode: Mode::Cold, saved: None, asking: Asking::Never, only };
        self.judge(worker, input, trial, &mut Answers::default())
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
        let judged = match self.problem.interactive() {
            Some(interactive) => self.hear_dialogue(worker, interactive, input, trial, answers),
            None => hearing::hear(self, worker, input, trial, answers),
        };
        judged.map_err(|error| error.on_input(input))
    }
}
