//! Tells what a program that uses no CPU is waiting for, from the system calls that its threads are in.

use std::fs;

use super::proc::{descendants_of, numbered_entries};
use crate::os::process::dialogue::Rest;
use crate::os::unix::back_end::PipeInodes;

/// How the names of a JVM's own threads start. They wake on timers, and never to run the program's code.
const HOUSEKEEPING_THREADS: [&str; 9] = [
    "VM Thread",
    "VM Periodic",
    "C1 Compiler",
    "C2 Compiler",
    "G1 ",
    "Common-Cleaner",
    "Monitor Deflat",
    "Service Thread",
    "Sweeper thread",
];

/// What one sleeping thread waits for.
#[derive(Debug, PartialEq)]
enum Wait {
    Input {
        has_timer: bool,
    },
    /// Room in its output, which the harness is about to make.
    Output,
    /// Another thread or process of the program.
    Sibling,
    /// A timer, or anything that is not known.
    Other,
}

/// How the processes below `helper` rest. Nothing if one is at work, or if none is alive.
pub(super) fn rest(helper: i32, pipes: PipeInodes) -> Option<Rest> {
    let mut rest: Option<Rest> = None;
    for pid in descendants_of(helper) {
        for thread in numbered_entries(&format!("/proc/{pid}/task")) {
            let folder = format!("/proc/{pid}/task/{thread}");
            let status = fs::read(format!("{folder}/status")).ok()?;
            let status = String::from_utf8_lossy(&status);
            let field = |name: &str| status.lines().find_map(|line| Some(line.strip_prefix(name)?.trim()));
            match field("State:")?.chars().next()? {
                'R' | 'D' => return None,
                'Z' | 'X' => continue,
                _ => {}
            }
            let name = field("Name:")?;
            if HOUSEKEEPING_THREADS.iter().any(|start| name.starts_with(start)) {
                continue;
            }
            let rest = rest.get_or_insert_default();
            rest.sleeps +=
                field("voluntary_ctxt_switches:").and_then(|count| count.parse().ok()).unwrap_or(0);
            match wait_of(&folder, pipes)? {
                Wait::Input { has_timer } => {
                    rest.listens = true;
                    rest.has_timer |= has_timer;
                }
                Wait::Output => return None,
                Wait::Sibling => {}
                Wait::Other => rest.has_timer = true,
            }
        }
    }
    rest
}

/// Nothing, if the thread has woken meanwhile.
fn wait_of(thread_folder: &str, pipes: PipeInodes) -> Option<Wait> {
    // A system that forbids tracing hides the call, and then every rest may be a wait for input.
    let Ok(line) = fs::read_to_string(format!("{thread_folder}/syscall")) else {
        return Some(Wait::Input { has_timer: true });
    };
    let mut words = line.split_whitespace();
    let call: libc::c_long = words.next()?.parse().ok()?;
    let arguments: Vec<u64> =
        words.filter_map(|word| u64::from_str_radix(word.strip_prefix("0x")?, 16).ok()).collect();
    let [first, second, third, fourth, fifth, ..] = arguments[..] else { return Some(Wait::Other) };

    let pipe = || -> Option<u64> {
        let target = fs::read_link(format!("{thread_folder}/fd/{first}")).ok()?;
        target.to_str()?.strip_prefix("pipe:[")?.strip_suffix(']')?.parse().ok()
    };
    let epoll = |has_timer: bool| {
        let watched = fs::read_to_string(format!("{thread_folder}/fdinfo/{first}")).unwrap_or_default();
        if watched.contains(&format!(" ino:{:x} ", pipes.input)) {
            Wait::Input { has_timer }
        } else if has_timer {
            Wait::Other
        } else {
            Wait::Sibling
        }
    };
    // A timeout in milliseconds is an `int`, and a negative one is none.
    let is_timeout = |milliseconds: u64| milliseconds as i32 >= 0;
    Some(match call {
        libc::SYS_read | libc::SYS_readv => match pipe() {
            Some(inode) if inode == pipes.input => Wait::Input { has_timer: false },
            Some(_) => Wait::Sibling,
            None => Wait::Other,
        },
        libc::SYS_write | libc::SYS_writev if pipe() == Some(pipes.output) => Wait::Output,
        libc::SYS_splice if pipe() == Some(pipes.input) => Wait::Input { has_timer: false },
        libc::SYS_futex if fourth == 0 => Wait::Sibling,
        libc::SYS_wait4 | libc::SYS_waitid => Wait::Sibling,
        libc::SYS_epoll_pwait => epoll(is_timeout(fourth)),
        libc::SYS_epoll_pwait2 => epoll(fourth != 0),
        // Which descriptors these watch is in the program's memory. With none, they are a way to sleep.
        libc::SYS_ppoll if second > 0 => Wait::Input { has_timer: third != 0 },
        libc::SYS_pselect6 if first > 0 => Wait::Input { has_timer: fifth != 0 },
        #[cfg(target_arch = "x86_64")]
        libc::SYS_epoll_wait => epoll(is_timeout(fourth)),
        #[cfg(target_arch = "x86_64")]
        libc::SYS_poll if second > 0 => Wait::Input { has_timer: is_timeout(third) },
        #[cfg(target_arch = "x86_64")]
        libc::SYS_select if first > 0 => Wait::Input { has_timer: fifth != 0 },
        _ => Wait::Other,
    })
}
