//! Changes numbers of a valid input into sums of others, wherever those stand: a budget that just fits.

use std::collections::BTreeMap;

use super::offer::is_term;
use super::roles::Roles;
use crate::format::lists::Frame;
use crate::format::model::{FieldId, Format, LineId};
use crate::format::parsed::{Item, ParsedInput, Range};
use crate::format::walk::{Fault, Source, Walked, walk};
use crate::rng::Rng;

/// Tries at sums that keep every condition.
const TRIES: usize = 3;

/// The places of each field's items in one test.
type Columns = BTreeMap<FieldId, Vec<usize>>;

#[derive(Clone, Copy)]
enum Terms {
    Smallest,
    Greatest,
    Prefix,
    Stretch,
    Subset,
}

const TERMS: [(Terms, usize); 5] =
    [(Terms::Smallest, 3), (Terms::Greatest, 2), (Terms::Prefix, 2), (Terms::Stretch, 1), (Terms::Subset, 2)];

/// The input as it is, if no try keeps it valid.
pub(super) fn planted(format: &Format, roles: &Roles, rng: &mut Rng, parsed: ParsedInput) -> ParsedInput {
    let tests = tests(format, roles, &parsed.items);
    let attempt = |_| {
        let mut items = parsed.items.clone();
        for columns in &tests {
            plant(rng, columns, &mut items);
        }
        walk(format, &mut Replay(items.iter())).ok()
    };
    (0..TRIES).find_map(attempt).unwrap_or(parsed)
}

fn tests(format: &Format, roles: &Roles, items: &[Item]) -> Vec<Columns> {
    let is_test = |repeat: usize| {
        let mut terms = (0..format.fields.len()).filter(|&id| is_term(format, roles, id));
        let holds_all = terms.all(|id| format.lines[format.fields[id].line].within.first() == Some(&repeat));
        holds_all && format.repeats[repeat].count.fields().iter().any(|&id| format.fields[id].uses.tests)
    };
    let starts_test: Vec<bool> = (0..format.repeats.len()).map(is_test).collect();
    let mut tests = Vec::new();
    let mut columns = Columns::new();
    for (place, item) in items.iter().enumerate() {
        match (item, item.field()) {
            (&Item::Round(repeat), _) if starts_test[repeat] => tests.push(std::mem::take(&mut columns)),
            (_, Some((id, _))) if is_term(format, roles, id) => columns.entry(id).or_default().push(place),
            _ => {}
        }
    }
    tests.push(columns);
    tests
}

/// Picks one field to hold sums, mostly the one with the fewest values.
fn plant(rng: &mut Rng, columns: &Columns, items: &mut [Item]) {
    let values = |places: &[usize]| -> Vec<i64> {
        places.iter().flat_map(|&place| items[place].values()).copied().collect()
    };
    let mut columns: Vec<(&Vec<usize>, Vec<i64>)> =
        columns.values().map(|places| (places, values(places))).collect();
    if columns.len() < 2 {
        return;
    }
    rng.shuffle(&mut columns);
    if !rng.one_in(4) {
        columns.sort_by_key(|(_, values)| values.len());
    }
    let (targets, _) = columns.remove(0);
    let mut terms = columns.swap_remove(rng.below(columns.len())).1;
    if terms.len() == 1 || rng.one_in(8) {
        terms.extend(columns.into_iter().flat_map(|(_, values)| values));
    }
    let sums = running_sums(rng, terms);
    let mut fitting: Option<Vec<i128>> = None;
    for &place in targets {
        let Some((_, range)) = items[place].field() else { continue };
        let fits = |sum: &i128| (i128::from(range.low) - 1..=i128::from(range.high) + 1).contains(sum);
        let fitting = fitting.get_or_insert_with(|| sums.iter().copied().filter(fits).collect());
        let Some(&all) = fitting.last() else { return };
        for value in items[place].values_mut() {
            let sum = if rng.one_in(4) { all } else { rng.pick(fitting) };
            *value = range.clamp(sum + rng.pick(&[0, 0, 1, -1]));
        }
    }
}

fn running_sums(rng: &mut Rng, mut terms: Vec<i64>) -> Vec<i128> {
    match rng.weighted(&TERMS) {
        Terms::Smallest => terms.sort_unstable(),
        Terms::Greatest => terms.sort_unstable_by(|a, b| b.cmp(a)),
        Terms::Prefix => {}
        Terms::Stretch => drop(terms.drain(..rng.below(terms.len()))),
        Terms::Subset => rng.shuffle(&mut terms),
    }
    let mut sum = 0;
    let add = |term: i64| {
        sum += i128::from(term);
        sum
    };
    terms.into_iter().map(add).collect()
}

/// Gives a walk the values of an input again, so that it checks and prints them.
struct Replay<'a>(std::slice::Iter<'a, Item>);

impl Replay<'_> {
    fn next_values(&mut self, id: FieldId, len: usize) -> Walked<&[i64]> {
        let item = self.0.find(|item| item.field().is_some());
        let item =
            item.filter(|item| item.field().is_some_and(|(own, _)| own == id) && item.values().len() == len);
        item.map(Item::values).ok_or_else(Fault::default)
    }
}

impl Source for Replay<'_> {
    const ADAPTS: bool = false;

    fn number(&mut self, id: FieldId, _range: Range, _crowd: usize) -> Walked<i64> {
        Ok(self.next_values(id, 1)?[0])
    }

    fn list(&mut self, id: FieldId, frame: &Frame) -> Walked<Vec<i64>> {
        let mut cells = self.next_values(id, frame.len())?.to_vec();
        frame.enforce(&mut cells);
        Ok(cells)
    }

    fn branch(&mut self, lines: &[LineId]) -> Walked<LineId> {
        let line = self.0.find_map(|item| if let Item::Branch(line) = item { Some(*line) } else { None });
        line.filter(|line| lines.contains(line)).ok_or_else(Fault::default)
    }
}
