//! One of the two programs of a dialogue, with the harness's ends of its pipes.

use std::io::{self, Read, Write};
use std::time::Instant;

use super::{Part, Rest, Sight};
use crate::model::error::Result;
use crate::model::limits::Limits;
use crate::os::process::spawner::lost;
use crate::os::process::{End, Limit, Request, Spawner, Usage, pulse};
use crate::os::system::{self, Event, Inlet, Onlooker, Outlet};

/// What a pipe holds.
const CHUNK_BYTES: u64 = 64 << 10;

pub(super) struct Party<'a> {
    spawner: &'a mut Spawner,
    request: Request,
    onlooker: Onlooker,
    /// Missing once the program has been given the end of its input.
    input: Option<Outlet>,
    /// Missing once the program has closed it.
    output: Option<Inlet>,
    pub(super) said: Vec<u8>,
    /// How many of the other's bytes it has been given.
    heard: usize,
    last_heard: Instant,
    pub(super) usage: Option<Usage>,
    was_dismissed: bool,
}

impl<'a> Party<'a> {
    pub(super) fn start(spawner: &'a mut Spawner, request: Request) -> Result<Self> {
        let (input, output, theirs) = system::open_pipes().map_err(lost)?;
        let onlooker = Onlooker::new(&spawner.keeper, &theirs).map_err(lost)?;
        spawner.start_on(request.clone(), theirs)?;
        Ok(Self {
            spawner,
            request,
            onlooker,
            input: Some(input),
            output: Some(output),
            said: Vec::new(),
            heard: 0,
            last_heard: Instant::now(),
            usage: None,
            was_dismissed: false,
        })
    }

    pub(super) fn limits(&self) -> Limits {
        self.request.limits
    }

    pub(super) fn is_running(&self) -> bool {
        self.usage.is_none()
    }

    pub(super) fn met_the_end(&self) -> bool {
        self.input.is_none()
    }

    pub(super) fn may_say_more(&self) -> bool {
        self.output.is_some()
    }

    /// Whether it has been given all that `other` will ever say.
    pub(super) fn has_heard_all(&self, other: &Self) -> bool {
        other.output.is_none() && self.heard == other.said.len()
    }

    pub(super) fn end_input(&mut self) {
        self.input = None;
    }

    /// The first is ready when the program has ended, and the others when bytes can be moved.
    pub(super) fn events(&self, other: &Self) -> impl Iterator<Item = Event<'_>> + use<'_> {
        let ending = self.is_running().then(|| self.spawner.keeper.ending());
        let output = self.output.as_ref().map(Inlet::having_bytes);
        let input = self.input.as_ref().filter(|_| self.is_running() && self.heard < other.said.len());
        ending.into_iter().chain(output).chain(input.and_then(Outlet::having_room))
    }

    /// Takes what it has written, without waiting for more.
    pub(super) fn listen(&mut self) -> Result<()> {
        let Some(output) = &mut self.output else { return Ok(()) };
        match output.take(CHUNK_BYTES).read_to_end(&mut self.said) {
            Ok(count) if (count as u64) < CHUNK_BYTES => self.output = None,
            Err(error) if error.kind() != io::ErrorKind::WouldBlock => return Err(lost(error)),
            _ => {}
        }
        if self.said.len() as u64 > self.limits().output_bytes {
            self.stop_for(Limit::Output)?;
            self.output = None;
        }
        Ok(())
    }

    /// Gives it as much more of `said` as its pipe has room for.
    pub(super) fn tell(&mut self, said: &[u8]) -> Result<()> {
        let Some(input) = self.input.as_mut().filter(|_| self.heard < said.len()) else { return Ok(()) };
        match input.write(&said[self.heard..]) {
            Ok(count) => {
                self.heard += count;
                self.last_heard = Instant::now();
            }
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => {}
            Err(error) => return Err(lost(error)),
        }
        Ok(())
    }

    /// Nothing while it is at work, and after its end. It listens only if there is nothing that it could read.
    ///
    /// Where the system does not say what it waits for, a silence is charged to the one whose turn it is.
    pub(super) fn rest(&mut self, other: &Self, has_turn: bool) -> Option<Rest> {
        if !self.is_running() {
            return None;
        }
        // Asked first, since it may read the bytes while its threads are looked at.
        let has_unread = self.onlooker.has_unread();
        // A pulse is up to two windows old, and the other's last words may be newer.
        let may_be_answering = !other.may_say_more() && self.last_heard.elapsed() < 2 * pulse::WINDOW;
        let guess = |listens: bool| Rest { listens, has_timer: has_turn, sleeps: 0 };
        let rest = match self.onlooker.look(&self.spawner.keeper) {
            Sight::Works => return None,
            Sight::Rests(rest) => rest,
            Sight::IsStill | Sight::Nothing if may_be_answering => return None,
            Sight::IsStill => guess(true),
            Sight::Nothing => guess(!has_turn || !other.may_say_more()),
        };
        if !has_unread && self.heard < other.said.len() {
            return None;
        }
        Some(Rest { listens: rest.listens && !has_unread && !self.met_the_end(), ..rest })
    }

    /// For a program that has ended by itself.
    pub(super) fn collect(&mut self) -> Result<()> {
        // Whatever comes of it, the helper has no second reply.
        self.usage = Some(Usage::unmeasured(End::Exited(0)));
        self.usage = Some(self.spawner.finish(&self.request)?);
        Ok(())
    }

    pub(super) fn stop_for(&mut self, limit: Limit) -> Result<()> {
        let usage = self.stop()?;
        self.usage = Some(Usage { end: End::Over(limit), ..usage });
        Ok(())
    }

    /// Ends a program that has done nothing wrong, since the other has.
    pub(super) fn dismiss(&mut self) -> Result<()> {
        if self.is_running() {
            self.usage = Some(Usage { end: End::Exited(0), ..self.stop()? });
            self.was_dismissed = true;
        }
        Ok(())
    }

    fn stop(&mut self) -> Result<Usage> {
        self.usage.map_or_else(|| self.spawner.cancel(), Ok)
    }

    pub(super) fn take_part(&mut self) -> Part {
        Part {
            usage: self.usage.unwrap_or(Usage::unmeasured(End::Exited(0))),
            said: std::mem::take(&mut self.said),
            met_the_end: self.met_the_end(),
            was_dismissed: self.was_dismissed,
        }
    }
}

impl Drop for Party<'_> {
    fn drop(&mut self) {
        // It fails only if the helper is gone, and the program with it.
        let _ = self.stop();
    }
}
