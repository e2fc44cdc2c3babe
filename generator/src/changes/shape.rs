//! The shape of an input, and how a test's words are sorted into its fields.

use std::collections::BTreeMap;

pub(super) type Lines = Vec<Vec<String>>;

/// Two spaces in a row have an empty word between them, so that they are printed again.
pub(super) fn lines_of(text: &str) -> Lines {
    let words = |line: &str| match line.trim_end() {
        "" => Vec::new(),
        line => line.split(' ').map(str::to_owned).collect(),
    };
    text.lines().map(words).collect()
}

pub(super) fn text_of(lines: &Lines) -> String {
    lines.iter().map(|line| line.join(" ") + "\n").collect()
}

/// One place in a shape. In a repeat or a list it has many values.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct FieldId {
    pub(super) number: usize,
    /// In a ragged line: the line's width, and the word's place in it.
    pub(super) cell: Option<(usize, usize)>,
}

impl FieldId {
    pub(super) fn in_ragged_line(self, width: usize, column: usize) -> Self {
        Self { cell: Some((width, column)), ..self }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Length {
    /// `times * count + plus`.
    Counted { count: FieldId, times: i64, plus: i64 },
    /// Nothing in the text states it. The field holds the lengths that were seen.
    Free(FieldId),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Slot {
    pub(super) field: FieldId,
    /// Of a word's letters, or of a list's words.
    pub(super) length: Option<Length>,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Part {
    /// Single words, and then perhaps a list.
    Line { words: Vec<Slot>, list: Option<(FieldId, Length)> },
    /// A line of several forms, such as a query. The field holds its widths.
    Ragged(FieldId),
    /// If its length is free, it runs until only `lines_after` are left.
    Repeat { rounds: Length, body: Vec<Part>, lines_after: usize },
}

/// Where a value of a field stands in a test.
#[derive(Debug, Clone, Copy)]
pub(super) struct Spot {
    pub(super) line: usize,
    pub(super) word: usize,
    /// The values of one list, or of one column of a table, have the same.
    pub(super) batch: usize,
}

/// What the shape alone says of a field.
#[derive(Debug, Clone, Default)]
pub(super) struct Place {
    /// The whole numbers before it that may bound it.
    pub(super) scope: Vec<FieldId>,
    /// The single word to its left.
    pub(super) left: Option<FieldId>,
    /// Whether it is a list, or a column of a table.
    pub(super) is_many: bool,
    pub(super) has_counted_letters: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Unstated {
    Rounds,
    ListWords,
    RaggedWords,
}

/// A test, sorted into fields.
#[derive(Default)]
pub(super) struct Reading {
    pub(super) spots: BTreeMap<FieldId, Vec<Spot>>,
    pub(super) places: BTreeMap<FieldId, Place>,
    pub(super) free_lengths: BTreeMap<FieldId, (Unstated, Vec<usize>)>,
}

/// Follows a shape through a test. A method gives nothing where the test does not fit.
pub(super) struct Reader<'a> {
    pub(super) lines: &'a Lines,
    pub(super) at: usize,
    /// The whole numbers that may count what comes next, the nearest last.
    pub(super) scope: Vec<(FieldId, i64)>,
    pub(super) reading: Reading,
}

pub(super) fn read(shape: &[Part], lines: &Lines) -> Option<Reading> {
    let mut reader = Reader::new(lines, 0, Vec::new());
    shape.iter().try_for_each(|part| reader.part(part, None))?;
    lines[reader.at..].iter().all(Vec::is_empty).then_some(reader.reading)
}

/// Only in its usual spelling, so that a row such as `0110` stays a string.
pub(super) fn whole_number(word: &str) -> Option<i64> {
    let is_usual = matches!(word.as_bytes(), [b'0'] | [b'1'..=b'9', ..] | [b'-', b'1'..=b'9', ..]);
    word.parse().ok().filter(|_| is_usual)
}

pub(super) fn scaled(count: i64, times: i64, plus: i64) -> Option<usize> {
    usize::try_from(count.checked_mul(times)?.checked_add(plus)?).ok()
}

impl<'a> Reader<'a> {
    pub(super) fn new(lines: &'a Lines, at: usize, scope: Vec<(FieldId, i64)>) -> Self {
        Self { lines, at, scope, reading: Reading::default() }
    }

    /// `table` is the first line of the repeat whose whole body this part is.
    pub(super) fn part(&mut self, part: &Part, table: Option<usize>) -> Option<()> {
        match part {
            Part::Line { words, list } => self.line(words, *list, table),
            Part::Ragged(field) => self.ragged(*field),
            Part::Repeat { rounds, body, lines_after } => self.repeat(*rounds, body, *lines_after),
        }
    }

    fn line(&mut self, slots: &[Slot], list: Option<(FieldId, Length)>, table: Option<usize>) -> Option<()> {
        let words = self.lines.get(self.at)?;
        let listed = words.len().checked_sub(slots.len())?;
        let outer_scope = self.scope.len();
        let mut left = None;
        for (index, (slot, word)) in slots.iter().zip(words).enumerate() {
            if let Some(length) = slot.length {
                self.expect(length, word.chars().count())?;
            }
            let place = Place {
                left,
                is_many: table.is_some(),
                has_counted_letters: slot.length.is_some(),
                ..Place::default()
            };
            let scope = if table.is_some() { outer_scope } else { self.scope.len() };
            self.note(slot.field, index, table.unwrap_or(self.at), place, scope);
            if slot.length.is_none() {
                self.scope.extend(whole_number(word).map(|value| (slot.field, value)));
            }
            left = Some(slot.field);
        }
        match list {
            None if listed > 0 => return None,
            None => {}
            Some((field, length)) => {
                self.expect(length, listed)?;
                let scope = if table.is_some() { outer_scope } else { self.scope.len() };
                for index in slots.len()..words.len() {
                    self.note(field, index, self.at, Place { is_many: true, ..Place::default() }, scope);
                }
            }
        }
        self.at += 1;
        Some(())
    }

    fn ragged(&mut self, field: FieldId) -> Option<()> {
        let width = self.lines.get(self.at)?.len();
        self.note_length(field, Unstated::RaggedWords, width);
        for column in 0..width {
            let left = column.checked_sub(1).map(|left| field.in_ragged_line(width, left));
            let place = Place { left, is_many: true, ..Place::default() };
            self.note(field.in_ragged_line(width, column), column, self.at, place, self.scope.len());
        }
        self.at += 1;
        Some(())
    }

    fn repeat(&mut self, rounds: Length, body: &[Part], lines_after: usize) -> Option<()> {
        let table = (body.len() == 1).then_some(self.at);
        let outer_scope = self.scope.len();
        let round = |reader: &mut Self| {
            body.iter().try_for_each(|part| reader.part(part, table))?;
            reader.scope.truncate(outer_scope);
            Some(())
        };
        match rounds {
            Length::Counted { count, times, plus } => {
                let rounds = scaled(self.value_of(count)?, times, plus)?;
                if rounds > self.lines.len() - self.at {
                    return None;
                }
                (0..rounds).try_for_each(|_| round(self))
            }
            Length::Free(field) => {
                let mut rounds = 0;
                while self.at + lines_after < self.lines.len() {
                    let start = self.at;
                    round(self)?;
                    if self.at == start {
                        return None;
                    }
                    rounds += 1;
                }
                self.note_length(field, Unstated::Rounds, rounds);
                Some(())
            }
        }
    }

    fn expect(&mut self, length: Length, found: usize) -> Option<()> {
        match length {
            Length::Counted { count, times, plus } => {
                (scaled(self.value_of(count)?, times, plus)? == found).then_some(())
            }
            Length::Free(field) => {
                self.note_length(field, Unstated::ListWords, found);
                Some(())
            }
        }
    }

    fn value_of(&self, count: FieldId) -> Option<i64> {
        self.scope.iter().rfind(|&&(field, _)| field == count).map(|&(_, value)| value)
    }

    /// `scope` is how many of the numbers in scope may bound the field.
    fn note(&mut self, field: FieldId, word: usize, batch: usize, place: Place, scope: usize) {
        self.reading.spots.entry(field).or_default().push(Spot { line: self.at, word, batch });
        let scope = || self.scope[..scope].iter().map(|&(field, _)| field).collect();
        self.reading.places.entry(field).or_insert_with(|| Place { scope: scope(), ..place });
    }

    fn note_length(&mut self, field: FieldId, of: Unstated, length: usize) {
        self.reading.free_lengths.entry(field).or_insert((of, Vec::new())).1.push(length);
    }
}

/// Every length that a shape has.
pub(super) fn lengths(shape: &[Part]) -> Vec<Length> {
    let of_part = |part: &Part| match part {
        Part::Line { words, list } => {
            words.iter().filter_map(|slot| slot.length).chain(list.map(|(_, length)| length)).collect()
        }
        Part::Ragged(_) => Vec::new(),
        Part::Repeat { rounds, body, .. } => [vec![*rounds], lengths(body)].concat(),
    };
    shape.iter().flat_map(of_part).collect()
}

impl Length {
    pub(super) fn field(self) -> FieldId {
        match self {
            Self::Counted { count: field, .. } | Self::Free(field) => field,
        }
    }
}
