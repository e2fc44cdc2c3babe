//! Splits a text into its words, each with its place.

use super::model::Place;
use crate::text::is_blank;

pub(super) struct Scan<'a> {
    text: &'a str,
    /// In bytes.
    offset: usize,
    at: Place,
}

impl<'a> Scan<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self { text, offset: 0, at: Place { line: 1, column: 1 } }
    }

    fn character(&self) -> Option<char> {
        self.text[self.offset..].chars().next()
    }

    fn pass(&mut self, character: char) {
        self.offset += character.len_utf8();
        self.at = match character {
            '\n' => Place { line: self.at.line + 1, column: 1 },
            _ => Place { column: self.at.column + 1, ..self.at },
        };
    }

    /// Nearly every word is printable ASCII, which needs no decoding.
    fn pass_printable(&mut self) {
        let rest = &self.text.as_bytes()[self.offset..];
        let count = rest.iter().position(|byte| !byte.is_ascii_graphic()).unwrap_or(rest.len());
        self.offset += count;
        self.at.column += count;
    }
}

impl<'a> Iterator for Scan<'a> {
    type Item = (Place, &'a str);

    fn next(&mut self) -> Option<Self::Item> {
        let mut first = self.character()?;
        while is_blank(first) {
            self.pass(first);
            first = self.character()?;
        }
        let (at, start) = (self.at, self.offset);
        self.pass_printable();
        while let Some(other) = self.character().filter(|&character| !is_blank(character)) {
            self.pass(other);
            self.pass_printable();
        }
        Some((at, &self.text[start..self.offset]))
    }
}

#[cfg(test)]
mod tests {
    use super::Scan;

    #[test]
    fn columns_count_characters_and_any_blank_parts_words() {
        let words = Scan::new(" 12\u{a0}aé\u{1}b\u{1a}c\n\n\t\u{200b}-3 \n");
        let words: Vec<(usize, usize, &str)> = words.map(|(at, word)| (at.line, at.column, word)).collect();
        assert_eq!(words, [(1, 2, "12"), (1, 5, "aé\u{1}b"), (1, 10, "c"), (3, 3, "-3")]);
    }
}
