//! Why a part of a package cannot be used.

use std::path::PathBuf;

use crate::model::error::{Cause, Class};
use crate::toolchain::USER_S_TABLE;

#[derive(Debug, thiserror::Error)]
pub(super) enum PartError {
    #[error("there is no file {}", .0.display())]
    Missing(PathBuf),
    #[error("banrye knows no language for {}; one can be added in {USER_S_TABLE}", .0.display())]
    UnknownLanguage(PathBuf),
    #[error("it is written in Python 2, and may give other answers under Python 3")]
    OldPython,
    #[error("it is only a function, and must be linked with the package's grader")]
    NeedsGrader,
    #[error(
        "the package's {role} cannot be used: {cause}\nnothing is judged without it; name another with --{role}"
    )]
    Needed { role: &'static str, cause: String },
    #[error(
        "{} says that several outputs can be right, and there is no checker.cpp, so a right solution could be \
         accused; name a checker with --checker, or a comparison with --compare",
        .0.display()
    )]
    NoChecker(PathBuf),
    #[error("the input is not in the package, and no generator that can be used prints it")]
    NoInput,
    #[error("the problem is outputOnly, and banrye judges solutions only on an input")]
    OutputOnly,
    #[error("only the testset {0:?} is read")]
    OtherTestset(String),
    #[error(
        "at most {0} generators that vary with a seed are built for the search; all still make their tests"
    )]
    NoFamily(usize),
    #[error("with no validator, nothing shows that a changed command line prints a valid input")]
    NothingValidates,
}

impl Cause for PartError {
    fn class(&self) -> Class {
        Class::Start
    }
}
