//! An interactive problem's dialogues: the reference's, and whether another solver's was right too.

use super::interactor::{Interactor, Ruling, Topic};
use super::score::Score;
use super::{Problem, Rejection, RoleFailure};
use crate::model::error::{Cause, Class, Result};
use crate::model::limits::Limits;
use crate::model::role::Role;
use crate::run::{Dialogue, Mode, Outcome, Solver, Worker};

#[derive(Debug, thiserror::Error)]
#[error(
    "{problem} is interactive, and `banrye {command}` runs a program on an input alone. Use `banrye replay` or `banrye fuzz`"
)]
struct NotForCommand {
    problem: String,
    command: &'static str,
}

impl Cause for NotForCommand {
    fn class(&self) -> Class {
        Class::Start
    }
}

/// A problem together with its interactor.
#[derive(Clone, Copy)]
pub(crate) struct Interactive<'a> {
    problem: &'a Problem,
    pub(crate) interactor: &'a Interactor,
}

/// Gives what the reference's dialogue left, if that can be had. It is called only where it is needed.
pub(crate) type Best<'a> = &'a mut dyn FnMut(&mut Worker) -> Result<Option<Outcome>>;

impl Problem {
    pub(crate) fn interactive(&self) -> Option<Interactive<'_>> {
        self.interactor.as_ref().map(|interactor| Interactive { problem: self, interactor })
    }

    /// For a command that runs a solver on an input alone.
    pub(crate) fn require_no_interactor(&self, command: &'static str) -> Result<()> {
        match self.interactor {
            Some(_) => Err(NotForCommand { problem: self.word.clone(), command }.into()),
            None => Ok(()),
        }
    }
}

impl Interactive<'_> {
    /// A solver's dialogue, and why it is rejected if it is. One that failed first is not.
    pub(crate) fn examine(
        self,
        worker: &mut Worker,
        solver: &Solver,
        limits: Limits,
        topic: Topic,
        best: Best,
    ) -> Result<(Dialogue, Option<Rejection>)> {
        let (dialogue, ruling) = self.interactor.talk_to(worker, solver, limits, topic)?;
        Ok((dialogue, self.objection(worker, topic, ruling, best)?))
    }

    /// Whether a solver's words are accepted when the interactor hears them again.
    pub(crate) fn accepts_words(
        self,
        worker: &mut Worker,
        topic: Topic,
        words: &[u8],
        best: Best,
    ) -> Result<bool> {
        let Some(ruling) = self.interactor.rule_again(worker, topic, words)? else { return Ok(false) };
        Ok(self.objection(worker, topic, ruling, best)?.is_none())
    }

    /// What a reference's dialogue leaves: the interactor's output file as `stdout`, and its message as `stderr`.
    /// If the reference fails first, this is its own outcome.
    pub(crate) fn run_reference(
        self,
        worker: &mut Worker,
        reference: &Solver,
        limits: Limits,
        topic: Topic,
    ) -> Result<Outcome> {
        let (dialogue, ruling) = self.interactor.talk_to(worker, reference, limits, topic)?;
        let rejection = match ruling {
            Ruling::None => return Ok(dialogue.solver),
            Ruling::Rejects(rejection) => rejection,
            Ruling::Accepts(left) => {
                let answer = topic.answer.unwrap_or(&left.stdout);
                match self.check(worker, topic.input, &left.stdout, Some(answer))? {
                    Some(rejection) => rejection,
                    None => return Ok(left),
                }
            }
        };
        Err(RoleFailure::rejected(reference, rejection, dialogue.transcript("reference")).into())
    }

    /// As `run_reference`. Nothing, if the input comes with an answer and is too much for the reference.
    pub(crate) fn require_reference(self, worker: &mut Worker, topic: Topic) -> Result<Option<Outcome>> {
        let Some(reference) = self.problem.fastest_reference() else { return Ok(None) };
        let left = self.run_reference(worker, reference, reference.limits, topic)?;
        if left.succeeded() {
            Ok(Some(left))
        } else if topic.answer.is_some() && left.is_overwhelmed() {
            Ok(None)
        } else {
            Err(RoleFailure::new(Role::Reference, reference, &left).into())
        }
    }

    fn objection(
        self,
        worker: &mut Worker,
        topic: Topic,
        ruling: Ruling,
        best: Best,
    ) -> Result<Option<Rejection>> {
        let left = match ruling {
            Ruling::None => return Ok(None),
            Ruling::Rejects(rejection) => return Ok(Some(rejection)),
            Ruling::Accepts(left) => left,
        };
        if let Some(score) = Score::of(&left) {
            let rejection = Rejection::by_interactor(&left.stderr);
            let objection = match best(worker)? {
                Some(best) => rejection.if_below(score, Score::of(&best)),
                None => score.is_surely_not_the_best().then_some(rejection),
            };
            if objection.is_some() {
                return Ok(objection);
            }
        }
        let needs_answer = topic.answer.is_none() && self.has_checker();
        let best = if needs_answer { best(worker)? } else { None };
        let answer = topic.answer.or(best.as_ref().map(|best| best.stdout.as_slice()));
        self.check(worker, topic.input, &left.stdout, answer)
    }

    fn has_checker(self) -> bool {
        self.problem.checker.is_some() && !self.interactor.has_the_last_word()
    }

    /// Without a checker, the interactor's output may be anything, such as a count of queries.
    pub(super) fn check(
        self,
        worker: &mut Worker,
        input: &[u8],
        output: &[u8],
        answer: Option<&[u8]>,
    ) -> Result<Option<Rejection>> {
        match &self.problem.checker {
            Some(checker) if self.has_checker() => checker.check(worker, input, output, answer, Mode::Warm),
            _ => Ok(None),
        }
    }
}
