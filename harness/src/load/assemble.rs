//! Builds the programs that a specification names, or those that flags put in their place.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::spec::{GeneratorSpec, RoleFile};
use super::{Functions, LoadError, Loaded, Request, Spec, builtin};
use crate::model::error::Result;
use crate::model::event::Observer;
use crate::model::limits::{Exact, Limits, MB};
use crate::model::role::Role;
use crate::problem::{Checker, Generator, Problem, Reference, Validator};
use crate::run::Solver;
use crate::toolchain::{self, Recipe};

/// A brute force is slow by design, so no role shares the solution's limits.
const ROLE_LIMITS: Limits = Limits {
    time: Duration::from_secs(10),
    memory_bytes: 2048 * MB,
    stack_bytes: 512 * MB,
    output_bytes: 256 * MB,
};
const USUAL_GENERATOR_ARGUMENTS: &str = "{seed}";

struct Builder<'a> {
    request: Request<'a>,
    role_limits: BTreeMap<Role, Exact>,
    observer: &'a mut dyn Observer,
}

pub(super) fn assemble(spec: Spec, request: Request, observer: &mut dyn Observer) -> Result<Loaded> {
    let Spec { mut problem, home, .. } = spec;
    let overrides = request.overrides;
    let mut builder = Builder { request, role_limits: spec.role_limits, observer };
    if let Some(path) = builder.choose(Role::Reference, spec.reference)? {
        builder.set_reference(&mut problem, &path, home.functions)?;
    }
    if let Some(path) = builder.choose(Role::Checker, spec.checker)? {
        let style = if overrides.checker.is_some() { None } else { spec.checker_style };
        problem.checker = Some(Checker::new(builder.build(Role::Checker, &path)?, style));
    }
    if let Some(path) = builder.choose(Role::Validator, spec.validator)? {
        problem.validator = Some(Validator::new(builder.build(Role::Validator, &path)?));
    }
    if request.roles.contains(&Role::Generator) {
        let generators = match &overrides.generator {
            Some(file) => vec![GeneratorSpec::sole(file.clone())],
            None => spec.generators?,
        };
        let arguments = overrides.generator_args.as_deref().or(spec.generator_arguments.as_deref());
        for generator in generators {
            problem
                .generators
                .push(builder.generator(generator, arguments.unwrap_or(USUAL_GENERATOR_ARGUMENTS))?);
        }
    }
    problem.comparison = overrides.compare.unwrap_or(problem.comparison);
    problem.replaced = overrides.programs().collect();
    Ok(Loaded { problem, home })
}

impl Builder<'_> {
    /// The file to build for a role, if the role is needed and has one.
    fn choose(&self, role: Role, own: RoleFile) -> Result<Option<PathBuf>> {
        if !self.request.roles.contains(&role) {
            return Ok(None);
        }
        self.request.overrides.program(role).map_or(own, |path| Ok(Some(path.to_owned())))
    }

    fn build(&mut self, role: Role, path: &Path) -> Result<Arc<Solver>> {
        let exact = self.role_limits.get(&role).copied().unwrap_or_default();
        let overrides = self.request.overrides;
        let preprocessor = overrides.preprocessor.clone();
        let mut recipe = Recipe { exact, preprocessor, ..Recipe::plain(ROLE_LIMITS, self.request.cold) };
        if role == Role::Reference {
            recipe.files = overrides.files.clone();
            recipe.may_ignore_files = true;
        }
        Ok(Solver::program(&path.display().to_string(), toolchain::file(path, &recipe, self.observer)?))
    }

    /// Makes it the only reference. A program costs too much to score cases with.
    fn set_reference(&mut self, problem: &mut Problem, path: &Path, functions: Functions) -> Result<()> {
        let function = path.to_str().and_then(|name| functions.solver(name, builtin::REFERENCE_LIMITS));
        problem.abilities.score.clone_from(&function);
        problem.abilities.true_answer = functions.fastest().and_then(|name| functions.get(name));
        let solver = match function {
            Some(function) => function,
            None => self.build(Role::Reference, path)?,
        };
        problem.references = vec![Reference::always(solver)];
        Ok(())
    }

    fn generator(
        &mut self,
        GeneratorSpec { name, file, arguments }: GeneratorSpec,
        usual_arguments: &str,
    ) -> Result<Generator> {
        // The name becomes the first part of a case seed.
        if name.is_empty() || !name.chars().all(|character| character.is_alphanumeric() || character == '_') {
            return Err(LoadError::BadFamilyName(name).into());
        }
        let line = arguments.as_deref().unwrap_or(usual_arguments);
        let arguments = shell_words::split(line)
            .map_err(|cause| LoadError::BadGeneratorArguments { arguments: line.to_owned(), cause })?;
        Ok(Generator { name, solver: self.build(Role::Generator, &file)?, arguments })
    }
}
