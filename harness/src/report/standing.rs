//! How far a result can be relied on. Only one standing is green, and only it may say that no case failed.

use std::fmt;

use super::{BAD, CAUTION, GOOD};
use crate::model::error::AnyError;
use crate::model::summary::{Subject, Summary};

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Standing {
    Interrupted,
    /// An error ended it.
    Stopped,
    Failed,
    /// A saved case is damaged.
    NotTrusted,
    /// It has not reached its budget, or a shard is missing.
    Unfinished,
    /// There is no finding, but there is a reason to doubt that the solution passed.
    Inconclusive,
    Passed,
}

impl Standing {
    pub(super) fn of(summary: &Summary, error: Option<&AnyError>) -> Self {
        match error {
            Some(error) if error.is_interrupt() => Self::Interrupted,
            Some(_) => Self::Stopped,
            None if !summary.findings.is_empty() => Self::Failed,
            None if !summary.damaged.is_empty() => Self::NotTrusted,
            None if has_doubts(summary) => Self::Inconclusive,
            None => Self::Passed,
        }
    }

    /// In an audit, a finding that was declared is as it should be.
    pub(super) fn of_audit(summary: &Summary, error: Option<&AnyError>) -> Self {
        match Self::of(&Summary { findings: Vec::new(), ..summary.clone() }, error) {
            stopped @ (Self::Interrupted | Self::Stopped) => stopped,
            _ if !summary.is_all_as_declared() => Self::Failed,
            other => other,
        }
    }

    pub(super) fn word(self) -> &'static str {
        match self {
            Self::Interrupted => "interrupted",
            Self::Stopped => "stopped",
            Self::Failed => "failed",
            Self::NotTrusted => "not trusted",
            Self::Unfinished => "unfinished",
            Self::Inconclusive => "inconclusive",
            Self::Passed => "passed",
        }
    }

    /// What it means that there is no finding.
    pub(super) fn conclusion(self) -> &'static str {
        match self {
            Self::Passed => "No case failed. That is evidence, and no proof that none would.",
            _ => "There is no finding, but that is no pass, for the reasons above.",
        }
    }
}

/// In its colour.
impl fmt::Display for Standing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let style = match self {
            Self::Passed => GOOD,
            Self::Failed => BAD,
            _ => CAUTION,
        };
        write!(f, "{style}{}{style:#}", self.word())
    }
}

fn has_doubts(summary: &Summary) -> bool {
    // A saved case brings its own answer, and a generated one does not.
    let checks_nothing = |subject: &Subject| subject.references.is_empty() && !subject.has_checker;
    let searched_blindly = summary.cases > 0 && summary.problems.iter().any(checks_nothing);
    let judged_nothing = summary.cases + summary.saved_cases + summary.tests == 0;
    summary.unconfirmed > 0
        || summary.cut_short > 0
        || summary.warnings.iter().any(|warning| !summary.mild_warnings.contains(warning))
        || searched_blindly
        || judged_nothing
}

#[cfg(test)]
mod tests {
    use super::{Standing, Summary};

    #[test]
    fn any_doubt_takes_the_pass_away() {
        let clean = || Summary { cases: 9, ..Summary::default() };
        let summaries = [
            (clean(), Standing::Passed),
            (Summary { skipped: 2, ..clean() }, Standing::Passed),
            (Summary { cases: 0, ..clean() }, Standing::Inconclusive),
            (Summary { unconfirmed: 1, ..clean() }, Standing::Inconclusive),
            (Summary { cut_short: 1, ..clean() }, Standing::Inconclusive),
            (Summary { warnings: vec!["ignores its seed".into()], ..clean() }, Standing::Inconclusive),
            (Summary { damaged: vec!["a.in".into()], ..clean() }, Standing::NotTrusted),
        ];
        for (summary, standing) in summaries {
            assert_eq!(Standing::of(&summary, None), standing, "{summary:?}");
        }
    }
}
