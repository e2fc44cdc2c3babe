//! Where smaller inputs come from, by what the problem has: a description, a validator, or only a generator.

use std::sync::Arc;

use generator::{CaseSeed, Effort, Pass};

use crate::judge::{Judge, Origin};
use crate::model::error::Result;
use crate::model::mix::generator_seed;
use crate::problem::Problem;
use crate::run::{Mode, Worker};

/// About a second of a warm generator.
const REGENERATED_CASES: usize = 2000;

pub(super) enum Proposals {
    Listed(Pass),
    /// Cases of the user's generators, of sizes up to `size`.
    Generated {
        problem: Arc<Problem>,
        size: u32,
    },
}

impl Proposals {
    pub(super) fn effort(&self) -> Effort {
        match self {
            Self::Listed(pass) => pass.effort(),
            Self::Generated { .. } => Effort::Escape,
        }
    }

    pub(super) fn count(&self) -> usize {
        match self {
            Self::Listed(pass) => pass.count(),
            Self::Generated { problem, .. } if problem.generators.is_empty() => 0,
            Self::Generated { .. } => REGENERATED_CASES,
        }
    }

    pub(super) fn propose(&self, worker: &mut Worker, index: usize) -> Result<Option<Vec<u8>>> {
        let (problem, size) = match self {
            Self::Listed(pass) => return Ok(pass.propose(index)),
            Self::Generated { problem, size } => (problem, u64::from(*size)),
        };
        // Sizes rise with the square of the index, so that most tries are small.
        let size = 1 + size * (index as u64).pow(2) / (REGENERATED_CASES as u64).pow(2);
        let family = problem.generators[index % problem.generators.len()].name.clone();
        problem
            .generate(
                worker,
                &CaseSeed { family, size: size as u32, n: generator_seed(index as u64) },
                Mode::Warm,
            )
            .map(Some)
    }
}

/// Without a description or a validator no edit of an input is known to be valid, so there are none.
pub(super) fn passes(judge: &Judge, input: &[u8]) -> Vec<Arc<Proposals>> {
    if judge.problem.lacks_a_validator {
        return Vec::new();
    }
    let passes = match &judge.problem.inputs {
        Some(inputs) => inputs.passes(input),
        None if !judge.problem.validators.is_empty() => generator::cuts(input),
        None => Vec::new(),
    };
    passes.into_iter().map(|pass| Arc::new(Proposals::Listed(pass))).collect()
}

pub(super) fn every_smaller(judge: &Judge, input: &[u8]) -> Option<Proposals> {
    judge.problem.inputs.as_ref()?.every_smaller(input).map(Proposals::Listed)
}

pub(super) fn regenerated(judge: &Judge, origin: &Origin) -> Proposals {
    let size = origin.seed().map_or(judge.problem.sizing(None).max, |seed| seed.size);
    Proposals::Generated { problem: Arc::clone(&judge.problem), size }
}
