//! What a family aims at, and which parts of an input it can use for that.

use generator::{Family, Kind, Pattern};

use super::Backwards;
use super::parts::Part;
use super::plan::Knowledge;
use super::style::Key;

/// An attack on the cost of an algorithm shows nothing at a smaller size, or among fewer values.
const LEAST_ATTACKED_SIZE: u32 = 1000;
/// Exponential work shows far sooner.
const LEAST_ATTACKED_GRAPH: u32 = 50;
/// Keys collide only if they can be many times a table's size.
const LEAST_VALUES_OF_A_KEY: i128 = 1_000_000;
/// A number with fewer values is a type or a flag, and plain draws try them all.
const LEAST_VALUES_OF_A_NUMBER: i128 = 10;
/// A shorter text or list has no room for a word that is built from itself.
const LEAST_SIZE_OF_A_WORD: u32 = 16;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Aim {
    Pattern(Pattern),
    Extremes,
    Sorted,
    ManyTests,
}

impl Aim {
    pub(super) fn all() -> impl Iterator<Item = Self> {
        [Self::Extremes, Self::Sorted, Self::ManyTests].into_iter().chain(Pattern::ALL.map(Self::Pattern))
    }

    pub(super) fn family(self) -> Family {
        let own = |name, about| Family::new(name, about, Kind::Shaped);
        let mut family = match self {
            Self::Pattern(pattern) => pattern.family(),
            Self::Extremes => own("extremes", "values at the ends of their ranges"),
            Self::Sorted => own("sorted", "lists and texts that rise or fall"),
            Self::ManyTests => own("many_tests", "as many tiny tests as one input may have"),
        };
        family.name = format!("{}_{}", Backwards::FAMILY, family.name);
        family.is_aimed = true;
        family
    }

    /// `size` is the validator's greatest.
    pub(super) fn can_use(self, part: Part, knowledge: &Knowledge, size: u32) -> bool {
        let values = |key: Key| knowledge.sites.get(&key).map_or(0, |site| site.high - site.low + 1);
        let is_number = |key: Key| values(key) >= LEAST_VALUES_OF_A_NUMBER;
        let pattern = match (self, part) {
            (Self::Pattern(pattern), _) => pattern,
            (Self::Extremes, Part::Single(key) | Part::List(key)) => return is_number(key),
            (Self::Extremes, Part::Texts(_) | Part::Pairs { .. }) => return true,
            (Self::Sorted, Part::List(key) | Part::Labels(key)) => return is_number(key),
            (Self::Sorted, Part::Texts(_)) => return size >= LEAST_SIZE_OF_A_WORD,
            _ => return false,
        };
        let is_large = size >= LEAST_ATTACKED_SIZE;
        match (pattern, part) {
            (Pattern::Words, Part::Texts(_)) => true,
            (
                Pattern::Clues | Pattern::Magnitudes | Pattern::Sums | Pattern::Powers | Pattern::Primes,
                Part::Single(key) | Part::List(key),
            ) => is_number(key),
            (Pattern::Runs, Part::List(_) | Part::Labels(_) | Part::Texts(_)) => size >= LEAST_SIZE_OF_A_WORD,
            (Pattern::Fibonacci | Pattern::Abacaba | Pattern::Morse, Part::Texts(_)) => {
                size >= LEAST_SIZE_OF_A_WORD
            }
            (Pattern::Antihash, Part::Texts(_)) => pattern.best_len(size as usize).is_some(),
            (Pattern::Convex | Pattern::Collinear | Pattern::Circle, Part::Points([x, y])) => {
                // The two coordinates of a point are alike.
                is_number(x) && is_number(y) && values(x).ilog10().abs_diff(values(y).ilog10()) <= 1
            }
            (Pattern::Collisions | Pattern::Reserved | Pattern::Strides, Part::List(key)) => {
                is_large && values(key) >= LEAST_VALUES_OF_A_KEY
            }
            (Pattern::Pivot | Pattern::Median | Pattern::Pipe, Part::List(key)) => {
                is_large && values(key) >= LEAST_ATTACKED_SIZE.into()
            }
            (Pattern::Pivot | Pattern::Median | Pattern::Pipe | Pattern::Chain, Part::Labels(_)) => is_large,
            (Pattern::Chain | Pattern::Unions, Part::Pairs { .. }) => is_large,
            (Pattern::Stale | Pattern::Spfa, Part::Pairs { weight, .. }) => {
                weight.is_some() && size >= LEAST_ATTACKED_GRAPH
            }
            (Pattern::Diamonds, Part::Pairs { .. }) => size >= LEAST_ATTACKED_GRAPH,
            _ => false,
        }
    }
}
