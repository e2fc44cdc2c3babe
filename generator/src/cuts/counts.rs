//! Guesses which numbers of a text count the things that follow them.

use super::text::{Spot, Text};

/// How many choices of counts are tried with each cut.
const MAX_COUNTS: usize = 6;
/// A count is looked for in the first lines of the text, and in so many lines above what it counts.
const NEAR_LINES: usize = 3;
/// A longer line is taken for data.
const MAX_HEADER_WORDS: usize = 6;

impl Text {
    /// The numbers near the top and just above `line`, and those on it before `word`, the nearest first.
    pub(super) fn headers(&self, (line, word): Spot) -> Vec<(Spot, i64)> {
        let above = line.saturating_sub(NEAR_LINES);
        let mut spots = Vec::new();
        for at in (above..=line).rev().chain((0..above.min(NEAR_LINES)).rev()) {
            let len = self.lines.get(at).map_or(0, Vec::len);
            if at == line {
                spots.extend((0..word.min(len)).map(|index| (at, index)));
            } else if len <= MAX_HEADER_WORDS {
                spots.extend((0..len).map(|index| (at, index)));
            }
        }
        spots.into_iter().filter_map(|spot| Some((spot, self.number_at(spot)?))).collect()
    }

    /// Choices of numbers that may count `len` things: each alone, then all together. Where no number
    /// fits, the only choice is the empty one.
    pub(super) fn counts(&self, before: Spot, len: usize) -> Vec<Vec<Spot>> {
        let mut near = self.headers(before);
        // A count may be off by one, as `n` is for the `n - 1` parents in a tree.
        near.retain(|&(_, value)| value.abs_diff(len as i64) <= 1);
        near.sort_by_key(|&(_, value)| value != len as i64);
        let all: Vec<Spot> = near.iter().map(|&(spot, _)| spot).take(MAX_COUNTS).collect();
        let mut choices: Vec<Vec<Spot>> = all.iter().map(|&spot| vec![spot]).collect();
        if all.len() != 1 {
            choices.push(all);
        }
        choices
    }
}
