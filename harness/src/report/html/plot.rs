//! Lines on two logarithmic axes, where a power is a straight line.
//!
//! Places are percentages of the picture, so that it fits any screen while its letters keep their size.

use super::markup::{Html, classed, element, tag};
use crate::model::show;

/// The golden angle, which keeps any number of hues apart.
const HUE_STEP: usize = 137;

pub(super) struct Line {
    pub(super) name: String,
    pub(super) dots: Vec<Dot>,
}

pub(super) struct Dot {
    pub(super) x: f64,
    pub(super) y: f64,
    pub(super) failed: bool,
}

/// What the height of a dot is.
#[derive(Clone, Copy)]
pub(super) enum Quantity {
    Seconds,
    Megabytes,
}

impl Quantity {
    fn label(self, value: f64) -> String {
        match self {
            Self::Seconds if value < 0.000_999 => format!("{:.0} µs", value * 1e6),
            Self::Seconds => show::seconds(value).replace(".00 ", " "),
            Self::Megabytes => format!("{} MB", (value * 10.0).round() / 10.0),
        }
    }
}

/// Whole powers of ten that hold some values, laid between two places.
struct Axis {
    powers: [i32; 2],
    places: [f64; 2],
}

impl Axis {
    fn new(values: impl Iterator<Item = f64> + Clone, places: [f64; 2]) -> Self {
        let low = values.clone().fold(f64::MAX, f64::min).log10().floor() as i32;
        let high = values.fold(f64::MIN, f64::max).log10().ceil() as i32;
        Self { powers: [low, high.max(low + 1)], places }
    }

    fn place(&self, value: f64) -> f64 {
        let share = (value.log10() - f64::from(self.powers[0])) / f64::from(self.powers[1] - self.powers[0]);
        self.places[0] + share * (self.places[1] - self.places[0])
    }

    fn ticks(&self) -> impl Iterator<Item = f64> {
        (self.powers[0]..=self.powers[1]).map(|power| 10_f64.powi(power))
    }
}

/// The style that gives the `index`-th of several things a colour of its own.
pub(super) fn hue(index: usize) -> String {
    format!("--hue:{}", (210 + index * HUE_STEP) % 360)
}

fn percent(place: f64) -> String {
    format!("{place:.2}%")
}

fn rule(class: &str, ends: [f64; 4]) -> Html {
    let [x1, y1, x2, y2] = ends.map(percent);
    element("line", &[("class", class), ("x1", &x1), ("y1", &y1), ("x2", &x2), ("y2", &y2)], "")
}

/// `class` says on which side of its place it stands.
fn label(class: &str, x: f64, y: f64, words: &str) -> Html {
    element("text", &[("class", class), ("x", &percent(x)), ("y", &percent(y))], words)
}

/// A power of ten in few enough letters for a phone.
fn short(tick: f64) -> String {
    let prefixes = [(1e9, "G"), (1e6, "M"), (1e3, "k")];
    let (size, prefix) = prefixes.into_iter().find(|&(size, _)| tick >= size).unwrap_or((1.0, ""));
    format!("{:.0}{prefix}", tick / size)
}

struct Frame<'a> {
    across: Axis,
    up: Axis,
    unit: &'a str,
    quantity: Quantity,
}

impl Frame<'_> {
    fn rules(&self, limit: Option<f64>) -> Html {
        let mut parts = vec![label("title", 50.0, 100.0, self.unit)];
        for (tick, x) in self.across.ticks().map(|tick| (tick, self.across.place(tick))) {
            parts.extend([rule("rule", [x, 0.0, x, 100.0]), label("below", x, 100.0, &short(tick))]);
        }
        for (tick, y) in self.up.ticks().map(|tick| (tick, self.up.place(tick))) {
            parts.extend([
                rule("rule", [0.0, y, 100.0, y]),
                label("left", 0.0, y, &self.quantity.label(tick)),
            ]);
        }
        if let Some(limit) = limit {
            let (y, words) = (self.up.place(limit), format!("limit: {}", self.quantity.label(limit)));
            parts.extend([rule("limit", [0.0, y, 100.0, y]), label("inside", 0.0, y, &words)]);
        }
        parts.into_iter().collect()
    }

    fn line(&self, line: &Line) -> Html {
        let place = |dot: &Dot| [self.across.place(dot.x), self.up.place(dot.y)];
        let points: Vec<String> =
            line.dots.iter().map(place).map(|[x, y]| format!("{x:.2},{y:.2}")).collect();
        let circle = |dot: &Dot| {
            let [x, y] = place(dot).map(percent);
            let (class, radius) = if dot.failed { ("failed", "5") } else { ("dot", "2.5") };
            let about = format!("{}: {} at {} {}", line.name, self.quantity.label(dot.y), dot.x, self.unit);
            element("circle", &[("class", class), ("cx", &x), ("cy", &y), ("r", radius)], tag("title", about))
        };
        // A polyline takes no percentages, so it gets a picture of 100 by 100 that is stretched.
        let stretched = [("viewBox", "0 0 100 100"), ("preserveAspectRatio", "none")];
        let polyline = element("svg", &stretched, element("polyline", &[("points", &points.join(" "))], ""));
        Html::from([polyline, line.dots.iter().map(circle).collect()])
    }
}

/// Nothing, if there is no dot. Every value must be above zero.
pub(super) fn plot(lines: &[Line], unit: &str, quantity: Quantity, limit: Option<f64>) -> Html {
    let dots = lines.iter().flat_map(|line| &line.dots);
    if dots.clone().next().is_none() {
        return Html::default();
    }
    let across = Axis::new(dots.clone().map(|dot| dot.x), [0.0, 100.0]);
    let up = Axis::new(dots.map(|dot| dot.y).chain(limit), [100.0, 0.0]);
    let frame = Frame { across, up, unit, quantity };
    let mut parts = vec![frame.rules(limit)];
    let mut keys = Vec::new();
    for (index, line) in lines.iter().filter(|line| !line.dots.is_empty()).enumerate() {
        parts.push(element("g", &[("class", "line"), ("style", &hue(index))], frame.line(line)));
        keys.push(element("li", &[("style", &hue(index)), ("tabindex", "0")], line.name.as_str()));
    }
    let about = match quantity {
        Quantity::Seconds => format!("Time against {unit}"),
        Quantity::Megabytes => format!("Memory against {unit}"),
    };
    let picture =
        element("svg", &[("role", "img"), ("aria-label", &about)], parts.into_iter().collect::<Html>());
    let keys = classed("ul", "keys", keys.into_iter().collect::<Html>());
    classed("figure", "plot", [classed("div", "frame", picture), keys])
}
