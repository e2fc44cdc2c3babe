//! Checks a condition on elements, and makes it hold by changing one value at a time, as little as will do.

use super::scene::{Scene, Slot};
use super::{Holds, Index, chains};
use crate::format::expr::{Expr, Op};
use crate::format::model::{FieldId, Form};
use crate::format::parsed::Item;

/// A change can break the condition at an index that was passed, so the indices are swept again.
const MAX_SWEEPS: usize = 48;
/// All sweeps together may cost as much as the first one this often.
const SWEEPS_OF_WORK: usize = 8;
/// Lets a small input have all its sweeps.
const SPARE_STEPS: usize = 20_000;
/// So far on either side of a value are its neighbours tried: far enough for a parity or a last digit.
const NEAR: i128 = 10;
/// Values from anywhere in the range that are tried after those.
const RANDOM_VALUES: usize = 16;

/// In which order a sweep takes the indices, and which value of a condition it changes first.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Sweep {
    /// The latest value gives way to those before it.
    Forward,
    /// For what ran into a bound on the way forward.
    Backward,
    /// For changes that undo each other.
    Random,
}

impl Holds {
    pub(super) fn breach(&self, scene: &mut Scene) -> Option<String> {
        let mut check = |scene: &mut Scene| holds(scene, &self.condition).then_some(());
        if each_index(scene, &self.indices, Sweep::Forward, &mut check).is_some() {
            return None;
        }
        let named = |index: &Index| {
            format!("{} = {}", scene.format.fields[index.field].name, scene.values[index.field])
        };
        let indices: Vec<String> = self.indices.iter().map(named).collect();
        let place = if indices.is_empty() { String::new() } else { format!(" for {}", indices.join(", ")) };
        let has_result = self.condition.eval(scene).is_some();
        Some(if has_result {
            place
        } else {
            format!("{place}: an index is out of range, or there is no result")
        })
    }

    pub(super) fn build(&self, scene: &mut Scene) -> Option<()> {
        chains::sort(scene, self);
        let start = *scene.steps;
        let mut allowance = usize::MAX;
        let sweeps = [Sweep::Forward, Sweep::Backward].into_iter().chain(std::iter::repeat(Sweep::Random));
        for sweep in sweeps.take(MAX_SWEEPS) {
            let mut is_untouched = true;
            each_index(scene, &self.indices, sweep, &mut |scene| {
                if holds(scene, &self.condition) {
                    return Some(());
                }
                is_untouched = false;
                meet(scene, &self.condition, sweep).then_some(())
            })?;
            if is_untouched {
                return Some(());
            }
            let spent = *scene.steps - start;
            allowance = allowance.min(spent * SWEEPS_OF_WORK + SPARE_STEPS);
            if spent > allowance {
                break;
            }
        }
        None
    }
}

/// Calls `visit` for every value of the indices, until it gives nothing.
pub(super) fn each_index(
    scene: &mut Scene,
    indices: &[Index],
    sweep: Sweep,
    visit: &mut impl FnMut(&mut Scene) -> Option<()>,
) -> Option<()> {
    *scene.steps += 1;
    if scene.is_exhausted() {
        return None;
    }
    let Some((index, inner)) = indices.split_first() else { return visit(scene) };
    let mut values = index.low.eval(scene)?..=index.high.eval(scene)?;
    while let Some(value) = if sweep == Sweep::Backward { values.next_back() } else { values.next() } {
        scene.values[index.field] = value;
        each_index(scene, inner, sweep, visit)?;
    }
    Some(())
}

pub(super) fn holds(scene: &Scene, condition: &Expr) -> bool {
    condition.eval(scene).is_some_and(|result| result != 0)
}

/// Whether the condition holds at the present indices, after any change that it needed.
pub(super) fn meet(scene: &mut Scene, condition: &Expr, sweep: Sweep) -> bool {
    if holds(scene, condition) {
        return true;
    }
    let Expr::Binary(op, a, b) = condition else { return false };
    match op {
        Op::And => meet(scene, a, sweep) && meet(scene, b, sweep),
        // The last part is mostly what is asked for, and the first one says when it is not.
        Op::Or if sweep == Sweep::Random && scene.rng().one_in(2) => {
            meet(scene, a, sweep) || meet(scene, b, sweep)
        }
        Op::Or => meet(scene, b, sweep) || meet(scene, a, sweep),
        _ => {
            if let (&Expr::Order(first, second), _) | (_, &Expr::Order(first, second)) = (&**a, &**b)
                && exchange(scene, [first, second], condition)
            {
                return true;
            }
            let mut slots = Vec::new();
            gather(scene, condition, &mut slots);
            slots.sort_unstable();
            slots.dedup();
            match sweep {
                Sweep::Forward => slots.reverse(),
                Sweep::Backward => {}
                Sweep::Random => scene.rng().shuffle(&mut slots),
            }
            slots.into_iter().any(|slot| change(scene, slot, condition, sweep).is_some())
        }
    }
}

/// The values that an expression reads, and that can change without a change to the input's structure.
fn gather(scene: &Scene, expr: &Expr, slots: &mut Vec<Slot>) {
    let is_plain = |id: FieldId| !scene.format.fields[id].uses.size;
    match expr {
        Expr::Number(_) => {}
        Expr::Value(id) => {
            if matches!(scene.format.fields[*id].form, Form::Number) && is_plain(*id) {
                slots.push(scene.slot_of(*id));
            }
        }
        Expr::Binary(_, a, b) => [a, b].into_iter().for_each(|part| gather(scene, part, slots)),
        Expr::Element(element) => {
            slots.extend(scene.locate(element).filter(|_| is_plain(element.field)));
            element.indices().for_each(|index| gather(scene, index, slots));
        }
        Expr::Order(a, b) => {
            for &id in [a, b] {
                let last = scene.grid(id).and_then(|grid| grid.cells.len().checked_sub(1));
                slots.extend(
                    last.into_iter()
                        .flat_map(|last| [0, last])
                        .map(|offset| Slot { offset, ..scene.slot_of(id) }),
                );
            }
        }
    }
}

/// Two lists change places, with their hidden lengths, if that meets the condition.
fn exchange(scene: &mut Scene, fields: [FieldId; 2], condition: &Expr) -> bool {
    let has_own_length = |id: FieldId| id > 0 && matches!(scene.format.fields[id - 1].form, Form::Length);
    let lengths = fields.iter().all(|&id| has_own_length(id)).then(|| fields.map(|id| scene.slot_of(id - 1)));
    let [a, b] = fields.map(|id| scene.places.latest[id]);
    let [first, second] = [a, b].map(|item| scene.items[item].field().map(|(_, range)| range));
    if first != second || lengths.is_none() && scene.items[a].values().len() != scene.items[b].values().len()
    {
        return false;
    }
    let swap = |scene: &mut Scene| {
        if let Ok([Item::List { grid: a, .. }, Item::List { grid: b, .. }]) =
            scene.items.get_disjoint_mut([a, b])
        {
            std::mem::swap(a, b);
        }
        if let Some([a, b]) = lengths {
            let (first, second) = (scene.get(a), scene.get(b));
            scene.put(a, second);
            scene.put(b, first);
        }
    };
    swap(scene);
    let is_met = holds(scene, condition);
    if !is_met {
        swap(scene);
    }
    is_met
}

/// Gives one slot a value at which the comparison holds, if it finds one.
fn change(scene: &mut Scene, slot: Slot, comparison: &Expr, sweep: Sweep) -> Option<()> {
    let (_, _, range) = scene.field_at(slot)?;
    let old = i128::from(scene.get(slot));
    if sweep != Sweep::Random {
        let around =
            |centre: i128, reach: i128| (1..=reach).flat_map(move |step| [centre - step, centre + step]);
        let root = root(scene, slot, comparison).into_iter().flat_map(|root| around(root, 1).chain([root]));
        let mut roots: Vec<i128> = root.collect();
        roots.sort_by_key(|root| root.abs_diff(old));
        let ends = [range.simplest(), range.low, range.high].map(i128::from);
        let values = around(old, 1).chain(roots).chain(around(old, NEAR)).chain(ends);
        let mut values =
            values.filter_map(|value| i64::try_from(value).ok()).filter(|&value| range.contains(value));
        if values.any(|value| adopt(scene, slot, value, comparison)) {
            return Some(());
        }
    }
    for _ in 0..RANDOM_VALUES {
        let value = range.clamp(i128::from(range.low) + i128::from(scene.rng().word()) % range.count());
        if adopt(scene, slot, value, comparison) {
            return Some(());
        }
    }
    if sweep == Sweep::Random { change(scene, slot, comparison, Sweep::Forward) } else { None }
}

/// The value at which the two sides of a comparison meet, if their difference is a line in it.
fn root(scene: &mut Scene, slot: Slot, comparison: &Expr) -> Option<i128> {
    let Expr::Binary(_, a, b) = comparison else { return None };
    let difference = |scene: &Scene| a.eval(scene)?.checked_sub(b.eval(scene)?);
    let old = scene.get(slot);
    let step = if old > 0 { -1 } else { 1 };
    let here = difference(scene)?;
    let there = scene.supposing(slot, old + step, difference);
    let slope = there?.checked_sub(here)?.checked_mul(step.into())?;
    let root = i128::from(old).checked_sub(here.checked_div(slope)?)?;
    i64::try_from(root).ok().map(i128::from)
}

/// Keeps the value if the comparison holds with it, and the other conditions of a number's line do too.
fn adopt(scene: &mut Scene, slot: Slot, value: i64, comparison: &Expr) -> bool {
    *scene.steps += 1;
    let Some((id, field, _)) = scene.field_at(slot) else { return false };
    let is_latest_number = field.list().is_none() && scene.slot_of(id) == slot;
    let others = if is_latest_number { &scene.format.lines[field.line].conditions[..] } else { &[] };
    let old = scene.get(slot);
    let partner = scene.partner(slot, value).map(|partner| (partner, scene.get(partner)));
    scene.put(slot, value);
    if let Some((partner, _)) = partner {
        scene.put(partner, old);
    }
    if holds(scene, comparison) && others.iter().all(|other| holds(scene, &other.holds)) {
        return true;
    }
    if let Some((partner, own)) = partner {
        scene.put(partner, own);
    }
    scene.put(slot, old);
    false
}
