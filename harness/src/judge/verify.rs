//! Makes sure of the expected answer before a solution is accused of missing it.

use generator::CaseSeed;

use super::{Answers, Asking, Failure, Judge, MOST_TRUSTED};
use crate::model::comparison::words;
use crate::model::error::{Cause, Class, Result};
use crate::model::mix::generator_seed;
use crate::model::role::Role;
use crate::model::show;
use crate::os::process::End;
use crate::problem::{Mismatch, RoleFailure};
use crate::run::{Mode, Worker};

pub(crate) const RENEW_ANSWER: &str =
    "if the reference is right, delete the answer and `banrye corpus add` the input again";
/// A reference that prints nothing on this many small cases prints nothing at all.
const SILENT_CASES: u64 = 20;
const SILENT_CASE_SIZE: u32 = 8;
/// Two answers and a sentence fit on one line.
const SHOWN_ANSWER_WIDTH: usize = 60;

/// Why the expected answer cannot be trusted.
#[derive(Debug, thiserror::Error)]
enum DoubtfulAnswer {
    #[error(
        "the checker rejects {}, so one of them is wrong; {rejection}",
        if *.is_saved { "the saved answer" } else { "the reference's answer" }
    )]
    Rejected { is_saved: bool, rejection: String },
    #[error("the reference {0} prints nothing, on this case and on {SILENT_CASES} others")]
    AlwaysEmpty(String),
    #[error("{0}\nif the case is an earlier problem's, delete its files")]
    ReferenceFailsOnSaved(RoleFailure),
    #[error("the saved answer is {saved}, but {reference} gives {answer}; {RENEW_ANSWER}")]
    SavedDiffers { saved: String, reference: String, answer: String },
    #[error(
        "banrye's own solvers disagree: {reference} gives {answer}, another {other}. \
         This is a fault in banrye, not in the solution"
    )]
    ReferencesDiffer { reference: String, answer: String, other: String },
}

impl Cause for DoubtfulAnswer {
    fn class(&self) -> Class {
        Class::Untrusted
    }
}

/// Where an expected answer comes from.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Source {
    Reference,
    Corpus,
    /// It is the problem's own, so no solver overrules it.
    Test,
}

impl Judge {
    /// A checker must accept the expected answer, and independent solvers must give it too.
    pub(super) fn verify(
        &self,
        worker: &mut Worker,
        input: &[u8],
        failure: &mut Failure,
        source: Source,
        answers: &Answers,
    ) -> Result<()> {
        let Some(expected) = failure.expected.as_deref() else { return Ok(()) };
        let is_saved = source != Source::Reference;
        if let Some(Mismatch::Rejected(rejection)) =
            self.problem.mismatch(worker, input, expected, Some(expected))?
        {
            return Err(DoubtfulAnswer::Rejected { is_saved, rejection: rejection.to_string() }.into());
        }
        if source == Source::Test {
            failure.is_answer_confirmed = true;
            return Ok(());
        }
        if words(expected).next().is_none() {
            self.require_some_output(worker)?;
        }
        let asked = answers.places();
        if !asked.contains(&MOST_TRUSTED)
            && let Some(place) = self.most_trusted_in_reach(input, expected, &asked)
        {
            self.require_agreement(worker, place, input, expected, is_saved)?;
        }
        self.ask_second_opinions(worker, input, failure)
    }

    /// An empty answer can be right, but not for every case.
    fn require_some_output(&self, worker: &mut Worker) -> Result<()> {
        let problem = &self.problem;
        let families = problem.families();
        let Some(reference) = problem.fastest_reference() else { return Ok(()) };
        if families.is_empty() {
            return Ok(());
        }
        let sizing = problem.sizing(None);
        let size = SILENT_CASE_SIZE.min(sizing.max).max(sizing.min);
        for (serial, family) in (0..SILENT_CASES).zip(families.into_iter().cycle()) {
            let seed = CaseSeed { family: family.name, size, n: generator_seed(serial) };
            let Some(input) = problem.try_generate(worker, &seed, Mode::Cold)? else { continue };
            let answer = problem.answer_within(worker, &input, Asking::BRIEF_TIME)?.unwrap_or_default();
            if words(&answer).next().is_some() {
                return Ok(());
            }
        }
        Err(DoubtfulAnswer::AlwaysEmpty(reference.name.clone()).into())
    }

    fn require_agreement(
        &self,
        worker: &mut Worker,
        place: usize,
        input: &[u8],
        expected: &[u8],
        is_saved: bool,
    ) -> Result<()> {
        let solver = &self.problem.references[place].solver;
        let second = solver.run(worker, solver.job(input, Mode::Cold))?;
        if !second.succeeded() {
            let failure = RoleFailure::new(Role::Reference, solver, &second);
            return match second.end {
                // A saved case may well be too large for the user's brute force.
                End::Over(_) if is_saved => Ok(()),
                _ if is_saved => Err(DoubtfulAnswer::ReferenceFailsOnSaved(failure).into()),
                _ => Err(failure.into()),
            };
        }
        if self.problem.mismatch(worker, input, expected, Some(&second.stdout))?.is_none() {
            return Ok(());
        }
        let reference = solver.name.clone();
        let answer = shown(&second.stdout);
        Err(if is_saved {
            DoubtfulAnswer::SavedDiffers { saved: shown(expected), reference, answer }.into()
        } else {
            DoubtfulAnswer::ReferencesDiffer { reference, answer, other: shown(expected) }.into()
        })
    }
}

fn shown(answer: &[u8]) -> String {
    show::excerpt(String::from_utf8_lossy(answer).trim(), 1, SHOWN_ANSWER_WIDTH).replace('\n', " ")
}
