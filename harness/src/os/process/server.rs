//! A program that stays running, and takes messages on a channel beside its standard streams.

use std::io;
use std::time::Duration;

use super::spawner::{Spawner, lost};
use super::{Lifetime, Request};
use crate::model::error::Result;
use crate::os::system::{self, Channel};

/// Tells the program where to read requests, and where to write replies: two descriptors, or on Windows two paths.
const CHANNEL_VARIABLE: &str = "BANRYE_WARM";

/// Dropping it ends the program.
pub(crate) struct Server {
    /// Holds the program's streams and its scratch folder.
    pub(crate) spawner: Spawner,
    channel: Channel,
}

pub(crate) enum ServerState {
    Working,
    HasReplied,
    Ended,
}

impl Server {
    pub(crate) fn start(mut request: Request) -> Result<Self> {
        let (channel, theirs) = Channel::open().map_err(lost)?;
        let mut spawner = Spawner::with_channel(Some(&theirs))?;
        request.env.push((CHANNEL_VARIABLE.to_owned(), theirs.address().into()));
        spawner.start(request, Lifetime::ManyCases)?;
        Ok(Self { spawner, channel })
    }

    pub(crate) fn send(&mut self, request: &[u8]) -> io::Result<()> {
        self.channel.send(request)
    }

    /// Returns as soon as the program replies or ends.
    pub(crate) fn wait(&self, timeout: Duration) -> ServerState {
        match system::wait(&mut [self.channel.replying(), self.spawner.keeper.ending()], timeout) {
            Ok(ready) if ready.has(0) => ServerState::HasReplied,
            Ok(ready) if ready.has(1) => ServerState::Ended,
            _ => ServerState::Working,
        }
    }

    pub(crate) fn receive(&mut self, reply: &mut [u8]) -> io::Result<()> {
        self.channel.receive(reply)
    }
}
