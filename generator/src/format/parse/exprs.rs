//! Parses expressions and conditions, and resolves the names in them.

use super::lex::{Token, suggestion};
use super::{Parsed, Parser};
use crate::format::expr::{Expr, Op};
use crate::format::model::{Domain, FieldId, Figure, Form, Place};

const MAX_DEPTH: usize = 32;
const MAX_NODES: usize = 256;
const FUNCTIONS: [&str; 6] = ["min", "max", "abs", "len", "sum", "count"];

impl Parser<'_> {
    pub(super) fn condition(&mut self) -> Parsed<Expr> {
        self.chain(&[("or", Op::Or)], |parser| parser.chain(&[("and", Op::And)], Self::comparison))
    }

    /// `a < b <= c` stands for `a < b and b <= c`.
    fn comparison(&mut self) -> Parsed<Expr> {
        let mut left = self.arithmetic()?;
        let mut all: Option<Expr> = None;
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
            let right = self.arithmetic()?;
            let (a, b) = if swapped { (right.clone(), left) } else { (left, right.clone()) };
            let link = join(a, op, b, at)?;
            all = Some(if let Some(all) = all { join(all, Op::And, link, at)? } else { link });
            left = right;
        }
    }

    pub(super) fn arithmetic(&mut self) -> Parsed<Expr> {
        self.chain(&[("+", Op::Add), ("-", Op::Sub)], |parser| {
            parser.chain(&[("*", Op::Mul), ("/", Op::Div), ("%", Op::Rem)], Self::signed)
        })
    }

    /// `low..high`, or one expression for both.
    pub(super) fn range(&mut self) -> Parsed<[Expr; 2]> {
        let at = self.tokens.place();
        let low = self.arithmetic()?;
        let high = if self.tokens.eat("..") { self.arithmetic()? } else { low.clone() };
        let bounds = [low.constant(), high.constant()];
        if let Some(bound) = bounds.into_iter().flatten().find(|&bound| i64::try_from(bound).is_err()) {
            return Err(at.error(format!("{bound} is out of reach; values are from -2^63 to 2^63-1")));
        }
        match bounds {
            [Some(low), Some(high)] if low > high => {
                Err(at.error(format!("the range {low}..{high} is empty; the lower bound comes first")))
            }
            _ => Ok([low, high]),
        }
    }

    fn chain(&mut self, ops: &[(&str, Op)], operand: fn(&mut Self) -> Parsed<Expr>) -> Parsed<Expr> {
        let mut left = operand(self)?;
        while let Some(&(_, op)) = ops.iter().find(|(word, _)| self.tokens.is(word)) {
            let at = self.tokens.place();
            self.tokens.take();
            left = join(left, op, operand(self)?, at)?;
        }
        Ok(left)
    }

    /// Every recursion passes through here, so this is where its depth is bounded.
    fn signed(&mut self) -> Parsed<Expr> {
        let at = self.tokens.place();
        if self.depth == MAX_DEPTH {
            return Err(at.error(format!("this expression nests more than {MAX_DEPTH} deep")));
        }
        self.depth += 1;
        let signed = if self.tokens.eat("-") {
            self.signed().and_then(|inner| join(Expr::Number(0), Op::Sub, inner, at))
        } else {
            self.power()
        };
        self.depth -= 1;
        signed
    }

    fn power(&mut self) -> Parsed<Expr> {
        let base = self.atom()?;
        let at = self.tokens.place();
        if self.tokens.eat("^") { join(base, Op::Pow, self.signed()?, at) } else { Ok(base) }
    }

    fn atom(&mut self) -> Parsed<Expr> {
        let at = self.tokens.place();
        match self.tokens.peek() {
            Token::Number(number) => {
                self.tokens.take();
                Ok(Expr::Number(number))
            }
            Token::Symbol("(") => {
                self.tokens.take();
                let inner = self.condition()?;
                self.tokens.expect(")", "to close the bracket").map(|()| inner)
            }
            Token::Name(name) => {
                self.tokens.take();
                if self.tokens.eat("(") {
                    let result = self.call(name, at)?;
                    return self.tokens.expect(")", "after the arguments").map(|()| result);
                }
                let id = self.resolve(name, at)?;
                let field = &self.format.fields[id];
                if field.list().is_some() {
                    let mend =
                        format!("len({name}), sum({name}), min({name}), max({name}) or count({name}, X)");
                    return Err(at.error(format!("`{name}` has many values; use {mend}")));
                }
                if field.domain.letters.is_some() {
                    return Err(at.error(format!("`{name}` is a character, but a number is needed here")));
                }
                Ok(Expr::Value(id))
            }
            _ => Err(self.tokens.expected("a number or an earlier name")),
        }
    }

    fn call(&mut self, function: &str, at: Place) -> Parsed<Expr> {
        if !FUNCTIONS.contains(&function) {
            let (all, near) = (FUNCTIONS.join(", "), suggestion(function, FUNCTIONS));
            return Err(at.error(format!("there is no function `{function}`, only {all}{near}")));
        }
        if function != "abs"
            && let Some(id) = self.next_list(0)
        {
            self.tokens.take();
            return self.about_list(function, id, at);
        }
        let mut result = self.arithmetic()?;
        match function {
            "abs" => join(result.clone(), Op::Max, Expr::Number(0).with(Op::Sub, result), at),
            "min" | "max" => {
                while self.tokens.eat(",") {
                    let op = if function == "min" { Op::Min } else { Op::Max };
                    result = join(result, op, self.arithmetic()?, at)?;
                }
                Ok(result)
            }
            "sum" => Err(at.error("a sum over a repeat has a line of its own: `require sum(n) <= 2e5`")),
            _ => Err(at.error(format!("`{function}` takes an array, a string or a grid"))),
        }
    }

    /// The list that the token so many steps ahead names.
    pub(super) fn next_list(&self, steps: usize) -> Option<FieldId> {
        let Token::Name(name) = self.tokens.ahead(steps) else { return None };
        self.resolve(name, Place::default()).ok().filter(|&id| self.format.fields[id].list().is_some())
    }

    fn about_list(&mut self, function: &str, id: FieldId, at: Place) -> Parsed<Expr> {
        let field = &self.format.fields[id];
        let (line, domain) = (field.line, field.domain.clone());
        let figure = match (function, field.list()) {
            ("len", Some(list)) => {
                let cols = list.cols.clone();
                return list.rows.clone().map_or(Ok(cols.clone()), |rows| join(rows, Op::Mul, cols, at));
            }
            ("count", _) => {
                self.tokens.expect(",", "and the value to count")?;
                Figure::Count(self.member(&domain)?)
            }
            _ if domain.letters.is_some() => {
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
        Ok(Expr::Value(added))
    }

    /// One fixed value of a domain: a number, or a character in quotes.
    pub(super) fn member(&mut self, domain: &Domain) -> Parsed<i64> {
        let at = self.tokens.place();
        if let Some(letters) = &domain.letters {
            let position = match self.tokens.peek() {
                Token::Text(text) => letters.iter().position(|&letter| text.as_bytes() == [letter]),
                _ => None,
            };
            let all = String::from_utf8_lossy(letters);
            let position =
                position.ok_or_else(|| self.tokens.expected(&format!("one of \"{all}\", in quotes")))?;
            self.tokens.take();
            return Ok(position as i64);
        }
        let value = self.arithmetic()?.constant().filter(|&value| {
            domain.low.constant().is_none_or(|low| low <= value)
                && domain.high.constant().is_none_or(|high| value <= high)
        });
        let value = value.and_then(|value| value.try_into().ok());
        value.ok_or_else(|| at.error("expected a fixed number within the range of the values"))
    }

    fn resolve(&self, name: &str, at: Place) -> Parsed<FieldId> {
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

fn join(left: Expr, op: Op, right: Expr, at: Place) -> Parsed<Expr> {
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
