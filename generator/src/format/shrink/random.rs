//! Proposes random long shots for a described input, to get out of a local minimum.

use std::sync::Arc;

use super::Subject;
use super::counts::Count;
use crate::format::draw::{self, Shape};
use crate::format::edit::Cut;
use crate::format::parsed::Item;
use crate::rng::{Rng, fingerprint};
use crate::shrinking::{Block, Budget, pass_over, regenerated};
use crate::{Effort, Pass};

/// Random changes seldom hit on a large input, so the largest get none.
const SCRAMBLES: Budget = Budget { work: 200_000, least: 0, most: 1000 };
/// Fresh inputs to try. Even at full size, every family gets one.
const FRESH_TRIES: Budget = Budget { work: 1_000_000, least: 30, most: 3000 };
/// An input of a few values has little to gain, and should be done with in a moment.
const MAX_TRIES_PER_VALUE: usize = 100;
/// A scramble cuts one of the first counts, so that an input of many tests is not listed in full.
const MAX_SCRAMBLED_COUNTS: usize = 64;
/// How many positions a scramble cuts: mostly one.
const SCRAMBLE_CUTS: [usize; 4] = [1, 1, 1, 2];
/// More random changes than this would seldom leave the failure alive.
const MAX_SCRAMBLE_CHANGES: usize = 3;
/// The start of the text keys the random source, so that each adopted input gets other tries.
const KEY_BYTES: usize = 4096;
/// The last word of the key keeps the random numbers of the two passes apart.
const SCRAMBLE_STREAM: u64 = 0;
const FRESH_STREAM: u64 = 1;

fn tries(budget: Budget, subject: &Subject) -> usize {
    budget.for_size(subject.input.cells).min(MAX_TRIES_PER_VALUE * subject.input.cells)
}

fn key(subject: &Subject) -> u64 {
    fingerprint(subject.input.text.iter().copied().take(KEY_BYTES))
}

/// A small cut with a few random changes, for what no single step reaches.
pub(super) fn scrambles(subject: &Arc<Subject>) -> Pass {
    let counts: Vec<Count> = subject.counts().take(MAX_SCRAMBLED_COUNTS).collect();
    let key = key(subject);
    let tries = if counts.is_empty() { 0 } else { tries(SCRAMBLES, subject) as u64 };
    pass_over(Effort::Escape, subject, (0..tries).collect(), move |subject, &serial| {
        let rng = &mut Rng::keyed([key, serial, SCRAMBLE_STREAM]);
        let Count { item, value, slack, renumberings, .. } = rng.pick(&counts);
        let count = rng.pick(&SCRAMBLE_CUTS).min(slack);
        let lost = Block { start: rng.between(0, value - count), count };
        let cut = Cut { item, lost, renumbering: rng.pick(renumberings) };
        let mut items = cut.apply(subject.format(), &subject.input.items)?;
        change_values(rng, subject, &mut items, count);
        subject.mended(&items)
    })
}

/// Changes a few values that are not lengths: by a little, by the size of the cut, or with another value.
fn change_values(rng: &mut Rng, subject: &Subject, items: &mut [Item], cut_size: usize) {
    let can_change = |item: &Item| {
        item.field().is_some_and(|(id, _)| !subject.format().fields[id].uses.length)
            && !item.values().is_empty()
    };
    let changeable: Vec<usize> = (0..items.len()).filter(|&index| can_change(&items[index])).collect();
    let old_values: Vec<i64> = subject.input.items.iter().flat_map(Item::values).copied().collect();
    for _ in 0..rng.between(1, MAX_SCRAMBLE_CHANGES).min(changeable.len()) {
        let values = items[rng.pick(&changeable)].values_mut();
        let value = &mut values[rng.below(values.len())];
        let other = rng.pick(&old_values);
        let shifts = [1, -1, -1, 2, -(cut_size as i64), other, other.saturating_neg()];
        *value = if rng.one_in(4) { other } else { value.saturating_add(rng.pick(&shifts)) };
    }
}

/// Fresh inputs of every family that are simpler than the subject.
pub(super) fn fresh(subject: &Arc<Subject>, shapes: &[&'static Shape]) -> Pass {
    let key = key(subject);
    let size = subject.input.measure(subject.format()).size as usize;
    let rank = subject.input.ranked(subject.format());
    regenerated(subject, shapes.to_vec(), tries(FRESH_TRIES, subject), move |subject, shape, serial| {
        let rng = &mut Rng::keyed([key, serial, FRESH_STREAM]);
        let size = if rng.one_in(2) { rng.between(size, size + 1) } else { rng.skewed(1, size) };
        let parsed = draw::attempt(subject.format(), shape, size, rng)?;
        (parsed.ranked(subject.format()) < rank).then(|| subject.recent.text_of(parsed))
    })
}
