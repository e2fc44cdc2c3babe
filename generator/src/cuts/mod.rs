//! Lists the shrinking passes for a text without a description, by guessing at its structure.
//!
//! A guess may be wrong, so a validator has to judge each proposal.

mod apply;
mod counts;
mod guess;
mod line_cuts;
mod text;
mod values;

use std::sync::Arc;

use self::text::Text;
use crate::shrinking::{Tiers, pass_over, tier};
use crate::{Effort, Pass};

/// Ways to make any text of words simpler. A proposal need not be valid, nor simpler.
///
/// They cut lines, words, columns and characters while lowering the numbers that seem to count them,
/// lower numbers, and make characters plainer. Every input gets the same passes in the same order.
pub fn cuts(input: &[u8]) -> Vec<Pass> {
    let text = &Arc::new(Text::new(input));
    let mut tiers = Tiers::new();
    let cuts = [text.line_cuts(), text.word_cuts(), text.letter_cuts(), text.vertex_cuts()];
    for cut in cuts.into_iter().flatten() {
        tiers.push(tier(cut.whole, cut.amount), cut);
    }
    let mut passes = tiers.into_passes(text, |text, cut| text.proposal(&text.cut(cut)?));
    passes.extend([
        pass_over(Effort::Tidy, text, text.number_steps(), |text, step| text.proposal(&text.lower(step)?)),
        pass_over(Effort::Tidy, text, text.letter_steps(), |text, step| text.proposal(&text.plain(step))),
    ]);
    passes
}
