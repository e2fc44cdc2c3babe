//! One worker's running copy of a warm runner, and the messages that they exchange.
//!
//! A request is a length and the arguments, each ended by a zero. A reply is four integers: the wait status, CPU
//! microseconds, peak kilobytes, and its kind. The first reply comes unasked, and says whether the runner is ready.

use std::time::Duration;

use super::worker::Heartbeat;
use crate::model::error::{Interrupted, Result};
use crate::os::process::{End, Request, Server, ServerState, Spawner, Usage};

/// One write to a pipe of at most this size arrives whole.
pub(super) const MAX_REQUEST_BYTES: usize = 4096;
const POLL: Duration = Duration::from_millis(25);
/// Ending a runner costs a restart, so a cancelled case gets this long to finish.
const POLLS_BEFORE_CANCELLING: u128 = 8;

/// The kinds of a reply. Any other means that the runner is unfit.
const RAN: u64 = 0;
const DECLINED: u64 = 2;

pub(super) struct Session {
    server: Server,
    /// How many cases it has run.
    pub(super) served: u64,
}

pub(super) enum Reply {
    Ran(Usage),
    /// Only a new process can judge this case. The runner goes on.
    Declined,
    /// The program does what this runner cannot undo.
    Unfit,
    /// The runner has died, as one that holds the program does with a crash.
    Ended,
    Late,
}

/// Nothing, if the arguments are too long for one.
pub(super) fn request_with(arguments: &[String]) -> Option<Vec<u8>> {
    let words: Vec<u8> = arguments.iter().flat_map(|word| word.bytes().chain([0])).collect();
    let request = [&(words.len() as u32).to_ne_bytes(), words.as_slice()].concat();
    (request.len() <= MAX_REQUEST_BYTES).then_some(request)
}

impl Session {
    pub(super) fn start(request: Request) -> Result<Self> {
        Ok(Self { server: Server::start(request)?, served: 0 })
    }

    /// Holds the runner's streams and its folder.
    pub(super) fn spawner(&mut self) -> &mut Spawner {
        &mut self.server.spawner
    }

    pub(super) fn ask(&mut self, request: &[u8], patience: Duration, heartbeat: &Heartbeat) -> Result<Reply> {
        match self.server.send(request) {
            Ok(()) => self.await_reply(patience, heartbeat),
            Err(_) => Ok(Reply::Ended),
        }
    }

    /// Patience is counted in polls, so that a stopped harness does not lose it.
    pub(super) fn await_reply(&mut self, patience: Duration, heartbeat: &Heartbeat) -> Result<Reply> {
        for poll in 0..=patience.as_millis() / POLL.as_millis() {
            match self.server.wait(POLL) {
                ServerState::HasReplied => return Ok(self.read_reply()),
                ServerState::Ended => return Ok(Reply::Ended),
                ServerState::Working if poll >= POLLS_BEFORE_CANCELLING && heartbeat.is_cancelled() => {
                    return Err(Interrupted.into());
                }
                ServerState::Working => {}
            }
        }
        Ok(Reply::Late)
    }

    fn read_reply(&mut self) -> Reply {
        let mut integers = [[0; size_of::<u64>()]; 4];
        if self.server.receive(integers.as_flattened_mut()).is_err() {
            return Reply::Ended;
        }
        let [status, cpu_micros, peak_kb, kind] = integers.map(u64::from_ne_bytes);
        match kind {
            RAN => Reply::Ran(Usage {
                end: End::of_status(status),
                cpu: Duration::from_micros(cpu_micros),
                peak_bytes: peak_kb.saturating_mul(1024),
            }),
            DECLINED => Reply::Declined,
            _ => Reply::Unfit,
        }
    }
}
