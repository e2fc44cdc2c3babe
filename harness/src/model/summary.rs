//! The record of a run. It is the JSON summary and the body of a journal, so its field names are a contract.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::finding::Finding;
use super::limits::Cost;
use super::solutions::SolutionResult;
use super::verdict::FailureKind;

pub(crate) const FORMAT: u32 = 1;
pub(crate) const SLOWEST_KEPT: usize = 5;
/// More would not fit in a sentence.
pub(crate) const REFERENCE_FAILURES_KEPT: usize = 3;
/// Beyond this many groups, the causes of crashes are not told apart.
pub(crate) const MAX_GROUPS: usize = 24;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Summary {
    pub(crate) format: u32,
    /// The run seed, as a string, since JSON readers round large numbers.
    pub(crate) seed: String,
    /// Generated cases that the solution ran in the search.
    pub(crate) cases: u64,
    pub(crate) cells: u64,
    pub(crate) seconds: f64,
    pub(crate) findings: Vec<Finding>,
    /// The part of `seconds` that counts against `--for`.
    pub(crate) search_seconds: f64,
    pub(crate) saved_cases: u64,
    /// Saved cases that could not be used or trusted, each with the reason.
    pub(crate) damaged: Vec<String>,
    /// Reasons to trust a pass less.
    pub(crate) warnings: Vec<String>,
    /// Those of `warnings` that leave a pass standing.
    pub(crate) mild_warnings: Vec<String>,
    /// Cases that failed under load but not alone.
    pub(crate) unconfirmed: u64,
    /// Cases that were stopped early, to save time after a time limit was confirmed. They count as neither.
    pub(crate) cut_short: u64,
    /// Cases that ran with no answer to compare.
    pub(crate) unchecked: u64,
    /// What the reference failed with on some of them, where it was not just slow.
    pub(crate) reference_failures: Vec<String>,
    /// Cases that also ran under sanitizers.
    pub(crate) sanitized: u64,
    /// Cases that were made by changing earlier ones. `cases` does not count them.
    pub(crate) guided: u64,
    /// Seeds that gave no case to judge. `cases` does not count them.
    pub(crate) skipped: u64,
    /// Among those: the seeds whose input a validator refused,
    pub(crate) refused: u64,
    /// those whose input the reference failed on,
    pub(crate) beyond_reference: u64,
    /// and those that were left out to keep time for other families and sizes.
    pub(crate) passed_over: u64,
    /// The problem's own tests that were judged.
    pub(crate) tests: u64,
    pub(crate) solutions: Vec<SolutionResult>,
    pub(crate) problems: Vec<Subject>,
    pub(crate) groups: Vec<Group>,
    pub(crate) families: Vec<Coverage>,
    pub(crate) slowest: Vec<Slow>,
    /// The most memory that a program took on a generated case.
    pub(crate) peak_bytes: u64,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Subject {
    pub(crate) problem: String,
    pub(crate) solvers: Vec<String>,
    /// Each reference, and how many cases were checked against it.
    pub(crate) references: Vec<(String, u64)>,
    /// Whether a checker judges the outputs. With neither, only crashes and limits are looked for.
    pub(crate) has_checker: bool,
    /// An interactor counts as a checker too.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) is_interactive: bool,
    /// The greatest size of a valid input, where that is known.
    pub(crate) full_size: Option<u32>,
    /// Those of the solution, if it is a program.
    pub(crate) limits: Option<Cost>,
}

/// The failures of one solver with the same verdict and cause.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Group {
    pub(crate) problem: String,
    pub(crate) solver: String,
    #[serde(flatten)]
    pub(crate) kind: FailureKind,
    /// Among the generated cases.
    pub(crate) count: u64,
    /// The families whose first failure became a finding.
    pub(crate) families: Vec<String>,
}

/// The cases of one family.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Coverage {
    pub(crate) problem: String,
    pub(crate) family: String,
    pub(crate) cases: u64,
    pub(crate) largest: u32,
    /// The greatest size whose answer was compared, and the greatest that ran under sanitizers.
    #[serde(default)]
    pub(crate) largest_checked: u32,
    #[serde(default)]
    pub(crate) largest_sanitized: u32,
    /// Its cases of full size, where the time may not be enough for any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) at_full_size: Option<u64>,
    /// How many cases there were in each bucket of sizes.
    pub(crate) by_size: Buckets,
    /// The most CPU microseconds that a case took in each bucket of cells, or 0 if none was timed.
    pub(crate) slowest_by_cells: Buckets,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Slow {
    pub(crate) problem: String,
    pub(crate) seed: String,
    pub(crate) cells: u64,
    pub(crate) seconds: f64,
}

/// A number for each power of two: entry k stands for the values from 2^(k-1) + 1 to 2^k.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Buckets(Vec<u64>);

impl Buckets {
    pub(crate) fn index_of(value: u64) -> usize {
        value.next_power_of_two().ilog2() as usize
    }

    pub(crate) fn entry_for(&mut self, value: u64) -> &mut u64 {
        self.entry(Self::index_of(value))
    }

    fn entry(&mut self, index: usize) -> &mut u64 {
        if index >= self.0.len() {
            self.0.resize(index + 1, 0);
        }
        &mut self.0[index]
    }

    fn combine(&mut self, other: &Self, combine: fn(u64, u64) -> u64) {
        for (index, &theirs) in other.0.iter().enumerate() {
            let ours = self.entry(index);
            *ours = combine(*ours, theirs);
        }
    }
}

impl std::ops::Deref for Buckets {
    type Target = [u64];

    fn deref(&self) -> &[u64] {
        &self.0
    }
}

impl Coverage {
    fn absorb(&mut self, other: &Self) {
        self.cases += other.cases;
        self.largest = self.largest.max(other.largest);
        self.largest_checked = self.largest_checked.max(other.largest_checked);
        self.largest_sanitized = self.largest_sanitized.max(other.largest_sanitized);
        self.at_full_size =
            self.at_full_size.into_iter().chain(other.at_full_size).reduce(u64::saturating_add);
        self.by_size.combine(&other.by_size, u64::saturating_add);
        self.slowest_by_cells.combine(&other.slowest_by_cells, u64::max);
    }
}

impl Group {
    pub(crate) fn holds(&self, finding: &Finding) -> bool {
        self.problem == finding.problem && self.solver == finding.solver && self.kind == finding.kind()
    }
}

impl Summary {
    pub(crate) fn failures(&self) -> u64 {
        self.groups.iter().map(|group| group.count).sum()
    }

    /// The smallest first, and among equals those that a seed replays.
    pub(crate) fn findings_of(&self, group: &Group) -> Vec<&Finding> {
        let mut findings: Vec<&Finding> =
            self.findings.iter().filter(|finding| group.holds(finding)).collect();
        findings.sort_by_key(|finding| (finding.cells, finding.seed.is_none()));
        findings
    }

    /// The same run under the names of `subjects`. Another machine, or another day, may have had the problem's
    /// folder and the solution under other names.
    pub(crate) fn renamed_after(mut self, subjects: &[Subject]) -> Self {
        let mut problems: HashMap<String, String> = HashMap::new();
        let mut solvers: HashMap<String, String> = HashMap::new();
        for (old, new) in self.problems.iter().zip(subjects) {
            problems.insert(old.problem.clone(), new.problem.clone());
            solvers.extend(old.solvers.iter().cloned().zip(new.solvers.iter().cloned()));
        }
        let rename = |name: &mut String, names: &HashMap<String, String>| {
            if let Some(new) = names.get(name) {
                name.clone_from(new);
            }
        };
        for finding in &mut self.findings {
            rename(&mut finding.problem, &problems);
            rename(&mut finding.solver, &solvers);
        }
        for solution in &mut self.solutions {
            rename(&mut solution.problem, &problems);
            rename(&mut solution.solver, &solvers);
        }
        for group in &mut self.groups {
            rename(&mut group.problem, &problems);
            rename(&mut group.solver, &solvers);
        }
        self.families.iter_mut().for_each(|row| rename(&mut row.problem, &problems));
        self.slowest.iter_mut().for_each(|slow| rename(&mut slow.problem, &problems));
        self
    }

    /// Adds another shard of the same run. Shards run side by side, so the time is the longest one's.
    pub(crate) fn absorb(&mut self, other: Self) {
        let other = other.renamed_after(&self.problems);
        self.cases += other.cases;
        self.cells += other.cells;
        self.peak_bytes = self.peak_bytes.max(other.peak_bytes);
        self.unconfirmed += other.unconfirmed;
        self.cut_short += other.cut_short;
        self.unchecked += other.unchecked;
        self.sanitized += other.sanitized;
        self.guided += other.guided;
        self.skipped += other.skipped;
        self.refused += other.refused;
        self.beyond_reference += other.beyond_reference;
        self.passed_over += other.passed_over;
        self.tests = self.tests.max(other.tests);
        self.seconds = self.seconds.max(other.seconds);
        self.search_seconds = self.search_seconds.max(other.search_seconds);
        self.saved_cases = self.saved_cases.max(other.saved_cases);
        add_new(&mut self.damaged, other.damaged);
        add_new(&mut self.warnings, other.warnings);
        add_new(&mut self.mild_warnings, other.mild_warnings);
        add_new(&mut self.reference_failures, other.reference_failures);
        self.reference_failures.truncate(REFERENCE_FAILURES_KEPT);
        self.findings.extend(other.findings);
        self.findings.sort_by_key(|finding| finding.found_at_case);
        other.groups.into_iter().for_each(|group| self.absorb_group(group));
        other.families.into_iter().for_each(|row| self.absorb_family(row));
        for (ours, theirs) in self.problems.iter_mut().zip(&other.problems) {
            for ((_, our_cases), (_, their_cases)) in ours.references.iter_mut().zip(&theirs.references) {
                *our_cases += their_cases;
            }
        }
        self.slowest.extend(other.slowest);
        self.slowest.sort_by(|a, b| b.seconds.total_cmp(&a.seconds));
        self.slowest.truncate(SLOWEST_KEPT);
        self.settle_solutions();
    }

    fn absorb_group(&mut self, theirs: Group) {
        let kinds = self.groups.iter().map(|ours| {
            let is_same_solver = ours.problem == theirs.problem && ours.solver == theirs.solver;
            is_same_solver.then_some(&ours.kind)
        });
        match group_for(&theirs.kind, kinds) {
            Some(place) => {
                self.groups[place].count += theirs.count;
                add_new(&mut self.groups[place].families, theirs.families);
            }
            None => self.groups.push(theirs),
        }
    }

    fn absorb_family(&mut self, theirs: Coverage) {
        let is_same = |ours: &&mut Coverage| ours.problem == theirs.problem && ours.family == theirs.family;
        match self.families.iter_mut().find(is_same) {
            Some(ours) => ours.absorb(&theirs),
            None => self.families.push(theirs),
        }
    }
}

/// The place of the group that a failure is counted in, if there is one yet. `groups` gives each group's kind,
/// or nothing where the group is another solution's.
pub(crate) fn group_for<'a>(
    kind: &FailureKind,
    mut groups: impl DoubleEndedIterator<Item = Option<&'a FailureKind>> + ExactSizeIterator + Clone,
) -> Option<usize> {
    let exact = groups.clone().position(|known| known == Some(kind));
    if exact.is_some() || groups.len() < MAX_GROUPS {
        return exact;
    }
    groups.rposition(|known| known.is_some_and(|known| known.verdict == kind.verdict))
}

fn add_new(list: &mut Vec<String>, others: Vec<String>) {
    let new: Vec<String> = others.into_iter().filter(|other| !list.contains(other)).collect();
    list.extend(new);
}
