//! Findings and summaries as text for a terminal, and the layout that they share.

mod account;
mod finding;
pub(crate) mod listing;
mod runs;

pub(crate) use account::{NextStep, account, account_of_shrinking};
pub(super) use account::{cautions, coverage, extent};
pub(crate) use finding::finding;
pub(super) use finding::{finding_line, headline, size_line};
pub(crate) use runs::runs;

use super::LABEL;
use crate::model::show;

pub(super) fn safe(text: &str) -> String {
    show::escaped(text.as_bytes())
}

/// A label with its value beside it, or below it if it has several lines.
pub(super) fn field(label: &str, value: &str) -> String {
    if value.contains('\n') {
        return format!("  {LABEL}{label}{LABEL:#}\n{}", indented(value));
    }
    format!("  {LABEL}{label:9}{LABEL:#} {value}\n")
}

fn indented(text: &str) -> String {
    text.lines().map(|line| format!("    {line}\n")).collect()
}
