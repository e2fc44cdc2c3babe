//! What one thread needs to run solvers, and what the coordinator can see of it.

use std::cell::RefCell;
use std::collections::HashMap;
use std::fmt::Write;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, Once, PoisonError};
use std::time::{Duration, Instant};

use generator::CaseSeed;

use super::history::History;
use super::solver::SolverId;
use super::warm::{Seat, Seated};
use crate::model::error::{Interrupted, Result};
use crate::os::process::Spawner;
use crate::os::signals::{self, RawStderr};

/// How soon a sleeping worker notices that it is cancelled.
const NAP: Duration = Duration::from_millis(20);

#[derive(Default)]
pub(crate) struct Worker {
    pub(super) heartbeat: Arc<Heartbeat>,
    spawner: Option<Spawner>,
    /// For an interactor, which runs beside the solver.
    second_spawner: Option<Spawner>,
    pub(super) sessions: HashMap<Seat, Seated>,
    pub(super) histories: HashMap<SolverId, History>,
}

impl Worker {
    /// The worker's helper process, started at first use.
    pub(crate) fn spawner(&mut self) -> Result<&mut Spawner> {
        started(&mut self.spawner)
    }

    /// The solver's helper process and the interactor's.
    pub(crate) fn two_spawners(&mut self) -> Result<[&mut Spawner; 2]> {
        Ok([started(&mut self.spawner)?, started(&mut self.second_spawner)?])
    }

    /// A worker with no runners yet, which is cancelled when this one is.
    pub(super) fn fresh(&self) -> Self {
        Self { heartbeat: Arc::clone(&self.heartbeat), ..Self::default() }
    }

    pub(super) fn require_not_cancelled(&self) -> Result<()> {
        if self.heartbeat.is_cancelled() { Err(Interrupted.into()) } else { Ok(()) }
    }

    pub(crate) fn sleep(&self, time: Duration) -> Result<()> {
        let start = Instant::now();
        while let Some(left) = time.checked_sub(start.elapsed()) {
            self.require_not_cancelled()?;
            std::thread::sleep(left.min(NAP));
        }
        Ok(())
    }

    /// As `begin_case`, for an input that no seed gives.
    pub(crate) fn begin_input(&self, input: &Arc<[u8]>) {
        let mut call = self.heartbeat.call();
        call.case = None;
        call.input = Some(Arc::clone(input));
    }

    /// Names the case in hand, in case a function hangs or aborts on it.
    pub(crate) fn begin_case(&self, problem: &str, seed: &CaseSeed) {
        match &mut self.heartbeat.call().case {
            // This runs for every case, so it keeps the strings' room.
            Some(case) => {
                problem.clone_into(&mut case.problem);
                seed.family.clone_into(&mut case.seed.family);
                case.seed.size = seed.size;
                case.seed.n = seed.n;
            }
            empty => *empty = Some(CaseInHand { problem: problem.to_owned(), seed: seed.clone() }),
        }
    }
}

fn started(spawner: &mut Option<Spawner>) -> Result<&mut Spawner> {
    Ok(match spawner {
        Some(spawner) => spawner,
        empty => empty.insert(Spawner::new()?),
    })
}

/// A function in this process cannot be killed, so its worker leaves word of what it is doing.
#[derive(Default)]
pub(super) struct Heartbeat {
    cancelled: AtomicBool,
    /// Rises at the start and at the end of each call of a function, so it is odd during one.
    beats: AtomicU64,
    call: Mutex<Call>,
}

/// A worker's latest call of a function.
#[derive(Debug, Default, Clone)]
pub(crate) struct Call {
    /// Missing for an input without a seed.
    pub(crate) case: Option<CaseInHand>,
    /// The latest such input.
    pub(crate) input: Option<Arc<[u8]>>,
    pub(crate) solver: String,
    /// How long the call may take before it counts as a hang.
    pub(crate) patience: Duration,
}

#[derive(Debug, Clone)]
pub(crate) struct CaseInHand {
    pub(crate) problem: String,
    pub(crate) seed: CaseSeed,
}

thread_local! {
    static OWN_HEARTBEAT: RefCell<Option<Arc<Heartbeat>>> = const { RefCell::new(None) };
}

impl Heartbeat {
    /// Makes this the calling thread's heartbeat, so that an abort on it names its case.
    pub(super) fn attach_to_thread(self: &Arc<Self>) {
        static HANDLER: Once = Once::new();
        HANDLER.call_once(|| signals::on_abort(name_the_aborted_case));
        OWN_HEARTBEAT.set(Some(Arc::clone(self)));
        self.call().case = None;
    }

    pub(super) fn set_cancelled(&self, cancelled: bool) {
        self.cancelled.store(cancelled, Relaxed);
    }

    pub(super) fn is_cancelled(&self) -> bool {
        self.cancelled.load(Relaxed) || signals::interrupted()
    }

    pub(super) fn call(&self) -> MutexGuard<'_, Call> {
        self.call.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn during_call<T>(&self, solver: &str, patience: Duration, function: impl FnOnce() -> T) -> T {
        {
            let mut call = self.call();
            solver.clone_into(&mut call.solver);
            call.patience = patience;
        }
        self.beats.fetch_add(1, Relaxed);
        let result = function();
        self.beats.fetch_add(1, Relaxed);
        result
    }

    /// A number that tells the call in progress from any other, if there is one.
    pub(super) fn call_in_progress(&self) -> Option<u64> {
        let beats = self.beats.load(Relaxed);
        (beats % 2 == 1).then_some(beats)
    }
}

/// Runs in a signal handler, so it cannot go through an observer, allocate or wait for a lock.
fn name_the_aborted_case() {
    let _ = OWN_HEARTBEAT.try_with(|heartbeat| {
        if let Ok(Some(heartbeat)) = heartbeat.try_borrow().as_deref()
            && let Ok(call) = heartbeat.call.try_lock()
            && heartbeat.call_in_progress().is_some()
        {
            let solver = &call.solver;
            let _ = match &call.case {
                Some(case) => {
                    writeln!(RawStderr, "error: {solver} aborted on {} {}", case.problem, case.seed)
                }
                None => writeln!(RawStderr, "error: {solver} aborted on a saved, guided or shrunk input"),
            };
        }
    });
}
