//! The steps by which a number moves towards its goal, the simplest value that it may have.

/// Distances below this are tried outright, before the binary search.
const NEAR: u8 = 3;
/// The bits of a distance that give its remainder by 4, and so its parity.
const REMAINDER_BITS: i128 = 0b11;

/// One way to shorten the distance from a value to its goal.
///
/// The steps in order are a binary search. None applies to its own result, so none can make a shrinker crawl.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Lowering {
    ToDistance(u8),
    /// Clears this bit of the distance, and sets all the lower ones.
    ClearBit(u8),
    /// The same, but keeps the distance's remainder by 4, on which a failure may depend.
    ClearBitKeepingRemainder(u8),
}

impl Lowering {
    pub(crate) const TO_GOAL: Self = Self::ToDistance(0);

    /// The goal and its two neighbours, then both ways to clear each bit, the highest first.
    pub(crate) fn all() -> impl Iterator<Item = Self> {
        let bits = (0..u64::BITS as u8).rev();
        let clearings = bits.flat_map(|bit| [Self::ClearBit(bit), Self::ClearBitKeepingRemainder(bit)]);
        (0..NEAR).map(Self::ToDistance).chain(clearings)
    }

    /// A value on the way to `goal`, or `None` where the step leads nowhere new.
    pub(crate) fn apply(self, value: i64, goal: i64) -> Option<i64> {
        let offset = i128::from(value) - i128::from(goal);
        let distance = self.new_distance(offset.abs())?;
        (distance < offset.abs()).then(|| (i128::from(goal) + distance * offset.signum()) as i64)
    }

    /// `None` where an earlier step gives the same. A bit that is clear already gives a longer distance.
    fn new_distance(self, distance: i128) -> Option<i128> {
        let flipped = |bit: u8| distance ^ (1 << bit);
        let bits_below = |bit: u8| (1i128 << bit) - 1;
        let new = match self {
            Self::ToDistance(near) => return Some(near.into()),
            Self::ClearBit(bit) => flipped(bit) | bits_below(bit),
            Self::ClearBitKeepingRemainder(bit) => {
                let new = flipped(bit) | (bits_below(bit) & !REMAINDER_BITS);
                if new == flipped(bit) | bits_below(bit) {
                    return None;
                }
                new
            }
        };
        (new >= NEAR.into()).then_some(new)
    }
}

/// The values that occur more than once, rising. A failure may need them equal, so they fall together.
pub(crate) fn repeated_values(values: impl Iterator<Item = i64>) -> Vec<i64> {
    let mut values: Vec<i64> = values.collect();
    values.sort_unstable();
    values.chunk_by(|a, b| a == b).filter(|run| run.len() > 1).map(|run| run[0]).collect()
}
