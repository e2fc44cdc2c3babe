//! A grid as a table with numbered rows and columns, coloured by value.

use std::collections::BTreeSet;

use super::Picture;
use crate::report::html::markup::{Html, classed, element, tag};
use crate::report::html::plot::hue;

/// More colours than this cannot be told apart.
const MOST_COLOURS: usize = 8;
/// What usually stands for nothing, and so has no colour.
const BLANKS: [&str; 2] = [".", "0"];

pub(super) fn picture(name: &str, rows: &[String]) -> Option<Picture> {
    let rows: Vec<Vec<&str>> = rows.iter().map(|row| row.split(' ').collect()).collect();
    let columns = rows.first()?.len();
    let values: BTreeSet<&str> =
        rows.iter().flatten().copied().filter(|value| !BLANKS.contains(value)).collect();
    let cell = |&value: &&str| match values.iter().position(|&known| known == value) {
        Some(place) if values.len() <= MOST_COLOURS => {
            element("td", &[("class", "tinted"), ("style", &hue(place))], value)
        }
        _ => tag("td", value),
    };
    let numbers: Html = (1..=columns).map(|column| tag("th", column.to_string())).collect();
    let lines = rows.iter().zip(1..).map(|(row, number): (_, usize)| {
        tag("tr", [tag("th", number.to_string()), row.iter().map(cell).collect()])
    });
    let image = classed("table", "cells", [tag("tr", [tag("th", ""), numbers]), lines.collect()]);
    Some(Picture { image, caption: format!("{name}: {} x {columns}, counted from 1.", rows.len()) })
}
