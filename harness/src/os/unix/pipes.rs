//! The pipes to a program in a dialogue and to a warm runner, and the wait for any of several events.

use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::fd::{AsRawFd, OwnedFd, RawFd};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::OFlags;

use super::calls::without_spawning;
use crate::os::process::Ready;

/// A program's standard input and output.
pub(in crate::os) type TheirPipes = [OwnedFd; 2];
pub(in crate::os) type Event<'a> = PollFd<'a>;

/// Returns when any of the events has come, or the time is up.
pub(in crate::os) fn wait(events: &mut [Event], timeout: Duration) -> io::Result<Ready> {
    match poll(events, Timespec::try_from(timeout).ok().as_ref()) {
        Ok(_) => Ok(events.iter().map(|event| !event.revents().is_empty()).collect()),
        Err(rustix::io::Errno::INTR) => Ok(Ready::default()),
        Err(error) => Err(error.into()),
    }
}

/// The harness's end of a program's input. It never blocks.
pub(in crate::os) struct Outlet(PipeWriter);

/// The harness's end of a program's output. It never blocks.
pub(in crate::os) struct Inlet(PipeReader);

pub(in crate::os) fn open_pipes() -> io::Result<(Outlet, Inlet, TheirPipes)> {
    let (their_input, input) = without_spawning(io::pipe)?;
    let (output, their_output) = without_spawning(io::pipe)?;
    rustix::fs::fcntl_setfl(&input, OFlags::NONBLOCK)?;
    rustix::fs::fcntl_setfl(&output, OFlags::NONBLOCK)?;
    Ok((Outlet(input), Inlet(output), [their_input.into(), their_output.into()]))
}

impl Outlet {
    pub(in crate::os) fn having_room(&self) -> Option<Event<'_>> {
        Some(PollFd::new(&self.0, PollFlags::OUT))
    }
}

impl Write for Outlet {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Inlet {
    /// It also comes with the pipe's end.
    pub(in crate::os) fn having_bytes(&self) -> Event<'_> {
        PollFd::new(&self.0, PollFlags::IN)
    }
}

impl Read for Inlet {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        self.0.read(bytes)
    }
}

/// The harness's end of a warm runner's channel.
pub(in crate::os) struct Channel {
    requests: PipeWriter,
    replies: PipeReader,
}

pub(in crate::os) struct TheirChannel {
    requests: PipeReader,
    replies: PipeWriter,
}

impl Channel {
    pub(in crate::os) fn open() -> io::Result<(Self, TheirChannel)> {
        let (their_requests, requests) = without_spawning(io::pipe)?;
        let (replies, their_replies) = without_spawning(io::pipe)?;
        Ok((Self { requests, replies }, TheirChannel { requests: their_requests, replies: their_replies }))
    }

    pub(in crate::os) fn send(&mut self, request: &[u8]) -> io::Result<()> {
        self.requests.write_all(request)
    }

    pub(in crate::os) fn replying(&self) -> Event<'_> {
        PollFd::new(&self.replies, PollFlags::IN)
    }

    pub(in crate::os) fn receive(&mut self, reply: &mut [u8]) -> io::Result<()> {
        self.replies.read_exact(reply)
    }
}

impl TheirChannel {
    pub(super) fn descriptors(&self) -> [RawFd; 2] {
        [self.requests.as_raw_fd(), self.replies.as_raw_fd()]
    }

    pub(in crate::os) fn address(&self) -> String {
        let [requests, replies] = self.descriptors();
        format!("{requests} {replies}")
    }
}
