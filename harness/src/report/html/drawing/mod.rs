//! Pictures of the trees, graphs, grids and point sets in a finding's input. One that would be unclear is left out.

mod geometry;
mod graph;
mod grid;
mod layout;
mod points;
mod sheet;

use generator::drawing::{Column, Drawing, Shape};

use super::markup::{Html, classed, scrolling};
use crate::model::diagnosis::TestPlace;

struct Picture {
    image: Html,
    /// What it shows, and how to read it.
    caption: String,
}

pub(super) fn drawings(drawings: &[Drawing], failing: Option<TestPlace>) -> Html {
    let figures: Vec<Html> = drawings.iter().filter_map(|drawing| figure(drawing, failing)).collect();
    if figures.is_empty() {
        return Html::default();
    }
    classed("div", "drawings", figures.into_iter().collect::<Html>())
}

fn figure(drawing: &Drawing, failing: Option<TestPlace>) -> Option<Html> {
    let Picture { image, caption } = match &drawing.shape {
        Shape::Graph(drawn) => graph::picture(drawn),
        Shape::Grid { name, rows } => grid::picture(name, rows),
        Shape::Points { x, y, others } => points::picture(x, y, others),
    }?;
    let caption = match drawing.test {
        Some([test, all]) if failing.is_some_and(|failing| [failing.number, failing.of] == [test, all]) => {
            format!("Test {test} of {all}, the first to fail. {caption}")
        }
        Some([test, all]) if all > 1 => format!("Test {test} of {all}. {caption}"),
        _ => caption,
    };
    Some(classed("figure", "drawing", [scrolling(&caption, image), classed("figcaption", "quiet", caption)]))
}

/// The values that one edge, vertex or point has.
fn values_at(columns: &[Column], place: usize) -> Vec<&str> {
    columns.iter().filter_map(|column| column.values.get(place)).map(String::as_str).collect()
}

fn names(columns: &[Column]) -> String {
    columns.iter().map(|column| column.name.as_str()).collect::<Vec<&str>>().join(", ")
}
