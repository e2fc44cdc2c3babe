//! Learns a validator by experiment: which integers are counts, how its loops end, and which plans it lets through.

use std::collections::{BTreeMap, BTreeSet};

use generator::{Load, Sizing};

use super::dice::Dice;
use super::forms::Literals;
use super::order::{Given, Loop, Order, Purpose, SiteOrder};
use super::plan::{Goal, Knowledge, Plan};
use super::report::{Ending, Report, Site, ValueKind};
use super::runs::Runs;
use super::search::{Found, Search, Stage, looping_site};
use super::style::{Anchor, Key, Shape, Style, WHOLE_RANGE};
use crate::model::error::Result;

/// Above 2^20, which is a common bound.
pub(super) const GREATEST_SIZE: u32 = 1 << 21;
/// For a repeat or a loop that the validator does not bound by a read.
pub(super) const UNBOUNDED_SIZE: u32 = 100;
/// What `banrye_pattern.h` gives as the bound of `+` and `*`.
pub(super) const UNBOUNDED_REPEAT: i128 = 1 << 31;

const PROBE_BYTES: u64 = 128 << 10;
/// The value of every other integer, while one is varied.
const PROBE_VALUE: u64 = 5;
/// How far above its least value an integer is tried.
const PROBE_RISES: [u64; 5] = [0, 1, 2, 3, 5];
/// An integer with at most so many values may be the type of a query, and must prove more to be a count.
const MOST_TYPES: i128 = 9;
/// Every one of them costs a run.
const MOST_ENDINGS: usize = 60;
/// A link is needed if the plan fails without it in most of so many tries.
const TRIES_WITHOUT_A_LINK: u64 = 6;

/// Each costs a search. Counts come early in an input.
const MOST_HIDDEN_COUNTS: usize = 6;
/// Above the least size. It leaves room for the highest of the rises.
const HELD_SIZE: u32 = 9;

/// The searches for recipes. The small ones are the likeliest to succeed, and the large ones find styles that last.
const LESSONS: [(u32, Stage); 9] = [
    (3, Stage::Final),
    (6, Stage::Final),
    (4, Stage::Final),
    (10, Stage::Final),
    (5, Stage::Final),
    (8, Stage::Final),
    (24, Stage::Rehearsal),
    (24, Stage::Rehearsal),
    (60, Stage::Rehearsal),
];

pub(super) fn study(runs: &mut Runs, source: &str) -> Result<Knowledge> {
    let knowledge = Knowledge { literals: Literals::of(source), ..Knowledge::default() };
    let mut study = Study { runs, knowledge, heeds_conditions: false };
    study.find_loops()?;
    let styles = BTreeMap::new();
    study.find_counts(&Base { shape: Shape::Greatest, value: PROBE_VALUE, seed: 0, styles: &styles })?;
    study.find_counts(&Base { shape: Shape::Greatest, value: 1, seed: 0, styles: &styles })?;
    // Other values take other branches.
    for seed in 1..=2 {
        study.find_counts(&Base { shape: Shape::Uniform, value: 2 * PROBE_VALUE, seed, styles: &styles })?;
    }
    study.learn_recipes()?;
    if study.heeds_conditions && study.find_hidden_counts()? {
        // They were found with the counts taken for values, and so with the least of them.
        study.knowledge.recipes.clear();
        study.learn_recipes()?;
    }
    study.find_bounds()?;
    Ok(study.knowledge)
}

impl Knowledge {
    pub(super) fn sizing(&self) -> Sizing {
        let counts = self.sites.values().filter(|site| self.is_count(site.key));
        let least = counts.map(|site| site.low).max().unwrap_or(1).clamp(1, GREATEST_SIZE.into());
        let of_loop = if self.loops.is_empty() { 1 } else { UNBOUNDED_SIZE.into() };
        let greatest = self.sites.values().map(|site| self.greatest_size(site)).fold(of_loop, i128::max);
        Sizing::new(least as u32, greatest.clamp(least, GREATEST_SIZE.into()) as u32)
    }

    fn greatest_size(&self, site: &Site) -> i128 {
        let is_linked =
            |recipe: &Plan| recipe.styles.get(&site.key).is_some_and(|style| style.link.is_some());
        match site.kind {
            ValueKind::Integer if self.is_count(site.key) => site.high,
            ValueKind::Integer | ValueKind::Decimal => 1,
            ValueKind::Text if site.high < UNBOUNDED_REPEAT => site.high,
            ValueKind::Text if self.recipes.iter().all(is_linked) => 1,
            ValueKind::Text | ValueKind::Question => UNBOUNDED_SIZE.into(),
        }
    }
}

/// How the sites draw in a probe, other than the one that is varied.
struct Base<'a> {
    shape: Shape,
    value: u64,
    seed: u64,
    /// Of the sites that need a recipe's style.
    styles: &'a BTreeMap<Key, Style>,
}

impl Base<'_> {
    fn order<'a>(&self, open_loop: Option<&'a Loop>) -> Order<'a> {
        let style = Style { seed: self.seed, ..Style::new(self.shape, Anchor::Zero, self.value) };
        let usual = SiteOrder { style, cap: Some(self.value), is_count: false };
        let own =
            |style: &Style| SiteOrder { style: style.clone(), cap: Some(2 * PROBE_VALUE), is_count: false };
        Order {
            open_loop: open_loop.map(|open| (open, 2)),
            sites: self.styles.iter().map(|(&key, style)| (key, own(style))).collect(),
            ..Order::new(Purpose::Probe, PROBE_BYTES, usual)
        }
    }
}

struct Study<'a, 'b> {
    runs: &'a mut Runs<'b>,
    knowledge: Knowledge,
    /// Once a probe has hung or crashed past a failed condition, the later ones stop there.
    heeds_conditions: bool,
}

impl Study<'_, '_> {
    fn run(&mut self, order: &Order) -> Result<Option<Report>> {
        let purpose = if self.heeds_conditions { Purpose::Draw } else { order.purpose };
        let report = self.runs.run(&Order { purpose, ..order.clone() })?;
        self.heeds_conditions |= report.is_none();
        if let Some(report) = &report {
            self.note_sites(report);
        }
        Ok(report)
    }

    fn note_sites(&mut self, report: &Report) {
        for site in &report.sites {
            let known = self.knowledge.sites.entry(site.key).or_insert_with(|| site.clone());
            known.low = known.low.min(site.low);
            known.high = known.high.max(site.high);
        }
    }

    fn find_loops(&mut self) -> Result<()> {
        let base = Base { shape: Shape::Greatest, value: PROBE_VALUE, seed: 0, styles: &BTreeMap::new() };
        let endless = self.run(&base.order(None))?.filter(|report| report.ending == Ending::TooLong);
        let Some(key) = endless.as_ref().and_then(looping_site).map(|site| site.key) else { return Ok(()) };
        for ending in self.knowledge.literals.endings().into_iter().take(MOST_ENDINGS) {
            let open = Loop { key, ending };
            if self.run(&base.order(Some(&open)))?.is_some_and(|report| report.ending == Ending::Finished) {
                self.knowledge.loops.push(open);
                break;
            }
        }
        Ok(())
    }

    /// Studies the integers that this base reaches, and that are not known yet.
    fn find_counts(&mut self, base: &Base) -> Result<()> {
        let open_loop = self.knowledge.loops.first().cloned();
        let order = base.order(open_loop.as_ref());
        let Some(report) = self.run(&order)? else { return Ok(()) };
        for site in report.sites.iter().filter(|site| site.kind == ValueKind::Integer) {
            if self.knowledge.is_count(site.key) || self.knowledge.values.contains(&site.key) {
                continue;
            }
            let mut reports = Vec::new();
            for rise in
                PROBE_RISES.into_iter().filter(|&rise| i128::from(rise) <= site.high - site.low.max(0))
            {
                let mut varied = order.clone();
                let style = Style::new(Shape::Greatest, Anchor::Zero, rise);
                varied.sites.insert(site.key, SiteOrder { style, cap: None, is_count: false });
                reports.extend(self.run(&varied)?);
            }
            if self.heeds_conditions {
                reports.retain(|report| report.ending == Ending::Finished);
            }
            match counted_sites(site, &reports) {
                Some(counted) => drop(self.knowledge.counts.insert(site.key, counted)),
                // A run that stopped early has not shown what the integer does.
                None if report.ending != Ending::Finished && site.high > MOST_TYPES => {}
                None => drop(self.knowledge.values.insert(site.key)),
            }
        }
        Ok(())
    }

    /// A probe that heeds conditions shows a count only with styles that meet them. So each integer that is not known
    /// for one is held high, while a search finds such styles. The result is whether any is a count.
    fn find_hidden_counts(&mut self) -> Result<bool> {
        let is_open = |site: &&Site| site.kind == ValueKind::Integer && !self.knowledge.is_count(site.key);
        let mut open: Vec<Site> = self.knowledge.sites.values().filter(is_open).cloned().collect();
        open.sort_by_key(|site| site.last_read);
        let known = self.knowledge.counts.len();
        for site in open.iter().take(MOST_HIDDEN_COUNTS) {
            if let Some(counted) = self.counted_when_held(site)? {
                self.knowledge.values.remove(&site.key);
                self.knowledge.counts.insert(site.key, counted);
            }
        }
        Ok(self.knowledge.counts.len() > known)
    }

    fn counted_when_held(&mut self, site: &Site) -> Result<Option<BTreeSet<Key>>> {
        let Some(start) = self.knowledge.recipes.last().cloned() else { return Ok(None) };
        let held = |rise: u64| Style::new(Shape::Greatest, Anchor::Zero, rise);
        let goal = Goal { size: self.knowledge.sizing().min + HELD_SIZE, load: Load::Heavy, caps_all: true };
        let mut search = Search::new(&self.knowledge, Dice::new(site.key));
        search.held.insert(site.key, held(PROBE_VALUE));
        let Some(Found { mut plan, .. }) = search.find(self.runs, goal, Stage::Rehearsal, Some(start))?
        else {
            return Ok(None);
        };
        let mut reports = Vec::new();
        for rise in PROBE_RISES.into_iter().filter(|&rise| i128::from(rise) <= site.high - site.low.max(0)) {
            plan.styles.insert(site.key, held(rise));
            reports.extend(self.runs.run(&self.knowledge.order(&plan, goal))?.filter(Report::is_valid));
        }
        reports.iter().for_each(|report| self.note_sites(report));
        Ok(counted_sites(site, &reports))
    }

    fn learn_recipes(&mut self) -> Result<()> {
        for (number, (size, stage)) in (0..).zip(LESSONS) {
            if stage == Stage::Final || !self.knowledge.recipes.is_empty() {
                self.learn_recipe(number, size, stage)?;
            }
        }
        Ok(())
    }

    fn learn_recipe(&mut self, number: u64, size: u32, stage: Stage) -> Result<()> {
        let size = size.saturating_add(self.knowledge.sizing().min - 1);
        // An integer that is the length of a text shows that only while it is small.
        let caps_all = stage == Stage::Final && number.is_multiple_of(2);
        let load = if stage == Stage::Final { Load::Free } else { Load::Heavy };
        let goal = Goal { size, load, caps_all };
        let mut search = Search::new(&self.knowledge, Dice::new(number));
        let Some(Found { mut plan, report, .. }) = search.find(self.runs, goal, stage, None)? else {
            return Ok(());
        };
        self.note_sites(&report);
        plan.given = Given::new();
        plan.styles.values_mut().for_each(|style| style.limit = None);
        if let Some(open) = plan.open_loop.as_ref().filter(|open| !self.knowledge.loops.contains(open)) {
            self.knowledge.loops.push(open.clone());
        }
        let mut styles = BTreeMap::new();
        if self.heeds_conditions {
            let lists =
                report.sites.iter().filter(|site| site.reads > 1 && !self.knowledge.is_count(site.key));
            styles.extend(lists.filter_map(|site| Some((site.key, plan.styles.get(&site.key)?.clone()))));
        }
        for site in report.sites.iter().filter(|site| site.kind == ValueKind::Text) {
            self.drop_needless_link(&mut plan, site.key, goal)?;
            let Some(style) = plan.styles.get(&site.key) else { continue };
            if let Some(link) = style.link {
                self.knowledge.values.remove(&link);
            }
            styles.insert(site.key, style.clone());
        }
        self.find_counts(&Base {
            shape: Shape::Greatest,
            value: PROBE_VALUE,
            seed: number,
            styles: &styles,
        })?;
        self.find_counts(&Base { shape: Shape::Uniform, value: PROBE_VALUE, seed: number, styles: &styles })?;
        self.knowledge.recipes.push(plan);
        Ok(())
    }

    /// A link that came by chance would make a count of a mere value. It is needless if a run gets as far without it.
    fn drop_needless_link(&mut self, plan: &mut Plan, key: Key, goal: Goal) -> Result<()> {
        let Some(style) = plan.styles.get(&key).filter(|style| style.link.is_some()) else { return Ok(()) };
        let mut trial = plan.clone();
        trial.styles.insert(key, Style { link: None, anchor: Anchor::Zero, ..style.clone() });
        let roomy = Goal { size: 2 * goal.size, ..goal };
        let mut successes = 0;
        for salt in 0..TRIES_WITHOUT_A_LINK {
            trial.salt = salt;
            let report = self.runs.run(&self.knowledge.order(&trial, roomy))?;
            successes += u64::from(report.is_some_and(|report| report.ending == Ending::Finished));
        }
        if 2 * successes >= TRIES_WITHOUT_A_LINK {
            plan.styles.entry(key).and_modify(|style| style.link = None);
        }
        Ok(())
    }

    /// The bound of one count may depend on another, so they are all tried at their greatest, for a few values.
    fn find_bounds(&mut self) -> Result<()> {
        let base = Base { shape: Shape::Greatest, value: PROBE_VALUE, seed: 0, styles: &BTreeMap::new() };
        let open_loop = self.knowledge.loops.first().cloned();
        let mut order = base.order(open_loop.as_ref());
        let style = Style::new(Shape::Greatest, Anchor::High, WHOLE_RANGE);
        let greatest = SiteOrder { style, cap: Some(GREATEST_SIZE.into()), is_count: false };
        order.sites.extend(self.knowledge.counts.keys().map(|&key| (key, greatest.clone())));
        self.run(&order).map(drop)
    }
}

/// The sites that read more as an integer rises through `reports`, if it is a count.
fn counted_sites(site: &Site, reports: &[Report]) -> Option<BTreeSet<Key>> {
    let rises = reports.windows(2).filter(|pair| pair[1].amount > pair[0].amount).count();
    let falls = reports.windows(2).filter(|pair| pair[1].amount < pair[0].amount).count();
    let is_count = if site.high - site.low < MOST_TYPES {
        rises >= 3 && rises + 1 == reports.len()
    } else {
        rises >= 2 && falls == 0
    };
    let (first, last) = reports.first().zip(reports.last())?;
    // A number of vertices may count no read, and only bound the ends of the edges.
    let has_risen = |list: &Site| first.site(list.key).is_some_and(|before| list.high > before.high);
    let is_list = |list: &Site| list.kind == ValueKind::Integer && list.reads > 1;
    let bounds_labels = (MOST_TYPES..=GREATEST_SIZE.into()).contains(&site.high)
        && last.sites.iter().any(|list| is_list(list) && has_risen(list));
    if !is_count && !bounds_labels {
        return None;
    }
    let has_grown = |site: &&Site| site.amount > first.site(site.key).map_or(0, |before| before.amount);
    Some(last.sites.iter().filter(has_grown).map(|site| site.key).collect())
}
