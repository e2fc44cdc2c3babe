//! How much may be spent on shrinking one finding, and how much has been.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use crate::model::verdict::Verdict;

/// Each step for a limit or a flaky program costs a whole limit or many runs, and their last steps gain the least.
/// So they get this many time limits, but from an eighth to a half of the budget.
const DEAR_TIME_LIMITS: u32 = 6;
const DEAR_LEAST_DIVISOR: u32 = 8;
const DEAR_MOST_DIVISOR: u32 = 2;
/// Less than this buys them too few steps, so a short budget is theirs in full.
const DEAR_LEAST_TIME: Duration = Duration::from_secs(15);
/// Shrinking ends after this share of the budget without any gain.
const PATIENCE_DIVISOR: u32 = 4;
/// Where runs are slow, that time says little. It takes this many of them without a gain too.
const PATIENCE_RUNS: u64 = 50;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Budget {
    pub(crate) runs: u64,
    pub(crate) time: Duration,
}

impl Default for Budget {
    /// Enough for a full-size grid in a slow language. Most findings need a second.
    fn default() -> Self {
        Self { runs: 50_000, time: Duration::from_secs(120) }
    }
}

pub(super) struct Spending {
    /// The inputs that were run, by hash. Each counts once, so the budget ends at the same place with any `--jobs`.
    runs: HashSet<u64>,
    most_runs: u64,
    deadline: Instant,
    /// No refund moves the deadline beyond this.
    last_deadline: Instant,
    /// An earlier end, for one approach.
    pause: Option<Instant>,
    patience: Duration,
    last_gain: Instant,
    runs_at_last_gain: u64,
    is_spent: bool,
}

impl Spending {
    pub(super) fn new(budget: Budget, verdict: Verdict, time_limit: Duration) -> Self {
        let time = if verdict.is_limit() || verdict == Verdict::Flaky {
            (DEAR_TIME_LIMITS * time_limit)
                .clamp(budget.time / DEAR_LEAST_DIVISOR, budget.time / DEAR_MOST_DIVISOR)
                .max(DEAR_LEAST_TIME.min(budget.time))
        } else {
            budget.time
        };
        Self {
            runs: HashSet::new(),
            most_runs: budget.runs,
            deadline: Instant::now() + time,
            last_deadline: Instant::now() + budget.time,
            pause: None,
            patience: budget.time / PATIENCE_DIVISOR,
            last_gain: Instant::now(),
            runs_at_last_gain: 0,
            is_spent: false,
        }
    }

    pub(super) fn count_run(&mut self, input_hash: u64) {
        self.runs.insert(input_hash);
    }

    pub(super) fn runs(&self) -> u64 {
        self.runs.len() as u64
    }

    pub(super) fn renew_patience(&mut self) {
        self.last_gain = Instant::now();
        self.runs_at_last_gain = self.runs();
    }

    pub(super) fn has_time(&self) -> bool {
        Instant::now() < self.deadline
    }

    /// Looks at the clock and the runs. Once the answer is no, it stays so.
    pub(super) fn allows_more(&mut self) -> bool {
        let is_stuck = self.last_gain.elapsed() >= self.patience
            && self.runs() >= self.runs_at_last_gain + PATIENCE_RUNS;
        self.is_spent |= self.runs() >= self.most_runs || !self.has_time() || self.is_paused() || is_stuck;
        !self.is_spent
    }

    /// Whether the budget has kept any proposal from being tried.
    pub(super) fn is_spent(&self) -> bool {
        self.is_spent
    }

    pub(super) fn give_up(&mut self) {
        self.is_spent = true;
    }

    /// Allows no more once this time has passed, or half of all that is left, until it is called again.
    pub(super) fn pause_after(&mut self, time: Duration) {
        let now = Instant::now();
        self.pause = Some(now + time.min(self.last_deadline.saturating_duration_since(now) / 2));
        self.is_spent = false;
    }

    pub(super) fn is_paused(&self) -> bool {
        self.pause.is_some_and(|pause| Instant::now() >= pause)
    }

    /// Ends a pause, and gives back the time of an approach that led nowhere.
    pub(super) fn refund(&mut self, time: Duration) {
        self.deadline = self.last_deadline.min(self.deadline + time);
        self.pause = None;
        self.is_spent = false;
    }
}
