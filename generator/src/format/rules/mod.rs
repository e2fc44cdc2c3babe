//! The conditions that are built, not waited for: on elements, on exact sums, and on what can be reached.
//!
//! The walk checks each rule as soon as its values are known. Where the source adapts, a broken rule edits
//! those values, and the walk starts over with them, so only an input that passes untouched comes out.

mod chains;
mod elements;
mod reach;
mod scene;
mod sums;
mod tallies;
mod ways;

pub(super) use self::scene::{MAX_STEPS, Places, Scene};
use super::expr::{Element, Expr};
use super::model::{FieldId, Place, RepeatId};

pub(super) struct Rule {
    pub(super) demand: Demand,
    pub(super) text: String,
    pub(super) at: Place,
}

pub(super) enum Demand {
    Holds(Holds),
    Tally(Tally),
    Sum(Sum),
    Reach(Reach),
    Way(Way),
}

/// A condition, for every value of its indices.
pub(super) struct Holds {
    /// The outermost first.
    pub(super) indices: Vec<Index>,
    pub(super) condition: Expr,
}

/// A condition, for so many values of its indices.
pub(super) struct Tally {
    pub(super) of: Holds,
    pub(super) least: Option<Expr>,
    pub(super) most: Option<Expr>,
}

pub(super) struct Index {
    pub(super) field: FieldId,
    pub(super) low: Expr,
    pub(super) high: Expr,
}

/// All the values of a list, or of a number over the rounds of a repeat, add up to `total`.
pub(super) struct Sum {
    pub(super) terms: FieldId,
    pub(super) over: Option<RepeatId>,
    pub(super) total: Expr,
}

/// One vertex of a graph reaches another, or all of them.
pub(super) struct Reach {
    pub(super) graph: RepeatId,
    pub(super) from: Expr,
    pub(super) to: Option<Expr>,
}

/// Steps to the side lead from one cell of a grid to others, over cells of the values in `through`.
pub(super) struct Way {
    pub(super) grid: FieldId,
    pub(super) from: Spot,
    pub(super) to: Spot,
    pub(super) through: Vec<i64>,
}

pub(super) enum Spot {
    /// The cells of this value.
    Value(i64),
    At(Element),
}

impl Rule {
    /// Why the rule does not hold, if it does not.
    pub(super) fn breach(&self, scene: &mut Scene) -> Option<String> {
        let detail = match &self.demand {
            Demand::Holds(holds) => holds.breach(scene),
            Demand::Tally(tally) => tally.breach(scene),
            Demand::Sum(sum) => sum.breach(scene),
            Demand::Reach(reach) => reach.breach(scene),
            Demand::Way(way) => way.breach(scene),
        }?;
        Some(format!("the condition `{}` does not hold{detail}", self.text))
    }

    /// Edits the values so that the rule holds. Nothing, if it found no way.
    pub(super) fn build(&self, scene: &mut Scene) -> Option<()> {
        match &self.demand {
            Demand::Holds(holds) => holds.build(scene),
            Demand::Tally(tally) => tally.build(scene),
            Demand::Sum(sum) => sum.build(scene),
            Demand::Reach(reach) => reach.build(scene),
            Demand::Way(way) => way.build(scene),
        }
    }
}
