//! What an audit says of each solution, for the terminal and for the page.

use crate::model::finding::Finding;
use crate::model::show::counted;
use crate::model::solutions::SolutionResult;
use crate::model::summary::Summary;
use crate::model::verdict::Status;

pub(super) const HEADS: [&str; 4] = ["solution", "declared", "seen", "on"];

pub(super) struct Row<'a> {
    pub(super) solution: &'a SolutionResult,
    pub(super) finding: Option<&'a Finding>,
}

impl Row<'_> {
    /// One for each of the `HEADS`. Paths are shown from the package's folder on.
    pub(super) fn cells(&self, folder: &str) -> [String; 4] {
        let short = |path: &str| {
            std::path::Path::new(path)
                .strip_prefix(folder)
                .map_or(path.to_owned(), |rest| rest.display().to_string())
        };
        let place = match self.finding {
            None => String::new(),
            Some(Finding { on_test: true, origin: Some(test), .. }) => short(test),
            Some(finding) => {
                let path = finding.path.as_deref().map_or("an input that is not saved".to_owned(), short);
                format!("{path}, which is not among the tests")
            }
        };
        let declared = self.solution.declared.map_or("any".to_owned(), |declared| declared.to_string());
        [short(&self.solution.solver), declared, self.solution.verdict.to_string(), place]
    }

    /// It is declared wrong, and fails, but on none of the tests.
    fn survives_the_tests(&self) -> bool {
        self.is_declared_wrong() && self.finding.is_some_and(|finding| !finding.on_test)
    }

    fn is_declared_wrong(&self) -> bool {
        self.solution.declared.is_some_and(|declared| declared != Status::Accepted)
    }
}

pub(super) fn rows(summary: &Summary) -> Vec<Row<'_>> {
    let row = |solution| Row { solution, finding: solution.first_finding(&summary.findings) };
    summary.solutions.iter().map(row).collect()
}

/// The findings that are news: each input once, of the surprises and of the solutions that survive the tests.
pub(super) fn news(summary: &Summary) -> Vec<&Finding> {
    let rows = rows(summary).into_iter().filter(|row| !row.solution.as_declared || row.survives_the_tests());
    let mut findings: Vec<&Finding> = Vec::new();
    for finding in rows.filter_map(|row| row.finding) {
        if !findings.iter().any(|known| says_all_about(known, finding)) {
            findings.push(finding);
        }
    }
    findings
}

/// A disagreement lists every solution, so one of them says all about its input.
pub(super) fn says_all_about(known: &Finding, finding: &Finding) -> bool {
    let is_alike = known.name == finding.name && known.verdict == finding.verdict;
    std::ptr::eq(known, finding) || is_alike && !finding.answers.is_empty()
}

/// How many solutions are as declared, and then what the tests miss.
pub(super) fn conclusions(summary: &Summary) -> Vec<String> {
    let rows = rows(summary);
    let count = |is: fn(&Row) -> bool| rows.iter().filter(|row| is(row)).count() as u64;
    let as_declared = count(|row| row.solution.as_declared);
    let mut lines = vec![format!("{as_declared} of {} as declared", counted(rows.len() as u64, "solution"))];
    let tests = counted(summary.tests, "test");
    let killed = count(|row| row.survives_the_tests());
    if killed > 0 {
        lines.push(format!(
            "{} passed the {tests}, and failed on another input",
            counted(killed, "wrong solution")
        ));
    }
    let alive = count(|row| row.is_declared_wrong() && row.finding.is_none());
    if alive > 0 {
        lines.push(format!("{} passed the {tests} and every other case", counted(alive, "wrong solution")));
    }
    lines
}
