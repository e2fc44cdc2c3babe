//! Tells the trees, graphs, grids and point sets in an input. Where the description leaves a doubt, there is none.

use std::collections::HashMap;

use super::expr::Expr;
use super::model::{self, Field, FieldId, Form, Format, Notation, RepeatId};
use super::parsed::{Item, ParsedInput};
use crate::drawing::{Column, Drawing, Graph, GraphKind, Shape};

/// A longer input is not read at all.
pub(super) const MOST_BYTES: usize = 64 << 10;
/// Beyond these a picture is no easier to read than the text.
const MOST_EDGES: usize = 40;
const MOST_POINTS: usize = 40;
const LONGEST_SIDE: usize = 50;
const MOST_DRAWINGS: usize = 6;
/// The names that statements give to a number of tests or queries. What those repeat is no set.
const COUNTS_OF_QUESTIONS: [&str; 4] = ["t", "q", "tests", "queries"];

/// The whole input, or one round of a repeat.
#[derive(Default)]
struct Block<'a> {
    /// Those that are in no inner repeat.
    values: Vec<(FieldId, &'a Item)>,
    repeats: Vec<(RepeatId, Vec<Block<'a>>)>,
}

struct Finder<'a> {
    format: &'a Format,
    /// The latest value of each number.
    numbers: Vec<Option<i128>>,
    /// The latest values of each field that later ones quote.
    names: HashMap<FieldId, Column>,
    drawings: Vec<Drawing>,
}

pub(super) fn drawings(format: &Format, input: &ParsedInput) -> Vec<Drawing> {
    let mut finder = Finder {
        format,
        numbers: vec![None; format.fields.len()],
        names: HashMap::new(),
        drawings: Vec::new(),
    };
    finder.search(&Block::read(&mut input.items.as_slice(), None), None);
    finder.drawings.truncate(MOST_DRAWINGS);
    finder.drawings
}

impl<'a> Block<'a> {
    /// Takes the items up to the end of this round of `within`.
    fn read(items: &mut &'a [Item], within: Option<RepeatId>) -> Self {
        let mut block = Self::default();
        let mut rounds = Vec::new();
        while let [item, rest @ ..] = *items {
            if matches!(*item, Item::Round(id) | Item::Done(id) if Some(id) == within) {
                break;
            }
            *items = rest;
            match *item {
                Item::Round(id) => rounds.push(Self::read(items, Some(id))),
                Item::Done(id) => block.repeats.push((id, std::mem::take(&mut rounds))),
                _ => block.values.extend(item.field().map(|(field, _)| (field, item))),
            }
        }
        block
    }
}

impl Finder<'_> {
    fn search(&mut self, block: &Block, test: Option<[usize; 2]>) {
        for &(id, item) in &block.values {
            if let Item::Number { value, .. } = *item {
                self.numbers[id] = Some(value.into());
            }
        }
        for (repeat, rounds) in &block.repeats {
            for &id in &self.format.repeats[*repeat].names {
                self.names.insert(id, self.words(id, rounds));
            }
        }
        let of_lists = block
            .values
            .iter()
            .filter_map(|&(id, item)| self.parents(block, id, item).or_else(|| self.grid(id, item)));
        let of_repeats = block.repeats.iter().filter_map(|(id, rounds)| self.repeated(block, *id, rounds));
        let shapes: Vec<Shape> = of_lists.chain(self.listed_points(block)).chain(of_repeats).collect();
        self.drawings.extend(shapes.into_iter().map(|shape| Drawing { test, shape }));
        for (_, rounds) in &block.repeats {
            for (place, round) in rounds.iter().enumerate() {
                if self.drawings.len() < MOST_DRAWINGS {
                    self.search(round, test.or(Some([place + 1, rounds.len()])));
                }
            }
        }
    }

    fn field(&self, id: FieldId) -> &Field {
        &self.format.fields[id]
    }

    fn column(&self, id: FieldId, values: impl IntoIterator<Item = i64>) -> Column {
        let field = self.field(id);
        let spelled = |value: i64| match (&field.domain.letters, &field.domain.notation) {
            (Some(letters), _) => char::from(letters[value as usize]).into(),
            (None, Notation::Name(named)) => {
                let name = self.names.get(named).and_then(|names| names.values.get(value as usize - 1));
                name.cloned().unwrap_or_default()
            }
            (None, _) => field.domain.show(value),
        };
        Column { name: field.name.clone(), values: values.into_iter().map(spelled).collect() }
    }

    /// The word that a field is in each round.
    fn words(&self, id: FieldId, rounds: &[Block]) -> Column {
        let items = rounds.iter().flat_map(|round| &round.values).filter(|(field, _)| *field == id);
        let values = items.map(|(_, item)| self.column(id, item.values().iter().copied()).values.concat());
        Column { name: self.field(id).name.clone(), values: values.collect() }
    }

    fn evaluate(&self, expr: &Expr) -> Option<i128> {
        if expr.fields().iter().any(|&id| self.numbers[id].is_none()) {
            return None;
        }
        expr.eval(&self.numbers.iter().map(|number| number.unwrap_or(0)).collect::<Vec<i128>>())
    }

    fn repeated(&self, block: &Block, id: RepeatId, rounds: &[Block]) -> Option<Shape> {
        let repeat = &self.format.repeats[id];
        if let Some(graph) = &repeat.graph {
            return self.graph(block, graph, rounds);
        }
        let counts_questions =
            |&id: &FieldId| COUNTS_OF_QUESTIONS.contains(&&*self.field(id).name.to_lowercase());
        // Lines that go on to the end, or to a sentinel, are most often tests too.
        if repeat.open_end.is_some()
            || repeat.count.fields().iter().any(counts_questions)
            || !matches!(repeat.body[..], [model::Step::Line(_)])
        {
            return None;
        }
        self.rows(rounds).or_else(|| self.points(self.columns(rounds)?))
    }

    /// Each field of a repeated line with its values, unless one of them is more than a number or a character.
    fn columns(&self, rounds: &[Block]) -> Option<Vec<(FieldId, Column)>> {
        let fields = rounds.first().filter(|_| rounds.len() <= MOST_EDGES.max(MOST_POINTS))?.values.iter();
        let column = |&(id, _): &(FieldId, &Item)| {
            let value = |round: &Block| match round.values.iter().find(|(field, _)| *field == id)?.1 {
                Item::Number { value, .. } => Some(*value),
                _ => None,
            };
            let is_plain = matches!(self.field(id).form, Form::Number | Form::End);
            let values: Vec<i64> = rounds.iter().map(value).collect::<Option<_>>()?;
            is_plain.then(|| (id, self.column(id, values)))
        };
        fields.map(column).collect()
    }

    /// The arrays and strings of a block whose length rests on these numbers, and is `length`.
    fn lists(&self, block: &Block, numbers: &[FieldId], length: usize) -> Vec<(FieldId, Column)> {
        let fits = |&&(id, item): &&(FieldId, &Item)| {
            let list = self.field(id).list().filter(|list| list.rows.is_none() && !list.rules.parents);
            list.is_some_and(|list| list.cols.fields() == numbers) && item.values().len() == length
        };
        let lists = block.values.iter().filter(fits).filter(|_| length <= MOST_POINTS);
        lists.map(|&(id, item)| (id, self.column(id, item.values().iter().copied()))).collect()
    }

    fn graph(&self, block: &Block, graph: &model::Graph, rounds: &[Block]) -> Option<Shape> {
        let vertices = u32::try_from(self.evaluate(&graph.vertices)?).ok().filter(|&count| count > 0)?;
        let columns = if rounds.is_empty() { Vec::new() } else { self.columns(rounds)? };
        let end = |round: &Block, end: usize| u32::try_from(round.values[end].1.values()[0]).ok();
        let kind = match graph.rules {
            rules if rules.directed => GraphKind::Directed,
            rules if rules.acyclic && rules.connected => GraphKind::Tree,
            _ => GraphKind::Undirected,
        };
        let mut of_vertices = without_fields(self.lists(block, &graph.vertices.fields(), vertices as usize));
        if let Some(Notation::Name(named)) = columns.first().map(|&(end, _)| &self.field(end).domain.notation)
        {
            of_vertices
                .insert(0, self.names.get(named).filter(|names| names.values.len() <= MOST_POINTS)?.clone());
        }
        Some(Shape::Graph(Graph {
            kind,
            first: graph.base.try_into().ok()?,
            vertices,
            edges: rounds
                .iter()
                .map(|round| Some([end(round, 0)?, end(round, 1)?]))
                .collect::<Option<_>>()?,
            of_edges: without_fields(columns.into_iter().skip(2)),
            of_vertices,
        }))
    }

    fn parents(&self, block: &Block, id: FieldId, item: &Item) -> Option<Shape> {
        let field = self.field(id);
        let list = field.list().filter(|list| list.rules.parents && item.values().len() <= MOST_EDGES)?;
        let first = u32::try_from(field.domain.low.constant()?).ok()?;
        let parents = item.values();
        let edge = |(&parent, child): (&i64, u32)| Some([parent.try_into().ok()?, child]);
        Some(Shape::Graph(Graph {
            kind: GraphKind::RootedTree,
            first,
            vertices: parents.len() as u32 + 1,
            edges: parents.iter().zip(first + 1..).map(edge).collect::<Option<_>>()?,
            of_edges: Vec::new(),
            of_vertices: without_fields(self.lists(block, &list.cols.fields(), parents.len() + 1)),
        }))
    }

    fn grid(&self, id: FieldId, item: &Item) -> Option<Shape> {
        self.field(id).list()?.rows.as_ref()?;
        let Item::List { grid, .. } = item else { return None };
        self.table(id, &grid.cells.chunks(grid.cols.max(1)).collect::<Vec<&[i64]>>())
    }

    /// A grid that is described as one row, repeated.
    fn rows(&self, rounds: &[Block]) -> Option<Shape> {
        let [(id, _)] = rounds.first()?.values[..] else { return None };
        self.field(id)
            .list()
            .filter(|list| list.rows.is_none() && !list.rules.lines && list.rules.spelling.is_none())?;
        self.table(id, &rounds.iter().map(|round| round.values[0].1.values()).collect::<Vec<&[i64]>>())
    }

    fn table(&self, id: FieldId, rows: &[&[i64]]) -> Option<Shape> {
        let width = rows.first()?.len();
        let is_even = rows.iter().all(|row| row.len() == width);
        if !is_even
            || self.field(id).domain.has_spaces()
            || width == 0
            || width.max(rows.len()) > LONGEST_SIDE
        {
            return None;
        }
        let rows = rows.iter().map(|row| self.column(id, row.iter().copied()).values.join(" "));
        Some(Shape::Grid { name: self.field(id).name.clone(), rows: rows.collect() })
    }

    /// Points that are given as one array of x and one of y.
    fn listed_points(&self, block: &Block) -> Option<Shape> {
        let &(id, item) = block.values.iter().find(|&&(id, _)| is_axis(self.field(id), 'x'))?;
        self.points(self.lists(block, &self.field(id).list()?.cols.fields(), item.values().len()))
    }

    /// Only one x with one y is a point in the plane. Two of each may be a segment or a rectangle.
    fn points(&self, mut columns: Vec<(FieldId, Column)>) -> Option<Shape> {
        let mut take = |axis: char| -> Vec<(FieldId, Column)> {
            columns.extract_if(.., |(id, _)| is_axis(self.field(*id), axis)).collect()
        };
        let ([(x_id, x)], [(y_id, y)], []) = (&take('x')[..], &take('y')[..], &take('z')[..]) else {
            return None;
        };
        // Two numbers up to one size are as likely the ends of an edge or of a range.
        let [x_bounds, y_bounds] = [x_id, y_id].map(|&id| self.field(id).domain.high.fields());
        let are_positions = x_bounds.iter().any(|id| y_bounds.contains(id) && self.field(*id).uses.length);
        let is_sure = !are_positions && x.name[1..] == y.name[1..] && !x.values.is_empty();
        is_sure.then(|| Shape::Points { x: x.clone(), y: y.clone(), others: without_fields(columns) })
    }
}

/// `x`, `X`, `x1`, `xi` or `x_i`, but not `xor`.
fn is_axis(field: &Field, axis: char) -> bool {
    let name = field.name.to_lowercase();
    let is_index = |rest: &str| rest.chars().all(|letter| letter.is_ascii_digit() || "_is".contains(letter));
    field.domain.is_numeric() && field.numeral().is_none() && name.strip_prefix(axis).is_some_and(is_index)
}

fn without_fields(columns: impl IntoIterator<Item = (FieldId, Column)>) -> Vec<Column> {
    columns.into_iter().map(|(_, column)| column).collect()
}
