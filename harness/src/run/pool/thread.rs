//! One worker's thread: it takes the next job until there is none, and leaves the results for the coordinator.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::SeqCst};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle, Thread};
use std::time::Duration;

use crate::model::error::Result;
use crate::run::Worker;
use crate::run::worker::Heartbeat;

/// How far the workers may run ahead of a slow job. It bounds the results that wait in memory.
const MAX_JOBS_AHEAD: u64 = 1 << 14;
const PAUSE_WHEN_AHEAD: Duration = Duration::from_millis(1);
/// A function under test gets the stack that it would have on the judge. Untouched pages cost nothing.
const STACK_BYTES: usize = 256 << 20;

pub(super) type Task<T> = Box<dyn Fn(&mut Worker, u64) -> Result<T> + Send + Sync>;

/// The jobs of one stream, which all its threads share.
pub(super) struct Queue<T> {
    pub(super) next: AtomicU64,
    /// No job from here on is started or delivered.
    pub(super) end: AtomicU64,
    /// The coordinator has taken every result before this one.
    pub(super) delivered: AtomicU64,
    /// No more jobs are started, but those that have been are still delivered.
    pub(super) closed: AtomicBool,
    pub(super) coordinator: Thread,
    pub(super) task: Task<T>,
    pub(super) is_last: fn(&T) -> bool,
}

impl<T> Queue<T> {
    fn take(&self) -> Option<u64> {
        if self.closed.load(SeqCst) {
            return None;
        }
        let index = self.next.fetch_add(1, SeqCst);
        while index < self.end.load(SeqCst) {
            if index < self.delivered.load(SeqCst) + MAX_JOBS_AHEAD {
                return Some(index);
            }
            thread::sleep(PAUSE_WHEN_AHEAD);
        }
        None
    }
}

/// The coordinator collects results from here in batches, without being woken for each.
struct Outbox<T> {
    results: Mutex<Vec<(u64, Result<T>)>>,
    current_job: AtomicU64,
    finished: AtomicBool,
}

impl<T> Outbox<T> {
    fn results(&self) -> MutexGuard<'_, Vec<(u64, Result<T>)>> {
        self.results.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(super) struct WorkerThread<T> {
    handle: std::io::Result<JoinHandle<Worker>>,
    pub(super) heartbeat: Arc<Heartbeat>,
    outbox: Arc<Outbox<T>>,
    /// The call of a function that was last seen in progress.
    watched_call: Option<u64>,
    /// For how long it has been.
    pub(super) time_in_call: Duration,
}

impl<T: Send + 'static> WorkerThread<T> {
    pub(super) fn start(worker: Worker, queue: Arc<Queue<T>>) -> Self {
        let outbox = Arc::new(Outbox {
            results: Mutex::default(),
            current_job: AtomicU64::new(0),
            finished: AtomicBool::new(false),
        });
        let heartbeat = Arc::clone(&worker.heartbeat);
        heartbeat.set_cancelled(false);
        let own_outbox = Arc::clone(&outbox);
        let handle =
            thread::Builder::new().stack_size(STACK_BYTES).spawn(move || work(worker, &queue, &own_outbox));
        Self { handle, heartbeat, outbox, watched_call: None, time_in_call: Duration::ZERO }
    }
}

fn work<T>(mut worker: Worker, queue: &Queue<T>, outbox: &Outbox<T>) -> Worker {
    worker.heartbeat.attach_to_thread();
    while let Some(index) = queue.take() {
        outbox.current_job.store(index, SeqCst);
        let result = (queue.task)(&mut worker, index);
        if result.as_ref().map_or(true, queue.is_last) {
            queue.end.fetch_min(index + 1, SeqCst);
        }
        outbox.results().push((index, result));
    }
    outbox.finished.store(true, SeqCst);
    queue.coordinator.unpark();
    worker
}

impl<T> WorkerThread<T> {
    pub(super) fn has_ended(&self) -> bool {
        self.outbox.finished.load(SeqCst) || self.handle.as_ref().map_or(true, JoinHandle::is_finished)
    }

    /// It did not start, or it panicked.
    pub(super) fn is_lost(&self) -> bool {
        self.has_ended() && !self.outbox.finished.load(SeqCst)
    }

    pub(super) fn current_job(&self) -> u64 {
        self.outbox.current_job.load(SeqCst)
    }

    pub(super) fn take_results(&self) -> Vec<(u64, Result<T>)> {
        std::mem::take(&mut *self.outbox.results())
    }

    /// Adds `passed` to the time in a call, if it is still the same call.
    pub(super) fn watch(&mut self, passed: Duration) {
        let call = self.heartbeat.call_in_progress();
        let is_same_call = call.is_some() && call == self.watched_call;
        self.time_in_call = if is_same_call { self.time_in_call + passed } else { Duration::ZERO };
        self.watched_call = call;
    }

    /// A thread that has not ended is left behind with its worker, and a new worker takes its place.
    pub(super) fn into_worker(self) -> Worker {
        let has_ended = self.has_ended();
        match self.handle {
            Ok(handle) if has_ended => handle.join().unwrap_or_default(),
            _ => Worker::default(),
        }
    }
}
