//! Builds one program of a problem, with the limits of its role and what the flags add.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use super::Request;
use super::spec::ProgramSpec;
use crate::model::error::Result;
use crate::model::event::{Observer, Silent};
use crate::model::limits::{Exact, Limits, MB};
use crate::model::role::Role;
use crate::problem::{LazySolver, Vetting};
use crate::run::{Files, Solver};
use crate::toolchain::{Recipe, Sanitizers};

/// A brute force is slow by design, so no role shares the solution's limits.
const ROLE_LIMITS: Limits = Limits {
    time: Duration::from_secs(10),
    memory_bytes: 2048 * MB,
    stack_bytes: 512 * MB,
    output_bytes: 256 * MB,
};

/// What a package's reference gets in place of the usual time, where solutions have so much that it may need more.
pub(super) fn time_for_reference(time_limit: Duration) -> Option<Duration> {
    const MARGIN: u32 = 2;
    Some(time_limit.saturating_mul(MARGIN)).filter(|time| *time > ROLE_LIMITS.time)
}

pub(super) struct Builder<'a> {
    pub(super) request: Request<'a>,
    pub(super) role_limits: BTreeMap<Role, Exact>,
    /// The files that the problem's solutions use in place of their standard streams.
    pub(super) files: Files,
    pub(super) observer: &'a mut dyn Observer,
}

impl Builder<'_> {
    pub(super) fn wants(&self, role: Role) -> bool {
        self.request.roles.contains(&role)
    }

    pub(super) fn recipe(&self, role: Role) -> Recipe {
        let exact = self.role_limits.get(&role).copied().unwrap_or_default();
        let preprocessor = self.request.overrides.preprocessor.clone();
        let mut recipe = Recipe { exact, preprocessor, ..Recipe::plain(ROLE_LIMITS, self.request.cold) };
        if role == Role::Reference {
            recipe.files = self.files.clone();
            recipe.may_ignore_files = true;
        }
        recipe
    }

    pub(super) fn build(&mut self, role: Role, program: &ProgramSpec) -> Result<Arc<Solver>> {
        program.build(self.recipe(role), self.observer)
    }

    /// For a program that runs only a few times, and perhaps never.
    pub(super) fn lazy(&self, role: Role, program: &ProgramSpec) -> LazySolver {
        lazy(program, Recipe { cold: true, ..self.recipe(role) })
    }

    pub(super) fn vetting(&self, reference: &ProgramSpec) -> Vetting {
        let sanitizers = Some(Sanitizers::Reporting);
        Vetting::new(lazy(reference, Recipe { cold: true, sanitizers, ..self.recipe(Role::Reference) }))
    }
}

pub(super) fn lazy(program: &ProgramSpec, recipe: Recipe) -> LazySolver {
    let own = program.clone();
    LazySolver::new(&program.name(), move || own.build(recipe.clone(), &mut Silent))
}
