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

/// For each earlier round. The last free place is then missed once in e^20 times.
const TRIES_PER_ROUND: usize = 20;
/// Lets the spread grow to its full width even in the second round.
const SPARE_TRIES: usize = 400;
/// A spread of so many bits covers any range.
const MAX_SPREAD: u32 = 64;
/// From this spread on, lengths and kinds of line change too.
const SPREAD_OF_SHAPES: u32 = 4;
/// Where the places run out after so many rounds, a lower SIZE is worth trying.
const MANY_ROUNDS: usize = 16;

/// The rounds of one run so far.
pub(super) struct Seen {
    /// For each of the repeat's keys, its values in those rounds.
    keys: Vec<HashSet<Vec<i64>>>,
    count: usize,
    /// A value moves by up to two to this power.
    spread: u32,
    rng: Option<Rng>,
}

impl Seen {
    pub(super) fn new(repeat: &Repeat, count: usize) -> Self {
        Self { keys: vec![HashSet::new(); repeat.keys.len()], count, spread: 0, rng: None }
    }

    /// Adds a round, unless one of its keys was there before. That one is returned.
    fn add<'a>(&mut self, keys: &'a [Key], round: &[Item]) -> Option<&'a Key> {
        let values: Vec<Vec<i64>> = keys.iter().map(|key| values_of(key, round)).collect();
        let clash = self.keys.iter().zip(&values).position(|(seen, values)| seen.contains(values));
        if clash.is_none() {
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

impl<S: Source> Walk<'_, S> {
    pub(super) fn distinct_round(&mut self, repeat: &Repeat, seen: &mut Seen) -> Walked<()> {
        let (start, sums) = (self.checkpoint(), self.state.sums.clone());
        self.block(&repeat.body)?;
        let Some(key) = seen.add(&repeat.keys, &self.state.parsed.items[start.items..]) else {
            return Ok(());
        };
        if S::ADAPTS && self.move_round(repeat, seen, key, (start, &sums)) {
            return Ok(());
        }
        Err(Fault { too_large: seen.keys[0].len() > MANY_ROUNDS, ..Fault::new(key.at, key.breach.clone()) })
    }

    /// Walks the latest round again with its key moved, until it is new. `before` is the state at its start.
    fn move_round<'a>(
        &mut self,
        repeat: &'a Repeat,
        seen: &mut Seen,
        key: &'a Key,
        before: (Checkpoint, &[i128]),
    ) -> bool {
        let (start, sums) = before;
        let mut round = self.state.parsed.items[start.items..].to_vec();
        let cost = self.state.parsed.cells - start.cells + ITEM_COST;
        let (crowd, mut key) = (self.state.crowd, key);
        let mut rng = seen.rng.take().unwrap_or_else(|| {
            let first = values_of(key, &round).into_iter().fold(0, i64::wrapping_add);
            Rng::keyed([first as u64, start.bytes as u64, seen.count as u64])
        });
        for tries in 1..=TRIES_PER_ROUND * seen.keys[0].len() + SPARE_TRIES {
            self.state.steps += cost;
            if self.state.steps > MAX_STEPS {
                break;
            }
            self.roll_back(start);
            self.state.sums.copy_from_slice(sums);
            self.state.crowd = crowd;
            let format = self.format;
            let mender = Mender::completing(&round);
            let mut mover =
                Mover { format, mender, key, spread: seen.spread, count: seen.count, rng: &mut rng };
            if (Walk { format, source: &mut mover, state: self.state }).block(&repeat.body).is_ok() {
                let moved = &self.state.parsed.items[start.items..];
                match seen.add(&repeat.keys, moved) {
                    None => {
                        seen.spread = seen.spread.saturating_sub(1);
                        seen.rng = Some(rng);
                        return true;
                    }
                    // This key may be free now, so the other one moves from here.
                    Some(other) if !std::ptr::eq(other, key) => {
                        key = other;
                        round = moved.to_vec();
                    }
                    Some(_) => {}
                }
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
