//! Proposes what may hold where the statement is silent. Each guess narrows the inputs, and is kept only if the
//! samples bear it out.

use super::layout::{Count, FieldId, Shape};
use super::seen::MOST_WORDS;
use super::sketch::{Edges, Kind, Proposal, Rule, Side, Sketch, Source, Topic};
use super::term::{Function, Term};
use super::told::{bounds, told_edges};
use super::values::word_list;

/// Fewer values are too often in order, or all different, by chance.
const VALUES_FOR_ORDER: usize = 5;
const VALUES_FOR_DISTINCTNESS: usize = 6;
const EDGES_FOR_GRAPH: usize = 3;
/// A grid of more kinds of character is text, in which any may occur once by chance.
const MOST_LETTERS_OF_MAP: usize = 8;
/// A bound is looked for among so many earlier numbers.
const MOST_NEIGHBOURS: usize = 4;

struct Guesses<'a> {
    sketch: &'a Sketch,
    told: &'a [Rule],
    all: Vec<Proposal>,
}

/// `may_lack_graph` is set if a statement could say more about a graph than `told` does.
pub(super) fn proposals(sketch: &Sketch, told: &[Rule], may_lack_graph: bool) -> Vec<Proposal> {
    let mut guesses = Guesses { sketch, told, all: Vec::new() };
    for (end, count) in sketch.pairs() {
        guesses.graph(end, count, may_lack_graph);
    }
    for id in sketch
        .ids()
        .filter(|&id| !told.iter().any(|rule| matches!(rule, Rule::Values(field, _) if *field == id)))
    {
        match sketch.kinds[id] {
            Kind::Text => guesses.text(id),
            Kind::Integer => guesses.integer(id),
            Kind::Decimal => {}
        }
    }
    guesses.all
}

impl Guesses<'_> {
    fn add(&mut self, field: FieldId, topic: Topic, reason: impl Into<String>, rules: Vec<Rule>) {
        self.all.push(Proposal { rules, source: Source::Guess { field, topic, reason: reason.into() } });
    }

    fn is_told(&self, id: FieldId, side: Side) -> bool {
        !bounds(self.told, id, side).is_empty()
    }

    /// The single numbers that a field may name, the nearest first.
    fn earlier(&self, id: FieldId) -> Vec<FieldId> {
        let usable = |&other: &FieldId| {
            self.sketch.is_integer(other)
                && self.sketch.sees(id, other)
                && !self.sketch.observed.fields[other].has_long
        };
        (usize::from(self.sketch.layout.has_tests())..id).rev().filter(usable).collect()
    }

    fn graph(&mut self, end: FieldId, count: &Count, may_lack_graph: bool) {
        let is_told = self.is_told(end + 1, Side::High);
        let has_option = |option| {
            self.told
                .iter()
                .any(|rule| matches!(rule, Rule::Graph(edges, own) if edges.end == end && *own == option))
        };
        if has_option("tree") || has_option("connected") {
            return;
        }
        let seen = &self.sketch.observed.fields;
        let first_vertex = seen[end].whole_ends().0.min(seen[end + 1].whole_ends().0).min(1);
        let possible = self.earlier(end).into_iter().rev().take(MOST_NEIGHBOURS).map(|vertices| Edges {
            end,
            vertices,
            first_vertex,
        });
        let possible: Vec<Edges> =
            if is_told { Vec::from_iter(told_edges(self.told, end)) } else { possible.collect() };
        for edges in possible {
            let with = |options: &[&'static str]| {
                options.iter().map(|option| Rule::Graph(edges.clone(), option)).collect()
            };
            if *count == Term::Value(edges.vertices).plus(-1) {
                if !is_told {
                    self.add(
                        end,
                        Topic::Graph,
                        "a tree with the lower end first, as in the samples",
                        with(&["tree", "sorted"]),
                    );
                }
                self.add(end, Topic::Graph, "a tree, as in the samples", with(&["tree"]));
            } else if may_lack_graph
                && seen[end].count >= EDGES_FOR_GRAPH
                && !count.values().contains(&&edges.vertices)
            {
                if !is_told {
                    let reason = "a simple connected graph with the lower end first, as in the samples";
                    self.add(end, Topic::Graph, reason, with(&["simple", "connected", "sorted"]));
                }
                self.add(
                    end,
                    Topic::Graph,
                    "a simple connected graph, as in the samples",
                    with(&["simple", "connected"]),
                );
                self.add(
                    end,
                    Topic::Graph,
                    "a simple directed graph, as in the samples",
                    with(&["simple", "directed", "connected"]),
                );
            }
        }
    }

    fn text(&mut self, id: FieldId) {
        let (name, seen) = (self.sketch.layout.name(id), &self.sketch.observed.fields[id]);
        let (shortest, longest) = seen.word_lengths.ends();
        if longest == 1 {
            return;
        }
        if !self.is_told(id, Side::High) && !self.sketch.shape(id).is_list() {
            let sketch = self.sketch;
            let texts = (0..id).rev().filter(|&other| {
                shortest < longest && sketch.kinds[other] == Kind::Text && sketch.sees(id, other)
            });
            let lengths = texts.map(|other| Term::Value(other).inside(Function::Len));
            let mut counts = self.earlier(id);
            counts.sort_by_key(|&count| sketch.layout.is_count(count));
            for length in counts.into_iter().map(Term::Value).chain(lengths).take(2 * MOST_NEIGHBOURS) {
                let reason = format!("the length of {name} is {}", self.sketch.layout.show(&length));
                self.add(
                    id,
                    Topic::Bound(Side::Low),
                    reason,
                    [Side::Low, Side::High].map(|side| Rule::Bound(id, side, length.clone())).to_vec(),
                );
            }
        }
        let has_letters =
            self.told.iter().any(|rule| matches!(rule, Rule::Letters(field, _) if *field == id));
        // Such as a time or a date, of which any other order of the characters makes nonsense.
        let is_formatted = seen.letters.iter().any(char::is_ascii_digit)
            && seen.letters.iter().any(char::is_ascii_punctuation);
        let is_choice =
            seen.count >= 2 * seen.words.len() && seen.letters.iter().all(char::is_ascii_alphabetic);
        if !has_letters && (is_formatted || is_choice) && seen.words.len() <= MOST_WORDS {
            let list = word_list(&Vec::from_iter(seen.words.iter().cloned()));
            self.add(
                id,
                Topic::Bound(Side::Low),
                format!("{name} is one of the samples' words"),
                vec![Rule::Values(id, list)],
            );
        }
        // Such as the start and the goal of a maze.
        let is_map =
            seen.letters.len() <= MOST_LETTERS_OF_MAP && !seen.letters.iter().all(char::is_ascii_alphabetic);
        let is_whole_round = self.sketch.places[id].within.last().is_some_and(|&(first, _)| first == id);
        if is_map && is_whole_round && shortest > 1 {
            for &letter in &seen.letters {
                self.add(
                    id,
                    Topic::Once(letter),
                    format!("{name} has one {letter}"),
                    vec![Rule::Once(id, letter)],
                );
            }
        }
    }

    fn integer(&mut self, id: FieldId) {
        let (name, seen) = (self.sketch.layout.name(id), &self.sketch.observed.fields[id]);
        let (least, most) = seen.whole_ends();
        if self.is_told(id, Side::Low) && self.is_told(id, Side::High) || least == most || seen.has_long {
            return;
        }
        if matches!(self.sketch.shape(id), Shape::Row(_) | Shape::Column(_)) {
            self.list(id, &name, seen.count);
        }
        let earlier = self.earlier(id);
        let (sketch, told) = (self.sketch, self.told);
        let on_line = |other: &&FieldId| sketch.places[**other].line == sketch.places[id].line;
        let mut likely = |side: Side, bound: Count| {
            let sign = if side == Side::Low { ">=" } else { "<=" };
            let reason = format!("{name} {sign} {}", self.sketch.layout.show(&bound));
            if !self.is_told(id, side) {
                self.add(id, Topic::Bound(side), reason, vec![Rule::LikelyBound(id, side, bound)]);
            }
        };
        // A number that is above every value of the other needs no bound by it.
        let ends = |other: FieldId| sketch.observed.fields[other].whole_ends();
        let varies = |other: FieldId, side| !bounds(told, other, side).is_empty();
        if let Some(&before) = earlier
            .first()
            .filter(on_line)
            .filter(|&&before| ends(before).1 >= least || varies(before, Side::High))
        {
            likely(Side::Low, Term::Value(before).plus(1));
            likely(Side::Low, Term::Value(before));
        }
        let may_bound = |other: &&FieldId| {
            let is_in_same_round =
                on_line(other) && sketch.places[id].within.len() > sketch.layout.is_count(id).into();
            !is_in_same_round && (ends(**other).0 <= most || varies(**other, Side::Low))
        };
        let mut above: Vec<FieldId> = earlier.iter().filter(may_bound).copied().collect();
        above.sort_by_key(|&other| (ends(other).1, other));
        for other in above.into_iter().filter(|&other| ends(other).1 >= most).take(MOST_NEIGHBOURS) {
            if least == 0 {
                likely(Side::High, Term::Value(other).plus(-1));
            }
            likely(Side::High, Term::Value(other));
        }
    }

    fn list(&mut self, id: FieldId, name: &str, values: usize) {
        if values >= VALUES_FOR_ORDER {
            for kind in ["permutation", "permutation from 0", "parents"] {
                let is_one_short = self.sketch.shape(id).counts()[0].without_offset().1 == -1;
                if kind != "parents" || is_one_short {
                    self.add(
                        id,
                        Topic::Values,
                        format!("{name}: {kind}, as in the samples"),
                        vec![Rule::Values(id, kind.to_owned())],
                    );
                }
            }
            for order in ["sorted", "descending"] {
                self.add(id, Topic::Order, format!("{name} is {order}"), vec![Rule::Option(id, order)]);
            }
        }
        if values >= VALUES_FOR_DISTINCTNESS {
            self.add(
                id,
                Topic::Distinctness,
                format!("{name} is distinct"),
                vec![Rule::Option(id, "distinct")],
            );
        }
    }
}
