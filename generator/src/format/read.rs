//! Reads an input word by word, however it is spaced, and says where and why it is not valid.

use std::collections::{HashMap, VecDeque};

use super::lists::Frame;
use super::model::{Field, FieldId, Form, Format, LineId, Notation, Place, RepeatId};
use super::parsed::{ParsedInput, Range};
use super::scan::Scan;
use super::spelling::read_decimal;
use super::walk::{Fault, MAX_BYTES, MAX_COST, Source, Walked, walk};
use crate::InputError;
use crate::text::{decode, quoted};

pub(super) fn read(format: &Format, pasted: &[u8]) -> Result<ParsedInput, InputError> {
    let start = Place { line: 1, column: 1 };
    // UTF-16 takes two bytes a character.
    if pasted.len() > 2 * MAX_BYTES {
        return Err(start.error(format!("the text is over the limit of {} MB", MAX_BYTES >> 20)));
    }
    let text = decode(pasted);
    let mut reader = Reader {
        format,
        words: Words { ahead: VecDeque::new(), rest: Scan::new(&text), whole: &text, lines: Vec::new() },
        at: start,
        last_line: 0,
        cells: Vec::new(),
        names: HashMap::new(),
    };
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

/// The words of a text, with a view of those to come.
struct Words<'a> {
    ahead: VecDeque<(Place, &'a str)>,
    rest: Scan<'a>,
    whole: &'a str,
    /// Split off when a text with spaces first needs them.
    lines: Vec<&'a str>,
}

impl<'a> Words<'a> {
    fn peek(&mut self, steps: usize) -> Option<(Place, &'a str)> {
        while self.ahead.len() <= steps {
            self.ahead.push_back(self.rest.next()?);
        }
        Some(self.ahead[steps])
    }

    fn next(&mut self) -> Option<(Place, &'a str)> {
        self.ahead.pop_front().or_else(|| self.rest.next())
    }

    /// How many of the next words are on this line.
    fn count_on(&mut self, line: usize) -> usize {
        (0..MAX_COST).take_while(|&steps| self.peek(steps).is_some_and(|(at, _)| at.line == line)).count()
    }

    /// The text from the next word to the end of its line, and how many words it has.
    ///
    /// Spaces at its ends stay, and are refused later: without them, a sample's answer might no longer be right.
    fn text(&mut self) -> (&'a str, usize) {
        let Some((at, word)) = self.peek(0) else { return ("", 0) };
        if self.lines.is_empty() {
            self.lines = self.whole.split('\n').collect();
        }
        let line = self.lines[at.line - 1];
        let first = word.as_ptr().addr() - line.as_ptr().addr();
        let start = match line[..first].trim_end_matches(' ').len() {
            0 => 0,
            before => first.min(before + 1),
        };
        (&line[start..], self.count_on(at.line))
    }
}

struct Reader<'a> {
    format: &'a Format,
    words: Words<'a>,
    /// Where a fault would be: at the word taken last.
    at: Place,
    last_line: usize,
    /// The line and column of each value of the latest list.
    cells: Vec<[u32; 2]>,
    /// For each field that later ones quote, the round of each of its texts.
    names: HashMap<FieldId, HashMap<Vec<u8>, i64>>,
}

impl<'a> Reader<'a> {
    fn peek(&mut self, field: &Field) -> Walked<&'a str> {
        let next = self.words.peek(0);
        self.arrive_at(next, field)
    }

    fn arrive_at(&mut self, next: Option<(Place, &'a str)>, field: &Field) -> Walked<&'a str> {
        self.at = next.map_or(Place { line: self.last_line + 1, column: 1 }, |(at, _)| at);
        let ended = || Fault::new(field.at, format!("the text ends where {} should follow", field.name));
        next.map(|(_, word)| word).ok_or_else(ended)
    }

    fn take(&mut self, field: &Field) -> Walked<&'a str> {
        let next = self.words.next();
        let word = self.arrive_at(next, field)?;
        self.last_line = self.at.line;
        Ok(word)
    }

    fn value(&mut self, field: &Field) -> Walked<i64> {
        let word = self.take(field)?;
        match (&field.domain.letters, word.as_bytes()) {
            (None, _) => self.meaning(field, word).map_err(|expected| {
                Fault::new(
                    field.at,
                    format!("expected {expected} for {}, found {}", field.name, quoted(word)),
                )
            }),
            (Some(letters), &[byte]) => letter(field, letters, byte),
            _ => Err(Fault::new(field.at, format!("{} is one character, not {}", field.name, quoted(word)))),
        }
    }

    /// The value of a word, or else what was expected.
    fn meaning(&self, field: &Field, word: &str) -> Result<i64, String> {
        match &field.domain.notation {
            Notation::Whole => word.parse().map_err(|_| "a whole number".to_owned()),
            Notation::Decimal(places) => read_decimal(word, *places)
                .ok_or_else(|| format!("a number of at most {places} decimal places")),
            Notation::Words(words) => words.number(word).ok_or_else(|| words.summary()),
            Notation::Name(source) => {
                let round = self.names.get(source).and_then(|rounds| rounds.get(word.as_bytes()));
                round.copied().ok_or_else(|| format!("an earlier {}", self.format.fields[*source].name))
            }
        }
    }

    /// The length of the list that follows a hidden one: that of its word, or what its line has left.
    fn length(&mut self, id: FieldId) -> Walked<usize> {
        let field = &self.format.fields[id + 1];
        if !field.list().is_some_and(|list| list.rules.spaced) {
            let word = self.peek(field)?;
            let is_text = field.domain.has_spaces();
            return Ok(if is_text { self.words.text().0.chars().count() } else { word.chars().count() });
        }
        let line = &self.format.lines[field.line].fields;
        let starts_line = line[0] == id;
        if starts_line {
            self.peek(field)?;
        }
        let words = self.words.count_on(if starts_line { self.at.line } else { self.last_line });
        Ok(words.saturating_sub(line.iter().rev().take_while(|&&later| later != id + 1).count()))
    }

    /// A row of characters is one word, a word for each character, or with spaces the rest of its line.
    fn letters(&mut self, frame: &Frame, letters: &[u8], cells: &mut Vec<i64>) -> Walked<()> {
        let (field, cols) = (frame.field, frame.cols);
        let word = self.peek(field)?;
        let (row, words) = if field.domain.has_spaces() { self.words.text() } else { (word, 1) };
        let length = row.chars().count();
        if length == 1 {
            return self.spaced(frame, cells);
        }
        self.words.ahead.drain(..words);
        self.last_line = self.at.line;
        let values = values_of(letters);
        let known = row.bytes().take(cols).take_while(|&byte| values[usize::from(byte)].is_some()).count();
        let value = |byte: u8| i64::from(values[usize::from(byte)].unwrap_or_default());
        cells.extend(row.as_bytes()[..known].iter().copied().map(value));
        let Place { line, column } = self.at;
        self.cells.extend((column..column + known).map(|column| [line as u32, column as u32]));
        self.at.column += known;
        if let Some(character) = row[known..].chars().next().filter(|_| known < cols) {
            return Err(not_a_letter(field, letters, character));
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

/// For each byte, its place among the letters. Those are ASCII, and all different.
fn values_of(letters: &[u8]) -> [Option<u8>; 256] {
    let mut values = [None; 256];
    (0..).zip(letters).for_each(|(value, &letter)| values[usize::from(letter)] = Some(value));
    values
}

fn letter(field: &Field, letters: &[u8], byte: u8) -> Walked<i64> {
    let position = letters.iter().position(|&letter| letter == byte);
    position.map(|position| position as i64).ok_or_else(|| not_a_letter(field, letters, byte.into()))
}

fn not_a_letter(field: &Field, letters: &[u8], character: char) -> Fault {
    let all = String::from_utf8_lossy(letters);
    Fault::new(field.at, format!("{} has {character:?}, which is not among \"{all}\"", field.name))
}

impl Source for Reader<'_> {
    const ADAPTS: bool = false;

    fn number(&mut self, id: FieldId, range: Range, _: usize) -> Walked<i64> {
        let field = &self.format.fields[id];
        match field.form {
            // The count of an open repeat is on no line. It is known, and checked, after the last round.
            Form::Length if self.format.lines[field.line].fields.is_empty() => Ok(range.low),
            Form::Length => Ok(self.length(id)? as i64),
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

    fn has_round(&mut self, repeat: RepeatId, done: usize, count: usize) -> bool {
        let Some(end) = &self.format.repeats[repeat].open_end else { return done < count };
        let Some((start, _)) = self.words.peek(0) else { return false };
        let is_next = |(steps, word): (usize, &str)| {
            self.words.peek(steps).is_some_and(|(at, next)| next == word && at.line == start.line)
        };
        !end.sentinel.as_ref().is_some_and(|sentinel| sentinel.split(' ').enumerate().all(is_next))
    }

    fn sentinel(&mut self, sentinel: &str, at: Place) -> Walked<()> {
        for _ in sentinel.split(' ') {
            let next = self.words.next();
            self.at = next.map_or(Place { line: self.last_line + 1, column: 1 }, |(at, _)| at);
            self.last_line = self.at.line;
            next.ok_or_else(|| Fault::new(at, format!("the text ends where `{sentinel}` should follow")))?;
        }
        Ok(())
    }

    fn names(&mut self, field: FieldId, names: &[Vec<u8>]) {
        self.names.insert(field, names.iter().cloned().zip(1..).collect());
    }

    fn places(&mut self, places: &[usize]) {
        let words: Option<Vec<_>> = places.iter().map(|&place| self.words.peek(place)).collect();
        self.words.ahead.iter_mut().zip(words.unwrap_or_default()).for_each(|(next, word)| *next = word);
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
