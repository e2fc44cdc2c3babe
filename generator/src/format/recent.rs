//! Reads the inputs of one description, and remembers enough not to read a large one again and again.

use std::collections::VecDeque;
use std::hash::{DefaultHasher, Hasher};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::model::Format;
use super::parsed::{ParsedInput, Rank};
use super::read::read;
use crate::{InputError, Measure};

/// A shorter input is read sooner than a lock is won.
const LEAST_REMEMBERED_BYTES: usize = 2048;
/// One for each worker of a large machine.
const MAX_SUMMARIES: usize = 256;
/// About 64 MB.
const MAX_KEPT_VALUES: usize = 1_500_000;

/// What is asked most often of a valid input.
#[derive(Clone, Copy)]
pub(super) struct Summary {
    pub(super) measure: Measure,
    pub(super) rank: Rank,
}

/// A text's length and hash.
type Key = (usize, u64);

#[derive(Default)]
struct Memory {
    /// Of texts in exact form, the latest first.
    summaries: VecDeque<(Key, Summary)>,
    /// The input that was last asked for as values.
    kept: Option<Arc<ParsedInput>>,
}

pub(super) struct Recent {
    pub(super) format: Arc<Format>,
    memory: Mutex<Memory>,
}

impl Recent {
    pub(super) fn new(format: &Arc<Format>) -> Self {
        Self { format: Arc::clone(format), memory: Mutex::default() }
    }

    fn memory(&self) -> MutexGuard<'_, Memory> {
        self.memory.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn recall(&self, text: &[u8]) -> Option<Summary> {
        let key = key(text)?;
        self.memory().summaries.iter().find(|(known, _)| *known == key).map(|&(_, summary)| summary)
    }

    fn summarize(&self, input: &ParsedInput) -> Summary {
        Summary { measure: input.measure(&self.format), rank: input.ranked(&self.format) }
    }

    /// The text of an input that was just read or made, and that will soon be asked about.
    pub(super) fn text_of(&self, input: ParsedInput) -> Vec<u8> {
        self.remember(&input);
        input.text
    }

    fn remember(&self, input: &ParsedInput) {
        let Some(key) = key(&input.text) else { return };
        let summary = self.summarize(input);
        let summaries = &mut self.memory().summaries;
        summaries.truncate(MAX_SUMMARIES - 1);
        summaries.push_front((key, summary));
    }

    pub(super) fn exact_form(&self, pasted: &[u8]) -> Result<Vec<u8>, InputError> {
        if self.recall(pasted).is_some() {
            return Ok(pasted.to_vec());
        }
        read(&self.format, pasted).map(|input| self.text_of(input))
    }

    pub(super) fn summary(&self, text: &[u8]) -> Option<Summary> {
        self.recall(text).or_else(|| {
            let input = read(&self.format, text).ok()?;
            self.remember(&input);
            Some(self.summarize(&input))
        })
    }

    pub(super) fn values(&self, text: &[u8]) -> Option<Arc<ParsedInput>> {
        if text.len() < LEAST_REMEMBERED_BYTES {
            return read(&self.format, text).ok().map(Arc::new);
        }
        let kept = self.memory().kept.clone();
        kept.filter(|kept| kept.text == text).or_else(|| {
            let input = Arc::new(read(&self.format, text).ok()?);
            self.memory().kept = (input.cells <= MAX_KEPT_VALUES).then(|| Arc::clone(&input));
            Some(input)
        })
    }
}

fn key(text: &[u8]) -> Option<Key> {
    (text.len() >= LEAST_REMEMBERED_BYTES).then(|| {
        let mut hasher = DefaultHasher::new();
        hasher.write(text);
        (text.len(), hasher.finish())
    })
}
