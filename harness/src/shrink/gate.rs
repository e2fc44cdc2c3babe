//! The test that every proposal must pass: it is valid, it is simpler, and it fails in the same way.

#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hasher};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::proposals::Proposals;
use crate::judge::{Answers, Asking, Counterexample, Failure, Flakiness, Judge, Trial};
use crate::model::error::{AnyError, Class, Result};
use crate::model::limits::Limits;
use crate::model::verdict::{FailureKind, Verdict};
use crate::problem::Problem;
use crate::run::{Mode, Worker};

/// Adopted inputs are kept to fall back on, and the last one is run again anyway.
const KEPT_OUTPUT_BYTES: usize = 64 << 10;
/// With this many expected failures, a flaky program shows one about nineteen times in twenty.
const EXPECTED_FLAKES: u32 = 3;
const MOST_ATTEMPTS: u32 = 30;

#[derive(Clone)]
pub(super) enum Tried {
    Rejected,
    /// It was stopped at a trial limit below the real one.
    CutShort,
    /// A reference, generator or checker failed on it.
    Unjudged(AnyError),
    Fails(Box<Counterexample>),
}

pub(super) struct Tested {
    /// Missing where the proposal was not worth a run.
    pub(super) input_hash: Option<u64>,
    pub(super) result: Tried,
}

/// The input to beat.
pub(super) struct Simplest {
    rank: Vec<u64>,
    input: Arc<[u8]>,
}

impl Simplest {
    pub(super) fn new(problem: &Problem, input: &Arc<[u8]>) -> Self {
        Self { rank: problem.rank(input), input: Arc::clone(input) }
    }

    /// The bytes break a tie of ranks.
    fn is_beaten_by(&self, problem: &Problem, input: &[u8]) -> bool {
        (&problem.rank(input), input) < (&self.rank, &*self.input)
    }
}

pub(super) struct Gate {
    judge: Arc<Judge>,
    wanted: FailureKind,
    pub(super) limits: Limits,
    asking: Asking,
    attempts: u32,
    /// By the input's hash. Many moves lead to the same input.
    turned_down: Mutex<HashMap<u64, Tried>>,
}

impl Gate {
    pub(super) fn new(judge: Arc<Judge>, failure: &Failure, limits: Limits) -> Self {
        let attempts = match failure.flakiness {
            Some(Flakiness { failed, runs }) => (EXPECTED_FLAKES * runs / failed.max(1)).min(MOST_ATTEMPTS),
            None => 1,
        };
        let asking = Asking::to_see(failure);
        Self { judge, wanted: failure.kind.clone(), limits, asking, attempts, turned_down: Mutex::default() }
    }

    fn turned_down(&self) -> MutexGuard<'_, HashMap<u64, Tried>> {
        self.turned_down.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn test(
        &self,
        worker: &mut Worker,
        pass: &Proposals,
        index: usize,
        simplest: &Simplest,
    ) -> Result<Tested> {
        let input = match pass.propose(worker, index) {
            Ok(Some(input)) if simplest.is_beaten_by(&self.judge.problem, &input) => input,
            Ok(_) => return Ok(Tested { input_hash: None, result: Tried::Rejected }),
            Err(error) => return Ok(Tested { input_hash: None, result: unjudged(error)? }),
        };
        let mut hasher = DefaultHasher::new();
        hasher.write(&input);
        let hash = hasher.finish();
        if let Some(known) = self.turned_down().get(&hash) {
            return Ok(Tested { input_hash: Some(hash), result: known.clone() });
        }
        let result = self.run(worker, &input).or_else(unjudged)?;
        if !matches!(result, Tried::Fails(_)) {
            self.turned_down().insert(hash, result.clone());
        }
        Ok(Tested { input_hash: Some(hash), result })
    }

    /// Whether an input is valid and fails in the wanted way, however simple it is.
    pub(super) fn run(&self, worker: &mut Worker, input: &[u8]) -> Result<Tried> {
        if !self.judge.problem.accepts(worker, input)? {
            return Ok(Tried::Rejected);
        }
        let mode = if self.wanted.verdict == Verdict::Flaky { Mode::Cold } else { Mode::Warm };
        let trial = Trial {
            limits: self.limits,
            mode,
            asking: self.asking,
            only: Some(&self.wanted),
            ..self.judge.trial()
        };
        for attempt in 1..=self.attempts {
            if let Some(failure) = self.judge.judge(worker, input, trial, &mut Answers::default())?.failure {
                return Ok(self.weigh(input, self.as_the_judge_sees_it(*failure, attempt)));
            }
        }
        Ok(Tried::Rejected)
    }

    fn as_the_judge_sees_it(&self, failure: Failure, attempt: u32) -> Failure {
        // Given more time than the judge allows, a slow program may live to fail in another way, most often by
        // memory. The judge would have stopped it first. The eighth is for the noise of measuring.
        let has_outlived = failure.outcome.cpu > self.judge.solution.limits.time / 8 * 9;
        match self.wanted.verdict {
            Verdict::Flaky if !failure.verdict().is_limit() => {
                failure.into_flaky(Flakiness { failed: 1, runs: attempt })
            }
            Verdict::TimeLimit if has_outlived && !failure.outcome.succeeded() => {
                Failure { kind: self.wanted.clone(), ..failure }
            }
            _ => failure,
        }
    }

    fn weigh(&self, input: &[u8], mut failure: Failure) -> Tried {
        if failure.kind == self.wanted {
            failure.outcome.stdout.truncate(KEPT_OUTPUT_BYTES);
            failure.outcome.stdout.shrink_to_fit();
            Tried::Fails(Box::new(Counterexample { input: input.into(), failure }))
        } else if failure.verdict() == Verdict::TimeLimit
            && self.limits.time < self.judge.solution.limits.time
        {
            Tried::CutShort
        } else {
            Tried::Rejected
        }
    }
}

/// A role's failure on a proposal costs only that proposal.
fn unjudged(error: AnyError) -> Result<Tried> {
    if error.class() == Class::Untrusted { Ok(Tried::Unjudged(error)) } else { Err(error) }
}
