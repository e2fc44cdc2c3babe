//! The values that a walk has taken so far, as a rule reads and edits them.

use std::collections::HashMap;
use std::ops::Range as Span;

use crate::format::expr::{Element, Expr, Known};
use crate::format::model::{Field, FieldId, Format};
use crate::format::parsed::{Item, Range};
use crate::format::spelling::Numeral;
use crate::grid::Grid;
use crate::rng::{Rng, fingerprint};

/// The steps that the rules of one input may take: a second or two.
pub(in crate::format) const MAX_STEPS: usize = 100_000_000;
/// So many of the latest items, and values of each, key the random source.
const KEY_ITEMS: usize = 16;

/// Where the latest values are among the items of a walk.
#[derive(Default)]
pub(in crate::format) struct Places {
    /// The latest item of each field.
    pub(in crate::format) latest: Vec<usize>,
    /// For each field in a repeat's `columns`, its items in the latest run.
    pub(in crate::format) columns: Vec<Vec<usize>>,
    /// The items of each repeat's latest run.
    pub(in crate::format) runs: Vec<Span<usize>>,
}

/// One value: an item, and an index into its values.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Slot {
    pub(super) item: usize,
    pub(super) offset: usize,
}

pub(in crate::format) struct Scene<'a> {
    pub(super) format: &'a Format,
    pub(super) items: &'a mut [Item],
    pub(super) values: &'a mut [i128],
    pub(super) places: &'a Places,
    /// Taken by all rules of the input so far.
    pub(super) steps: &'a mut usize,
    rng: Option<Rng>,
    /// For an item that is a list of distinct values, the offset of each.
    holders: HashMap<usize, HashMap<i64, usize>>,
}

impl<'a> Scene<'a> {
    pub(in crate::format) fn new(
        format: &'a Format,
        items: &'a mut [Item],
        values: &'a mut [i128],
        places: &'a Places,
        steps: &'a mut usize,
    ) -> Self {
        Self { format, items, values, places, steps, rng: None, holders: HashMap::new() }
    }

    pub(in crate::format) fn is_exhausted(&self) -> bool {
        *self.steps > MAX_STEPS
    }

    /// It depends only on the values, so a seed gives the same input every time.
    pub(super) fn rng(&mut self) -> &mut Rng {
        self.rng.get_or_insert_with(|| {
            let recent =
                self.items.iter().rev().take(KEY_ITEMS).flat_map(|item| item.values().iter().take(KEY_ITEMS));
            let key = fingerprint(recent.flat_map(|value| value.to_le_bytes()));
            Rng::keyed([key, self.items.len() as u64, *self.steps as u64])
        })
    }

    pub(super) fn get(&self, slot: Slot) -> i64 {
        self.items[slot.item].values()[slot.offset]
    }

    pub(super) fn field_at(&self, slot: Slot) -> Option<(FieldId, &'a Field, Range)> {
        let (id, mut range) = self.items[slot.item].field()?;
        let field = &self.format.fields[id];
        if field.list().is_some_and(|list| list.rules.parents) {
            range.high = range.low + slot.offset as i64;
        }
        Some((id, field, range))
    }

    /// The latest value of a field that is no list.
    pub(super) fn slot_of(&self, field: FieldId) -> Slot {
        Slot { item: self.places.latest[field], offset: 0 }
    }

    pub(super) fn grid(&self, field: FieldId) -> Option<&Grid<i64>> {
        if let Item::List { grid, .. } = &self.items[self.places.latest[field]] { Some(grid) } else { None }
    }

    /// Nothing, if there is no such element.
    pub(super) fn locate(&self, element: &Element) -> Option<Slot> {
        let index = |expr: &Expr| usize::try_from(expr.eval(self)?).ok()?.checked_sub(1);
        let col = index(&element.col)?;
        if self.format.fields[element.field].list().is_none() {
            return Some(Slot { item: *self.places.columns[element.field].get(col)?, offset: 0 });
        }
        let row = element.row.as_ref().map_or(Some(0), index)?;
        let grid = self.grid(element.field).filter(|grid| row < grid.rows && col < grid.cols)?;
        Some(Slot { item: self.places.latest[element.field], offset: row * grid.cols + col })
    }

    /// Changes one value, and nothing else.
    pub(super) fn put(&mut self, slot: Slot, value: i64) {
        let old = std::mem::replace(&mut self.items[slot.item].values_mut()[slot.offset], value);
        if let Item::Number { field, .. } = self.items[slot.item]
            && self.places.latest[field as usize] == slot.item
        {
            self.values[field as usize] = value.into();
        }
        if let Some(holders) = self.holders.get_mut(&slot.item) {
            if holders.get(&old) == Some(&slot.offset) {
                holders.remove(&old);
            }
            holders.insert(value, slot.offset);
        }
    }

    /// What `look` would see if a slot had this value.
    pub(super) fn supposing<T>(&mut self, slot: Slot, value: i64, look: impl FnOnce(&Self) -> T) -> T {
        // For this moment the list may hold a value twice, which must not confuse its holders.
        let holders = std::mem::take(&mut self.holders);
        let old = self.get(slot);
        self.put(slot, value);
        let seen = look(self);
        self.put(slot, old);
        self.holders = holders;
        seen
    }

    /// The slot that has to take this one's value if this one becomes `value`, so that its list keeps its rules.
    pub(super) fn partner(&mut self, slot: Slot, value: i64) -> Option<Slot> {
        let rules = &self.field_at(slot)?.1.list()?.rules;
        let len = self.items[slot.item].values().len();
        if rules.distinct {
            let holders = self.holders.entry(slot.item).or_insert_with(|| {
                *self.steps += len;
                self.items[slot.item].values().iter().copied().zip(0..).collect()
            });
            return holders.get(&value).map(|&offset| Slot { offset, ..slot });
        }
        let is_counted = |value: i64| rules.quotas.iter().any(|quota| quota.value == value);
        if !is_counted(value) && !is_counted(self.get(slot)) {
            return None;
        }
        let start = self.rng().below(len);
        let cells = self.items[slot.item].values();
        let suits = |offset: usize| {
            if is_counted(value) { cells[offset] == value } else { !is_counted(cells[offset]) }
        };
        let distance = (0..len).position(|distance| suits((start + distance) % len));
        *self.steps += distance.unwrap_or(len);
        distance.map(|distance| Slot { offset: (start + distance) % len, ..slot })
    }
}

impl Known for Scene<'_> {
    fn value(&self, field: FieldId) -> i128 {
        self.values[field]
    }

    fn element(&self, element: &Element) -> Option<i128> {
        self.locate(element).map(|slot| self.get(slot).into())
    }

    fn order(&self, a: FieldId, b: FieldId) -> Option<i128> {
        let (first, second) = (&self.grid(a)?.cells, &self.grid(b)?.cells);
        let is_numeral = self.format.fields[a].numeral().is_some();
        let order = if is_numeral { Numeral::compare(first, second) } else { first.cmp(second) };
        Some(order as i128)
    }
}
