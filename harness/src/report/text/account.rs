//! The short account of a run: how it ended, what it covered, and its groups of failures.

use std::fmt;
use std::path::Path;

use super::coverage::coverage;
use super::{safe, size_line};
use crate::model::error::AnyError;
use crate::model::show::{self, counted, number};
use crate::model::summary::{Group, Summary};
use crate::model::verdict::Status;
use crate::report::standing::Standing;
use crate::report::wording::{is_waiting, replays_another_input, subjects};
use crate::report::{BAD, CAUTION};

/// The rate of fewer cases than this is mostly start-up.
const RATE_FROM_CASES: u64 = 100;

/// What to do about a search that ended early.
pub(crate) enum NextStep {
    Continue { command: String },
    UseRunFolder,
    KeepGoing { report_command: String },
}

impl fmt::Display for NextStep {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Continue { command } => writeln!(f, "To continue: {}", safe(command)),
            Self::UseRunFolder => writeln!(f, "A run that has --run DIR can be continued."),
            Self::KeepGoing { report_command } => writeln!(
                f,
                "The run ends at its first finding, which `{}` shows. With --keep-going it goes on.",
                safe(report_command)
            ),
        }
    }
}

/// The last words of a command that judged cases.
pub(crate) fn account(summary: &Summary, error: Option<&AnyError>) -> String {
    let standing = Standing::of(summary, error);
    let mut text = headline(summary, standing);
    let last_finding = summary.findings.iter().filter_map(|finding| finding.found_at_case).max();
    let went_on =
        summary.failures() > 1 || last_finding.unwrap_or(0) < summary.cases && !ends_on_guided_case(summary);
    let is_told_in_full = summary.findings.is_empty() || went_on;
    if is_told_in_full {
        text.extend(coverage(summary).iter().map(|line| format!("  {}\n", safe(line))));
    }
    text.extend(cautions(summary).iter().map(|caution| warning(caution)));
    if is_told_in_full {
        text += &groups(summary);
    }
    if !summary.findings.is_empty() && summary.problems.len() == 1 {
        text.extend(unharmed(summary));
    }
    if summary.findings.is_empty() && error.is_none() && is_search(summary) {
        text.extend(headroom(summary));
        text += &format!("{}\n", standing.conclusion());
    }
    text
}

fn ends_on_guided_case(summary: &Summary) -> bool {
    matches!(&summary.findings[..], [only] if only.guided_by.is_some()) && summary.failures() == 0
}

/// The solutions without a finding, among several.
fn unharmed(summary: &Summary) -> impl Iterator<Item = String> {
    let unharmed = summary.solutions.iter().filter(|solution| solution.verdict == Status::Accepted);
    unharmed.map(|solution| format!("  no finding for {}\n", safe(&solution.solver)))
}

pub(super) fn warning(text: &str) -> String {
    format!("  {CAUTION}warning{CAUTION:#}: {}\n", safe(text))
}

/// The last words of `shrink`.
pub(crate) fn account_of_shrinking(summary: &Summary, error: Option<&AnyError>, file: &Path) -> String {
    if error.is_some() || !summary.findings.is_empty() {
        return account(summary, error);
    }
    let subjects = subjects(&summary.problems);
    safe(&format!("passed: {subjects} does not fail on {}, so there is nothing to shrink\n", file.display()))
}

fn is_search(summary: &Summary) -> bool {
    !summary.families.is_empty()
}

fn headline(summary: &Summary, standing: Standing) -> String {
    let seed = if is_search(summary) { format!("; run seed {}", summary.seed) } else { String::new() };
    let findings = counted(summary.findings.len() as u64, "finding");
    let rest = if summary.findings.is_empty() {
        format!("{}: {}{seed}", safe(&subjects(&summary.problems)), extent(summary))
    } else if summary.cases + summary.saved_cases + summary.tests == 0 {
        findings
    } else {
        format!("{findings} after {}{seed}", extent(summary))
    };
    format!("{standing}: {rest}\n")
}

/// How many cases were judged.
pub(in crate::report) fn extent(summary: &Summary) -> String {
    let mut parts: Vec<String> = Vec::new();
    if summary.cases > 0 {
        parts.push(searched(summary.cases, summary.search_seconds));
    }
    if summary.tests > 0 {
        parts.push(counted(summary.tests, "test"));
    }
    if summary.saved_cases > 0 {
        parts.push(counted(summary.saved_cases, "saved case"));
    }
    if parts.is_empty() { "no case was finished".to_owned() } else { parts.join(", and ") }
}

fn searched(cases: u64, seconds: f64) -> String {
    let mut text = counted(cases, "case");
    if seconds > 0.0 {
        text += &format!(" in {}", show::seconds(seconds));
        if cases >= RATE_FROM_CASES {
            text += &format!(" ({} a second)", number((cases as f64 / seconds) as u64));
        }
    }
    text
}

/// The reasons to trust a pass less.
pub(in crate::report) fn cautions(summary: &Summary) -> Vec<String> {
    let counts = [
        (summary.unconfirmed, "failed, and the failure could not be confirmed"),
        (summary.cut_short, "stopped early to save time, and neither passed nor failed"),
        (
            summary.damaged.len() as u64,
            "in the corpus could not be trusted; `banrye corpus verify` names what to mend or delete",
        ),
    ];
    let remarks = counts.into_iter().filter(|&(count, _)| count > 0);
    let remarks = remarks.map(|(count, remark)| format!("{} {remark}", counted(count, "case")));
    summary.warnings.iter().cloned().chain(remarks).collect()
}

pub(super) fn groups(summary: &Summary) -> String {
    let mut text: String = summary.groups.iter().map(|own| group(own, summary)).collect();
    if !text.is_empty() && summary.findings.iter().any(replays_another_input) {
        text += "  (replay gives the input before shrinking)\n";
    }
    text
}

/// With each of its inputs once.
fn group(group: &Group, summary: &Summary) -> String {
    let is_guided = summary.findings_of(group).iter().any(|finding| finding.guided_by.is_some());
    let count = match group.count {
        0 if is_guided => "a guided case".to_owned(),
        0 => "saved cases only".to_owned(),
        count => counted(count, "case"),
    };
    let subject = safe(&format!("{} on {}", group.solver, group.problem));
    let mut text = format!("  {BAD}{}{BAD:#}: {subject}: {count}\n", group.kind);
    let mut shown = std::collections::HashSet::new();
    for finding in summary.findings_of(group).into_iter().filter(|finding| shown.insert(&finding.name)) {
        text += &safe(&format!(
            "    {} ({})\n",
            finding.path.as_deref().unwrap_or("not saved"),
            size_line(finding)
        ));
        let needs_retest = finding.replay.is_none() || is_waiting(finding);
        let retest = if needs_retest { finding.retest.as_ref() } else { None };
        for command in finding.replay.iter().chain(retest) {
            text += &safe(&format!("      {command}\n"));
        }
    }
    text
}

/// How near a program that passed came to its limits.
fn headroom(summary: &Summary) -> Option<String> {
    let limits = summary.problems.first()?.limits?;
    let slowest = summary.slowest.first()?;
    let time = format!("{} of {}", show::seconds(slowest.seconds), show::seconds(limits.cpu_seconds));
    let memory = format!("{} of {}", show::bytes(summary.peak_bytes), show::bytes(limits.peak_bytes));
    Some(safe(&format!("  at most {time} ({}), and {memory}\n", slowest.seed)))
}
