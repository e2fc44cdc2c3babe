//! Why a command could not give a result. A solution's failure is a finding, never an error.
//!
//! Each layer has error types of its own, which implement [`Cause`]. [`AnyError`] carries one of them upwards,
//! and becomes the public [`Error`] at the top.

use std::fmt::{self, Display};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use generator::CaseSeed;

use super::show;

/// A small input is shown whole, and a large one does not bury the message.
const INPUT_ROWS: usize = 12;
const INPUT_WIDTH: usize = 100;

/// Why a run gave no result.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// It could not start: usage, invalid input, a compile error or a missing compiler. Exit 2.
    #[error("{0}")]
    Start(String),
    /// The result cannot be trusted: a reference, generator or checker failed, or a write did. Exit 3.
    #[error("{0}")]
    Untrusted(String),
    /// A signal asked it to stop. Exit 130.
    #[error("interrupted")]
    Interrupted,
}

/// Which variant of [`Error`], and so which exit code, an error leads to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Class {
    Start,
    Untrusted,
    Interrupted,
}

/// A layer's own error. Its sentence names the file, the cause and the mend.
pub(crate) trait Cause: std::error::Error + Send + Sync + 'static {
    fn class(&self) -> Class;
}

pub(crate) type Result<T> = std::result::Result<T, AnyError>;

/// Any layer's error, with the cases that were in hand when it arose.
#[derive(Debug, Clone)]
pub(crate) struct AnyError {
    cause: Arc<dyn Cause>,
    class: Class,
    cases: Vec<CaseName>,
    /// What a role failed on, until it is shown.
    input: Option<Arc<[u8]>>,
    shown_input: Option<Arc<ShownInput>>,
}

#[derive(Debug)]
struct ShownInput {
    excerpt: String,
    kept_in: Option<PathBuf>,
}

/// How a user finds a case again.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum CaseName {
    Seed(CaseSeed),
    File(PathBuf),
}

impl AnyError {
    pub(crate) fn class(&self) -> Class {
        self.class
    }

    pub(crate) fn is_interrupt(&self) -> bool {
        self.class() == Class::Interrupted
    }

    /// What would have kept a run from starting makes its result untrusted, once it has started.
    pub(crate) fn after_the_start(self) -> Self {
        Self { class: Class::Untrusted, ..self }
    }

    /// The layer's own error, if it is of this type.
    pub(crate) fn cause<T: Cause>(&self) -> Option<&T> {
        let cause: &(dyn std::error::Error + 'static) = &*self.cause;
        cause.downcast_ref()
    }

    pub(crate) fn on_input(mut self, input: &[u8]) -> Self {
        if self.class == Class::Untrusted && self.input.is_none() {
            self.input = Some(input.into());
        }
        self
    }

    pub(crate) fn input(&self) -> Option<&[u8]> {
        self.input.as_deref()
    }

    /// From now on the error displays its input, and where that is kept.
    pub(crate) fn showing_input(mut self, kept_in: Option<PathBuf>) -> Self {
        if let Some(input) = self.input.take() {
            let excerpt = show::excerpt(&String::from_utf8_lossy(&input), INPUT_ROWS, INPUT_WIDTH);
            self.shown_input = Some(Arc::new(ShownInput { excerpt, kept_in }));
        }
        self
    }

    pub(crate) fn on_seed(self, seed: &CaseSeed) -> Self {
        self.on_case(CaseName::Seed(seed.clone()))
    }

    /// Only an untrusted result is about a case; bad usage and an interrupt would be the same on any other.
    pub(crate) fn on_case(mut self, case: CaseName) -> Self {
        if self.class() == Class::Untrusted {
            self.cases.push(case);
        }
        self
    }
}

impl<T: Cause> From<T> for AnyError {
    fn from(cause: T) -> Self {
        Self {
            class: cause.class(),
            cause: Arc::new(cause),
            cases: Vec::new(),
            input: None,
            shown_input: None,
        }
    }
}

impl Display for AnyError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.cause)?;
        for case in &self.cases {
            match case {
                CaseName::Seed(seed) => write!(f, "\nthe case's seed is {seed}")?,
                CaseName::File(path) => write!(f, "\nthe case is {}", path.display())?,
            }
        }
        let Some(ShownInput { excerpt, kept_in }) = self.shown_input.as_deref() else { return Ok(()) };
        match kept_in {
            Some(path) => write!(f, "\nits input is kept in {}:", path.display())?,
            None => write!(f, "\nits input:")?,
        }
        excerpt.lines().try_for_each(|line| write!(f, "\n    {line}"))
    }
}

impl From<AnyError> for Error {
    fn from(error: AnyError) -> Self {
        match error.class() {
            Class::Start => Self::Start(error.to_string()),
            Class::Untrusted => Self::Untrusted(error.to_string()),
            Class::Interrupted => Self::Interrupted,
        }
    }
}

/// A signal asked the command to stop, or a job was cancelled.
#[derive(Debug, thiserror::Error)]
#[error("interrupted")]
pub(crate) struct Interrupted;

impl Cause for Interrupted {
    fn class(&self) -> Class {
        Class::Interrupted
    }
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum FileError {
    #[error("cannot read {}: {cause}", .path.display())]
    Reading { path: PathBuf, cause: String },
    #[error("cannot write {}: {cause}", .path.display())]
    Writing { path: PathBuf, cause: String },
    /// It was read, and what it says is not allowed.
    #[error("{}: {cause}", .path.display())]
    Content { path: PathBuf, cause: String },
}

impl Cause for FileError {
    fn class(&self) -> Class {
        match self {
            Self::Reading { .. } | Self::Content { .. } => Class::Start,
            Self::Writing { .. } => Class::Untrusted,
        }
    }
}

pub(crate) fn cannot_read(path: &Path, cause: impl Display) -> AnyError {
    FileError::Reading { path: path.to_owned(), cause: cause.to_string() }.into()
}

pub(crate) fn cannot_write(path: &Path, cause: impl Display) -> AnyError {
    FileError::Writing { path: path.to_owned(), cause: cause.to_string() }.into()
}

pub(crate) fn bad_content(path: impl AsRef<Path>, cause: impl Display) -> AnyError {
    FileError::Content { path: path.as_ref().to_owned(), cause: cause.to_string() }.into()
}

/// A name that is none of the known ones.
#[derive(Debug, thiserror::Error)]
struct UnknownName {
    what: &'static str,
    name: String,
    known: Vec<String>,
}

impl Display for UnknownName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "there is no {} {:?}; ", self.what, self.name)?;
        match nearest(&self.name, self.known.iter().map(String::as_str)) {
            Some(nearest) => write!(f, "did you mean {nearest:?}?"),
            None => write!(f, "the choices are {}", self.known.join(", ")),
        }
    }
}

impl Cause for UnknownName {
    fn class(&self) -> Class {
        Class::Start
    }
}

pub(crate) fn unknown<T: Into<String>>(
    what: &'static str,
    name: &str,
    known: impl IntoIterator<Item = T>,
) -> AnyError {
    UnknownName { what, name: name.to_owned(), known: known.into_iter().map(Into::into).collect() }.into()
}

/// The known name that `name` is probably a slip for: at most one edit in three characters away.
pub(crate) fn nearest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let name = name.to_lowercase();
    let most_edits = (name.chars().count() / 3).max(1);
    let edits_to = |known: &str| strsim::damerau_levenshtein(&name, &known.to_lowercase());
    let (edits, nearest) = known.into_iter().map(|known| (edits_to(known), known)).min()?;
    (edits <= most_edits).then_some(nearest)
}
