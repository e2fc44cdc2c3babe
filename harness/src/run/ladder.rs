//! A solver's warm runners, from the fastest to the safest, and the one that it has come down to.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use super::solver::{Attempt, WarmRunner};
use super::{Job, Worker};
use crate::model::error::Result;
use crate::model::event::Fallback;

#[derive(Default)]
pub(super) struct Ladder {
    rungs: Vec<Box<dyn WarmRunner>>,
    /// It stays on the last rung that was used.
    current: AtomicUsize,
    /// Why no rung is used any more.
    fallback: OnceLock<Fallback>,
    fallback_was_told: AtomicBool,
}

impl Ladder {
    pub(super) fn new(rungs: Vec<Box<dyn WarmRunner>>) -> Self {
        Self { rungs, ..Self::default() }
    }

    pub(super) fn is_in_use(&self) -> bool {
        !self.rungs.is_empty() && self.fallback.get().is_none()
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
                Attempt::Unfit(Fallback::LeavesThingsBehind)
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
        assert_eq!([(); 2].map(|()| ladder.take_fallback()), [Some(Fallback::LeavesThingsBehind), None]);
    }
}
