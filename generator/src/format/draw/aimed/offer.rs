//! Decides which aimed families can apply to a description, and to which of its fields.

use super::Aim;
use super::roles::{LARGE, Role, Roles, block_of, is_numeric};
use crate::Clues;
use crate::format::model::{FieldId, Form, Format, Order};
use crate::patterns::Pattern;

/// Other families try every value of a narrower range soon enough.
const WIDE: i64 = 30;
/// A narrower range has too few keys that collide.
const WIDE_FOR_KEYS: i64 = 100_000;
/// A shorter word has no structure to speak of.
const LONG_FOR_WORDS: i64 = 8;
/// A graph of so many edges can have a billion shortest paths.
const EDGES_FOR_DIAMONDS: i64 = 120;
/// With fewer tests, what each of them costs does not add up.
const MANY_TESTS: i64 = 100;

pub(super) fn applies(format: &Format, roles: &Roles, clues: &Clues, aim: Aim) -> bool {
    let mut ids = 0..format.fields.len();
    let has_graph = |least_edges: i64, needs_cycles: bool| {
        format.repeats.iter().any(|repeat| {
            let fits = repeat.graph.as_ref().is_some_and(|graph| !(needs_cycles && graph.rules.is_forest()));
            fits && roles.greatest(&repeat.count) >= least_edges
        })
    };
    match aim {
        Aim::Maximum => ids.any(|id| roles[id] != Role::Other && is_numeric(&format.fields[id])),
        Aim::ManyTests => ids.any(|id| format.fields[id].uses.tests && roles.extents[id][1] >= MANY_TESTS),
        Aim::SingleTest => ids.any(|id| roles.counts_large_tests(format, id)),
        Aim::Pattern(Pattern::Clues) if clues.numbers.is_empty() => false,
        Aim::Pattern(Pattern::Sums) => {
            let terms = ids.filter(|&id| is_term(format, roles, id));
            terms.map(|id| roles.longest_run(format, &format.fields[id])).fold(0, i64::saturating_add) >= 3
        }
        Aim::Pattern(Pattern::Chain) => has_graph(LARGE - 1, false),
        Aim::Pattern(Pattern::Unions) if has_graph(LARGE, false) => true,
        Aim::Pattern(Pattern::Diamonds) => has_graph(EDGES_FOR_DIAMONDS, true),
        Aim::Pattern(Pattern::Stale | Pattern::Spfa) => {
            has_graph(LARGE, true) && ids.any(|id| roles[id] == Role::Weight && roles.width(id) >= WIDE)
        }
        Aim::Pattern(pattern) => ids.any(|id| fills(format, roles, pattern, id)),
    }
}

/// Whether a field can be a term of a sum, or the sum.
pub(super) fn is_term(format: &Format, roles: &Roles, id: FieldId) -> bool {
    let field = &format.fields[id];
    let is_amount = matches!(roles[id], Role::Value | Role::X(_) | Role::Y | Role::Points | Role::Weight);
    is_amount && is_numeric(field) && !field.list().is_some_and(|list| list.rules.permutation)
}

/// Whether a pattern gives a field its values. The edges of a graph are not asked about.
pub(super) fn fills(format: &Format, roles: &Roles, pattern: Pattern, id: FieldId) -> bool {
    let field = &format.fields[id];
    let rules = field.list().map(|list| &list.rules);
    let run = roles.longest_run(format, field);
    let is_amount = is_term(format, roles, id);
    let is_value = is_amount || roles[id] == Role::Value;
    let is_ordered = rules.is_some_and(|rules| rules.order != Order::Any);
    let is_grid = field.list().is_some_and(|list| list.rows.is_some());
    let is_row = is_value && !is_ordered && !is_grid && roles[id] != Role::Weight;
    let is_word = is_row && !rules.is_some_and(|rules| rules.distinct) && roles.width(id) > 0;
    let is_marked_size = matches!(field.form, Form::Number) && field.uses.size && !field.uses.length;
    match pattern {
        Pattern::Words => is_word && rules.is_some() && !is_numeric(field) && run > 2,
        Pattern::Clues | Pattern::Magnitudes | Pattern::Powers | Pattern::Primes => {
            (is_amount || is_marked_size) && roles.width(id) >= WIDE
        }
        Pattern::Sums => is_amount && rules.is_some(),
        Pattern::Runs | Pattern::Fibonacci | Pattern::Abacaba | Pattern::Morse => {
            is_word && run >= LONG_FOR_WORDS && (rules.is_some() || roles[id] == Role::Value)
        }
        Pattern::Antihash => is_word && rules.is_some() && run > LARGE,
        Pattern::Convex | Pattern::Collinear | Pattern::Circle => match roles[id] {
            Role::X(_) => run > 2 || roles.points_in(format, block_of(format, field)) > 2,
            role => role == Role::Points,
        },
        Pattern::Collisions | Pattern::Reserved | Pattern::Strides => {
            is_amount
                && roles[id] != Role::Weight
                && !is_grid
                && run > LARGE
                && roles.width(id) >= WIDE_FOR_KEYS
        }
        Pattern::Pivot | Pattern::Median | Pattern::Pipe => {
            is_row && is_numeric(field) && run > LARGE && roles.width(id) >= LARGE
        }
        Pattern::Unions => {
            roles[id] == Role::From && run > LARGE && !format.fields[id + 1].domain.low.fields().contains(&id)
        }
        Pattern::Chain | Pattern::Stale | Pattern::Spfa | Pattern::Diamonds => false,
    }
}
