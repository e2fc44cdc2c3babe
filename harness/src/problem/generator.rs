//! Calls a user's generator.

use std::sync::Arc;

use generator::{CaseSeed, Family, Kind};

use super::RoleFailure;
use crate::model::error::Result;
use crate::model::role::Role;
use crate::run::{Job, Mode, Solver, Worker};

/// Many generators read their seed into a 32-bit `int`.
const SEED_MODULUS: u64 = 1 << 31;

pub(crate) struct Generator {
    /// Its family's name.
    pub(crate) name: String,
    pub(crate) solver: Arc<Solver>,
    /// With `{seed}` and `{size}` in them.
    pub(crate) arguments: Vec<String>,
    /// Whether it was written for a few fixed seeds, so that failing on another one only skips that.
    pub(crate) may_refuse_seeds: bool,
}

/// What one run of a generator gave.
pub(crate) struct Printed {
    pub(crate) input: Vec<u8>,
    pub(crate) is_warm: bool,
}

impl Generator {
    pub(crate) fn takes_size(&self) -> bool {
        self.arguments.iter().any(|argument| argument.contains("{size}"))
    }

    pub(super) fn family(&self) -> Family {
        let command = format!("{} {}", self.solver.name, self.arguments.join(" "));
        Family::new(&self.name, &command, Kind::Shaped)
    }

    pub(crate) fn run(&self, worker: &mut Worker, seed: &CaseSeed, mode: Mode) -> Result<Printed> {
        let number = (seed.n % SEED_MODULUS).to_string();
        let size = seed.size.to_string();
        let fill = |word: &String| word.replace("{seed}", &number).replace("{size}", &size);
        let arguments: Vec<String> = self.arguments.iter().map(fill).collect();
        let outcome = self.solver.run(worker, Job { arguments: &arguments, ..self.solver.job(b"", mode) })?;
        if !outcome.succeeded() || outcome.stdout.is_empty() {
            return Err(RoleFailure::new(Role::Generator, &self.solver, &outcome).into());
        }
        let is_warm = outcome.is_warm();
        let mut input = outcome.stdout;
        // Every line of a judge's input is ended, and right programs rely on that.
        if !input.ends_with(b"\n") {
            input.push(b'\n');
        }
        Ok(Printed { input, is_warm })
    }
}
