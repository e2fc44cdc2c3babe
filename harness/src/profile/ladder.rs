//! A ladder: ever larger inputs of one kind, and what each has cost.

use std::cmp::Reverse;

use generator::{CaseSeed, Kind, Load};

use super::growth::Point;
use super::{Growth, Plan, ProfileError};
use crate::model::error::Result;
use crate::model::limits::Cost;
use crate::model::verdict::FailureKind;
use crate::problem::{Axis, Dial, Dials, Problem};
use crate::run::{Mode, Worker};

/// A wide range of sizes gets longer steps, not more of them.
const MOST_RATIOS: f64 = 22.0;
/// A uniform family draws its size, so the largest of several inputs stands for the step.
const UNIFORM_DRAWS: usize = 6;
/// Seeds that are tried for one step, since some may not meet the description's conditions.
const MOST_DRAWS: u64 = 12;

enum Source {
    Family(Kind),
    /// With the greatest size allowed.
    Dial(&'static Dial, u32),
}

pub(crate) struct Ladder {
    pub(crate) name: String,
    pub(crate) about: String,
    pub(crate) axis: Axis,
    /// What a rung's `work` counts.
    pub(crate) unit: String,
    pub(crate) growth: Growth,
    /// In the order of their steps. Only the last can have failed.
    pub(crate) rungs: Vec<Rung>,
    /// The steps that are still to be run.
    pub(crate) unreached: Vec<u32>,
    /// The CPU seconds at which the first of them was given up, short of the limit.
    pub(crate) given_up_at: Option<f64>,
    source: Source,
}

#[derive(Clone)]
pub(crate) struct Rung {
    pub(crate) step: u32,
    pub(crate) work: u64,
    pub(crate) cost: Cost,
    /// Missing where the input was built or edited.
    pub(crate) seed: Option<CaseSeed>,
    pub(crate) failure: Option<FailureKind>,
}

/// The input of one step.
pub(super) struct Sample {
    pub(super) input: Vec<u8>,
    pub(super) work: u64,
    pub(super) seed: Option<CaseSeed>,
}

pub(super) fn dials_of(problem: &Problem) -> Option<&'static Dials> {
    // A user's generator need not give what the dials can hold.
    problem.generating_description()?;
    problem.abilities.dials
}

/// From `min` to `max`. Near the top each is about 1.4 times the last, which doubles a grid's cells.
/// Lower down, where a run is mostly start-up, they are further apart.
fn steps(min: u32, max: u32) -> Vec<u32> {
    let (low, high) = (f64::from(min.max(1)), f64::from(max));
    let ratio = (high / low).powf(1.0 / MOST_RATIOS).max(std::f64::consts::SQRT_2);
    let drops = (0..5).chain([5, 7, 9]).chain((11..).step_by(3));
    let falling =
        drops.map(|drop| high / ratio.powi(drop)).take_while(|&size| size > 1.5 * low || size == high);
    let mut steps: Vec<u32> = falling.map(|size| size.round() as u32).chain([min]).collect();
    steps.dedup();
    steps.reverse();
    steps
}

impl Ladder {
    /// A ladder for each family that the plan allows, then one for each of the problem's dials.
    pub(super) fn all(problem: &Problem, plan: &Plan) -> Result<Vec<Self>> {
        let (sizing, families) = (problem.sizing(plan.max_size), problem.families());
        if families.is_empty() {
            return Err(ProfileError::NothingGenerates(problem.word.clone()).into());
        }
        if sizing.max < sizing.min {
            return Err(ProfileError::MaxSizeTooSmall(sizing.min).into());
        }
        let new = |name: &str, about: &str, axis, unreached, source| Self {
            name: name.to_owned(),
            about: about.to_owned(),
            axis,
            unit: match source {
                Source::Dial(Dial { work: Some((unit, _)), .. }, _) => (*unit).to_owned(),
                _ => format!("{}s", problem.unit.noun()),
            },
            growth: Growth::Unknown,
            rungs: Vec::new(),
            unreached,
            given_up_at: None,
            source,
        };
        let mut ladders = Vec::new();
        for family in &families {
            if plan.family.as_ref().map_or(family.kind != Kind::Exhaustive, |name| *name == family.name) {
                let steps = steps(sizing.min, sizing.max);
                ladders.push(new(
                    &family.name,
                    &family.about,
                    Axis::Size,
                    steps,
                    Source::Family(family.kind),
                ));
            }
        }
        if let Some(name) = &plan.family
            && ladders.is_empty()
        {
            return Err(problem.unknown_family(name));
        }
        let dials = dials_of(problem).filter(|dials| plan.family.is_none() && sizing.max >= dials.least_size);
        for dial in dials.into_iter().flat_map(|dials| dials.dials) {
            let steps = match dial.axis {
                Axis::Size => steps(*dial.steps.start(), sizing.max.min(*dial.steps.end())),
                _ => dial.steps.clone().collect(),
            };
            ladders.push(new(dial.name, dial.about, dial.axis, steps, Source::Dial(dial, sizing.max)));
        }
        Ok(ladders)
    }

    pub(crate) fn is_family(&self) -> bool {
        matches!(self.source, Source::Family(_))
    }

    pub(crate) fn failure(&self) -> Option<&FailureKind> {
        self.rungs.last()?.failure.as_ref()
    }

    /// The same input for the same step, every time.
    pub(super) fn sample(&self, problem: &Problem, worker: &mut Worker, step: u32) -> Result<Sample> {
        let kind = match self.source {
            Source::Family(kind) => kind,
            Source::Dial(dial, max_size) => {
                let input = (dial.build)(step, max_size);
                let work = dial.work.map_or_else(|| problem.cells(&input), |(_, count)| count(&input));
                return Ok(Sample { input, work, seed: None });
            }
        };
        let wanted = if kind == Kind::Uniform && problem.generating_description().is_some() {
            UNIFORM_DRAWS
        } else {
            1
        };
        let seed_of =
            |serial: u64| CaseSeed { family: self.name.clone(), size: step, n: Load::Heavy.stamp(serial) };
        let mut drawn: Vec<(CaseSeed, Vec<u8>)> = Vec::new();
        for seed in (1..=MOST_DRAWS).map(seed_of) {
            if drawn.len() < wanted
                && let Some(input) = problem.try_generate(worker, &seed, Mode::Cold)?
            {
                drawn.push((seed, input));
            }
        }
        let (seed, input) = match drawn.into_iter().min_by_key(|(_, input)| Reverse(problem.cells(input))) {
            Some(largest) => largest,
            // This gives the reason.
            None => (
                seed_of(1),
                problem
                    .generate(worker, &seed_of(1), Mode::Cold)
                    .map_err(|error| error.on_seed(&seed_of(1)))?,
            ),
        };
        let work = problem.cells(&input).max(1);
        Ok(match dials_of(problem) {
            Some(dials) => Sample { input: (dials.hold)(&input), work, seed: None },
            None => Sample { input, work, seed: Some(seed) },
        })
    }

    /// A failure ends the ladder at its step.
    pub(super) fn add(&mut self, rung: Rung) {
        self.unreached.retain(|&step| step != rung.step && rung.failure.is_none());
        self.rungs.retain(|known| known.step < rung.step || known.step > rung.step && rung.failure.is_none());
        self.rungs.insert(self.rungs.partition_point(|known| known.step < rung.step), rung);
    }

    /// A crash says nothing of time, so it is no point.
    pub(super) fn points(&self, start_up: f64) -> Vec<Point> {
        let timed = |rung: &&Rung| rung.failure.as_ref().is_none_or(|failure| failure.verdict.is_limit());
        let point = |rung: &Rung| Point {
            step: rung.step.into(),
            work: rung.work as f64,
            seconds: (rung.cost.cpu_seconds - start_up).max(0.0),
            stopped: rung.failure.is_some(),
        };
        self.rungs.iter().filter(timed).map(point).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::steps;

    #[test]
    fn steps_span_the_range_and_stay_few() {
        assert_eq!(steps(2, 50), [2, 4, 9, 12, 18, 25, 35, 50]);
        assert_eq!(steps(1, 1), [1]);
        assert!(steps(1, u32::MAX).len() <= 14);
    }
}
