//! A parsed description: its fields, the lines that hold them, and the order of those lines.

use super::expr::Expr;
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
    pub(super) fields: Vec<FieldId>,
    /// The conditions that can be decided once this line is known.
    pub(super) conditions: Vec<Condition>,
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
    pub(super) text: String,
    pub(super) at: Place,
}

pub(super) struct Repeat {
    pub(super) count: Expr,
    pub(super) body: Vec<Step>,
    /// With a graph, the body is one line, and its first two fields are an edge's ends.
    pub(super) graph: Option<Graph>,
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
}

impl GraphRules {
    pub(super) fn is_forest(self) -> bool {
        self.acyclic && !self.directed
    }

    /// Whether `u v` and `v u` are different edges that may both be there.
    pub(super) fn is_two_way(self) -> bool {
        self.directed && !self.acyclic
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
    /// The length of the string that follows. It is not printed.
    Length,
    /// One end of an edge.
    End,
    List(List),
    /// A figure about a list, for expressions. It is not printed.
    Figure(Figure),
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

/// The values of a field. A character's value is its position in `letters`.
#[derive(Clone)]
pub(super) struct Domain {
    pub(super) low: Expr,
    pub(super) high: Expr,
    pub(super) letters: Option<Vec<u8>>,
}

impl Domain {
    pub(super) fn numbers(low: Expr, high: Expr) -> Self {
        Self { low, high, letters: None }
    }

    pub(super) fn none() -> Self {
        Self::numbers(Expr::Number(0), Expr::Number(0))
    }

    pub(super) fn show(&self, value: i64) -> String {
        let letter = self.letters.as_ref().and_then(|letters| letters.get(value as usize));
        letter.map_or_else(|| value.to_string(), |&letter| format!("\"{}\"", char::from(letter)))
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
}

impl Format {
    /// The fixed word that a branch starts with.
    pub(super) fn keyword(&self, line: LineId) -> &str {
        &self.fields[self.lines[line].fields[0]].name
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
