//! Runs numbered jobs on all workers and hands the results back in order.
//!
//! Taking results in order is what keeps a repeatable program's findings the same with any number of threads.

mod stream;
#[cfg(test)]
mod tests;
mod thread;

use std::num::NonZero;
use std::ops::Range;

pub(crate) use stream::Stream;

use super::{Call, Worker};
use crate::model::error::{Cause, Class, Result};
use crate::os::process::jobs_that_fit;

/// A worker's own helper, and the warm runners of a solution and of every role.
pub(super) const PROGRAMS_PER_JOB: usize = 6;

pub(crate) struct Pool {
    /// Those that no stream is using.
    workers: Vec<Worker>,
}

pub(crate) enum Step<T> {
    Done(u64, T),
    /// Nothing is ready yet: the moment for progress and deadlines.
    Waiting,
    /// A function does not return from the next job.
    Hung(Call),
}

/// A function that hangs where that is no finding.
#[derive(Debug, thiserror::Error)]
#[error("{0} does not return")]
pub(crate) struct DoesNotReturn(pub(crate) String);

impl Cause for DoesNotReturn {
    fn class(&self) -> Class {
        Class::Untrusted
    }
}

#[derive(Debug, thiserror::Error)]
#[error("a worker thread of banrye could not start, or panicked")]
struct LostWorker;

impl Cause for LostWorker {
    fn class(&self) -> Class {
        Class::Untrusted
    }
}

impl Pool {
    /// One worker for each core, unless `jobs` says otherwise.
    pub(crate) fn new(jobs: Option<NonZero<usize>>) -> Self {
        let cores = || std::thread::available_parallelism().map_or(1, NonZero::get);
        let jobs = jobs.map_or_else(|| cores().min(jobs_that_fit(PROGRAMS_PER_JOB)).max(1), NonZero::get);
        Self { workers: (0..jobs).map(|_| Worker::default()).collect() }
    }

    pub(crate) fn jobs(&self) -> usize {
        self.workers.len()
    }

    pub(crate) fn keep_one_worker(&mut self) {
        self.workers.truncate(1);
    }

    /// Starts the jobs in `range`. The stream ends after the first error or result that `is_last`.
    pub(crate) fn stream<T: Send + 'static>(
        &mut self,
        range: Range<u64>,
        job: impl Fn(&mut Worker, u64) -> Result<T> + Send + Sync + 'static,
        is_last: fn(&T) -> bool,
    ) -> Stream<'_, T> {
        Stream::start(self, range, Box::new(job), is_last)
    }

    /// Runs one job while nothing else runs.
    pub(crate) fn alone<T: Send + 'static>(
        &mut self,
        job: impl Fn(&mut Worker) -> Result<T> + Send + Sync + 'static,
    ) -> Result<T> {
        for step in self.stream(0..1, move |worker, _| job(worker), |_| true) {
            match step? {
                Step::Done(_, result) => return Ok(result),
                Step::Hung(call) => return Err(DoesNotReturn(call.solver).into()),
                Step::Waiting => {}
            }
        }
        Err(LostWorker.into())
    }
}
