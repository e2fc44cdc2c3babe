//! Moves one end of an edge to another vertex.

use super::Subject;
use crate::components::Components;
use crate::format::edit::{end_items, ends};
use crate::format::parsed::Item;
use crate::rng::Rng;

pub(super) fn move_end(subject: &Subject, rng: &mut Rng) -> Option<Vec<Item>> {
    let repeat = rng.below(subject.format.repeats.len());
    let graph = subject.format.repeats.get(repeat)?.graph.as_ref()?;
    let run = subject.pick_run(rng, repeat)?;
    let rounds = &run.bounds[..run.count()];
    let round = *rounds.get(rng.below(rounds.len()))?;
    let side = rng.below(2);
    let item = end_items(round)[side];
    let vertices = subject.items[item].field()?.1.count() as usize;
    let old = ends(subject.items, graph, round)[side];
    let others =
        rounds.iter().filter(|&&other| other != round).map(|&other| ends(subject.items, graph, other));

    let targets: Vec<usize> = if rng.one_in(2) {
        // The end slides along another edge, which keeps a tree a tree.
        others.filter(|ends| ends.contains(&old)).map(|[a, b]| a + b - old).collect()
    } else if graph.rules.connected || graph.rules.is_forest() {
        let mut pieces = Components::default();
        for ends in others {
            let [a, b] = ends.map(|end| pieces.root(end));
            if a != b {
                pieces.attach(a, b);
            }
        }
        let piece = pieces.root(old);
        (0..vertices).filter(|&vertex| vertex != old && pieces.root(vertex) == piece).collect()
    } else {
        vec![rng.below(vertices)]
    };
    let target = *targets.get(rng.below(targets.len()))?;
    let mut items = subject.items.to_vec();
    items[item].values_mut()[0] = graph.base + target as i64;
    Some(items)
}
