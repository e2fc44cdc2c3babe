//! Reads an input word by word, however it is spaced, and says where and why it is not valid.

use std::iter::Peekable;

use super::lists::Frame;
use super::model::{Field, FieldId, Form, Format, LineId, Place};
use super::parsed::{ParsedInput, Range};
use super::walk::{Fault, MAX_BYTES, Source, Walked, walk};
use crate::InputError;
use crate::text::{decode, quoted, words};

pub(super) fn read(format: &Format, pasted: &[u8]) -> Result<ParsedInput, InputError> {
    let start = Place { line: 1, column: 1 };
    // UTF-16 takes two bytes a character.
    if pasted.len() > 2 * MAX_BYTES {
        return Err(start.error(format!("the text is over the limit of {} MB", MAX_BYTES >> 20)));
    }
    let text = decode(pasted);
    let all = (1..)
        .zip(text.split('\n'))
        .flat_map(|(line, content)| words(content).map(move |(column, word)| (Place { line, column }, word)));
    let mut reader = Reader { format, words: all.peekable(), at: start, last_line: 0, cells: Vec::new() };
    let parsed = walk(format, &mut reader).map_err(|fault| {
        let cell = fault.cell.and_then(|index| reader.cells.get(index));
        let at =
            cell.map_or(reader.at, |&[line, column]| Place { line: line as usize, column: column as usize });
        at.error(format!("{} (line {} of the description)", fault.cause, fault.at.line))
    })?;
    match reader.words.next() {
        Some((at, word)) => Err(at.error(format!("{} follows the end of the described input", quoted(word)))),
        None => Ok(parsed),
    }
}

struct Reader<'a, W: Iterator> {
    format: &'a Format,
    words: Peekable<W>,
    /// Where a fault would be: at the word taken last.
    at: Place,
    last_line: usize,
    /// The line and column of each value of the latest list.
    cells: Vec<[u32; 2]>,
}

impl<'a, W: Iterator<Item = (Place, &'a str)>> Reader<'a, W> {
    fn peek(&mut self, field: &Field) -> Walked<&'a str> {
        let next = self.words.peek().copied();
        self.at = next.map_or(Place { line: self.last_line + 1, column: 1 }, |(at, _)| at);
        let ended = || Fault::new(field.at, format!("the text ends where {} should follow", field.name));
        next.map(|(_, word)| word).ok_or_else(ended)
    }

    fn take(&mut self, field: &Field) -> Walked<&'a str> {
        let word = self.peek(field)?;
        self.words.next();
        self.last_line = self.at.line;
        Ok(word)
    }

    fn value(&mut self, field: &Field) -> Walked<i64> {
        let word = self.take(field)?;
        match (&field.domain.letters, word.as_bytes()) {
            (None, _) => word.parse().map_err(|_| {
                Fault::new(
                    field.at,
                    format!("expected a whole number for {}, found {}", field.name, quoted(word)),
                )
            }),
            (Some(letters), &[byte]) => letter(field, letters, byte.into()),
            _ => Err(Fault::new(field.at, format!("{} is one character, not {}", field.name, quoted(word)))),
        }
    }

    /// A row of characters is one word, or a word for each character.
    fn letters(&mut self, frame: &Frame, letters: &[u8], cells: &mut Vec<i64>) -> Walked<()> {
        let (field, cols) = (frame.field, frame.cols);
        let length = self.peek(field)?.chars().count();
        if length == 1 {
            return self.spaced(frame, cells);
        }
        for character in self.take(field)?.chars().take(cols) {
            cells.push(letter(field, letters, character)?);
            self.cells.push([self.at.line as u32, self.at.column as u32]);
            self.at.column += 1;
        }
        if length != cols {
            return Err(Fault::new(
                field.at,
                format!("{} has {length} characters here, not {cols}", field.name),
            ));
        }
        self.at.column -= cols;
        Ok(())
    }

    fn spaced(&mut self, frame: &Frame, cells: &mut Vec<i64>) -> Walked<()> {
        for _ in 0..frame.cols {
            cells.push(self.value(frame.field)?);
            self.cells.push([self.at.line as u32, self.at.column as u32]);
        }
        Ok(())
    }
}

fn letter(field: &Field, letters: &[u8], character: char) -> Walked<i64> {
    let position = letters.iter().position(|&letter| char::from(letter) == character);
    position.map(|position| position as i64).ok_or_else(|| {
        let all = String::from_utf8_lossy(letters);
        Fault::new(field.at, format!("{} has {character:?}, which is not among \"{all}\"", field.name))
    })
}

impl<'a, W: Iterator<Item = (Place, &'a str)>> Source for Reader<'a, W> {
    const ADAPTS: bool = false;

    fn number(&mut self, id: FieldId, _: Range, _: usize) -> Walked<i64> {
        let field = &self.format.fields[id];
        match field.form {
            Form::Length => Ok(self.peek(&self.format.fields[id + 1])?.chars().count() as i64),
            _ => self.value(field),
        }
    }

    fn list(&mut self, _: FieldId, frame: &Frame) -> Walked<Vec<i64>> {
        // Nothing is reserved: the length is only a claim until the values have come.
        let mut cells = Vec::new();
        self.cells.clear();
        while cells.len() < frame.len() {
            match &frame.field.domain.letters {
                Some(letters) => self.letters(frame, letters, &mut cells)?,
                None => self.spaced(frame, &mut cells)?,
            }
        }
        Ok(cells)
    }

    fn word(&mut self, id: FieldId) -> Walked<()> {
        let field = &self.format.fields[id];
        match self.take(field)? {
            word if word == field.name => Ok(()),
            word => Err(Fault::new(field.at, format!("expected {}, found {}", field.name, quoted(word)))),
        }
    }

    fn branch(&mut self, lines: &[LineId]) -> Walked<LineId> {
        let format = self.format;
        let first = &format.fields[format.lines[lines[0]].fields[0]];
        let word = self.peek(first).ok();
        lines.iter().copied().find(|&line| Some(format.keyword(line)) == word).ok_or_else(|| {
            let all: Vec<&str> = lines.iter().map(|&line| format.keyword(line)).collect();
            let found = word.map_or("the end of the text".to_owned(), quoted);
            Fault::new(
                first.at,
                format!("expected a line that starts with {}, found {found}", all.join(" or ")),
            )
        })
    }
}
