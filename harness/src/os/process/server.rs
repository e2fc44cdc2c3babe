//! A program that stays running, and takes messages on a channel beside its standard streams.

use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::fd::{AsFd, AsRawFd};
use std::time::Duration;

use super::spawner::{Spawner, wait_readable};
use super::{Lifetime, ProcessError, Request};
use crate::model::error::Result;

/// Tells the program its two descriptors: the one to read requests from, and the one to write replies to.
const CHANNEL_VARIABLE: &str = "BANRYE_WARM";

/// Dropping it ends the program.
pub(crate) struct Server {
    /// Holds the program's streams and its scratch folder.
    pub(crate) spawner: Spawner,
    requests: PipeWriter,
    replies: PipeReader,
}

pub(crate) enum ServerState {
    Working,
    HasReplied,
    Ended,
}

impl Server {
    pub(crate) fn start(mut request: Request) -> Result<Self> {
        let (their_requests, requests) = io::pipe().map_err(ProcessError::from)?;
        let (replies, their_replies) = io::pipe().map_err(ProcessError::from)?;
        let passed = [their_requests.as_raw_fd(), their_replies.as_raw_fd()];
        let mut spawner = Spawner::passing(&passed)?;
        request.env.push((CHANNEL_VARIABLE.to_owned(), format!("{} {}", passed[0], passed[1]).into()));
        spawner.start(request, Lifetime::ManyCases)?;
        Ok(Self { spawner, requests, replies })
    }

    pub(crate) fn send(&mut self, request: &[u8]) -> io::Result<()> {
        self.requests.write_all(request)
    }

    /// Returns as soon as the program replies or ends.
    pub(crate) fn wait(&self, timeout: Duration) -> ServerState {
        match wait_readable([self.replies.as_fd(), self.spawner.ending()], timeout) {
            None => ServerState::Working,
            Some(0) => ServerState::HasReplied,
            Some(_) => ServerState::Ended,
        }
    }

    pub(crate) fn receive(&mut self, reply: &mut [u8]) -> io::Result<()> {
        self.replies.read_exact(reply)
    }
}
