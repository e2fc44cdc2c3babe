//! Turns edited values into a valid input: counts rule over lengths, and bounds over values.

use crate::format::lists::Frame;
use crate::format::model::{FieldId, Format, LineId, RepeatId};
use crate::format::parsed::{Item, ParsedInput, Range};
use crate::format::walk::{Fault, Source, Walked, walk};

/// A list may gain a little, as when a grid is turned, but no result is much larger than its origin.
const MAX_GROWTH_FACTOR: usize = 2;
/// Lets a tiny list grow too.
const GROWTH_MARGIN: usize = 16;
/// Enough values and rounds for a new test or two.
const MAX_MADE_UP: usize = 256;

/// The nearest valid input, unless a rule stays broken.
pub(in crate::format) fn mend(format: &Format, items: &[Item]) -> Option<ParsedInput> {
    walk(format, &mut Mender::exact(items)).ok()
}

/// Like [`mend`], but a few items that are missing get the simplest values.
pub(in crate::format) fn complete(format: &Format, items: &[Item]) -> Option<ParsedInput> {
    walk(format, &mut Mender::completing(items)).ok()
}

pub(in crate::format) struct Mender<'a> {
    /// Those that are still to come.
    items: &'a [Item],
    /// How many items may still be made up.
    spare: usize,
}

impl<'a> Mender<'a> {
    pub(in crate::format) fn exact(items: &'a [Item]) -> Self {
        Self { items, spare: 0 }
    }

    pub(in crate::format) fn completing(items: &'a [Item]) -> Self {
        Self { items, spare: MAX_MADE_UP }
    }

    /// The next item if it is the wanted one, and nothing if that is to be made up.
    fn take(&mut self, is_wanted: impl Fn(&Item) -> bool) -> Walked<Option<&'a Item>> {
        if self.items.first().is_some_and(is_wanted) {
            return Ok(self.items.split_off_first());
        }
        self.spare = self.spare.checked_sub(1).ok_or_else(Fault::default)?;
        Ok(None)
    }

    fn take_field(&mut self, id: FieldId) -> Walked<Option<&'a Item>> {
        self.take(|item| item.field().is_some_and(|(field, _)| field == id))
    }
}

impl Source for Mender<'_> {
    fn number(&mut self, id: FieldId, range: Range, _: usize) -> Walked<i64> {
        Ok(self.take_field(id)?.map_or(range.simplest(), |item| range.clamp(item.values()[0].into())))
    }

    fn list(&mut self, id: FieldId, frame: &Frame) -> Walked<Vec<i64>> {
        let (old, old_cols) = match self.take_field(id)? {
            Some(Item::List { grid, .. }) => (&grid.cells[..], grid.cols),
            _ => (&[][..], 0),
        };
        if frame.len() > MAX_GROWTH_FACTOR * old.len() + GROWTH_MARGIN {
            return Err(Fault::default());
        }
        let mut old_rows = old.chunks(old_cols.max(1));
        let mut cells = Vec::with_capacity(frame.len());
        for row in 0..frame.rows {
            if let Some(old_row) = old_rows.next() {
                cells.extend_from_slice(&old_row[..old_cols.min(frame.cols)]);
            }
            cells.resize((row + 1) * frame.cols, frame.range.simplest());
        }
        frame.enforce(&mut cells);
        Ok(cells)
    }

    fn branch(&mut self, lines: &[LineId]) -> Walked<LineId> {
        match self.take(|item| matches!(item, Item::Branch(line) if lines.contains(line)))? {
            Some(&Item::Branch(line)) => Ok(line),
            _ => Ok(lines[0]),
        }
    }

    fn round(&mut self, repeat: RepeatId) -> Walked<()> {
        self.take(|item| *item == Item::Round(repeat)).map(drop)
    }

    /// Rounds beyond the count are dropped. A repeat within a round that was made up has no items.
    fn done(&mut self, repeat: RepeatId) {
        if matches!(self.items.first(), Some(Item::Round(id) | Item::Done(id)) if *id == repeat) {
            let end = self.items.iter().position(|item| *item == Item::Done(repeat));
            self.items = end.map_or(&[], |end| &self.items[end + 1..]);
        }
    }
}
