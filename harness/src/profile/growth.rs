//! Names the growth of a series of times. Everything here is pure.

use serde::Serialize;

/// No program that anyone means to be polynomial passes this power of the size, while one that is exponential
/// has a local power of about ln(steps), which is 11 or more once it can be timed.
const EXPLOSIVE_POWER: f64 = 7.0;
/// Each half of an explosive rise must be this steep by itself, which one jump is not.
pub(super) const STEEP_POWER: f64 = 5.0;
/// An explosive rise is at least this many times, which neither noise nor a cache explains.
const EXPLOSIVE_RISE: f64 = 16.0;
/// Only the top of a ladder is fitted, since a compiler at run time flattens the bottom.
const FITTED_POINTS: usize = 5;
/// A point this many times off the fitted line means that the inputs differ in more than size.
const UNEVEN_FACTOR: f64 = 3.0;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Point {
    pub(crate) step: f64,
    /// What a linear program's time would follow, such as cells.
    pub(crate) work: f64,
    /// Beyond start-up.
    pub(crate) seconds: f64,
    /// It was stopped at a limit, so `seconds` is only a lower bound.
    pub(crate) stopped: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(tag = "class", rename_all = "kebab-case")]
pub(crate) enum Growth {
    /// Nothing rose clearly above the noise of start-up.
    Flat,
    /// No faster than the work.
    Linear {
        exponent: f64,
    },
    Power {
        exponent: f64,
    },
    /// Faster than any power.
    Explosive,
    /// A limit was passed with no rise leading to it.
    Sudden,
    /// The times follow no curve.
    Uneven,
    /// There are too few points.
    Unknown,
}

/// `points` rise in `step`, and only the last may be stopped. Times below `noise` say nothing.
pub(crate) fn classify(points: &[Point], noise: f64) -> Growth {
    let Some((last, earlier)) = points.split_last() else { return Growth::Unknown };
    // The slowest time so far stands for each point, so that one easy input makes no steep rise after it.
    let raised: Vec<Point> = (points.iter())
        .scan(noise, |most, point| {
            *most = point.seconds.max(*most);
            Some(Point { seconds: *most, ..*point })
        })
        .collect();
    if explodes(&raised) {
        return Growth::Explosive;
    }
    if last.stopped
        && raised[..earlier.len()].last().is_none_or(|before| {
            before.seconds <= noise || rises(before, last, EXPLOSIVE_RISE / 2.0, EXPLOSIVE_POWER)
        })
    {
        return Growth::Sudden;
    }
    if points.len() < 3 {
        return Growth::Unknown;
    }
    if points.iter().all(|point| point.seconds < 3.0 * noise) {
        return Growth::Flat;
    }
    let mut visible: Vec<Point> = points.iter().copied().filter(|point| point.seconds >= noise).collect();
    if last.stopped && visible.len() > 2 {
        visible.pop();
    }
    let growth = fit(&visible[visible.len().saturating_sub(FITTED_POINTS)..]);
    let foretold = |top: &Point, exponent: f64| top.seconds * (last.work / top.work).powf(exponent.max(1.0));
    match (growth, visible.last()) {
        (Growth::Linear { exponent } | Growth::Power { exponent }, Some(top))
            if last.seconds > UNEVEN_FACTOR * foretold(top, exponent) =>
        {
            Growth::Uneven
        }
        _ => growth,
    }
}

fn rises(from: &Point, to: &Point, times: f64, power: f64) -> bool {
    let rise = to.seconds / from.seconds;
    rise >= times && rise.ln() >= power * (to.step / from.step).ln()
}

fn explodes(points: &[Point]) -> bool {
    let Some((last, earlier)) = points.split_last() else { return false };
    earlier.iter().enumerate().any(|(place, base)| {
        let is_halfway =
            |middle: &Point| rises(base, middle, 2.5, STEEP_POWER) && rises(middle, last, 2.0, STEEP_POWER);
        rises(base, last, EXPLOSIVE_RISE, EXPLOSIVE_POWER) && earlier[place + 1..].iter().any(is_halfway)
    })
}

/// The median of the slopes between all pairs (Theil and Sen), which one wild point does not move.
fn fit(points: &[Point]) -> Growth {
    let logs: Vec<(f64, f64)> = points.iter().map(|point| (point.work.ln(), point.seconds.ln())).collect();
    let pairs = logs.iter().flat_map(|from| logs.iter().map(move |to| (to.0 - from.0, to.1 - from.1)));
    let slopes = pairs.filter(|&(run, _)| run > 0.3).map(|(run, rise)| rise / run);
    let Some(slope) = median(slopes.collect()) else { return Growth::Unknown };
    let offsets: Vec<f64> = logs.iter().map(|(work, seconds)| seconds - slope * work).collect();
    let middle = median(offsets.clone()).unwrap_or_default();
    let wild = offsets.iter().filter(|&offset| (offset - middle).abs() > UNEVEN_FACTOR.ln()).count();
    let exponent = (slope * 100.0).round() / 100.0;
    match exponent {
        _ if wild > logs.len() / FITTED_POINTS || exponent < -0.25 => Growth::Uneven,
        ..1.25 => Growth::Linear { exponent },
        // Two points cannot tell a power from two unlike inputs.
        _ if logs.len() < 3 => Growth::Unknown,
        _ => Growth::Power { exponent },
    }
}

pub(super) fn median(mut values: Vec<f64>) -> Option<f64> {
    values.sort_by(f64::total_cmp);
    Some((values.get(values.len() / 2)? + values[(values.len() - 1) / 2]) / 2.0)
}

#[cfg(test)]
mod tests {
    use super::{Growth, Point, classify};

    const NOISE: f64 = 0.02;
    const LIMIT: f64 = 5.0;
    const SIDES: [u32; 12] = [2, 4, 8, 16, 32, 64, 128, 256, 375, 530, 750, 1500];

    /// Square grids of these sides, up to the first that passes the limit.
    fn series(sides: &[u32], seconds: impl Fn(f64) -> f64) -> Vec<Point> {
        let mut points: Vec<Point> = Vec::new();
        for step in sides.iter().map(|&side| f64::from(side)) {
            if points.last().is_none_or(|point| !point.stopped) {
                let (seconds, stopped) = (seconds(step).min(LIMIT), seconds(step) > LIMIT);
                points.push(Point { step, work: step * step, seconds, stopped });
            }
        }
        points
    }

    fn words(points: &[Point]) -> String {
        match classify(points, NOISE) {
            Growth::Linear { exponent: 0.75.. } => "about linear in cells".to_owned(),
            Growth::Power { exponent } => format!("about cells^{}", (exponent * 2.0).round() / 2.0),
            other => format!("{other:?}"),
        }
    }

    #[test]
    fn powers_are_named_through_noise() {
        for (power, name) in [(2, "about linear in cells"), (3, "about cells^1.5"), (4, "about cells^2")] {
            for phase in 0..50 {
                let jitter = |side: f64| (side * 12.9898 + f64::from(phase)).sin();
                let time = |side: f64| {
                    4.0 * (side / 1000.0).powi(power) * (1.0 + 0.1 * jitter(side))
                        + 0.005 * jitter(side + 1.0)
                };
                assert_eq!(words(&series(&SIDES, time)), name, "phase {phase}");
            }
        }
    }

    #[test]
    fn a_warm_up_and_one_wild_point_leave_linear_linear() {
        let warming = |side: f64| (side * side * 2e-5).min(0.08) + side * side * 4e-7;
        assert!(matches!(classify(&series(&SIDES, warming), NOISE), Growth::Linear { .. }));
        let wild = |side: f64| side * side * 1e-6 * if side == 530.0 { 5.0 } else { 1.0 };
        assert_eq!(words(&series(&SIDES, wild)), "about linear in cells");
    }

    #[test]
    fn exponentials_and_factorials_explode() {
        let sides: Vec<u32> = (2..60).collect();
        for base in [1.6_f64, 2.0, 4.0] {
            let points = series(&sides, |side| 1e-7 * base.powf(side));
            assert_eq!(classify(&points, NOISE), Growth::Explosive, "{base}");
        }
        let orders = series(&sides, |count| 2e-6 * (1..=count as u32).map(f64::from).product::<f64>());
        assert_eq!(classify(&orders, NOISE), Growth::Explosive);
    }

    #[test]
    fn a_high_power_does_not_explode() {
        let sides: Vec<u32> = (2..200).step_by(8).collect();
        assert_eq!(words(&series(&sides, |side| (side / 100.0).powi(6))), "about cells^3");
    }

    #[test]
    fn a_hang_is_no_growth() {
        let hang = |side: f64| if side >= 530.0 { f64::MAX } else { side * side * 1e-6 };
        assert_eq!(classify(&series(&SIDES, hang), NOISE), Growth::Sudden);
        assert_eq!(classify(&series(&SIDES, |_| f64::MAX), NOISE), Growth::Sudden);
    }

    #[test]
    fn little_evidence_gives_no_name() {
        assert_eq!(classify(&[], NOISE), Growth::Unknown);
        assert_eq!(classify(&series(&[100], |_| 1.0), NOISE), Growth::Unknown);
        assert_eq!(classify(&series(&SIDES, |side| 0.03 * side.sin().abs()), NOISE), Growth::Flat);
        let unlike = |side: f64| if [375.0, 750.0].contains(&side) { 2.0 } else { 0.03 };
        assert_eq!(classify(&series(&SIDES, unlike), NOISE), Growth::Uneven);
    }
}
