//! A parsed description: its fields, the lines that hold them, and the order of those lines.

use std::sync::Arc;

pub(super) use super::domain::{Domain, Notation};
use super::expr::Expr;
use super::rules::{Demand, Rule, Sum};
use super::spelling::{Numeral, Spelling};
use crate::InputError;

/// An index into [`Format::fields`], which are in the order of the description.
pub(super) type FieldId = usize;
/// An index into [`Format::lines`].
pub(super) type LineId = usize;
/// An index into [`Format::repeats`].
pub(super) type RepeatId = usize;

#[derive(Default)]
pub(super) struct Format {
    pub(super) fields: Vec<Field>,
    pub(super) lines: Vec<Line>,
    pub(super) repeats: Vec<Repeat>,
    pub(super) totals: Vec<Total>,
    pub(super) body: Vec<Step>,
}

/// A line and a column, both from 1.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Place {
    pub(super) line: usize,
    pub(super) column: usize,
}

impl Place {
    pub(super) fn error(self, cause: impl Into<String>) -> InputError {
        InputError::new(self.line, self.column, cause)
    }
}

pub(super) enum Step {
    Line(LineId),
    /// One of these lines. Each starts with a fixed word of its own.
    Either(Vec<LineId>),
    Repeat(RepeatId),
}

#[derive(Default)]
pub(super) struct Line {
    /// In the order in which they are taken: each after those that bound it.
    pub(super) fields: Vec<FieldId>,
    /// Where that is not the order of the text, the place on the line of each of the first fields.
    pub(super) places: Vec<usize>,
    /// The conditions that can be decided once this line is known.
    pub(super) conditions: Vec<Condition>,
    pub(super) rules: Vec<Rule>,
    /// The repeats around the line, the outermost first.
    pub(super) within: Vec<RepeatId>,
    pub(super) is_branch: bool,
}

pub(super) struct Condition {
    pub(super) holds: Expr,
    pub(super) text: String,
    pub(super) at: Place,
}

/// A bound on the sum of `term`, taken after each `line`, over the rounds of one repeat.
pub(super) struct Total {
    pub(super) term: Expr,
    pub(super) limit: Expr,
    pub(super) line: LineId,
    pub(super) over: RepeatId,
    /// Whether the rounds have to use up the limit. A rule sees to that, and this only guides a choice.
    pub(super) is_exact: bool,
    pub(super) text: String,
    pub(super) at: Place,
}

pub(super) struct Repeat {
    pub(super) count: Expr,
    pub(super) body: Vec<Step>,
    /// With a graph, the body is one line, and its first two fields are an edge's ends.
    pub(super) graph: Option<Graph>,
    /// Where the input does not tell the count.
    pub(super) open_end: Option<OpenEnd>,
    pub(super) keys: Vec<Key>,
    /// The fields whose values in all rounds are used after the repeat.
    pub(super) columns: Vec<FieldId>,
    /// Those among them that later fields quote.
    pub(super) names: Vec<FieldId>,
    /// The rules that can be decided once the last round is known.
    pub(super) rules: Vec<Rule>,
    pub(super) at: Place,
}

pub(super) struct OpenEnd {
    /// The hidden number of rounds.
    pub(super) count: FieldId,
    /// The line that follows the last round. Without one, the input ends there.
    pub(super) sentinel: Option<String>,
}

/// No two rounds of a repeat agree in all of these fields.
pub(super) struct Key {
    pub(super) fields: Vec<FieldId>,
    /// Whether it is the whole round, with the kinds of its lines.
    pub(super) is_whole: bool,
    /// What it means if two agree.
    pub(super) breach: String,
    pub(super) at: Place,
}

pub(super) struct Graph {
    pub(super) vertices: Expr,
    /// The number of the first vertex.
    pub(super) base: i64,
    pub(super) rules: GraphRules,
}

#[derive(Clone, Copy, Default)]
pub(super) struct GraphRules {
    pub(super) directed: bool,
    pub(super) connected: bool,
    pub(super) acyclic: bool,
    pub(super) no_loops: bool,
    pub(super) no_repeats: bool,
    /// The lower end of each edge comes first.
    pub(super) sorted: bool,
}

impl GraphRules {
    pub(super) fn is_forest(self) -> bool {
        self.acyclic && !self.directed
    }

    /// Whether `u v` and `v u` are different edges that may both be there.
    pub(super) fn is_two_way(self) -> bool {
        self.directed && !self.acyclic && !self.sorted
    }

    /// Edges with the same key repeat each other.
    pub(super) fn key(self, [u, v]: [usize; 2]) -> [usize; 2] {
        if self.directed { [u, v] } else { [u.min(v), u.max(v)] }
    }
}

pub(super) struct Field {
    pub(super) name: String,
    pub(super) at: Place,
    pub(super) line: LineId,
    pub(super) form: Form,
    pub(super) domain: Domain,
    pub(super) uses: Uses,
    pub(super) hints: Hints,
}

/// Bounds on a number that follow from later lines. They guide a choice and decide nothing.
#[derive(Default)]
pub(super) struct Hints {
    pub(super) lows: Vec<Expr>,
    pub(super) highs: Vec<Expr>,
}

/// What later lines do with a number.
#[derive(Clone, Copy, Default)]
pub(super) struct Uses {
    /// SIZE caps it.
    pub(super) size: bool,
    /// The amount of text grows with it.
    pub(super) length: bool,
    pub(super) side: bool,
    pub(super) vertices: bool,
    /// It counts rounds that have sizes of their own.
    pub(super) tests: bool,
    /// It is the upper bound of later values, which may be positions.
    pub(super) bound: bool,
    /// It is the first factor of a bounded product, and this is the bound's square root.
    pub(super) root: Option<i64>,
}

impl Uses {
    /// A length is always a size too.
    pub(super) fn set_length(&mut self) {
        self.size = true;
        self.length = true;
    }
}

pub(super) enum Form {
    /// Always the field's name.
    Word,
    Number,
    /// The length of the list that follows, or the count of a repeat. It is not printed.
    Length,
    /// One end of an edge.
    End,
    List(List),
    /// A figure about a list, for expressions. It is not printed.
    Figure(Figure),
    /// The index of `all`. It is not printed.
    Index,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Figure {
    Sum,
    Min,
    Max,
    Count(i64),
}

impl Figure {
    pub(super) fn of(self, cells: &[i64]) -> i128 {
        let cells = cells.iter().map(|&cell| i128::from(cell));
        match self {
            Self::Sum => cells.sum(),
            Self::Min => cells.min().unwrap_or(0),
            Self::Max => cells.max().unwrap_or(0),
            Self::Count(value) => cells.filter(|&cell| cell == value.into()).count() as i128,
        }
    }
}

/// An array, a string or, with `rows`, a grid.
#[derive(Clone)]
pub(super) struct List {
    pub(super) rows: Option<Expr>,
    pub(super) cols: Expr,
    pub(super) rules: ListRules,
    pub(super) figures: Vec<FieldId>,
}

#[derive(Clone, Default)]
pub(super) struct ListRules {
    pub(super) order: Order,
    pub(super) distinct: bool,
    pub(super) permutation: bool,
    /// Element `i`, from 0, is at most `i` above the lower bound.
    pub(super) parents: bool,
    pub(super) spaced: bool,
    /// One value to a line.
    pub(super) lines: bool,
    pub(super) quotas: Vec<Quota>,
    pub(super) spelling: Option<Arc<Spelling>>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Order {
    #[default]
    Any,
    Rising,
    Falling,
}

/// How often one value occurs in a list.
#[derive(Clone)]
pub(super) struct Quota {
    pub(super) value: i64,
    pub(super) low: Expr,
    pub(super) high: Expr,
}

impl Field {
    pub(super) fn list(&self) -> Option<&List> {
        if let Form::List(list) = &self.form { Some(list) } else { None }
    }

    /// Its bounds, if it is an integer beyond 64 bits.
    pub(super) fn numeral(&self) -> Option<&Numeral> {
        match self.list()?.rules.spelling.as_deref()? {
            Spelling::Numeral(numeral) => Some(numeral),
            Spelling::Template(_) => None,
        }
    }
}

impl Format {
    /// The fixed word that a branch starts with.
    pub(super) fn keyword(&self, line: LineId) -> &str {
        &self.fields[self.lines[line].fields[0]].name
    }

    /// Whether it has the exact sum of an array, and nothing else that came after the first release.
    pub(super) fn has_only_array_sums(&self) -> bool {
        let mut rules = self.lines.iter().flat_map(|line| &line.rules).peekable();
        let is_plain = |field: &Field| {
            matches!(field.domain.notation, Notation::Whole)
                && field.list().is_none_or(|list| list.rules.spelling.is_none())
        };
        let is_counted =
            |repeat: &Repeat| repeat.keys.is_empty() && repeat.rules.is_empty() && repeat.open_end.is_none();
        rules.peek().is_some()
            && rules.all(|rule| matches!(rule.demand, Demand::Sum(Sum { over: None, .. })))
            && self.fields.iter().all(is_plain)
            && self.repeats.iter().all(is_counted)
    }

    /// Whether no two rounds of the repeat agree in this one field.
    pub(super) fn is_distinct_in(&self, id: FieldId, repeat: RepeatId) -> bool {
        let is_printed = |other: &&FieldId| !matches!(self.fields[**other].form, Form::Length | Form::Word);
        self.repeats[repeat].keys.iter().any(|key| key.fields.iter().filter(is_printed).eq([&id]))
    }

    /// The greatest value of any size, as far as the bounds tell.
    pub(super) fn greatest_size(&self) -> i64 {
        let mut extents = vec![[0, i64::MAX]; self.fields.len()];
        let mut greatest = 1;
        for (id, field) in self.fields.iter().enumerate() {
            if matches!(field.form, Form::Number | Form::Length) {
                let limits = self.totals.iter().filter(|total| total.term == Expr::Value(id));
                let highs = field.hints.highs.iter().chain(limits.map(|total| &total.limit));
                let high = field.domain.high.extent(&extents)[1];
                let high = highs.map(|hint| hint.extent(&extents)[1]).fold(high, i64::min);
                extents[id] = [field.domain.low.extent(&extents)[0], high];
                if field.uses.size {
                    greatest = greatest.max(high);
                }
            }
        }
        greatest
    }
}
