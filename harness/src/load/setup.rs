//! From what the user named to the targets of a campaign: the problems, each with the solutions to judge on it.

use std::path::{Path, PathBuf};

use super::builder::lazy;
use super::error::SolutionAdvice;
use super::spec::{DeclaredSolution, ProgramSpec};
use super::{Home, LoadError, Loaded, Overrides, Request, builtin, folder};
use crate::judge::{Entry, Screening, Target};
use crate::model::error::{Result, nearest};
use crate::model::event::{Observer, Warning};
use crate::model::limits::Exact;
use crate::model::role::Role;
use crate::model::verdict::Status;
use crate::run::Solver;
use crate::store::Corpus;
use crate::toolchain::{self, Recipe, Sanitizers};

/// A misspelt name is compared with at most this many of the files beside it.
const MOST_NAMES_COMPARED: usize = 2000;

#[derive(Debug, Clone)]
pub(crate) enum Solutions {
    /// The problem's usual ones.
    Default,
    /// Each is a built-in solver's name, a source file or an executable.
    Named(Vec<PathBuf>),
    Command(String),
    /// All that the package has.
    OfPackage,
}

/// Who is judged on what, and how.
#[derive(Debug, Clone)]
pub(crate) struct Setup {
    pub(crate) problem: Option<PathBuf>,
    pub(crate) solutions: Solutions,
    pub(crate) language: Option<String>,
    pub(crate) sanitize: bool,
    pub(crate) exact: Exact,
    pub(crate) cold: bool,
    pub(crate) overrides: Overrides,
    pub(crate) corpus: Option<PathBuf>,
    pub(crate) uses_secret_tests: bool,
}

impl Setup {
    pub(crate) fn targets(&self, roles: &[Role], observer: &mut dyn Observer) -> Result<Vec<Target>> {
        if let Some(word) = &self.problem {
            return Ok(vec![self.target(word, roles, observer)?]);
        }
        if !matches!(self.solutions, Solutions::Default) || self.overrides.programs().next().is_some() {
            return Err(LoadError::ProblemIsMissing.into());
        }
        if folder::is_problem(Path::new(".")) {
            observer.warn(&Warning::FolderIsIgnored);
        }
        super::default_problems().iter().map(|word| self.target(word, roles, observer)).collect()
    }

    fn target(&self, word: &Path, roles: &[Role], observer: &mut dyn Observer) -> Result<Target> {
        let loaded = super::problem(
            word,
            Request {
                roles,
                overrides: &self.overrides,
                cold: self.cold,
                needs_time_limit: self.exact.time.is_none(),
                uses_secret_tests: self.uses_secret_tests,
            },
            observer,
        )?;
        let entries = self.entries(word, &loaded, observer)?;
        let Loaded { problem, home } = loaded;
        let has_judge = problem.checker.is_some() || problem.interactor.is_some();
        if roles.contains(&Role::Reference) && problem.references.is_empty() && !has_judge {
            observer.warn(&Warning::NothingChecksAnswers);
        }
        let corpus = home.corpus(&problem, self.corpus.as_deref());
        Ok(Target::new(problem, entries, corpus))
    }

    fn entries(&self, word: &Path, loaded: &Loaded, observer: &mut dyn Observer) -> Result<Vec<Entry>> {
        let mut paths = match &self.solutions {
            Solutions::Default => loaded.home.default_solutions.clone()?,
            Solutions::Named(paths) => paths.clone(),
            Solutions::Command(line) => {
                return Ok(vec![
                    Solver::program(line, toolchain::command(line, &self.recipe(loaded))?).into(),
                ]);
            }
            Solutions::OfPackage => return self.entries_of_package(word, loaded, observer),
        };
        let mut seen = std::collections::HashSet::new();
        paths.retain(|path| seen.insert(path.clone()));
        paths.iter().map(|path| self.entry(path, loaded, observer)).collect()
    }

    fn recipe(&self, Loaded { problem, home }: &Loaded) -> Recipe {
        Recipe {
            language: self.language.clone(),
            sanitizers: self.sanitize.then_some(Sanitizers::Halting),
            limits: problem.limits,
            // A package's limits leave no room for what sanitizers cost.
            exact: if self.sanitize { self.exact } else { self.exact.or(home.exact) },
            files: home.files.clone(),
            may_ignore_files: false,
            preprocessor: self.overrides.preprocessor.clone(),
            cold: self.cold,
        }
    }

    fn entry(&self, path: &Path, loaded: &Loaded, observer: &mut dyn Observer) -> Result<Entry> {
        let Loaded { problem, home } = loaded;
        let name = path.display().to_string();
        if let Some(function) = home.functions.solver(&name, self.exact.over(problem.limits)) {
            return Ok(function.into());
        }
        if !path.exists() {
            return Err(LoadError::NoSuchSolution { advice: advice_for_missing(path, home), name }.into());
        }
        let DeclaredSolution { program, declared } = home.solution_at(path);
        let solution = program.build(self.recipe(loaded), observer)?;
        let screening = self.screening(&program, &solution, loaded);
        Ok(Entry { solution, declared, is_peer: false, screening })
    }

    /// Nothing is built yet, since most faults are found before any case runs under sanitizers.
    fn screening(&self, program: &ProgramSpec, solution: &Solver, loaded: &Loaded) -> Option<Screening> {
        let build = |sanitizers: Sanitizers| {
            let (limits, exact) = (solution.limits, Exact::default());
            lazy(program, Recipe { sanitizers: Some(sanitizers), limits, exact, ..self.recipe(loaded) })
        };
        let applies = solution.could_sanitize() && loaded.problem.interactor.is_none();
        applies.then(|| Screening::new(build(Sanitizers::Reporting), build(Sanitizers::Zeroing)))
    }

    /// One that cannot be built is named and left out.
    fn entries_of_package(
        &self,
        word: &Path,
        loaded: &Loaded,
        observer: &mut dyn Observer,
    ) -> Result<Vec<Entry>> {
        let mut entries = Vec::new();
        for DeclaredSolution { program, declared } in &loaded.home.solutions {
            let is_peer = *declared == Some(Status::Accepted) && self.overrides.reference.is_none();
            match program.build(self.recipe(loaded), observer) {
                Ok(solution) => {
                    // A build for each of a package's accepted solutions would take longer than the search.
                    let screening = if is_peer { None } else { self.screening(program, &solution, loaded) };
                    entries.push(Entry { solution, declared: *declared, is_peer, screening });
                }
                Err(error) if error.is_interrupt() => return Err(error),
                Err(cause) => observer
                    .warn(&Warning::Unusable { part: format!("the solution {}", program.name()), cause }),
            }
        }
        if entries.is_empty() {
            return Err(LoadError::NothingToAudit(word.to_owned()).into());
        }
        Ok(entries)
    }
}

fn advice_for_missing(path: &Path, home: &Home) -> SolutionAdvice {
    let name = path.display().to_string();
    if let Some(in_problem) = home.folder.as_ref().map(|folder| folder.join(path))
        && in_problem.is_file()
    {
        return SolutionAdvice::Meant(in_problem.display().to_string());
    }
    let folder = path.parent().unwrap_or(Path::new(""));
    let entries = std::fs::read_dir(Path::new(".").join(folder)).into_iter().flatten().flatten();
    let neighbours = entries.take(MOST_NAMES_COMPARED).map(|entry| folder.join(entry.file_name()));
    let files: Vec<String> =
        neighbours.filter(|path| path.is_file()).map(|path| path.display().to_string()).collect();
    let functions = home.functions.names();
    match nearest(&name, files.iter().map(String::as_str).chain(functions.iter().copied())) {
        Some(meant) => SolutionAdvice::Meant(meant.to_owned()),
        None if name.contains(' ') => SolutionAdvice::UseCommand,
        None if functions.is_empty() => SolutionAdvice::None,
        None => SolutionAdvice::Functions(functions),
    }
}

/// For the library, which judges a function of its caller's and builds nothing.
pub(crate) fn target_for_function(
    problem: &str,
    corpus: &Path,
    function: impl Fn(&[u8]) -> String + Send + Sync + 'static,
) -> Result<Target> {
    let problem = builtin::require(problem)?.problem();
    let solution = Solver::function("the function", problem.limits, move |input| Ok(function(input)));
    let corpus = Corpus::shared(corpus, &problem.name);
    Ok(Target::new(problem, vec![solution.into()], corpus))
}
