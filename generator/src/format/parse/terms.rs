//! What a part of an expression stands for, and which parts may be joined or compared.

use super::{Parsed, Parser};
use crate::format::expr::{Expr, Op};
use crate::format::model::{Domain, FieldId, Notation, Place};

const MAX_NODES: usize = 256;

#[derive(Clone)]
pub(super) struct Term<'a> {
    pub(super) expr: Expr,
    pub(super) kind: Kind<'a>,
    pub(super) at: Place,
}

#[derive(Clone, Copy)]
pub(super) enum Kind<'a> {
    /// It counts units of the last of so many decimal places.
    Number(u32),
    /// A character, a word or a name of this field.
    Symbol(FieldId),
    /// All of an array, a string or a grid.
    List(FieldId),
    Quoted(&'a str),
}

impl Term<'_> {
    pub(super) fn number(expr: Expr, places: u32, at: Place) -> Self {
        Self { expr, kind: Kind::Number(places), at }
    }
}

impl<'a> Parser<'a> {
    /// `expr` is one value of the field.
    pub(super) fn value_of(&self, id: FieldId, expr: Expr, at: Place) -> Term<'a> {
        let domain = &self.format.fields[id].domain;
        let kind = if domain.is_numeric() { Kind::Number(domain.places()) } else { Kind::Symbol(id) };
        Term { expr, kind, at }
    }

    /// The expression and its decimal places.
    pub(super) fn as_number(&self, term: Term) -> Parsed<(Expr, u32)> {
        let name = |id: FieldId| &self.format.fields[id].name;
        Err(term.at.error(match term.kind {
            Kind::Number(places) => return Ok((term.expr, places)),
            Kind::Symbol(id) => {
                let kind = if self.format.fields[id].domain.letters.is_some() { "character" } else { "word" };
                format!("`{}` is a {kind}, but a number is needed here", name(id))
            }
            Kind::List(id) if self.format.fields[id].numeral().is_some() => {
                format!("`{0}` is beyond 64 bits; it has len({0}), and compares only with its like", name(id))
            }
            Kind::List(id) => {
                format!(
                    "`{0}` has many values; use len({0}), sum({0}), min({0}), max({0}) or count({0}, X)",
                    name(id)
                )
            }
            Kind::Quoted(_) => "what is in quotes compares only with one character or one word".to_owned(),
        }))
    }

    /// The term in units of the last of `places`, which must be enough for it.
    pub(super) fn with_places(&self, term: Term, places: u32) -> Parsed<Expr> {
        let at = term.at;
        let (expr, own) = self.as_number(term)?;
        match places.checked_sub(own) {
            Some(0) => Ok(expr),
            Some(more) => {
                join(expr, Op::Mul, join(Expr::Number(10), Op::Pow, Expr::Number(more.into()), at)?, at)
            }
            None if places == 0 => Err(at.error("expected a whole number here, not a decimal")),
            None => Err(at.error(format!("expected at most {places} decimal places here"))),
        }
    }

    /// Both with the places of the one that has more.
    pub(super) fn aligned(&self, a: Term, b: Term) -> Parsed<([Expr; 2], u32)> {
        let places = self.as_number(a.clone())?.1.max(self.as_number(b.clone())?.1);
        Ok(([self.with_places(a, places)?, self.with_places(b, places)?], places))
    }

    pub(super) fn combined(&self, a: Term, op: Op, b: Term, at: Place) -> Parsed<Term<'a>> {
        let start = a.at;
        let ([a, b], places) = match op {
            Op::Mul => {
                let ((a, first), (b, second)) = (self.as_number(a)?, self.as_number(b)?);
                ([a, b], first + second)
            }
            Op::Add | Op::Sub | Op::Min | Op::Max => self.aligned(a, b)?,
            _ => ([self.with_places(a, 0)?, self.with_places(b, 0)?], 0),
        };
        Ok(Term::number(join(a, op, b, at)?, places, start))
    }

    pub(super) fn compared(&mut self, a: Term, op: Op, b: Term, at: Place) -> Parsed<Term<'a>> {
        let fields = &self.format.fields;
        let literal = |id: FieldId, text: &str, at: Place| {
            let value = symbol(&fields[id].domain, text).map(|value| Expr::Number(value.into()));
            value.ok_or_else(|| at.error(format!("expected {}", symbols(&fields[id].domain))))
        };
        let alike = |a: FieldId, b: FieldId| {
            let (a, b) = (&fields[a], &fields[b]);
            if are_alike(&a.domain, &b.domain) && a.numeral().is_some() == b.numeral().is_some() {
                return Ok(());
            }
            Err(at.error(format!("`{}` and `{}` do not list their values alike", a.name, b.name)))
        };
        let start = a.at;
        let [a, b] = match (a.kind, b.kind) {
            (Kind::Symbol(id), Kind::Quoted(text)) => [a.expr, literal(id, text, b.at)?],
            (Kind::Quoted(text), Kind::Symbol(id)) => [literal(id, text, a.at)?, b.expr],
            (Kind::Symbol(first), Kind::Symbol(second)) => alike(first, second).map(|()| [a.expr, b.expr])?,
            (Kind::List(first), Kind::List(second)) => {
                alike(first, second).map(|()| [Expr::Order(first, second), Expr::Number(0)])?
            }
            _ => {
                let ([a, b], _) = self.aligned(a, b)?;
                return Ok(Term::number(join(a, op, b, at)?, 0, start));
            }
        };
        self.needs_rule = true;
        Ok(Term::number(join(a, op, b, at)?, 0, start))
    }
}

/// The value of a character or a word.
pub(super) fn symbol(domain: &Domain, text: &str) -> Option<i64> {
    match &domain.letters {
        Some(letters) => letters.iter().position(|&letter| text.as_bytes() == [letter]).map(|at| at as i64),
        None => domain.words()?.number(text),
    }
}

/// Completes "expected ...".
pub(super) fn symbols(domain: &Domain) -> String {
    match (&domain.letters, domain.words()) {
        (Some(letters), _) => format!("one of \"{}\", in quotes", String::from_utf8_lossy(letters)),
        (_, Some(words)) => format!("{}, in quotes", words.summary()),
        _ => "another name; names are not known in advance".to_owned(),
    }
}

/// Whether equal values are written alike.
fn are_alike(a: &Domain, b: &Domain) -> bool {
    if let (Some(a), Some(b)) = (&a.letters, &b.letters) {
        return a.starts_with(b) || b.starts_with(a);
    }
    match (&a.notation, &b.notation) {
        (Notation::Words(a), Notation::Words(b)) => a.is_like(b),
        (Notation::Name(a), Notation::Name(b)) => a == b,
        _ => a.is_numeric() && b.is_numeric() && a.places() == b.places(),
    }
}

pub(super) fn join(left: Expr, op: Op, right: Expr, at: Place) -> Parsed<Expr> {
    let is_fixed = left.constant().is_some() && right.constant().is_some();
    let joined = left.with(op, right);
    if is_fixed && joined.constant().is_none() {
        return Err(at.error("this has no result: it is too large, a fraction, or divides by zero"));
    }
    if joined.nodes() > MAX_NODES {
        return Err(at.error(format!("this expression has more than {MAX_NODES} parts")));
    }
    Ok(joined)
}
