//! Parses the lines that describe a list of edges: `tree(n)` and `graph(n, m)`.

use super::lex::{Token, suggestion};
use super::require::Side;
use super::{Parsed, Parser};
use crate::format::expr::{Expr, Op};
use crate::format::model::{Domain, Form, Graph, GraphRules, Place, Step, Uses};

const GRAPH_OPTIONS: [&str; 8] =
    ["simple", "loopless", "connected", "directed", "acyclic", "sorted", "from", "named"];

impl Parser<'_> {
    /// `tree(n)` or `graph(n, m)`, options, and the fields that follow the ends of each edge.
    pub(super) fn edges(&mut self, at: Place) -> Parsed<Step> {
        let is_tree = self.tokens.take() == Token::Name("tree");
        self.tokens.take();
        let vertices = self.arithmetic()?;
        let count = if is_tree {
            vertices.clone().plus(-1)
        } else {
            self.tokens.expect(",", "and the number of edges, as in `graph(n, m)`")?;
            self.arithmetic()?
        };
        self.tokens.expect(")", "after the counts")?;
        let (rules, base, names) = self.graph_options(is_tree)?;
        self.hint_edge_count(&vertices, &count, rules);
        self.mark(&vertices, Uses::set_length);
        self.mark(&vertices, |uses| uses.vertices = true);
        let mut ends = Domain::numbers(Expr::Number(base.into()), vertices.clone().plus((base - 1).into()));
        if let Some(names) = names {
            if (&names.low, &names.high) != (&ends.low, &ends.high) {
                return Err(
                    at.error("named vertices take no `from`, and have the count of the names' repeat")
                );
            }
            ends = names;
        }
        let id = self.open_repeat(count, Some(Graph { vertices, base, rules }), at)?;
        let line = self.add_line(false);
        for _ in 0..2 {
            self.print_field("a vertex", at, line, Form::End, ends.clone())?;
        }
        if self.tokens.peek() != Token::End {
            self.tokens.expect(",", "before the weight")?;
            self.fields(line)?;
        }
        Ok(self.close_repeat(id, vec![Step::Line(line)]))
    }

    /// The rules, the number of the first vertex, and any names of the vertices.
    fn graph_options(&mut self, is_tree: bool) -> Parsed<(GraphRules, i64, Option<Domain>)> {
        let mut rules = GraphRules { connected: is_tree, acyclic: is_tree, ..GraphRules::default() };
        let (mut base, mut names) = (1, None);
        while let Token::Name(option) = self.tokens.peek() {
            match option {
                "from" => {
                    base = self.base()?;
                    continue;
                }
                "named" => {
                    self.tokens.take();
                    names = Some(self.earlier_names()?);
                    continue;
                }
                "sorted" => rules.sorted = true,
                _ if is_tree => {
                    return Err(self.tokens.expected("`from 0`, `named`, `sorted`, or a comma and a weight"));
                }
                "simple" => {
                    rules.no_loops = true;
                    rules.no_repeats = true;
                }
                "loopless" => rules.no_loops = true,
                "connected" => rules.connected = true,
                "directed" => rules.directed = true,
                "acyclic" => {
                    rules.acyclic = true;
                    rules.no_loops = true;
                }
                _ => {
                    let known = format!("an option ({}), or a comma and a weight", GRAPH_OPTIONS.join(", "));
                    let mut error = self.tokens.expected(&known);
                    error.cause += &suggestion(option, GRAPH_OPTIONS);
                    return Err(error);
                }
            }
            self.tokens.take();
        }
        Ok((rules, base, names))
    }

    fn hint_edge_count(&mut self, vertices: &Expr, count: &Expr, rules: GraphRules) {
        let spanning = vertices.clone().plus(-1);
        if rules.connected {
            self.hint(count, Side::Low, spanning.clone());
            self.hint(vertices, Side::High, count.clone().plus(1));
        }
        let pairs = vertices.clone().with(Op::Mul, spanning.clone());
        if rules.is_forest() {
            self.hint(count, Side::High, spanning);
        } else if rules.no_repeats {
            self.hint(
                count,
                Side::High,
                pairs.with(Op::Div, Expr::Number(if rules.is_two_way() { 1 } else { 2 })),
            );
        } else if rules.no_loops {
            // One vertex leaves room for no edge, and two for any number.
            self.hint(count, Side::High, spanning.with(Op::Mul, Expr::Number(i64::MAX.into())));
        }
    }
}
