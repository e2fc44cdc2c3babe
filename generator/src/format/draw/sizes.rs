//! Draws the numbers that SIZE caps: lengths, counts of tests, and sides.

use super::families::{Skeleton, Theme};
use super::source::{Draw, TRIES_WITH_TREND};
use super::values::even;
use crate::Load;
use crate::format::model::{FieldId, Uses};
use crate::format::parsed::Range;

/// The values that the tests of one input share.
const ROOM_FOR_TESTS: usize = 1_000_000;
/// So many halvings bring any cap down to 1.
const MAX_HALVINGS: usize = 30;
/// In a light case, all sizes but one stay this near to their least value.
const LIGHT_EXCESS: i64 = 8;

impl Draw<'_> {
    /// `crowd` is about how often the field is still to come.
    pub(super) fn size(&mut self, id: FieldId, range: Range, crowd: usize) -> i64 {
        let uses = self.format.fields[id].uses;
        let cap = self.cap_for(uses, crowd);
        let value = self.size_within(id, Range { high: range.clamp(cap as i128), ..range });
        self.greatest_size = self.greatest_size.max(value.max(0) as usize);
        value
    }

    fn is_dense(&self) -> bool {
        self.theme == Theme::Edges(Skeleton::Dense)
    }

    fn cap_for(&mut self, uses: Uses, crowd: usize) -> usize {
        let mut cap = self.cap;
        if uses.length && crowd > 1 {
            let room = ROOM_FOR_TESTS / crowd;
            let share = if uses.side { room.isqrt() } else { room };
            cap = cap.min(share.max(1));
        }
        // A complete graph of so many vertices has about `cap` edges.
        if self.is_dense() && uses.vertices {
            cap = cap.min((2 * cap).isqrt() + 1);
        }
        // Each failure of the line lowers the cap, so that a bound on a product is soon met.
        if self.tries > 0 && !self.rng.one_in(4) {
            let halvings = self.rng.between(0, (self.tries / 2).min(MAX_HALVINGS));
            cap = (cap >> halvings).max(1);
        }
        cap
    }

    fn size_within(&mut self, id: FieldId, range: Range) -> i64 {
        let uses = self.format.fields[id].uses;
        let span = (range.count() - 1).min(u32::MAX.into()) as usize;
        let small = range.clamp(i128::from(range.low) + self.rng.skewed(0, span) as i128);
        if self.tries >= TRIES_WITH_TREND {
            return even(self.rng, range);
        }
        if uses.tests {
            return self.rng.weighted(&[(range.clamp(1), 1), (small, 2), (range.high, 1)]);
        }
        // The first factor of a bounded product often leaves the second as much as it takes itself.
        let root = uses.root.map_or(range.high, |root| range.clamp(root.into()));
        if root < range.high {
            return self.rng.weighted(&[(root, 2), (small, 1), (range.high, 1)]);
        }
        if self.theme == Theme::Uniform {
            return even(self.rng, range);
        }
        match self.load {
            Load::Heavy => range.high,
            Load::Light if self.long_field == Some(id) => range.high,
            Load::Light => small.min(range.low.saturating_add(LIGHT_EXCESS)),
            Load::Free if self.is_dense() || self.rng.one_in(3) => range.high,
            Load::Free => even(self.rng, range),
        }
    }
}
