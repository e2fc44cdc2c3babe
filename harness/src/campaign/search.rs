//! The coordinator's part of the search: runs the cases in stretches, and looks at each new failure.

use std::sync::Arc;
use std::time::{Duration, Instant};

use generator::CaseSeed;

use super::findings::Held;
use super::progress::{Sanitizers, Search, TICK};
use super::sanitized::Confirmed;
use super::schedule::Schedule;
use super::signs::Signs;
use super::work::JudgedCase;
use super::{Campaign, CampaignError, Entrant, Plan};
use crate::judge::Origin;
use crate::model::diagnosis::Quote;
use crate::model::error::Result;
use crate::model::event::Warning;
use crate::run::{Call, Step, Worker};

/// A run whose time ends with fewer answers compared than this has shown little.
const FEW_CASES: u64 = 100;

enum Stop {
    Pause,
    Suspect(JudgedCase),
    Hung(Call),
}

impl Campaign<'_> {
    pub(super) fn search(&mut self, plan: &Plan, schedules: Vec<Schedule>) -> Result<()> {
        if schedules.is_empty() {
            return self.do_without_a_search();
        }
        let mut search =
            Search::new(&self.targets, plan, schedules, &mut self.recorder.state, self.pool.jobs())?;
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
                Stop::Pause => self.guide_if_due(&mut search)?,
                Stop::Suspect(case) => {
                    self.look_at(&mut search, &case)?;
                    self.guide_if_due(&mut search)?;
                }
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
        if !self.recorder.state.findings.is_empty() {
            return Ok(());
        }
        for (entrant, seed) in search.work.signs.iter().filter_map(Signs::unexplained) {
            let solution = self.judge(*entrant).solution.name.clone();
            self.recorder.warn_lastingly(&Warning::MayOverflow { solution, seed: seed.clone() });
        }
        let guesses = self.targets.iter().flat_map(|target| &target.problem.guesses);
        let bounds: Vec<Quote> = guesses.filter(|quote| quote.is_guess()).cloned().collect();
        if !bounds.is_empty() {
            self.recorder.warn_lastingly(&Warning::RestsOnGuesses(bounds));
        }
        let state = &self.recorder.state;
        let compared = state.cases - state.unchecked;
        if let Some(error) = search.work.pacing.sole_result().filter(|_| compared == 0) {
            return Err(error);
        }
        if let Some(dispute) = search.disputes.objection(search.plan.ending) {
            return Err(dispute);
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
            return Err(CampaignError::nothing_generates(&self.targets[0].problem).into());
        }
        if state.findings.is_empty() {
            self.recorder.warn_lastingly(&Warning::NothingToSearch(self.targets[0].problem.naming.clone()));
        }
        Ok(())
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
        let mut confirmed = Vec::new();
        for suspect in &case.suspects {
            let found = self.confirm_undisputed(search, suspect, &origin)?;
            confirmed.extend(found.map(|found| (suspect.entrant, found)));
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
