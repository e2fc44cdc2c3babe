//! Sees an overflow in a language that has no sanitizer for it: an output far below zero, where no answer ever was.
//!
//! That proves nothing. But the least case that shows it is worth a long wait for the reference.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use generator::CaseSeed;

use super::Entrant;
use super::cost::Slot;
use super::groups::Groups;
use super::session::Session;
use super::work::{JudgedCase, Work};
use crate::judge::{Answers, Asking, Judged, Trial};
use crate::model::error::Result;
use crate::run::{Mode, Worker};

/// Many problems answer -1 for "impossible", and have no other negative answer.
const LOWEST_MARK: i64 = -1;
/// All but one in two thousand of the numbers that wrap around in 32 bits end below this.
const WRAPPED_BELOW: i64 = -(1 << 20);
/// Bisection ends with sizes within one part in so many of each other.
const CLOSE_ONE_IN: u32 = 16;

/// What is known of the signs in one problem's outputs.
#[derive(Default)]
pub(super) struct Signs {
    answers_may_be_negative: AtomicBool,
    /// The case that the reference could not answer in the longer time either.
    unexplained: OnceLock<(Entrant, CaseSeed)>,
}

impl Signs {
    /// Learns from an output that has passed, and tells whether it is worth a closer look.
    pub(super) fn note(&self, judged: &Judged) -> bool {
        if judged.was_checked && judged.lowest_number < LOWEST_MARK {
            self.answers_may_be_negative.store(true, Relaxed);
        }
        judged.lowest_number < WRAPPED_BELOW
            && !self.answers_may_be_negative.load(Relaxed)
            && self.unexplained.get().is_none()
    }

    pub(super) fn unexplained(&self) -> Option<&(Entrant, CaseSeed)> {
        self.unexplained.get().filter(|_| !self.answers_may_be_negative.load(Relaxed))
    }
}

impl Work {
    /// The least case of the seed's kind on which the output looks wrapped, if the reference says that it is wrong.
    pub(super) fn examine_wrapped(
        &self,
        worker: &mut Worker,
        groups: &Groups,
        slot: Slot,
        entrant: Entrant,
        seed: &CaseSeed,
    ) -> Result<Option<JudgedCase>> {
        let Some((seed, input)) = self.least_wrapped(worker, slot, entrant, seed)? else { return Ok(None) };
        let mut session = Session::new(self, groups, slot, 0, Some(&seed), &input, None);
        session.asking = Asking::AT_LENGTH;
        session.judge_all(worker)?;
        if !session.case.was_checked {
            self.signs[entrant.target].unexplained.get_or_init(|| (entrant, seed.clone()));
        }
        let has_failed = !session.has_passed();
        Ok(has_failed.then_some(JudgedCase { seed_size: seed.size, seed_n: seed.n, ..session.case }))
    }

    fn least_wrapped(
        &self,
        worker: &mut Worker,
        slot: Slot,
        entrant: Entrant,
        seed: &CaseSeed,
    ) -> Result<Option<(CaseSeed, Vec<u8>)>> {
        let judge = entrant.judge(&self.targets);
        let mut wrapped_at = |size: u32| -> Result<Option<(CaseSeed, Vec<u8>)>> {
            let seed = CaseSeed { size, ..seed.clone() };
            let Some(input) = judge.problem.try_generate(worker, &seed, Mode::Warm)? else { return Ok(None) };
            let trial = Trial { asking: Asking::Never, ..judge.trial() };
            let judged = judge.judge(worker, &input, trial, &mut Answers::default())?;
            Ok((judged.lowest_number < WRAPPED_BELOW).then_some((seed, input)))
        };
        let Some(mut least) = wrapped_at(seed.size)? else { return Ok(None) };
        let mut sound_size = self.schedules[slot.schedule].least_size();
        while least.0.size.saturating_sub(sound_size) > (least.0.size / CLOSE_ONE_IN).max(1) {
            let size = sound_size.midpoint(least.0.size);
            match wrapped_at(size)? {
                Some(smaller) => least = smaller,
                None => sound_size = size,
            }
        }
        Ok(Some(least))
    }
}
