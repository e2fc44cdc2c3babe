//! Takes a failure that a worker saw to its confirmation, for generated and for saved cases alike.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::sanitized::Confirmed;
use super::{Campaign, Entrant};
use crate::judge::{
    Answers, Asking, Build, Confirmation, Counterexample, Disagreement, Failure, Judge, Origin, Prior,
    Source, Trial,
};
use crate::model::error::{CaseName, Result};
use crate::model::event::{Activity, Note, Warning};
use crate::model::verdict::Verdict;
use crate::problem::Breakdown;
use crate::run::{Step, Worker};

/// Cases that disturb each other, as through a file with a fixed name, do so within this many runs.
const RUNS_UNDER_LOAD: u64 = 600;
const TIME_UNDER_LOAD: Duration = Duration::from_secs(3);

/// A failure that is not confirmed yet.
pub(super) struct Suspect {
    pub(super) entrant: Entrant,
    pub(super) input: Arc<[u8]>,
    pub(super) answer: Option<KnownAnswer>,
    pub(super) failure: Box<Failure>,
}

/// An answer that came with its input.
#[derive(Clone)]
pub(super) struct KnownAnswer {
    pub(super) text: Arc<[u8]>,
    pub(super) source: Source,
}

impl Campaign<'_> {
    /// Nothing, if the solution is not to blame. A failure that stays unconfirmed is put on record.
    pub(super) fn confirm_suspect(
        &mut self,
        suspect: &Suspect,
        origin: &Origin,
    ) -> Result<Option<Confirmed>> {
        let case = &origin.case_name();
        let result = match suspect.failure.build {
            Build::Sanitized => self.examine_sanitized(suspect, origin, case),
            Build::Plain => {
                let seen = suspect.failure.clone();
                let prior = if self.pool.jobs() == 1 { Prior::Alone(seen) } else { Prior::UnderLoad(seen) };
                let judge = Arc::clone(self.judge(suspect.entrant));
                let confirmed =
                    self.confirm_and_record(&judge, &suspect.input, suspect.answer.clone(), prior, case);
                confirmed.map(|example| example.map(Confirmed::from))
            }
        };
        // The peers are judged on this case too, and their disagreement becomes the finding.
        let has_peers = self.targets[suspect.entrant.target].judges.iter().any(|judge| judge.is_peer);
        if has_peers && result.as_ref().is_err_and(|error| error.cause::<Disagreement>().is_some()) {
            return Ok(None);
        }
        if result.as_ref().is_err_and(|error| error.is_interrupt()) {
            let warning = Warning::NoTimeToConfirm { case: case.clone(), verdict: suspect.failure.verdict() };
            match self.recorder.run_folder() {
                // The continued run comes to this case again.
                Some(_) => self.recorder.observer.warn(&warning),
                None => self.recorder.warn_lastingly(&warning),
            }
        }
        result
    }

    pub(super) fn confirm_and_record(
        &mut self,
        judge: &Arc<Judge>,
        input: &Arc<[u8]>,
        answer: Option<KnownAnswer>,
        prior: Prior,
        case: &CaseName,
    ) -> Result<Option<Counterexample>> {
        let seen = match &prior {
            Prior::UnderLoad(failure) => Some(failure.verdict()),
            _ => None,
        };
        let failure = match self.confirm(judge, input, answer, prior)? {
            Confirmation::Fails(failure) => failure,
            Confirmation::FailsUnlessDisturbed(failure) if !self.is_disturbed_by_load(judge, &failure)? => {
                failure
            }
            Confirmation::FailsUnlessDisturbed(failure) => {
                self.leave_unconfirmed(case, seen.unwrap_or(failure.verdict()));
                return Ok(None);
            }
            Confirmation::Unconfirmed(verdict) => {
                self.leave_unconfirmed(case, verdict);
                return Ok(None);
            }
            // One case cannot show that a crash comes from the reference's reach.
            Confirmation::Unanswered(error) if Breakdown::of(&error).is_crash() => return Err(error),
            Confirmation::Unanswered(cause) => {
                self.recorder.warn_lastingly(&Warning::Unanswered { case: case.clone(), cause });
                return Ok(None);
            }
            Confirmation::Passes => return Ok(None),
        };
        Ok(Some(Counterexample { input: Arc::clone(input), failure: *failure }))
    }

    /// Runs the solution alone, to see whether and how it really fails.
    pub(super) fn confirm(
        &mut self,
        judge: &Arc<Judge>,
        input: &Arc<[u8]>,
        answer: Option<KnownAnswer>,
        prior: Prior,
    ) -> Result<Confirmation> {
        let judge = Arc::clone(judge);
        self.recorder.observer.working(Activity::RunningAlone { solution: &judge.solution.name });
        let input = Arc::clone(input);
        self.pool.alone(move |worker| {
            judge.confirm(
                worker,
                &input,
                answer.as_ref().map(|answer| (&*answer.text, answer.source)),
                &prior,
            )
        })
    }

    /// Whether the inputs around a warm failure, which pass alone, fail again when they run side by side.
    fn is_disturbed_by_load(&mut self, judge: &Arc<Judge>, failure: &Failure) -> Result<bool> {
        let Some(warm_run) = &failure.warm_run else { return Ok(false) };
        let inputs = warm_run.recent_inputs();
        let judge = Arc::clone(judge);
        let fails = move |worker: &mut Worker, index: u64| {
            let input = &inputs[index as usize % inputs.len()];
            let trial = Trial { asking: Asking::BRIEFLY, ..judge.trial() };
            Ok(judge.judge(worker, input, trial, &mut Answers::default())?.failure.is_some())
        };
        let start = Instant::now();
        for step in self.pool.stream(0..RUNS_UNDER_LOAD, fails, |&failed| failed) {
            match step? {
                Step::Done(_, true) => return Ok(true),
                _ if start.elapsed() > TIME_UNDER_LOAD => break,
                _ => {}
            }
        }
        Ok(false)
    }

    fn leave_unconfirmed(&mut self, case: &CaseName, verdict: Verdict) {
        self.recorder.note_unconfirmed(case.clone(), verdict);
        // Either the cases disturb each other or the program is rarely wrong. Running alone tells which.
        if !verdict.is_limit() && self.pool.jobs() > 1 {
            self.pool.keep_one_worker();
            self.recorder.observer.note(Note::OneJobFromNowOn);
        }
    }
}
