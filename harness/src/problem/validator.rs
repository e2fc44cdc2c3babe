//! Calls a user's validator, which accepts with 0 as in testlib or with 42 as in Kattis.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::checker::KATTIS_ACCEPTS;
use super::failure::Message;
use super::{Recall, RoleFailure};
use crate::model::error::{Cause, Class, Result};
use crate::model::role::Role;
use crate::os::process::End;
use crate::run::{Job, Mode, Outcome, Solver, Worker};

pub(crate) struct Validator {
    pub(crate) solver: Arc<Solver>,
    arguments: Vec<String>,
    /// Once it has accepted with 42, an exit code of 0 is not taken for a yes.
    is_kattis: AtomicBool,
    ends: Arc<Recall<End>>,
}

#[derive(Debug, thiserror::Error)]
#[error("the validator {validator} rejects{message}")]
pub(crate) struct Objection {
    validator: String,
    message: Message,
}

impl Cause for Objection {
    fn class(&self) -> Class {
        Class::Start
    }
}

impl Clone for Validator {
    fn clone(&self) -> Self {
        let is_kattis = AtomicBool::new(self.is_kattis.load(Relaxed));
        let ends = Arc::clone(&self.ends);
        Self { solver: Arc::clone(&self.solver), arguments: self.arguments.clone(), is_kattis, ends }
    }
}

impl Validator {
    pub(crate) fn new(solver: Arc<Solver>, arguments: Vec<String>) -> Self {
        Self { solver, arguments, is_kattis: AtomicBool::new(false), ends: Arc::default() }
    }

    /// From now on, an exit code of 0 is a refusal.
    pub(crate) fn expect_42(&self) {
        self.is_kattis.store(true, Relaxed);
    }

    /// Most proposals of a shrinker are rejected, and none is worth a new process.
    pub(super) fn accepts(&self, worker: &mut Worker, input: &[u8]) -> Result<bool> {
        let end = match self.ends.get(input) {
            Some(end) => end,
            None => self.run(worker, input, Mode::WarmEvenIfFailing)?.end,
        };
        Ok(self.is_acceptance(end))
    }

    /// An objection comes from a new process, unless the mode is `WarmEvenIfFailing`.
    pub(super) fn objection(
        &self,
        worker: &mut Worker,
        input: &[u8],
        mode: Mode,
    ) -> Result<Option<Objection>> {
        if mode != Mode::Cold && self.ends.get(input).is_some_and(|end| self.is_acceptance(end)) {
            return Ok(None);
        }
        // To a runner, Kattis's acceptance is a failure.
        let first_mode = if mode == Mode::Cold { Mode::Cold } else { Mode::WarmEvenIfFailing };
        let mut outcome = self.run(worker, input, first_mode)?;
        if mode == Mode::Warm && outcome.is_warm() && !self.is_acceptance(outcome.end) {
            outcome = self.run(worker, input, Mode::Cold)?;
        }
        if self.is_acceptance(outcome.end) {
            return Ok(None);
        }
        let message = Message::of(&self.solver, &[outcome.stdout, outcome.stderr].concat());
        Ok(Some(Objection { validator: self.solver.name.clone(), message }))
    }

    fn is_acceptance(&self, end: End) -> bool {
        end == KATTIS_ACCEPTS || end == End::Exited(0) && !self.is_kattis.load(Relaxed)
    }

    /// Validators reject by crashing as often as by an exit code, so only a limit is their own failure.
    fn run(&self, worker: &mut Worker, input: &[u8], mode: Mode) -> Result<Outcome> {
        let outcome =
            self.solver.run(worker, Job { arguments: &self.arguments, ..self.solver.job(input, mode) })?;
        match outcome.end {
            End::Over(_) => return Err(RoleFailure::new(Role::Validator, &self.solver, &outcome).into()),
            KATTIS_ACCEPTS => self.expect_42(),
            _ => {}
        }
        self.ends.keep(input, || Some(outcome.end));
        Ok(outcome)
    }
}

/// A guess may be absurd, so a validator that runs out of time or memory on it has refused it.
pub(super) fn failing_as_refusal(is_accepted: Result<bool>) -> Result<bool> {
    match is_accepted {
        Err(error) if error.cause::<RoleFailure>().is_some() => Ok(false),
        answer => answer,
    }
}
