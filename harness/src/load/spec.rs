//! A problem as its files state it, before anything is built.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::files::inside;
use super::timing::TimeRule;
use super::{LoadError, Overrides, Title, builtin, loose};
use crate::model::error::{AnyError, Result};
use crate::model::event::{Observer, TakenFiles};
use crate::model::limits::{Exact, Limits};
use crate::model::naming::Naming;
use crate::model::role::Role;
use crate::model::verdict::Status;
use crate::os::files::real_path;
use crate::problem::{CheckerStyle, Problem, Solve, TestKind};
use crate::run::{Files, Solver};
use crate::store::Corpus;
use crate::toolchain::{self, Bundle, Preprocessor, Recipe};

/// A role's program, if the problem has one. An error here counts only if the role is needed and no flag replaces it.
pub(super) type RoleFile = Result<Option<ProgramSpec>>;

pub(super) struct Spec {
    /// With everything that needs no build.
    pub(super) problem: Problem,
    pub(super) home: Home,
    /// Where there is none, the accepted ones of `home.solutions` give the answers.
    pub(super) reference: RoleFile,
    pub(super) checker: RoleFile,
    pub(super) interactor: RoleFile,
    /// Of the checker and the interactor.
    pub(super) checker_style: Option<CheckerStyle>,
    pub(super) validators: Result<Vec<ProgramSpec>>,
    /// Whether one of the `unusable` parts is a validator.
    pub(super) has_unusable_validator: bool,
    pub(super) generators: Result<Vec<GeneratorSpec>>,
    /// For each generator that has none of its own.
    pub(super) generator_arguments: Option<String>,
    pub(super) tests: Vec<TestSpec>,
    pub(super) role_limits: BTreeMap<Role, Exact>,
    /// Where the problem states no time limit, but how to find one.
    pub(super) time_rule: Option<TimeRule>,
    /// The parts that the reader had to leave out, each in a few words and with the cause.
    pub(super) unusable: Vec<(String, AnyError)>,
    /// Where the user named none of its files but the solution.
    pub(super) taken: Option<TakenFiles>,
}

/// A program, with what its problem says of how it is built and called.
#[derive(Debug, Clone, Default)]
pub(super) struct ProgramSpec {
    pub(super) path: PathBuf,
    /// If not the one that the file's name suggests.
    pub(super) language: Option<String>,
    pub(super) preprocessor: Preprocessor,
    /// Headers that are no files of the problem's, each with a relative path and its text. Every folder that has
    /// one of them is searched before any other `-I`.
    pub(super) headers: Vec<(String, String)>,
    /// For a validator, a checker, an interactor, or the generator of one test.
    pub(super) arguments: Vec<String>,
    /// For a program of a Kattis package, which may be a folder.
    pub(super) bundle: Option<Box<Bundle>>,
    /// For a validator that refuses an input with any exit code but 42, even with 0.
    pub(super) accepts_only_with_42: bool,
}

impl ProgramSpec {
    pub(super) fn at(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), ..Self::default() }
    }

    pub(super) fn name(&self) -> String {
        self.path.display().to_string()
    }

    /// What `recipe` says comes first, since that is from the user's flags.
    pub(super) fn build(&self, mut recipe: Recipe, observer: &mut dyn Observer) -> Result<Arc<Solver>> {
        recipe.language = recipe.language.or_else(|| self.language.clone());
        let user_s_flags = recipe.preprocessor.written_flags();
        let folders = &mut recipe.preprocessor.include_folders;
        folders.splice(0..0, toolchain::header_folders(&self.headers)?);
        folders.extend(self.preprocessor.include_folders.iter().cloned());
        recipe.preprocessor.defines.extend(self.preprocessor.defines.iter().cloned());
        let mut program = match &self.bundle {
            Some(bundle) => bundle.build(&self.path, &recipe, observer)?,
            None => toolchain::file(&self.path, &recipe, observer)?,
        };
        if let Some(source) = &mut program.source {
            // Journals are compared by these flags, and the problem's folders lie elsewhere on each machine.
            let all_flags = recipe.preprocessor.written_flags();
            source.flags.retain(|flag| user_s_flags.contains(flag) || !all_flags.contains(flag));
        }
        Ok(Solver::program(&self.name(), program))
    }
}

pub(super) struct GeneratorSpec {
    /// Its family's name.
    pub(super) name: String,
    pub(super) program: ProgramSpec,
    /// As a shell would split them, with `{seed}` and `{size}`.
    pub(super) arguments: Option<String>,
    pub(super) may_refuse_seeds: bool,
}

impl GeneratorSpec {
    /// A problem's only generator.
    pub(super) fn sole(program: ProgramSpec) -> Self {
        Self { name: Role::Generator.flag().to_owned(), program, arguments: None, may_refuse_seeds: false }
    }
}

pub(super) struct TestSpec {
    /// How the user knows it: its file, or else the command that prints it.
    pub(super) name: PathBuf,
    pub(super) kind: TestKind,
    pub(super) input: TestSource,
    pub(super) answer: Option<TestSource>,
}

pub(super) enum TestSource {
    File(PathBuf),
    Given(Vec<u8>),
    Printed(ProgramSpec),
}

/// A solution that comes with a package.
pub(super) struct DeclaredSolution {
    pub(super) program: ProgramSpec,
    /// Missing where the package allows it several ends.
    pub(super) declared: Option<Status>,
}

impl Spec {
    /// Whether it has tests, and nothing that could make more cases.
    pub(super) fn has_only_samples(&self, overrides: &Overrides) -> bool {
        let has_generator = overrides.generator.is_some() || !matches!(self.generators.as_deref(), Ok([]));
        let has_validator = overrides.validator.is_some() || !matches!(self.validators.as_deref(), Ok([]));
        let are_answered = !self.tests.is_empty() && self.tests.iter().all(|test| test.answer.is_some());
        are_answered && self.problem.inputs.is_none() && !has_generator && !has_validator
    }

    pub(super) fn without_programs(problem: Problem, home: Home) -> Self {
        Self {
            problem,
            home,
            reference: Ok(None),
            checker: Ok(None),
            interactor: Ok(None),
            checker_style: None,
            validators: Ok(Vec::new()),
            has_unusable_validator: false,
            generators: Ok(Vec::new()),
            generator_arguments: None,
            tests: Vec::new(),
            role_limits: BTreeMap::new(),
            time_rule: None,
            unusable: Vec::new(),
            taken: None,
        }
    }
}

/// What comes with a problem and plays no part in judging: where it lies, and what can be judged on it.
pub(crate) struct Home {
    pub(super) folder: Option<PathBuf>,
    pub(super) is_package: bool,
    pub(crate) title: Option<Title>,
    pub(crate) functions: Functions,
    /// What is judged if no solution is named: files, or names of `functions`.
    pub(super) default_solutions: Result<Vec<PathBuf>>,
    /// The solution that was named in the problem's place.
    pub(super) loose_solution: Option<PathBuf>,
    /// Among the accepted ones, the best reference comes first.
    pub(super) solutions: Vec<DeclaredSolution>,
    /// The files that every solution uses in place of its standard streams.
    pub(super) files: Files,
    /// The limits that get no bonus for the language.
    pub(super) exact: Exact,
    /// For a user's own solution: what the judge's machine offers it, such as headers.
    pub(super) solution_setting: ProgramSpec,
}

impl Home {
    pub(super) fn new(folder: Option<&Path>, default_solutions: Result<Vec<PathBuf>>) -> Self {
        Self {
            folder: folder.map(Path::to_owned),
            is_package: false,
            title: None,
            functions: Functions::default(),
            default_solutions,
            loose_solution: None,
            solutions: Vec::new(),
            files: Files::default(),
            exact: Exact::default(),
            solution_setting: ProgramSpec::default(),
        }
    }

    /// `solutions` has the best reference first. Without a named solution, that one is judged.
    pub(super) fn of_package(folder: &Path, solutions: Vec<DeclaredSolution>) -> Self {
        let missing = Err(LoadError::SolutionIsMissing(folder.to_owned()).into());
        let mut home = Self { is_package: true, solutions, ..Self::new(Some(folder), missing) };
        let first = home.accepted().next().map(|program| program.path.clone());
        if let Some(path) = first {
            home.default_solutions = Ok(vec![path]);
        }
        home
    }

    pub(super) fn accepted(&self) -> impl Iterator<Item = &ProgramSpec> {
        let accepted = self.solutions.iter().filter(|solution| solution.declared == Some(Status::Accepted));
        accepted.map(|solution| &solution.program)
    }

    /// How a solution that the user names is built, and what the package declares of it if it is the package's.
    pub(super) fn solution_at(&self, path: &Path) -> DeclaredSolution {
        let real = real_path(path).ok();
        match self.solutions.iter().find(|own| real_path(&own.program.path).ok() == real) {
            Some(own) => DeclaredSolution {
                program: ProgramSpec { path: path.to_owned(), ..own.program.clone() },
                declared: own.declared,
            },
            None => DeclaredSolution {
                program: ProgramSpec { path: path.to_owned(), ..self.solution_setting.clone() },
                declared: None,
            },
        }
    }

    /// `root` is the user's choice, if there is one.
    pub(crate) fn corpus(&self, problem: &Problem, root: Option<&Path>) -> Corpus {
        let usual = Path::new(Corpus::USUAL_ROOT);
        match (root, &self.folder) {
            (None, Some(folder)) if problem.naming != Naming::Folder => {
                Corpus::shared(&inside(folder, usual), &problem.name)
            }
            (None, Some(folder)) => {
                Corpus::private(&inside(folder, usual), &problem.name, neighbours(folder))
            }
            _ => Corpus::shared(root.unwrap_or(usual), &problem.name),
        }
    }
}

/// The other problems that save their cases in a folder's corpus: the built-in ones, if a command is run there, and
/// the loose ones, if it has several.
fn neighbours(folder: &Path) -> Vec<String> {
    let mut problems = loose::problems_in(folder);
    if problems.len() == 1 {
        problems.clear();
    }
    problems.extend(builtin::names().map(str::to_owned));
    problems
}

/// Solvers that are part of banrye, by name, from the most trusted to the fastest.
#[derive(Clone, Copy, Default)]
pub(crate) struct Functions(pub(super) &'static [(&'static str, Solve)]);

impl Functions {
    pub(crate) fn names(self) -> Vec<&'static str> {
        self.0.iter().map(|&(name, _)| name).collect()
    }

    pub(crate) fn get(self, name: &str) -> Option<Solve> {
        self.0.iter().find(|&&(known, _)| known == name).map(|&(_, solve)| solve)
    }

    pub(crate) fn fastest(self) -> Option<&'static str> {
        self.0.last().map(|&(name, _)| name)
    }

    /// Whether it refuses everything but a valid input in exact form. Only the most trusted one is lenient.
    pub(crate) fn is_strict(self, name: &str) -> bool {
        self.0.iter().skip(1).any(|&(known, _)| known == name)
    }

    pub(super) fn solver(self, name: &str, limits: Limits) -> Option<Arc<Solver>> {
        let solve = self.get(name)?;
        Some(Solver::function(name, limits, move |input| solve(input).map(|answer| format!("{answer}\n"))))
    }
}
