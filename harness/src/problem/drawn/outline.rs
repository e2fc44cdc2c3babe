//! The first plan for an input that is to be refilled: how many tests it has, and how large each is.

use std::collections::BTreeMap;

use generator::{Load, Pattern};

use super::aim::Aim;
use super::dice::Dice;
use super::plan::{Goal, Knowledge, Plan};
use super::report::{Site, ValueKind};
use super::style::{Anchor, Key, Shape, Style, WHOLE_RANGE};

/// Tests that can be so large are worth having alone, however many there may be.
const LARGE_TEST: i128 = 1000;
/// With at most so many values in all, every test can have its greatest size.
const AFFORDABLE_VALUES: i128 = 1_000_000;
/// How far a count or a length in a tiny test may be above its least, at most.
const TINY: usize = 4;

/// What repeats the tests of one input.
#[derive(Clone, Copy)]
enum Tests {
    Counted(Key),
    UntilTheEnd(Key),
    UntilAnEnding,
}

impl Tests {
    fn key(self) -> Option<Key> {
        match self {
            Self::Counted(key) | Self::UntilTheEnd(key) => Some(key),
            Self::UntilAnEnding => None,
        }
    }
}

pub(super) struct Outline {
    pub(super) plan: Plan,
    /// The styles that say how many tests there are and how large, which a search is to leave alone.
    pub(super) held: BTreeMap<Key, Style>,
}

impl Knowledge {
    pub(super) fn has_tests(&self) -> bool {
        self.tests().is_some()
    }

    pub(super) fn outline(&self, aim: Aim, goal: Goal, dice: &mut Dice) -> Outline {
        let mut plan = self.fresh_plan(goal, dice);
        for (key, style) in &mut plan.styles {
            let site = &self.sites[key];
            if self.is_count(*key) {
                let has_any_magnitude = aim == Aim::Pattern(Pattern::Magnitudes) && goal.load != Load::Heavy;
                *style = Style::of_count(dice, if has_any_magnitude { Load::Light } else { goal.load });
            } else if goal.load == Load::Heavy {
                // What is not refilled takes every value, so that no kind of query is missing.
                let anchor = if site.kind == ValueKind::Decimal { Anchor::Zero } else { Anchor::High };
                *style = Style { shape: Shape::Uniform, anchor, width: WHOLE_RANGE, ..style.clone() };
            }
        }
        if goal.load == Load::Heavy {
            plan.rounds = Some(goal.size.into());
        }
        let mut held = BTreeMap::new();
        match self.tests() {
            Some(tests) if aim == Aim::ManyTests => {
                held = self.tiny_sizes(tests, &plan, dice);
                held.extend(tests.key().map(|key| (key, Style::of_count(dice, Load::Heavy))));
                plan.rounds = Some(goal.size.into());
            }
            Some(tests) if goal.load == Load::Heavy && self.is_one_worth_more(tests) => {
                let one = Style { limit: Some(1), ..Style::of_count(dice, Load::Heavy) };
                held.extend(tests.key().map(|key| (key, one)));
                plan.rounds = Some(1);
            }
            _ => {}
        }
        plan.styles.extend(held.clone());
        Outline { plan, held }
    }

    fn tests(&self) -> Option<Tests> {
        let first = self.sites.values().find(|site| site.last_read == 1 && self.is_count(site.key));
        let question = self.sites.values().find(|site| site.kind == ValueKind::Question);
        let candidates = [
            first.map(|site| Tests::Counted(site.key)),
            question.map(|site| Tests::UntilTheEnd(site.key)),
            self.loops.first().map(|_| Tests::UntilAnEnding),
        ];
        candidates.into_iter().flatten().find(|&tests| self.sizes_within(tests).next().is_some())
    }

    /// The counts of a test, and its texts whose length no count states.
    fn sizes_within(&self, tests: Tests) -> impl Iterator<Item = &Site> {
        let is_linked = |key: Key| {
            self.recipes.iter().any(|plan| plan.styles.get(&key).is_some_and(|style| style.link.is_some()))
        };
        self.sites.values().filter(move |site| {
            let is_size = self.is_count(site.key)
                || site.kind == ValueKind::Text && site.high > 1 && !is_linked(site.key);
            match tests {
                Tests::Counted(key) => is_size && self.counts[&key].contains(&site.key),
                Tests::UntilTheEnd(_) | Tests::UntilAnEnding => is_size && site.reads > 1,
            }
        })
    }

    fn is_one_worth_more(&self, tests: Tests) -> bool {
        let largest = self.sizes_within(tests).map(|site| site.high).max().unwrap_or(0);
        let Tests::Counted(key) = tests else { return largest >= LARGE_TEST };
        let most = self.sites[&key].high;
        largest >= most.min(LARGE_TEST) && largest.saturating_mul(most) > AFFORDABLE_VALUES
    }

    fn tiny_sizes(&self, tests: Tests, plan: &Plan, dice: &mut Dice) -> BTreeMap<Key, Style> {
        let above_least = dice.below(TINY) as u64;
        let tiny = |site: &Site| {
            let style = match plan.styles.get(&site.key) {
                Some(style) if site.kind == ValueKind::Text => {
                    Style { limit: Some(1 + above_least), ..style.clone() }
                }
                _ => Style::new(Shape::Uniform, Anchor::Low, above_least + u64::from(site.low < 1))
                    .seeded(dice),
            };
            (site.key, style)
        };
        self.sizes_within(tests).map(tiny).collect()
    }
}
