//! Turns the text of a description into a [`Format`]: its version, blocks and branches.

mod domains;
mod edges;
mod exprs;
mod fields;
mod letters;
mod lex;
mod lines;
mod long;
mod repeats;
mod require;
mod rules;
mod terms;

use self::lex::{Token, Tokens};
use super::expr::Expr;
use super::model::{Domain, Field, FieldId, Form, Format, Hints, Line, LineId, Place, RepeatId, Step, Uses};
use crate::InputError;

const VERSION: i128 = 1;
const MAX_BYTES: usize = 64 << 10;
const MAX_FIELDS: usize = 1000;
const KEYWORDS: [&str; 4] = ["repeat", "either", "require", "format"];

type Parsed<T> = Result<T, InputError>;

/// What becomes of `require sum(a) = m` for an array.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ArraySums {
    Built,
    Checked,
}

struct Parser<'a> {
    format: Format,
    /// The line being parsed.
    tokens: Tokens<'a>,
    /// The lines after it, the last first.
    pending: Vec<Tokens<'a>>,
    /// The repeats around the line, the outermost first.
    open: Vec<RepeatId>,
    /// The fields whose names an expression may use.
    visible: Vec<FieldId>,
    /// The names of blocks that have ended. Only a sum over such a block may use them.
    closed: Vec<FieldId>,
    in_total: bool,
    in_require: bool,
    /// Whether the condition so far reads more than single numbers.
    needs_rule: bool,
    /// Whether an expression has failed at a name that is not known.
    has_missed_name: bool,
    /// Whether a repeat has run to the end of the input.
    has_ended: bool,
    array_sums: ArraySums,
    depth: usize,
}

pub(super) fn parse(source: &str, array_sums: ArraySums) -> Parsed<Format> {
    let start = Place { line: 1, column: 1 };
    if source.len() > MAX_BYTES {
        return Err(start.error(format!("a description has at most {} KB", MAX_BYTES >> 10)));
    }
    let mut pending = Vec::new();
    let mut is_first = true;
    // The version is settled before the next line is split, whose tokens may be a later version's.
    for (number, line) in (1..).zip(source.trim_start_matches('\u{feff}').lines()) {
        let mut tokens = Tokens::of(number, line)?;
        if tokens.peek() == Token::End {
            continue;
        }
        if tokens.is("format") && matches!(tokens.ahead(1), Token::Number(_)) {
            version(&mut tokens, is_first)?;
        } else {
            pending.push(tokens);
        }
        is_first = false;
    }
    pending.reverse();
    let first = pending.last().cloned();
    let tokens = first.ok_or_else(|| start.error("the description is empty; start with `n: 1..100`"))?;
    let mut parser = Parser {
        format: Format::default(),
        tokens,
        pending,
        open: Vec::new(),
        visible: Vec::new(),
        closed: Vec::new(),
        in_total: false,
        in_require: false,
        needs_rule: false,
        has_missed_name: false,
        has_ended: false,
        array_sums,
        depth: 0,
    };
    parser.format.body = parser.block(None)?;
    parser.share_summed_lengths();
    parser.spread_sizes();
    Ok(parser.format)
}

fn version(tokens: &mut Tokens, is_first: bool) -> Parsed<()> {
    if !is_first {
        return Err(tokens.place().error("the `format` line must be the first"));
    }
    tokens.take();
    let at = tokens.place();
    match tokens.take() {
        Token::Number(VERSION) => tokens.expect_end(),
        Token::Number(later) if later > VERSION => Err(at.error(format!(
            "this is format {later}, but this release reads only format {VERSION}; update banrye"
        ))),
        _ => Err(at.error("the first version is `format 1`")),
    }
}

impl Parser<'_> {
    /// The lines that are indented further than `outer`.
    fn block(&mut self, outer: Option<usize>) -> Parsed<Vec<Step>> {
        let mut steps = Vec::new();
        let mut indent = None;
        // The names of a branch, of an edge and of a repeat on one line last through the `require` lines below it.
        let mut line_scope: Option<usize> = None;
        while let Some(tokens) = self.pending.pop_if(|next| Some(next.indent) > outer) {
            self.tokens = tokens;
            if self.keyword("require") {
                self.in_require = true;
                self.require()?;
                self.in_require = false;
                continue;
            }
            let at = self.tokens.place();
            if *indent.get_or_insert(self.tokens.indent) != self.tokens.indent {
                return Err(
                    at.error("this line is not in line with those above; only `repeat` opens a block")
                );
            }
            if self.has_ended {
                return Err(at.error(
                    "the repeat above runs to the end of the input; end it with `until`, as in `until 0`",
                ));
            }
            if let Some(scope) = line_scope.take() {
                self.close(scope);
            }
            if self.keyword("or") {
                let Some(Step::Either(lines)) = steps.last_mut() else {
                    return Err(at.error("`or` needs an `either` line above it"));
                };
                line_scope = Some(self.visible.len());
                lines.push(self.branch(lines)?);
            } else if self.keyword("either") {
                line_scope = Some(self.visible.len());
                steps.push(Step::Either(vec![self.branch(&[])?]));
            } else {
                let scope = self.visible.len();
                let step = self.step()?;
                line_scope = matches!(step, Step::Repeat(_)).then_some(scope);
                steps.push(step);
            }
        }
        Ok(steps)
    }

    /// Takes a keyword, unless it is used as a name.
    fn keyword(&mut self, word: &str) -> bool {
        !matches!(self.tokens.ahead(1), Token::Symbol(":" | "[")) && self.tokens.eat(word)
    }

    fn step(&mut self) -> Parsed<Step> {
        let at = self.tokens.place();
        if self.keyword("repeat") {
            return self.repeat(at);
        }
        if (self.tokens.is("tree") || self.tokens.is("graph")) && self.tokens.ahead(1) == Token::Symbol("(") {
            return self.edges(at);
        }
        let line = self.add_line(false);
        self.fields(line).map(|()| Step::Line(line))
    }

    fn branch(&mut self, others: &[LineId]) -> Parsed<LineId> {
        let at = self.tokens.place();
        if !matches!(self.tokens.peek(), Token::Number(_) | Token::Text(_) | Token::Symbol("-")) {
            return Err(self.tokens.expected("the number or quoted word that this kind of line starts with"));
        }
        let line = self.add_line(true);
        self.fields(line)?;
        let word = self.format.keyword(line);
        if others.iter().any(|&other| self.format.keyword(other) == word) {
            return Err(at.error(format!("another kind of line starts with {word} already")));
        }
        Ok(line)
    }

    fn close(&mut self, scope: usize) {
        self.closed.extend(self.visible.drain(scope..));
    }

    fn add_line(&mut self, is_branch: bool) -> LineId {
        self.format.lines.push(Line { within: self.open.clone(), is_branch, ..Line::default() });
        self.format.lines.len() - 1
    }

    fn add_field(
        &mut self,
        name: &str,
        at: Place,
        line: LineId,
        form: Form,
        domain: Domain,
    ) -> Parsed<FieldId> {
        if self.format.fields.len() == MAX_FIELDS {
            return Err(at.error(format!("a description has at most {MAX_FIELDS} fields")));
        }
        if let Some(high) = domain.high.linear() {
            self.format.fields[high.field].uses.bound = true;
        }
        self.format.fields.push(Field {
            name: name.to_owned(),
            at,
            line,
            form,
            domain,
            uses: Uses::default(),
            hints: Hints::default(),
        });
        Ok(self.format.fields.len() - 1)
    }

    /// Adds a field that takes its turn on the line.
    fn print_field(
        &mut self,
        name: &str,
        at: Place,
        line: LineId,
        form: Form,
        domain: Domain,
    ) -> Parsed<FieldId> {
        let id = self.add_field(name, at, line, form, domain)?;
        self.format.lines[line].fields.push(id);
        Ok(id)
    }

    fn mark(&mut self, expr: &Expr, change: impl Fn(&mut Uses)) {
        expr.fields().into_iter().for_each(|id| change(&mut self.format.fields[id].uses));
    }

    /// A number in the lower bound of a size would push that size past SIZE, so it is a size too.
    fn spread_sizes(&mut self) {
        for id in (0..self.format.fields.len()).rev() {
            let field = &self.format.fields[id];
            if field.uses.size {
                let lows: Vec<Expr> = field.hints.lows.iter().chain([&field.domain.low]).cloned().collect();
                lows.iter().for_each(|low| self.mark(low, |uses| uses.size = true));
            }
        }
    }
}
