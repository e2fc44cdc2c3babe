//! The back end for macOS, and for a Linux without memory files. It needs only POSIX and a table of processes.

mod table;

use std::fs::File;
use std::io::{self, PipeReader};
use std::os::fd::AsRawFd;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant, SystemTime};

use rustix::event::{PollFd, PollFlags};

use self::table::Table;
use super::back_end::{BackEnd, Family, Look, PipeInodes};
use super::{calls, pipes};
use crate::os::process::Lifetime;
use crate::os::process::dialogue::Sight;
use crate::os::process::watch::{Gauge, Sample, TICK};

/// Every process of a program inherits this variable, so one that has left its family can still be known.
const MARK_VARIABLE: &str = "BANRYE_RUN";
/// Far from the descriptors that a program opens itself, and below a Mac's usual limit of 256.
const LIFELINE_DESCRIPTOR: i32 = 200;
/// A process that cannot be found or ended in this time, such as another user's, is left.
const ENDING_PATIENCE: Duration = Duration::from_secs(2);

pub(super) struct Portable;

impl BackEnd for Portable {
    fn stream_file(&self, scratch: &Path) -> io::Result<File> {
        tempfile::tempfile_in(scratch)
    }

    fn own_executable(&self) -> io::Result<PathBuf> {
        std::env::current_exe()
    }

    fn start(&self, mut command: Command, _: Lifetime) -> io::Result<Box<dyn Family>> {
        let helper = std::process::id() as i32;
        let since_epoch = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        let mark = format!("{helper}-{}", since_epoch.as_nanos());
        let (lifeline, their_end) = io::pipe()?;
        let moved = rustix::io::fcntl_dupfd_cloexec(&their_end, LIFELINE_DESCRIPTOR);
        let their_end = moved.unwrap_or_else(|_| their_end.into());
        calls::inherit(&mut command, vec![their_end.as_raw_fd()]);
        let mut table = Table::below(helper)?;
        let first = command.env(MARK_VARIABLE, &mark).spawn()?.id() as i32;
        table.add(first);
        Ok(Box::new(Group { first, table, lifeline, mark: format!("{MARK_VARIABLE}={mark}") }))
    }

    fn sight(&self, helper: i32, _: PipeInodes) -> io::Result<Look> {
        let mut table = Table::below(helper)?;
        Ok(Box::new(move || if table.survey() { Sight::IsStill } else { Sight::Works }))
    }
}

/// A program's process group, and whatever has left it.
struct Group {
    first: i32,
    table: Table,
    /// Its other end is open in every process of the program that has not closed it. Looking at this costs far less
    /// than listing the processes.
    lifeline: PipeReader,
    /// The variable, with its value.
    mark: String,
}

impl Group {
    fn lifeline_ends_within(&self, time: Duration) -> bool {
        let mut events = [PollFd::new(&self.lifeline, PollFlags::IN)];
        pipes::wait(&mut events, time).is_ok() && !events[0].revents().is_empty()
    }
}

impl Family for Group {
    fn first_pid(&self) -> i32 {
        self.first
    }
}

impl Gauge for Group {
    fn sample(&mut self, memory_limit: u64) -> Sample {
        self.table.sample(memory_limit)
    }

    fn survey(&mut self) -> bool {
        self.table.survey()
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        calls::kill_group(self.first);
        if !self.table.has_seen_several() && self.lifeline_ends_within(TICK) {
            return;
        }
        let start = Instant::now();
        while start.elapsed() < ENDING_PATIENCE {
            let alive = self.table.alive_or_marked(&self.mark);
            if alive.is_empty() {
                return;
            }
            alive.into_iter().for_each(calls::kill);
            std::thread::sleep(TICK);
        }
    }
}
