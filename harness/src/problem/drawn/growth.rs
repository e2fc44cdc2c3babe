//! Makes a small valid input large. Its values stay, and more follow them: fresh ones if they pass, or else its own again.

use std::collections::BTreeMap;

use generator::Load;

use super::dice::Dice;
use super::edits::stretched;
use super::plan::{Goal, Knowledge, Plan};
use super::report::{Report, Site, ValueKind};
use super::runs::Runs;
use super::search::{Found, MOST_STEPS, REHEARSALS};
use super::study::UNBOUNDED_REPEAT;
use super::style::{Anchor, Key, Shape, Style, Tail, WHOLE_RANGE};
use crate::model::error::Result;

/// For one extent at a small size, and at a size where each try is costly.
const TRIES: usize = 20;
const TRIES_WHEN_LARGE: usize = 10;
/// An input with so many values or letters is grown no further.
const LARGE_ENOUGH: u64 = 1_500_000;

/// Something that a seed's SIZE bounds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Extent {
    Count(Key),
    /// Of the texts of a site.
    Length(Key),
    /// Of a loop that asks whether the input or the line ends.
    Questions(Key),
    /// Of a loop that ends with a special value.
    Rounds,
}

impl Extent {
    /// In an input that lists its values.
    fn greatest_in(self, small: &Found) -> u32 {
        let at = |key: Key| small.report.choices.iter().filter(move |choice| choice.key == key);
        let greatest = match self {
            Self::Count(key) => at(key).filter_map(|choice| u64::try_from(choice.integer()?).ok()).max(),
            Self::Length(key) => at(key).map(|choice| choice.text.len() as u64).max(),
            Self::Questions(key) => Some((at(key).count() as u64).saturating_sub(1)),
            Self::Rounds => small.rounds(),
        };
        u32::try_from(greatest.unwrap_or(0)).unwrap_or(u32::MAX)
    }
}

impl Knowledge {
    fn extents(&self, found: &Found) -> Vec<Extent> {
        let extent = |site: &Site| match site.kind {
            ValueKind::Integer if self.is_count(site.key) => Some(Extent::Count(site.key)),
            ValueKind::Text if site.high > 1 => Some(Extent::Length(site.key)),
            ValueKind::Question => Some(Extent::Questions(site.key)),
            _ => None,
        };
        found.report.sites.iter().filter_map(extent).chain(found.rounds().map(|_| Extent::Rounds)).collect()
    }

    /// The greatest count, length or number of rounds in an input that lists its values.
    pub(super) fn size_of(&self, small: &Found) -> u32 {
        self.extents(small).into_iter().map(|extent| extent.greatest_in(small)).max().unwrap_or(1)
    }
}

/// How the new values come about.
#[derive(Clone, Copy)]
enum Tactic {
    AsBefore,
    /// From their whole ranges, so that few are equal or close.
    Spread,
    /// As `Spread`, and the values that stand alone go to this end of their ranges, which may make room. With
    /// no end, each takes either or stays.
    MakeRoom(Option<Anchor>),
    /// In a style that meets some condition.
    Mend,
    Again(Tail),
}

/// In the order of trying. Fresh values come first, since they make a better test.
const TACTICS: [Tactic; TRIES_WHEN_LARGE] = [
    Tactic::AsBefore,
    Tactic::Spread,
    Tactic::MakeRoom(Some(Anchor::High)),
    Tactic::Mend,
    Tactic::MakeRoom(Some(Anchor::Low)),
    Tactic::Again(Tail::Resample),
    Tactic::Again(Tail::Cycle),
    Tactic::MakeRoom(None),
    Tactic::Mend,
    Tactic::Again(Tail::Cycle),
];

pub(super) struct Growth<'a> {
    knowledge: &'a Knowledge,
    dice: Dice,
    /// What each extent was last raised to.
    reached: BTreeMap<Extent, u32>,
    cost: u64,
}

impl<'a> Growth<'a> {
    pub(super) fn new(knowledge: &'a Knowledge, dice: Dice) -> Self {
        Self { knowledge, dice, reached: BTreeMap::new(), cost: 0 }
    }

    /// Raises each extent in turn, by stages, as far towards the goal as the conditions allow.
    pub(super) fn grow(&mut self, runs: &mut Runs, small: Found, goal: Goal) -> Result<Found> {
        let mut extents = self.knowledge.extents(&small);
        self.dice.shuffle(&mut extents);
        let mut targets: Vec<(Extent, u32)> =
            extents.into_iter().map(|extent| (extent, self.target(goal))).collect();
        self.reached = targets.iter().map(|&(extent, _)| (extent, extent.greatest_in(&small))).collect();
        let mut found = self.opened(&small);
        for stage in REHEARSALS.into_iter().filter(|&stage| stage < goal.size / 2).chain([goal.size]) {
            for &(extent, target) in &targets {
                let target = target.min(stage);
                let is_done = found.report.amount >= LARGE_ENOUGH || self.cost > MOST_STEPS;
                if !is_done && self.reached[&extent] < target {
                    self.raise_towards(runs, &mut found, extent, target)?;
                }
            }
            // What stays far behind at one stage would do so at the next, at more cost.
            targets.retain(|(extent, _)| self.reached[extent] >= stage / 2);
        }
        Ok(found)
    }

    /// One try to change one extent of a small input. The result may not be valid.
    pub(super) fn step(&mut self, runs: &mut Runs, small: &Found, size: u32) -> Result<Option<Found>> {
        let Some(&extent) = self.dice.pick(&self.knowledge.extents(small)) else { return Ok(None) };
        let target = 1 + self.dice.below(size as usize).max(self.dice.below(size as usize)) as u32;
        let tactic = TACTICS[self.dice.below(TACTICS.len())];
        let opened = Found { size, ..self.opened(small) };
        self.run_with(runs, &opened, extent, target, tactic)
    }

    /// The greatest of the rising `bounds` at which an extent ends that no read bounds, or 0.
    pub(super) fn stated_bound(&mut self, runs: &mut Runs, small: &Found, bounds: &[u32]) -> Result<u32> {
        let mut stated = 0;
        for extent in self.knowledge.extents(small) {
            let is_unbounded = match extent {
                Extent::Count(_) => false,
                Extent::Length(key) => {
                    small.report.site(key).is_some_and(|site| site.high >= UNBOUNDED_REPEAT)
                }
                Extent::Questions(_) | Extent::Rounds => true,
            };
            let mut found = self.opened(small);
            for &bound in bounds.iter().filter(|_| is_unbounded) {
                // A little below, since a bound may count the ending too.
                if found.report.amount >= LARGE_ENOUGH || !self.raise(runs, &mut found, extent, bound - 2)? {
                    break;
                }
                if !self.raise(runs, &mut found, extent, bound + bound / 4)? && self.cost <= MOST_STEPS {
                    stated = stated.max(bound);
                    break;
                }
            }
        }
        Ok(stated)
    }

    fn target(&mut self, goal: Goal) -> u32 {
        match goal.load {
            Load::Heavy => goal.size,
            Load::Light => self.dice.scattered(goal.size.into()) as u32,
            Load::Free => 1 + self.dice.below(goal.size as usize) as u32,
        }
    }

    /// With a plan that gives its values but not the ending of its loop, and whose fresh texts are no longer than its own.
    fn opened(&mut self, small: &Found) -> Found {
        let mut plan = small.pinned();
        let choices = &small.report.choices;
        let ending = plan
            .open_loop
            .as_ref()
            .and_then(|open| choices.iter().rposition(|choice| choice.key == open.key));
        for choice in &choices[ending.unwrap_or(choices.len())..] {
            plan.given.get_mut(&choice.key).and_then(Vec::pop);
        }
        for site in &small.report.sites {
            let style = plan.styles.entry(site.key).or_insert_with(|| spread(&mut self.dice));
            if self.knowledge.is_count(site.key) || site.kind == ValueKind::Question {
                style.tail = Tail::Cycle;
            } else if site.kind == ValueKind::Text && style.link.is_none() {
                let own = choices.iter().filter(|choice| choice.key == site.key);
                style.limit = own.map(|choice| choice.text.len().max(1) as u64).max();
            }
        }
        Found { plan, ..small.clone() }
    }

    /// If the target itself fails, it tries what conditions on a count tend to ask for.
    fn raise_towards(
        &mut self,
        runs: &mut Runs,
        found: &mut Found,
        extent: Extent,
        target: u32,
    ) -> Result<()> {
        if self.raise(runs, found, extent, target)? {
            return Ok(());
        }
        let literals =
            self.knowledge.literals.numbers.iter().filter_map(|&number| u32::try_from(number).ok());
        let mut lower: Vec<u32> = literals.rev().filter(|&literal| literal < target).take(2).collect();
        lower.extend([target - 1, 1 << target.ilog2(), target / 2]);
        let reached = self.reached[&extent];
        lower.retain(|&size| reached < size && size < target);
        lower.sort_unstable();
        lower.dedup();
        for size in lower.into_iter().rev() {
            for tactic in [Tactic::AsBefore, Tactic::Again(Tail::Resample), Tactic::Again(Tail::Cycle)] {
                if self.adopts(runs, found, extent, size, tactic)? {
                    return Ok(());
                }
            }
        }
        Ok(())
    }

    fn raise(&mut self, runs: &mut Runs, found: &mut Found, extent: Extent, target: u32) -> Result<bool> {
        let rounds_of_tactics = if target > REHEARSALS[1] { 1 } else { TRIES / TRIES_WHEN_LARGE };
        for tactic in TACTICS {
            for _ in 0..rounds_of_tactics {
                if self.adopts(runs, found, extent, target, tactic)? {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    fn adopts(
        &mut self,
        runs: &mut Runs,
        found: &mut Found,
        extent: Extent,
        target: u32,
        tactic: Tactic,
    ) -> Result<bool> {
        if self.cost > MOST_STEPS {
            return Ok(false);
        }
        let grown = self.run_with(runs, found, extent, target, tactic)?;
        let is_better = |grown: &Found| grown.report.is_valid() && grown.report.amount >= found.report.amount;
        let Some(grown) = grown.filter(is_better) else { return Ok(false) };
        *found = grown;
        self.reached.insert(extent, target);
        Ok(true)
    }

    fn run_with(
        &mut self,
        runs: &mut Runs,
        from: &Found,
        extent: Extent,
        target: u32,
        tactic: Tactic,
    ) -> Result<Option<Found>> {
        let mut plan = Plan { salt: self.dice.word(), ..from.plan.clone() };
        self.apply(&mut plan, &from.report, tactic);
        self.set(&mut plan, extent, target);
        let size = from.size.max(target);
        let report =
            runs.run(&self.knowledge.order(&plan, Goal { size, load: Load::Heavy, caps_all: false }))?;
        self.cost += report.as_ref().map_or(target.into(), Report::cost);
        Ok(report.map(|report| Found { plan, report, size }))
    }

    fn set(&mut self, plan: &mut Plan, extent: Extent, target: u32) {
        match extent {
            Extent::Count(key) => give(plan, key, target.into()),
            Extent::Rounds => plan.rounds = Some(target.into()),
            Extent::Questions(key) => {
                plan.given.remove(&key);
                let style = Style::new(Shape::Uniform, Anchor::High, WHOLE_RANGE);
                plan.styles.insert(key, Style { limit: Some(target.into()), ..style });
            }
            Extent::Length(key) => self.set_length(plan, key, target),
        }
    }

    fn set_length(&mut self, plan: &mut Plan, key: Key, target: u32) {
        if let Some(style) = plan.styles.get_mut(&key) {
            style.limit = Some(target.into());
            style.anchor = Anchor::High;
        }
        let texts = plan.given.entry(key).or_default();
        let first_length = |texts: &[Option<Vec<u8>>]| texts.first().and_then(Option::as_ref).map(Vec::len);
        let before = first_length(texts).map(|length| Some(length.to_string().into_bytes()));
        // The texts of a list must stay, to be taken again.
        if !self.knowledge.is_counted(key) && texts.len() == 1 && self.dice.one_in(4) {
            texts.clear();
        }
        // The same throws for each text keep the rows of a grid alike in length.
        let seed = self.dice.word();
        for text in texts.iter_mut().flatten() {
            *text = stretched(text, target as usize, &self.knowledge.literals, &mut Dice::new(seed));
        }
        let length = first_length(texts).unwrap_or(target as usize);
        let stating =
            plan.given.iter().filter(|(other, values)| **other != key && values.first() == before.as_ref());
        let stating: Vec<Key> = stating.map(|(&other, _)| other).collect();
        if let Some(&stating) = self.dice.pick(&stating)
            && !self.dice.one_in(8)
        {
            give(plan, stating, length as i128);
        }
    }

    fn apply(&mut self, plan: &mut Plan, report: &Report, tactic: Tactic) {
        let is_value = |site: &&Site| !self.knowledge.is_count(site.key) && site.kind != ValueKind::Question;
        let values: Vec<&Site> = report.sites.iter().filter(is_value).collect();
        for site in &values {
            let Some(style) = plan.styles.get_mut(&site.key) else { continue };
            let fresh = match tactic {
                Tactic::AsBefore => continue,
                Tactic::Again(tail) => Style { tail, ..style.clone() },
                Tactic::Mend if self.dice.one_in(2) => Style { tail: Tail::Fresh, ..style.clone() },
                Tactic::Mend if site.kind == ValueKind::Text => {
                    Style::mending_text(&mut self.dice, Load::Heavy)
                }
                Tactic::Mend => Style::mending_value(&mut self.dice, REHEARSALS[0]),
                Tactic::Spread | Tactic::MakeRoom(_) => spread(&mut self.dice),
            };
            *style = Style { limit: style.limit, link: style.link, form: style.form.clone(), ..fresh };
        }
        if let Tactic::MakeRoom(end) = tactic {
            for site in values.iter().filter(|site| site.reads == 1 && site.kind == ValueKind::Integer) {
                // A list of one value reads once too.
                if self.knowledge.is_counted(site.key) {
                    continue;
                }
                match end.unwrap_or(self.dice.weighted(&[
                    (Anchor::Low, 1),
                    (Anchor::High, 1),
                    (Anchor::Zero, 1),
                ])) {
                    Anchor::Low => give(plan, site.key, site.low),
                    Anchor::High => give(plan, site.key, site.high),
                    Anchor::Zero => {}
                }
            }
        }
    }
}

fn spread(dice: &mut Dice) -> Style {
    Style::new(Shape::Uniform, Anchor::High, WHOLE_RANGE).seeded(dice)
}

/// Makes it every value of the site.
fn give(plan: &mut Plan, key: Key, value: i128) {
    plan.given.insert(key, vec![Some(value.to_string().into_bytes())]);
    plan.styles.entry(key).and_modify(|style| style.tail = Tail::Cycle);
}
