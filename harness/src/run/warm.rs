//! Gives jobs to a warm runner: a process that stays loaded and gives each case a fresh start.
//!
//! The runners themselves are in `assets/warm`.

use std::ffi::OsString;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use super::pool::PROGRAMS_PER_JOB;
use super::session::{self, MAX_REQUEST_BYTES, Reply, Session};
use super::solver::{Attempt, WarmRunner};
use super::worker::Heartbeat;
use super::{Fidelity, Job, Program, Worker};
use crate::model::error::Result;
use crate::model::event::Fallback;
use crate::os::process::runners_that_fit;

/// A larger input could earn a verdict on time or memory, and gains little from a warm start.
const MAX_INPUT_BYTES: usize = 32 << 10;
/// A case that a runner cannot judge costs a new process and often a restart, which is as much as some 30 forks.
/// So one in this many makes the next runner the faster one, once there are enough of them to tell.
const TOLERATED_ONE_IN: u64 = 32;
const TOLERATED_AT_FIRST: u64 = 3;
/// A JVM on a busy machine needs seconds.
const START_UP_PATIENCE: Duration = Duration::from_secs(20);
/// A case that takes longer than a quarter of its limit goes to a new process anyway.
const PATIENCE_DIVISOR: u32 = 4;
const LEAST_PATIENCE: Duration = Duration::from_millis(250);

/// How many runners a worker keeps. Further programs get new processes.
static MOST_SESSIONS: LazyLock<usize> = LazyLock::new(|| runners_that_fit().max(PROGRAMS_PER_JOB));

/// How to start one of a program's warm runners.
#[derive(Clone)]
pub(crate) struct WarmCommand {
    pub(crate) words: Vec<OsString>,
    /// Beside the program's own variables.
    pub(crate) env: Vec<(String, OsString)>,
    pub(crate) arguments: Arguments,
}

/// How a runner gives the program a case's arguments.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Arguments {
    /// In a new list.
    Made,
    /// By writing over its own. Their number is fixed at its start, and the first must have room for a request.
    Overwritten,
}

/// Finds a session in each worker. A program's runners share it, so that each takes the place of the one before.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Seat {
    program: u64,
    own_arguments: usize,
}

/// A session, and which of its program's runners it is.
pub(super) struct Seated {
    rung: usize,
    session: Session,
}

pub(super) struct WarmProcess {
    program: Arc<Program>,
    program_id: u64,
    /// Its place among the program's runners.
    rung: usize,
    attempts: AtomicU64,
    unjudged: AtomicU64,
}

impl WarmProcess {
    /// The fastest first.
    pub(super) fn all_of(program: &Arc<Program>) -> Vec<Self> {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        let program_id = NEXT_ID.fetch_add(1, Relaxed);
        let at = |rung: usize| Self {
            program: Arc::clone(program),
            program_id,
            rung,
            attempts: AtomicU64::new(0),
            unjudged: AtomicU64::new(0),
        };
        (0..program.warm.len()).map(at).collect()
    }

    fn command(&self) -> &WarmCommand {
        &self.program.warm[self.rung]
    }

    fn seat_for(&self, job: Job) -> Seat {
        let own_arguments = match self.command().arguments {
            Arguments::Made => 0,
            Arguments::Overwritten => job.arguments.len(),
        };
        Seat { program: self.program_id, own_arguments }
    }

    fn start(&self, seat: Seat, heartbeat: &Heartbeat) -> Result<std::result::Result<Session, Fallback>> {
        let command = self.command();
        let mut request = self.program.request(command.words.clone(), self.program.limits);
        request.env.extend(command.env.iter().cloned());
        let room = |index: usize| " ".repeat(if index == 0 { MAX_REQUEST_BYTES } else { 0 }).into();
        request.words.extend((0..seat.own_arguments).map(room));
        let mut session = Session::start(request)?;
        Ok(match session.await_reply(START_UP_PATIENCE, heartbeat)? {
            Reply::Ran(_) => Ok(session),
            Reply::Unfit | Reply::Declined => Err(Fallback::Unsupported),
            Reply::Ended | Reply::Late => Err(Fallback::DoesNotStart),
        })
    }

    /// After a case that the next runner might have judged.
    fn is_slower_than_the_next(&self) -> bool {
        let unjudged = self.unjudged.fetch_add(1, Relaxed) + 1;
        let tolerated = TOLERATED_AT_FIRST.max(self.attempts.load(Relaxed) / TOLERATED_ONE_IN);
        self.rung + 1 < self.program.warm.len() && unjudged > tolerated
    }
}

impl WarmRunner for WarmProcess {
    fn attempt(&self, worker: &mut Worker, job: Job) -> Result<Attempt> {
        let request = session::request_with(job.arguments).filter(|_| job.input.len() <= MAX_INPUT_BYTES);
        let Some(request) = request else { return Ok(Attempt::Declined) };
        let seat = self.seat_for(job);
        // The session is out of the worker while it runs, so that every early return ends it.
        let seated = worker.sessions.remove(&seat).filter(|seated| seated.rung == self.rung);
        let mut session = match seated {
            Some(seated) => seated.session,
            None if worker.sessions.len() >= *MOST_SESSIONS => return Ok(Attempt::Declined),
            None => match self.start(seat, &worker.heartbeat)? {
                Ok(session) => session,
                Err(reason) => return Ok(Attempt::Unfit(reason)),
            },
        };
        self.program.feed(session.spawner(), job.input)?;
        self.attempts.fetch_add(1, Relaxed);
        let patience = (job.limits.time / PATIENCE_DIVISOR).max(job.limits.time.min(LEAST_PATIENCE));
        let reply = session.ask(&request, patience, &worker.heartbeat)?;
        let attempt = match reply {
            Reply::Ran(usage) => {
                let outcome = self.program.collect(session.spawner(), usage, Fidelity::Warm)?;
                session.served += 1;
                Attempt::Ran { outcome, served: session.served }
            }
            Reply::Unfit => Attempt::Unfit(Fallback::Unsupported),
            Reply::Ended | Reply::Declined if self.is_slower_than_the_next() => {
                Attempt::Unfit(Fallback::Unsupported)
            }
            Reply::Ended | Reply::Declined | Reply::Late => Attempt::Wasted,
        };
        if matches!(reply, Reply::Ran(_) | Reply::Declined) {
            worker.sessions.insert(seat, Seated { rung: self.rung, session });
        }
        Ok(attempt)
    }

    fn dismiss(&self, worker: &mut Worker) {
        worker.sessions.retain(|seat, _| seat.program != self.program_id);
    }
}
