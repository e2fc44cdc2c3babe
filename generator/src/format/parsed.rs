//! One input as values: what reading and generating give, and what shrinking edits.

use std::sync::Arc;

use super::model::{FieldId, Form, Format, LineId, RepeatId};
use crate::Measure;
use crate::grid::Grid;

/// From `low` to `high`, both included.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Range {
    pub(super) low: i64,
    pub(super) high: i64,
}

impl Range {
    pub(super) fn contains(self, value: i64) -> bool {
        (self.low..=self.high).contains(&value)
    }

    pub(super) fn clamp(self, value: i128) -> i64 {
        value.min(self.high.into()).max(self.low.into()) as i64
    }

    pub(super) fn simplest(self) -> i64 {
        self.clamp(0)
    }

    /// How many values there are.
    pub(super) fn count(self) -> i128 {
        (i128::from(self.high) - i128::from(self.low) + 1).max(0)
    }
}

/// A value or a bracket, in the order of the text.
#[derive(Clone, PartialEq, Eq)]
pub(super) enum Item {
    Number {
        field: u32,
        value: i64,
        range: Range,
    },
    /// An array or a string is a grid of one row.
    List {
        field: u32,
        grid: Arc<Grid<i64>>,
        range: Range,
    },
    Branch(LineId),
    /// Each round of a repeat starts with this.
    Round(RepeatId),
    /// Follows the last round, and stands alone where there is none.
    Done(RepeatId),
}

impl Item {
    pub(super) fn field(&self) -> Option<(FieldId, Range)> {
        match *self {
            Self::Number { field, range, .. } | Self::List { field, range, .. } => {
                Some((field as usize, range))
            }
            _ => None,
        }
    }

    pub(super) fn values(&self) -> &[i64] {
        match self {
            Self::Number { value, .. } => std::slice::from_ref(value),
            Self::List { grid, .. } => &grid.cells,
            _ => &[],
        }
    }

    pub(super) fn values_mut(&mut self) -> &mut [i64] {
        match self {
            Self::Number { value, .. } => std::slice::from_mut(value),
            Self::List { grid, .. } => &mut Arc::make_mut(grid).cells,
            _ => &mut [],
        }
    }
}

/// A valid input, both as values and as text.
#[derive(Default)]
pub(super) struct ParsedInput {
    pub(super) items: Vec<Item>,
    /// The exact form.
    pub(super) text: Vec<u8>,
    /// How many numbers, characters and fixed words the text has.
    pub(super) cells: usize,
}

impl ParsedInput {
    fn sizes(&self, format: &Format) -> impl Iterator<Item = u64> {
        self.items.iter().filter_map(|item| match *item {
            Item::Number { field, value, .. } if format.fields[field as usize].uses.size => {
                Some(value.max(0) as u64)
            }
            _ => None,
        })
    }

    pub(super) fn measure(&self, format: &Format) -> Measure {
        let size = self.sizes(format).fold(1, u64::max);
        Measure { size: size.try_into().unwrap_or(u32::MAX), cells: self.cells as u64 }
    }

    /// Fewer values, then lower sizes, then values nearer to zero, the positive before the negative.
    pub(super) fn rank(&self, format: &Format) -> Vec<u64> {
        let is_printed = |item: &&Item| {
            item.field().is_some_and(|(field, _)| !matches!(format.fields[field].form, Form::Length))
        };
        let values = self.items.iter().filter(is_printed).flat_map(Item::values);
        let weight: u128 =
            values.map(|&value| 2 * u128::from(value.unsigned_abs()) + u128::from(value < 0)).sum();
        // The weight takes two keys, its high half first.
        vec![
            self.cells as u64,
            self.sizes(format).fold(0, u64::saturating_add),
            (weight >> 64) as u64,
            weight as u64,
        ]
    }
}
