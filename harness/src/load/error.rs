//! Why a problem or a solution could not be found or read.

use std::path::{Path, PathBuf};

use generator::InputError;

use super::builtin;
use crate::model::error::{Cause, Class, nearest};
use crate::model::show;

/// A longer line of a description is cut in a message.
const LINE_WIDTH: usize = 200;

#[derive(Debug, thiserror::Error)]
pub(super) enum LoadError {
    #[error("name the problem too: {}, or a problem folder", built_in_names())]
    ProblemIsMissing,
    #[error("{0} is built in, and takes no --fmt; name a problem folder in its place")]
    DescribedAlready(&'static str),
    #[error("there is no problem {0:?}; that is a file, and the problem comes first: {names}, a folder such as ., or a source with its problem beside it", names = built_in_names())]
    ProblemIsAFile(PathBuf),
    #[error("{} serves a solution, and the solution comes first; its other files are found by their names", .0.display())]
    RoleComesFirst(PathBuf),
    #[error("there is no problem {name:?}; did you mean {meant:?}?")]
    ProblemIsMisspelt { name: String, meant: &'static str },
    #[error("there is no problem {0:?}; name a source file, a folder, or one of {names}", names = built_in_names())]
    NoSuchProblem(String),
    #[error(
        "explain draws only the built-in problems ({}), and {} is not one of them; the problem comes first",
        built_in_names(), .0.display()
    )]
    CannotExplain(PathBuf),

    #[error("name the solution to judge; the folder {} has no sol.*", .0.display())]
    SolutionIsMissing(PathBuf),
    #[error("{} is no package with solutions that can be run, so there is nothing to audit; `banrye fuzz` takes several solutions", .0.display())]
    NothingToAudit(PathBuf),
    #[error(
        "{0} has no accepted solution that can be used, and its checker needs answers; name one with --ref"
    )]
    ReferenceIsMissing(String),
    #[error("there is no file or solver {name:?}{advice}")]
    NoSuchSolution { name: String, advice: SolutionAdvice },

    #[error("both {} and {} could be meant; rename one", .0.display(), .1.display())]
    Ambiguous(PathBuf, PathBuf),
    #[error("problem.toml: [generators.{0}] has no `file`, and there is no gen.*")]
    GeneratorHasNoFile(String),
    #[error("problem.toml: the family {0:?} may have only letters, digits and _")]
    BadFamilyName(String),
    #[error("generator arguments {arguments:?}: {cause}")]
    BadGeneratorArguments { arguments: String, cause: shell_words::ParseError },
    #[error("{}: {error}\n    {line}\n    {:>column$}", .path.display(), "^", column = .error.column.min(LINE_WIDTH))]
    BadDescription { path: PathBuf, error: InputError, line: String },
}

#[derive(Debug, thiserror::Error)]
pub(super) enum SolutionAdvice {
    #[error("; did you mean {0:?}?")]
    Meant(String),
    #[error("; for a command line, use --cmd")]
    UseCommand,
    #[error("; the built-in solvers are {}", .0.join(", "))]
    Functions(Vec<&'static str>),
    #[error("")]
    None,
}

impl Cause for LoadError {
    fn class(&self) -> Class {
        Class::Start
    }
}

fn built_in_names() -> String {
    builtin::names().collect::<Vec<&str>>().join(", ")
}

impl LoadError {
    pub(super) fn no_such_problem(word: &Path) -> Self {
        if word.is_file() {
            return Self::ProblemIsAFile(word.to_owned());
        }
        let name = word.display().to_string();
        match nearest(&name, builtin::names_and_numbers()) {
            Some(meant) => Self::ProblemIsMisspelt { name, meant },
            None => Self::NoSuchProblem(name),
        }
    }

    /// With the line of `text` that the error points into.
    pub(super) fn bad_description(path: &Path, text: &str, error: InputError) -> Self {
        let line = text.lines().nth(error.line - 1).unwrap_or_default().replace('\t', " ");
        Self::BadDescription { path: path.to_owned(), error, line: show::excerpt(&line, 1, LINE_WIDTH) }
    }
}
