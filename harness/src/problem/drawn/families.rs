//! The families that aim at a kind of fault. Each draws a valid input, and refills the parts that it can use.

use std::collections::BTreeMap;

use generator::{CaseSeed, Clues, Load};

use super::aim::Aim;
use super::dice::Dice;
use super::draw::Learned;
use super::order::Order;
use super::outline::Outline;
use super::parts::{self, Part};
use super::plan::Goal;
use super::refill::Refill;
use super::report::Report;
use super::runs::Runs;
use super::search::{Found, Search};
use crate::model::error::Result;
use crate::model::mix::mix;

/// The parts that the validator lets each family refill together, by the family's name.
pub(super) type Fits = BTreeMap<String, Vec<Part>>;

/// Each starts from another outline.
const ATTEMPTS: u32 = 2;
/// For the styles of an outline at one size. After that a specimen is the quicker way.
const MOST_TRIES: u32 = 80;
/// Above the least size. Chance meets few conditions there, and a report still lists the values.
const STUDIED_SIZE: u32 = 23;
/// For one part, before it is taken for one that a condition forbids.
const TRIES_OF_A_FIT: u64 = 3;
/// Each costs a few runs for each family.
const MOST_PARTS: usize = 16;
const MOST_REFILLS: u64 = 12;
/// In reads and conditions. That is about three refills of a large input.
const COST_OF_REFILLS: u64 = 1_500_000;

impl Learned {
    /// A family that can refill nothing is not offered.
    pub(super) fn find_fits(&self, runs: &mut Runs) -> Result<Fits> {
        let mut fits = Fits::new();
        if self.knowledge.has_tests() && self.can_draw() {
            fits.insert(Aim::ManyTests.family().name, Vec::new());
        }
        let sizing = self.sizing();
        let goal =
            Goal { size: sizing.max.min(sizing.min + STUDIED_SIZE), load: Load::Heavy, caps_all: false };
        let Some(base) = self.outlined(runs, Aim::Extremes, goal, 0)? else { return Ok(fits) };
        let parts = parts::of(&self.knowledge, &base.report);
        let clues = self.knowledge.literals.clues();
        for aim in Aim::all() {
            let mut fitting: Vec<Part> = Vec::new();
            for &part in
                parts.iter().filter(|&&part| aim.can_use(part, &self.knowledge, sizing.max)).take(MOST_PARTS)
            {
                if fitting.iter().any(|other| other.overlaps(part)) {
                    continue;
                }
                fitting.push(part);
                if !self.fit(runs, &base, aim, &fitting, &clues)? {
                    fitting.pop();
                }
            }
            if !fitting.is_empty() {
                fits.insert(aim.family().name, fitting);
            }
        }
        Ok(fits)
    }

    fn fit(&self, runs: &mut Runs, base: &Found, aim: Aim, parts: &[Part], clues: &Clues) -> Result<bool> {
        for tried in 0..TRIES_OF_A_FIT {
            let refill = Refill::new(aim, &base.report, clues, Load::Heavy.stamp(tried), tried);
            if self.refilled(runs, base, refill, parts)?.is_some() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Where the validator refuses the new values, it tries fewer parts, and at last gives the input as it was drawn.
    pub(super) fn draw_aimed(
        &self,
        runs: &mut Runs,
        aim: Aim,
        seed: &CaseSeed,
        attempt: u32,
        clues: &Clues,
    ) -> Result<Option<Vec<u8>>> {
        let Some(parts) = self.fits.get(&seed.family).filter(|_| attempt < ATTEMPTS) else { return Ok(None) };
        let key = seed
            .family
            .bytes()
            .fold(mix(mix(seed.n, seed.size.into()), attempt.into()), |key, letter| mix(key, letter.into()));
        let goal = self.goal_of(seed);
        let Some(base) = self.outlined(runs, aim, goal, key)? else { return Ok(None) };
        let mut dice = Dice::new(mix(key, 0));
        let tries = (COST_OF_REFILLS / base.report.cost().max(1)).clamp(3, MOST_REFILLS);
        for tried in 0..tries {
            let drops_one_in = match tried {
                0 | 1 if goal.load == Load::Heavy => usize::MAX,
                0 | 1 => 5,
                _ => 2,
            };
            let mut some: Vec<Part> = parts.iter().copied().filter(|_| !dice.one_in(drops_one_in)).collect();
            if some.is_empty() {
                some.extend(dice.pick(parts));
            }
            let refill = Refill::new(aim, &base.report, clues, seed.n, tried);
            if let Some(report) = self.refilled(runs, &base, refill, &some)? {
                return Ok(Some(report.text));
            }
        }
        Ok(Some(base.report.text))
    }

    fn outlined(&self, runs: &mut Runs, aim: Aim, goal: Goal, key: u64) -> Result<Option<Found>> {
        if self.needs_specimens() {
            return self.grow_specimen(runs, goal, key);
        }
        let mut dice = Dice::new(key);
        let Outline { plan, held } = self.knowledge.outline(aim, goal, &mut dice);
        let mut search = Search::new(&self.knowledge, dice);
        search.most_tries = MOST_TRIES;
        search.held = held;
        match search.draw(runs, goal, Some(&plan))? {
            Some(found) if aim == Aim::ManyTests => Ok(Some(found)),
            Some(found) => self.unless_short(runs, found, goal, key).map(Some),
            None => self.grow_specimen(runs, goal, key),
        }
    }

    /// Nothing, unless something is refilled and the input is still valid.
    fn refilled(
        &self,
        runs: &mut Runs,
        base: &Found,
        refill: Refill,
        parts: &[Part],
    ) -> Result<Option<Report>> {
        let fills = refill.fills(parts);
        if fills.is_empty() {
            return Ok(None);
        }
        let mut plan = base.plan.clone();
        plan.given.retain(|key, _| !fills.contains_key(key));
        let goal = Goal { size: base.size, load: Load::Heavy, caps_all: false };
        let order = Order { fills: Some(&fills), ..self.knowledge.order(&plan, goal) };
        Ok(runs.run(&order)?.filter(Report::is_valid))
    }
}
