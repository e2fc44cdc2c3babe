//! Point sets on which geometry goes wrong. Each figure is drawn in a box with a corner at the origin.

use super::span::{Span, any_magnitude, up_to};
use crate::rng::Rng;

type Point = [i128; 2];
/// From the sides of the box and a number of points.
type Figure = fn(&mut Rng, Point, usize) -> Vec<Point>;

/// Cross products within a box of this side fit in 128 bits.
const LONGEST_SIDE: i128 = 1 << 62;
/// A diameter, and a bevel on each side of it.
const LEAST_BEVELLED: usize = 6;
/// Bevels are at most this share of the radius off the circle, and about as long and as slanted.
const BEVEL_DIVISOR: i128 = 16;

pub(super) fn placed(rng: &mut Rng, spans: [Span; 2], len: usize, figure: Figure) -> Vec<[i64; 2]> {
    let mut sides = spans.map(|span| span.width().min(LONGEST_SIDE));
    // In a small box, rounding to whole numbers makes ties.
    if rng.one_in(3) {
        let side = len as i128 + any_magnitude(rng, sides[0].max(sides[1]));
        sides = sides.map(|own| own.min(side));
    }
    let mut points = figure(rng, sides, len);
    if rng.one_in(2) {
        rng.shuffle(&mut points);
    }
    let place = |point: Point, axis: usize| {
        let span = spans[axis];
        let corner = (-sides[axis] / 2).clamp(span.low, span.high - sides[axis]);
        span.clamp(corner + point[axis])
    };
    points.into_iter().map(|point| [place(point, 0), place(point, 1)]).collect()
}

/// A random convex polygon, counterclockwise: steps that add up to nothing, sorted by their angle.
pub(super) fn convex(rng: &mut Rng, sides: Point, len: usize) -> Vec<Point> {
    let across = closed_steps(rng, sides[0], len);
    let mut up = closed_steps(rng, sides[1], len);
    rng.shuffle(&mut up);
    let mut steps: Vec<Point> = across.into_iter().zip(up).map(Point::from).collect();
    // A step of no length has no angle, so it gets a class of its own.
    steps.sort_by(|a, b| {
        let half = |step: &Point| step.cmp(&[0, 0]);
        half(a).cmp(&half(b)).then_with(|| (a[1] * b[0]).cmp(&(a[0] * b[1])))
    });
    let mut at = [0, 0];
    let corner = |step: Point| {
        at = [at[0] + step[0], at[1] + step[1]];
        at
    };
    let corners: Vec<Point> = steps.into_iter().map(corner).collect();
    let least = [0, 1].map(|axis| corners.iter().map(|corner| corner[axis]).min().unwrap_or(0));
    corners.into_iter().map(|[x, y]| [x - least[0], y - least[1]]).collect()
}

/// The steps of a walk from 0 to `side` and back, with `len` stops.
fn closed_steps(rng: &mut Rng, side: i128, len: usize) -> Vec<i128> {
    let mut stops: Vec<i128> = (0..len).map(|_| up_to(rng, side)).collect();
    stops.sort_unstable();
    let (mut walk, back): (Vec<i128>, Vec<i128>) = stops.into_iter().partition(|_| rng.one_in(2));
    walk.extend(back.into_iter().rev());
    (0..len).map(|index| walk[(index + 1) % len] - walk[index]).collect()
}

/// Points on one line of the lattice and on the next, so that long vectors have cross products such as 0 and 1.
pub(super) fn nearly_collinear(rng: &mut Rng, sides: Point, len: usize) -> Vec<Point> {
    let lines = if rng.one_in(4) { 1 } else { 2 };
    let per_line = len.div_ceil(lines).max(2) + rng.skewed(0, 2);
    let [aside, along] = neighbouring_directions(rng, sides.map(|side| side / per_line as i128));
    let mut cells: Vec<[usize; 2]> = (0..lines * per_line).map(|cell| [cell / lines, cell % lines]).collect();
    rng.shuffle(&mut cells);
    cells.truncate(len);
    cells.sort_unstable();
    let is_mirrored = rng.one_in(2);
    let point = |[step, line]: [usize; 2]| {
        let [x, y] = [0, 1].map(|axis| step as i128 * along[axis] + line as i128 * aside[axis]);
        [x, if is_mirrored { sides[1] - y } else { y }]
    };
    cells.into_iter().map(point).collect()
}

/// Two vectors whose cross product is 1 or -1, nearly as long as `most` allows: convergents of a continued fraction.
fn neighbouring_directions(rng: &mut Rng, most: Point) -> [Point; 2] {
    let [mut shorter, mut longer] = if rng.one_in(2) { [[1, 0], [0, 1]] } else { [[0, 1], [1, 0]] };
    loop {
        let room =
            [0, 1].map(|axis| (most[axis] - shorter[axis]).checked_div(longer[axis]).unwrap_or(i128::MAX));
        let fits = (0..2).all(|axis| shorter[axis] + longer[axis] <= most[axis]);
        if !fits {
            return [shorter, longer];
        }
        let times = (rng.between(1, 3) as i128).min(room[0]).min(room[1]);
        let next = [0, 1].map(|axis| shorter[axis] + times * longer[axis]);
        shorter = std::mem::replace(&mut longer, next);
    }
}

pub(super) fn nearly_circular(rng: &mut Rng, sides: Point, len: usize) -> Vec<Point> {
    let radius = sides[0].min(sides[1]) / 2;
    if len >= LEAST_BEVELLED && rng.one_in(2) {
        return bevelled(rng, radius, len);
    }
    // Mirror images lie on the same circle exactly, and have equal distances.
    let images = if rng.one_in(3) { rng.between(2, 8) } else { 1 };
    let mut points = Vec::with_capacity(len);
    while points.len() < len {
        let eight = on_circle(rng, radius);
        points.extend(eight.into_iter().take(images).map(|[x, y]| [radius + x, radius + y]));
    }
    points.truncate(len);
    points
}

/// A point of the circle around the origin, rounded inwards, and its mirror images, in any order.
fn on_circle(rng: &mut Rng, radius: i128) -> Vec<Point> {
    let near = up_to(rng, (radius * radius / 2).isqrt());
    let far = (radius * radius - near * near).isqrt();
    let mut eight = [[near, far], [far, near]].map(|[x, y]| [[x, y], [-x, y], [x, -y], [-x, -y]]).concat();
    rng.shuffle(&mut eight);
    eight
}

/// The ends of a diameter, and short edges just outside the circle that face one of them.
///
/// The distance from an end then rises and falls several times along the hull, which calipers may not expect.
fn bevelled(rng: &mut Rng, half_side: i128, len: usize) -> Vec<Point> {
    let radius = half_side - half_side / 4;
    let [x, y] = on_circle(rng, radius)[0];
    let ends = [[x, y], [-x, -y]];
    let a_little = |rng: &mut Rng, [x, y]: Point| {
        let share = up_to(rng, radius / BEVEL_DIVISOR);
        [x, y].map(|length| length * share / radius.max(1))
    };
    let sign = rng.pick(&[1, -1]);
    let mut points = ends.to_vec();
    while points.len() < len {
        // Near the first end, where two bevels are not further apart than the ends, and to each side in turn.
        let [along, aside] = on_circle(rng, radius)[0].map(i128::abs);
        let aside = if points.len().is_multiple_of(4) { aside } else { -aside };
        let spot = [along * x - aside * y, along * y + aside * x].map(|length| length / radius.max(1));
        let outwards = a_little(rng, spot);
        let corner = [0, 1].map(|axis| spot[axis] + outwards[axis]);
        let end = rng.pick(&ends);
        let sight = [0, 1].map(|axis| corner[axis] - end[axis]);
        let lean = rng.pick(&[1, -1]);
        let slant = a_little(rng, sight).map(|length| lean * length);
        let edge = a_little(rng, [sight[1] - slant[0], -sight[0] - slant[1]]);
        points.extend([corner, [0, 1].map(|axis| corner[axis] + sign * edge[axis])]);
    }
    points.truncate(len);
    points.into_iter().map(|point| point.map(|length| half_side + length)).collect()
}
