//! The name of each pattern, what it makes, and what it attacks.

use super::Pattern;
use crate::{Attack, Family, Kind};

const WRAPPING_HASH: Attack = Attack {
    target: "a polynomial hash modulo 2^64 or 2^32",
    mend: "hash modulo a large prime, such as 2^61-1, with a random base",
};
const HASH_TABLE: Attack = Attack {
    target: "a hash table with a fixed hash function, such as unordered_map or Python's dict and set",
    mend: "mix a random number into each key's hash, or sort instead",
};
const RESERVED_TABLE: Attack =
    Attack { target: "a hash table with a fixed hash function, even after reserve()", mend: HASH_TABLE.mend };
const MASKED_TABLE: Attack = Attack {
    target: "a hash table that uses only the low bits of a key, such as gp_hash_table",
    mend: HASH_TABLE.mend,
};
const FIXED_PIVOT: Attack = Attack {
    target: "quicksort or quickselect with a pivot from a fixed place",
    mend: "pick the pivot at random, or shuffle first",
};
const DEPTH: Attack = Attack {
    target: "recursion, or work for each vertex, that grows with the depth of a tree",
    mend: "use a stack of your own or raise the recursion limit, and never walk to the root for each vertex",
};
const UNRANKED_UNIONS: Attack = Attack {
    target: "union-find without ranks or path compression",
    mend: "attach the smaller set to the larger, and compress paths",
};
const STALE_ENTRIES: Attack = Attack {
    target: "Dijkstra's algorithm that keeps stale queue entries, or SPFA",
    mend: "use a heap, and skip an entry whose distance is greater than the vertex's best",
};
const REORDERED_QUEUE: Attack = Attack {
    target: "a shortest-path search that marks vertices as queued, such as SPFA with SLF or LLL",
    mend: "use Dijkstra's algorithm, and push a vertex again whenever its distance falls",
};
const MANY_PATHS: Attack = Attack {
    target: "a search that visits a vertex once for each path to it",
    mend: "mark a vertex when it is queued, relax only on a strictly shorter distance, or keep each vertex's result",
};

impl Pattern {
    /// Every pattern.
    pub const ALL: [Self; 25] = [
        Self::Words,
        Self::Clues,
        Self::Magnitudes,
        Self::Sums,
        Self::Powers,
        Self::Primes,
        Self::Runs,
        Self::Fibonacci,
        Self::Abacaba,
        Self::Morse,
        Self::Antihash,
        Self::Convex,
        Self::Collinear,
        Self::Circle,
        Self::Collisions,
        Self::Reserved,
        Self::Strides,
        Self::Pivot,
        Self::Median,
        Self::Pipe,
        Self::Chain,
        Self::Unions,
        Self::Stale,
        Self::Spfa,
        Self::Diamonds,
    ];

    /// The name of its family.
    pub fn name(self) -> &'static str {
        self.entry().0
    }

    /// The weakness that it is built against, if it matters only when large.
    pub fn attack(self) -> Option<Attack> {
        self.entry().2
    }

    /// Its name, its description and its attack.
    pub fn family(self) -> Family {
        let (name, about, attack) = self.entry();
        Family { attack, is_aimed: true, ..Family::new(name, about, Kind::Shaped) }
    }

    fn entry(self) -> (&'static str, &'static str, Option<Attack>) {
        match self {
            Self::Words => ("words", "the problem's own words, nearly right", None),
            Self::Clues => ("clues", "the problem's own numbers, and their neighbours", None),
            Self::Magnitudes => ("magnitudes", "another order of magnitude for each field", None),
            Self::Sums => ("sums", "a number at or next to a sum of others", None),
            Self::Powers => ("powers", "squares and other powers, and their neighbours", None),
            Self::Primes => ("primes", "primes, their products, and numbers with many divisors", None),
            Self::Runs => ("runs", "runs of uneven length", None),
            Self::Fibonacci => ("fibonacci", "Fibonacci words and their kin", None),
            Self::Abacaba => ("abacaba", "palindromes within palindromes", None),
            Self::Morse => ("morse", "Thue-Morse words and their kin", None),
            Self::Antihash => ("antihash", "a Thue-Morse word against its complement", Some(WRAPPING_HASH)),
            Self::Convex => ("convex", "points in convex position", None),
            Self::Collinear => ("collinear", "points on a line, or nearly", None),
            Self::Circle => ("circle", "points nearly on a circle", None),
            Self::Collisions => ("collisions", "keys that collide in a growing hash table", Some(HASH_TABLE)),
            Self::Reserved => {
                ("reserved", "keys that collide in a reserved hash table", Some(RESERVED_TABLE))
            }
            Self::Strides => ("strides", "multiples of a large power of two", Some(MASKED_TABLE)),
            Self::Pivot => ("pivot", "the greatest value always in the middle", Some(FIXED_PIVOT)),
            Self::Median => {
                ("median", "the two least values always first and in the middle", Some(FIXED_PIVOT))
            }
            Self::Pipe => ("pipe", "values that rise and then fall", Some(FIXED_PIVOT)),
            Self::Chain => ("chain", "one long path from the first vertex", Some(DEPTH)),
            Self::Unions => {
                ("unions", "edges that join one growing set to single vertices", Some(UNRANKED_UNIONS))
            }
            Self::Stale => {
                ("stale", "a vertex of high degree whose distance keeps falling", Some(STALE_ENTRIES))
            }
            Self::Spfa => (
                "spfa",
                "vertices that are queued early, with distances far too great",
                Some(REORDERED_QUEUE),
            ),
            Self::Diamonds => ("diamonds", "exponentially many shortest paths", Some(MANY_PATHS)),
        }
    }
}
