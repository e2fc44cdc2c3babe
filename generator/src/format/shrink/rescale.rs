//! Makes all values of a field smaller at once, in ways that keep their order or their differences.

use std::sync::Arc;

use super::Subject;
use crate::format::model::FieldId;
use crate::shrinking::{Lowering, pass_over_pairs};
use crate::{Effort, Pass};

/// The boldest first: half a 64-bit word, half a 32-bit one, three digits, one digit and one bit.
const DIVISORS: [i64; 5] = [1 << 32, 1 << 16, 1000, 10, 2];

#[derive(Clone, Copy)]
enum Rescaling {
    /// Each value becomes its rank among the different values.
    Rank {
        keeps_signs: bool,
    },
    Sort,
    Divide(i64),
    /// All values move as far as takes the middle one to its goal.
    Centre,
    /// All values move as far as this step moves the one that is nearest to its goal.
    Shift(Lowering),
}

pub(super) fn pass(subject: &Arc<Subject>) -> Pass {
    let mut steps =
        vec![Rescaling::Rank { keeps_signs: true }, Rescaling::Rank { keeps_signs: false }, Rescaling::Sort];
    steps.extend(DIVISORS.map(Rescaling::Divide));
    steps.push(Rescaling::Centre);
    steps.extend(Lowering::all().map(Rescaling::Shift));
    pass_over_pairs(Effort::Tidy, subject, subject.groups(), steps, |subject, group, &step| match step {
        Rescaling::Rank { keeps_signs } => ranked(subject, group, keeps_signs),
        Rescaling::Sort => {
            let mut rising = sorted_values(subject, group).into_iter();
            subject.mapped(group, |value, _| rising.next().unwrap_or(value))
        }
        Rescaling::Divide(divisor) => subject.mapped(group, |value, _| value / divisor),
        Rescaling::Centre => {
            let values = sorted_values(subject, group);
            let middle = i128::from(*values.get(values.len() / 2)?);
            subject.mapped(group, |value, range| {
                range.clamp(i128::from(value) - middle + i128::from(range.simplest()))
            })
        }
        Rescaling::Shift(lowering) => shifted(subject, group, lowering),
    })
}

fn sorted_values(subject: &Subject, group: &[FieldId]) -> Vec<i64> {
    let mut values: Vec<i64> = subject.values_of(group).collect();
    values.sort_unstable();
    values
}

fn ranked(subject: &Subject, group: &[FieldId], keeps_signs: bool) -> Option<Vec<u8>> {
    let mut different = sorted_values(subject, group);
    different.dedup();
    let count_below = |value: i64| different.partition_point(|&other| other < value) as i128;
    let rank_of_zero = if keeps_signs { count_below(0) } else { 0 };
    let has_zero = different.binary_search(&0).is_ok();
    subject.mapped(group, |value, range| {
        // The least positive value would otherwise become zero.
        let skips_zero = keeps_signs && value > 0 && !has_zero && range.low <= 0;
        let rank = count_below(value) - rank_of_zero + i128::from(skips_zero);
        range.clamp(i128::from(range.simplest()) + rank)
    })
}

/// Values that are at their goal already stay there.
fn shifted(subject: &Subject, group: &[FieldId], lowering: Lowering) -> Option<Vec<u8>> {
    let (nearest, goal) = subject
        .items_of(group)
        .flat_map(|(item, range)| item.values().iter().map(move |&value| (value, range.simplest())))
        .filter(|(value, goal)| value != goal)
        .min_by_key(|(value, goal)| value.abs_diff(*goal))?;
    let shift = i128::from(lowering.apply(nearest, goal)?) - i128::from(nearest);
    subject.mapped(group, |value, range| {
        if value == range.simplest() { value } else { range.clamp(i128::from(value) + shift) }
    })
}
