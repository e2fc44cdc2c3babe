//! Checks a list of edges against a graph's rules. Vertices count from 0 here.

use super::model::GraphRules;
use crate::components::Components;
use crate::number_set::{NumberSet, edge_number};

/// Why no graph has these counts.
pub(super) fn obstacle(rules: GraphRules, vertices: usize, edges: usize) -> Option<String> {
    let spanning = vertices.saturating_sub(1);
    let most = match rules {
        _ if rules.is_forest() => spanning,
        GraphRules { no_repeats: true, .. } => pairs(rules, vertices),
        _ if vertices <= usize::from(rules.no_loops) => 0,
        _ => usize::MAX,
    };
    if edges > most {
        return Some(format!("such a graph of {vertices} vertices has at most {most} edges, not {edges}"));
    }
    (rules.connected && edges < spanning)
        .then(|| format!("a connected graph of {vertices} vertices needs {spanning} edges, not {edges}"))
}

/// The most edges of a simple graph.
pub(super) fn pairs(rules: GraphRules, vertices: usize) -> usize {
    vertices.saturating_mul(vertices.saturating_sub(1)) / if rules.is_two_way() { 1 } else { 2 }
}

/// Whether these edges keep the rules.
pub(super) fn holds(rules: GraphRules, vertices: usize, edges: &[[usize; 2]]) -> bool {
    let mut check = EdgeCheck::new(rules, vertices);
    if rules.no_repeats {
        check.seen.reserve(edges.len());
    }
    edges.iter().all(|&ends| check.add(ends).is_ok()) && check.finish().is_ok()
}

pub(super) struct EdgeCheck {
    rules: GraphRules,
    vertices: usize,
    components: Components,
    joins: usize,
    seen: NumberSet,
    arcs: Vec<[usize; 2]>,
}

impl EdgeCheck {
    pub(super) fn new(rules: GraphRules, vertices: usize) -> Self {
        Self {
            rules,
            vertices,
            components: Components::default(),
            joins: 0,
            seen: NumberSet::default(),
            arcs: Vec::new(),
        }
    }

    pub(super) fn add(&mut self, [u, v]: [usize; 2]) -> Result<(), &'static str> {
        if self.rules.no_loops && u == v {
            return Err("this edge joins a vertex to itself");
        }
        if self.rules.sorted && u > v {
            return Err("this edge has its higher end first");
        }
        if self.rules.no_repeats && !self.seen.insert(edge_number(self.rules.key([u, v]))) {
            return Err("this edge repeats an earlier one");
        }
        if self.rules.connected || self.rules.is_forest() {
            if self.components.join([u, v]) {
                self.joins += 1;
            } else if self.rules.is_forest() {
                return Err("this edge closes a cycle");
            }
        }
        if self.rules.directed && self.rules.acyclic {
            self.arcs.push([u, v]);
        }
        Ok(())
    }

    pub(super) fn finish(mut self) -> Result<(), &'static str> {
        if self.rules.connected && self.joins + 1 < self.vertices {
            return Err("the graph that ends here is not connected");
        }
        self.arcs.sort_unstable();
        let mut waiting = vec![0u32; self.arcs.iter().flatten().max().map_or(0, |last| last + 1)];
        self.arcs.iter().for_each(|&[_, to]| waiting[to] += 1);
        let mut ready: Vec<usize> = (0..waiting.len()).filter(|&vertex| waiting[vertex] == 0).collect();
        while let Some(vertex) = ready.pop() {
            let first = self.arcs.partition_point(|&[from, _]| from < vertex);
            for &[_, to] in self.arcs[first..].iter().take_while(|&&[from, _]| from == vertex) {
                waiting[to] -= 1;
                if waiting[to] == 0 {
                    ready.push(to);
                }
            }
        }
        if waiting.iter().any(|&count| count > 0) {
            Err("the graph that ends here has a cycle")
        } else {
            Ok(())
        }
    }
}
