//! What a sentence can say about the input, and what a chain of relations says.

use super::formulas::{Element, Group};
use super::tokens::Name;
use crate::draft::term::{Comparison, Relation, Term};

#[derive(Debug, Clone, PartialEq)]
pub(in crate::draft) enum Fact {
    /// At least one of them holds.
    Holds(Vec<Comparison<Name>>),
    Ordered {
        name: Name,
        is_rising: bool,
    },
    /// No two values of these names are equal.
    Distinct(Vec<Name>),
    /// No two rounds agree in all of these names.
    DistinctRounds(Vec<Name>),
    Permutation(Name),
    IsString(Name),
    /// What its characters or values are taken from. With no name, it is about the strings of the input.
    Among(Option<Name>, Vec<Choice>),
    /// The character at one place of a string or a grid.
    Element(Name, char),
    /// An option of `graph`, or `tree`.
    Graph(&'static str),
}

#[derive(Debug, Clone, PartialEq)]
pub(in crate::draft) enum Choice {
    /// Such as `a-z`.
    Class(String),
    Word(String),
}

impl Fact {
    pub(super) fn compare(left: Term<Name>, relation: Relation, right: Term<Name>) -> Self {
        Self::Holds(vec![Comparison::new(left, relation, right)])
    }
}

/// Whether a chain only says which elements are meant, as `1 ≤ i < j ≤ N` does.
pub(super) fn is_about_indices(groups: &[Group], indices: &[String]) -> bool {
    let mut terms = groups.iter().flatten().flat_map(Element::terms).flat_map(Term::values);
    let is_index = |name: &Name| name.index.is_empty() && indices.contains(&name.base);
    terms.clone().any(is_index) && terms.all(|name| name.index.is_empty())
}

/// Nothing, if a part of the chain makes no sense.
pub(super) fn of_chain(groups: &[Group], relations: &[char]) -> Option<Vec<Fact>> {
    let mut groups: Vec<Group> = groups.iter().map(|group| without_dots(group)).collect();
    let mut relations = relations.to_vec();
    let mut facts = Vec::new();
    if let Some(dots) = groups.iter().position(|group| group[..] == [Element::Dots]) {
        let name = Name::new(&groups.get(dots + 1)?.first()?.name()?.base, "i");
        let is_element =
            |group: &Group| group.iter().all(|one| one.name().is_some_and(|one| one.base == name.base));
        let first = groups.iter().position(is_element).filter(|&first| first < dots)?;
        let last = groups.iter().rposition(is_element)?;
        facts = in_order(&name, relations[dots])?;
        groups.splice(first..=last, [vec![Element::Term(Term::Value(name))]]);
        relations.drain(first..last);
    }
    // In `|S| = |T| = N`, S is written before T, and so needs N as its own length.
    if let (['=', '='], [first, _, last]) = (&relations[..], &groups[..]) {
        facts.extend(of_chain(&[first.clone(), last.clone()], &['='])?);
    }
    for (sides, &relation) in groups.windows(2).zip(&relations) {
        for left in &sides[0] {
            for right in &sides[1] {
                facts.extend(of_link(left, relation, right)?);
            }
        }
    }
    // In `1 ≤ a ≠ b ≤ n` and `1 ≤ a = b ≤ n`, the bounds are meant for both.
    if let (['≤', '≠' | '=', '≤'], [low, first, second, high]) = (&relations[..], &groups[..]) {
        facts.extend(of_chain(&[low.clone(), [&first[..], second].concat(), high.clone()], &['≤', '≤'])?);
    }
    Some(facts)
}

/// `a_1, a_2, …, a_n` is `a_i`.
pub(super) fn without_dots(group: &[Element]) -> Group {
    if !group.contains(&Element::Dots) || group.len() == 1 {
        return group.to_vec();
    }
    let general = |term: &Term<Name>| {
        let any = |name: &Name| Name::new(&name.base, if name.index.is_empty() { "" } else { "i" });
        term.replaced(&|name| Some(Term::Value(any(name))))
    };
    let mut short: Group = Vec::new();
    for element in group {
        let element = match element {
            Element::Term(term) => general(term).map(Element::Term),
            Element::Tuple(terms) => terms.iter().map(general).collect::<Option<_>>().map(Element::Tuple),
            Element::Dots => None,
        };
        short.extend(element.filter(|element| !short.contains(element)));
    }
    short
}

fn in_order(name: &Name, relation: char) -> Option<Vec<Fact>> {
    let ordered = Fact::Ordered { name: name.clone(), is_rising: matches!(relation, '<' | '≤') };
    match relation {
        '<' | '>' => Some(vec![ordered, Fact::Distinct(vec![name.clone()])]),
        '≤' | '≥' => Some(vec![ordered]),
        _ => None,
    }
}

fn of_link(left: &Element, relation: char, right: &Element) -> Option<Vec<Fact>> {
    let are_two_rounds = |(left, right): (&Term<Name>, &Term<Name>)| match (left, right) {
        (Term::Value(left), Term::Value(right)) => {
            let is_numbered = |name: &Name| name.index.chars().all(|digit| digit.is_ascii_digit());
            left.base == right.base && left.index != right.index && !is_numbered(left) && !is_numbered(right)
        }
        _ => false,
    };
    let pairs = || left.terms().iter().zip(right.terms());
    let names: Vec<Name> = left.terms().iter().flat_map(Term::values).cloned().collect();
    match (left, right) {
        (Element::Term(_), Element::Term(_)) if pairs().all(are_two_rounds) => {
            let (first, second) = (left.name()?, right.name()?);
            match (relation, first.index.as_str(), second.index.as_str()) {
                ('≠', ..) if !format!("{}{}", first.index, second.index).contains(['+', '-']) => {
                    Some(vec![Fact::Distinct(names)])
                }
                (_, "i", "i+1") | (_, "i-1", "i") => in_order(first, relation),
                (_, "i+1", "i") | (_, "i", "i-1") => in_order(first, turned(relation)),
                _ => None,
            }
        }
        (Element::Term(left), Element::Term(right)) => {
            Some(vec![Fact::Holds(vec![comparison(left, relation, right)])])
        }
        (Element::Tuple(first), Element::Tuple(second)) if relation == '≠' && first.len() == second.len() =>
        {
            if pairs().all(are_two_rounds) {
                return Some(vec![Fact::DistinctRounds(names)]);
            }
            // `(a_i, b_i) ≠ (b_j, a_j)`: no edge occurs again the other way round.
            if first.iter().zip(second.iter().rev()).all(are_two_rounds) {
                return Some(vec![Fact::Graph("simple")]);
            }
            Some(vec![Fact::Holds(pairs().map(|(left, right)| comparison(left, '≠', right)).collect())])
        }
        _ => None,
    }
}

fn turned(relation: char) -> char {
    match relation {
        '<' => '>',
        '>' => '<',
        '≤' => '≥',
        '≥' => '≤',
        other => other,
    }
}

fn comparison(left: &Term<Name>, sign: char, right: &Term<Name>) -> Comparison<Name> {
    let relation = match sign {
        '>' | '≥' => return comparison(right, turned(sign), left),
        '<' => Relation::Less,
        '≤' => Relation::AtMost,
        '=' => Relation::Equal,
        _ => Relation::Unequal,
    };
    Comparison::new(left.clone(), relation, right.clone())
}
