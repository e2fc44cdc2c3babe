//! Builds one program of a problem, with the limits of its role and what the flags add.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use super::Request;
use super::ahead::{Ahead, Order};
use super::spec::{ProgramSpec, RoleFile, Spec};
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
    pub(super) ahead: Ahead,
    pub(super) observer: &'a mut dyn Observer,
}

impl<'a> Builder<'a> {
    /// Compiles the programs that will be asked for, and `solutions` beside them.
    pub(super) fn new(
        spec: &Spec,
        request: Request<'a>,
        solutions: Vec<Order>,
        observer: &'a mut dyn Observer,
    ) -> Self {
        let role_limits = spec.role_limits.clone();
        let files = spec.home.files.clone();
        let mut builder = Self { request, role_limits, files, ahead: Ahead::default(), observer };
        let mut orders = solutions;
        for &role in request.roles {
            let programs = match request.overrides.program(role) {
                Some(path) => vec![ProgramSpec::at(path)],
                None => own_programs(spec, role),
            };
            orders.extend(programs.into_iter().map(|program| (program, builder.recipe(role))));
        }
        builder.ahead = Ahead::compile(orders, builder.observer);
        builder
    }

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
        self.ahead.build(program, self.recipe(role), self.observer)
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

/// Those that are built before the first case.
fn own_programs(spec: &Spec, role: Role) -> Vec<ProgramSpec> {
    let only = |file: &RoleFile| file.iter().flatten().next().cloned();
    match role {
        Role::Reference => {
            Vec::from_iter(only(&spec.reference).or_else(|| spec.home.accepted().next().cloned()))
        }
        Role::Checker => Vec::from_iter(only(&spec.checker)),
        Role::Interactor => Vec::from_iter(only(&spec.interactor)),
        Role::Validator => spec.validators.iter().flatten().cloned().collect(),
        Role::Generator => {
            spec.generators.iter().flatten().map(|generator| generator.program.clone()).collect()
        }
    }
}

pub(super) fn lazy(program: &ProgramSpec, recipe: Recipe) -> LazySolver {
    let own = program.clone();
    LazySolver::new(&program.name(), move || own.build(recipe.clone(), &mut Silent))
}
