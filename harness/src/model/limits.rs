//! What one run of a program may use.

use std::time::Duration;

use serde::{Deserialize, Serialize};

pub(crate) const MB: u64 = 1 << 20;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Limits {
    /// CPU time of all its threads and processes.
    pub(crate) time: Duration,
    /// Peak resident memory. A JVM does not start under a limit on address space.
    pub(crate) memory_bytes: u64,
    pub(crate) stack_bytes: u64,
    pub(crate) output_bytes: u64,
}

impl Limits {
    /// For a problem that states none.
    pub(crate) const USUAL: Self = Self {
        time: Duration::from_secs(2),
        memory_bytes: 256 * MB,
        stack_bytes: 256 * MB,
        output_bytes: 64 * MB,
    };

    pub(crate) fn with_time(self, time: Duration) -> Self {
        Self { time, ..self }
    }

    pub(crate) fn with_bonus(self, bonus: Bonus) -> Self {
        let time =
            self.time.saturating_mul(bonus.time_factor).saturating_add(Duration::from_millis(bonus.extra_ms));
        let scaled = self.memory_bytes.saturating_mul(bonus.memory_factor);
        Self { time, memory_bytes: scaled.saturating_add(bonus.extra_mb.saturating_mul(MB)), ..self }
    }
}

/// Time and memory as JSON shows them, whether used or allowed.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Cost {
    pub(crate) cpu_seconds: f64,
    pub(crate) peak_bytes: u64,
}

impl From<Limits> for Cost {
    fn from(limits: Limits) -> Self {
        Self { cpu_seconds: limits.time.as_secs_f64(), peak_bytes: limits.memory_bytes }
    }
}

/// What a judge adds to the limits for a slower language.
#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Bonus {
    pub(crate) time_factor: u32,
    pub(crate) extra_ms: u64,
    pub(crate) memory_factor: u64,
    pub(crate) extra_mb: u64,
}

impl Default for Bonus {
    fn default() -> Self {
        Self { time_factor: 1, extra_ms: 0, memory_factor: 1, extra_mb: 0 }
    }
}

/// Limits that the user set, which replace the usual ones.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Exact {
    pub(crate) time: Option<Duration>,
    pub(crate) memory_bytes: Option<u64>,
    pub(crate) stack_bytes: Option<u64>,
    pub(crate) output_bytes: Option<u64>,
}

impl Exact {
    /// With `other`'s limits where this has none.
    pub(crate) fn or(self, other: Self) -> Self {
        Self {
            time: self.time.or(other.time),
            memory_bytes: self.memory_bytes.or(other.memory_bytes),
            stack_bytes: self.stack_bytes.or(other.stack_bytes),
            output_bytes: self.output_bytes.or(other.output_bytes),
        }
    }

    pub(crate) fn over(self, usual: Limits) -> Limits {
        Limits {
            time: self.time.unwrap_or(usual.time),
            memory_bytes: self.memory_bytes.unwrap_or(usual.memory_bytes),
            stack_bytes: self.stack_bytes.or(self.memory_bytes).unwrap_or(usual.stack_bytes),
            output_bytes: self.output_bytes.unwrap_or(usual.output_bytes),
        }
    }
}
