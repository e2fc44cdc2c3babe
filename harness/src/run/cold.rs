//! Runs a program in a new process, as a judge does.

mod missing;

use std::ffi::OsString;
use std::sync::Arc;

pub(crate) use missing::Missing;

use super::solver::Runner;
use super::{Fidelity, Job, Outcome, Program, Worker};
use crate::model::error::Result;
use crate::os::process::Request;

pub(super) struct NewProcess(pub(super) Arc<Program>);

impl Runner for NewProcess {
    fn run(&self, worker: &mut Worker, job: Job) -> Result<Outcome> {
        let program = &self.0;
        let tuned = self.launch(worker, job, program.request(program.words.clone(), job.limits))?;
        let Some(request) = program.untuned_request(tuned.end, job.limits) else { return Ok(tuned) };
        // Its own peak is mostly garbage.
        Ok(Outcome { peak_bytes: tuned.peak_bytes, ..self.launch(worker, job, request)? })
    }
}

impl NewProcess {
    fn launch(&self, worker: &mut Worker, job: Job, mut request: Request) -> Result<Outcome> {
        let program = &self.0;
        request.words.extend(job.arguments.iter().map(OsString::from));
        let heartbeat = Arc::clone(&worker.heartbeat);
        let spawner = worker.spawner()?;
        program.feed(spawner, job.input)?;
        let usage = spawner.run(request, || heartbeat.is_cancelled())?;
        let outcome = program.collect(spawner, usage, Fidelity::Exact)?;
        match Missing::shown_by(&outcome, &program.name) {
            Some(missing) => Err(missing.into()),
            None => Ok(outcome),
        }
    }
}
