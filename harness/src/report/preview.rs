//! Decides whether a failing input is shown before it is shrunk, and when.

use std::time::{Duration, Instant};

use super::text;
use crate::model::finding::Finding;
use crate::model::verdict::{FailureKind, Verdict};

/// If shrinking ends within this time, the smaller input is all that anyone needs to read.
const INSTANT: Duration = Duration::from_millis(300);

#[derive(Default)]
pub(super) struct Previews {
    /// A text, and when it is due.
    waiting: Option<(String, Instant)>,
    /// The solver and the failure of each finding so far. Only the first of its kind is worth a preview.
    seen: Vec<(String, FailureKind)>,
}

impl Previews {
    pub(super) fn offer(&mut self, finding: &Finding, input: &[u8], now: Instant) {
        let identity = (finding.solver.clone(), finding.kind());
        if self.waiting.is_some() || self.seen.contains(&identity) {
            return;
        }
        self.seen.push(identity);
        // Each step then takes a whole limit, or many runs.
        let is_slow = matches!(finding.verdict, Verdict::TimeLimit | Verdict::Flaky);
        self.waiting = Some((text::preview(finding, input), if is_slow { now } else { now + INSTANT }));
    }

    pub(super) fn take_if_due(&mut self, now: Instant) -> Option<String> {
        self.waiting.take_if(|(_, due)| *due <= now).map(|(text, _)| text)
    }

    /// For when the shrunk input is there.
    pub(super) fn withdraw(&mut self) {
        self.waiting = None;
    }
}

#[cfg(test)]
mod tests {
    use std::time::Instant;

    use super::{Finding, INSTANT, Previews};

    fn finding(verdict: &str) -> Finding {
        let fields = serde_json::json!({
            "problem": "p", "solver": "a.cpp", "verdict": verdict, "actual": "", "name": "0", "cells": 1,
            "cells_before": 1, "unit": "value", "stderr": "", "notes": [], "overrides": {},
        });
        serde_json::from_value(fields).unwrap()
    }

    #[test]
    fn only_a_first_failure_that_is_slow_to_shrink_is_shown_twice() {
        let mut previews = Previews::default();
        let start = Instant::now();
        previews.offer(&finding("wrong-answer"), b"7\n", start);
        assert_eq!(previews.take_if_due(start + INSTANT / 2), None);
        previews.withdraw();
        previews.offer(&finding("wrong-answer"), b"8\n", start);
        assert_eq!(previews.take_if_due(start + INSTANT), None);
        previews.offer(&finding("time-limit"), b"9\n", start);
        assert!(previews.take_if_due(start).unwrap().contains("    9\n"));
    }
}
