//! The record of a confirmed failure, as it is shown, kept in a journal and printed as JSON. The field names are a contract.

use generator::drawing::Drawing;
use serde::{Deserialize, Serialize};

use super::diagnosis::Diagnosis;
use super::excerpt::{Excerpt, Excerpts};
use super::role::Replaced;
use super::verdict::{FailureKind, Verdict};

/// What the amount of data in an input is counted in.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Unit {
    /// Of a grid.
    Cell,
    Value,
}

impl Unit {
    pub(crate) fn noun(self) -> &'static str {
        match self {
            Self::Cell => "cell",
            Self::Value => "value",
        }
    }
}

/// The amount of data in an input.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Size {
    pub(crate) count: u64,
    pub(crate) unit: Unit,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Smallest {
    /// Every smaller input was tried.
    Proven,
    /// No step helps.
    Local,
    /// Shrinking was cut short.
    Budget,
}

/// What a guided case was changed towards.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Technique {
    /// Other inputs near one with a rare kind of answer.
    Answers,
    /// The place between two inputs where the answer changes.
    Flips,
    /// More time. Only stored findings have it.
    Cost,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Finding {
    pub(crate) problem: String,
    pub(crate) solver: String,
    pub(crate) verdict: Verdict,
    pub(crate) cause: Option<String>,
    /// Of the input before shrinking.
    pub(crate) seed: Option<String>,
    /// From 1, among the generated cases of all shards.
    pub(crate) found_at_case: Option<u64>,
    pub(crate) path: Option<String>,
    pub(crate) expected: Option<String>,
    pub(crate) actual: String,
    /// Set if an output is too long to be shown whole.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) excerpts: Option<Excerpts>,
    /// The file that has all of the solution's output then.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) actual_path: Option<String>,
    /// Missing where the input was only judged.
    pub(crate) smallest: Option<Smallest>,
    /// The input's name in a corpus, which also finds the copy in a run folder.
    pub(crate) name: String,
    /// The file that the input came from, if it has no seed.
    pub(crate) origin: Option<String>,
    /// Whether that is one of the problem's own tests.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) on_test: bool,
    /// Set if that is a guided case.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) guided_by: Option<Technique>,
    /// Whether the solution fails only under sanitizers, which the run added by itself.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) sanitize: bool,
    pub(crate) cells: u64,
    pub(crate) cells_before: u64,
    /// What `cells` counts.
    pub(crate) unit: Unit,
    /// The first difference, the checker's words, or the use beside the limit.
    pub(crate) detail: Option<String>,
    pub(crate) stderr: String,
    /// Likely causes.
    pub(crate) notes: Vec<String>,
    #[serde(flatten)]
    pub(crate) diagnosis: Diagnosis,
    /// For `disagreement`: each solution that is declared right, with its answer.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) answers: Vec<Answer>,
    /// For an interactive problem: its last lines, each marked with who said it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) dialogue: Option<String>,
    /// The small trees, graphs, grids and point sets in the input, since a report has no description to find them by.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) drawings: Vec<Drawing>,
    /// For `flaky`: how many runs of how many failed.
    pub(crate) failed_runs: Option<[u32; 2]>,
    pub(crate) overrides: Replaced,
    /// Commands to paste: one judges the seed's case again, the other the saved cases.
    pub(crate) replay: Option<String>,
    pub(crate) retest: Option<String>,
    /// The file in which the first input still waits to be shrunk. A continued run does that first.
    pub(crate) pending: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Answer {
    pub(crate) solver: String,
    pub(crate) answer: String,
    /// Set if it is too long to be shown whole.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) excerpt: Option<Excerpt>,
}

impl Finding {
    pub(crate) fn size(&self) -> Size {
        Size { count: self.cells, unit: self.unit }
    }

    pub(crate) fn kind(&self) -> FailureKind {
        FailureKind { verdict: self.verdict, cause: self.cause.clone() }
    }
}
