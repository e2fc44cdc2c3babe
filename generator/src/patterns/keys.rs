//! Keys that collide in a hash table. A seed's N says which table, so that it gives the same keys everywhere.

use super::span::Span;
use crate::Load;

/// The table stands above so many bits of N, which leaves room for any run's serial numbers.
const TABLE_SHIFT: u32 = 40;
const PYTHON_CODE: u64 = 1;
/// The bucket counts that the tables of GCC 12 grow through, for an N that names no table.
const USUAL_GROWTH: [u32; 11] =
    [541, 1109, 2357, 5087, 10_273, 20_753, 42_043, 85_229, 172_933, 351_061, 712_697];
/// Its bucket counts after `reserve` for 1,000, 10,000, 50,000, 100,000, 200,000, 300,000, 500,000 and a million keys.
const USUAL_RESERVES: [u32; 8] = [1031, 10_273, 53_201, 107_897, 202_409, 324_503, 520_241, 1_056_323];
/// The sizes that both a set and a dict of CPython pass through, the greatest first.
const PYTHON_SIZES: [usize; 5] = [1 << 17, 1 << 15, 1 << 13, 1 << 11, 1 << 9];
/// A set of CPython looks at so many further slots before it jumps.
const LINEAR_PROBES: usize = 9;
const PERTURB_SHIFT: u32 = 5;

/// The table that keys are to collide in.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum HashTable {
    /// One that takes a key modulo this number of buckets, as those of C++ do.
    Buckets(u32),
    /// CPython's dict and set.
    Python,
}

impl HashTable {
    /// An N with the load and the serial number of `n` that names this table, if its buckets are below 2^24.
    pub fn stamp(self, n: u64) -> u64 {
        let code = match self {
            Self::Buckets(buckets) => buckets.into(),
            Self::Python => PYTHON_CODE,
        };
        (code << TABLE_SHIFT) | (n % (1 << TABLE_SHIFT))
    }

    fn named_by(n: u64) -> Option<Self> {
        match n >> TABLE_SHIFT {
            0 => None,
            PYTHON_CODE => Some(Self::Python),
            buckets => Some(Self::Buckets(buckets as u32)),
        }
    }
}

/// The keys that an input has room for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Keys {
    /// How many there are.
    pub count: usize,
    /// The greatest less the least.
    pub width: u64,
}

/// The different keys of an attack on a table that grows.
struct Census {
    /// They only make the table grow to the attacked size.
    fillers: usize,
    colliding: usize,
}

impl Keys {
    /// Of the bucket counts that a table grows through, the one at which these keys cost the most.
    pub fn worst_buckets(self, growth: &[u32]) -> Option<u32> {
        let cost = |&buckets: &u32| {
            let Census { fillers, colliding } = self.census(buckets as usize);
            // The keys before the table has grown do not collide yet.
            let late = self.count.saturating_sub(fillers.max(buckets as usize / 2));
            colliding as u128 * late as u128
        };
        growth.iter().copied().max_by_key(|buckets| (cost(buckets), std::cmp::Reverse(*buckets)))
    }

    /// A table at least doubles, so it has this size while it is more than half full.
    fn census(self, buckets: usize) -> Census {
        let least = buckets / 2 + 1;
        let multiples = (self.width / buckets.max(1) as u64).saturating_add(1);
        let colliding = multiples.min(buckets.saturating_sub(1).max(1).min(self.count) as u64) as usize;
        Census { fillers: least.saturating_sub(colliding), colliding }
    }
}

pub(super) fn against_growing(span: Span, len: usize, n: u64) -> Vec<i64> {
    let span = without_negatives(span);
    let keys = Keys { count: len, width: span.width() as u64 };
    let usual = keys.worst_buckets(&USUAL_GROWTH).filter(|_| Load::serial(n).is_multiple_of(2));
    let Some(HashTable::Buckets(buckets)) = HashTable::named_by(n).or(usual.map(HashTable::Buckets)) else {
        return against_python(span, len);
    };
    let buckets = buckets as usize;
    let Census { fillers, colliding } = keys.census(buckets);
    let fillers = (1..=fillers).map(|offset| span.clamp(span.low + offset as i128));
    fillers.chain(congruent(span, buckets as i128, colliding)).take(len).collect()
}

pub(super) fn against_reserved(span: Span, len: usize, n: u64) -> Vec<i64> {
    let span = without_negatives(span);
    let usual = USUAL_RESERVES.into_iter().find(|&buckets| buckets as usize >= len);
    match HashTable::named_by(n).or(usual.map(HashTable::Buckets)) {
        Some(HashTable::Buckets(buckets)) => congruent(span, buckets.into(), len).take(len).collect(),
        _ => against_python(span, len),
    }
}

/// Keys that agree in so many low bits that they collide in a table of twice their number.
pub(super) fn strides(span: Span, len: usize) -> Vec<i64> {
    let stride = (2 * span.width()).isqrt().max(span.width() / len.max(1) as i128).max(1);
    congruent(span, 1 << stride.ilog2(), len).take(len).collect()
}

/// A negative key is hashed as a huge one, with another remainder.
fn without_negatives(span: Span) -> Span {
    if span.high > 0 { Span { low: span.low.max(0), ..span } } else { span }
}

/// At most `most` different keys with one remainder, over and over.
fn congruent(span: Span, modulus: i128, most: usize) -> impl Iterator<Item = i64> {
    let count = (span.width() / modulus + 1).min(most.max(1) as i128);
    (0..count).map(move |index| span.clamp(span.low + index * modulus)).cycle()
}

/// Fills the slots that one key probes, in a dict and in a set, and then repeats that key.
fn against_python(span: Span, len: usize) -> Vec<i64> {
    let fits = |&size: &usize| size as i128 <= span.width() && size / 2 <= len;
    let Some(size) = PYTHON_SIZES.into_iter().find(fits) else { return strides(span, len) };
    // A dict has this size from a third full, and a set keeps it until it is three fifths full.
    let count = (len / 2).clamp(size / 3 + 2, size * 4 / 7);
    let victim = span.low + size as i128;
    let mut in_dict = probes(victim as u64, size);
    let run = |slot: usize| slot..=if slot + LINEAR_PROBES < size { slot + LINEAR_PROBES } else { slot };
    let mut in_set = probes(victim as u64, size).flat_map(run);
    let mut is_taken = vec![false; size];
    let mut keys = Vec::with_capacity(len);
    while keys.len() < count {
        let is_free = |&slot: &usize| !is_taken[slot];
        // A set's probes are side by side and so cheaper: it gets two of every three keys.
        let slot = if keys.len() % 3 == 0 { in_dict.find(is_free) } else { in_set.find(is_free) };
        let Some(slot) = slot else { break };
        is_taken[slot] = true;
        keys.push(span.clamp(span.low + (slot as i128 - span.low).rem_euclid(size as i128)));
    }
    keys.resize(len, span.clamp(victim));
    keys
}

/// The slots that CPython jumps to for a hash. In the end they are all of them.
fn probes(hash: u64, size: usize) -> impl Iterator<Item = usize> {
    let size = size as u64;
    let jump = move |&(slot, perturb): &(u64, u64)| {
        let perturb = perturb >> PERTURB_SHIFT;
        Some(((slot * 5 + 1 + perturb) % size, perturb))
    };
    std::iter::successors(Some((hash % size, hash)), jump).map(|(slot, _)| slot as usize)
}
