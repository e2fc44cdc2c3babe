//! The coordinator's part of the search: counts the cases in order, and looks at each new failure.

use std::sync::Arc;
use std::time::{Duration, Instant};

use generator::CaseSeed;

use super::findings::Held;
use super::schedule::Schedule;
use super::state::{SlowCase, State};
use super::throttle::Throttle;
use super::work::{JudgedCase, Suspect, Work};
use super::{Campaign, CampaignError, Entrant, Plan, Recorder};
use crate::judge::{Counterexample, Origin, Prior};
use crate::model::error::{CaseName, Result};
use crate::model::event::{Event, Note, SearchProgress, Warning};
use crate::model::verdict::Verdict;
use crate::run::{Call, Step, Worker};

/// How often progress is told and the budget is looked at.
const TICK: Duration = Duration::from_millis(20);
/// A longer gap between two ticks means that the process was stopped, and has not searched.
const LONGEST_TICK: Duration = Duration::from_secs(2);
/// No run gets this far, and a shard's arithmetic cannot overflow below it.
const ENDLESS_CASES: u64 = u64::MAX / 2;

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
    fn count(&self, state: &mut State, case: &JudgedCase) {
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
        state.cases < self.total
            && self.has_time(state)
            && (self.plan.keep_going || state.findings.is_empty())
    }

    /// The next case's number among all shards, from 1.
    fn next_number(&self, state: &State) -> u64 {
        self.plan.shard.case(state.cases) + 1
    }

    fn tick(&mut self, recorder: &mut Recorder) -> Result<()> {
        self.charge(&mut recorder.state, LONGEST_TICK);
        let state = &recorder.state;
        self.work.throttle.adjust(state.groups.has(Verdict::TimeLimit), self.searched * self.jobs);
        let time_used = self.plan.time().map_or(0.0, |time| state.searched.div_duration_f64(time));
        let cases_used = state.cases as f64 / self.total as f64;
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
            self.pool.stream(self.recorder.state.cases..search.total, job, JudgedCase::is_suspect);
        while let Some(step) = stream.next() {
            match step? {
                Step::Done(_, case) if case.is_suspect() => return Ok(Stop::Suspect(case)),
                Step::Done(_, case) => search.count(&mut self.recorder.state, &case),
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
        let mut confirmations = Vec::new();
        for suspect in &case.suspects {
            confirmations.push(self.confirm_suspect(suspect, &seed)?);
        }
        search.count(&mut self.recorder.state, case);
        let mut held = Vec::new();
        for (suspect, confirmed) in case.suspects.iter().zip(confirmations) {
            match confirmed {
                Some(example) => held.extend(self.add_to_group(suspect.entrant, &seed, number, example)),
                None => self.note_unconfirmed(search, &seed, suspect.failure.verdict()),
            }
        }
        // Confirming comes on top of the budget only where it leads to a finding, or a run would never end.
        if held.is_empty() {
            search.charge(&mut self.recorder.state, Duration::MAX);
        }
        self.finish_all(held)
    }

    fn confirm_suspect(&mut self, suspect: &Suspect, seed: &CaseSeed) -> Result<Option<Counterexample>> {
        let verdict = suspect.failure.verdict();
        let prior = if self.pool.jobs() == 1 && !verdict.is_limit() {
            Prior::Alone(suspect.failure.clone())
        } else {
            Prior::UnderLoad(verdict)
        };
        let confirmed = self.confirm(suspect.entrant, &suspect.input, None, prior);
        if confirmed.as_ref().is_err_and(|error| error.is_interrupt()) {
            self.recorder.observer.warn(&Warning::NoTimeToConfirm { seed: seed.clone(), verdict });
        }
        confirmed.map_err(|error| error.on_seed(seed))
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

    fn note_unconfirmed(&mut self, search: &mut Search, seed: &CaseSeed, verdict: Verdict) {
        self.recorder.note_unconfirmed(CaseName::Seed(seed.clone()), verdict);
        // Either the cases disturb each other or the program is rarely wrong. Running alone tells which.
        if !verdict.is_limit() {
            self.pool.keep_one_worker();
            search.jobs = 1;
            self.recorder.observer.note(Note::OneJobFromNowOn);
        }
    }
}
