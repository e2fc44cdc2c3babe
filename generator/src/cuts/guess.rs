//! Guesses which words, characters and vertices can go from a run of alike lines.

use std::ops::Range;

use super::apply::{Column, Cut, Target, VertexCut};
use super::text::{Spot, Text, Word, number};
use crate::shrinking::Block;

/// An edge has two ends, and perhaps a weight or two.
const MAX_EDGE_WORDS: usize = 4;
/// How many numbers above a list of edges are tried as its count of vertices.
const MAX_VERTEX_COUNTS: usize = 2;
/// Merging takes memory for each vertex, so a count that exceeds the text's bytes by more than this is left
/// to fall as a number.
const MAX_UNNAMED_VERTICES: usize = 1000;

impl Text {
    /// Cuts of halving blocks out of `len` things, with each choice of counts.
    fn block_cuts(
        &self,
        cuts: &mut Vec<Cut>,
        lines: &Range<usize>,
        before: Spot,
        len: usize,
        target: impl Fn(Block) -> Target,
    ) {
        if cuts.len() >= self.most_steps() {
            return;
        }
        let choices = self.counts(before, len);
        for block in self.blocks(len, len.saturating_sub(1)) {
            for counts in &choices {
                let cut = Cut {
                    lines: lines.clone(),
                    target: target(block),
                    counts: counts.clone(),
                    amount: block.count,
                    whole: len,
                    renumbers: false,
                };
                cuts.push(cut.clone());
                // Positions may stand in later lines, or in a lone line that points into itself.
                if !counts.is_empty() && (lines.end < self.lines.len() || lines.len() == 1) {
                    cuts.push(Cut { renumbers: true, ..cut });
                }
            }
        }
    }

    /// Each run as a whole, without a header that happens to be as wide, and its first and last lines alone.
    fn parts(runs: Vec<Range<usize>>) -> Vec<Range<usize>> {
        let parts = |Range { start, end }: Range<usize>| {
            let mut parts =
                vec![start..end, start + 1..end, start..start + 1, start + 1..start + 2, end - 1..end];
            parts.retain(|part| !part.is_empty() && part.end <= end);
            parts.sort_by_key(|part| (std::cmp::Reverse(part.len()), part.start));
            parts.dedup();
            parts
        };
        runs.into_iter().flat_map(parts).collect()
    }

    pub(super) fn word_cuts(&self) -> Vec<Cut> {
        let mut cuts = Vec::new();
        for lines in Self::parts(self.runs(<[Word]>::len)) {
            let first = &self.lines[lines.start];
            let before = (lines.start, 0);
            if lines.len() == first.len() {
                self.block_cuts(&mut cuts, &lines, before, first.len(), |lost| Target::Square {
                    lost,
                    column: Column::Word,
                });
            }
            self.block_cuts(&mut cuts, &lines, before, first.len(), Target::Words);
            // A line may start with the count of its other words.
            if lines.len() == 1 && first.first().and_then(|word| number(word)) == Some(first.len() as i64 - 1)
            {
                let shifted = |lost: Block| Target::Words(lost.shifted(1));
                self.block_cuts(&mut cuts, &lines, (lines.start, 1), first.len() - 1, shifted);
            }
        }
        cuts
    }

    pub(super) fn letter_cuts(&self) -> Vec<Cut> {
        let mut cuts = Vec::new();
        for lines in Self::parts(self.runs(|line| (line.len(), line.last().map(Vec::len)))) {
            let first = &self.lines[lines.start];
            let Some(word) = first.last() else { continue };
            let before = (lines.start, first.len() - 1);
            // Digits are a string only where something counts them.
            if number(word).is_some() && (first.len() > 1 || self.counts(before, word.len())[0].is_empty()) {
                continue;
            }
            if lines.len() == word.len() {
                self.block_cuts(&mut cuts, &lines, before, word.len(), |lost| Target::Square {
                    lost,
                    column: Column::Letter,
                });
            }
            self.block_cuts(&mut cuts, &lines, before, word.len(), Target::Letters);
        }
        cuts
    }

    /// Runs whose first two columns stay within a number above them are taken for edges.
    pub(super) fn vertex_cuts(&self) -> Vec<Cut> {
        let mut cuts = Vec::new();
        for lines in Self::parts(self.runs(<[Word]>::len)) {
            let Some(ends) = self.edge_ends(&lines) else { continue };
            let base = usize::from(!ends.contains(&0));
            let last_vertex = ends.iter().copied().fold(0, i64::max) - base as i64;
            let edges = lines.len() as i64;
            let headers = self.headers((lines.start, 0));
            let vertex_counts = headers.iter().filter(|&&(_, value)| value > last_vertex);
            for &(spot, vertices) in vertex_counts.take(MAX_VERTEX_COUNTS) {
                let edge_count = headers
                    .iter()
                    .find(|&&(other, value)| other != spot && value == edges)
                    .map(|&(other, _)| other);
                let whole = vertices as usize;
                let may_be_tree = vertices == edges + 1;
                if edge_count.is_none() && !may_be_tree || whole > self.bytes + MAX_UNNAMED_VERTICES {
                    continue;
                }
                for lost in self.blocks(whole, whole.saturating_sub(1)) {
                    cuts.extend([false, true].map(|merges| Cut {
                        lines: lines.clone(),
                        target: Target::Vertices(VertexCut { lost, base, merges, edge_count }),
                        counts: vec![spot],
                        amount: lost.count,
                        whole,
                        renumbers: false,
                    }));
                }
            }
        }
        cuts.truncate(self.most_steps());
        cuts
    }

    /// The first two numbers of each line, if the lines can be edges.
    fn edge_ends(&self, lines: &Range<usize>) -> Option<Vec<i64>> {
        if self.lines[lines.start].len() > MAX_EDGE_WORDS {
            return None;
        }
        let words = self.lines[lines.clone()].iter().flat_map(|line| [line.first(), line.get(1)]);
        words.map(|word| number(word?).filter(|&end| end >= 0)).collect()
    }
}
