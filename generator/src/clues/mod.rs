//! Words and numbers that mean something in a problem, though its description does not say so.
//!
//! Released seeds depend on what is found here, and on its order.

mod constants;
mod samples;
mod source;

use std::collections::HashSet;
use std::hash::Hash;

/// More clues than this would each be tried too seldom.
const MOST_CLUES: usize = 64;
/// A longer word is a message or a table.
const LONGEST_WORD: usize = 32;

/// Words and numbers from a problem's samples and programs.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Clues {
    /// The most telling first.
    pub words: Vec<Vec<u8>>,
    /// The most telling first.
    pub numbers: Vec<i64>,
}

impl Clues {
    /// The literals of a program. Its file's name tells Python from the languages that look like C.
    ///
    /// ```
    /// let source = r#"const int MOD = 1e9 + 7; /* 5 */ if (s == "meow") printf("%d\n", 1 << 20);"#;
    /// let clues = banrye_generator::Clues::of_source("cat.cpp", source);
    /// assert_eq!(clues.words, [b"meow"]);
    /// assert_eq!(clues.numbers, [1_000_000_007, 1 << 20]);
    /// ```
    pub fn of_source(file_name: &str, source: &str) -> Self {
        source::literals(file_name, source).tidied()
    }

    /// The words, repeated parts of words and numbers in the inputs and answers of samples.
    pub fn of_samples<'a>(texts: impl IntoIterator<Item = &'a [u8]>) -> Self {
        samples::contents(texts).tidied()
    }

    /// These clues, and then the others. Neither side crowds the other out.
    #[must_use]
    pub fn and(mut self, other: Self) -> Self {
        self.words.truncate(MOST_CLUES - other.words.len().min(MOST_CLUES / 2));
        self.numbers.truncate(MOST_CLUES - other.numbers.len().min(MOST_CLUES / 2));
        self.words.extend(other.words);
        self.numbers.extend(other.numbers);
        self.tidied()
    }

    fn tidied(mut self) -> Self {
        self.words.retain(|word| (2..=LONGEST_WORD).contains(&word.len()));
        self.words.retain(|word| word.iter().all(u8::is_ascii_graphic));
        // Every family tries these.
        self.numbers.retain(|number| number.unsigned_abs() > 2);
        Self { words: first_different(self.words), numbers: first_different(self.numbers) }
    }
}

fn first_different<T: Clone + Eq + Hash>(items: Vec<T>) -> Vec<T> {
    let mut seen = HashSet::new();
    items.into_iter().filter(|item| seen.insert(item.clone())).take(MOST_CLUES).collect()
}
