//! The coordinator's part of the search: counts the cases in order, and looks at each new failure.

use std::sync::Arc;
use std::time::{Duration, Instant};

use generator::CaseSeed;

use super::findings::Held;
use super::schedule::Schedule;
use super::state::{SlowCase, State};
use super::throttle::Throttle;
use super::work::{JudgedCase, Work};
use super::{Campaign, CampaignError, Entrant, Plan, Recorder};
use crate::judge::{Counterexample, Origin};
use crate::model::error::{AnyError, CaseName, Result};
use crate::model::event::{Event, SearchProgress};
use crate::model::verdict::Verdict;
use crate::run::{Call, Step, Worker};

/// How often progress is told and the budget is looked at.
const TICK: Duration = Duration::from_millis(20);
/// A longer gap between two ticks means that the process was stopped, and has not searched.
const LONGEST_TICK: Duration = Duration::from_secs(2);
/// No run gets this far, and a shard's arithmetic cannot overflow below it.
const ENDLESS_CASES: u64 = u64::MAX / 2;

/// A description is taken to be one that can hardly ever be met once this many seeds have given nothing, and
/// they are this many for each that gave a case.
const HOPELESS_FROM_SKIPPED: u64 = 64;
const MOST_SKIPPED_PER_CASE: u64 = 20;

struct Search<'a> {
    plan: &'a Plan,
    work: Arc<Work>,
    /// For each schedule and each of its families, the place of its count in the state.
    family_places: Vec<Vec<usize>>,
    /// How many cases this shard has in all.
    total: u64,
    jobs: u32,
    /// Up to when time is charged to the budget.
    charged_until: Instant,
    /// The time searched since this process began.
    searched: Duration,
}

enum Stop {
    Budget,
    Suspect(JudgedCase),
    Hung(Call),
}

impl Search<'_> {
    fn count(&self, state: &mut State, case: &JudgedCase) -> Result<()> {
        if let Some(reason) = &case.skipped_because {
            state.skipped += 1;
            let is_hopeless =
                state.skipped >= HOPELESS_FROM_SKIPPED && state.skipped > state.cases * MOST_SKIPPED_PER_CASE;
            let has_nothing = state.cases == 0 && state.position() == self.total;
            if is_hopeless || has_nothing {
                let reason = AnyError::clone(reason);
                return Err(CampaignError::HardlyEverMet {
                    met: state.cases,
                    tried: state.position(),
                    reason,
                }
                .into());
            }
            return Ok(());
        }
        let target = self.work.schedules[case.schedule].target;
        state.cases += 1;
        state.cells += case.cells;
        state.peak_bytes = state.peak_bytes.max(case.peak_bytes);
        state.cut_short += u64::from(case.was_cut_short);
        state.families[self.family_places[case.schedule][case.family]].add(case.size, case.cells, case.cpu);
        if let Some(reference) = case.reference {
            state.checked[target][reference] += 1;
        }
        for &group in &case.counted_in {
            state.groups.0[group].count += 1;
        }
        state.note_time(case.cpu, || SlowCase {
            target,
            seed: self.work.seed(case),
            cells: case.cells,
            cpu: case.cpu,
        });
        Ok(())
    }

    /// Charges the time since the last charge to the budget, but no more than `most`.
    fn charge(&mut self, state: &mut State, most: Duration) {
        let passed = self.charged_until.elapsed().min(most);
        self.charged_until = Instant::now();
        self.searched += passed;
        state.searched += passed;
    }

    /// At least one case always runs.
    fn has_time(&self, state: &State) -> bool {
        state.cases == 0 || self.plan.time().is_none_or(|time| state.searched < time)
    }

    fn goes_on(&self, state: &State) -> bool {
        state.position() < self.total
            && self.has_time(state)
            && (self.plan.keep_going || state.findings.is_empty())
    }

    /// The next case's number among all shards, from 1.
    fn next_number(&self, state: &State) -> u64 {
        self.plan.shard.case(state.position()) + 1
    }

    fn tick(&mut self, recorder: &mut Recorder) -> Result<()> {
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

impl Campaign<'_> {
    pub(super) fn search(&mut self, plan: &Plan, schedules: Vec<Schedule>) -> Result<()> {
        let mut search = self.prepare_search(plan, schedules)?;
        if search.goes_on(&self.recorder.state) {
            self.try_roles(plan)?;
        }
        while search.goes_on(&self.recorder.state) {
            search.charged_until = Instant::now();
            let stop = self.run_until_stop(&mut search);
            search.charge(&mut self.recorder.state, Duration::MAX);
            match stop? {
                Stop::Budget => {}
                Stop::Suspect(case) => self.look_at(&mut search, &case)?,
                Stop::Hung(call) => {
                    return self.end_on_hang_in_search(&call, search.next_number(&self.recorder.state));
                }
            }
        }
        Ok(())
    }

    fn prepare_search<'p>(&mut self, plan: &'p Plan, schedules: Vec<Schedule>) -> Result<Search<'p>> {
        let total = total_cases(plan, &schedules);
        if total == 0 {
            return Err(CampaignError::EmptyShard(plan.shard).into());
        }
        let state = &mut self.recorder.state;
        let places_of = |schedule: &Schedule| -> Vec<usize> {
            schedule.families.iter().map(|family| state.family_place(schedule.target, &family.name)).collect()
        };
        let family_places = schedules.iter().map(places_of).collect();
        let work = Work {
            targets: Arc::clone(&self.targets),
            schedules,
            shard: plan.shard,
            throttle: Throttle::new(),
        };
        Ok(Search {
            plan,
            work: Arc::new(work),
            family_places,
            total,
            jobs: self.pool.jobs() as u32,
            charged_until: Instant::now(),
            searched: Duration::ZERO,
        })
    }

    fn run_until_stop(&mut self, search: &mut Search) -> Result<Stop> {
        let work = Arc::clone(&search.work);
        let groups = self.recorder.state.groups.clone();
        let job = move |worker: &mut Worker, own: u64| work.run(worker, own, &groups);
        let mut stream =
            self.pool.stream(self.recorder.state.position()..search.total, job, JudgedCase::is_suspect);
        while let Some(step) = stream.next() {
            match step? {
                Step::Done(_, case) if case.is_suspect() => return Ok(Stop::Suspect(case)),
                Step::Done(_, case) => search.count(&mut self.recorder.state, &case)?,
                Step::Hung(call) => return Ok(Stop::Hung(call)),
                Step::Waiting => {}
            }
            if search.charged_until.elapsed() >= TICK {
                search.tick(&mut self.recorder)?;
                if !search.has_time(&self.recorder.state) {
                    stream.close();
                }
            }
        }
        Ok(Stop::Budget)
    }

    /// The case is counted in the same journal entry that holds its findings, so a kill cannot part them.
    fn look_at(&mut self, search: &mut Search, case: &JudgedCase) -> Result<()> {
        let seed = search.work.seed(case);
        let number = search.next_number(&self.recorder.state);
        let mut confirmed = Vec::new();
        for suspect in &case.suspects {
            let result = self.confirm_suspect(suspect, &CaseName::Seed(seed.clone()));
            confirmed.extend(
                result.map_err(|error| error.on_seed(&seed))?.map(|example| (suspect.entrant, example)),
            );
        }
        search.jobs = self.pool.jobs() as u32;
        search.count(&mut self.recorder.state, case)?;
        let mut held = Vec::new();
        for (entrant, example) in confirmed {
            held.extend(self.add_to_group(entrant, &seed, number, example));
        }
        // Confirming comes on top of the budget only where it leads to a finding, or a run would never end.
        if held.is_empty() {
            search.charge(&mut self.recorder.state, Duration::MAX);
        }
        self.finish_all(held)
    }

    /// Counts a confirmed failure, and holds it if its group wants another finding.
    fn add_to_group(
        &mut self,
        entrant: Entrant,
        seed: &CaseSeed,
        number: u64,
        example: Counterexample,
    ) -> Option<Held> {
        let group = self.recorder.state.groups.get_or_add(entrant, &example.failure.kind);
        group.count += 1;
        if !group.wants(&seed.family) {
            return None;
        }
        group.families.push(seed.family.clone());
        Some(self.hold(self.found(entrant, Origin::Generated { seed: seed.clone(), number }, example)))
    }
}
