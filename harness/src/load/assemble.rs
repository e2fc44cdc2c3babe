//! Builds the programs that a specification names, or those that flags put in their place.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use super::ahead::Order;
use super::builder::{Builder, time_for_reference};
use super::spec::{GeneratorSpec, ProgramSpec, RoleFile, TestSource, TestSpec};
use super::timing::TimeRule;
use super::{Home, LoadError, Loaded, Request, Spec, builtin, changed, clues, drawn, interactor, samples};
use crate::model::error::Result;
use crate::model::event::{Note, Observer, Warning};
use crate::model::role::Role;
use crate::problem::{
    Checker, CheckerStyle, Generator, LazySolver, Problem, Reference, Test, TestText, Validator,
};
use crate::run::Files;

const USUAL_GENERATOR_ARGUMENTS: &str = "{seed}";

/// What a program is to the problem, and so what follows if it cannot be built.
#[derive(Clone, Copy, PartialEq)]
enum Provenance {
    /// The user can mend it, and would want to know.
    User,
    /// The rest of the package is still of use.
    Package,
}

struct Assembly<'a> {
    problem: Problem,
    builder: Builder<'a>,
    provenance: Provenance,
}

/// `solutions` are compiled beside the problem's programs.
pub(super) fn assemble(
    mut spec: Spec,
    request: Request,
    solutions: Vec<Order>,
    observer: &mut dyn Observer,
) -> Result<Loaded> {
    let overrides = request.overrides;
    if let Some(files) = &spec.taken {
        observer.note(Note::Taken(files));
    }
    for (part, cause) in std::mem::take(&mut spec.unusable) {
        observer.warn(&Warning::Unusable { part, cause });
    }
    spec.home.files = Files {
        input: overrides.files.input.clone().or(spec.home.files.input),
        output: overrides.files.output.clone().or(spec.home.files.output),
    };
    let builder = Builder::new(&spec, request, solutions, observer);
    let Spec { problem, mut home, .. } = spec;
    let provenance = if home.is_package { Provenance::Package } else { Provenance::User };
    let mut assembly = Assembly { problem, builder, provenance };

    if let Some(program) = assembly.choose(Role::Interactor, spec.interactor)? {
        let style = if overrides.interactor.is_some() { None } else { spec.checker_style };
        interactor::add(&mut assembly.problem, &program, style, &mut assembly.builder)?;
    }
    if let Some(rule) = spec.time_rule.filter(|_| request.needs_time_limit) {
        assembly.derive_time_limit(&rule, &mut home)?;
    }
    let own_reference = spec.reference.as_ref().ok().and_then(Option::as_ref).or(home.accepted().next());
    let own_reference = own_reference.map(|program| program.path.clone());
    assembly.add_references(spec.reference, &home)?;
    if let Some(program) = assembly.choose(Role::Checker, spec.checker)? {
        interactor::refuse_as_checker(&program)?;
        let style = if overrides.checker.is_some() { None } else { spec.checker_style };
        let solver = assembly.builder.build(Role::Checker, &program)?;
        assembly.problem.checker = Some(Checker::new(solver, style, program.arguments));
    }
    if home.is_package
        && overrides.program(Role::Reference).is_none()
        && assembly.builder.wants(Role::Reference)
    {
        assembly.follow_built_reference(&mut home, spec.checker_style)?;
    }
    interactor::drop_what_it_replaces(&mut assembly.problem, assembly.builder.observer);
    let validators = assembly.add_validators(spec.validators, spec.has_unusable_validator)?;
    let named_tests = overrides.tests.as_deref().map(samples::under).transpose()?;
    let mut own_tests = spec.tests;
    if let Some(folder) = &home.folder {
        own_tests.retain(|test| !samples::is_working_pair(test, folder, &home.files));
    }
    let references =
        clues::References { own: own_reference.as_deref(), named_by_flag: overrides.reference.as_deref() };
    clues::add(&mut assembly.problem, &references, &own_tests);
    assembly.add_tests(own_tests.into_iter().chain(named_tests.into_iter().flatten()));
    if assembly.builder.wants(Role::Generator) {
        assembly.add_generators(spec.generators, spec.generator_arguments.as_deref())?;
        if !validators.is_empty() {
            drawn::add(&mut assembly.problem, &validators, &mut assembly.builder)?;
            changed::add(&mut assembly.problem, &mut assembly.builder)?;
        }
    }
    let mut problem = assembly.problem;
    problem.comparison = overrides.compare.unwrap_or(problem.comparison);
    problem.replaced = overrides.programs().collect();
    Ok(Loaded { problem, home, built: assembly.builder.ahead })
}

impl Assembly<'_> {
    fn named_by_flag(&self, role: Role) -> Option<ProgramSpec> {
        self.builder.request.overrides.program(role).map(ProgramSpec::at)
    }

    /// The program to build for a role, if the role is needed and has one.
    fn choose(&self, role: Role, own: RoleFile) -> Result<Option<ProgramSpec>> {
        if !self.builder.wants(role) {
            return Ok(None);
        }
        self.named_by_flag(role).map_or(own, |program| Ok(Some(program)))
    }

    /// Nothing, after a warning, for a package's own part that cannot be had.
    fn unless_unusable<T>(
        &mut self,
        role: Role,
        program: &ProgramSpec,
        built: Result<T>,
    ) -> Result<Option<T>> {
        let is_optional = self.provenance == Provenance::Package && self.named_by_flag(role).is_none();
        match built {
            Err(cause) if is_optional && !cause.is_interrupt() => {
                let part = format!("the {role} {}", program.name());
                self.builder.observer.warn(&Warning::Unusable { part, cause });
                Ok(None)
            }
            built => built.map(Some),
        }
    }

    /// If nothing can be timed, the usual limit stays, with its bonus for the language.
    fn derive_time_limit(&mut self, rule: &TimeRule, home: &mut Home) -> Result<()> {
        let Some(limit) = rule.limit(&self.problem, home.exact, &mut self.builder)? else { return Ok(()) };
        self.problem.limits.time = limit;
        home.exact.time = Some(limit);
        self.builder.role_limits.entry(Role::Reference).or_default().time = time_for_reference(limit);
        Ok(())
    }

    /// A package's reference is the first of its accepted solutions that builds. The rest are second opinions.
    fn add_references(&mut self, own: RoleFile, home: &Home) -> Result<()> {
        if let Some(program) = self.choose(Role::Reference, own)? {
            return self.set_only_reference(&program, home);
        }
        if !self.builder.wants(Role::Reference) {
            return Ok(());
        }
        for program in home.accepted() {
            if self.problem.references.is_empty() {
                let built = self.builder.build(Role::Reference, program);
                let solver = self.unless_unusable(Role::Reference, program, built)?;
                let Some(solver) = solver else { continue };
                self.problem.vetting = solver.could_sanitize().then(|| self.builder.vetting(program));
                self.problem.references.push(Reference::always(solver));
                self.problem.reference_is_accepted = true;
            } else {
                // Another solution's word tells more than a sanitizer's.
                self.problem.vetting = None;
                self.problem.second_opinions.push(self.builder.lazy(Role::Reference, program));
            }
        }
        Ok(())
    }

    /// A package's first accepted solution may not build here, and perhaps none does. A testlib checker would then
    /// compare outputs with an empty answer.
    fn follow_built_reference(&self, home: &mut Home, style: Option<CheckerStyle>) -> Result<()> {
        match self.problem.references.first() {
            Some(reference) => home.default_solutions = Ok(vec![PathBuf::from(&reference.solver.name)]),
            None if self.problem.checker.is_some() && style == Some(CheckerStyle::Testlib) => {
                return Err(LoadError::ReferenceIsMissing(self.problem.word.clone()).into());
            }
            None => {}
        }
        Ok(())
    }

    /// A program costs too much to score cases with.
    fn set_only_reference(&mut self, program: &ProgramSpec, Home { functions, .. }: &Home) -> Result<()> {
        let function = functions.solver(&program.name(), builtin::REFERENCE_LIMITS);
        self.problem.abilities.score.clone_from(&function);
        self.problem.abilities.true_answer = functions.fastest().and_then(|name| functions.get(name));
        let solver = match function {
            Some(function) => function,
            None => self.builder.build(Role::Reference, program)?,
        };
        self.problem.vetting = solver.could_sanitize().then(|| self.builder.vetting(program));
        self.problem.references = vec![Reference::always(solver)];
        Ok(())
    }

    /// Gives the validators if every one of them can run, since only then does an input that they accept count as valid.
    fn add_validators(
        &mut self,
        own: Result<Vec<ProgramSpec>>,
        has_unusable: bool,
    ) -> Result<Vec<ProgramSpec>> {
        if !self.builder.wants(Role::Validator) {
            return Ok(Vec::new());
        }
        let programs = match self.named_by_flag(Role::Validator) {
            Some(program) => vec![program],
            None => {
                self.problem.lacks_a_validator = has_unusable;
                own?
            }
        };
        for program in &programs {
            let built = self.builder.build(Role::Validator, program);
            match self.unless_unusable(Role::Validator, program, built)? {
                Some(solver) => {
                    let validator = Validator::new(solver, program.arguments.clone());
                    if program.accepts_only_with_42 {
                        validator.expect_42();
                    }
                    self.problem.validators.push(validator);
                }
                None => self.problem.lacks_a_validator = true,
            }
        }
        if self.problem.lacks_a_validator {
            self.builder.observer.warn(&Warning::NothingIsDerived);
            return Ok(Vec::new());
        }
        Ok(programs)
    }

    fn add_tests(&mut self, tests: impl Iterator<Item = TestSpec>) {
        let mut generators: HashMap<PathBuf, Arc<LazySolver>> = HashMap::new();
        for TestSpec { name, kind, input, answer } in tests {
            let mut text = |source: TestSource| match source {
                TestSource::File(path) => TestText::File(path),
                TestSource::Given(text) => TestText::Given(text.into()),
                TestSource::Printed(program) => {
                    let lazy = || Arc::new(self.builder.lazy(Role::Generator, &program));
                    let generator = Arc::clone(generators.entry(program.path.clone()).or_insert_with(lazy));
                    TestText::Printed { generator, arguments: program.arguments }
                }
            };
            let test = Test { name, kind, input: text(input), answer: answer.map(text) };
            self.problem.tests.push(test);
        }
        self.problem.tests.sort_by_key(|test| test.kind);
    }

    fn add_generators(
        &mut self,
        own: Result<Vec<GeneratorSpec>>,
        usual_arguments: Option<&str>,
    ) -> Result<()> {
        let generators = match self.named_by_flag(Role::Generator) {
            Some(program) => vec![GeneratorSpec::sole(program)],
            None => own?,
        };
        let usual_arguments = self.builder.request.overrides.generator_args.as_deref().or(usual_arguments);
        for GeneratorSpec { name, program, arguments, may_refuse_seeds } in generators {
            // Only a validator can tell whether a seed that its author never tried gives a valid input.
            if may_refuse_seeds && self.problem.lacks_a_validator {
                continue;
            }
            // The name becomes the first part of a case seed.
            if name.is_empty()
                || !name.chars().all(|character| character.is_alphanumeric() || character == '_')
            {
                return Err(LoadError::BadFamilyName(name).into());
            }
            let line = arguments.as_deref().or(usual_arguments).unwrap_or(USUAL_GENERATOR_ARGUMENTS);
            let arguments = shell_words::split(line)
                .map_err(|cause| LoadError::BadGeneratorArguments { arguments: line.to_owned(), cause })?;
            let built = self.builder.build(Role::Generator, &program);
            if let Some(solver) = self.unless_unusable(Role::Generator, &program, built)? {
                self.problem.generators.push(Generator { name, solver, arguments, may_refuse_seeds });
            }
        }
        Ok(())
    }
}
