//! Whether a journal agrees with itself. One that does not could pass a solution that failed, or overflow a count.
//!
//! Every rule holds at every checkpoint of every run, in this release and in earlier ones.

use std::path::{Component, Path, PathBuf};

use generator::CaseSeed;

use super::Journal;
use crate::model::error::{Cause, Class, Result};
use crate::model::finding::Finding;
use crate::model::summary::{Group, Summary};
use crate::model::verdict::Verdict;

/// Of all shards together. It is years at a hundred million a second, and leaves a seed's arithmetic its room.
const MOST_CASES: u64 = 1 << 54;
/// Of cells and of bytes. A run can add as much again without an overflow.
const MOST_AMOUNT: u64 = u64::MAX / 2;
/// A century. No budget is longer than ten years.
const MOST_SECONDS: f64 = 100.0 * 365.0 * 24.0 * 3600.0;
/// The two clocks of a run are read at different moments.
const CLOCK_SLACK_SECONDS: f64 = 1.0;
/// One for each power of two in a count.
const MOST_BUCKETS: usize = u64::BITS as usize;

#[derive(Debug, thiserror::Error)]
#[error(
    "{} is damaged: it contradicts itself, since {contradiction}. Restore it from a copy, or start again in a new \
     --run folder",
    .path.display()
)]
struct Contradictory {
    path: PathBuf,
    contradiction: Contradiction,
}

impl Cause for Contradictory {
    fn class(&self) -> Class {
        Class::Start
    }
}

#[derive(Debug, thiserror::Error)]
enum Contradiction {
    #[error("its `{0}` cannot be")]
    Impossible(&'static str),
    #[error("its `{0}` and its `{1}` do not agree")]
    Disagree(&'static str, &'static str),
    #[error("its `{0}` name a problem or a solver that is not among its `problems`")]
    Stranger(&'static str),
    #[error("a group of failures has lost a finding")]
    LostFinding,
    #[error("a finding belongs to no group")]
    LostGroup,
}

use Contradiction::{Disagree, Impossible, LostFinding, LostGroup, Stranger};

type Checked = std::result::Result<(), Contradiction>;

/// All but whether its names are those in its `problems`.
pub(super) fn figures(journal: &Journal, path: &Path) -> Result<()> {
    blame(path, all_figures(journal))
}

pub(super) fn names(journal: &Journal, path: &Path) -> Result<()> {
    blame(path, all_names(&journal.summary))
}

fn blame(path: &Path, checked: Checked) -> Result<()> {
    Ok(checked.map_err(|contradiction| Contradictory { path: path.to_owned(), contradiction })?)
}

fn all_names(summary: &Summary) -> Checked {
    let has_problem = |problem: &String| summary.problems.iter().any(|subject| subject.problem == *problem);
    let has_solver = |problem: &String, solver: &String| {
        summary.problems.iter().any(|subject| subject.problem == *problem && subject.solvers.contains(solver))
    };
    // Each finding has a group with its names.
    require(
        summary.groups.iter().all(|group| has_solver(&group.problem, &group.solver)),
        Stranger("groups"),
    )?;
    require(summary.families.iter().all(|row| has_problem(&row.problem)), Stranger("families"))?;
    require(summary.slowest.iter().all(|slow| has_problem(&slow.problem)), Stranger("slowest"))
}

fn all_figures(journal: &Journal) -> Checked {
    let summary = &journal.summary;
    require(journal.shard.is_valid(), Impossible("shard"))?;
    require(journal.replayed || !journal.finished, Disagree("finished", "replayed"))?;
    require(summary.seed.parse::<u64>().is_ok(), Impossible("seed"))?;
    counts(summary, journal.shard.count)?;
    times(summary)?;
    problems(summary)?;
    families(summary)?;
    summary.findings.iter().try_for_each(|own| finding(own, summary))?;
    summary.groups.iter().try_for_each(|own| group(own, summary))
}

fn require(holds: bool, otherwise: Contradiction) -> Checked {
    if holds { Ok(()) } else { Err(otherwise) }
}

fn total(counts: impl IntoIterator<Item = u64>) -> u64 {
    counts.into_iter().fold(0, u64::saturating_add)
}

fn is_time(seconds: f64) -> bool {
    (0.0..=MOST_SECONDS).contains(&seconds)
}

fn is_seed(text: &str) -> bool {
    text.parse::<CaseSeed>().is_ok()
}

/// Whether a path stays inside its folder when this is joined to it.
fn is_plain_name(name: &str) -> bool {
    let has_drive = matches!(Path::new(name).components().next(), Some(Component::Prefix(_)));
    name != ".." && !has_drive && !name.contains(std::path::is_separator) && !name.contains('\0')
}

fn counts(summary: &Summary, shards: u64) -> Checked {
    let of_cases = [
        ("cases", summary.cases),
        ("saved_cases", summary.saved_cases),
        ("unconfirmed", summary.unconfirmed),
        ("skipped", summary.skipped),
        ("guided", summary.guided),
        ("tests", summary.tests),
        ("groups", total(summary.groups.iter().map(|group| group.count))),
    ];
    for (field, count) in of_cases {
        require(count <= MOST_CASES / shards, Impossible(field))?;
    }
    require(summary.cells <= MOST_AMOUNT / shards, Impossible("cells"))?;
    require(summary.peak_bytes <= MOST_AMOUNT, Impossible("peak_bytes"))?;
    let explained = total([summary.refused, summary.beyond_reference, summary.passed_over]);
    require(explained <= summary.skipped, Disagree("skipped", "refused"))?;
    require(summary.unchecked <= summary.cases, Disagree("unchecked", "cases"))?;
    require(summary.sanitized <= summary.cases, Disagree("sanitized", "cases"))?;
    require(summary.cut_short <= summary.cases, Disagree("cut_short", "cases"))
}

fn times(summary: &Summary) -> Checked {
    require(is_time(summary.seconds), Impossible("seconds"))?;
    require(is_time(summary.search_seconds), Impossible("search_seconds"))?;
    let search_is_a_part = summary.search_seconds <= summary.seconds + CLOCK_SLACK_SECONDS;
    require(search_is_a_part, Disagree("search_seconds", "seconds"))?;
    for slow in &summary.slowest {
        require(is_time(slow.seconds) && is_seed(&slow.seed), Impossible("slowest"))?;
    }
    Ok(())
}

fn problems(summary: &Summary) -> Checked {
    require(!summary.problems.is_empty(), Impossible("problems"))?;
    for subject in &summary.problems {
        require(is_plain_name(&subject.problem), Impossible("problem"))?;
        require(!subject.solvers.is_empty(), Impossible("solvers"))?;
        if let Some(limits) = subject.limits {
            require(limits.cpu_seconds >= 0.0 && limits.peak_bytes <= MOST_AMOUNT, Impossible("limits"))?;
        }
    }
    let references = summary.problems.iter().flat_map(|subject| &subject.references);
    require(total(references.map(|&(_, cases)| cases)) <= summary.cases, Disagree("references", "cases"))
}

fn families(summary: &Summary) -> Checked {
    for row in &summary.families {
        require(row.by_size.len() <= MOST_BUCKETS, Impossible("by_size"))?;
        require(total(row.by_size.iter().copied()) == row.cases, Disagree("by_size", "cases"))?;
        require(row.at_full_size <= Some(row.cases), Disagree("at_full_size", "cases"))?;
        let are_times = row.slowest_by_cells.iter().all(|&micros| is_time(micros as f64 / 1e6));
        require(are_times && row.slowest_by_cells.len() <= MOST_BUCKETS, Impossible("slowest_by_cells"))?;
    }
    let counted = total(summary.families.iter().map(|row| row.cases));
    require(counted == summary.cases, Disagree("families", "cases"))
}

/// Looser than [`Group::holds`]: a late group takes other causes, and shrinking can show that a failure is flaky.
fn may_hold(group: &Group, finding: &Finding) -> bool {
    let verdicts = [group.kind.verdict, finding.verdict];
    let is_alike = group.kind.verdict == finding.verdict || verdicts.contains(&Verdict::Flaky);
    group.problem == finding.problem && group.solver == finding.solver && is_alike
}

fn finding(finding: &Finding, summary: &Summary) -> Checked {
    require(is_plain_name(&finding.name), Impossible("name"))?;
    let is_file_name = |name: &str| is_plain_name(name) && name.ends_with(".in");
    require(finding.pending.as_deref().is_none_or(is_file_name), Impossible("pending"))?;
    require(finding.seed.as_deref().is_none_or(is_seed), Impossible("findings"))?;
    require(finding.failed_runs.is_none_or(|[failed, runs]| failed <= runs), Impossible("failed_runs"))?;
    require(summary.groups.iter().any(|group| may_hold(group, finding)), LostGroup)
}

fn group(group: &Group, summary: &Summary) -> Checked {
    require(group.count <= summary.cases, Disagree("groups", "cases"))?;
    require(group.families.len() as u64 <= group.count, Impossible("count"))?;
    let findings: Vec<&Finding> =
        summary.findings.iter().filter(|finding| may_hold(group, finding)).collect();
    let seeds: Vec<CaseSeed> =
        findings.iter().filter_map(|finding| finding.seed.as_ref()?.parse().ok()).collect();
    let has_finding = |family: &String| seeds.iter().any(|seed| seed.family == *family);
    require(!findings.is_empty() && group.families.iter().all(has_finding), LostFinding)
}
