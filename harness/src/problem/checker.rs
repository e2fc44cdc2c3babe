//! Calls a user's checker, in the way of testlib or of Kattis.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use serde::Deserialize;

use super::score::Score;
use super::{RoleFailure, RoleVaries};
use crate::model::comparison::Difference;
use crate::model::error::{Cause, Class, Result, cannot_write};
use crate::model::role::Role;
use crate::model::show;
use crate::os::process::End;
use crate::run::{Crash, Job, Mode, Outcome, Solver, Worker};

pub(super) const KATTIS_ACCEPTS: End = End::Exited(42);
pub(super) const KATTIS_REJECTS: End = End::Exited(43);
pub(super) const TESTLIB_ACCEPTS: End = End::Exited(0);
/// Wrong answer, presentation error, more output after the answer, and an early end of the output.
pub(super) const TESTLIB_REJECTS: [End; 4] = [End::Exited(1), End::Exited(2), End::Exited(4), End::Exited(8)];

/// A checker's verdict is one line, and some add a few more.
const MESSAGE_ROWS: usize = 4;
const MESSAGE_WIDTH: usize = 200;
/// Of the output that a checker failed on: enough to know it again.
const SHOWN_OUTPUT_CHARACTERS: usize = 80;

#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum CheckerStyle {
    /// `checker input output answer`: 0 accepts, 1 and 2 reject.
    Testlib,
    /// `checker input answer feedback_dir < output`: 42 accepts, 43 rejects.
    Kattis,
}

/// Why an output is not right.
#[derive(Debug, Clone)]
pub(crate) enum Mismatch {
    Differs(Difference),
    Rejected(Rejection),
}

/// What a checker or an interactor said of an output that it rejected, which may be nothing.
#[derive(Debug, Clone)]
pub(crate) struct Rejection {
    pub(crate) role: Role,
    message: String,
}

impl Rejection {
    fn new(role: Role, message: &str) -> Self {
        Self { role, message: show::excerpt(message.trim(), MESSAGE_ROWS, MESSAGE_WIDTH) }
    }

    /// An interactor may log every query, so its verdict is in its last lines.
    pub(super) fn by_interactor(message: &[u8]) -> Self {
        let message = String::from_utf8_lossy(message);
        let mut last: Vec<&str> = message.trim().lines().rev().take(MESSAGE_ROWS).collect();
        last.reverse();
        Self::new(Role::Interactor, &last.join("\n"))
    }

    pub(super) fn early_end() -> Self {
        Self::new(Role::Interactor, "the output ended while it waited for more")
    }

    /// This, if `score` is less than what the expected answer earns. Without a score, that has full marks.
    pub(super) fn if_below(self, score: Score, best: Option<Score>) -> Option<Self> {
        let Some(best) = best else { return score.is_below_full_marks().then_some(self) };
        let message = format!("{}; the expected answer earns {best}", self.message);
        score.is_below(best).then_some(Self { message, ..self })
    }
}

impl fmt::Display for Rejection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.message.as_str() {
            "" => write!(f, "the {} rejects it", self.role),
            message => write!(f, "the {} says: {message}", self.role),
        }
    }
}

#[derive(Debug, thiserror::Error)]
enum CheckerError {
    #[error("the checker {0} exited with 0, not 42 or 43")]
    NotKattis(String),
    #[error("{failure}\nit was given the output {output:?}; to reject one, a checker must exit with 1 or 43")]
    Failed { failure: RoleFailure, output: String },
    #[error(
        "{failure}\nthat is an uncaught exception, and no verdict. It was given the output {output:?}; \
         to reject one, a checker must catch that and exit with 1 or 43"
    )]
    Raised { failure: RoleFailure, output: String },
}

impl Cause for CheckerError {
    fn class(&self) -> Class {
        Class::Untrusted
    }
}

/// What a checker says of one output.
enum Ruling {
    Accepts,
    Rejects(Rejection),
    Scores(Score, Rejection),
}

pub(crate) struct Checker {
    pub(crate) solver: Arc<Solver>,
    /// They follow the three paths.
    arguments: Vec<String>,
    /// Unset until a verdict of the checker's has shown it.
    style: OnceLock<CheckerStyle>,
}

/// The files that a checker or an interactor is handed.
pub(super) struct Handover {
    pub(super) input: PathBuf,
    pub(super) output: PathBuf,
    pub(super) answer: PathBuf,
    pub(super) feedback: PathBuf,
    pub(super) message: PathBuf,
}

impl Handover {
    pub(super) fn write(folder: &Path, input: &[u8], output: &[u8], answer: &[u8]) -> Result<Self> {
        // The Kattis format promises the last slash, and checkers rely on it.
        let feedback = folder.join("feedback/");
        let files = Self {
            input: folder.join("input"),
            output: folder.join("output"),
            answer: folder.join("answer"),
            message: feedback.join("judgemessage.txt"),
            feedback,
        };
        std::fs::create_dir_all(&files.feedback).map_err(|error| cannot_write(folder, error))?;
        let contents =
            [(&files.input, input), (&files.output, output), (&files.answer, answer), (&files.message, b"")];
        for (path, content) in contents {
            std::fs::write(path, content).map_err(|error| cannot_write(folder, error))?;
        }
        Ok(files)
    }
}

impl Checker {
    pub(crate) fn new(solver: Arc<Solver>, style: Option<CheckerStyle>, arguments: Vec<String>) -> Self {
        Self { solver, arguments, style: style.map(OnceLock::from).unwrap_or_default() }
    }

    /// An output that is given a score is wrong if the answer earns more. Only an acceptance may be a warm run's.
    pub(super) fn check(
        &self,
        worker: &mut Worker,
        input: &[u8],
        output: &[u8],
        answer: Option<&[u8]>,
        mode: Mode,
    ) -> Result<Option<Rejection>> {
        let (score, rejection) = match self.rule(worker, input, output, answer.unwrap_or_default(), mode)? {
            Ruling::Accepts => return Ok(None),
            Ruling::Rejects(rejection) => return Ok(Some(rejection)),
            Ruling::Scores(score, rejection) => (score, rejection),
        };
        let Some(answer) = answer else { return Ok(score.is_surely_not_the_best().then_some(rejection)) };
        if output == answer {
            return Ok(None);
        }
        Ok(match self.rule(worker, input, answer, answer, mode)? {
            Ruling::Accepts => rejection.if_below(score, None),
            Ruling::Scores(best, _) => rejection.if_below(score, Some(best)),
            // Confirming this finds that the answer is rejected too, and accuses nobody.
            Ruling::Rejects(_) => Some(rejection),
        })
    }

    fn rule(
        &self,
        worker: &mut Worker,
        input: &[u8],
        output: &[u8],
        answer: &[u8],
        mode: Mode,
    ) -> Result<Ruling> {
        let files = Handover::write(&worker.spawner()?.side_folder(), input, output, answer)?;
        let (style, outcome) = self.call_in_its_style(worker, &files, output, mode)?;
        let (accepts, rejects, score) = match style {
            CheckerStyle::Testlib => (TESTLIB_ACCEPTS, &TESTLIB_REJECTS[..], Score::of(&outcome)),
            CheckerStyle::Kattis => (KATTIS_ACCEPTS, &[KATTIS_REJECTS][..], None),
        };
        let rejection = || {
            let feedback = std::fs::read(&files.message).unwrap_or_default();
            let message = [&feedback[..], &outcome.stderr, &outcome.stdout].concat();
            Rejection::new(Role::Checker, &String::from_utf8_lossy(&message))
        };
        let failure = || RoleFailure::new(Role::Checker, &self.solver, &outcome);
        let shown_output = || show::cut(String::from_utf8_lossy(output).trim(), SHOWN_OUTPUT_CHARACTERS);
        // An uncaught exception also exits with 1.
        if matches!(outcome.crash(), Some(Crash::Reported(_))) && outcome.end != accepts {
            Err(CheckerError::Raised { failure: failure(), output: shown_output() }.into())
        } else if let Some(score) = score {
            Ok(Ruling::Scores(score, rejection()))
        } else if outcome.end == accepts {
            Ok(Ruling::Accepts)
        } else if rejects.contains(&outcome.end) {
            Ok(Ruling::Rejects(rejection()))
        } else if outcome.succeeded() {
            Err(CheckerError::NotKattis(self.solver.name.clone()).into())
        } else {
            Err(CheckerError::Failed { failure: failure(), output: shown_output() }.into())
        }
    }

    /// Only a Kattis checker ever exits with 42 or 43, so that style is tried first. Any other end of that call
    /// proves nothing, as it may be a crash, and so would only be repeated if it were warm.
    fn call_in_its_style(
        &self,
        worker: &mut Worker,
        files: &Handover,
        output: &[u8],
        mode: Mode,
    ) -> Result<(CheckerStyle, Outcome)> {
        if let Some(&style) = self.style.get() {
            return Ok((style, self.call(worker, style, files, output, mode)?));
        }
        let mut style = CheckerStyle::Kattis;
        let mut outcome = self.call(worker, style, files, output, Mode::Cold)?;
        if !matches!(outcome.end, KATTIS_ACCEPTS | KATTIS_REJECTS) && self.style.get() != Some(&style) {
            style = CheckerStyle::Testlib;
            outcome = self.call(worker, style, files, output, mode)?;
        }
        if matches!(outcome.end, TESTLIB_ACCEPTS | KATTIS_ACCEPTS | KATTIS_REJECTS)
            || Score::of(&outcome).is_some()
        {
            self.style.get_or_init(|| style);
        }
        Ok((style, outcome))
    }

    fn call(
        &self,
        worker: &mut Worker,
        style: CheckerStyle,
        files: &Handover,
        output: &[u8],
        mode: Mode,
    ) -> Result<Outcome> {
        let (paths, stdin, accepts) = match style {
            CheckerStyle::Testlib => ([&files.input, &files.output, &files.answer], &[][..], TESTLIB_ACCEPTS),
            CheckerStyle::Kattis => ([&files.input, &files.answer, &files.feedback], output, KATTIS_ACCEPTS),
        };
        let arguments = [&paths.map(|path| path.display().to_string())[..], &self.arguments].concat();
        // To a runner, Kattis's acceptance is a failure.
        let mode = if mode == Mode::Cold { Mode::Cold } else { Mode::WarmEvenIfFailing };
        let job = Job { arguments: &arguments, ..self.solver.job(stdin, mode) };
        let mut outcome = self.solver.run(worker, job)?;
        if outcome.is_warm() && outcome.end != accepts {
            outcome = self.solver.recheck(worker, job, outcome)?;
        }
        if let Some(warm_run) = &outcome.contradicts
            && warm_run.outcome.end != outcome.end
            && !matches!((warm_run.outcome.end, outcome.end), (End::Over(_), _) | (_, End::Over(_)))
            && !self
                .solver
                .blames_the_runner(worker, job, warm_run, |_, again| Ok(again.end == outcome.end))?
        {
            return Err(RoleVaries::verdicts(Role::Checker, &self.solver).into());
        }
        Ok(outcome)
    }
}
