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

    /// The index of the first value that it does not contain.
    pub(super) fn first_outside(self, values: &[i64]) -> Option<usize> {
        // A block is checked with no branch and no comparison, which every processor can do in vectors.
        const BLOCK: usize = 64;
        let width = self.high.wrapping_sub(self.low);
        let add_signs = |signs: i64, value: &i64| {
            let offset = value.wrapping_sub(self.low);
            signs | offset | width.wrapping_sub(offset)
        };
        let is_surely_inside = |block: &&[i64]| self.low <= self.high && block.iter().fold(0, add_signs) >= 0;
        let inside = values.chunks_exact(BLOCK).take_while(is_surely_inside).count() * BLOCK;
        values[inside..].iter().position(|&value| !self.contains(value)).map(|index| inside + index)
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

    pub(super) fn ranked(&self, format: &Format) -> Rank {
        let is_printed = |item: &&Item| {
            item.field().is_some_and(|(field, _)| !matches!(format.fields[field].form, Form::Length))
        };
        let values = self.items.iter().filter(is_printed).flat_map(Item::values);
        Rank {
            cells: self.cells as u64,
            sizes: self.sizes(format).fold(0, u64::saturating_add),
            weight: values.copied().map(weight).sum(),
        }
    }
}

/// Fewer values, then lower sizes, then values nearer to zero. Each part is a sum over the input.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Rank {
    pub(super) cells: u64,
    pub(super) sizes: u64,
    pub(super) weight: u128,
}

/// Twice the distance from zero, and the positive before the negative.
pub(super) fn weight(value: i64) -> u128 {
    2 * u128::from(value.unsigned_abs()) + u128::from(value < 0)
}

impl Rank {
    /// The weight takes two keys, its high half first.
    pub(super) fn keys(self) -> Vec<u64> {
        vec![self.cells, self.sizes, (self.weight >> 64) as u64, self.weight as u64]
    }

    pub(super) fn plus(self, other: Self) -> Self {
        Self {
            cells: self.cells.saturating_add(other.cells),
            sizes: self.sizes.saturating_add(other.sizes),
            weight: self.weight.saturating_add(other.weight),
        }
    }

    pub(super) fn times(self, count: u64) -> Self {
        Self {
            cells: self.cells.saturating_mul(count),
            sizes: self.sizes.saturating_mul(count),
            weight: self.weight.saturating_mul(count.into()),
        }
    }

    /// The lower of the two in each part.
    pub(super) fn least_parts(self, other: Self) -> Self {
        Self {
            cells: self.cells.min(other.cells),
            sizes: self.sizes.min(other.sizes),
            weight: self.weight.min(other.weight),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Range;

    #[test]
    fn a_value_outside_a_range_is_found_in_any_block_and_at_any_distance() {
        let edges = [i64::MIN, i64::MIN + 1, -1, 0, 1, i64::MAX - 1, i64::MAX];
        for range in edges.into_iter().flat_map(|low| edges.map(|high| Range { low, high })) {
            for (value, place) in edges.into_iter().flat_map(|value| [0, 70, 129].map(|place| (value, place)))
            {
                let mut values = [range.low; 130];
                values[place] = value;
                assert_eq!(range.first_outside(&values), values.iter().position(|&own| !range.contains(own)));
            }
        }
    }
}
