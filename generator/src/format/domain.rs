//! The values that a field may have, and how they are written.

use std::sync::Arc;

use super::expr::Expr;
use super::model::FieldId;
use super::spelling::{Words, decimal};

/// The values of a field. A character's value is its position in `letters`.
#[derive(Clone)]
pub(super) struct Domain {
    pub(super) low: Expr,
    pub(super) high: Expr,
    pub(super) letters: Option<Vec<u8>>,
    pub(super) notation: Notation,
}

/// How a value that is no character is written.
#[derive(Clone)]
pub(super) enum Notation {
    Whole,
    /// The value counts units of the last of so many places.
    Decimal(u32),
    /// The value is the number of a word, from 0.
    Words(Arc<Words>),
    /// The value is a round, from 1, and is written as this field was in that round.
    Name(FieldId),
}

impl Domain {
    pub(super) fn numbers(low: Expr, high: Expr) -> Self {
        Self { low, high, letters: None, notation: Notation::Whole }
    }

    pub(super) fn characters(letters: Vec<u8>) -> Self {
        let high = Expr::Number(letters.len() as i128 - 1);
        Self { letters: Some(letters), ..Self::numbers(Expr::Number(0), high) }
    }

    /// Whether arithmetic on the values means anything.
    pub(super) fn is_numeric(&self) -> bool {
        self.letters.is_none() && matches!(self.notation, Notation::Whole | Notation::Decimal(_))
    }

    /// Whether the values are characters of a text that runs to the end of its line.
    pub(super) fn has_spaces(&self) -> bool {
        self.letters.as_ref().is_some_and(|letters| letters.contains(&b' '))
    }

    pub(super) fn words(&self) -> Option<&Words> {
        if let Notation::Words(words) = &self.notation { Some(words) } else { None }
    }

    pub(super) fn places(&self) -> u32 {
        if let Notation::Decimal(places) = self.notation { places } else { 0 }
    }

    pub(super) fn none() -> Self {
        Self::numbers(Expr::Number(0), Expr::Number(0))
    }

    pub(super) fn show(&self, value: i64) -> String {
        if let Some(word) = self.words().and_then(|words| words.word(value)) {
            return word;
        }
        if let Notation::Decimal(places) = self.notation {
            return decimal(value, places);
        }
        let letter = self.letters.as_ref().and_then(|letters| letters.get(value as usize));
        letter.map_or_else(|| value.to_string(), |&letter| format!("\"{}\"", char::from(letter)))
    }
}
