//! The full report on run folders.

use super::account::groups;
use super::{coverage, extent, finding, safe};
use crate::model::show::{self, number};
use crate::model::summary::{Coverage, Summary};
use crate::report::wording::subjects;
use crate::report::{CAUTION, LABEL, Runs};

/// The account of run folders, with each group's smallest finding and the cases by family and size.
pub(crate) fn runs(runs: &Runs) -> String {
    let summary = &runs.summary;

    let mut text = format!(
        "{LABEL}{}{LABEL:#}; {}\n  {}\n",
        safe(&subjects(&summary.problems)),
        runs.identity(),
        extent(summary)
    );
    text += &coverage(summary);
    text.extend(
        runs.remarks
            .iter()
            .chain(&summary.damaged)
            .map(|remark| format!("  {CAUTION}note{CAUTION:#}: {}\n", safe(remark))),
    );
    text += &format!(
        "\n{LABEL}Findings{LABEL:#}\n{}",
        if summary.groups.is_empty() { "  none\n".to_owned() } else { groups(summary) }
    );
    for group in &summary.groups {
        if let Some(smallest) = summary.findings_of(group).first() {
            text += &format!(
                "\n{}",
                finding(
                    smallest,
                    runs.inputs.get(&smallest.name).map_or(b"(the file is missing)", Vec::as_slice)
                )
            );
        }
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
