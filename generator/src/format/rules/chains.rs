//! Sorts the elements that a condition puts in order, such as `a[i-1] < a[i]`.
//!
//! Changed one at a time, they would all end up at their upper bound.

use std::collections::{HashMap, HashSet};

use super::Holds;
use super::elements::{Sweep, each_index};
use super::scene::{Scene, Slot};
use crate::format::expr::{Element, Expr, Op};

pub(super) fn sort(scene: &mut Scene, holds: &Holds) {
    for part in holds.condition.conjuncts() {
        if let Expr::Binary(op @ (Op::Less | Op::AtMost), a, b) = part
            && let ([lesser], [greater]) = (&elements(a)[..], &elements(b)[..])
            && lesser.field == greater.field
            && !scene.format.fields[lesser.field].uses.size
        {
            let mut pairs = Vec::new();
            each_index(scene, &holds.indices, Sweep::Forward, &mut |scene| {
                pairs.push([scene.locate(lesser)?, scene.locate(greater)?]);
                Some(())
            });
            let is_strict = *op == Op::Less && matches!((&**a, &**b), (Expr::Element(_), Expr::Element(_)));
            for chain in chains(&pairs) {
                sort_along(scene, &chain, is_strict);
            }
        }
    }
}

fn elements(expr: &Expr) -> Vec<&Element> {
    match expr {
        Expr::Element(element) => vec![element],
        Expr::Binary(_, a, b) => [elements(a), elements(b)].concat(),
        _ => Vec::new(),
    }
}

/// Each pair is a slot and one that must not be less.
fn chains(pairs: &[[Slot; 2]]) -> Vec<Vec<Slot>> {
    let mut next: HashMap<Slot, Slot> =
        pairs.iter().rev().map(|&[lesser, greater]| (lesser, greater)).collect();
    let followers: HashSet<Slot> = pairs.iter().map(|&[_, greater]| greater).collect();
    let heads = pairs.iter().map(|&[lesser, _]| lesser).filter(|lesser| !followers.contains(lesser));
    let chain = |head: Slot| {
        let mut chain: Vec<Slot> = std::iter::successors(Some(head), |slot| next.remove(slot)).collect();
        // Around a cycle, the last slot is there already.
        if chain.split_last().is_some_and(|(last, others)| others.contains(last)) {
            chain.pop();
        }
        chain
    };
    heads.map(chain).collect()
}

/// Ties part towards the middle of the range, so that parting those of a grid's columns keeps its rows in order.
fn sort_along(scene: &mut Scene, chain: &[Slot], is_strict: bool) {
    let mut values: Vec<i64> = chain.iter().map(|&slot| scene.get(slot)).collect();
    values.sort_unstable();
    let field = chain.first().and_then(|&slot| scene.field_at(slot));
    if let Some((_, field, range)) = field
        && is_strict
        && field.list().is_some_and(|list| !list.rules.parents && list.rules.quotas.is_empty())
    {
        let lower = values.partition_point(|&value| value <= range.low.midpoint(range.high));
        for at in 1..lower {
            values[at] = values[at].max(range.clamp(i128::from(values[at - 1]) + 1));
        }
        for at in (lower + 1..values.len()).rev() {
            values[at - 1] = values[at - 1].min(range.clamp(i128::from(values[at]) - 1));
        }
    }
    chain.iter().zip(values).for_each(|(&slot, value)| scene.put(slot, value));
}
