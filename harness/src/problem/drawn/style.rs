//! How the values of one site are drawn. A site is one place in the validator that reads.

use generator::Load;
use serde::{Deserialize, Serialize};

use super::dice::Dice;

/// Stands for a site, by its line and the name of its value.
pub(crate) type Key = u64;

/// `banrye_order.h` has the same variants in the same order. For a text, a shape arranges its letters.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) enum Shape {
    /// The nearest to 0, or the shortest text.
    Least,
    Greatest,
    Uniform,
    /// Of every magnitude.
    Scattered,
    Equal,
    /// The two ends of the window.
    Ends,
    /// Mostly one value.
    Skewed,
    Rising,
    Falling,
    StrictlyRising,
    StrictlyFalling,
    Distinct,
    /// Counts up from 0, 1 or 2.
    Serial,
    /// An earlier place in the list.
    Parent,
    /// Above the number before it.
    Above,
    Below,
    /// Any but the number before it.
    Other,
    /// After a `Distinct` number, it makes the pairs distinct.
    Row,
    /// An end of an edge of a simple graph, whose first edges are a spanning tree.
    Edge,
    /// The same, with the lower end first, or last if the anchor is high.
    OrderedEdge,
    /// The bound divided by the last count, so that the sum keeps to the bound.
    Share,
    /// Some letters stand exactly once in a list of texts.
    Marked,
    /// Balanced brackets.
    Nested,
}

/// The centre of the window that values are drawn from. A text is of any length, a short one or the longest.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) enum Anchor {
    Zero,
    Low,
    High,
}

/// What follows a site's given values.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) enum Tail {
    /// Values in its style.
    Fresh,
    /// The given ones again, in order.
    Cycle,
    /// The given ones again, in any order that keeps rows whole.
    Resample,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Style {
    pub(super) shape: Shape,
    pub(super) anchor: Anchor,
    /// How far a value may be from the anchor. A text has one more kind of letter than this.
    pub(super) width: u64,
    /// A bound on a count or a length, below the seed's SIZE.
    pub(super) limit: Option<u64>,
    /// The site whose last value is this text's length, or this number's bound.
    pub(super) link: Option<Key>,
    pub(super) seed: u64,
    pub(super) tail: Tail,
    /// A pattern for a text that the validator takes apart itself.
    pub(super) form: String,
}

pub(super) const WHOLE_RANGE: u64 = u64::MAX;
/// Among so many neighbours of a bound there is a multiple of a small number, and often a prime.
const NEAR_THE_BOUND: u64 = 12;

const VALUE_SHAPES: &[(Shape, usize)] = &[
    (Shape::Uniform, 14),
    (Shape::Scattered, 3),
    (Shape::Ends, 2),
    (Shape::Skewed, 2),
    (Shape::Distinct, 2),
    (Shape::Equal, 1),
    (Shape::Greatest, 1),
    (Shape::Rising, 1),
    (Shape::Falling, 1),
];

/// For a number that has failed a condition.
const MENDING_SHAPES: &[(Shape, usize)] = &[
    (Shape::Distinct, 6),
    (Shape::Above, 5),
    (Shape::Below, 3),
    (Shape::Other, 3),
    (Shape::StrictlyRising, 3),
    (Shape::Rising, 2),
    (Shape::Serial, 2),
    (Shape::Parent, 2),
    (Shape::StrictlyFalling, 1),
    (Shape::Falling, 1),
    (Shape::Share, 1),
    (Shape::Least, 1),
];

const TEXT_SHAPES: &[(Shape, usize)] = &[
    (Shape::Uniform, 12),
    (Shape::Skewed, 4),
    (Shape::Equal, 1),
    (Shape::Ends, 1),
    (Shape::Rising, 1),
    (Shape::Falling, 1),
    (Shape::Serial, 1),
    (Shape::Distinct, 1),
];

const MENDING_TEXT_SHAPES: &[(Shape, usize)] =
    &[(Shape::Marked, 6), (Shape::Uniform, 3), (Shape::Distinct, 2), (Shape::Nested, 2), (Shape::Least, 1)];

impl Style {
    pub(super) fn new(shape: Shape, anchor: Anchor, width: u64) -> Self {
        Self {
            shape,
            anchor,
            width,
            limit: None,
            link: None,
            seed: 0,
            tail: Tail::Fresh,
            form: String::new(),
        }
    }

    pub(super) fn seeded(self, dice: &mut Dice) -> Self {
        Self { seed: dice.word(), ..self }
    }

    /// Small ranges give ties and are within a brute force's reach, and whole ones give overflows.
    pub(super) fn of_value(dice: &mut Dice, size: u32) -> Self {
        let size = u64::from(size);
        let any = dice.scattered(u64::from(u32::MAX));
        let widths =
            [(1, 1), (2, 2), (4, 2), (size, 2), (2 * size + 8, 4), (100, 2), (any, 2), (WHOLE_RANGE, 6)];
        let anchor = dice.weighted(&[(Anchor::Zero, 12), (Anchor::High, 2), (Anchor::Low, 1)]);
        Self::new(dice.weighted(VALUE_SHAPES), anchor, dice.weighted(&widths)).seeded(dice)
    }

    pub(super) fn mending_value(dice: &mut Dice, size: u32) -> Self {
        let mut style = Self::of_value(dice, size);
        if !dice.one_in(3) {
            style.shape = dice.weighted(MENDING_SHAPES);
            style.width = dice.weighted(&[(WHOLE_RANGE, 4), (style.width, 3), (0, 1)]);
        }
        style
    }

    pub(super) fn of_count(dice: &mut Dice, load: Load) -> Self {
        let shape = match load {
            Load::Heavy => Shape::Greatest,
            Load::Light => Shape::Scattered,
            Load::Free => dice.weighted(&[(Shape::Uniform, 3), (Shape::Greatest, 2)]),
        };
        Self::new(shape, Anchor::High, WHOLE_RANGE).seeded(dice)
    }

    /// A heavy case stays near its bounds.
    pub(super) fn mending_count(dice: &mut Dice, load: Load) -> Self {
        let usual = Self::of_count(dice, load);
        let width = if load == Load::Heavy || dice.one_in(2) { dice.below(2) as u64 } else { WHOLE_RANGE };
        let (shape, width) = dice.weighted(&[
            ((usual.shape, usual.width), 3),
            ((Shape::Uniform, NEAR_THE_BOUND), 3),
            ((Shape::Equal, NEAR_THE_BOUND), 1),
            ((Shape::Below, width), 2),
            ((Shape::Above, width), 1),
            ((Shape::Share, width), 1),
        ]);
        Self { shape, width, ..usual }
    }

    /// It also serves for the question whether the input ends, with the number of rounds as the length.
    pub(super) fn of_text(dice: &mut Dice, load: Load) -> Self {
        let anchor = match load {
            Load::Heavy => Anchor::High,
            Load::Light => Anchor::Low,
            Load::Free => dice.weighted(&[(Anchor::Zero, 3), (Anchor::High, 1)]),
        };
        let width = dice.weighted(&[(1, 2), (2, 2), (4, 1), (WHOLE_RANGE, 6)]);
        Self::new(dice.weighted(TEXT_SHAPES), anchor, width).seeded(dice)
    }

    pub(super) fn mending_text(dice: &mut Dice, load: Load) -> Self {
        let mut style = Self::of_text(dice, load);
        if dice.one_in(2) {
            style.shape = dice.weighted(MENDING_TEXT_SHAPES);
        }
        style
    }
}
