//! Reads the problem that lies beside a source file, in a folder that may hold a whole contest.
//!
//! A file of another problem would accuse a right solution. So a file counts if it is named after the solution, and
//! otherwise only where the folder has no other problem.

use std::path::{Path, PathBuf};

use super::files::{files_in, find_program, inside, sources_in};
use super::folder::{self, Layout};
use super::names::{self, DESCRIPTION, DESCRIPTION_EXTENSION, Purpose, SETTINGS};
use super::samples::LooseSamples;
use super::spec::{Spec, TestSource, TestSpec};
use super::{Overrides, description, package, samples};
use crate::model::error::Result;
use crate::model::event::{PassedOver, TakenFiles};
use crate::model::naming::Naming;
use crate::model::role::Role;
use crate::os::files::{is_executable, real_path};
use crate::store::folder_of;
use crate::toolchain::Languages;

/// A solution's surroundings.
struct Loose<'a> {
    solution: &'a Path,
    folder: &'a Path,
    /// `a`, for `a.cpp` and for `a_brute.py`.
    name: String,
    /// A source without a role that is not named like this one, and so may solve another problem.
    other_source: Option<PathBuf>,
}

/// Whether a word in the problem's place names a solution.
pub(crate) fn is_solution(word: &Path) -> bool {
    let is_source = || Languages::load().is_ok_and(|languages| languages.claims(word));
    super::builtin::named_by(word).is_none() && word.is_file() && (is_source() || is_executable(word))
}

/// The names of a folder's loose problems, each once.
pub(super) fn problems_in(folder: &Path) -> Vec<String> {
    let sources = sources_in(folder).unwrap_or_default();
    let mut problems: Vec<String> = sources.iter().filter_map(|path| Purpose::of(path).problem()).collect();
    for path in files_in(folder).unwrap_or_default() {
        if path.extension().is_some_and(|end| end == DESCRIPTION_EXTENSION) && !path.ends_with(DESCRIPTION) {
            problems.extend(path.file_stem().map(|stem| stem.to_string_lossy().into_owned()));
        }
    }
    problems.sort();
    problems.dedup();
    problems
}

/// The source that stands for the loose problem of this name.
pub(super) fn solution_named(folder: &Path, name: &str) -> Option<PathBuf> {
    sources_in(folder).ok()?.into_iter().find(|path| Purpose::of(path) == Purpose::Solves(name.to_owned()))
}

pub(super) fn read(solution: &Path, overrides: &Overrides) -> Result<Spec> {
    let loose = Loose::around(solution, overrides)?;
    if !loose.has_named_roles()
        && let Some(package) = package::read(loose.folder, overrides)?
    {
        return loose.in_package(package, overrides);
    }
    let LooseSamples { own: own_samples, shared: shared_samples, unanswered } =
        samples::of_loose(loose.folder, &loose.name, &problems_in(loose.folder))?;
    let passed_over = loose.passed_over(&shared_samples);
    let samples: Vec<TestSpec> =
        own_samples.into_iter().chain(shared_samples.into_iter().filter(|_| loose.is_alone())).collect();
    let description = overrides.description.clone().unwrap_or_else(|| loose.description());
    let settings = loose.is_alone().then(|| inside(loose.folder, SETTINGS)).filter(|path| path.exists());

    let program_for =
        |role: Role| overrides.program(role).map(Path::to_owned).or(loose.program(role).ok()?);
    let taken = TakenFiles {
        programs: Role::ALL.into_iter().filter_map(|role| Some((role, program_for(role)?))).collect(),
        description: Some(description.clone()).filter(|path| path.exists()),
        settings: settings.clone(),
        samples: samples.iter().map(|sample| sample.name.clone()).collect(),
        unanswered,
        passed_over,
        ..loose.nothing_taken()
    };
    let sample_files = samples.iter().filter(|sample| matches!(sample.input, TestSource::File(_)));
    let naming = Naming::Loose {
        stem: inside(loose.folder, &loose.name),
        samples: sample_files.map(|sample| sample.name.clone()).collect(),
        has_reference: program_for(Role::Reference).is_some(),
    };
    let mut spec = folder::read_layout(Layout {
        name: loose.name.trim_start_matches('.').to_owned(),
        word: solution,
        folder: loose.folder,
        settings,
        description,
        program: &|role| loose.program(role),
        default_solution: Ok(solution.to_owned()),
        samples,
    })?;
    spec.problem.naming = naming;
    spec.home.loose_solution = Some(solution.to_owned());
    spec.taken = Some(taken);
    Ok(spec)
}

impl<'a> Loose<'a> {
    fn around(solution: &'a Path, overrides: &Overrides) -> Result<Self> {
        let folder = folder_of(solution);
        let stem = solution.file_stem().unwrap_or_default().to_string_lossy();
        let given_roles = given_roles(folder, overrides);
        let mut solutions = sources_in(folder)?;
        solutions.retain(|path| {
            matches!(Purpose::of(path), Purpose::Solves(_))
                && !given_roles.iter().any(|given| is_same_file(given, path))
        });
        // `brute.py` has no name of its own, and is tried on the problem of a folder's only solution.
        let only_problem = || match &solutions[..] {
            [only] => Purpose::of(only).problem(),
            _ => None,
        };
        let name = Purpose::of(solution).problem().or_else(only_problem).unwrap_or_else(|| stem.into_owned());
        let is_other = |path: &PathBuf| path.file_stem().is_some_and(|own| !own.eq_ignore_ascii_case(&name));
        let other_source = solutions.into_iter().find(is_other);
        Ok(Self { solution, folder, name, other_source })
    }

    fn is_alone(&self) -> bool {
        self.other_source.is_none()
    }

    /// A solution is never its own reference.
    fn program(&self, role: Role) -> Result<Option<PathBuf>> {
        let found = match self.named_program(role)? {
            None if self.is_alone() => find_program(self.folder, names::stems_of(role))?,
            found => found,
        };
        Ok(found.filter(|path| !is_same_file(path, self.solution)))
    }

    fn named_program(&self, role: Role) -> Result<Option<PathBuf>> {
        find_program(self.folder, &names::loose_stems_of(&self.name, role))
    }

    /// It need not exist.
    fn named_description(&self) -> PathBuf {
        let name = format!("{}.{DESCRIPTION_EXTENSION}", self.name);
        let is_named = |path: &PathBuf| path.file_name().is_some_and(|own| own.eq_ignore_ascii_case(&name));
        let exact = inside(self.folder, &name);
        if exact.exists() {
            return exact;
        }
        files_in(self.folder).unwrap_or_default().into_iter().find(is_named).unwrap_or(exact)
    }

    fn description(&self) -> PathBuf {
        let named = self.named_description();
        if self.is_alone() && !named.exists() { inside(self.folder, DESCRIPTION) } else { named }
    }

    fn has_named_roles(&self) -> bool {
        self.named_description().exists()
            || Role::ALL.into_iter().any(|role| !matches!(self.named_program(role), Ok(None)))
    }

    /// The folder's own files, for the roles that have no other.
    fn passed_over(&self, shared_samples: &[TestSpec]) -> Option<PassedOver> {
        let other_source = self.other_source.clone()?;
        let vacant = Role::ALL.into_iter().filter(|&role| matches!(self.named_program(role), Ok(None)));
        let mut files: Vec<PathBuf> =
            vacant.filter_map(|role| find_program(self.folder, names::stems_of(role)).ok()?).collect();
        if !self.named_description().exists() {
            files.push(inside(self.folder, DESCRIPTION));
        }
        files.push(inside(self.folder, SETTINGS));
        files.retain(|path| path.exists());
        files.extend(shared_samples.iter().map(|sample| sample.name.clone()));
        (!files.is_empty()).then_some(PassedOver { files, other_source })
    }

    fn in_package(&self, package: Spec, overrides: &Overrides) -> Result<Spec> {
        let mut spec = description::put_in_package(package, overrides)?;
        spec.home.loose_solution = Some(self.solution.to_owned());
        spec.taken = Some(TakenFiles { package: Some(self.folder.to_owned()), ..self.nothing_taken() });
        Ok(spec)
    }

    fn nothing_taken(&self) -> TakenFiles {
        TakenFiles {
            solution: self.solution.to_owned(),
            package: None,
            programs: Vec::new(),
            description: None,
            settings: None,
            samples: Vec::new(),
            unanswered: Vec::new(),
            passed_over: None,
        }
    }
}

/// The programs that flags or `problem.toml` give a role, whatever they are called.
fn given_roles(folder: &Path, overrides: &Overrides) -> Vec<PathBuf> {
    let mut programs: Vec<PathBuf> = overrides.programs().map(|(_, path)| path.into()).collect();
    if let Ok((_, config)) = folder::read_settings(&inside(folder, SETTINGS)) {
        let files = config.generators.into_values().filter_map(|generator| generator.file);
        programs.extend(files.map(|file| inside(folder, file)));
    }
    programs
}

fn is_same_file(first: &Path, second: &Path) -> bool {
    real_path(first).is_ok_and(|real| real_path(second).is_ok_and(|other| other == real))
}
