//! Tells from its CPU time that a program rests, where the system does not say what its threads are doing.

use std::time::{Duration, Instant};

/// Even a busy machine gives each thread that wants a core a turn in this time.
pub(in crate::os) const WINDOW: Duration = Duration::from_millis(250);
/// A resting runtime still wakes on timers, for less than this share of the time.
const RESTING_DIVISOR: u32 = 50;

pub(in crate::os) struct Pulse {
    since: Instant,
    cpu: Duration,
    was_still: bool,
}

impl Pulse {
    pub(in crate::os) fn new() -> Self {
        Self { since: Instant::now(), cpu: Duration::ZERO, was_still: false }
    }

    /// Whether it used next to no CPU in the last whole window. `total_cpu` is asked once a window.
    pub(in crate::os) fn is_still(&mut self, total_cpu: impl FnOnce() -> Duration) -> bool {
        let now = Instant::now();
        if now - self.since >= WINDOW {
            self.note(now, total_cpu());
        }
        self.was_still
    }

    fn note(&mut self, now: Instant, cpu: Duration) {
        // The total falls when a child ends, and that is a sign of life too.
        let was_still = cpu.abs_diff(self.cpu) < (now - self.since) / RESTING_DIVISOR;
        *self = Self { since: now, cpu, was_still };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_starved_program_is_not_still_and_a_ticking_one_is() {
        let mut pulse = Pulse::new();
        let still = [200, 215, 216, 216, 30].map(|millis| {
            pulse.note(pulse.since + WINDOW, Duration::from_millis(millis));
            pulse.was_still
        });
        assert_eq!(still, [false, false, true, true, false]);
    }
}
