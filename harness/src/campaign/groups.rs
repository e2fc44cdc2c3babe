//! Sorts failures into groups by solution, verdict and cause, so that only a few of each are shrunk.

use super::Entrant;
use crate::model::summary::group_for;
use crate::model::verdict::{FailureKind, Verdict};

/// Failures of a group that are shrunk and saved, each from another family. The rest are only counted.
const FINDINGS_PER_GROUP: usize = 5;
/// Shrinking one of these takes many whole limits.
const FINDINGS_PER_LIMIT_GROUP: usize = 2;

#[derive(Clone, Default)]
pub(super) struct Groups(pub(super) Vec<FailureGroup>);

#[derive(Clone)]
pub(super) struct FailureGroup {
    pub(super) entrant: Entrant,
    pub(super) kind: FailureKind,
    /// Among the generated cases.
    pub(super) count: u64,
    /// The families whose first failure became a finding.
    pub(super) families: Vec<String>,
}

impl FailureGroup {
    /// Whether a failure from this family would become another finding.
    pub(super) fn wants(&self, family: &str) -> bool {
        let most = if self.kind.verdict.is_limit() { FINDINGS_PER_LIMIT_GROUP } else { FINDINGS_PER_GROUP };
        self.families.len() < most && !self.families.iter().any(|known| known == family)
    }
}

impl Groups {
    fn place(&self, entrant: Entrant, kind: &FailureKind) -> Option<usize> {
        group_for(kind, self.0.iter().map(|group| (group.entrant == entrant).then_some(&group.kind)))
    }

    pub(super) fn get_or_add(&mut self, entrant: Entrant, kind: &FailureKind) -> &mut FailureGroup {
        let place = self.place(entrant, kind).unwrap_or_else(|| {
            self.0.push(FailureGroup { entrant, kind: kind.clone(), count: 0, families: Vec::new() });
            self.0.len() - 1
        });
        &mut self.0[place]
    }

    /// The place of the group in which a failure need only be counted, with no closer look. A guided case has no
    /// family, and is looked at only for a new group.
    pub(super) fn that_only_counts(
        &self,
        entrant: Entrant,
        kind: &FailureKind,
        family: Option<&str>,
    ) -> Option<usize> {
        let place = match self.place(entrant, kind) {
            Some(place) => place,
            None if kind.verdict.is_limit() => return None,
            // One run cannot show that a failure is flaky, so a known flaky group takes what has no other.
            None => self.place(entrant, &Verdict::Flaky.into())?,
        };
        family.is_none_or(|family| !self.0[place].wants(family)).then_some(place)
    }

    pub(super) fn failures(&self) -> u64 {
        self.0.iter().map(|group| group.count).sum()
    }

    pub(super) fn has_failed(&self, entrant: Entrant) -> bool {
        self.0.iter().any(|group| group.entrant == entrant)
    }

    pub(super) fn has(&self, verdict: Verdict) -> bool {
        self.0.iter().any(|group| group.kind.verdict == verdict)
    }
}
