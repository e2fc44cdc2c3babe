//! A tree or a graph, in which no edge runs through a vertex, and no label leaves a doubt about its edge.

use std::collections::{BTreeMap, BTreeSet};
use std::f64::consts::{FRAC_PI_2, TAU};

use generator::drawing::{Graph, GraphKind};

use super::geometry::{Curve, Point, Rectangle};
use super::layout::{Neighbours, closest};
use super::sheet::{Sheet, width_of};
use super::{Picture, names, values_at};
use crate::model::show::{counted, number};

/// More than any description gives. It bounds the work on a journal that was edited.
const MOST_EDGES: usize = 64;
/// Of a larger graph, only the vertices with an edge are drawn.
const MOST_VERTICES_DRAWN_WHOLE: u32 = 24;
/// In pixels: a vertex, what an edge keeps clear around one, and the least edge without a label.
const RADIUS: f64 = 13.0;
const CLEARANCE: f64 = 7.0;
const EDGE_LENGTH: f64 = 64.0;
/// Between the middles of two edges that join the same vertices.
const PARALLEL_GAP: f64 = 24.0;
/// How far aside edges are bent, until they pass all other vertices.
const DETOURS: [f64; 7] = [0.0, 18.0, -18.0, 36.0, -36.0, 54.0, -54.0];
/// A loop's handles: their length, and their angle from its middle in radians.
const LOOP_HANDLE: f64 = 62.0;
const LOOP_SPREAD: f64 = 0.5;
const LOOP_DIRECTIONS: u32 = 12;
/// A crowded picture is tried again with more room.
const ZOOMS: [f64; 4] = [1.0, 1.3, 1.7, 2.3];
/// In edge lengths. A layout with vertices closer than this would have to be enlarged beyond use.
const LEAST_DISTANCE: f64 = 0.2;

/// The vertices that are drawn, by their numbers, and the edges by their ends' places among those.
struct Drawn<'a> {
    graph: &'a Graph,
    vertices: Vec<u32>,
    edges: Vec<[usize; 2]>,
    radius: f64,
}

pub(super) fn picture(graph: &Graph) -> Option<Picture> {
    let drawn = Drawn::of(graph)?;
    let places = drawn.places()?;
    let sheet = ZOOMS.into_iter().find_map(|zoom| drawn.sheet(&places, zoom))?;
    Some(Picture { image: sheet.finish(), caption: drawn.caption() })
}

impl<'a> Drawn<'a> {
    fn of(graph: &'a Graph) -> Option<Self> {
        let all = graph.first..graph.first.checked_add(graph.vertices)?;
        let mut vertices: BTreeSet<u32> = graph.edges.iter().flatten().copied().collect();
        if graph.edges.len() > MOST_EDGES || vertices.iter().any(|vertex| !all.contains(vertex)) {
            return None;
        }
        if graph.vertices <= MOST_VERTICES_DRAWN_WHOLE {
            vertices.extend(all);
        }
        let radius = RADIUS.max(width_of(&vertices.last()?.to_string()) / 2.0 + 3.0);
        let edges = graph.edges.iter().map(|ends| ends.map(|end| vertices.range(..end).count())).collect();
        Some(Self { graph, vertices: vertices.into_iter().collect(), edges, radius })
    }

    fn edge_label(&self, edge: usize) -> String {
        values_at(&self.graph.of_edges, edge).join(", ")
    }

    fn vertex_label(&self, vertex: u32) -> String {
        values_at(&self.graph.of_vertices, (vertex - self.graph.first) as usize).join(", ")
    }

    /// In pixels, with room for the labels.
    fn places(&self) -> Option<Vec<Point>> {
        let on_edges = (0..self.edges.len()).map(|edge| width_of(&self.edge_label(edge))).fold(0.0, f64::max);
        let beside =
            self.vertices.iter().map(|&vertex| width_of(&self.vertex_label(vertex))).fold(0.0, f64::max);
        let neighbours = Neighbours::new(self.vertices.len(), &self.edges);
        let apart = 2.0 * (self.radius + CLEARANCE);
        if matches!(self.graph.kind, GraphKind::Tree | GraphKind::RootedTree) {
            let across = (apart + beside).max(1.5 * on_edges);
            return Some(
                neighbours.hung().iter().map(|at| Point::new(at.x * across, at.y * EDGE_LENGTH)).collect(),
            );
        }
        let places = neighbours.spread();
        let least = Some(closest(&places)).filter(|&least| least >= LEAST_DISTANCE)?;
        let length = (EDGE_LENGTH + 2.0 * (self.radius - RADIUS) + on_edges.max(beside)).max(apart / least);
        Some(places.into_iter().map(|place| place * length).collect())
    }

    /// Nothing, if something has no room.
    fn sheet(&self, places: &[Point], zoom: f64) -> Option<Sheet> {
        let places: Vec<Point> = places.iter().map(|&place| place * zoom).collect();
        let mut sheet = Sheet::default();
        for (vertex, &place) in self.vertices.iter().zip(&places) {
            sheet.disc("vertex", place, self.radius, &format!("vertex {vertex}"));
            sheet.write("", place, &vertex.to_string());
        }
        let mut curves: Vec<(usize, Curve)> = Vec::new();
        // Loops come last, and take the room that is left.
        for ([a, b], edges) in self.bundles().into_iter().filter(|([a, b], _)| a != b) {
            for (edge, mut curve) in edges.iter().zip(self.bundle(&places, [a, b], edges.len(), zoom)?) {
                if self.edges[*edge][0] != a {
                    curve.0.reverse();
                }
                self.draw_edge(&mut sheet, curve);
                curves.push((*edge, curve));
            }
        }
        for (edge, &[vertex, _]) in self.edges.iter().enumerate().filter(|(_, [a, b])| a == b) {
            let curve = self.loop_at(&sheet, places[vertex], zoom)?;
            self.draw_edge(&mut sheet, curve);
            curves.push((edge, curve));
        }
        for (edge, curve) in curves.into_iter().filter(|_| !self.graph.of_edges.is_empty()) {
            sheet.label_on("weight", &self.edge_label(edge), curve)?;
        }
        for (&vertex, &place) in
            self.vertices.iter().zip(&places).filter(|_| !self.graph.of_vertices.is_empty())
        {
            sheet.label_beside("value", &self.vertex_label(vertex), place, self.radius)?;
        }
        Some(sheet)
    }

    fn draw_edge(&self, sheet: &mut Sheet, curve: Curve) {
        sheet.stroke("edge", curve);
        if self.graph.kind == GraphKind::Directed {
            sheet.arrow_at_end(curve);
        }
    }

    /// The edges between each two vertices, in either direction.
    fn bundles(&self) -> BTreeMap<[usize; 2], Vec<usize>> {
        let mut bundles: BTreeMap<[usize; 2], Vec<usize>> = BTreeMap::new();
        for (edge, &[a, b]) in self.edges.iter().enumerate() {
            bundles.entry([a.min(b), a.max(b)]).or_default().push(edge);
        }
        bundles
    }

    /// So many curves side by side from one vertex to another.
    fn bundle(&self, places: &[Point], [a, b]: [usize; 2], count: usize, zoom: f64) -> Option<Vec<Curve>> {
        let others = || places.iter().enumerate().filter(|&(vertex, _)| vertex != a && vertex != b);
        let is_clear = |curve: &Curve| {
            let is_far = |&point: &Point| {
                others().all(|(_, &other)| (other - point).length() > self.radius + CLEARANCE)
            };
            curve.samples().iter().all(is_far)
        };
        let bent_by = |detour: f64| -> Vec<Curve> {
            let bend =
                |place: usize| detour + (place as f64 - (count - 1) as f64 / 2.0) * PARALLEL_GAP * zoom;
            (0..count)
                .map(|place| Curve::bent(places[a], places[b], bend(place)).trimmed(self.radius))
                .collect()
        };
        DETOURS.into_iter().map(bent_by).find(|curves| curves.iter().all(is_clear))
    }

    /// In the direction with the most room, and by choice upwards.
    fn loop_at(&self, sheet: &Sheet, place: Point, zoom: f64) -> Option<Curve> {
        let rated = (0..LOOP_DIRECTIONS).filter_map(|step| {
            let angle = f64::from(step) * TAU / f64::from(LOOP_DIRECTIONS) - FRAC_PI_2;
            let length = LOOP_HANDLE * zoom.sqrt() + self.radius - RADIUS;
            let handle = |aside: f64| place + Point::at_angle(angle + aside) * length;
            let curve = Curve([place, handle(-LOOP_SPREAD), handle(LOOP_SPREAD), place]).trimmed(self.radius);
            Some((sheet.crowding(Rectangle::square(curve.at(0.5), RADIUS + CLEARANCE / 2.0))?, curve))
        });
        rated.min_by_key(|&(strokes, _)| strokes).map(|(_, curve)| curve)
    }

    fn caption(&self) -> String {
        let Graph { kind, first, vertices, edges, of_edges, of_vertices } = self.graph;
        let count_of = |count: u64| {
            if count == 1 { "1 vertex".to_owned() } else { format!("{} vertices", number(count)) }
        };
        let (all, edges) = (count_of((*vertices).into()), counted(edges.len() as u64, "edge"));
        let mut caption = match kind {
            GraphKind::Tree => format!("A tree of {all}."),
            GraphKind::RootedTree => format!("A tree of {all}, with its root {first} on top."),
            GraphKind::Undirected => format!("A graph of {all} and {edges}."),
            GraphKind::Directed => format!("A directed graph of {all} and {edges}."),
        };
        if !of_edges.is_empty() {
            caption += &format!(" On each edge: {}.", names(of_edges));
        }
        if !of_vertices.is_empty() {
            caption += &format!(" Beside the i-th vertex: the i-th of {}.", names(of_vertices));
        }
        let hidden = u64::from(*vertices) - self.vertices.len() as u64;
        if hidden > 0 {
            caption += &format!(" Not drawn: {} without an edge.", count_of(hidden));
        }
        caption
    }
}

#[cfg(test)]
mod tests {
    use generator::drawing::{Column, Graph, GraphKind, Shape};

    use super::picture;

    fn weighted(vertices: u32, edges: &[[u32; 2]]) -> Graph {
        let values = (0..edges.len()).map(|edge| format!("w{edge}")).collect();
        let of_edges = vec![Column { name: "w".to_owned(), values }];
        Graph {
            kind: GraphKind::Directed,
            first: 1,
            vertices,
            edges: edges.to_vec(),
            of_edges,
            of_vertices: Vec::new(),
        }
    }

    #[test]
    fn loops_and_double_edges_are_all_there_and_apart() {
        let image =
            picture(&weighted(2, &[[1, 2], [1, 2], [2, 1], [1, 1], [1, 1]])).unwrap().image.to_string();
        let paths: std::collections::HashSet<&str> =
            image.split("class=\"edge\" d=\"").skip(1).filter_map(|rest| rest.split('"').next()).collect();
        assert_eq!((paths.len(), image.matches("class=\"arrow\"").count()), (5, 5));
        assert!((0..5).all(|edge| image.contains(&format!(">w{edge}<"))));
    }

    #[test]
    fn vertices_that_are_left_out_are_counted_and_a_stray_edge_gives_no_picture() {
        let caption = picture(&weighted(1000, &[[7, 1000]])).unwrap().caption;
        assert!(caption.ends_with("Not drawn: 998 vertices without an edge."), "{caption}");
        assert!(picture(&weighted(2, &[[1, 3]])).is_none());
    }

    #[test]
    fn nearly_every_small_graph_has_room() {
        let inputs =
            generator::describe("n m: 1..99\na[n]: 0..1e9\ngraph(n, m) directed, w: 1..1e9").unwrap();
        let is_drawn = |n: &u64| {
            let input = inputs.generate(&format!("uniform-7-{n}").parse().unwrap()).unwrap();
            let Shape::Graph(graph) = &inputs.drawings(&input)[0].shape else { panic!("no graph") };
            picture(graph).is_some()
        };
        let drawn = (0..100).filter(is_drawn).count();
        assert!(drawn >= 90, "{drawn}");
    }
}
