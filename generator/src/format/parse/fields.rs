//! Parses a group of fields that share their values and options: numbers, arrays, strings and grids.

use super::lex::{Token, suggestion};
use super::{KEYWORDS, Parsed, Parser};
use crate::format::expr::{Expr, Op};
use crate::format::model::{
    Condition, Domain, FieldId, Form, LineId, List, ListRules, Order, Place, Quota, Uses,
};
use crate::format::rules::Holds;
use crate::format::spelling::Spelling;

const OPTIONS: [&str; 7] = ["sorted", "descending", "distinct", "spaced", "lines", "size", "with"];
const MAX_NAMES: usize = 32;
const MAX_QUOTAS: usize = 16;

/// A name before the colon, with the range in each of its brackets.
pub(super) struct Declared<'a> {
    name: &'a str,
    at: Place,
    pub(super) lengths: Vec<[Expr; 2]>,
}

impl<'a> Parser<'a> {
    /// Names, a colon, their values and any options.
    pub(super) fn group(&mut self, line: LineId) -> Parsed<()> {
        let names = self.names()?;
        let (at, mut rules) = (self.tokens.place(), ListRules::default());
        let domain = self.domain(&names, &mut rules)?;
        let is_size = self.options(&domain, &mut rules)?;
        if let Some(clash) = clash(&names, &domain, &rules, is_size) {
            return Err(at.error(clash));
        }
        let mut earlier: Vec<FieldId> = Vec::new();
        for (index, declared) in names.iter().enumerate() {
            let id = if let Some(Spelling::Numeral(numeral)) = rules.spelling.as_deref() {
                let lengths = vec![numeral.lengths().map(|length| Expr::Number(length as i128))];
                let own = ListRules { spelling: rules.spelling.clone(), ..ListRules::default() };
                let id = self.list(&Declared { lengths, ..*declared }, line, &domain, &own)?;
                self.order_numerals(&earlier, id, &rules)?;
                earlier.push(id);
                id
            } else if declared.lengths.is_empty() {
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

    /// Among long integers, an order and `distinct` become rules.
    fn order_numerals(&mut self, earlier: &[FieldId], id: FieldId, rules: &ListRules) -> Parsed<()> {
        for &other in earlier {
            let (op, sign) = match (rules.order, rules.distinct) {
                (Order::Any, false) => return Ok(()),
                (Order::Any, true) => (Op::Unequal, "!="),
                (_, false) => (Op::AtMost, "<="),
                (_, true) => (Op::Less, "<"),
            };
            let [a, b] = if rules.order == Order::Falling { [id, other] } else { [other, id] };
            let fields = &self.format.fields;
            let text = format!("{} {sign} {}", fields[a].name, fields[b].name);
            let condition = Expr::Order(a, b).with(op, Expr::Number(0));
            self.add_holds(Holds { indices: Vec::new(), condition }, fields[id].at, text)?;
        }
        Ok(())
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
            [[low, high]] if !(rules.lines || rules.permutation || rules.parents) => {
                // An array may be empty where other fields keep its line from being so.
                let is_alone = self.format.lines[line].fields.is_empty() && self.tokens.peek() == Token::End;
                let least = i128::from(!rules.spaced || is_alone);
                if low.constant().is_some_and(|low| low < least) {
                    let what =
                        if rules.spaced { "an empty line is not seen" } else { "an empty string is no word" };
                    return Err(at.error(format!("{what}; let the length start at {least}")));
                }
                let lengths = Domain::numbers(low.clone().with(Op::Max, Expr::Number(least)), high.clone());
                let length =
                    self.print_field(&format!("the length of {name}"), at, line, Form::Length, lengths)?;
                (None, Expr::Value(length))
            }
            _ => {
                let mend = format!("give it a name first, as in `n: 1..100` and `{name}[n]`");
                return Err(at.error(format!("this length cannot be a range; {mend}")));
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
    let is_laid_out = rules.spaced || has_grids;
    let is_long = matches!(rules.spelling.as_deref(), Some(Spelling::Numeral(_)));
    let has_template = matches!(rules.spelling.as_deref(), Some(Spelling::Template(_)));
    if is_long && (has_lists || is_laid_out || is_size) {
        Some("an integer beyond 64 bits stands alone; for many, write `repeat n: x: 1..1e100`")
    } else if has_template && names.iter().any(|name| name.lengths.len() != 1) {
        Some("spaces and `matching` are for a string, as in `s[1..100]`; put its lines in a `repeat`")
    } else if has_template && (is_laid_out || is_ordered || rules.distinct) {
        Some("a string with spaces or `matching` takes no option but `with`")
    } else if rules.parents && (is_ordered || rules.distinct || !rules.quotas.is_empty()) {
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
    } else if is_size && (has_lists || !domain.is_numeric() || domain.places() > 0) {
        Some("`size` is for single numbers; a length is a size already")
    } else {
        None
    }
}
