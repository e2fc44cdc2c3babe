//! Reads a saved case for a problem, and says what is wrong with it if anything is.

use std::path::Path;
use std::time::Duration;

use crate::judge::RENEW_ANSWER;
use crate::model::error::{AnyError, Cause, Class, Result};
use crate::model::role::{Replaced, Role};
use crate::model::show;
use crate::problem::Problem;
use crate::run::{Mode, Worker};
use crate::store::{Record, StoredCase};

/// A brute force is asked about a saved case only where that costs little. Shrunk cases and samples are this small.
const CROSS_CHECKED_BYTES: usize = 4 << 10;
const CROSS_CHECK_TIME: Duration = Duration::from_secs(1);
/// Two answers and a sentence fit on one line.
const SHOWN_ANSWER_CHARACTERS: usize = 40;

#[derive(Debug, thiserror::Error)]
pub(super) enum Flaw {
    #[error("its input is not the one that its name was made from")]
    Altered,
    #[error("it has no .out or .ans; `banrye corpus add` of it writes one")]
    NoAnswer,
    #[error("its saved answer is {saved:?}, but the reference gives {right:?}; {RENEW_ANSWER}")]
    WrongAnswer { saved: String, right: String },
    #[error("its answer is from before an edit of the reference, and now {0}")]
    NoNewAnswer(AnyError),
    #[error("one input with different answers")]
    CopiesDiffer,
}

impl Cause for Flaw {
    fn class(&self) -> Class {
        Class::Start
    }
}

pub(crate) struct SavedCase {
    /// In the judge's exact form, if the problem is known.
    pub(crate) input: Vec<u8>,
    pub(super) answer: Option<Vec<u8>>,
    pub(crate) record: Option<Record>,
    /// What is wrong with a case whose input can still be used.
    pub(crate) flaw: Option<AnyError>,
    /// Whether `answer` is today's, as the reference has been edited since the case was saved.
    pub(super) is_renewed: bool,
}

/// A case that was saved with another generator and another reference, and that nothing here accepts.
#[derive(Debug, thiserror::Error)]
#[error("it is another problem's: it was saved with another --gen and another --ref")]
pub(crate) struct OfAnotherProblem;

impl Cause for OfAnotherProblem {
    fn class(&self) -> Class {
        Class::Start
    }
}

impl SavedCase {
    /// The error for a case that cannot be used is of [`Class::Start`]. Without a problem, only the files are checked.
    pub(crate) fn load(path: &Path, problem: Option<&Problem>, worker: &mut Worker) -> Result<Self> {
        let stored = StoredCase::read(path)?;
        let Some(problem) = problem else { return Self::from_files(stored, None) };
        let now = problem.plain_record();
        let record = stored.record.clone().unwrap_or_default();
        let is_foreign = record.as_ref().is_some_and(|record| {
            !record.shares_the_reference_of(&now)
                && !record.overrides.names_the_same(Role::Generator, &now.overrides)
        });
        let can_tell = problem.inputs.is_some() || !problem.validators.is_empty();
        let mut case = match Self::valid(stored, problem, worker) {
            Ok(_) if is_foreign && !can_tell => return Err(OfAnotherProblem.into()),
            Err(error) if is_foreign && error.class() == Class::Start => return Err(OfAnotherProblem.into()),
            case => case?,
        };
        if case.has_no_answer() {
            return Ok(case);
        }
        if record.is_some_and(|record| record.is_outdated_by(&now)) {
            case.renew_answer(problem, worker)?;
        } else if problem.fastest_reference().is_some_and(|reference| reference.is_function()) {
            case.check_answer(problem, worker)?;
        } else {
            case.cross_check(problem, worker)?;
        }
        Ok(case)
    }

    fn valid(stored: StoredCase, problem: &Problem, worker: &mut Worker) -> Result<Self> {
        let case = Self::from_files(stored, Some(problem))?;
        match problem.objection(worker, &case.input, Mode::Warm)? {
            Some(objection) => Err(objection.into()),
            None => Ok(case),
        }
    }

    /// The files stay as they are, since it may be the edit that is wrong.
    fn renew_answer(&mut self, problem: &Problem, worker: &mut Worker) -> Result<()> {
        self.answer = match problem.answer(worker, &self.input) {
            Err(error) if error.class() == Class::Untrusted => return Err(Flaw::NoNewAnswer(error).into()),
            answer => answer?,
        };
        self.is_renewed = true;
        Ok(())
    }

    fn from_files(stored: StoredCase, problem: Option<&Problem>) -> Result<Self> {
        let exact = problem.map(|problem| problem.read(&stored.input)).transpose()?;
        let is_untouched = stored.is_named_after(&stored.input);
        // An editor or git may have changed the line ends, and that is no damage.
        let is_altered = stored.has_digest_as_name()
            && !is_untouched
            && !exact.as_ref().is_some_and(|exact| stored.is_named_after(exact))
            && !stored.is_named_after(generator::decode(&stored.input).as_bytes());
        // What banrye saved is byte for byte what failed, even where a user's generator prints CRLF.
        let keeps_bytes = is_untouched && problem.is_some_and(|problem| problem.inputs.is_none());
        let input = match exact {
            Some(exact) if !keeps_bytes => exact,
            Some(_) if !stored.input.ends_with(b"\n") => [&stored.input[..], b"\n"].concat(),
            _ => stored.input,
        };
        let flaw = stored.record.as_ref().err().or(stored.answer.as_ref().err()).cloned();
        let case = Self {
            input,
            answer: stored.answer.unwrap_or_default(),
            record: stored.record.unwrap_or_default(),
            flaw,
            is_renewed: false,
        };
        Ok(if is_altered { Self { answer: None, flaw: Some(Flaw::Altered.into()), ..case } } else { case })
    }

    /// All that is wrong with a case, with its answer checked against the problem's reference.
    pub(crate) fn verify(
        path: &Path,
        problem: Option<&Problem>,
        worker: &mut Worker,
    ) -> Result<Option<AnyError>> {
        let mut find_flaw = || -> Result<Option<AnyError>> {
            let mut case = Self::load(path, problem, worker)?;
            if let Some(problem) = problem
                && !problem.references.is_empty()
                && case.flaw.is_none()
                && !case.has_no_answer()
            {
                case.answer.as_ref().ok_or(Flaw::NoAnswer)?;
                case.check_answer(problem, worker)?;
            }
            Ok(case.flaw)
        };
        match find_flaw() {
            Err(other) if other.cause::<OfAnotherProblem>().is_some() => Ok(None),
            Err(flaw) if !flaw.is_interrupt() => Ok(Some(flaw)),
            result => result,
        }
    }

    /// Whether its record says that the reference could not answer it, and nobody has added an answer since.
    fn has_no_answer(&self) -> bool {
        self.answer.is_none() && self.record.as_ref().is_some_and(|record| record.no_answer)
    }

    /// The saved answer, unless it is another reference's than the problem now has.
    pub(super) fn answer_for(&self, problem: &Problem) -> Option<&[u8]> {
        let by_hand = Record::plain(Replaced::default());
        let record = self.record.as_ref().unwrap_or(&by_hand);
        if record.shares_the_reference_of(&problem.plain_record()) { self.answer.as_deref() } else { None }
    }

    /// The size that `--max-size` bounds. Without a description, it is that of the seed that the case came from.
    pub(super) fn size(&self, problem: &Problem) -> Option<u32> {
        problem.size(&self.input).or_else(|| {
            let seed: generator::CaseSeed = self.record.as_ref()?.seed.as_ref()?.parse().ok()?;
            Some(seed.size)
        })
    }

    /// A wrong answer is dropped, and the input is still used.
    fn check_answer(&mut self, problem: &Problem, worker: &mut Worker) -> Result<()> {
        if self.answer_for(problem).is_some()
            && let Some(right) = problem.answer(worker, &self.input)?
            && let Some(flaw) = self.disagreement(problem, worker, &right)?
        {
            self.flaw = Some(flaw.into());
            self.answer = None;
        }
        Ok(())
    }

    /// The user's reference may have been mended since the case was saved, or may be the one that is wrong. So a
    /// case on which they differ is not used. Whether the reference can answer at all is not asked here.
    fn cross_check(&self, problem: &Problem, worker: &mut Worker) -> Result<()> {
        if self.answer_for(problem).is_some()
            && self.input.len() <= CROSS_CHECKED_BYTES
            && let Some(right) = problem.answer_within(worker, &self.input, CROSS_CHECK_TIME)?
            && let Some(flaw) = self.disagreement(problem, worker, &right)?
        {
            return Err(flaw.into());
        }
        Ok(())
    }

    fn disagreement(&self, problem: &Problem, worker: &mut Worker, right: &[u8]) -> Result<Option<Flaw>> {
        let saved = self.answer.as_deref().unwrap_or_default();
        let shown =
            |answer: &[u8]| show::cut(String::from_utf8_lossy(answer).trim(), SHOWN_ANSWER_CHARACTERS);
        let mismatch = problem.mismatch(worker, &self.input, saved, Some(right))?;
        Ok(mismatch.map(|_| Flaw::WrongAnswer { saved: shown(saved), right: shown(right) }))
    }
}
