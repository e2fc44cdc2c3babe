//! A worker's part of the guided search: a short chain of changes that starts from one kept input.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use generator::{Clues, Inputs};

use super::guide::{Entry, Guidance, Guide, Kept, MOST_BYTES};
use crate::campaign::groups::Groups;
use crate::campaign::suspects::Suspect;
use crate::campaign::work::Work;
use crate::model::error::Result;
use crate::model::finding::Technique;
use crate::model::mix::mix;
use crate::run::Worker;

/// Some faults need several changes that each leave the answer as it was.
const STEPS: u64 = 6;
/// Enough to halve two values of 64 bits down to neighbours.
const MOST_HALVINGS: usize = 128;
/// One probe in this many follows a change of the answer to its edge.
const FLIP_ONE_IN: u64 = 3;
/// One step in this many aims the answer at a number in the solution's source.
const AIM_ONE_IN: u64 = 8;
/// Where high answers are favoured, two probes in three start from the richest of this many cheap inputs.
const CONTENDERS: u64 = 24;
const UNCONTESTED_ONE_IN: u64 = 3;
/// Each third answer on the way ends the halving with this chance, so a few steps are crossed and a slope is not.
const SMOOTH_ONE_IN: u64 = 5;
/// This many steps add little to the time that a program takes to start.
const CHEAP_WORK: u64 = 60_000;

/// What all the probes of one schedule in one batch share.
pub(super) struct Prober {
    pub(super) work: Arc<Work>,
    pub(super) schedule: usize,
    pub(super) guide: Guide,
    pub(super) groups: Groups,
    pub(super) clues: Arc<Clues>,
    /// Set when the batch has had its time. A probe may have over a hundred slow cases still to come.
    pub(super) is_cut_short: Arc<AtomicBool>,
}

/// A dear input starts that many fewer probes, so that each input gets about the same time.
fn is_worth_its_work(entry: &Entry, ticket: u64) -> bool {
    ticket % entry.guidance.work.max(1) < CHEAP_WORK
}

#[derive(Default)]
pub(super) struct Probed {
    pub(super) cases: u64,
    /// The inputs that passed.
    pub(super) passed: Vec<(Arc<[u8]>, Guidance)>,
    /// All on one input, which ends the probe.
    pub(super) failed: Option<(Technique, Vec<Suspect>)>,
}

/// An input that has passed.
#[derive(Clone)]
struct Point {
    input: Arc<[u8]>,
    guidance: Guidance,
}

impl Point {
    fn answer(&self) -> u64 {
        self.guidance.hash
    }

    /// A fault that needs a coincidence is likeliest where a short input takes much work and has a high answer.
    fn richness(&self) -> u64 {
        let answer = self.guidance.number.unwrap_or_default().unsigned_abs();
        (self.guidance.work / self.input.len().max(1) as u64).saturating_mul(answer)
    }
}

struct Probe<'a> {
    prober: &'a Prober,
    inputs: &'a dyn Inputs,
    worker: &'a mut Worker,
    key: u64,
    probed: Probed,
}

impl Prober {
    /// `key` fixes every choice of the probe.
    pub(super) fn run(&self, worker: &mut Worker, key: u64) -> Result<Probed> {
        let problem = &self.work.targets[self.work.schedules[self.schedule].target].problem;
        let Some(inputs) = problem.generating_description() else { return Ok(Probed::default()) };
        let entry = |place: u64| self.guide.entry(mix(mix(key, 1), place));
        let point = |entry: &Entry| {
            let input = match &entry.input {
                Kept::Seed(seed) => inputs.generate(seed).ok()?.into(),
                Kept::Text(text) => Arc::clone(text),
            };
            Some(Point { input, guidance: entry.guidance })
        };
        let is_contested =
            problem.abilities.score.is_some() && !mix(key, 0).is_multiple_of(UNCONTESTED_ONE_IN);
        let start = if is_contested {
            let cheap = (0..CONTENDERS).filter_map(entry).filter(|entry| entry.guidance.work <= CHEAP_WORK);
            cheap.filter_map(point).max_by_key(Point::richness)
        } else {
            entry(0).filter(|entry| is_worth_its_work(entry, key)).and_then(point)
        };
        let mut probe = Probe { prober: self, inputs, worker, key, probed: Probed::default() };
        start.map_or(Ok(()), |start| probe.wander(start))?;
        Ok(probe.probed)
    }
}

impl Probe<'_> {
    /// Nothing, if the input is of no use or does not pass.
    fn judge(&mut self, input: Option<Vec<u8>>, technique: Technique) -> Result<Option<Point>> {
        let Prober { work, schedule, groups, is_cut_short, .. } = self.prober;
        let goes_on = self.probed.failed.is_none() && !is_cut_short.load(Relaxed);
        let Some(input) = input.filter(|input| goes_on && input.len() <= MOST_BYTES) else { return Ok(None) };
        let input: Arc<[u8]> = input.into();
        self.worker.begin_input(&input);
        let case = work.run_guided(self.worker, *schedule, &input, groups)?;
        self.probed.cases += u64::from(case.skip.is_none());
        if case.is_suspect() {
            self.probed.failed = Some((technique, case.suspects));
        }
        let point = case.guidance.map(|guidance| Point { input, guidance });
        self.probed.passed.extend(point.clone().map(|point| (point.input, point.guidance)));
        Ok(point)
    }

    fn greatest_size(&self) -> u32 {
        self.prober.work.schedules[self.prober.schedule].greatest_size()
    }

    /// An answer often moves one for one with some value. This tries to bring it to a modulus or a sentinel.
    fn aimed(&self, from: &Point, key: u64) -> Option<Vec<u8>> {
        let numbers = &self.prober.clues.numbers;
        let goal = numbers.get(key.checked_rem(numbers.len() as u64)? as usize)?;
        let distance = goal.checked_sub(from.guidance.number?)?;
        self.inputs.shift(&from.input, self.greatest_size(), distance, key)
    }

    fn wander(&mut self, mut point: Point) -> Result<()> {
        let mut may_halve = self.key.is_multiple_of(FLIP_ONE_IN);
        for step in 0..STEPS {
            let key = mix(self.key, 2 + step);
            let aimed = if key.is_multiple_of(AIM_ONE_IN) { self.aimed(&point, mix(key, 0)) } else { None };
            let changed = aimed
                .or_else(|| self.inputs.vary(&point.input, self.greatest_size(), &self.prober.clues, key));
            let Some(next) = self.judge(changed, Technique::Answers)? else { continue };
            if may_halve && next.answer() != point.answer() {
                may_halve = false;
                self.halve(point, next.clone())?;
            }
            point = next;
        }
        Ok(())
    }

    /// Closes in on a place between two inputs where the answer changes.
    fn halve(&mut self, mut near: Point, mut far: Point) -> Result<()> {
        for _ in 0..MOST_HALVINGS {
            let between = self.inputs.between(&near.input, &far.input);
            match self.judge(between, Technique::Flips)? {
                Some(middle) if middle.answer() == near.answer() => near = middle,
                // Where the answer changes all the way, no place is more of an edge than another.
                Some(middle) if self.is_smooth(&middle, &far) => break,
                Some(middle) => far = middle,
                None => break,
            }
        }
        Ok(())
    }

    fn is_smooth(&self, middle: &Point, far: &Point) -> bool {
        middle.answer() != far.answer() && mix(self.key, middle.answer()).is_multiple_of(SMOOTH_ONE_IN)
    }
}
