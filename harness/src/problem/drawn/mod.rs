//! A testlib validator, run backwards: it draws inputs, and tells which values an input is made of.
//!
//! The validator is built against the headers in `assets/backwards`. One run of it follows an `order` and gives a
//! `report`. `study` learns the validator once, and `search` changes a `plan` until a run meets every condition.
//! Where no style does, a `walk` makes `edits` to the values of `specimens`, and `growth` brings them to size. `draw`
//! chooses between the two ways. The other `families` each have an `aim`: they draw an input from an `outline`, and
//! `refill` its `parts`.

mod aim;
mod dice;
mod draw;
mod edits;
mod families;
mod forms;
mod growth;
mod order;
mod outline;
mod parts;
mod plan;
mod refill;
mod report;
mod runs;
mod search;
mod specimens;
mod study;
mod style;
mod walk;

use std::collections::BTreeSet;
use std::sync::Arc;

pub(crate) use draw::Learned;
use generator::{CaseSeed, Clues, Family, Keys, Kind, Sizing};
pub(crate) use report::{Choice, ValueKind};
pub(crate) use style::Key;

use self::aim::Aim;
use self::order::{Given, Order, Purpose, SiteOrder};
use self::plan::MOST_BYTES;
use self::report::Ending;
use self::runs::{Runs, TooSlow};
use self::style::{Anchor, Shape, Style};
use super::{Derived, Unmet};
use crate::model::digest;
use crate::model::error::{AnyError, Result};
use crate::run::{Solver, Worker};

/// Rises with every change of this module that gives a seed another input, or a study another result.
const REVISION: &str = "2";
/// An input with more values is left to the plain cuts, until it is smaller.
const MOST_RECORDED_CHOICES: usize = 400_000;
/// An edited input may be longer than its original, by values that replace missing ones.
const ROOM_FOR_AN_EDIT: u64 = 4096;

pub(crate) struct Backwards {
    solver: Arc<Solver>,
    arguments: Vec<String>,
    identity: String,
    learned: Learned,
    clues: Clues,
    /// The families that can apply to this validator.
    aimed: Vec<(Aim, Family)>,
}

impl Backwards {
    pub(crate) const FAMILY: &str = "drawn";

    /// Changes whenever a seed would give another input. `program` stands for the validator and the headers.
    pub(crate) fn identity_of(program: &str, arguments: &[String]) -> String {
        digest::of_parts([REVISION, program].into_iter().chain(arguments.iter().map(String::as_str)))
    }

    /// `source` is the validator's text.
    pub(crate) fn study(solver: &Solver, arguments: &[String], source: &str) -> Result<Learned> {
        Learned::study(&mut Runs::new(solver, arguments, &mut Worker::default()), source)
    }

    pub(crate) fn new(
        solver: Arc<Solver>,
        arguments: Vec<String>,
        identity: String,
        learned: Learned,
    ) -> Self {
        let clues = learned.knowledge.literals.clues();
        let all = Aim::all().map(|aim| (aim, aim.family()));
        let aimed = all.filter(|(_, family)| learned.fits.contains_key(&family.name)).collect();
        Self { solver, arguments, identity, learned, clues, aimed }
    }

    /// Its families then use these words and numbers before the validator's own. `hash` stands for them.
    pub(crate) fn add_clues(&mut self, clues: &Clues, hash: Option<&str>) {
        self.clues = clues.clone().and(std::mem::take(&mut self.clues));
        self.identity = digest::of_parts([self.identity.as_str()].into_iter().chain(hash));
    }

    /// The room for keys in a seed's input, if its family is one of these and refills a list.
    pub(crate) fn keys(&self, seed: &CaseSeed) -> Option<Keys> {
        let list = self.learned.fits.get(&seed.family)?.first()?.keys().pop()?;
        let site = self.learned.knowledge.sites.get(&list)?;
        Some(Keys { count: seed.size as usize, width: u64::try_from(site.high - site.low.max(0)).ok()? })
    }

    /// Whether any draw has met the validator's conditions.
    pub(crate) fn can_draw(&self) -> bool {
        self.learned.can_draw()
    }

    /// If the site reads a count, the sites that read more when it rises.
    pub(crate) fn counted_by(&self, key: Key) -> Option<&BTreeSet<Key>> {
        self.learned.knowledge.counts.get(&key)
    }

    /// The values of a valid input, in order. It is empty where they cannot be had.
    pub(crate) fn record(&self, worker: &mut Worker, input: &[u8]) -> Result<Vec<Choice>> {
        if input.len() as u64 > MOST_BYTES {
            return Ok(Vec::new());
        }
        let order =
            Order { input, most_choices: MOST_RECORDED_CHOICES, ..plain(Purpose::Record, MOST_BYTES) };
        let report = unless_too_slow(self.runs(worker).run(&order))?;
        Ok(report
            .filter(|report| report.ending == Ending::Finished)
            .map(|report| report.choices)
            .unwrap_or_default())
    }

    /// The input that these values make, if they meet the conditions within about `most_bytes`.
    ///
    /// Each site takes its own values in order, and moves one that is out of range into it. Values that are left over
    /// are dropped, and missing ones are the simplest.
    pub(crate) fn replay(
        &self,
        worker: &mut Worker,
        values: impl IntoIterator<Item = (Key, Vec<u8>)>,
        most_bytes: usize,
    ) -> Result<Option<Vec<u8>>> {
        let mut given = Given::new();
        for (key, text) in values {
            given.entry(key).or_default().push(Some(text));
        }
        let order =
            Order { given: Some(&given), ..plain(Purpose::Draw, most_bytes as u64 + ROOM_FOR_AN_EDIT) };
        let report = unless_too_slow(self.runs(worker).run(&order))?;
        Ok(report.filter(|report| report.ending == Ending::Finished).map(|report| report.text))
    }

    fn runs<'a>(&'a self, worker: &'a mut Worker) -> Runs<'a> {
        Runs::new(&self.solver, &self.arguments, worker)
    }
}

fn plain<'a>(purpose: Purpose, most_bytes: u64) -> Order<'a> {
    let usual = SiteOrder { style: Style::new(Shape::Least, Anchor::Zero, 0), cap: None, is_count: false };
    Order::new(purpose, most_bytes, usual)
}

fn is_too_slow(error: &AnyError) -> bool {
    error.cause::<TooSlow>().is_some()
}

fn unless_too_slow<T>(result: Result<Option<T>>) -> Result<Option<T>> {
    result.or_else(|error| if is_too_slow(&error) { Ok(None) } else { Err(error) })
}

impl Derived for Arc<Backwards> {
    fn families(&self) -> Vec<Family> {
        let plain = Family::new(Backwards::FAMILY, "drawn by the validator, run backwards", Kind::Shaped);
        [plain].into_iter().chain(self.aimed.iter().map(|(_, family)| family.clone())).collect()
    }

    fn sizing(&self) -> Sizing {
        self.learned.sizing()
    }

    fn attempts(&self) -> u32 {
        draw::ATTEMPTS
    }

    /// A draw that runs out of time ends the seed. A later attempt would give what a faster machine does not.
    fn propose(&self, worker: &mut Worker, seed: &CaseSeed, attempt: u32) -> Result<Option<Vec<u8>>> {
        let runs = &mut self.runs(worker);
        let drawn = match self.aimed.iter().find(|(_, family)| family.name == seed.family) {
            Some(&(aim, _)) => self.learned.draw_aimed(runs, aim, seed, attempt, &self.clues),
            None => self.learned.draw(runs, seed, attempt),
        };
        drawn.map_err(|error| if is_too_slow(&error) { Unmet::NoValidGuess.into() } else { error })
    }

    fn identity(&self) -> String {
        self.identity.clone()
    }
}
