//! What a campaign has done so far. `record` turns it into the summary that is stored and printed, and back.

use std::sync::Arc;
use std::time::Duration;

use generator::CaseSeed;

use super::groups::Groups;
use super::guided::Guide;
use crate::judge::{Judge, Target};
use crate::model::error::AnyError;
use crate::model::finding::Finding;
use crate::model::summary::{Buckets, REFERENCE_FAILURES_KEPT, SLOWEST_KEPT};

/// One solution on one problem, by their places among the campaign's.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Entrant {
    pub(super) target: usize,
    pub(super) solution: usize,
}

impl Entrant {
    pub(super) fn all_of(targets: &[Target], target: usize) -> impl Iterator<Item = Self> + use<> {
        (0..targets[target].judges.len()).map(move |solution| Self { target, solution })
    }

    pub(super) fn named(targets: &[Target], problem: &str, solution: &str) -> Option<Self> {
        let target = target_named(targets, problem)?;
        Self::all_of(targets, target).find(|entrant| entrant.judge(targets).solution.name == solution)
    }

    pub(super) fn judge(self, targets: &[Target]) -> &Arc<Judge> {
        &targets[self.target].judges[self.solution]
    }
}

pub(super) fn target_named(targets: &[Target], problem: &str) -> Option<usize> {
    targets.iter().position(|target| target.problem.name == problem)
}

#[derive(Default)]
pub(super) enum Seed {
    /// Nothing is generated.
    #[default]
    None,
    OfRun(u64),
    OfCase(CaseSeed),
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Stage {
    #[default]
    ReplayingCorpus,
    Searching,
    /// It reached its budget, or the finding that ends it.
    Finished,
}

#[derive(Default)]
pub(super) struct State {
    pub(super) seed: Seed,
    pub(super) stage: Stage,
    /// Why the result cannot be trusted.
    pub(super) error: Option<AnyError>,
    /// Generated cases that were judged.
    pub(super) cases: u64,
    pub(super) cells: u64,
    pub(super) peak_bytes: u64,
    pub(super) saved_cases: u64,
    pub(super) unconfirmed: u64,
    pub(super) cut_short: u64,
    pub(super) unchecked: u64,
    pub(super) sanitized: u64,
    pub(super) guided: u64,
    /// For each target.
    pub(super) guides: Vec<Guide>,
    pub(super) reference_failures: Vec<String>,
    pub(super) skipped: Skipped,
    pub(super) tests: u64,
    pub(super) elapsed: Duration,
    /// The part of `elapsed` that counts against the budget.
    pub(super) searched: Duration,
    pub(super) groups: Groups,
    pub(super) families: Vec<FamilyCount>,
    /// For each target and each of its references, the cases that were checked against it.
    pub(super) checked: Vec<Vec<u64>>,
    /// The slowest first.
    pub(super) slowest: Vec<SlowCase>,
    /// What the user has been told. It is kept to be told again.
    pub(super) findings: Vec<Finding>,
    pub(super) damaged: Vec<String>,
    pub(super) warnings: Vec<String>,
    pub(super) mild_warnings: Vec<String>,
}

/// The seeds that gave no case to judge, by the reason.
#[derive(Default)]
pub(super) struct Skipped {
    pub(super) unmet: u64,
    pub(super) refused: u64,
    pub(super) beyond_reference: u64,
    pub(super) passed_over: u64,
}

impl Skipped {
    pub(super) fn all(&self) -> u64 {
        self.unmet + self.refused + self.beyond_reference + self.passed_over
    }
}

#[derive(Default)]
pub(super) struct FamilyCount {
    pub(super) target: usize,
    pub(super) name: String,
    pub(super) cases: u64,
    pub(super) largest: u32,
    pub(super) largest_checked: u32,
    pub(super) largest_sanitized: u32,
    pub(super) at_full_size: Option<u64>,
    pub(super) cases_by_size: Buckets,
    pub(super) most_micros_by_cells: Buckets,
}

pub(super) struct SlowCase {
    pub(super) target: usize,
    pub(super) seed: CaseSeed,
    pub(super) cells: u64,
    pub(super) cpu: Duration,
}

impl FamilyCount {
    pub(super) fn add(&mut self, size: u32, cells: u64, cpu: Duration) {
        self.cases += 1;
        self.largest = self.largest.max(size);
        *self.cases_by_size.entry_for(size.into()) += 1;
        // Rounded up, since zero means that no case was timed.
        let micros = cpu.as_nanos().div_ceil(1000) as u64;
        let most = self.most_micros_by_cells.entry_for(cells);
        *most = micros.max(*most);
    }
}

impl State {
    pub(super) fn new(targets: &[Target]) -> Self {
        let checked = targets.iter().map(|target| vec![0; target.problem.references.len()]).collect();
        Self { checked, guides: vec![Guide::default(); targets.len()], ..Self::default() }
    }

    /// How many of this shard's seeds are done with.
    pub(super) fn position(&self) -> u64 {
        self.cases + self.skipped.all()
    }

    pub(super) fn guide_of(&mut self, target: usize) -> &mut Guide {
        &mut self.guides[target]
    }

    /// The place of a family's count, which is added if it is new.
    pub(super) fn family_place(&mut self, target: usize, name: &str) -> usize {
        let known = self.families.iter().position(|family| family.target == target && family.name == name);
        known.unwrap_or_else(|| {
            self.families.push(FamilyCount { target, name: name.to_owned(), ..FamilyCount::default() });
            self.families.len() - 1
        })
    }

    pub(super) fn note_reference_failure(&mut self, cause: &str) {
        let known = &mut self.reference_failures;
        if known.len() < REFERENCE_FAILURES_KEPT && known.iter().all(|other| other != cause) {
            known.push(cause.to_owned());
        }
    }

    /// `describe` is called only for a case that is among the slowest.
    pub(super) fn note_time(&mut self, cpu: Duration, describe: impl FnOnce() -> SlowCase) {
        let place = self.slowest.partition_point(|slow| slow.cpu >= cpu);
        if place < SLOWEST_KEPT && !cpu.is_zero() {
            self.slowest.insert(place, describe());
            self.slowest.truncate(SLOWEST_KEPT);
        }
    }
}
