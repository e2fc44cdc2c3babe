//! The calls that start and reap processes, as every Unix has them.

use std::io;
use std::os::fd::{FromRawFd, RawFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};
use std::sync::{LazyLock, PoisonError, RwLock};
use std::time::Duration;

use rustix::process::{
    Pid, Resource, Rlimit, Signal, getrlimit, kill_process, kill_process_group, setrlimit,
};

use crate::model::limits::Limits;
use crate::os::process::shortage::{HardLimits, USUAL_DESCRIPTORS};
use crate::os::process::{End, STDERR_LIMIT_BYTES, Usage};

/// What `ru_maxrss` counts in.
const PEAK_UNIT_BYTES: u64 = if cfg!(target_os = "macos") { 1 } else { 1024 };
/// `OPEN_MAX`. macOS has no hard limit on open files, and may still refuse a higher soft one.
const MAC_S_MOST_DESCRIPTORS: u64 = 10_240;

/// macOS makes a pipe and hides it from children in two steps. A child that starts between them keeps it open.
static SPAWNING: RwLock<()> = RwLock::new(());

/// The limit on open files that programs get. It is read before the harness raises its own.
static PROGRAM_DESCRIPTORS: LazyLock<u64> =
    LazyLock::new(|| getrlimit(Resource::Nofile).current.unwrap_or(u64::MAX).max(USUAL_DESCRIPTORS));

/// Sets a soft limit as near to `wanted` as the hard one allows.
fn set_soft_limit(resource: Resource, wanted: u64) -> io::Result<()> {
    let Rlimit { current: present, maximum } = getrlimit(resource);
    let current = Some(wanted.min(maximum.unwrap_or(u64::MAX))).filter(|&limit| limit < u64::MAX);
    if current == present { Ok(()) } else { Ok(setrlimit(resource, Rlimit { current, maximum })?) }
}

/// Lets this process open as many files as it can, and says how many that is.
pub(in crate::os) fn allow_most_descriptors() -> u64 {
    LazyLock::force(&PROGRAM_DESCRIPTORS);
    // If both fail, the old limit holds, and that is what is returned.
    let _ = set_soft_limit(Resource::Nofile, u64::MAX)
        .or_else(|_| set_soft_limit(Resource::Nofile, MAC_S_MOST_DESCRIPTORS.max(*PROGRAM_DESCRIPTORS)));
    getrlimit(Resource::Nofile).current.unwrap_or(u64::MAX)
}

pub(in crate::os) fn lacks_descriptors(error: &io::Error) -> bool {
    error.raw_os_error() == Some(libc::EMFILE)
}

pub(in crate::os) fn hard_limits() -> HardLimits {
    let hard = |resource| getrlimit(resource).maximum;
    HardLimits {
        stack_bytes: hard(Resource::Stack),
        linked_stack_bytes: None,
        address_bytes: hard(Resource::As),
        data_bytes: hard(Resource::Data),
        cpu_seconds: hard(Resource::Cpu),
        file_bytes: hard(Resource::Fsize),
        processes: hard(Resource::Nproc),
        descriptors: hard(Resource::Nofile),
    }
}

/// For a call that makes descriptors.
pub(super) fn without_spawning<T>(call: impl FnOnce() -> T) -> T {
    let _guard = cfg!(target_os = "macos").then(|| SPAWNING.read().unwrap_or_else(PoisonError::into_inner));
    call()
}

/// Starts a command free of the soft limits of the user's shell, which a judge does not have.
pub(in crate::os) fn spawn_unlimited(command: &mut Command) -> io::Result<Child> {
    let descriptors = *PROGRAM_DESCRIPTORS;
    let lift = move || -> io::Result<()> {
        for resource in [Resource::As, Resource::Data, Resource::Cpu, Resource::Fsize, Resource::Nproc] {
            set_soft_limit(resource, u64::MAX)?;
        }
        set_soft_limit(Resource::Nofile, descriptors)
    };
    // SAFETY: between fork and exec the closure makes only system calls, and does not allocate.
    unsafe { command.pre_exec(lift) };
    let _guard = cfg!(target_os = "macos").then(|| SPAWNING.write().unwrap_or_else(PoisonError::into_inner));
    command.spawn()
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
        Ok(())
    };
    // SAFETY: between fork and exec the closure makes only system calls, and does not allocate.
    unsafe { command.pre_exec(keep_open) };
}

/// Keeps the terminal's signals from a command and from all that it starts.
pub(super) fn start_a_session(command: &mut Command) {
    // SAFETY: between fork and exec the closure makes only a system call, and does not allocate.
    unsafe { command.pre_exec(|| Ok(rustix::process::setsid().map(drop)?)) };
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

/// Applies the limits that the kernel enforces, and gives the program a process group of its own.
pub(super) fn confine(command: &mut Command, limits: Limits) {
    let confine = move || -> io::Result<()> {
        // macOS refuses this to some processes. There the stack is linked in, or else taken to be too small.
        set_soft_limit(Resource::Stack, limits.stack_bytes)
            .or_else(|error| if cfg!(target_os = "macos") { Ok(()) } else { Err(error) })?;
        set_soft_limit(Resource::Core, 0)?;
        set_soft_limit(Resource::Fsize, limits.output_bytes.max(STDERR_LIMIT_BYTES) + 1)
    };
    // SAFETY: between fork and exec the closure makes only system calls, and does not allocate.
    unsafe { command.process_group(0).pre_exec(confine) };
}

/// With its group. A process that has just ended by itself cannot be killed, which is as good.
pub(super) fn kill(pid: i32) {
    kill_group(pid);
    if let Some(pid) = Pid::from_raw(pid) {
        let _ = kill_process(pid, Signal::KILL);
    }
}

pub(super) fn kill_group(leader: i32) {
    if let Some(leader) = Pid::from_raw(leader) {
        let _ = kill_process_group(leader, Signal::KILL);
    }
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
    let peak_bytes = usage.ru_maxrss as u64 * PEAK_UNIT_BYTES;
    Reaped::Child(pid, Usage { end: End::of_status(status as u64), cpu, peak_bytes })
}
