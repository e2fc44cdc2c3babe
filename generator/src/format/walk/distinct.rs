//! Keeps the rounds of a repeat distinct. One that was there before is moved to a free place nearby.
//!
//! How near adapts to how crowded the places are, so all of them can be filled at a cost of n log n.

use std::collections::HashSet;

use super::{Checkpoint, Fault, ITEM_COST, Source, Walk, Walked};
use crate::format::edit::Mender;
use crate::format::lists::Frame;
use crate::format::model::{FieldId, Form, Format, Key, LineId, Repeat, RepeatId};
use crate::format::parsed::{Item, Range};
use crate::format::rules::MAX_STEPS;
use crate::rng::Rng;

/// How long a free place is looked for.
struct Patience {
    /// For each earlier round. The last free place is missed once in e to this power.
    per_round: usize,
    /// Lets the spread grow even in the second round.
    spare: usize,
}

const WITH_FIXED_COUNT: Patience = Patience { per_round: 20, spare: 400 };
/// Giving up costs only a round or two then, and is common: many small tests may each run out of places.
const WITH_FREE_COUNT: Patience = Patience { per_round: 6, spare: 30 };
/// A spread of so many bits covers any range.
const MAX_SPREAD: u32 = 64;
/// From this spread on, lengths and kinds of line change too.
const SPREAD_OF_SHAPES: u32 = 4;

/// The rounds of one run so far.
pub(super) struct Seen {
    /// For each of the repeat's keys, its values in those rounds.
    keys: Vec<HashSet<Vec<i64>>>,
    count: usize,
    done: usize,
    /// A value moves by up to two to this power.
    spread: u32,
    rng: Option<Rng>,
}

impl Seen {
    pub(super) fn new(repeat: &Repeat, count: usize) -> Self {
        Self { keys: vec![HashSet::new(); repeat.keys.len()], count, done: 0, spread: 0, rng: None }
    }

    /// Adds a round, unless one of its keys was there before. That one is returned.
    fn add<'a>(&mut self, keys: &'a [Key], round: &[Item]) -> Option<&'a Key> {
        let values: Vec<Vec<i64>> = keys.iter().map(|key| values_of(key, round)).collect();
        let clash = self.keys.iter().zip(&values).position(|(seen, values)| seen.contains(values));
        if clash.is_none() {
            self.done += 1;
            for ((seen, key), values) in self.keys.iter_mut().zip(keys).zip(values) {
                // The key may be in another kind of line than this round's.
                if key.is_whole || !values.is_empty() {
                    seen.insert(values);
                }
            }
        }
        clash.map(|index| &keys[index])
    }
}

/// Each item starts with its field and its length, so that different rounds never give the same values.
fn values_of(key: &Key, round: &[Item]) -> Vec<i64> {
    let mut values = Vec::new();
    for item in round {
        match (item, item.field()) {
            (_, Some((id, _))) if key.fields.contains(&id) => {
                values.push(((item.values().len() as i64) << 16) + id as i64);
                values.extend(item.values());
            }
            (&Item::Branch(line), _) if key.is_whole => values.push(-1 - line as i64),
            _ => {}
        }
    }
    values
}

/// What became of a round.
#[derive(PartialEq, Eq)]
pub(super) enum Round {
    Taken,
    /// No place was left for it, so it is gone, and the count has fallen to the rounds before it.
    Dropped,
}

/// A round that repeats an earlier one.
struct Clash<'a> {
    key: &'a Key,
    start: Checkpoint,
    /// As they were at its start.
    sums: Vec<i128>,
}

impl<S: Source> Walk<'_, S> {
    pub(super) fn distinct_round(&mut self, repeat: &Repeat, seen: &mut Seen) -> Walked<Round> {
        let (start, sums) = (self.checkpoint(), self.state.sums.clone());
        self.block(&repeat.body)?;
        let Some(key) = seen.add(&repeat.keys, &self.state.parsed.items[start.items..]) else {
            return Ok(Round::Taken);
        };
        let fault = Fault::new(key.at, key.breach.clone());
        if !S::ADAPTS {
            return Err(fault);
        }
        let lower_count = self.count_for(repeat, seen.done);
        let patience = if lower_count.is_some() { WITH_FREE_COUNT } else { WITH_FIXED_COUNT };
        let clash = Clash { key, start, sums };
        if self.move_round(repeat, seen, &clash, patience.per_round * seen.done + patience.spare) {
            return Ok(Round::Taken);
        }
        let Some((field, count)) = lower_count else { return Err(fault) };
        self.undo(&clash);
        self.state.parsed.items.pop();
        self.state.parsed.items[self.state.places.latest[field]].values_mut()[0] = count;
        self.state.values[field] = count.into();
        self.state.built = Some(fault);
        Ok(Round::Dropped)
    }

    /// The field and the value that give a repeat so many rounds, if its bounds allow that.
    fn count_for(&self, repeat: &Repeat, rounds: usize) -> Option<(FieldId, i64)> {
        let line = repeat.count.linear().filter(|line| line.factor == 1 && repeat.graph.is_none())?;
        let item = self.state.parsed.items.get(self.state.places.latest[line.field])?;
        let (id, range) = item.field().filter(|&(id, _)| id == line.field)?;
        let count = rounds as i64 - line.offset;
        range.contains(count).then_some((id, count))
    }

    fn undo(&mut self, clash: &Clash) {
        self.roll_back(clash.start);
        self.state.sums.copy_from_slice(&clash.sums);
    }

    /// Walks the latest round again with its key moved, until it is new.
    fn move_round(&mut self, repeat: &Repeat, seen: &mut Seen, clash: &Clash, most_tries: usize) -> bool {
        let (format, crowd, start) = (self.format, self.state.crowd, clash.start);
        let mut key = clash.key;
        let mut round = self.state.parsed.items[start.items..].to_vec();
        let cost = self.state.parsed.cells - start.cells + ITEM_COST;
        let mut rng = seen.rng.take().unwrap_or_else(|| {
            let first = values_of(key, &round).into_iter().fold(0, i64::wrapping_add);
            Rng::keyed([first as u64, start.bytes as u64, seen.count as u64])
        });
        for tries in 1..=most_tries {
            self.state.steps += cost;
            if self.state.steps > MAX_STEPS {
                break;
            }
            self.undo(clash);
            let mender = Mender::completing(&round);
            let mut mover =
                Mover { format, mender, key, spread: seen.spread, count: seen.count, rng: &mut rng };
            let walked = Walk { format, source: &mut mover, state: self.state }.block(&repeat.body);
            self.state.crowd = crowd;
            let moved = &self.state.parsed.items[start.items..];
            match walked.map(|()| seen.add(&repeat.keys, moved)) {
                Ok(None) => {
                    seen.spread = seen.spread.saturating_sub(1);
                    seen.rng = Some(rng);
                    return true;
                }
                // This key may be free now, so the other one moves from here.
                Ok(Some(other)) if !std::ptr::eq(other, key) => {
                    key = other;
                    round = moved.to_vec();
                }
                _ => {}
            }
            if tries % 2 == 0 {
                seen.spread = (seen.spread + 1).min(MAX_SPREAD);
            }
        }
        false
    }
}

/// Gives the values of a round again, with those of a key moved at random.
struct Mover<'a> {
    format: &'a Format,
    mender: Mender<'a>,
    key: &'a Key,
    spread: u32,
    /// Of the rounds.
    count: usize,
    rng: &'a mut Rng,
}

impl Mover<'_> {
    fn near(&mut self, value: i64, reach: i128, range: Range) -> i64 {
        let [low, high] = [-reach, reach].map(|offset| range.clamp(i128::from(value) + offset));
        range.clamp(i128::from(low) + i128::from(self.rng.word()) % Range { low, high }.count())
    }

    fn changes_shape(&mut self) -> bool {
        self.spread >= SPREAD_OF_SHAPES && self.rng.one_in(2)
    }
}

impl Source for Mover<'_> {
    fn number(&mut self, id: FieldId, range: Range, crowd: usize) -> Walked<i64> {
        let value = self.mender.number(id, range, crowd)?;
        let field = &self.format.fields[id];
        if !self.key.fields.contains(&id) || matches!(field.form, Form::End) {
            return Ok(value);
        }
        if !field.uses.size {
            return Ok(self.near(value, 1 << self.spread, range));
        }
        if !self.changes_shape() {
            return Ok(value);
        }
        // SIZE is not known here, but the count is within it, and leaves a size room for every round.
        let high = range.clamp(i128::from(value).max(i128::from(range.low) + self.count as i128 - 1));
        let reach = if field.uses.length { self.spread / 2 - 1 } else { 1 << self.spread.min(30) };
        Ok(self.near(value, reach.into(), Range { high, ..range }))
    }

    fn list(&mut self, id: FieldId, frame: &Frame) -> Walked<Vec<i64>> {
        let mut cells = self.mender.list(id, frame)?;
        if self.key.fields.contains(&id) && !cells.is_empty() {
            for _ in 0..=self.spread {
                let (at, other) = (self.rng.below(cells.len()), self.rng.below(cells.len()));
                if (frame.rules.distinct || !frame.quotas.is_empty()) && self.rng.one_in(2) {
                    cells.swap(at, other);
                } else {
                    cells[at] = self.near(cells[at], 1 << self.spread, frame.range);
                }
            }
            frame.enforce(&mut cells);
        }
        Ok(cells)
    }

    fn branch(&mut self, lines: &[LineId]) -> Walked<LineId> {
        let line = self.mender.branch(lines)?;
        let has_key = self.format.lines[line].fields.iter().any(|id| self.key.fields.contains(id));
        Ok(if has_key && self.changes_shape() { self.rng.pick(lines) } else { line })
    }

    fn round(&mut self, repeat: RepeatId) -> Walked<()> {
        self.mender.round(repeat)
    }

    fn done(&mut self, repeat: RepeatId) {
        self.mender.done(repeat);
    }
}
