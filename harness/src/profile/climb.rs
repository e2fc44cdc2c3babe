//! Spends the time allowed on the runs that say most, one new process at a time.

use std::time::{Duration, Instant};

use super::growth::{STEEP_POWER, median};
use super::ladder::dials_of;
use super::{Ladder, Plan, Profile, ProfileError, Rung, trends, worst};
use crate::judge::Target;
use crate::model::error::{Interrupted, Result};
use crate::model::event::{Activity, Note, Observer, Warning};
use crate::model::limits::Cost;
use crate::model::verdict::Verdict;
use crate::os::signals;
use crate::problem::Axis;
use crate::run::{Solver, Worker};

const START_UP_RUNS: usize = 5;
/// Shares of the time: for all the runs that measure start-up, for one of them, and for one run on a dial.
const START_UP_DIVISOR: u32 = 8;
const START_UP_RUN_DIVISOR: u32 = 16;
const DIAL_RUN_DIVISOR: u32 = 8;
/// The time is enough for this many short runs on every ladder.
const SHORT_RUNS_PER_LADDER: u32 = 5;
const LEAST_NOISE_SECONDS: f64 = 0.002;
/// The share of the time by which all ladders must have been surveyed, which leaves the rest to the worst.
const SURVEY_SHARE: f64 = 0.6;
/// A step whose time is this many times the last one's gets another in between.
const GAP_RISE: f64 = 5.0;
/// A shortened step aims at this many times the last time.
const SHORT_STEP_RISE: f64 = 2.5;
const GAPS_PER_LADDER: usize = 6;
const LADDERS_WITH_GAPS_FILLED: usize = 2;

struct Climb<'a> {
    target: &'a Target,
    solution: &'a Solver,
    observer: &'a mut dyn Observer,
    worker: Worker,
    started: Instant,
    time: Duration,
    profile: Profile,
}

/// The profile as far as it came.
pub(crate) fn run(target: &Target, plan: &Plan, observer: &mut dyn Observer) -> Result<Profile> {
    let solution = &*target.judges[0].solution;
    let profile = Profile {
        problem: target.problem.name.clone(),
        solver: plan.name.clone(),
        elapsed: Duration::ZERO,
        limits: solution.limits.into(),
        start_up: Cost::default(),
        noise_seconds: LEAST_NOISE_SECONDS,
        held: dials_of(&target.problem).map(|dials| dials.held),
        trends: Vec::new(),
        ladders: Ladder::all(&target.problem, plan)?,
        worst: None,
        stopped: None,
    };
    observer.note(Note::Profiling { solution: &plan.name, problem: &profile.problem, time: plan.time });
    if target.problem.sizing(plan.max_size).max == 1 {
        observer.warn(&Warning::OnlyOneSize);
    }
    let started = Instant::now();
    let mut climb =
        Climb { target, solution, observer, worker: Worker::default(), started, time: plan.time, profile };
    let climbed = climb.all();
    let Climb { mut profile, mut worker, .. } = climb;
    if climbed.is_ok() && profile.ladders.iter().all(|ladder| ladder.rungs.is_empty()) {
        return Err(ProfileError::NoRunEnded(plan.time).into());
    }
    trends::conclude(&mut profile);
    let saved = worst::save(&mut profile, target, &mut worker);
    profile.stopped =
        if signals::interrupted() { Some(Interrupted.into()) } else { climbed.and(saved).err() };
    profile.elapsed = started.elapsed();
    Ok(profile)
}

impl Climb<'_> {
    fn all(&mut self) -> Result<()> {
        self.start_up()?;
        let (sized, dialled): (Vec<usize>, Vec<usize>) = (0..self.profile.ladders.len())
            .partition(|&place| self.profile.ladders[place].axis == Axis::Size);
        for place in dialled {
            self.finish(place, self.time / DIAL_RUN_DIVISOR)?;
        }
        self.survey(&sized)?;
        for (rank, place) in self.worst_first(sized).into_iter().enumerate() {
            self.finish(place, Duration::MAX)?;
            if rank < LADDERS_WITH_GAPS_FILLED {
                self.fill_gaps(place)?;
            }
        }
        self.repeat()
    }

    fn left(&self) -> Duration {
        self.time.saturating_sub(self.started.elapsed())
    }

    /// Short enough that every ladder can afford to reach it.
    fn short_time(&self) -> Duration {
        let share = self.time / (SHORT_RUNS_PER_LADDER * self.profile.ladders.len() as u32);
        share + Duration::from_secs_f64(2.0 * self.profile.start_up.cpu_seconds)
    }

    /// One run, or nothing if it was given up at `most`, short of the solution's limit.
    fn measure(&mut self, place: usize, step: u32, most: Duration) -> Result<Option<Rung>> {
        let ladder = &self.profile.ladders[place];
        let left = self.left();
        self.observer.working(Activity::Measuring { ladder: &ladder.name, step, left });
        let case = ladder.sample(&self.target.problem, &mut self.worker, step)?;
        let limits = self.solution.limits.with_time(most.min(self.solution.limits.time));
        let judged = self.target.judges[0].judge_for_cost(&mut self.worker, &case.input, limits)?;
        if signals::interrupted() {
            return Err(Interrupted.into());
        }
        let failure = judged.failure.map(|failure| failure.kind);
        if limits != self.solution.limits && failure == Some(Verdict::TimeLimit.into()) {
            return Ok(None);
        }
        let cost = Cost { cpu_seconds: judged.cpu.as_secs_f64(), peak_bytes: judged.peak_bytes };
        Ok(Some(Rung { step, work: case.work, cost, seed: case.seed, failure }))
    }

    /// The smallest inputs of several ladders, since the solution may fail on some.
    fn start_up(&mut self) -> Result<()> {
        let families = self.profile.ladders.iter().filter(|ladder| ladder.is_family()).count();
        let mut costs: Vec<Cost> = Vec::new();
        for place in (0..families).cycle().take(START_UP_RUNS) {
            if self.started.elapsed() < self.time / START_UP_DIVISOR {
                let rung = self.measure(
                    place,
                    self.profile.ladders[place].unreached[0],
                    self.time / START_UP_RUN_DIVISOR,
                )?;
                costs.extend(rung.filter(|rung| rung.failure.is_none()).map(|rung| rung.cost));
            }
        }
        let times = || costs.iter().map(|cost| cost.cpu_seconds);
        let usual = median(times().collect()).unwrap_or(0.0);
        let spread = median(times().map(|time| (time - usual).abs()).collect()).unwrap_or(0.0);
        let peak_bytes = costs.iter().map(|cost| cost.peak_bytes).min().unwrap_or(0);
        self.profile.start_up = Cost { cpu_seconds: usual, peak_bytes };
        self.profile.noise_seconds = (usual / 3.0).max(3.0 * spread).max(LEAST_NOISE_SECONDS);
        Ok(())
    }

    /// Runs a ladder's next step, and says whether it could.
    fn advance(&mut self, place: usize, most: Duration) -> Result<bool> {
        let (ladder, most) = (&self.profile.ladders[place], most.min(self.left()));
        let is_worth_it =
            most.as_secs_f64() > ladder.given_up_at.unwrap_or(self.profile.start_up.cpu_seconds);
        let Some(&step) = ladder.unreached.first().filter(|_| is_worth_it) else { return Ok(false) };
        let rung = self.measure(place, step, most)?;
        let ladder = &mut self.profile.ladders[place];
        ladder.given_up_at = rung.is_none().then_some(most.as_secs_f64());
        Ok(rung.map(|rung| ladder.add(rung)).is_some())
    }

    fn finish(&mut self, place: usize, most: Duration) -> Result<()> {
        loop {
            self.shorten_next_step(place);
            if !self.advance(place, most)? {
                return Ok(());
            }
        }
    }

    /// After a steep rise the next usual step would take a whole limit, and show less than a short one.
    fn shorten_next_step(&mut self, place: usize) {
        let (ladder, noise) = (&mut self.profile.ladders[place], self.profile.noise_seconds);
        let [.., before, top] = ladder.points(self.profile.start_up.cpu_seconds)[..] else { return };
        let power = (top.seconds / before.seconds.max(noise)).ln() / (top.step / before.step).ln();
        let step = (top.step * SHORT_STEP_RISE.powf(1.0 / power)).round().max(top.step + 1.0) as u32;
        if power >= STEEP_POWER && ladder.unreached.first().is_some_and(|&next| step < next) {
            ladder.unreached.insert(0, step);
            ladder.given_up_at = None;
        }
    }

    /// Climbs the ladders side by side under a short limit, so that no family uses up the others' time.
    fn survey(&mut self, places: &[usize]) -> Result<()> {
        let mut climbing = std::collections::VecDeque::from(places.to_vec());
        while let Some(place) = climbing.pop_front()
            && self.started.elapsed() < self.time.mul_f64(SURVEY_SHARE)
        {
            if self.advance(place, self.short_time())? {
                climbing.push_back(place);
            }
        }
        Ok(())
    }

    /// The ladders that became slow soonest come first. The worst family, which names the growth, leads.
    fn worst_first(&self, mut places: Vec<usize>) -> Vec<usize> {
        let ladders = &self.profile.ladders;
        places.sort_by_key(|&place| {
            let (ladder, top) = (&ladders[place], ladders[place].rungs.last());
            let given_up = ladder.given_up_at.and(ladder.unreached.first().copied());
            let over = ladder.failure().filter(|failure| failure.verdict.is_limit()).and(top);
            let micros = top.map_or(0, |rung| (rung.cost.cpu_seconds * 1e6) as u64);
            let slow_at = given_up.or(over.map(|rung| rung.step)).unwrap_or(u32::MAX);
            (ladder.is_family(), slow_at, std::cmp::Reverse(micros))
        });
        let family = places.iter().position(|&place| ladders[place].is_family()).unwrap_or(0);
        places[..=family].rotate_right(1);
        places
    }

    /// An exponential time crosses all that can be measured in one step, and then looks like a hang.
    fn fill_gaps(&mut self, place: usize) -> Result<()> {
        for _ in 0..GAPS_PER_LADDER {
            let points = self.profile.ladders[place].points(self.profile.start_up.cpu_seconds);
            let gap = points.windows(2).find(|pair| {
                pair[1].step >= (pair[0].step + 2.0).max(pair[0].step * 1.05)
                    && pair[1].seconds > GAP_RISE * pair[0].seconds.max(self.profile.noise_seconds)
            });
            let Some(pair) = gap.filter(|_| !self.left().is_zero()) else { break };
            let step = (pair[0].step * pair[1].step).sqrt().round() as u32;
            let Some(rung) = self.measure(place, step, self.left())? else { break };
            self.profile.ladders[place].add(rung);
        }
        Ok(())
    }

    /// Noise only adds time, so the quicker of two runs is the better measure.
    fn repeat(&mut self) -> Result<()> {
        let visible = self.profile.start_up.cpu_seconds + self.profile.noise_seconds;
        let worth_it = visible..self.short_time().as_secs_f64();
        for place in 0..self.profile.ladders.len() {
            for first in self.profile.ladders[place].rungs.clone() {
                let seconds = first.cost.cpu_seconds;
                if first.failure.is_none() && worth_it.contains(&seconds) && self.left() > self.short_time() {
                    let again = self.measure(place, first.step, self.short_time())?;
                    let is_quicker = |rung: &Rung| rung.failure.is_none() && rung.cost.cpu_seconds < seconds;
                    again
                        .into_iter()
                        .filter(is_quicker)
                        .for_each(|rung| self.profile.ladders[place].add(rung));
                }
            }
        }
        Ok(())
    }
}
