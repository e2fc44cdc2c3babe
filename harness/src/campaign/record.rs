//! Turns a campaign's state into its summary, and a journal's summary back into a state.

use std::sync::Arc;
use std::time::Duration;

use super::groups::{FailureGroup, Groups};
use super::state::{Entrant, FamilyCount, Seed, Skipped, SlowCase, Stage, State, target_named};
use crate::judge::{Judge, Target};
use crate::model::solutions::SolutionResult;
use crate::model::summary::{self, Coverage, Group, Slow, Subject, Summary};
use crate::store::Journal;

/// Why a journal cannot be continued. Each completes "the journal ...".
#[derive(Debug, thiserror::Error)]
pub(super) enum Contradiction {
    #[error("has no seed")]
    NoSeed,
    #[error("has a time that cannot be")]
    BadTime,
    #[error("names a problem or a solution that is not its own")]
    Stranger,
}

impl State {
    pub(super) fn summary(&self, targets: &[Target]) -> Summary {
        let problem = |target: usize| targets[target].problem.name.clone();
        let group = |group: &FailureGroup| Group {
            problem: problem(group.entrant.target),
            solver: group.entrant.judge(targets).solution.name.clone(),
            kind: group.kind.clone(),
            count: group.count,
            families: group.families.clone(),
        };
        let coverage = |family: &FamilyCount| Coverage {
            problem: problem(family.target),
            family: family.name.clone(),
            cases: family.cases,
            largest: family.largest,
            largest_checked: family.largest_checked,
            largest_sanitized: family.largest_sanitized,
            at_full_size: family.at_full_size,
            by_size: family.cases_by_size.clone(),
            slowest_by_cells: family.most_micros_by_cells.clone(),
        };
        let slow = |case: &SlowCase| Slow {
            problem: problem(case.target),
            seed: case.seed.to_string(),
            cells: case.cells,
            seconds: case.cpu.as_secs_f64(),
        };
        let solution = |judge: &Arc<Judge>| {
            SolutionResult::new(&judge.problem.name, &judge.solution.name, judge.declared)
        };
        let mut summary = Summary {
            format: summary::FORMAT,
            seed: match &self.seed {
                Seed::None => String::new(),
                Seed::OfRun(seed) => seed.to_string(),
                Seed::OfCase(seed) => seed.to_string(),
            },
            cases: self.cases,
            cells: self.cells,
            seconds: self.elapsed.as_secs_f64(),
            findings: self.findings.clone(),
            search_seconds: self.searched.as_secs_f64(),
            saved_cases: self.saved_cases,
            damaged: self.damaged.clone(),
            warnings: self.warnings.clone(),
            mild_warnings: self.mild_warnings.clone(),
            unconfirmed: self.unconfirmed,
            cut_short: self.cut_short,
            unchecked: self.unchecked,
            sanitized: self.sanitized,
            guided: self.guided,
            reference_failures: self.reference_failures.clone(),
            skipped: self.skipped.all(),
            refused: self.skipped.refused,
            beyond_reference: self.skipped.beyond_reference,
            passed_over: self.skipped.passed_over,
            tests: self.tests,
            solutions: targets.iter().flat_map(|target| &target.judges).map(solution).collect(),
            problems: self.subjects(targets),
            groups: self.groups.0.iter().map(group).collect(),
            families: self.families.iter().map(coverage).collect(),
            slowest: self.slowest.iter().map(slow).collect(),
            peak_bytes: self.peak_bytes,
        };
        summary.settle_solutions();
        summary
    }

    pub(super) fn subjects(&self, targets: &[Target]) -> Vec<Subject> {
        let subject = |(Target { problem, judges, .. }, checked): (&Target, &Vec<u64>)| {
            let references = problem.references.iter().map(|reference| reference.solver.name.clone());
            Subject {
                problem: problem.name.clone(),
                solvers: judges.iter().map(|judge| judge.solution.name.clone()).collect(),
                references: references.zip(checked.iter().copied()).collect(),
                has_checker: problem.checker.is_some() || problem.interactor.is_some(),
                is_interactive: problem.interactor.is_some(),
                full_size: problem.full_size(),
                limits: judges[0].solution.as_program().map(|program| program.limits.into()),
            }
        };
        targets.iter().zip(&self.checked).map(subject).collect()
    }

    /// The journal's settings must be those of `targets`.
    pub(super) fn restore(journal: Journal, targets: &[Target]) -> Result<Self, Contradiction> {
        let mut fresh = Self::new(targets);
        let summary = journal.summary.renamed_after(&fresh.subjects(targets));
        for (checked, subject) in fresh.checked.iter_mut().zip(&summary.problems) {
            checked.iter_mut().zip(&subject.references).for_each(|(ours, (_, cases))| *ours = *cases);
        }
        let target = |problem: &str| target_named(targets, problem).ok_or(Contradiction::Stranger);
        let group = |group: Group| {
            let entrant =
                Entrant::named(targets, &group.problem, &group.solver).ok_or(Contradiction::Stranger)?;
            Ok(FailureGroup { entrant, kind: group.kind, count: group.count, families: group.families })
        };
        let family = |row: Coverage| {
            Ok(FamilyCount {
                target: target(&row.problem)?,
                name: row.family,
                cases: row.cases,
                largest: row.largest,
                largest_checked: row.largest_checked,
                largest_sanitized: row.largest_sanitized,
                at_full_size: row.at_full_size,
                cases_by_size: row.by_size,
                most_micros_by_cells: row.slowest_by_cells,
            })
        };
        let slow = |slow: Slow| {
            Ok(SlowCase {
                target: target(&slow.problem)?,
                seed: slow.seed.parse().map_err(|_| Contradiction::NoSeed)?,
                cells: slow.cells,
                cpu: duration(slow.seconds)?,
            })
        };
        Ok(Self {
            seed: Seed::OfRun(run_seed(&summary)?),
            stage: if journal.replayed { Stage::Searching } else { Stage::ReplayingCorpus },
            cases: summary.cases,
            cells: summary.cells,
            peak_bytes: summary.peak_bytes,
            saved_cases: summary.saved_cases,
            unconfirmed: summary.unconfirmed,
            cut_short: summary.cut_short,
            unchecked: summary.unchecked,
            sanitized: summary.sanitized,
            guided: summary.guided,
            guides: fresh.guides,
            reference_failures: summary.reference_failures,
            skipped: Skipped {
                unmet: summary.skipped - summary.refused - summary.beyond_reference - summary.passed_over,
                refused: summary.refused,
                beyond_reference: summary.beyond_reference,
                passed_over: summary.passed_over,
            },
            tests: summary.tests,
            error: None,
            elapsed: duration(summary.seconds)?,
            searched: duration(summary.search_seconds)?,
            groups: Groups(summary.groups.into_iter().map(group).collect::<Result<_, _>>()?),
            families: summary.families.into_iter().map(family).collect::<Result<_, _>>()?,
            checked: fresh.checked,
            slowest: summary.slowest.into_iter().map(slow).collect::<Result<_, _>>()?,
            findings: summary.findings,
            damaged: summary.damaged,
            warnings: summary.warnings,
            mild_warnings: summary.mild_warnings,
        })
    }
}

pub(super) fn run_seed(summary: &Summary) -> Result<u64, Contradiction> {
    summary.seed.parse().map_err(|_| Contradiction::NoSeed)
}

fn duration(seconds: f64) -> Result<Duration, Contradiction> {
    Duration::try_from_secs_f64(seconds).map_err(|_| Contradiction::BadTime)
}
