//! The calls that start and reap processes, as every Unix has them.

use std::io;
use std::os::fd::{FromRawFd, RawFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::sync::LazyLock;
use std::time::Duration;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use super::linux;
use super::process::{End, Lifetime, STDERR_LIMIT_BYTES, Usage};
use crate::model::limits::Limits;

/// The soft limit on open files that nearly every system starts with.
pub(super) const USUAL_DESCRIPTORS: u64 = 1024;

/// The limit on open files that programs get. It is read before the harness raises its own.
static PROGRAM_DESCRIPTORS: LazyLock<u64> =
    LazyLock::new(|| getrlimit(Resource::Nofile).current.unwrap_or(u64::MAX).max(USUAL_DESCRIPTORS));

/// Sets a soft limit as near to `wanted` as the hard one allows.
fn set_soft_limit(resource: Resource, wanted: u64) -> io::Result<()> {
    let maximum = getrlimit(resource).maximum;
    Ok(setrlimit(resource, Rlimit { current: Some(wanted.min(maximum.unwrap_or(u64::MAX))), maximum })?)
}

/// Lets this process open as many files as it can, and says how many that is.
pub(super) fn allow_most_descriptors() -> u64 {
    LazyLock::force(&PROGRAM_DESCRIPTORS);
    // If it fails, the old limit holds, and that is what is returned.
    let _ = set_soft_limit(Resource::Nofile, u64::MAX);
    getrlimit(Resource::Nofile).current.unwrap_or(u64::MAX)
}

/// Frees a command of the soft limits of the user's shell, which a judge does not have.
pub(super) fn lift_soft_limits(command: &mut Command) {
    let descriptors = *PROGRAM_DESCRIPTORS;
    let lift = move || -> io::Result<()> {
        for resource in [Resource::As, Resource::Data, Resource::Cpu, Resource::Fsize, Resource::Nproc] {
            set_soft_limit(resource, u64::MAX)?;
        }
        set_soft_limit(Resource::Nofile, descriptors)
    };
    // SAFETY: between fork and exec the closure makes only system calls, and does not allocate.
    unsafe { command.pre_exec(lift) };
}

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
    let confine = move || -> io::Result<()> {
        set_soft_limit(Resource::Stack, limits.stack_bytes)?;
        set_soft_limit(Resource::Core, 0)?;
        set_soft_limit(Resource::Fsize, limits.output_bytes.max(STDERR_LIMIT_BYTES) + 1)?;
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
    /// A traced child is about to get this signal.
    Paused(i32, i32),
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
    if libc::WIFSTOPPED(status) {
        return Reaped::Paused(pid, libc::WSTOPSIG(status));
    }
    let time = |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    let cpu = time(usage.ru_utime) + time(usage.ru_stime);
    Reaped::Child(pid, Usage { end: End::of_status(status), cpu, peak_bytes: linux::peak_bytes(&usage) })
}
