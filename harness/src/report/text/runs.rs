//! The full report on run folders.

use super::account::{groups, warning};
use super::{coverage, extent, finding, safe};
use crate::model::show::{self, number};
use crate::model::summary::{Coverage, Summary};
use crate::report::wording::subjects;
use crate::report::{BAD, LABEL, Runs};

/// The account of run folders, with each group's smallest finding and the cases by family and size.
pub(crate) fn runs(runs: &Runs) -> String {
    let summary = &runs.summary;

    let mut text = top(runs);
    text += &format!("\n{LABEL}Findings{LABEL:#}\n");
    if summary.findings.is_empty() {
        text += &format!("  {}\n", runs.standing().conclusion());
    }
    text += &groups(summary);
    let smallest = summary.groups.iter().filter_map(|group| summary.findings_of(group).first().copied());
    // A late group also counts failures with other causes, and does not list their findings.
    let unlisted = summary.findings.iter().filter(|own| !summary.groups.iter().any(|group| group.holds(own)));
    for shown in smallest.chain(unlisted) {
        let input = runs.inputs.get(&shown.name).map_or(&b"(the file is missing)"[..], Vec::as_slice);
        text += &format!("\n{}", finding(shown, input));
    }
    for subject in &summary.problems {
        text += &table(&subject.problem, summary);
    }
    if !summary.slowest.is_empty() {
        text += &format!("\n{LABEL}Slowest cases{LABEL:#}\n");
        text.extend(summary.slowest.iter().map(|slow| {
            safe(&format!("  {:>9}  {} {}\n", show::seconds(slow.seconds), slow.problem, slow.seed))
        }));
    }
    text
}

/// How the run ended, and all that a reader must know before the figures.
fn top(runs: &Runs) -> String {
    let subjects = safe(&subjects(&runs.summary.problems));
    let mut text = format!("{}: {LABEL}{subjects}{LABEL:#}; {}\n", runs.standing(), runs.identity());
    for error in &runs.errors {
        text += &format!("  {BAD}error{BAD:#}: {}\n", safe(error).replace('\n', "\n    "));
    }
    text.extend(runs.cautions().iter().map(|caution| warning(caution)));
    let facts = [extent(&runs.summary)].into_iter().chain(runs.bounds()).chain(coverage(&runs.summary));
    text.extend(facts.map(|fact| format!("  {}\n", safe(&fact))));
    text
}

/// Sizes in steps of four times, so that the table fits a terminal.
fn table(problem: &str, summary: &Summary) -> String {
    let rows: Vec<&Coverage> = summary.families.iter().filter(|row| row.problem == problem).collect();
    let columns = rows.iter().map(|row| row.by_size.len()).max().unwrap_or(0).div_euclid(2).clamp(1, 16);
    let largest = u64::from(rows.iter().map(|row| row.largest).max().unwrap_or(0));
    let line = |name: &str, cells: Vec<String>| {
        format!("  {:12}{}\n", safe(name), cells.iter().map(|cell| format!("{cell:>12}")).collect::<String>())
    };
    let bounds = (0..columns).map(|column| format!("<= {}", number((4 << (2 * column)).min(largest))));
    let mut text = format!("\n{LABEL}Cases of {} by family and size{LABEL:#}\n", safe(problem));
    text += &line("", ["all".to_owned()].into_iter().chain(bounds).collect());
    for row in &rows {
        let count = |column: usize| {
            row.by_size
                .iter()
                .enumerate()
                .filter(|(bucket, _)| bucket.saturating_sub(1) / 2 == column)
                .map(|(_, cases)| cases)
                .sum()
        };
        text +=
            &line(&row.family, [row.cases].into_iter().chain((0..columns).map(count)).map(number).collect());
    }
    if rows.is_empty() { String::new() } else { text }
}
