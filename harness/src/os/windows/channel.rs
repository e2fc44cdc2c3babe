//! A warm runner's channel: two named pipes, since a script can open a path but not an inherited handle.

use std::fs::File;
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Read, Write};
use std::os::windows::io::AsRawHandle;
use std::ptr::{null, null_mut};

use windows_sys::Win32::Storage::FileSystem::{FILE_FLAG_FIRST_PIPE_INSTANCE, PIPE_ACCESS_DUPLEX};
use windows_sys::Win32::System::Pipes::{ConnectNamedPipe, CreateNamedPipeW, PIPE_REJECT_REMOTE_CLIENTS};

use super::handles::{Event, owned, wide};
use super::pipes::Inlet;

/// Holds the longest request, so that sending one never waits.
const BUFFER_BYTES: u32 = 8 << 10;

pub(in crate::os) struct Channel {
    requests: File,
    replies: Inlet,
    replies_path: String,
}

pub(in crate::os) struct TheirChannel(String);

/// Of bytes, for one client on this machine. It fails if somebody else has taken the name.
fn named_pipe(path: &str) -> io::Result<File> {
    let (access, mode) = (PIPE_ACCESS_DUPLEX | FILE_FLAG_FIRST_PIPE_INSTANCE, PIPE_REJECT_REMOTE_CLIENTS);
    let path = wide(path);
    // SAFETY: the path ends with a zero, and the call makes a new handle.
    unsafe { owned(CreateNamedPipeW(path.as_ptr(), access, mode, 1, BUFFER_BYTES, BUFFER_BYTES, 0, null())) }
        .map(File::from)
}

impl Channel {
    /// A runner opens both pipes before its first reply, and no request comes before that.
    pub(in crate::os) fn open() -> io::Result<(Self, TheirChannel)> {
        let unguessable = RandomState::new().hash_one(std::process::id());
        let [requests_path, replies_path] =
            ["requests", "replies"].map(|purpose| format!(r"\\.\pipe\banrye-{unguessable:x}-{purpose}"));
        let (requests, replies) = (named_pipe(&requests_path)?, named_pipe(&replies_path)?);
        let replies = Inlet::new(move || {
            // SAFETY: the handle is open, and not for overlapped use. The call fails if the runner came first.
            unsafe { ConnectNamedPipe(replies.as_raw_handle(), null_mut()) };
            replies
        })?;
        let theirs = TheirChannel(format!("{requests_path} {replies_path}"));
        Ok((Self { requests, replies, replies_path }, theirs))
    }

    pub(in crate::os) fn send(&mut self, request: &[u8]) -> io::Result<()> {
        self.requests.write_all(request)
    }

    pub(in crate::os) fn replying(&self) -> Event<'_> {
        self.replies.having_bytes()
    }

    /// A reply is one small write, and so arrives whole.
    pub(in crate::os) fn receive(&mut self, reply: &mut [u8]) -> io::Result<()> {
        self.replies.read_exact(reply)
    }
}

impl Drop for Channel {
    fn drop(&mut self) {
        // It frees a thread that still waits for a runner, and fails if one has come.
        let _ = File::open(&self.replies_path);
    }
}

impl TheirChannel {
    pub(in crate::os) fn address(&self) -> String {
        self.0.clone()
    }
}
