//! The back end for Linux: files in memory, `/proc`, and orphans that cannot escape.

mod proc;
mod tracing;
mod waiting;

use std::fs::{self, File};
use std::io;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use rustix::fs::MemfdFlags;
use rustix::process::Signal;

use super::back_end::{BackEnd, Family, Look, PipeInodes, Tracer};
use super::calls::{self, Reaped};
use crate::os::process::Lifetime;
use crate::os::process::dialogue::Sight;
use crate::os::process::watch::{Gauge, Sample, TICK};

/// This very binary, even after a rebuild has replaced its file.
const OWN_EXECUTABLE: &str = "/proc/self/exe";

pub(super) struct Linux;

/// An old kernel lacks memory files, and a sandbox may forbid them.
pub(super) fn is_available() -> bool {
    memory_file().map_or_else(|error| calls::lacks_descriptors(&error), |_| true)
}

fn memory_file() -> io::Result<File> {
    Ok(rustix::fs::memfd_create("stream", MemfdFlags::CLOEXEC)?.into())
}

/// Makes this process the parent of its descendants' orphans, so that none can escape.
fn adopt_orphans() -> io::Result<()> {
    Ok(rustix::process::set_child_subreaper(Some(rustix::process::getpid()))?)
}

impl BackEnd for Linux {
    fn stream_file(&self, _: &Path) -> io::Result<File> {
        memory_file()
    }

    fn own_executable(&self) -> io::Result<PathBuf> {
        Ok(OWN_EXECUTABLE.into())
    }

    fn start(&self, mut command: Command, lifetime: Lifetime) -> io::Result<Box<dyn Family>> {
        adopt_orphans()?;
        let tie_to_the_helper = move || -> io::Result<()> {
            if lifetime == Lifetime::ManyCases {
                adopt_orphans()?;
            }
            Ok(rustix::process::set_parent_process_death_signal(Some(Signal::KILL))?)
        };
        // SAFETY: between fork and exec the closure makes only system calls, and does not allocate.
        unsafe { command.pre_exec(tie_to_the_helper) };
        let first = command.spawn()?.id() as i32;
        Ok(Box::new(Descendants { first, known: vec![first] }))
    }

    fn sight(&self, helper: i32, pipes: PipeInodes) -> io::Result<Look> {
        Ok(Box::new(move || waiting::rest(helper, pipes).map_or(Sight::Works, Sight::Rests)))
    }

    fn out_of_memory_kills(&self) -> Option<u64> {
        let text = fs::read_to_string("/proc/vmstat").ok()?;
        text.lines().find_map(|line| line.strip_prefix("oom_kill "))?.parse().ok()
    }

    fn tracer(&self) -> Option<&dyn Tracer> {
        Some(&tracing::Ptrace)
    }
}

/// Every process below the helper.
struct Descendants {
    first: i32,
    /// As of the last survey.
    known: Vec<i32>,
}

impl Family for Descendants {
    fn first_pid(&self) -> i32 {
        self.first
    }
}

impl Gauge for Descendants {
    fn sample(&mut self, memory_limit: u64) -> Sample {
        let samples: Vec<Sample> = self.known.iter().filter_map(|&pid| proc::sample(pid)).collect();
        let mut resident_bytes: u64 = samples.iter().map(|sample| sample.resident_bytes).sum();
        if samples.len() > 1 && resident_bytes > memory_limit {
            resident_bytes = self.known.iter().filter_map(|&pid| proc::proportional_bytes(pid)).sum();
        }
        Sample { cpu: samples.iter().map(|sample| sample.cpu).sum(), resident_bytes }
    }

    fn survey(&mut self) -> bool {
        self.known = proc::descendants();
        !self.known.iter().any(|&pid| proc::wants_cpu(pid))
    }
}

impl Drop for Descendants {
    /// Orphans become the helper's children, so when it has none, nothing is left.
    fn drop(&mut self) {
        loop {
            match calls::reap(false) {
                Reaped::NoChildren => return,
                Reaped::Child(..) => {}
                Reaped::AllRunning | Reaped::Paused(..) => {
                    proc::descendants().into_iter().for_each(calls::kill);
                    std::thread::sleep(TICK / 20);
                }
            }
        }
    }
}
