//! Numbers the words of a list or of a pattern, so that a word is drawn, ordered and shrunk as a number is.

use super::automaton::Automaton;
use crate::rng::Rng;

/// A pattern of longer words describes a string, which can shrink by its length.
const MAX_WORD_LENGTH: usize = 64;
/// An error names so many words of a list.
const MAX_NAMED_WORDS: usize = 12;
/// Words are made of the characters from this one to `~`.
const FIRST_LETTER: u8 = b'!';

pub(in crate::format) enum Words {
    /// In the order of the description.
    Listed(Vec<String>),
    /// The shorter first, and then by their bytes.
    Matching(Matches),
}

pub(in crate::format) struct Matches {
    pattern: String,
    automaton: Automaton,
    /// For each length and state, how many endings of that length complete a word.
    endings: Vec<Vec<u64>>,
}

impl Words {
    pub(in crate::format) fn matching(pattern: &str) -> Result<Self, String> {
        let alphabet: Vec<u8> = (FIRST_LETTER..=b'~').collect();
        let automaton = Automaton::of(pattern, &alphabet)?;
        if automaton.states[0].accepts {
            return Err("this pattern matches the empty word".to_owned());
        }
        let mut row: Vec<u64> = automaton.states.iter().map(|state| state.accepts.into()).collect();
        let mut endings = Vec::new();
        while row.iter().any(|&count| count > 0) && endings.len() <= MAX_WORD_LENGTH {
            let count = |next: &[Option<u16>]| {
                next.iter().flatten().map(|&to| row[usize::from(to)]).fold(0, u64::saturating_add)
            };
            let longer = automaton.states.iter().map(|state| count(&state.next)).collect();
            endings.push(std::mem::replace(&mut row, longer));
        }
        let total = endings.iter().map(|row| row[0]).fold(0, u64::saturating_add);
        if row.iter().any(|&count| count > 0) || i64::try_from(total).is_err() {
            let mend = "s[1..100]: \"a-z\" matching /.../";
            return Err(format!(
                "this pattern has too many words or too long ones; write a string: `{mend}`"
            ));
        }
        Ok(Self::Matching(Matches { pattern: pattern.to_owned(), automaton, endings }))
    }

    pub(in crate::format) fn count(&self) -> i64 {
        match self {
            Self::Listed(words) => words.len() as i64,
            Self::Matching(matches) => matches.shorter_than(matches.endings.len()) as i64,
        }
    }

    /// Nothing, if there is no word of that number.
    pub(in crate::format) fn word(&self, number: i64) -> Option<String> {
        match self {
            Self::Listed(words) => words.get(number as usize).cloned(),
            Self::Matching(matches) => matches.word(number as u64),
        }
    }

    pub(in crate::format) fn number(&self, word: &str) -> Option<i64> {
        match self {
            Self::Listed(words) => words.iter().position(|own| own == word).map(|number| number as i64),
            Self::Matching(matches) => matches.number(word.as_bytes()).map(|number| number as i64),
        }
    }

    /// Whether a number stands for the same word in both.
    pub(in crate::format) fn is_like(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Listed(a), Self::Listed(b)) => a.starts_with(b) || b.starts_with(a),
            (Self::Matching(a), Self::Matching(b)) => a.pattern == b.pattern,
            _ => false,
        }
    }

    /// Completes "expected ...".
    pub(in crate::format) fn summary(&self) -> String {
        match self {
            Self::Listed(words) if words.len() > MAX_NAMED_WORDS => {
                format!("{} or another of the listed words", words[..MAX_NAMED_WORDS].join(", "))
            }
            Self::Listed(words) => words.join(" or "),
            Self::Matching(matches) => format!("a word that matches /{}/", matches.pattern),
        }
    }

    /// A word for which each turn in the pattern is as likely as another, however few words take it.
    pub(in crate::format) fn by_turns(&self, rng: &mut Rng) -> Option<i64> {
        let Self::Matching(matches) = self else { return None };
        let mut word = Vec::new();
        let mut state = &matches.automaton.states[0];
        while let Some(&to) = state.targets.get(rng.below(state.targets.len() + usize::from(state.accepts))) {
            let steps = (FIRST_LETTER..=b'~').zip(&state.next);
            let letters: Vec<u8> = steps.filter(|(_, next)| **next == Some(to)).map(|step| step.0).collect();
            word.push(rng.pick(&letters));
            state = &matches.automaton.states[usize::from(to)];
        }
        matches.number(&word).map(|number| number as i64)
    }
}

impl Matches {
    fn shorter_than(&self, length: usize) -> u64 {
        self.endings[..length].iter().map(|row| row[0]).sum()
    }

    fn word(&self, mut number: u64) -> Option<String> {
        let mut length = 0;
        while let Some(rest) = number.checked_sub(self.endings.get(length)?[0]) {
            number = rest;
            length += 1;
        }
        let mut word = String::new();
        let mut state = 0;
        for endings in self.endings[..length].iter().rev() {
            for (letter, next) in (FIRST_LETTER..=b'~').zip(&self.automaton.states[state].next) {
                let Some(next) = next.map(usize::from) else { continue };
                if number < endings[next] {
                    word.push(letter.into());
                    state = next;
                    break;
                }
                number -= endings[next];
            }
        }
        Some(word)
    }

    fn number(&self, word: &[u8]) -> Option<u64> {
        self.endings.get(word.len())?;
        let mut number = self.shorter_than(word.len());
        let mut state = 0;
        for (&byte, endings) in word.iter().zip(self.endings[..word.len()].iter().rev()) {
            let letter = usize::from(byte.checked_sub(FIRST_LETTER)?);
            let next = self.automaton.step(state, letter)?;
            let earlier = self.automaton.states[state].next[..letter].iter().flatten();
            number += earlier.map(|&to| endings[usize::from(to)]).sum::<u64>();
            state = next;
        }
        self.automaton.states[state].accepts.then_some(number)
    }
}
