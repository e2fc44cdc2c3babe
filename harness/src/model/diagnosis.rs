//! What is learnt of a finding's cause after it is saved. None of it bears on the verdict.

use serde::{Deserialize, Serialize};

use super::show;

/// A minified source has lines that would fill a journal.
const QUOTED_CHARACTERS: usize = 200;

/// Its fields stand among the finding's own in the JSON.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Diagnosis {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) test: Option<TestPlace>,
    /// The lines that a sanitizer or a traceback names, the likeliest cause first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) faults: Vec<Quote>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) compiler_warnings: Vec<Quote>,
    /// The lines of the description that may let an invalid input through.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) guesses: Vec<Quote>,
    /// A command that runs the solution on the input in a debugger.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) debug: Option<String>,
}

/// The first that fails of several tests in one input.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct TestPlace {
    /// From 1.
    pub(crate) number: usize,
    pub(crate) of: usize,
    /// In the input, from 1.
    pub(crate) first_line: usize,
    pub(crate) last_line: usize,
    /// Whether it is answered rightly without the tests before it.
    pub(crate) passes_alone: bool,
}

/// A line of one of the user's files, and what is said of it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Quote {
    pub(crate) file: String,
    pub(crate) line: usize,
    pub(crate) text: String,
    pub(crate) message: String,
}

impl Quote {
    pub(crate) fn new(file: &str, line: usize, text: &str, message: &str) -> Self {
        let shown = |text: &str| show::escaped(show::cut(text.trim(), QUOTED_CHARACTERS).as_bytes());
        Self { file: file.to_owned(), line, text: shown(text), message: shown(message) }
    }

    /// For a line of a draft: whether it narrows the inputs. An unused constraint widens them.
    pub(crate) fn is_guess(&self) -> bool {
        self.message.starts_with("guess:")
    }

    /// `FILE:LINE`.
    pub(crate) fn place(&self) -> String {
        format!("{}:{}", self.file, self.line)
    }
}
