//! Guesses shapes for tests, and ranks them by how little they leave unexplained.

use std::collections::BTreeSet;

use super::shape::{
    self, FieldId, Length, Lines, Part, Reader, Reading, Slot, Unstated, scaled, whole_number,
};
use crate::rng::Rng;

/// Shapes are guessed from the first tests, and ranked on them.
const TESTS_CONSULTED: usize = 8;
/// Guesses for each test: as many as this many words of work allow, within these bounds.
const GUESS_WORK: usize = 80_000;
const GUESSES: (usize, usize) = (20, 1000);
const TRIES_PER_PART: usize = 4;
const MOST_PARTS: usize = 12;
/// Tests, groups in a test, and lines in a group.
const MOST_DEPTH: usize = 3;
/// A longer line is a list.
const MOST_SINGLE_WORDS: usize = 10;
/// How a length follows from a count, as `times` and `plus`, each with a weight.
const SCALES: [((i64, i64), usize); 6] =
    [((1, 0), 12), ((1, -1), 4), ((2, 0), 2), ((1, 1), 2), ((2, -1), 1), ((2, -2), 1)];

/// What each thing adds to the cost of a shape. A count that explains a length is the only gain.
mod cost {
    pub(super) const ITEM: i64 = 2;
    pub(super) const SCALED_COUNT: i64 = 3;
    pub(super) const COUNT: i64 = -3;
    pub(super) const COUNTED_LETTERS: i64 = -1;
    pub(super) const FREE_LINE: i64 = 3;
    pub(super) const FREE_REPEAT: i64 = 10;
    pub(super) const WORD_AMONG_NUMBERS: i64 = 3;
    pub(super) const UNFIT_TEST: i64 = 30;
}

/// The likeliest first. Each fits at least one test.
pub(super) fn shapes(tests: &[Lines]) -> Vec<Vec<Part>> {
    let tests = &tests[..tests.len().min(TESTS_CONSULTED)];
    let field = |number| FieldId { number, cell: None };
    let any_text =
        Part::Repeat { rounds: Length::Free(field(0)), body: vec![Part::Ragged(field(1))], lines_after: 0 };
    let mut shapes = BTreeSet::from([vec![any_text]]);
    let rng = &mut Rng::keyed([0; 3]);
    for lines in tests {
        let words: usize = lines.iter().map(|line| line.len() + 1).sum();
        for _ in 0..(GUESS_WORK / words).clamp(GUESSES.0, GUESSES.1) {
            shapes.extend(Guesser { lines, rng, at: 0, scope: Vec::new(), fields: 0 }.whole());
        }
    }
    let mut ranked: Vec<(i64, Vec<Part>)> =
        shapes.into_iter().filter_map(|shape| Some((total_cost(&shape, tests)?, shape))).collect();
    ranked.sort();
    ranked.into_iter().map(|(_, shape)| shape).collect()
}

fn total_cost(shape: &[Part], tests: &[Lines]) -> Option<i64> {
    let mut counts = BTreeSet::new();
    let mut total = items_cost(shape);
    for length in shape::lengths(shape) {
        if let Length::Counted { count, times, plus } = length {
            total += cost::SCALED_COUNT * (i64::from(times != 1) + i64::from(plus != 0));
            total += cost::COUNT * i64::from(counts.insert(count));
        }
    }
    let mut fits_any = false;
    for lines in tests {
        let reading = shape::read(shape, lines);
        fits_any |= reading.is_some();
        let unfit = cost::UNFIT_TEST + cost::FREE_LINE * lines.len() as i64;
        total += reading.map_or(unfit, |reading| reading_cost(&reading, lines));
    }
    fits_any.then_some(total)
}

fn items_cost(shape: &[Part]) -> i64 {
    let of_part = |part: &Part| match part {
        Part::Line { words, list } => {
            let counted = words.iter().filter(|slot| slot.length.is_some()).count();
            let items = 1 + words.len() + usize::from(list.is_some());
            cost::ITEM * items as i64 + cost::COUNTED_LETTERS * counted as i64
        }
        // It stands for the fields of all its forms.
        Part::Ragged(_) => 4 * cost::ITEM,
        Part::Repeat { body, .. } => cost::ITEM + items_cost(body),
    };
    shape.iter().map(of_part).sum()
}

fn reading_cost(reading: &Reading, lines: &Lines) -> i64 {
    let mut total = 0;
    for (of, lengths) in reading.free_lengths.values() {
        total +=
            lengths.len() as i64 * if *of == Unstated::Rounds { cost::FREE_REPEAT } else { cost::FREE_LINE };
    }
    for spots in reading.spots.values() {
        let numbers = spots.iter().filter(|spot| is_numeric(&lines[spot.line][spot.word])).count();
        total += cost::WORD_AMONG_NUMBERS * numbers.min(spots.len() - numbers) as i64;
    }
    total
}

fn is_numeric(word: &str) -> bool {
    word.trim_start_matches('-').starts_with(|first: char| first.is_ascii_digit())
}

/// Walks through one test, and chooses at random among the parts that fit where it stands.
struct Guesser<'a> {
    lines: &'a Lines,
    rng: &'a mut Rng,
    at: usize,
    scope: Vec<(FieldId, i64)>,
    fields: usize,
}

impl Guesser<'_> {
    fn whole(mut self) -> Option<Vec<Part>> {
        let mut parts = Vec::new();
        while self.at < self.lines.len() {
            if parts.len() == MOST_PARTS {
                return None;
            }
            parts.push(self.part(0, parts.is_empty())?);
        }
        Some(parts)
    }

    /// Moves past the part.
    fn part(&mut self, depth: usize, is_first: bool) -> Option<Part> {
        let (at, scope, fields) = (self.at, self.scope.clone(), self.fields);
        for _ in 0..TRIES_PER_PART {
            let repeats = depth < MOST_DEPTH && self.rng.one_in(if is_first && depth > 0 { 8 } else { 2 });
            let part = if repeats { self.repeat(depth) } else { self.line(depth) };
            let mut reader = Reader::new(self.lines, at, scope.clone());
            if let Some(part) = part.filter(|part| reader.part(part, None).is_some()) {
                self.at = reader.at;
                self.scope = reader.scope;
                return Some(part);
            }
            self.at = at;
            self.scope.clone_from(&scope);
            self.fields = fields;
        }
        None
    }

    fn repeat(&mut self, depth: usize) -> Option<Part> {
        let lines_left = self.lines.len() - self.at;
        let is_free = depth == 0 && self.rng.one_in(6);
        let rounds = if is_free {
            Length::Free(self.new_field())
        } else {
            self.count_for(|rounds| (1..=lines_left).contains(&rounds))?
        };
        // Such a line may end a series of tests, as `0 0` does.
        let lines_after = usize::from(is_free && self.rng.one_in(3));
        Some(Part::Repeat { rounds, body: self.body(depth + 1)?, lines_after })
    }

    /// It has a drawn number of parts, or else ends where a line looks like its first.
    fn body(&mut self, depth: usize) -> Option<Vec<Part>> {
        let looks = |line: &Vec<String>| line.iter().map(|word| is_numeric(word)).collect::<Vec<bool>>();
        let first_looks = looks(self.lines.get(self.at)?);
        let parts = self.rng.one_in(2).then(|| self.rng.weighted(&[(1, 8), (2, 5), (3, 3), (4, 1), (5, 1)]));
        let mut body = Vec::new();
        while body.len() < MOST_PARTS {
            body.push(self.part(depth, body.is_empty())?);
            let starts_again = self.lines.get(self.at).is_none_or(|line| looks(line) == first_looks);
            if parts.map_or(starts_again, |parts| body.len() == parts) {
                return Some(body);
            }
        }
        None
    }

    fn line(&mut self, depth: usize) -> Option<Part> {
        let line = self.lines.get(self.at)?;
        if depth > 0 && self.rng.one_in(8) {
            return Some(Part::Ragged(self.new_field()));
        }
        if !line.iter().any(|word| is_numeric(word)) && self.rng.one_in(2) {
            let length = Length::Free(self.new_field());
            return Some(Part::Line { words: Vec::new(), list: Some((self.new_field(), length)) });
        }
        let has_list = line.len() > MOST_SINGLE_WORDS || self.rng.one_in(2);
        let singles = if has_list { self.rng.weighted(&[(0, 6), (1, 3), (2, 1)]) } else { line.len() };
        let words = line.get(..singles)?.iter().map(|word| self.slot(word)).collect();
        if !has_list {
            return Some(Part::Line { words, list: None });
        }
        let length = if self.rng.one_in(5) {
            Length::Free(self.new_field())
        } else {
            self.count_for(|listed| listed == line.len() - singles)?
        };
        Some(Part::Line { words, list: Some((self.new_field(), length)) })
    }

    fn slot(&mut self, word: &str) -> Slot {
        let (letters, value) = (word.chars().count(), whole_number(word));
        // Short numbers are too often as long as some count by chance.
        let may_be_counted = match value {
            Some(_) => letters > 2 && self.rng.one_in(2),
            None => !self.rng.one_in(4),
        };
        let length = may_be_counted.then(|| self.count_for(|length| length == letters)).flatten();
        let field = self.new_field();
        if length.is_none() {
            self.scope.extend(value.map(|value| (field, value)));
        }
        Slot { field, length }
    }

    fn count_for(&mut self, fits: impl Fn(usize) -> bool) -> Option<Length> {
        let mut choices = Vec::new();
        for &(count, value) in &self.scope {
            for ((times, plus), weight) in SCALES {
                if scaled(value, times, plus).is_some_and(&fits) {
                    choices.push((Length::Counted { count, times, plus }, weight));
                }
            }
        }
        (!choices.is_empty()).then(|| self.rng.weighted(&choices))
    }

    fn new_field(&mut self) -> FieldId {
        self.fields += 1;
        FieldId { number: self.fields, cell: None }
    }
}
