//! The page of an audit: the table of solutions, and then the findings that are news.

use std::collections::HashMap;

use super::markup::{Html, classed, table, tag};
use super::runs::{colour, finding};
use crate::model::error::AnyError;
use crate::model::summary::Summary;
use crate::report::audit::{HEADS, Row, conclusions, news, rows};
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
    let row = |row: &Row| -> Html {
        let class = if row.solution.as_declared { "words" } else { "words bad" };
        row.cells(folder).into_iter().map(|cell| classed("td", class, cell)).collect()
    };
    let solutions = table(HEADS.map(str::to_owned), rows(summary).iter().map(row));
    let mut body = vec![
        classed("section", "standing", top),
        tag("h2", "Solutions"),
        classed("section", "solutions", solutions),
    ];
    let news = news(summary);
    if !news.is_empty() {
        body.push(tag("h2", "Surprises, and what the tests miss"));
        body.extend(news.into_iter().map(|found| finding(summary, inputs, found)));
    }
    super::page(&format!("Audit of {folder}"), body)
}
