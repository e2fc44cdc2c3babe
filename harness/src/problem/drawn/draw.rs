//! From a seed to an input: by the search for styles, or from a specimen where that falls short.

use generator::{CaseSeed, Load, Sizing};
use serde::{Deserialize, Serialize};

use super::dice::Dice;
use super::families::Fits;
use super::growth::Growth;
use super::plan::{Goal, Knowledge};
use super::runs::Runs;
use super::search::{Found, Search};
use super::specimens::Specimens;
use super::walk::Walk;
use super::{study, unless_too_slow};
use crate::model::error::Result;
use crate::model::mix::mix;

/// Each attempt is a search of its own, so few are needed.
const SEARCHES: u32 = 3;
/// The ones after the searches start from a specimen.
pub(super) const ATTEMPTS: u32 = SEARCHES + 2;
/// Enough to change most values of a specimen.
const STEPS_FROM_A_SPECIMEN: u32 = 48;

/// All that is known of a validator. The build cache keeps it.
#[derive(Serialize, Deserialize)]
pub(crate) struct Learned {
    pub(super) knowledge: Knowledge,
    specimens: Specimens,
    pub(super) fits: Fits,
}

impl Learned {
    pub(super) fn study(runs: &mut Runs, source: &str) -> Result<Self> {
        let knowledge = study::study(runs, source)?;
        runs.start_anew();
        let specimens = unless_too_slow(Specimens::collect(runs, &knowledge).map(Some))?.unwrap_or_default();
        let learned = Self { knowledge, specimens, fits: Fits::new() };
        runs.start_anew();
        let fits = unless_too_slow(learned.find_fits(runs).map(Some))?.unwrap_or_default();
        Ok(Self { fits, ..learned })
    }

    pub(super) fn can_draw(&self) -> bool {
        !self.knowledge.recipes.is_empty() || !self.specimens.is_empty()
    }

    pub(super) fn sizing(&self) -> Sizing {
        let Sizing { min, max, .. } = self.knowledge.sizing();
        Sizing::new(min, max.max(self.specimens.stated_size))
    }

    pub(super) fn draw(&self, runs: &mut Runs, seed: &CaseSeed, attempt: u32) -> Result<Option<Vec<u8>>> {
        let key = mix(mix(seed.n, seed.size.into()), attempt.into());
        let goal = self.goal_of(seed);
        if attempt >= SEARCHES || self.needs_specimens() {
            return Ok(self.grow_specimen(runs, goal, key)?.map(|found| found.report.text));
        }
        let mut search = Search::new(&self.knowledge, Dice::new(key));
        let Some(found) = search.draw(runs, self.for_search(goal), None)? else { return Ok(None) };
        Ok(Some(self.unless_short(runs, found, goal, key)?.report.text))
    }

    pub(super) fn goal_of(&self, seed: &CaseSeed) -> Goal {
        Goal { size: seed.size.clamp(1, self.sizing().max), load: Load::of(seed.n), caps_all: false }
    }

    pub(super) fn needs_specimens(&self) -> bool {
        self.knowledge.recipes.is_empty() || self.specimens.are_more_varied
    }

    /// The search knows only the bounds that reads state.
    fn for_search(&self, goal: Goal) -> Goal {
        Goal { size: goal.size.min(self.knowledge.sizing().max), ..goal }
    }

    /// A result far below its goal gives way to a grown specimen, if that is at least twice as large.
    pub(super) fn unless_short(&self, runs: &mut Runs, found: Found, goal: Goal, key: u64) -> Result<Found> {
        let is_small = found.report.amount < u64::from(goal.size / 2);
        let is_short = is_small && (goal.load == Load::Heavy || found.size < goal.size);
        if !is_short {
            return Ok(found);
        }
        let grown = self.grow_specimen(runs, goal, key)?;
        Ok(grown.filter(|grown| grown.report.amount >= 2 * found.report.amount).unwrap_or(found))
    }

    pub(super) fn grow_specimen(&self, runs: &mut Runs, goal: Goal, key: u64) -> Result<Option<Found>> {
        runs.start_anew();
        let mut dice = Dice::new(key);
        let Some(plan) = self.specimens.pick(goal.size, &mut dice) else { return Ok(None) };
        let mut walk = Walk::new(&self.knowledge, goal.size, Dice::new(dice.word()));
        let Some(start) = walk.run(runs, plan.clone())?.filter(|found| found.report.is_valid()) else {
            return Ok(None);
        };
        let varied = walk.wander(runs, start, STEPS_FROM_A_SPECIMEN)?;
        Growth::new(&self.knowledge, dice).grow(runs, varied, goal).map(Some)
    }
}
