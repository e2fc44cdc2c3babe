//! Makes new inputs by changing a problem's tests, where only a validator knows the format.
//!
//! `guess` lists the shapes that the tests may have: which numbers count which lines, words and letters. A shape
//! sorts a test's words into fields. `model` asks the validator which shape holds, and `probe` asks it what each
//! field may be. For a seed, `plan` chooses what to change, and `write` prints the shape again.

mod field;
mod guess;
mod mend;
mod model;
mod numbers;
mod plan;
mod probe;
mod shape;
mod words;
mod write;

use std::sync::{Arc, Mutex, PoisonError};

use self::model::Model;
use self::shape::Lines;
use crate::rng::{Rng, fingerprint};
use crate::{CaseSeed, decode};

/// Says whether an input is valid. It must always say the same of the same input.
type Accepts<'a, E> = &'a mut dyn FnMut(&[u8]) -> Result<bool, E>;

/// Plans that give one of the tests again, or too long a text, are drawn anew this often. That costs no validation.
const PLANS_PER_ATTEMPT: u32 = 8;

/// Guesses at new inputs, made from tests. A guess need not be valid.
pub struct Changes {
    tests: Vec<Lines>,
    model: Mutex<Option<Arc<Model>>>,
}

impl Changes {
    /// The tests may be in any usual encoding, with any line ends. The work grows with their size.
    pub fn new(tests: &[impl AsRef<[u8]>]) -> Self {
        let mut tests: Vec<Lines> =
            tests.iter().map(|test| shape::lines_of(&decode(test.as_ref()))).collect();
        tests.retain(|lines| lines.iter().any(|line| !line.is_empty()));
        Self { tests, model: Mutex::new(None) }
    }

    /// A guess that is none of the tests, and has no count above the seed's SIZE. Later attempts change less.
    ///
    /// `accepts` is the validator. The first call asks it some dozens of questions, and later calls hardly any.
    /// The guess depends only on the tests, the validator, the seed and the attempt.
    pub fn propose<E>(
        &self,
        seed: &CaseSeed,
        attempt: u32,
        mut accepts: impl FnMut(&[u8]) -> Result<bool, E>,
    ) -> Result<Option<Vec<u8>>, E> {
        let Some(model) = self.model(&mut accepts)? else { return Ok(None) };
        let stream = u64::from(seed.size) << 32 | u64::from(attempt);
        let rng = &mut Rng::keyed([fingerprint(seed.family.bytes()), stream, seed.n]);
        let mut size = seed.size as usize;
        for _ in 0..PLANS_PER_ATTEMPT {
            let reaches = model.reaches(size, &mut accepts)?;
            let plan = plan::draw(&model, &reaches, size, crate::Load::of(seed.n), attempt, rng);
            match write::input(&model, &plan, rng) {
                Ok(text) if !model.is_a_test(&text) => return Ok(Some(text.into_bytes())),
                Ok(_) => {}
                Err(write::TooLong) => size = size.div_ceil(4),
            }
        }
        Ok(None)
    }

    /// Other threads wait for the first, since they would ask the same questions.
    fn model<E>(&self, accepts: Accepts<E>) -> Result<Option<Arc<Model>>, E> {
        let mut model = self.model.lock().unwrap_or_else(PoisonError::into_inner);
        if model.is_none() {
            *model = Model::learn(&self.tests, accepts)?.map(Arc::new);
        }
        Ok(model.clone())
    }
}
