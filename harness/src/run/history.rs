//! What a warm runner has been given lately, so that a run which a new process contradicts can be repeated.

use std::collections::VecDeque;
use std::sync::Arc;

use super::{Job, Outcome};

/// State that one case leaves behind shows within the next few.
const KEPT_JOBS: usize = 64;

#[derive(Debug, Clone, Default)]
pub(super) struct History {
    /// The oldest first. The last is the job that ran last.
    jobs: VecDeque<PastJob>,
    /// How many jobs the runner has had in all.
    pub(super) served: u64,
}

#[derive(Debug, Clone, Default)]
pub(super) struct PastJob {
    pub(super) input: Vec<u8>,
    pub(super) arguments: Vec<String>,
}

impl History {
    /// `served` is 1 for the first job of a new runner.
    pub(super) fn add(&mut self, job: Job, served: u64) {
        if served == 1 {
            self.jobs.clear();
        }
        // This runs for every case, so it keeps the oldest job's room.
        let mut past =
            if self.jobs.len() >= KEPT_JOBS { self.jobs.pop_front() } else { None }.unwrap_or_default();
        job.input.clone_into(&mut past.input);
        job.arguments.clone_into(&mut past.arguments);
        self.jobs.push_back(past);
        self.served = served;
    }

    /// The jobs before the last one.
    pub(super) fn earlier(&self) -> impl Iterator<Item = &PastJob> + Clone {
        self.jobs.iter().take(self.jobs.len().saturating_sub(1))
    }
}

/// A warm run that went otherwise than a new process did. Either the runner differs, or the program varies.
#[derive(Debug)]
pub(crate) struct WarmRun {
    pub(crate) outcome: Outcome,
    pub(super) history: History,
}

impl WarmRun {
    /// The inputs of the runner's latest jobs, this one's among them.
    pub(crate) fn recent_inputs(&self) -> Vec<Arc<[u8]>> {
        self.history.jobs.iter().map(|job| job.input.as_slice().into()).collect()
    }
}
