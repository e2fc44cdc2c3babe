//! Edits a small input value by value: up to a valid one, and from one valid input to the next.

use generator::Load;

use super::dice::Dice;
use super::edits::Editor;
use super::growth::Growth;
use super::order::Given;
use super::plan::{Goal, Knowledge, Plan};
use super::report::Choice;
use super::runs::Runs;
use super::search::{Found, Progress};
use super::style::Tail;
use crate::model::error::Result;

/// A few dozen for each of a few dozen conditions.
const MOST_CLIMBING_STEPS: u32 = 1500;
/// After so many steps that get no further, a climb is given up.
const PATIENCE: u32 = 300;
/// A walk is for small inputs, whose values a report lists.
const GREATEST_SIZE: u32 = 40;
/// So often a step raises a count or a length.
const GROWS_ONE_IN: usize = 8;
/// So often a walk leaves a value whose edit was refused.
const LEAVES_ONE_IN: usize = 4;

pub(super) struct Walk<'a> {
    knowledge: &'a Knowledge,
    goal: Goal,
    dice: Dice,
}

impl<'a> Walk<'a> {
    pub(super) fn new(knowledge: &'a Knowledge, size: u32, dice: Dice) -> Self {
        let size = size.min(knowledge.sizing().min + GREATEST_SIZE);
        Self { knowledge, goal: Goal { size, load: Load::Free, caps_all: false }, dice }
    }

    pub(super) fn run(&self, runs: &mut Runs, plan: Plan) -> Result<Option<Found>> {
        let report = runs.run(&self.knowledge.order(&plan, self.goal))?;
        let listed = report.filter(|report| !report.choices.is_empty());
        Ok(listed.map(|report| Found { plan, report, size: self.goal.size }))
    }

    /// From any draw to a valid one, keeping each edit that gets no less far.
    pub(super) fn climb(&mut self, runs: &mut Runs) -> Result<Option<Found>> {
        let plan = self.knowledge.fresh_plan(self.goal, &mut self.dice);
        let Some(mut kept) = self.run(runs, plan)? else { return Ok(None) };
        let mut idle = 0;
        for _ in 0..MOST_CLIMBING_STEPS {
            if kept.report.is_valid() || idle >= PATIENCE {
                break;
            }
            idle += 1;
            // A condition is mostly on the last values.
            let count = kept.report.choices.len();
            let back = if self.dice.one_in(5) { count } else { 2 << self.dice.mostly_low(3) };
            let place = count - 1 - self.dice.below(back.min(count));
            let Some(next) = self.step(runs, &kept, place)? else { continue };
            let (before, after) = (Progress::of(&kept.report), Progress::of(&next.report));
            if after > before {
                idle = 0;
            }
            if after >= before || next.report.is_valid() {
                kept = next;
            }
        }
        Ok(kept.report.is_valid().then_some(kept))
    }

    /// From a valid input, keeping each edit that leaves it valid and within the size.
    pub(super) fn wander(&mut self, runs: &mut Runs, mut kept: Found, steps: u32) -> Result<Found> {
        let size = self.goal.size.max(self.knowledge.size_of(&kept));
        let mut refused_at = None;
        for _ in 0..steps {
            // A value under a strict condition needs more tries than the others.
            let again = refused_at.take().filter(|_| !self.dice.one_in(LEAVES_ONE_IN));
            let place = again.unwrap_or_else(|| self.place_in(&kept));
            let next = if self.dice.one_in(GROWS_ONE_IN) {
                Growth::new(self.knowledge, Dice::new(self.dice.word())).step(runs, &kept, self.goal.size)?
            } else {
                self.step(runs, &kept, place)?
            };
            let is_kept = |next: &Found| {
                let is_listed = next.report.is_valid() && !next.report.choices.is_empty();
                is_listed && self.knowledge.size_of(next) <= size
            };
            match next.filter(is_kept) {
                Some(next) => kept = next,
                None => refused_at = Some(place),
            }
        }
        Ok(kept)
    }

    /// Half of the time each site is as likely, so that a long list does not take all the edits.
    fn place_in(&mut self, found: &Found) -> usize {
        let choices = &found.report.choices;
        let site = self.dice.pick(&found.report.sites).filter(|_| self.dice.one_in(2));
        let is_meant = |place: &usize| site.is_none_or(|site| site.key == choices[*place].key);
        let places: Vec<usize> = (0..choices.len()).filter(is_meant).collect();
        self.dice.pick(&places).copied().unwrap_or(0)
    }

    fn step(&mut self, runs: &mut Runs, from: &Found, place: usize) -> Result<Option<Found>> {
        let mut choices = from.report.choices.clone();
        let mut editor = Editor { knowledge: self.knowledge, size: self.goal.size, dice: &mut self.dice };
        let redrawn = editor.edit(&mut choices, place, &from.report);
        let mut plan = Plan { given: given(&choices, redrawn), salt: self.dice.word(), ..from.pinned() };
        if self.dice.one_in(2) {
            plan.set_tails(Tail::Resample);
        }
        self.run(runs, plan)
    }
}

fn given(choices: &[Choice], redrawn: Option<usize>) -> Given {
    let mut given = Given::new();
    for (place, choice) in choices.iter().enumerate() {
        given.entry(choice.key).or_default().push((Some(place) != redrawn).then(|| choice.text.clone()));
    }
    given
}

impl Found {
    /// A plan that gives each of its values, for an input that is small enough to list them.
    pub(super) fn pinned(&self) -> Plan {
        let mut plan = Plan { given: given(&self.report.choices, None), ..self.plan.clone() };
        plan.rounds = self.rounds();
        plan.styles.values_mut().for_each(|style| style.limit = None);
        plan.set_tails(Tail::Fresh);
        plan
    }

    /// Of its loop, without the one that ends it.
    pub(super) fn rounds(&self) -> Option<u64> {
        Some(self.report.site(self.plan.open_loop.as_ref()?.key)?.reads.saturating_sub(1))
    }
}

impl Plan {
    pub(super) fn set_tails(&mut self, tail: Tail) {
        self.styles.values_mut().for_each(|style| style.tail = tail);
    }
}
