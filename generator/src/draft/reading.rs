//! Follows a layout through a sample, line by line.

use super::layout::{Count, FieldId, Item, Layout, RepeatId, Rounds, Shape};
use crate::text::is_blank;

/// The words of each line that has any.
pub(super) type Lines<'a> = Vec<Vec<&'a str>>;

pub(super) fn lines(sample: &str) -> Lines<'_> {
    let words = |line| str::split(line, is_blank).filter(|word| !word.is_empty()).collect();
    sample.lines().map(words).filter(|words: &Vec<&str>| !words.is_empty()).collect()
}

pub(super) enum Event<'a> {
    Words(FieldId, &'a [&'a str]),
    Rounds(RepeatId, usize),
}

/// A place in a sample, with the numbers that were read on the way there.
#[derive(Clone)]
pub(super) struct Cursor<'a> {
    pub(super) rest: &'a [Vec<&'a str>],
    values: Vec<Option<i64>>,
}

impl<'a> Cursor<'a> {
    pub(super) fn new(lines: &'a [Vec<&'a str>]) -> Self {
        Self { rest: lines, values: Vec::new() }
    }

    pub(super) fn value(&self, id: FieldId) -> Option<i128> {
        self.values.get(id).copied().flatten().map(i128::from)
    }

    pub(super) fn count(&self, count: &Count) -> Option<usize> {
        count.evaluate(&|&id| self.value(id))?.try_into().ok()
    }

    /// Nothing, if the lines do not fit. `depth` is the number of repeats around the items.
    pub(super) fn read(
        &mut self,
        layout: &Layout,
        items: &[Item],
        depth: usize,
        note: &mut impl FnMut(Event<'a>),
    ) -> Option<()> {
        for item in items {
            match item {
                Item::Line(fields) => self.line(layout, fields, note)?,
                Item::Either(lines) => {
                    let first = *self.rest.first()?.first()?;
                    let is_meant = |line: &&Vec<FieldId>| matches!(&layout.fields[line[0]].shape, Shape::Fixed(word) if word == first);
                    self.line(layout, lines.iter().find(is_meant)?, note)?;
                }
                Item::Repeat(rounds, body) => {
                    let mut done = 0;
                    while self.goes_on(rounds, done)? {
                        let before = self.rest.len();
                        self.read(layout, body, depth + 1, note)?;
                        // Rounds that take no line could go on for ever.
                        if self.rest.len() == before {
                            return None;
                        }
                        done += 1;
                    }
                    note(Event::Rounds((item.first_field(), depth), done));
                }
            }
        }
        Some(())
    }

    /// Takes the line that ends the rounds, if there is one.
    pub(super) fn goes_on(&mut self, rounds: &Rounds, done: usize) -> Option<bool> {
        match rounds {
            Rounds::Counted(count) => Some(done < self.count(count)?),
            Rounds::ToEnd => Some(!self.rest.is_empty()),
            Rounds::Until(words) => {
                let (line, rest) = self.rest.split_first()?;
                if line == words {
                    self.rest = rest;
                }
                Some(line != words)
            }
        }
    }

    fn line(&mut self, layout: &Layout, fields: &[FieldId], note: &mut impl FnMut(Event<'a>)) -> Option<()> {
        let line: &'a [&'a str] = self.rest.first().map_or(&[], Vec::as_slice);
        let mut words = line;
        self.values.resize(layout.fields.len(), None);
        for &id in fields {
            let shape = &layout.fields[id].shape;
            let length = match shape {
                Shape::Row(count) => self.count(count)?,
                Shape::OpenRow | Shape::Phrase => words.len().max(1),
                _ => 1,
            };
            let own;
            (own, words) = words.split_at_checked(length)?;
            if *shape == Shape::Single {
                self.values[id] = own[0].parse().ok();
            }
            note(Event::Words(id, own));
        }
        // An array of no values has an empty line, and those were left out.
        if words.len() == line.len() {
            return Some(());
        }
        self.rest = &self.rest[1..];
        words.is_empty().then_some(())
    }
}
