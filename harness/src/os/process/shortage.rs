//! Tells when a program's bad end is probably the machine's fault, because it gives less than a judge does.

use std::path::Path;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{End, Limit, Signal, Usage};
use crate::model::limits::{Limits, MB};
use crate::os::{System, executable};

/// The soft limit on open files that nearly every Linux starts with.
pub(in crate::os) const USUAL_DESCRIPTORS: u64 = 1024;
/// Linux gives thousands of processes by default, so a lower limit was set by hand.
const USUAL_PROCESSES: u64 = 4096;
/// The kernel ends a program by whole ticks, which on a busy machine add up to far more than `wait4` counts.
const COUNTED_CPU_FACTOR: u32 = 2;

// What runtimes print when the system refuses them something.
const STACK_WORDS: &[&str] = &["AddressSanitizer: stack-overflow", "Stack overflow (used"];
/// Node is told of a stack that its executable was linked with, and then notices the end itself.
const NODE_S_OVERFLOW: &str = "Maximum call stack size exceeded";
const ALLOCATION_WORDS: &[&str] = &["bad_alloc", "\nMemoryError", "memory allocation of", "out of memory"];
/// A runtime reserves far more address space than it uses, so any limit may be too low for these.
const RESERVATION_WORDS: &[&str] = &[
    "Could not reserve",
    "Could not allocate",
    "Cannot allocate memory",
    "failed to allocate",
    "failed to reserve",
    "Failed to reserve",
    "failed to map segment",
    "insufficient memory for the Java Runtime",
    "Error occurred during initialization of VM",
    "Fatal process OOM",
    "Fatal process out of memory",
];
const THREAD_WORDS: &[&str] = &[
    "Resource temporarily unavailable",
    "can't start new thread",
    "unable to create native thread",
    "failed to create new OS thread",
    "uv_thread_create",
];

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, thiserror::Error)]
pub(in crate::os) enum Shortage {
    #[error(
        "it probably overflowed a stack of {given_kb} KB, where a judge gives {wanted_kb} KB. \
         Raise the hard limit (`ulimit -Hs`), or pass --stack {given_kb}K to judge with the smaller stack"
    )]
    Stack { given_kb: u64, wanted_kb: u64 },
    #[error(
        "it probably overflowed the stack of {given_kb} KB that its executable was linked with, where a judge \
         gives {wanted_kb} KB. Name the source of a compiled program, or pass --stack {given_kb}K to judge with \
         the smaller stack"
    )]
    LinkedStack { given_kb: u64, wanted_kb: u64 },
    #[error(
        "Python on Windows gives no thread a stack of 256 MB or more. Ask `threading.stack_size` for less"
    )]
    ThreadStack,
    #[error(
        "it probably ran into the limit of {kb} KB on address space. Raise the hard limit (`ulimit -Hv`)"
    )]
    AddressSpace { kb: u64 },
    #[error("it probably ran into the limit of {kb} KB on data. Raise the hard limit (`ulimit -Hd`)")]
    Data { kb: u64 },
    #[error("it ran into the limit of {seconds} s on CPU time. Raise the hard limit (`ulimit -Ht`)")]
    CpuTime { seconds: u64 },
    #[error("it ran into the limit of {bytes} bytes on a file's size. Raise the hard limit (`ulimit -Hf`)")]
    FileSize { bytes: u64 },
    #[error(
        "it probably ran into the limit of {count} processes and threads. \
         Raise the hard limit (`ulimit -Hu`), or pass fewer --jobs"
    )]
    Processes { count: u64 },
    #[error("it ran into the limit of {count} open files. Raise the hard limit (`ulimit -Hn`)")]
    Descriptors { count: u64 },
    #[error(
        "the system ran out of memory and ended it below its limit. Free some memory, or pass fewer --jobs"
    )]
    SystemMemory,
    #[error(
        "a SIGKILL ended it within its limits, and none did in a second run. \
         Look for what ends processes here, such as a lack of memory"
    )]
    KilledFromOutside,
}

/// The hard limits that banrye was started under. `None` is no limit.
#[derive(Debug, Clone, Copy, Default)]
pub(in crate::os) struct HardLimits {
    pub(in crate::os) stack_bytes: Option<u64>,
    /// What the program's executable asks for, which takes the place of `stack_bytes`.
    pub(in crate::os) linked_stack_bytes: Option<u64>,
    pub(in crate::os) address_bytes: Option<u64>,
    pub(in crate::os) data_bytes: Option<u64>,
    pub(in crate::os) cpu_seconds: Option<u64>,
    pub(in crate::os) file_bytes: Option<u64>,
    pub(in crate::os) processes: Option<u64>,
    pub(in crate::os) descriptors: Option<u64>,
}

/// What is known of a run that has ended.
pub(super) struct Evidence<'a> {
    pub(super) limits: Limits,
    pub(super) usage: Usage,
    /// What it printed, if it failed.
    pub(super) messages: &'a str,
    /// The length of the longer of its two output streams.
    pub(super) stream_bytes: u64,
    /// PyPy fits its recursion limit to the stack that it finds.
    pub(super) is_pypy: bool,
}

impl Evidence<'_> {
    fn says(&self, words: &[&str]) -> bool {
        words.iter().any(|word| self.messages.contains(word))
    }

    fn reports_an_overflow(&self) -> bool {
        let is_rust_s =
            |line: &str| line.starts_with("thread 'main'") && line.ends_with("overflowed its stack");
        matches!(self.usage.end, End::Signalled(signal) if signal.is_stack_overflow())
            || self.says(STACK_WORDS)
            || self.messages.lines().any(is_rust_s)
            || self.is_pypy && self.says(&["RecursionError"])
    }

    fn lacked_memory(&self, hard_bytes: u64) -> bool {
        // The code and the libraries count too, and 64 MB holds those of a native program or of Python.
        let judge_s_bytes =
            self.limits.memory_bytes.saturating_add(self.limits.stack_bytes).saturating_add(64 * MB);
        // C goes on with the null pointer that it got.
        let was_refused =
            self.says(ALLOCATION_WORDS) || self.usage.end == End::Signalled(Signal::BAD_MEMORY_ACCESS);
        self.says(RESERVATION_WORDS) || self.says(THREAD_WORDS) || was_refused && hard_bytes < judge_s_bytes
    }

    fn lacked_time(&self, hard_seconds: u64) -> bool {
        let was_killed = matches!(self.usage.end, End::Signalled(signal) if signal.is_kill());
        was_killed && self.usage.cpu * COUNTED_CPU_FACTOR >= Duration::from_secs(hard_seconds)
    }

    /// Some runtimes drop what does not fit and end well.
    fn lacked_room(&self, hard_bytes: u64) -> bool {
        let was_stopped = self.usage.end == End::Over(Limit::Output);
        let is_within_limit = self.stream_bytes <= self.limits.output_bytes;
        is_within_limit && self.stream_bytes >= hard_bytes
            || hard_bytes <= self.limits.output_bytes && (was_stopped || self.says(&["File too large"]))
    }
}

impl HardLimits {
    pub(in crate::os) fn of_executable(self, path: &Path) -> Self {
        Self { linked_stack_bytes: executable::stack_bytes(path), ..self }
    }

    /// The stack that a program gets, if that is less than it should, and how to say so.
    pub(in crate::os) fn short_stack(&self, limits: Limits) -> Option<(u64, Shortage)> {
        let bytes =
            self.linked_stack_bytes.or(self.stack_bytes).filter(|&bytes| bytes < limits.stack_bytes)?;
        let (given_kb, wanted_kb) = (bytes >> 10, limits.stack_bytes >> 10);
        Some(match self.linked_stack_bytes {
            Some(_) => (bytes, Shortage::LinkedStack { given_kb, wanted_kb }),
            None => (bytes, Shortage::Stack { given_kb, wanted_kb }),
        })
    }

    /// The limit that is the probable cause of how a run ended.
    pub(super) fn blame(&self, run: &Evidence) -> Option<Shortage> {
        if let Some((_, shortage)) = self.short_stack(run.limits)
            && (run.reports_an_overflow()
                || self.linked_stack_bytes.is_some() && run.says(&[NODE_S_OVERFLOW]))
        {
            Some(shortage)
        } else if System::THIS == System::Windows && run.says(&["ValueError: size not valid: "]) {
            Some(Shortage::ThreadStack)
        } else if let Some(seconds) = self.cpu_seconds
            && run.lacked_time(seconds)
        {
            Some(Shortage::CpuTime { seconds })
        } else if let Some(bytes) = self.file_bytes
            && run.lacked_room(bytes)
        {
            Some(Shortage::FileSize { bytes })
        } else if let Some(count) = self.processes
            && count < USUAL_PROCESSES
            && run.says(THREAD_WORDS)
        {
            Some(Shortage::Processes { count })
        } else if let Some(count) = self.descriptors
            && count < USUAL_DESCRIPTORS
            && run.says(&["Too many open files", "EMFILE"])
        {
            Some(Shortage::Descriptors { count })
        } else if let Some(bytes) = self.address_bytes
            && run.lacked_memory(bytes)
        {
            Some(Shortage::AddressSpace { kb: bytes >> 10 })
        } else if let Some(bytes) = self.data_bytes
            && run.lacked_memory(bytes)
        {
            Some(Shortage::Data { kb: bytes >> 10 })
        } else {
            None
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn blame(hard: HardLimits, messages: &str) -> Option<Shortage> {
        let usage = Usage { end: End::Exited(1), cpu: Duration::ZERO, peak_bytes: MB };
        hard.blame(&Evidence { limits: Limits::USUAL, usage, messages, stream_bytes: 0, is_pypy: false })
    }

    #[test]
    fn a_refused_allocation_is_blamed_only_on_a_limit_below_the_judge_s() {
        let limited = |mb| HardLimits { address_bytes: Some(mb * MB), ..HardLimits::default() };
        assert_eq!(blame(limited(100), "std::bad_alloc"), Some(Shortage::AddressSpace { kb: 102_400 }));
        assert_eq!(blame(limited(100), "IndexError"), None);
        assert_eq!(blame(limited(4000), "std::bad_alloc"), None);
        assert_eq!(blame(limited(4000), "Could not reserve"), Some(Shortage::AddressSpace { kb: 4_096_000 }));
    }

    #[test]
    #[cfg(unix)]
    fn a_kill_somewhat_before_the_limit_on_cpu_time_is_that_limit_s() {
        let blame_after = |millis| {
            let usage = Usage {
                end: End::Signalled(Signal(libc::SIGKILL)),
                cpu: Duration::from_millis(millis),
                peak_bytes: MB,
            };
            let run =
                Evidence { limits: Limits::USUAL, usage, messages: "", stream_bytes: 0, is_pypy: false };
            HardLimits { cpu_seconds: Some(1), ..HardLimits::default() }.blame(&run)
        };
        assert_eq!([750, 5].map(blame_after), [Some(Shortage::CpuTime { seconds: 1 }), None]);
    }

    #[test]
    fn a_refused_thread_is_blamed_only_on_an_unusual_limit() {
        let limited = |count| HardLimits { processes: Some(count), ..HardLimits::default() };
        assert_eq!(blame(limited(50), "can't start new thread"), Some(Shortage::Processes { count: 50 }));
        assert_eq!(blame(limited(90_000), "can't start new thread"), None);
    }

    #[test]
    fn a_stack_that_is_linked_in_takes_the_place_of_the_system_s() {
        let linked = |mb| HardLimits {
            stack_bytes: Some(64 * MB),
            linked_stack_bytes: Some(mb * MB),
            ..HardLimits::default()
        };
        let overflow = "thread 'main' (7) has overflowed its stack";
        assert_eq!(blame(linked(256), overflow), None);
        assert_eq!(
            blame(linked(2), overflow),
            Some(Shortage::LinkedStack { given_kb: 2048, wanted_kb: 262_144 })
        );
    }

    #[test]
    fn only_the_main_thread_s_stack_is_the_machine_s() {
        let hard = HardLimits { stack_bytes: Some(8 * MB), ..HardLimits::default() };
        let short = Shortage::Stack { given_kb: 8192, wanted_kb: 262_144 };
        assert_eq!(blame(hard, "thread 'main' (7) has overflowed its stack"), Some(short));
        assert_eq!(blame(hard, "thread '<unknown>' has overflowed its stack"), None);
    }
}
