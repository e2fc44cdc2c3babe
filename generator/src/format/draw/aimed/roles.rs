//! Guesses what the fields of a description stand for. A wrong guess costs only a duller case.

use crate::format::expr::Expr;
use crate::format::model::{Field, FieldId, Form, Format, Graph, RepeatId};

/// From this size on, a program's cost can matter.
pub(super) const LARGE: i64 = 1000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// A size, a fixed word, or anything else that no pattern fills.
    Other,
    /// A number or a character that is nothing more special.
    Value,
    /// A point's first coordinate, or a list of them, with the field of the second.
    X(FieldId),
    Y,
    /// A grid of two columns.
    Points,
    /// A number that a size bounds.
    Position,
    /// The first of two positions that are a range or two vertices.
    From,
    To,
    Weight,
    /// A vertex on a line of its own, where a search may start or end.
    Source,
    Target,
}

pub(super) struct Roles {
    roles: Vec<Role>,
    /// The least and the greatest value of each field, as far as the bounds tell.
    pub(super) extents: Vec<[i64; 2]>,
}

impl std::ops::Index<FieldId> for Roles {
    type Output = Role;

    fn index(&self, id: FieldId) -> &Role {
        &self.roles[id]
    }
}

/// The repeat that a field is directly in.
pub(super) fn block_of(format: &Format, field: &Field) -> Option<RepeatId> {
    format.lines[field.line].within.last().copied()
}

pub(super) fn is_numeric(field: &Field) -> bool {
    field.domain.is_numeric()
}

fn have_one_range(a: &Field, b: &Field) -> bool {
    a.domain.low == b.domain.low && a.domain.high == b.domain.high
}

impl Roles {
    pub(super) fn of(format: &Format) -> Self {
        let mut extents = vec![[0, i64::MAX]; format.fields.len()];
        for (id, field) in format.fields.iter().enumerate() {
            if !matches!(field.form, Form::Figure(_)) {
                let totals = format.totals.iter().filter(|total| total.term == Expr::Value(id));
                let highs = totals.map(|total| &total.limit).chain([&field.domain.high]);
                let high = highs.map(|high| high.extent(&extents)[1]).fold(i64::MAX, i64::min);
                extents[id] = [field.domain.low.extent(&extents)[0], high];
            }
        }
        let roles = format.fields.iter().map(|field| own_role(format, field)).collect();
        let mut roles = Self { roles, extents };
        for graph in format.repeats.iter().filter_map(|repeat| repeat.graph.as_ref()) {
            roles.find_terminals(format, graph);
        }
        roles.find_pairs(format);
        roles
    }

    pub(super) fn greatest(&self, expr: &Expr) -> i64 {
        expr.extent(&self.extents)[1]
    }

    pub(super) fn width(&self, id: FieldId) -> i64 {
        self.extents[id][1].saturating_sub(self.extents[id][0])
    }

    /// The least and the most values that a field has in a row: as a list, or from round to round.
    pub(super) fn run(&self, format: &Format, field: &Field) -> [i64; 2] {
        let rounds = block_of(format, field).map(|block| &format.repeats[block].count);
        field.list().map(|list| &list.cols).or(rounds).map_or([1, 1], |count| count.extent(&self.extents))
    }

    pub(super) fn longest_run(&self, format: &Format, field: &Field) -> i64 {
        self.run(format, field)[1]
    }

    /// How many points each round of a block has.
    pub(super) fn points_in(&self, format: &Format, block: Option<RepeatId>) -> usize {
        let fields = format.fields.iter().zip(&self.roles);
        let is_point =
            |&(field, role): &(&Field, &Role)| matches!((role, &field.form), (Role::X(_), Form::Number));
        fields.filter(is_point).filter(|(field, _)| block_of(format, field) == block).count()
    }

    /// Whether a field counts tests that can be large, and not, say, short words.
    pub(super) fn counts_large_tests(&self, format: &Format, id: FieldId) -> bool {
        let is_counted = |&repeat: &RepeatId| format.repeats[repeat].count.fields().contains(&id);
        let is_large_inside = |(field, extent): (&Field, &[i64; 2])| {
            let is_large = extent[1] >= LARGE || field.uses.side;
            field.uses.length && is_large && format.lines[field.line].within.iter().any(is_counted)
        };
        format.fields[id].uses.tests && format.fields.iter().zip(&self.extents).any(is_large_inside)
    }

    fn find_terminals(&mut self, format: &Format, graph: &Graph) {
        let Some(end) = format.fields.iter().find(|field| {
            let own = block_of(format, field).and_then(|block| format.repeats[block].graph.as_ref());
            own.is_some_and(|own| std::ptr::eq(own, graph))
        }) else {
            return;
        };
        let depth = format.lines[end.line].within.len();
        let is_terminal = |&id: &FieldId| {
            let field = &format.fields[id];
            let is_lone = matches!(field.form, Form::Number) && format.lines[field.line].within.len() < depth;
            let last =
                [&field.domain.high, &end.domain.high].map(|high| (high.fields(), self.greatest(high)));
            is_lone && self.roles[id] == Role::Position && last[0] == last[1]
        };
        let terminals: Vec<FieldId> = (0..format.fields.len()).filter(is_terminal).collect();
        for &id in &terminals {
            self.roles[id] = Role::Source;
        }
        if let [_, .., last] = terminals[..] {
            self.roles[last] = Role::Target;
        }
    }

    fn find_pairs(&mut self, format: &Format) {
        for second in 1..format.fields.len() {
            let first = second - 1;
            let (a, b) = (&format.fields[first], &format.fields[second]);
            let go_together = match (a.list(), b.list()) {
                (None, None) => a.line == b.line,
                (Some(a), Some(b)) => a.cols == b.cols && a.rows.is_none() && b.rows.is_none(),
                _ => false,
            };
            let are_named = a.name.starts_with(['x', 'X']) && b.name.starts_with(['y', 'Y']);
            let is_sorted = b.domain.low.fields().contains(&first);
            let pair = match (self.roles[first], self.roles[second]) {
                _ if !go_together || !is_numeric(a) || !is_numeric(b) => continue,
                (Role::Value, Role::Value) if are_named || have_one_range(a, b) => [Role::X(second), Role::Y],
                (Role::Position, Role::Position) if is_sorted || have_one_range(a, b) => {
                    [Role::From, Role::To]
                }
                _ => continue,
            };
            self.roles[first..=second].copy_from_slice(&pair);
        }
    }
}

fn own_role(format: &Format, field: &Field) -> Role {
    let is_on_edge = block_of(format, field).is_some_and(|block| format.repeats[block].graph.is_some());
    let is_position = field.domain.high.fields().iter().any(|&other| format.fields[other].uses.size);
    match &field.form {
        Form::Number if field.uses.size => Role::Other,
        Form::Number if is_on_edge && is_numeric(field) && !is_position => Role::Weight,
        Form::Number if is_position => Role::Position,
        Form::Number => Role::Value,
        Form::List(list) if list.rules.parents => Role::Other,
        Form::List(list) if list.rows.is_some() && list.cols == Expr::Number(2) && is_numeric(field) => {
            Role::Points
        }
        Form::List(_) => Role::Value,
        _ => Role::Other,
    }
}
