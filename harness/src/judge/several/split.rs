//! The ways in which an input may be a count and then that many tests.

use std::ops::Range;
use std::time::Instant;

use generator::Inputs;

use crate::model::comparison::words;

/// The lines of a test that no number counts, such as its first.
const MOST_FIXED_LINES: usize = 6;
/// A count of lines is sought among this many words of a test's first line.
const COUNTING_WORDS: usize = 3;

/// An input that is cut into tests.
#[derive(Clone, PartialEq)]
pub(super) struct Split<'a> {
    /// Those after the count, each with its end.
    lines: Vec<&'a [u8]>,
    /// Where each test starts among them, and where the last one ends.
    bounds: Vec<usize>,
}

/// How many lines a test has: some fixed ones, and as many as certain words of its first line say.
#[derive(Clone, Copy)]
struct Shape<'a> {
    fixed: usize,
    counting: &'a [usize],
}

impl Shape<'_> {
    fn all() -> impl Iterator<Item = Shape<'static>> {
        const COUNTING: [&[usize]; 7] = [&[], &[0], &[1], &[2], &[0, 1], &[0, 2], &[1, 2]];
        let with = |counting| (0..=MOST_FIXED_LINES).map(move |fixed| Shape { fixed, counting });
        COUNTING.into_iter().flat_map(with)
    }

    fn length(self, lines: &[&[u8]]) -> Option<usize> {
        let first: Vec<&[u8]> = words(lines.first()?).take(COUNTING_WORDS).collect();
        self.counting.iter().try_fold(self.fixed, |sum, &word| sum.checked_add(number(first.get(word)?)?))
    }
}

fn number(text: &[u8]) -> Option<usize> {
    std::str::from_utf8(text).ok()?.trim().parse().ok()
}

impl<'a> Split<'a> {
    /// With a description there is one at most, whose tests are each a valid input. Without, they are guesses.
    pub(super) fn all(input: &'a [u8], description: Option<&dyn Inputs>, deadline: Instant) -> Vec<Self> {
        let mut lines = input.split_inclusive(|&byte| byte == b'\n');
        let Some(count) = lines.next().and_then(number).filter(|&count| count > 1) else { return Vec::new() };
        let lines: Vec<&[u8]> = lines.collect();
        let mut splits: Vec<Self> = Vec::new();
        for split in Shape::all().filter_map(|shape| Self::by(&lines, count, |rest| shape.length(rest))) {
            if !splits.contains(&split) {
                splits.push(split);
            }
        }
        let Some(description) = description else { return splits };
        let is_test = |lines: &[&[u8]]| description.check(&[b"1\n", &lines.concat()[..]].concat()).is_ok();
        let has_time = || Instant::now() < deadline;
        let fits = |split: &Self| {
            split.bounds.windows(2).all(|test| has_time() && is_test(&lines[test[0]..test[1]]))
        };
        // Trying each length is quadratic, so it comes second.
        let shortest =
            |rest: &[&[u8]]| (1..=rest.len()).take_while(|_| has_time()).find(|&end| is_test(&rest[..end]));
        Vec::from_iter(splits.into_iter().find(fits).or_else(|| Self::by(&lines, count, shortest)))
    }

    /// `length` gives the number of lines of the test that some lines start with.
    fn by(lines: &[&'a [u8]], count: usize, length: impl Fn(&[&[u8]]) -> Option<usize>) -> Option<Self> {
        if count > lines.len() {
            return None;
        }
        let mut bounds = vec![0];
        let mut end = 0;
        for _ in 0..count {
            end += length(&lines[end..]).filter(|length| (1..=lines.len() - end).contains(length))?;
            bounds.push(end);
        }
        let is_whole = lines[end..].iter().all(|line| line.trim_ascii().is_empty());
        is_whole.then(|| Self { lines: lines.to_vec(), bounds })
    }

    pub(super) fn count(&self) -> usize {
        self.bounds.len() - 1
    }

    /// The input that has only these runs of tests, in this order.
    pub(super) fn input_of(&self, runs: &[Range<usize>]) -> Vec<u8> {
        let count: usize = runs.iter().map(ExactSizeIterator::len).sum();
        let mut input = format!("{count}\n").into_bytes();
        for run in runs {
            input.extend(self.lines[self.bounds[run.start]..self.bounds[run.end]].concat());
        }
        input
    }

    /// The input that has only one run of tests.
    pub(super) fn part(&self, run: Range<usize>) -> Vec<u8> {
        self.input_of(&[run])
    }

    /// The first and the last line of a test, from 1, where the count is line 1.
    pub(super) fn lines_of(&self, test: usize) -> [usize; 2] {
        [self.bounds[test] + 2, self.bounds[test + 1] + 1]
    }
}

#[cfg(test)]
mod tests {
    use std::time::{Duration, Instant};

    use super::Split;

    fn bounds(input: &str, description: Option<&str>) -> Vec<Vec<usize>> {
        let description = description.map(|text| generator::describe(text).unwrap());
        let deadline = Instant::now() + Duration::from_secs(3600);
        Split::all(input.as_bytes(), description.as_deref(), deadline)
            .into_iter()
            .map(|split| split.bounds)
            .collect()
    }

    #[test]
    fn the_usual_shapes_are_guessed() {
        assert_eq!(bounds("2\n9 1\n7 8\n9 2\n7 8\n8 9\n", None), [[0, 2, 5]]);
        assert!(bounds("3\n1 2 3\n", None).is_empty() && bounds("1\n5\n", None).is_empty());
        assert!(bounds("2\n18446744073709551615 1\n1\n1\n", None).is_empty());
    }

    #[test]
    fn a_description_splits_any_shape() {
        let description =
            "t: 1..9\nrepeat t:\n  n: 1..9\n  repeat n: a: 1..9\n  q: 1..9\n  repeat q: b: 1..9\n";
        assert_eq!(bounds("2\n1\n9\n3\n9\n9\n9\n1\n9\n1\n9\n", Some(description)), [[0, 6, 10]]);
    }
}
