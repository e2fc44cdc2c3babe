//! The socket to a helper carries bytes, and with them the two pipes of a program that holds a dialogue.

use std::io::{self, IoSlice, IoSliceMut, Read, Write};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;

use rustix::io::{FdFlags, fcntl_setfd, retry_on_intr};
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer, SendAncillaryMessage,
    SendFlags, recvmsg, sendmsg,
};

use super::TheirPipes;

const PIPES_BYTES: usize = rustix::cmsg_space!(ScmRights(2));

pub(super) fn send_with_pipes(mut socket: &UnixStream, order: &[u8], pipes: &TheirPipes) -> io::Result<()> {
    let descriptors = pipes.each_ref().map(AsFd::as_fd);
    let mut room = [MaybeUninit::uninit(); PIPES_BYTES];
    let mut attached = SendAncillaryBuffer::new(&mut room);
    attached.push(SendAncillaryMessage::ScmRights(&descriptors));
    let sent = retry_on_intr(|| sendmsg(socket, &[IoSlice::new(order)], &mut attached, SendFlags::empty()))?;
    socket.write_all(&order[sent..])
}

/// The helper's end. It keeps the descriptors that a plain read would drop.
pub(super) struct Orders<'a> {
    pub(super) socket: &'a UnixStream,
    received: Vec<OwnedFd>,
}

impl<'a> Orders<'a> {
    pub(super) fn new(socket: &'a UnixStream) -> Self {
        Self { socket, received: Vec::new() }
    }

    /// Those that came with the order that was read last.
    pub(super) fn take_pipes(&mut self) -> io::Result<TheirPipes> {
        std::mem::take(&mut self.received).try_into().map_err(|_| io::Error::other("its pipes were lost"))
    }
}

impl Read for Orders<'_> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        let mut room = [MaybeUninit::uninit(); PIPES_BYTES];
        let mut attached = RecvAncillaryBuffer::new(&mut room);
        let read = recvmsg(self.socket, &mut [IoSliceMut::new(bytes)], &mut attached, RecvFlags::empty())?;
        for message in attached.drain() {
            if let RecvAncillaryMessage::ScmRights(descriptors) = message {
                self.received.extend(descriptors);
            }
        }
        // macOS has no flag that does this at once. The helper has one thread, so nothing starts in between.
        self.received.iter().try_for_each(|descriptor| fcntl_setfd(descriptor, FdFlags::CLOEXEC))?;
        Ok(read.bytes)
    }
}
