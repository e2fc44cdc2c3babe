//! Writes a clue's word into a text, whole or with one edit.

use std::sync::Arc;

use super::Subject;
use crate::format::edit::counter;
use crate::format::parsed::Item;
use crate::grid::Grid;
use crate::rng::Rng;
use crate::shrinking::Block;

/// Draws of a clue. Many words have letters that the text may not.
const WORD_TRIES: usize = 8;

#[derive(Clone, Copy)]
enum Edit {
    Whole,
    Drop,
    Double,
    Replace,
    /// Begins the word, and then begins it again: a search that does not step back misses it.
    FalseStart,
}

const EDITS: [(Edit, usize); 5] =
    [(Edit::Whole, 4), (Edit::Drop, 1), (Edit::Double, 1), (Edit::Replace, 1), (Edit::FalseStart, 2)];

pub(super) fn write_clue(subject: &Subject, rng: &mut Rng) -> Option<Vec<Item>> {
    let (index, field) =
        subject.pick(rng, |field| field.list().is_some() && field.domain.letters.is_some())?;
    let (list, letters) = field.list().zip(field.domain.letters.as_ref())?;
    let word = (0..WORD_TRIES).find_map(|_| spelled(rng.early(&subject.clues.words)?, letters))?;
    let word = edited(rng, word, letters.len());
    let Item::List { field, ref grid, range } = subject.items[index] else { return None };

    let counter = counter(subject.items, index, &list.cols).filter(|_| list.rows.is_none());
    let room = counter.map_or(0, |counter| subject.room_above(counter));
    let least_gain = word.len().saturating_sub(grid.cols);
    if least_gain > room {
        return None;
    }
    let gain = if rng.one_in(2) { least_gain } else { word.len().min(room) };
    let overwritten =
        Block::placed(rng, grid.cols, word.len() - gain).shifted(rng.below(grid.rows) * grid.cols);
    let mut cells = grid.cells.clone();
    cells.splice(overwritten.range(), word);

    let mut items = subject.items.to_vec();
    items[index] =
        Item::List { field, grid: Arc::new(Grid { rows: grid.rows, cols: grid.cols + gain, cells }), range };
    if let Some(counter) = counter {
        items[counter].values_mut()[0] += gain as i64;
    }
    Some(items)
}

/// The word as positions in the alphabet, if it has any letter and all are there.
fn spelled(word: &[u8], letters: &[u8]) -> Option<Vec<i64>> {
    if word.is_empty() {
        return None;
    }
    word.iter().map(|byte| letters.iter().position(|letter| letter == byte).map(|at| at as i64)).collect()
}

fn edited(rng: &mut Rng, mut word: Vec<i64>, alphabet: usize) -> Vec<i64> {
    let at = rng.below(word.len());
    match rng.weighted(&EDITS) {
        Edit::Whole => {}
        Edit::Drop => _ = word.remove(at),
        Edit::Double => word.insert(at, word[at]),
        Edit::Replace => word[at] = rng.below(alphabet) as i64,
        Edit::FalseStart => word = [&word[..=at], &word].concat(),
    }
    word
}
