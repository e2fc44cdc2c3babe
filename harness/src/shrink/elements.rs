//! Finds the elements that one count stands for among an input's values, and drops some of them.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use crate::problem::{Choice, Key, ValueKind};

/// For each of an input's choices, its new text, or nothing where it is dropped.
pub(super) type Values = Vec<Option<Vec<u8>>>;

/// A count may be that of a table's rows, of its columns or of both. A plain list has only rows.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Axis {
    Rows,
    Columns,
    Both,
}

pub(super) fn number(choice: &Choice) -> Option<i128> {
    if choice.kind != ValueKind::Integer {
        return None;
    }
    str::from_utf8(&choice.text).ok()?.parse().ok()
}

fn set(values: &mut Values, place: usize, number: i128) {
    values[place] = Some(number.to_string().into_bytes());
}

/// A count, and what is read from there until its site is read again.
pub(super) struct List<'a> {
    choices: &'a [Choice],
    count_place: usize,
    length: usize,
    scope: Range<usize>,
    /// The places of each site that reads more when the count rises.
    counted: BTreeMap<Key, Vec<usize>>,
}

impl<'a> List<'a> {
    pub(super) fn at(choices: &'a [Choice], count_place: usize, keys: &BTreeSet<Key>) -> Option<Self> {
        let count = &choices[count_place];
        let length = usize::try_from(number(count)?).ok().filter(|&length| length > 0)?;
        let end = (count_place + 1..choices.len()).find(|&place| choices[place].key == count.key);
        let scope = count_place + 1..end.unwrap_or(choices.len());
        let mut counted: BTreeMap<Key, Vec<usize>> = BTreeMap::new();
        for place in scope.clone().filter(|&place| keys.contains(&choices[place].key)) {
            counted.entry(choices[place].key).or_default().push(place);
        }
        Some(Self { choices, count_place, length, scope, counted })
    }

    /// Whether a site is read once for each element. A tree has one edge fewer than vertices.
    fn starts_elements(&self, places: &[usize]) -> bool {
        places.len() == self.length || places.len() + 1 == self.length
    }

    /// Nothing, where there is no such axis.
    pub(super) fn cut(&self, values: &mut Values, block: Range<usize>, axis: Axis) -> Option<()> {
        set(values, self.count_place, (self.length - block.len()) as i128);
        if axis != Axis::Columns {
            self.cut_rows(values, &block);
        }
        if axis != Axis::Rows {
            self.cut_columns(values, &block)?;
        }
        Some(())
    }

    /// An element reaches from its first value to the next element's, whatever lies between.
    fn cut_rows(&self, values: &mut Values, block: &Range<usize>) {
        // For each place where an element starts: whether it goes, and whether it is the last of its list.
        let mut starts: BTreeMap<usize, (bool, bool)> = BTreeMap::new();
        for places in self.counted.values().filter(|places| self.starts_elements(places)) {
            let missing = self.length - places.len();
            let shift = if block.start == 0 { 0 } else { missing };
            for (index, &place) in places.iter().enumerate() {
                starts.insert(place, (block.contains(&(index + shift)), index + 1 == places.len()));
            }
        }
        let mut dropping = false;
        let mut is_in_last = false;
        let mut in_elements = BTreeSet::new();
        for place in self.scope.clone() {
            let key = self.choices[place].key;
            if let Some(&(goes, is_last)) = starts.get(&place) {
                dropping = goes;
                is_in_last = is_last;
            } else if is_in_last && !in_elements.contains(&key) {
                dropping = false;
            } else if !is_in_last && starts.range(..place).next().is_some() {
                in_elements.insert(key);
            }
            if dropping {
                values[place] = None;
            }
        }
        // What is read equally often for each element, and is part of none of those.
        for (_, places) in self.counted.iter().filter(|(key, _)| !in_elements.contains(key)) {
            if places.len().is_multiple_of(self.length) {
                let width = places.len() / self.length;
                places[block.start * width..block.end * width].iter().for_each(|&place| values[place] = None);
            }
        }
    }

    fn cut_columns(&self, values: &mut Values, block: &Range<usize>) -> Option<()> {
        let mut has_columns = false;
        for places in self.counted.values() {
            let is_table = places.len() > self.length && places.len().is_multiple_of(self.length);
            for (index, &place) in places.iter().enumerate() {
                let Choice { kind, text, .. } = &self.choices[place];
                if *kind == ValueKind::Text && text.len() == self.length {
                    has_columns = true;
                    values[place].iter_mut().for_each(|text| drop(text.drain(block.clone())));
                } else if is_table && block.contains(&(index % self.length)) {
                    has_columns = true;
                    values[place] = None;
                }
            }
        }
        has_columns.then_some(())
    }

    /// The number of the first element, if this value's range is that of the elements' numbers.
    fn first_label(&self, place: usize) -> Option<i128> {
        let Choice { kind, range, .. } = &self.choices[place];
        let first = range.end() + 1 - self.length as i128;
        let is_label = *kind == ValueKind::Integer && (0..=1).contains(&first) && *range.start() >= 0;
        is_label.then_some(first)
    }

    /// Closes the gap that the `block` leaves in the elements' numbers. Its own numbers become the `heir`'s.
    pub(super) fn renumber(
        &self,
        values: &mut Values,
        block: Range<usize>,
        heir: Option<i128>,
    ) -> Option<()> {
        let gap = block.start as i128..block.end as i128;
        let mut has_labels = false;
        for place in self.scope.clone().filter(|&place| values[place].is_some()).collect::<Vec<usize>>() {
            let Some((first, label)) = self.first_label(place).zip(number(&self.choices[place])) else {
                continue;
            };
            let index = label - first;
            let index = if gap.contains(&index) { heir.unwrap_or(gap.start - 1) } else { index };
            set(values, place, first + if index >= gap.end { index - block.len() as i128 } else { index });
            has_labels = true;
        }
        has_labels.then_some(())
    }

    /// Drops the first element that mentions a label: a value of a permutation, or an edge, whose two ends become one.
    pub(super) fn drop_label(&self, values: &mut Values, label: i128) -> Option<()> {
        let lists: Vec<&Vec<usize>> =
            self.counted.values().filter(|places| self.starts_elements(places)).collect();
        let label_at = |place: usize| self.first_label(place).and(number(&self.choices[place]));
        let mention = |places: &&Vec<usize>| {
            let index = places.iter().position(|&place| label_at(place) == Some(label))?;
            Some((places[index], index, places.len()))
        };
        let (place, index, length) = lists.iter().filter_map(mention).min()?;
        let first = self.first_label(place)?;
        let own = usize::try_from(label - first).ok()?;
        let is_edge = length < self.length;
        let mut heir = None;
        for places in lists {
            // Beside edges, a list of full length has something for each vertex.
            let place =
                places[if is_edge && places.len() > length { own } else { index.min(places.len() - 1) }];
            values[place] = None;
            if is_edge && places.len() == length {
                heir = heir.or(label_at(place).filter(|&other| other != label).map(|other| other - first));
            }
        }
        set(values, self.count_place, self.length as i128 - 1);
        self.renumber(values, own..own + 1, heir);
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each word is a site's letter and a value. Site `n` is the count, and it counts all but site `k`.
    fn edited(input: &str, high: i128, edit: impl Fn(&List, &mut Values) -> Option<()>) -> Option<String> {
        let choice = |word: &str| {
            let kind = if word.starts_with('s') { ValueKind::Text } else { ValueKind::Integer };
            Choice { key: word.as_bytes()[0].into(), kind, text: word[1..].into(), range: 1..=high }
        };
        let choices: Vec<Choice> = input.split(' ').map(choice).collect();
        let keys = choices.iter().map(|choice| choice.key).filter(|&key| key != u64::from(b'k')).collect();
        let mut values: Values = choices.iter().map(|choice| Some(choice.text.clone())).collect();
        edit(&List::at(&choices, 0, &keys)?, &mut values)?;
        Some(String::from_utf8(values.into_iter().flatten().collect::<Vec<Vec<u8>>>().join(&b' ')).unwrap())
    }

    fn cut(input: &str, block: Range<usize>, axis: Axis) -> Option<String> {
        edited(input, 99, |list, values| list.cut(values, block.clone(), axis))
    }

    #[test]
    fn drops_the_same_element_of_every_list() {
        assert_eq!(cut("n3 a1 a2 a3 b4 b5 b6 k7", 1..2, Axis::Rows).unwrap(), "2 1 3 4 6 7");
        assert_eq!(cut("n3 a1 a2 a3 b4 b5 b6 k7", 2..3, Axis::Rows).unwrap(), "2 1 2 4 5 7");
        assert_eq!(cut("n3 a1 a2 a3", 1..2, Axis::Columns), None);
    }

    #[test]
    fn drops_a_whole_test_whatever_its_length() {
        let tests = "n3 m1 a5 m3 a6 a7 a8 m1 a9";
        assert_eq!(cut(tests, 1..2, Axis::Rows).unwrap(), "2 1 5 1 9");
        assert_eq!(cut(tests, 2..3, Axis::Rows).unwrap(), "2 1 5 3 6 7 8");
    }

    #[test]
    fn cuts_tables_along_either_axis() {
        assert_eq!(cut("n2 a1 a2 a3 a4", 0..1, Axis::Rows).unwrap(), "1 3 4");
        assert_eq!(cut("n2 a1 a2 a3 a4", 0..1, Axis::Columns).unwrap(), "1 2 4");
        assert_eq!(cut("n3 sabc sdef sghi", 1..2, Axis::Both).unwrap(), "2 ac gi");
    }

    #[test]
    fn a_dropped_label_leaves_a_permutation_and_a_tree() {
        let drop_2 = |list: &List, values: &mut Values| list.drop_label(values, 2);
        assert_eq!(edited("n4 p4 p2 p1 p3", 4, drop_2).unwrap(), "3 3 1 2");
        assert_eq!(edited("n4 u4 v2 u2 v1 u3 v2", 4, drop_2).unwrap(), "3 3 1 2 3");
    }
}
