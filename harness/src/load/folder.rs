//! Reads a problem folder: `problem.toml`, `input.fmt`, and programs that are named after their roles.

use std::path::{Path, PathBuf};

use super::config::Config;
use super::files::{find_program, inside, text_of};
use super::spec::{GeneratorSpec, ProgramSpec};
use super::{Home, LoadError, Spec, description, samples};
use crate::model::digest;
use crate::model::error::{Result, bad_content, cannot_read};
use crate::problem::{Identity, Problem};

const SETTINGS: &str = "problem.toml";
const DESCRIPTION: &str = "input.fmt";
const GENERATOR_STEMS: &[&str] = &["gen"];
const REFERENCE_STEMS: &[&str] = &["ref", "brute", "naive"];
const CHECKER_STEMS: &[&str] = &["checker"];
const VALIDATOR_STEMS: &[&str] = &["validator"];
const INTERACTOR_STEMS: &[&str] = &["interactor"];
const SOLUTION_STEMS: &[&str] = &["sol", "solution"];

/// Whether a folder has any file that makes it a problem.
pub(super) fn is_problem(folder: &Path) -> bool {
    folder.join(DESCRIPTION).exists()
        || [GENERATOR_STEMS, CHECKER_STEMS, REFERENCE_STEMS]
            .into_iter()
            .any(|stems| has_program(folder, stems))
}

/// Whether a folder has a file that only a plain problem has. Packages have checkers and validators too.
pub(super) fn has_own_files(folder: &Path) -> bool {
    [SETTINGS, DESCRIPTION].iter().any(|name| folder.join(name).exists())
        || [GENERATOR_STEMS, REFERENCE_STEMS, SOLUTION_STEMS]
            .into_iter()
            .any(|stems| has_program(folder, stems))
}

fn has_program(folder: &Path, stems: &[&str]) -> bool {
    !matches!(find_program(folder, stems), Ok(None))
}

/// Whether a file's name makes it a reference or the default solution.
pub(super) fn is_named_as_solver(path: &Path) -> bool {
    has_stem(path, &[REFERENCE_STEMS, SOLUTION_STEMS].concat())
}

/// Whether a file's name gives it a role.
pub(super) fn is_named_for_a_role(path: &Path) -> bool {
    has_stem(
        path,
        &[GENERATOR_STEMS, REFERENCE_STEMS, CHECKER_STEMS, VALIDATOR_STEMS, INTERACTOR_STEMS].concat(),
    )
}

fn has_stem(path: &Path, stems: &[&str]) -> bool {
    path.file_stem().is_some_and(|own| stems.iter().any(|stem| own.eq_ignore_ascii_case(stem)))
}

/// `described_in` takes the place of its own description.
pub(super) fn read(folder: &Path, described_in: Option<&Path>) -> Result<Spec> {
    let settings_path = inside(folder, SETTINGS);
    let description_path = described_in.map_or_else(|| inside(folder, DESCRIPTION), Path::to_owned);
    let settings = text_of(&settings_path)?;
    let config = Config::parse(settings.as_deref().unwrap_or_default())
        .map_err(|cause| bad_content(&settings_path, cause))?;

    let mut problem = Problem::new(&name_of(folder)?, &folder.display().to_string(), config.limits());
    let description = description::add(&mut problem, &description_path)?;
    let files_hash = digest::of_parts([settings, description].map(Option::unwrap_or_default));
    problem.identity = Identity { kind: "a folder", files_hash };
    problem.max_size = config.max_size;
    problem.comparison = config.compare.unwrap_or(problem.comparison);
    let home = Home::new(Some(folder), default_solution(folder).map(|solution| vec![solution]));
    let program = |stems: &[&str]| Ok(find_program(folder, stems)?.map(ProgramSpec::at));
    Ok(Spec {
        reference: program(REFERENCE_STEMS),
        checker: program(CHECKER_STEMS),
        interactor: program(INTERACTOR_STEMS),
        checker_style: config.checker_style,
        validators: program(VALIDATOR_STEMS).map(Vec::from_iter),
        generators: generators(folder, &config),
        tests: samples::of_folder(folder)?,
        role_limits: config.role_limits(),
        generator_arguments: config.generator_args,
        ..Spec::without_programs(problem, home)
    })
}

/// Without a leading dot, which would hide the problem's folder in a corpus.
pub(super) fn name_of(folder: &Path) -> Result<String> {
    let real = folder.canonicalize().map_err(|error| cannot_read(folder, error))?;
    let name = real.file_name().map_or("problem".into(), |name| name.to_string_lossy());
    Ok(name.trim_start_matches('.').to_owned())
}

fn default_solution(folder: &Path) -> Result<PathBuf> {
    Ok(find_program(folder, SOLUTION_STEMS)?
        .ok_or_else(|| LoadError::SolutionIsMissing(folder.to_owned()))?)
}

fn generators(folder: &Path, config: &Config) -> Result<Vec<GeneratorSpec>> {
    if config.generators.is_empty() {
        return Ok(find_program(folder, GENERATOR_STEMS)?
            .into_iter()
            .map(ProgramSpec::at)
            .map(GeneratorSpec::sole)
            .collect());
    }
    let mut generators = Vec::new();
    for (name, generator) in &config.generators {
        let file = match &generator.file {
            Some(file) => inside(folder, file),
            None => find_program(folder, GENERATOR_STEMS)?
                .ok_or_else(|| LoadError::GeneratorHasNoFile(name.clone()))?,
        };
        generators.push(GeneratorSpec {
            name: name.clone(),
            program: ProgramSpec::at(file),
            arguments: generator.args.clone(),
            may_refuse_seeds: false,
        });
    }
    Ok(generators)
}
