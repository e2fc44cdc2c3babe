//! Turns what the user names, a source file, an executable or a command, into a program that can be run.

mod advice;
mod bundle;
mod cache;
mod compile;
mod debugger;
mod dependencies;
mod error;
mod from_source;
mod given_headers;
mod headers;
mod java;
mod judge_s_paths;
mod languages;
mod memo;
mod modules;
mod prebuilt;
mod python;
mod record;
mod runners;
mod sanitizers;
mod snapshot;
mod source;
mod staging;
mod template;
mod tool;
mod variables;
mod warnings;

use std::path::Path;

pub(crate) use bundle::Bundle;
pub(crate) use cache::keep_in_cache;
pub(crate) use debugger::{Halt, debug_command};
use error::BuildError;
pub(crate) use given_headers::header_folders;
pub(crate) use headers::{MIRROR, Preprocessor};
use languages::Language;
pub(crate) use languages::{Languages, USER_S_TABLE};
pub(crate) use memo::Memo;
pub(crate) use prebuilt::command;
pub(crate) use python::PythonRule;
pub(crate) use sanitizers::Sanitizers;
use source::Source;
pub(crate) use warnings::telling_warnings;

use crate::model::error::{AnyError, Result, cannot_read};
use crate::model::event::Observer;
use crate::model::limits::{Exact, Limits};
use crate::os;
use crate::run::{Files, Program};

/// How one program is to be built and run.
#[derive(Debug, Clone)]
pub(crate) struct Recipe {
    /// The language, if not the one that the file's name suggests.
    pub(crate) language: Option<String>,
    pub(crate) sanitizers: Option<Sanitizers>,
    /// The limits before the language's bonus.
    pub(crate) limits: Limits,
    pub(crate) exact: Exact,
    pub(crate) files: Files,
    /// Whether it may answer on standard output, although `files` names an output.
    pub(crate) may_ignore_files: bool,
    pub(crate) preprocessor: Preprocessor,
    pub(crate) cold: bool,
}

impl Recipe {
    pub(crate) fn plain(limits: Limits, cold: bool) -> Self {
        Self {
            language: None,
            sanitizers: None,
            limits,
            exact: Exact::default(),
            files: Files::default(),
            may_ignore_files: false,
            preprocessor: Preprocessor::default(),
            cold,
        }
    }
}

/// Whether the file's name says that a compiler builds it.
pub(crate) fn is_compiled(path: &Path) -> bool {
    Languages::load().is_ok_and(|languages| languages.by_extension(path).is_some_and(Language::has_compiler))
}

/// Whether a compiler has refused the source, and would again.
pub(crate) fn is_refusal(error: &AnyError) -> bool {
    matches!(error.cause(), Some(BuildError::DoesNotCompile { .. }))
}

/// A source file or an executable.
pub(crate) fn file(path: &Path, recipe: &Recipe, observer: &mut dyn Observer) -> Result<Program> {
    let metadata = std::fs::metadata(path).map_err(|error| cannot_read(path, error))?;
    if let Some(advice) = advice::for_cargo_project(path) {
        return Err(BuildError::CargoProject { path: path.to_owned(), advice }.into());
    }
    if !metadata.is_file() {
        return Err(BuildError::NotAFile(path.to_owned()).into());
    }
    let languages = Languages::load()?;
    if recipe.language.is_some() || languages.claims(path) {
        let source = Source::read(path)?;
        let language = languages.choose(recipe.language.as_deref(), &source)?;
        from_source::build(&source, language, recipe, observer)
    } else if os::files::is_executable(path) {
        prebuilt::executable(path, recipe)
    } else {
        let advice = advice::for_unknown_language(path);
        Err(BuildError::NotAProgram { path: path.to_owned(), extensions: languages.extensions(), advice }
            .into())
    }
}
