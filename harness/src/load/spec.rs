//! A problem as its files state it, before anything is built.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::files::inside;
use super::{Title, builtin};
use crate::model::error::Result;
use crate::model::limits::{Exact, Limits};
use crate::model::role::Role;
use crate::problem::{CheckerStyle, Problem, Solve};
use crate::run::Solver;
use crate::store::Corpus;

/// A role's file, if the problem has one. An error here counts only if the role is needed and no flag replaces it.
pub(super) type RoleFile = Result<Option<PathBuf>>;

pub(super) struct Spec {
    /// With everything that needs no build.
    pub(super) problem: Problem,
    pub(super) home: Home,
    pub(super) reference: RoleFile,
    pub(super) checker: RoleFile,
    pub(super) checker_style: Option<CheckerStyle>,
    pub(super) validator: RoleFile,
    pub(super) generators: Result<Vec<GeneratorSpec>>,
    /// For each generator that has none of its own.
    pub(super) generator_arguments: Option<String>,
    pub(super) role_limits: BTreeMap<Role, Exact>,
}

pub(super) struct GeneratorSpec {
    /// Its family's name.
    pub(super) name: String,
    pub(super) file: PathBuf,
    pub(super) arguments: Option<String>,
}

impl GeneratorSpec {
    /// A problem's only generator.
    pub(super) fn sole(file: PathBuf) -> Self {
        Self { name: Role::Generator.flag().to_owned(), file, arguments: None }
    }
}

impl Spec {
    pub(super) fn without_programs(problem: Problem, home: Home) -> Self {
        Self {
            problem,
            home,
            reference: Ok(None),
            checker: Ok(None),
            checker_style: None,
            validator: Ok(None),
            generators: Ok(Vec::new()),
            generator_arguments: None,
            role_limits: BTreeMap::new(),
        }
    }
}

/// What comes with a problem and plays no part in judging: where it lies, and what can be judged on it.
pub(crate) struct Home {
    pub(super) folder: Option<PathBuf>,
    pub(crate) title: Option<Title>,
    pub(crate) functions: Functions,
    /// What is judged if no solution is named: files, or names of `functions`.
    pub(super) default_solutions: Result<Vec<PathBuf>>,
}

impl Home {
    /// `root` is the user's choice, if there is one.
    pub(crate) fn corpus(&self, problem: &Problem, root: Option<&Path>) -> Corpus {
        let usual = Path::new(Corpus::USUAL_ROOT);
        match (root, &self.folder) {
            // A command on a built-in problem, run in this folder, saves its cases under the same root.
            (None, Some(folder)) => {
                Corpus::private(&inside(folder, usual), &problem.name, |name| builtin::find(name).is_some())
            }
            _ => Corpus::shared(root.unwrap_or(usual), &problem.name),
        }
    }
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
