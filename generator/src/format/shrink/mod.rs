//! Lists the shrinking passes of a described input, in the order in which they are tried.
//!
//! A pass edits the parsed values freely, and leaves it to `mend` to restore the description's rules.

mod counts;
mod grids;
mod halves;
mod random;
mod rescale;
mod values;

use std::sync::Arc;

use super::draw::Shape;
use super::edit::{Cut, mend};
use super::model::Format;
use super::parsed::{Item, ParsedInput};
use super::recent::Recent;
use crate::{Effort, Pass};

/// The input that is being shrunk.
struct Subject {
    recent: Arc<Recent>,
    input: Arc<ParsedInput>,
}

impl Subject {
    fn format(&self) -> &Format {
        &self.recent.format
    }

    /// The valid input that is nearest to these items, unless it is the subject itself.
    fn mended(&self, items: &[Item]) -> Option<Vec<u8>> {
        let mended = mend(self.format(), items).filter(|mended| mended.text != self.input.text)?;
        Some(self.recent.text_of(mended))
    }

    fn cut(&self, cut: &Cut) -> Option<Vec<u8>> {
        self.mended(&cut.apply(self.format(), &self.input.items)?)
    }
}

pub(super) fn passes(recent: &Arc<Recent>, shapes: &[&'static Shape], input: Arc<ParsedInput>) -> Vec<Pass> {
    let subject = &Arc::new(Subject { recent: Arc::clone(recent), input });
    // Most inputs are cut again before these passes have their turn.
    let later = |effort: Effort, pass: fn(&Arc<Subject>) -> Pass| {
        let subject = Arc::clone(subject);
        Pass::deferred(effort, move || pass(&subject))
    };
    // Grid moves know where the counted cells are, so their cuts come before the general ones.
    let mut passes = grids::passes(subject);
    passes.extend(halves::passes(subject));
    passes.extend(counts::passes(subject));
    passes.extend([
        later(Effort::Tidy, values::flatten),
        later(Effort::Tidy, rescale::pass),
        later(Effort::Tidy, values::equals),
        later(Effort::Tidy, values::singles),
        later(Effort::Escape, random::scrambles),
        random::fresh(subject, shapes),
        later(Effort::Escape, values::pairs),
    ]);
    passes.sort_by_key(Pass::effort);
    passes
}
