//! Reads a package of Polygon, whose `problem.xml` lists every file.

mod seeds;
mod xml;

use std::cmp::Reverse;
use std::path::{Component, Path, PathBuf};

use xml::{Descriptor, Source, Test};

use super::error::PartError;
use super::families::{self, Candidate};
use super::parts::{self, Heading, Part, Parts, stem_of};
use super::root::Root;
use super::testlib;
use crate::load::spec::{GeneratorSpec, ProgramSpec, RoleFile, TestSource, TestSpec};
use crate::load::{Spec, folder};
use crate::model::error::{Result, bad_content, cannot_read};
use crate::model::role::Role;
use crate::model::verdict::{Status, Verdict};
use crate::os::files::real_path;
use crate::problem::TestKind;
use crate::run::Files;

pub(super) const SETTINGS: &str = "problem.xml";
/// Its headers are beside every program when Polygon builds.
const RESOURCES: &str = "files";
const MAIN_TAG: &str = "main";
/// A name must fit in a file's.
const MOST_NAME_BYTES: usize = 100;

/// A generator, by the name that commands call it.
type Named = (String, ProgramSpec);

pub(super) fn read(root: &Root) -> Result<Spec> {
    let (path, text) =
        root.text(SETTINGS)?.ok_or_else(|| cannot_read(&root.folder, "it has no problem.xml"))?;
    let descriptor = xml::parse(&text).map_err(|cause| bad_content(&path, cause))?;
    let testset = &descriptor.testset;
    let heading = Heading {
        name: name_of(&descriptor, root)?,
        kind: "a Polygon package",
        settings: &text,
        limits: parts::limits(&path, testset.time_ms as f64 / 1000.0, testset.memory_bytes)?,
        has_bonuses: false,
    };
    let file = |name: &Option<String>| name.as_deref().map(|name| stream_file(&path, name)).transpose();
    let files = Files { input: file(&descriptor.input_file)?, output: file(&descriptor.output_file)? };
    let mut parts = Parts::new(root, setting(root)?)?;

    add_solutions(&descriptor.solutions, &mut parts)?;
    for source in &descriptor.validators {
        let arguments = vec!["--testset".to_owned(), testset.name.clone()];
        let part = program(source, &parts)?.map(|program| ProgramSpec { arguments, ..program });
        parts.add_validator(&source.path, part);
    }
    let checker = role_file(Role::Checker, descriptor.checker.as_ref(), &parts)?;
    let interactor = role_file(Role::Interactor, descriptor.interactor.as_ref(), &parts)?;
    let generators = generators(&descriptor, &mut parts)?;
    let tests = tests(&testset.tests, &generators, &mut parts)?;
    let generators = Ok(families(&testset.tests, generators, &mut parts));
    parts.leave_out_all(
        "the testset",
        &descriptor.other_testsets,
        PartError::OtherTestset(testset.name.clone()),
    );

    let mut spec = Spec { interactor, generators, tests, ..parts.into_spec(heading, checker) };
    spec.home.files = files;
    Ok(spec)
}

/// The short name, if it is fit for a folder of the corpus.
fn name_of(descriptor: &Descriptor, root: &Root) -> Result<String> {
    let is_plain = |name: &String| {
        name.len() <= MOST_NAME_BYTES
            && name.chars().all(|letter| letter.is_alphanumeric() || "-_".contains(letter))
    };
    descriptor.short_name.clone().filter(is_plain).map_or_else(|| folder::name_of(&root.folder), Ok)
}

/// banrye writes and removes this file, so it must lie where the solution runs.
fn stream_file(settings: &Path, name: &str) -> Result<PathBuf> {
    match Path::new(name).components().collect::<Vec<_>>()[..] {
        [Component::Normal(name)] => Ok(name.into()),
        _ => Err(bad_content(settings, format!("the input or output file {name:?} must be a plain name"))),
    }
}

fn setting(root: &Root) -> Result<ProgramSpec> {
    let mut setting = ProgramSpec::default();
    let folders = &mut setting.preprocessor.include_folders;
    let resources = root.find(RESOURCES)?.filter(|path| path.is_dir());
    folders.extend(resources.and_then(|path| real_path(path).ok()));
    folders.extend(testlib::folder_for(&root.folder));
    folders.dedup();
    Ok(setting)
}

fn program(source: &Source, parts: &Parts) -> Result<Part> {
    let compiler = source.compiler.as_str();
    if matches!(compiler, "python.2" | "python.pypy2") {
        return Ok(Err(PartError::OldPython));
    }
    let is_for_pypy = compiler.contains("pypy") && source.path.ends_with(".py");
    parts.program(&source.path, is_for_pypy.then_some("pypy"))
}

fn role_file(role: Role, source: Option<&Source>, parts: &Parts) -> Result<RoleFile> {
    let Some(source) = source else { return Ok(Ok(None)) };
    Ok(parts::needed(role, program(source, parts)?))
}

fn add_solutions(listed: &[(String, Source)], parts: &mut Parts) -> Result<()> {
    let mut listed: Vec<&(String, Source)> = listed.iter().collect();
    listed.sort_by_key(|(tag, source)| (tag != MAIN_TAG, parts::slowness(&source.path)));
    for (tag, source) in listed {
        parts.add_solution(&source.path, program(source, parts)?, declared_by(tag));
    }
    Ok(())
}

fn declared_by(tag: &str) -> Option<Status> {
    match tag {
        MAIN_TAG | "accepted" => Some(Status::Accepted),
        "wrong-answer" | "presentation-error" => Some(Status::Fails(Verdict::WrongAnswer)),
        "time-limit-exceeded" => Some(Status::Fails(Verdict::TimeLimit)),
        "memory-limit-exceeded" => Some(Status::Fails(Verdict::MemoryLimit)),
        "rejected" | "time-limit-exceeded-or-memory-limit-exceeded" => Some(Status::Rejected),
        _ => None,
    }
}

/// The arguments of each test that a generator prints.
fn commands_of<'a>(name: &str, tests: &'a [Test]) -> Vec<&'a [String]> {
    let commands = tests.iter().filter_map(|test| test.command.as_ref()?.split_first());
    commands.filter(|(called, _)| *called == name).map(|(_, arguments)| arguments).collect()
}

/// The executables that some test calls.
fn generators(descriptor: &Descriptor, parts: &mut Parts) -> Result<Vec<Named>> {
    let mut generators = Vec::new();
    for source in &descriptor.executables {
        let name = stem_of(&source.path);
        if !commands_of(&name, &descriptor.testset.tests).is_empty() {
            let program = parts.usable("generator", &source.path, program(source, parts)?);
            generators.extend(program.map(|program| (name, program)));
        }
    }
    Ok(generators)
}

fn tests(listed: &[Test], generators: &[Named], parts: &mut Parts) -> Result<Vec<TestSpec>> {
    let mut tests = Vec::new();
    let mut missing = Vec::new();
    for test in listed {
        let kind = if test.is_sample { TestKind::Sample } else { TestKind::Secret };
        if let Some(path) = parts.root.find(&test.input)? {
            let answer = test.answer.as_ref().map(|answer| parts.root.find(answer)).transpose()?.flatten();
            let input = TestSource::File(path.clone());
            tests.push(TestSpec { name: path, kind, input, answer: answer.map(TestSource::File) });
        } else if let Some(program) = printer_of(test, generators) {
            let name = format!("{} {}", program.name(), program.arguments.join(" ")).trim_end().into();
            // A stored answer may be to another input, since `rand` differs from one machine to the next.
            tests.push(TestSpec { name, kind, input: TestSource::Printed(program), answer: None });
        } else {
            missing.push(test.input.clone());
        }
    }
    parts.leave_out_all("the test", &missing, PartError::NoInput);
    Ok(tests)
}

fn printer_of(test: &Test, generators: &[Named]) -> Option<ProgramSpec> {
    let (called, arguments) = test.command.as_ref()?.split_first()?;
    let (_, program) = generators.iter().find(|(name, _)| name == called)?;
    Some(ProgramSpec { arguments: arguments.to_vec(), ..program.clone() })
}

/// The generators that made the most tests are the likeliest to be general.
fn families(tests: &[Test], mut generators: Vec<Named>, parts: &mut Parts) -> Vec<GeneratorSpec> {
    if !parts.has_validator() {
        let names: Vec<String> = generators.into_iter().map(|(name, _)| name).collect();
        parts.leave_out_all("a family for", &names, PartError::NothingValidates);
        return Vec::new();
    }
    generators.sort_by_cached_key(|(name, _)| Reverse(commands_of(name, tests).len()));
    let candidate = |(name, program): Named| {
        let variants = seeds::variants(&families::source_of(&program.path), &commands_of(&name, tests));
        Candidate { program, variants }
    };
    families::of_best(generators.into_iter().map(candidate).collect(), parts)
}
