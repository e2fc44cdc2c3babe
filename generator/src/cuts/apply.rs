//! Takes a part out of a text, and keeps counts and positions in step.

use std::collections::HashSet;
use std::ops::Range;

use super::text::{Spot, Text, Word, number, spell};
use crate::components::Components;
use crate::shrinking::Block;

/// A line of so many words that starts with a number up to [`MAX_QUERY_KIND`] is usually a query.
const QUERY_WORDS: usize = 3;
const MAX_QUERY_KIND: i64 = 2;

/// What a cut takes out of its lines.
#[derive(Clone, Copy)]
pub(super) enum Target {
    Lines,
    /// These words of each of the lines.
    Words(Block),
    /// These characters of the last word of each of the lines.
    Letters(Block),
    /// The same lines and columns of a square.
    Square {
        lost: Block,
        column: Column,
    },
    Vertices(VertexCut),
}

/// What one column of a line is.
#[derive(Clone, Copy)]
pub(super) enum Column {
    Word,
    /// A character of the last word.
    Letter,
}

/// Vertices to take out of lines that are edges.
#[derive(Clone, Copy)]
pub(super) struct VertexCut {
    /// Counted from 0.
    pub(super) lost: Block,
    /// The number of the first vertex in the text.
    pub(super) base: usize,
    /// Whether they merge into their neighbours, or else take their edges along.
    pub(super) merges: bool,
    pub(super) edge_count: Option<Spot>,
}

#[derive(Clone)]
pub(super) struct Cut {
    pub(super) lines: Range<usize>,
    pub(super) target: Target,
    /// The numbers that fall by `amount`.
    pub(super) counts: Vec<Spot>,
    pub(super) amount: usize,
    /// How many there are of the things that `amount` counts.
    pub(super) whole: usize,
    /// Whether numbers further on are taken for positions, and follow their elements.
    pub(super) renumbers: bool,
}

impl Text {
    pub(super) fn cut(&self, cut: &Cut) -> Option<Vec<Vec<Word>>> {
        let mut lines = self.lines.clone();
        for &spot in &cut.counts {
            subtract(&mut lines, spot, cut.amount)?;
        }
        match cut.target {
            Target::Lines => drop(lines.drain(cut.lines.clone())),
            Target::Words(lost) => self.cut_columns(&mut lines, cut, lost, Column::Word)?,
            Target::Letters(lost) => self.cut_columns(&mut lines, cut, lost, Column::Letter)?,
            Target::Square { lost, column } => {
                self.cut_columns(&mut lines, cut, lost, column)?;
                lines.drain(lost.shifted(cut.lines.start).range());
            }
            Target::Vertices(vertices) => cut_vertices(&mut lines, cut, vertices)?,
        }
        Some(lines)
    }

    fn cut_columns(&self, lines: &mut [Vec<Word>], cut: &Cut, lost: Block, column: Column) -> Option<()> {
        let Range { start, end } = cut.lines;
        for line in &mut lines[start..end] {
            match column {
                Column::Word => drop(line.drain(lost.range())),
                Column::Letter => drop(line.last_mut()?.drain(lost.range())),
            }
        }
        if cut.renumbers {
            let from = if end < lines.len() { end } else { start };
            renumber(&mut lines[from..], lost, self.number_at(cut.counts[0])?);
        }
        Some(())
    }
}

/// Lowers a count, unless it would become negative.
fn subtract(lines: &mut [Vec<Word>], (line, word): Spot, amount: usize) -> Option<()> {
    let left = number(&lines[line][word])?.checked_sub(amount as i64).filter(|&left| left >= 0)?;
    lines[line][word] = spell(left);
    Some(())
}

/// Numbers from 1 to `count` follow their elements when the `lost` ones, from 0, are taken out.
fn renumber(lines: &mut [Vec<Word>], lost: Block, count: i64) {
    let start = lost.start as i64;
    for line in lines {
        // The kind of a query is no position.
        let is_query =
            line.len() == QUERY_WORDS && number(&line[0]).is_some_and(|kind| kind <= MAX_QUERY_KIND);
        for word in line.iter_mut().skip(usize::from(is_query)) {
            if let Some(position) = number(word).filter(|&position| position > start && position <= count) {
                *word = spell((position - lost.count as i64).max(start).max(1));
            }
        }
    }
}

fn cut_vertices(lines: &mut Vec<Vec<Word>>, cut: &Cut, vertices: VertexCut) -> Option<()> {
    let VertexCut { lost, base, merges, edge_count } = vertices;
    let edges = without_vertices(&lines[cut.lines.clone()], lost.shifted(base), merges);
    if let Some(spot) = edge_count {
        subtract(lines, spot, cut.lines.len() - edges.len())?;
    }
    lines.splice(cut.lines.clone(), edges);
    // A line between the count and the edges may hold a value for each vertex.
    let (count_line, _) = cut.counts[0];
    for values in &mut lines[count_line + 1..cut.lines.start] {
        if values.len() == cut.whole {
            values.drain(lost.range());
        }
    }
    Some(())
}

fn without_vertices(edges: &[Vec<Word>], lost: Block, merges: bool) -> Vec<Vec<Word>> {
    let ends = |edge: &[Word]| [0, 1].map(|end| number(&edge[end]).unwrap_or(0) as usize);
    let mut heirs = Components::default();
    let mut unmerged: Vec<&Vec<Word>> = edges.iter().collect();
    if merges {
        unmerged.retain(|edge| !heirs.merge_lost_end(ends(edge), &lost.range()));
    }
    let mut seen = HashSet::new();
    let mut kept = Vec::new();
    for edge in unmerged {
        let [a, b] = ends(edge).map(|end| heirs.root(end));
        // Loops and repeats that merging makes are dropped, since most problems forbid them.
        let is_barred = merges && (a == b || !seen.insert([a.min(b), a.max(b)]));
        if !is_barred && !lost.contains(a) && !lost.contains(b) {
            let new_ends = [a, b].map(|end| spell(lost.renumber(end) as i64));
            kept.push([&new_ends, &edge[2..]].concat());
        }
    }
    kept
}
