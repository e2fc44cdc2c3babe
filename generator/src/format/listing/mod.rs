//! Lists a description's smallest inputs in order: for the family `tiny`, and to prove that a failing input is the simplest.
//!
//! `search` puts the inputs in order. It knows from `floor` how simple an unfinished input can still become.

mod choices;
mod floor;
mod search;

use std::sync::{Arc, OnceLock};

use self::search::{Order, Search, Stop};
use super::model::Format;
use super::parsed::ParsedInput;
use crate::shrinking::pass_over;
use crate::{Effort, Family, Kind, Pass};

pub(super) const TINY: &str = "tiny";

// Released seeds depend on these four numbers, and on the order of the search.
/// About as many as a short run gets to.
const MAX_TINY_INPUTS: usize = 2048;
/// A few hundredths of a second.
const TINY_WORK: usize = 1_000_000;
/// A description whose first input takes more work than this has no `tiny`. It is a few thousandths of a second.
const FIRST_WORK: usize = 100_000;
/// Few values can still stand for much work, as in a graph of a million vertices.
const MAX_TINY_SIZE: u32 = 1000;

/// Each costs a run, and a proof that takes more than a few seconds is not worth waiting for.
const MAX_SIMPLER_INPUTS: usize = 2000;
/// Where rules forbid most choices, this ends the search within about a tenth of a second.
const PROOF_WORK: usize = 3_000_000;
/// An input with more values has too many simpler ones, unless its description leaves next to no choice.
const MAX_PROVEN_CELLS: usize = 256;

struct Listed {
    size: u32,
    text: Vec<u8>,
}

/// The family `tiny` of one description. Nothing is listed before it is asked for.
pub(super) struct Tiny {
    format: Arc<Format>,
    exists: OnceLock<bool>,
    inputs: OnceLock<Vec<Listed>>,
}

impl Tiny {
    pub(super) fn new(format: &Arc<Format>) -> Self {
        Self { format: Arc::clone(format), exists: OnceLock::new(), inputs: OnceLock::new() }
    }

    fn list(&self, work: usize) -> impl Iterator<Item = Listed> {
        let inputs = Search::new(&self.format, Order::Widening, work).filter_map(Result::ok);
        let listed = inputs.map(|input| Listed { size: input.measure(&self.format).size, text: input.text });
        listed.filter(|listed| listed.size <= MAX_TINY_SIZE)
    }

    fn exists(&self) -> bool {
        *self.exists.get_or_init(|| self.list(FIRST_WORK).next().is_some())
    }

    pub(super) fn family(&self) -> Option<Family> {
        self.exists().then(|| Family::new(TINY, "the fewest and plainest values, in order", Kind::Exhaustive))
    }

    /// As in every family, a size that is too low for the description gives way.
    pub(super) fn up_to(&self, size: u32) -> impl Iterator<Item = &[u8]> {
        let most = if self.exists() { MAX_TINY_INPUTS } else { 0 };
        let inputs = self.inputs.get_or_init(|| self.list(TINY_WORK).take(most).collect());
        let size = inputs.iter().map(|listed| listed.size).min().map_or(size, |least| least.max(size));
        inputs.iter().filter(move |listed| listed.size <= size).map(|listed| &listed.text[..])
    }

    /// After the last input comes the first again.
    pub(super) fn nth(&self, size: u32, n: u64) -> Option<&[u8]> {
        let index = n.checked_rem(self.up_to(size).count() as u64)?;
        self.up_to(size).nth(index as usize)
    }
}

/// Every valid input that is simpler than this one, the simplest first. Nothing, unless the list is short and complete.
pub(super) fn every_simpler(format: &Format, input: &ParsedInput) -> Option<Pass> {
    if input.cells > MAX_PROVEN_CELLS {
        return None;
    }
    let mut simpler = Vec::new();
    for listed in Search::new(format, Order::Rank, PROOF_WORK) {
        match listed {
            Ok(listed) if listed.text == input.text => {
                return Some(pass_over(Effort::Escape, &Arc::new(()), simpler, |(), text| {
                    Some(Vec::clone(text))
                }));
            }
            Ok(listed) if simpler.len() < MAX_SIMPLER_INPUTS => simpler.push(listed.text),
            Ok(_) | Err(Stop::TooLong | Stop::OutOfWork) => return None,
        }
    }
    None
}
