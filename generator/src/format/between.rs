//! Finds a described input halfway between two others: first in shape, then in which values differ, then in one value.

use std::collections::HashMap;

use super::edit::{Cut, Renumbering, Rounds, mend};
use super::model::Format;
use super::parsed::{Item, ParsedInput};
use crate::shrinking::Block;

/// An item, and an index into its values.
type Slot = (usize, usize);

pub(super) fn between(format: &Format, a: &ParsedInput, b: &ParsedInput) -> Option<ParsedInput> {
    let valid =
        |items: Vec<Item>| mend(format, &items).filter(|new| new.text != a.text && new.text != b.text);
    match fork(format, &a.items, &b.items) {
        Some(fork) => crossed(format, &a.items, &b.items, fork)
            .and_then(valid)
            .or_else(|| reshaped(format, &a.items, &b.items, fork).and_then(valid)),
        None => {
            // Mending may move values, and halving ends only if each step comes nearer to both sides.
            let whole = distance(&a.items, &b.items);
            let is_nearer = |new: &ParsedInput| {
                fork(format, &new.items, &a.items).is_none()
                    && [a, b].iter().all(|side| distance(&new.items, &side.items) < whole)
            };
            blends(format, &a.items, &b.items).filter_map(valid).find(is_nearer)
        }
    }
}

/// The index of the first item at which the shapes part: a count or a kind of line.
fn fork(format: &Format, a: &[Item], b: &[Item]) -> Option<usize> {
    a.iter().zip(b).position(|(a, b)| match (a.field(), b.field()) {
        (Some((field, _)), Some((other, _))) if field == other => {
            a.values().len() != b.values().len()
                || format.fields[field].uses.length && a.values() != b.values()
        }
        _ => a != b,
    })
}

/// Half of the rounds that differ come from `b`, in the outermost repeat around the fork in which several do.
fn crossed(format: &Format, a: &[Item], b: &[Item], fork: usize) -> Option<Vec<Item>> {
    let around = |items: &[Item]| {
        Rounds::all_in(format, items, 0..items.len())
            .into_iter()
            .rev()
            .filter(|run| run.span().contains(&fork))
    };
    around(a).zip(around(b)).find_map(|(run, other)| {
        let (mut rounds, others) = (run.each(a), other.each(b));
        let differing: Vec<usize> =
            (0..rounds.len().min(others.len())).filter(|&at| rounds[at] != others[at]).collect();
        if differing.len() < 2 {
            return None;
        }
        for &at in &differing[..differing.len() / 2] {
            rounds[at] = others[at];
        }
        Some(run.replaced(a, &rounds))
    })
}

/// The greater count falls halfway to the other, or `a` gets the line of `b`.
fn reshaped(format: &Format, a: &[Item], b: &[Item], fork: usize) -> Option<Vec<Item>> {
    match (&a[fork], &b[fork]) {
        (&Item::Number { value, .. }, &Item::Number { value: other, .. }) => {
            let (longer, len) = if value > other { (a, value) } else { (b, other) };
            let count = value.abs_diff(other).div_ceil(2) as usize;
            let lost = Block { start: usize::try_from(len).ok()?.checked_sub(count)?, count };
            Cut { item: fork, lost, renumbering: Renumbering::Merge }.apply(format, longer)
        }
        (&Item::Branch(line), &Item::Branch(other)) => {
            let end = |items: &[Item], line| {
                let is_of_line =
                    |item: &&Item| item.field().is_some_and(|(id, _)| format.fields[id].line == line);
                fork + 1 + items[fork + 1..].iter().take_while(is_of_line).count()
            };
            Some([&a[..fork], &b[fork..end(b, other)], &a[end(a, line)..]].concat())
        }
        _ => None,
    }
}

/// Where two inputs of one shape differ, with the value of each.
fn differences<'a>(a: &'a [Item], b: &'a [Item]) -> impl Iterator<Item = (Slot, [i64; 2])> + 'a {
    a.iter().zip(b).enumerate().flat_map(|(index, (a, b))| {
        let pairs = a.values().iter().zip(b.values()).enumerate();
        pairs.filter(|(_, (a, b))| a != b).map(move |(offset, (&a, &b))| ((index, offset), [a, b]))
    })
}

/// How many values differ, and then by how much.
fn distance(a: &[Item], b: &[Item]) -> (usize, u128) {
    differences(a, b).fold((0, 0), |(count, sum), (_, [a, b])| (count + 1, sum + u128::from(a.abs_diff(b))))
}

/// Mixtures of two inputs of one shape, the most even first. Rules may forbid any of them.
fn blends<'a>(format: &'a Format, a: &'a [Item], b: &'a [Item]) -> impl Iterator<Item = Vec<Item>> + 'a {
    let all: Vec<_> = differences(a, b).collect();
    let (len, half) = (all.len(), all.len() / 2);
    let means = std::iter::once_with(move || {
        let mut items = a.to_vec();
        for ((index, offset), [a, b]) in differences(a, b) {
            items[index].values_mut()[offset] = a.midpoint(b);
        }
        items
    });
    let mut parts =
        vec![0..half, half..len, 0..half / 2, len - half / 2..len, 0..len.min(1), len.max(1) - 1..len];
    parts.retain(|part| !part.is_empty() && part.len() < len);
    parts.into_iter().map(move |part| adopting(format, a, &all[part])).chain(means)
}

/// `a` with the other side's values at these slots. In a list that is only reordered, values change places.
fn adopting(format: &Format, a: &[Item], slots: &[(Slot, [i64; 2])]) -> Vec<Item> {
    let mut items = a.to_vec();
    for slots in slots.chunk_by(|(one, _), (next, _)| one.0 == next.0) {
        let item = &mut items[slots[0].0.0];
        let list = item.field().and_then(|(id, _)| format.fields[id].list());
        let values = item.values_mut();
        let mut holders: HashMap<i64, usize> = HashMap::new();
        if list.is_some_and(|list| list.rules.distinct) {
            holders.extend(values.iter().copied().zip(0..));
        }
        for &((_, offset), [_, new]) in slots {
            let old = std::mem::replace(&mut values[offset], new);
            holders.remove(&old);
            if let Some(holder) = holders.remove(&new) {
                values[holder] = old;
                holders.insert(old, holder);
            }
        }
    }
    items
}
