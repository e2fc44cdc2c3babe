//! Decides, tick by tick, whether a running program has passed a limit.

use std::time::{Duration, Instant};

use super::{End, Lifetime, Limit, STDERR_KEPT_BYTES, STDERR_LIMIT_BYTES, Signal, Usage};
use crate::model::limits::{Limits, MB};
use crate::os::linux;

pub(super) const TICK: Duration = Duration::from_millis(10);
/// Finding all processes and threads costs more than reading known ones, so it is done less often.
const TICKS_PER_SURVEY: u32 = 5;

/// Lets a stack as large as the memory limit overflow, which says more than "memory limit".
fn with_memory_slack(limit_bytes: u64) -> u64 {
    limit_bytes + limit_bytes / 16 + 8 * MB
}

/// Idle time is only sampled, so a program gets the benefit of the doubt.
pub(super) fn with_idle_slack(limit: Duration) -> Duration {
    limit + (limit / 2).min(Duration::from_secs(1))
}

pub(super) struct Watch {
    limits: Limits,
    lifetime: Lifetime,
    processes: Vec<i32>,
    ticks: u32,
    surveyed: Instant,
    /// Time in which no thread wanted a core. A busy machine adds none, unlike wall-clock time.
    idle: Duration,
    cpu: Duration,
    peak_bytes: u64,
}

impl Watch {
    pub(super) fn new(pid: i32, limits: Limits, lifetime: Lifetime) -> Self {
        Self {
            limits,
            lifetime,
            processes: vec![pid],
            ticks: 0,
            surveyed: Instant::now(),
            idle: Duration::ZERO,
            cpu: Duration::ZERO,
            peak_bytes: 0,
        }
    }

    /// The limit that the program must now be stopped for.
    pub(super) fn tick(&mut self) -> Option<Limit> {
        self.ticks = self.ticks.wrapping_add(1);
        if self.ticks.is_multiple_of(TICKS_PER_SURVEY) {
            self.survey();
        }
        let samples: Vec<linux::Sample> =
            self.processes.iter().filter_map(|&pid| linux::sample(pid)).collect();
        self.cpu = self.cpu.max(samples.iter().map(|sample| sample.cpu).sum());
        let mut resident_bytes: u64 = samples.iter().map(|sample| sample.resident_bytes).sum();
        if samples.len() > 1 && resident_bytes > self.limits.memory_bytes {
            resident_bytes = self.processes.iter().filter_map(|&pid| linux::proportional_bytes(pid)).sum();
        }
        self.peak_bytes = self.peak_bytes.max(resident_bytes);

        if resident_bytes > with_memory_slack(self.limits.memory_bytes) {
            Some(Limit::Memory)
        } else if self.output_is_over() {
            Some(Limit::Output)
        } else if self.lifetime != Lifetime::ManyCases && self.cpu > self.limits.time {
            Some(Limit::Time)
        } else if self.idle > with_idle_slack(self.limits.time) {
            Some(Limit::Idle)
        } else {
            None
        }
    }

    fn survey(&mut self) {
        self.processes = linux::descendants();
        // A gap longer than this means that the helper itself was stopped or the machine suspended.
        let passed =
            std::mem::replace(&mut self.surveyed, Instant::now()).elapsed().min(2 * TICKS_PER_SURVEY * TICK);
        if self.lifetime == Lifetime::OneRun && !self.processes.iter().any(|&pid| linux::wants_cpu(pid)) {
            self.idle += passed;
        }
    }

    /// The helper's own streams are the program's.
    fn output_is_over(&self) -> bool {
        let length = |stat: rustix::io::Result<rustix::fs::Stat>| stat.map_or(0, |stat| stat.st_size as u64);
        let stderr_bytes = length(rustix::fs::fstat(std::io::stderr()));
        if stderr_bytes > 2 * STDERR_KEPT_BYTES {
            linux::discard_start(std::io::stderr(), stderr_bytes - STDERR_KEPT_BYTES);
        }
        stderr_bytes > STDERR_LIMIT_BYTES
            || length(rustix::fs::fstat(std::io::stdout())) > self.limits.output_bytes
    }

    /// The last word on a program that has ended, by itself or `stopped` for a limit.
    pub(super) fn conclude(&self, usage: Usage, stopped: Option<Limit>) -> Usage {
        let cpu = usage.cpu.max(self.cpu);
        let peak_bytes = usage.peak_bytes.max(self.peak_bytes);
        let passed = if stopped == Some(Limit::Time) && peak_bytes > self.limits.memory_bytes {
            // It was inside the slack, so memory came first.
            Some(Limit::Memory)
        } else if stopped.is_some() {
            stopped
        } else if self.output_is_over() || usage.end == End::Signalled(Signal::FILE_TOO_LARGE) {
            Some(Limit::Output)
        } else if usage.end == End::Signalled(Signal::BAD_MEMORY_ACCESS) {
            None
        } else if peak_bytes > self.limits.memory_bytes {
            Some(Limit::Memory)
        } else {
            (cpu > self.limits.time).then_some(Limit::Time)
        };
        Usage { end: passed.map_or(usage.end, End::Over), cpu, peak_bytes }
    }
}
