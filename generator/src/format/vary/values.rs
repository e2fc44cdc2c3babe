//! Changes one value, or moves one.

use super::Subject;
use crate::format::model::{Field, Form};
use crate::format::parsed::Item;
use crate::grid::spots;
use crate::rng::Rng;
use crate::shrinking::Block;

/// Where a new value comes from.
#[derive(Clone, Copy)]
enum Origin {
    Step,
    /// A longer step, of any order of magnitude.
    Leap,
    Neighbour,
    /// Any value of any field.
    Other,
    Bound,
    Anywhere,
    Clue,
    /// A multiple of a clue or of a power of ten, near the old value.
    Round,
    Sum,
    Double,
    Half,
    Negation,
}

const FOR_NUMBERS: [(Origin, usize); 12] = [
    (Origin::Step, 5),
    (Origin::Leap, 2),
    (Origin::Neighbour, 3),
    (Origin::Other, 2),
    (Origin::Bound, 2),
    (Origin::Anywhere, 1),
    (Origin::Clue, 3),
    (Origin::Round, 2),
    (Origin::Sum, 3),
    (Origin::Double, 1),
    (Origin::Half, 1),
    (Origin::Negation, 1),
];
const FOR_LETTERS: [(Origin, usize); 4] =
    [(Origin::Step, 1), (Origin::Neighbour, 2), (Origin::Bound, 1), (Origin::Anywhere, 2)];
/// A fault is as often next to a telling number as at it.
const OFFSETS: [i128; 4] = [0, 0, -1, 1];

/// Whether the field's values can change without a change to the input's structure.
fn is_plain(field: &Field) -> bool {
    !field.uses.length && !matches!(field.form, Form::End)
}

fn is_amount(field: &Field) -> bool {
    field.domain.is_numeric() && !matches!(field.form, Form::End)
}

pub(super) fn change_one(subject: &Subject, rng: &mut Rng) -> Option<Vec<Item>> {
    let (index, field) = subject.pick(rng, is_plain)?;
    let (_, mut range) = subject.items[index].field()?;
    if field.uses.size {
        range.high = range.clamp(subject.size.into());
    }
    let values = subject.items[index].values();
    let offset = Block::placed(rng, values.len(), 1).start;
    let old = i128::from(values[offset]);
    let origins: &[_] = if is_amount(field) { &FOR_NUMBERS } else { &FOR_LETTERS };
    let new = range.clamp(match rng.weighted(origins) {
        Origin::Step => old + rng.pick(&[-1, 1]),
        Origin::Leap => old + rng.pick(&[-1, 1]) * rng.skewed(2, (range.count() / 2) as usize) as i128,
        Origin::Neighbour => neighbour(subject, rng, index, offset)?,
        Origin::Other => any_amount(subject, rng)?,
        Origin::Bound => rng.pick(&[range.low, range.high]).into(),
        Origin::Anywhere => i128::from(range.low) + i128::from(rng.word()) % range.count(),
        Origin::Clue => i128::from(*rng.early(&subject.clues.numbers)?) + rng.pick(&OFFSETS),
        Origin::Round => rounded(subject, rng, old)?,
        Origin::Sum => sum(subject, rng)? + rng.pick(&OFFSETS),
        Origin::Double => old * 2,
        Origin::Half => old / 2,
        Origin::Negation => -old,
    });
    if new == values[offset] {
        return None;
    }
    let mut items = subject.items.to_vec();
    let changed = items[index].values_mut();
    // Where values must be distinct, the one that had the new value gets the old.
    if field.list().is_some_and(|list| list.rules.distinct)
        && let Some(holder) = values.iter().position(|&value| value == new)
    {
        changed[holder] = values[offset];
    }
    changed[offset] = new;
    Some(items)
}

/// Moves one number by exactly this distance, more often up than down.
pub(super) fn shift_one(subject: &Subject, rng: &mut Rng, distance: i64) -> Option<Vec<Item>> {
    let (index, _) = subject.pick(rng, |field| is_plain(field) && is_amount(field))?;
    let (_, range) = subject.items[index].field()?;
    let values = subject.items[index].values();
    let offset = rng.below(values.len());
    let new = i128::from(values[offset]) + rng.pick(&[1, 1, -1]) * i128::from(distance);
    let new = i64::try_from(new).ok().filter(|new| (range.low..=range.high).contains(new))?;
    let mut items = subject.items.to_vec();
    items[index].values_mut()[offset] = new;
    Some(items)
}

fn rounded(subject: &Subject, rng: &mut Rng, old: i128) -> Option<i128> {
    let unit = if rng.one_in(2) {
        i128::from(*rng.early(&subject.clues.numbers)?)
    } else {
        10_i128.pow(rng.between(1, old.unsigned_abs().max(10).ilog10() as usize) as u32)
    };
    Some((old.checked_div(unit)? + rng.pick(&[0, 1])) * unit)
}

/// In a list, a value beside this one. Else the number beside it on the line, or its field's in the next round.
fn neighbour(subject: &Subject, rng: &mut Rng, index: usize, offset: usize) -> Option<i128> {
    let step = rng.pick(&[-1, 1]);
    let value = match &subject.items[index] {
        Item::List { grid, .. } => {
            let sides: Vec<_> = grid.sides(grid.cell_at(offset)).collect();
            grid[*sides.get(rng.below(sides.len()))?]
        }
        _ if rng.one_in(2) => *subject.items.get(index.checked_add_signed(step)?)?.values().first()?,
        item => {
            let places = &subject.places[item.field()?.0];
            let next = places.get(places.binary_search(&index).ok()?.checked_add_signed(step)?)?;
            subject.items[*next].values()[0]
        }
    };
    Some(value.into())
}

fn any_amount(subject: &Subject, rng: &mut Rng) -> Option<i128> {
    let (index, _) = subject.pick(rng, is_amount)?;
    Some(rng.pick(subject.items[index].values()).into())
}

/// Of two values, or of some of one field: a stretch, the least few, or all.
fn sum(subject: &Subject, rng: &mut Rng) -> Option<i128> {
    if rng.one_in(3) {
        return Some(any_amount(subject, rng)? + rng.pick(&[1, 1, -1]) * any_amount(subject, rng)?);
    }
    let (index, _) = subject.pick(rng, |field| is_amount(field) && is_plain(field))?;
    let mut values: Vec<i64> = match &subject.items[index] {
        Item::List { grid, .. } => grid.cells.clone(),
        item => subject.places[item.field()?.0].iter().map(|&at| subject.items[at].values()[0]).collect(),
    };
    let count = if rng.one_in(3) { values.len() } else { rng.skewed(1, values.len()) };
    let mut terms = Block::placed(rng, values.len(), count);
    if rng.one_in(2) {
        values.select_nth_unstable(count - 1);
        terms.start = 0;
    }
    Some(values[terms.range()].iter().copied().map(i128::from).sum())
}

/// A value whose number is bounded, such as a maze's start, changes places with another.
pub(super) fn move_counted(subject: &Subject, rng: &mut Rng) -> Option<Vec<Item>> {
    let (index, field) =
        subject.pick(rng, |field| field.list().is_some_and(|list| !list.rules.quotas.is_empty()))?;
    let Item::List { grid, .. } = &subject.items[index] else { return None };
    let quotas = &field.list()?.rules.quotas;
    let counted = quotas[rng.below(quotas.len())].value;
    let places = grid.find(|cell| cell == counted);
    let from = *places.get(rng.below(places.len()))?;
    let to = if rng.one_in(2) { spots::near(rng, grid, from, 1) } else { spots::varied(rng, grid) };
    let mut items = subject.items.to_vec();
    items[index].values_mut().swap(from.0 * grid.cols + from.1, to.0 * grid.cols + to.1);
    Some(items)
}
