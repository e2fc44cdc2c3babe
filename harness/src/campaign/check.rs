//! A worker's part of judging the cases that exist already: a problem's tests, and saved cases.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::saved_case::OfAnotherProblem;
use super::suspects::{KnownAnswer, Suspect};
use super::{Entrant, SavedCase};
use crate::judge::{Answers, Asking, Origin, Source, Target, Trial};
use crate::model::error::{AnyError, CaseName, Cause, Class, Result};
use crate::model::show;
use crate::problem::{Problem, RoleFailure, Test, TestKind};
use crate::run::{Mode, Worker};
use crate::store::Record;

/// A brute force is checked on a sample only where that costs little. A statement's samples are smaller.
const CHECKED_SAMPLE_BYTES: usize = 16 << 10;
const SAMPLE_CHECK_TIME: Duration = Duration::from_secs(2);
/// Two answers and a sentence fit on two lines.
const SHOWN_ANSWER_CHARACTERS: usize = 40;

#[derive(Debug, thiserror::Error)]
#[error(
    "the reference {reference} fails a sample: it gives {answer:?}, and the sample has {expected:?}. If both are \
     right, add a checker or --compare; if the sample is too large for the reference, set --max-size"
)]
struct FailsSample {
    reference: String,
    answer: String,
    expected: String,
}

impl Cause for FailsSample {
    fn class(&self) -> Class {
        Class::Untrusted
    }
}

/// A case that exists before the search.
#[derive(Clone)]
pub(super) enum Existing {
    Test(Test),
    Saved(PathBuf),
}

impl Existing {
    pub(super) fn name(&self) -> &Path {
        match self {
            Self::Test(test) => &test.name,
            Self::Saved(path) => path,
        }
    }

    pub(super) fn origin(&self) -> Origin {
        match self {
            Self::Test(test) => Origin::Test(test.name.clone()),
            Self::Saved(path) => Origin::File(path.clone()),
        }
    }
}

/// What a worker makes of one case.
pub(super) enum Checked {
    TooLarge,
    OfAnotherProblem,
    Unusable(AnyError),
    Judged(Judgement),
}

#[derive(Default)]
pub(super) struct Judgement {
    /// What is wrong with a saved case whose input could still be used.
    pub(super) flaw: Option<AnyError>,
    pub(super) is_renewed: bool,
    /// Whether it has no answer, and the reference gave none.
    pub(super) is_unanswered: bool,
    /// Each solution that ran, with its CPU time.
    pub(super) times: Vec<(Entrant, Duration)>,
    pub(super) suspects: Vec<Suspect>,
}

/// What a saved case's record says of how it is to be judged.
#[derive(Clone, Copy, Default)]
struct Needs {
    no_answer: bool,
    sanitizers: bool,
}

impl Needs {
    fn of(record: &Record) -> Self {
        Self { no_answer: record.no_answer, sanitizers: record.sanitize }
    }
}

/// Whom to judge, and on which cases.
pub(super) struct Check {
    pub(super) targets: Arc<[Target]>,
    pub(super) target: usize,
    pub(super) entrants: Vec<Entrant>,
    pub(super) max_size: Option<u32>,
}

impl Check {
    pub(super) fn run(&self, worker: &mut Worker, case: &Existing) -> Result<Checked> {
        let checked = match case {
            Existing::Test(test) => self.test(worker, test),
            Existing::Saved(path) => self.saved(worker, path),
        };
        checked.map_err(|error| error.on_case(CaseName::File(case.name().to_owned())))
    }

    fn problem(&self) -> &Problem {
        &self.targets[self.target].problem
    }

    fn is_too_large(&self, size: Option<u32>) -> bool {
        size.zip(self.max_size).is_some_and(|(size, most)| size > most)
    }

    fn saved(&self, worker: &mut Worker, path: &Path) -> Result<Checked> {
        let problem = self.problem();
        let case = match SavedCase::load(path, Some(problem), worker) {
            Err(error) if error.cause::<OfAnotherProblem>().is_some() => {
                return Ok(Checked::OfAnotherProblem);
            }
            Err(flaw) if flaw.class() == Class::Start => return Ok(Checked::Unusable(flaw)),
            case => case?,
        };
        if self.is_too_large(case.size(problem)) {
            return Ok(Checked::TooLarge);
        }
        let answer = case
            .answer_for(problem)
            .map(|answer| KnownAnswer { text: answer.into(), source: Source::Corpus });
        let needs = case.record.as_ref().map(Needs::of).unwrap_or_default();
        let judgement = self.judge(worker, &case.input, answer, needs)?;
        Ok(Checked::Judged(Judgement { flaw: case.flaw, is_renewed: case.is_renewed, ..judgement }))
    }

    fn test(&self, worker: &mut Worker, test: &Test) -> Result<Checked> {
        let problem = self.problem();
        let (input, answer) = match read(problem, worker, test) {
            Err(cause) if !cause.is_interrupt() => return Ok(Checked::Unusable(cause)),
            texts => texts?,
        };
        let size = problem.size(&input);
        if self.is_too_large(size) {
            return Ok(Checked::TooLarge);
        }
        if test.kind == TestKind::Sample {
            if let Some(objection) = problem.objection(worker, &input, Mode::Warm)? {
                return Ok(Checked::Unusable(objection.into()));
            }
            let is_beyond_reference = size.zip(problem.max_size).is_some_and(|(size, most)| size > most);
            if let Some(answer) = &answer
                && !is_beyond_reference
            {
                check_reference(problem, worker, &input, &answer.text)?;
            }
        }
        let judgement = match self.judge(worker, &input, answer, Needs::default()) {
            Err(cause) if RoleFailure::is_of_reference(&cause) => {
                return Ok(Checked::Unusable(cause));
            }
            judgement => judgement?,
        };
        // Validating every large test would take longer than judging it.
        if test.kind == TestKind::Secret
            && !judgement.suspects.is_empty()
            && let Some(objection) = problem.objection(worker, &input, Mode::Cold)?
        {
            return Ok(Checked::Unusable(objection.into()));
        }
        Ok(Checked::Judged(judgement))
    }

    fn judge(
        &self,
        worker: &mut Worker,
        input: &[u8],
        answer: Option<KnownAnswer>,
        needs: Needs,
    ) -> Result<Judgement> {
        let mut judgement = Judgement::default();
        let mut answers = Answers::default();
        for &entrant in &self.entrants {
            let judge = entrant.judge(&self.targets);
            let saved = answer.as_ref().map(|answer| &*answer.text);
            let asking = if needs.no_answer { Asking::BRIEFLY } else { Asking::Fully };
            let mut judged =
                judge.judge(worker, input, Trial { saved, asking, ..judge.trial() }, &mut answers)?;
            judgement.times.push((entrant, judged.cpu));
            judgement.is_unanswered |= needs.no_answer && !judged.was_checked;
            let mut failure = judged.failure.take();
            if let Some(screening) = judge.screening.as_ref().filter(|_| failure.is_none()) {
                if judged.was_checked {
                    screening.note_rightly_answered(input);
                }
                if needs.sanitizers
                    && let Some(sanitized) = judge.build_sanitized()?
                {
                    let trial = Trial { saved, asking, ..sanitized.trial() };
                    failure = screening.judge_after(&judged, worker, input, trial, &mut answers)?;
                }
            }
            if let Some(failure) = failure {
                judgement.suspects.push(Suspect {
                    entrant,
                    input: input.into(),
                    answer: answer.clone(),
                    failure,
                });
            }
        }
        Ok(judgement)
    }
}

/// The input in the judge's form, and its answer.
fn read(problem: &Problem, worker: &mut Worker, test: &Test) -> Result<(Vec<u8>, Option<KnownAnswer>)> {
    let input = problem.read(&test.input.read(worker)?)?;
    let answer = test.answer.as_ref().map(|answer| answer.read(worker)).transpose()?;
    let known = |text: Vec<u8>| KnownAnswer {
        text: generator::decode(&text).as_bytes().into(),
        source: Source::Test,
    };
    Ok((input, answer.map(known)))
}

/// Whether the reference can answer at all is not asked here, since a sample may be beyond a brute force.
fn check_reference(problem: &Problem, worker: &mut Worker, input: &[u8], expected: &[u8]) -> Result<()> {
    if input.len() <= CHECKED_SAMPLE_BYTES
        && let Some(reference) = problem.fastest_reference()
        && let Some(answer) = problem.answer_within(worker, input, SAMPLE_CHECK_TIME)?
        && problem.mismatch(worker, input, &answer, Some(expected))?.is_some()
    {
        let shown =
            |answer: &[u8]| show::cut(String::from_utf8_lossy(answer).trim(), SHOWN_ANSWER_CHARACTERS);
        return Err(FailsSample {
            reference: reference.name.clone(),
            answer: shown(&answer),
            expected: shown(expected),
        }
        .into());
    }
    Ok(())
}
