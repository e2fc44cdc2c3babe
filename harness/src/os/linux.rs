//! Everything that only Linux has. A port to another Unix replaces this module.

pub(super) mod waiting;

use std::fs::{self, File};
use std::io;
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::ptr::null_mut;
use std::time::Duration;

use rustix::fs::{FallocateFlags, MemfdFlags};
use rustix::process::Signal;

/// This very binary, even after a rebuild has replaced its file.
pub(super) const OWN_EXECUTABLE: &str = "/proc/self/exe";

pub(super) fn memory_file(name: &str) -> io::Result<File> {
    Ok(rustix::fs::memfd_create(name, MemfdFlags::CLOEXEC)?.into())
}

/// Frees the start of a memory file, and keeps its length.
pub(super) fn discard_start(file: impl rustix::fd::AsFd, bytes: u64) {
    // Failing only costs memory, which the limit on the file's length bounds.
    let _ = rustix::fs::fallocate(file, FallocateFlags::PUNCH_HOLE | FallocateFlags::KEEP_SIZE, 0, bytes);
}

/// Makes this process the parent of its descendants' orphans, so that none can escape.
pub(super) fn adopt_orphans() -> io::Result<()> {
    Ok(rustix::process::set_child_subreaper(Some(rustix::process::getpid()))?)
}

pub(super) fn die_with_parent() -> io::Result<()> {
    Ok(rustix::process::set_parent_process_death_signal(Some(Signal::KILL))?)
}

/// Makes a command's main thread pause before each signal, until [`resume`].
pub(super) fn trace(command: &mut Command) {
    let trace_me = || {
        // SAFETY: this request reads none of its arguments.
        let result = unsafe { libc::ptrace(libc::PTRACE_TRACEME, 0, null_mut::<u8>(), null_mut::<u8>()) };
        if result < 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
    };
    // SAFETY: between fork and exec the closure makes only a system call, and does not allocate.
    unsafe { command.pre_exec(trace_me) };
}

/// Lets a paused process go on, and get its signal.
pub(super) fn resume(pid: i32, signal: i32) {
    // Tracing itself sends this one, at each `exec`.
    let delivered = if signal == libc::SIGTRAP { 0 } else { signal };
    // SAFETY: this request takes plain integers. It fails only if the process is gone.
    unsafe { libc::ptrace(libc::PTRACE_CONT, pid, null_mut::<u8>(), delivered as usize) };
}

/// How far below the top of its stack a process that is paused at a SIGSEGV has reached. 0 if above it.
pub(super) fn fault_depth_bytes(pid: i32) -> Option<u64> {
    // SAFETY: `siginfo_t` is plain data, the pointer is to a live local, and a SIGSEGV's has an address.
    let address = unsafe {
        let mut info: libc::siginfo_t = std::mem::zeroed();
        if libc::ptrace(libc::PTRACE_GETSIGINFO, pid, null_mut::<u8>(), &raw mut info) < 0 {
            return None;
        }
        info.si_addr() as u64
    };
    let maps = fs::read_to_string(format!("/proc/{pid}/maps")).ok()?;
    let stack = maps.lines().find(|line| line.ends_with("[stack]"))?;
    let top = u64::from_str_radix(stack.split(['-', ' ']).nth(1)?, 16).ok()?;
    Some(top.saturating_sub(address))
}

/// How many processes the kernel has ended for lack of memory since it started.
pub(super) fn out_of_memory_kills() -> Option<u64> {
    let text = fs::read_to_string("/proc/vmstat").ok()?;
    text.lines().find_map(|line| line.strip_prefix("oom_kill "))?.parse().ok()
}

/// `ru_maxrss` is in kilobytes here.
pub(super) fn peak_bytes(usage: &libc::rusage) -> u64 {
    usage.ru_maxrss as u64 * 1024
}

/// A live process's use so far, with that of the children that it has reaped.
pub(super) struct Sample {
    pub(super) cpu: Duration,
    pub(super) resident_bytes: u64,
}

/// Fields of a `stat` file, numbered as in proc(5).
const FIRST_FIELD: usize = 3;
/// User and system time, of the process and of its reaped children.
const CPU_TICK_FIELDS: [usize; 4] = [14, 15, 16, 17];
const RESIDENT_PAGES_FIELD: usize = 24;

/// The fields of a `stat` file from the third on. The second, the name, may hold anything.
fn stat_fields(path: &str) -> Option<Vec<String>> {
    let text = fs::read(path).ok()?;
    let after_name = &text[text.iter().rposition(|&byte| byte == b')')? + 1..];
    let wanted = RESIDENT_PAGES_FIELD - FIRST_FIELD + 1;
    Some(String::from_utf8_lossy(after_name).split_whitespace().take(wanted).map(str::to_owned).collect())
}

pub(super) fn sample(pid: i32) -> Option<Sample> {
    let fields = stat_fields(&format!("/proc/{pid}/stat"))?;
    let field = |number: usize| -> Option<u64> { fields.get(number - FIRST_FIELD)?.parse().ok() };
    let ticks = CPU_TICK_FIELDS.into_iter().map(field).sum::<Option<u64>>()?;
    Some(Sample {
        cpu: Duration::from_millis(ticks * 1000 / rustix::param::clock_ticks_per_second()),
        resident_bytes: field(RESIDENT_PAGES_FIELD)? * rustix::param::page_size() as u64,
    })
}

/// Resident memory with each shared page divided among its users. Slow, so only for a close call.
pub(super) fn proportional_bytes(pid: i32) -> Option<u64> {
    let text = fs::read_to_string(format!("/proc/{pid}/smaps_rollup")).ok()?;
    let line = text.lines().find_map(|line| line.strip_prefix("Pss:"))?;
    Some(line.split_whitespace().next()?.parse::<u64>().ok()? * 1024)
}

fn numbered_entries(folder: &str) -> impl Iterator<Item = i32> + use<> {
    fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .filter_map(|entry| entry.file_name().to_str()?.parse().ok())
}

/// Whether any thread is on a core or waiting for one.
pub(super) fn wants_cpu(pid: i32) -> bool {
    let is_running = |thread: i32| {
        stat_fields(&format!("/proc/{pid}/task/{thread}/stat"))
            .is_some_and(|fields| fields.first().is_some_and(|state| state == "R"))
    };
    numbered_entries(&format!("/proc/{pid}/task")).any(is_running)
}

fn children(pid: i32) -> Vec<i32> {
    if fs::exists("/proc/thread-self/children").unwrap_or(false) {
        let of_thread = |thread: i32| fs::read_to_string(format!("/proc/{pid}/task/{thread}/children")).ok();
        let lists: String = numbered_entries(&format!("/proc/{pid}/task")).filter_map(of_thread).collect();
        return lists.split_whitespace().filter_map(|child| child.parse().ok()).collect();
    }
    let parent =
        |other: i32| -> Option<i32> { stat_fields(&format!("/proc/{other}/stat"))?.get(1)?.parse().ok() };
    numbered_entries("/proc").filter(|&other| parent(other) == Some(pid)).collect()
}

/// Every process below this one.
pub(super) fn descendants() -> Vec<i32> {
    descendants_of(std::process::id() as i32)
}

fn descendants_of(ancestor: i32) -> Vec<i32> {
    let mut found = children(ancestor);
    let mut next = 0;
    while let Some(&pid) = found.get(next) {
        found.extend(children(pid));
        next += 1;
    }
    found
}
