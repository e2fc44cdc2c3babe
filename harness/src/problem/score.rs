//! testlib's results between right and wrong: `partially correct (N)` and `points X`.

use std::fmt;

use crate::os::process::End;
use crate::run::Outcome;

pub(super) const POINTS_EXIT_CODE: i32 = 7;
/// What a checker that otherwise just says "ok" means by full marks.
const FULL_POINTS: f64 = 100.0;
/// testlib prints ten decimals.
const POINTS_PRECISION: f64 = 1e-9;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Score {
    Partial(f64),
    Points(f64),
}

impl Score {
    /// A partial result's exit code is its number, which may well be 0, so only the message tells it.
    pub(super) fn of(outcome: &Outcome) -> Option<Self> {
        let End::Exited(code) = outcome.end else { return None };
        let number = |text: &str| text.parse::<f64>().ok().filter(|number| number.is_finite());
        String::from_utf8_lossy(&outcome.stderr).lines().rev().find_map(|line| {
            if let Some(rest) = line.strip_prefix("partially correct (") {
                return number(rest.split_once(')')?.0).map(Self::Partial);
            }
            let points = number(line.strip_prefix("points ")?.split_whitespace().next()?)?;
            // Some versions of testlib exit with 0 here.
            matches!(code, POINTS_EXIT_CODE | 0).then_some(Self::Points(points))
        })
    }

    fn value(self) -> f64 {
        let (Self::Partial(value) | Self::Points(value)) = self;
        value
    }

    pub(super) fn is_below(self, other: Self) -> bool {
        self.value() < other.value() - POINTS_PRECISION * other.value().abs().max(1.0)
    }

    pub(super) fn is_below_full_marks(self) -> bool {
        matches!(self, Self::Partial(_)) || self.is_below(Self::Points(FULL_POINTS))
    }

    /// With no answer to compare with, only what cannot be the best is wrong.
    pub(super) fn is_surely_not_the_best(self) -> bool {
        matches!(self, Self::Partial(_)) || self.value() <= 0.0
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.value())
    }
}
