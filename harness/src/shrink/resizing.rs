//! Generates the finding's own family again at smaller sizes, and finds the least size that fails by bisection.
//!
//! That keeps a shape which cuts would break, and it needs neither a description nor a validator.

use std::sync::Arc;

use generator::{CaseSeed, Kind, Load};

use super::Shrinker;
use super::proposals::Proposals;
use crate::model::error::Result;
use crate::problem::Problem;

/// Smaller cases are cheaper, so a size gets more seeds the further it is below one that fails.
const MOST_SEEDS: u32 = 4;
/// Where cuts can do the rest, bisection ends with sizes within one part in so many of each other.
const CLOSE_ONE_IN: u32 = 8;

impl Shrinker<'_> {
    /// With `is_exact`, it goes on to neighbouring sizes.
    pub(super) fn resize(&mut self, is_exact: bool) -> Result<()> {
        let problem = &self.judge.problem;
        let Some(seed) = self.origin.seed() else { return Ok(()) };
        let Some(least) = least_size(problem, &seed.family) else { return Ok(()) };
        let mut passing = least.saturating_sub(1);
        let mut failing = self.failing_size();
        while passing + 1 < failing && (is_exact || failing - passing > failing / CLOSE_ONE_IN) {
            let size = middle(passing, failing);
            let seeds = siblings(seed, size, (failing / size).min(MOST_SEEDS));
            let pass = Proposals::Seeded { problem: Arc::clone(problem), seeds };
            if self.adopt_first(Arc::new(pass), 0)?.is_some() {
                self.resized = Some((Arc::clone(&self.best.input), size));
                failing = size;
            } else {
                passing = size;
            }
        }
        Ok(())
    }

    /// A SIZE that is known to give a failing input.
    pub(super) fn failing_size(&self) -> u32 {
        let problem = &self.judge.problem;
        let first = self.origin.seed().map_or(problem.sizing(None).max, |seed| seed.size);
        let measured = problem.generating_description().map(|inputs| inputs.measure(&self.best.input).size);
        // After a fallback, the best input may be larger again than the last one that was generated.
        let resized = self.resized.as_ref().filter(|(input, _)| input.len() >= self.best.input.len());
        measured.or(resized.map(|&(_, size)| size)).map_or(first, |size| size.min(first))
    }
}

/// Nothing, if the family's cases do not follow a size.
fn least_size(problem: &Problem, family: &str) -> Option<u32> {
    if let Some(derived) = problem.derived_with(family) {
        return Some(derived.sizing().min);
    }
    let follows_size = match problem.generators.iter().find(|generator| generator.name == family) {
        Some(generator) => generator.takes_size(),
        None => problem.families().iter().any(|own| own.name == family && own.kind != Kind::Exhaustive),
    };
    follows_size.then(|| problem.sizing(None).min)
}

/// The order of magnitude is found first, which takes few runs and cheap ones.
fn middle(passing: u32, failing: u32) -> u32 {
    let geometric = (u64::from(passing.max(1)) * u64::from(failing)).isqrt() as u32;
    geometric.clamp(passing + 1, failing - 1)
}

/// The seed at another size, and then others with its load.
fn siblings(seed: &CaseSeed, size: u32, count: u32) -> Vec<CaseSeed> {
    let others = (1..count).map(|serial| Load::of(seed.n).stamp(serial.into()));
    [seed.n].into_iter().chain(others).map(|n| CaseSeed { family: seed.family.clone(), size, n }).collect()
}
