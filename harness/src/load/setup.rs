//! From what the user named to the targets of a campaign: the problems, each with the solutions to judge on it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::ahead::Order;
use super::assemble::assemble;
use super::builder::lazy;
use super::error::SolutionAdvice;
use super::names::Purpose;
use super::spec::{DeclaredSolution, ProgramSpec, Spec};
use super::{Home, LoadError, Loaded, Overrides, Request, builtin, folder};
use crate::judge::{Entry, Screening, Target};
use crate::model::error::{Result, nearest};
use crate::model::event::{Note, Observer, Warning};
use crate::model::limits::Exact;
use crate::model::role::Role;
use crate::model::verdict::Status;
use crate::problem::Problem;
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
    /// Whether the command judges the problem's tests, and any number of solutions. The others judge one.
    pub(crate) starts_with_tests: bool,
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
        let spec = super::read(word, &self.overrides)?;
        let has_only_samples = self.starts_with_tests && spec.has_only_samples(&self.overrides);
        let request = Request {
            roles,
            overrides: &self.overrides,
            cold: self.cold,
            needs_time_limit: self.exact.time.is_none(),
            uses_secret_tests: self.uses_secret_tests,
        };
        let solutions = self.orders(&spec)?;
        let loaded = assemble(spec, request, solutions, observer)?;
        let entries = self.entries(word, &loaded, observer)?;
        let Loaded { problem, home, .. } = loaded;
        let has_judge = problem.checker.is_some() || problem.interactor.is_some();
        if has_only_samples {
            // A search says this itself, when it finds nothing to do.
            if home.loose_solution.is_some() && !roles.contains(&Role::Generator) {
                observer.note(Note::OnlySamples(&problem.naming));
            }
        } else if roles.contains(&Role::Reference) && problem.references.is_empty() && !has_judge {
            observer.warn(&Warning::NothingChecksAnswers(problem.naming.clone()));
        }
        let corpus = home.corpus(&problem, self.corpus.as_deref());
        Ok(Target::new(problem, entries, corpus))
    }

    /// The solutions that can be compiled before the problem is ready.
    fn orders(&self, Spec { problem, home, .. }: &Spec) -> Result<Vec<Order>> {
        if let (Some(file), Solutions::Named(paths)) = (&home.loose_solution, &self.solutions) {
            if paths.iter().any(|path| path.is_dir() || builtin::named_by(path).is_some()) {
                return Err(LoadError::ProblemIsAFile(file.clone()).into());
            }
            if !matches!(Purpose::of(file), Purpose::Solves(_)) {
                return Err(LoadError::RoleComesFirst(file.clone()).into());
            }
        }
        let programs: Vec<ProgramSpec> = match &self.solutions {
            Solutions::OfPackage => home.solutions.iter().map(|solution| solution.program.clone()).collect(),
            _ => self
                .paths(home)
                .unwrap_or_default()
                .iter()
                .map(|path| home.solution_at(path).program)
                .collect(),
        };
        Ok(programs.into_iter().map(|program| (program, self.recipe(problem, home))).collect())
    }

    /// The files and the built-in solvers to judge, each once.
    fn paths(&self, home: &Home) -> Result<Vec<PathBuf>> {
        let loose = Vec::from_iter(home.loose_solution.clone());
        let mut paths = match &self.solutions {
            Solutions::Default if loose.is_empty() => home.default_solutions.clone()?,
            Solutions::Default => loose,
            Solutions::Named(paths) if self.starts_with_tests && !loose.is_empty() => {
                // A shell loop is given the brute force and the generator too, and they are no solutions.
                let solutions = paths.iter().filter(|path| matches!(Purpose::of(path), Purpose::Solves(_)));
                loose.iter().chain(solutions).cloned().collect()
            }
            Solutions::Named(paths) => paths.clone(),
            Solutions::Command(_) | Solutions::OfPackage => Vec::new(),
        };
        let mut seen = std::collections::HashSet::new();
        paths.retain(|path| seen.insert(path.clone()));
        Ok(paths)
    }

    fn entries(&self, word: &Path, loaded: &Loaded, observer: &mut dyn Observer) -> Result<Vec<Entry>> {
        match &self.solutions {
            Solutions::Command(line) => {
                let recipe = self.recipe(&loaded.problem, &loaded.home);
                Ok(vec![Solver::program(line, toolchain::command(line, &recipe)?).into()])
            }
            Solutions::OfPackage => self.entries_of_package(word, loaded, observer),
            Solutions::Default | Solutions::Named(_) => {
                self.paths(&loaded.home)?.iter().map(|path| self.entry(path, loaded, observer)).collect()
            }
        }
    }

    fn recipe(&self, problem: &Problem, home: &Home) -> Recipe {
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

    fn build(
        &self,
        program: &ProgramSpec,
        loaded: &Loaded,
        observer: &mut dyn Observer,
    ) -> Result<Arc<Solver>> {
        loaded.built.build(program, self.recipe(&loaded.problem, &loaded.home), observer)
    }

    fn entry(&self, path: &Path, loaded: &Loaded, observer: &mut dyn Observer) -> Result<Entry> {
        let Loaded { problem, home, .. } = loaded;
        let name = path.display().to_string();
        if let Some(function) = home.functions.solver(&name, self.exact.over(problem.limits)) {
            return Ok(function.into());
        }
        if !path.exists() {
            return Err(LoadError::NoSuchSolution { advice: advice_for_missing(path, home), name }.into());
        }
        let DeclaredSolution { program, declared } = home.solution_at(path);
        let solution = self.build(&program, loaded, observer)?;
        let screening = self.screening(&program, &solution, loaded);
        Ok(Entry { solution, declared, is_peer: false, screening })
    }

    /// Nothing is built yet, since most faults are found before any case runs under sanitizers.
    fn screening(&self, program: &ProgramSpec, solution: &Solver, loaded: &Loaded) -> Option<Screening> {
        let build = |sanitizers: Sanitizers| {
            let (limits, exact) = (solution.limits, Exact::default());
            lazy(
                program,
                Recipe {
                    sanitizers: Some(sanitizers),
                    limits,
                    exact,
                    ..self.recipe(&loaded.problem, &loaded.home)
                },
            )
        };
        solution
            .could_sanitize()
            .then(|| Screening::new(build(Sanitizers::Reporting), build(Sanitizers::Zeroing)))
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
            match self.build(program, loaded, observer) {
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
