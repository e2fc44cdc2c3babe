//! Checks that one vertex of a graph reaches another or all, and makes it so without breaking the graph's rules.
//!
//! Vertices count from 0 here.

use super::Reach;
use super::scene::{Scene, Slot};
use crate::format::edit::{end_items, ends};
use crate::format::expr::Expr;
use crate::format::model::{Form, Graph};
use crate::format::parsed::Item;

struct Network<'a> {
    graph: &'a Graph,
    /// The item that starts each edge's round.
    rounds: Vec<usize>,
    edges: Vec<[usize; 2]>,
    /// For each vertex, the edges that leave it.
    exits: Vec<Vec<usize>>,
}

/// What one or more searches have found.
struct Forest {
    /// In the order of their finding.
    found: Vec<usize>,
    is_found: Vec<bool>,
    /// Whether a vertex was found through this edge.
    is_used: Vec<bool>,
}

impl Reach {
    pub(super) fn breach(&self, scene: &mut Scene) -> Option<String> {
        let Some((network, from, to)) = self.read(scene) else {
            return Some(": it names a vertex that the graph does not have".to_owned());
        };
        let is_found = network.search(from).is_found;
        let missed = to.map_or(0..is_found.len(), |to| to..to + 1).find(|&vertex| !is_found[vertex])?;
        let [from, missed] = [from, missed].map(|vertex| network.graph.base + vertex as i64);
        Some(format!(": no path leads from {from} to {missed}"))
    }

    pub(super) fn build(&self, scene: &mut Scene) -> Option<()> {
        let (mut network, from, to) = self.read(scene)?;
        match to {
            Some(_) if self.move_target(scene, &network, from).is_some() => return Some(()),
            Some(to) if network.runs_upwards() => network.link(from, to)?,
            Some(to) => network.join(from, to)?,
            None => network.span(from)?,
        }
        if network.graph.rules.sorted {
            network.edges.iter_mut().for_each(|ends| ends.sort_unstable());
        }
        for (&round, edge) in network.rounds.iter().zip(&network.edges) {
            for (item, &end) in end_items(round).into_iter().zip(edge) {
                scene.put(Slot { item, offset: 0 }, network.graph.base + end as i64);
            }
        }
        Some(())
    }

    fn read<'a>(&self, scene: &mut Scene<'a>) -> Option<(Network<'a>, usize, Option<usize>)> {
        let graph = scene.format.repeats[self.graph].graph.as_ref()?;
        let vertices = usize::try_from(graph.vertices.eval(scene)?).ok()?;
        let run = scene.places.runs[self.graph].clone();
        let rounds: Vec<usize> = run.filter(|&item| scene.items[item] == Item::Round(self.graph)).collect();
        *scene.steps += vertices + rounds.len();
        let edges: Vec<_> = rounds.iter().map(|&round| ends(scene.items, graph, round)).collect();
        // Another rule may have lowered the number of vertices since.
        if edges.iter().flatten().any(|&end| end >= vertices) {
            return None;
        }
        let mut network = Network { graph, rounds, edges, exits: vec![Vec::new(); vertices] };
        network.list_exits();
        let vertex = |expr: &Expr| {
            let vertex = expr.eval(scene)?.checked_sub(graph.base.into())?;
            usize::try_from(vertex).ok().filter(|&vertex| vertex < vertices)
        };
        let to = match &self.to {
            Some(to) => Some(vertex(to)?),
            None => None,
        };
        Some((network, vertex(&self.from)?, to))
    }

    /// A target that follows the graph, as in a query, moves to a vertex that is reached. Earlier queries stay true.
    fn move_target(&self, scene: &mut Scene, network: &Network, from: usize) -> Option<()> {
        let Some(Expr::Value(id)) = self.to else { return None };
        let field = &scene.format.fields[id];
        let slot = scene.slot_of(id);
        if !matches!(field.form, Form::Number)
            || field.uses.size
            || slot.item < scene.places.runs[self.graph].end
        {
            return None;
        }
        let (_, _, range) = scene.field_at(slot)?;
        let conditions = &scene.format.lines[field.line].conditions;
        let mut reached = network.search(from).found;
        // The start itself is the dullest target, so it comes last.
        scene.rng().shuffle(&mut reached[1..]);
        let mut targets = reached.into_iter().rev().map(|vertex| network.graph.base + vertex as i64);
        let is_allowed = |scene: &Scene| conditions.iter().all(|other| other.holds.eval(scene) == Some(1));
        let target =
            targets.find(|&target| range.contains(target) && scene.supposing(slot, target, is_allowed))?;
        scene.put(slot, target);
        Some(())
    }
}

impl Network<'_> {
    fn list_exits(&mut self) {
        self.exits.iter_mut().for_each(Vec::clear);
        for (edge, &[tail, head]) in self.edges.iter().enumerate() {
            self.exits[tail].push(edge);
            if !self.graph.rules.directed {
                self.exits[head].push(edge);
            }
        }
    }

    fn search(&self, from: usize) -> Forest {
        let (is_found, is_used) = (vec![false; self.exits.len()], vec![false; self.edges.len()]);
        let mut forest = Forest { found: Vec::new(), is_found, is_used };
        self.grow(&mut forest, from);
        forest
    }

    fn grow(&self, forest: &mut Forest, root: usize) {
        let mut next = forest.found.len();
        forest.found.push(root);
        forest.is_found[root] = true;
        while let Some(&vertex) = forest.found.get(next) {
            for &edge in &self.exits[vertex] {
                let other = self.edges[edge][0] + self.edges[edge][1] - vertex;
                if !std::mem::replace(&mut forest.is_found[other], true) {
                    forest.is_used[edge] = true;
                    forest.found.push(other);
                }
            }
            next += 1;
        }
    }

    /// Whether each edge leads to a higher vertex, so that vertices cannot change their numbers.
    fn runs_upwards(&self) -> bool {
        self.graph.rules.directed && self.graph.rules.sorted
    }

    /// An edge that the search does not need leads to the target, from the highest vertex below it that is reached.
    fn link(&mut self, from: usize, to: usize) -> Option<()> {
        let forest = self.search(from);
        let tail = forest.found.into_iter().filter(|&vertex| vertex < to).max()?;
        match forest.is_used.iter().position(|is_used| !is_used) {
            Some(spare) => self.edges[spare] = [tail, to],
            None => *self.edges.first_mut()? = [from, to],
        }
        Some(())
    }

    /// Two vertices change their numbers, which keeps the shape of the graph.
    fn exchange(&mut self, a: usize, b: usize) {
        for end in self.edges.iter_mut().flatten().filter(|end| **end == a || **end == b) {
            *end = a + b - *end;
        }
        self.list_exits();
    }

    /// The farthest vertex that is reached gets the target's number.
    fn join(&mut self, from: usize, to: usize) -> Option<()> {
        if self.search(from).found.len() == 1 {
            match self.edges.iter().find(|[tail, head]| tail != head) {
                Some(&[tail, _]) => self.exchange(from, tail),
                None => {
                    *self.edges.first_mut()? = [from, to];
                    return Some(());
                }
            }
        }
        let forest = self.search(from);
        if !forest.is_found[to] {
            self.exchange(*forest.found.last()?, to);
        }
        Some(())
    }

    /// Edges that no search needs are led to the vertices that none finds.
    fn span(&mut self, from: usize) -> Option<()> {
        let mut order = self.order();
        if self.graph.rules.directed && self.graph.rules.acyclic && !self.runs_upwards() {
            let first = *order.first()?;
            self.exchange(from, first);
            let place = order.iter().position(|&vertex| vertex == from)?;
            order.swap(0, place);
        }
        let mut forest = self.search(from);
        let mut links = Vec::new();
        // All vertices before one in the order are found by then, so an edge from there closes no cycle.
        let mut previous = from;
        for vertex in order {
            if !forest.is_found[vertex] {
                links.push([previous, vertex]);
                self.grow(&mut forest, vertex);
            }
            previous = vertex;
        }
        let mut spare = (0..self.edges.len()).filter(|&edge| !forest.is_used[edge]);
        for link in links {
            self.edges[spare.next()?] = link;
        }
        Some(())
    }

    /// Every vertex, and in a graph without cycles each after all that lead to it.
    fn order(&self) -> Vec<usize> {
        let vertices = 0..self.exits.len();
        if !self.graph.rules.directed || self.runs_upwards() {
            return vertices.collect();
        }
        let mut waiting = vec![0_usize; self.exits.len()];
        self.edges.iter().for_each(|&[_, head]| waiting[head] += 1);
        let mut order: Vec<usize> = vertices.clone().filter(|&vertex| waiting[vertex] == 0).collect();
        let mut next = 0;
        while let Some(&vertex) = order.get(next) {
            for head in self.exits[vertex].iter().map(|&edge| self.edges[edge][1]) {
                waiting[head] -= 1;
                if waiting[head] == 0 {
                    order.push(head);
                }
            }
            next += 1;
        }
        order.extend(vertices.filter(|&vertex| waiting[vertex] > 0));
        order
    }
}
