//! `NAME.json`: what is known about a saved case beside its bytes.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::files::{read_json, write_json};
use crate::model::error::Result;
use crate::model::finding::Finding;
use crate::model::role::{Replaced, Role};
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
    /// Of the program that gave the answer, so that an edit of it is noticed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) reference_hash: Option<String>,
    /// Written by a merge, and so open to a later merge's choice.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) merged: bool,
    /// The reference could not answer it, so it is judged for crashes and limits, and by a checker that can.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) no_answer: bool,
    /// A solution has failed on it only under sanitizers, so it is judged under them too.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) sanitize: bool,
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
            reference_hash: None,
            merged: false,
            no_answer: false,
            sanitize: false,
        }
    }

    pub(crate) fn of(finding: &Finding) -> Self {
        Self {
            seed: finding.seed.clone(),
            verdict: Some(finding.verdict),
            cause: finding.cause.clone(),
            solver: Some(finding.solver.clone()),
            sanitize: finding.sanitize,
            ..Self::plain(finding.overrides.clone())
        }
    }

    /// Whether `now` has the same reference by name, and that has been edited.
    pub(crate) fn is_outdated_by(&self, now: &Self) -> bool {
        let is_edited =
            self.reference_hash.as_ref().zip(now.reference_hash.as_ref()).is_some_and(|(was, is)| was != is);
        is_edited && self.overrides.names_the_same(Role::Reference, &now.overrides)
    }

    /// Whether `now` has the same reference, by name or by content.
    pub(crate) fn shares_the_reference_of(&self, now: &Self) -> bool {
        let has_same_content = self.reference_hash.is_some() && self.reference_hash == now.reference_hash;
        has_same_content || self.overrides.names_the_same(Role::Reference, &now.overrides)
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
