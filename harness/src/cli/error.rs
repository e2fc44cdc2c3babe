//! Command lines that parse, and still cannot be meant.

use std::path::PathBuf;

use crate::model::error::{Cause, Class};
use crate::model::naming::Naming;

#[derive(Debug, thiserror::Error)]
pub(super) enum CommandError {
    #[error("--cmd stands in for SOLUTION; give only one of them")]
    TwoSolutions,
    #[error(
        "{0} is no seed; the order is replay PROBLEM SEED SOLUTION, or replay SOLUTION SEED among loose files"
    )]
    SourceForSeed(String),
    #[error("{} is no input; the order is shrink PROBLEM SOLUTION FILE", .0.display())]
    SourceForInput(PathBuf),
    #[error("there is no corpus at {}", .0.display())]
    NoCorpus(PathBuf),
    #[error("{0} has no reference, such as {brute}; name a program with --solver", brute = .1.program("brute"))]
    NoReference(String, Naming),
    #[error("name the solution too; the order is shrink PROBLEM SOLUTION FILE")]
    NothingToShrinkFor,
    #[error("{} exists already, and nothing was written", .0.display())]
    AlreadyExists(PathBuf),
    #[error("cannot find banrye's own file: {0}")]
    NoOwnFile(std::io::Error),
    #[error("{solver} refuses a valid input: {cause}")]
    SolverRefuses { solver: String, cause: String },
}

impl Cause for CommandError {
    fn class(&self) -> Class {
        match self {
            Self::SolverRefuses { .. } => Class::Untrusted,
            _ => Class::Start,
        }
    }
}
