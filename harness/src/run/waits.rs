//! The programs that are running now, so that a progress line can say whom it is waiting for.
//!
//! The list is the whole process's, since the line is drawn by a thread of its own while the coordinator is blocked.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::{self, ThreadId};
use std::time::{Duration, Instant};

use crate::model::role::Role;

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Awaited {
    Compiler,
    Solution(String),
    Role(Role, String),
    /// A solver and the interactor, which take turns.
    Dialogue(String),
}

struct Entry {
    thread: ThreadId,
    since: Instant,
    awaited: Awaited,
}

fn entries() -> MutexGuard<'static, Vec<Entry>> {
    static ENTRIES: Mutex<Vec<Entry>> = Mutex::new(Vec::new());
    ENTRIES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// On the list until it is dropped. A thread waits for one program at a time.
pub(crate) struct Wait(ThreadId);

impl Wait {
    pub(crate) fn begin(awaited: Awaited) -> Self {
        let thread = thread::current().id();
        entries().push(Entry { thread, since: Instant::now(), awaited });
        Self(thread)
    }

    /// The program that has been running the longest, and for how long.
    pub(crate) fn longest() -> Option<(Awaited, Duration)> {
        entries().first().map(|entry| (entry.awaited.clone(), entry.since.elapsed()))
    }
}

impl Drop for Wait {
    fn drop(&mut self) {
        entries().retain(|entry| entry.thread != self.0);
    }
}
