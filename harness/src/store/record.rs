//! `NAME.json`: what is known about a saved case beside its bytes.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::files::{read_json, write_json};
use crate::model::error::Result;
use crate::model::finding::Finding;
use crate::model::role::Replaced;
use crate::model::verdict::Verdict;

const FORMAT: u64 = 1;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Record {
    format: u64,
    /// Of the input before shrinking.
    pub(crate) seed: Option<String>,
    pub(crate) verdict: Option<Verdict>,
    pub(crate) cause: Option<String>,
    pub(crate) solver: Option<String>,
    /// With a reference among them, the answer is that reference's.
    #[serde(default, skip_serializing_if = "Replaced::is_empty")]
    pub(crate) overrides: Replaced,
    /// Written by a merge, and so open to a later merge's choice.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) merged: bool,
}

impl Record {
    /// For a case that nothing is known to fail.
    pub(crate) fn plain(overrides: Replaced) -> Self {
        Self {
            format: FORMAT,
            seed: None,
            verdict: None,
            cause: None,
            solver: None,
            overrides,
            merged: false,
        }
    }

    pub(crate) fn of(finding: &Finding) -> Self {
        Self {
            seed: finding.seed.clone(),
            verdict: Some(finding.verdict),
            cause: finding.cause.clone(),
            solver: Some(finding.solver.clone()),
            ..Self::plain(finding.overrides.clone())
        }
    }

    /// The record beside an input, if it has one.
    pub(super) fn beside(input: &Path) -> Result<Option<Self>> {
        let path = input.with_extension("json");
        if path.exists() { read_json(&path, FORMAT).map(Some) } else { Ok(None) }
    }

    pub(crate) fn write_beside(&self, input: &Path) -> Result<()> {
        write_json(&input.with_extension("json"), self)
    }
}
