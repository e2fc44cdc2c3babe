//! A worker's part of the search: makes one case, judges it, and keeps only what is counted.

use std::sync::Arc;
use std::time::{Duration, Instant};

use generator::CaseSeed;

use super::cost::{Account, Extent, Lane, Slot};
use super::groups::Groups;
use super::pacing::{Pacing, Sanitizing, Standing};
use super::schedule::{Generated, Schedule};
use super::suspects::Suspect;
use super::throttle::Throttle;
use super::{Ending, Entrant};
use crate::judge::{Answers, Asking, Failure, Judge, Judged, Target, Trial};
use crate::model::error::{AnyError, Result};
use crate::model::shard::Shard;
use crate::model::verdict::Verdict;
use crate::problem::{RoleFailure, Unmet};
use crate::run::{Mode, Worker};

/// What the workers share.
pub(super) struct Work {
    pub(super) targets: Arc<[Target]>,
    pub(super) schedules: Vec<Schedule>,
    pub(super) shard: Shard,
    pub(super) ending: Ending,
    pub(super) throttle: Throttle,
    pub(super) pacing: Pacing,
}

/// What is kept of a case until its turn comes to be counted. Thousands may wait, so it holds no text.
#[derive(Default)]
pub(super) struct JudgedCase {
    /// Its schedule's place, and its family's place in that.
    pub(super) schedule: usize,
    pub(super) family: usize,
    pub(super) lane: Lane,
    seed_size: u32,
    seed_n: u64,
    pub(super) size: u32,
    pub(super) cells: u64,
    pub(super) cpu: Duration,
    pub(super) peak_bytes: u64,
    pub(super) reference: Option<usize>,
    pub(super) was_checked: bool,
    pub(super) was_sanitized: bool,
    pub(super) was_cut_short: bool,
    /// What the reference failed with, unless it was only slow.
    pub(super) reference_failure: Option<Box<str>>,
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

/// A case that is being judged.
struct Session<'a> {
    work: &'a Work,
    groups: &'a Groups,
    seed: CaseSeed,
    input: Vec<u8>,
    /// Among the cases of all shards.
    number: u64,
    asking: Asking,
    answers: Answers,
    case: JudgedCase,
    /// Of all the solutions' plain builds.
    cpu: Duration,
    /// The time that has been charged to other accounts than the case's own.
    charged: Duration,
}

impl Work {
    /// Judges the case that is this shard's `own`-th. The schedules take turns.
    ///
    /// `groups` changes only while no worker runs, so a worker can tell which failures are new.
    pub(super) fn run(&self, worker: &mut Worker, own: u64, groups: &Groups) -> Result<JudgedCase> {
        let number = self.shard.case(own);
        let turns = self.schedules.len() as u64;
        let place = (number % turns) as usize;
        let schedule = &self.schedules[place];
        let turn = schedule.turn(number / turns);
        let slot = Slot { schedule: place, family: turn.family, lane: turn.lane };
        let Target { problem, judges, .. } = &self.targets[schedule.target];
        let is_paced = !problem.has_known_costs();
        if is_paced && !self.pacing.admits(slot) {
            return Ok(JudgedCase::skipped(Skip::PassedOver));
        }
        let start = Instant::now();
        let skip = |skip: Skip| {
            self.pacing.charge_slot(slot, start.elapsed());
            Ok(JudgedCase::skipped(skip))
        };
        let generated = match schedule.generate(problem, worker, turn) {
            Err(error) if error.cause::<Unmet>().is_some() => return skip(Skip::NoInput(error)),
            generated => generated?,
        };
        let mut session = Session::new(self, groups, slot, number, generated);
        if !is_paced {
            session.judge_all(worker)?;
            // Only the share of the sanitizers rests on it.
            if judges.iter().any(|judge| judge.screening.is_some()) {
                self.pacing
                    .charge_slot(Slot { lane: Lane::Small, ..slot }, start.elapsed() - session.charged);
            }
            return Ok(session.case);
        }
        let extent = Extent::of(&session.input, session.case.size, session.case.cells);
        let Some(grant) = self.pacing.grant(problem, schedule, slot, extent, start.elapsed()) else {
            return skip(Skip::PassedOver);
        };
        session.asking = grant.request.asking;
        match session.judge_all(worker) {
            // Nobody promised that the reference can answer what only a validator vouches for.
            Err(error) if schedule.is_derived() && RoleFailure::is_of_reference(&error) => {
                return skip(Skip::BeyondReference(error));
            }
            judged => judged?,
        }
        let Session { seed, input, answers, mut case, cpu, charged, .. } = session;
        self.pacing.note_solutions(&grant, cpu);
        self.pacing.charge_case(&grant, &answers, start.elapsed() - charged);
        let failure = answers.gave_out.as_ref().and_then(AnyError::cause::<RoleFailure>);
        case.reference_failure = failure.and_then(RoleFailure::brief_cause).map(Box::from);
        Ok(match self.pacing.note_reference(worker, problem, &grant, &answers, (&seed, &input))? {
            Standing::Sound => case,
            Standing::InputIsDoubtful(error) => JudgedCase::skipped(Skip::BeyondReference(error)),
        })
    }

    pub(super) fn seed(&self, case: &JudgedCase) -> CaseSeed {
        let family = self.schedules[case.schedule].families[case.family].name.clone();
        CaseSeed { family, size: case.seed_size, n: case.seed_n }
    }
}

impl<'a> Session<'a> {
    fn new(work: &'a Work, groups: &'a Groups, slot: Slot, number: u64, generated: Generated) -> Self {
        let Generated { seed, input } = generated;
        let (size, cells) = work.targets[work.schedules[slot.schedule].target].problem.size_and_cells(&input);
        let case = JudgedCase {
            schedule: slot.schedule,
            family: slot.family,
            lane: slot.lane,
            seed_size: seed.size,
            seed_n: seed.n,
            size: size.unwrap_or(seed.size),
            cells,
            ..JudgedCase::default()
        };
        let (asking, answers) = (Asking::Fully, Answers::default());
        Self {
            work,
            groups,
            seed,
            input,
            number,
            asking,
            answers,
            case,
            cpu: Duration::ZERO,
            charged: Duration::ZERO,
        }
    }

    fn judge_all(&mut self, worker: &mut Worker) -> Result<()> {
        let Work { targets, schedules, ending, .. } = self.work;
        for entrant in Entrant::all_of(targets, schedules[self.case.schedule].target) {
            if *ending == Ending::WhenAllHaveFailed && self.groups.has_failed(entrant) {
                continue;
            }
            let failure =
                self.judge(worker, entrant.judge(targets)).map_err(|error| error.on_seed(&self.seed))?;
            let Some(failure) = failure else { continue };
            match self.groups.that_only_counts(entrant, &failure.kind, &self.seed.family) {
                Some(group) => self.case.counted_in.push(group),
                None => {
                    let input = self.input.as_slice().into();
                    self.case.suspects.push(Suspect { entrant, input, answer: None, failure });
                }
            }
        }
        Ok(())
    }

    /// Adds one solution's run to the case, and gives its failure unless that is only the throttle's doing.
    fn judge(&mut self, worker: &mut Worker, judge: &Judge) -> Result<Option<Box<Failure>>> {
        let throttle = &self.work.throttle;
        let limits = throttle.limits(&judge.solution, self.case.cells);
        let start = Instant::now();
        let trial = Trial { limits, asking: self.asking, ..judge.trial() };
        let judged = judge.judge(worker, &self.input, trial, &mut self.answers)?;
        let case = &mut self.case;
        self.cpu += judged.cpu;
        case.cpu = case.cpu.max(judged.cpu);
        case.peak_bytes = case.peak_bytes.max(judged.peak_bytes);
        case.reference = case.reference.or(judged.reference);
        case.was_checked |= judged.was_checked;
        match judged.failure.as_deref().map(Failure::verdict) {
            None => {
                throttle.note_pass(case.cells, judged.cpu);
                return self.screen(worker, judge, &judged);
            }
            Some(Verdict::TimeLimit) if limits != judge.solution.limits => {
                case.was_cut_short = true;
                return Ok(None);
            }
            Some(Verdict::TimeLimit) => throttle.note_time_lost(start.elapsed()),
            Some(_) => {}
        }
        Ok(judged.failure)
    }

    /// Runs a case that the plain build has passed under sanitizers, if that is due.
    fn screen(&mut self, worker: &mut Worker, judge: &Judge, plain: &Judged) -> Result<Option<Box<Failure>>> {
        let Some(screening) = &judge.screening else { return Ok(None) };
        if plain.was_checked {
            screening.note_rightly_answered(&self.input);
        }
        let pacing = &self.work.pacing;
        let Some(sanitized) = screening.judge() else { return Ok(None) };
        let sanitizing = pacing.sanitizing(self.case.lane, self.number, plain.was_checked);
        if sanitizing == Sanitizing::No {
            return Ok(None);
        }
        let start = Instant::now();
        let trial = Trial { mode: Mode::Cold, asking: self.asking, ..sanitized.trial() };
        let failure = screening.judge_after(plain, worker, &self.input, trial, &mut self.answers)?;
        self.case.was_sanitized = true;
        if sanitizing == Sanitizing::AsASample {
            let time = start.elapsed();
            pacing.charge(Account::Sanitizers, time);
            self.charged += time;
        }
        Ok(failure)
    }
}
