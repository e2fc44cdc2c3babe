//! Runs one program at a time, each in a job of its own, with a thread that watches its limits.

use std::fs::File;
use std::io;
use std::os::windows::io::AsHandle;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread::JoinHandle;

use super::gauge::{JobGauge, clock};
use super::handles::{Event, Flag, has_come, wait};
use super::job::Job;
use super::launch::launch;
use super::{TheirChannel, TheirPipes, leftovers, status};
use crate::os::process::dialogue::Sight;
use crate::os::process::pulse::Pulse;
use crate::os::process::streams::Streams;
use crate::os::process::watch::{TICK, Watch};
use crate::os::process::{Clock, End, Limit, Order, Reply};

pub(in crate::os) struct Keeper {
    site: Arc<Site>,
    running: Option<Running>,
    _claim: File,
}

/// What the harness shares with the watching thread.
struct Site {
    folder: PathBuf,
    streams: Streams,
    ended: Flag,
    cancelled: Flag,
}

struct Running {
    job: Arc<Job>,
    watcher: JoinHandle<Reply>,
}

impl Keeper {
    /// Its programs run in `folder`. They reach a channel by its name.
    pub(in crate::os) fn new(
        scratch: &Path,
        folder: &Path,
        streams: &Streams,
        _: Option<&TheirChannel>,
    ) -> io::Result<Self> {
        // The probe must not count against the first program.
        clock();
        let (folder, streams) = (folder.to_owned(), streams.try_clone()?);
        let site = Site { folder, streams, ended: Flag::new()?, cancelled: Flag::new()? };
        Ok(Self { site: Arc::new(site), running: None, _claim: leftovers::claim(scratch)? })
    }

    /// Starts a program without waiting for it. `pipes` take the place of its standard input and output.
    pub(in crate::os) fn start(&mut self, order: Order, pipes: Option<TheirPipes>) -> io::Result<()> {
        self.site.ended.set(false);
        self.site.cancelled.set(false);
        let job = Arc::new(Job::for_a_program()?);
        let (site, watched) = (Arc::clone(&self.site), Arc::clone(&job));
        let watcher = std::thread::Builder::new().spawn(move || {
            let reply = site.run(&order, pipes, &watched);
            site.ended.set(true);
            reply.unwrap_or_else(|error| Reply::NotStarted(error.to_string()))
        })?;
        self.running = Some(Running { job, watcher });
        Ok(())
    }

    /// Comes once the started program has ended.
    pub(in crate::os) fn ending(&self) -> Event<'_> {
        self.site.ended.raising()
    }

    /// The program still gets its reply.
    pub(in crate::os) fn cancel(&mut self) -> io::Result<()> {
        self.site.cancelled.set(true);
        Ok(())
    }

    /// Waits for the started program's end.
    pub(in crate::os) fn reply(&mut self) -> io::Result<Option<Reply>> {
        Ok(self.running.take().and_then(|running| running.watcher.join().ok()))
    }
}

impl Drop for Keeper {
    fn drop(&mut self) {
        // Neither can fail here.
        let _ = self.cancel().and_then(|()| self.reply());
    }
}

impl Site {
    fn run(&self, order: &Order, pipes: Option<TheirPipes>, job: &Job) -> io::Result<Reply> {
        let Streams { input, output, errors } = self.streams.try_clone()?;
        let [input, output] = pipes.unwrap_or_else(|| [input.into(), output.into()]);
        let process = launch(&order.request, &self.folder, [input, output, errors.into()], job)?;
        let mut gauge = JobGauge::new(job, order, &process);
        let mut watch = Watch::new(order.request.limits, order.lifetime, &self.streams);
        let mut stopped: Option<Limit> = None;
        while stopped.is_none() {
            wait(&mut [process.handle.as_handle(), self.cancelled.raising()], TICK)?;
            if has_come(process.handle.as_handle()) {
                break;
            }
            // The harness does not look at the reason for a cancelled program.
            stopped =
                if has_come(self.cancelled.raising()) { Some(Limit::Time) } else { watch.tick(&mut gauge) };
        }
        let code = process.exit_code()?;
        let usage = gauge.usage(stopped.map_or_else(|| status::end_of(code), End::Over));
        job.end();
        Ok(match status::why_it_is_no_verdict(code) {
            Some(cause) => Reply::NotStarted(cause),
            None => Reply::Ended(watch.conclude(usage, stopped), None),
        })
    }
}

/// Watches a program in a dialogue from outside.
pub(in crate::os) struct Onlooker(Pulse);

impl Onlooker {
    pub(in crate::os) fn new(_: &Keeper, _: &TheirPipes) -> io::Result<Self> {
        Ok(Self(Pulse::new()))
    }

    /// Whether bytes are known to wait in its input. A look into the pipe would wait for the program's own read.
    pub(in crate::os) fn has_unread(&self) -> bool {
        false
    }

    pub(in crate::os) fn look(&mut self, keeper: &Keeper) -> Sight {
        match (clock(), &keeper.running) {
            (Clock::Wall, _) => Sight::Nothing,
            (Clock::Cpu, Some(Running { job, .. })) if self.0.is_still(|| job.cpu()) => Sight::IsStill,
            (Clock::Cpu, _) => Sight::Works,
        }
    }
}
