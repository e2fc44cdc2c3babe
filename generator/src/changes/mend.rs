//! Makes changed columns keep the rules that their fields follow.

use std::collections::BTreeSet;

use super::field::Order;
use super::numbers::{Range, uniform};
use super::words::Word;
use crate::rng::Rng;

/// How often a value that breaks a rule is drawn again at random.
const REDRAWS: usize = 8;

/// Where the range is too small, values above it are taken, since it may be only the range that was seen.
pub(super) fn make_distinct(values: &mut [i128], range: Range, rng: &mut Rng) {
    let mut taken = BTreeSet::new();
    let mut next_free = range.0;
    // New values stay near the others, so that small ones stay small.
    let roomy = values.iter().max().map_or(range.1, |&greatest| greatest + 2 * values.len() as i128);
    let least = values.iter().min().map_or(range.0, |&least| least - 2 * values.len() as i128);
    let near = (least.clamp(range.0, range.1), roomy.clamp(range.0, range.1));
    for value in values {
        if taken.contains(value) {
            *value = uniform(near, rng);
        }
        if taken.contains(value) {
            while taken.contains(&next_free) {
                next_free += 1;
            }
            *value = next_free;
        }
        taken.insert(*value);
    }
}

pub(super) fn sort(values: &mut [i128], order: Order) {
    values.sort_unstable();
    if order == Order::Falling {
        values.reverse();
    }
}

/// Gives each value at most its own place.
pub(super) fn point_back(values: &mut [i128], low: i128, rng: &mut Rng) {
    for (place, value) in (0..).zip(values) {
        if *value > low + place {
            *value = uniform((low, low + place), rng);
        }
    }
}

/// The rules between two columns that stand side by side.
pub(super) struct Pair {
    pub(super) range: Range,
    pub(super) order: Option<Order>,
    pub(super) must_differ: bool,
    /// No two rows have the same two values, in either order.
    pub(super) has_distinct_rows: bool,
}

impl Pair {
    pub(super) fn mend(&self, left: &mut [i128], right: &mut [i128], rng: &mut Rng) {
        let mut taken = BTreeSet::new();
        for (first, second) in left.iter_mut().zip(right) {
            for redraw in 0..REDRAWS {
                let is_taken = self.has_distinct_rows && taken.contains(&unordered(*first, *second));
                if !(is_taken || (self.must_differ && first == second)) {
                    break;
                }
                let reach = 2 << (2 * redraw);
                let near = |value: i128| {
                    let (low, high) = self.range;
                    ((value - reach).clamp(low, high), (value + reach).clamp(low, high))
                };
                *second = uniform(near(*second), rng);
                if redraw > 0 {
                    *first = uniform(near(*first), rng);
                }
            }
            taken.insert(unordered(*first, *second));
            match self.order {
                Some(Order::Rising) => (*first, *second) = unordered(*first, *second),
                Some(Order::Falling) => (*second, *first) = unordered(*first, *second),
                None => {}
            }
        }
    }
}

fn unordered(first: i128, second: i128) -> (i128, i128) {
    (first.min(second), first.max(second))
}

/// Whether the rows are edges that join all the vertices.
pub(super) fn is_connected(left: &[i128], right: &[i128], (low, high): Range) -> bool {
    if high - low > left.len() as i128 {
        return false;
    }
    let mut parents: Vec<usize> = (0..=(high - low) as usize).collect();
    let mut pieces = parents.len();
    for ends in left.iter().zip(right) {
        let roots = [ends.0, ends.1].map(|&end| {
            let mut vertex = (end.clamp(low, high) - low) as usize;
            while parents[vertex] != vertex {
                parents[vertex] = parents[parents[vertex]];
                vertex = parents[vertex];
            }
            vertex
        });
        pieces -= usize::from(roots[0] != roots[1]);
        parents[roots[0]] = roots[1];
    }
    pieces == 1
}

/// Makes the first rows the edges of a tree on the whole range, if there are enough of them.
pub(super) fn span(left: &mut [i128], right: &mut [i128], (low, high): Range, rng: &mut Rng) {
    if high - low > left.len() as i128 {
        return;
    }
    let mut vertices: Vec<i128> = (low..=high).collect();
    if rng.one_in(2) {
        rng.shuffle(&mut vertices);
    }
    // A parent among the last few vertices makes a deep tree, and one among the first few a flat one.
    let choices = rng.pick(&[1, 2, 3, usize::MAX, usize::MAX, usize::MAX]);
    let is_deep = !rng.one_in(3);
    for child in 1..vertices.len() {
        let choice = rng.below(choices.min(child));
        left[child - 1] = vertices[if is_deep { child - 1 - choice } else { choice }];
        right[child - 1] = vertices[child];
    }
}

/// Changes or adds letters until no two words are equal.
pub(super) fn make_words_distinct(words: &mut [Word], alphabet: &[char], may_grow: bool, rng: &mut Rng) {
    let mut taken = BTreeSet::new();
    for word in words {
        for redraw in 0..4 * REDRAWS {
            if !taken.contains(word) || word.is_empty() {
                break;
            }
            let at = rng.below(word.len());
            let alike: Word = alphabet
                .iter()
                .copied()
                .filter(|&letter| super::words::are_alike(letter, word[at]))
                .collect();
            let letter = if alike.is_empty() { word[at] } else { rng.pick(&alike) };
            if may_grow && redraw % REDRAWS == REDRAWS - 1 {
                word.push(letter);
            } else {
                word[at] = letter;
            }
        }
        taken.insert(word.clone());
    }
}

/// Gives a grid each mark as often as the tests have it, as far as there is room.
pub(super) fn place_marks(rows: &mut [Word], marks: &[(char, usize)], alphabet: &[char], rng: &mut Rng) {
    let is_mark = |letter: char| marks.iter().any(|&(mark, _)| mark == letter);
    let plain: Word = alphabet.iter().copied().filter(|&letter| !is_mark(letter)).collect();
    for &(mark, times) in marks {
        let mut cells: Vec<&mut char> =
            rows.iter_mut().flatten().filter(|cell| **cell == mark || !is_mark(**cell)).collect();
        rng.shuffle(&mut cells);
        cells.sort_by_key(|cell| **cell != mark);
        for (rank, cell) in cells.into_iter().enumerate() {
            if rank < times {
                *cell = mark;
            } else if *cell == mark {
                *cell = rng.pick(&plain);
            }
        }
    }
}
