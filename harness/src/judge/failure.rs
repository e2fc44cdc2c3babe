//! A failure as the harness works with it. What is shown and stored of one is a `Finding`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use generator::CaseSeed;

use crate::model::error::CaseName;
use crate::model::finding::Technique;
use crate::model::verdict::{FailureKind, Verdict};
use crate::problem::Mismatch;
use crate::run::{Outcome, Report, WarmRun};

#[derive(Debug, Clone)]
pub(crate) struct Failure {
    pub(crate) kind: FailureKind,
    pub(crate) outcome: Outcome,
    pub(crate) build: Build,
    /// For a `runtime-error` that only a sanitizer sees.
    pub(crate) report: Option<Report>,
    pub(crate) expected: Option<Vec<u8>>,
    /// Whether a test or a second solver gives `expected` too.
    pub(crate) is_answer_confirmed: bool,
    /// For a wrong answer.
    pub(crate) mismatch: Option<Mismatch>,
    /// For `flaky`.
    pub(crate) flakiness: Option<Flakiness>,
    /// For `disagreement`: each solution that is declared right, by name, with its output.
    pub(crate) answers: Vec<(String, Vec<u8>)>,
    /// For an interactive problem: its first and last lines, each marked with who said it.
    pub(crate) dialogue: Option<String>,
    /// Set if only a warm runner showed the failure, and a new process passed.
    pub(crate) warm_run: Option<Arc<WarmRun>>,
}

/// Which build of a solution failed.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Build {
    /// The one that the user asked for.
    Plain,
    Sanitized,
}

/// How many runs on one input failed.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Flakiness {
    pub(crate) failed: u32,
    pub(crate) runs: u32,
}

impl Failure {
    /// One that no answer was compared for.
    pub(crate) fn new(kind: FailureKind, outcome: Outcome) -> Self {
        Self {
            kind,
            outcome,
            build: Build::Plain,
            report: None,
            expected: None,
            is_answer_confirmed: false,
            mismatch: None,
            flakiness: None,
            answers: Vec::new(),
            dialogue: None,
            warm_run: None,
        }
    }

    pub(crate) fn verdict(&self) -> Verdict {
        self.kind.verdict
    }

    pub(crate) fn into_flaky(self, flakiness: Flakiness) -> Self {
        Self { kind: Verdict::Flaky.into(), flakiness: Some(flakiness), ..self }
    }
}

/// An input and how it fails.
#[derive(Clone)]
pub(crate) struct Counterexample {
    pub(crate) input: Arc<[u8]>,
    pub(crate) failure: Failure,
}

/// Where a failing input came from, before any shrinking.
#[derive(Debug, Clone)]
pub(crate) enum Origin {
    /// `number` counts the generated cases of all shards, from 1.
    Generated {
        seed: CaseSeed,
        number: u64,
    },
    /// Changed from an earlier case, and kept in this file.
    Guided {
        file: PathBuf,
        technique: Technique,
    },
    File(PathBuf),
    /// One of the problem's own tests, by its name.
    Test(PathBuf),
}

impl Origin {
    pub(crate) fn case_name(&self) -> CaseName {
        match self {
            Self::Generated { seed, .. } => CaseName::Seed(seed.clone()),
            Self::File(path) | Self::Test(path) | Self::Guided { file: path, .. } => {
                CaseName::File(path.clone())
            }
        }
    }

    pub(crate) fn file(&self) -> Option<&Path> {
        match self {
            Self::Generated { .. } => None,
            Self::File(path) | Self::Test(path) | Self::Guided { file: path, .. } => Some(path),
        }
    }

    pub(crate) fn seed(&self) -> Option<&CaseSeed> {
        match self {
            Self::Generated { seed, .. } => Some(seed),
            Self::File(_) | Self::Test(_) | Self::Guided { .. } => None,
        }
    }
}
