//! Keeps a solution that often exceeds the time limit from using up the night.
//!
//! Once a time limit is confirmed, cases that run into it get a share of the search's time. While they are
//! over that share, every case gets a short limit: a few times what cases of its size have needed so far.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use crate::model::limits::Limits;
use crate::model::summary::Buckets;
use crate::run::Solver;

/// Time limits may take a quarter of the search, which leaves most of it to other faults.
const SHARE_DIVISOR: u32 = 4;
/// A short limit is this many times the slowest pass of that size, so that noise cuts no case short.
const MARGIN_FACTOR: u32 = 4;
/// One slow pass must not make the short limit long, so a pass counts as this share of the real limit at most.
const SLOWEST_PASS_DIVISOR: u32 = 32;
/// Two ticks of the watch over a program.
const LEAST_SHORT_TIME: Duration = Duration::from_millis(20);
const BUCKETS: usize = u64::BITS as usize + 1;

pub(super) struct Throttle {
    is_active: AtomicBool,
    lost_micros: AtomicU64,
    /// The slowest pass, by the bucket of its cells.
    slowest_micros: [AtomicU64; BUCKETS],
}

impl Throttle {
    pub(super) fn new() -> Self {
        Self {
            is_active: AtomicBool::new(false),
            lost_micros: AtomicU64::new(0),
            slowest_micros: std::array::from_fn(|_| AtomicU64::new(0)),
        }
    }

    /// `worked` is the time of all workers together.
    pub(super) fn adjust(&self, is_confirmed: bool, worked: Duration) {
        let lost = Duration::from_micros(self.lost_micros.load(Relaxed));
        self.is_active.store(is_confirmed && lost > worked / SHARE_DIVISOR, Relaxed);
    }

    pub(super) fn limits(&self, solution: &Solver, cells: u64) -> Limits {
        let limits = solution.limits;
        if !self.is_active.load(Relaxed) {
            return limits;
        }
        let slowest = Duration::from_micros(self.slowest_micros[Buckets::index_of(cells)].load(Relaxed));
        let usual = slowest.min(limits.time / SLOWEST_PASS_DIVISOR);
        let short = LEAST_SHORT_TIME + 2 * solution.start_up() + MARGIN_FACTOR * usual;
        limits.with_time(short.min(limits.time))
    }

    pub(super) fn note_pass(&self, cells: u64, cpu: Duration) {
        let slowest = &self.slowest_micros[Buckets::index_of(cells)];
        let micros = cpu.as_micros() as u64;
        // Reading first spares the workers a contended write for nearly every case.
        if micros > slowest.load(Relaxed) {
            slowest.fetch_max(micros, Relaxed);
        }
    }

    pub(super) fn note_time_lost(&self, time: Duration) {
        self.lost_micros.fetch_add(time.as_micros() as u64, Relaxed);
    }
}
