//! From the measured ladders to the growth of each, and of the solution along each axis.

use std::collections::BTreeMap;

use super::growth::{Point, classify};
use super::{Growth, Ladder, Profile};
use crate::problem::Axis;

/// A run that was given up at this many times the one before it is not foretold by the runs that ended.
const GIVEN_UP_RISE: f64 = 2.5;

/// The growth along one axis.
pub(crate) struct Trend {
    pub(crate) axis: Axis,
    /// What the work counts.
    pub(crate) unit: String,
    pub(crate) growth: Growth,
    /// A family that jumps to a limit, though the growth does not foretell that.
    pub(crate) jumps_on: Option<String>,
}

pub(super) fn conclude(profile: &mut Profile) {
    let (start_up, noise) = (profile.start_up.cpu_seconds, profile.noise_seconds);
    count_sizes_if_values_stay_few(&mut profile.ladders);
    for ladder in &mut profile.ladders {
        let points = ladder.points(start_up);
        let top = points.last().map_or(0.0, |top| top.seconds);
        ladder.growth = match classify(&points, noise) {
            Growth::Explosive => Growth::Explosive,
            Growth::Flat if !ladder.unreached.is_empty() || ladder.failure().is_some() => Growth::Unknown,
            _ if ladder.given_up_at.is_some_and(|most| most - start_up > GIVEN_UP_RISE * top) => {
                Growth::Unknown
            }
            growth => growth,
        };
    }
    let (sized, dialled): (Vec<&Ladder>, Vec<&Ladder>) =
        profile.ladders.iter().partition(|ladder| ladder.axis == Axis::Size);
    let families = sized.iter().copied().filter(|ladder| ladder.is_family());
    let of_size = match classify(&slowest(families, start_up, noise), noise) {
        Growth::Flat | Growth::Unknown if sized.iter().any(|ladder| ladder.growth == Growth::Sudden) => {
            Growth::Sudden
        }
        Growth::Flat if sized.iter().any(|ladder| ladder.is_family() && !ladder.unreached.is_empty()) => {
            Growth::Unknown
        }
        // A heavier load shows what the cheap one could not.
        Growth::Flat => {
            sized.iter().find(|ladder| !ladder.is_family()).map_or(Growth::Flat, |full| full.growth)
        }
        growth => growth,
    };
    let trend = |ladder: &Ladder, growth: Growth| Trend {
        axis: ladder.axis,
        growth,
        unit: ladder.unit.clone(),
        jumps_on: None,
    };
    profile.trends = (sized.first().map(|ladder| trend(ladder, of_size)).into_iter())
        .chain(dialled.iter().map(|ladder| trend(ladder, ladder.growth)))
        .collect();
    let jumps = profile.ladders.iter().find(|ladder| ladder.is_family() && ladder.growth == Growth::Sudden);
    if let Some(ladder) = jumps
        && !matches!(of_size, Growth::Explosive | Growth::Sudden)
    {
        profile.trends[0].jumps_on = Some(ladder.name.clone());
    }
    // One family's inputs can differ enough to rise steeply by chance. The slowest of all families' cannot.
    for ladder in profile.ladders.iter_mut().filter(|ladder| ladder.is_family()) {
        if ladder.growth == Growth::Explosive && of_size != Growth::Explosive {
            ladder.growth = Growth::Uneven;
        }
    }
}

/// Where the input is one number, say, only its size can be what the time follows.
fn count_sizes_if_values_stay_few(ladders: &mut [Ladder]) {
    let is_constant = |ladder: &Ladder| ladder.rungs.windows(2).all(|pair| pair[0].work == pair[1].work);
    if ladders.iter().all(is_constant) && ladders.iter().any(|ladder| ladder.rungs.len() > 2) {
        for ladder in ladders {
            Axis::Size.name().clone_into(&mut ladder.unit);
            ladder.rungs.iter_mut().for_each(|rung| rung.work = rung.step.into());
        }
    }
}

/// The slowest run of each size, up to the first that a rise carried to a limit.
fn slowest<'a>(ladders: impl Iterator<Item = &'a Ladder>, start_up: f64, noise: f64) -> Vec<Point> {
    let mut by_step: BTreeMap<u32, Point> = BTreeMap::new();
    for ladder in ladders {
        let led_up_to = |point: &Point| !point.stopped || ladder.growth != Growth::Sudden;
        for point in ladder.points(start_up).into_iter().filter(led_up_to) {
            let known = by_step.entry(point.step as u32).or_insert(point);
            known.work = known.work.max(point.work);
            known.seconds = known.seconds.max(point.seconds);
            known.stopped |= point.stopped;
        }
    }
    let mut points: Vec<Point> = Vec::new();
    for point in by_step.into_values() {
        // A quicker run at a larger size means that only easy families came this far.
        let is_easy = |last: &Point| last.seconds > 3.0 * noise && point.seconds < last.seconds;
        if points.last().is_none_or(|last| !last.stopped && (point.stopped || !is_easy(last))) {
            points.push(point);
        }
    }
    points
}
