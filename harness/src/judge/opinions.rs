//! Asks a package's other accepted solutions. Accepted does not mean right, and no majority decides.

use std::fmt;

use generator::Attack;

use super::{Build, Counterexample, Failure, Judge};
use crate::model::error::{AnyError, Cause, Class, Result};
use crate::model::show;
use crate::model::verdict::Verdict;
use crate::run::{Job, Mode, Worker};

/// Each costs a build. Few packages have more, and the first ones are the quick ones.
const MOST_OPINIONS: usize = 6;
/// An accepted solution that needs this many time limits, with its language's start-up, has no opinion.
const TIME_LIMITS_FOR_AN_OPINION: u32 = 3;
/// A name and an answer fit on one line.
const SHOWN_ANSWER_CHARACTERS: usize = 60;

/// Solutions that are all declared right give different answers.
#[derive(Debug, thiserror::Error)]
pub(crate) struct Disagreement(Vec<(String, Vec<u8>)>);

impl fmt::Display for Disagreement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "the accepted solutions disagree, so nobody is accused; --ref makes one of them the authority"
        )?;
        self.0.iter().try_for_each(|(name, answer)| {
            let answer = show::cut(String::from_utf8_lossy(answer).trim(), SHOWN_ANSWER_CHARACTERS);
            write!(f, "\n    {name} gives {answer:?}")
        })
    }
}

impl Cause for Disagreement {
    fn class(&self) -> Class {
        Class::Untrusted
    }
}

/// A package's only reference may share the weakness that a family attacks.
#[derive(Debug, thiserror::Error)]
#[error(
    "disagreement: {solution} and {reference} differ only on an input that is built against {target}. Either may \
     have that weakness, so nobody is accused; --ref makes one solution the authority"
)]
struct Dispute {
    solution: String,
    reference: String,
    target: &'static str,
}

impl Cause for Dispute {
    fn class(&self) -> Class {
        Class::Untrusted
    }
}

impl Judge {
    /// For a failure under an attack: why it accuses nobody, if it rests on the reference's word alone.
    pub(crate) fn dispute(
        &self,
        attack: Attack,
        Counterexample { input, failure }: &Counterexample,
    ) -> Option<AnyError> {
        let is_wrong_answer = failure.verdict() == Verdict::WrongAnswer && failure.build == Build::Plain;
        let reference = self.problem.fastest_reference()?.name.clone();
        let dispute = Dispute { solution: self.solution.name.clone(), reference, target: attack.target };
        let rests_on_one_word = failure.expected.is_some() && !failure.is_answer_confirmed;
        (is_wrong_answer && rests_on_one_word).then(|| AnyError::from(dispute).on_input(input))
    }

    /// Notes in the failure who confirms its expected answer, or else who gives which.
    pub(super) fn ask_second_opinions(
        &self,
        worker: &mut Worker,
        input: &[u8],
        failure: &mut Failure,
    ) -> Result<()> {
        let problem = &self.problem;
        let Some((reference, expected)) = problem.fastest_reference().zip(failure.expected.clone()) else {
            return Ok(());
        };
        let mut answers = vec![(reference.name.clone(), expected.clone())];
        let mut all_agree = true;
        for (name, answer) in self.opinions(worker, input)? {
            all_agree &= problem.mismatch(worker, input, &answer, Some(&expected))?.is_none();
            answers.push((name, answer));
        }
        if failure.verdict() == Verdict::Disagreement {
            if answers.iter().all(|(name, _)| *name != self.solution.name) {
                answers.push((self.solution.name.clone(), failure.outcome.stdout.clone()));
            }
            failure.answers = answers;
        } else if all_agree {
            failure.is_answer_confirmed |= answers.len() > 1;
        } else {
            return Err(Disagreement(answers).into());
        }
        Ok(())
    }

    /// Of those that build, and that answer this input.
    fn opinions(&self, worker: &mut Worker, input: &[u8]) -> Result<Vec<(String, Vec<u8>)>> {
        let mut opinions = Vec::new();
        for lazy in self.problem.second_opinions.iter().take(MOST_OPINIONS) {
            let mut ask = || {
                let solver = lazy.get()?;
                let time =
                    TIME_LIMITS_FOR_AN_OPINION * self.problem.limits.time.max(self.solution.limits.time);
                solver.run(
                    worker,
                    Job { limits: solver.limits.with_time(time), ..solver.job(input, Mode::Cold) },
                )
            };
            match ask() {
                Ok(outcome) if outcome.succeeded() => opinions.push((lazy.name.clone(), outcome.stdout)),
                Err(error) if error.class() != Class::Start => return Err(error),
                _ => {}
            }
        }
        Ok(opinions)
    }
}
