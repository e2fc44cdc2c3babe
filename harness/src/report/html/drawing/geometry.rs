//! Points, boxes and curves on a sheet, in pixels. The y axis points down.

use std::fmt;
use std::ops::{Add, Mul, Sub};

/// A curve is known by points this far apart, which is less than any label's height.
const SAMPLE_PIXELS: f64 = 4.0;

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(super) struct Point {
    pub(super) x: f64,
    pub(super) y: f64,
}

impl Point {
    pub(super) fn new(x: f64, y: f64) -> Self {
        Self { x, y }
    }

    /// Of length 1.
    pub(super) fn at_angle(radians: f64) -> Self {
        Self::new(radians.cos(), radians.sin())
    }

    pub(super) fn length(self) -> f64 {
        self.x.hypot(self.y)
    }

    pub(super) fn angle(self) -> f64 {
        self.y.atan2(self.x)
    }

    pub(super) fn direction(self) -> Self {
        Self::at_angle(self.angle())
    }

    pub(super) fn turned(self, radians: f64) -> Self {
        Self::at_angle(self.angle() + radians) * self.length()
    }
}

impl Add for Point {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f64> for Point {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.1} {:.1}", self.x, self.y)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Rectangle {
    pub(super) centre: Point,
    /// Half its width and half its height.
    pub(super) reach: Point,
}

impl Rectangle {
    pub(super) fn square(centre: Point, reach: f64) -> Self {
        Self { centre, reach: Point::new(reach, reach) }
    }

    pub(super) fn overlaps(self, other: Self) -> bool {
        let (gap, reach) = (self.centre - other.centre, self.reach + other.reach);
        gap.x.abs() < reach.x && gap.y.abs() < reach.y
    }

    pub(super) fn corners(self) -> [Point; 2] {
        [self.centre - self.reach, self.centre + self.reach]
    }
}

/// A cubic Bézier curve.
#[derive(Clone, Copy)]
pub(super) struct Curve(pub(super) [Point; 4]);

impl Curve {
    pub(super) fn line(from: Point, to: Point) -> Self {
        Self::bent(from, to, 0.0)
    }

    /// Its middle lies `bend` to one side of the straight line.
    pub(super) fn bent(from: Point, to: Point, bend: f64) -> Self {
        let third = (to - from) * (1.0 / 3.0);
        // The middle of such a curve comes three quarters of the way to its handles.
        let aside = third.direction().turned(std::f64::consts::FRAC_PI_2) * (bend / 0.75);
        Self([from, from + third + aside, to - third + aside, to])
    }

    /// With both ends moved towards their handles.
    pub(super) fn trimmed(self, by: f64) -> Self {
        let [from, first, second, to] = self.0;
        Self([from + (first - from).direction() * by, first, second, to + (second - to).direction() * by])
    }

    /// `share` runs from 0 to 1.
    pub(super) fn at(self, share: f64) -> Point {
        let ([from, first, second, to], rest) = (self.0, 1.0 - share);
        let handles = (first * rest + second * share) * (3.0 * rest * share);
        from * rest.powi(3) + handles + to * share.powi(3)
    }

    pub(super) fn samples(self) -> Vec<Point> {
        let longest: f64 = self.0.windows(2).map(|pair| (pair[1] - pair[0]).length()).sum();
        let steps = (longest / SAMPLE_PIXELS).ceil().max(1.0);
        (0..=steps as usize).map(|step| self.at(step as f64 / steps)).collect()
    }
}
