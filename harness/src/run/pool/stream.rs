//! The coordinator's side of a pool: puts the workers' results in order, and notices a function that hangs.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::SeqCst};
use std::thread;
use std::time::{Duration, Instant};

use super::thread::{Queue, Task, WorkerThread};
use super::{LostWorker, Pool, Step};
use crate::model::error::{Interrupted, Result};
use crate::os::signals;
use crate::run::Call;

const POLL: Duration = Duration::from_millis(10);
/// A longer gap between two polls means that the whole process was stopped, which is no hang.
const LONGEST_POLL: Duration = Duration::from_millis(100);
/// How long a cancelled worker may stay in a function before its thread is left behind.
const GRACE: Duration = Duration::from_millis(700);

/// Dropping it cancels the jobs that are still running.
pub(crate) struct Stream<'a, T> {
    pool: &'a mut Pool,
    queue: Arc<Queue<T>>,
    threads: Vec<WorkerThread<T>>,
    /// The job whose result is delivered next.
    cursor: u64,
    /// The results from `cursor` on.
    ready: VecDeque<Option<Result<T>>>,
    polled: Instant,
}

impl<'a, T: Send + 'static> Stream<'a, T> {
    pub(super) fn start(
        pool: &'a mut Pool,
        range: Range<u64>,
        task: Task<T>,
        is_last: fn(&T) -> bool,
    ) -> Self {
        let queue = Arc::new(Queue {
            next: AtomicU64::new(range.start),
            end: AtomicU64::new(range.end),
            delivered: AtomicU64::new(range.start),
            closed: AtomicBool::new(false),
            coordinator: thread::current(),
            task,
            is_last,
        });
        let needed = range.end.saturating_sub(range.start).min(pool.workers.len() as u64) as usize;
        let threads = pool
            .workers
            .drain(..needed)
            .map(|worker| WorkerThread::start(worker, Arc::clone(&queue)))
            .collect();
        Self { pool, queue, threads, cursor: range.start, ready: VecDeque::new(), polled: Instant::now() }
    }
}

impl<T> Stream<'_, T> {
    /// Starts no more jobs. Those that have started are still delivered, so there is no gap.
    pub(crate) fn close(&self) {
        self.queue.closed.store(true, SeqCst);
    }

    fn all_ended(&self) -> bool {
        self.threads.iter().all(WorkerThread::has_ended)
    }

    fn deliver(&mut self) -> Option<Result<Step<T>>> {
        let result = self.ready.front_mut()?.take()?;
        self.ready.pop_front();
        let index = self.cursor;
        self.cursor += 1;
        Some(result.map(|value| Step::Done(index, value)))
    }

    fn collect(&mut self) {
        for (index, result) in self.threads.iter().flat_map(WorkerThread::take_results) {
            let slot = (index - self.cursor) as usize;
            if slot >= self.ready.len() {
                self.ready.resize_with(slot + 1, || None);
            }
            self.ready[slot] = Some(result);
        }
    }

    /// The call that the next result waits for, if it has outlasted its patience.
    fn hung_call(&mut self) -> Option<Call> {
        let passed = self.polled.elapsed().min(LONGEST_POLL);
        self.polled = Instant::now();
        self.threads.iter_mut().for_each(|thread| thread.watch(passed));
        let is_awaited = |thread: &&WorkerThread<T>| {
            thread.time_in_call > LONGEST_POLL && thread.current_job() == self.cursor
        };
        let awaited = self.threads.iter().find(is_awaited)?;
        let call = awaited.heartbeat.call().clone();
        (awaited.time_in_call > call.patience).then_some(call)
    }
}

impl<T> Iterator for Stream<'_, T> {
    type Item = Result<Step<T>>;

    fn next(&mut self) -> Option<Self::Item> {
        if signals::interrupted() {
            return Some(Err(Interrupted.into()));
        }
        if self.cursor >= self.queue.end.load(SeqCst) {
            return None;
        }
        if let Some(step) = self.deliver() {
            return Some(step);
        }
        self.queue.delivered.store(self.cursor, SeqCst);
        if !self.all_ended() {
            thread::park_timeout(POLL);
        }
        // Asked before collecting, so that a thread's last result is not missed.
        let all_ended = self.all_ended();
        let one_is_lost = self.threads.iter().any(WorkerThread::is_lost);
        self.collect();
        match self.deliver() {
            Some(step) => Some(step),
            None if one_is_lost => Some(Err(LostWorker.into())),
            None if all_ended => None,
            None => Some(Ok(self.hung_call().map_or(Step::Waiting, Step::Hung))),
        }
    }
}

impl<T> Drop for Stream<'_, T> {
    fn drop(&mut self) {
        self.queue.end.store(0, SeqCst);
        self.threads.iter().for_each(|thread| thread.heartbeat.set_cancelled(true));
        let cancelled = Instant::now();
        // In reverse, so that each worker gets its old place in the pool, with its warm runners.
        for thread in self.threads.drain(..).rev() {
            let is_stuck = || thread.heartbeat.call_in_progress().is_some() && cancelled.elapsed() >= GRACE;
            while !thread.has_ended() && !is_stuck() {
                thread::park_timeout(POLL);
            }
            self.pool.workers.insert(0, thread.into_worker());
        }
    }
}
