//! Parses what follows a colon: numbers, characters, words, or the names of an earlier repeat.

use std::sync::Arc;

use super::fields::Declared;
use super::letters::{is_printable, letters};
use super::lex::Token;
use super::long::long_range;
use super::{Parsed, Parser};
use crate::format::expr::{Expr, Op};
use crate::format::model::{Domain, ListRules, Notation};
use crate::format::spelling::{Spelling, Template, Words};

impl Parser<'_> {
    pub(super) fn domain(&mut self, names: &[Declared], rules: &mut ListRules) -> Parsed<Domain> {
        let at = self.tokens.place();
        match (self.tokens.peek(), self.tokens.ahead(1)) {
            (Token::Text(_), Token::Symbol("|")) => self.listed_words().map(words),
            (Token::Text(text), _) => {
                self.tokens.take();
                let letters = letters(text).map_err(|cause| at.error(cause))?;
                rules.spelling = self.template(&letters)?.map(Spelling::Template).map(Arc::new);
                Ok(Domain::characters(letters))
            }
            (Token::Pattern(pattern), _) => {
                self.tokens.take();
                Words::matching(pattern).map(words).map_err(|cause| at.error(cause))
            }
            (Token::Name("one"), Token::Name("of")) => {
                self.tokens.take();
                self.tokens.take();
                self.earlier_names()
            }
            (Token::Name(kind @ ("permutation" | "parents")), _) => {
                self.tokens.take();
                let [Declared { lengths, .. }] = names else {
                    return Err(at.error(format!("`{kind}` describes one array at a time")));
                };
                let length = lengths.iter().map(|[low, _]| low.clone()).reduce(|a, b| a.with(Op::Mul, b));
                let length =
                    length.ok_or_else(|| at.error(format!("`{kind}` needs a length: `p[n]: {kind}`")))?;
                rules.permutation = kind == "permutation";
                rules.parents = kind == "parents";
                rules.distinct = rules.permutation;
                let base = i128::from(self.base()?);
                Ok(Domain::numbers(Expr::Number(base), length.plus(base - 1)))
            }
            (first, second) => {
                if let Some(numeral) = long_range(&mut self.tokens)? {
                    let digits = Domain::characters(numeral.alphabet());
                    rules.spelling = Some(Arc::new(Spelling::Numeral(numeral)));
                    return Ok(digits);
                }
                let domain = self.values()?;
                if matches!((first, second), (Token::Number(_), Token::Symbol("-")))
                    && domain.low == domain.high
                {
                    return Err(
                        at.error("write a range with two dots, as in `1..100`, and a difference in brackets")
                    );
                }
                Ok(domain)
            }
        }
    }

    fn listed_words(&mut self) -> Parsed<Words> {
        let mut words: Vec<String> = Vec::new();
        loop {
            let at = self.tokens.place();
            let Token::Text(word) = self.tokens.peek() else {
                return Err(self.tokens.expected("a word in quotes"));
            };
            if !is_printable(word) {
                return Err(at.error("a word is ASCII without spaces"));
            }
            if words.iter().any(|other| other == word) {
                return Err(at.error("this word is listed already"));
            }
            words.push(word.to_owned());
            self.tokens.take();
            if !self.tokens.eat("|") {
                return Ok(Words::Listed(words));
            }
        }
    }

    /// What a string of these letters has to match, if anything.
    fn template(&mut self, letters: &[u8]) -> Parsed<Option<Template>> {
        let has_pattern = self.tokens.eat("matching");
        let at = self.tokens.place();
        let pattern = match self.tokens.peek() {
            Token::Pattern(pattern) => Some(pattern),
            _ if has_pattern => return Err(self.tokens.expected("a pattern between slashes, as in /a+b*/")),
            _ if letters.contains(&b' ') => None,
            _ => return Ok(None),
        };
        if has_pattern {
            self.tokens.take();
        }
        Template::new(pattern, letters).map(Some).map_err(|cause| at.error(cause))
    }

    /// The rounds of an earlier repeat, each written as the field that is named next.
    pub(super) fn earlier_names(&mut self) -> Parsed<Domain> {
        let at = self.tokens.place();
        let Token::Name(name) = self.tokens.peek() else {
            return Err(self.tokens.expected("a field of an earlier repeat"));
        };
        self.tokens.take();
        let (id, repeat) = self.column(name, at)?;
        let field = &self.format.fields[id];
        let within = &self.format.lines[field.line].within;
        if self.open.contains(&repeat) || !self.open.starts_with(&within[..within.len() - 1]) {
            return Err(
                at.error(format!("the repeat of `{name}` must have ended, in this block or around it"))
            );
        }
        let is_never_empty = |length: &Expr| match *length {
            Expr::Value(id) => {
                let low = &self.format.fields[id].domain.low;
                matches!(low, Expr::Binary(Op::Max, _, least) if least.constant() > Some(0))
                    || low.constant() > Some(0)
            }
            _ => length.constant() > Some(0),
        };
        let is_one_word = field.list().is_none_or(|list| {
            list.rows.is_none()
                && !list.rules.spaced
                && !field.domain.has_spaces()
                && is_never_empty(&list.cols)
        });
        if !is_one_word {
            return Err(at.error(format!("`{name}` is not always one word")));
        }
        if !self.format.is_distinct_in(id, repeat) {
            return Err(
                at.error(format!("names must differ; add `require distinct({name})` below their repeat"))
            );
        }
        let repeat = &mut self.format.repeats[repeat];
        if !repeat.names.contains(&id) {
            repeat.names.push(id);
        }
        Ok(Domain { notation: Notation::Name(id), ..Domain::numbers(Expr::Number(1), repeat.count.clone()) })
    }
}

fn words(words: Words) -> Domain {
    let numbers = Domain::numbers(Expr::Number(0), Expr::Number((words.count() - 1).into()));
    Domain { notation: Notation::Words(Arc::new(words)), ..numbers }
}
