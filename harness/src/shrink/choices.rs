//! Edits an input as the values that its validator reads, which tells a count from the elements that it counts.
//!
//! An edit only has to be about right. Replaying it through the validator mends ranges and fills gaps.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;

use generator::Effort;

use super::elements::{self, Axis, Values, number};
use crate::model::error::Result;
use crate::problem::{Backwards, Choice, Key, ValueKind};
use crate::run::Worker;

/// Cuts come in passes by the share of the input that they take, so that no pass crawls through a large input.
const TIERS: usize = 8;
const TIER_RATIO: usize = 4;
/// The values that all edits of one kind may replay together. It buys at least a few edits, and at most many.
const WORK: usize = 200_000;
const LEAST_EDITS: usize = 4;
const MOST_EDITS: usize = 64;

#[derive(Clone)]
enum Edit {
    /// Lowers the count at a place, and drops the `block` of what it counts.
    Cut { count: usize, block: Range<usize>, axis: Axis, renumbers: bool },
    /// Lowers the count at a place by one, and drops the element that has this number.
    DropLabel { count: usize, label: i128 },
    /// Changes every value of a site, or of all sites that are no counts.
    Site { key: Option<Key>, change: Plainer },
    /// Makes the value at a place the simplest.
    One(usize),
}

#[derive(Clone, Copy)]
enum Plainer {
    Simplest,
    /// Keeps only the order of the numbers, and their signs.
    Ranked,
    Halved,
}

struct Recording {
    backwards: Arc<Backwards>,
    choices: Vec<Choice>,
    bytes: usize,
}

pub(super) struct Edits {
    recording: Arc<Recording>,
    pub(super) effort: Effort,
    edits: Vec<Edit>,
}

/// The same passes for every input: the tiers of cuts, and then one that makes values plainer.
pub(super) fn passes(backwards: &Arc<Backwards>, worker: &mut Worker, input: &[u8]) -> Result<Vec<Edits>> {
    let choices = backwards.record(worker, input)?;
    let recording = Arc::new(Recording { backwards: Arc::clone(backwards), choices, bytes: input.len() });
    let pass = |effort, edits| Edits { recording: Arc::clone(&recording), effort, edits };
    let mut passes: Vec<Edits> = recording.cuts().into_iter().map(|cuts| pass(Effort::Cut, cuts)).collect();
    passes.push(pass(Effort::Tidy, recording.plainer_values()));
    Ok(passes)
}

impl Edits {
    pub(super) fn count(&self) -> usize {
        self.edits.len()
    }

    pub(super) fn propose(&self, worker: &mut Worker, index: usize) -> Result<Option<Vec<u8>>> {
        let Recording { backwards, choices, bytes } = &*self.recording;
        let Some(values) = self.recording.apply(&self.edits[index]) else { return Ok(None) };
        let kept = choices.iter().zip(values).filter_map(|(choice, value)| Some((choice.key, value?)));
        backwards.replay(worker, kept, *bytes)
    }
}

impl Recording {
    fn affordable(&self) -> usize {
        (WORK / self.choices.len().max(1)).clamp(LEAST_EDITS, MOST_EDITS)
    }

    fn is_count(&self, choice: &Choice) -> bool {
        self.backwards.counted_by(choice.key).is_some()
    }

    /// The places of the counts that can fall, the greatest few, in the input's order.
    fn counts(&self) -> Vec<(usize, usize)> {
        let count_at = |(place, choice): (usize, &Choice)| {
            let value =
                number(choice).filter(|value| self.is_count(choice) && value > choice.range.start())?;
            Some((place, usize::try_from(value).ok()?))
        };
        let mut counts: Vec<(usize, usize)> = self.choices.iter().enumerate().filter_map(count_at).collect();
        counts.sort_by_key(|&(_, value)| std::cmp::Reverse(value));
        counts.truncate(self.affordable());
        counts.sort_unstable();
        counts
    }

    fn cuts(&self) -> [Vec<Edit>; TIERS] {
        let mut tiers: [Vec<Edit>; TIERS] = Default::default();
        let counts = self.counts();
        let positions = (self.affordable() / counts.len().max(1)).max(LEAST_EDITS);
        for (count, value) in counts {
            let spare = value - (*self.choices[count].range.start()).max(0) as usize;
            let tier = |length: usize| ((value / length).ilog(TIER_RATIO) as usize).min(TIERS - 1);
            for block in blocks(value, spare, positions) {
                let cut = |(axis, renumbers)| Edit::Cut { count, block: block.clone(), axis, renumbers };
                let ways =
                    [(Axis::Rows, false), (Axis::Rows, true), (Axis::Columns, false), (Axis::Both, false)];
                tiers[tier(block.len())].extend(ways.map(cut));
            }
            if value <= MOST_EDITS * TIER_RATIO && spare > 0 {
                let labels = (0..=value as i128).rev();
                tiers[tier(1)].extend(labels.map(|label| Edit::DropLabel { count, label }));
            }
        }
        tiers
    }

    fn plainer_values(&self) -> Vec<Edit> {
        let is_value = |choice: &&Choice| choice.kind != ValueKind::Question && !self.is_count(choice);
        let keys: BTreeSet<Key> = self.choices.iter().filter(is_value).map(|choice| choice.key).collect();
        let mut edits = Vec::new();
        for key in [None].into_iter().chain(keys.into_iter().map(Some)) {
            edits.extend(
                [Plainer::Simplest, Plainer::Ranked, Plainer::Halved]
                    .map(|change| Edit::Site { key, change }),
            );
        }
        if self.affordable() == MOST_EDITS {
            edits.extend(
                (0..self.choices.len()).filter(|&place| is_value(&&self.choices[place])).map(Edit::One),
            );
        }
        edits
    }

    /// Nothing, where the edit does not apply.
    fn apply(&self, edit: &Edit) -> Option<Values> {
        let counted = |count: usize| self.backwards.counted_by(self.choices[count].key);
        let mut values: Values = self.choices.iter().map(|choice| Some(choice.text.clone())).collect();
        match *edit {
            Edit::Cut { count, ref block, axis, renumbers } => {
                let list = elements::List::at(&self.choices, count, counted(count)?)?;
                list.cut(&mut values, block.clone(), axis)?;
                if renumbers {
                    list.renumber(&mut values, block.clone(), None)?;
                }
            }
            Edit::DropLabel { count, label } => {
                elements::List::at(&self.choices, count, counted(count)?)?.drop_label(&mut values, label)?;
            }
            Edit::Site { key, change } => {
                let is_meant = |choice: &Choice| key.map_or(!self.is_count(choice), |key| key == choice.key);
                let places: Vec<usize> =
                    (0..values.len()).filter(|&place| is_meant(&self.choices[place])).collect();
                self.make_plainer(&mut values, &places, change);
            }
            Edit::One(place) => self.make_plainer(&mut values, &[place], Plainer::Simplest),
        }
        Some(values)
    }

    fn make_plainer(&self, values: &mut Values, places: &[usize], change: Plainer) {
        let numbers = places.iter().filter_map(|&place| number(&self.choices[place]));
        let magnitudes: BTreeSet<i128> = numbers.map(i128::abs).chain([0]).collect();
        let ranks: BTreeMap<i128, i128> = magnitudes.into_iter().zip(0..).collect();
        for &place in places {
            let choice = &self.choices[place];
            let text = match (change, number(choice)) {
                _ if choice.kind == ValueKind::Question => continue,
                // What is no number, or is too short for its pattern, is replayed as the simplest value.
                (Plainer::Simplest, _) => String::new(),
                (Plainer::Ranked, Some(value)) => (ranks[&value.abs()] * value.signum()).to_string(),
                (Plainer::Halved, Some(value)) => (value / 2).to_string(),
                (_, None) => continue,
            };
            values[place] = Some(text.into_bytes());
        }
    }
}

/// Blocks within `len`: of the `longest` length and of each lower power of two, at most `positions` of each.
fn blocks(len: usize, longest: usize, positions: usize) -> Vec<Range<usize>> {
    let powers = (0..usize::BITS).rev().map(|power| 1 << power).filter(|&length| length < longest);
    let mut blocks = Vec::new();
    for length in [longest].into_iter().filter(|&length| length > 0).chain(powers) {
        let last_start = len - length;
        let gaps = last_start.div_ceil(length.div_ceil(2)).min(positions - 1);
        let starts =
            (0..=gaps).rev().map(|gap| (last_start as u128 * gap as u128 / gaps.max(1) as u128) as usize);
        blocks.extend(starts.map(|start| start..start + length));
    }
    blocks
}
