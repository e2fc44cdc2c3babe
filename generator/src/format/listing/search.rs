//! Gives a description's valid inputs in order, by always going on with the choices that can lead to the earliest.

use std::cmp::{Ordering, Reverse};
use std::collections::BinaryHeap;

use super::choices::{Options, Outcome, follow};
use super::floor::{Undecided, floor};
use crate::format::model::Format;
use crate::format::parsed::{ParsedInput, Range, Rank};

/// What a walk costs beside its values, in steps.
const WALK_STEPS: usize = 8;

#[derive(Clone, Copy)]
pub(super) enum Order {
    /// By rank, and then by bytes. It never leaves a wide range before that is used up.
    Rank,
    /// By the number of values, plus the simpler values that each choice has passed over.
    Widening,
}

/// Why inputs are missing from here on.
pub(super) enum Stop {
    /// Only the long ones are.
    TooLong,
    /// All are.
    OutOfWork,
}

/// All inputs that start with the `chosen` values, and go on with `value` or a later one of the `options`.
struct Branch {
    chosen: Vec<i64>,
    options: Options,
    value: i64,
    /// By all these choices together.
    passed_over: u64,
}

enum Node {
    Branch(Branch),
    Input(ParsedInput),
}

struct Entry {
    /// No input of the node has an earlier place.
    place: Rank,
    /// Makes the order of branches independent of the heap's.
    serial: usize,
    node: Node,
}

impl Entry {
    /// At one place all branches come first, so that its inputs can come by their bytes.
    fn key(&self) -> (Rank, Option<&[u8]>, usize) {
        let text = if let Node::Input(input) = &self.node { Some(&input.text[..]) } else { None };
        (self.place, text, self.serial)
    }
}

impl Ord for Entry {
    fn cmp(&self, other: &Self) -> Ordering {
        self.key().cmp(&other.key())
    }
}

impl PartialOrd for Entry {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Entry {
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

impl Eq for Entry {}

pub(super) struct Search<'a> {
    format: &'a Format,
    order: Order,
    waiting: BinaryHeap<Reverse<Entry>>,
    /// In steps. All that is kept has taken steps, so this bounds the memory too.
    work: usize,
    most_work: usize,
    stop: Option<Stop>,
}

impl<'a> Search<'a> {
    pub(super) fn new(format: &'a Format, order: Order, most_work: usize) -> Self {
        let mut search = Self { format, order, waiting: BinaryHeap::new(), work: 0, most_work, stop: None };
        search.go_on(Vec::new(), 0);
        search
    }

    fn push(&mut self, rank: Rank, passed_over: u64, node: Node) {
        let place = match self.order {
            Order::Rank => rank,
            Order::Widening => Rank { cells: rank.cells.saturating_add(passed_over), ..rank },
        };
        self.work += WALK_STEPS;
        self.waiting.push(Reverse(Entry { place, serial: self.work, node }));
    }

    fn push_branch(&mut self, branch: Branch, range: Range) {
        let (rank, steps) = floor(self.format, &branch.chosen, Undecided { simplest: branch.value, range });
        self.work += steps;
        self.push(rank, branch.passed_over, Node::Branch(branch));
    }

    fn go_on(&mut self, chosen: Vec<i64>, passed_over: u64) {
        let (outcome, steps) = follow(self.format, &chosen);
        self.work += WALK_STEPS + steps;
        match outcome {
            Outcome::Complete(input) => self.push(input.ranked(self.format), passed_over, Node::Input(input)),
            Outcome::Open(options) => {
                if let Some((value, range)) = options.first() {
                    self.push_branch(Branch { chosen, options, value, passed_over }, range);
                }
            }
            Outcome::Invalid => {}
            Outcome::TooLong => self.stop = Some(Stop::TooLong),
        }
    }

    /// Splits a branch into the inputs that take its value, and those that take a later one.
    fn split(&mut self, branch: Branch) {
        self.go_on([&branch.chosen[..], &[branch.value]].concat(), branch.passed_over);
        if let Some((value, range)) = branch.options.after(branch.value) {
            self.push_branch(Branch { value, passed_over: branch.passed_over + 1, ..branch }, range);
        }
    }
}

impl Iterator for Search<'_> {
    type Item = Result<ParsedInput, Stop>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.stop.is_none() {
            match self.waiting.pop()?.0.node {
                Node::Input(input) => return Some(Ok(input)),
                Node::Branch(branch) if self.work < self.most_work => self.split(branch),
                Node::Branch(_) => {
                    self.waiting.clear();
                    self.stop = Some(Stop::OutOfWork);
                }
            }
        }
        self.stop.take().map(Err)
    }
}
