//! Checks an exact sum, and makes it come out: the total follows the terms if it can, and else they are scaled.

use super::Sum;
use super::scene::{Scene, Slot};
use crate::format::expr::Expr;
use crate::format::model::Form;
use crate::format::parsed::Range;

/// One value of the sum, as its distance from the bound that it moves towards.
struct Term {
    slot: Slot,
    range: Range,
    slack: u128,
}

impl Sum {
    fn slots(&self, scene: &mut Scene) -> Vec<Slot> {
        let latest = [scene.places.latest[self.terms]];
        let items = if self.over.is_some() { &scene.places.columns[self.terms][..] } else { &latest };
        let slots =
            |&item: &usize| (0..scene.items[item].values().len()).map(move |offset| Slot { item, offset });
        let slots: Vec<Slot> = items.iter().flat_map(slots).collect();
        *scene.steps += slots.len();
        slots
    }

    pub(super) fn breach(&self, scene: &mut Scene) -> Option<String> {
        let sum = add_up(&self.slots(scene), scene);
        let domain = &scene.format.fields[self.terms].domain;
        let shown = i64::try_from(sum).map_or_else(|_| sum.to_string(), |sum| domain.show(sum));
        (self.total.eval(scene) != Some(sum)).then(|| format!(": the sum is {shown}"))
    }

    pub(super) fn build(&self, scene: &mut Scene) -> Option<()> {
        let slots = self.slots(scene);
        let sum = add_up(&slots, scene);
        let free_total = self.free_total(scene);
        if let Some((slot, range)) = free_total
            && i128::from(range.clamp(sum)) == sum
        {
            scene.put(slot, range.clamp(sum));
            return Some(());
        }
        let mut terms = self.terms(scene, slots)?;
        let least: i128 = terms.iter().map(|term| i128::from(term.range.low)).sum();
        let most: i128 = terms.iter().map(|term| i128::from(term.range.high)).sum();
        let mut total = self.total.eval(scene)?;
        if let Some((slot, range)) = free_total {
            let nearest = range.clamp(total.max(least).min(most));
            scene.put(slot, nearest);
            total = nearest.into();
        }
        if !(least..=most).contains(&total) {
            return None;
        }
        let is_falling = total < sum;
        if !is_falling {
            terms.reverse();
        }
        let bound = |term: &Term| if is_falling { term.range.low } else { term.range.high };
        for term in &mut terms {
            term.slack = term.range.clamp(scene.get(term.slot).into()).abs_diff(bound(term)).into();
        }
        scale(&mut terms, total.abs_diff(if is_falling { least } else { most }));
        for term in &terms {
            let slack = if is_falling { term.slack as i128 } else { -(term.slack as i128) };
            scene.put(term.slot, term.range.clamp(i128::from(bound(term)) + slack));
        }
        Some(())
    }

    /// The total and its range, if it is one number on which no length depends. A size may only fall.
    fn free_total(&self, scene: &Scene) -> Option<(Slot, Range)> {
        let Expr::Value(id) = self.total else { return None };
        let field = &scene.format.fields[id];
        if !matches!(field.form, Form::Number) || field.uses.length {
            return None;
        }
        let slot = scene.slot_of(id);
        let (_, _, range) = scene.field_at(slot)?;
        Some((slot, if field.uses.size { Range { high: scene.get(slot), ..range } } else { range }))
    }

    /// In rising order. Distinct ones leave each other room at both ends of their range.
    fn terms(&self, scene: &Scene, mut slots: Vec<Slot>) -> Option<Vec<Term>> {
        let field = &scene.format.fields[self.terms];
        let is_distinct = field.list().is_some_and(|list| list.rules.distinct)
            || self.over.is_some_and(|over| scene.format.is_distinct_in(self.terms, over));
        slots.sort_by_key(|&slot| scene.get(slot));
        let count = slots.len();
        let term = |(rank, slot): (usize, Slot)| {
            let mut range = scene.field_at(slot)?.2;
            if field.uses.length {
                range = Range { low: scene.get(slot), high: scene.get(slot) };
            } else if is_distinct {
                let high = range.clamp(i128::from(range.high) - (count - 1 - rank) as i128);
                range = Range { low: range.clamp(i128::from(range.low) + rank as i128).min(high), high };
            }
            Some(Term { slot, range, slack: 0 })
        };
        slots.into_iter().enumerate().map(term).collect()
    }
}

fn add_up(slots: &[Slot], scene: &Scene) -> i128 {
    slots.iter().map(|&slot| i128::from(scene.get(slot))).sum()
}

/// Scales the slacks, which are in rising order and stay so, to add up to `wanted`. Their ranges must allow that.
fn scale(terms: &mut [Term], wanted: u128) {
    let present: u128 = terms.iter().map(|term| term.slack).sum();
    if present > wanted {
        for term in terms.iter_mut() {
            let exact = term.slack.checked_mul(wanted).map(|product| product / present);
            term.slack = exact.unwrap_or_else(|| term.slack / present.div_ceil(wanted));
        }
    }
    let room = |term: &Term| term.range.count() as u128 - 1 - term.slack;
    let mut missing = wanted - terms.iter().map(|term| term.slack).sum::<u128>();
    while missing > 0 {
        let open = terms.iter().filter(|term| room(term) > 0).count();
        let share = (missing / open as u128).max(1);
        for term in terms.iter_mut().rev() {
            let gain = share.min(room(term)).min(missing);
            term.slack += gain;
            missing -= gain;
        }
    }
}
