//! Keeps track of which vertices have been joined, to check a graph or to merge the vertices that a cut loses.

use std::ops::Range;

/// Disjoint sets of vertices. It grows with the vertices that it meets, not with a claimed count.
#[derive(Default)]
pub(crate) struct Components {
    parents: Vec<u32>,
}

impl Components {
    pub(crate) fn root(&mut self, mut vertex: usize) -> usize {
        while let Some(&parent) = self.parents.get(vertex).filter(|&&parent| parent as usize != vertex) {
            self.parents[vertex] = self.parents[parent as usize];
            vertex = self.parents[vertex] as usize;
        }
        vertex
    }

    /// Puts the root `child` under the root `parent`.
    pub(crate) fn attach(&mut self, child: usize, parent: usize) {
        self.parents.extend(self.parents.len() as u32..=child.max(parent) as u32);
        self.parents[child] = parent as u32;
    }

    /// Whether the ends were apart. The lower root stays one, which keeps the trees flat for usual orders of edges.
    pub(crate) fn join(&mut self, [u, v]: [usize; 2]) -> bool {
        let (a, b) = (self.root(u), self.root(v));
        if a != b {
            self.attach(a.max(b), a.min(b));
        }
        a != b
    }

    /// Merges a `lost` end of an edge into the other end. Returns whether it did, which uses up the edge.
    pub(crate) fn merge_lost_end(&mut self, ends: [usize; 2], lost: &Range<usize>) -> bool {
        let [a, b] = ends.map(|end| self.root(end));
        if a == b {
            return false;
        }
        if lost.contains(&a) {
            self.attach(a, b);
        } else if lost.contains(&b) {
            self.attach(b, a);
        } else {
            return false;
        }
        true
    }
}
