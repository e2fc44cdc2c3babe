//! Where smaller inputs come from, by what the problem has: a description, a validator, or only a generator.

use std::sync::Arc;

use generator::{CaseSeed, Effort, Pass};

use super::choices::{self, Edits};
use crate::judge::Judge;
use crate::model::error::Result;
use crate::model::mix::generator_seed;
use crate::problem::{Backwards, Problem};
use crate::run::{Mode, Pool, Worker};

/// About a second of a warm generator.
const REGENERATED_CASES: usize = 2000;
/// A larger draw takes many runs of the validator.
const MOST_DRAWN_SIZE: u64 = 12;
/// Even a small draw costs this many runs of a generator, so it takes only that share of its turns.
const DRAWN_ONE_IN: usize = 16;

pub(super) enum Proposals {
    Listed(Pass),
    /// Edits of the values that the validator reads.
    Edited(Edits),
    /// The cases of these seeds.
    Seeded {
        problem: Arc<Problem>,
        seeds: Vec<CaseSeed>,
    },
    /// Cases of these families, of sizes up to `size`.
    Generated {
        problem: Arc<Problem>,
        families: Vec<String>,
        size: u32,
    },
}

impl Proposals {
    pub(super) fn effort(&self) -> Effort {
        match self {
            Self::Listed(pass) => pass.effort(),
            Self::Edited(edits) => edits.effort,
            Self::Seeded { .. } => Effort::Cut,
            Self::Generated { .. } => Effort::Escape,
        }
    }

    pub(super) fn count(&self) -> usize {
        match self {
            Self::Listed(pass) => pass.count(),
            Self::Edited(edits) => edits.count(),
            Self::Seeded { seeds, .. } => seeds.len(),
            Self::Generated { families, .. } if families.is_empty() => 0,
            Self::Generated { .. } => REGENERATED_CASES,
        }
    }

    pub(super) fn propose(&self, worker: &mut Worker, index: usize) -> Result<Option<Vec<u8>>> {
        let (problem, families, size) = match self {
            Self::Listed(pass) => return Ok(pass.propose(index)),
            Self::Edited(edits) => return edits.propose(worker, index),
            Self::Seeded { problem, seeds } => {
                return problem.try_generate(worker, &seeds[index], Mode::Warm);
            }
            Self::Generated { problem, families, size } => (problem, families, u64::from(*size)),
        };
        // Sizes rise with the square of the index, so that most tries are small.
        let size = 1 + size * (index as u64).pow(2) / (REGENERATED_CASES as u64).pow(2);
        let family = families[index % families.len()].clone();
        if family == Backwards::FAMILY && !(index / families.len()).is_multiple_of(DRAWN_ONE_IN) {
            return Ok(None);
        }
        let size = if family == Backwards::FAMILY { size.min(MOST_DRAWN_SIZE) } else { size };
        let seed = CaseSeed { family, size: size as u32, n: generator_seed(index as u64) };
        problem.try_generate(worker, &seed, Mode::Warm)
    }
}

/// Without a description or a validator, no edit of an input is known to be valid.
pub(super) fn can_edit(problem: &Problem) -> bool {
    !problem.lacks_a_validator && (problem.inputs.is_some() || !problem.validators.is_empty())
}

pub(super) fn passes(pool: &mut Pool, judge: &Judge, input: &Arc<[u8]>) -> Result<Vec<Arc<Proposals>>> {
    let problem = &judge.problem;
    if !can_edit(problem) {
        return Ok(Vec::new());
    }
    let listed = match &problem.inputs {
        Some(inputs) => inputs.passes(input),
        None => generator::cuts(input),
    };
    let mut edited = Vec::new();
    if let (Some(backwards), None) = (problem.backwards.clone(), &problem.inputs) {
        let input = Arc::clone(input);
        edited = pool.alone(move |worker| choices::passes(&backwards, worker, &input))?;
    }
    // Both lists go from coarse to fine, so they take turns.
    let mut edited = edited.into_iter().map(Proposals::Edited);
    let mut passes = Vec::new();
    for pass in listed {
        passes.extend(edited.next());
        passes.push(Proposals::Listed(pass));
    }
    Ok(passes.into_iter().chain(edited).map(Arc::new).collect())
}

pub(super) fn every_smaller(judge: &Judge, input: &[u8]) -> Option<Proposals> {
    if judge.problem.lacks_a_validator {
        return None;
    }
    judge.problem.inputs.as_ref()?.every_smaller(input).map(Proposals::Listed)
}

pub(super) fn regenerated(judge: &Judge, size: u32) -> Proposals {
    let problem = Arc::clone(&judge.problem);
    let mut families: Vec<String> =
        problem.generators.iter().map(|generator| generator.name.clone()).collect();
    if problem.inputs.is_none() && problem.derived_with(Backwards::FAMILY).is_some() {
        families.push(Backwards::FAMILY.to_owned());
    }
    Proposals::Generated { problem, families, size }
}
