//! Looks for the simplest input that fails in the same way as a given one.
//!
//! `proposals` says where simpler inputs come from, and `gate` tests one of them. `descent` tries them until none
//! helps, after `resizing` has looked for a smaller size. `strategy` chooses the limits for that, by the verdict,
//! and confirms the result.

mod budget;
mod choices;
mod descent;
mod elements;
mod gain;
mod gate;
mod proposals;
#[cfg(test)]
mod quality;
mod resizing;
mod strategy;

use std::sync::Arc;

pub(crate) use budget::Budget;
use budget::Spending;
use gate::Gate;
use proposals::Proposals;

use crate::judge::{Counterexample, Judge, Origin};
use crate::model::error::AnyError;
use crate::model::event::Observer;
use crate::model::finding::Smallest;
use crate::model::verdict::Verdict;
use crate::run::Pool;

pub(crate) struct Shrunk {
    pub(crate) best: Counterexample,
    pub(crate) smallest: Smallest,
    /// What ended the shrinking early. `best` is sound all the same.
    pub(crate) stopped: Option<AnyError>,
}

/// `start` must be confirmed. So is the result, unless a signal left no time for that.
pub(crate) fn shrink(
    pool: &mut Pool,
    judge: &Arc<Judge>,
    origin: &Origin,
    start: Counterexample,
    budget: Budget,
    observer: &mut dyn Observer,
) -> Shrunk {
    let limits = judge.solution.limits;
    let mut shrinker = Shrinker {
        gate: Arc::new(Gate::new(Arc::clone(judge), &start.failure, limits)),
        spending: Spending::new(budget, start.failure.verdict(), limits.time),
        trail: vec![start.clone()],
        best: start,
        passes: None,
        resized: None,
        all_were_judged: true,
        has_warned: false,
        pool,
        judge,
        origin,
        observer,
    };
    match shrinker.run() {
        Ok(smallest) => Shrunk { best: shrinker.best, smallest, stopped: None },
        Err(error) => {
            Shrunk { best: shrinker.into_sound_best(), smallest: Smallest::Budget, stopped: Some(error) }
        }
    }
}

type Passes = Vec<Arc<Proposals>>;

struct Shrinker<'a> {
    pool: &'a mut Pool,
    judge: &'a Arc<Judge>,
    origin: &'a Origin,
    observer: &'a mut dyn Observer,
    gate: Arc<Gate>,
    spending: Spending,
    best: Counterexample,
    /// The start, and then some of the adopted inputs, in order.
    trail: Vec<Counterexample>,
    /// Of the latest input that needed them. Listing them means reading it.
    passes: Option<(Arc<[u8]>, Passes)>,
    /// The last input that was adopted from the finding's own family, and its SIZE.
    resized: Option<(Arc<[u8]>, u32)>,
    /// Unless every proposal got a verdict, nothing is proven.
    all_were_judged: bool,
    has_warned: bool,
}

impl Shrinker<'_> {
    fn start(&self) -> &Counterexample {
        &self.trail[0]
    }

    /// What exceeded only a short trial limit is not known to exceed the real one.
    fn into_sound_best(mut self) -> Counterexample {
        let is_slow = self.start().failure.verdict() == Verdict::TimeLimit;
        let has_trial_limit = self.gate.limits.time < self.judge.solution.limits.time;
        if is_slow && has_trial_limit { self.trail.swap_remove(0) } else { self.best }
    }
}
