//! Lists the shrinking passes of a described input, in the order in which they are tried.
//!
//! A pass edits the parsed values freely, and leaves it to `mend` to restore the description's rules.

mod counts;
mod grids;
mod random;
mod rescale;
mod values;

use std::sync::Arc;

use super::draw::Shape;
use super::edit::mend;
use super::model::Format;
use super::parsed::{Item, ParsedInput};
use crate::Pass;

/// The input that is being shrunk.
struct Subject {
    format: Arc<Format>,
    items: Vec<Item>,
    text: Vec<u8>,
    cells: usize,
}

impl Subject {
    /// The valid input that is nearest to these items, unless it is the subject itself.
    fn mended(&self, items: &[Item]) -> Option<Vec<u8>> {
        mend(&self.format, items).map(|parsed| parsed.text).filter(|text| *text != self.text)
    }
}

pub(super) fn passes(format: &Arc<Format>, shapes: &[&'static Shape], parsed: ParsedInput) -> Vec<Pass> {
    let size = parsed.measure(format).size as usize;
    let rank = parsed.rank(format);
    let ParsedInput { items, text, cells } = parsed;
    let subject = &Arc::new(Subject { format: Arc::clone(format), items, text, cells });
    // Grid moves know where the counted cells are, so their cuts come before the general ones.
    let mut passes = grids::passes(subject);
    passes.extend(counts::passes(subject));
    passes.extend([
        values::flatten(subject),
        rescale::pass(subject),
        values::equals(subject),
        values::singles(subject),
        random::scrambles(subject),
        random::fresh(subject, shapes, size, rank),
        values::pairs(subject),
    ]);
    passes.sort_by_key(Pass::effort);
    passes
}
