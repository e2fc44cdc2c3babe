//! Parses expressions and conditions, and resolves the names in them.

use super::lex::{Token, suggestion};
use super::terms::{Kind, Term, join, symbol, symbols};
use super::{Parsed, Parser};
use crate::format::expr::{Element, Expr, Op};
use crate::format::model::{Domain, FieldId, Figure, Form, Notation, Place};
use crate::text::quoted;

const MAX_DEPTH: usize = 32;
/// Ten to this power still fits in 64 bits.
const MAX_PLACES: u32 = 18;
const FUNCTIONS: [&str; 6] = ["min", "max", "abs", "len", "sum", "count"];

impl<'a> Parser<'a> {
    pub(super) fn condition(&mut self) -> Parsed<Term<'a>> {
        self.chain(&[("or", Op::Or)], |parser| parser.chain(&[("and", Op::And)], Self::comparison))
    }

    /// `a < b <= c` stands for `a < b and b <= c`.
    fn comparison(&mut self) -> Parsed<Term<'a>> {
        let mut left = self.term()?;
        let mut all: Option<Term> = None;
        loop {
            let at = self.tokens.place();
            let (op, swapped) = match self.tokens.peek() {
                Token::Symbol(symbol @ ("<" | ">")) => (Op::Less, symbol == ">"),
                Token::Symbol(symbol @ ("<=" | ">=")) => (Op::AtMost, symbol == ">="),
                Token::Symbol("=") => (Op::Equal, false),
                Token::Symbol("!=") => (Op::Unequal, false),
                _ => return Ok(all.unwrap_or(left)),
            };
            self.tokens.take();
            let right = self.term()?;
            let (a, b) = if swapped { (right.clone(), left) } else { (left, right.clone()) };
            let link = self.compared(a, op, b, at)?;
            all = Some(if let Some(all) = all { self.combined(all, Op::And, link, at)? } else { link });
            left = right;
        }
    }

    pub(super) fn term(&mut self) -> Parsed<Term<'a>> {
        self.chain(&[("+", Op::Add), ("-", Op::Sub)], |parser| {
            parser.chain(&[("*", Op::Mul), ("/", Op::Div), ("%", Op::Rem)], Self::signed)
        })
    }

    /// A whole number.
    pub(super) fn arithmetic(&mut self) -> Parsed<Expr> {
        let term = self.term()?;
        self.with_places(term, 0)
    }

    /// `low..high` in whole numbers, or one expression for both.
    pub(super) fn range(&mut self) -> Parsed<[Expr; 2]> {
        let at = self.tokens.place();
        match self.values()? {
            Domain { low, high, notation: Notation::Whole, .. } => Ok([low, high]),
            _ => Err(at.error("expected a whole number here, not a decimal")),
        }
    }

    /// A range of whole numbers or of decimals.
    pub(super) fn values(&mut self) -> Parsed<Domain> {
        let at = self.tokens.place();
        let low = self.term()?;
        let high = if self.tokens.eat("..") { self.term()? } else { low.clone() };
        let ([low, high], places) = self.aligned(low, high)?;
        let bounds = [low.constant(), high.constant()];
        let beyond = bounds.into_iter().flatten().find(|&bound| i64::try_from(bound).is_err());
        if places > MAX_PLACES || places > 0 && beyond.is_some() {
            return Err(at.error(format!("a decimal has at most {MAX_PLACES} digits in all")));
        }
        if let Some(bound) = beyond {
            return Err(at.error(format!("{bound} is out of reach; beyond 2^63, both bounds must be fixed")));
        }
        let notation = if places > 0 { Notation::Decimal(places) } else { Notation::Whole };
        let domain = Domain { notation, ..Domain::numbers(low, high) };
        match bounds {
            [Some(low), Some(high)] if low > high => {
                let [low, high] = [low, high].map(|bound| domain.show(bound as i64));
                Err(at.error(format!("the range {low}..{high} is empty; the lower bound comes first")))
            }
            _ => Ok(domain),
        }
    }

    fn chain(&mut self, ops: &[(&str, Op)], operand: fn(&mut Self) -> Parsed<Term<'a>>) -> Parsed<Term<'a>> {
        let mut left = operand(self)?;
        while let Some(&(_, op)) = ops.iter().find(|(word, _)| self.tokens.is(word)) {
            let at = self.tokens.place();
            self.tokens.take();
            let right = operand(self)?;
            left = self.combined(left, op, right, at)?;
        }
        Ok(left)
    }

    /// Every recursion passes through here, so this is where its depth is bounded.
    fn signed(&mut self) -> Parsed<Term<'a>> {
        let at = self.tokens.place();
        if self.depth == MAX_DEPTH {
            return Err(at.error(format!("this expression nests more than {MAX_DEPTH} deep")));
        }
        self.depth += 1;
        let signed = if self.tokens.eat("-") {
            self.signed().and_then(|inner| self.negated(inner, at))
        } else {
            self.power()
        };
        self.depth -= 1;
        signed
    }

    fn negated(&self, term: Term, at: Place) -> Parsed<Term<'a>> {
        self.combined(Term::number(Expr::Number(0), 0, at), Op::Sub, term, at)
    }

    fn power(&mut self) -> Parsed<Term<'a>> {
        let base = self.atom()?;
        let at = self.tokens.place();
        if !self.tokens.eat("^") {
            return Ok(base);
        }
        let exponent = self.signed()?;
        self.combined(base, Op::Pow, exponent, at)
    }

    fn atom(&mut self) -> Parsed<Term<'a>> {
        let at = self.tokens.place();
        let term = match self.tokens.peek() {
            Token::Number(number) => Term::number(Expr::Number(number), 0, at),
            Token::Decimal { units, places } => Term::number(Expr::Number(units), places, at),
            Token::Long(spelling) => {
                let spelling = quoted(spelling);
                return Err(
                    at.error(format!("{spelling} is too large; beyond 2^63, both bounds must be fixed"))
                );
            }
            Token::Text(text) if self.in_require => {
                Term { expr: Expr::Number(0), kind: Kind::Quoted(text), at }
            }
            Token::Symbol("(") => {
                self.tokens.take();
                let inner = self.condition()?;
                return self.tokens.expect(")", "to close the bracket").map(|()| inner);
            }
            Token::Name(name) => {
                self.tokens.take();
                return self.named(name, at);
            }
            _ => return Err(self.tokens.expected("a number or an earlier name")),
        };
        self.tokens.take();
        Ok(term)
    }

    fn named(&mut self, name: &str, at: Place) -> Parsed<Term<'a>> {
        if self.tokens.eat("(") {
            let result = self.call(name, at)?;
            return self.tokens.expect(")", "after the arguments").map(|()| result);
        }
        if self.tokens.is("[") {
            let element = self.element(name, at)?;
            return Ok(self.value_of(element.field, Expr::Element(Box::new(element)), at));
        }
        let id = self.resolve(name, at).inspect_err(|_| self.has_missed_name = true)?;
        Ok(match self.format.fields[id].list() {
            Some(_) => Term { expr: Expr::Number(0), kind: Kind::List(id), at },
            None => self.value_of(id, Expr::Value(id), at),
        })
    }

    /// The indices after a name: one for each side of a list, or the round for a number in a repeat.
    pub(super) fn element(&mut self, name: &str, at: Place) -> Parsed<Element> {
        if !self.in_require {
            return Err(at.error("single elements are for `require` lines"));
        }
        let list = self.resolve(name, at).ok().filter(|&id| self.format.fields[id].list().is_some());
        let field = match list {
            Some(id) => id,
            None => self.column(name, at)?.0,
        };
        if list.is_none() && self.format.fields[field].list().is_some() {
            return Err(at.error(format!("`{name}` is known only inside its own block; indent this line")));
        }
        let is_grid = self.format.fields[field].list().is_some_and(|list| list.rows.is_some());
        let mut index = || {
            self.tokens.expect("[", "and an index; a grid has two, as in `g[r][c]`")?;
            let index = self.arithmetic()?;
            if index.constant().is_some_and(|index| index < 1) {
                return Err(at.error("elements count from 1"));
            }
            self.tokens.expect("]", "after the index").map(|()| index)
        };
        let row = if is_grid { Some(index()?) } else { None };
        let col = index()?;
        self.needs_rule = true;
        Ok(Element { field, row, col })
    }

    fn call(&mut self, function: &str, at: Place) -> Parsed<Term<'a>> {
        if !FUNCTIONS.contains(&function) {
            let (all, near) = (FUNCTIONS.join(", "), suggestion(function, FUNCTIONS));
            return Err(at.error(format!("there is no function `{function}`, only {all}{near}")));
        }
        if function != "abs"
            && self.tokens.ahead(1) != Token::Symbol("[")
            && let Some(id) = self.next_list(0)
        {
            self.tokens.take();
            return self.about_list(function, id, at);
        }
        let mut result = self.term()?;
        match function {
            "abs" => self.combined(result.clone(), Op::Max, self.negated(result, at)?, at),
            "min" | "max" => {
                while self.tokens.eat(",") {
                    let op = if function == "min" { Op::Min } else { Op::Max };
                    let other = self.term()?;
                    result = self.combined(result, op, other, at)?;
                }
                Ok(result)
            }
            "sum" => Err(at.error("a sum over a repeat starts a line of its own: `require sum(n) <= 2e5`")),
            _ => Err(at.error(format!("`{function}` takes an array, a string or a grid"))),
        }
    }

    /// The list that the token so many steps ahead names.
    pub(super) fn next_list(&self, steps: usize) -> Option<FieldId> {
        let Token::Name(name) = self.tokens.ahead(steps) else { return None };
        self.resolve(name, Place::default()).ok().filter(|&id| self.format.fields[id].list().is_some())
    }

    fn about_list(&mut self, function: &str, id: FieldId, at: Place) -> Parsed<Term<'a>> {
        let field = &self.format.fields[id];
        let (line, domain) = (field.line, field.domain.clone());
        let figure = match (function, field.list()) {
            ("len", Some(list)) => {
                let cols = list.cols.clone();
                let len = list.rows.clone().map_or(Ok(cols.clone()), |rows| join(rows, Op::Mul, cols, at))?;
                return Ok(Term::number(len, 0, at));
            }
            ("count", _) => {
                self.tokens.expect(",", "and the value to count")?;
                Figure::Count(self.member(&domain)?)
            }
            _ if !domain.is_numeric() => {
                return Err(at.error(format!("`{function}` needs numbers; characters have len and count")));
            }
            ("sum", _) => Figure::Sum,
            ("min", _) => Figure::Min,
            _ => Figure::Max,
        };
        let added = self.add_field(function, at, line, Form::Figure(figure), Domain::none())?;
        if let Form::List(list) = &mut self.format.fields[id].form {
            list.figures.push(added);
        }
        let places = if function == "count" { 0 } else { domain.places() };
        Ok(Term::number(Expr::Value(added), places, at))
    }

    /// One fixed value of a domain: a number, or a character or a word in quotes.
    pub(super) fn member(&mut self, domain: &Domain) -> Parsed<i64> {
        let at = self.tokens.place();
        if !domain.is_numeric() {
            let value = if let Token::Text(text) = self.tokens.peek() { symbol(domain, text) } else { None };
            let value = value.ok_or_else(|| self.tokens.expected(&symbols(domain)))?;
            self.tokens.take();
            return Ok(value);
        }
        let term = self.term()?;
        let value = self.with_places(term, domain.places())?.constant().filter(|&value| {
            domain.low.constant().is_none_or(|low| low <= value)
                && domain.high.constant().is_none_or(|high| value <= high)
        });
        let value = value.and_then(|value| value.try_into().ok());
        value.ok_or_else(|| at.error("expected a fixed number within the range of the values"))
    }

    pub(super) fn resolve(&self, name: &str, at: Place) -> Parsed<FieldId> {
        let named = |id: &FieldId| self.format.fields[*id].name == name;
        if let Some(id) = self.visible.iter().copied().rfind(named) {
            return Ok(id);
        }
        match self.closed.iter().copied().rfind(named) {
            Some(id) if self.in_total => Ok(id),
            Some(_) => {
                Err(at.error(format!("`{name}` is known only inside its own block; indent this line")))
            }
            None => {
                let near = suggestion(name, self.visible.iter().map(|&id| &*self.format.fields[id].name));
                Err(at.error(format!("`{name}` is not described before this place{near}")))
            }
        }
    }
}
