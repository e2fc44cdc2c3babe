//! Values that are known to show faults: lists of numbers, texts, point sets and weighted graphs.
//!
//! Nothing here knows a problem's format. Released seeds depend on every draw in this folder, and on their order.

mod catalogue;
mod graphs;
mod keys;
mod numbers;
mod orders;
mod points;
mod primes;
mod sequences;
mod span;
mod words;

use std::ops::RangeInclusive;

pub use self::graphs::{Edge, GraphSpec};
pub use self::keys::{HashTable, Keys};
use self::span::Span;
use crate::Clues;
use crate::rng::Rng;

/// A way to fill a part of an input. Each makes only some kinds of part, and gives `None` for the others.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[allow(missing_docs, reason = "`family` describes each")]
pub enum Pattern {
    Words,
    Clues,
    Magnitudes,
    Sums,
    Powers,
    Primes,
    Runs,
    Fibonacci,
    Abacaba,
    Morse,
    Antihash,
    Convex,
    Collinear,
    Circle,
    Collisions,
    Reserved,
    Strides,
    Pivot,
    Median,
    Pipe,
    Chain,
    Unions,
    Stale,
    Spfa,
    Diamonds,
}

/// What fixes the values of one part of an input.
#[derive(Debug, Clone, Copy)]
pub struct PartSeed<'a> {
    /// The case seed's N. Parts with the same one share their word, their letters and their hash table.
    pub n: u64,
    /// Counts the parts of one input, from 0.
    pub part: u64,
    /// The problem's words and numbers.
    pub clues: &'a Clues,
}

/// The random choices behind one part.
struct Dice {
    /// The same for every part of an input.
    shared: Rng,
    own: Rng,
}

impl Pattern {
    /// `len` numbers from a range.
    pub fn numbers(self, range: RangeInclusive<i64>, len: usize, seed: PartSeed) -> Option<Vec<i64>> {
        let span = Span::of(range)?;
        let dice = &mut self.dice(seed);
        let rng = &mut dice.own;
        Some(match self {
            Self::Clues => numbers::near_clues(rng, span, len, &seed.clues.numbers),
            Self::Magnitudes => numbers::of_one_magnitude(rng, span, len),
            Self::Sums => numbers::with_a_sum(rng, span, len),
            Self::Powers => numbers::near_powers(rng, span, len),
            Self::Primes => primes::near_primes(rng, span, len),
            Self::Collisions => keys::against_growing(span, len, seed.n),
            Self::Reserved => keys::against_reserved(span, len, seed.n),
            Self::Strides => keys::strides(span, len),
            Self::Pivot => span.spread(&orders::against_middle(len)),
            Self::Median => span.spread(&orders::against_median(len)),
            Self::Pipe => span.spread(&orders::organ_pipe(len)),
            _ => self.sequence(dice, span, len, seed.part)?,
        })
    }

    /// `len` letters of an alphabet.
    pub fn text(self, alphabet: &[u8], len: usize, seed: PartSeed) -> Option<Vec<u8>> {
        let places = Span::of(0..=alphabet.len() as i64 - 1)?;
        let dice = &mut self.dice(seed);
        if self == Self::Words {
            return Some(words::nearly_right(dice, alphabet, len, &seed.clues.words));
        }
        let places = self.sequence(dice, places, len, seed.part)?;
        Some(places.into_iter().map(|place| alphabet[place as usize]).collect())
    }

    /// `len` points whose coordinates are in these two ranges. Some may be equal.
    pub fn points(
        self,
        ranges: [RangeInclusive<i64>; 2],
        len: usize,
        seed: PartSeed,
    ) -> Option<Vec<[i64; 2]>> {
        let [xs, ys] = ranges.map(Span::of);
        let figure = match self {
            Self::Convex => points::convex,
            Self::Collinear => points::nearly_collinear,
            Self::Circle => points::nearly_circular,
            _ => return None,
        };
        Some(points::placed(&mut self.dice(seed).own, [xs?, ys?], len, figure))
    }

    /// The edges of a graph, in an order that matters. Vertex 0 is the source, and the last one the target.
    ///
    /// There is no loop, and no repeated edge before every pair is joined. Without `is_two_way`, directed edges form
    /// no cycle. Fewer edges than vertices form a tree, if the graph is to be connected.
    pub fn edges(self, spec: &GraphSpec) -> Option<Vec<Edge>> {
        let core = match self {
            Self::Chain => graphs::chain,
            Self::Unions => graphs::against_unions,
            Self::Stale => graphs::against_stale_entries,
            Self::Spfa => graphs::against_reordered_queues,
            Self::Diamonds => graphs::diamonds,
            _ => return None,
        };
        graphs::around(core, spec)
    }

    /// The length, up to `most`, at which the pattern does best, if that is not simply the greatest.
    pub fn best_len(self, most: usize) -> Option<usize> {
        (self == Self::Antihash && most >= sequences::ANTIHASH_LEN).then_some(sequences::ANTIHASH_LEN)
    }

    /// A word over a few values, where only their being equal or different matters.
    fn sequence(self, dice: &mut Dice, span: Span, len: usize, part: u64) -> Option<Vec<i64>> {
        let palette = sequences::palette(&mut dice.shared, span);
        let symbols = match self {
            Self::Runs => sequences::uneven_runs(&mut dice.own, len),
            Self::Fibonacci => sequences::fibonacci(dice, len),
            Self::Abacaba => sequences::abacaba(dice, len),
            Self::Morse => sequences::morse(dice, len),
            Self::Antihash => sequences::antihash(len, part),
            _ => return None,
        };
        Some(symbols.into_iter().map(|symbol| palette[symbol % palette.len()]).collect())
    }

    fn dice(self, seed: PartSeed) -> Dice {
        let name = crate::rng::fingerprint(self.name().bytes());
        Dice { shared: Rng::keyed([name, seed.n, u64::MAX]), own: Rng::keyed([name, seed.n, seed.part]) }
    }
}
