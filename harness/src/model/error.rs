//! Why a command could not give a result. A solution's failure is a finding, never an error.
//!
//! Each layer has error types of its own, which implement [`Cause`]. [`AnyError`] carries one of them upwards,
//! and becomes the public [`Error`] at the top.

use std::fmt::{self, Display};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use generator::CaseSeed;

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
        Self { class: cause.class(), cause: Arc::new(cause), cases: Vec::new() }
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
        Ok(())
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
