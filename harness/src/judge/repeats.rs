//! How often a program is run on one input before it is believed.

use std::time::Duration;

pub(super) struct Repeats {
    runs: u32,
    /// After this long, `least_runs` are enough.
    patience: Duration,
    least_runs: u32,
}

impl Repeats {
    /// One run cannot show that a solution varies.
    const fn of_solution(runs: u32, patience_seconds: u64) -> Self {
        Self { runs, patience: Duration::from_secs(patience_seconds), least_runs: 2 }
    }

    pub(super) fn are_done(&self, runs: u32, elapsed: Duration) -> bool {
        runs >= self.runs || runs >= self.least_runs && elapsed > self.patience
    }
}

/// A program that is right half the time fails ten runs alike once in a thousand.
pub(super) const TO_CALL_STEADY: Repeats = Repeats::of_solution(10, 1);
/// Enough to tell the user roughly how often it fails.
pub(super) const TO_COUNT_FLAKES: Repeats = Repeats::of_solution(20, 3);
/// A failure that was seen is worth the longest look.
pub(super) const TO_REPRODUCE: Repeats = Repeats::of_solution(200, 3);
/// The user thinks that the input fails, so one pass is not enough.
pub(super) const TO_CALL_PASSED: Repeats = Repeats::of_solution(20, 1);
/// For a reference or a checker, beside the run that is in question. A brute force may take seconds for each.
pub(super) const TO_TRUST_A_ROLE: Repeats =
    Repeats { runs: 8, patience: Duration::from_millis(500), least_runs: 1 };
