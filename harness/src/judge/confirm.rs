//! Makes sure of a failure before anyone is accused. The caller sees to it that nothing else is running.

#[cfg(test)]
mod tests;

use std::time::{Duration, Instant};

use super::{Answers, Failure, Flakiness, Judge, Trial};
use crate::model::comparison::words;
use crate::model::error::Result;
use crate::model::verdict::Verdict;
use crate::run::{Mode, Worker};

/// How often a solution is run on one input.
struct Repeats {
    runs: u32,
    /// After this long, `LEAST_RUNS` are enough.
    patience: Duration,
}

/// One run cannot show that a program varies.
const LEAST_RUNS: u32 = 2;
/// A program that is right half the time fails ten runs alike once in a thousand.
const TO_CALL_STEADY: Repeats = Repeats { runs: 10, patience: Duration::from_secs(1) };
/// Enough to tell the user roughly how often it fails.
const TO_COUNT_FLAKES: Repeats = Repeats { runs: 20, patience: Duration::from_secs(3) };
/// A failure that was seen is worth the longest look.
const TO_REPRODUCE: Repeats = Repeats { runs: 200, patience: Duration::from_secs(3) };
/// The user thinks that the input fails, so one pass is not enough.
const TO_CALL_PASSED: Repeats = Repeats { runs: 20, patience: Duration::from_secs(1) };

/// What was seen of the input before it is confirmed.
#[derive(Clone)]
pub(crate) enum Prior {
    Nothing,
    /// A failure while other cases were running, which may have been the cause.
    UnderLoad(Verdict),
    /// A wrong answer or a crash while nothing else ran. It counts even if it never recurs.
    Alone(Box<Failure>),
}

/// The runs on one input so far.
#[derive(Default)]
struct Tally {
    runs: u32,
    failed: u32,
    first: Option<Failure>,
    /// Whether two of the failures were unlike.
    varies: bool,
}

impl Tally {
    fn add(&mut self, failure: Option<Failure>) {
        self.runs += 1;
        let Some(failure) = failure else { return };
        self.failed += 1;
        match &self.first {
            Some(first) => self.varies |= are_unlike(first, &failure),
            None => self.first = Some(failure),
        }
    }

    fn is_steady(&self) -> bool {
        self.failed == self.runs && !self.varies
    }

    fn is_enough(&self, prior: &Prior, elapsed: Duration) -> bool {
        let wanted = match (self.failed, prior) {
            // A limit that is passed only under load is the load's doing.
            (0, Prior::UnderLoad(verdict)) if verdict.is_limit() => return true,
            (0, Prior::Nothing) => TO_CALL_PASSED,
            (0, _) | (1, Prior::Alone(_)) => TO_REPRODUCE,
            _ if self.is_steady() => TO_CALL_STEADY,
            _ => TO_COUNT_FLAKES,
        };
        self.runs >= wanted.runs || self.runs >= LEAST_RUNS && elapsed > wanted.patience
    }

    fn into_failure(self) -> Option<Failure> {
        let is_steady = self.is_steady();
        let first = self.first?;
        Some(if is_steady {
            first
        } else {
            first.into_flaky(Flakiness { failed: self.failed, runs: self.runs })
        })
    }
}

impl Judge {
    /// The failure as new processes show it, or nothing if they do not fail.
    pub(crate) fn confirm(
        &self,
        worker: &mut Worker,
        input: &[u8],
        saved: Option<&[u8]>,
        prior: &Prior,
    ) -> Result<Option<Failure>> {
        let trial = Trial { mode: Mode::Cold, saved, ..self.trial() };
        let mut answers = Answers::default();
        let Some(failure) = self.repeat(worker, input, trial, prior, &mut answers)? else { return Ok(None) };
        if let Some(expected) = &failure.expected {
            self.verify(worker, input, expected, saved.is_some(), &mut answers)?;
        }
        Ok(Some(failure))
    }

    fn repeat(
        &self,
        worker: &mut Worker,
        input: &[u8],
        trial: Trial,
        prior: &Prior,
        answers: &mut Answers,
    ) -> Result<Option<Failure>> {
        let start = Instant::now();
        let mut tally = Tally::default();
        if let Prior::Alone(failure) = prior {
            tally.add(Some(Failure::clone(failure)));
        }
        loop {
            // The solution's own outcome must be fresh each time; the references' need not.
            if let Some(place) = self.own_place {
                answers.forget(place);
            }
            let failure = self.judge(worker, input, trial, answers)?.failure.map(|failure| *failure);
            if failure.as_ref().is_some_and(|failure| failure.verdict().is_limit()) {
                // After other runs, a limit only shows that the program is close to it.
                return Ok(if tally.runs == 0 { failure } else { tally.into_failure() });
            }
            tally.add(failure);
            if tally.is_enough(prior, start.elapsed()) {
                return Ok(tally.into_failure());
            }
        }
    }
}

/// Two crashes are alike whatever their causes: a wild pointer picks its signal at random.
fn are_unlike(a: &Failure, b: &Failure) -> bool {
    let prints_the_same = || words(&a.outcome.stdout).eq(words(&b.outcome.stdout));
    a.verdict() != b.verdict() || a.verdict() == Verdict::WrongAnswer && !prints_the_same()
}
