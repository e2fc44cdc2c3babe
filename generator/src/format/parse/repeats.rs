//! Parses `repeat`: its count or its end, its block, and which of its rounds must differ.

use super::lex::Token;
use super::require::Side;
use super::{Parsed, Parser};
use crate::format::expr::{Expr, Op};
use crate::format::model::{Domain, FieldId, Form, Graph, Key, OpenEnd, Place, Repeat, RepeatId, Step, Uses};

const MAX_NESTING: usize = 8;

impl Parser<'_> {
    pub(super) fn repeat(&mut self, at: Place) -> Parsed<Step> {
        let (count, mut open_end) = self.count(at)?;
        let mut is_distinct = self.tokens.eat("distinct");
        if self.tokens.is("until") {
            let without_range = || at.error("with `until`, the count is a range: `repeat 1..100 until 0`");
            open_end.as_mut().ok_or_else(without_range)?.sentinel = Some(self.sentinel()?);
        }
        is_distinct |= self.tokens.eat("distinct");
        let ends_input = open_end.as_ref().is_some_and(|end| end.sentinel.is_none());
        if ends_input && !self.open.is_empty() {
            return Err(
                at.error("inside a block, a repeat needs a count, or `until` and the line that ends it")
            );
        }
        let (first_field, scope) = (self.format.fields.len(), self.visible.len());
        let id = self.open_repeat(count.clone(), None, at)?;
        self.format.repeats[id].open_end = open_end;
        let has_colon = self.tokens.eat(":");
        let body = match self.tokens.peek() {
            Token::End => self.block(Some(self.tokens.indent)).inspect(|_| self.close(scope))?,
            _ if has_colon => vec![self.step()?],
            _ => return Err(self.tokens.expected("`:` or the end of the line after the count")),
        };
        if body.is_empty() {
            return Err(at.error("nothing is repeated; indent the lines below `repeat`"));
        }
        let has_sizes = self.format.fields[first_field..].iter().any(|field| field.uses.size);
        self.mark(&count, |uses| uses.tests |= has_sizes);
        if is_distinct {
            let is_value =
                |id: &FieldId| !matches!(self.format.fields[*id].form, Form::Figure(_) | Form::Index);
            let fields = (first_field..self.format.fields.len()).filter(is_value).collect();
            let breach =
                "the round that ends here equals an earlier one, and they must be distinct".to_owned();
            self.add_key(id, Key { fields, is_whole: true, breach, at });
        }
        self.has_ended |= ends_input;
        Ok(self.close_repeat(id, body))
    }

    /// A range stands for a count that is not in the input.
    fn count(&mut self, at: Place) -> Parsed<(Expr, Option<OpenEnd>)> {
        let start = self.tokens.position();
        let count = self.arithmetic()?;
        if !self.tokens.is("..") {
            return Ok((count, None));
        }
        self.tokens.go_to(start);
        let [low, high] = self.range()?;
        let rounds = Domain::numbers(low.with(Op::Max, Expr::Number(0)), high);
        let line = self.add_line(false);
        let count = self.add_field("the number of rounds", at, line, Form::Length, rounds)?;
        Ok((Expr::Value(count), Some(OpenEnd { count, sentinel: None })))
    }

    fn sentinel(&mut self) -> Parsed<String> {
        self.tokens.take();
        let mut words = Vec::new();
        while let Some(word) = self.fixed_word()? {
            words.push(word);
        }
        if words.is_empty() {
            return Err(self.tokens.expected("the numbers or quoted words of the line that ends the rounds"));
        }
        Ok(words.join(" "))
    }

    pub(super) fn open_repeat(&mut self, count: Expr, graph: Option<Graph>, at: Place) -> Parsed<RepeatId> {
        if self.open.len() == MAX_NESTING {
            return Err(at.error(format!("blocks nest at most {MAX_NESTING} deep")));
        }
        self.mark(&count, Uses::set_length);
        self.open.push(self.format.repeats.len());
        self.format.repeats.push(Repeat {
            count,
            body: Vec::new(),
            graph,
            open_end: None,
            keys: Vec::new(),
            columns: Vec::new(),
            names: Vec::new(),
            rules: Vec::new(),
            at,
        });
        Ok(self.format.repeats.len() - 1)
    }

    pub(super) fn close_repeat(&mut self, id: RepeatId, body: Vec<Step>) -> Step {
        self.open.pop();
        self.format.repeats[id].body = body;
        Step::Repeat(id)
    }

    /// The field of this name that is in a repeat, and the innermost such repeat.
    fn repeated(&mut self, name: &str, at: Place) -> Parsed<(FieldId, RepeatId)> {
        let was_in_total = std::mem::replace(&mut self.in_total, true);
        let id = self.resolve(name, at);
        self.in_total = was_in_total;
        let id = id?;
        let field = &self.format.fields[id];
        match self.format.lines.get(field.line).and_then(|line| line.within.last()) {
            Some(&repeat) if !matches!(field.form, Form::Index) => Ok((id, repeat)),
            _ => Err(at.error(format!("`{name}` is neither a list nor a field of a repeat"))),
        }
    }

    /// Like [`repeated`](Self::repeated), and has the walk keep the field's values of all rounds.
    pub(super) fn column(&mut self, name: &str, at: Place) -> Parsed<(FieldId, RepeatId)> {
        let (id, repeat) = self.repeated(name, at)?;
        if self.format.lines[self.format.fields[id].line].is_branch {
            return Err(at.error(format!("`{name}` is not in every round of its repeat")));
        }
        self.keep_column(id, repeat);
        Ok((id, repeat))
    }

    pub(super) fn keep_column(&mut self, id: FieldId, repeat: RepeatId) {
        let columns = &mut self.format.repeats[repeat].columns;
        if !columns.contains(&id) {
            columns.push(id);
        }
    }

    /// `distinct(x, y)`, inside the repeat of those fields or after it.
    pub(super) fn distinct_fields(&mut self, at: Place, text: &str) -> Parsed<()> {
        self.tokens.take();
        self.tokens.take();
        let (mut fields, mut over) = (Vec::new(), None);
        let repeat = loop {
            let at = self.tokens.place();
            let Token::Name(name) = self.tokens.peek() else {
                return Err(self.tokens.expected("a field of a repeat"));
            };
            self.tokens.take();
            let (id, repeat) = self.repeated(name, at)?;
            if *over.get_or_insert(repeat) != repeat {
                return Err(at.error("these fields must belong to one repeat"));
            }
            if id > 0
                && self.format.fields[id].list().is_some()
                && matches!(self.format.fields[id - 1].form, Form::Length)
            {
                fields.push(id - 1);
            }
            fields.push(id);
            if !self.tokens.eat(",") {
                break repeat;
            }
        };
        self.tokens.expect(")", "after the fields")?;
        self.tokens.expect_end()?;
        let breach = format!("the round that ends here repeats an earlier one in `{text}`");
        self.add_key(repeat, Key { fields, is_whole: false, breach, at });
        Ok(())
    }

    /// There are no more rounds than the key has values, where that number is plain.
    fn add_key(&mut self, repeat: RepeatId, key: Key) {
        let choices = |&id: &FieldId| {
            let field = &self.format.fields[id];
            let line = &self.format.lines[field.line];
            if line.is_branch || line.within.last() != Some(&repeat) {
                return None;
            }
            let values = field.domain.high.clone().with(Op::Sub, field.domain.low.clone()).plus(1);
            let sides = field.list().into_iter().flat_map(|list| list.rows.iter().chain([&list.cols]));
            Some(sides.fold(values, |values, side| values.with(Op::Pow, side.clone())))
        };
        let choices: Option<Vec<Expr>> = key.fields.iter().map(choices).collect();
        if let Some(most) = choices.and_then(|choices| choices.into_iter().reduce(|a, b| a.with(Op::Mul, b)))
        {
            self.hint(&self.format.repeats[repeat].count.clone(), Side::High, most);
        }
        self.format.repeats[repeat].keys.push(key);
    }
}
