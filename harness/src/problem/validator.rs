//! Calls a user's validator, which accepts with 0 as in testlib or with 42 as in Kattis.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::RoleFailure;
use super::checker::KATTIS_ACCEPTS;
use super::failure::Message;
use crate::model::error::{Cause, Class, Result};
use crate::model::role::Role;
use crate::os::process::End;
use crate::run::{Job, Mode, Outcome, Solver, Worker};

pub(crate) struct Validator {
    pub(crate) solver: Arc<Solver>,
    arguments: Vec<String>,
    /// Once it has accepted with 42, an exit code of 0 is not taken for a yes.
    is_kattis: AtomicBool,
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
        Self { solver: Arc::clone(&self.solver), arguments: self.arguments.clone(), is_kattis }
    }
}

impl Validator {
    pub(crate) fn new(solver: Arc<Solver>, arguments: Vec<String>) -> Self {
        Self { solver, arguments, is_kattis: AtomicBool::new(false) }
    }

    /// From now on, an exit code of 0 is a refusal.
    pub(crate) fn expect_42(&self) {
        self.is_kattis.store(true, Relaxed);
    }

    /// Most proposals of a shrinker are rejected, and none is worth a new process.
    pub(super) fn accepts(&self, worker: &mut Worker, input: &[u8]) -> Result<bool> {
        Ok(self.rejection(worker, input, Mode::WarmEvenIfFailing)?.is_none())
    }

    /// An objection always comes from a new process, with its message.
    pub(super) fn objection(
        &self,
        worker: &mut Worker,
        input: &[u8],
        mode: Mode,
    ) -> Result<Option<Objection>> {
        if mode != Mode::Cold && self.accepts(worker, input)? {
            return Ok(None);
        }
        let Some(outcome) = self.rejection(worker, input, Mode::Cold)? else { return Ok(None) };
        let message = Message::of(&self.solver, &[outcome.stdout, outcome.stderr].concat());
        Ok(Some(Objection { validator: self.solver.name.clone(), message }))
    }

    /// Validators reject by crashing as often as by an exit code, so only a limit is their own failure.
    fn rejection(&self, worker: &mut Worker, input: &[u8], mode: Mode) -> Result<Option<Outcome>> {
        let is_kattis = self.is_kattis.load(Relaxed);
        let outcome =
            self.solver.run(worker, Job { arguments: &self.arguments, ..self.solver.job(input, mode) })?;
        match outcome.end {
            KATTIS_ACCEPTS => {
                self.is_kattis.store(true, Relaxed);
                Ok(None)
            }
            End::Exited(0) if !is_kattis => Ok(None),
            End::Over(_) => Err(RoleFailure::new(Role::Validator, &self.solver, &outcome).into()),
            _ => Ok(Some(outcome)),
        }
    }
}

/// A guess may be absurd, so a validator that runs out of time or memory on it has refused it.
pub(super) fn failing_as_refusal(is_accepted: Result<bool>) -> Result<bool> {
    match is_accepted {
        Err(error) if error.cause::<RoleFailure>().is_some() => Ok(false),
        answer => answer,
    }
}
