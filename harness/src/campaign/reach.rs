//! How far a reference that is a program keeps up. It is asked that far, and larger cases run without it.

#[cfg(test)]
mod tests;

use std::time::Duration;

use super::cost::{Account, Extent, Forecast, Shares};
use crate::judge::Asking;
use crate::model::error::AnyError;
use crate::problem::Breakdown;

/// A reference keeps up while it takes this many times what the rest of a case takes.
const KEEPS_UP_FACTOR: u32 = 8;
/// An expected time is an average, and one answer may take this many times as long.
const SPREAD_FACTOR: u32 = 8;
/// A reference that was stopped is taken to need this many times what it had.
const STOPPED_FACTOR: u32 = 4;
/// Dearer answers have a share of their own, or one of them would crowd out a hundred.
const BLINK: Duration = Duration::from_millis(64);
/// One answer may take this share of the budget, which is two seconds in a default run. It gets those at least.
const PATIENCE_DIVISOR: u32 = 15;
const LEAST_PATIENCE: Duration = Duration::from_secs(2);
/// An answer that is expected to take more than this share of the patience is not waited for.
const HOPELESS_DIVISOR: u32 = 3;
/// No forecast is wrong by so much that an answer which should take this many times the patience is worth a try.
const UNTHINKABLE_FACTOR: u32 = 8;
/// On an input of so few values, only their magnitude can make a reference slow, and that often takes two of them.
const FEW_CELLS: u64 = 16;
/// A reference that has failed on this many cases, or has exceeded its limit twice, and has answered none, is broken.
const FAILURES_WITHOUT_AN_ANSWER: u32 = 32;
const TIMEOUTS_WITHOUT_AN_ANSWER: u32 = 2;
/// The first few failures are the smallest, since sizes rise.
const KEPT_FAILURES: usize = 8;

pub(super) struct Reach {
    patience: Duration,
    /// Whether an answer that can be had may be left out for its cost.
    is_thrifty: bool,
    forecast: Forecast,
    /// The most that it has answered, in each way.
    answered: Option<Extent>,
    /// The fewest values in an input that it was too slow for, if those are few.
    fewest_cells_lost: u64,
    /// Failures that its reach explains, until it answers something as large.
    explained: Vec<Setback>,
    /// The first failure, and the counts, for as long as it has answered nothing.
    first_failure: Option<AnyError>,
    failures: u32,
    timeouts: u32,
}

/// A case that the reference gave out on.
pub(super) struct Setback {
    pub(super) extent: Extent,
    /// With its seed and its input.
    pub(super) error: AnyError,
}

/// What a case takes without the reference.
#[derive(Clone, Copy)]
pub(super) struct OwnCost {
    pub(super) making: Duration,
    /// As far as it is expected.
    pub(super) solving: Duration,
}

/// How the reference is asked about one case, and who pays for the wait if not the case itself.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Request {
    pub(super) asking: Asking,
    pub(super) account: Option<Account>,
}

/// What a failure turns out to be, where reach does not explain it.
pub(super) enum Defect {
    Broken(AnyError),
    /// It was stopped early on a tiny input. It is broken if it exceeds its whole limit there.
    MayHang(AnyError),
}

impl Setback {
    pub(super) fn breakdown(&self) -> Breakdown {
        Breakdown::of(&self.error)
    }

    /// Whether any answer could show that reach is not the cause. A search may end early on a large input and not on
    /// a smaller one, and an overrun may do no harm.
    fn can_be_refuted(&self) -> bool {
        match self.breakdown() {
            Breakdown::Slow | Breakdown::Exhausted => self.extent.is_tiny(),
            Breakdown::Overran => self.extent.fits_any_array(),
            Breakdown::Crashed => true,
        }
    }

    fn is_refuted_by(&self, answered: &Extent) -> bool {
        let is_beyond = match self.breakdown() {
            Breakdown::Crashed => self.extent.outgrows(answered),
            _ => self.extent.exceeds(answered),
        };
        self.can_be_refuted() && !is_beyond
    }

    fn into_defect(self) -> Defect {
        if self.breakdown() == Breakdown::Slow {
            Defect::MayHang(self.error)
        } else {
            Defect::Broken(self.error)
        }
    }
}

impl Reach {
    /// `budget` is the run's time, if it has one.
    pub(super) fn new(budget: Option<Duration>) -> Self {
        Self {
            patience: LEAST_PATIENCE.max(budget.unwrap_or_default() / PATIENCE_DIVISOR),
            is_thrifty: budget.is_some(),
            forecast: Forecast::default(),
            answered: None,
            fewest_cells_lost: FEW_CELLS,
            explained: Vec::new(),
            first_failure: None,
            failures: 0,
            timeouts: 0,
        }
    }

    pub(super) fn request(&self, extent: &Extent, family: usize, own: OwnCost, shares: &Shares) -> Request {
        let free = |asking| Request { asking, account: None };
        if self.answered.is_none() {
            return free(Asking::PATIENTLY);
        }
        let slow_from = self.forecast.slow_from();
        let patience = self.patience + slow_from;
        let within = |expected: Duration| {
            Asking::Within(patience.min(SPREAD_FACTOR * expected.max(slow_from).max(own.solving)))
        };
        let paid_by = |account, asking| Request { asking, account: Some(account) };
        let expected = self.forecast.slow_time(extent, family).unwrap_or_default();
        let is_simpler =
            extent.cells() < self.fewest_cells_lost && shares.has_credit(Account::SimplerAnswers);
        if expected > slow_from + self.patience / HOPELESS_DIVISOR {
            if is_simpler {
                return paid_by(Account::SimplerAnswers, Asking::Within(slow_from + 2 * BLINK));
            }
            let account = Account::UnlikelyAnswers;
            return if expected < UNTHINKABLE_FACTOR * patience && shares.has_credit(account) {
                paid_by(account, within(Duration::ZERO))
            } else {
                free(Asking::Never)
            };
        }
        let can_wait = shares.has_credit(Account::LostAnswers);
        let asking = if can_wait { Asking::Within(patience) } else { within(expected) };
        let account = if expected <= BLINK { Account::DearAnswers } else { Account::DearestAnswers };
        if expected <= KEEPS_UP_FACTOR * (own.making + own.solving) || !self.is_thrifty {
            free(asking)
        } else if shares.has_credit(account) {
            paid_by(account, asking)
        } else {
            free(Asking::Never)
        }
    }

    pub(super) fn note_earlier_answers(&mut self) {
        self.answered.get_or_insert_default();
    }

    pub(super) fn note_answer(&mut self, extent: &Extent, family: usize, cpu: Duration) -> Option<Defect> {
        self.forecast.note(extent, family, cpu);
        let answered = self.answered.get_or_insert_default();
        answered.cover(extent);
        let refuted = self.explained.iter().position(|setback| setback.is_refuted_by(answered))?;
        Some(self.explained.remove(refuted).into_defect())
    }

    /// `waited` is how long it took to fail.
    pub(super) fn note_cost(&mut self, setback: &Setback, family: usize, waited: Duration) {
        let guess = match setback.breakdown() {
            Breakdown::Slow => {
                self.fewest_cells_lost = self.fewest_cells_lost.min(setback.extent.cells());
                let expected = self.forecast.slow_time(&setback.extent, family).unwrap_or_default();
                expected.max(STOPPED_FACTOR * waited)
            }
            _ => waited.max(self.forecast.slow_from()),
        };
        self.forecast.note_guess(&setback.extent, family, guess);
    }

    /// Whether the reference has answered something at least as large as this.
    pub(super) fn has_outdone(&self, setback: &Setback) -> bool {
        self.answered.is_some_and(|answered| !setback.extent.outgrows(&answered))
    }

    /// For a failure on an input that the reference was promised to meet.
    pub(super) fn weigh(&mut self, setback: Setback) -> Option<Defect> {
        if self.answered.is_some_and(|answered| setback.is_refuted_by(&answered)) {
            return Some(setback.into_defect());
        }
        if self.answered.is_none() {
            let first = self.first_failure.get_or_insert_with(|| setback.error.clone());
            self.failures += 1;
            self.timeouts += u32::from(setback.breakdown() == Breakdown::Slow);
            if self.failures >= FAILURES_WITHOUT_AN_ANSWER || self.timeouts >= TIMEOUTS_WITHOUT_AN_ANSWER {
                return Some(Defect::Broken(first.clone()));
            }
        }
        if setback.can_be_refuted() && self.explained.len() < KEPT_FAILURES {
            self.explained.push(setback);
        }
        None
    }

    /// Its first failure, if it has done nothing but fail.
    pub(super) fn sole_result(&self) -> Option<AnyError> {
        self.first_failure.clone().filter(|_| self.answered.is_none())
    }
}
