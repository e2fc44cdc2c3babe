//! A run's findings by group: an overview that links to each, and then the groups themselves.

use super::finding::finding;
use super::input::Inputs;
use super::markup::{Html, classed, link, stacking_table, tag};
use crate::model::finding::Finding;
use crate::model::show::{self, counted, number};
use crate::model::summary::Summary;

const HEADS: [&str; 5] = ["failure", "solution", "cases", "smallest input", "first seen"];

/// The findings of one solution with the same verdict and cause.
pub(super) struct Listed<'a> {
    /// Each input once, the smallest first. There is at least one.
    findings: Vec<&'a Finding>,
    /// How many generated cases failed this way, where they were counted.
    cases: Option<u64>,
}

/// The group with the smallest input comes first.
pub(super) fn listed(summary: &Summary) -> Vec<Listed<'_>> {
    let mut findings: Vec<&Finding> = summary.findings.iter().collect();
    findings.sort_by_key(|finding| (finding.cells, finding.seed.is_none()));
    let mut groups: Vec<Listed> = Vec::new();
    for found in findings {
        let is_alike = |known: &Finding| {
            known.problem == found.problem && known.solver == found.solver && known.kind() == found.kind()
        };
        match groups.iter_mut().find(|group| is_alike(group.findings[0])) {
            Some(group) if group.findings.iter().any(|known| known.name == found.name) => {}
            Some(group) => group.findings.push(found),
            None => {
                let counted = summary.groups.iter().find(|group| group.holds(found));
                let cases = counted.map(|group| group.count).filter(|&count| count > 0);
                groups.push(Listed { findings: vec![found], cases });
            }
        }
    }
    groups
}

fn id(group: usize, place: usize) -> String {
    format!("finding-{}-{}", group + 1, place + 1)
}

pub(super) fn overview(summary: &Summary, groups: &[Listed]) -> Html {
    let row = |(place, group): (usize, &Listed)| {
        let smallest = group.findings[0];
        let subject = match summary.problems.len() {
            1 => smallest.solver.clone(),
            _ => format!("{} on {}", smallest.solver, smallest.problem),
        };
        [
            link(&id(place, 0), smallest.kind().to_string()),
            subject.into(),
            group.cases.map_or("-".to_owned(), number).into(),
            show::size(smallest.size()).into(),
            first_seen(summary, smallest).into(),
        ]
    };
    classed("section", "overview", stacking_table(HEADS, groups.iter().enumerate().map(row)))
}

fn first_seen(summary: &Summary, like: &Finding) -> String {
    let is_alike = |other: &&Finding| {
        (&other.problem, &other.solver, other.kind()) == (&like.problem, &like.solver, like.kind())
    };
    let first = summary.findings.iter().filter(is_alike).filter_map(|finding| finding.found_at_case).min();
    match (first, &like.origin) {
        (Some(case), _) => format!("case {}", number(case)),
        _ if like.guided_by.is_some() => "a guided case".to_owned(),
        (None, file) => file.clone().unwrap_or_default(),
    }
}

/// Each group's smallest finding, with its others folded away.
pub(super) fn findings(groups: &[Listed], inputs: &mut Inputs) -> Html {
    let shown = groups.iter().enumerate().map(|(place, group)| {
        let mut all =
            group.findings.iter().enumerate().map(|(rank, found)| finding(found, &id(place, rank), inputs));
        let smallest = all.next().unwrap_or_default();
        if all.len() == 0 {
            return smallest;
        }
        let summary =
            tag("summary", format!("{} that failed this way", counted(all.len() as u64, "more input")));
        Html::from([smallest, classed("details", "more", [summary, all.collect()])])
    });
    shown.collect()
}
