//! Chooses what one guess changes.

use std::collections::{BTreeMap, BTreeSet};

use super::model::{Model, Reaches};
use super::numbers::Window;
use super::shape::FieldId;
use crate::Load;
use crate::rng::Rng;

/// For each attempt, the chance in 100 that a field is drawn anew. After these, one field is edited.
const REDRAWN_PERCENT: [usize; 5] = [80, 60, 80, 35, 20];

/// From this attempt on, an input may be far smaller than its seed allows.
const SMALL_FROM_ATTEMPT: u32 = 2;

pub(super) struct Plan {
    /// The example that is changed.
    pub(super) source: usize,
    /// Whether the other examples go on where its values end. Otherwise its own start again.
    pub(super) joins_examples: bool,
    /// How many values are left out at the start of each list and table.
    pub(super) skipped: usize,
    pub(super) greatest_count: usize,
    /// For sizes, and for the lengths of words without a count.
    pub(super) resizes: BTreeMap<FieldId, Resize>,
    pub(super) redrawn: BTreeSet<FieldId>,
    /// These get a few small changes.
    pub(super) edited: BTreeSet<FieldId>,
    /// Where all fields draw their numbers from. Otherwise each chooses for itself.
    pub(super) window: Option<Window>,
    /// Whether what holds in all tests, but was not asked of the validator, is kept.
    pub(super) is_cautious: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Resize {
    By(isize),
    To(usize),
    /// Drawn for each of its values.
    Within(usize, usize),
}

#[derive(Clone, Copy)]
enum Sizes {
    Kept,
    /// All by the same amount, which keeps their differences.
    Shifted,
    Equal,
    Greatest,
    /// Few values break few rules.
    Least,
    Independent,
}

impl Plan {
    pub(super) fn unchanged(source: usize) -> Self {
        Self {
            source,
            joins_examples: false,
            skipped: 0,
            greatest_count: usize::MAX,
            resizes: BTreeMap::new(),
            redrawn: BTreeSet::new(),
            edited: BTreeSet::new(),
            window: None,
            is_cautious: true,
        }
    }
}

pub(super) fn draw(
    model: &Model,
    reaches: &Reaches,
    size: usize,
    load: Load,
    attempt: u32,
    rng: &mut Rng,
) -> Plan {
    let redrawn_percent = REDRAWN_PERCENT.get(attempt as usize).copied();
    // Some first attempts stay near a test too, since a test holds what random values lack.
    let is_near = redrawn_percent.is_none() || rng.one_in(6);
    let mut plan = Plan {
        joins_examples: !is_near && rng.one_in(2),
        skipped: if is_near || !rng.one_in(4) { 0 } else { rng.skewed(1, size) },
        greatest_count: size,
        window: rng.one_in(2).then(|| Window::draw(size, rng)),
        is_cautious: !attempt.is_multiple_of(2) || rng.one_in(3),
        ..Plan::unchanged(rng.below(model.examples.len()))
    };
    let values: Vec<FieldId> =
        model.fields.keys().copied().filter(|id| !model.sizes.contains_key(id)).collect();
    for &id in &values {
        if !is_near && rng.below(100) < redrawn_percent.unwrap_or(0) {
            plan.redrawn.insert(id);
        } else if rng.one_in(2 + attempt as usize) {
            plan.edited.insert(id);
        }
    }
    if plan.redrawn.is_empty() && !values.is_empty() {
        plan.edited.insert(rng.pick(&values));
    }
    let sizes = match load {
        _ if is_near => rng.pick(&[Sizes::Kept, Sizes::Kept, Sizes::Shifted]),
        _ if attempt >= SMALL_FROM_ATTEMPT && rng.one_in(2) => Sizes::Least,
        Load::Heavy if attempt == 0 => Sizes::Greatest,
        _ => {
            rng.weighted(&[(Sizes::Independent, 6), (Sizes::Shifted, 2), (Sizes::Equal, 1), (Sizes::Kept, 1)])
        }
    };
    choose_sizes(&mut plan, model, reaches, sizes, rng);
    choose_word_lengths(&mut plan, model, reaches, rng);
    plan
}

fn choose_sizes(plan: &mut Plan, model: &Model, reaches: &Reaches, sizes: Sizes, rng: &mut Rng) {
    let size = plan.greatest_count;
    // A size may reach further than its probes showed, where they broke some other rule.
    let dares = !plan.is_cautious && rng.one_in(4);
    let most = |id: &FieldId| if dares { size.min(2 * reaches[id] + 1) } else { size.min(reaches[id]) };
    let greatest = model.sizes.keys().map(most).max().unwrap_or(size);
    let common = rng.between(greatest.div_ceil(2), greatest);
    let own_greatest =
        model.sizes.values().flat_map(|own| &own.seen[plan.source]).copied().max().unwrap_or(0);
    for (id, own) in &model.sizes {
        let (least, most) = (own.least.min(most(id)), most(id));
        let is_fixed = !own.is_confirmed && plan.is_cautious;
        let resize = match sizes {
            Sizes::Kept => continue,
            _ if is_fixed || (model.is_free_list(*id) && model.sizes.len() > 1 && rng.one_in(2)) => continue,
            Sizes::Shifted => Resize::By(common as isize - own_greatest as isize),
            Sizes::Equal => Resize::Within(common.clamp(least, most), common.clamp(least, most)),
            Sizes::Greatest => Resize::Within(most, most),
            Sizes::Least => Resize::Within(least.max(1).min(most), most.min(least + 3)),
            Sizes::Independent if rng.one_in(2) => Resize::Within(least.max(most / 2), most),
            Sizes::Independent => Resize::Within(least, most),
        };
        plan.resizes.insert(*id, resize);
    }
}

fn choose_word_lengths(plan: &mut Plan, model: &Model, reaches: &Reaches, rng: &mut Rng) {
    for (&id, &reach) in reaches.iter().filter(|(id, _)| !model.sizes.contains_key(id)) {
        let is_many = model.fields[&id].place.is_many;
        if plan.redrawn.contains(&id) && !rng.one_in(if is_many { 2 } else { 8 }) {
            let dared = if plan.is_cautious || rng.one_in(2) { reach } else { 2 * reach };
            let most = dared.min(plan.greatest_count).max(1);
            let resize = if is_many {
                Resize::Within(1, rng.skewed(1, most))
            } else {
                Resize::Within(rng.pick(&[1, most.div_ceil(2), most]), most)
            };
            plan.resizes.insert(id, resize);
        }
    }
}
