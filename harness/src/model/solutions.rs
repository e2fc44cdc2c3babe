//! How each solution of a run has done, beside what its package declares.

use serde::{Deserialize, Serialize};

use super::finding::Finding;
use super::summary::Summary;
use super::verdict::Status;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct SolutionResult {
    pub(crate) problem: String,
    pub(crate) solver: String,
    pub(crate) declared: Option<Status>,
    /// The first that was seen.
    pub(crate) verdict: Status,
    /// True where nothing is declared.
    pub(crate) as_declared: bool,
}

impl SolutionResult {
    pub(crate) fn new(problem: &str, solver: &str, declared: Option<Status>) -> Self {
        Self {
            problem: problem.to_owned(),
            solver: solver.to_owned(),
            declared,
            verdict: Status::Accepted,
            as_declared: true,
        }
    }

    /// Its own first finding, or else a disagreement that it has a part in.
    pub(crate) fn first_finding<'a>(&self, findings: &'a [Finding]) -> Option<&'a Finding> {
        let mut of_problem = findings.iter().filter(|finding| finding.problem == self.problem);
        let has_a_part =
            |finding: &&Finding| finding.answers.iter().any(|answer| answer.solver == self.solver);
        of_problem
            .clone()
            .find(|finding| finding.solver == self.solver)
            .or_else(|| of_problem.find(has_a_part))
    }
}

impl Summary {
    /// Gives each solution its verdict, by the findings.
    pub(crate) fn settle_solutions(&mut self) {
        for solution in &mut self.solutions {
            let finding = solution.first_finding(&self.findings);
            solution.verdict = finding.map_or(Status::Accepted, |finding| Status::Fails(finding.verdict));
            solution.as_declared = solution.declared.is_none_or(|declared| declared.allows(solution.verdict));
        }
    }

    pub(crate) fn is_all_as_declared(&self) -> bool {
        self.solutions.iter().all(|solution| solution.as_declared)
    }
}
