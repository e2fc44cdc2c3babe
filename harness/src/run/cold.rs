//! Runs a program in a new process, as a judge does.

use std::ffi::OsString;
use std::sync::Arc;

use super::solver::Runner;
use super::{Fidelity, Job, Outcome, Program, Worker};
use crate::model::error::Result;
use crate::os::process::Request;

pub(super) struct NewProcess(pub(super) Arc<Program>);

impl Runner for NewProcess {
    fn run(&self, worker: &mut Worker, job: Job) -> Result<Outcome> {
        let program = &self.0;
        let arguments = job.arguments.iter().map(OsString::from);
        let request = Request {
            env: program.env.clone(),
            folder: program.folder.clone(),
            ..Request::new(program.words.iter().cloned().chain(arguments).collect(), job.limits)
        };
        let heartbeat = Arc::clone(&worker.heartbeat);
        let spawner = worker.spawner()?;
        program.feed(spawner, job.input)?;
        let usage = spawner.run(request, || heartbeat.is_cancelled())?;
        program.collect(spawner, usage, Fidelity::Exact)
    }
}
