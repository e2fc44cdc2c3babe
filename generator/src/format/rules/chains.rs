//! Sorts the elements that a condition puts in order, such as `a[i-1] < a[i]`.
//!
//! Changed one at a time, they would all end up at their upper bound.

use std::collections::{HashMap, HashSet};

use super::Holds;
use super::elements::{Sweep, each_index};
use super::scene::{Scene, Slot};
use crate::format::expr::{Element, Expr, Op};

/// Returns whether most of them are in the upper half of their range, so that there is more room below.
pub(super) fn sort(scene: &mut Scene, holds: &Holds) -> bool {
    let mut is_near_top = false;
    for part in holds.condition.conjuncts() {
        if let Expr::Binary(Op::Less | Op::AtMost, a, b) = part
            && let ([lesser], [greater]) = (&elements(a)[..], &elements(b)[..])
            && lesser.field == greater.field
            && !scene.format.fields[lesser.field].uses.size
        {
            let mut pairs = Vec::new();
            each_index(scene, &holds.indices, Sweep::Forward, &mut |scene| {
                pairs.push([scene.locate(lesser)?, scene.locate(greater)?]);
                Some(())
            });
            sort_along(scene, &pairs);
            let is_high = |&&[slot, _]: &&[Slot; 2]| {
                scene
                    .field_at(slot)
                    .is_some_and(|(_, _, range)| scene.get(slot) > range.low.midpoint(range.high))
            };
            is_near_top |= 2 * pairs.iter().filter(is_high).count() > pairs.len();
        }
    }
    is_near_top
}

fn elements(expr: &Expr) -> Vec<&Element> {
    match expr {
        Expr::Element(element) => vec![element],
        Expr::Binary(_, a, b) => [elements(a), elements(b)].concat(),
        _ => Vec::new(),
    }
}

/// Each pair is a slot and one that must not be less.
fn sort_along(scene: &mut Scene, pairs: &[[Slot; 2]]) {
    let mut next: HashMap<Slot, Slot> =
        pairs.iter().rev().map(|&[lesser, greater]| (lesser, greater)).collect();
    let followers: HashSet<Slot> = pairs.iter().map(|&[_, greater]| greater).collect();
    for &[head, _] in pairs.iter().filter(|[lesser, _]| !followers.contains(lesser)) {
        let mut chain: Vec<Slot> = std::iter::successors(Some(head), |slot| next.remove(slot)).collect();
        // Around a cycle, the last slot is there already.
        if chain.split_last().is_some_and(|(last, others)| others.contains(last)) {
            chain.pop();
        }
        let mut values: Vec<i64> = chain.iter().map(|&slot| scene.get(slot)).collect();
        values.sort_unstable();
        chain.into_iter().zip(values).for_each(|(slot, value)| scene.put(slot, value));
    }
}
