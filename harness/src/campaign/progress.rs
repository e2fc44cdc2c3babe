//! A search that is under way: counts its cases in order, charges its time, and says when it pauses and ends.

use std::sync::Arc;
use std::time::{Duration, Instant};

use generator::Family;

use super::cost::Lane;
use super::disputes::Disputes;
use super::guided::{Batches, Kept};
use super::pacing::Pacing;
use super::schedule::{Rotation, Schedule};
use super::signs::Signs;
use super::state::{SlowCase, State};
use super::throttle::Throttle;
use super::work::{JudgedCase, Skip, Work};
use super::{CampaignError, Ending, Entrant, Plan, Recorder};
use crate::judge::Target;
use crate::model::error::Result;
use crate::model::event::{Event, SearchProgress};
use crate::model::verdict::Verdict;
use crate::problem::{Recall, Unmet};

/// How often progress is told and the budget is looked at.
pub(super) const TICK: Duration = Duration::from_millis(20);
/// A longer gap between two ticks means that the process was stopped, and has not searched.
const LONGEST_TICK: Duration = Duration::from_secs(2);
/// No run gets this far, and a shard's arithmetic cannot overflow below it.
const ENDLESS_CASES: u64 = u64::MAX / 2;

/// Sanitizers join after this many cases where there is no time budget, and else after this share of it, or this long.
const SANITIZERS_AFTER_CASES: u64 = 160;
const SANITIZERS_AFTER_DIVISOR: u32 = 8;
const SANITIZERS_AFTER_TIME: Duration = Duration::from_secs(1);

/// A search is hopeless once this many seeds have given nothing, and they are this many for each that gave a case.
struct Hopeless {
    from_skipped: u64,
    skipped_per_case: u64,
}

/// Each of these seeds has had hundreds of tries.
const UNMET: Hopeless = Hopeless { from_skipped: 64, skipped_per_case: 20 };
/// Each of these has had one or a few, and a validator that lets one draw in a hundred through is still of use.
const REFUSED: Hopeless = Hopeless { from_skipped: 512, skipped_per_case: 500 };

pub(super) struct Search<'a> {
    pub(super) plan: &'a Plan,
    pub(super) work: Arc<Work>,
    /// For each schedule and each of its families, the place of its count in the state.
    family_places: Vec<Vec<usize>>,
    /// How many cases this shard has in all.
    total: u64,
    pub(super) jobs: u32,
    /// Up to when time is charged to the budget.
    pub(super) charged_until: Instant,
    /// The time searched since this process began.
    pub(super) searched: Duration,
    pub(super) sanitizers: Sanitizers,
    /// A function that hangs keeps its thread, and ends the search.
    pub(super) has_lost_a_worker: bool,
    /// Missing where no case is guided.
    pub(super) batches: Option<Batches>,
    pub(super) disputes: Disputes,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Sanitizers {
    /// Their builds take seconds, and most faults are found sooner than that without them.
    Postponed,
    Built,
}

impl<'a> Search<'a> {
    pub(super) fn new(
        targets: &Arc<[Target]>,
        plan: &'a Plan,
        schedules: Vec<Schedule>,
        state: &mut State,
        jobs: usize,
    ) -> Result<Self> {
        let total = total_cases(plan, &schedules);
        if total == 0 {
            return Err(CampaignError::EmptyShard(plan.shard).into());
        }
        let places_of = |schedule: &Schedule| -> Vec<usize> {
            let mut place_of = |(own, family): (usize, &Family)| {
                let place = state.family_place(schedule.target, &family.name);
                if schedule.has_full_size(own) && !targets[schedule.target].has_known_costs() {
                    state.families[place].at_full_size.get_or_insert(0);
                }
                place
            };
            schedule.families.iter().enumerate().map(&mut place_of).collect()
        };
        let family_places = schedules.iter().map(places_of).collect();
        let pacing = Pacing::new(targets, &schedules, plan.time());
        if state.cases > state.unchecked {
            pacing.note_earlier_answers();
        }
        let has_screening =
            targets.iter().flat_map(|target| &target.judges).any(|judge| judge.screening.is_some());
        let is_guided =
            plan.cases.is_none() && plan.family.is_none() && schedules.iter().any(Schedule::is_described);
        let batches = is_guided.then(|| Batches::after(state.position()));
        let work = Work {
            targets: Arc::clone(targets),
            rotation: Rotation::of(&schedules),
            schedules,
            shard: plan.shard,
            ending: plan.ending,
            throttle: Throttle::new(),
            pacing,
            signs: targets.iter().map(|_| Signs::default()).collect(),
            recalls: targets
                .iter()
                .map(|target| target.problem.has_dear_roles().then(Recall::default))
                .collect(),
            is_guided,
            is_paced: !targets.iter().all(Target::has_known_costs),
        };
        Ok(Self {
            plan,
            work: Arc::new(work),
            family_places,
            total,
            jobs: jobs as u32,
            charged_until: Instant::now(),
            searched: Duration::ZERO,
            sanitizers: if has_screening { Sanitizers::Postponed } else { Sanitizers::Built },
            batches,
            has_lost_a_worker: false,
            disputes: Disputes::default(),
        })
    }

    pub(super) fn count(&mut self, state: &mut State, case: &JudgedCase) -> Result<()> {
        if let Some(skip) = &case.skip {
            return self.count_skipped(state, skip);
        }
        let target = self.work.schedules[case.schedule].target;
        state.cases += 1;
        state.cells += case.cells;
        state.peak_bytes = state.peak_bytes.max(case.peak_bytes);
        state.cut_short += u64::from(case.was_cut_short);
        state.unchecked += u64::from(!case.was_checked);
        state.sanitized += u64::from(case.was_sanitized);
        let family = &mut state.families[self.family_places[case.schedule][case.family]];
        family.add(case.size, case.cells, case.cpu);
        if case.was_checked {
            family.largest_checked = family.largest_checked.max(case.size);
        }
        if case.was_sanitized {
            family.largest_sanitized = family.largest_sanitized.max(case.size);
        }
        if let Some(count) = &mut family.at_full_size {
            *count += u64::from(case.lane == Lane::Full);
        }
        if let Some(cause) = &case.reference_failure {
            state.note_reference_failure(cause);
        }
        if let Some(reference) = case.reference {
            state.checked[target][reference] += 1;
        }
        for &group in &case.counted_in {
            state.groups.0[group].count += 1;
        }
        if let Some(result) = case.guidance {
            state.guide_of(target).offer(result, || Kept::Seed(self.work.seed(case)));
            self.batches.iter_mut().for_each(|batches| batches.offered += 1);
        }
        state.note_time(case.cpu, || SlowCase {
            target,
            seed: self.work.seed(case),
            cells: case.cells,
            cpu: case.cpu,
        });
        Ok(())
    }

    fn count_skipped(&self, state: &mut State, skip: &Skip) -> Result<()> {
        let skipped = &mut state.skipped;
        let (count, hopeless, reason) = match skip {
            Skip::PassedOver => {
                skipped.passed_over += 1;
                return Ok(());
            }
            Skip::NoInput(reason) if reason.cause::<Unmet>().is_some_and(Unmet::is_validator_s_refusal) => {
                (&mut skipped.refused, REFUSED, reason)
            }
            Skip::NoInput(reason) => (&mut skipped.unmet, UNMET, reason),
            Skip::BeyondReference(reason) => (&mut skipped.beyond_reference, UNMET, reason),
        };
        *count += 1;
        let is_hopeless = *count >= hopeless.from_skipped && *count > state.cases * hopeless.skipped_per_case;
        let has_nothing = state.cases == 0 && state.position() == self.total;
        // A problem that has only derived cases promises none, and its tests are still a result.
        let has_promised = state.tests == 0 || !self.work.schedules.iter().all(Schedule::is_derived);
        if (is_hopeless || has_nothing) && has_promised {
            return Err(CampaignError::HardlyEverMet {
                met: state.cases,
                tried: state.position(),
                reason: reason.clone(),
            }
            .into());
        }
        Ok(())
    }

    /// Charges the time since the last charge to the budget, but no more than `most`.
    pub(super) fn charge(&mut self, state: &mut State, most: Duration) {
        let passed = self.charged_until.elapsed().min(most);
        self.charged_until = Instant::now();
        self.searched += passed;
        state.searched += passed;
    }

    /// At least one case always runs.
    pub(super) fn has_time(&self, state: &State) -> bool {
        state.cases + state.tests == 0 || self.plan.time().is_none_or(|time| state.searched < time)
    }

    pub(super) fn goes_on(&self, state: &State) -> bool {
        !self.has_lost_a_worker
            && !self.disputes.are_too_many()
            && state.position() < self.total
            && self.has_time(state)
            && self.has_someone_to_judge(state)
    }

    fn has_someone_to_judge(&self, state: &State) -> bool {
        let targets = &self.work.targets;
        let mut entrants = (0..targets.len()).flat_map(|target| Entrant::all_of(targets, target));
        match self.plan.ending {
            Ending::AtFirstFinding => state.findings.is_empty(),
            Ending::WhenAllHaveFailed => entrants.any(|entrant| !state.groups.has_failed(entrant)),
            Ending::AtBudget => true,
        }
    }

    /// Where the next stretch of cases ends.
    pub(super) fn pause(&self) -> u64 {
        match (self.sanitizers, self.plan.time()) {
            (Sanitizers::Postponed, None) => self.plan.shard.share_of(SANITIZERS_AFTER_CASES).min(self.total),
            _ => self.batches.as_ref().map_or(self.total, |batches| batches.next_place().min(self.total)),
        }
    }

    pub(super) fn are_sanitizers_due(&self, state: &State) -> bool {
        self.sanitizers == Sanitizers::Postponed
            && match self.plan.time() {
                Some(time) => state.searched >= SANITIZERS_AFTER_TIME.min(time / SANITIZERS_AFTER_DIVISOR),
                None => state.position() >= self.pause(),
            }
    }

    /// Those that are still judged, and that have a build with sanitizers.
    pub(super) fn screened(&self, state: &State) -> Vec<Entrant> {
        let targets = &self.work.targets;
        let entrants = (0..targets.len()).flat_map(|target| Entrant::all_of(targets, target));
        let is_judged =
            |&entrant: &Entrant| self.plan.ending == Ending::AtBudget || !state.groups.has_failed(entrant);
        entrants.filter(|entrant| entrant.judge(targets).screening.is_some()).filter(is_judged).collect()
    }

    /// The next case's number among all shards, from 1.
    pub(super) fn next_number(&self, state: &State) -> u64 {
        self.plan.shard.case(state.position()) + 1
    }

    pub(super) fn tick(&mut self, recorder: &mut Recorder) -> Result<()> {
        self.charge(&mut recorder.state, LONGEST_TICK);
        let state = &recorder.state;
        self.work.throttle.adjust(state.groups.has(Verdict::TimeLimit), self.searched * self.jobs);
        let time_used = self.plan.time().map_or(0.0, |time| state.searched.div_duration_f64(time));
        let cases_used = state.position() as f64 / self.total as f64;
        recorder.observer.on(Event::Searching(SearchProgress {
            cases: state.cases,
            failures: state.groups.failures(),
            searched: state.searched,
            budget_used: time_used.max(cases_used).min(1.0),
        }));
        recorder.tell_of_fallbacks();
        recorder.checkpoint_if_due()
    }
}

/// How many cases the plan has for its shard.
fn total_cases(plan: &Plan, schedules: &[Schedule]) -> u64 {
    let longest =
        schedules.iter().map(|schedule| schedule.length().unwrap_or(ENDLESS_CASES)).max().unwrap_or(0);
    let scheduled = longest.saturating_mul(schedules.len() as u64).min(ENDLESS_CASES);
    plan.shard.share_of(plan.cases.map_or(scheduled, |cases| cases.min(scheduled)))
}
