//! What a walk asks of the source of its values, and how it stops.

use super::{MAX_BYTES, MAX_COST};
use crate::format::lists::Frame;
use crate::format::model::{FieldId, Graph, LineId, Place, RepeatId};
use crate::format::parsed::Range;

/// Why a walk stopped.
#[derive(Default)]
pub(in crate::format) struct Fault {
    /// In the description.
    pub(in crate::format) at: Place,
    pub(in crate::format) cause: String,
    /// The index of the value at fault, where it is in a list.
    pub(in crate::format) cell: Option<usize>,
    pub(in crate::format) too_large: bool,
}

impl Fault {
    pub(in crate::format) fn new(at: Place, cause: impl Into<String>) -> Self {
        Self { at, cause: cause.into(), ..Self::default() }
    }

    pub(super) fn broken(at: Place, condition: &str) -> Self {
        Self::new(at, format!("the condition `{condition}` does not hold"))
    }

    pub(super) fn too_large(at: Place) -> Self {
        let (values, megabytes) = (MAX_COST / 1_000_000, MAX_BYTES >> 20);
        let cause = format!("the input is over the limit of {values} million values or {megabytes} MB");
        Self { too_large: true, ..Self::new(at, cause) }
    }
}

pub(in crate::format) type Walked<T> = Result<T, Fault>;

/// Where values come from. The walk checks whatever a source gives.
pub(in crate::format) trait Source {
    /// Whether the source can adapt a value to the range that it is offered. A broken rule then edits its values.
    const ADAPTS: bool = true;
    /// Whether the source makes values up, and so has to leave later rounds their share of a sum.
    const INVENTS: bool = false;

    /// `range` is never empty. `crowd` is about how often the field is still to come.
    fn number(&mut self, field: FieldId, range: Range, crowd: usize) -> Walked<i64>;

    /// Exactly `frame.len()` values, row by row.
    fn list(&mut self, field: FieldId, frame: &Frame) -> Walked<Vec<i64>>;

    fn word(&mut self, _field: FieldId) -> Walked<()> {
        Ok(())
    }

    fn branch(&mut self, lines: &[LineId]) -> Walked<LineId>;

    /// Announces edges that can exist.
    fn graph(&mut self, _graph: &Graph, _vertices: usize, _edges: usize) {}

    /// The edges that it will give for the graph that was just announced, if it knows them. Vertices count from 0.
    fn edges_ahead(&self) -> Option<&[[usize; 2]]> {
        None
    }

    /// Announces how many rounds a repeat has.
    fn rounds(&mut self, _repeat: RepeatId, _count: usize) {}

    /// Whether a round follows after `done` of them. Only a reader does not know the count of an open repeat.
    fn has_round(&mut self, _repeat: RepeatId, done: usize, count: usize) -> bool {
        done < count
    }

    fn round(&mut self, _repeat: RepeatId) -> Walked<()> {
        Ok(())
    }

    fn done(&mut self, _repeat: RepeatId) {}

    /// Announces the line that ends an open repeat.
    fn sentinel(&mut self, _sentinel: &str, _at: Place) -> Walked<()> {
        Ok(())
    }

    /// Announces the text of a field in each round, which later fields quote.
    fn names(&mut self, _field: FieldId, _names: &[Vec<u8>]) {}

    /// Announces that the next fields are asked for out of turn, with the place of each on its line.
    fn places(&mut self, _places: &[usize]) {}

    /// Announces the steps that went into rules, before the walk stops at one of them.
    fn wasted(&mut self, _steps: usize) {}

    /// Announces a line's first try.
    fn line(&mut self) {}

    /// Whether to take the line again, after so many tries of it have failed.
    fn retry(&mut self, _tries: usize) -> bool {
        false
    }
}
