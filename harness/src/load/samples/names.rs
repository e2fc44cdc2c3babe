//! Tells from a file's path whether it is an input or an answer, and of which test.

use std::path::Path;

const INPUT_WORDS: [&str; 4] = ["in", "inp", "input", "inputs"];
/// The surest first: beside `1.ans`, `1.out` is usually what a solution printed.
const ANSWER_WORDS: [&str; 7] = ["ans", "answer", "answers", "expected", "out", "output", "outputs"];
/// Anywhere else in a name, these mean something else.
const ANSWER_EXTENSIONS: [&str; 4] = ["a", "ok", "sol", "exp"];
const PLAIN_EXTENSIONS: [&str; 2] = ["txt", "dat"];

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Side {
    Input,
    /// Such as `01` or `first.txt`.
    Unmarked,
    /// A lower rank is surer to be the right answer.
    Answer {
        rank: usize,
    },
}

/// The words of each part of a path, without those that tell the side. The files of one test have the same.
pub(super) type TestName = Vec<Vec<String>>;

/// `path` starts below the folder of tests. Nothing, for a file of another type, such as `gen.py` or `1.in.gz`.
pub(super) fn read(path: &Path) -> Option<(TestName, Side)> {
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let is_answer_extension = ANSWER_EXTENSIONS.contains(&extension.as_str());
    let kept = if is_answer_extension || PLAIN_EXTENSIONS.contains(&extension.as_str()) {
        path.with_extension("")
    } else if extension.is_empty() || is_numbered(&extension) || side_of(&extension).is_some() {
        path.to_owned()
    } else {
        return None;
    };
    let mut side = Side::Unmarked;
    let mut name = TestName::new();
    for part in &kept {
        let mut own_words = Vec::new();
        for word in words(&part.to_string_lossy()) {
            match side_of(&word.to_lowercase()) {
                Some(told) => side = told,
                None => own_words.push(word.to_owned()),
            }
        }
        if !own_words.is_empty() {
            name.push(own_words);
        }
    }
    Some((name, if is_answer_extension { Side::Answer { rank: 0 } } else { side }))
}

fn side_of(word: &str) -> Option<Side> {
    if INPUT_WORDS.contains(&word) {
        return Some(Side::Input);
    }
    ANSWER_WORDS.iter().position(|&known| known == word).map(|rank| Side::Answer { rank })
}

/// As in `a.in.1`, `a.in.1b` and `a.in2`.
fn is_numbered(extension: &str) -> bool {
    match words(extension).collect::<Vec<&str>>()[..] {
        [first, ..] if is_number(first) => true,
        [first, _, ..] => side_of(first).is_some(),
        _ => false,
    }
}

pub(super) fn is_number(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit())
}

/// The runs of letters, and the runs of digits.
fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character: char| !character.is_alphanumeric()).flat_map(|mut rest| {
        std::iter::from_fn(move || {
            let is_digit = rest.chars().next()?.is_ascii_digit();
            let end = rest.find(|next: char| next.is_ascii_digit() != is_digit).unwrap_or(rest.len());
            let word;
            (word, rest) = rest.split_at(end);
            Some(word)
        })
    })
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Word {
    Number(u128),
    Text(String),
}

/// A key that puts `2.in` before `10.in`.
pub(super) fn natural_order(path: &Path) -> Vec<Vec<Word>> {
    let word = |text: &str| text.parse().map_or_else(|_| Word::Text(text.to_lowercase()), Word::Number);
    let stem = path.with_extension("");
    let parts = stem.iter().chain(path.extension());
    parts.map(|part| words(&part.to_string_lossy()).map(word).collect()).collect()
}
