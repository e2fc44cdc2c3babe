//! Judges every solution on one input of a search, in its plain build and at times under sanitizers.

use std::time::{Duration, Instant};

use generator::{CaseSeed, Measure};

use super::cost::{Account, Lane, Slot};
use super::groups::Groups;
use super::guided::Guidance;
use super::pacing::Sanitizing;
use super::suspects::Suspect;
use super::work::{JudgedCase, Work};
use super::{Ending, Entrant};
use crate::judge::{Answers, Asking, Failure, Judge, Judged, Trial};
use crate::model::error::{AnyError, Result};
use crate::model::verdict::Verdict;
use crate::run::{Mode, Worker};

pub(super) struct Session<'a> {
    work: &'a Work,
    groups: &'a Groups,
    pub(super) slot: Slot,
    /// Among the cases of all shards.
    number: u64,
    /// Missing for a guided case.
    seed: Option<&'a CaseSeed>,
    pub(super) input: &'a [u8],
    pub(super) asking: Asking,
    pub(super) answers: Answers,
    pub(super) case: JudgedCase,
    /// Of all the solutions' plain builds.
    pub(super) cpu: Duration,
    /// Who pays for the case, if not its lane.
    pub(super) account: Option<Account>,
    /// The time that others have paid for.
    pub(super) charged: Duration,
    /// A solution whose output had no answer, and looks as if a number in it has wrapped around.
    pub(super) wrapped: Option<Entrant>,
}

impl<'a> Session<'a> {
    pub(super) fn new(
        work: &'a Work,
        groups: &'a Groups,
        slot: Slot,
        number: u64,
        seed: Option<&'a CaseSeed>,
        input: &'a [u8],
        measure: Option<Measure>,
    ) -> Self {
        let (size, cells) = match measure {
            Some(measure) => (Some(measure.size), measure.cells),
            None => work.targets[work.schedules[slot.schedule].target].problem.size_and_cells(input),
        };
        let case = JudgedCase {
            schedule: slot.schedule,
            family: slot.family,
            lane: slot.lane,
            size: size.or(seed.map(|seed| seed.size)).unwrap_or_default(),
            cells,
            ..JudgedCase::default()
        };
        Self {
            work,
            groups,
            slot,
            number,
            seed,
            input,
            asking: Asking::Fully,
            answers: Answers::default(),
            case,
            cpu: Duration::ZERO,
            account: None,
            charged: Duration::ZERO,
            wrapped: None,
        }
    }

    pub(super) fn name_case(&self, error: AnyError) -> AnyError {
        match self.seed {
            Some(seed) => error.on_seed(seed),
            None => error,
        }
    }

    pub(super) fn judge_all(&mut self, worker: &mut Worker) -> Result<()> {
        let Work { targets, schedules, ending, is_guided, recalls, .. } = self.work;
        let schedule = &schedules[self.slot.schedule];
        let recall = recalls[schedule.target].as_ref();
        let recalled = recall.and_then(|recall| recall.get(self.input));
        let is_new = recalled.is_none();
        if let Some(recalled) = recalled {
            self.answers = recalled.into();
        }
        for entrant in Entrant::all_of(targets, schedule.target) {
            if *ending == Ending::WhenAllHaveFailed && self.groups.has_failed(entrant) {
                continue;
            }
            if let Some(failure) = self.judge(worker, entrant).map_err(|error| self.name_case(error))? {
                self.note_failure(entrant, failure);
            }
        }
        let is_answered_rightly =
            self.has_passed() && self.case.was_checked && self.answers.gave_out.is_none();
        if let Some(recall) = recall.filter(|_| is_new && is_answered_rightly) {
            recall.keep(self.input, || self.answers.to_recall());
        }
        // The clock passes over larger cases, and must have no say in what is learnt.
        let is_always_run = self.seed.is_none() || self.slot.lane == Lane::Small;
        if *is_guided
            && is_always_run
            && schedule.is_described()
            && self.has_passed()
            && let Some(answer) = self.answers.text()
        {
            let work = || targets[schedule.target].problem.references.first()?.work(self.input, answer);
            self.case.guidance = Guidance::of(self.input, answer, work);
        }
        Ok(())
    }

    /// Whether every solution that was judged has run to its end, and passed.
    pub(super) fn has_passed(&self) -> bool {
        self.case.suspects.is_empty() && self.case.counted_in.is_empty() && !self.case.was_cut_short
    }

    fn note_failure(&mut self, entrant: Entrant, failure: Box<Failure>) {
        let family = self.seed.map(|seed| seed.family.as_str());
        match self.groups.that_only_counts(entrant, &failure.kind, family) {
            Some(group) => self.case.counted_in.push(group),
            None => {
                self.case.suspects.push(Suspect { entrant, input: self.input.into(), answer: None, failure })
            }
        }
    }

    /// Adds one solution's run to the case, and gives its failure unless that is only the throttle's doing.
    fn judge(&mut self, worker: &mut Worker, entrant: Entrant) -> Result<Option<Box<Failure>>> {
        let judge = entrant.judge(&self.work.targets);
        let throttle = &self.work.throttle;
        let limits = throttle.limits(&judge.solution, self.case.cells);
        let start = Instant::now();
        let trial = Trial { limits, asking: self.asking, ..judge.trial() };
        let judged = judge.judge(worker, self.input, trial, &mut self.answers)?;
        let case = &mut self.case;
        self.cpu += judged.cpu;
        case.cpu = case.cpu.max(judged.own_cpu);
        case.peak_bytes = case.peak_bytes.max(judged.peak_bytes);
        case.reference = case.reference.or(judged.reference);
        case.was_checked |= judged.was_checked;
        match judged.failure.as_deref().map(Failure::verdict) {
            None => {
                throttle.note_pass(case.cells, judged.cpu);
                if self.work.signs[entrant.target].note(&judged) {
                    self.wrapped = Some(entrant);
                }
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
            screening.note_rightly_answered(self.input);
        }
        let pacing = &self.work.pacing;
        let Some(sanitized) = screening.judge() else { return Ok(None) };
        let sanitizing = pacing.sanitizing(self.case.lane, self.number, plain.was_checked);
        if sanitizing == Sanitizing::No {
            return Ok(None);
        }
        let start = Instant::now();
        let trial = Trial { mode: Mode::Cold, asking: self.asking, ..sanitized.trial() };
        let failure = screening.judge_after(plain, worker, self.input, trial, &mut self.answers)?;
        self.case.was_sanitized = true;
        if sanitizing == Sanitizing::AsASample {
            let time = start.elapsed();
            pacing.charge(Account::Sanitizers, time);
            self.charged += time;
        }
        Ok(failure)
    }
}
