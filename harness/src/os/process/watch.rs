//! Decides, tick by tick, whether a running program has passed a limit.

use std::time::{Duration, Instant};

use super::streams::Streams;
use super::{End, Lifetime, Limit, STDERR_LIMIT_BYTES, Usage};
use crate::model::limits::{Limits, MB};

pub(in crate::os) const TICK: Duration = Duration::from_millis(10);
/// Finding all processes and threads costs more than reading known ones, so it is done less often.
const TICKS_PER_SURVEY: u32 = 5;
/// A longer gap between two looks at a program means that the harness was stopped or the machine suspended.
pub(in crate::os) const LONGEST_GAP: Duration = Duration::from_millis(100);

/// What all of a running program's processes have used so far, and hold now.
pub(in crate::os) struct Sample {
    pub(in crate::os) cpu: Duration,
    pub(in crate::os) resident_bytes: u64,
}

/// The system's view of a running program.
pub(in crate::os) trait Gauge {
    /// Memory need be exact only above `memory_limit`.
    fn sample(&mut self, memory_limit: u64) -> Sample;

    /// Looks for new processes, and says whether all are at rest.
    fn survey(&mut self) -> bool;
}

/// Lets a stack as large as the memory limit overflow, which says more than "memory limit".
fn with_memory_slack(limit_bytes: u64) -> u64 {
    limit_bytes + limit_bytes / 16 + 8 * MB
}

/// Idle time is only sampled, so a program gets the benefit of the doubt.
pub(super) fn with_idle_slack(limit: Duration) -> Duration {
    limit + (limit / 2).min(Duration::from_secs(1))
}

pub(in crate::os) struct Watch<'a> {
    limits: Limits,
    lifetime: Lifetime,
    streams: &'a Streams,
    ticks: u32,
    surveyed: Instant,
    /// Time in which no thread wanted a core. A busy machine adds none, unlike wall-clock time.
    idle: Duration,
    cpu: Duration,
    peak_bytes: u64,
}

impl<'a> Watch<'a> {
    pub(in crate::os) fn new(limits: Limits, lifetime: Lifetime, streams: &'a Streams) -> Self {
        Self {
            limits,
            lifetime,
            streams,
            ticks: 0,
            surveyed: Instant::now(),
            idle: Duration::ZERO,
            cpu: Duration::ZERO,
            peak_bytes: 0,
        }
    }

    /// The limit that the program must now be stopped for.
    pub(in crate::os) fn tick(&mut self, gauge: &mut dyn Gauge) -> Option<Limit> {
        self.ticks = self.ticks.wrapping_add(1);
        if self.ticks.is_multiple_of(TICKS_PER_SURVEY) {
            self.survey(gauge);
        }
        let Sample { cpu, resident_bytes } = gauge.sample(self.limits.memory_bytes);
        self.cpu = self.cpu.max(cpu);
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

    fn survey(&mut self, gauge: &mut dyn Gauge) {
        let passed = std::mem::replace(&mut self.surveyed, Instant::now()).elapsed().min(LONGEST_GAP);
        if gauge.survey() && self.lifetime == Lifetime::OneRun {
            self.idle += passed;
        }
    }

    fn output_is_over(&self) -> bool {
        let [output_bytes, error_bytes] = self.streams.written_bytes();
        self.streams.discard_old_errors(error_bytes);
        error_bytes > STDERR_LIMIT_BYTES || output_bytes > self.limits.output_bytes
    }

    /// The last word on a program that has ended, by itself or `stopped` for a limit.
    pub(in crate::os) fn conclude(&self, usage: Usage, stopped: Option<Limit>) -> Usage {
        let cpu = usage.cpu.max(self.cpu);
        let peak_bytes = usage.peak_bytes.max(self.peak_bytes);
        let passed = if stopped == Some(Limit::Time) && peak_bytes > self.limits.memory_bytes {
            // It was inside the slack, so memory came first.
            Some(Limit::Memory)
        } else if stopped.is_some() {
            stopped
        } else if self.output_is_over()
            || matches!(usage.end, End::Signalled(signal) if signal.is_for_a_large_file())
        {
            Some(Limit::Output)
        } else if usage.end.may_be_stack_overflow() {
            None
        } else if peak_bytes > self.limits.memory_bytes {
            Some(Limit::Memory)
        } else {
            (cpu > self.limits.time).then_some(Limit::Time)
        };
        Usage { end: passed.map_or(usage.end, End::Over), cpu, peak_bytes }
    }
}
