//! A set of points in a frame, each with its number in the input and, where there is room, its coordinates.

use generator::drawing::Column;

use super::geometry::{Curve, Point};
use super::sheet::{Sheet, width_of};
use super::{Picture, names, values_at};
use crate::model::show::counted;

/// In pixels: the longer side of the area with points at most and for few points, the frame's distance from it, and a dot.
const SIDE: f64 = 240.0;
const SIDE_FOR_EACH_POINT: f64 = 60.0;
const PADDING: f64 = 18.0;
const RADIUS: f64 = 4.0;
/// At one scale, a set that is flatter than this would look like a line.
const MOST_FLATNESS: f64 = 12.0;
/// A label that is longer is hard to tie to its dot.
const LONGEST_LABEL: usize = 20;
/// More than any description gives. It bounds the work on a journal that was edited.
const MOST_POINTS: usize = 64;

/// One coordinate of all points, as distances from the least. They are exact where the numbers are too large for a float.
struct Axis<'a> {
    column: &'a Column,
    distances: Vec<f64>,
    /// The least and the greatest, as they are spelled.
    ends: [&'a str; 2],
    span: f64,
}

/// Points that are too close to be drawn apart, by their places in the input.
struct Dot {
    place: Point,
    points: Vec<usize>,
}

struct Plane<'a> {
    axes: [Axis<'a>; 2],
    others: &'a [Column],
    /// Pixels to a unit on each axis.
    scales: [f64; 2],
}

pub(super) fn picture(x: &Column, y: &Column, others: &[Column]) -> Option<Picture> {
    if x.values.len() != y.values.len() || x.values.len() > MOST_POINTS {
        return None;
    }
    let axes = [Axis::of(x)?, Axis::of(y)?];
    // One place in the plane is no picture.
    if axes.iter().all(|axis| axis.span == 0.0) {
        return None;
    }
    let plane = Plane::new(axes, others);
    let dots = plane.dots();
    let mut caption =
        format!("{} ({}, {}), numbered in order.", counted(x.values.len() as u64, "point"), x.name, y.name);
    let spelled = plane.sheet(&dots, |dot| plane.spelled(dot).filter(|label| label.len() <= LONGEST_LABEL));
    if spelled.is_some() && !others.is_empty() {
        caption += &format!(" After each: {}.", names(others));
    }
    let sheet = spelled.or_else(|| plane.sheet(&dots, |dot| Some(dot.numbers())))?;
    if plane.scales[0] != plane.scales[1] {
        caption += " The axes have different scales.";
    }
    if dots.iter().any(|dot| dot.points.iter().any(|&point| plane.pair(point) != plane.pair(dot.points[0]))) {
        caption += " Points that are too close to tell apart share a dot.";
    }
    Some(Picture { image: sheet.finish(), caption })
}

impl<'a> Axis<'a> {
    fn of(column: &'a Column) -> Option<Self> {
        // Every value of a field has the same number of decimal places.
        let whole = |value: &String| value.replace('.', "").parse::<i64>().ok().map(i128::from);
        let values: Vec<i128> = column.values.iter().map(whole).collect::<Option<_>>()?;
        let places = column.values.first()?.split_once('.').map_or(0, |(_, fraction)| fraction.len());
        let least = (0..values.len()).min_by_key(|&point| values[point])?;
        let greatest = (0..values.len()).max_by_key(|&point| values[point])?;
        let distance = |value: &i128| (value - values[least]) as f64 / 10_f64.powi(places as i32);
        let distances: Vec<f64> = values.iter().map(distance).collect();
        let ends = [least, greatest].map(|point| column.values[point].as_str());
        Some(Self { column, span: distances[greatest], distances, ends })
    }
}

impl Dot {
    fn numbers(&self) -> String {
        self.points.iter().map(|point| (point + 1).to_string()).collect::<Vec<String>>().join(",")
    }
}

impl<'a> Plane<'a> {
    fn new(axes: [Axis<'a>; 2], others: &'a [Column]) -> Self {
        let spans = [axes[0].span, axes[1].span];
        let (shorter, longer) = (spans[0].min(spans[1]), spans[0].max(spans[1]));
        let side = SIDE.min(SIDE_FOR_EACH_POINT * axes[0].distances.len() as f64);
        let scales = if shorter > 0.0 && longer > MOST_FLATNESS * shorter {
            spans.map(|span| side / span)
        } else {
            [side / longer; 2]
        };
        Self { axes, others, scales }
    }

    fn place(&self, x: f64, y: f64) -> Point {
        Point::new(x * self.scales[0], -y * self.scales[1])
    }

    fn pair(&self, point: usize) -> String {
        format!("({}, {})", self.axes[0].column.values[point], self.axes[1].column.values[point])
    }

    fn dots(&self) -> Vec<Dot> {
        let mut dots: Vec<Dot> = Vec::new();
        for (point, (&x, &y)) in self.axes[0].distances.iter().zip(&self.axes[1].distances).enumerate() {
            let place = self.place(x, y);
            match dots.iter_mut().find(|dot| (dot.place - place).length() < 2.0 * RADIUS) {
                Some(dot) => dot.points.push(point),
                None => dots.push(Dot { place, points: vec![point] }),
            }
        }
        dots
    }

    fn values(&self, point: usize) -> String {
        format!("{} {}", self.pair(point), values_at(self.others, point).join(", ")).trim_end().to_owned()
    }

    /// With all its values, if its points have the same.
    fn spelled(&self, dot: &Dot) -> Option<String> {
        let values = self.values(dot.points[0]);
        dot.points
            .iter()
            .all(|&point| self.values(point) == values)
            .then(|| format!("{}: {values}", dot.numbers()))
    }

    /// Nothing, if a dot has no label or no room for it.
    fn sheet(&self, dots: &[Dot], label: impl Fn(&Dot) -> Option<String>) -> Option<Sheet> {
        let mut sheet = Sheet::default();
        self.frame(&mut sheet);
        for dot in dots {
            let about = dot.points.iter().map(|&point| format!("{}: {}", point + 1, self.values(point)));
            sheet.disc("point", dot.place, RADIUS, &about.collect::<Vec<String>>().join("\n"));
        }
        for dot in dots {
            sheet.label_beside("value", &label(dot)?, dot.place, RADIUS)?;
        }
        Some(sheet)
    }

    /// A rule below and one on the left, with the least and the greatest value on each.
    fn frame(&self, sheet: &mut Sheet) {
        let [across, up] = &self.axes;
        let far = self.place(across.span, up.span);
        let corner = Point::new(-PADDING, PADDING);
        let ends = [Point::new(far.x + PADDING, corner.y), Point::new(corner.x, far.y - PADDING)];
        for (axis, end) in self.axes.iter().zip(ends) {
            sheet.stroke("rule", Curve::line(corner, end));
            let name = &axis.column.name;
            sheet.write("axis", end + (end - corner).direction() * (width_of(name) / 2.0 + 6.0), name);
        }
        let below = |x: f64| Point::new(x, PADDING + 11.0);
        let [least, greatest] = across.ends;
        if across.span > 0.0 && far.x < width_of(least).midpoint(width_of(greatest)) + 8.0 {
            sheet.write("axis", below(far.x / 2.0), &format!("{least} to {greatest}"));
        } else {
            sheet.write("axis", below(0.0), least);
            if across.span > 0.0 {
                sheet.write("axis", below(far.x), greatest);
            }
        }
        for (y, value) in [0.0, far.y].into_iter().zip(up.ends).take(if up.span > 0.0 { 2 } else { 1 }) {
            sheet.write("axis", Point::new(-PADDING - 5.0 - width_of(value) / 2.0, y), value);
        }
    }
}

#[cfg(test)]
mod tests {
    use generator::drawing::Column;

    use super::picture;

    /// The caption, and each dot's place.
    fn drawn(xs: &str, ys: &str) -> (String, Vec<[f64; 2]>) {
        let column = |name: &str, values: &str| Column {
            name: name.into(),
            values: values.split(' ').map(String::from).collect(),
        };
        let picture = picture(&column("x", xs), &column("y", ys), &[]).unwrap();
        let place = |rest: &str| [1, 3].map(|at| rest.split('"').nth(at).unwrap().parse().unwrap());
        (picture.caption, picture.image.to_string().split("class=\"point\"").skip(1).map(place).collect())
    }

    #[test]
    fn both_axes_have_one_scale_and_y_points_up() {
        let (caption, dots) = drawn("1000000000000000000 1000000000000000002", "0.5 1.5");
        assert_eq!(
            (&*caption, dots),
            ("2 points (x, y), numbered in order.", vec![[0.0, 0.0], [120.0, -60.0]])
        );
    }

    #[test]
    fn what_could_mislead_is_said() {
        assert!(drawn("0 500 1000", "0 1 0").0.ends_with("The axes have different scales."));
        let (caption, dots) = drawn("0 1 1000", "0 0 1000");
        assert!(caption.ends_with("share a dot.") && dots.len() == 2, "{caption}");
        let (caption, dots) = drawn("3 3 3", "4 4 5");
        assert_eq!((&*caption, dots.len()), ("3 points (x, y), numbered in order.", 2));
    }
}
