//! A named layout with what the samples show of it, and the rules that may be added to it.

use super::layout::{Count, FieldId, Item, Layout, Place, Rounds, Shape, is_visible};
use super::seen::Observed;
use super::statement::{Choice, Fact, Name, Statement};
use super::term::{Comparison, Function, Relation, Term};

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Integer,
    Decimal,
    Text,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Side {
    Low,
    High,
}

/// The lines of a repeat as the edges of a graph.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Edges {
    /// The first end. The next field is the second.
    pub(super) end: FieldId,
    pub(super) vertices: FieldId,
    pub(super) first_vertex: i128,
}

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Rule {
    /// On a number, or on the length of a text.
    Bound(FieldId, Side, Count),
    /// A bound that holds beside the one from the samples.
    LikelyBound(FieldId, Side, Count),
    /// Such as `sorted`.
    Option(FieldId, &'static str),
    /// In place of a range, such as `permutation` or a list of words.
    Values(FieldId, String),
    Letters(FieldId, String),
    /// A grid has this character once.
    Once(FieldId, char),
    Differ(FieldId, FieldId),
    DistinctRounds(Vec<FieldId>),
    /// The text after `require`, and the fields that it names.
    Require(String, Vec<FieldId>),
    /// With an option of `graph`, or `tree`.
    Graph(Edges, &'static str),
}

/// Rules that stand or fall together.
#[derive(Debug, Clone)]
pub(super) struct Proposal {
    pub(super) rules: Vec<Rule>,
    pub(super) source: Source,
}

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Source {
    Sentence(usize),
    /// The picture, or several sentences together.
    Statement,
    /// Of the guesses on one topic of one field, only the first that holds is kept.
    Guess {
        field: FieldId,
        topic: Topic,
        reason: String,
    },
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Topic {
    Values,
    Bound(Side),
    Order,
    Distinctness,
    Once(char),
    Graph,
}

pub(super) struct Sketch {
    pub(super) layout: Layout,
    pub(super) observed: Observed,
    pub(super) places: Vec<Place>,
    pub(super) kinds: Vec<Kind>,
    /// The fields before this one are in the statement's picture.
    pub(super) first_inferred: FieldId,
    /// Names that are not in the input, each with the string whose length it is, as the N of `|S| = N`.
    pub(super) lengths: Vec<(Name, Name)>,
}

/// So many digits of the length that a count gives are a string, and no number.
const DIGITS_OF_STRING: i128 = 4;

impl Sketch {
    /// `long_as` is the kind of a number beyond 64 bits.
    pub(super) fn new(
        mut layout: Layout,
        observed: Observed,
        first_inferred: FieldId,
        statement: &Statement,
        long_as: Kind,
    ) -> Self {
        let places = layout.places();
        let kind = |id: FieldId| match kind(&layout, &observed, &places, id, statement) {
            Kind::Integer if observed.fields[id].has_long => long_as,
            kind => kind,
        };
        let kinds: Vec<Kind> = (0..layout.fields.len()).map(kind).collect();
        // Long integers have no arrays, and words no grids.
        let rows: Vec<bool> = layout.fields.iter().map(|field| field.shape.is_list()).collect();
        layout.fold(&|id| match kinds[id] {
            Kind::Text => rows[id] && observed.fields[id].word_lengths.ends().1 == 1,
            _ => !observed.fields[id].has_long,
        });
        let lengths = statement
            .sentences
            .iter()
            .flat_map(|sentence| &sentence.facts)
            .filter_map(named_length)
            .collect();
        Self { places: layout.places(), layout, observed, kinds, first_inferred, lengths }
    }

    pub(super) fn ids(&self) -> impl Iterator<Item = FieldId> + Clone {
        (0..self.kinds.len()).filter(|&id| !matches!(self.shape(id), Shape::Fixed(_)))
    }

    pub(super) fn shape(&self, id: FieldId) -> &Shape {
        &self.layout.fields[id].shape
    }

    pub(super) fn is_integer(&self, id: FieldId) -> bool {
        self.kinds[id] == Kind::Integer && *self.shape(id) == Shape::Single
    }

    pub(super) fn is_long_numeral(&self, id: FieldId) -> bool {
        let seen = &self.observed.fields[id];
        seen.has_long && !seen.has_text && !seen.has_leading_zero
    }

    pub(super) fn sees(&self, user: FieldId, field: FieldId) -> bool {
        is_visible(&self.places, field, user)
    }

    /// The fields that a name stands for: `x_i` may be `x_1` and `x_2`.
    pub(super) fn named(&self, name: &Name) -> Vec<FieldId> {
        fields_named(&self.layout, name)
    }

    /// The repeats whose lines start with two whole numbers: the first of the two, and the number of lines.
    pub(super) fn pairs(&self) -> Vec<(FieldId, &Count)> {
        let starts_with_pair = |fields: &[FieldId]| {
            fields.len() >= 2
                && fields[..2].iter().all(|&id| self.is_integer(id) && !self.layout.is_count(id))
        };
        let pairs = self.layout.repeats().into_iter().filter_map(|repeat| match repeat {
            (_, Rounds::Counted(count), [Item::Line(fields)]) if starts_with_pair(fields) => {
                Some((fields[0], count))
            }
            _ => None,
        });
        pairs.collect()
    }

    /// The count of the innermost repeat around a field.
    pub(super) fn rounds_of(&self, id: FieldId) -> Option<&Count> {
        let own = self.places[id].within.last()?;
        match self.layout.repeats().into_iter().find(|(repeat, ..)| repeat == own)? {
            (_, Rounds::Counted(count), _) => Some(count),
            _ => None,
        }
    }
}

fn named_length(fact: &Fact) -> Option<(Name, Name)> {
    let Fact::Holds(any) = fact else { return None };
    let [Comparison { left, relation: Relation::Equal, right }] = &any[..] else { return None };
    [(left, right), (right, left)].into_iter().find_map(|sides| match sides {
        (Term::Value(name), length @ Term::Call(Function::Bars | Function::Len, _)) => {
            Some((name.clone(), (*length.values().first()?).clone()))
        }
        _ => None,
    })
}

fn fields_named(layout: &Layout, name: &Name) -> Vec<FieldId> {
    let having = |matches: &dyn Fn(&Name) -> bool| {
        (0..layout.fields.len()).filter(|&id| matches(&layout.fields[id].name)).collect::<Vec<FieldId>>()
    };
    let exact = having(&|own| own == name || *name == Name::of_all() && !own.base.is_empty());
    if !exact.is_empty() {
        return exact;
    }
    // `D_{i,1}` is the field `D_1` of a repeat.
    let column =
        having(&|own| own.base == name.base && !own.index.is_empty() && name.index.ends_with(&own.index));
    if column.is_empty() { having(&|own| own.base == name.base) } else { column }
}

fn kind(layout: &Layout, observed: &Observed, places: &[Place], id: FieldId, statement: &Statement) -> Kind {
    let (field, seen) = (&layout.fields[id], &observed.fields[id]);
    let is_meant = |name: &Name| fields_named(layout, name).contains(&id);
    let facts = || statement.sentences.iter().flat_map(|sentence| &sentence.facts);
    let is_string = facts().any(|fact| match fact {
        Fact::IsString(name) => is_meant(name),
        // No statement would bound an absolute value from below. `|AB|` is the length of a segment.
        Fact::Holds(any) => {
            matches!((&any[0].left, &any[0].right), (Term::Number(1..), Term::Call(Function::Bars, parts))
            if matches!(&parts[..], [Term::Value(name)] if is_meant(name) && name.base.len() == 1))
        }
        Fact::Among(Some(name), choices) if is_meant(name) => {
            let has_characters =
                name.is_general() && field.name.index.is_empty() && places[id].within.is_empty();
            let is_long = seen.word_lengths.ends().1 > 1
                && choices.iter().all(|choice| matches!(choice, Choice::Word(word) if word.len() == 1));
            has_characters || is_long || choices.iter().any(|choice| matches!(choice, Choice::Class(_)))
        }
        _ => false,
    });
    let comparisons = facts().filter_map(|fact| if let Fact::Holds(any) = fact { any.first() } else { None });
    let is_number =
        comparisons.flat_map(|comparison| [&comparison.left, &comparison.right]).any(|term| match term {
            Term::Value(name) => is_meant(name),
            Term::Call(Function::Bars, parts) => {
                matches!(&parts[..], [Term::Value(name)] if is_meant(name) && seen.letters.contains(&'-'))
            }
            _ => false,
        });
    let lengths = seen.word_lengths.ends();
    let is_as_long_as_count =
        (0..id).any(|count| is_visible(places, count, id) && observed.fields[count].whole_ends() == lengths);
    let is_binary = lengths.1 > 2 && seen.letters.iter().all(|digit| "01".contains(*digit));
    let has_digits_only = field.shape == Shape::Single && seen.letters.iter().all(char::is_ascii_digit);
    let seems_string = is_as_long_as_count && (lengths.1 >= DIGITS_OF_STRING || is_binary && seen.count > 1)
        || seen.has_long;
    if layout.is_count(id) {
        Kind::Integer
    } else if seen.has_text
        || field.shape == Shape::Phrase
        || field.width.is_some()
        || has_digits_only && (is_string || seems_string && !is_number)
    {
        Kind::Text
    } else if seen.places > 0 {
        Kind::Decimal
    } else {
        Kind::Integer
    }
}
