//! Which case comes when. It follows from the run seed, the case's number, the problem and the plan's bounds.
//!
//! `tiers` says what kind of case each number is, and `sizes` draws its size and load. No seed comes twice,
//! because each case's number gives another N.

mod rotation;
mod sizes;
#[cfg(test)]
mod tests;
mod tiers;

use generator::{CaseSeed, Family, Inputs, Kind, Load, Measure, Sizing};
pub(super) use rotation::Rotation;
use tiers::{Pace, Slot, Tier};

use super::cost::Lane;
use super::{CampaignError, Plan};
use crate::judge::Target;
use crate::model::error::{Result, unknown};
use crate::model::mix::{generator_seed, mix};
use crate::problem::{Derived, HashTables, Problem};
use crate::run::{Mode, Solver, Worker};

/// Raise this with any change that gives a run seed other cases, so that no journal is continued across it.
const REVISION: u32 = 3;

/// The latest revision that changed the cases of these problems. A run that no later one touches can be continued.
pub(super) fn revision_for(targets: &[Target]) -> u32 {
    let revision = |Target { problem, .. }: &Target| match problem.generating_description() {
        _ if !problem.derived.is_empty() => REVISION,
        Some(inputs) if inputs.sizing().light_is_cheap => 1,
        Some(_) => REVISION,
        None if problem.generators.is_empty() => 1,
        None => 2,
    };
    targets.iter().map(revision).max().unwrap_or(1)
}

/// Up to this size no tier is much dearer than another.
const CHEAP_UP_TO_SIZE: u32 = 100;
/// A run's first N is below this, which keeps seeds short to type.
const FIRST_SERIALS: u64 = 1 << 27;
/// The first family of each tier is one of this many turns, which is more than any problem has families.
const FIRST_TURNS: u64 = 1024;
/// One cheap case in this many is the one with the highest score of several contenders.
const CONTEST_ONE_IN: u64 = 4;
const CONTENDERS: u64 = 4;
/// Contenders' serial numbers lie this far apart, which is more than any run has cases.
const CONTENDER_STRIDE: u64 = 1 << 34;
/// A bare number stands for a case of one of these sizes.
const BARE_SEED_SIZES: std::ops::Range<u32> = 3..13;

pub(super) struct Schedule {
    pub(super) target: usize,
    source: Source,
    pub(super) families: Vec<Family>,
    /// The places in `families` of those that take a size, and of those among them that keep to a load.
    sized: Vec<usize>,
    shaped: Vec<usize>,
    /// Those of `sized` that are worth a small case. An attack needs room.
    unarmed: Vec<usize>,
    /// `sized` again. A short run may have time for only the first few cases of full size.
    attacks_first: Vec<usize>,
    listing: Option<Listing>,
    sizing: Sizing,
    /// `--family uniform --max-size N` stays at N.
    has_fixed_size: bool,
    run_seed: u64,
    hash_tables: HashTables,
}

#[derive(Clone, Copy, PartialEq)]
enum Source {
    Description,
    Generators,
    Derived,
}

/// The family that lists every input.
#[derive(Clone, Copy)]
struct Listing {
    family: usize,
    /// The least SIZE that has them all.
    size: u32,
    count: u64,
}

/// What a case will be, before it is generated.
#[derive(Clone, Copy)]
pub(super) struct Turn {
    /// Its place in the schedule's families.
    pub(super) family: usize,
    pub(super) lane: Lane,
    tier: Tier,
    /// Its place among the inputs that are listed, if it is one of them.
    listed: Option<u64>,
    number: u64,
}

pub(super) struct Generated {
    pub(super) seed: CaseSeed,
    pub(super) input: Vec<u8>,
    /// Where making the input has told it.
    pub(super) measure: Option<Measure>,
}

/// A schedule for each source of cases that has the plan's family. There is none for a problem that has only tests.
pub(super) fn for_targets(targets: &[Target], plan: &Plan) -> Result<Vec<Schedule>> {
    let mut schedules = Vec::new();
    for (place, Target { problem, judges, .. }) in targets.iter().enumerate() {
        if problem.tests.is_empty() {
            families_of(problem)?;
        }
        let hash_tables = HashTables::of(judges.iter().map(|judge| judge.solution.as_ref()));
        schedules.push(Schedule { hash_tables, ..Schedule::new(place, problem, plan)? });
        schedules.extend(
            problem
                .derived
                .iter()
                .filter_map(|derived| Schedule::derived(place, problem, derived.as_ref(), plan)),
        );
    }
    schedules.retain(|schedule| !schedule.families.is_empty());
    if let Some(name) = &plan.family
        && schedules.is_empty()
    {
        let families = targets.iter().flat_map(|target| target.problem.all_families());
        let names: std::collections::BTreeSet<String> = families.map(|family| family.name).collect();
        return Err(unknown("family", name, names));
    }
    Ok(schedules)
}

/// The problem's own families, or the derived ones if it has none.
fn families_of(problem: &Problem) -> Result<Vec<Family>> {
    let families =
        [problem.families(), problem.all_families()].into_iter().find(|families| !families.is_empty());
    Ok(families.ok_or_else(|| CampaignError::nothing_generates(problem))?)
}

/// A case seed, or a bare number, which stands for a small case of any family.
pub(crate) fn resolve_seed(problem: &Problem, word: &str) -> Result<CaseSeed> {
    let mut families = families_of(problem)?;
    let Ok(n) = word.parse::<u64>() else { return Ok(word.parse().map_err(CampaignError::BadSeed)?) };
    // Released bare numbers count among the families that are not aimed.
    families.retain(|family| family.kind != Kind::Exhaustive && !family.is_aimed);
    let family = families.swap_remove(mix(n, 1) as usize % families.len()).name;
    let size = BARE_SEED_SIZES.start + mix(n, 2) as u32 % BARE_SEED_SIZES.len() as u32;
    let sizing = problem
        .derived_with(&family)
        .map_or(problem.sizing(None), |derived| problem.derived_sizing(derived, None));
    Ok(CaseSeed { family, size: size.min(sizing.max).max(sizing.min), n })
}

/// All of `places`, if each is an attack.
fn unarmed(families: &[Family], places: &[usize]) -> Vec<usize> {
    let unarmed: Vec<usize> =
        places.iter().copied().filter(|&place| families[place].attack.is_none()).collect();
    if unarmed.is_empty() { places.to_vec() } else { unarmed }
}

/// One plain family leads, so that a fault which any large input shows is not put down to an attack.
fn attacks_first(families: &[Family], places: &[usize]) -> Vec<usize> {
    let is_plain = |&place: &usize| families[place].kind == Kind::Shaped && families[place].attack.is_none();
    let leader = places.iter().copied().find(is_plain);
    let mut places = places.to_vec();
    places.sort_by_key(|&place| (Some(place) != leader, families[place].attack.is_none()));
    places
}

impl Listing {
    fn new(family: usize, inputs: &dyn Inputs, sizing: Sizing) -> Self {
        let count = inputs.exhaustive_count(sizing.max);
        let size = (sizing.min..sizing.max).find(|&size| inputs.exhaustive_count(size) == count);
        Self { family, size: size.unwrap_or(sizing.max), count }
    }
}

impl Schedule {
    fn new(target: usize, problem: &Problem, plan: &Plan) -> Result<Self> {
        let mut families = problem.families();
        families.retain(|family| plan.allows_family(&family.name));
        let sizing = problem.sizing(plan.max_size);
        if sizing.max < sizing.min {
            let Sizing { min, max, .. } = sizing;
            return Err(CampaignError::MaxSizeTooSmall { problem: problem.name.clone(), min, max }.into());
        }
        let places = |kinds: &[Kind]| -> Vec<usize> {
            (0..families.len()).filter(|&place| kinds.contains(&families[place].kind)).collect()
        };
        let sized = places(&[Kind::Shaped, Kind::Uniform]);
        let shaped = places(&[Kind::Shaped]);
        let exhaustive = places(&[Kind::Exhaustive]).first().copied();
        let listing = exhaustive
            .zip(problem.generating_description())
            .map(|(family, inputs)| Listing::new(family, inputs, sizing));
        let has_fixed_size = plan.family.is_some() && plan.max_size.is_some() && shaped.is_empty();
        let source =
            if problem.generating_description().is_some() { Source::Description } else { Source::Generators };
        Ok(Self {
            target,
            source,
            unarmed: unarmed(&families, &sized),
            attacks_first: attacks_first(&families, &sized),
            families,
            sized,
            shaped,
            listing,
            sizing,
            has_fixed_size,
            run_seed: plan.seed.value(),
            hash_tables: HashTables::of([]),
        })
    }

    /// Nothing, if the user's bound leaves the source no size.
    fn derived(target: usize, problem: &Problem, derived: &dyn Derived, plan: &Plan) -> Option<Self> {
        let mut families = derived.families();
        families.retain(|family| plan.allows_family(&family.name));
        let places: Vec<usize> = (0..families.len()).collect();
        let mut sizing = problem.derived_sizing(derived, plan.max_size);
        // A derived source may not know that the problem has no large inputs.
        sizing.max = sizing.max.min(problem.full_size().map_or(u32::MAX, |size| size.max(CHEAP_UP_TO_SIZE)));
        (sizing.min <= sizing.max).then(|| Self {
            hash_tables: HashTables::of([]),
            target,
            source: Source::Derived,
            unarmed: unarmed(&families, &places),
            attacks_first: attacks_first(&families, &places),
            families,
            sized: places.clone(),
            shaped: places,
            listing: None,
            sizing,
            has_fixed_size: false,
            run_seed: plan.seed.value(),
        })
    }

    /// Whether only a validator vouches for its cases.
    pub(super) fn is_derived(&self) -> bool {
        self.source == Source::Derived
    }

    /// Whether its cases are a description's, which can change them and keep them valid.
    pub(super) fn is_described(&self) -> bool {
        self.source == Source::Description
    }

    pub(super) fn least_size(&self) -> u32 {
        self.sizing.min
    }

    pub(super) fn greatest_size(&self) -> u32 {
        self.sizing.max
    }

    /// How many cases there are, if only the listing is left.
    pub(super) fn length(&self) -> Option<u64> {
        if self.sized.is_empty() { self.listing.map(|listing| listing.count) } else { None }
    }

    /// The round in which a family has its first large case, if it has any. Attacks come before the others.
    pub(super) fn first_round(&self, family: usize) -> Option<u64> {
        let is_urgent = self.families[family].attack.is_some() || self.attacks_first.first() == Some(&family);
        let waits = self.unarmed.len() < self.sized.len() && !is_urgent;
        self.has_full_size(family).then_some(waits.into())
    }

    /// Whether this family has cases of full size, and those are dearer than others.
    pub(super) fn has_full_size(&self, family: usize) -> bool {
        self.has_lanes() && self.sized.contains(&family)
    }

    fn has_lanes(&self) -> bool {
        self.sizing.max > CHEAP_UP_TO_SIZE && !self.has_fixed_size
    }

    fn pace(&self) -> &'static Pace {
        if self.sizing.light_is_cheap || self.source == Source::Generators {
            &tiers::SPARING
        } else {
            &tiers::AMPLE
        }
    }

    /// Of the case with this number, from 0.
    pub(super) fn turn(&self, number: u64) -> Turn {
        let only_lists = self.sized.is_empty();
        let Slot { mut tier, turn } = if only_lists {
            Slot { tier: Tier::Listed, turn: number }
        } else {
            Slot::of(number, self.pace())
        };
        if let Some(listing) = self.listing
            && tier == Tier::Listed
            && (turn < listing.count || only_lists)
        {
            return Turn { family: listing.family, lane: Lane::Small, tier, listed: Some(turn), number };
        }
        if tier == Tier::Light && (!self.sizing.light_is_cheap || self.shaped.is_empty()) {
            tier = Tier::Small;
        }
        let lane = match tier {
            Tier::Middle if self.has_lanes() => Lane::Middle,
            Tier::Large if self.has_lanes() => Lane::Large,
            Tier::Full if self.has_lanes() => Lane::Full,
            _ => Lane::Small,
        };
        Turn { family: self.family_for(tier, turn), lane, tier, listed: None, number }
    }

    /// A description's input is yet to be shown to the validators.
    pub(super) fn generate(&self, problem: &Problem, worker: &mut Worker, turn: Turn) -> Result<Generated> {
        let Turn { family, tier, listed, number, .. } = turn;
        if let Some((listing, place)) = self.listing.zip(listed) {
            return self.make(problem, worker, family, listing.size, place);
        }
        let (size, load) = self.size_and_load(tier, number);
        let serial = mix(self.run_seed, 0) % FIRST_SERIALS + number;
        if self.source == Source::Generators {
            return self.make(problem, worker, family, size, generator_seed(serial));
        }
        if self.families[family].kind != Kind::Shaped {
            return self.make(problem, worker, family, size, serial);
        }
        let contender = |worker: &mut Worker, place: u64| {
            self.make(problem, worker, family, size, load.stamp(serial + place * CONTENDER_STRIDE))
        };
        match &problem.abilities.score {
            Some(score) if tier.is_cheap() && mix(number, self.run_seed).is_multiple_of(CONTEST_ONE_IN) => {
                let winner = highest_scoring(score, worker, contender)?;
                worker.begin_case(&problem.name, &winner.seed);
                Ok(winner)
            }
            _ => contender(worker, 0),
        }
    }

    /// Families take turns within a tier, so each reaches every size.
    fn family_for(&self, tier: Tier, turn: u64) -> usize {
        let choices: &[usize] = match tier {
            Tier::Light => &self.shaped,
            // A source's first family is its plainest, and for a derived one the rest are only variants of that.
            Tier::Small if self.source == Source::Derived && mix(self.run_seed, turn).is_multiple_of(2) => {
                &self.unarmed[..1]
            }
            Tier::Listed | Tier::Small | Tier::Medium => &self.unarmed,
            Tier::Middle | Tier::Large | Tier::Full => &self.sized,
        };
        if tier == Tier::Full && self.unarmed.len() < self.sized.len() {
            return self.attacks_first[(turn % self.attacks_first.len() as u64) as usize];
        }
        let first_turn = mix(self.run_seed, tier as u64) % FIRST_TURNS;
        choices[((first_turn + turn) % choices.len() as u64) as usize]
    }

    fn size_and_load(&self, tier: Tier, number: u64) -> (u32, Load) {
        let Sizing { min, max, .. } = self.sizing;
        let (size, load) = sizes::draw(self.run_seed, number, tier, max, self.pace());
        (if self.has_fixed_size { max } else { size.clamp(min, max) }, load)
    }

    fn make(
        &self,
        problem: &Problem,
        worker: &mut Worker,
        family: usize,
        size: u32,
        n: u64,
    ) -> Result<Generated> {
        let seed = CaseSeed { family: self.families[family].name.clone(), size, n };
        let seed = self.hash_tables.aim(problem, worker, seed);
        worker.begin_case(&problem.name, &seed);
        let made = match self.source {
            Source::Description => problem.draw(&seed).map(|(input, measure)| (input, Some(measure))),
            Source::Generators | Source::Derived => {
                problem.generate(worker, &seed, Mode::Warm).map(|input| (input, None))
            }
        };
        let (input, measure) = made.map_err(|error| error.on_seed(&seed))?;
        Ok(Generated { seed, input, measure })
    }

    /// What a user's generator gives for the case's seed in a new process, if its warm runner has made that differ.
    pub(super) fn corrected(
        &self,
        problem: &Problem,
        worker: &mut Worker,
        case: &Generated,
    ) -> Result<Option<Generated>> {
        if self.source != Source::Generators {
            return Ok(None);
        }
        let mut exact = || problem.try_generate(worker, &case.seed, Mode::Cold);
        let Some(input) = exact()?.filter(|input| *input != case.input) else { return Ok(None) };
        // Of a generator that does not repeat itself, one input is as good as another.
        let repeats_itself = exact()?.as_ref() == Some(&input);
        Ok(repeats_itself.then(|| Generated { seed: case.seed.clone(), input, measure: None }))
    }
}

/// The first of the contenders with the highest score. One that cannot even be scored is the most interesting.
fn highest_scoring(
    scorer: &Solver,
    worker: &mut Worker,
    contender: impl Fn(&mut Worker, u64) -> Result<Generated>,
) -> Result<Generated> {
    let score = |worker: &mut Worker, case: &Generated| -> Result<u64> {
        let outcome = scorer.run(worker, scorer.job(&case.input, Mode::Cold))?;
        Ok(String::from_utf8_lossy(&outcome.stdout).trim().parse().unwrap_or(u64::MAX))
    };
    let mut best = contender(worker, 0)?;
    let mut highest = score(worker, &best)?;
    for place in 1..CONTENDERS {
        let other = contender(worker, place)?;
        let other_score = score(worker, &other)?;
        if other_score > highest {
            best = other;
            highest = other_score;
        }
    }
    Ok(best)
}
