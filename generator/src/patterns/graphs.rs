//! Graphs that are built against an algorithm: a core that does the harm, and harmless edges around it.

use std::ops::RangeInclusive;

use super::span::Span;
use crate::components::Components;
use crate::number_set::{NumberSet, edge_number};

/// The graph that is asked for.
#[derive(Debug, Clone)]
pub struct GraphSpec {
    /// They count from 0.
    pub vertices: usize,
    /// Exactly so many are made.
    pub edges: usize,
    /// Any one value, if the edges have no weights.
    pub weights: RangeInclusive<i64>,
    /// Whether it must be in one piece, if directions are ignored.
    pub is_connected: bool,
    /// Whether an edge leads only from its first end to its second.
    pub is_directed: bool,
    /// Whether `u v` and `v u` are different edges that may both be there.
    pub is_two_way: bool,
}

/// One edge of a graph.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Edge {
    /// From and to.
    pub ends: [usize; 2],
    /// Within the spec's weights.
    pub weight: i64,
}

/// What a core may use. It has at least two vertices, and its directed edges lead upwards.
#[derive(Clone, Copy)]
pub(super) struct Room {
    vertices: usize,
    edges: usize,
    /// How many of the edges may close a cycle, if directions are ignored.
    cycles: usize,
    /// Positive, if they can be.
    weights: Span,
    is_directed: bool,
}

impl Room {
    fn edge(&self, from: usize, to: usize, weight: i128) -> Edge {
        Edge { ends: [from, to], weight: self.weights.clamp(weight) }
    }

    /// Edges from a hub to as many further vertices as fit. They are the work that is done again and again.
    fn add_leaves(&self, edges: &mut Vec<Edge>, hub: usize) {
        let leaves = (hub + 1..self.vertices).take(self.edges.saturating_sub(edges.len() + 1));
        edges.extend(leaves.map(|leaf| self.edge(hub, leaf, self.weights.high)));
        // A search that stops at its target must not stop early.
        if let Some(&Edge { ends: [_, last], .. }) = edges.last()
            && (hub..self.vertices - 1).contains(&last)
        {
            edges.push(self.edge(last, self.vertices - 1, self.weights.high));
        }
    }
}

/// Nothing, if no graph without loops has these counts.
pub(super) fn around(core: fn(Room) -> Vec<Edge>, spec: &GraphSpec) -> Option<Vec<Edge>> {
    let GraphSpec { vertices, edges: count, is_connected, is_directed, is_two_way, .. } = *spec;
    let all = Span::of(spec.weights.clone())?;
    let weights = Span { low: all.clamp(1).into(), ..all };
    if vertices < 2 {
        return (count == 0).then(Vec::new);
    }
    let cycles = if is_connected { count.checked_sub(vertices - 1)? } else { count };
    let room = Room { vertices, edges: count, cycles, weights, is_directed };
    let mut edges = core(room);
    edges.truncate(count);
    if is_connected {
        connect(room, &mut edges);
    }
    pad(room, is_two_way, &mut edges);
    Some(edges)
}

fn connect(room: Room, edges: &mut Vec<Edge>) {
    let mut components = Components::default();
    for edge in edges.iter() {
        components.join(edge.ends);
    }
    let links = (1..room.vertices).filter(|&vertex| components.join([vertex - 1, vertex]));
    edges.extend(links.map(|vertex| room.edge(vertex - 1, vertex, room.weights.high)));
}

/// Heavy edges between vertices with near numbers, which open no shortcut. They lead backwards where they may.
fn pad(room: Room, is_two_way: bool, edges: &mut Vec<Edge>) {
    if edges.len() >= room.edges {
        return;
    }
    let key = |[u, v]: [usize; 2]| if is_two_way { [u, v] } else { [u.min(v), u.max(v)] };
    let taken: NumberSet = edges.iter().map(|edge| edge_number(key(edge.ends))).collect();
    let upwards = (1..room.vertices).flat_map(|gap| (gap..room.vertices).rev().map(move |to| [to - gap, to]));
    let backwards = upwards.clone().take_while(|_| is_two_way).map(|[from, to]| [to, from]);
    let free = backwards.chain(upwards.clone()).filter(|&ends| !taken.contains(&edge_number(ends)));
    let padding = free.chain(upwards.cycle()).take(room.edges - edges.len());
    edges.extend(padding.map(|[from, to]| room.edge(from, to, room.weights.high)));
}

/// Half of the edges name their ends the other way round, so that union-find grows deep whichever root it keeps.
pub(super) fn chain(room: Room) -> Vec<Edge> {
    let length = room.edges.min(room.vertices - 1);
    let link = |to: usize| {
        let end = if to == length { room.vertices - 1 } else { to };
        let is_turned = !room.is_directed && to > length / 2;
        let [from, to] = if is_turned { [end, to - 1] } else { [to - 1, end] };
        room.edge(from, to, room.weights.high)
    };
    (1..=length).map(link).collect()
}

/// The middle vertex sinks with every other edge, whether the new root is the first end, the second, the lower or
/// the higher.
pub(super) fn against_unions(room: Room) -> Vec<Edge> {
    let others = room.vertices - 1;
    let middle = others / 2;
    let spoke = |index: usize| {
        let distance = index / 2 + 1;
        let [from, to] =
            if index.is_multiple_of(2) { [middle, middle + distance] } else { [middle - distance, middle] };
        // Kruskal's algorithm keeps this order.
        room.edge(from, to, room.weights.low + index as i128 * room.weights.width() / others as i128)
    };
    (0..others).map(spoke).collect()
}

/// Each step along a light path finds a shorter way to the hub.
pub(super) fn against_stale_entries(room: Room) -> Vec<Edge> {
    let light = room.weights.low;
    let fall = light.max(0) + 1;
    let most = (room.edges / 4).min(room.vertices / 2).min(room.cycles).min(room.vertices.saturating_sub(3));
    let steps = (room.weights.width() / fall).min(most as i128) as usize;
    let hub = (steps + 2).min(room.vertices - 1);
    let mut edges = Vec::new();
    // A far vertex that stays queued raises the average distance, so that LLL does not put the hub off.
    if steps > 0 {
        edges.push(room.edge(0, steps + 1, room.weights.high));
    }
    // If the hub queued the path in its own order, one pass would settle all of it.
    for step in (0..=steps).step_by(2).chain((1..=steps).step_by(2)) {
        edges.push(room.edge(step, hub, light + fall * (steps - step) as i128));
        if step < steps {
            edges.push(room.edge(step, step + 1, light));
        }
    }
    room.add_leaves(&mut edges, hub);
    edges
}

/// Like [`against_stale_entries`], but heavy edges queue the whole path at once, with an idle vertex after each step.
///
/// So the hub is always lighter than the front of the queue, and overtakes the path.
pub(super) fn against_reordered_queues(room: Room) -> Vec<Edge> {
    let light = room.weights.low;
    let fall = light.max(0) + 1;
    // A step takes four edges and two vertices, closes two cycles, and needs weights of its own at both ends.
    let most = (room.edges / 8).min(room.vertices / 4).min(room.cycles / 2);
    let steps = (room.weights.width() / (fall + 3)).min(most as i128) as usize;
    if steps == 0 {
        return against_stale_entries(room);
    }
    let hub = 2 * steps + 1;
    let heavy = |vertex: usize| room.weights.high - (hub - vertex) as i128;
    let mut edges = vec![room.edge(0, 1, light)];
    edges.extend((2..hub).map(|vertex| room.edge(0, vertex, heavy(vertex))));
    for step in 0..steps {
        let vertex = 2 * step + 1;
        edges.push(room.edge(vertex, hub, light + fall * (steps - step) as i128));
        if step + 1 < steps {
            edges.push(room.edge(vertex, vertex + 2, light));
        }
    }
    room.add_leaves(&mut edges, hub);
    edges
}

/// Each diamond doubles the number of shortest paths.
pub(super) fn diamonds(room: Room) -> Vec<Edge> {
    let count = (room.edges / 4).min((room.vertices - 1) / 3).min(room.cycles);
    let diamond = |index: usize| {
        let first = 3 * index;
        let last = if index + 1 == count { room.vertices - 1 } else { first + 3 };
        [[first, first + 1], [first, first + 2], [first + 1, last], [first + 2, last]]
    };
    (0..count).flat_map(diamond).map(|[from, to]| room.edge(from, to, room.weights.low)).collect()
}
