//! Passes that make values simpler and keep their number: one at a time, in blocks, and together.

use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::sync::Arc;

use super::Subject;
use crate::format::model::{FieldId, Form};
use crate::format::parsed::{Item, Range};
use crate::shrinking::{Budget, Lowering, halving_blocks, pass_over, pass_over_pairs, repeated_values};
use crate::{Effort, Pass};

/// Places for a flattened block of each length. A huge input gets only its two ends.
const FLATTEN_POSITIONS: Budget = Budget { work: 400_000, least: 2, most: 64 };
/// Repeated values of each group to lower. Few, since each costs a whole binary search.
const EQUAL_VALUES: Budget = Budget { work: 20_000, least: 1, most: 40 };
/// Values to lower one at a time. The later ones get their turn once these are at their goals.
const SINGLE_VALUES: Budget = Budget { work: 400_000, least: 4, most: 600 };
/// Repeats are looked for among the first values only, which saves sorting a huge list.
const MAX_COMPARED_VALUES: usize = 10_000;
/// Each group multiplies the proposals of three passes, so only the first fields get one of their own.
const MAX_LONE_FIELDS: usize = 32;
/// Pairs grow with the square of their values, so only the first values of a small input are paired.
const MAX_PAIRED_VALUES: usize = 12;
const MAX_CELLS_FOR_PAIRS: usize = 60;

/// An item, and an index into its values.
type Slot = (usize, usize);

impl Subject {
    fn slots(&self) -> impl Iterator<Item = Slot> {
        let items = self.input.items.iter().enumerate();
        items.flat_map(|(index, item)| (0..item.values().len()).map(move |offset| (index, offset)))
    }

    fn value_and_goal(&self, (index, offset): Slot) -> (i64, i64) {
        let goal = self.input.items[index].field().map_or(0, |(_, range)| range.simplest());
        (self.input.items[index].values()[offset], goal)
    }

    /// The field of an item whose values can change without a change to the input's structure.
    fn plain(&self, item: &Item) -> Option<(FieldId, Range)> {
        item.field().filter(|&(id, _)| {
            let field = &self.format().fields[id];
            !field.uses.length && !matches!(field.form, Form::End)
        })
    }

    /// The plain fields that change together: numbers with a fixed upper bound, all numbers, then each alone.
    pub(super) fn groups(&self) -> Vec<Vec<FieldId>> {
        let fields: BTreeSet<FieldId> =
            self.input.items.iter().filter_map(|item| Some(self.plain(item)?.0)).collect();
        let is_number = |id: &FieldId| self.format().fields[*id].domain.is_numeric();
        let numbers: Vec<FieldId> = fields.iter().copied().filter(is_number).collect();
        let amounts: Vec<FieldId> = numbers
            .iter()
            .copied()
            .filter(|&id| self.format().fields[id].domain.high.constant().is_some())
            .collect();
        let mut groups = vec![amounts, numbers];
        groups.dedup();
        groups.retain(|group| group.len() > 1);
        groups.extend(fields.into_iter().take(MAX_LONE_FIELDS).map(|id| vec![id]));
        groups
    }

    /// The items of a group, each with the range of its values.
    pub(super) fn items_of(&self, group: &[FieldId]) -> impl Iterator<Item = (&Item, Range)> {
        self.input.items.iter().filter_map(|item| {
            let (id, range) = item.field()?;
            group.contains(&id).then_some((item, range))
        })
    }

    pub(super) fn values_of(&self, group: &[FieldId]) -> impl Iterator<Item = i64> {
        self.items_of(group).flat_map(|(item, _)| item.values()).copied()
    }

    /// The input with `change` applied to each value of the group, in order.
    pub(super) fn mapped(
        &self,
        group: &[FieldId],
        mut change: impl FnMut(i64, Range) -> i64,
    ) -> Option<Vec<u8>> {
        let mut items = self.input.items.clone();
        let mut has_changed = false;
        for item in &mut items {
            if let Some((_, range)) = item.field().filter(|(id, _)| group.contains(id)) {
                for value in item.values_mut() {
                    let old = std::mem::replace(value, change(*value, range));
                    has_changed |= old != *value;
                }
            }
        }
        if has_changed { self.mended(&items) } else { None }
    }

    fn with(&self, changes: &[(Slot, i64)]) -> Option<Vec<u8>> {
        let mut items = self.input.items.clone();
        for &((index, offset), value) in changes {
            items[index].values_mut()[offset] = value;
        }
        self.mended(&items)
    }
}

/// Halving blocks of a field's values become the simplest.
pub(super) fn flatten(subject: &Arc<Subject>) -> Pass {
    let groups = subject.groups();
    let positions = FLATTEN_POSITIONS.for_size(subject.input.cells);
    let mut steps = Vec::new();
    for (index, group) in groups.iter().enumerate() {
        let len = subject.values_of(group).count();
        let blocks = halving_blocks(len, len, positions).into_iter().filter(|block| block.count > 1);
        steps.extend(blocks.map(|block| (index, block)));
    }
    pass_over(Effort::Tidy, subject, steps, move |subject, &(group, block)| {
        let mut position = 0;
        subject.mapped(&groups[group], |value, range| {
            let is_flattened = block.contains(position);
            position += 1;
            if is_flattened { range.simplest() } else { value }
        })
    })
}

/// All copies of one value go down together, in whichever fields they are.
pub(super) fn equals(subject: &Arc<Subject>) -> Pass {
    let most = EQUAL_VALUES.for_size(subject.input.cells);
    let mut targets: Vec<(Vec<FieldId>, i64)> = Vec::new();
    for group in subject.groups() {
        let repeated = repeated_values(subject.values_of(&group).take(MAX_COMPARED_VALUES));
        targets.extend(repeated.into_iter().take(most).map(|value| (group.clone(), value)));
    }
    let steps = Lowering::all().collect();
    pass_over_pairs(Effort::Tidy, subject, targets, steps, |subject, (group, old), lowering| {
        let goals = subject.items_of(group).map(|(_, range)| range.simplest());
        let new = lowering.apply(*old, goals.min_by_key(|goal| goal.unsigned_abs())?)?;
        subject.mapped(group, |value, _| if value == *old { new } else { value })
    })
}

/// A step of [`singles`].
enum Change {
    Lower(Lowering),
    DropSign,
}

/// One value goes down, or loses its sign.
pub(super) fn singles(subject: &Arc<Subject>) -> Pass {
    let most = SINGLE_VALUES.for_size(subject.input.cells);
    // Where all fit, none is left out, so that a success does not move the later ones to other indices.
    let all_fit = subject.input.cells <= most;
    let is_at_goal = |slot: Slot| {
        let (value, goal) = subject.value_and_goal(slot);
        value == goal
    };
    let slots = subject.slots().filter(|&slot| all_fit || !is_at_goal(slot)).take(most).collect();
    let changes = Lowering::all().map(Change::Lower).chain([Change::DropSign]).collect();
    pass_over_pairs(Effort::Tidy, subject, slots, changes, |subject, &slot, change| {
        let (value, goal) = subject.value_and_goal(slot);
        let new = match change {
            Change::Lower(lowering) => lowering.apply(value, goal)?,
            Change::DropSign if value < 0 => value.checked_neg()?,
            Change::DropSign => return None,
        };
        subject.with(&[(slot, new)])
    })
}

/// Two values go down by one amount, or one hands an amount to the other. That keeps a difference or a sum.
pub(super) fn pairs(subject: &Arc<Subject>) -> Pass {
    let most = if subject.input.cells <= MAX_CELLS_FOR_PAIRS { MAX_PAIRED_VALUES } else { 0 };
    let is_plain = |&(item, _): &Slot| subject.plain(&subject.input.items[item]).is_some();
    let slots: Vec<Slot> = subject.slots().filter(is_plain).take(most).collect();
    let pairs = slots.iter().flat_map(|&lead| slots.iter().map(move |&partner| (lead, partner))).collect();
    let steps = Lowering::all().collect();
    pass_over_pairs(Effort::Escape, subject, pairs, steps, |subject, &(lead, partner), &lowering| {
        let (value, goal) = subject.value_and_goal(lead);
        let (other, other_goal) = subject.value_and_goal(partner);
        let new = lowering.apply(value, goal)?;
        let shift = new.checked_sub(value)?;
        let new_other = match partner.cmp(&lead) {
            // An earlier partner moves along, and a later one takes over all that the lead had.
            Ordering::Less if other != other_goal => other.checked_add(shift)?,
            Ordering::Greater if lowering == Lowering::TO_GOAL => other.checked_sub(shift)?,
            _ => return None,
        };
        subject.with(&[(lead, new), (partner, new_other)])
    })
}
