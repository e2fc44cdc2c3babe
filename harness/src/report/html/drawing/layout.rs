//! Where the vertices of a graph go, in units of an edge's length. Vertices count from 0 here.

use std::collections::VecDeque;

use super::geometry::Point;

/// Springs can come to rest in a tangle, so the best of several starts is taken.
const STARTS: u32 = 8;
/// Forty vertices have settled by then.
const ROUNDS: usize = 120;
/// How far a piece of the graph tries to stay from another, beyond half the length of the longest path.
const GAP_BETWEEN_PIECES: f64 = 0.7;

/// Each vertex's neighbours, in order and once each.
pub(super) struct Neighbours(Vec<Vec<usize>>);

impl Neighbours {
    pub(super) fn new(vertices: usize, edges: &[[usize; 2]]) -> Self {
        let of = |vertex: usize| {
            let is_joined =
                |&other: &usize| edges.contains(&[vertex, other]) || edges.contains(&[other, vertex]);
            (0..vertices).filter(is_joined).collect()
        };
        Self((0..vertices).map(of).collect())
    }

    /// Vertex 0 on top, the leaves side by side, and each parent over the middle of its children.
    pub(super) fn hung(&self) -> Vec<Point> {
        let mut places = vec![None; self.0.len()];
        let mut leaves = 0.0;
        for root in 0..places.len() {
            self.hang(root, 0.0, &mut leaves, &mut places);
        }
        places.into_iter().flatten().collect()
    }

    /// Gives the vertex's x, unless it had its place already.
    fn hang(&self, vertex: usize, depth: f64, leaves: &mut f64, places: &mut [Option<Point>]) -> Option<f64> {
        if places[vertex].is_some() {
            return None;
        }
        places[vertex] = Some(Point::default());
        let children = self.0[vertex].iter();
        let children: Vec<f64> =
            children.filter_map(|&child| self.hang(child, depth + 1.0, leaves, places)).collect();
        let x = match children.first().zip(children.last()) {
            Some((first, last)) => first.midpoint(*last),
            None => std::mem::replace(leaves, *leaves + 1.0),
        };
        places[vertex] = Some(Point::new(x, depth));
        Some(x)
    }

    /// Any two vertices are about as far apart as the shortest path between them is long (stress majorization).
    pub(super) fn spread(&self) -> Vec<Point> {
        let lengths = self.path_lengths();
        let layouts = (0..STARTS).map(|start| settled(&lengths, start));
        levelled(
            layouts.min_by(|a, b| stress(a, &lengths).total_cmp(&stress(b, &lengths))).unwrap_or_default(),
        )
    }

    fn path_lengths(&self) -> Vec<Vec<f64>> {
        let from = |start: usize| {
            let mut lengths: Vec<Option<f64>> = vec![None; self.0.len()];
            let mut queue = VecDeque::from([(start, 0.0)]);
            while let Some((vertex, length)) = queue.pop_front() {
                if lengths[vertex].is_none() {
                    lengths[vertex] = Some(length);
                    queue.extend(self.0[vertex].iter().map(|&next| (next, length + 1.0)));
                }
            }
            lengths
        };
        let lengths: Vec<Vec<Option<f64>>> = (0..self.0.len()).map(from).collect();
        let longest = lengths.iter().flatten().flatten().copied().fold(1.0, f64::max);
        let apart = longest / 2.0 + GAP_BETWEEN_PIECES;
        lengths.iter().map(|row| row.iter().map(|length| length.unwrap_or(apart)).collect()).collect()
    }
}

fn settled(lengths: &[Vec<f64>], start: u32) -> Vec<Point> {
    // A spiral with another turn for each start, so that the same graph always gets the same picture.
    let on_spiral = |vertex: usize| {
        Point::at_angle(vertex as f64 * f64::from(start + 1) * 0.7) * (vertex as f64 + 1.0).sqrt()
    };
    let mut places: Vec<Point> = (0..lengths.len()).map(on_spiral).collect();
    for vertex in (0..ROUNDS).flat_map(|_| 0..lengths.len()) {
        let mut sum = Point::default();
        let mut weights = 0.0;
        for (&other, &length) in places.iter().zip(&lengths[vertex]).filter(|&(_, &length)| length > 0.0) {
            let wanted = other + (places[vertex] - other).direction() * length;
            sum = sum + wanted * length.powi(-2);
            weights += length.powi(-2);
        }
        if weights > 0.0 {
            places[vertex] = sum * weights.recip();
        }
    }
    places
}

fn pairs(count: usize) -> impl Iterator<Item = [usize; 2]> {
    (0..count).flat_map(|second| (0..second).map(move |first| [first, second]))
}

fn stress(places: &[Point], lengths: &[Vec<f64>]) -> f64 {
    pairs(places.len()).map(|[a, b]| ((places[a] - places[b]).length() / lengths[a][b] - 1.0).powi(2)).sum()
}

/// Turned so that the two farthest vertices are level, with the lower number on the left.
fn levelled(places: Vec<Point>) -> Vec<Point> {
    let spans = pairs(places.len()).map(|[a, b]| places[b] - places[a]);
    let longest = spans.max_by(|a, b| a.length().total_cmp(&b.length())).unwrap_or_default();
    places.into_iter().map(|place| place.turned(-longest.angle())).collect()
}

/// The least distance between two vertices, or 1 if that is less.
pub(super) fn closest(places: &[Point]) -> f64 {
    pairs(places.len()).map(|[a, b]| (places[a] - places[b]).length()).fold(1.0, f64::min)
}

#[cfg(test)]
mod tests {
    use super::{Neighbours, Point};

    #[test]
    fn a_parent_is_over_the_middle_of_its_children() {
        let places = Neighbours::new(4, &[[2, 0], [0, 1], [3, 2]]).hung();
        assert_eq!(places, [(0.5, 0.0), (0.0, 1.0), (1.0, 1.0), (1.0, 2.0)].map(|(x, y)| Point::new(x, y)));
    }

    #[test]
    fn a_cycle_is_untangled() {
        let edges = [[0, 3], [3, 1], [1, 5], [5, 2], [2, 4], [4, 0]];
        let places = Neighbours::new(6, &edges).spread();
        let centre = places.iter().fold(Point::default(), |sum, &place| sum + place) * (1.0 / 6.0);
        let spokes = places.iter().map(|&place| place - centre);
        let sides = edges.map(|[a, b]| places[a] - places[b]);
        // In a regular hexagon they are all alike.
        assert!(
            spokes.chain(sides).all(|line| (line.length() - sides[0].length()).abs() < 0.02),
            "{places:?}"
        );
    }
}
