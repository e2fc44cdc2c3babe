//! Findings and summaries as text for a terminal, and the layout that they share.

mod account;
mod audit;
mod coverage;
mod diagnosis;
mod excerpt;
mod finding;
pub(crate) mod listing;
mod runs;

pub(crate) use account::{NextStep, account, account_of_shrinking};
pub(super) use account::{cautions, extent};
pub(crate) use audit::audit;
pub(super) use coverage::coverage;
pub(super) use diagnosis::{causes, diagnosis};
pub(crate) use finding::finding;
pub(super) use finding::{finding_line, headline, preview, size_line, undiagnosed};
pub(crate) use runs::runs;

use std::path::Path;
use std::time::Duration;

use super::{BAD, GOOD, LABEL};
use crate::model::show;
use crate::model::verdict::{Status, Verdict};

pub(super) fn safe(text: &str) -> String {
    show::escaped(text.as_bytes())
}

/// The verdict on one test, with its time.
pub(super) fn test_line(test: &Path, solution: &str, verdict: Option<Verdict>, cpu: Duration) -> String {
    let (style, status) = verdict.map_or((GOOD, Status::Accepted), |verdict| (BAD, Status::Fails(verdict)));
    let names = safe(&format!("{}  {solution}", test.display()));
    format!("{style}{status:13}{style:#} {:>8}  {names}\n", show::duration(cpu))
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
