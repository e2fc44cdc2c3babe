//! Reads a picture of the input, as AtCoder gives it:
//!
//! ```text
//! N M
//! A_1 … A_N
//! u_1 v_1
//! :
//! u_M v_M
//! ```

use super::formulas::term_of;
use super::tokens::{Kind, Name, tokens};
use crate::draft::term::Term;

/// A round of a repeat has no more parts.
const LONGEST_ROUND: usize = 4;

#[derive(Debug, Clone)]
pub(in crate::draft) struct Cell {
    /// Its index holds only what sets it apart from its neighbours, as the 1 of `x_1 y_1 x_2 y_2`.
    pub(in crate::draft) name: Name,
    /// For a list.
    pub(in crate::draft) length: Option<Term<Name>>,
    /// The list has no spaces.
    pub(in crate::draft) is_glued: bool,
}

#[derive(Debug, Clone)]
pub(in crate::draft) enum Row {
    Line(Vec<Cell>),
    Repeat(Term<Name>, Vec<Row>),
    Dots,
}

/// A line of a picture has only names and dots.
pub(super) fn row(line: &str) -> Option<Row> {
    if line.chars().all(|mark| ".:…・ ".contains(mark)) {
        return Some(Row::Dots);
    }
    let tokens = tokens(&line.replace('|', ""));
    let has_name = tokens.iter().any(|token| matches!(token.kind, Kind::Name(_)));
    let mut cells: Vec<Cell> = Vec::new();
    let mut run: Vec<(Name, bool)> = Vec::new();
    let mut has_dots = false;
    for token in &tokens {
        let name = match &token.kind {
            Kind::Name(name) => name.clone(),
            Kind::Word(word)
                if word.is_ascii() && (word.len() <= 2 || word == "a") && (has_name || tokens.len() <= 4) =>
            {
                Name::new(word, "")
            }
            Kind::Sign('…') => {
                has_dots = true;
                continue;
            }
            Kind::Sign(',') if has_dots => continue,
            _ => return None,
        };
        if run.last().is_some_and(|(last, _)| last.base != name.base) {
            cells.extend(cells_of(&std::mem::take(&mut run), std::mem::take(&mut has_dots))?);
        }
        run.push((name, token.is_glued));
    }
    cells.extend(cells_of(&run, has_dots)?);
    Some(Row::Line(cells))
}

/// `run` holds names of one base, each with whether it is glued to what stands before it.
fn cells_of(run: &[(Name, bool)], has_dots: bool) -> Option<Vec<Cell>> {
    let ((first, _), (last, _)) = (run.first()?, run.last()?);
    let is_glued = run.len() > 1 && run[1..].iter().any(|&(_, is_glued)| is_glued);
    if !has_dots && !is_glued {
        return Some(
            run.iter().map(|(name, _)| Cell { name: name.clone(), length: None, is_glued }).collect(),
        );
    }
    let (length, rest) = span(&first.index, &last.index)?;
    Some(vec![Cell { name: Name::new(&first.base, &rest), length: Some(length), is_glued }])
}

/// How many there are from one index to another, and the part of the index that the two share.
fn span(first: &str, last: &str) -> Option<(Term<Name>, String)> {
    let apart = |index: &str| -> Option<(String, String)> {
        index.split_once(',').map(|(row, column)| (row.to_owned(), column.to_owned()))
    };
    let halves =
        first.char_indices().last().map(|(at, _)| first.split_at(at)).filter(|(row, _)| !row.is_empty());
    let (from, to, shared) = match (apart(first), apart(last), halves) {
        (Some((row, from)), Some((last_row, to)), _) if row == last_row => (from, to, row),
        (Some((from, column)), Some((to, _)), _) => (from, to, column),
        (_, _, Some((row, from))) if last.starts_with(row) => {
            (from.into(), last[row.len()..].into(), row.into())
        }
        (_, _, Some((from, column))) => (from.into(), last.strip_suffix(column)?.into(), column.into()),
        _ => (first.into(), last.into(), String::new()),
    };
    let from: i128 = from.parse::<u8>().ok()?.into();
    Some((term_of(&to)?.plus(1 - from), shared))
}

/// Makes a repeat of the rows around each row of dots, the shortest rounds first. Dots that remain were not understood.
pub(super) fn folded(mut rows: Vec<Row>) -> Vec<Row> {
    rows.dedup_by(|next, row| matches!((row, next), (Row::Dots, Row::Dots)));
    for period in 1..=LONGEST_ROUND {
        let mut at = 0;
        while at < rows.len() {
            at = fold_at(&mut rows, at, period).unwrap_or(at) + 1;
        }
    }
    rows
}

/// Returns the place of the new repeat.
fn fold_at(rows: &mut Vec<Row>, at: usize, period: usize) -> Option<usize> {
    let round = |start: usize| rows.get(start..start + period);
    let are_alike = |first: usize, second: usize| {
        round(first).zip(round(second)).is_some_and(|(first, second)| shape(first) == shape(second))
    };
    let has_dots = matches!(rows[at], Row::Dots);
    // Two rows of a grid need no dots between them.
    let is_grid = period == 1
        && matches!(&rows[at], Row::Line(cells) if cells.iter().any(|cell| cell.length.is_some()));
    let (mut first, mut last) = (at.checked_sub(period)?, at + usize::from(has_dots));
    if !(has_dots || is_grid) || !are_alike(first, last) {
        return None;
    }
    while first >= period && are_alike(first - period, first) {
        first -= period;
    }
    while are_alike(last, last + period) {
        last += period;
    }
    if !has_dots && matches!(rows.get(last + 1), Some(Row::Dots)) {
        return None;
    }
    let mut body = round(first)?.to_vec();
    let mut count = None;
    for (cell, last_cell) in cells(&mut body).into_iter().zip(cells(&mut round(last)?.to_vec())) {
        let (length, rest) = span(&cell.name.index, &last_cell.name.index).unzip();
        cell.name.index = rest.unwrap_or_default();
        count = count.or(length);
    }
    rows.splice(first..last + period, [Row::Repeat(count?, body)]);
    Some(first)
}

fn cells(rows: &mut [Row]) -> Vec<&mut Cell> {
    let of_row = |row| match row {
        &mut Row::Line(ref mut cells) => cells.iter_mut().collect(),
        &mut Row::Repeat(_, ref mut body) => cells(body),
        Row::Dots => Vec::new(),
    };
    rows.iter_mut().flat_map(of_row).collect()
}

/// The rows without their indices.
fn shape(rows: &[Row]) -> String {
    let of_row = |row: &Row| match row {
        Row::Line(cells) => {
            cells.iter().map(|cell| format!("{} {} ", cell.name.base, cell.length.is_some())).collect()
        }
        Row::Repeat(_, body) => format!("({})", shape(body)),
        Row::Dots => ":".to_owned(),
    };
    rows.iter().map(of_row).collect::<Vec<String>>().join("/")
}
