//! Parses the conditions that are built, and puts each at the first place where all its values are known.

use std::cmp::Reverse;

use super::lex::Token;
use super::require::Side;
use super::{Parsed, Parser};
use crate::format::expr::{Expr, Op};
use crate::format::model::{Domain, FieldId, Figure, Form, LineId, Place, RepeatId, Total};
use crate::format::rules::{Demand, Holds, Index, Reach, Rule, Spot, Sum, Tally, Way};

/// Each index multiplies the work of checking.
const MAX_INDICES: usize = 4;

/// A place after which some values are known.
#[derive(Clone, Copy)]
enum Anchor {
    Line(LineId),
    /// The end of its last round.
    Repeat(RepeatId),
}

impl Parser<'_> {
    /// Any number of `all i in 1..n, j in 1..m:`.
    pub(super) fn all_indices(&mut self) -> Parsed<Vec<Index>> {
        let mut indices = Vec::new();
        while self.tokens.is("all") && self.tokens.ahead(2) == Token::Name("in") {
            self.tokens.take();
            self.indices(&mut indices)?;
        }
        Ok(indices)
    }

    /// `i in 1..n, j in 1..m:`. Their names become visible.
    fn indices(&mut self, indices: &mut Vec<Index>) -> Parsed<()> {
        loop {
            let at = self.tokens.place();
            let Token::Name(name) = self.tokens.peek() else {
                return Err(self.tokens.expected("an index, as in `all i in 1..n: a[i] != i`"));
            };
            if indices.len() == MAX_INDICES {
                return Err(at.error(format!("a condition has at most {MAX_INDICES} indices")));
            }
            self.tokens.take();
            self.tokens.expect("in", "and the range of the index")?;
            let [low, high] = self.range()?;
            let field = self.add_field(name, at, 0, Form::Index, Domain::none())?;
            self.visible.push(field);
            indices.push(Index { field, low, high });
            if !self.tokens.eat(",") {
                return self.tokens.expect(":", "and the condition");
            }
        }
    }

    pub(super) fn add_holds(&mut self, holds: Holds, at: Place, text: String) -> Parsed<()> {
        let anchors = self.anchors_of(&holds);
        self.add_rule(Rule { demand: Demand::Holds(holds), text, at }, anchors)
    }

    /// `count(i in 1..n: CONDITION)`, compared with a number.
    pub(super) fn tally(&mut self, at: Place, text: String) -> Parsed<()> {
        self.tokens.go_to(self.tokens.position() + 2);
        let (scope, mut indices) = (self.visible.len(), Vec::new());
        self.indices(&mut indices)?;
        let condition = self.condition()?;
        let of = Holds { indices, condition: self.with_places(condition, 0)? };
        self.visible.truncate(scope);
        self.tokens.expect(")", "after the condition")?;
        let Token::Symbol(sign @ ("<" | "<=" | "=" | ">=" | ">")) = self.tokens.peek() else {
            return Err(self.tokens.expected("one of `< <= = >= >` and a count"));
        };
        self.tokens.take();
        let bound = self.arithmetic()?;
        self.tokens.expect_end()?;
        let anchors = [self.anchors_of(&of), self.anchors(&bound)].concat();
        let least = (!sign.starts_with('<')).then(|| bound.clone().plus((sign == ">").into()));
        let most = (!sign.starts_with('>')).then(|| bound.plus(-i128::from(sign == "<")));
        self.add_rule(Rule { demand: Demand::Tally(Tally { of, least, most }), text, at }, anchors)
    }

    /// Adds the rule if the condition is `sum(a) = TOTAL` for an array or a grid, and says whether it is.
    pub(super) fn array_sum(&mut self, condition: &Expr, at: Place, text: &str) -> Parsed<bool> {
        let Expr::Binary(Op::Equal, a, b) = condition else { return Ok(false) };
        let fields = &self.format.fields;
        let summed = |side: &Expr| {
            let &Expr::Value(id) = side else { return None };
            let owner =
                fields.iter().position(|field| field.list().is_some_and(|list| list.figures.contains(&id)));
            owner.filter(|_| matches!(fields[id].form, Form::Figure(Figure::Sum)))
        };
        let Some((terms, total)) = summed(a).zip(Some(b)).or(summed(b).zip(Some(a))) else {
            return Ok(false);
        };
        let Some(list) = fields[terms].list() else { return Ok(false) };
        // Scaling would disturb counted values, and a total that depends on the list.
        if !list.rules.quotas.is_empty() || total.fields().iter().any(|id| list.figures.contains(id)) {
            return Ok(false);
        }
        let count = list.rows.iter().fold(list.cols.clone(), |cols, rows| cols.with(Op::Mul, rows.clone()));
        let anchors = [self.anchors(total), vec![Anchor::Line(fields[terms].line)]].concat();
        let sum = Sum { terms, over: None, total: (**total).clone() };
        self.hint_sum(&sum, &count);
        self.add_rule(Rule { demand: Demand::Sum(sum), text: text.to_owned(), at }, anchors).map(|()| true)
    }

    /// `sum(NAME) = TOTAL`, inside the repeat that it runs over or after it.
    pub(super) fn exact_sum(&mut self, name: &str, at: Place, text: String) -> Parsed<()> {
        self.in_total = true;
        let terms = self.resolve(name, at)?;
        self.in_total = false;
        let field = &self.format.fields[terms];
        if !field.domain.is_numeric() {
            return Err(at.error(format!("`sum` needs numbers, and `{name}` has none")));
        }
        let (line, places, is_single) = (field.line, field.domain.places(), field.list().is_none());
        let over = self.summed_repeat(line, at)?;
        let total = self.term()?;
        let total = self.with_places(total, places)?;
        self.tokens.expect_end()?;
        self.keep_column(terms, over);
        let anchors = [self.anchors(&total), vec![Anchor::Repeat(over)]].concat();
        let sum = Sum { terms, over: Some(over), total };
        let own = &self.format.lines[line];
        if is_single && !own.is_branch && own.within.last() == Some(&over) {
            self.hint_sum(&sum, &self.format.repeats[over].count.clone());
        }
        self.add_rule(Rule { demand: Demand::Sum(sum), text, at }, anchors)
    }

    /// So many terms of a fixed range bound their total, and it bounds their count.
    fn hint_sum(&mut self, sum: &Sum, count: &Expr) {
        let Domain { low, high, .. } = self.format.fields[sum.terms].domain.clone();
        self.hint(&sum.total, Side::Low, count.clone().with(Op::Mul, low.clone()));
        self.hint(&sum.total, Side::High, count.clone().with(Op::Mul, high.clone()));
        if low.constant() > Some(0) {
            self.hint(count, Side::High, sum.total.clone().with(Op::Div, low));
        }
        // What bounds a count from below becomes a size, and SIZE would cap a total that may well be large.
        if high.constant() > Some(0) && sum.total.fields().iter().all(|&id| self.format.fields[id].uses.size)
        {
            self.hint(count, Side::Low, sum.total.clone().plus(-1).with(Op::Div, high).plus(1));
        }
    }

    /// Lengths cannot be scaled afterwards, so each gets its share of an exact sum as it is drawn, and SIZE caps the sum.
    pub(super) fn share_summed_lengths(&mut self) {
        let format = &mut self.format;
        for rule in format.repeats.iter().flat_map(|repeat| &repeat.rules) {
            if let Demand::Sum(Sum { terms, over: Some(over), ref total }) = rule.demand
                && format.fields[terms].uses.length
                && total.fields().iter().all(|&id| id < terms)
            {
                let (term, limit, line) = (Expr::Value(terms), total.clone(), format.fields[terms].line);
                total.fields().into_iter().for_each(|id| format.fields[id].uses.size = true);
                let (text, at) = (rule.text.clone(), rule.at);
                format.totals.push(Total { term, limit, line, over, is_exact: true, text, at });
            }
        }
    }

    /// `FROM reaches TO` or `FROM reaches all`, in the latest graph.
    pub(super) fn reach(&mut self, at: Place, text: String) -> Parsed<()> {
        let mut graphs = self.format.repeats.iter().enumerate().filter_map(|(id, repeat)| {
            Some((id, repeat.graph.as_ref()?.vertices.clone(), repeat.count.clone()))
        });
        let mend = "in a grid, add the open cells, as in `through \".\"`";
        let (graph, vertices, count) =
            graphs.next_back().ok_or_else(|| at.error(format!("no graph is described above; {mend}")))?;
        let from = self.arithmetic()?;
        self.tokens.expect("reaches", "after the first vertex")?;
        let to = if self.tokens.eat("all") { None } else { Some(self.arithmetic()?) };
        self.tokens.expect_end()?;
        let spanning = vertices.clone().plus(-1);
        if to.is_some() {
            self.hint(&count, Side::Low, spanning.with(Op::Min, Expr::Number(1)));
        } else {
            self.hint(&count, Side::Low, spanning);
            self.hint(&vertices, Side::High, count.plus(1));
        }
        let ends = to.iter().chain([&from]).flat_map(|end| self.anchors(end));
        let anchors = ends.chain([Anchor::Repeat(graph)]).collect();
        self.add_rule(Rule { demand: Demand::Reach(Reach { graph, from, to }), text, at }, anchors)
    }

    /// `FROM reaches TO through VALUES`, in the latest grid.
    pub(super) fn way(&mut self, at: Place, text: String) -> Parsed<()> {
        let is_grid = |id: &FieldId| self.format.fields[*id].list().is_some_and(|list| list.rows.is_some());
        let grid = self.visible.iter().copied().rfind(is_grid);
        let grid = grid.ok_or_else(|| at.error("`through` is for a grid, and none is described above"))?;
        let from = self.spot(grid)?;
        self.tokens.expect("reaches", "after the first cell")?;
        let to = self.spot(grid)?;
        self.tokens.expect("through", "and the open cells")?;
        let domain = self.format.fields[grid].domain.clone();
        let mut through = vec![self.member(&domain)?];
        while self.tokens.eat("or") {
            through.push(self.member(&domain)?);
        }
        self.tokens.expect_end()?;
        let mut anchors = vec![Anchor::Line(self.format.fields[grid].line)];
        for spot in [&from, &to] {
            if let Spot::At(element) = spot {
                anchors.extend(element.indices().flat_map(|index| self.anchors(index)));
            }
        }
        self.add_rule(Rule { demand: Demand::Way(Way { grid, from, to, through }), text, at }, anchors)
    }

    fn spot(&mut self, grid: FieldId) -> Parsed<Spot> {
        let at = self.tokens.place();
        let (Token::Name(name), Token::Symbol("[")) = (self.tokens.peek(), self.tokens.ahead(1)) else {
            return self.member(&self.format.fields[grid].domain.clone()).map(Spot::Value);
        };
        self.tokens.take();
        let element = self.element(name, at)?;
        if element.field != grid {
            return Err(
                at.error(format!("expected a cell of the latest grid, `{}`", self.format.fields[grid].name))
            );
        }
        Ok(Spot::At(element))
    }

    fn anchors_of(&self, holds: &Holds) -> Vec<Anchor> {
        let bounds = holds.indices.iter().flat_map(|index| [&index.low, &index.high]);
        bounds.chain([&holds.condition]).flat_map(|expr| self.anchors(expr)).collect()
    }

    fn anchors(&self, expr: &Expr) -> Vec<Anchor> {
        let line = |id: FieldId| self.format.fields[id].line;
        match expr {
            Expr::Number(_) => Vec::new(),
            Expr::Value(id) if matches!(self.format.fields[*id].form, Form::Index) => Vec::new(),
            Expr::Value(id) => vec![Anchor::Line(line(*id))],
            Expr::Order(a, b) => vec![Anchor::Line(line(*a)), Anchor::Line(line(*b))],
            Expr::Binary(_, a, b) => [self.anchors(a), self.anchors(b)].concat(),
            Expr::Element(element) => {
                let own = match self.format.lines[line(element.field)].within.last() {
                    Some(&repeat) if self.format.fields[element.field].list().is_none() => {
                        Anchor::Repeat(repeat)
                    }
                    _ => Anchor::Line(line(element.field)),
                };
                element.indices().flat_map(|index| self.anchors(index)).chain([own]).collect()
            }
        }
    }

    /// The last line before an anchor, and the repeats around it.
    fn locate(&self, anchor: Anchor) -> (LineId, &[RepeatId]) {
        let lines = &self.format.lines;
        match anchor {
            Anchor::Line(line) => (line, &lines[line].within),
            Anchor::Repeat(repeat) => {
                let last = lines.iter().rposition(|line| line.within.contains(&repeat)).unwrap_or(0);
                (last, lines[last].within.split(|&other| other == repeat).next().unwrap_or_default())
            }
        }
    }

    fn add_rule(&mut self, rule: Rule, anchors: Vec<Anchor>) -> Parsed<()> {
        let order = |anchor: &Anchor| {
            let (line, within) = self.locate(*anchor);
            (line, Reverse(within.len()))
        };
        let last = anchors.iter().copied().max_by_key(order);
        let last = last.ok_or_else(|| rule.at.error("this condition names no value of the input"))?;
        if !anchors.iter().all(|&anchor| self.locate(last).1.starts_with(self.locate(anchor).1)) {
            return Err(rule
                .at
                .error("this mixes the values of one round with what comes after their repeat"));
        }
        match last {
            Anchor::Line(line) => self.format.lines[line].rules.push(rule),
            Anchor::Repeat(repeat) => self.format.repeats[repeat].rules.push(rule),
        }
        Ok(())
    }
}
