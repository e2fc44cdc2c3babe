//! The coordinator's part of the search: counts the cases in order, and looks at each new failure.

use std::sync::Arc;
use std::time::{Duration, Instant};

use generator::{CaseSeed, Family};

use super::cost::Lane;
use super::findings::Held;
use super::pacing::Pacing;
use super::sanitized::Confirmed;
use super::schedule::Schedule;
use super::state::{SlowCase, State};
use super::throttle::Throttle;
use super::work::{JudgedCase, Skip, Work};
use super::{Campaign, CampaignError, Ending, Entrant, Plan, Recorder};
use crate::judge::Origin;
use crate::model::error::{AnyError, Result};
use crate::model::event::{Event, SearchProgress, Warning};
use crate::model::verdict::Verdict;
use crate::problem::Unmet;
use crate::run::{Call, Step, Worker};

/// How often progress is told and the budget is looked at.
const TICK: Duration = Duration::from_millis(20);
/// A longer gap between two ticks means that the process was stopped, and has not searched.
const LONGEST_TICK: Duration = Duration::from_secs(2);
/// No run gets this far, and a shard's arithmetic cannot overflow below it.
const ENDLESS_CASES: u64 = u64::MAX / 2;

/// Sanitizers join after this many cases where there is no time budget, and else after this share of it, or this long.
const SANITIZERS_AFTER_CASES: u64 = 160;
const SANITIZERS_AFTER_DIVISOR: u32 = 8;
const SANITIZERS_AFTER_TIME: Duration = Duration::from_secs(1);
/// A run whose time ends with fewer answers compared than this has shown little.
const FEW_CASES: u64 = 100;

/// A search is hopeless once this many seeds have given nothing, and they are this many for each that gave a case.
struct Hopeless {
    from_skipped: u64,
    skipped_per_case: u64,
}

/// Each of these seeds has had hundreds of tries.
const UNMET: Hopeless = Hopeless { from_skipped: 64, skipped_per_case: 20 };
/// Each of these has had one or a few, and a validator that lets one draw in a hundred through is still of use.
const REFUSED: Hopeless = Hopeless { from_skipped: 512, skipped_per_case: 500 };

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
    sanitizers: Sanitizers,
    /// The solutions that have differed from a package's only reference under an attack, and nowhere else.
    disputes: Vec<(Entrant, AnyError)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Sanitizers {
    /// Their builds take seconds, and most faults are found sooner than that without them.
    Postponed,
    Built,
}

enum Stop {
    Pause,
    Suspect(JudgedCase),
    Hung(Call),
}

impl Search<'_> {
    fn count(&self, state: &mut State, case: &JudgedCase) -> Result<()> {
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
    fn charge(&mut self, state: &mut State, most: Duration) {
        let passed = self.charged_until.elapsed().min(most);
        self.charged_until = Instant::now();
        self.searched += passed;
        state.searched += passed;
    }

    /// At least one case always runs.
    fn has_time(&self, state: &State) -> bool {
        state.cases + state.tests == 0 || self.plan.time().is_none_or(|time| state.searched < time)
    }

    fn goes_on(&self, state: &State) -> bool {
        state.position() < self.total && self.has_time(state) && self.has_someone_to_judge(state)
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
    fn pause(&self) -> u64 {
        match (self.sanitizers, self.plan.time()) {
            (Sanitizers::Postponed, None) => self.plan.shard.share_of(SANITIZERS_AFTER_CASES).min(self.total),
            _ => self.total,
        }
    }

    fn are_sanitizers_due(&self, state: &State) -> bool {
        self.sanitizers == Sanitizers::Postponed
            && match self.plan.time() {
                Some(time) => state.searched >= SANITIZERS_AFTER_TIME.min(time / SANITIZERS_AFTER_DIVISOR),
                None => state.position() >= self.pause(),
            }
    }

    /// Those that are still judged, and that have a build with sanitizers.
    fn screened(&self, state: &State) -> Vec<Entrant> {
        let targets = &self.work.targets;
        let entrants = (0..targets.len()).flat_map(|target| Entrant::all_of(targets, target));
        let is_judged =
            |&entrant: &Entrant| self.plan.ending == Ending::AtBudget || !state.groups.has_failed(entrant);
        entrants.filter(|entrant| entrant.judge(targets).screening.is_some()).filter(is_judged).collect()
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
        if schedules.is_empty() {
            return self.do_without_a_search();
        }
        let mut search = self.prepare_search(plan, schedules)?;
        if search.goes_on(&self.recorder.state) {
            self.try_roles(plan)?;
        }
        self.recorder.withdraw(&Warning::FewCases(FEW_CASES));
        while search.goes_on(&self.recorder.state) {
            if search.are_sanitizers_due(&self.recorder.state) {
                self.build_sanitized(search.screened(&self.recorder.state))?;
                search.sanitizers = Sanitizers::Built;
            }
            search.charged_until = Instant::now();
            let stop = self.run_until_stop(&mut search);
            search.charge(&mut self.recorder.state, Duration::MAX);
            match stop? {
                Stop::Pause => {}
                Stop::Suspect(case) => self.look_at(&mut search, &case)?,
                Stop::Hung(call) => {
                    return self.end_on_hang_in_search(&call, search.next_number(&self.recorder.state));
                }
            }
        }
        if self.recorder.state.cases == 0 && self.recorder.state.skipped.all() > 0 {
            return self.do_without_a_search();
        }
        self.conclude(&search)
    }

    /// Says what a search without a finding does not show.
    fn conclude(&mut self, search: &Search) -> Result<()> {
        let state = &self.recorder.state;
        if !state.findings.is_empty() {
            return Ok(());
        }
        let compared = state.cases - state.unchecked;
        if let Some(error) = search.work.pacing.sole_result().filter(|_| compared == 0) {
            return Err(error);
        }
        if let Some((_, dispute)) =
            search.disputes.first().filter(|_| search.plan.ending != Ending::WhenAllHaveFailed)
        {
            return Err(dispute.clone());
        }
        let has_references = self.targets.iter().any(|target| !target.problem.references.is_empty());
        let was_held_back = !search.has_time(state) || state.unchecked > compared;
        if was_held_back && (if has_references { compared } else { state.cases }) < FEW_CASES {
            self.recorder.warn_lastingly(&Warning::FewCases(FEW_CASES));
        }
        Ok(())
    }

    fn do_without_a_search(&mut self) -> Result<()> {
        let state = &self.recorder.state;
        if state.tests + state.saved_cases == 0 {
            return Err(CampaignError::NothingGenerates(self.targets[0].problem.word.clone()).into());
        }
        if state.findings.is_empty() {
            self.recorder.warn_lastingly(&Warning::NothingToSearch);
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
            let mut place_of = |(own, family): (usize, &Family)| {
                let place = state.family_place(schedule.target, &family.name);
                if schedule.has_full_size(own) && !self.targets[schedule.target].problem.has_known_costs() {
                    state.families[place].at_full_size.get_or_insert(0);
                }
                place
            };
            schedule.families.iter().enumerate().map(&mut place_of).collect()
        };
        let family_places = schedules.iter().map(places_of).collect();
        let pacing = Pacing::new(&self.targets, &schedules, plan.time());
        let has_screening =
            self.targets.iter().flat_map(|target| &target.judges).any(|judge| judge.screening.is_some());
        let work = Work {
            targets: Arc::clone(&self.targets),
            schedules,
            shard: plan.shard,
            ending: plan.ending,
            throttle: Throttle::new(),
            pacing,
        };
        Ok(Search {
            plan,
            work: Arc::new(work),
            family_places,
            total,
            jobs: self.pool.jobs() as u32,
            charged_until: Instant::now(),
            searched: Duration::ZERO,
            sanitizers: if has_screening { Sanitizers::Postponed } else { Sanitizers::Built },
            disputes: Vec::new(),
        })
    }

    fn run_until_stop(&mut self, search: &mut Search) -> Result<Stop> {
        let work = Arc::clone(&search.work);
        let groups = self.recorder.state.groups.clone();
        let job = move |worker: &mut Worker, own: u64| work.run(worker, own, &groups);
        let mut stream =
            self.pool.stream(self.recorder.state.position()..search.pause(), job, JudgedCase::is_suspect);
        while let Some(step) = stream.next() {
            match step? {
                Step::Done(_, case) if case.is_suspect() => return Ok(Stop::Suspect(case)),
                Step::Done(_, case) => search.count(&mut self.recorder.state, &case)?,
                Step::Hung(call) => return Ok(Stop::Hung(call)),
                Step::Waiting => {}
            }
            if search.charged_until.elapsed() >= TICK {
                search.tick(&mut self.recorder)?;
                let state = &self.recorder.state;
                if !search.has_time(state) || search.are_sanitizers_due(state) {
                    stream.close();
                }
            }
        }
        Ok(Stop::Pause)
    }

    /// The case is counted in the same journal entry that holds its findings, so a kill cannot part them.
    fn look_at(&mut self, search: &mut Search, case: &JudgedCase) -> Result<()> {
        let seed = search.work.seed(case);
        let number = search.next_number(&self.recorder.state);
        let origin = Origin::Generated { seed: seed.clone(), number };
        let problem = Arc::clone(&self.targets[search.work.schedules[case.schedule].target].problem);
        let shared_weakness = problem.attack_of(&seed.family).filter(|_| problem.reference_is_accepted);
        let mut confirmed = Vec::new();
        for suspect in &case.suspects {
            let entrant = suspect.entrant;
            let is_disputed = search.disputes.iter().any(|(known, _)| *known == entrant);
            if shared_weakness.is_some() && is_disputed && suspect.failure.mismatch.is_some() {
                continue;
            }
            let Some(found) = self.confirm_suspect(suspect, &origin).map_err(|error| error.on_seed(&seed))?
            else {
                continue;
            };
            match shared_weakness.and_then(|attack| self.judge(entrant).dispute(attack, &found.example)) {
                Some(dispute) => {
                    let dispute = dispute.on_seed(&seed);
                    self.recorder.warn_lastingly(&Warning::Disputed(dispute.clone()));
                    search.disputes.push((entrant, dispute));
                }
                None => confirmed.push((entrant, found)),
            }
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
        confirmed: Confirmed,
    ) -> Option<Held> {
        let group = self.recorder.state.groups.get_or_add(entrant, &confirmed.example.failure.kind);
        group.count += 1;
        if !group.wants(&seed.family) {
            return None;
        }
        group.families.push(seed.family.clone());
        Some(self.hold(self.found(entrant, Origin::Generated { seed: seed.clone(), number }, confirmed)))
    }
}
