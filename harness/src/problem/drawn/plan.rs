//! A plan says how every site draws. What is known of a validator gives the first plan, and turns any into an order.

use std::collections::{BTreeMap, BTreeSet};

use generator::Load;
use serde::{Deserialize, Serialize};

use super::dice::Dice;
use super::forms::Literals;
use super::order::{Given, Loop, Order, Purpose, SiteOrder};
use super::report::{Site, ValueKind};
use super::style::{Anchor, Key, Shape, Style, WHOLE_RANGE};
use crate::model::limits::MB;
use crate::model::mix::mix;

/// Few judges have larger inputs.
pub(super) const MOST_BYTES: u64 = 32 * MB;
/// For a format of a fixed size, whatever the seed's SIZE.
const LEAST_BYTES: u64 = MB / 4;
/// With its separator.
const BYTES_OF_A_VALUE: u64 = 32;
/// In a longer input, values are not drawn again one by one.
const MOST_CHOICES: usize = 2000;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Plan {
    pub(super) styles: BTreeMap<Key, Style>,
    pub(super) given: Given,
    pub(super) salt: u64,
    pub(super) open_loop: Option<Loop>,
    /// Of the loop, unless the style of its first site is to choose them.
    pub(super) rounds: Option<u64>,
}

/// What a search is to find.
#[derive(Clone, Copy)]
pub(super) struct Goal {
    pub(super) size: u32,
    pub(super) load: Load,
    /// Whether every integer is kept as small as a count.
    pub(super) caps_all: bool,
}

/// What the study of a validator has found.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Knowledge {
    pub(super) literals: Literals,
    /// With the widest range that each has had.
    pub(super) sites: BTreeMap<Key, Site>,
    /// Each count, with the sites that read more when it rises.
    pub(super) counts: BTreeMap<Key, BTreeSet<Key>>,
    /// The integers that are known to count nothing.
    pub(super) values: BTreeSet<Key>,
    pub(super) loops: Vec<Loop>,
    /// Plans that have given a valid input.
    pub(super) recipes: Vec<Plan>,
}

impl Knowledge {
    pub(super) fn is_count(&self, key: Key) -> bool {
        self.counts.contains_key(&key)
    }

    pub(super) fn is_counted(&self, key: Key) -> bool {
        self.counts.values().any(|counted| counted.contains(&key))
    }

    /// Whether a seed's SIZE bounds it. An integer that was never studied may be a count.
    pub(super) fn is_capped(&self, site: &Site) -> bool {
        site.kind != ValueKind::Decimal && !self.values.contains(&site.key)
    }

    pub(super) fn fresh_plan(&self, goal: Goal, dice: &mut Dice) -> Plan {
        let recipe = dice.pick(&self.recipes);
        // Values that are compared with each other need the same magnitude.
        let common = dice.one_in(2).then(|| Style::of_value(dice, goal.size));
        let mut styles = BTreeMap::new();
        for (&key, site) in &self.sites {
            let mut style = match site.kind {
                ValueKind::Text | ValueKind::Question => Style::of_text(dice, goal.load),
                _ if self.is_count(key) => self.count_style(key, goal.load, dice),
                _ => Style::of_value(dice, goal.size),
            };
            if let Some(common) = common.as_ref().filter(|_| !self.is_capped(site)) {
                style.anchor = common.anchor;
                style.width = common.width;
            }
            if let Some(known) = recipe.and_then(|recipe| recipe.styles.get(&key))
                && site.kind == ValueKind::Text
            {
                style.form.clone_from(&known.form);
                style.link = known.link;
            }
            styles.insert(key, style);
        }
        Plan {
            styles,
            given: Given::new(),
            salt: dice.word(),
            open_loop: dice.pick(&self.loops).cloned(),
            rounds: None,
        }
    }

    /// Whether it is the first value of the input, and counts rounds that have counts of their own.
    pub(super) fn counts_tests(&self, key: Key) -> bool {
        let holds_counts =
            self.counts.get(&key).is_some_and(|read| read.iter().any(|&inner| self.is_count(inner)));
        holds_counts && self.sites.get(&key).is_some_and(|site| site.last_read == 1)
    }

    /// A count of tests is often 1, which leaves a bound on their sum to one test.
    fn count_style(&self, key: Key, load: Load, dice: &mut Dice) -> Style {
        if self.counts_tests(key) && dice.one_in(2) {
            return Style::new(Shape::Greatest, Anchor::Low, u64::from(self.sites[&key].low < 1));
        }
        Style::of_count(dice, load)
    }

    pub(super) fn order<'a>(&self, plan: &'a Plan, goal: Goal) -> Order<'a> {
        let size = u64::from(goal.size);
        let site_order = |key: Key, style: &Style| {
            let is_capped = goal.caps_all || self.sites.get(&key).is_none_or(|site| self.is_capped(site));
            let cap = is_capped.then(|| style.limit.unwrap_or(size).min(size));
            SiteOrder { style: style.clone(), cap, is_count: self.is_count(key) }
        };
        // A count of tests, and two counts in each.
        let most_bytes =
            size.saturating_pow(3).saturating_mul(BYTES_OF_A_VALUE).clamp(LEAST_BYTES, MOST_BYTES);
        let usual = Style { seed: plan.salt, ..Style::new(Shape::Uniform, Anchor::Zero, WHOLE_RANGE) };
        let usual = SiteOrder { style: usual, cap: Some(size), is_count: false };
        Order {
            most_choices: MOST_CHOICES,
            salt: plan.salt,
            open_loop: plan.open_loop.as_ref().map(|open| (open, rounds(plan, open, size))),
            sites: plan.styles.iter().map(|(&key, style)| (key, site_order(key, style))).collect(),
            given: Some(&plan.given),
            ..Order::new(Purpose::Draw, most_bytes, usual)
        }
    }
}

/// Half of all plans have one round, as for a count of tests. A new style for its first site changes the number.
fn rounds(plan: &Plan, open: &Loop, size: u64) -> u64 {
    let mut dice = Dice::new(mix(plan.styles.get(&open.key).map_or(0, |style| style.seed), open.key));
    let some = dice.scattered(size);
    plan.rounds.unwrap_or(dice.weighted(&[(1, 2), (some, 2), (size, 1)]))
}
