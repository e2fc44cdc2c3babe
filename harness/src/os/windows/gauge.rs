//! Measures the time and the memory of a job's processes.

use std::collections::HashMap;
use std::os::windows::io::{AsHandle, AsRawHandle, OwnedHandle};
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use windows_sys::Win32::Foundation::FILETIME;
use windows_sys::Win32::System::ProcessStatus::{K32GetProcessMemoryInfo, PROCESS_MEMORY_COUNTERS};
use windows_sys::Win32::System::Threading::{
    GetCurrentProcess, GetProcessTimes, OpenProcess, PROCESS_QUERY_LIMITED_INFORMATION, PROCESS_SYNCHRONIZE,
    PROCESS_VM_READ,
};

use super::handles::{checked, has_come, owned};
use super::job::{Job, hundreds_of_nanoseconds};
use super::launch::Process;
use crate::os::process::pulse::Pulse;
use crate::os::process::watch::{Gauge, LONGEST_GAP, Sample};
use crate::os::process::{Clock, End, Lifetime, Order, Usage};

/// CPU time is counted in steps of the system's timer, which are this long at most.
const CPU_STEP: Duration = Duration::from_millis(16);
/// A job that has counted nothing after so many steps never will.
const STEPS_OF_THE_PROBE: u32 = 4;

/// Found by working for a step of the timer inside a job.
pub(crate) fn clock() -> Clock {
    static CLOCK: LazyLock<Clock> = LazyLock::new(|| {
        let (Ok(job), Some(start)) = (Job::around_this_process(), own_cpu()) else { return Clock::Cpu };
        let end = start + STEPS_OF_THE_PROBE * CPU_STEP;
        while job.cpu().is_zero() && own_cpu().is_some_and(|cpu| cpu < end) {}
        if job.cpu().is_zero() { Clock::Wall } else { Clock::Cpu }
    });
    *CLOCK
}

fn own_cpu() -> Option<Duration> {
    let [mut created, mut exited, mut kernel, mut user] = [FILETIME::default(); 4];
    // SAFETY: the pointers are to live locals.
    checked(unsafe {
        GetProcessTimes(GetCurrentProcess(), &mut created, &mut exited, &mut kernel, &mut user)
    })
    .ok()?;
    let count = |time: FILETIME| u64::from(time.dwHighDateTime) << 32 | u64::from(time.dwLowDateTime);
    Some(hundreds_of_nanoseconds(count(kernel) + count(user)))
}

/// Zeros, if the system does not say.
fn memory_of(process: &OwnedHandle) -> PROCESS_MEMORY_COUNTERS {
    let mut counters = PROCESS_MEMORY_COUNTERS::default();
    let size = size_of_val(&counters) as u32;
    // SAFETY: the handle is open, and the pointer is to a live local of that size.
    unsafe { K32GetProcessMemoryInfo(process.as_raw_handle(), &mut counters, size) };
    counters
}

/// Memory is the working set, as a judge counts it. The job's own figure has every array that was only declared.
pub(super) struct JobGauge<'a> {
    job: &'a Job,
    order: &'a Order,
    first: &'a Process,
    /// By their ids. An open handle keeps the peak of a process that has ended.
    others: HashMap<u32, OwnedHandle>,
    pulse: Pulse,
    wall: Duration,
    sampled: Instant,
}

impl<'a> JobGauge<'a> {
    pub(super) fn new(job: &'a Job, order: &'a Order, first: &'a Process) -> Self {
        let (others, pulse) = (HashMap::new(), Pulse::new());
        Self { job, order, first, others, pulse, wall: Duration::ZERO, sampled: Instant::now() }
    }

    /// For a program that has ended.
    pub(super) fn usage(&mut self, end: End) -> Usage {
        let Sample { cpu, resident_bytes } = self.sample(u64::MAX);
        // Most small cases end within a step, and a cost of nothing would mislead the schedule.
        let least = if clock() == Clock::Cpu { CPU_STEP } else { self.order.request.limits.time };
        Usage { end, cpu: cpu.max(self.wall.min(least)), peak_bytes: resident_bytes }
    }

    fn open_new_processes(&mut self) {
        const RIGHTS: u32 = PROCESS_QUERY_LIMITED_INFORMATION | PROCESS_VM_READ | PROCESS_SYNCHRONIZE;
        for id in self.job.process_ids() {
            let is_known = id == self.first.id || self.others.contains_key(&id);
            // SAFETY: the call takes plain integers, and makes a new handle.
            if !is_known && let Ok(process) = unsafe { owned(OpenProcess(RIGHTS, 0, id)) } {
                self.others.insert(id, process);
            }
        }
    }
}

impl Gauge for JobGauge<'_> {
    fn sample(&mut self, _: u64) -> Sample {
        self.wall += std::mem::replace(&mut self.sampled, Instant::now()).elapsed().min(LONGEST_GAP);
        self.open_new_processes();
        let (mut total_bytes, mut greatest_peak_bytes) = (0, 0);
        for counters in self.others.values().chain([&self.first.handle]).map(memory_of) {
            total_bytes += counters.WorkingSetSize;
            greatest_peak_bytes = greatest_peak_bytes.max(counters.PeakWorkingSetSize);
        }
        self.others.retain(|_, process| !has_come(process.as_handle()));
        let cpu = match (clock(), self.order.lifetime) {
            (Clock::Cpu, _) => self.job.cpu(),
            // Waiting for the other is free, so the dialogue keeps this time.
            (Clock::Wall, Lifetime::OneDialogue) => Duration::ZERO,
            (Clock::Wall, _) => self.wall,
        };
        Sample { cpu, resident_bytes: total_bytes.max(greatest_peak_bytes) as u64 }
    }

    fn survey(&mut self) -> bool {
        clock() == Clock::Cpu && self.pulse.is_still(|| self.job.cpu())
    }
}
