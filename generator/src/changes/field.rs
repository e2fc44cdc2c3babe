//! What the tests show of each field. Whatever holds in all of them is a rule, until a probe breaks it.

use std::collections::{BTreeMap, BTreeSet};

use super::shape::{FieldId, Lines, Place, Reading, Spot, whole_number};

/// A number with more digits is changed as a string. Sums and doubles of the others fit in an `i128`.
const MOST_DIGITS: usize = 20;
/// A grid's start or goal occurs no more often.
const MOST_MARKS: usize = 2;

/// A test that fits the shape.
pub(super) struct Example {
    pub(super) lines: Lines,
    pub(super) reading: Reading,
}

impl Example {
    pub(super) fn spots(&self, field: FieldId) -> &[Spot] {
        self.reading.spots.get(&field).map_or(&[], Vec::as_slice)
    }

    pub(super) fn word(&self, spot: Spot) -> &str {
        &self.lines[spot.line][spot.word]
    }

    pub(super) fn words(&self, field: FieldId) -> impl Iterator<Item = &str> {
        self.spots(field).iter().map(|&spot| self.word(spot))
    }

    pub(super) fn batches(&self, field: FieldId) -> impl Iterator<Item = &[Spot]> {
        self.spots(field).chunk_by(|a, b| a.batch == b.batch)
    }

    /// The last value of a field before a spot.
    pub(super) fn value_before(&self, field: FieldId, spot: Spot) -> Option<i128> {
        let spots = self.spots(field);
        let before = spots.partition_point(|own| (own.line, own.word) < (spot.line, spot.word));
        whole_number(self.word(*spots[..before].last()?)).map(i128::from)
    }
}

pub(super) struct Field {
    pub(super) place: Place,
    /// No two values of a batch are equal.
    pub(super) is_distinct: bool,
    pub(super) kind: Kind,
}

pub(super) enum Kind {
    Numbers(Numbers),
    Words(Words),
}

/// Decimals are held in units of their last place.
#[derive(Clone)]
pub(super) struct Numbers {
    /// Those of each example.
    pub(super) seen: Vec<Vec<i128>>,
    pub(super) places: Places,
    pub(super) seen_range: (i128, i128),
    pub(super) low: i128,
    pub(super) high: i128,
    /// An earlier number that takes the place of `high`.
    pub(super) bound: Option<Bound>,
    pub(super) order: Option<Order>,
    /// How it stands to the number on its left: rising, if it is never less.
    pub(super) order_in_line: Option<Order>,
    pub(super) differs_from_left: bool,
    /// With the number on its left, it makes a pair that no other row has.
    pub(super) has_distinct_pairs: bool,
    /// No value is above its own place in the list, as with the parents of a tree.
    pub(super) points_back: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Bound {
    pub(super) field: FieldId,
    /// As for a place that is counted from 0.
    pub(super) is_exclusive: bool,
    /// Whether its negative takes the place of `low`.
    pub(super) is_mirrored: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Order {
    Rising,
    Falling,
}

pub(super) struct Words {
    /// Those of each example.
    pub(super) seen: Vec<Vec<String>>,
    pub(super) alphabet: Vec<char>,
    /// Letters that each grid has the same few times, with that number.
    pub(super) marks: Vec<(char, usize)>,
    /// An earlier field among whose words these are.
    pub(super) names: Option<FieldId>,
    /// Whether only whole words that were seen are valid.
    pub(super) are_keywords: bool,
}

/// The fewest and the most decimal places that were seen.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Places {
    fewest: usize,
    pub(super) most: usize,
}

impl Places {
    fn of(word: &str) -> Option<usize> {
        let digits = word.strip_prefix('-').unwrap_or(word);
        let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
        let is_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
        let is_usual = whole == "0" || whole.starts_with(|first| ('1'..='9').contains(&first));
        let is_number = is_usual && is_digits(whole) && is_digits(fraction) && !word.ends_with('.');
        is_number.then_some(fraction.len())
    }

    pub(super) fn one(self) -> i128 {
        10_i128.pow(self.most as u32)
    }

    pub(super) fn parse(self, word: &str) -> Option<i128> {
        let (whole, fraction) = word.split_once('.').unwrap_or((word, ""));
        let digits = format!("{whole}{fraction:0<0$}", self.most);
        digits.parse().ok().filter(|_| digits.trim_start_matches('-').len() <= MOST_DIGITS)
    }

    pub(super) fn spell(self, value: i128) -> String {
        if self.most == 0 {
            return value.to_string();
        }
        let sign = if value < 0 { "-" } else { "" };
        let fraction = format!("{:01$}", value.abs() % self.one(), self.most);
        let kept = fraction.trim_end_matches('0').len().max(self.fewest);
        let point = if kept > 0 { "." } else { "" };
        format!("{sign}{}{point}{}", value.abs() / self.one(), &fraction[..kept])
    }
}

impl Field {
    pub(super) fn numbers(&self) -> Option<&Numbers> {
        match &self.kind {
            Kind::Numbers(numbers) => Some(numbers),
            Kind::Words(_) => None,
        }
    }
}

/// `counts` are preferred as bounds.
pub(super) fn fields(examples: &[Example], counts: &BTreeSet<FieldId>) -> BTreeMap<FieldId, Field> {
    let mut places = BTreeMap::new();
    for (&id, place) in examples.iter().flat_map(|example| &example.reading.places) {
        places.entry(id).or_insert(place);
    }
    let mut fields = BTreeMap::new();
    for (id, place) in places {
        let seen = Seen { examples, id, place, earlier: &fields };
        let numbers = if place.has_counted_letters { None } else { seen.numbers(counts) };
        let kind = numbers.map_or_else(|| Kind::Words(seen.words()), Kind::Numbers);
        let field = Field { place: place.clone(), is_distinct: seen.is_distinct(), kind };
        fields.insert(id, field);
    }
    fields
}

struct Seen<'a> {
    examples: &'a [Example],
    id: FieldId,
    place: &'a Place,
    earlier: &'a BTreeMap<FieldId, Field>,
}

impl Seen<'_> {
    fn all_words(&self) -> impl Iterator<Item = &str> {
        self.examples.iter().flat_map(|example| example.words(self.id))
    }

    fn batches(&self) -> Vec<Vec<&str>> {
        let mut batches = Vec::new();
        for example in self.examples {
            batches.extend(
                example.batches(self.id).map(|batch| batch.iter().map(|&spot| example.word(spot)).collect()),
            );
        }
        batches
    }

    fn is_distinct(&self) -> bool {
        let batches = self.batches();
        batches.iter().any(|batch| batch.len() > 1)
            && batches.iter().all(|batch| BTreeSet::from_iter(batch).len() == batch.len())
    }

    fn has_distinct_pairs(&self) -> bool {
        self.examples.iter().all(|example| {
            let pair = |spot: &Spot| &example.lines[spot.line][spot.word - 1..=spot.word];
            example
                .batches(self.id)
                .all(|batch| BTreeSet::from_iter(batch.iter().map(pair)).len() == batch.len())
        })
    }

    fn numbers(&self, counts: &BTreeSet<FieldId>) -> Option<Numbers> {
        let places: Vec<usize> = self.all_words().map(Places::of).collect::<Option<_>>()?;
        let places = Places { fewest: *places.iter().min()?, most: *places.iter().max()? };
        let of_example = |example: &Example| example.words(self.id).map(|word| places.parse(word)).collect();
        let seen: Vec<Vec<i128>> = self.examples.iter().map(of_example).collect::<Option<_>>()?;
        let (low, high) = (*seen.iter().flatten().min()?, *seen.iter().flatten().max()?);
        let parse = |batch: &Vec<&str>| batch.iter().filter_map(|word| places.parse(word)).collect();
        let batches: Vec<Vec<i128>> = self.batches().iter().map(parse).collect();
        let steps: Vec<(i128, i128)> =
            batches.iter().flat_map(|batch| batch.windows(2).map(|pair| (pair[0], pair[1]))).collect();
        let left = self.place.left.and_then(|left| self.earlier.get(&left)?.numbers());
        let pairs: Vec<(i128, i128)> = match left {
            Some(left) if left.places.most == places.most => {
                left.seen.iter().flatten().copied().zip(seen.iter().flatten().copied()).collect()
            }
            _ => Vec::new(),
        };
        let points_back = |batch: &Vec<i128>| (1..).zip(batch).all(|(place, &value)| value <= place);
        Some(Numbers {
            places,
            seen_range: (low, high),
            low,
            high,
            bound: if places.most == 0 { self.bound(&seen, low, counts) } else { None },
            order: order_of(&steps),
            order_in_line: order_of(&pairs),
            differs_from_left: !pairs.is_empty() && pairs.iter().all(|(left, own)| left != own),
            has_distinct_pairs: !pairs.is_empty() && self.has_distinct_pairs(),
            points_back: !steps.is_empty() && high > 1 && batches.iter().all(points_back),
            seen,
        })
    }

    /// The earlier number that the values come closest to, and never pass.
    fn bound(&self, seen: &[Vec<i128>], low: i128, counts: &BTreeSet<FieldId>) -> Option<Bound> {
        let mut choices = Vec::new();
        for &field in &self.place.scope {
            if self.earlier.get(&field).and_then(Field::numbers).is_none_or(|numbers| numbers.places.most > 0)
            {
                continue;
            }
            let least_gap = |(example, values): (&Example, &Vec<i128>)| {
                let gap = |(&spot, value): (&Spot, &i128)| {
                    example.value_before(field, spot).map_or(-1, |bound| bound - value.abs())
                };
                example.spots(self.id).iter().zip(values).map(gap).min()
            };
            let gaps: Vec<i128> = self.examples.iter().zip(seen).filter_map(least_gap).collect();
            if gaps.iter().all(|&gap| gap >= 0) {
                let bound =
                    Bound { field, is_exclusive: low == 0 && !gaps.contains(&0), is_mirrored: low < -1 };
                choices.push(((gaps.iter().sum::<i128>(), !counts.contains(&field)), bound));
            }
        }
        choices.into_iter().min_by_key(|&(rank, _)| rank).map(|(_, bound)| bound)
    }

    fn words(&self) -> Words {
        let of_example = |example: &Example| example.words(self.id).map(str::to_owned).collect();
        let alphabet: BTreeSet<char> = self.all_words().flat_map(str::chars).collect();
        let is_among = |other: FieldId| {
            self.examples.iter().all(|example| {
                let names: BTreeSet<&str> = example.words(other).collect();
                example.words(self.id).all(|word| names.contains(word))
            })
        };
        let mut lists_of_names =
            self.earlier.iter().filter(|(_, field)| field.is_distinct && field.numbers().is_none());
        Words {
            seen: self.examples.iter().map(of_example).collect(),
            marks: if self.place.has_counted_letters { self.marks(&alphabet) } else { Vec::new() },
            alphabet: alphabet.into_iter().collect(),
            names: lists_of_names.find(|&(&id, _)| is_among(id)).map(|(&id, _)| id),
            are_keywords: false,
        }
    }

    fn marks(&self, alphabet: &BTreeSet<char>) -> Vec<(char, usize)> {
        let grids: Vec<String> = self.batches().iter().map(|rows| rows.concat()).collect();
        let mark = |&letter: &char| {
            let times = BTreeSet::from_iter(grids.iter().map(|grid| grid.matches(letter).count()));
            times
                .first()
                .filter(|&&first| times.len() == 1 && first <= MOST_MARKS)
                .map(|&times| (letter, times))
        };
        let marks: Vec<(char, usize)> = alphabet.iter().filter_map(mark).collect();
        // Where most letters are rare, none of them is special.
        if marks.len() < alphabet.len() && marks.len() <= 3 { marks } else { Vec::new() }
    }
}

fn order_of(pairs: &[(i128, i128)]) -> Option<Order> {
    match (pairs.iter().any(|(a, b)| a < b), pairs.iter().any(|(a, b)| a > b)) {
        (true, false) => Some(Order::Rising),
        (false, true) => Some(Order::Falling),
        _ => None,
    }
}
