//! Where the values of an input stand, with no word on what they may be.

use super::reading::Lines;
use super::statement::Name;
use super::term::Term;

/// Fields are numbered in the order of the input.
pub(super) type FieldId = usize;
pub(super) type Count = Term<FieldId>;
/// A repeat's first field, and the number of repeats around it.
pub(super) type RepeatId = (FieldId, usize);

#[derive(Debug, Clone, Default)]
pub(super) struct Layout {
    pub(super) fields: Vec<Field>,
    pub(super) items: Vec<Item>,
}

#[derive(Debug, Clone)]
pub(super) struct Field {
    /// Empty until it is named.
    pub(super) name: Name,
    pub(super) shape: Shape,
    /// The length of a string, if the statement's picture shows it.
    pub(super) width: Option<Count>,
}

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Shape {
    Single,
    /// The first word of a kind of line.
    Fixed(String),
    Row(Count),
    /// As many values as the line has left.
    OpenRow,
    /// The rest of the line, with its spaces.
    Phrase,
    /// Only in a folded layout.
    Column(Count),
    /// Only in a folded layout.
    Grid(Count, Count),
}

#[derive(Debug, Clone)]
pub(super) enum Item {
    Line(Vec<FieldId>),
    Either(Vec<Vec<FieldId>>),
    Repeat(Rounds, Vec<Item>),
}

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Rounds {
    Counted(Count),
    ToEnd,
    /// Up to a line of these words.
    Until(Vec<String>),
}

/// Where a field stands.
#[derive(Debug, Clone, Default)]
pub(super) struct Place {
    /// The first field of its line.
    pub(super) line: FieldId,
    /// The outermost first.
    pub(super) within: Vec<RepeatId>,
    pub(super) is_branch: bool,
}

impl Item {
    pub(super) fn first_field(&self) -> FieldId {
        match self {
            Self::Line(fields) => fields[0],
            Self::Either(lines) => lines[0][0],
            Self::Repeat(_, body) => body[0].first_field(),
        }
    }
}

impl Shape {
    pub(super) fn is_list(&self) -> bool {
        matches!(self, Self::Row(_) | Self::OpenRow | Self::Column(_) | Self::Grid(..))
    }

    pub(super) fn counts(&self) -> Vec<&Count> {
        match self {
            Self::Row(count) | Self::Column(count) => vec![count],
            Self::Grid(rows, columns) => vec![rows, columns],
            _ => Vec::new(),
        }
    }
}

impl Layout {
    /// Lines to the end of the input. It fits any samples.
    pub(super) fn loosest(samples: &[Lines]) -> Self {
        let has_text = samples.iter().flatten().flatten().any(|word| word.parse::<i64>().is_err());
        let mut layout = Self::default();
        let line = Item::Line(vec![layout.add(if has_text { Shape::Phrase } else { Shape::OpenRow })]);
        layout.items.push(Item::Repeat(Rounds::ToEnd, vec![line]));
        layout
    }

    pub(super) fn add(&mut self, shape: Shape) -> FieldId {
        self.fields.push(Field { name: Name::default(), shape, width: None });
        self.fields.len() - 1
    }

    /// The name in the description.
    pub(super) fn name(&self, id: FieldId) -> String {
        let Name { base, index } = &self.fields[id].name;
        base.chars().chain(index.chars().filter(char::is_ascii_alphanumeric)).collect()
    }

    pub(super) fn show(&self, term: &Count) -> String {
        term.show(&|&id| self.name(id))
    }

    /// Each repeat, with its rounds and its body.
    pub(super) fn repeats(&self) -> Vec<(RepeatId, &Rounds, &[Item])> {
        let mut repeats = Vec::new();
        let mut pending: Vec<(&Item, usize)> = self.items.iter().rev().map(|item| (item, 0)).collect();
        while let Some((item, depth)) = pending.pop() {
            if let Item::Repeat(rounds, body) = item {
                repeats.push(((item.first_field(), depth), rounds, &body[..]));
                pending.extend(body.iter().rev().map(|item| (item, depth + 1)));
            }
        }
        repeats
    }

    /// Whether a length or a number of rounds depends on the field.
    pub(super) fn is_count(&self, id: FieldId) -> bool {
        self.counts().contains(&id)
    }

    pub(super) fn counts(&self) -> Vec<FieldId> {
        let lengths =
            self.fields.iter().flat_map(|field| field.shape.counts().into_iter().chain(&field.width));
        let rounds = self.repeats().into_iter().filter_map(|(_, rounds, _)| match rounds {
            Rounds::Counted(count) => Some(count),
            _ => None,
        });
        lengths.chain(rounds).flat_map(Term::values).copied().collect()
    }

    /// Whether the input is a number, and then so many tests of several lines.
    pub(super) fn has_tests(&self) -> bool {
        matches!(&self.items[..], [Item::Line(first), Item::Repeat(_, test)] if first.len() == 1 && test.len() > 1)
    }

    pub(super) fn places(&self) -> Vec<Place> {
        let mut places = vec![Place::default(); self.fields.len()];
        note_places(&self.items, &[], &mut places);
        places
    }

    /// Makes an array or a grid of each repeat that holds one field, where `may_fold` allows it.
    pub(super) fn fold(&mut self, may_fold: &impl Fn(FieldId) -> bool) {
        fold(&mut self.items, &mut self.fields, may_fold);
    }
}

/// Whether the description of `user` may name `field`.
pub(super) fn is_visible(places: &[Place], field: FieldId, user: FieldId) -> bool {
    let (own, users) = (&places[field], &places[user]);
    field < user && users.within.starts_with(&own.within) && (!own.is_branch || own.line == users.line)
}

fn note_places(items: &[Item], within: &[RepeatId], places: &mut [Place]) {
    for item in items {
        let lines = match item {
            Item::Line(fields) => std::slice::from_ref(fields),
            Item::Either(lines) => lines,
            Item::Repeat(_, body) => {
                note_places(body, &[within, &[(item.first_field(), within.len())]].concat(), places);
                continue;
            }
        };
        let is_branch = matches!(item, Item::Either(_));
        for fields in lines {
            for &id in fields {
                places[id] = Place { line: fields[0], within: within.to_vec(), is_branch };
            }
        }
    }
}

fn fold(items: &mut [Item], fields: &mut [Field], may_fold: &impl Fn(FieldId) -> bool) {
    for item in items {
        let Item::Repeat(rounds, body) = item else { continue };
        fold(body, fields, may_fold);
        let (Rounds::Counted(count), [Item::Line(line)]) = (&*rounds, &body[..]) else { continue };
        let &[id] = &line[..] else { continue };
        fields[id].shape = match &fields[id].shape {
            Shape::Single if may_fold(id) => Shape::Column(count.clone()),
            Shape::Row(columns) if may_fold(id) => Shape::Grid(count.clone(), columns.clone()),
            _ => continue,
        };
        *item = Item::Line(vec![id]);
    }
}
