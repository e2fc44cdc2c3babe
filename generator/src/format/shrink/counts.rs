//! Finds the counts that can fall, and lists their cuts: of tests, lines, elements, vertices and edges.

use std::sync::Arc;

use super::Subject;
use crate::Pass;
use crate::format::edit::{Cut, Renumbering};
use crate::format::model::Uses;
use crate::format::parsed::Item;
use crate::shrinking::{Budget, Tiers, halving_blocks, tier};

/// Places for a block of each length. A huge input still gets both ends and the middle.
const POSITIONS: Budget = Budget { work: 400_000, least: 3, most: 200 };
/// Cuts in all. An input of many tests has many counts, and the later ones wait until it has shrunk.
const CUTS: Budget = Budget { work: 40_000_000, least: 400, most: 20_000 };
/// A count is vast beyond so many positions for each value of the input, and a few more for a tiny input.
const VAST_PER_CELL: usize = 4;
const VAST_MARGIN: usize = 16;
/// A vast count is cut only in the coarsest tiers. Lowering it as a value does the finer work.
const VAST_TIERS: usize = 2;

/// A length or a bound that is above its least value.
#[derive(Clone, Copy)]
pub(super) struct Count {
    /// Its index among the items.
    pub(super) item: usize,
    pub(super) value: usize,
    /// By how much it can fall.
    pub(super) slack: usize,
    pub(super) uses: Uses,
    /// Those that can make a difference.
    pub(super) renumberings: &'static [Renumbering],
}

impl Subject {
    pub(super) fn counts(&self) -> impl Iterator<Item = Count> {
        self.input.items.iter().enumerate().filter_map(|(index, item)| {
            let Item::Number { field, value, range } = *item else { return None };
            let uses = self.format().fields[field as usize].uses;
            let least = range.low.max(0);
            if !(uses.length || uses.bound) || value <= least {
                return None;
            }
            let renumberings: &[Renumbering] =
                if uses.bound { &Renumbering::ALL } else { &[Renumbering::Merge] };
            Some(Count {
                item: index,
                value: value as usize,
                slack: (value - least) as usize,
                uses,
                renumberings,
            })
        })
    }
}

/// Halving blocks out of whatever each count counts.
pub(super) fn passes(subject: &Arc<Subject>) -> Vec<Pass> {
    let mut tiers = Tiers::new();
    for Count { item, value, slack, renumberings, .. } in subject.counts() {
        if tiers.cut_count() >= CUTS.for_size(subject.input.cells) {
            break;
        }
        // A bound such as 10^9 has far more positions than the input has values.
        let is_vast = value > VAST_PER_CELL * subject.input.cells + VAST_MARGIN;
        let positions = if is_vast { POSITIONS.least } else { POSITIONS.for_size(subject.input.cells) };
        for lost in halving_blocks(value, slack, positions) {
            let tier = tier(slack, lost.count);
            if is_vast && tier >= VAST_TIERS {
                continue;
            }
            for &renumbering in renumberings {
                tiers.push(tier, Cut { item, lost, renumbering });
            }
        }
    }
    tiers.into_passes(subject, Subject::cut)
}
