//! Calls a user's interactor, in the way of testlib or of Kattis, and reads its verdict.

use std::sync::{Arc, OnceLock};

use super::checker::{Handover, KATTIS_ACCEPTS, KATTIS_REJECTS, TESTLIB_ACCEPTS, TESTLIB_REJECTS};
use super::score::{POINTS_EXIT_CODE, Score};
use super::{CheckerStyle, Rejection, RoleFailure};
use crate::model::error::{Cause, Class, Result};
use crate::model::limits::Limits;
use crate::model::role::Role;
use crate::os::process::End;
use crate::run::{Crash, Dialogue, Job, Mode, Outcome, Partner, Solver, Worker};
use crate::store::read_at_most;

/// How Python and Java report that there was no more to read.
const END_OF_INPUT_SIGNS: [&str; 6] = [
    "EOFError",
    "with base 10: ''",
    ", got 0)",
    "java.util.NoSuchElementException",
    "java.io.EOFException",
    "Cannot parse null string",
];

pub(crate) struct Interactor {
    pub(crate) solver: Arc<Solver>,
    /// They follow the paths.
    arguments: Vec<String>,
    /// Unset until a verdict of the interactor's has shown it.
    style: OnceLock<CheckerStyle>,
}

/// The files that a dialogue is about.
#[derive(Clone, Copy)]
pub(crate) struct Topic<'a> {
    pub(crate) input: &'a [u8],
    pub(crate) answer: Option<&'a [u8]>,
}

/// What an interactor says of a solver.
pub(super) enum Ruling {
    /// With the interactor's outcome, whose `stdout` is its output file. It may have given a score.
    Accepts(Outcome),
    Rejects(Rejection),
    /// The solver failed before there was anything to say.
    None,
}

#[derive(Debug, thiserror::Error)]
#[error("the interactor {0} exited with 0, not 42 or 43")]
struct NotKattis(String);

impl Cause for NotKattis {
    fn class(&self) -> Class {
        Class::Untrusted
    }
}

impl Interactor {
    pub(crate) fn new(solver: Arc<Solver>, style: Option<CheckerStyle>, arguments: Vec<String>) -> Self {
        Self { solver, arguments, style: style.map(OnceLock::from).unwrap_or_default() }
    }

    /// Whether it is known to leave no output for a checker.
    pub(crate) fn has_the_last_word(&self) -> bool {
        self.style.get() == Some(&CheckerStyle::Kattis)
    }

    pub(super) fn talk_to(
        &self,
        worker: &mut Worker,
        solver: &Solver,
        limits: Limits,
        topic: Topic,
    ) -> Result<(Dialogue, Ruling)> {
        let talk = |worker: &mut Worker, style: CheckerStyle| -> Result<(Dialogue, Option<Ruling>)> {
            let (files, arguments) = self.hand_over(worker, style, topic)?;
            let partner =
                Partner { solver: &self.solver, arguments: &arguments, is_content: is_content(style) };
            let dialogue = solver.converse(worker, limits, partner)?;
            let ruling = if dialogue.solver_failed_first {
                Some(Ruling::None)
            } else if dialogue.interactor_met_the_end && died_of_the_end(&dialogue.interactor) {
                Some(Ruling::Rejects(Rejection::early_end()))
            } else {
                self.ruling(style, &files, &dialogue.interactor)
            };
            Ok((dialogue, ruling))
        };
        let (dialogue, ruling) = match self.style.get() {
            Some(&style) => talk(worker, style)?,
            None => self.talk_in_its_style(worker, topic, talk)?,
        };
        match ruling {
            Some(ruling) => Ok((dialogue, ruling)),
            None if dialogue.interactor.succeeded() => Err(NotKattis(self.solver.name.clone()).into()),
            None => {
                let failure = RoleFailure::new(Role::Interactor, &self.solver, &dialogue.interactor);
                Err(failure.after(&dialogue.transcript("solution")).into())
            }
        }
    }

    /// Only a Kattis interactor ever exits with 42 or 43, so that style is tried first. Any other end of that
    /// dialogue proves nothing, since an interactor that was called wrongly may have said anything.
    fn talk_in_its_style(
        &self,
        worker: &mut Worker,
        topic: Topic,
        talk: impl Fn(&mut Worker, CheckerStyle) -> Result<(Dialogue, Option<Ruling>)>,
    ) -> Result<(Dialogue, Option<Ruling>)> {
        let as_kattis = talk(worker, CheckerStyle::Kattis)?;
        let (dialogue, _) = &as_kattis;
        let heard_out = if dialogue.solver_failed_first {
            &self.recite(worker, CheckerStyle::Kattis, topic, &dialogue.solver.stdout)?.0
        } else {
            &dialogue.interactor
        };
        if matches!(heard_out.end, KATTIS_ACCEPTS | KATTIS_REJECTS) {
            self.style.get_or_init(|| CheckerStyle::Kattis);
            return Ok(as_kattis);
        }
        let wanted_more = died_of_the_end(heard_out);
        let as_testlib = talk(worker, CheckerStyle::Testlib)?;
        match as_testlib.1 {
            Some(Ruling::Accepts(_)) => _ = self.style.get_or_init(|| CheckerStyle::Testlib),
            None if wanted_more => return Ok(as_kattis),
            _ => {}
        }
        Ok(as_testlib)
    }

    /// What it says of a solver's words when it hears them again. Nothing, if it fails.
    pub(super) fn rule_again(
        &self,
        worker: &mut Worker,
        topic: Topic,
        words: &[u8],
    ) -> Result<Option<Ruling>> {
        let style = self.style.get().copied().unwrap_or(CheckerStyle::Testlib);
        let (outcome, files) = self.recite(worker, style, topic, words)?;
        Ok(self.ruling(style, &files, &outcome))
    }

    /// Runs it alone, with a solver's words as its standard input.
    fn recite(
        &self,
        worker: &mut Worker,
        style: CheckerStyle,
        topic: Topic,
        words: &[u8],
    ) -> Result<(Outcome, Handover)> {
        let (files, arguments) = self.hand_over(worker, style, topic)?;
        let job = Job { arguments: &arguments, ..self.solver.job(words, Mode::Cold) };
        Ok((self.solver.run(worker, job)?, files))
    }

    /// The files are written anew for each call, since one in the wrong style overwrites the answer.
    fn hand_over(
        &self,
        worker: &mut Worker,
        style: CheckerStyle,
        topic: Topic,
    ) -> Result<(Handover, Vec<String>)> {
        let answer = topic.answer.unwrap_or_default();
        // Not beside the solver's working folder, where it could read the secret.
        let [_, own] = worker.two_spawners()?;
        let files = Handover::write(&own.side_folder(), topic.input, b"", answer)?;
        let paths = match style {
            CheckerStyle::Kattis => vec![&files.input, &files.answer, &files.feedback],
            // Further arguments must keep their places.
            CheckerStyle::Testlib if answer.is_empty() && self.arguments.is_empty() => {
                vec![&files.input, &files.output]
            }
            CheckerStyle::Testlib => vec![&files.input, &files.output, &files.answer],
        };
        let paths = paths.into_iter().map(|path| path.display().to_string());
        let arguments = paths.chain(self.arguments.iter().cloned()).collect();
        Ok((files, arguments))
    }

    /// Nothing, if the interactor's end is no verdict.
    fn ruling(&self, style: CheckerStyle, files: &Handover, outcome: &Outcome) -> Option<Ruling> {
        let (accepts, rejects) = match style {
            CheckerStyle::Testlib => {
                let is_scored = Score::of(outcome).is_some();
                (outcome.end == TESTLIB_ACCEPTS || is_scored, TESTLIB_REJECTS.contains(&outcome.end))
            }
            CheckerStyle::Kattis => (outcome.end == KATTIS_ACCEPTS, outcome.end == KATTIS_REJECTS),
        };
        // An uncaught exception also exits with 1.
        let has_raised = matches!(outcome.crash(), Some(Crash::Reported(_) | Crash::OutOfMemory));
        let read = |path| read_at_most(path, self.solver.limits.output_bytes).unwrap_or_default();
        if accepts {
            let (stdout, stderr) = match style {
                CheckerStyle::Testlib => (read(&files.output), outcome.stderr.clone()),
                CheckerStyle::Kattis => (Vec::new(), Vec::new()),
            };
            Some(Ruling::Accepts(Outcome { stdout, stderr, ..Outcome::ended(TESTLIB_ACCEPTS) }))
        } else if rejects && !has_raised {
            Some(Ruling::Rejects(Rejection::by_interactor(
                &[&read(&files.message), &outcome.stderr[..]].concat(),
            )))
        } else {
            None
        }
    }
}

fn is_content(style: CheckerStyle) -> fn(End) -> bool {
    match style {
        CheckerStyle::Testlib => |end| matches!(end, TESTLIB_ACCEPTS | End::Exited(POINTS_EXIT_CODE)),
        CheckerStyle::Kattis => |end| end == KATTIS_ACCEPTS,
    }
}

/// Whether it crashed by reading on, where the solver had no more to say.
fn died_of_the_end(interactor: &Outcome) -> bool {
    let stderr = String::from_utf8_lossy(&interactor.stderr);
    matches!(interactor.crash(), Some(Crash::Reported(_)))
        && END_OF_INPUT_SIGNS.iter().any(|sign| stderr.contains(sign))
}
