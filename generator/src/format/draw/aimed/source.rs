//! Makes up the values of one try at an aimed input. A line that has failed is left to the plain draw.

use std::collections::VecDeque;

use super::roles::{Role, block_of};
use super::{Aim, Aims, offer};
use crate::format::draw::source::Draw;
use crate::format::lists::Frame;
use crate::format::model::{FieldId, Form, Graph, LineId, RepeatId};
use crate::format::parsed::Range;
use crate::format::walk::{Source, Walked};
use crate::patterns::{GraphSpec, PartSeed, Pattern};

/// Primes are slow to find, so only the first parts of an input get them.
const PARTS_WITH_PRIMES: u64 = 256;

pub(super) struct AimedDraw<'a> {
    pub(super) plain: Draw<'a>,
    pub(super) aim: Aim,
    pub(super) aims: &'a Aims,
    n: u64,
    /// How many parts have been made.
    parts: u64,
    /// Whether the pattern fills each field.
    is_filled: Vec<bool>,
    /// How many rounds each repeat has this time.
    rounds: Vec<usize>,
    /// The values that are still to come for each field.
    queues: Vec<VecDeque<i64>>,
    /// The points that are still to come in the current block.
    points: VecDeque<[i64; 2]>,
    /// The weights of the latest graph, if a pattern made it, from the current edge on.
    weights: VecDeque<i64>,
    weight: Option<i64>,
}

impl<'a> AimedDraw<'a> {
    pub(super) fn new(plain: Draw<'a>, aim: Aim, aims: &'a Aims, n: u64) -> Self {
        let format = plain.format;
        let fills =
            |id| matches!(aim, Aim::Pattern(pattern) if offer::fills(format, &aims.roles, pattern, id));
        Self {
            is_filled: (0..format.fields.len()).map(fills).collect(),
            rounds: vec![0; format.repeats.len()],
            queues: vec![VecDeque::new(); format.fields.len()],
            points: VecDeque::new(),
            weights: VecDeque::new(),
            weight: None,
            parts: 0,
            plain,
            aim,
            aims,
            n,
        }
    }

    pub(super) fn next_part(&mut self) -> PartSeed<'a> {
        self.parts += 1;
        PartSeed { n: self.n, part: self.parts - 1, clues: &self.aims.clues }
    }

    fn pattern_for(&self, id: FieldId) -> Option<Pattern> {
        match self.aim {
            Aim::Pattern(Pattern::Primes) if self.parts >= PARTS_WITH_PRIMES => None,
            Aim::Pattern(pattern) if self.is_filled[id] => Some(pattern),
            _ => None,
        }
    }

    fn rounds_of(&self, id: FieldId) -> usize {
        let format = self.plain.format;
        block_of(format, &format.fields[id]).map_or(1, |block| self.rounds[block])
    }

    fn extent(&self, id: FieldId) -> std::ops::RangeInclusive<i64> {
        let [low, high] = self.aims.roles.extents[id];
        low..=high
    }

    fn aimed_number(&mut self, id: FieldId, range: Range) -> Option<i64> {
        let role = self.aims.roles[id];
        let is_position = matches!(role, Role::Position | Role::From | Role::To);
        let is_on_graph = matches!(
            self.aim,
            Aim::Pattern(Pattern::Chain | Pattern::Stale | Pattern::Spfa | Pattern::Diamonds)
        );
        match (self.aim, role) {
            (Aim::Maximum, Role::From | Role::Source) => Some(range.low),
            (Aim::Maximum, _) => self.plain.format.fields[id].domain.is_numeric().then_some(range.high),
            (_, Role::Source) if is_on_graph => Some(range.low),
            (_, Role::Target) if is_on_graph => Some(range.high),
            (_, Role::Weight) if self.weight.is_some() => {
                self.weight.map(|weight| range.clamp(weight.into()))
            }
            (Aim::Pattern(Pattern::Antihash), _) if is_position => self.end_of_a_half(range),
            _ => {
                if self.queues[id].is_empty() {
                    self.refill(id, range);
                }
                let value = self.queues[id].pop_front()?;
                if range.contains(value) { Some(value) } else { self.replacement(id, range) }
            }
        }
    }

    /// A query has to pick the two halves of the word to see that they collide.
    fn end_of_a_half(&mut self, range: Range) -> Option<i64> {
        let half = Pattern::Antihash.best_len(usize::MAX)? as i64 / 2;
        let first = range.low.min(1);
        Some(range.clamp((first + self.plain.rng.pick(&[0, half - 1, half, 2 * half - 1])).into()))
    }

    /// For a field whose range has changed since its values were made, such as the second of `l r: 1..1e9 sorted`.
    fn replacement(&mut self, id: FieldId, range: Range) -> Option<i64> {
        let pattern = self.pattern_for(id).filter(|pattern| pattern.attack().is_none())?;
        pattern.numbers(range.low..=range.high, 1, self.next_part())?.pop()
    }

    /// Makes a field's values for all the rounds of its block, or the next point.
    fn refill(&mut self, id: FieldId, range: Range) -> Option<()> {
        let pattern = self.pattern_for(id)?;
        let rounds = self.rounds_of(id);
        match (pattern, self.aims.roles[id]) {
            (Pattern::Convex | Pattern::Collinear | Pattern::Circle, Role::X(second)) => {
                let [x, y] = self.next_point(pattern, [id, second], range)?;
                self.queues[id].push_back(x);
                self.queues[second] = [y].into();
            }
            (Pattern::Unions, _) => {
                let vertices = range.count().min(rounds as i128 + 1) as usize;
                let edges = pattern.edges(&GraphSpec {
                    vertices,
                    edges: rounds.min(vertices - 1),
                    weights: 1..=1,
                    is_connected: false,
                    is_directed: false,
                    is_two_way: false,
                })?;
                for end in 0..2 {
                    self.queues[id + end] =
                        edges.iter().map(|edge| range.low + edge.ends[end] as i64).collect();
                }
            }
            // One special number often needs an ordinary one beside it.
            (Pattern::Clues | Pattern::Powers | Pattern::Primes, _)
                if rounds == 1 && self.plain.rng.one_in(5) => {}
            _ => self.queues[id] = pattern.numbers(range.low..=range.high, rounds, self.next_part())?.into(),
        }
        Some(())
    }

    /// A round with three points or more is a figure of its own. Else all the rounds together are one.
    fn next_point(&mut self, pattern: Pattern, [x, y]: [FieldId; 2], xs: Range) -> Option<[i64; 2]> {
        if self.points.is_empty() {
            let format = self.plain.format;
            let each_round = self.aims.roles.points_in(format, block_of(format, &format.fields[x]));
            let count = if each_round > 2 { each_round } else { each_round * self.rounds_of(x) };
            self.points = pattern.points([xs.low..=xs.high, self.extent(y)], count, self.next_part())?.into();
        }
        self.points.pop_front()
    }

    fn aimed_list(&mut self, id: FieldId, frame: &Frame) -> Option<Vec<i64>> {
        let (len, values) = (frame.len(), frame.range.low..=frame.range.high);
        let letters = frame.field.domain.letters.as_ref();
        if self.aim == Aim::Maximum {
            if frame.field.numeral().is_some() {
                return Some(vec![9; len]);
            }
            return frame.field.domain.is_numeric().then(|| vec![frame.range.high; len]);
        }
        if self.queues[id].len() == len {
            return Some(std::mem::take(&mut self.queues[id]).into());
        }
        let pattern = self.pattern_for(id)?;
        let seed = self.next_part();
        match (pattern, self.aims.roles[id]) {
            (Pattern::Convex | Pattern::Collinear | Pattern::Circle, Role::X(second)) => {
                let points = pattern.points([values, self.extent(second)], len, seed)?;
                self.queues[second] = points.iter().map(|&[_, y]| y).collect();
                Some(points.iter().map(|&[x, _]| x).collect())
            }
            (Pattern::Convex | Pattern::Collinear | Pattern::Circle, _) => {
                Some(pattern.points([values.clone(), values], frame.rows, seed)?.concat())
            }
            // The sum is mostly another field's, and is planted later.
            (Pattern::Sums, _) if !self.plain.rng.one_in(3) => None,
            (Pattern::Words, _) => {
                let letters = letters?;
                let place =
                    |letter: u8| letters.iter().position(|&own| own == letter).map(|place| place as i64);
                pattern.text(letters, len, seed)?.into_iter().map(place).collect()
            }
            _ => pattern.numbers(values, len, seed),
        }
    }

    fn aimed_graph(&mut self, graph: &Graph, vertices: usize, count: usize) -> Option<()> {
        let Aim::Pattern(pattern) = self.aim else { return None };
        let format = self.plain.format;
        let is_own_weight = |&id: &FieldId| {
            let own =
                block_of(format, &format.fields[id]).and_then(|block| format.repeats[block].graph.as_ref());
            self.aims.roles[id] == Role::Weight && own.is_some_and(|own| std::ptr::eq(own, graph))
        };
        let edges = pattern.edges(&GraphSpec {
            vertices,
            edges: count,
            weights: (0..format.fields.len()).find(is_own_weight).map_or(1..=1, |id| self.extent(id)),
            is_connected: graph.rules.connected,
            is_directed: graph.rules.directed,
            is_two_way: graph.rules.is_two_way(),
        })?;
        self.plain.set_edges(graph, vertices, edges.iter().map(|edge| edge.ends).collect());
        self.weights = edges.iter().map(|edge| edge.weight).collect();
        Some(())
    }
}

impl Source for AimedDraw<'_> {
    const INVENTS: bool = true;

    /// The plain draw is asked in any case, since it bounds the work.
    fn number(&mut self, id: FieldId, range: Range, crowd: usize) -> Walked<i64> {
        let usual = self.plain.number(id, range, crowd)?;
        let field = &self.plain.format.fields[id];
        if self.plain.tries > 0 || matches!(field.form, Form::End) {
            return Ok(usual);
        }
        if !field.uses.size {
            return Ok(self.aimed_number(id, range).unwrap_or(usual));
        }
        let size = self.size(id, Range { high: range.clamp(self.plain.cap as i128), ..range }, usual);
        self.plain.greatest_size = self.plain.greatest_size.max(size.max(0) as usize);
        Ok(size)
    }

    fn list(&mut self, id: FieldId, frame: &Frame) -> Walked<Vec<i64>> {
        let may_aim = self.plain.tries == 0 && frame.len() > 0;
        let Some(mut cells) = may_aim.then(|| self.aimed_list(id, frame)).flatten() else {
            return self.plain.list(id, frame);
        };
        self.plain.spend(cells.len(), id)?;
        frame.enforce(&mut cells);
        Ok(cells)
    }

    fn branch(&mut self, lines: &[LineId]) -> Walked<LineId> {
        self.plain.branch(lines)
    }

    fn graph(&mut self, graph: &Graph, vertices: usize, count: usize) {
        if self.aimed_graph(graph, vertices, count).is_none() {
            self.plain.graph(graph, vertices, count);
        }
    }

    fn edges_ahead(&self) -> Option<&[[usize; 2]]> {
        self.plain.edges_ahead()
    }

    fn rounds(&mut self, repeat: RepeatId, count: usize) {
        let format = self.plain.format;
        self.rounds[repeat] = count;
        self.points.clear();
        for (field, queue) in format.fields.iter().zip(&mut self.queues) {
            if block_of(format, field) == Some(repeat) {
                queue.clear();
            }
        }
    }

    fn line(&mut self) {
        self.weight = self.weights.pop_front();
        self.plain.line();
    }

    fn wasted(&mut self, steps: usize) {
        self.plain.wasted(steps);
    }

    fn retry(&mut self, tries: usize) -> bool {
        self.plain.retry(tries)
    }
}
