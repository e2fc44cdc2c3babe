//! The page of an audit: the table of solutions, and then the findings that are news.

use std::collections::HashMap;

use super::finding::finding;
use super::input::Inputs;
use super::markup::{Html, classed, link, stacking_table, tag};
use super::runs::colour;
use crate::model::error::AnyError;
use crate::model::finding::Finding;
use crate::model::summary::Summary;
use crate::report::audit::{HEADS, Row, conclusions, news, rows, says_all_about};
use crate::report::standing::Standing;
use crate::report::text;

/// `inputs` are the findings', by name. `folder` is the package's.
pub(crate) fn page(
    summary: &Summary,
    error: Option<&AnyError>,
    inputs: &HashMap<String, Vec<u8>>,
    folder: &str,
) -> String {
    let standing = Standing::of_audit(summary, error);
    let conclusions = conclusions(summary);
    let facts =
        conclusions[1..].iter().cloned().chain([text::extent(summary)]).chain(text::coverage(summary));
    let top = [
        classed("h3", colour(standing), format!("{}: {}", standing.word(), conclusions[0])),
        error.iter().map(|error| classed("pre", "error", format!("error: {error}"))).collect(),
        text::cautions(summary).into_iter().map(|caution| classed("p", "caution", caution)).collect(),
        facts.map(|fact| classed("p", "quiet", fact)).collect(),
    ];
    let news = news(summary);
    let solutions = stacking_table(HEADS, rows(summary).iter().map(|row| cells(row, &news, folder)));
    let mut body = vec![
        classed("section", "standing", top),
        tag("h2", "Solutions"),
        classed("section", "solutions", solutions),
    ];
    if !news.is_empty() {
        body.push(tag("h2", "Surprises, and what the tests miss"));
        let mut inputs = Inputs::new(inputs);
        body.extend(news.iter().enumerate().map(|(place, found)| finding(found, &id(place), &mut inputs)));
    }
    super::page(&format!("Audit of {folder}"), body)
}

fn id(place: usize) -> String {
    format!("finding-{}", place + 1)
}

/// The input's name links to its finding, if that is among the `news`.
fn cells(row: &Row, news: &[&Finding], folder: &str) -> [Html; 4] {
    let [solution, declared, seen, input] = row.cells(folder);
    let class = if row.solution.as_declared { "" } else { "bad" };
    let place = row.finding.and_then(|own| news.iter().position(|known| says_all_about(known, own)));
    let input = match place {
        Some(place) => link(&id(place), input),
        None => input.into(),
    };
    [classed("span", class, solution), declared.into(), classed("span", class, seen), input]
}
