//! Talks to a warm runner: a process that stays loaded and gives each case a fresh start.
//!
//! A request is a length and the arguments, each ended by a zero. A reply is four integers, and the first
//! reply says that the runner is ready. The runners themselves are in `assets/warm`.

use std::ffi::OsString;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use super::solver::{Attempt, WarmRunner};
use super::worker::Heartbeat;
use super::{Fidelity, Job, Program, Worker};
use crate::model::error::{Interrupted, Result};
use crate::model::event::Fallback;
use crate::os::process::{End, Server, ServerState, Usage};

/// A larger input could earn a verdict on time or memory, and gains little from a warm start.
const MAX_INPUT_BYTES: usize = 32 << 10;
/// One write to a pipe of at most this size arrives whole.
const MAX_REQUEST_BYTES: usize = 4096;
/// Each miss costs a wait and a restart, so after this many the runner costs more than it saves.
const MAX_MISSES_IN_A_ROW: u32 = 12;
/// A trial limit of this length is as good as the real one for telling that a runner is stuck.
const AMPLE_TIME: Duration = Duration::from_secs(1);
/// A JVM on a busy machine needs seconds.
const START_UP_PATIENCE: Duration = Duration::from_secs(20);
/// A case that takes longer than a quarter of its limit goes to a new process anyway.
const PATIENCE_DIVISOR: u32 = 4;
const LEAST_PATIENCE: Duration = Duration::from_millis(250);
const POLL: Duration = Duration::from_millis(25);
/// Ending a runner costs a restart, so a cancelled case gets this long to finish.
const POLLS_BEFORE_CANCELLING: u128 = 8;

/// How to start a program's warm runner.
#[derive(Clone)]
pub(crate) struct WarmCommand {
    pub(crate) words: Vec<OsString>,
    pub(crate) takes_arguments: bool,
}

pub(super) struct WarmProcess {
    /// Finds its session in each worker.
    id: RunnerId,
    program: Arc<Program>,
    words: Vec<OsString>,
    takes_arguments: bool,
    misses_in_a_row: AtomicU32,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct RunnerId(u64);

/// One worker's running copy of a warm runner.
pub(super) struct Session {
    server: Server,
    served: u64,
}

enum Reply {
    Ran(Usage),
    Unfit,
    /// It took too long, or the runner ended.
    Missing,
}

impl WarmProcess {
    pub(super) fn of(program: &Arc<Program>) -> Option<Self> {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        let command = program.warm.as_ref()?;
        Some(Self {
            id: RunnerId(NEXT_ID.fetch_add(1, Relaxed)),
            program: Arc::clone(program),
            words: command.words.clone(),
            takes_arguments: command.takes_arguments,
            misses_in_a_row: AtomicU32::new(0),
        })
    }

    /// The request for a job that the runner can take.
    fn request_for(&self, job: Job) -> Option<Vec<u8>> {
        let arguments: Vec<u8> = job.arguments.iter().flat_map(|word| word.bytes().chain([0])).collect();
        let request = [&(arguments.len() as u32).to_ne_bytes(), arguments.as_slice()].concat();
        let fits = job.input.len() <= MAX_INPUT_BYTES && request.len() <= MAX_REQUEST_BYTES;
        (fits && (self.takes_arguments || arguments.is_empty())).then_some(request)
    }

    fn start(&self, heartbeat: &Heartbeat) -> Result<std::result::Result<Session, Fallback>> {
        let server = Server::start(self.program.request(self.words.clone(), self.program.limits))?;
        let mut session = Session { server, served: 0 };
        Ok(match session.await_reply(START_UP_PATIENCE, heartbeat)? {
            Reply::Ran(_) => Ok(session),
            Reply::Unfit => Err(Fallback::ChangesGlobalState),
            Reply::Missing => Err(Fallback::DoesNotStart),
        })
    }

    fn after_a_miss(&self, job: Job) -> Attempt {
        let is_habit = self.misses_in_a_row.fetch_add(1, Relaxed) >= MAX_MISSES_IN_A_ROW;
        // Misses under a short trial limit are expected.
        if is_habit && job.limits.time >= self.program.limits.time.min(AMPLE_TIME) {
            Attempt::Unfit(Fallback::DoesNotFinish)
        } else {
            Attempt::Declined
        }
    }
}

impl WarmRunner for WarmProcess {
    fn attempt(&self, worker: &mut Worker, job: Job) -> Result<Attempt> {
        let Some(request) = self.request_for(job) else { return Ok(Attempt::Declined) };
        // The session is out of the worker while it runs, so that every early return ends it.
        let mut session = match worker.sessions.remove(&self.id) {
            Some(session) => session,
            None => match self.start(&worker.heartbeat)? {
                Ok(session) => session,
                Err(reason) => return Ok(Attempt::Unfit(reason)),
            },
        };
        self.program.feed(&mut session.server.spawner, job.input)?;
        let patience = (job.limits.time / PATIENCE_DIVISOR).max(job.limits.time.min(LEAST_PATIENCE));
        let usage = match session.ask(&request, patience, &worker.heartbeat)? {
            Reply::Ran(usage) => usage,
            Reply::Unfit => return Ok(Attempt::Unfit(Fallback::LeavesThingsBehind)),
            Reply::Missing => return Ok(self.after_a_miss(job)),
        };
        self.misses_in_a_row.store(0, Relaxed);
        let outcome = self.program.collect(&session.server.spawner, usage, Fidelity::Warm)?;
        session.served += 1;
        let served = session.served;
        worker.sessions.insert(self.id, session);
        Ok(Attempt::Ran { outcome, served })
    }
}

impl Session {
    fn ask(&mut self, request: &[u8], patience: Duration, heartbeat: &Heartbeat) -> Result<Reply> {
        match self.server.send(request) {
            Ok(()) => self.await_reply(patience, heartbeat),
            Err(_) => Ok(Reply::Missing),
        }
    }

    /// Patience is counted in polls, so that a stopped harness does not lose it.
    fn await_reply(&mut self, patience: Duration, heartbeat: &Heartbeat) -> Result<Reply> {
        for poll in 0..=patience.as_millis() / POLL.as_millis() {
            match self.server.wait(POLL) {
                ServerState::HasReplied => return Ok(self.read_reply()),
                ServerState::Ended => break,
                ServerState::Working if poll >= POLLS_BEFORE_CANCELLING && heartbeat.is_cancelled() => {
                    return Err(Interrupted.into());
                }
                ServerState::Working => {}
            }
        }
        Ok(Reply::Missing)
    }

    fn read_reply(&mut self) -> Reply {
        let mut integers = [[0; size_of::<u64>()]; 4];
        if self.server.receive(integers.as_flattened_mut()).is_err() {
            return Reply::Missing;
        }
        let [status, cpu_micros, peak_kb, unfit] = integers.map(u64::from_ne_bytes);
        if unfit != 0 {
            return Reply::Unfit;
        }
        Reply::Ran(Usage {
            end: End::of_status(status as i32),
            cpu: Duration::from_micros(cpu_micros),
            peak_bytes: peak_kb.saturating_mul(1024),
        })
    }
}
