//! Texts made of a problem's own words, nearly right.

use super::Dice;
use crate::rng::Rng;

/// A word that is made up has at most so many letters.
const LONGEST_INVENTED: usize = 6;
/// More edits than this leave nothing of a short word.
const MOST_EDITS: usize = 3;

#[derive(Clone, Copy)]
enum Layout {
    /// One piece among letters that the word does not have, so that no better match hides it.
    Alone,
    Pieces,
    /// Any of the word's letters.
    Letters,
}

#[derive(Clone, Copy)]
enum Piece {
    Whole,
    Edited,
    /// A prefix, and then the word.
    FalseStart,
    /// The word, and then a suffix.
    Overlap,
    Fragment,
}

const LAYOUTS: [(Layout, usize); 3] = [(Layout::Alone, 3), (Layout::Pieces, 4), (Layout::Letters, 1)];
const PIECES: [(Piece, usize); 5] = [
    (Piece::Whole, 2),
    (Piece::Edited, 5),
    (Piece::FalseStart, 2),
    (Piece::Overlap, 2),
    (Piece::Fragment, 1),
];

pub(super) fn nearly_right(dice: &mut Dice, alphabet: &[u8], len: usize, clues: &[Vec<u8>]) -> Vec<u8> {
    let words = vocabulary(&mut dice.shared, alphabet, clues);
    let rng = &mut dice.own;
    let mut letters = words.concat();
    let foreign: Vec<u8> = alphabet.iter().copied().filter(|letter| !letters.contains(letter)).collect();
    let padding = rng.pick(if foreign.is_empty() { alphabet } else { &foreign });
    letters.push(padding);
    let next_piece = |rng: &mut Rng| {
        let word = &words[rng.below(words.len())];
        piece(rng, word, &letters)
    };
    let mut text = Vec::new();
    match rng.weighted(&LAYOUTS) {
        Layout::Alone => {
            let piece = next_piece(rng);
            let room = len.saturating_sub(piece.len());
            let starts = [0, room, rng.between(0, room)];
            text.resize(rng.pick(&starts), padding);
            text.extend(piece);
        }
        Layout::Pieces => {
            while text.len() < len {
                text.extend(next_piece(rng));
                if rng.one_in(4) {
                    text.push(rng.pick(&letters));
                }
            }
        }
        Layout::Letters => text.extend((0..len).map(|_| rng.pick(&letters))),
    }
    if text.len() > len && rng.one_in(2) {
        text.drain(..text.len() - len);
    }
    text.resize(len, padding);
    text
}

/// Mostly one clue, and at times several. A word is made up where the alphabet can spell none.
fn vocabulary(rng: &mut Rng, alphabet: &[u8], clues: &[Vec<u8>]) -> Vec<Vec<u8>> {
    let spelt = |clue: &Vec<u8>| {
        let cases = [clue.clone(), clue.to_ascii_lowercase(), clue.to_ascii_uppercase()];
        cases.into_iter().find(|word| !word.is_empty() && word.iter().all(|letter| alphabet.contains(letter)))
    };
    let known: Vec<Vec<u8>> = clues.iter().filter_map(spelt).collect();
    if known.is_empty() || rng.one_in(8) {
        let letters = [rng.pick(alphabet), rng.pick(alphabet), rng.pick(alphabet)];
        return vec![(0..rng.between(2, LONGEST_INVENTED)).map(|_| rng.pick(&letters)).collect()];
    }
    let count = rng.pick(&[1, 1, 1, 2, 4]);
    (0..count).map(|_| known[rng.skewed(0, known.len() - 1)].clone()).collect()
}

fn piece(rng: &mut Rng, word: &[u8], letters: &[u8]) -> Vec<u8> {
    let (prefix, suffix) = word.split_at(rng.between(1, word.len() - 1));
    match rng.weighted(&PIECES) {
        Piece::Whole => word.to_vec(),
        Piece::FalseStart => [prefix, word].concat(),
        Piece::Overlap => [word, suffix].concat(),
        Piece::Fragment => rng.pick(&[prefix, suffix]).to_vec(),
        Piece::Edited => {
            let mut word = word.to_vec();
            for _ in 0..rng.skewed(1, MOST_EDITS) {
                edit(rng, &mut word, letters);
            }
            word
        }
    }
}

#[derive(Clone, Copy)]
enum Edit {
    Insert,
    Double,
    Replace,
    Delete,
    Swap,
}

/// The word is not empty, and stays so.
fn edit(rng: &mut Rng, word: &mut Vec<u8>, letters: &[u8]) {
    let place = rng.below(word.len());
    match rng.pick(&[Edit::Insert, Edit::Double, Edit::Replace, Edit::Delete, Edit::Swap]) {
        Edit::Insert => word.insert(place, rng.pick(letters)),
        Edit::Double => word.insert(place, word[place]),
        Edit::Delete if word.len() > 1 => drop(word.remove(place)),
        Edit::Swap if place > 0 => word.swap(place - 1, place),
        Edit::Swap => word.rotate_left(1),
        Edit::Replace | Edit::Delete => word[place] = rng.pick(letters),
    }
}
