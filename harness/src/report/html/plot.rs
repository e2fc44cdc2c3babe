//! Lines on two logarithmic axes, where a power is a straight line.

use super::markup::{Html, classed, element, tag};
use crate::model::show;

const WIDTH: f64 = 900.0;
const HEIGHT: f64 = 380.0;
const LEFT: f64 = 72.0;
const RIGHT: f64 = 36.0;
const TOP: f64 = 14.0;
const BOTTOM: f64 = 46.0;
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

fn rule(class: &str, [x1, y1, x2, y2]: [f64; 4]) -> Html {
    element("path", &[("class", class), ("d", &format!("M{x1:.1} {y1:.1}L{x2:.1} {y2:.1}"))], "")
}

fn label(anchor: &str, x: f64, y: f64, words: &str) -> Html {
    element("text", &[("x", &format!("{x:.1}")), ("y", &format!("{y:.1}")), ("text-anchor", anchor)], words)
}

/// Nothing, if there is no dot. Every value must be above zero.
pub(super) fn plot(lines: &[Line], unit: &str, quantity: Quantity, limit: Option<f64>) -> Html {
    let dots = lines.iter().flat_map(|line| &line.dots);
    if dots.clone().next().is_none() {
        return Html::default();
    }
    let (right, bottom) = (WIDTH - RIGHT, HEIGHT - BOTTOM);
    let across = Axis::new(dots.clone().map(|dot| dot.x), [LEFT, right]);
    let up = Axis::new(dots.map(|dot| dot.y).chain(limit), [bottom, TOP]);
    let mut parts = vec![label("middle", LEFT.midpoint(right), HEIGHT - 6.0, unit)];
    for (tick, x) in across.ticks().map(|tick| (tick, across.place(tick))) {
        let words = show::number(tick.round() as u64);
        parts.extend([rule("rule", [x, TOP, x, bottom]), label("middle", x, bottom + 18.0, &words)]);
    }
    for (words, y) in up.ticks().map(|tick| (quantity.label(tick), up.place(tick))) {
        parts.extend([rule("rule", [LEFT, y, right, y]), label("end", LEFT - 8.0, y + 4.0, &words)]);
    }
    if let Some((limit, y)) = limit.map(|limit| (quantity.label(limit), up.place(limit))) {
        let words = format!("limit: {limit}");
        parts.extend([rule("limit", [LEFT, y, right, y]), label("start", LEFT + 6.0, y + 15.0, &words)]);
    }
    let mut keys = Vec::new();
    for (index, line) in lines.iter().filter(|line| !line.dots.is_empty()).enumerate() {
        let hue = format!("--hue:{}", (210 + index * HUE_STEP) % 360);
        let place = |dot: &Dot| [across.place(dot.x), up.place(dot.y)].map(|place| format!("{place:.1}"));
        let points: Vec<String> = line.dots.iter().map(|dot| place(dot).join(",")).collect();
        let circle = |dot: &Dot| {
            let ([x, y], class) = (place(dot), if dot.failed { "failed" } else { "dot" });
            let about = format!("{}: {} at {} {unit}", line.name, quantity.label(dot.y), dot.x);
            let radius = if dot.failed { "5" } else { "2.5" };
            element("circle", &[("class", class), ("cx", &x), ("cy", &y), ("r", radius)], tag("title", about))
        };
        let drawn = [
            element("polyline", &[("points", &points.join(" "))], ""),
            line.dots.iter().map(circle).collect(),
        ];
        parts.push(element("g", &[("class", "line"), ("style", &hue)], drawn));
        keys.push(element("li", &[("style", &hue), ("tabindex", "0")], line.name.as_str()));
    }
    let attributes = [("viewBox", &*format!("0 0 {WIDTH} {HEIGHT}")), ("role", "img")];
    let picture = element("svg", &attributes, parts.into_iter().collect::<Html>());
    classed("figure", "plot", [picture, classed("ul", "keys", keys.into_iter().collect::<Html>())])
}
