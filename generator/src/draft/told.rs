//! Turns the facts of a statement into rules on the fields.

use std::collections::BTreeSet;

use super::conditions::Link;
use super::layout::{Count, FieldId, Shape};
use super::sketch::{Edges, Kind, Proposal, Rule, Side, Sketch, Source};
use super::statement::{Choice, Fact, Name, Statement};
use super::term::{Comparison, Relation, Term};
use super::values::{quoted_letters, word_list};

pub(super) struct Told {
    pub(super) proposals: Vec<Proposal>,
    /// The sentences with a fact that no rule expresses.
    pub(super) unused: BTreeSet<usize>,
}

pub(super) fn rules(sketch: &Sketch, statement: &Statement) -> Told {
    let mut told = Told { proposals: Vec::new(), unused: BTreeSet::new() };
    for id in sketch.ids() {
        if let Some(width) = &sketch.layout.fields[id].width {
            let rules = [Side::Low, Side::High].map(|side| Rule::Bound(id, side, width.clone())).to_vec();
            told.proposals.push(Proposal { rules, source: Source::Statement });
        }
    }
    let facts = statement
        .sentences
        .iter()
        .enumerate()
        .flat_map(|(at, sentence)| sentence.facts.iter().map(move |fact| (at, fact)));
    // A graph is known by the bounds on its ends, so it comes after them.
    let (graphs, others): (Vec<_>, Vec<_>) = facts.partition(|(_, fact)| matches!(fact, Fact::Graph(_)));
    let (mut links, mut ceilings) = (Vec::new(), Vec::new());
    for (at, fact) in others {
        told.add(at, of_fact(sketch, fact, &mut links));
        ceilings.extend(ceiling(sketch, fact));
    }
    told.narrow_to_64_bits(sketch);
    told.add_implied_bounds(sketch, &links);
    for (ids, most) in ceilings {
        let open = ids.into_iter().filter(|&id| told.bounds(id, Side::High).is_empty());
        let rules = open.map(|id| Rule::Bound(id, Side::High, Term::Number(most))).collect();
        told.proposals.push(Proposal { rules, source: Source::Statement });
    }
    for (at, fact) in graphs {
        let Fact::Graph(option) = fact else { continue };
        told.add(at, told.of_graph(sketch, option));
    }
    told
}

impl Told {
    fn add(&mut self, sentence: usize, rules: Option<Vec<Rule>>) {
        match rules {
            Some(rules) => self.proposals.push(Proposal { rules, source: Source::Sentence(sentence) }),
            None => self.unused.extend([sentence]),
        }
    }

    fn bounds(&self, id: FieldId, side: Side) -> Vec<&Count> {
        bounds(self.proposals.iter().flat_map(|proposal| &proposal.rules), id, side)
    }

    /// An array has no long integers.
    fn narrow_to_64_bits(&mut self, sketch: &Sketch) {
        for Proposal { rules, source } in &mut self.proposals {
            for rule in rules {
                if let (Rule::Bound(id, _, bound), Source::Sentence(at)) = (rule, &*source)
                    && let Some(number) = bound.constant().filter(|&number| i64::try_from(number).is_err())
                    && sketch.shape(*id).is_list()
                {
                    *bound = Term::Number(number.clamp(i64::MIN.into(), i64::MAX.into()));
                    self.unused.insert(*at);
                }
            }
        }
    }

    /// In `1 ≤ l ≤ r ≤ n`, l is written before r, and so needs r's upper bound as its own.
    fn add_implied_bounds(&mut self, sketch: &Sketch, links: &[Link]) {
        for _ in links {
            for &Link { low, gap, high } in links {
                for (id, side, other, shift) in
                    [(low, Side::High, high, gap.saturating_neg()), (high, Side::Low, low, gap)]
                {
                    if !self.bounds(id, side).is_empty() {
                        continue;
                    }
                    let shift = if sketch.kinds[id] == Kind::Decimal { 0 } else { shift };
                    let usable = self
                        .bounds(other, side)
                        .into_iter()
                        .filter(|bound| bound.values().iter().all(|&&field| sketch.sees(id, field)));
                    let rules: Vec<Rule> =
                        usable.map(|bound| Rule::Bound(id, side, bound.plus(shift))).collect();
                    if !rules.is_empty() {
                        self.proposals.push(Proposal { rules, source: Source::Statement });
                    }
                }
            }
        }
    }

    fn of_graph(&self, sketch: &Sketch, option: &'static str) -> Option<Vec<Rule>> {
        let rules = || self.proposals.iter().flat_map(|proposal| &proposal.rules);
        let edges = sketch.pairs().into_iter().find_map(|(end, _)| told_edges(rules(), end))?;
        Some(vec![Rule::Graph(edges, option)])
    }
}

pub(super) fn bounds<'a>(
    rules: impl IntoIterator<Item = &'a Rule>,
    id: FieldId,
    side: Side,
) -> Vec<&'a Count> {
    let own = |rule: &'a Rule| match rule {
        Rule::Bound(field, end, bound) if (*field, *end) == (id, side) => Some(bound),
        _ => None,
    };
    rules.into_iter().filter_map(own).collect()
}

/// The graph, if the second of a pair is told to be at most n or n-1.
pub(super) fn told_edges<'a>(rules: impl IntoIterator<Item = &'a Rule>, end: FieldId) -> Option<Edges> {
    bounds(rules, end + 1, Side::High).into_iter().find_map(|high| match high.without_offset() {
        (&Term::Value(vertices), offset @ (0 | -1)) if vertices != end => {
            Some(Edges { end, vertices, first_vertex: 1 + offset })
        }
        _ => None,
    })
}

/// In `A + B ≤ 100` and `H * W ≤ 100`, neither is above 100.
fn ceiling(sketch: &Sketch, fact: &Fact) -> Option<(Vec<FieldId>, i128)> {
    let Fact::Holds(any) = fact else { return None };
    let [Comparison { left: left @ Term::Binary(..), relation: Relation::AtMost, right }] = &any[..] else {
        return None;
    };
    let ids: Vec<FieldId> =
        addends_and_factors(left)?.into_iter().flat_map(|name| sketch.named(name)).collect();
    let is_count = |&id: &FieldId| sketch.is_integer(id) && sketch.observed.fields[id].whole_ends().0 >= 0;
    ids.iter().all(is_count).then_some((ids, right.constant()?))
}

fn addends_and_factors(term: &Term<Name>) -> Option<Vec<&Name>> {
    match term {
        Term::Value(name) => Some(vec![name]),
        Term::Binary(left, '+' | '*', right) => {
            Some([addends_and_factors(left)?, addends_and_factors(right)?].concat())
        }
        _ => None,
    }
}

fn of_fact(sketch: &Sketch, fact: &Fact, links: &mut Vec<Link>) -> Option<Vec<Rule>> {
    let one = |name: &Name| match sketch.named(name)[..] {
        [id] => Some(id),
        _ => None,
    };
    match fact {
        Fact::Holds(any) => {
            let resolved: Vec<Vec<_>> =
                any.iter().map(|comparison| sketch.resolve(comparison)).collect::<Option<_>>()?;
            if let [all] = &resolved[..] {
                links.extend(all.iter().filter_map(|comparison| sketch.link(comparison)));
                let rules: Option<Vec<Vec<Rule>>> =
                    all.chunks(1).map(|comparison| sketch.rules_for(comparison)).collect();
                return Some(rules?.concat());
            }
            resolved.iter().all(|all| all.len() == 1).then(|| sketch.rules_for(&resolved.concat()))?
        }
        Fact::Ordered { name, is_rising } => Some(vec![ordered(sketch, one(name)?, *is_rising)?]),
        Fact::Distinct(names) => {
            distinct(sketch, &names.iter().flat_map(|name| sketch.named(name)).collect())
        }
        Fact::DistinctRounds(names) => {
            Some(vec![Rule::DistinctRounds(names.iter().map(one).collect::<Option<_>>()?)])
        }
        Fact::Permutation(name) => {
            let id = one(name).filter(|&id| sketch.shape(id).is_list())?;
            let from_zero = sketch.observed.fields[id].whole_ends().0 == 0;
            Some(vec![Rule::Values(id, format!("permutation{}", if from_zero { " from 0" } else { "" }))])
        }
        Fact::Element(name, letter) => Some(vec![element(sketch, one(name)?, &name.index, *letter)?]),
        Fact::IsString(_) => Some(Vec::new()),
        Fact::Among(name, choices) => {
            let texts = || sketch.ids().filter(|&id| sketch.kinds[id] == Kind::Text).collect();
            let ids: Vec<FieldId> = name.as_ref().map(|name| sketch.named(name)).unwrap_or_default();
            let ids = if ids.is_empty() || ids.iter().any(|&id| sketch.layout.is_count(id)) {
                texts()
            } else {
                ids
            };
            let rules: Option<Vec<Vec<Rule>>> = ids.iter().map(|&id| among(sketch, id, choices)).collect();
            rules.map(|rules| rules.concat()).filter(|rules| !rules.is_empty())
        }
        Fact::Graph(_) => None,
    }
}

pub(super) fn ordered(sketch: &Sketch, id: FieldId, is_rising: bool) -> Option<Rule> {
    if sketch.shape(id).is_list() {
        return Some(Rule::Option(id, if is_rising { "sorted" } else { "descending" }));
    }
    let (name, count) = (sketch.layout.name(id), sketch.layout.show(sketch.rounds_of(id)?));
    let sign = if is_rising { "<=" } else { ">=" };
    Some(Rule::Require(format!("all i in 2..{count}: {name}[i-1] {sign} {name}[i]"), vec![id]))
}

/// `index` names one number, or two with or without a comma between, as in `x_1,y_1`.
fn element(sketch: &Sketch, id: FieldId, index: &str, letter: char) -> Option<Rule> {
    let index = index.replace([',', '_'], "");
    let place = |text: &str| {
        let field = sketch.ids().find(|&other| sketch.layout.name(other) == text);
        (field.is_some() || text.parse::<u8>().is_ok()).then(|| (format!("[{text}]"), Vec::from_iter(field)))
    };
    let in_grid =
        |(at, _)| place(&index[..at]).zip(place(&index[at..])).map(|(row, column)| vec![row, column]);
    let places = if sketch.places[id].within.is_empty() {
        vec![place(&index)?]
    } else {
        index.char_indices().find_map(in_grid)?
    };
    let (brackets, fields): (String, Vec<Vec<FieldId>>) = places.into_iter().unzip();
    Some(Rule::Require(
        format!("{}{brackets} = \"{letter}\"", sketch.layout.name(id)),
        [fields.concat(), vec![id]].concat(),
    ))
}

fn distinct(sketch: &Sketch, ids: &BTreeSet<FieldId>) -> Option<Vec<Rule>> {
    let ids: Vec<FieldId> = ids.iter().copied().collect();
    match ids[..] {
        [] => None,
        [id] if sketch.places[id].within.is_empty() || sketch.shape(id).is_list() => {
            Some(vec![Rule::Option(id, "distinct")])
        }
        [id] => Some(vec![Rule::DistinctRounds(vec![id])]),
        _ => {
            let pairs = ids
                .iter()
                .enumerate()
                .flat_map(|(at, &second)| ids[..at].iter().map(move |&first| (first, second)));
            pairs.map(|(first, second)| sketch.differ(first, second)).collect()
        }
    }
}

fn among(sketch: &Sketch, id: FieldId, choices: &[Choice]) -> Option<Vec<Rule>> {
    let (mut letters, mut words) = (BTreeSet::new(), Vec::new());
    for choice in choices {
        match choice {
            Choice::Class(class) => letters.extend(class.chars().next()?..=class.chars().last()?),
            Choice::Word(word) if word.len() == 1 => letters.extend(word.chars()),
            Choice::Word(word) => words.push(word.clone()),
        }
    }
    let has_long_words = !words.is_empty();
    words.extend(letters.iter().map(char::to_string));
    if sketch.kinds[id] == Kind::Text {
        if *sketch.shape(id) == Shape::Phrase {
            letters.insert(' ');
        }
        return Some(vec![if has_long_words {
            Rule::Values(id, word_list(&words))
        } else {
            Rule::Letters(id, quoted_letters(&letters))
        }]);
    }
    let numbers: BTreeSet<i64> = words.iter().map(|word| word.parse().ok()).collect::<Option<_>>()?;
    let (low, high) = (i128::from(*numbers.first()?), i128::from(*numbers.last()?));
    if high - low >= numbers.len() as i128 {
        return Some(vec![Rule::Values(id, word_list(&words))]);
    }
    Some(vec![Rule::Bound(id, Side::Low, Term::Number(low)), Rule::Bound(id, Side::High, Term::Number(high))])
}
