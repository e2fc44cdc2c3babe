//! A solver's warm runners, from the fastest to the safest, and the one that it has come down to.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicUsize, Ordering::Relaxed};

use super::solver::{Attempt, WarmRunner};
use super::{Job, Worker};
use crate::model::error::Result;
use crate::model::event::Fallback;

/// After so many jobs in a row that needed a new process as well, the runners rest for 1, 2, 4 and more jobs.
const WASTES_BEFORE_A_REST: u32 = 4;
/// A wasted job can cost as much as some hundred new processes.
const LONGEST_REST: u32 = 1024;

#[derive(Default)]
pub(super) struct Ladder {
    rungs: Vec<Box<dyn WarmRunner>>,
    /// It stays on the last rung that was used.
    current: AtomicUsize,
    /// Why no rung is used any more.
    fallback: OnceLock<Fallback>,
    fallback_was_told: AtomicBool,
    wastes_in_a_row: AtomicU32,
    /// How many more jobs go straight to a new process.
    rest: AtomicU32,
}

impl Ladder {
    pub(super) fn new(rungs: Vec<Box<dyn WarmRunner>>) -> Self {
        Self { rungs, ..Self::default() }
    }

    fn is_in_use(&self) -> bool {
        !self.rungs.is_empty() && self.fallback.get().is_none()
    }

    /// Asked once for each job that may run warm.
    pub(super) fn is_worth_trying(&self, worker: &mut Worker) -> bool {
        if !self.is_in_use() {
            self.rungs.iter().for_each(|rung| rung.dismiss(worker));
            return false;
        }
        let is_resting = self.rest.fetch_update(Relaxed, Relaxed, |jobs| jobs.checked_sub(1)).is_ok();
        !is_resting
    }

    /// A runner has spared a job its new process.
    pub(super) fn note_gain(&self) {
        self.wastes_in_a_row.store(0, Relaxed);
    }

    pub(super) fn note_waste(&self) {
        let wastes = self.wastes_in_a_row.fetch_add(1, Relaxed) + 1;
        if let Some(doublings) = wastes.checked_sub(WASTES_BEFORE_A_REST) {
            self.rest.store(2_u32.saturating_pow(doublings).min(LONGEST_REST), Relaxed);
        }
    }

    pub(super) fn last_used(&self) -> Option<&dyn WarmRunner> {
        self.rungs.get(self.current.load(Relaxed)).map(Box::as_ref)
    }

    /// Steps down for good from each runner that is unfit.
    pub(super) fn attempt(&self, worker: &mut Worker, job: Job) -> Result<Attempt> {
        while self.is_in_use() {
            let rung = self.current.load(Relaxed);
            match self.rungs[rung].attempt(worker, job)? {
                Attempt::Unfit(reason) if rung + 1 == self.rungs.len() => self.give_up(reason),
                Attempt::Unfit(_) => _ = self.current.fetch_max(rung + 1, Relaxed),
                attempt => return Ok(attempt),
            }
        }
        Ok(Attempt::Declined)
    }

    pub(super) fn give_up(&self, reason: Fallback) {
        self.fallback.get_or_init(|| reason);
    }

    /// Why it was given up, the first time that this is asked after it was.
    pub(super) fn take_fallback(&self) -> Option<Fallback> {
        let reason = *self.fallback.get()?;
        let was_told = self.fallback_was_told.swap(true, Relaxed);
        (!was_told).then_some(reason)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::limits::Limits;
    use crate::run::Mode;
    use crate::run::fake::prints;

    /// Prints its name, and is unfit for an input that holds it.
    struct Named(u8);

    impl WarmRunner for Named {
        fn attempt(&self, _: &mut Worker, job: Job) -> Result<Attempt> {
            Ok(if job.input.contains(&self.0) {
                Attempt::Unfit(Fallback::Unsupported)
            } else {
                Attempt::Ran { outcome: prints(self.0 as char), served: 1 }
            })
        }
    }

    #[test]
    fn an_unfit_runner_hands_the_job_down_and_only_the_last_is_told_of() {
        let ladder = Ladder::new(vec![Box::new(Named(b'a')), Box::new(Named(b'b'))]);
        let served_by = |input: &str| {
            let job =
                Job { input: input.as_bytes(), arguments: &[], limits: Limits::USUAL, mode: Mode::Warm };
            match ladder.attempt(&mut Worker::default(), job).unwrap() {
                Attempt::Ran { outcome, .. } => outcome.stdout[0] as char,
                _ => '-',
            }
        };
        assert_eq!(["", "b", "a", ""].map(served_by), ['a', 'a', 'b', 'b']);
        assert_eq!(ladder.take_fallback(), None);
        assert_eq!(["b", ""].map(served_by), ['-', '-']);
        assert_eq!([(); 2].map(|()| ladder.take_fallback()), [Some(Fallback::Unsupported), None]);
    }
}
