//! The last words of `audit`: what is news, and then the table of solutions.

use std::collections::HashMap;

use super::account::{cautions, extent, warning};
use super::coverage::coverage;
use super::{finding, safe};
use crate::model::error::AnyError;
use crate::model::summary::Summary;
use crate::report::audit::{HEADS, conclusions, news, rows};
use crate::report::standing::Standing;
use crate::report::{BAD, LABEL};

/// `inputs` are the findings', by name. `folder` is the package's.
pub(crate) fn audit(
    summary: &Summary,
    error: Option<&AnyError>,
    inputs: &HashMap<String, Vec<u8>>,
    folder: &str,
) -> String {
    let mut text = String::new();
    for found in news(summary) {
        text += &format!("\n{}", finding(found, inputs.get(&found.name).map_or(&[], Vec::as_slice)));
    }
    text += &format!("\n{}\n", table(summary, folder));
    let conclusions = conclusions(summary);
    let standing = Standing::of_audit(summary, error);
    text +=
        &format!("{standing}: {}, after {}; run seed {}\n", conclusions[0], extent(summary), summary.seed);
    text.extend(conclusions[1..].iter().chain(&coverage(summary)).map(|line| format!("  {}\n", safe(line))));
    text.extend(cautions(summary).iter().map(|caution| warning(caution)));
    text
}

/// A mark says what colour does, for a terminal without it.
fn table(summary: &Summary, folder: &str) -> String {
    let rows = rows(summary);
    let cells: Vec<[String; 4]> = rows.iter().map(|row| row.cells(folder).map(|cell| safe(&cell))).collect();
    let heads = HEADS.map(str::to_owned);
    let width = |column: usize| {
        cells.iter().chain([&heads]).map(|row| row[column].chars().count()).max().unwrap_or(0)
    };
    let line = |row: &[String; 4]| {
        let padded = row.iter().enumerate().map(|(column, cell)| format!("{cell:0$}  ", width(column)));
        padded.collect::<String>().trim_end().to_owned()
    };
    let mut text = format!("  {LABEL}{}{LABEL:#}\n", line(&heads));
    for (row, cells) in rows.iter().zip(&cells) {
        if row.solution.as_declared {
            text += &format!("  {}\n", line(cells));
        } else {
            text += &format!("{BAD}! {}{BAD:#}\n", line(cells));
        }
    }
    text
}
