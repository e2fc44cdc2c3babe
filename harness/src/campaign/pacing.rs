//! What a search's workers have learnt of costs, and what each case is granted because of it.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::cost::{Account, Extent, Forecast, Lane, Shares, Slot};
use super::filter::Filter;
use super::reach::{Defect, OwnCost, Reach, Request, Setback};
use super::schedule::Schedule;
use crate::judge::{Answers, Asking, Target};
use crate::model::error::{AnyError, Result};
use crate::model::mix::mix;
use crate::problem::{Breakdown, Problem};
use crate::run::Worker;

/// Without a time budget, one case in this many runs under sanitizers at first.
const SANITIZED_ONE_IN: u64 = 256;
/// Such a run costs as much as a hundred warm cases. So from this case on, which only a quick program reaches, it is
/// one in so many, and takes about the share that a time budget gives it.
const SANITIZED_SELDOM_FROM: u64 = 1 << 14;
const SELDOM_ONE_IN: u64 = 2048;
/// A case is passed over after it has been made only if that saves this many times what making it cost.
const WORTHWHILE_SAVING: u32 = 4;

pub(super) struct Pacing {
    /// Whether the clock may pass cases over.
    has_budget: bool,
    shares: Shares,
    /// For each target.
    learnt: Vec<Mutex<Learnt>>,
    filters: Vec<Filter>,
    /// For each schedule, how many families the earlier ones have.
    families_before: Vec<usize>,
}

struct Learnt {
    /// Of all the target's solutions together.
    solutions: Forecast,
    reach: Reach,
}

/// A case that is to be judged, and how.
pub(super) struct Grant {
    slot: Slot,
    target: usize,
    is_derived: bool,
    extent: Extent,
    pub(super) request: Request,
    /// Who pays for it, if not its lane.
    pub(super) account: Option<Account>,
}

/// What became of the reference's part in a case.
pub(super) enum Standing {
    /// It answered, or was not asked, or gave out beyond its reach.
    Sound,
    /// It failed on an input that only a validator vouches for, so that is no case.
    InputIsDoubtful(AnyError),
}

/// Whether a case also runs under sanitizers.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Sanitizing {
    No,
    /// Its lane pays for that.
    InPlaceOfAnAnswer,
    /// The sanitizers' own account pays.
    AsASample,
}

impl Pacing {
    pub(super) fn new(targets: &[Target], schedules: &[Schedule], budget: Option<Duration>) -> Self {
        let first_rounds = |schedule: &Schedule| -> Vec<Option<u64>> {
            (0..schedule.families.len()).map(|family| schedule.first_round(family)).collect()
        };
        let learnt = || Mutex::new(Learnt { solutions: Forecast::default(), reach: Reach::new(budget) });
        let families_in = |earlier: &[Schedule]| earlier.iter().map(|schedule| schedule.families.len()).sum();
        let shares = Shares::new(&schedules.iter().map(first_rounds).collect::<Vec<Vec<Option<u64>>>>());
        for (place, derived) in schedules.iter().enumerate().filter(|(_, schedule)| schedule.is_derived()) {
            let is_leader = |other: &Schedule| other.target == derived.target && other.is_described();
            if let Some(described) = schedules.iter().position(is_leader) {
                shares.put_behind(place, described);
            }
        }
        Self {
            has_budget: budget.is_some(),
            shares,
            learnt: targets.iter().map(|_| learnt()).collect(),
            filters: targets.iter().map(|_| Filter::default()).collect(),
            families_before: (0..schedules.len()).map(|place| families_in(&schedules[..place])).collect(),
        }
    }

    fn learnt(&self, target: usize) -> MutexGuard<'_, Learnt> {
        self.learnt[target].lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// For a continued run. The references have answered before, so none gets its whole limit for a first answer.
    pub(super) fn note_earlier_answers(&self) {
        (0..self.learnt.len()).for_each(|target| self.learnt(target).reach.note_earlier_answers());
    }

    fn family_of(&self, slot: Slot) -> usize {
        self.families_before[slot.schedule] + slot.family
    }

    /// Whether a case is worth making.
    pub(super) fn admits(&self, slot: Slot) -> bool {
        !self.has_budget || self.shares.admits(slot)
    }

    /// Whether the validators see a description's draw before anything runs on it.
    pub(super) fn validates_first(&self, target: usize) -> bool {
        !self.has_budget || self.filters[target].is_needed() || self.shares.has_credit(Account::Validators)
    }

    /// Charges the validators' time where it was only a sample, and gives what it has charged.
    pub(super) fn note_validation(&self, target: usize, was_refused: bool, time: Duration) -> Duration {
        let filter = &self.filters[target];
        let charged = if filter.is_needed() { Duration::ZERO } else { time };
        filter.note(was_refused);
        self.shares.charge(Account::Validators, charged);
        charged
    }

    /// Nothing, if the case is passed over after all. `made_in` is what generating it took.
    pub(super) fn grant(
        &self,
        problem: &Problem,
        schedule: &Schedule,
        slot: Slot,
        extent: Extent,
        made_in: Duration,
    ) -> Option<Grant> {
        let learnt = self.learnt(schedule.target);
        let family = self.family_of(slot);
        let expected = learnt.solutions.slow_time(&extent, family).unwrap_or_default();
        let has_slow_values = slot.lane == Lane::Small && expected > WORTHWHILE_SAVING * made_in;
        let account = (self.has_budget && has_slow_values).then_some(Account::SlowValues);
        if account.is_some_and(|account| !self.shares.has_credit(account)) {
            return None;
        }
        let is_derived = schedule.is_derived();
        let asking = match (problem.reference_may_give_out(), problem.reference_is_accepted) {
            (false, _) => Some(Asking::Fully),
            // What takes an accepted solution longer than the limit is not an input that its authors had in mind.
            (true, true) if is_derived => Some(Asking::Within(problem.time_of_an_accepted_solution())),
            (true, true) => Some(Asking::PATIENTLY),
            (true, false) => None,
        };
        let request = match asking {
            Some(asking) => Request { asking, account: None },
            None => learnt.reach.request(
                &extent,
                family,
                OwnCost { making: made_in, solving: expected },
                &self.shares,
            ),
        };
        Some(Grant { slot, target: schedule.target, is_derived, extent, request, account })
    }

    /// `cpu` is that of all the solutions that ran.
    pub(super) fn note_solutions(&self, grant: &Grant, cpu: Duration) {
        self.learnt(grant.target).solutions.note(&grant.extent, self.family_of(grant.slot), cpu);
    }

    /// `failure` is the reference's, with its case. An error if the reference has turned out to be broken, on this case or on an earlier one.
    pub(super) fn note_reference(
        &self,
        worker: &mut Worker,
        problem: &Problem,
        grant: &Grant,
        answers: &Answers,
        failure: Option<AnyError>,
    ) -> Result<Standing> {
        let Some(cpu) = answers.cpu().filter(|_| problem.reference_may_give_out()) else {
            return Ok(Standing::Sound);
        };
        let family = self.family_of(grant.slot);
        let mut learnt = self.learnt(grant.target);
        let reach = &mut learnt.reach;
        let defect = match failure {
            None => reach.note_answer(&grant.extent, family, cpu),
            Some(error) => {
                let setback = Setback { extent: grant.extent, error };
                reach.note_cost(&setback, family, answers.waited);
                let is_unexplained = setback.breakdown().is_crash() && reach.has_outdone(&setback);
                if !grant.is_derived {
                    reach.weigh(setback)
                } else if problem.reference_is_accepted || is_unexplained {
                    return Ok(Standing::InputIsDoubtful(setback.error));
                } else {
                    None
                }
            }
        };
        drop(learnt);
        match defect {
            Some(Defect::Broken(error)) => Err(error),
            Some(Defect::MayHang(error)) if !answers_in_the_end(worker, problem, &error)? => Err(error),
            _ => Ok(Standing::Sound),
        }
    }

    /// For a case that the plain build has passed.
    pub(super) fn sanitizing(&self, lane: Lane, number: u64, was_checked: bool) -> Sanitizing {
        if !was_checked && matches!(lane, Lane::Large | Lane::Full) {
            return Sanitizing::InPlaceOfAnAnswer;
        }
        let is_due = if self.has_budget {
            self.shares.has_credit(Account::Sanitizers)
        } else {
            let one_in = if number < SANITIZED_SELDOM_FROM { SANITIZED_ONE_IN } else { SELDOM_ONE_IN };
            mix(number, 0).is_multiple_of(one_in)
        };
        if is_due { Sanitizing::AsASample } else { Sanitizing::No }
    }

    pub(super) fn charge(&self, account: Account, time: Duration) {
        self.shares.charge(account, time);
    }

    pub(super) fn charge_case(&self, slot: Slot, time: Duration) {
        self.shares.charge_case(slot, time);
    }

    /// Charges the wait for the reference unless that is the case's own cost, and gives what it has charged.
    pub(super) fn charge_reference(&self, grant: &Grant, answers: &Answers) -> Duration {
        let was_too_slow = answers.gave_out.as_ref().map(Breakdown::of) == Some(Breakdown::Slow);
        let account = match grant.request.account {
            Some(account @ (Account::UnlikelyAnswers | Account::SimplerAnswers)) => account,
            // Or else nothing would hold back the dear answers that never come.
            Some(account) if !self.shares.has_credit(Account::LostAnswers) => account,
            _ if was_too_slow => Account::LostAnswers,
            Some(account) => account,
            None => return Duration::ZERO,
        };
        self.shares.charge(account, answers.waited);
        answers.waited
    }

    /// The first failure of a reference that has answered nothing.
    pub(super) fn sole_result(&self) -> Option<AnyError> {
        (0..self.learnt.len()).find_map(|target| self.learnt(target).reach.sole_result())
    }
}

/// Asks the reference again about the input of its failure, with its whole limit.
fn answers_in_the_end(worker: &mut Worker, problem: &Problem, failure: &AnyError) -> Result<bool> {
    Ok(problem.answer_if_it_can(worker, failure.input().unwrap_or_default())?.is_some())
}
