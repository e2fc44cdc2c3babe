//! The families of described inputs, and which of them matter to a description.

use crate::format::model::{Form, Format, Order};
use crate::{Family, Kind};

/// What a family does to the values of a list, or of one field from round to round.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Trend {
    Independent,
    Few,
    Equal,
    Rising,
    Falling,
    Extremes,
    Largest,
    Periodic,
    Palindrome,
}

/// The tree on which a family builds a graph.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Skeleton {
    Random,
    Path,
    Star,
    Caterpillar,
    Binary,
    Dense,
}

/// What a family does to the cells of a grid.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Terrain {
    Noise,
    Solid,
    Lattice,
    Blobs,
    Walls,
    Rings,
    Diagonal,
    Snake,
    Spiral,
    Comb,
    Maze,
}

/// The part of an input that a family shapes, and how.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Theme {
    Uniform,
    /// Each field draws a shape of its own.
    Mixed,
    Values(Trend),
    Edges(Skeleton),
    Cells(Terrain),
}

pub(in crate::format) struct Shape {
    pub(in crate::format) name: &'static str,
    about: &'static str,
    pub(super) theme: Theme,
}

const fn shape(name: &'static str, about: &'static str, theme: Theme) -> Shape {
    Shape { name, about, theme }
}

pub(super) const MIXED: &Shape = &SHAPES[1];

/// `mixed` picks from these by their number, so a new family goes into `aimed`.
pub(super) const SHAPES: &[Shape] = &[
    shape("uniform", "sizes drawn evenly, independent values", Theme::Uniform),
    shape("mixed", "another shape for each field", Theme::Mixed),
    shape("extremes", "values at and next to their bounds", Theme::Values(Trend::Extremes)),
    shape("largest", "values at or near their upper bounds", Theme::Values(Trend::Largest)),
    shape("few", "two or three different values", Theme::Values(Trend::Few)),
    shape("equal", "all values equal, or all but one", Theme::Values(Trend::Equal)),
    shape("sorted", "values in rising order", Theme::Values(Trend::Rising)),
    shape("reversed", "values in falling order", Theme::Values(Trend::Falling)),
    shape("periodic", "a short run of values, over and over", Theme::Values(Trend::Periodic)),
    shape("palindrome", "the same from both ends, or nearly", Theme::Values(Trend::Palindrome)),
    shape("path", "edges along one long path", Theme::Edges(Skeleton::Path)),
    shape("star", "edges around one vertex", Theme::Edges(Skeleton::Star)),
    shape("caterpillar", "a path with leaves on it", Theme::Edges(Skeleton::Caterpillar)),
    shape("binary", "a balanced binary tree", Theme::Edges(Skeleton::Binary)),
    shape("dense", "few vertices with many edges", Theme::Edges(Skeleton::Dense)),
    shape("noise", "independent cells of any density", Theme::Cells(Terrain::Noise)),
    shape("solid", "one kind of cell, with a few flaws", Theme::Cells(Terrain::Solid)),
    shape("lattice", "checkerboards and lattices", Theme::Cells(Terrain::Lattice)),
    shape("blobs", "rectangles and diamonds", Theme::Cells(Terrain::Blobs)),
    shape("walls", "walls with gaps and thin places", Theme::Cells(Terrain::Walls)),
    shape("rings", "rings around the centre", Theme::Cells(Terrain::Rings)),
    shape("diagonal", "diagonal bands and staircases", Theme::Cells(Terrain::Diagonal)),
    shape("snake", "a corridor that winds from side to side", Theme::Cells(Terrain::Snake)),
    shape("spiral", "a corridor that winds inwards", Theme::Cells(Terrain::Spiral)),
    shape("comb", "corridors that join only at one end", Theme::Cells(Terrain::Comb)),
    shape("maze", "a maze of corridors", Theme::Cells(Terrain::Maze)),
];

impl Shape {
    pub(in crate::format) fn family(&self) -> Family {
        Family::new(
            self.name,
            self.about,
            if self.theme == Theme::Uniform { Kind::Uniform } else { Kind::Shaped },
        )
    }
}

pub(in crate::format) fn shapes(format: &Format) -> Vec<&'static Shape> {
    SHAPES.iter().filter(|shape| matters(format, shape.theme)).collect()
}

fn matters(format: &Format, theme: Theme) -> bool {
    let mut graphs = format.repeats.iter().filter_map(|repeat| repeat.graph.as_ref());
    let mut lists = format.fields.iter().filter_map(|field| field.list());
    match theme {
        Theme::Uniform | Theme::Mixed => true,
        Theme::Edges(Skeleton::Dense) => graphs.any(|graph| !graph.rules.is_forest()),
        Theme::Edges(_) => graphs.next().is_some() || lists.any(|list| list.rules.parents),
        Theme::Cells(_) => lists.any(|list| list.rows.is_some() && !list.rules.distinct),
        Theme::Values(trend) => format.fields.iter().any(|field| {
            let is_numeric = field.domain.is_numeric();
            let is_repeated = !format.lines[field.line].within.is_empty();
            match (&field.form, trend) {
                (Form::Number, _) if field.uses.size => false,
                (Form::Number, Trend::Extremes | Trend::Largest) => is_numeric,
                (Form::Number, Trend::Periodic | Trend::Palindrome) => false,
                (Form::Number, _) => is_repeated,
                (Form::List(list), _) if list.rules.parents => false,
                (Form::List(_), Trend::Extremes | Trend::Largest) if field.numeral().is_some() => true,
                (Form::List(list), Trend::Extremes | Trend::Largest) => is_numeric && !list.rules.permutation,
                (Form::List(list), Trend::Few | Trend::Equal) => !list.rules.permutation,
                (Form::List(list), _) if list.rows.is_some() || list.rules.order != Order::Any => false,
                (Form::List(_), Trend::Rising | Trend::Falling) => true,
                (Form::List(list), _) => !list.rules.distinct,
                _ => false,
            }
        }),
    }
}
