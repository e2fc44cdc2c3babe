//! The calls that start and reap processes, as every Unix has them.

use std::io;
use std::os::fd::{FromRawFd, RawFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::time::Duration;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use super::linux;
use super::process::{End, Lifetime, STDERR_LIMIT_BYTES, Usage};
use crate::model::limits::Limits;

/// Lets a command inherit these descriptors, which stay closed in every other child.
pub(super) fn inherit(command: &mut Command, descriptors: Vec<RawFd>) {
    let keep_open = move || -> io::Result<()> {
        for &descriptor in &descriptors {
            // SAFETY: `fcntl` takes plain integers, and fails on a descriptor that is not open.
            if unsafe { libc::fcntl(descriptor, libc::F_SETFD, 0) } < 0 {
                return Err(io::Error::last_os_error());
            }
        }
        rustix::process::setsid()?;
        Ok(())
    };
    // SAFETY: between fork and exec the closure makes only system calls, and does not allocate.
    unsafe { command.pre_exec(keep_open) };
}

/// Takes over the socket that the harness passed with [`inherit`], and hides it from programs.
pub(super) fn inherited_socket(descriptor: RawFd) -> io::Result<UnixStream> {
    // SAFETY: as in `inherit`.
    if descriptor < 3 || unsafe { libc::fcntl(descriptor, libc::F_SETFD, libc::FD_CLOEXEC) } < 0 {
        return Err(io::ErrorKind::InvalidInput.into());
    }
    // SAFETY: the descriptor is open, and nothing else in this new process owns it.
    Ok(unsafe { UnixStream::from_raw_fd(descriptor) })
}

/// Applies the limits that the kernel enforces, and ties the program's life to the helper's.
pub(super) fn confine(command: &mut Command, limits: Limits, lifetime: Lifetime) {
    let set = |resource: Resource, wanted: u64| {
        let maximum = getrlimit(resource).maximum;
        setrlimit(resource, Rlimit { current: Some(wanted.min(maximum.unwrap_or(u64::MAX))), maximum })
    };
    let confine = move || -> io::Result<()> {
        set(Resource::Stack, limits.stack_bytes)?;
        set(Resource::Core, 0)?;
        set(Resource::Fsize, limits.output_bytes.max(STDERR_LIMIT_BYTES) + 1)?;
        if lifetime == Lifetime::ManyCases {
            linux::adopt_orphans()?;
        }
        linux::die_with_parent()
    };
    // SAFETY: between fork and exec the closure makes only system calls, and does not allocate.
    unsafe { command.process_group(0).pre_exec(confine) };
}

pub(super) enum Reaped {
    Child(i32, Usage),
    AllRunning,
    NoChildren,
}

/// Collects one child that has ended. Only `wait4` gives one child's own use.
pub(super) fn reap(block: bool) -> Reaped {
    let mut status = 0;
    // SAFETY: `rusage` is plain integers, for which zero is a value.
    let mut usage: libc::rusage = unsafe { std::mem::zeroed() };
    // SAFETY: both pointers are to live locals.
    let pid = unsafe { libc::wait4(-1, &mut status, if block { 0 } else { libc::WNOHANG }, &mut usage) };
    if pid < 0 && io::Error::last_os_error().kind() != io::ErrorKind::Interrupted {
        return Reaped::NoChildren;
    }
    if pid <= 0 {
        return Reaped::AllRunning;
    }
    let time = |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    let cpu = time(usage.ru_utime) + time(usage.ru_stime);
    Reaped::Child(pid, Usage { end: End::of_status(status), cpu, peak_bytes: linux::peak_bytes(&usage) })
}
