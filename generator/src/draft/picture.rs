//! Turns the statement's picture of the input into a layout that fits the samples.

use super::layout::{Count, FieldId, Item, Layout, Rounds, Shape};
use super::reading::Lines;
use super::seen::observe;
use super::statement::{Name, Row};
use super::term::Term;

/// A picture with more rows, or a line with more cells, is something else.
const MOST_PARTS: usize = 40;

/// The whole picture, if it fits. A list that is drawn with spaces may be a string, and the other way round.
pub(super) fn whole(picture: &[Row], samples: &[Lines]) -> Option<Layout> {
    let drawn = Builder::layout(picture, None)?;
    let others = (0..drawn.fields.len()).filter_map(|turned| Builder::layout(picture, Some(turned)));
    let repeated = until_zeros(&drawn, samples);
    std::iter::once(drawn).chain(others).chain(repeated).find(|layout| observe(layout, samples).is_some())
}

/// The picture may show one of several tests, after which a line of zeros follows.
fn until_zeros(test: &Layout, samples: &[Lines]) -> Option<Layout> {
    let last = samples.first()?.last().filter(|last| last.iter().all(|&word| word == "0"))?;
    let rounds = Rounds::Until(last.iter().map(|&word| word.to_owned()).collect());
    Some(Layout { fields: test.fields.clone(), items: vec![Item::Repeat(rounds, test.items.clone())] })
}

/// Ever shorter starts of the picture. What follows may be drawn as `query_1 … query_Q`, which tells nothing.
pub(super) fn starts(picture: &[Row]) -> impl Iterator<Item = Layout> {
    (1..picture.len().min(MOST_PARTS)).rev().filter_map(|rows| Builder::layout(&picture[..rows], None))
}

struct Builder {
    layout: Layout,
    /// The fields that a count may name.
    known: Vec<FieldId>,
    /// This list is taken to be spaced if it is drawn glued, and the other way round.
    turned: Option<FieldId>,
}

impl Builder {
    fn layout(picture: &[Row], turned: Option<FieldId>) -> Option<Layout> {
        let mut builder = Self { layout: Layout::default(), known: Vec::new(), turned };
        builder.layout.items = builder.items(picture)?;
        Some(builder.layout)
    }

    fn items(&mut self, rows: &[Row]) -> Option<Vec<Item>> {
        if !(1..=MOST_PARTS).contains(&rows.len()) {
            return None;
        }
        rows.iter().map(|row| self.item(row)).collect()
    }

    fn item(&mut self, row: &Row) -> Option<Item> {
        match row {
            Row::Line(cells) if cells.len() <= MOST_PARTS => {
                let mut fields = Vec::new();
                for cell in cells {
                    let id = self.layout.add(Shape::Single);
                    self.layout.fields[id].name = cell.name.clone();
                    if let Some(length) = &cell.length {
                        let count = self.count(length)?;
                        let field = &mut self.layout.fields[id];
                        field.name.index.clear();
                        if cell.is_glued == (self.turned == Some(id)) {
                            field.shape = Shape::Row(count);
                        } else {
                            field.width = Some(count);
                        }
                    }
                    self.known.push(id);
                    fields.push(id);
                }
                Some(Item::Line(fields))
            }
            Row::Repeat(count, body) => {
                let (count, outside) = (self.count(count)?, self.known.len());
                let body = self.items(body)?;
                self.known.truncate(outside);
                Some(Item::Repeat(Rounds::Counted(count), body))
            }
            _ => None,
        }
    }

    fn count(&self, term: &Term<Name>) -> Option<Count> {
        let named = |base: &str| {
            self.known
                .iter()
                .rfind(|&&id| self.layout.fields[id].name.base == base)
                .map(|&id| Term::Value(id))
        };
        term.replaced(&|name| {
            named(&name.base)
                .or_else(|| named(&name.base.to_uppercase()))
                .or_else(|| Term::product_of_letters(&name.base, named))
        })
    }
}
