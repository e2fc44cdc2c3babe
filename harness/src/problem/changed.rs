//! Cases that are made by changing a problem's tests.

use generator::{CaseSeed, Changes, Family, Kind, Sizing};

use super::validator::failing_as_refusal;
use super::{Derived, TestKind, Validator};
use crate::model::digest;
use crate::model::error::Result;
use crate::run::Worker;

/// Raise it whenever `Changes` gives a seed another input, so that no journal is continued across the change.
const REVISION: &str = "1";
/// The commonest limit on a count.
const GREATEST_SIZE: u32 = 200_000;
/// The last few attempts change next to nothing, so more of them would hardly help.
const ATTEMPTS: u32 = 8;

pub(crate) struct Changed {
    family: Family,
    changes: Changes,
    validators: Vec<Validator>,
    identity: String,
}

impl Changed {
    /// `kind` is the most secret kind among the tests.
    pub(crate) fn new(kind: TestKind, tests: &[Vec<u8>], validators: &[Validator]) -> Self {
        let (name, about) = match kind {
            TestKind::Sample => ("changed", "the samples, with other counts and values"),
            TestKind::Secret => ("changed_secret", "the smallest tests, with other counts and values"),
        };
        let parts = [REVISION.as_bytes()].into_iter().chain(tests.iter().map(Vec::as_slice));
        Self {
            family: Family::new(name, about, Kind::Shaped),
            changes: Changes::new(tests),
            validators: validators.to_vec(),
            identity: digest::of_parts(parts),
        }
    }

    fn accepts_probe(&self, worker: &mut Worker, input: &[u8]) -> Result<bool> {
        for validator in &self.validators {
            if !failing_as_refusal(validator.accepts(worker, input))? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

impl Derived for Changed {
    fn families(&self) -> Vec<Family> {
        vec![self.family.clone()]
    }

    fn sizing(&self) -> Sizing {
        Sizing::new(1, GREATEST_SIZE)
    }

    fn attempts(&self) -> u32 {
        ATTEMPTS
    }

    fn propose(&self, worker: &mut Worker, seed: &CaseSeed, attempt: u32) -> Result<Option<Vec<u8>>> {
        self.changes.propose(seed, attempt, |input| self.accepts_probe(worker, input))
    }

    fn identity(&self) -> String {
        self.identity.clone()
    }
}
