//! Looks for a plan that the validator lets through, by changing a failed one and keeping what gets further.

use std::collections::BTreeMap;

use generator::Load;

use super::dice::Dice;
use super::order::{Given, Loop};
use super::plan::{Goal, Knowledge, Plan};
use super::report::{Ending, Report, Site, ValueKind};
use super::runs::Runs;
use super::style::{Anchor, Key, Shape, Style, WHOLE_RANGE};
use crate::model::error::Result;

/// Sizes at which a large input's styles are settled first, where a try costs little.
pub(super) const REHEARSALS: [u32; 3] = [24, 300, 5000];
const MOST_TRIES: u32 = 250;
/// In reads and conditions, for one size. That is a few tries of the largest inputs.
pub(super) const MOST_STEPS: u64 = 12_000_000;
/// After so many tries that get no further, the search starts from another plan.
const PATIENCE: u32 = 30;
/// So often a change is kept although it gets less far, to leave a dead end.
const KEEPS_WORSE_ONE_IN: usize = 16;
/// A loop that runs so often without a count is taken for one that needs an ending.
const LEAST_ROUNDS_OF_A_LOOP: u64 = 9;

#[derive(Clone)]
pub(super) struct Found {
    pub(super) plan: Plan,
    pub(super) report: Report,
    /// The size that the plan was run at.
    pub(super) size: u32,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stage {
    /// Only styles change, since only they carry over to another size.
    Rehearsal,
    Final,
}

#[derive(Clone, Copy)]
enum Change {
    RedrawLast,
    RedrawOne,
    Restyle,
    Pair,
    FromRecipe,
    LowerCount,
}

pub(super) struct Search<'a> {
    knowledge: &'a Knowledge,
    dice: Dice,
    /// For each size.
    pub(super) most_tries: u32,
    /// Whether any plan has failed a condition.
    pub(super) was_refused: bool,
    /// Sites that keep these styles, except in a large final input, whose counts may have to fall.
    pub(super) held: BTreeMap<Key, Style>,
}

impl<'a> Search<'a> {
    pub(super) fn new(knowledge: &'a Knowledge, dice: Dice) -> Self {
        Self { knowledge, dice, most_tries: MOST_TRIES, was_refused: false, held: BTreeMap::new() }
    }

    /// Where the conditions cannot be met at the goal's size, it gives the largest rehearsal that met them.
    pub(super) fn draw(
        &mut self,
        runs: &mut Runs,
        goal: Goal,
        first: Option<&Plan>,
    ) -> Result<Option<Found>> {
        let least_size = self.knowledge.sizing().min;
        let mut best: Option<Found> = None;
        for size in REHEARSALS.into_iter().filter(|&size| size >= least_size && size < goal.size / 2) {
            let start = best.as_ref().map(|found| &found.plan).or(first).cloned();
            match self.find(runs, Goal { size, ..goal }, Stage::Rehearsal, start)? {
                Some(found) => best = Some(found),
                None => break,
            }
        }
        let start = best.as_ref().map(|found| &found.plan).or(first).cloned();
        let found = self.find(runs, goal, Stage::Final, start)?;
        Ok(found.or(best))
    }

    pub(super) fn find(
        &mut self,
        runs: &mut Runs,
        mut goal: Goal,
        stage: Stage,
        start: Option<Plan>,
    ) -> Result<Option<Found>> {
        let mut plan = start.clone().unwrap_or_else(|| self.knowledge.fresh_plan(goal, &mut self.dice));
        let mut kept: Option<Found> = None;
        let mut record = Progress::default();
        let mut idle = 0;
        let mut steps = 0;
        for _ in 0..self.most_tries {
            idle += 1;
            if stage == Stage::Rehearsal || goal.size <= 2 * REHEARSALS[0] {
                plan.styles.extend(self.held.clone());
            }
            if let Some(report) = runs.run(&self.knowledge.order(&plan, goal))? {
                if report.is_valid() {
                    return Ok(Some(Found { plan, report, size: goal.size }));
                }
                self.was_refused = true;
                steps += report.cost();
                let progress = Progress::of(&report);
                if progress > record {
                    record = progress;
                    idle = 0;
                }
                let is_no_worse = kept.as_ref().is_none_or(|kept| progress >= Progress::of(&kept.report));
                if is_no_worse || self.dice.one_in(KEEPS_WORSE_ONE_IN) {
                    kept = Some(Found { plan, report, size: goal.size });
                }
            }
            if steps > MOST_STEPS {
                break;
            }
            if idle >= PATIENCE {
                idle = 0;
                kept = None;
                record = Progress::default();
                // What no style meets is met by luck, which a small input has more of.
                if stage == Stage::Final && start.is_none() {
                    goal.size = self.smaller(goal.size);
                }
            }
            plan = match &kept {
                Some(kept) => self.changed(kept, goal, stage),
                None => self.restart(goal, start.as_ref()),
            };
        }
        Ok(None)
    }

    fn smaller(&self, size: u32) -> u32 {
        let least = self.knowledge.sizing().min.max(3);
        (size / 2).min(REHEARSALS[0]).max(least).min(size)
    }

    fn restart(&mut self, goal: Goal, start: Option<&Plan>) -> Plan {
        let known = start.or(self.dice.pick(&self.knowledge.recipes));
        match known {
            Some(known) if !self.dice.one_in(3) => Plan { salt: self.dice.word(), ..known.clone() },
            _ => self.knowledge.fresh_plan(goal, &mut self.dice),
        }
    }

    fn changed(&mut self, Found { plan, report, .. }: &Found, goal: Goal, stage: Stage) -> Plan {
        let mut plan = plan.clone();
        let is_too_long = report.ending == Ending::TooLong;
        let is_large = goal.size > REHEARSALS[0];
        if is_too_long
            && !is_large
            && let Some(site) = looping_site(report)
        {
            let endings = self.knowledge.literals.endings();
            plan.open_loop =
                self.dice.pick(&endings).map(|ending| Loop { key: site.key, ending: ending.clone() });
            return plan;
        }
        let can_redraw = stage == Stage::Final && !report.choices.is_empty();
        let redrawing = if !can_redraw {
            0
        } else if is_large {
            1
        } else {
            4
        };
        let lowering = if is_too_long {
            100
        } else if is_large && stage == Stage::Final {
            8
        } else {
            1
        };
        let change = self.dice.weighted(&[
            (Change::Restyle, 10),
            (Change::Pair, 2),
            (Change::FromRecipe, if self.knowledge.recipes.is_empty() { 0 } else { 5 }),
            (Change::RedrawLast, 3 * redrawing),
            (Change::RedrawOne, redrawing),
            (Change::LowerCount, if stage == Stage::Final || is_too_long { lowering } else { 0 }),
        ]);
        let Some(place) = self.suspect(report) else { return self.restart(goal, None) };
        let choices = report.choices.len();
        match change {
            Change::RedrawLast => {
                let first = choices - 1 - self.dice.mostly_low(choices);
                self.redraw(&mut plan, report, first..choices);
            }
            Change::RedrawOne => {
                let only = self.dice.below(choices);
                self.redraw(&mut plan, report, only..only + 1);
            }
            Change::Pair if place > 0 && self.are_values(&report.sites[place - 1..=place]) => {
                self.pair(&mut plan, &report.sites[place - 1], &report.sites[place]);
            }
            Change::Restyle | Change::Pair => {
                let style = self.new_style(&plan, report, place, goal);
                restyle(&mut plan, &report.sites[place], style);
            }
            Change::FromRecipe => self.take_from_recipe(&mut plan, report, place, goal.load),
            Change::LowerCount => self.lower_count(&mut plan, report, goal),
        }
        plan
    }

    /// The place of a site. A condition is mostly on the last values, but may be on any.
    fn suspect(&mut self, report: &Report) -> Option<usize> {
        let mut places: Vec<usize> = (0..report.sites.len()).collect();
        places.sort_by_key(|&place| std::cmp::Reverse(report.sites[place].last_read));
        let rank = if self.dice.one_in(3) {
            self.dice.below(places.len())
        } else {
            self.dice.mostly_low(places.len())
        };
        places.get(rank).copied()
    }

    fn are_values(&self, sites: &[Site]) -> bool {
        sites.iter().all(|site| site.kind == ValueKind::Integer && !self.knowledge.is_count(site.key))
    }

    fn redraw(&mut self, plan: &mut Plan, report: &Report, places: std::ops::Range<usize>) {
        plan.salt = self.dice.word();
        plan.given = Given::new();
        for (place, choice) in report.choices.iter().enumerate() {
            let value = (!places.contains(&place)).then(|| choice.text.clone());
            plan.given.entry(choice.key).or_default().push(value);
        }
    }

    fn pair(&mut self, plan: &mut Plan, first: &Site, second: &Site) {
        let (first_shape, second_shape) = self.dice.weighted(&[
            ((Shape::Edge, Shape::Edge), 4),
            ((Shape::OrderedEdge, Shape::OrderedEdge), 3),
            ((Shape::Distinct, Shape::Row), 2),
            ((Shape::Uniform, Shape::Uniform), 1),
        ]);
        let anchor = self.dice.weighted(&[(Anchor::Low, 3), (Anchor::High, 1)]);
        for (site, shape) in [(first, first_shape), (second, second_shape)] {
            restyle(plan, site, Style { seed: self.dice.word(), ..Style::new(shape, anchor, WHOLE_RANGE) });
        }
    }

    fn new_style(&mut self, plan: &Plan, report: &Report, place: usize, goal: Goal) -> Style {
        let site = &report.sites[place];
        let old = plan.styles.get(&site.key);
        let dice = &mut self.dice;
        let earlier: Vec<&Site> =
            report.sites[..place].iter().rev().filter(|site| site.kind != ValueKind::Decimal).collect();
        let link = earlier.get(dice.mostly_low(earlier.len())).map(|site| site.key);
        let mut style = match site.kind {
            ValueKind::Question => {
                let shape = dice.weighted(&[(Shape::Uniform, 3), (Shape::Other, 2), (Shape::Least, 1)]);
                Style { shape, ..Style::of_text(dice, goal.load) }
            }
            ValueKind::Text => {
                let mut style = Style::mending_text(dice, goal.load);
                style.link = dice.weighted(&[(old.and_then(|old| old.link), 4), (link, 2), (None, 1)]);
                let is_free = site.pattern.contains("[^");
                style.form = match old {
                    _ if !site.hint.is_empty() && dice.one_in(2) => site.hint.clone(),
                    _ if dice.one_in(if is_free { 2 } else { 8 }) => self.knowledge.literals.guess(dice),
                    Some(old) if is_free || dice.one_in(2) => old.form.clone(),
                    _ => String::new(),
                };
                return style;
            }
            _ if self.knowledge.is_count(site.key) => Style::mending_count(dice, goal.load),
            _ => Style::mending_value(dice, goal.size),
        };
        if dice.one_in(6) {
            style.link = link;
        }
        style
    }

    /// A site's neighbours come too, since the two ends of an edge need each other.
    fn take_from_recipe(&mut self, plan: &mut Plan, report: &Report, place: usize, load: Load) {
        let Some(recipe) = self.dice.pick(&self.knowledge.recipes) else { return };
        let reach = self.dice.weighted(&[(0, 1), (1, 2), (report.sites.len(), 1)]);
        for site in report.sites.iter().take(place + reach + 1).skip(place.saturating_sub(reach)) {
            let Some(mut style) = recipe.styles.get(&site.key).cloned() else { continue };
            if load == Load::Heavy && self.knowledge.is_count(site.key) {
                continue;
            }
            if load == Load::Heavy && site.kind == ValueKind::Text {
                style.anchor = Anchor::High;
            }
            if self.dice.one_in(2) {
                style.seed = self.dice.word();
            }
            restyle(plan, site, style);
        }
    }

    fn lower_count(&mut self, plan: &mut Plan, report: &Report, goal: Goal) {
        let is_sized = |site: &&Site| self.knowledge.is_capped(site) && site.high > site.low;
        let sized: Vec<&Site> = report.sites.iter().filter(is_sized).collect();
        let Some(site) = self.dice.pick(&sized) else { return };
        let Some(style) = plan.styles.get_mut(&site.key) else { return };
        let now = site.high.clamp(1, style.limit.unwrap_or(goal.size.into()).into()) as u64;
        let any = self.dice.scattered(now);
        let limit = self.dice.weighted(&[(now / 2, 2), (now.isqrt(), 1), (any, 2)]);
        style.limit = Some(limit.max(1));
    }
}

fn restyle(plan: &mut Plan, site: &Site, style: Style) {
    plan.given.remove(&site.key);
    plan.styles.insert(site.key, style);
}

/// The first site of the rounds that made a run too long.
pub(super) fn looping_site(report: &Report) -> Option<&Site> {
    report.sites.iter().find(|site| site.reads >= LEAST_ROUNDS_OF_A_LOOP)
}

/// How far a failed run has come.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
pub(super) struct Progress {
    /// The sites that it has reached, and the different conditions that have held.
    parts: u64,
    steps: u64,
}

impl Progress {
    pub(super) fn of(report: &Report) -> Self {
        let steps = if report.ending == Ending::TooLong { 0 } else { report.steps };
        Self { parts: report.sites.len() as u64 + report.kinds_of_checks, steps }
    }
}
