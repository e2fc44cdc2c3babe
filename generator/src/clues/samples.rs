//! Finds the clues in the texts of samples.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::Clues;

/// A sample that people read is shorter. The rest of a longer one is more of the same.
const BYTES_READ: usize = 2048;
const MOST_TEXTS: usize = 32;
/// The lengths of the repeated parts that are looked for.
const PART_LENGTHS: std::ops::RangeInclusive<usize> = 3..=12;
/// Parts of a few words must not crowd out the words themselves.
const MOST_PARTS: usize = 6;

pub(super) fn contents<'a>(texts: impl IntoIterator<Item = &'a [u8]>) -> Clues {
    let head = |text: &[u8]| crate::decode(&text[..text.len().min(BYTES_READ)]);
    let texts: Vec<String> = texts.into_iter().take(MOST_TEXTS).map(head).collect();
    let tokens: Vec<&str> = texts.iter().flat_map(|text| text.split_whitespace()).collect();
    // A string of digits can be a word too.
    let words: Vec<&[u8]> = tokens.iter().map(|token| token.as_bytes()).collect();
    let (numerals, others): (Vec<&[u8]>, Vec<&[u8]>) =
        words.iter().partition(|word| word.iter().all(u8::is_ascii_digit));
    let all = repeated_parts(&others).into_iter().chain(others).chain(numerals);
    Clues {
        words: all.map(<[u8]>::to_vec).collect(),
        numbers: tokens.iter().filter_map(|token| token.parse().ok()).collect(),
    }
}

/// What occurs more than once, and is no piece of a part that covers more. Those that cover the most come first.
fn repeated_parts<'a>(words: &[&'a [u8]]) -> Vec<&'a [u8]> {
    let mut counts: BTreeMap<&[u8], usize> = BTreeMap::new();
    for length in PART_LENGTHS {
        for part in words.iter().flat_map(|word| word.windows(length)) {
            *counts.entry(part).or_default() += 1;
        }
    }
    let mut repeated: Vec<(&[u8], usize)> = counts.into_iter().filter(|&(_, count)| count > 1).collect();
    repeated.sort_by_key(|&(part, count)| Reverse((part.len() * (count - 1), part.len())));
    let mut parts: Vec<&[u8]> = Vec::new();
    for (part, _) in repeated {
        let is_piece = parts.iter().any(|known| known.windows(part.len()).any(|piece| piece == part));
        if !is_piece && parts.len() < MOST_PARTS {
            parts.push(part);
        }
    }
    parts
}
