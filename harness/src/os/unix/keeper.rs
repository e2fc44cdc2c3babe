//! The harness's end of a helper process.
//!
//! The harness never starts a program itself. A child's peak memory starts at its parent's, so a small helper does
//! it; and since the helper outlives the harness, it can clean up after a SIGKILL.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Write};
use std::net::Shutdown;
use std::os::fd::{AsRawFd, OwnedFd, RawFd};
use std::os::unix::fs::MetadataExt;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command};

use rustix::event::{PollFd, PollFlags};

use super::back_end::{BACK_END, Look, PipeInodes};
use super::{Event, TheirChannel, TheirPipes, calls, helper, orders};
use crate::os::process::dialogue::Sight;
use crate::os::process::streams::Streams;
use crate::os::process::{Order, Reply};

pub(in crate::os) struct Keeper {
    helper: Child,
    socket: BufReader<UnixStream>,
}

impl Keeper {
    /// Its programs run in `folder`. The helper removes `scratch` at its end.
    pub(in crate::os) fn new(
        scratch: &Path,
        folder: &Path,
        streams: &Streams,
        channel: Option<&TheirChannel>,
    ) -> io::Result<Self> {
        let (ours, theirs) = calls::without_spawning(UnixStream::pair)?;
        let Streams { input, output, errors } = streams.try_clone()?;
        let mut command = Command::new(BACK_END.own_executable()?);
        command.arg0("banrye").arg(helper::ARGUMENT).arg(theirs.as_raw_fd().to_string()).arg(scratch);
        command.stdin(input).stdout(output).stderr(errors).current_dir(folder);
        let mut passed: Vec<RawFd> = channel.into_iter().flat_map(TheirChannel::descriptors).collect();
        passed.push(theirs.as_raw_fd());
        calls::inherit(&mut command, passed);
        calls::start_a_session(&mut command);
        Ok(Self { helper: calls::spawn_unlimited(&mut command)?, socket: BufReader::new(ours) })
    }

    /// Starts a program without waiting for it. `pipes` take the place of its standard input and output.
    pub(in crate::os) fn start(&mut self, order: Order, pipes: Option<TheirPipes>) -> io::Result<()> {
        let not_utf8 =
            |cause| io::Error::new(io::ErrorKind::InvalidFilename, format!("a path is not UTF-8: {cause}"));
        let mut line = serde_json::to_vec(&order).map_err(not_utf8)?;
        line.push(b'\n');
        match pipes {
            Some(pipes) => orders::send_with_pipes(self.socket.get_ref(), &line, &pipes),
            None => self.socket.get_ref().write_all(&line),
        }
    }

    /// Comes once the started program has ended.
    pub(in crate::os) fn ending(&self) -> Event<'_> {
        PollFd::new(self.socket.get_ref(), PollFlags::IN)
    }

    /// The program still gets its reply.
    pub(in crate::os) fn cancel(&mut self) -> io::Result<()> {
        self.socket.get_ref().write_all(b"\n")
    }

    /// Waits for the started program's end. Nothing, if the helper is gone.
    pub(in crate::os) fn reply(&mut self) -> io::Result<Option<Reply>> {
        let mut line = String::new();
        self.socket.read_line(&mut line)?;
        Ok(serde_json::from_str(&line).ok())
    }
}

impl Drop for Keeper {
    fn drop(&mut self) {
        // Either fails only if the helper is gone already.
        let _ = self.socket.get_ref().shutdown(Shutdown::Both);
        let _ = self.helper.wait();
    }
}

/// Watches a program in a dialogue from outside.
pub(in crate::os) struct Onlooker {
    /// The program's own end of its input. While this is open, a write to that cannot fail.
    unread: OwnedFd,
    sight: Look,
}

impl Onlooker {
    pub(in crate::os) fn new(keeper: &Keeper, [input, output]: &TheirPipes) -> io::Result<Self> {
        let inode = |end: &OwnedFd| io::Result::Ok(File::from(end.try_clone()?).metadata()?.ino());
        let pipes = PipeInodes { input: inode(input)?, output: inode(output)? };
        Ok(Self { unread: input.try_clone()?, sight: BACK_END.sight(keeper.helper.id() as i32, pipes)? })
    }

    /// Whether bytes are known to wait in its input.
    pub(in crate::os) fn has_unread(&self) -> bool {
        rustix::io::ioctl_fionread(&self.unread).is_ok_and(|count| count > 0)
    }

    pub(in crate::os) fn look(&mut self, _: &Keeper) -> Sight {
        (self.sight)()
    }
}
