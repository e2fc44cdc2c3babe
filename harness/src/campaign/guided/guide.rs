//! The inputs that a guided search builds on: one for each kind of answer and amount of work.

use std::collections::BTreeMap;
use std::sync::Arc;

use generator::CaseSeed;

use crate::model::comparison::words;
use crate::model::mix::mix;
use crate::store::{KeptInput, StoredGuide};

/// One change does little to a longer input, and costs as much as many short cases.
pub(super) const MOST_BYTES: usize = 8 << 10;
/// Together with `MOST_BYTES` this bounds a guide to a megabyte.
const MOST_KINDS: usize = 120;
/// Answers up to this are each a kind of their own. Greater ones go by their magnitude.
const EXACT_UP_TO: u64 = 4;
/// Words that are no numbers fall into this many kinds, so that YES and NO part and free text does not flood.
const KINDS_OF_WORD: u64 = 7;

/// What a guide learns from one case.
#[derive(Clone, Copy)]
pub(in crate::campaign) struct Guidance {
    /// Of the answer, the input's length and the work.
    kind: u64,
    /// The steps that it takes where those can be counted, and else the input's bytes.
    pub(super) work: u64,
    /// Of the whole answer.
    pub(super) hash: u64,
    /// The answer's first word, if that is a number. It is not stored.
    pub(super) number: Option<i64>,
}

/// A seed stands for its input, so that a case need not carry that to the coordinator.
#[derive(Clone)]
pub(in crate::campaign) enum Kept {
    Seed(CaseSeed),
    Text(Arc<[u8]>),
}

#[derive(Clone)]
pub(super) struct Entry {
    pub(super) input: Kept,
    pub(super) guidance: Guidance,
    /// How many cases have had its kind of answer.
    hits: u64,
}

#[derive(Clone, Default)]
pub(in crate::campaign) struct Guide {
    by_kind: BTreeMap<u64, Entry>,
}

fn hash_of(text: &[u8]) -> u64 {
    text.iter().fold(0, |hash, &byte| mix(hash, byte.into()))
}

/// Rises by one for each factor of four.
fn magnitude(number: u64) -> u64 {
    number.max(1).ilog(4).into()
}

fn number_in(word: &[u8]) -> Option<i64> {
    std::str::from_utf8(word).ok()?.parse().ok()
}

fn kind_of_word(word: &[u8]) -> u64 {
    let Some(number) = number_in(word) else {
        return mix(0, hash_of(word) % KINDS_OF_WORD);
    };
    let size = number.unsigned_abs();
    let class = if size <= EXACT_UP_TO { size } else { EXACT_UP_TO + magnitude(size) };
    mix(if number < 0 { 1 } else { 2 }, class)
}

impl Guidance {
    /// Nothing, for an input or an answer that is too long to keep.
    pub(in crate::campaign) fn of(
        input: &[u8],
        answer: &[u8],
        work: impl Fn() -> Option<u64>,
    ) -> Option<Self> {
        if input.len().max(answer.len()) > MOST_BYTES {
            return None;
        }
        let lengths = mix(magnitude(input.len() as u64), magnitude(words(answer).count() as u64));
        let work = work().unwrap_or(input.len() as u64);
        let first = words(answer).next();
        let kind = mix(mix(lengths, magnitude(work)), first.map_or(0, kind_of_word));
        Some(Self { kind, work, hash: hash_of(answer), number: first.and_then(number_in) })
    }
}

impl Guide {
    /// `input` is called only if the case is kept.
    pub(in crate::campaign) fn offer(&mut self, guidance: Guidance, input: impl Fn() -> Kept) {
        let entry = |hits| Entry { input: input(), guidance, hits };
        let kind = guidance.kind;
        let Some(known) = self.by_kind.get_mut(&kind) else {
            self.make_room();
            self.by_kind.insert(kind, entry(1));
            return;
        };
        known.hits += 1;
        // A rare kind moves on with each input that has it, and a common one now and then.
        if known.hits.is_multiple_of(known.hits.isqrt()) {
            *known = entry(known.hits);
        }
    }

    /// The commonest kind goes, since generated cases bring it back soonest.
    fn make_room(&mut self) {
        if self.by_kind.len() >= MOST_KINDS
            && let Some((&commonest, _)) = self.by_kind.iter().max_by_key(|(_, entry)| entry.hits)
        {
            self.by_kind.remove(&commonest);
        }
    }

    pub(super) fn entry(&self, ticket: u64) -> Option<&Entry> {
        self.by_kind.values().nth(ticket.checked_rem(self.by_kind.len() as u64)? as usize)
    }

    pub(in crate::campaign) fn stored(&self) -> StoredGuide {
        let stored = |Entry { input, guidance, hits }: &Entry| KeptInput {
            seed: if let Kept::Seed(seed) = input { Some(seed.to_string()) } else { None },
            text: if let Kept::Text(text) = input {
                Some(String::from_utf8_lossy(text).into_owned())
            } else {
                None
            },
            answer: Some([guidance.kind, guidance.hash, guidance.work]),
            cpu_micros: 0,
            hits: *hits,
        };
        StoredGuide { by_answer: self.by_kind.values().map(stored).collect(), slowest: Vec::new() }
    }

    /// What makes no sense is left out, since the search can do without any of it.
    pub(in crate::campaign) fn restored(stored: StoredGuide) -> Self {
        let entry = |kept: KeptInput| {
            let input = match kept.seed {
                Some(seed) => Kept::Seed(seed.parse().ok()?),
                None => Kept::Text(kept.text?.as_bytes().into()),
            };
            let [kind, hash, work] = kept.answer?;
            let guidance = Guidance { kind, hash, work, number: None };
            Some(Entry { input, guidance, hits: kept.hits.clamp(1, u64::MAX / 2) })
        };
        let by_kind = stored.by_answer.into_iter().filter_map(entry).take(MOST_KINDS);
        Self { by_kind: by_kind.map(|entry| (entry.guidance.kind, entry)).collect() }
    }
}

#[cfg(test)]
mod tests {
    use super::{Guidance, Guide, Kept, MOST_KINDS};

    fn offer(guide: &mut Guide, input: &str, answer: &str) {
        let guidance = Guidance::of(input.as_bytes(), answer.as_bytes(), || None).unwrap();
        guide.offer(guidance, || Kept::Text(input.as_bytes().into()));
    }

    #[test]
    fn a_rare_answer_is_kept_beside_a_flood_of_others_and_over_a_restart() {
        let mut guide = Guide::default();
        offer(&mut guide, "rare", "-1");
        for round in 0..3 {
            for number in 0..2000_u64 {
                offer(
                    &mut guide,
                    &"x".repeat(1 << (number % 13)),
                    &(round + (1_u64 << (number % 61))).to_string(),
                );
            }
        }
        let stored = Guide::restored(guide.stored()).stored();
        assert_eq!(stored.by_answer.len(), MOST_KINDS);
        assert!(stored.by_answer.iter().any(|kept| kept.text.as_deref() == Some("rare")));
    }
}
