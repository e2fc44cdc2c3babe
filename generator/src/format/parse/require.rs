//! Parses `require` lines, and moves each condition to the first line at which it can be decided.

use super::lex::Token;
use super::{ArraySums, Parsed, Parser};
use crate::format::expr::{Expr, Op};
use crate::format::model::{Condition, FieldId, Form, LineId, Place, RepeatId, Total};
use crate::format::rules::Holds;

/// Which end of a number's range a hint bounds.
#[derive(Clone, Copy)]
pub(super) enum Side {
    Low,
    High,
}

impl Parser<'_> {
    pub(super) fn require(&mut self) -> Parsed<()> {
        let (at, text) = (self.tokens.place(), self.tokens.rest());
        let is_call = self.tokens.ahead(1) == Token::Symbol("(");
        if self.tokens.is("sum") && is_call && self.next_list(2).is_none() {
            return self.total(at, text);
        }
        if self.tokens.is("distinct") && is_call {
            return self.distinct_fields(at, &text);
        }
        if self.tokens.is("count") && is_call && self.tokens.ahead(3) == Token::Name("in") {
            return self.tally(at, text);
        }
        if self.tokens.has("reaches") && self.resolve("reaches", at).is_err() {
            return if self.tokens.has("through") { self.way(at, text) } else { self.reach(at, text) };
        }
        let scope = self.visible.len();
        let indices = self.all_indices()?;
        self.needs_rule = !indices.is_empty();
        let condition = self.condition()?;
        let condition = self.with_places(condition, 0)?;
        self.visible.truncate(scope);
        self.tokens.expect_end()?;
        let line = self.deciding_line(&condition, at)?;
        let Expr::Binary(Op::Less | Op::AtMost | Op::Equal | Op::Unequal | Op::And | Op::Or, ..) = condition
        else {
            return Err(self.tokens.expected("a comparison, as in `require n*m <= 1e6`"));
        };
        if self.needs_rule {
            return self.add_holds(Holds { indices, condition }, at, text);
        }
        self.hint_from(&condition);
        let mut unbuilt = Vec::new();
        for part in condition.conjuncts() {
            if self.array_sums == ArraySums::Checked || !self.array_sum(part, at, &text)? {
                unbuilt.push(part.clone());
            }
        }
        if let Some(holds) = unbuilt.into_iter().reduce(|a, b| a.with(Op::And, b)) {
            self.format.lines[line].conditions.push(Condition { holds, text, at });
        }
        Ok(())
    }

    /// `sum(TERM) <= LIMIT`, inside the repeat that it runs over or after it.
    fn total(&mut self, at: Place, text: String) -> Parsed<()> {
        self.tokens.take();
        self.tokens.take();
        if let [Token::Name(name), Token::Symbol(")"), Token::Symbol("=")] =
            [0, 1, 2].map(|steps| self.tokens.ahead(steps))
        {
            self.tokens.go_to(self.tokens.position() + 3);
            return self.exact_sum(name, at, text);
        }
        self.in_total = true;
        self.in_require = false;
        let term = self.term()?;
        self.in_total = false;
        self.tokens.expect(")", "after the term")?;
        let is_strict = self.tokens.eat("<");
        if !is_strict {
            self.tokens.expect("<=", "and a limit for the sum; `=` is for the sum of one name")?;
        }
        let limit = self.term()?;
        let ([term, limit], _) = self.aligned(term, limit)?;
        let limit = limit.plus(-i128::from(is_strict));
        self.tokens.expect_end()?;

        let line = self.deciding_line(&term, at)?;
        let over = self.summed_repeat(line, at)?;
        let (lines, fields) = (&self.format.lines, &self.format.fields);
        let within = &lines[line].within;
        let is_known = |id: FieldId| {
            let other = fields[id].line;
            other == line
                || other < line && !lines[other].is_branch && within.starts_with(&lines[other].within)
        };
        if !term.fields().into_iter().all(is_known) {
            return Err(at.error("the values in a sum must belong to one block"));
        }
        let is_before = |id: FieldId| is_known(id) && !lines[fields[id].line].within.contains(&over);
        if !limit.fields().into_iter().all(is_before) {
            return Err(at.error("the limit of a sum may use only values from before the `repeat`"));
        }
        self.format.totals.push(Total { term, limit, line, over, is_exact: false, text, at });
        Ok(())
    }

    /// The repeat that a sum of this line's values runs over: the outermost that has ended, or else the innermost.
    pub(super) fn summed_repeat(&self, line: LineId, at: Place) -> Parsed<RepeatId> {
        let within = &self.format.lines[line].within;
        let over = within.iter().find(|repeat| !self.open.contains(repeat)).or(within.last());
        over.copied().ok_or_else(|| at.error("a sum needs an array, or a value inside a `repeat`"))
    }

    fn deciding_line(&self, expr: &Expr, at: Place) -> Parsed<LineId> {
        let last = expr.fields().into_iter().map(|id| self.format.fields[id].line).max();
        last.ok_or_else(|| at.error("this condition names no value of the input"))
    }

    /// A comparison of one number with earlier ones is a bound, which needs no retries.
    fn hint_from(&mut self, holds: &Expr) {
        let Expr::Binary(op, a, b) = holds else { return };
        let gap = i128::from(*op == Op::Less);
        match op {
            Op::And => [a, b].into_iter().for_each(|part| self.hint_from(part)),
            Op::Less | Op::AtMost | Op::Equal => {
                self.hint(a, Side::High, b.clone().plus(-gap));
                self.hint(b, Side::Low, a.clone().plus(gap));
                self.hint_product(a, b.clone().plus(-gap));
                if *op == Op::Equal {
                    self.hint(a, Side::Low, (**b).clone());
                    self.hint(b, Side::High, (**a).clone());
                }
            }
            _ => {}
        }
    }

    /// `n*m <= limit` bounds the later factor by what the earlier one leaves.
    fn hint_product(&mut self, product: &Expr, limit: Expr) {
        let Expr::Binary(Op::Mul, a, b) = product else { return };
        let (&Expr::Value(a), &Expr::Value(b)) = (&**a, &**b) else { return };
        let (first, second) = (a.min(b), a.max(b));
        let first_field = &mut self.format.fields[first];
        if first_field.domain.low.constant().is_some_and(|low| low >= 0) {
            first_field.uses.root =
                limit.constant().and_then(|limit| i64::try_from(limit).ok()?.checked_isqrt());
            self.hint(&Expr::Value(second), Side::High, limit.with(Op::Div, Expr::Value(first)));
        }
    }

    /// Notes a bound, if `subject` is a number that comes after all of it.
    pub(super) fn hint(&mut self, subject: &Expr, side: Side, bound: Expr) {
        let &Expr::Value(id) = subject else { return };
        let fields = &mut self.format.fields;
        let is_earlier = |other: FieldId| other < id || fields[other].line < fields[id].line;
        if matches!(fields[id].form, Form::Number | Form::Length)
            && bound.fields().into_iter().all(is_earlier)
        {
            match side {
                Side::Low => fields[id].hints.lows.push(bound),
                Side::High => fields[id].hints.highs.push(bound),
            }
        }
    }
}
