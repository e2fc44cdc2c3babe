//! Reads the facts of one sentence, and notes whether it says more than those.

use std::ops::Range;

use super::facts::{self, Fact, without_dots};
use super::formulas::{Element, Piece, pieces};
use super::phrases::{self, FILLERS, Meaning, STAND_INS};
use super::tokens::Name;
use super::{Part, choices};
use crate::draft::term::{Function, Relation, Term};

pub(in crate::draft) struct Sentence {
    pub(in crate::draft) text: String,
    pub(in crate::draft) facts: Vec<Fact>,
    /// It may restrict the input in a way that the facts do not tell.
    pub(in crate::draft) says_more: bool,
}

/// `indices` are the letters that count through elements, such as `i`.
pub(super) fn read(text: &str, part: Part, indices: &[String]) -> Sentence {
    // A number that is spelled twice, as in `1000 (= 10^3)`, and a share that is all.
    let (choices, rest) = choices::read(&pattern!(r"\( ?=[^()]*\)|\b100 ?%").replace_all(text, ""));
    let mut reader = Reader::new(pieces(rest.trim_end_matches(['.', '。', ' '])), choices);
    let is_about_indices = reader.read_chains(indices);
    reader.read_phrases();
    let is_for_some_tests = pattern!(r"\b[1-9]\d? ?%").is_match(text);
    let has_alternatives = reader.words.split(' ').any(|word| word == "or");
    if is_for_some_tests || has_alternatives || phrases::is_conditional(&reader.words) && !is_about_indices {
        let only = alternatives(&reader.facts, &reader.words);
        reader.is_complete &= only.is_some() || reader.facts.is_empty();
        // What the characters are holds whatever else the sentence says.
        reader.facts.retain(|fact| matches!(fact, Fact::Among(..)) && !reader.words.starts_with("if"));
        reader.facts.extend(only);
    }
    Sentence { text: text.to_owned(), says_more: reader.says_more(part), facts: reader.facts }
}

/// The one fact in "a ≠ c or b ≠ d".
fn alternatives(facts: &[Fact], words: &str) -> Option<Fact> {
    let joints: Vec<&str> = words.split(' ').filter(|word| word.contains(char::is_alphabetic)).collect();
    let ors = joints.iter().filter(|&&word| word == "or").count();
    if ors + 1 != facts.len()
        || ors == 0
        || joints.iter().any(|word| !["or", "if", "then", "either"].contains(word))
    {
        return None;
    }
    let (mut names, mut comparisons) = (Vec::new(), Vec::new());
    for fact in facts {
        match fact {
            Fact::Distinct(more) => names.extend(more.iter().cloned()),
            Fact::Holds(more) => comparisons.extend(more.iter().cloned()),
            _ => return None,
        }
    }
    match (names.is_empty(), comparisons.is_empty()) {
        (false, true) => Some(Fact::DistinctRounds(names)),
        (true, false) if !joints.contains(&"if") => Some(Fact::Holds(comparisons)),
        _ => None,
    }
}

/// Stands where a formula or a phrase has been read.
const TAKEN: char = '¶';

struct Reader {
    pieces: Vec<Piece>,
    /// The sentence in lower case, with a stand-in for each formula.
    words: String,
    facts: Vec<Fact>,
    is_complete: bool,
}

impl Reader {
    fn new(pieces: Vec<Piece>, facts: Vec<Fact>) -> Self {
        let word = |(piece, stand_in): (&Piece, char)| match piece {
            Piece::Prose(word) => word.replace(|letter| STAND_INS.contains(&letter), "?"),
            Piece::Group(_) => stand_in.to_string(),
            Piece::Chain(..) => TAKEN.to_string(),
        };
        let words: Vec<String> = pieces.iter().zip(STAND_INS).map(word).collect();
        Self { is_complete: words.len() == pieces.len(), pieces, words: words.join(" "), facts }
    }

    /// In a list of constraints every word counts. Prose about the input mostly tells what the values mean.
    fn says_more(&self, part: Part) -> bool {
        let is_idle = |word: &str| !word.contains(char::is_alphabetic) || FILLERS.contains(&word);
        let has_words = !self.words.split(' ').all(is_idle);
        let is_large = |term: &Term<Name>| term.constant().is_some_and(|number| number.unsigned_abs() > 9);
        let groups = self.words.split(' ').filter_map(|word| self.group_at(word));
        let has_number = groups.flatten().any(|element| element.terms().iter().any(is_large));
        let tells_nothing = self.facts.is_empty();
        match part {
            _ if !self.is_complete || has_number => true,
            Part::Constraints => has_words || tells_nothing && !phrases::is_about_type(&self.words),
            Part::Input | Part::Story => {
                let is_about_layout = phrases::is_about_layout(&self.words);
                has_words && (phrases::is_restriction(&self.words) || tells_nothing && !is_about_layout)
            }
        }
    }

    /// Returns whether the sentence has a condition on indices, as in "If i ≠ j".
    fn read_chains(&mut self, indices: &[String]) -> bool {
        let mut has_condition = false;
        for (place, piece) in self.pieces.iter().enumerate() {
            let Piece::Chain(groups, relations) = piece else { continue };
            if facts::is_about_indices(groups, indices) {
                has_condition |= matches!(self.pieces[..place].last(), Some(Piece::Prose(word)) if word == "if" || word == "when");
            } else if let Some(facts) = facts::of_chain(groups, relations) {
                self.facts.extend(facts);
            } else {
                self.is_complete = false;
            }
        }
        has_condition && !self.words.contains("exist")
    }

    fn read_phrases(&mut self) {
        let whole = self.words.clone();
        for (meaning, pattern) in phrases::ALL.iter() {
            let mut from = 0;
            while let Some(found) = pattern.captures_at(&self.words, from) {
                let place = found.get(0).map_or(0..self.words.len(), |all| all.range());
                let terms: Option<Vec<Term<Name>>> = (found.iter().skip(1).flatten())
                    .map(|stand_in| match self.group_at(stand_in.as_str())?[..] {
                        [Element::Term(ref term)] => Some(term.clone()),
                        _ => None,
                    })
                    .collect();
                from = place.end;
                if let Some(facts) = terms.and_then(|terms| self.of_phrase(*meaning, &terms, &place, &whole))
                {
                    self.facts.extend(facts);
                    // The length is kept, so that places in `whole` stay true.
                    self.words.replace_range(place.clone(), &" ".repeat(place.len()));
                } else if !matches!(meaning, Meaning::IsString | Meaning::Length) {
                    self.is_complete = false;
                }
            }
        }
    }

    fn group_at(&self, word: &str) -> Option<Vec<Element>> {
        let stand_in = word.chars().next().filter(|first| STAND_INS.contains(first))?;
        match self.pieces.get(stand_in as usize - *STAND_INS.start() as usize)? {
            Piece::Group(group) => Some(without_dots(group)),
            _ => None,
        }
    }

    /// The formulas that a phrase is about: those right after it, as in "distinct integers a_i", or else the
    /// nearest before it.
    fn subjects(&self, place: &Range<usize>, may_follow: bool) -> Vec<Element> {
        let named = |word: &str| {
            let has_name = |element: &Element| element.terms().iter().any(|term| !term.values().is_empty());
            self.group_at(word).filter(|group| group.iter().all(has_name))
        };
        let run = |words: &mut dyn Iterator<Item = &str>| -> Vec<Element> {
            let joined = words.take_while(|&word| {
                named(word).is_some() || ["and", ",", "와", "과", "と", "и", "和"].contains(&word)
            });
            joined.filter_map(named).flatten().collect()
        };
        let is_noun =
            |word: &&str| ["integers", "integer", "numbers", "целых", "чисел", "정수"].contains(word);
        let mut after = self.words[place.end..].split_whitespace().skip_while(is_noun).peekable();
        if may_follow && after.peek().is_some_and(|word| named(word).is_some()) {
            return run(&mut after);
        }
        if !may_follow
            && pattern!("^all (input values|values in (the )?input) are (integers )?$")
                .is_match(&self.words[..place.start])
        {
            return vec![Element::Term(Term::Value(Name::of_all()))];
        }
        let before: Vec<&str> = self.words[..place.start].split_whitespace().collect();
        let Some(last) = before.iter().rposition(|word| named(word).is_some()) else { return Vec::new() };
        // In "n numbers, each at most 100", n is a count, and the numbers have no name.
        let counted = self.words[place.start..].split(' ').next();
        if before.get(last + 1).copied().or(counted).is_some_and(phrases::is_counted) {
            return Vec::new();
        }
        run(&mut before[..=last].iter().rev().copied())
    }

    fn of_phrase(
        &self,
        meaning: Meaning,
        terms: &[Term<Name>],
        place: &Range<usize>,
        whole: &str,
    ) -> Option<Vec<Fact>> {
        if let Meaning::Graph(options) = meaning {
            return Some(options.iter().map(|option| Fact::Graph(option)).collect());
        }
        let is_adjective = matches!(
            meaning,
            Meaning::Distinct | Meaning::From(_) | Meaning::IsString | Meaning::Permutation
        );
        let subjects =
            self.subjects(place, is_adjective || whole[place.clone()].ends_with(['의', '인', '은']));
        let names: Vec<Name> = subjects.iter().filter_map(|subject| subject.name().cloned()).collect();
        let each =
            |fact: fn(Name) -> Fact| (!names.is_empty()).then(|| names.iter().cloned().map(fact).collect());
        match (meaning, &subjects[..]) {
            (_, []) => None,
            (Meaning::Distinct, [Element::Tuple(terms)]) => {
                Some(vec![Fact::DistinctRounds(terms.iter().flat_map(Term::values).cloned().collect())])
            }
            (Meaning::Distinct, _) => (!names.is_empty()).then(|| vec![Fact::Distinct(names.clone())]),
            (Meaning::Permutation, _) => each(Fact::Permutation),
            (Meaning::IsString, _) => each(Fact::IsString),
            (Meaning::Rising, _) => each(|name| Fact::Ordered { name, is_rising: true }),
            (Meaning::Falling, _) => each(|name| Fact::Ordered { name, is_rising: false }),
            (Meaning::EqualLengths, [Element::Term(first), Element::Term(second)]) => {
                let [first, second] = [first, second].map(|term| term.clone().inside(Function::Len));
                Some(vec![Fact::compare(first, Relation::Equal, second)])
            }
            _ => {
                let next_word = whole[place.end..].split_whitespace().next().unwrap_or_default();
                let context = format!("{} {next_word}", &whole[..place.end]);
                let mut facts = Vec::new();
                for subject in &subjects {
                    let Element::Term(subject) = subject else { return None };
                    facts.extend(bounds(meaning, measured(subject, meaning, &context), terms)?);
                }
                Some(facts)
            }
        }
    }
}

/// The subject, or its length or sum if the words speak of that.
fn measured(subject: &Term<Name>, meaning: Meaning, context: &str) -> Term<Name> {
    let is_length = phrases::is_about_length(context) && matches!(subject, Term::Value(_));
    let term = if is_length && !matches!(meaning, Meaning::From(_)) {
        subject.clone().inside(Function::Len)
    } else {
        subject.clone()
    };
    if phrases::is_about_sum(context) { term.inside(Function::Sum) } else { term }
}

fn bounds(meaning: Meaning, subject: Term<Name>, terms: &[Term<Name>]) -> Option<Vec<Fact>> {
    let from = |low: &Term<Name>, relation| Fact::compare(low.clone(), relation, subject.clone());
    let to = |high: &Term<Name>, relation| Fact::compare(subject.clone(), relation, high.clone());
    let leaves = |divisor: Term<Name>, rest| {
        Fact::compare(subject.clone().with('%', divisor), Relation::Equal, Term::Number(rest))
    };
    Some(match (meaning, terms) {
        (Meaning::Between, [low, high]) => vec![from(low, Relation::AtMost), to(high, Relation::AtMost)],
        (Meaning::AtLeast, [low]) => vec![from(low, Relation::AtMost)],
        (Meaning::Above, [low]) => vec![from(low, Relation::Less)],
        (Meaning::AtMost, [high]) => vec![to(high, Relation::AtMost)],
        (Meaning::Below, [high]) => vec![to(high, Relation::Less)],
        (Meaning::Length, [length]) => vec![to(length, Relation::Equal)],
        (Meaning::From(low), []) => vec![from(&Term::Number(low), Relation::AtMost)],
        (Meaning::MultipleOf, [divisor]) => vec![leaves(divisor.clone(), 0)],
        (Meaning::Remainder(rest), []) => vec![leaves(Term::Number(2), rest)],
        _ => return None,
    })
}
