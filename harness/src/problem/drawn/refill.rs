//! New values for parts of a valid input. Its counts stay, so each part has as many values as before.

use std::collections::{BTreeMap, HashSet};
use std::ops::RangeInclusive;

use generator::{Clues, GraphSpec, PartSeed, Pattern};

use super::aim::Aim;
use super::dice::Dice;
use super::order::Fills;
use super::parts::Part;
use super::report::{List, Report};
use super::study::GREATEST_SIZE;
use super::style::Key;

/// More texts than this are filled as one, since each part has a cost of its own.
const MOST_SEPARATE_TEXTS: usize = 2000;
/// A point that is there already is replaced so often at most.
const TRIES_FOR_A_NEW_POINT: usize = 20;

/// The numbers of each site, list by list.
type Numbers = BTreeMap<Key, Vec<Vec<i64>>>;
/// The numbers of some rows, site by site.
type Columns = Vec<Vec<i64>>;

pub(super) struct Refill<'a> {
    aim: Aim,
    report: &'a Report,
    seed: PartSeed<'a>,
    dice: Dice,
    /// Keeps to the conditions that are common for its parts: distinct points, and edges that lead upwards.
    is_careful: bool,
    numbers: Numbers,
    letters: Fills,
}

#[derive(Clone, Copy)]
enum Extreme {
    Greatest,
    NearGreatest,
    Least,
    /// The two in turn.
    Both,
}

impl<'a> Refill<'a> {
    /// `n` is the case seed's, and `tried` counts the earlier refills for it.
    pub(super) fn new(aim: Aim, report: &'a Report, clues: &'a Clues, n: u64, tried: u64) -> Self {
        Self {
            aim,
            report,
            // No input has 2^32 parts, so each try has parts of its own.
            seed: PartSeed { n, part: tried << 32, clues },
            dice: Dice::new(n ^ tried.rotate_right(8)),
            is_careful: tried > 0,
            numbers: Numbers::new(),
            letters: Fills::new(),
        }
    }

    /// A part that the input lacks, or that the aim has no values for, is left out.
    pub(super) fn fills(mut self, parts: &[Part]) -> Fills {
        for &part in parts {
            match part {
                Part::Single(key) | Part::List(key) => self.fill_numbers(key, Self::numbers),
                Part::Labels(key) => self.fill_numbers(key, Self::labels),
                Part::Texts(key) => self.fill_texts(key),
                Part::Points(keys) => self.fill_rows(&keys, Self::points),
                Part::Pairs { .. } => self.fill_rows(&part.keys(), Self::pairs),
            };
        }
        if self.aim == Aim::Pattern(Pattern::Sums) {
            self.make_one_a_sum(parts);
        }
        let packed = |lists: Vec<Vec<i64>>| lists.into_iter().flatten().flat_map(i64::to_le_bytes).collect();
        self.numbers.into_iter().map(|(key, lists)| (key, packed(lists))).chain(self.letters).collect()
    }

    fn next_seed(&mut self) -> PartSeed<'a> {
        self.seed.part += 1;
        self.seed
    }

    fn fill_numbers(&mut self, key: Key, values: fn(&mut Self, &List) -> Option<Vec<i64>>) -> Option<()> {
        let lists =
            self.report.site(key)?.lists.iter().map(|list| values(self, list)).collect::<Option<_>>()?;
        self.numbers.insert(key, lists);
        Some(())
    }

    /// `columns` gives the values of some of the first sites, from one list of each.
    fn fill_rows(&mut self, keys: &[Key], columns: fn(&mut Self, &[&List]) -> Option<Columns>) -> Option<()> {
        let report = self.report;
        for place in 0..report.site(keys[0])?.lists.len() {
            let lists =
                keys.iter().map(|&key| report.site(key)?.lists.get(place)).collect::<Option<Vec<&List>>>()?;
            for (&key, column) in keys.iter().zip(columns(self, &lists)?) {
                self.numbers.entry(key).or_default().push(column);
            }
        }
        Some(())
    }

    fn fill_texts(&mut self, key: Key) -> Option<()> {
        let site = self.report.site(key)?;
        let listed = self.report.choices.iter().filter(|choice| choice.key == key);
        let mut lengths: Vec<usize> = listed.map(|choice| choice.text.len()).collect();
        // Single letters are those of one text.
        if lengths.iter().all(|&length| length <= 1) {
            lengths = site.lists.iter().flat_map(lengths_of_texts).collect();
        }
        let texts = lengths.into_iter().map(|length| self.text(&site.letters, length));
        let letters = texts.collect::<Option<Vec<Vec<u8>>>>()?.concat();
        self.letters.insert(key, letters);
        Some(())
    }

    fn text(&mut self, alphabet: &[u8], length: usize) -> Option<Vec<u8>> {
        if let Aim::Pattern(pattern) = self.aim {
            return pattern.text(alphabet, length, self.next_seed());
        }
        let last = alphabet.len().checked_sub(1)?;
        let places = self.numbers(&List { reads: length, amount: length, range: 0..=last as i128 })?;
        Some(places.into_iter().map(|place| alphabet[place as usize]).collect())
    }

    fn numbers(&mut self, list: &List) -> Option<Vec<i64>> {
        let range = narrow(list);
        match self.aim {
            // A sum needs other values, which a single one does not have.
            Aim::Pattern(Pattern::Sums) if list.reads == 1 => {
                Pattern::Magnitudes.numbers(range, 1, self.next_seed())
            }
            Aim::Pattern(pattern) => pattern.numbers(range, list.reads, self.next_seed()),
            Aim::Extremes => Some(self.extremes(range, list.reads)),
            Aim::Sorted => Some(self.sorted(range, list.reads)),
            Aim::ManyTests => None,
        }
    }

    /// As parents, they make one path.
    fn labels(&mut self, list: &List) -> Option<Vec<i64>> {
        if self.aim != Aim::Pattern(Pattern::Chain) {
            return self.numbers(list);
        }
        // A list that begins with the root's own parent has a value below the first vertex.
        let first = *narrow(list).start();
        let first_vertex = if self.is_careful { first.max(0) } else { 1 };
        Some([first].into_iter().chain(first_vertex.max(first + 1)..).take(list.reads).collect())
    }

    fn extremes(&mut self, range: RangeInclusive<i64>, length: usize) -> Vec<i64> {
        let (low, high) = range.into_inner();
        let extreme = self.dice.weighted(&[
            (Extreme::Greatest, 8),
            (Extreme::NearGreatest, 4),
            (Extreme::Least, if low < 0 { 4 } else { 2 }),
            (Extreme::Both, 2),
        ]);
        let near = high.saturating_sub(length.max(2) as i64).max(low.midpoint(high));
        let value = |place: usize| match extreme {
            Extreme::Greatest => high,
            Extreme::NearGreatest => self.dice.between(near.into(), high.into()) as i64,
            Extreme::Least => low,
            Extreme::Both => [high, low][place % 2],
        };
        (0..length).map(value).collect()
    }

    /// Distinct, if the range has room.
    fn sorted(&mut self, range: RangeInclusive<i64>, length: usize) -> Vec<i64> {
        let (low, high) = (i128::from(*range.start()), i128::from(*range.end()));
        let value = |place: i128| (low + place * (high - low + 1) / length as i128) as i64;
        let mut values: Vec<i64> = (0..length as i128).map(value).collect();
        if self.dice.one_in(2) {
            values.reverse();
        }
        values
    }

    fn points(&mut self, lists: &[&List]) -> Option<Columns> {
        let (Aim::Pattern(pattern), &[xs, ys]) = (self.aim, lists) else { return None };
        let ranges = [narrow(xs), narrow(ys)];
        let mut points = pattern.points(ranges.clone(), xs.reads, self.next_seed())?;
        let mut seen = HashSet::new();
        for point in points.iter_mut().filter(|_| self.is_careful) {
            for _ in 0..TRIES_FOR_A_NEW_POINT {
                if seen.insert(*point) {
                    break;
                }
                let any = |range: &RangeInclusive<i64>| {
                    self.dice.between((*range.start()).into(), (*range.end()).into())
                };
                *point = ranges.each_ref().map(any).map(|coordinate| coordinate as i64);
            }
        }
        Some([0, 1].map(|axis| points.iter().map(|point| point[axis]).collect()).to_vec())
    }

    fn pairs(&mut self, lists: &[&List]) -> Option<Columns> {
        let (first, second) = (narrow(lists[0]), narrow(lists[1]));
        let low = *first.start().min(second.start());
        let high = *first.end().max(second.end());
        let rows = lists[0].reads;
        // Labels go up to a count. Numbers beyond any count were taken for labels by chance.
        let vertices =
            usize::try_from(high.checked_sub(low)?).ok().filter(|&last| last <= GREATEST_SIZE as usize)? + 1;
        let Aim::Pattern(pattern) = self.aim else { return Some(self.wide_ranges(low, high, rows)) };
        let edges = pattern.edges(&GraphSpec {
            vertices,
            edges: rows,
            weights: lists.get(2).map_or(1..=1, |weights| narrow(weights)),
            is_connected: rows + 1 >= vertices,
            is_directed: self.is_careful || self.dice.one_in(2),
            is_two_way: false,
        })?;
        let end = |side: usize| edges.iter().map(|edge| low + edge.ends[side] as i64).collect();
        Some(vec![end(0), end(1), edges.iter().map(|edge| edge.weight).collect()])
    }

    /// Nearly from the first label to the last.
    fn wide_ranges(&mut self, low: i64, high: i64, rows: usize) -> Columns {
        let slack = i128::from(high - low) / 16;
        let mut end = |from: i64, sign: i128| -> Vec<i64> {
            (0..rows).map(|_| from + (sign * self.dice.between(0, slack)) as i64).collect()
        };
        vec![end(low, 1), end(high, -1)]
    }

    /// One site with a value for each list gets the sum of some values of the other sites, or a neighbour of that.
    fn make_one_a_sum(&mut self, parts: &[Part]) -> Option<()> {
        let has_singles =
            |key: &Key| self.numbers.get(key).is_some_and(|lists| lists.iter().all(|list| list.len() == 1));
        let singles: Vec<Key> = parts.iter().flat_map(|part| part.keys()).filter(has_singles).collect();
        let key = *self.dice.pick(&singles)?;
        let mut totals = self.numbers.remove(&key)?;
        for (place, (total, list)) in totals.iter_mut().zip(&self.report.site(key)?.lists).enumerate() {
            let skips_one_in = self.dice.weighted(&[(usize::MAX, 2), (2, 2), (8, 1)]);
            let mut sum = 0;
            let sources = self.numbers.values().filter_map(|lists| lists.get(place));
            let sources: Vec<&Vec<i64>> = sources.filter(|_| !self.dice.one_in(4)).collect();
            for &term in sources.into_iter().flatten() {
                let next = sum + i128::from(term);
                if next <= *list.range.end() && !self.dice.one_in(skips_one_in) {
                    sum = next;
                }
            }
            let nudge = self.dice.weighted(&[(0, 2), (1, 1), (-1, 1)]);
            if list.range.contains(&(sum + nudge)) {
                total[0] = i64::try_from(sum + nudge).unwrap_or(total[0]);
            }
        }
        self.numbers.insert(key, totals);
        Some(())
    }
}

/// They are taken to be equally long, as they are in a heavy input.
fn lengths_of_texts(list: &List) -> Vec<usize> {
    if list.reads > MOST_SEPARATE_TEXTS || list.amount == list.reads {
        return vec![list.amount];
    }
    vec![list.amount.div_ceil(list.reads); list.reads]
}

fn narrow(list: &List) -> RangeInclusive<i64> {
    let narrow = |end: &i128| (*end).clamp(i64::MIN.into(), i64::MAX.into()) as i64;
    narrow(list.range.start())..=narrow(list.range.end())
}
