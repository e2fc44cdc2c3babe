//! The first cuts of a large input: few, and in the order that gains the most where only a handful can be tried.
//!
//! A run costs what its input's size does, so the boldest cuts are nearly free. The others are a bisection.

use std::cmp::Reverse;
use std::sync::Arc;

use super::Subject;
use super::counts::Count;
use crate::format::edit::{Cut, Renumbering};
use crate::shrinking::{Block, pass_over};
use crate::{Effort, Pass};

/// A smaller input can afford all the cuts of `counts`.
const LEAST_CELLS: usize = 1000;
/// Only the greatest counts matter to the cost of a run.
const MAX_COUNTS: usize = 3;
/// A bold cut keeps one part in so many, at either end.
const KEPT_ONE_IN: [usize; 4] = [1024, 64, 8, 2];
/// A fine cut takes one part in so many off the end.
const LOST_ONE_IN: [usize; 5] = [4, 8, 16, 32, 64];

pub(super) fn passes(subject: &Arc<Subject>) -> [Pass; 2] {
    let counts = greatest_counts(subject);
    let cut = |count: &Count, start: usize, len: usize| Cut {
        item: count.item,
        lost: Block { start, count: len },
        renumbering: renumbering(subject, count),
    };
    // Mostly it is the length that matters, and then the start is as good to keep as the end.
    let mut keeping_start = Vec::new();
    let mut keeping_end = Vec::new();
    for one_in in KEPT_ONE_IN {
        for count in &counts {
            let len = (count.value - count.value.div_ceil(one_in)).clamp(1, count.slack);
            keeping_start.push(cut(count, count.value - len, len));
            keeping_end.push(cut(count, 0, len));
        }
    }
    let bold = [keeping_start, keeping_end].concat();
    let mut fine = Vec::new();
    for one_in in LOST_ONE_IN {
        for count in &counts {
            let len = (count.value / one_in).clamp(1, count.slack);
            fine.push(cut(count, count.value - len, len));
        }
    }
    [bold, fine].map(|cuts| pass_over(Effort::Cut, subject, cuts, Subject::cut))
}

fn greatest_counts(subject: &Subject) -> Vec<Count> {
    if subject.input.cells < LEAST_CELLS {
        return Vec::new();
    }
    let mut counts: Vec<Count> = subject.counts().filter(|count| count.uses.length).collect();
    counts.sort_by_key(|count| Reverse(count.value));
    counts.truncate(MAX_COUNTS);
    // Beside 100,000 tests, the length of one of them is not worth a run.
    let greatest = counts.first().map_or(0, |count| count.value);
    counts.retain(|count| count.value >= greatest.isqrt());
    counts
}

/// Lost vertices take their edges along, which keeps the rest as it is, unless the graph must stay in one piece.
fn renumbering(subject: &Subject, count: &Count) -> Renumbering {
    let mut graphs = subject.format().repeats.iter().filter_map(|repeat| repeat.graph.as_ref());
    if count.uses.vertices && !graphs.any(|graph| graph.rules.connected) {
        Renumbering::Drop
    } else {
        Renumbering::Merge
    }
}
