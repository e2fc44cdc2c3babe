//! Draws trees and graphs. Vertices count from 0 here.

use super::families::Skeleton;
use crate::format::graphs::pairs;
use crate::format::model::GraphRules;
use crate::number_set::{NumberSet, edge_number};
use crate::rng::Rng;

/// The parents of the vertices from 1 on. Each is lower than its child.
pub(super) fn parents(rng: &mut Rng, skeleton: Skeleton, vertices: usize) -> Vec<usize> {
    let spine = rng.between(1, vertices.div_ceil(2));
    let window = if rng.one_in(3) { rng.skewed(2, vertices) } else { vertices };
    let parent = |child: usize| match skeleton {
        Skeleton::Path => child - 1,
        Skeleton::Star => 0,
        Skeleton::Caterpillar if child <= spine => child - 1,
        Skeleton::Caterpillar => rng.between(0, spine),
        Skeleton::Binary => (child - 1) / 2,
        Skeleton::Random | Skeleton::Dense => rng.between(child.saturating_sub(window), child - 1),
    };
    (1..vertices).map(parent).collect()
}

/// A tree or a part of one, and then random edges. The counts must be possible under the rules.
pub(super) fn edges(
    rng: &mut Rng,
    skeleton: Skeleton,
    rules: GraphRules,
    vertices: usize,
    count: usize,
) -> Vec<[usize; 2]> {
    let is_loose = skeleton == Skeleton::Random && !rules.connected && !rules.is_forest();
    let mut edges: Vec<[usize; 2]> = Vec::new();
    if !is_loose {
        edges.extend(
            parents(rng, skeleton, vertices).into_iter().zip(1..).map(|(parent, child)| [parent, child]),
        );
        if skeleton == Skeleton::Random {
            rng.shuffle(&mut edges);
        }
        edges.truncate(count);
    }
    if rules.is_two_way() && skeleton == Skeleton::Random {
        flip_some(rng, &mut edges);
    }
    add_edges(rng, rules, vertices, count, &mut edges);

    // Shapes stay in their natural numbering at times, since vertex 1 is so often the root.
    if skeleton == Skeleton::Random || rng.one_in(2) {
        let mut labels: Vec<usize> = (0..vertices).collect();
        rng.shuffle(&mut labels);
        edges.iter_mut().for_each(|edge| *edge = edge.map(|end| labels[end]));
    }
    if !rng.one_in(4) {
        rng.shuffle(&mut edges);
        if !rules.directed {
            flip_some(rng, &mut edges);
        }
    }
    edges
}

fn flip_some(rng: &mut Rng, edges: &mut [[usize; 2]]) {
    for edge in edges {
        // An index costs less than a branch that goes either way.
        let first = usize::from(rng.one_in(2));
        *edge = [edge[first], edge[1 - first]];
    }
}

/// Edges that may not run both ways run upwards, which keeps a directed graph free of cycles.
fn add_edges(rng: &mut Rng, rules: GraphRules, vertices: usize, count: usize, edges: &mut Vec<[usize; 2]>) {
    let mut seen = NumberSet::default();
    if rules.no_repeats && edges.len() < count {
        seen.reserve(count);
        seen.extend(edges.iter().copied().map(edge_number));
        // Trial and error would be slow to find the last free pairs.
        if count > pairs(rules, vertices) / 2 {
            let all = (0..vertices).flat_map(|u| (0..vertices).map(move |v| [u, v]));
            let is_free = |&[u, v]: &[usize; 2]| {
                (u < v || u > v && rules.is_two_way()) && !seen.contains(&edge_number([u, v]))
            };
            let mut free: Vec<[usize; 2]> = all.filter(is_free).collect();
            rng.shuffle(&mut free);
            edges.extend_from_slice(&free[..count - edges.len()]);
        }
    }
    while edges.len() < count {
        let (u, v) = (rng.below(vertices), rng.below(vertices));
        let edge = if rules.is_two_way() { [u, v] } else { [u.min(v), u.max(v)] };
        if !(rules.no_loops && u == v) && (!rules.no_repeats || seen.insert(edge_number(edge))) {
            edges.push(edge);
        }
    }
}
