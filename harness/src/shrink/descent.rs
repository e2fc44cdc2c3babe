//! Tries the passes of proposals in turn, and adopts each one that the gate lets through, until none is.

use std::sync::Arc;

use generator::Effort;

use super::gain::Gain;
use super::gate::{Simplest, Tested, Tried};
use super::proposals::{self, Proposals};
use super::{Passes, Shrinker};
use crate::judge::Counterexample;
use crate::model::error::Result;
use crate::model::event::{Activity, Warning};
use crate::model::finding::Smallest;
use crate::run::{Step, Worker};

/// The most runs that a proof may take. It covers grids of eight or nine cells.
const PROOF_RUNS: usize = 10_000;
/// Above this, one run costs more than the long shots, which are mostly small.
const LARGE_CELLS: u64 = 5000;
/// A round of passes that takes off less than this is not repeated until the other passes have had a turn.
const LEAST_GAIN_PERCENT: u64 = 5;
/// A failure that hangs on the low bits of large values yields a little in every round, and would for hours.
const MOST_SLIGHT_GAINS: u32 = 2;
/// Up to this, cuts are so cheap that generating the family again saves nothing.
const FEW_CELLS: u64 = 1000;
/// How many earlier inputs are kept to fall back on.
const TRAIL_LENGTH: usize = 24;

impl Shrinker<'_> {
    /// Tries smaller sizes, then the passes up to the `hardest` until none helps, then every smaller input if they are few.
    pub(super) fn descend(&mut self, hardest: Effort) -> Result<Smallest> {
        let can_edit = proposals::can_edit(&self.judge.problem);
        if !can_edit || self.cells() > FEW_CELLS {
            self.resize(!can_edit)?;
        }
        let mut may_regenerate = true;
        let mut slight_gains = 0;
        loop {
            let before = Arc::clone(&self.best.input);
            self.while_gaining(&[Effort::Cut])?;
            self.while_gaining(&[Effort::Tidy, Effort::Cut])?;
            if self.spending.is_spent() {
                return Ok(Smallest::Budget);
            }
            let is_settled = self.has_settled(&before, &mut slight_gains);
            if is_settled
                && let Some(all) = proposals::every_smaller(self.judge, &self.best.input)
                && all.count() <= PROOF_RUNS
            {
                return self.prove(all);
            }
            let before = Arc::clone(&self.best.input);
            if hardest == Effort::Escape && (is_settled || self.cells() > LARGE_CELLS) {
                if std::mem::take(&mut may_regenerate) {
                    self.regenerate()?;
                }
                self.run_passes(Effort::Escape)?;
            }
            if self.has_settled(&before, &mut slight_gains) && is_settled {
                // Long shots are a bonus, unless there is nothing else.
                return Ok(if can_edit { Smallest::Local } else { self.unless_spent(Smallest::Local) });
            }
        }
    }

    /// Whether the steps since this input gained nothing, or next to nothing once too often.
    fn has_settled(&self, before: &[u8], slight_gains: &mut u32) -> bool {
        if *self.best.input == *before {
            return true;
        }
        let problem = &self.judge.problem;
        *slight_gains = match Gain::between(&problem.rank(before), &problem.rank(&self.best.input)) {
            Gain::Slight => *slight_gains + 1,
            Gain::Clear => 0,
        };
        *slight_gains > MOST_SLIGHT_GAINS
    }

    /// The first of all smaller inputs that fails has the fewest cells, and then only needs to be made plain.
    fn prove(&mut self, all: Proposals) -> Result<Smallest> {
        self.all_were_judged = true;
        self.adopt_first(Arc::new(all), 0)?;
        let is_proven = self.all_were_judged && !self.spending.is_spent();
        let smallest = if is_proven { Smallest::Proven } else { Smallest::Local };
        while self.run_passes(Effort::Cut)? || self.run_passes(Effort::Tidy)? {}
        Ok(smallest)
    }

    fn cells(&self) -> u64 {
        self.judge.problem.cells(&self.best.input)
    }

    fn unless_spent(&self, smallest: Smallest) -> Smallest {
        if self.spending.is_spent() { Smallest::Budget } else { smallest }
    }

    fn while_gaining(&mut self, efforts: &[Effort]) -> Result<()> {
        loop {
            let before = self.cells();
            for &effort in efforts {
                if !self.run_passes(effort)? {
                    return Ok(());
                }
            }
            if self.cells() * 100 >= before * (100 - LEAST_GAIN_PERCENT) {
                return Ok(());
            }
        }
    }

    /// Those of the best input. None, once nothing more may be tried.
    fn passes(&mut self) -> Result<Passes> {
        let input = &self.best.input;
        match &self.passes {
            _ if self.spending.is_spent() => Ok(Vec::new()),
            Some((known, passes)) if Arc::ptr_eq(known, input) => Ok(passes.clone()),
            _ => {
                let passes = proposals::passes(self.pool, self.judge, input)?;
                self.passes = Some((Arc::clone(input), passes.clone()));
                Ok(passes)
            }
        }
    }

    /// Says whether any pass helped. Each goes on from where it last did, so that none starts again for every step.
    fn run_passes(&mut self, effort: Effort) -> Result<bool> {
        let mut has_helped = false;
        let mut passes = self.passes()?;
        for place in 0..passes.len() {
            let mut from = 0;
            while let Some(pass) = passes.get(place)
                && pass.effort() == effort
                && let Some(index) = self.adopt_first(Arc::clone(pass), from)?
            {
                has_helped = true;
                from = index;
                if effort == Effort::Escape {
                    self.while_gaining(&[Effort::Cut])?;
                }
                passes = self.passes()?;
            }
        }
        Ok(has_helped)
    }

    /// Smaller cases from the user's own generators and from the validator. They do not depend on the input, so once is enough.
    fn regenerate(&mut self) -> Result<()> {
        let pass = Arc::new(proposals::regenerated(self.judge, self.failing_size()));
        let mut from = 0;
        while let Some(index) = self.adopt_first(Arc::clone(&pass), from)? {
            from = index + 1;
        }
        Ok(())
    }

    /// Adopts the first proposal from `from` on that passes the gate, and gives its index.
    pub(super) fn adopt_first(&mut self, pass: Arc<Proposals>, from: usize) -> Result<Option<usize>> {
        if !self.spending.allows_more() || from >= pass.count() {
            return Ok(None);
        }
        self.report_progress();
        let Some((index, simpler)) = self.find_first(pass, from)? else { return Ok(None) };
        if self.trail.len() >= TRAIL_LENGTH {
            self.trail = self.trail.drain(..).step_by(2).collect();
        }
        self.trail.push(simpler.clone());
        self.best = simpler;
        self.spending.renew_patience();
        Ok(Some(index))
    }

    /// Proposals are tried in parallel, but "first" is by their order.
    fn find_first(&mut self, pass: Arc<Proposals>, from: usize) -> Result<Option<(usize, Counterexample)>> {
        let size = self.judge.problem.amount(&self.best.input);
        let simplest = Simplest::new(&self.judge.problem, &self.best.input);
        let gate = Arc::clone(&self.gate);
        let range = from as u64..pass.count() as u64;
        let job = move |worker: &mut Worker, index: u64| gate.test(worker, &pass, index as usize, &simplest);
        for step in self.pool.stream(range, job, |tested| matches!(tested.result, Tried::Fails(_))) {
            let mut found = None;
            match step? {
                Step::Done(index, Tested { input_hash, result }) => {
                    if let Some(hash) = input_hash {
                        self.spending.count_run(hash);
                    }
                    match result {
                        Tried::Fails(simpler) => found = Some((index as usize, *simpler)),
                        Tried::Rejected => {}
                        Tried::CutShort => self.all_were_judged = false,
                        Tried::Unjudged(cause) => {
                            self.all_were_judged = false;
                            if !self.has_warned {
                                self.has_warned = true;
                                self.observer.warn(&Warning::LeftOutOfShrinking(cause));
                            }
                        }
                    }
                }
                Step::Hung(_) => self.spending.give_up(),
                Step::Waiting => {
                    self.observer.working(Activity::Shrinking { size, runs: Some(self.spending.runs()) });
                }
            }
            if !self.spending.allows_more() || found.is_some() {
                return Ok(found);
            }
        }
        Ok(None)
    }

    pub(super) fn report_progress(&mut self) {
        let size = self.judge.problem.amount(&self.best.input);
        self.observer.working(Activity::Shrinking { size, runs: None });
    }
}
