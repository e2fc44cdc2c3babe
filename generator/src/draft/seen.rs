//! What the samples show of each field.

use std::collections::{BTreeMap, BTreeSet};

use super::layout::{Layout, RepeatId, Shape};
use super::reading::{Cursor, Event, Lines};

/// A field with more different words is no choice among a few.
pub(super) const MOST_WORDS: usize = 12;
/// Numbers are compared with this many places after the point, which leaves 20 digits before it.
const PLACES: usize = 18;
const UNIT: i128 = 10i128.pow(PLACES as u32);

/// The least and the greatest of some numbers.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Span(Option<(i128, i128)>);

impl Span {
    fn add(&mut self, value: i128) {
        self.0 = Some(self.0.map_or((value, value), |(least, most)| (least.min(value), most.max(value))));
    }

    /// With no number at all, 1 is the likeliest to be allowed.
    pub(super) fn ends(self) -> (i128, i128) {
        self.0.unwrap_or((1, 1))
    }
}

#[derive(Debug, Clone, Default)]
pub(super) struct Seen {
    pub(super) count: usize,
    /// In units of the last of [`PLACES`].
    scaled: Span,
    /// The most digits after a point.
    pub(super) places: usize,
    /// Some word is no number, or starts with a zero that a number would not have.
    pub(super) has_text: bool,
    /// Some number needs more than 64 bits.
    pub(super) has_long: bool,
    pub(super) has_leading_zero: bool,
    pub(super) letters: BTreeSet<char>,
    pub(super) word_lengths: Span,
    pub(super) row_lengths: Span,
    /// One more than [`MOST_WORDS`] at most.
    pub(super) words: BTreeSet<String>,
}

#[derive(Clone, Default)]
pub(super) struct Observed {
    pub(super) fields: Vec<Seen>,
    pub(super) rounds: BTreeMap<RepeatId, Span>,
}

/// Nothing, if a sample does not fit the layout.
pub(super) fn observe(layout: &Layout, samples: &[Lines]) -> Option<Observed> {
    let mut observed =
        Observed { fields: vec![Seen::default(); layout.fields.len()], rounds: BTreeMap::new() };
    for sample in samples {
        let mut cursor = Cursor::new(sample);
        cursor.read(layout, &layout.items, 0, &mut |event| match event {
            Event::Rounds(repeat, count) => observed.rounds.entry(repeat).or_default().add(count as i128),
            Event::Words(id, words) if layout.fields[id].shape == Shape::Phrase => {
                observed.fields[id].add(&words.join(" "));
            }
            Event::Words(id, words) => {
                observed.fields[id].row_lengths.add(words.len() as i128);
                words.iter().for_each(|word| observed.fields[id].add(word));
            }
        })?;
        if !cursor.rest.is_empty() {
            return None;
        }
    }
    Some(observed)
}

/// Whether every sample starts as the layout says.
pub(super) fn fits_start(layout: &Layout, samples: &[Lines]) -> bool {
    samples.iter().all(|sample| Cursor::new(sample).read(layout, &layout.items, 0, &mut |_| {}).is_some())
}

/// The digits before and after the point, if the word is a number.
pub(super) fn digits_of(word: &str) -> Option<(&str, &str)> {
    let unsigned = word.strip_prefix('-').unwrap_or(word);
    let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
    let are_digits = whole.bytes().chain(fraction.bytes()).all(|byte| byte.is_ascii_digit());
    (are_digits && !whole.is_empty() && !word.ends_with('.') && fraction.len() <= PLACES)
        .then_some((whole, fraction))
}

impl Seen {
    fn add(&mut self, word: &str) {
        self.count += 1;
        self.word_lengths.add(word.chars().count() as i128);
        self.letters.extend(word.chars());
        if self.words.len() <= MOST_WORDS {
            self.words.insert(word.to_owned());
        }
        let Some((whole, fraction)) = digits_of(word) else {
            self.has_text = true;
            return;
        };
        self.has_leading_zero |= whole.starts_with('0');
        self.has_text |= whole.len() > 1 && whole.starts_with('0');
        self.has_long |= whole.parse::<i64>().is_err();
        self.places = self.places.max(fraction.len());
        let whole = whole.parse::<i128>().unwrap_or(i128::MAX).saturating_mul(UNIT);
        let fraction = fraction.parse::<i128>().unwrap_or(0) * 10i128.pow((PLACES - fraction.len()) as u32);
        self.scaled.add(whole.saturating_add(fraction) * if word.starts_with('-') { -1 } else { 1 });
    }

    /// The least and the greatest number, without their fractions.
    pub(super) fn whole_ends(&self) -> (i128, i128) {
        self.scaled.0.map_or((1, 1), |(least, most)| (least / UNIT, most / UNIT))
    }

    /// The least and the greatest number, in units of the last of so many places.
    pub(super) fn scaled_ends(&self, places: usize) -> (i128, i128) {
        let (least, most) = self.scaled.ends();
        let unit = 10i128.pow(PLACES.saturating_sub(places) as u32);
        (least / unit, most / unit)
    }
}
