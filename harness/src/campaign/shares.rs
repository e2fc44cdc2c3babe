//! Keeps a derived source of cases from taking the others' time, as it would if a brute force were slow on its inputs.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

/// A source may take this many times what the others take on average, since its cases may well be larger.
const MOST_TIMES_THE_OTHERS: u64 = 2;
/// What its first cases may take beyond that, for starting its programs.
const HEAD_START: Duration = Duration::from_millis(500);

/// The time that each schedule's cases have taken.
pub(super) struct Shares(Vec<AtomicU64>);

impl Shares {
    pub(super) fn new(schedules: usize) -> Self {
        Self((0..schedules).map(|_| AtomicU64::new(0)).collect())
    }

    pub(super) fn add(&self, schedule: usize, time: Duration) {
        self.0[schedule].fetch_add(time.as_micros() as u64, Relaxed);
    }

    /// The schedule that has taken least never is.
    pub(super) fn is_over(&self, schedule: usize) -> bool {
        let own = self.0[schedule].load(Relaxed);
        let all: u64 = self.0.iter().map(|micros| micros.load(Relaxed)).sum();
        let Some(others) = all.saturating_sub(own).checked_div(self.0.len() as u64 - 1) else { return false };
        own > MOST_TIMES_THE_OTHERS * others + HEAD_START.as_micros() as u64
    }
}

#[cfg(test)]
mod tests {
    use super::{Duration, Shares};

    #[test]
    fn a_slow_source_waits_until_the_others_have_had_their_time() {
        let shares = Shares::new(2);
        shares.add(1, Duration::from_secs(3));
        assert_eq!([0, 1].map(|schedule| shares.is_over(schedule)), [false, true]);
        shares.add(0, Duration::from_secs(2));
        assert_eq!([0, 1].map(|schedule| shares.is_over(schedule)), [false, false]);
        let alone = Shares::new(1);
        alone.add(0, Duration::from_secs(9));
        assert!(!alone.is_over(0));
    }
}
