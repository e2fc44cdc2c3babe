//! Parses the fields of one input line: fixed words, numbers, arrays, strings and grids.

use super::letters::{is_printable, letters};
use super::lex::{Token, suggestion};
use super::{KEYWORDS, Parsed, Parser};
use crate::format::expr::{Expr, Op};
use crate::format::model::{
    Condition, Domain, FieldId, Form, LineId, List, ListRules, Order, Place, Quota, Uses,
};

const OPTIONS: [&str; 7] = ["sorted", "descending", "distinct", "spaced", "lines", "size", "with"];
const MAX_NAMES: usize = 32;
const MAX_QUOTAS: usize = 16;

/// A name before the colon, with the range in each of its brackets.
struct Declared<'a> {
    name: &'a str,
    at: Place,
    lengths: Vec<[Expr; 2]>,
}

impl<'a> Parser<'a> {
    pub(super) fn fields(&mut self, line: LineId) -> Parsed<()> {
        loop {
            let is_word = self.fixed_word(line)?;
            if !is_word {
                self.group(line)?;
            }
            if self.tokens.peek() == Token::End {
                break;
            }
            if !self.tokens.eat(",") && !is_word {
                return Err(self.tokens.expected("a comma or the end of the line"));
            }
        }
        let fields = &self.format.lines[line].fields;
        let mut all = fields.iter().map(|&id| &self.format.fields[id]);
        match all.find(|field| field.list().is_some_and(|list| list.rows.is_some() || list.rules.lines)) {
            Some(tall) if fields.len() > 1 => {
                Err(tall.at.error(format!("`{}` has many lines, so it needs a line of its own", tall.name)))
            }
            _ => Ok(()),
        }
    }

    fn fixed_word(&mut self, line: LineId) -> Parsed<bool> {
        let at = self.tokens.place();
        let word = match (self.tokens.peek(), self.tokens.ahead(1)) {
            (Token::Number(_), Token::Symbol("<" | "<=" | "..")) => {
                return Err(at.error("expected a name first; bounds are written `n: 1..100`"));
            }
            (Token::Number(number), _) => number.to_string(),
            (Token::Symbol("-"), Token::Number(number)) => {
                self.tokens.take();
                format!("-{number}")
            }
            (Token::Text(text), _) if is_printable(text) => text.to_owned(),
            (Token::Text(_), _) => return Err(at.error("a fixed word is ASCII without spaces")),
            _ => return Ok(false),
        };
        self.tokens.take();
        self.print_field(&word, at, line, Form::Word, Domain::none()).map(|_| true)
    }

    /// Names, a colon, their values and any options.
    fn group(&mut self, line: LineId) -> Parsed<()> {
        let names = self.names()?;
        let (at, mut rules) = (self.tokens.place(), ListRules::default());
        let domain = self.domain(&names, &mut rules)?;
        let is_size = self.options(&domain, &mut rules)?;
        if let Some(clash) = clash(&names, &domain, &rules, is_size) {
            return Err(at.error(clash));
        }
        let mut earlier: Vec<FieldId> = Vec::new();
        for (index, declared) in names.iter().enumerate() {
            let id = if declared.lengths.is_empty() {
                let id = self.number(declared, line, &domain, &rules, &earlier, names.len() - 1 - index)?;
                self.format.fields[id].uses.size = is_size;
                earlier.push(id);
                id
            } else {
                self.list(declared, line, &domain, &rules)?
            };
            if self.visible.iter().any(|&other| self.format.fields[other].name == declared.name) {
                let cause = format!("`{}` is described already; choose another name", declared.name);
                return Err(declared.at.error(cause));
            }
            self.visible.push(id);
        }
        Ok(())
    }

    fn names(&mut self) -> Parsed<Vec<Declared<'a>>> {
        let mut names: Vec<Declared> = Vec::new();
        while let Token::Name(name) = self.tokens.peek() {
            let (at, mut lengths) = (self.tokens.place(), Vec::new());
            if names.len() == MAX_NAMES {
                return Err(at.error(format!("more than {MAX_NAMES} names share a range; use an array")));
            }
            self.tokens.take();
            while self.tokens.eat("[") {
                if lengths.len() == 2 {
                    return Err(at.error("a grid has two sides; put it in a `repeat` for a third"));
                }
                lengths.push(self.range()?);
                self.tokens.expect("]", "after the length (a grid is `g[n][m]`)")?;
            }
            names.push(Declared { name, at, lengths });
            // `n, m: 1..9` can only mean `n m: 1..9`.
            if matches!(self.tokens.ahead(1), Token::Name(_)) {
                self.tokens.eat(",");
            }
        }
        let Some(first) = names.first() else {
            return Err(self.tokens.expected("a field, such as `n: 1..100`"));
        };
        if self.tokens.eat(":") {
            return Ok(names);
        }
        let mut error = self.tokens.expected("`:` and the values, as in `n: 1..100`");
        error.cause += &match first.name {
            "tree" | "graph" => "; edges are a line that starts with `tree(n)` or `graph(n, m)`".to_owned(),
            name => suggestion(name, KEYWORDS),
        };
        Err(error)
    }

    fn domain(&mut self, names: &[Declared], rules: &mut ListRules) -> Parsed<Domain> {
        let at = self.tokens.place();
        match self.tokens.peek() {
            Token::Text(text) => {
                self.tokens.take();
                let letters = letters(text).map_err(|cause| at.error(cause))?;
                let high = Expr::Number(letters.len() as i128 - 1);
                Ok(Domain { low: Expr::Number(0), high, letters: Some(letters) })
            }
            Token::Name(kind @ ("permutation" | "parents")) => {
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
            first => {
                let has_dash =
                    matches!(first, Token::Number(_)) && self.tokens.ahead(1) == Token::Symbol("-");
                let [low, high] = self.range()?;
                if has_dash && low == high {
                    return Err(
                        at.error("write a range with two dots, as in `1..100`, and a difference in brackets")
                    );
                }
                Ok(Domain::numbers(low, high))
            }
        }
    }

    /// The number of the first vertex or position.
    pub(super) fn base(&mut self) -> Parsed<i64> {
        if !self.tokens.eat("from") {
            return Ok(1);
        }
        let Token::Number(base @ (0 | 1)) = self.tokens.peek() else {
            return Err(self.tokens.expected("0 or 1"));
        };
        self.tokens.take();
        Ok(base as i64)
    }

    /// Returns whether `size` is among them.
    fn options(&mut self, domain: &Domain, rules: &mut ListRules) -> Parsed<bool> {
        let mut is_size = false;
        rules.spaced = domain.letters.is_none();
        while let Token::Name(option) = self.tokens.peek() {
            if !OPTIONS.contains(&option) {
                let mut error =
                    self.tokens.expected(&format!("a comma or an option ({})", OPTIONS.join(", ")));
                error.cause += &suggestion(option, OPTIONS);
                return Err(error);
            }
            self.tokens.take();
            match option {
                "sorted" if rules.order == Order::Any => rules.order = Order::Rising,
                "descending" => rules.order = Order::Falling,
                "distinct" => rules.distinct = true,
                "spaced" => rules.spaced = true,
                "lines" => {
                    rules.lines = true;
                    rules.spaced = true;
                }
                "size" => is_size = true,
                "with" => self.quotas(domain, &mut rules.quotas)?,
                _ => {}
            }
        }
        Ok(is_size)
    }

    fn quotas(&mut self, domain: &Domain, quotas: &mut Vec<Quota>) -> Parsed<()> {
        loop {
            let [low, high] = self.range()?;
            self.tokens.expect("of", "after the count, as in `with 2 of \"L\"`")?;
            let at = self.tokens.place();
            let value = self.member(domain)?;
            if quotas.iter().any(|quota| quota.value == value) {
                return Err(at.error("this value has a count already"));
            }
            if quotas.len() == MAX_QUOTAS {
                return Err(at.error(format!("more than {MAX_QUOTAS} values are counted")));
            }
            quotas.push(Quota { value, low, high });
            if !self.tokens.eat("and") {
                return Ok(());
            }
        }
    }

    /// Among single numbers, an order becomes their bounds, and `distinct` alone a condition.
    fn number(
        &mut self,
        declared: &Declared,
        line: LineId,
        domain: &Domain,
        rules: &ListRules,
        earlier: &[FieldId],
        later: usize,
    ) -> Parsed<FieldId> {
        let (mut domain, gap) = (domain.clone(), i128::from(rules.distinct));
        let previous = earlier.last().map(|&id| Expr::Value(id));
        match rules.order {
            Order::Rising => {
                domain.low = previous.map_or(domain.low, |previous| previous.plus(gap));
                domain.high = domain.high.plus(-gap * later as i128);
            }
            Order::Falling => {
                domain.high = previous.map_or(domain.high, |previous| previous.plus(-gap));
                domain.low = domain.low.plus(gap * later as i128);
            }
            Order::Any => {}
        }
        let id = self.print_field(declared.name, declared.at, line, Form::Number, domain)?;
        if rules.distinct && rules.order == Order::Any {
            for &other in earlier {
                let holds = Expr::Value(other).with(Op::Unequal, Expr::Value(id));
                let text = format!("{} != {}", self.format.fields[other].name, declared.name);
                self.format.lines[line].conditions.push(Condition { holds, text, at: declared.at });
            }
        }
        Ok(id)
    }

    fn list(
        &mut self,
        declared: &Declared,
        line: LineId,
        domain: &Domain,
        rules: &ListRules,
    ) -> Parsed<FieldId> {
        let Declared { name, at, ref lengths } = *declared;
        let (rows, cols) = match &lengths[..] {
            [[cols, high]] if cols == high => (None, cols.clone()),
            [[rows, most_rows], [cols, most_cols]] if rows == most_rows && cols == most_cols => {
                (Some(rows.clone()), cols.clone())
            }
            [[low, high]] if !rules.spaced => {
                if low.constant().is_some_and(|low| low < 1) {
                    return Err(at.error("an empty string is no word; let the length start at 1"));
                }
                let lengths = Domain::numbers(low.clone().with(Op::Max, Expr::Number(1)), high.clone());
                let length =
                    self.print_field(&format!("the length of {name}"), at, line, Form::Length, lengths)?;
                (None, Expr::Value(length))
            }
            _ => {
                let mend = format!("give it a name first, as in `n: 1..100` and `{name}[n]`");
                return Err(at.error(format!("only a string's length may be a range; {mend}")));
            }
        };
        for side in rows.iter().chain([&cols]) {
            self.mark(side, Uses::set_length);
            self.mark(side, |uses| uses.side |= lengths.len() == 2);
        }
        let list = List { rows, cols, rules: rules.clone(), figures: Vec::new() };
        self.print_field(name, at, line, Form::List(list), domain.clone())
    }
}

/// Why these options do not go with each other or with these names, if they do not.
fn clash(names: &[Declared], domain: &Domain, rules: &ListRules, is_size: bool) -> Option<&'static str> {
    let has_lists = names.iter().any(|name| !name.lengths.is_empty());
    let has_grids = names.iter().any(|name| name.lengths.len() == 2);
    let is_ordered = rules.order != Order::Any;
    if rules.parents && (is_ordered || rules.distinct || !rules.quotas.is_empty()) {
        Some("`parents` takes no option but `lines`")
    } else if !rules.quotas.is_empty() && (rules.distinct || !has_lists) {
        Some("`with` is for an array, a string or a grid whose values may repeat")
    } else if has_grids && (is_ordered || rules.parents) {
        Some("a grid has no order; describe its rows in a `repeat`")
    } else if (is_ordered || rules.distinct) && names.len() == 1 && !has_lists {
        Some(
            "one value has no order and no equal; an array with one to a line is `a[n]: 1..9 distinct lines`",
        )
    } else if rules.lines && (has_grids || !has_lists) {
        Some("`lines` is for an array")
    } else if is_size && (has_lists || domain.letters.is_some()) {
        Some("`size` is for single numbers; a length is a size already")
    } else {
        None
    }
}
