//! Draws the sizes that an aim needs.

use super::Aim;
use super::source::AimedDraw;
use crate::Load;
use crate::format::model::FieldId;
use crate::format::parsed::Range;
use crate::patterns::Pattern;

impl AimedDraw<'_> {
    /// `usual` is what a plain draw gave, and `range` is within SIZE.
    pub(super) fn size(&mut self, id: FieldId, range: Range, usual: i64) -> i64 {
        let format = self.plain.format;
        let uses = format.fields[id].uses;
        if uses.tests && self.aim.is_attack() {
            return range.clamp(self.tests(id).into());
        }
        let up_to_usual = Range { high: usual, ..range };
        match self.aim {
            Aim::ManyTests if !format.lines[format.fields[id].line].within.is_empty() => {
                up_to_usual.clamp(i128::from(range.low) + self.plain.rng.pick(&[0, 0, 1]))
            }
            Aim::Pattern(Pattern::Stale | Pattern::Spfa | Pattern::Diamonds) if uses.vertices => {
                up_to_usual.clamp(self.vertices_that_leave_cycles().into())
            }
            Aim::Pattern(
                pattern @ (Pattern::Clues | Pattern::Magnitudes | Pattern::Powers | Pattern::Primes),
            ) => {
                let may_shorten = self.plain.load == Load::Free && self.plain.rng.one_in(3);
                if uses.length && !may_shorten {
                    return usual;
                }
                let seed = self.next_part();
                pattern.numbers(range.low..=range.high, 1, seed).map_or(usual, |values| values[0])
            }
            Aim::Pattern(pattern) => {
                pattern.best_len(usual.max(0) as usize).map_or(usual, |len| range.clamp(len as i128))
            }
            _ => usual,
        }
    }

    /// How many tests an attack wants.
    fn tests(&self, id: FieldId) -> i64 {
        let (format, roles) = (self.plain.format, &self.aims.roles);
        let totals =
            format.totals.iter().filter(|total| format.repeats[total.over].count.fields().contains(&id));
        let room = totals
            .map(|total| roles.greatest(&total.limit) / total.term.extent(&roles.extents)[0].max(1))
            .min();
        match self.aim {
            Aim::ManyTests => room.unwrap_or(i64::MAX),
            // The rounds may be words, and each needs another to collide with.
            Aim::Pattern(Pattern::Antihash) => 2,
            _ if roles.counts_large_tests(format, id) => 1,
            _ => room.unwrap_or(i64::MAX),
        }
    }

    /// A connected graph with as many vertices as edges is nearly a tree, so a third of the edges is kept spare.
    fn vertices_that_leave_cycles(&self) -> i64 {
        let repeats = self.plain.format.repeats.iter();
        let connected =
            repeats.filter(|repeat| repeat.graph.as_ref().is_some_and(|graph| graph.rules.connected));
        let edges =
            connected.map(|repeat| self.aims.roles.greatest(&repeat.count).min(self.plain.cap as i64));
        edges.min().map_or(i64::MAX, |edges| edges - edges / 3)
    }
}
