//! Finds the address of a bad memory access with `ptrace`.

use std::os::unix::process::CommandExt;
use std::process::Command;
use std::ptr::null_mut;
use std::{fs, io};

use crate::os::unix::back_end::Tracer;

pub(super) struct Ptrace;

impl Tracer for Ptrace {
    fn trace(&self, command: &mut Command) {
        let trace_me = || {
            // SAFETY: this request reads none of its arguments.
            let result = unsafe { libc::ptrace(libc::PTRACE_TRACEME, 0, null_mut::<u8>(), null_mut::<u8>()) };
            if result < 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
        };
        // SAFETY: between fork and exec the closure makes only a system call, and does not allocate.
        unsafe { command.pre_exec(trace_me) };
    }

    fn resume(&self, pid: i32, signal: i32) {
        // Tracing itself sends this one, at each `exec`.
        let delivered = if signal == libc::SIGTRAP { 0 } else { signal };
        // SAFETY: this request takes plain integers. It fails only if the process is gone.
        unsafe { libc::ptrace(libc::PTRACE_CONT, pid, null_mut::<u8>(), delivered as usize) };
    }

    fn fault_depth_bytes(&self, pid: i32) -> Option<u64> {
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
}
