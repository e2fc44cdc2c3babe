//! Makes one small random change to a described input, for a search that builds on what it has seen.
//!
//! A change edits the parsed values freely, and leaves it to `edit` to restore the description's rules.

mod blocks;
mod counts;
mod edges;
mod values;
mod words;

use super::edit::complete;
use super::model::{Field, Format};
use super::parsed::{Item, ParsedInput};
use crate::Clues;
use crate::rng::Rng;
use crate::shrinking::Budget;

/// A change that does not apply costs little, so many are drawn.
const MAX_DRAWS: usize = 32;
/// Mending costs as much as reading the input, so a large one gets few tries.
const MENDS: Budget = Budget { work: 100_000, least: 3, most: 12 };

/// The edited items, unless the change does not apply.
type Change = fn(&Subject, &mut Rng) -> Option<Vec<Item>>;

const CHANGES: [(Change, usize); 10] = [
    (values::change_one, 12),
    (values::move_counted, 2),
    (words::write_clue, 4),
    (blocks::rearrange_list, 5),
    (blocks::rearrange_rounds, 2),
    (blocks::switch_branch, 1),
    (counts::remove, 2),
    (counts::insert, 3),
    (counts::double, 1),
    (edges::move_end, 6),
];

/// The input that is being varied.
struct Subject<'a> {
    format: &'a Format,
    items: &'a [Item],
    /// The bound on every size.
    size: i64,
    clues: &'a Clues,
    /// The indices of the items that have values, by field.
    places: Vec<Vec<usize>>,
}

impl Subject<'_> {
    /// An item of a wanted field. The field is drawn first, so that a lone number is not lost among many.
    fn pick(&self, rng: &mut Rng, is_wanted: impl Fn(&Field) -> bool) -> Option<(usize, &Field)> {
        let fields = self.format.fields.iter().zip(&self.places);
        let wanted: Vec<_> =
            fields.filter(|(field, places)| !places.is_empty() && is_wanted(field)).collect();
        let &(field, places) = wanted.get(rng.below(wanted.len()))?;
        Some((rng.pick(places), field))
    }
}

pub(super) fn vary(
    format: &Format,
    input: &ParsedInput,
    size: u32,
    clues: &Clues,
    n: u64,
) -> Option<ParsedInput> {
    changed(format, input, size, clues, n, |subject, rng| rng.weighted(&CHANGES)(subject, rng))
}

pub(super) fn shift(
    format: &Format,
    input: &ParsedInput,
    size: u32,
    distance: i64,
    n: u64,
) -> Option<ParsedInput> {
    changed(format, input, size, &Clues::default(), n, |subject, rng| {
        values::shift_one(subject, rng, distance)
    })
}

/// The first of a few draws of the change that can be mended into another valid input.
fn changed(
    format: &Format,
    input: &ParsedInput,
    size: u32,
    clues: &Clues,
    n: u64,
    change: impl Fn(&Subject, &mut Rng) -> Option<Vec<Item>>,
) -> Option<ParsedInput> {
    let mut places = vec![Vec::new(); format.fields.len()];
    for (index, item) in input.items.iter().enumerate() {
        if let Some((field, _)) = item.field()
            && !item.values().is_empty()
        {
            places[field].push(index);
        }
    }
    let subject = Subject { format, items: &input.items, size: size.into(), clues, places };
    let rng = &mut Rng::keyed([n, input.cells as u64, size.into()]);
    let edits = (0..MAX_DRAWS).filter_map(|_| change(&subject, rng));
    let edits = edits.filter(|items| *items != input.items).take(MENDS.for_size(input.cells));
    edits
        .filter_map(|items| complete(format, &items))
        .find(|varied| varied.text != input.text && varied.measure(format).size <= size)
}
