//! The ways to split some lines of the samples into the same fields, each with its cost.

use std::collections::BTreeMap;

use super::layout::{Count, FieldId, Item, Layout, Shape};
use super::reading::Cursor;
use super::seen::digits_of;
use super::term::Term;

const MOST_SINGLES: usize = 12;
const MOST_BEFORE_ROW: usize = 3;
const MOST_KINDS_OF_LINE: usize = 10;
/// A count is looked for among the latest numbers only.
const MOST_KNOWN: usize = 8;

mod cost {
    pub(super) const SINGLE: i64 = 2;
    pub(super) const ROW: i64 = 3;
    pub(super) const FIXED_ROW: i64 = 11;
    pub(super) const OPEN_ROW: i64 = 16;
    pub(super) const PHRASE: i64 = 12;
    /// For each kind but the first. The samples' kinds are valid even if the lines are really counted rows.
    pub(super) const KIND_OF_LINE: i64 = 1;
    /// The kinds have other numbers than 1, 2, 3 and so on.
    pub(super) const ODD_KINDS: i64 = 8;
    /// Numbers and other words in one field.
    pub(super) const MIXED: i64 = 12;
    pub(super) const COUNT_USED_BEFORE: i64 = 1;
    pub(super) const ONE_LESS: i64 = 2;
    pub(super) const OTHER_ARITHMETIC: i64 = 5;
    pub(super) const TWO_NUMBERS: i64 = 8;
    /// A count that is never above 1 explains nothing, and one that is never above 2 little.
    pub(super) const COUNT_OF_ONE: i64 = 5;
    pub(super) const COUNT_OF_TWO: i64 = 1;
}

/// A line, with the numbers that stand before it.
#[derive(Clone, Copy)]
pub(super) struct Probe<'c, 'a> {
    pub(super) words: &'a [&'a str],
    pub(super) cursor: &'c Cursor<'a>,
}

/// The layout with the item's fields added, the item, and its cost.
type Candidate = (Layout, Item, i64);

#[derive(Clone, Copy)]
pub(super) struct Scope<'s> {
    pub(super) layout: &'s Layout,
    pub(super) known: &'s [FieldId],
}

/// The cost of a count that is at most `most` in the samples.
pub(super) fn doubt(most: usize) -> Option<i64> {
    match most {
        0 => None,
        1 => Some(cost::COUNT_OF_ONE),
        2 => Some(cost::COUNT_OF_TWO),
        _ => Some(0),
    }
}

impl Scope<'_> {
    /// What a length may be. Of equals, a row takes the first number of its line, and a repeat the last.
    pub(super) fn counts(&self, on_line: &[FieldId], is_repeat: bool) -> Vec<(Count, i64)> {
        let mut ids = [&self.known[self.known.len().saturating_sub(MOST_KNOWN)..], on_line].concat();
        if is_repeat || !on_line.is_empty() {
            ids.reverse();
        }
        let (mut counts, in_use) = (Vec::new(), self.layout.counts());
        for &id in &ids {
            let used = if in_use.contains(&id) { cost::COUNT_USED_BEFORE } else { 0 };
            let value = Term::Value(id);
            counts.extend([(value.clone(), used), (value.plus(-1), cost::ONE_LESS)]);
            let others = [value.plus(1), Term::Number(2).with('*', value.clone())];
            if ids.contains(&(id + 1)) {
                let joined = ['+', '*'].map(|operator| value.clone().with(operator, Term::Value(id + 1)));
                counts.extend(joined.map(|count| (count, cost::TWO_NUMBERS)));
            }
            counts.extend(others.into_iter().map(|count| (count, cost::OTHER_ARITHMETIC)));
        }
        counts
    }

    pub(super) fn lines(&self, probes: &[Probe]) -> Vec<Candidate> {
        let with_fields = |(shapes, cost): (Vec<Shape>, i64)| {
            let mut layout = self.layout.clone();
            let fields = shapes.into_iter().map(|shape| layout.add(shape)).collect();
            (layout, Item::Line(fields), cost)
        };
        self.shapes(probes, self.layout.fields.len()).into_iter().map(with_fields).collect()
    }

    /// Queries, whose first word tells what follows.
    pub(super) fn kinds_of_line(&self, probes: &[Probe]) -> Option<Candidate> {
        let mut kinds: BTreeMap<&str, Vec<Probe>> = BTreeMap::new();
        for probe in probes {
            let (first, words) = probe.words.split_first()?;
            kinds.entry(first).or_default().push(Probe { words, ..*probe });
        }
        let are_numbers = kinds.keys().all(|word| word.len() == 1 && digits_of(word).is_some());
        // A number that is alone on the first line, and never comes again, is rather the count of the others.
        let starts_with_count = matches!(probes.first()?.words, [count] if kinds[count].len() == 1);
        let may_be_queries = !starts_with_count
            && kinds.keys().all(|word| word.parse().is_ok_and(|kind: usize| kind <= kinds.len()));
        let is_keyword =
            |word: &&str| word.is_ascii() && !word.contains(|letter: char| letter.is_ascii_digit());
        let has_numbers = |probe: &Probe| probe.words[1..].iter().any(|word| digits_of(word).is_some());
        let are_words = kinds.keys().all(is_keyword)
            && (probes.iter().any(has_numbers) || probes.len() >= 3 * kinds.len());
        let types =
            |probe: &Probe| probe.words.iter().map(|word| digits_of(word).is_some()).collect::<Vec<bool>>();
        let forms_differ = probes.iter().any(|probe| types(probe) != types(&probes[0]));
        let words_recur = are_words && probes.len() >= 2 * kinds.len() && probes.first()?.words.len() > 1;
        if !(2..=MOST_KINDS_OF_LINE).contains(&kinds.len())
            || !(are_numbers || are_words)
            || !(forms_differ || words_recur)
        {
            return None;
        }
        let (mut layout, mut lines) = (self.layout.clone(), Vec::new());
        let (own_cost, mut dearest) =
            (if words_recur { 0 } else { cost::KIND_OF_LINE * (kinds.len() as i64 - 1) }, 0);
        for (word, probes) in &kinds {
            let mut line = vec![layout.add(Shape::Fixed((*word).to_owned()))];
            if probes.iter().any(|probe| !probe.words.is_empty()) {
                let (shapes, cost) =
                    self.shapes(probes, layout.fields.len()).into_iter().min_by_key(|&(_, cost)| cost)?;
                line.extend(shapes.into_iter().map(|shape| layout.add(shape)));
                dearest = cost.max(dearest);
            }
            lines.push(line);
        }
        Some((
            layout,
            Item::Either(lines),
            own_cost + dearest + if are_numbers && !may_be_queries { cost::ODD_KINDS } else { 0 },
        ))
    }

    /// `first` is the number that the first field would get.
    fn shapes(&self, probes: &[Probe], first: FieldId) -> Vec<(Vec<Shape>, i64)> {
        let lengths = || probes.iter().map(|probe| probe.words.len());
        let (Some(least), Some(most @ 1..)) = (lengths().min(), lengths().max()) else { return Vec::new() };
        let mixture = |columns: std::ops::Range<usize>| {
            let mut words =
                probes.iter().flat_map(|probe| probe.words.iter().take(columns.end).skip(columns.start));
            let is_mixed = words.clone().any(|word| digits_of(word).is_some())
                && words.any(|word| digits_of(word).is_none());
            if is_mixed { cost::MIXED } else { 0 }
        };
        let singles =
            |count: usize| (0..count).map(|column| cost::SINGLE + mixture(column..column + 1)).sum::<i64>();
        let mut all = Vec::new();
        if least == most && most <= MOST_SINGLES {
            all.push((vec![Shape::Single; most], singles(most)));
        }
        for head in 0..=least.min(MOST_BEFORE_ROW).min(most - 1) {
            let own: Vec<FieldId> = (first..first + head).collect();
            let fitting = self
                .counts(&own, false)
                .into_iter()
                .filter(|(count, _)| probes.iter().all(|probe| fits(probe, count, first, head)));
            if let Some((count, cost)) = fitting.min_by_key(|&(_, cost)| cost) {
                let shapes = [vec![Shape::Single; head], vec![Shape::Row(count)]].concat();
                // A row of one length may as well be single values.
                let chance = doubt(most - head).unwrap_or(0)
                    + i64::from(least == most && most <= head + 3) * (1 + head as i64);
                all.push((shapes, singles(head) + cost::ROW + cost + chance + mixture(head..ROW_START)));
            }
        }
        let has_text = probes
            .iter()
            .any(|probe| probe.words.iter().take(ROW_START).any(|word| digits_of(word).is_none()));
        match (least, has_text) {
            (0, _) => {}
            _ if least == most
                && most > 2
                && mixture(0..ROW_START) == 0
                && (!has_text || probes[0].words[0].len() == 1) =>
            {
                all.push((vec![Shape::Row(Term::Number(most as i128))], cost::FIXED_ROW));
            }
            (_, false) if least < most => all.push((vec![Shape::OpenRow], cost::OPEN_ROW)),
            (_, true) if most > 1 => all.push((vec![Shape::Phrase], cost::PHRASE + mixture(0..ROW_START))),
            _ => {}
        }
        all
    }
}

/// So many words of a row tell what it holds.
const ROW_START: usize = 32;

/// Whether the line has `count` words after the first `head`, which are the fields from `first` on.
fn fits(probe: &Probe, count: &Count, first: FieldId, head: usize) -> bool {
    let value = |&id: &FieldId| match id.checked_sub(first) {
        Some(column) => probe.words[column].parse().ok(),
        None => probe.cursor.value(id),
    };
    // The empty line of an empty array was left out, so this line is the next one.
    count
        .evaluate(&value)
        .is_some_and(|length| length == (probe.words.len() - head) as i128 || length == 0 && head == 0)
}
