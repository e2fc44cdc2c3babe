//! An SVG picture that remembers what is where, so that labels go where there is room.

use std::f64::consts::FRAC_PI_4;

use super::geometry::{Curve, Point, Rectangle};
use crate::report::html::markup::{Html, element, tag};

/// Of the monospaced letters of `.drawing text` in page.css.
const LETTER_WIDTH: f64 = 7.4;
const LABEL_HEIGHT: f64 = 15.0;
const MARGIN: f64 = 8.0;
const ARROW_LENGTH: f64 = 10.0;
/// Half the angle at an arrow's tip, in radians.
const ARROW_SPREAD: f64 = 0.38;
/// On a narrow screen a picture shrinks to this share at most, and then scrolls. Smaller letters cannot be read.
const LEAST_SCALE: f64 = 0.75;

#[derive(Default)]
pub(super) struct Sheet {
    parts: Vec<Html>,
    /// What no label may cover.
    solids: Vec<Rectangle>,
    /// What a label had better not cover.
    strokes: Vec<Vec<Point>>,
}

pub(super) fn width_of(text: &str) -> f64 {
    text.chars().count() as f64 * LETTER_WIDTH
}

fn reach_of(text: &str) -> Point {
    Point::new(width_of(text) + 6.0, LABEL_HEIGHT) * 0.5
}

fn pixels(value: f64) -> String {
    format!("{value:.1}")
}

impl Sheet {
    pub(super) fn stroke(&mut self, class: &str, curve: Curve) {
        let [from, first, second, to] = curve.0;
        self.path(class, &format!("M{from}C{first} {second} {to}"));
        self.strokes.push(curve.samples());
    }

    pub(super) fn arrow_at_end(&mut self, curve: Curve) {
        let tip = curve.0[3];
        let base = curve.samples().into_iter().rfind(|&point| (point - tip).length() >= ARROW_LENGTH);
        let back = (base.unwrap_or(curve.0[0]) - tip).direction() * ARROW_LENGTH;
        let [left, right] = [ARROW_SPREAD, -ARROW_SPREAD].map(|angle| tip + back.turned(angle));
        self.path("arrow", &format!("M{tip}L{left}L{right}Z"));
        self.solids.push(Rectangle::square(tip + back * 0.5, ARROW_LENGTH / 2.0));
    }

    fn path(&mut self, class: &str, path: &str) {
        self.parts.push(element("path", &[("class", class), ("d", path)], ""));
    }

    /// `about` shows under a pointer.
    pub(super) fn disc(&mut self, class: &str, centre: Point, radius: f64, about: &str) {
        let [x, y, r] = [centre.x, centre.y, radius].map(pixels);
        self.parts.push(element(
            "circle",
            &[("class", class), ("cx", &x), ("cy", &y), ("r", &r)],
            tag("title", about),
        ));
        self.solids.push(Rectangle::square(centre, radius));
    }

    /// Whatever is there.
    pub(super) fn write(&mut self, class: &str, centre: Point, text: &str) {
        let [x, y] = [centre.x, centre.y].map(pixels);
        self.parts.push(element("text", &[("class", class), ("x", &x), ("y", &y)], text));
        self.solids.push(Rectangle { centre, reach: reach_of(text) });
    }

    /// How many strokes run through an area, unless something solid is in it.
    pub(super) fn crowding(&self, area: Rectangle) -> Option<usize> {
        let runs_through =
            |stroke: &&Vec<Point>| stroke.iter().any(|&point| area.overlaps(Rectangle::square(point, 1.0)));
        let is_free = !self.solids.iter().any(|solid| solid.overlaps(area));
        is_free.then(|| self.strokes.iter().filter(runs_through).count())
    }

    /// The first of the clearest places for a text that at most `most_strokes` run through.
    fn room_for(
        &self,
        text: &str,
        places: impl Iterator<Item = Point>,
        most_strokes: usize,
    ) -> Option<Point> {
        let rated = places
            .filter_map(|centre| Some((self.crowding(Rectangle { centre, reach: reach_of(text) })?, centre)));
        let clearest =
            rated.filter(|&(strokes, _)| strokes <= most_strokes).min_by_key(|&(strokes, _)| strokes);
        clearest.map(|(_, centre)| centre)
    }

    /// On this stroke and on no other, so that there is no doubt whose label it is. Its plate keeps a minus sign from
    /// looking like a part of the stroke.
    pub(super) fn label_on(&mut self, class: &str, text: &str, curve: Curve) -> Option<()> {
        let shares = [0.5, 0.42, 0.58, 0.34, 0.66, 0.26, 0.74, 0.18, 0.82];
        let centre = self.room_for(text, shares.into_iter().map(|share| curve.at(share)), 1)?;
        let (corner, size) = (centre - reach_of(text), reach_of(text) * 2.0);
        let [x, y, width, height] = [corner.x, corner.y, size.x, size.y].map(pixels);
        let plate =
            [("class", "plate"), ("x", &x), ("y", &y), ("width", &width), ("height", &height), ("rx", "4")];
        self.parts.push(element("rect", &plate, ""));
        self.write(class, centre, text);
        Some(())
    }

    /// Next to a disc: by choice level with it, or else above or below, or else at a corner.
    pub(super) fn label_beside(&mut self, class: &str, text: &str, centre: Point, radius: f64) -> Option<()> {
        let gap = reach_of(text) + Point::new(radius + 0.5, radius + 0.5);
        let place = |eighths: u8| {
            let towards = Point::at_angle(f64::from(eighths) * FRAC_PI_4);
            centre + Point::new(towards.x.round() * gap.x, towards.y.round() * gap.y)
        };
        let centre = self.room_for(text, [0, 4, 6, 2, 7, 5, 1, 3].into_iter().map(place), usize::MAX)?;
        self.write(class, centre, text);
        Some(())
    }

    pub(super) fn finish(self) -> Html {
        let corners = self.solids.iter().flat_map(|solid| solid.corners());
        let (mut low, mut high) = (Point::new(f64::MAX, f64::MAX), Point::new(f64::MIN, f64::MIN));
        for point in corners.chain(self.strokes.iter().flatten().copied()) {
            low = Point::new(low.x.min(point.x - MARGIN), low.y.min(point.y - MARGIN));
            high = Point::new(high.x.max(point.x + MARGIN), high.y.max(point.y + MARGIN));
        }
        let size = high - low;
        let style = format!("width:{:.0}px;min-width:{:.0}px", size.x, size.x * LEAST_SCALE);
        let attributes = [("viewBox", &*format!("{low} {size}")), ("style", &style)];
        element("svg", &attributes, self.parts.into_iter().collect::<Html>())
    }
}
