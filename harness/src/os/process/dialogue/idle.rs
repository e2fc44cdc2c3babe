//! Charges the time in which the programs of a dialogue rest. Waiting for the other is free.

use std::time::Duration;

use super::{Rest, Speaker};
use crate::os::process::Limit;
use crate::os::process::watch::with_idle_slack;

/// Threads are looked at one by one, so one look can miss that they wake each other.
const LOOKS_AT_A_DEADLOCK: u32 = 3;

pub(super) struct Idle {
    /// By `Speaker`.
    left: [Duration; 2],
    last: [Option<Rest>; 2],
    /// How many looks in a row have found both asleep for good, with no thread run in between.
    stuck_looks: u32,
}

impl Idle {
    pub(super) fn new(time_limits: [Duration; 2]) -> Self {
        Self { left: time_limits.map(with_idle_slack), last: [None; 2], stuck_looks: 0 }
    }

    /// Who must be stopped, now that both have spent `passed` in this way.
    pub(super) fn charge(&mut self, rests: [Option<Rest>; 2], passed: Duration) -> Option<(Speaker, Limit)> {
        let is_unchanged = std::mem::replace(&mut self.last, rests) == rests;
        self.stuck_looks = if is_unchanged { self.stuck_looks } else { 0 };
        if let [Some(solution), Some(interactor)] = rests
            && solution.listens
            && interactor.listens
        {
            // Only a timer can end this, so the time is that of whoever has one.
            let is_hopeless = if interactor.has_timer {
                self.spend(Speaker::Interactor, passed)
            } else if solution.has_timer {
                self.spend(Speaker::Solution, passed)
            } else {
                self.stuck_looks += 1;
                self.stuck_looks >= LOOKS_AT_A_DEADLOCK
            };
            return is_hopeless.then_some((Speaker::Solution, Limit::Deadlock));
        }
        let sleeps = |speaker: &Speaker| rests[*speaker as usize].is_some_and(|rest| !rest.listens);
        let overdrawn = Speaker::BOTH.into_iter().filter(sleeps).find(|&speaker| self.spend(speaker, passed));
        overdrawn.map(|speaker| (speaker, Limit::Idle))
    }

    /// Says whether nothing is left.
    fn spend(&mut self, speaker: Speaker, time: Duration) -> bool {
        let left = &mut self.left[speaker as usize];
        *left = left.saturating_sub(time);
        left.is_zero()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SECOND: Duration = Duration::from_secs(1);
    const WORKS: Option<Rest> = None;
    const READS: Option<Rest> = Some(Rest { listens: true, has_timer: false, sleeps: 0 });
    const POLLS: Option<Rest> = Some(Rest { listens: true, has_timer: true, sleeps: 0 });
    const SLEEPS: Option<Rest> = Some(Rest { listens: false, has_timer: true, sleeps: 0 });

    /// After how many seconds somebody is stopped, under limits of 4 s and 10 s.
    fn stop(rests: impl Fn(u64) -> [Option<Rest>; 2]) -> Option<(u64, (Speaker, Limit))> {
        let mut idle = Idle::new([4 * SECOND, 10 * SECOND]);
        (1..100).find_map(|second| Some((second, idle.charge(rests(second), SECOND)?)))
    }

    #[test]
    fn waiting_for_the_other_is_free_and_sleeping_is_not() {
        assert_eq!(stop(|_| [READS, WORKS]), None);
        assert_eq!(stop(|_| [WORKS, POLLS]), None);
        assert_eq!(stop(|_| [SLEEPS, READS]), Some((5, (Speaker::Solution, Limit::Idle))));
        assert_eq!(stop(|_| [POLLS, SLEEPS]), Some((11, (Speaker::Interactor, Limit::Idle))));
    }

    #[test]
    fn a_deadlock_is_called_early_only_if_nothing_can_wake_either() {
        let deadlock = (Speaker::Solution, Limit::Deadlock);
        assert_eq!(stop(|_| [READS, READS]), Some((3, deadlock)));
        assert_eq!(stop(|_| [POLLS, READS]), Some((5, deadlock)));
        assert_eq!(stop(|_| [READS, POLLS]), Some((11, deadlock)));
        assert_eq!(stop(|sleeps| [READS.map(|rest| Rest { sleeps, ..rest }), READS]), None);
    }
}
