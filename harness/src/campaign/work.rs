//! A worker's part of the search: makes one case, judges it, and keeps only what is counted.

use std::sync::Arc;
use std::time::{Duration, Instant};

use generator::CaseSeed;

use super::groups::Groups;
use super::schedule::{Generated, Schedule};
use super::shares::Shares;
use super::suspects::Suspect;
use super::throttle::Throttle;
use super::{Ending, Entrant};
use crate::judge::{Answers, Failure, Target, Trial};
use crate::model::error::{AnyError, Result};
use crate::model::shard::Shard;
use crate::model::verdict::Verdict;
use crate::problem::{RoleFailure, Unmet};
use crate::run::Worker;

/// What the workers share.
pub(super) struct Work {
    pub(super) targets: Arc<[Target]>,
    pub(super) schedules: Vec<Schedule>,
    pub(super) shard: Shard,
    pub(super) ending: Ending,
    pub(super) throttle: Throttle,
    /// Missing where no case may be left out for time.
    pub(super) shares: Option<Shares>,
}

/// What is kept of a case until its turn comes to be counted. Thousands may wait, so it holds no text.
#[derive(Default)]
pub(super) struct JudgedCase {
    /// Its schedule's place, and its family's place in that.
    pub(super) schedule: usize,
    pub(super) family: usize,
    seed_size: u32,
    seed_n: u64,
    pub(super) size: u32,
    pub(super) cells: u64,
    pub(super) cpu: Duration,
    pub(super) peak_bytes: u64,
    pub(super) reference: Option<usize>,
    pub(super) was_cut_short: bool,
    /// The groups in which it is only counted.
    pub(super) counted_in: Vec<usize>,
    /// The failures that need a closer look.
    pub(super) suspects: Vec<Suspect>,
    /// If this is set, nothing else is.
    pub(super) skip: Option<Box<Skip>>,
}

/// Why a seed gave no case to judge.
pub(super) enum Skip {
    NoInput(AnyError),
    BeyondReference(AnyError),
    PassedOver,
}

impl JudgedCase {
    fn skipped(skip: Skip) -> Self {
        Self { skip: Some(Box::new(skip)), ..Self::default() }
    }

    pub(super) fn is_suspect(&self) -> bool {
        !self.suspects.is_empty()
    }
}

impl Work {
    /// Judges the case that is this shard's `own`-th. The schedules take turns.
    ///
    /// `groups` changes only while no worker runs, so a worker can tell which failures are new.
    pub(super) fn run(&self, worker: &mut Worker, own: u64, groups: &Groups) -> Result<JudgedCase> {
        let number = self.shard.case(own);
        let turns = self.schedules.len() as u64;
        let place = (number % turns) as usize;
        let is_derived = self.schedules[place].is_derived();
        let Some(shares) = &self.shares else { return self.run_case(worker, place, number / turns, groups) };
        if is_derived && shares.is_over(place) {
            return Ok(JudgedCase::skipped(Skip::PassedOver));
        }
        let start = Instant::now();
        let case = self.run_case(worker, place, number / turns, groups);
        shares.add(place, start.elapsed());
        case
    }

    fn run_case(
        &self,
        worker: &mut Worker,
        place: usize,
        number: u64,
        groups: &Groups,
    ) -> Result<JudgedCase> {
        let schedule = &self.schedules[place];
        let problem = &self.targets[schedule.target].problem;
        let Generated { family, seed, input } = match schedule.generate(problem, worker, number) {
            Err(error) if error.cause::<Unmet>().is_some() => {
                return Ok(JudgedCase::skipped(Skip::NoInput(error)));
            }
            generated => generated?,
        };
        let mut case = JudgedCase {
            schedule: place,
            family,
            seed_size: seed.size,
            seed_n: seed.n,
            size: problem.size(&input).unwrap_or(seed.size),
            cells: problem.cells(&input),
            ..JudgedCase::default()
        };
        let mut answers = Answers::default();
        for entrant in Entrant::all_of(&self.targets, schedule.target) {
            if self.ending == Ending::WhenAllHaveFailed && groups.has_failed(entrant) {
                continue;
            }
            let failure = match self.judge(worker, entrant, &input, &mut answers, &mut case) {
                Ok(None) => continue,
                Ok(Some(failure)) => failure,
                // Nobody promised that the reference can answer what only a validator vouches for.
                Err(error)
                    if schedule.is_derived()
                        && error.cause::<RoleFailure>().is_some_and(RoleFailure::is_of_reference) =>
                {
                    return Ok(JudgedCase::skipped(Skip::BeyondReference(error.on_seed(&seed))));
                }
                Err(error) => return Err(error.on_seed(&seed)),
            };
            match groups.that_only_counts(entrant, &failure.kind, &seed.family) {
                Some(group) => case.counted_in.push(group),
                None => case.suspects.push(Suspect {
                    entrant,
                    input: input.as_slice().into(),
                    answer: None,
                    failure,
                }),
            }
        }
        Ok(case)
    }

    /// Adds one solution's run to `case`, and gives its failure unless that is only the throttle's doing.
    fn judge(
        &self,
        worker: &mut Worker,
        entrant: Entrant,
        input: &[u8],
        answers: &mut Answers,
        case: &mut JudgedCase,
    ) -> Result<Option<Box<Failure>>> {
        let judge = entrant.judge(&self.targets);
        let limits = self.throttle.limits(&judge.solution, case.cells);
        let start = Instant::now();
        // A derived input may be far beyond a brute force, and is not worth the wait for its whole limit.
        let is_derived = self.schedules[case.schedule].is_derived();
        let reference_time = is_derived.then(|| judge.problem.limits.time.max(judge.solution.limits.time));
        let judged =
            judge.judge(worker, input, Trial { limits, reference_time, ..judge.trial() }, answers)?;
        case.cpu = case.cpu.max(judged.cpu);
        case.peak_bytes = case.peak_bytes.max(judged.peak_bytes);
        case.reference = case.reference.or(judged.reference);
        match judged.failure.as_deref().map(Failure::verdict) {
            None => self.throttle.note_pass(case.cells, judged.cpu),
            Some(Verdict::TimeLimit) if limits != judge.solution.limits => {
                case.was_cut_short = true;
                return Ok(None);
            }
            Some(Verdict::TimeLimit) => self.throttle.note_time_lost(start.elapsed()),
            Some(_) => {}
        }
        Ok(judged.failure)
    }

    pub(super) fn seed(&self, case: &JudgedCase) -> CaseSeed {
        let family = self.schedules[case.schedule].families[case.family].name.clone();
        CaseSeed { family, size: case.seed_size, n: case.seed_n }
    }
}
