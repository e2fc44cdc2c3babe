//! Chooses the limits to shrink under, by the verdict, and confirms the result under the real ones.

use std::sync::Arc;
use std::time::{Duration, Instant};

use generator::Effort;

use super::Shrinker;
use super::gate::{Gate, Tried};
use crate::judge::{Confirmation, Counterexample, Disagreement, Prior};
use crate::model::error::Result;
use crate::model::event::Activity;
use crate::model::finding::Smallest;
use crate::model::limits::Limits;
use crate::model::verdict::Verdict;

/// A smaller input that takes this many times as long as the first one hangs, which is another failure.
const HANG_FACTOR: u32 = 4;
/// Each input that is not confirmed sends the search this many times further back along the trail.
const FALLBACK_GROWTH: usize = 3;

impl Shrinker<'_> {
    pub(super) fn run(&mut self) -> Result<Smallest> {
        match self.start().failure.verdict() {
            Verdict::TimeLimit => self.shrink_slow(),
            Verdict::MemoryLimit | Verdict::OutputLimit => self.shrink_while_clearly_over(),
            Verdict::WrongAnswer | Verdict::RuntimeError | Verdict::Flaky | Verdict::Disagreement => {
                self.shrink_wrong()
            }
        }
    }

    fn gate_under(&self, limits: Limits) -> Arc<Gate> {
        Arc::new(Gate::new(Arc::clone(self.judge), &self.start().failure, limits))
    }

    fn set_limits(&mut self, limits: Limits) {
        self.gate = self.gate_under(limits);
        self.spending.renew_patience();
    }

    fn shrink_wrong(&mut self) -> Result<Smallest> {
        let solution = &self.judge.solution;
        let time = solution.short_time() + HANG_FACTOR * self.best.failure.outcome.cpu;
        self.set_limits(solution.limits.with_time(time.min(solution.limits.time)));
        let smallest = if self.best.failure.verdict() == Verdict::Flaky {
            // A flaky program's passes prove nothing, and the long shots would take many runs each.
            match self.descend(Effort::Tidy)? {
                Smallest::Proven => Smallest::Local,
                other => other,
            }
        } else {
            self.descend(Effort::Escape)?
        };
        self.settle(smallest)
    }

    /// An endless loop exceeds any limit, so it shrinks under a short one. A slow program does not.
    fn shrink_slow(&mut self) -> Result<Smallest> {
        let start = Instant::now();
        self.set_limits(self.judge.solution.limits.with_time(self.judge.solution.short_time()));
        if let Some(smallest) = self.shrink_as_a_hang()?
            && self.confirm_best()?
        {
            return Ok(smallest);
        }
        self.spending.refund(start.elapsed());
        self.best = self.last_clearly_slow()?;
        self.trail = vec![self.start().clone(), self.best.clone()];
        self.shrink_while_clearly_over()
    }

    /// Nothing, if it stopped halfway, where the input could be just at the real limit and not replay.
    fn shrink_as_a_hang(&mut self) -> Result<Option<Smallest>> {
        let limits = self.judge.solution.limits;
        self.spending.pause_after(limits.time);
        let mut smallest = self.descend(Effort::Tidy)?;
        // By now the input of a program that is only slow keeps to the real limit, which one cheap run shows.
        if smallest == Smallest::Budget
            && self.spending.is_paused()
            && (self.trail.len() == 1 || self.fails_under(limits, Arc::clone(&self.best.input))?)
        {
            self.spending.pause_after(Duration::MAX);
            smallest = self.descend(Effort::Tidy)?;
        }
        Ok((smallest != Smallest::Budget).then_some(smallest))
    }

    fn fails_under(&mut self, limits: Limits, input: Arc<[u8]>) -> Result<bool> {
        let gate = self.gate_under(limits);
        self.report_progress();
        Ok(matches!(self.pool.alone(move |worker| gate.run(worker, &input))?, Tried::Fails(_)))
    }

    /// Time grows with size along the trail, so halving finds the last input that is clearly too slow.
    fn last_clearly_slow(&mut self) -> Result<Counterexample> {
        let limits = clearly_over(self.judge.solution.limits, Verdict::TimeLimit);
        let cells = |kept: &Counterexample| self.judge.problem.cells(&kept.input);
        // Inputs within an eighth of each other's size are not worth a run each.
        self.trail.dedup_by(|later, kept| cells(later) * 8 > cells(kept) * 7);
        let mut slow = 0;
        let mut quick = self.trail.len();
        while slow + 1 < quick && self.spending.has_time() {
            let middle = slow.midpoint(quick);
            if self.fails_under(limits, Arc::clone(&self.trail[middle].input))? {
                slow = middle;
            } else {
                quick = middle;
            }
        }
        Ok(self.trail[slow].clone())
    }

    fn shrink_while_clearly_over(&mut self) -> Result<Smallest> {
        self.set_limits(clearly_over(self.judge.solution.limits, self.best.failure.verdict()));
        let smallest = match self.descend(Effort::Tidy)? {
            // A smaller input may exceed the real limit by less than the margin.
            Smallest::Proven if self.gate.limits != self.judge.solution.limits => Smallest::Local,
            other => other,
        };
        self.settle(smallest)
    }

    /// Falls back along the trail, ever further, until an input is confirmed. The start always is.
    fn settle(&mut self, mut smallest: Smallest) -> Result<Smallest> {
        let mut place = self.trail.len() - 1;
        let mut step = 1;
        while !self.confirm_best()? {
            place = place.saturating_sub(step);
            step *= FALLBACK_GROWTH;
            smallest = Smallest::Budget;
            self.best = self.trail[place].clone();
        }
        Ok(smallest)
    }

    /// Whether the best input fails the same way alone and under the real limits.
    fn confirm_best(&mut self) -> Result<bool> {
        if self.best.input == self.start().input {
            self.best = self.start().clone();
            return Ok(true);
        }
        let wanted = self.start().failure.kind.clone();
        let judge = Arc::clone(self.judge);
        let input = Arc::clone(&self.best.input);
        let prior = Prior::Expected(wanted.verdict);
        self.observer.working(Activity::ConfirmingSmallest);
        match self.pool.alone(move |worker| judge.confirm(worker, &input, None, &prior)) {
            Ok(Confirmation::Fails(failure)) if failure.kind == wanted => {
                self.best.failure = *failure;
                Ok(true)
            }
            Ok(_) => Ok(false),
            // The first input was agreed on, and some on the way to this one may be too.
            Err(error) if error.cause::<Disagreement>().is_some() => Ok(false),
            Err(error) => {
                // If the references disagree about it, it must not be saved.
                if !error.is_interrupt() {
                    self.best = self.start().clone();
                }
                Err(error)
            }
        }
    }
}

/// Limits with a margin for the noise of measuring, so that what exceeds them also replays: a half more time, or
/// an eighth more memory.
fn clearly_over(limits: Limits, verdict: Verdict) -> Limits {
    match verdict {
        Verdict::TimeLimit => limits.with_time(limits.time * 3 / 2),
        Verdict::MemoryLimit => Limits { memory_bytes: limits.memory_bytes / 8 * 9, ..limits },
        _ => limits,
    }
}
