//! A worker's part of the guided search: a short chain of changes that starts from one kept input.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Instant;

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
/// One probe in this many climbs towards more cost, and one follows a change of the answer to its edge.
const COST_ONE_IN: u64 = 8;
const FLIP_ONE_IN: u64 = 3;
/// Each third answer on the way ends the halving with this chance, so a few steps are crossed and a slope is not.
const SMOOTH_ONE_IN: u64 = 5;
/// This many steps take a program about as long as it takes to start.
const CHEAP_WORK: u64 = 100_000;

/// What all the probes of one schedule in one batch share.
pub(super) struct Prober {
    pub(super) work: Arc<Work>,
    pub(super) schedule: usize,
    pub(super) guide: Guide,
    pub(super) groups: Groups,
    pub(super) clues: Arc<Clues>,
    pub(super) clock: Arc<Clock>,
}

/// The microseconds that a run's probes have taken.
#[derive(Default)]
pub(super) struct Clock {
    climbing: AtomicU64,
    wandering: AtomicU64,
}

impl Clock {
    /// Climbing seeks out slow inputs, and would otherwise take all the time.
    fn allows_climbing(&self) -> bool {
        2 * self.climbing.load(Relaxed) <= self.wandering.load(Relaxed)
    }
}

/// A dear input starts that many fewer probes, so that each input gets about the same time.
fn is_worth_its_work(entry: &Entry, ticket: u64) -> bool {
    entry.guidance.answer.is_some_and(|answer| ticket % answer.work.max(1) < CHEAP_WORK)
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
    fn answer(&self) -> Option<u64> {
        self.guidance.answer.map(|answer| answer.hash)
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
        let target = self.work.schedules[self.schedule].target;
        let Some(inputs) = self.work.targets[target].problem.generating_description() else {
            return Ok(Probed::default());
        };
        let mut probe = Probe { prober: self, inputs, worker, key, probed: Probed::default() };
        let start = |entry: Option<&Entry>| {
            let Entry { input, guidance, .. } = entry?;
            let input = match input {
                Kept::Seed(seed) => inputs.generate(seed).ok()?.into(),
                Kept::Text(text) => Arc::clone(text),
            };
            Some(Point { input, guidance: *guidance })
        };
        let ticket = mix(key, 1);
        let began = Instant::now();
        if key.is_multiple_of(COST_ONE_IN) {
            let slow = self.guide.slow(ticket).filter(|_| self.clock.allows_climbing());
            start(slow).map_or(Ok(()), |start| probe.climb(start))?;
            self.clock.climbing.fetch_add(began.elapsed().as_micros() as u64, Relaxed);
        } else {
            let entry = self.guide.with_answer(ticket).filter(|entry| is_worth_its_work(entry, mix(key, 0)));
            start(entry).map_or(Ok(()), |start| probe.wander(start))?;
            self.clock.wandering.fetch_add(began.elapsed().as_micros() as u64, Relaxed);
        }
        Ok(probe.probed)
    }
}

impl Probe<'_> {
    /// Nothing, if the input is of no use or does not pass.
    fn judge(&mut self, input: Option<Vec<u8>>, technique: Technique) -> Result<Option<Point>> {
        let Prober { work, schedule, groups, .. } = self.prober;
        let problem = &work.targets[work.schedules[*schedule].target].problem;
        let Some(input) = input.filter(|input| input.len() <= MOST_BYTES && self.probed.failed.is_none())
        else {
            return Ok(None);
        };
        if !problem.validators.is_empty() && !problem.accepts(self.worker, &input)? {
            return Ok(None);
        }
        let input: Arc<[u8]> = input.into();
        self.worker.begin_input(&input);
        let case = work.run_guided(self.worker, *schedule, &input, groups)?;
        self.probed.cases += u64::from(case.skip.is_none());
        if case.is_suspect() {
            self.probed.failed = Some((technique, case.suspects));
        }
        let point = case.guidance.map(|guidance| Point { input, guidance });
        if let Some(Point { input, mut guidance }) = point.clone() {
            // The clock has led here, and must not steer the search for answers.
            guidance.answer = guidance.answer.filter(|_| technique != Technique::Cost);
            self.probed.passed.push((input, guidance));
        }
        Ok(point)
    }

    fn step(&mut self, from: &Point, step: u64, technique: Technique) -> Result<Option<Point>> {
        let size = self.prober.work.schedules[self.prober.schedule].greatest_size();
        let varied = self.inputs.vary(&from.input, size, &self.prober.clues, mix(self.key, 2 + step));
        self.judge(varied, technique)
    }

    fn wander(&mut self, mut point: Point) -> Result<()> {
        let mut may_halve = self.key.is_multiple_of(FLIP_ONE_IN);
        for step in 0..STEPS {
            let Some(next) = self.step(&point, step, Technique::Answers)? else { continue };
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
        middle.answer() != far.answer()
            && mix(self.key, middle.answer().unwrap_or_default()).is_multiple_of(SMOOTH_ONE_IN)
    }

    fn climb(&mut self, mut point: Point) -> Result<()> {
        for step in 0..STEPS {
            let next = self.step(&point, step, Technique::Cost)?;
            point = next.filter(|next| next.guidance.cpu > point.guidance.cpu).unwrap_or(point);
        }
        Ok(())
    }
}
