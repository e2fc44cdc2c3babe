//! Turns edited values into a valid input: counts rule over lengths, and bounds over values.

use crate::format::lists::Frame;
use crate::format::model::{FieldId, Format, LineId, RepeatId};
use crate::format::parsed::{Item, Range};
use crate::format::walk::{Fault, Source, Walked, walk};

/// A list may gain a little, as when a grid is turned, but no proposal is much larger than its origin.
const MAX_GROWTH_FACTOR: usize = 2;
/// Lets a tiny list grow too.
const GROWTH_MARGIN: usize = 16;

/// The exact form, unless a rule stays broken.
pub(super) fn mend(format: &Format, items: &[Item]) -> Option<Vec<u8>> {
    walk(format, &mut Mender(items.iter())).ok().map(|parsed| parsed.text)
}

struct Mender<'a>(std::slice::Iter<'a, Item>);

impl Source for Mender<'_> {
    fn number(&mut self, _: FieldId, range: Range, _: usize) -> Walked<i64> {
        let Some(&Item::Number { value, .. }) = self.0.next() else { return Err(Fault::default()) };
        Ok(range.clamp(value.into()))
    }

    fn list(&mut self, _: FieldId, frame: &Frame) -> Walked<Vec<i64>> {
        let Some(Item::List { grid, .. }) = self.0.next() else { return Err(Fault::default()) };
        if frame.len() > MAX_GROWTH_FACTOR * grid.cells.len() + GROWTH_MARGIN {
            return Err(Fault::default());
        }
        let mut cells = Vec::with_capacity(frame.len());
        for row in 0..frame.rows {
            if row < grid.rows {
                cells.extend_from_slice(&grid.cells[row * grid.cols..][..grid.cols.min(frame.cols)]);
            }
            cells.resize((row + 1) * frame.cols, frame.range.simplest());
        }
        frame.enforce(&mut cells);
        Ok(cells)
    }

    fn branch(&mut self, _: &[LineId]) -> Walked<LineId> {
        if let Some(&Item::Branch(line)) = self.0.next() { Ok(line) } else { Err(Fault::default()) }
    }

    fn round(&mut self, _: RepeatId) -> Walked<()> {
        if let Some(Item::Round(_)) = self.0.next() { Ok(()) } else { Err(Fault::default()) }
    }

    /// Rounds beyond the count are dropped.
    fn done(&mut self, repeat: RepeatId) {
        self.0.find(|item| matches!(item, Item::Done(done) if *done == repeat));
    }
}
