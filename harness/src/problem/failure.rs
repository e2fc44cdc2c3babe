//! The failure of a program that serves the problem. It is never the solution's fault.

use std::fmt;

use super::Rejection;
use crate::model::error::{AnyError, Cause, Class};
use crate::model::limits::Limits;
use crate::model::role::Role;
use crate::model::show;
use crate::os::process::{End, Limit};
use crate::run::{Crash, Outcome, Report, Solver, crash_report};

/// Enough for a short stack trace, within a terminal's width.
const MESSAGE_ROWS: usize = 8;
const MESSAGE_WIDTH: usize = 200;
/// Two answers and a sentence fit on two lines.
const SHOWN_ANSWER_CHARACTERS: usize = 40;

#[derive(Debug, thiserror::Error)]
pub(crate) struct RoleFailure {
    role: Role,
    program: String,
    limits: Limits,
    how: How,
    message: Message,
}

#[derive(Debug)]
enum How {
    OverTime,
    Deadlocked,
    OverMemory,
    OverOutput,
    Crashed(Crash),
    PrintedNothing,
    Rejected(Rejection),
    Unsound(Report),
    ReadsTooNarrowly,
}

/// What a reference's failure may say of its reach.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Breakdown {
    Slow,
    /// It ran out of memory or of stack.
    Exhausted,
    /// It went past an array or a type, which on another input it may well survive.
    Overran,
    Crashed,
}

impl Breakdown {
    pub(crate) fn of(failure: &AnyError) -> Self {
        failure.cause::<RoleFailure>().map_or(Self::Crashed, RoleFailure::breakdown)
    }

    /// Whether an input that is not valid would explain it.
    pub(crate) fn is_crash(self) -> bool {
        matches!(self, Self::Overran | Self::Crashed)
    }
}

impl RoleFailure {
    pub(crate) fn is_of_reference(error: &AnyError) -> bool {
        error.cause::<Self>().is_some_and(|failure| failure.role == Role::Reference)
    }

    fn breakdown(&self) -> Breakdown {
        match &self.how {
            How::OverTime | How::Deadlocked => Breakdown::Slow,
            How::OverMemory | How::OverOutput => Breakdown::Exhausted,
            How::Crashed(crash) if crash.is_exhaustion() => Breakdown::Exhausted,
            How::Crashed(crash) if crash.is_overrun() => Breakdown::Overran,
            How::Unsound(_) | How::ReadsTooNarrowly => Breakdown::Overran,
            How::Crashed(_) | How::PrintedNothing | How::Rejected(_) => Breakdown::Crashed,
        }
    }

    /// In a few words, unless it was only slow.
    pub(crate) fn brief_cause(&self) -> Option<String> {
        match &self.how {
            How::OverMemory => Some(Crash::OutOfMemory.to_string()),
            How::Crashed(crash) => Some(crash.to_string()),
            How::Unsound(report) => Some(format!("{} at {}", report.cause, report.place)),
            How::ReadsTooNarrowly => Some("a number beyond the 32 bits that it reads".to_owned()),
            _ => None,
        }
    }

    /// Of a reference that ended well, and that a sanitizer has a report on.
    pub(super) fn unsound(reference: &Solver, report: Report) -> Self {
        Self::silent(reference, How::Unsound(report))
    }

    /// Of a reference that ended well, although it cannot have read its input.
    pub(super) fn reads_too_narrowly(reference: &Solver) -> Self {
        Self::silent(reference, How::ReadsTooNarrowly)
    }

    fn silent(reference: &Solver, how: How) -> Self {
        Self {
            role: Role::Reference,
            program: reference.name.clone(),
            limits: reference.limits,
            how,
            message: Message(String::new()),
        }
    }

    /// An outcome that ended well counts as one that printed nothing.
    pub(crate) fn new(role: Role, solver: &Solver, outcome: &Outcome) -> Self {
        let how = match (outcome.end, outcome.crash()) {
            (End::Over(Limit::Time | Limit::Idle), _) => How::OverTime,
            (End::Over(Limit::Deadlock), _) => How::Deadlocked,
            (End::Over(Limit::Output), _) => How::OverOutput,
            (End::Over(Limit::Memory), _) | (_, Some(Crash::OutOfMemory)) => How::OverMemory,
            (_, Some(crash)) => How::Crashed(crash),
            (_, None) => How::PrintedNothing,
        };
        let message = Message::of(solver, &outcome.stderr);
        Self { role, program: solver.name.clone(), limits: solver.limits, how, message }
    }

    /// Of the reference of an interactive problem.
    pub(super) fn rejected(reference: &Solver, rejection: Rejection, transcript: String) -> Self {
        Self {
            role: Role::Reference,
            program: reference.name.clone(),
            limits: reference.limits,
            how: How::Rejected(rejection),
            message: Message(transcript),
        }
    }

    /// Of an interactor, with the dialogue after its own message.
    pub(super) fn after(mut self, transcript: &str) -> Self {
        self.message.0 = format!("{}\n{transcript}", self.message.0).trim_start_matches('\n').to_owned();
        self
    }
}

impl fmt::Display for RoleFailure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { role, program, limits, how, message } = self;
        let mend = format!("keep inputs smaller with --max-size, or raise [limits.{role}] in problem.toml");
        write!(f, "the {role} {program} ")?;
        match how {
            How::OverTime => write!(f, "exceeded its time limit of {}; {mend}", show::duration(limits.time)),
            How::Deadlocked => {
                write!(
                    f,
                    "and the interactor each waited for the other, so a flush is probably missing in one"
                )
            }
            How::OverMemory => {
                write!(f, "exceeded its memory limit of {}; {mend}", show::bytes(limits.memory_bytes))
            }
            How::OverOutput => write!(f, "exceeded its output limit of {}", show::bytes(limits.output_bytes)),
            How::Crashed(crash) => write!(f, "failed with {crash}"),
            How::ReadsTooNarrowly => {
                write!(
                    f,
                    "cannot be trusted on this input, since it reads only 32 bits of a number that has more"
                )
            }
            How::PrintedNothing => write!(f, "printed nothing"),
            How::Unsound(Report { place, message, .. }) => {
                write!(f, "cannot be trusted on this input, since sanitizers report at {place}: {message}")
            }
            How::Rejected(rejection) => {
                write!(
                    f,
                    "is rejected, so it or the {} is wrong, or the input is not valid; {rejection}",
                    rejection.role
                )
            }
        }?;
        write!(f, "{message}")
    }
}

impl Cause for RoleFailure {
    fn class(&self) -> Class {
        Class::Untrusted
    }
}

/// A program that serves the problem went two ways on one input.
#[derive(Debug, thiserror::Error)]
#[error(
    "the {role} {program} does not repeat itself: {how}. Nobody is accused. Look in it for memory that is never \
     set, for randomness, or for a file that several runs share"
)]
pub(crate) struct RoleVaries {
    role: Role,
    program: String,
    how: Variation,
}

#[derive(Debug, thiserror::Error)]
enum Variation {
    #[error("on one input it gave {0:?}, and then {1:?}")]
    Answers(String, String),
    #[error("it judged the same output in two ways")]
    Verdicts,
    #[error("on one input it failed with {0}, and then did not")]
    Crash(Crash),
}

impl RoleVaries {
    pub(crate) fn answers(reference: &Solver, first: &[u8], second: &[u8]) -> Self {
        let shown =
            |answer: &[u8]| show::cut(String::from_utf8_lossy(answer).trim(), SHOWN_ANSWER_CHARACTERS);
        let how = Variation::Answers(shown(first), shown(second));
        Self { role: Role::Reference, program: reference.name.clone(), how }
    }

    pub(crate) fn verdicts(role: Role, solver: &Solver) -> Self {
        Self { role, program: solver.name.clone(), how: Variation::Verdicts }
    }

    pub(super) fn crash(role: Role, solver: &Solver, crash: Crash) -> Self {
        Self { role, program: solver.name.clone(), how: Variation::Crash(crash) }
    }
}

impl Cause for RoleVaries {
    fn class(&self) -> Class {
        Class::Untrusted
    }
}

/// The lines of a program's message that say most. They display indented, each on a line of its own.
#[derive(Debug)]
pub(super) struct Message(String);

impl Message {
    pub(super) fn of(solver: &Solver, text: &[u8]) -> Self {
        let report = solver.with_own_name(&crash_report(&String::from_utf8_lossy(text), MESSAGE_ROWS));
        Self(show::excerpt(&report, MESSAGE_ROWS, MESSAGE_WIDTH))
    }
}

impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.lines().try_for_each(|line| write!(f, "\n    {line}"))
    }
}
