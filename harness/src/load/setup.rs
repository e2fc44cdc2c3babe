//! From what the user named to the targets of a campaign: the problems, each with the solutions to judge on it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::error::SolutionAdvice;
use super::{Home, LoadError, Loaded, Overrides, Request, builtin, folder};
use crate::judge::Target;
use crate::model::error::{Result, nearest};
use crate::model::event::{Observer, Warning};
use crate::model::limits::Exact;
use crate::model::role::Role;
use crate::run::Solver;
use crate::store::Corpus;
use crate::toolchain::{self, Recipe};

/// A misspelt name is compared with at most this many of the files beside it.
const MOST_NAMES_COMPARED: usize = 2000;

#[derive(Debug, Clone)]
pub(crate) enum Solution {
    /// A built-in solver's name, a source file or an executable.
    Named(PathBuf),
    Command(String),
}

/// Who is judged on what, and how.
#[derive(Debug, Clone)]
pub(crate) struct Setup {
    pub(crate) problem: Option<PathBuf>,
    pub(crate) solution: Option<Solution>,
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
        if self.solution.is_some() || self.overrides.programs().next().is_some() {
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
        let solutions: Vec<Solution> = match &self.solution {
            Some(solution) => vec![solution.clone()],
            None => loaded.home.default_solutions.clone()?.into_iter().map(Solution::Named).collect(),
        };
        let solvers = solutions
            .iter()
            .map(|solution| self.solver(solution, &loaded, observer))
            .collect::<Result<_>>()?;
        let Loaded { problem, home } = loaded;
        if roles.contains(&Role::Reference) && problem.references.is_empty() && problem.checker.is_none() {
            observer.warn(&Warning::NothingChecksAnswers);
        }
        let corpus = home.corpus(&problem, self.corpus.as_deref());
        Ok(Target::new(problem, solvers, corpus))
    }

    fn solver(
        &self,
        solution: &Solution,
        Loaded { problem, home }: &Loaded,
        observer: &mut dyn Observer,
    ) -> Result<Arc<Solver>> {
        let recipe = Recipe {
            language: self.language.clone(),
            sanitize: self.sanitize,
            limits: problem.limits,
            exact: self.exact.or(home.exact),
            files: home.files.clone(),
            may_ignore_files: false,
            preprocessor: self.overrides.preprocessor.clone(),
            cold: self.cold,
        };
        let path = match solution {
            Solution::Command(line) => return Ok(Solver::program(line, toolchain::command(line, &recipe)?)),
            Solution::Named(path) => path,
        };
        let name = path.display().to_string();
        if let Some(function) = home.functions.solver(&name, self.exact.over(problem.limits)) {
            Ok(function)
        } else if path.exists() {
            home.solution_at(path).program.build(recipe, observer)
        } else {
            Err(LoadError::NoSuchSolution { advice: advice_for_missing(path, home), name }.into())
        }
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
    Ok(Target::new(problem, vec![solution], corpus))
}
