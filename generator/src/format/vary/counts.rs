//! Removes or repeats tests, lines, elements, vertices and edges, with their counts kept in step.

use super::Subject;
use crate::format::edit::{Cut, Growth, Renumbering};
use crate::format::parsed::Item;
use crate::rng::Rng;
use crate::shrinking::Block;

impl Subject<'_> {
    /// By how much the count at this index can rise.
    pub(super) fn room_above(&self, index: usize) -> usize {
        let Item::Number { value, range, .. } = self.items[index] else { return 0 };
        range.high.min(self.size).saturating_sub(value).max(0) as usize
    }

    /// The index and the value of a number that a length depends on.
    fn pick_count(&self, rng: &mut Rng) -> Option<(usize, usize)> {
        let (index, _) = self.pick(rng, |field| field.uses.length && field.list().is_none())?;
        Some((index, self.items[index].values()[0].try_into().ok()?))
    }

    /// Repeats up to `most` positions of what the count at `item` counts, which are `len`.
    fn grown(&self, rng: &mut Rng, (item, len): (usize, usize), most: usize) -> Option<Vec<Item>> {
        let count = most.min(len).max(1).min(self.room_above(item));
        if count == 0 {
            return None;
        }
        Growth { item, copied: Block::placed(rng, len.max(count), count) }.apply(self.format, self.items, rng)
    }
}

pub(super) fn remove(subject: &Subject, rng: &mut Rng) -> Option<Vec<Item>> {
    let (item, len) = subject.pick_count(rng)?;
    let (_, range) = subject.items[item].field()?;
    let slack = len - range.low.max(0) as usize;
    if slack == 0 {
        return None;
    }
    let lost = Block::random(rng, len, slack.div_ceil(2));
    Cut { item, lost, renumbering: rng.pick(&Renumbering::ALL) }.apply(subject.format, subject.items)
}

/// A few more, or as many as make a clue's number or one more.
pub(super) fn insert(subject: &Subject, rng: &mut Rng) -> Option<Vec<Item>> {
    let (item, len) = subject.pick_count(rng)?;
    let clue = rng.early(&subject.clues.numbers).and_then(|&clue| usize::try_from(clue).ok());
    let most = match clue {
        Some(clue) if (len..=len.saturating_mul(2)).contains(&clue) && rng.one_in(2) => {
            clue - len + rng.below(2)
        }
        _ => Block::random(rng, len, len).count,
    };
    subject.grown(rng, (item, len), most)
}

/// The whole twice, or as much of it as there is room for.
pub(super) fn double(subject: &Subject, rng: &mut Rng) -> Option<Vec<Item>> {
    let (item, len) = subject.pick_count(rng)?;
    subject.grown(rng, (item, len), len)
}
