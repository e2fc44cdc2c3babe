//! Small valid inputs, kept value by value. They are where a draw starts if no style meets the conditions.

use std::collections::BTreeSet;

use generator::Load;
use serde::{Deserialize, Serialize};

use super::dice::Dice;
use super::growth::Growth;
use super::plan::{Goal, Knowledge, Plan};
use super::runs::Runs;
use super::search::{Found, Search};
use super::study::{GREATEST_SIZE, UNBOUNDED_SIZE};
use super::walk::Walk;
use crate::model::error::Result;

/// The sizes at which the search is sampled, above the least.
const SAMPLED_SIZES: [u32; 12] = [9, 5, 11, 2, 7, 11, 9, 3, 11, 7, 9, 11];
/// The search is narrow if it gives so many inputs again while it meets so many refusals. Without any, it has
/// only happened on the same small values.
const NARROW: [Tally; 2] = [Tally { repeats: 4, refusals: 7 }, Tally { repeats: 6, refusals: 2 }];
/// A search whose sizes differ by so much repeats only the smallest inputs, of which there are few.
const SPREAD_WHEN_NOT_STUCK: u32 = 4;
/// Each climb is from another draw, and the small sizes are the likeliest to succeed.
const CLIMBS: [u32; 4] = [0, 2, 0, 7];
/// The sizes of the walks that add specimens, above the least. Each goes on from the one before.
const WALKS: [u32; 16] = [1, 2, 2, 3, 4, 5, 7, 7, 9, 9, 11, 11, 15, 15, 23, 23];
const STEPS_OF_A_WALK: u32 = 48;
/// Each costs two large runs or more.
const MOST_BOUNDS_TRIED: usize = 4;

/// Of the sampled draws.
#[derive(Default)]
struct Tally {
    repeats: usize,
    refusals: usize,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Specimens {
    all: Vec<Specimen>,
    /// Whether the search gives the same few inputs again and again, and a walk finds others.
    pub(super) are_more_varied: bool,
    /// A bound on rounds or on a length that only a condition states, or 0.
    pub(super) stated_size: u32,
}

#[derive(Serialize, Deserialize)]
struct Specimen {
    /// Its greatest count or length.
    size: u32,
    /// It gives every value.
    plan: Plan,
}

impl Specimens {
    pub(super) fn collect(runs: &mut Runs, knowledge: &Knowledge) -> Result<Self> {
        let mut collection = Collection { knowledge, found: Vec::new(), texts: BTreeSet::new() };
        let is_narrow = collection.sample_search(runs)?;
        let searched = collection.texts.len();
        if searched == 0 {
            collection.climb(runs)?;
        }
        if searched == 0 || is_narrow {
            collection.wander(runs)?;
        }
        let are_more_varied = is_narrow && collection.texts.len() > searched + searched.min(WALKS.len() / 2);
        let stated_size = collection.stated_size(runs)?;
        let specimen = |found: &Found| Specimen { size: knowledge.size_of(found), plan: found.pinned() };
        Ok(Self { all: collection.found.iter().map(specimen).collect(), are_more_varied, stated_size })
    }

    pub(super) fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    /// One within the size, or else one of the smallest, whose size the format fixes.
    pub(super) fn pick(&self, size: u32, dice: &mut Dice) -> Option<&Plan> {
        let size = size.max(self.all.iter().map(|specimen| specimen.size).min()?);
        let fitting: Vec<&Specimen> = self.all.iter().filter(|specimen| specimen.size <= size).collect();
        // The later ones have had longer walks.
        let place = dice.below(fitting.len()).max(dice.below(fitting.len()));
        fitting.get(place).map(|specimen| &specimen.plan)
    }
}

struct Collection<'a> {
    knowledge: &'a Knowledge,
    found: Vec<Found>,
    texts: BTreeSet<Vec<u8>>,
}

impl Collection<'_> {
    /// Whether it is new. An input too long to list its values counts, but is not kept.
    fn add(&mut self, found: Found) -> bool {
        let is_new = self.texts.insert(found.report.text.clone());
        if is_new && !found.report.choices.is_empty() {
            self.found.push(found);
        }
        is_new
    }

    fn size(&self, above_least: u32) -> u32 {
        self.knowledge.sizing().min + above_least
    }

    /// Whether the search is narrow.
    fn sample_search(&mut self, runs: &mut Runs) -> Result<bool> {
        if self.knowledge.recipes.is_empty() {
            return Ok(false);
        }
        let mut tally = Tally::default();
        for (number, above_least) in (0..).zip(SAMPLED_SIZES) {
            let goal = Goal { size: self.size(above_least), load: Load::Free, caps_all: false };
            let mut search = Search::new(self.knowledge, Dice::new(number));
            if let Some(found) = search.draw(runs, goal, None)? {
                tally.repeats += usize::from(!self.add(found));
            }
            tally.refusals += usize::from(search.was_refused);
        }
        let repeats_itself =
            NARROW.iter().any(|least| tally.repeats >= least.repeats && tally.refusals >= least.refusals);
        let sizes = || self.found.iter().map(|found| self.knowledge.size_of(found));
        let spread = sizes().max().unwrap_or(0) - sizes().min().unwrap_or(0);
        Ok(repeats_itself && spread < SPREAD_WHEN_NOT_STUCK)
    }

    fn climb(&mut self, runs: &mut Runs) -> Result<()> {
        for (number, above_least) in (0..).zip(CLIMBS) {
            if let Some(found) =
                Walk::new(self.knowledge, self.size(above_least), Dice::new(number)).climb(runs)?
            {
                self.add(found);
                break;
            }
        }
        Ok(())
    }

    fn wander(&mut self, runs: &mut Runs) -> Result<()> {
        let smallest = self.found.iter().min_by_key(|found| self.knowledge.size_of(found));
        let Some(mut last) = smallest.cloned() else { return Ok(()) };
        for (number, above_least) in (0..).zip(WALKS) {
            // A text whose least length the format fixes needs room above that.
            let size = self.size(above_least).max(self.knowledge.size_of(&last) + u32::from(number % 2 == 1));
            last = Walk::new(self.knowledge, size, Dice::new(number)).wander(runs, last, STEPS_OF_A_WALK)?;
            self.add(last.clone());
        }
        Ok(())
    }

    /// A number of the source is a bound if something that no read bounds can reach it, and cannot go far beyond.
    fn stated_size(&self, runs: &mut Runs) -> Result<u32> {
        let Some(start) = self.found.iter().max_by_key(|found| found.report.amount) else { return Ok(0) };
        let sizes = self.knowledge.literals.numbers.iter().filter_map(|&number| u32::try_from(number).ok());
        let is_news =
            |&size: &u32| size > UNBOUNDED_SIZE.max(self.knowledge.sizing().max) && size <= GREATEST_SIZE;
        let bounds: Vec<u32> = sizes.filter(is_news).take(MOST_BOUNDS_TRIED).collect();
        Growth::new(self.knowledge, Dice::new(0)).stated_bound(runs, start, &bounds)
    }
}
