//! Prints a shape again, with the values of the tests and the changes of a plan.

use std::collections::BTreeMap;

use super::field::{Field, Kind, Numbers, Words};
use super::mend::{self, Pair};
use super::model::Model;
use super::numbers::{self, Range, Window};
use super::plan::{Plan, Resize};
use super::shape::{FieldId, Length, Part, Slot, scaled};
use super::words::{Speller, Word, stretched};
use crate::rng::Rng;

/// Words and letters in one input. That is a grid of 1000 by 1000, or 200,000 lines of five numbers.
const MOST_ITEMS: usize = 1_100_000;
/// The tests of one input share its size, as a limit on their sum asks, but each may have this much.
const LEAST_SHARE: usize = 10;
/// How many of a column's numbers later columns may echo.
const ECHOED: usize = 16;

pub(super) struct TooLong;

pub(super) fn input(model: &Model, plan: &Plan, rng: &mut Rng) -> Result<String, TooLong> {
    let mut writer = Writer {
        model,
        plan,
        rng,
        text: String::new(),
        items: 0,
        rounds_around: 1,
        taken: BTreeMap::new(),
        latest: BTreeMap::new(),
        names: BTreeMap::new(),
        earlier_numbers: Vec::new(),
        earlier_word: Word::new(),
    };
    model.shape.iter().try_for_each(|part| writer.part(part))?;
    Ok(writer.text)
}

struct Writer<'a> {
    model: &'a Model,
    plan: &'a Plan,
    rng: &'a mut Rng,
    text: String,
    items: usize,
    /// How often the part in hand is printed in all.
    rounds_around: usize,
    /// How many of each field's values in the tests are used up.
    taken: BTreeMap<FieldId, usize>,
    /// The last number of each field, for the lengths and bounds that name it.
    latest: BTreeMap<FieldId, i128>,
    /// The last batch of each field of words.
    names: BTreeMap<FieldId, Vec<Word>>,
    earlier_numbers: Vec<i128>,
    earlier_word: Word,
}

enum Column<'a> {
    Numbers(Vec<i128>, &'a Numbers),
    Words(Vec<Word>),
}

impl Column<'_> {
    fn word(&self, row: usize) -> String {
        match self {
            Self::Numbers(values, field) => field.places.spell(values[row]),
            Self::Words(words) => words[row].iter().collect(),
        }
    }
}

impl<'a> Writer<'a> {
    fn part(&mut self, part: &Part) -> Result<(), TooLong> {
        match part {
            Part::Line { words, list } => self.lines(words, *list, 1),
            Part::Ragged(field) => {
                let width = self.ragged_width(*field);
                let slot = |column| Slot { field: field.in_ragged_line(width, column), length: None };
                self.lines(&(0..width).map(slot).collect::<Vec<Slot>>(), None, 1)
            }
            Part::Repeat { rounds, body, .. } => {
                let rounds = self.length(*rounds);
                self.spend(rounds / 8)?;
                let around = self.rounds_around;
                self.rounds_around = around.saturating_mul(rounds.max(1));
                match &body[..] {
                    [Part::Line { words, list }] if !words.iter().any(|slot| self.is_size(slot.field)) => {
                        self.lines(words, *list, rounds)?;
                    }
                    _ => (0..rounds).try_for_each(|_| body.iter().try_for_each(|part| self.part(part)))?,
                }
                self.rounds_around = around;
                Ok(())
            }
        }
    }

    fn is_size(&self, id: FieldId) -> bool {
        self.model.sizes.contains_key(&id)
    }

    fn spend(&mut self, items: usize) -> Result<(), TooLong> {
        self.items = self.items.saturating_add(items);
        if self.items > MOST_ITEMS { Err(TooLong) } else { Ok(()) }
    }

    /// A table is made column by column, so that a change can take in a whole column.
    fn lines(&mut self, slots: &[Slot], list: Option<(FieldId, Length)>, rows: usize) -> Result<(), TooLong> {
        if rows == 0 {
            return Ok(());
        }
        let mut columns: Vec<Column> = Vec::new();
        for (index, slot) in slots.iter().enumerate() {
            let letters = slot.length.map(|length| self.length(length));
            let mut column = self.column(slot.field, rows, letters)?;
            if let (Some(Column::Numbers(left, _)), Column::Numbers(right, _)) =
                (columns.last_mut(), &mut column)
            {
                self.mend_pair([slots[index - 1].field, slot.field], left, right);
                self.latest.insert(slots[index - 1].field, left[rows - 1]);
                self.latest.insert(slot.field, right[rows - 1]);
            }
            columns.push(column);
        }
        for row in 0..rows {
            let mut words: Vec<String> = columns.iter().map(|column| column.word(row)).collect();
            if let Some((field, length)) = list {
                let length = self.length(length);
                let listed = self.column(field, length, None)?;
                words.extend((0..length).map(|index| listed.word(index)));
            }
            self.text += &words.join(" ");
            self.text.push('\n');
        }
        Ok(())
    }

    fn length(&mut self, length: Length) -> usize {
        match length {
            Length::Counted { count, times, plus } => {
                let count = self.latest.get(&count).and_then(|&count| i64::try_from(count).ok());
                count.and_then(|count| scaled(count, times, plus)).unwrap_or(0)
            }
            Length::Free(id) => self.size(id),
        }
    }

    fn ragged_width(&mut self, id: FieldId) -> usize {
        let widths = |example: &'a super::field::Example| {
            example.reading.free_lengths.get(&id).map_or(&[][..], |(_, widths)| widths)
        };
        let seen: Vec<&[usize]> = self.model.examples.iter().map(widths).collect();
        if !self.plan.redrawn.is_empty() {
            *self.taken.entry(id).or_default() += self.rng.below(MOST_ITEMS);
        }
        self.take(id, &seen, 1).pop().unwrap_or(0)
    }

    /// The next values of a field: the source's, and then the same again or those of the other examples.
    fn take<T: Clone>(&mut self, id: FieldId, seen: &[impl AsRef<[T]>], count: usize) -> Vec<T> {
        let source = self.plan.source;
        let joins = self.plan.joins_examples || seen[source].as_ref().is_empty();
        let examples = if joins { seen.len() } else { 1 };
        let lists: Vec<&[T]> =
            (0..examples).map(|offset| seen[(source + offset) % seen.len()].as_ref()).collect();
        let total: usize = lists.iter().map(|list| list.len()).sum();
        let is_many = self.model.fields.get(&id).is_some_and(|field| field.place.is_many);
        let taken = self.taken.entry(id).or_insert(if is_many { self.plan.skipped } else { 0 });
        let start = taken.checked_rem(total).unwrap_or(0);
        *taken += count;
        lists.iter().copied().flatten().cycle().skip(start).take(count).cloned().collect()
    }

    fn size(&mut self, id: FieldId) -> usize {
        let own = &self.model.sizes[&id];
        let seen = self.take(id, &own.seen, 1).pop().unwrap_or(0);
        let resize = self.plan.resizes.get(&id).copied();
        let mut size = self.resized(seen, resize);
        if matches!(resize, Some(Resize::By(_))) && self.plan.greatest_count != usize::MAX {
            size = size.max(own.least);
        }
        if self.plan.is_cautious
            && matches!(resize, None | Some(Resize::Within(..)))
            && let Some(bound) =
                self.model.fields.get(&id).and_then(Field::numbers).and_then(|own| self.bound(own))
        {
            size = size.min(usize::try_from(bound).unwrap_or(0).max(own.least));
        }
        // The words of a line of text are no count, and are left whole.
        if resize.is_none() && self.model.is_free_list(id) {
            size
        } else {
            size.min(self.plan.greatest_count)
        }
    }

    fn resized(&mut self, seen: usize, resize: Option<Resize>) -> usize {
        match resize {
            None => seen,
            Some(Resize::By(amount)) => seen.saturating_add_signed(amount),
            Some(Resize::To(size)) => size,
            Some(Resize::Within(least, most)) => {
                let share = (self.plan.greatest_count / self.rounds_around).max(LEAST_SHARE);
                if most > share {
                    self.rng.between(least.min(share / 2), share)
                } else {
                    self.rng.between(least, most)
                }
            }
        }
    }

    fn bound(&self, field: &Numbers) -> Option<i128> {
        let bound = field.bound?;
        Some(self.latest.get(&bound.field)? - i128::from(bound.is_exclusive))
    }

    fn range(&self, field: &Numbers) -> Range {
        let high = self.bound(field).unwrap_or(field.high);
        let low = if field.bound.is_some_and(|bound| bound.is_mirrored) { -high } else { field.low };
        (low, high.max(low))
    }

    fn column(&mut self, id: FieldId, rows: usize, letters: Option<usize>) -> Result<Column<'a>, TooLong> {
        self.spend(rows.saturating_mul(letters.unwrap_or(1).max(1)))?;
        // No test has a value of it, so there is none to start from.
        let Some(field) = self.model.fields.get(&id) else {
            return if rows == 0 { Ok(Column::Words(Vec::new())) } else { Err(TooLong) };
        };
        Ok(match &field.kind {
            Kind::Numbers(numbers) => {
                let values = if self.is_size(id) {
                    vec![self.size(id) as i128; rows]
                } else {
                    self.numbers(id, field, numbers, rows)
                };
                self.latest.extend(values.last().map(|&last| (id, last)));
                self.earlier_numbers.extend(values.iter().take(ECHOED));
                Column::Numbers(values, numbers)
            }
            Kind::Words(words) => Column::Words(self.words(id, field, words, rows, letters)?),
        })
    }

    fn numbers(&mut self, id: FieldId, field: &Field, own: &Numbers, rows: usize) -> Vec<i128> {
        let mut values = self.take(id, &own.seen, rows);
        let range = self.range(own);
        for value in values.iter_mut().filter(|value| !(range.0..=range.1).contains(value)) {
            *value = numbers::uniform(range, self.rng);
        }
        if self.plan.redrawn.contains(&id) {
            let window = match self.plan.window {
                // A place is of use anywhere in what it points into.
                _ if own.bound.is_some() && !self.rng.one_in(4) => Window::Whole,
                Some(window) => window,
                None => Window::draw(self.plan.greatest_count, self.rng),
            };
            numbers::redraw(&mut values, own, range, window, &self.earlier_numbers, self.rng);
        } else if self.plan.edited.contains(&id) && self.is_turn_for_an_edit(rows) {
            numbers::edit(&mut values, range, &self.earlier_numbers, self.rng);
        }
        if own.points_back && self.plan.is_cautious {
            mend::point_back(&mut values, own.low, self.rng);
        }
        if field.is_distinct {
            mend::make_distinct(&mut values, range, self.rng);
        }
        if let Some(order) = own.order {
            mend::sort(&mut values, order);
        }
        values
    }

    /// A field that is printed in many batches is edited in only a few of them.
    fn is_turn_for_an_edit(&mut self, rows: usize) -> bool {
        rows >= self.rounds_around || self.rng.below(self.rounds_around) < 2
    }

    fn mend_pair(&mut self, ids: [FieldId; 2], left: &mut [i128], right: &mut [i128]) {
        let numbers = ids.map(|id| self.model.fields[&id].numbers().filter(|_| !self.is_size(id)));
        let [Some(first), Some(second)] = numbers else { return };
        let range = self.range(second);
        let are_edges = second.differs_from_left && second.bound.is_some() && first.bound == second.bound;
        if are_edges && !mend::is_connected(left, right, range) {
            let may_be_a_tree = range.1 - range.0 == left.len() as i128;
            if may_be_a_tree || self.plan.is_cautious {
                mend::span(left, right, range, self.rng);
            }
        }
        let are_places = first.bound.is_some() && first.bound == second.bound;
        let pair = Pair {
            range,
            order: second.order_in_line,
            must_differ: second.differs_from_left,
            has_distinct_rows: left.len() > 1
                && (are_edges || (self.plan.is_cautious && !are_places))
                && second.has_distinct_pairs,
        };
        if pair.order.is_some() || pair.must_differ || pair.has_distinct_rows {
            pair.mend(left, right, self.rng);
        }
    }

    fn words(
        &mut self,
        id: FieldId,
        field: &Field,
        own: &Words,
        rows: usize,
        letters: Option<usize>,
    ) -> Result<Vec<Word>, TooLong> {
        let mut words: Vec<Word> =
            self.take(id, &own.seen, rows).iter().map(|word| word.chars().collect()).collect();
        let is_redrawn = self.plan.redrawn.contains(&id);
        let is_edited = self.plan.edited.contains(&id) && self.is_turn_for_an_edit(rows);
        let resize = self.plan.resizes.get(&id).copied();
        let speller = Speller::new(own, self.rng);
        let names =
            own.names.and_then(|names| self.names.get(&names)).filter(|names| !names.is_empty()).cloned();
        let copies_whole_words =
            (own.are_keywords && letters.is_none()) || (resize.is_none() && rows > 1 && self.rng.one_in(4));
        for word in &mut words {
            let is_changed = is_redrawn || (is_edited && self.rng.below(rows) < 2);
            let length = letters.unwrap_or_else(|| self.resized(word.len(), resize));
            if let Some(names) = &names {
                if is_changed || !names.contains(word) {
                    word.clone_from(&names[self.rng.below(names.len())]);
                }
            } else if is_changed && copies_whole_words {
                *word = speller.seen_word(self.rng);
            } else if is_redrawn {
                *word = speller.draw(length, &self.earlier_word, self.rng);
                word.truncate(length.max(self.plan.greatest_count));
            } else if is_changed {
                speller.edit(word, self.rng);
            }
            if letters.is_some() || matches!(resize, Some(Resize::To(_))) {
                *word = stretched(word, length);
            }
            if letters.is_none() {
                self.spend(word.len() / 2)?;
            }
            self.earlier_word.clone_from(word);
        }
        if field.is_distinct && !own.are_keywords && names.is_none() {
            mend::make_words_distinct(&mut words, &own.alphabet, letters.is_none(), self.rng);
        }
        mend::place_marks(&mut words, &own.marks, &own.alphabet, self.rng);
        if field.is_distinct {
            self.names.insert(id, words.clone());
        }
        Ok(words)
    }
}
