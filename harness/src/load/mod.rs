//! Finds the problem that a word names, and builds its programs.
//!
//! That takes two steps. A reader turns files into a [`Spec`] and runs nothing; there is one for each kind of
//! problem, and [`read`] chooses among them. `assemble` then builds the programs, in the same way for all.

mod ahead;
mod assemble;
mod builder;
mod builtin;
mod changed;
mod clues;
mod config;
mod description;
mod drawn;
mod error;
mod files;
mod folder;
mod interactor;
mod loose;
mod names;
mod overrides;
mod package;
mod samples;
mod setup;
mod spec;
mod timing;

use std::path::{Path, PathBuf};

use ahead::Ahead;
pub(crate) use builtin::{Explainer, Title, explainer, functions_of, problem_of_corpus, story_of, unit_of};
use error::LoadError;
pub(crate) use folder::is_problem as is_problem_folder;
pub(crate) use loose::is_solution;
pub(crate) use overrides::Overrides;
pub(crate) use samples::Material;
pub(crate) use setup::{Setup, Solutions, target_for_function};
use spec::Spec;
pub(crate) use spec::{Functions, Home};

use crate::model::error::Result;
use crate::model::event::Observer;
use crate::model::role::Role;
use crate::os::files::real_path;
use crate::problem::Problem;
use crate::store::folder_of;

/// What to load of a problem.
#[derive(Clone, Copy)]
pub(crate) struct Request<'a> {
    /// Only these roles' programs are built.
    pub(crate) roles: &'a [Role],
    pub(crate) overrides: &'a Overrides,
    /// Whether every run is to be a new process.
    pub(crate) cold: bool,
    /// Whether a solution will run under the problem's own time limit, which may be costly to work out.
    pub(crate) needs_time_limit: bool,
    /// Whether a package's secret tests may be used.
    pub(crate) uses_secret_tests: bool,
}

pub(crate) struct Loaded {
    pub(crate) problem: Problem,
    pub(crate) home: Home,
    built: Ahead,
}

pub(crate) fn problem(word: &Path, request: Request, observer: &mut dyn Observer) -> Result<Loaded> {
    assemble::assemble(read(word, request.overrides)?, request, Vec::new(), observer)
}

fn read(word: &Path, overrides: &Overrides) -> Result<Spec> {
    let described_in = overrides.description.as_deref();
    described_in.map(description::require).transpose()?;
    if let Some(entry) = builtin::named_by(word) {
        return if described_in.is_some() {
            Err(LoadError::DescribedAlready(entry.name).into())
        } else {
            Ok(entry.spec())
        };
    }
    if loose::is_solution(word) {
        return loose::read(word, overrides);
    }
    if !word.is_dir() {
        return Err(LoadError::no_such_problem(word).into());
    }
    match package::read(word, overrides)? {
        Some(package) => description::put_in_package(package, overrides),
        None => folder::read(word, described_in),
    }
}

/// The problems that a command takes if none is named.
pub(crate) fn default_problems() -> Vec<PathBuf> {
    builtin::names().map(PathBuf::from).collect()
}

/// The word that names a folder's problem, which is not always the folder's bare name.
pub(crate) fn word_for_folder(folder: &Path) -> PathBuf {
    if builtin::named_by(folder).is_some() { Path::new(".").join(folder) } else { folder.to_owned() }
}

/// The word for the problem whose cases are in `root/name`, where that can be told.
pub(crate) fn word_for_corpus(root: &Path, name: &str) -> Option<PathBuf> {
    let around = folder_of(root);
    let is_named_after_it = real_path(around).is_ok_and(|real| real.ends_with(name));
    if is_named_after_it && folder::is_problem(around)
        || package::name_of(around).is_some_and(|own| own == name)
    {
        return Some(around.to_owned());
    }
    builtin::find(name).map(|entry| entry.name.into()).or_else(|| loose::solution_named(around, name))
}
