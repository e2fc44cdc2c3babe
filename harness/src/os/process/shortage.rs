//! Tells when a program's bad end is probably the machine's fault, because it gives less than a judge does.

use std::time::Duration;

use rustix::process::{Resource, getrlimit};
use serde::{Deserialize, Serialize};

use super::{End, Limit, Signal, Usage};
use crate::model::limits::{Limits, MB};
use crate::os::posix::USUAL_DESCRIPTORS;

/// Linux gives thousands of processes by default, so a lower limit was set by hand.
const USUAL_PROCESSES: u64 = 4096;
/// The kernel and `wait4` count CPU time a little differently.
const CPU_SLACK: Duration = Duration::from_millis(100);

// What runtimes print when the system refuses them something.
const STACK_WORDS: &[&str] = &["AddressSanitizer: stack-overflow", "Stack overflow (used"];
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
pub(super) enum Shortage {
    #[error(
        "it probably overflowed a stack of {given_kb} KB, where a judge gives {wanted_kb} KB. \
         Raise the hard limit (`ulimit -Hs`), or pass --stack {given_kb}K to judge with the smaller stack"
    )]
    Stack { given_kb: u64, wanted_kb: u64 },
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

impl Shortage {
    pub(super) fn stack(given_bytes: u64, limits: Limits) -> Self {
        Self::Stack { given_kb: given_bytes >> 10, wanted_kb: limits.stack_bytes >> 10 }
    }
}

/// The hard limits that banrye was started under. `None` is no limit.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct HardLimits {
    stack_bytes: Option<u64>,
    address_bytes: Option<u64>,
    data_bytes: Option<u64>,
    cpu_seconds: Option<u64>,
    file_bytes: Option<u64>,
    processes: Option<u64>,
    descriptors: Option<u64>,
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
        self.says(STACK_WORDS)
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
        let was_killed = self.usage.end == End::Signalled(Signal::KILLED);
        was_killed && self.usage.cpu + CPU_SLACK >= Duration::from_secs(hard_seconds)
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
    pub(super) fn of_this_process() -> Self {
        let hard = |resource| getrlimit(resource).maximum;
        Self {
            stack_bytes: hard(Resource::Stack),
            address_bytes: hard(Resource::As),
            data_bytes: hard(Resource::Data),
            cpu_seconds: hard(Resource::Cpu),
            file_bytes: hard(Resource::Fsize),
            processes: hard(Resource::Nproc),
            descriptors: hard(Resource::Nofile),
        }
    }

    /// The stack that a program gets, if that is less than it should.
    pub(super) fn short_stack_bytes(&self, limits: Limits) -> Option<u64> {
        self.stack_bytes.filter(|&bytes| bytes < limits.stack_bytes)
    }

    /// The limit that is the probable cause of how a run ended.
    pub(super) fn blame(&self, run: &Evidence) -> Option<Shortage> {
        if let Some(bytes) = self.short_stack_bytes(run.limits)
            && run.reports_an_overflow()
        {
            Some(Shortage::stack(bytes, run.limits))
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
    fn a_refused_thread_is_blamed_only_on_an_unusual_limit() {
        let limited = |count| HardLimits { processes: Some(count), ..HardLimits::default() };
        assert_eq!(blame(limited(50), "can't start new thread"), Some(Shortage::Processes { count: 50 }));
        assert_eq!(blame(limited(90_000), "can't start new thread"), None);
    }

    #[test]
    fn only_the_main_thread_s_stack_is_the_machine_s() {
        let hard = HardLimits { stack_bytes: Some(8 * MB), ..HardLimits::default() };
        let short = Shortage::Stack { given_kb: 8192, wanted_kb: 262_144 };
        assert_eq!(blame(hard, "thread 'main' (7) has overflowed its stack"), Some(short));
        assert_eq!(blame(hard, "thread '<unknown>' has overflowed its stack"), None);
    }
}
