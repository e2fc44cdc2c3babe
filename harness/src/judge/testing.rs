//! Judges for unit tests, made of fake solvers.

use std::sync::Arc;

use super::Judge;
use crate::model::limits::Limits;
use crate::problem::{Problem, Reference};
use crate::run::fake::Fake;

/// The references come from the most trusted to the fastest.
pub(crate) fn problem(references: &[&Fake]) -> Problem {
    let mut problem = Problem::new("problem", "problem", Limits::USUAL);
    problem.references = references.iter().map(|fake| Reference::always(Arc::clone(&fake.solver))).collect();
    problem
}

pub(crate) fn judge(solution: &Fake, references: &[&Fake]) -> Judge {
    Judge::new(Arc::new(problem(references)), Arc::clone(&solution.solver))
}
