//! A worker's part of the search: makes one case, judges it, and keeps only what is counted.

use std::sync::Arc;
use std::time::{Duration, Instant};

use generator::CaseSeed;

use super::Ending;
use super::cost::{Extent, Lane, Slot};
use super::groups::Groups;
use super::guided::Guidance;
use super::pacing::{Pacing, Standing};
use super::schedule::{Generated, Rotation, Schedule};
use super::session::Session;
use super::signs::Signs;
use super::suspects::Suspect;
use super::throttle::Throttle;
use crate::judge::{Recalled, Target};
use crate::model::error::{AnyError, Result};
use crate::model::shard::Shard;
use crate::problem::{Recall, RoleFailure, Unmet};
use crate::run::{Mode, Worker};

/// What the workers share.
pub(super) struct Work {
    pub(super) targets: Arc<[Target]>,
    pub(super) schedules: Vec<Schedule>,
    pub(super) rotation: Rotation,
    pub(super) shard: Shard,
    pub(super) ending: Ending,
    pub(super) throttle: Throttle,
    pub(super) pacing: Pacing,
    /// For each target.
    pub(super) signs: Vec<Signs>,
    /// For each target whose roles are worth sparing. A solution runs even on an input that it has passed, since
    /// nothing else shows that it is flaky.
    pub(super) recalls: Vec<Option<Recall<Recalled>>>,
    pub(super) is_paced: bool,
    pub(super) is_guided: bool,
}

/// What is kept of a case until its turn comes to be counted. Thousands may wait, so it holds no text.
#[derive(Default)]
pub(super) struct JudgedCase {
    /// Its schedule's place, and its family's place in that.
    pub(super) schedule: usize,
    pub(super) family: usize,
    pub(super) lane: Lane,
    pub(super) seed_size: u32,
    pub(super) seed_n: u64,
    pub(super) size: u32,
    pub(super) cells: u64,
    /// Zero where a cold start hides it.
    pub(super) cpu: Duration,
    pub(super) peak_bytes: u64,
    pub(super) reference: Option<usize>,
    pub(super) was_checked: bool,
    pub(super) was_sanitized: bool,
    pub(super) was_cut_short: bool,
    /// What the reference failed with, unless it was only slow.
    pub(super) reference_failure: Option<Box<str>>,
    /// Missing where the guided search has no use for it.
    pub(super) guidance: Option<Guidance>,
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
        let (place, own_number) = self.rotation.seat(number);
        let schedule = &self.schedules[place];
        let turn = schedule.turn(own_number);
        let slot = Slot { schedule: place, family: turn.family, lane: turn.lane };
        let problem = &self.targets[schedule.target].problem;
        if self.is_paced && !self.pacing.admits(slot) {
            return Ok(JudgedCase::skipped(Skip::PassedOver));
        }
        let start = Instant::now();
        let generated = match schedule.generate(problem, worker, turn) {
            Err(error) if error.cause::<Unmet>().is_some() => {
                self.pacing.charge_case(slot, start.elapsed());
                return Ok(JudgedCase::skipped(Skip::NoInput(error)));
            }
            generated => generated?,
        };
        let judged = self.judge_generated(worker, groups, slot, number, &generated, start);
        let accuses = judged.as_ref().map_or_else(|error| !error.is_interrupt(), JudgedCase::is_suspect);
        if accuses && let Some(exact) = schedule.corrected(problem, worker, &generated)? {
            return self.judge_generated(worker, groups, slot, number, &exact, Instant::now());
        }
        judged
    }

    /// Charges all the time since `start`, when the making of the case began.
    fn judge_generated(
        &self,
        worker: &mut Worker,
        groups: &Groups,
        slot: Slot,
        number: u64,
        Generated { seed, input, measure }: &Generated,
        start: Instant,
    ) -> Result<JudgedCase> {
        let problem = &self.targets[self.schedules[slot.schedule].target].problem;
        let mut session = Session::new(self, groups, slot, number, Some(seed), input, *measure);
        self.judge(worker, &mut session, start.elapsed())?;
        let Session { case, charged, account, wrapped, .. } = session;
        let time = start.elapsed().saturating_sub(charged);
        if let Some(account) = account {
            self.pacing.charge(account, time);
        } else if self.is_paced {
            self.pacing.charge_case(slot, time);
        }
        let can_be_examined = case.skip.is_none() && !case.is_suspect() && problem.reference_may_give_out();
        if let Some(entrant) = wrapped.filter(|_| can_be_examined)
            && let Some(failed) = self.examine_wrapped(worker, groups, slot, entrant, seed)?
        {
            return Ok(failed);
        }
        Ok(JudgedCase { seed_size: seed.size, seed_n: seed.n, ..case })
    }

    /// Judges an input that was varied from a case of this schedule. Its batch has a share of time of its own.
    pub(super) fn run_guided(
        &self,
        worker: &mut Worker,
        schedule: usize,
        input: &[u8],
        groups: &Groups,
    ) -> Result<JudgedCase> {
        // No small case, since it may be slow on purpose.
        let slot = Slot { schedule, family: 0, lane: Lane::Middle };
        let mut session = Session::new(self, groups, slot, 0, None, input, None);
        self.judge(worker, &mut session, Duration::ZERO)?;
        Ok(session.case)
    }

    /// Asks the reference as far as its reach allows, and learns from the case. `made_in` is what generating it took.
    fn judge(&self, worker: &mut Worker, session: &mut Session, made_in: Duration) -> Result<()> {
        let schedule = &self.schedules[session.slot.schedule];
        let problem = &self.targets[schedule.target].problem;
        let needs_validators = schedule.is_described() && !problem.validators.is_empty();
        let validates_first =
            needs_validators && (!self.is_paced || self.pacing.validates_first(schedule.target));
        // A refusal costs only a draw here. Below it may excuse a failure.
        if validates_first && self.is_refused(worker, session, Mode::WarmEvenIfFailing)? {
            return Ok(());
        }
        if !self.is_paced {
            return session.judge_all(worker);
        }
        let extent = Extent::of(session.input, session.case.size, session.case.cells);
        let Some(grant) = self.pacing.grant(problem, schedule, session.slot, extent, made_in) else {
            session.case = JudgedCase::skipped(Skip::PassedOver);
            return Ok(());
        };
        session.asking = grant.request.asking;
        session.account = grant.account;
        let judged = session.judge_all(worker);
        let went_well = judged.is_ok() && session.has_passed() && session.answers.gave_out.is_none();
        if needs_validators
            && !validates_first
            && !went_well
            && self.is_refused(worker, session, Mode::Warm)?
        {
            return Ok(());
        }
        match judged {
            // Nobody promised that the reference can answer what only a validator vouches for.
            Err(error) if schedule.is_derived() && RoleFailure::is_of_reference(&error) => {
                session.case = JudgedCase::skipped(Skip::BeyondReference(error));
                return Ok(());
            }
            judged => judged?,
        }
        self.pacing.note_solutions(&grant, session.cpu);
        session.charged += self.pacing.charge_reference(&grant, &session.answers);
        let failure =
            session.answers.gave_out.clone().map(|error| session.name_case(error.on_input(session.input)));
        let cause = failure.as_ref().and_then(AnyError::cause::<RoleFailure>);
        session.case.reference_failure = cause.and_then(RoleFailure::brief_cause).map(Box::from);
        if let Standing::InputIsDoubtful(error) =
            self.pacing.note_reference(worker, problem, &grant, &session.answers, failure)?
        {
            session.case = JudgedCase::skipped(Skip::BeyondReference(error));
        }
        Ok(())
    }

    /// Shows a description's draw to the validators. One that they refuse is no case, whatever has run on it.
    fn is_refused(&self, worker: &mut Worker, session: &mut Session, mode: Mode) -> Result<bool> {
        let target = self.schedules[session.slot.schedule].target;
        let start = Instant::now();
        let refusal = self.targets[target].problem.refusal_of_draw(worker, session.input, mode);
        let refusal = refusal.map_err(|error| session.name_case(error))?;
        session.charged += self.pacing.note_validation(target, refusal.is_some(), start.elapsed());
        let Some(refusal) = refusal else { return Ok(false) };
        session.case = JudgedCase::skipped(Skip::NoInput(session.name_case(refusal)));
        Ok(true)
    }

    pub(super) fn seed(&self, case: &JudgedCase) -> CaseSeed {
        let family = self.schedules[case.schedule].families[case.family].name.clone();
        CaseSeed { family, size: case.seed_size, n: case.seed_n }
    }
}
