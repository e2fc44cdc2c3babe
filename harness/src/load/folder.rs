//! Reads a problem of the user's own: `problem.toml`, a description, and programs that are named after their roles.

use std::path::{Path, PathBuf};

use super::config::Config;
use super::files::{find_program, inside, text_of};
use super::names::{DESCRIPTION, SETTINGS, SOLUTION_STEMS, stems_of};
use super::spec::{GeneratorSpec, ProgramSpec, TestSpec};
use super::{Home, LoadError, Spec, description, samples};
use crate::model::digest;
use crate::model::error::{Result, bad_content, cannot_read};
use crate::model::role::Role;
use crate::os::files::real_path;
use crate::problem::{Identity, Problem};

/// Where the files of such a problem lie.
pub(super) struct Layout<'a> {
    /// Its folder in a corpus.
    pub(super) name: String,
    /// How a command line names it.
    pub(super) word: &'a Path,
    pub(super) folder: &'a Path,
    /// It need not exist, and neither need the description.
    pub(super) settings: Option<PathBuf>,
    pub(super) description: PathBuf,
    pub(super) program: &'a dyn Fn(Role) -> Result<Option<PathBuf>>,
    pub(super) default_solution: Result<PathBuf>,
    pub(super) samples: Vec<TestSpec>,
}

/// Whether a folder has any file that makes it a problem.
pub(crate) fn is_problem(folder: &Path) -> bool {
    folder.join(DESCRIPTION).exists()
        || [Role::Generator, Role::Checker, Role::Reference]
            .into_iter()
            .any(|role| has_program(folder, stems_of(role)))
}

/// Whether a folder has a file that only a plain problem has. Packages have checkers and validators too.
pub(super) fn has_own_files(folder: &Path) -> bool {
    [SETTINGS, DESCRIPTION].iter().any(|name| folder.join(name).exists())
        || [stems_of(Role::Generator), stems_of(Role::Reference), SOLUTION_STEMS]
            .into_iter()
            .any(|stems| has_program(folder, stems))
}

fn has_program(folder: &Path, stems: &[&str]) -> bool {
    !matches!(find_program(folder, stems), Ok(None))
}

/// `described_in` takes the place of its own description.
pub(super) fn read(folder: &Path, described_in: Option<&Path>) -> Result<Spec> {
    read_layout(Layout {
        name: name_of(folder)?,
        word: folder,
        folder,
        settings: Some(inside(folder, SETTINGS)),
        description: described_in.map_or_else(|| inside(folder, DESCRIPTION), Path::to_owned),
        program: &|role| find_program(folder, stems_of(role)),
        default_solution: default_solution(folder),
        samples: samples::of_folder(folder)?,
    })
}

pub(super) fn read_layout(layout: Layout) -> Result<Spec> {
    let (settings, config) = match &layout.settings {
        Some(path) => read_settings(path)?,
        None => (None, Config::default()),
    };
    let mut problem = Problem::new(&layout.name, &layout.word.display().to_string(), config.limits());
    let description = description::add(&mut problem, &layout.description)?;
    let files_hash = digest::of_parts([settings, description].map(Option::unwrap_or_default));
    problem.identity = Identity { kind: "a folder", files_hash };
    problem.max_size = config.max_size;
    problem.comparison = config.compare.unwrap_or(problem.comparison);
    let generators = generators(&layout, &config);
    let home = Home::new(Some(layout.folder), layout.default_solution.map(|solution| vec![solution]));
    let program = |role: Role| Ok((layout.program)(role)?.map(ProgramSpec::at));
    Ok(Spec {
        reference: program(Role::Reference),
        checker: program(Role::Checker),
        interactor: program(Role::Interactor),
        checker_style: config.checker_style,
        validators: program(Role::Validator).map(Vec::from_iter),
        generators,
        tests: layout.samples,
        role_limits: config.role_limits(),
        generator_arguments: config.generator_args,
        ..Spec::without_programs(problem, home)
    })
}

/// The file's text, if it exists, and what it says.
pub(super) fn read_settings(path: &Path) -> Result<(Option<String>, Config)> {
    let text = text_of(path)?;
    let config =
        Config::parse(text.as_deref().unwrap_or_default()).map_err(|cause| bad_content(path, cause))?;
    Ok((text, config))
}

/// Without a leading dot, which would hide the problem's folder in a corpus.
pub(super) fn name_of(folder: &Path) -> Result<String> {
    let real = real_path(folder).map_err(|error| cannot_read(folder, error))?;
    let name = real.file_name().map_or("problem".into(), |name| name.to_string_lossy());
    Ok(name.trim_start_matches('.').to_owned())
}

fn default_solution(folder: &Path) -> Result<PathBuf> {
    Ok(find_program(folder, SOLUTION_STEMS)?
        .ok_or_else(|| LoadError::SolutionIsMissing(folder.to_owned()))?)
}

fn generators(layout: &Layout, config: &Config) -> Result<Vec<GeneratorSpec>> {
    let usual = || (layout.program)(Role::Generator);
    if config.generators.is_empty() {
        return Ok(usual()?.into_iter().map(ProgramSpec::at).map(GeneratorSpec::sole).collect());
    }
    let mut generators = Vec::new();
    for (name, generator) in &config.generators {
        let file = match &generator.file {
            Some(file) => inside(layout.folder, file),
            None => usual()?.ok_or_else(|| LoadError::GeneratorHasNoFile(name.clone()))?,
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
