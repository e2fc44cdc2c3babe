//! Finds and measures a program's processes in the system's table, which the `sysinfo` crate reads.

use std::io;
use std::time::Duration;

use sysinfo::{Pid, Process, ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, System, UpdateKind};

use crate::os::process::pulse::Pulse;
use crate::os::process::watch::{Gauge, Sample};

pub(super) struct Table {
    /// It leads a session, which its programs and their orphans stay in unless they start their own.
    helper: Pid,
    members: Members,
    pulse: Pulse,
}

struct Members {
    system: System,
    known: Vec<Pid>,
    were_several: bool,
}

impl Table {
    pub(super) fn below(helper: i32) -> io::Result<Self> {
        let system =
            System::new().map_err(|error| io::Error::other(format!("cannot list processes: {error}")))?;
        let members = Members { system, known: Vec::new(), were_several: false };
        Ok(Self { helper: Pid::from_u32(helper as u32), members, pulse: Pulse::new() })
    }

    /// It is measured from now on, and not only from the first survey.
    pub(super) fn add(&mut self, pid: i32) {
        self.members.known.push(Pid::from_u32(pid as u32));
    }

    pub(super) fn has_seen_several(&self) -> bool {
        self.members.were_several
    }

    /// The program's processes, with any other that has `mark` among its variables.
    pub(super) fn alive_or_marked(&mut self, mark: &str) -> Vec<i32> {
        let details = ProcessRefreshKind::nothing().with_environ(UpdateKind::OnlyIfNotSet);
        self.members.find(self.helper, details, |process| process.environ().iter().any(|own| own == mark));
        self.members.known.iter().map(|pid| pid.as_u32() as i32).collect()
    }
}

impl Gauge for Table {
    fn sample(&mut self, _: u64) -> Sample {
        self.members.sample()
    }

    /// Listing every process takes milliseconds, so it is done only once for each window of the pulse.
    fn survey(&mut self) -> bool {
        self.pulse.is_still(|| {
            self.members.find(self.helper, ProcessRefreshKind::nothing(), |_| false);
            self.members.sample().cpu
        })
    }
}

impl Members {
    fn find(&mut self, helper: Pid, details: ProcessRefreshKind, is_also_one: impl Fn(&Process) -> bool) {
        self.system.refresh_processes_specifics(ProcessesToUpdate::All, true, details.without_tasks());
        let is_other =
            |process: &&Process| process.pid() != helper && process.status() != ProcessStatus::Zombie;
        let (mut members, mut others): (Vec<&Process>, Vec<&Process>) = self
            .system
            .processes()
            .values()
            .filter(is_other)
            .partition(|process| process.session_id() == Some(helper) || is_also_one(process));
        let mut next = 0;
        while let Some(parent) = members.get(next).map(|member| member.pid()) {
            members.extend(others.extract_if(.., |other| other.parent() == Some(parent)));
            next += 1;
        }
        self.known = members.into_iter().map(Process::pid).collect();
        self.were_several |= self.known.len() > 1;
    }

    fn sample(&mut self) -> Sample {
        let details = ProcessRefreshKind::nothing().with_cpu().with_memory();
        self.system.refresh_processes_specifics(
            ProcessesToUpdate::Some(&self.known),
            true,
            details.without_tasks(),
        );
        let processes = || self.known.iter().filter_map(|&pid| self.system.process(pid));
        Sample {
            cpu: Duration::from_millis(processes().map(Process::accumulated_cpu_time).sum()),
            resident_bytes: processes().map(Process::memory).sum(),
        }
    }
}
