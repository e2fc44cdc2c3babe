//! Rearranges the elements of a list or the rounds of a repeat, and keeps their number.

use super::Subject;
use crate::format::edit::Rounds;
use crate::format::model::Step;
use crate::format::parsed::Item;
use crate::rng::Rng;
use crate::shrinking::Block;

#[derive(Clone, Copy)]
enum Rearrangement {
    Reverse,
    /// The two halves of a block change places, or its two ends do.
    Swap,
    /// A block overwrites another.
    Copy,
    /// The second half of a block becomes the first in reverse.
    Mirror,
    /// A block becomes its start, over and over.
    Repeat,
}

const REARRANGEMENTS: [(Rearrangement, usize); 5] = [
    (Rearrangement::Reverse, 2),
    (Rearrangement::Swap, 3),
    (Rearrangement::Copy, 2),
    (Rearrangement::Mirror, 1),
    (Rearrangement::Repeat, 1),
];

/// A block of at least two, and now and then the whole.
fn block(rng: &mut Rng, len: usize) -> Option<Block> {
    if len < 2 {
        return None;
    }
    let count = if rng.one_in(8) { len } else { rng.skewed(2, len) };
    Some(Block::placed(rng, len, count))
}

fn rearrange<T: Copy>(rng: &mut Rng, all: &mut [T], block: Block) {
    let Block { start, count } = block;
    let len = all.len();
    let part = &mut all[block.range()];
    match rng.weighted(&REARRANGEMENTS) {
        Rearrangement::Reverse => part.reverse(),
        Rearrangement::Swap if rng.one_in(2) => part.rotate_left(count / 2),
        Rearrangement::Swap => part.swap(0, count - 1),
        Rearrangement::Copy => all.copy_within(start..start + count - 1, rng.between(0, len + 1 - count)),
        Rearrangement::Mirror => (0..count / 2).for_each(|at| part[count - 1 - at] = part[at]),
        Rearrangement::Repeat => {
            let period = rng.skewed(1, count / 2);
            (period..count).for_each(|at| part[at] = part[at - period]);
        }
    }
}

pub(super) fn rearrange_list(subject: &Subject, rng: &mut Rng) -> Option<Vec<Item>> {
    let (index, _) = subject.pick(rng, |field| field.list().is_some())?;
    let block = block(rng, subject.items[index].values().len())?;
    let mut items = subject.items.to_vec();
    let values = items[index].values_mut();
    // Sorted stretches are what makes many algorithms slow.
    if rng.one_in(8) {
        values[block.range()].sort_unstable();
    } else {
        rearrange(rng, values, block);
    }
    Some(items)
}

pub(super) fn rearrange_rounds(subject: &Subject, rng: &mut Rng) -> Option<Vec<Item>> {
    let repeat = rng.below(subject.format.repeats.len());
    let run = subject.pick_run(rng, repeat)?;
    let mut rounds = run.each(subject.items);
    let block = block(rng, rounds.len())?;
    rearrange(rng, &mut rounds, block);
    Some(run.replaced(subject.items, &rounds))
}

/// A line becomes one of another kind, with the simplest values.
pub(super) fn switch_branch(subject: &Subject, rng: &mut Rng) -> Option<Vec<Item>> {
    let Subject { format, items, .. } = *subject;
    let steps = format.repeats.iter().flat_map(|repeat| &repeat.body).chain(&format.body);
    let choices: Vec<&[_]> = steps
        .filter_map(|step| if let Step::Either(lines) = step { Some(&lines[..]) } else { None })
        .collect();
    let lines = *choices.get(rng.below(choices.len()))?;
    let is_choice = |&index: &usize| matches!(&items[index], Item::Branch(line) if lines.contains(line));
    let places: Vec<usize> = (0..items.len()).filter(is_choice).collect();
    let start = *places.get(rng.below(places.len()))?;
    let is_of_line =
        |item: &&Item| item.field().is_some_and(|(field, _)| lines.contains(&format.fields[field].line));
    let end = start + 1 + items[start + 1..].iter().take_while(is_of_line).count();
    Some([&items[..start], &[Item::Branch(rng.pick(lines))], &items[end..]].concat())
}

impl Subject<'_> {
    /// One of the runs of a repeat, if there is such a repeat.
    pub(super) fn pick_run(&self, rng: &mut Rng, repeat: usize) -> Option<Rounds> {
        let mut runs = Rounds::all_in(self.format, self.items, 0..self.items.len());
        runs.retain(|run| run.repeat == repeat);
        (!runs.is_empty()).then(|| runs.swap_remove(rng.below(runs.len())))
    }
}
