//! Parses the fields of one input line, each after those that bound it, and checks that they can share it.

use super::letters::is_printable;
use super::lex::Token;
use super::{Parsed, Parser};
use crate::InputError;
use crate::format::model::{Domain, Form, LineId};

/// A group of fields whose bounds name something that may come later on the line.
struct Waiting {
    position: usize,
    error: InputError,
}

impl Parser<'_> {
    pub(super) fn fields(&mut self, line: LineId) -> Parsed<()> {
        let mut waiting = Vec::new();
        loop {
            let at = self.tokens.place();
            let word = self.fixed_word()?;
            match &word {
                Some(word) => _ = self.print_field(word, at, line, Form::Word, Domain::none())?,
                None => self.group_in_turn(line, &mut waiting)?,
            }
            if self.tokens.peek() == Token::End {
                break;
            }
            if !self.tokens.eat(",") && word.is_none() {
                return Err(self.tokens.expected("a comma or the end of the line"));
            }
        }
        if let Some(first) = waiting.into_iter().next() {
            return Err(first.error);
        }
        self.note_places(line)?;
        self.check_room(line)
    }

    /// Takes a number or a quoted word, if one is next.
    pub(super) fn fixed_word(&mut self) -> Parsed<Option<String>> {
        let at = self.tokens.place();
        let word = match (self.tokens.peek(), self.tokens.ahead(1)) {
            (Token::Number(_) | Token::Decimal { .. }, Token::Symbol("<" | "<=" | "..")) => {
                return Err(at.error("expected a name first; bounds are written `n: 1..100`"));
            }
            (Token::Number(number), _) => number.to_string(),
            (Token::Decimal { .. }, _) => self.tokens.spelling().to_owned(),
            (Token::Symbol("-"), Token::Number(number)) => {
                self.tokens.take();
                format!("-{number}")
            }
            (Token::Symbol("-"), Token::Decimal { .. }) => {
                self.tokens.take();
                format!("-{}", self.tokens.spelling())
            }
            (Token::Text(text), _) if is_printable(text) => text.to_owned(),
            (Token::Text(_), _) => return Err(at.error("a fixed word is ASCII without spaces")),
            _ => return Ok(None),
        };
        self.tokens.take();
        Ok(Some(word))
    }

    /// Parses the next group or lets it wait, and then those that were waiting for it.
    fn group_in_turn(&mut self, line: LineId, waiting: &mut Vec<Waiting>) -> Parsed<()> {
        let position = self.tokens.position();
        if let Some(error) = self.try_group(line)? {
            waiting.push(Waiting { position, error });
            self.tokens.go_to(position);
            self.skip_group();
            return Ok(());
        }
        let end = self.tokens.position();
        let mut next = 0;
        while let Some(group) = waiting.get_mut(next) {
            self.tokens.go_to(group.position);
            if let Some(error) = self.try_group(line)? {
                group.error = error;
                next += 1;
            } else if self.tokens.is(",") {
                waiting.remove(next);
                next = 0;
            } else {
                return Err(self.tokens.expected("a comma or the end of the line"));
            }
        }
        self.tokens.go_to(end);
        Ok(())
    }

    /// Returns the error, if it is only that a name is not known yet.
    fn try_group(&mut self, line: LineId) -> Parsed<Option<InputError>> {
        self.has_missed_name = false;
        match self.group(line) {
            Err(error) if self.has_missed_name => Ok(Some(error)),
            other => other.map(|()| None),
        }
    }

    /// Up to the first comma that is after the colon and in no bracket.
    fn skip_group(&mut self) {
        let (mut depth, mut has_colon) = (0, false);
        loop {
            match self.tokens.peek() {
                Token::End => return,
                Token::Symbol(",") if has_colon && depth == 0 => return,
                Token::Symbol(":") => has_colon = true,
                Token::Symbol("(") => depth += 1,
                Token::Symbol(")") => depth -= 1,
                _ => {}
            }
            self.tokens.take();
        }
    }

    fn note_places(&mut self, line: LineId) -> Parsed<()> {
        let (fields, taken) = (&self.format.fields, &self.format.lines[line].fields);
        let mut written = taken.clone();
        written.sort_by_key(|&id| fields[id].at.column);
        let moved = taken.iter().zip(&written).rposition(|(a, b)| a != b).map_or(0, |last| last + 1);
        if let Some(list) = taken[..moved].iter().map(|&id| &fields[id]).find(|field| field.list().is_some())
        {
            let cause = "up to a value that bounds an earlier one, a line may have only single values";
            return Err(list.at.error(format!("`{}` has many values; {cause}", list.name)));
        }
        let places = taken[..moved].iter().filter_map(|id| written.iter().position(|other| other == id));
        self.format.lines[line].places = places.collect();
        Ok(())
    }

    fn check_room(&self, line: LineId) -> Parsed<()> {
        let ids = &self.format.lines[line].fields;
        for (index, &id) in ids.iter().enumerate() {
            let field = &self.format.fields[id];
            let Some(list) = field.list() else { continue };
            let name = &field.name;
            if (list.rows.is_some() || list.rules.lines) && ids.len() > 1 {
                return Err(field
                    .at
                    .error(format!("`{name}` has many lines, so it needs a line of its own")));
            }
            if field.domain.has_spaces() && index + 1 < ids.len() {
                return Err(field
                    .at
                    .error(format!("`{name}` runs to the end of its line, so nothing can follow it")));
            }
            if !(index > 0
                && matches!(self.format.fields[ids[index - 1]].form, Form::Length)
                && list.rules.spaced)
            {
                continue;
            }
            if ids[index + 1..].iter().any(|&other| self.format.fields[other].list().is_some()) {
                return Err(field
                    .at
                    .error(format!("`{name}` has no count, so only single values can follow it")));
            }
        }
        Ok(())
    }
}
