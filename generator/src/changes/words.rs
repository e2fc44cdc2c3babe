//! Changes the words of one column, within their alphabet.

use super::field::Words;
use crate::rng::Rng;

pub(super) type Word = Vec<char>;

#[derive(Clone, Copy)]
enum Pattern {
    Uniform,
    /// One letter, with others here and there.
    Sparse,
    Runs,
    /// Repeats of a short piece, with a few slips.
    Periodic,
    Palindrome,
    /// Pieces of the tests' words.
    Pieces,
    /// A word of the tests or of this input, with a few slips.
    NearCopy,
    /// A word of the tests, in which digits stay digits, capitals capitals, and so on.
    SameForm,
}

const PATTERNS: [(Pattern, usize); 8] = [
    (Pattern::Uniform, 5),
    (Pattern::Sparse, 2),
    (Pattern::Runs, 2),
    (Pattern::Periodic, 3),
    (Pattern::Palindrome, 1),
    (Pattern::Pieces, 3),
    (Pattern::NearCopy, 3),
    (Pattern::SameForm, 1),
];
/// The longest piece that is copied or repeated in one step, unless it is a whole word.
const PIECE_LETTERS: usize = 8;

/// Whether one letter is likely to be valid where the other is.
pub(super) fn are_alike(first: char, second: char) -> bool {
    let class = |letter: char| (letter.is_lowercase(), letter.is_uppercase(), letter.is_numeric());
    class(first) == class(second)
}

/// Draws the words of one column in one manner.
pub(super) struct Speller<'a> {
    /// The field's words in all tests. There is at least one.
    seen: Vec<&'a str>,
    alphabet: Vec<char>,
    pattern: Pattern,
}

impl<'a> Speller<'a> {
    pub(super) fn new(field: &'a Words, rng: &mut Rng) -> Self {
        let seen: Vec<&str> = field.seen.iter().flatten().map(String::as_str).collect();
        let mut alphabet = field.alphabet.clone();
        alphabet.retain(|&letter| field.marks.iter().all(|&(mark, _)| mark != letter));
        // A few letters make matches likely, and those of a test's word may be the ones that matter.
        let of_a_word = piece(&rng.pick(&seen).chars().collect::<Word>(), rng);
        match rng.below(3) {
            0 if !of_a_word.is_empty() && alphabet.len() > 3 => alphabet = of_a_word,
            1 => {
                rng.shuffle(&mut alphabet);
                alphabet.truncate(rng.between(2, 3));
            }
            _ => {}
        }
        rng.shuffle(&mut alphabet);
        // Letters of several classes, as in `C#4` or `12:30`, usually have their places.
        let has_form = field.alphabet.windows(2).any(|pair| !are_alike(pair[0], pair[1]))
            && field.alphabet.iter().any(char::is_ascii_digit);
        if has_form && !rng.one_in(4) {
            return Self { seen, alphabet: field.alphabet.clone(), pattern: Pattern::SameForm };
        }
        Self { seen, alphabet, pattern: rng.weighted(&PATTERNS) }
    }

    pub(super) fn seen_word(&self, rng: &mut Rng) -> Word {
        rng.pick(&self.seen).chars().collect()
    }

    /// `earlier` is a word that the input has already. The result has about this length.
    pub(super) fn draw(&self, length: usize, earlier: &[char], rng: &mut Rng) -> Word {
        if self.alphabet.is_empty() {
            return Word::new();
        }
        let mut word = Word::new();
        match self.pattern {
            Pattern::Uniform => word.resize_with(length, || rng.pick(&self.alphabet)),
            Pattern::Sparse => {
                let rarity = rng.between(2, 6);
                word.resize_with(length, || {
                    if rng.one_in(rarity) { rng.pick(&self.alphabet) } else { self.alphabet[0] }
                });
            }
            Pattern::Runs => {
                while word.len() < length {
                    word.resize(word.len() + rng.skewed(1, length - word.len()), rng.pick(&self.alphabet));
                }
            }
            Pattern::Periodic => {
                let period = (length / rng.pick(&[2, 3, 4, length.max(1).div_ceil(2)])).max(1);
                word.resize_with(period, || rng.pick(&self.alphabet));
                word = stretched(&word, length);
                for _ in 0..rng.below(3) {
                    self.replace_letter(&mut word, rng);
                }
            }
            Pattern::Palindrome => {
                word.resize_with(length.div_ceil(2), || rng.pick(&self.alphabet));
                let mirror: Word = word[..length / 2].iter().rev().copied().collect();
                word.extend(mirror);
            }
            Pattern::Pieces => {
                while word.len() < length {
                    word.extend(piece(&self.seen_word(rng), rng));
                    word.extend((word.is_empty() || rng.one_in(2)).then(|| rng.pick(&self.alphabet)));
                }
                word.truncate(length);
                self.edit(&mut word, rng);
            }
            Pattern::SameForm => {
                word = self.seen_word(rng);
                for letter in &mut word {
                    if letter.is_alphanumeric() && rng.one_in(2) {
                        *letter = self.letter_like(*letter, rng);
                    }
                }
            }
            Pattern::NearCopy => {
                word =
                    if earlier.is_empty() || rng.one_in(2) { self.seen_word(rng) } else { earlier.to_vec() };
                self.edit(&mut word, rng);
            }
        }
        word
    }

    /// Makes a few slips. The word stays as long as it was, or nearly, and never becomes empty.
    pub(super) fn edit(&self, word: &mut Word, rng: &mut Rng) {
        if word.is_empty() || self.alphabet.is_empty() {
            return;
        }
        for _ in 0..rng.skewed(1, 3) {
            let at = rng.below(word.len());
            match rng.below(6) {
                0 if word.len() > 1 => drop(word.remove(at)),
                1 => word.insert(at + rng.below(2), self.letter_like(word[at], rng)),
                2 if at > 0 => word.swap(at - 1, at),
                _ => self.replace_letter(word, rng),
            }
        }
    }

    fn replace_letter(&self, word: &mut Word, rng: &mut Rng) {
        if !word.is_empty() {
            let at = rng.below(word.len());
            word[at] = self.letter_like(word[at], rng);
        }
    }

    fn letter_like(&self, old: char, rng: &mut Rng) -> char {
        let alike: Word =
            self.alphabet.iter().copied().filter(|&letter| letter != old && are_alike(old, letter)).collect();
        match self.pattern {
            _ if !alike.is_empty() => rng.pick(&alike),
            Pattern::SameForm => old,
            _ => rng.pick(&self.alphabet),
        }
    }
}

fn piece(word: &[char], rng: &mut Rng) -> Word {
    let length = rng.between(2, PIECE_LETTERS).min(word.len());
    let start = rng.between(0, word.len() - length);
    word[start..start + length].to_vec()
}

/// Cut short, or repeated. An empty word stays so.
pub(super) fn stretched(word: &[char], length: usize) -> Word {
    word.iter().copied().cycle().take(length).collect()
}
