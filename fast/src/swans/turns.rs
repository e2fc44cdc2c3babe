//! Finds where the shores of the water turn back, for a band of rows at a time.
//!
//! A shore runs along the sides of cells, between water and anything else, and keeps two cells of water
//! that touch only at a corner apart. Line `n` lies between rows `n - 1` and `n`. Where a shore runs along
//! a line, it either goes on in the direction it had, or turns back: at a top if both ends of the stretch
//! lead down, and at a bottom if both lead up.

use super::grid::Shape;

/// The lines in a band: several vectors of words, and few enough to stay in the first-level cache.
pub(super) const BAND: usize = 16;

/// The turns that one word leaves room for: one at every other cell.
const TURNS_A_WORD: usize = 32;
/// The turns that are listed without a branch, since the end of a short loop is hard to predict.
const GROUP: usize = 4;

#[derive(Clone, Copy)]
pub(super) enum Turn {
    Top,
    Bottom,
}

/// The turns of one kind in one strip of a band, a word for each line. Bit `x` is the left side of cell `x`.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Marks {
    /// The right end of each turn.
    turns: [u64; BAND],
    /// The shores that cross the row into which these turns lead.
    crossings: [u64; BAND],
}

/// What each line of a strip hands to the strip on its right, all in the lowest bit.
#[derive(Default)]
struct Carries {
    above: [u64; BAND],
    below: [u64; BAND],
    ending: [u64; BAND],
    starting: [u64; BAND],
}

/// The turns on `BAND` lines in a row.
pub(super) struct Band {
    shape: Shape,
    /// For each strip, the marks of each kind of turn.
    strips: Vec<[Marks; 2]>,
    /// For each kind of turn, a word that is zero if the line has none.
    any: [[u64; BAND]; 2],
    ranks: Vec<u16>,
}

impl Band {
    pub(super) fn new(shape: Shape) -> Self {
        // The right side of the last column may need a strip of its own.
        let strips = shape.cols / 64 + 1;
        Self {
            shape,
            strips: vec![Default::default(); strips],
            any: [[0; BAND]; 2],
            ranks: vec![0; strips * TURNS_A_WORD + GROUP],
        }
    }

    /// Finds the turns on the lines from `first` on.
    #[inline(always)]
    pub(super) fn read(&mut self, water: &[u64], first: usize) {
        let mut carries = Carries::default();
        let mut any = [[0; BAND]; 2];
        let mut strips = water.chunks_exact(self.shape.stride());
        for marks in &mut self.strips {
            let rest = strips.next().map_or(&[][..], |strip| &strip[first..]);
            let mut padded;
            let words = match rest.first_chunk() {
                Some(words) => words,
                None => {
                    padded = [0; BAND + 1];
                    padded[..rest.len()].copy_from_slice(rest);
                    &padded
                }
            };
            mark(words, &mut carries, marks, &mut any);
        }
        self.any = any;
    }

    /// The turns of both kinds in the whole band.
    #[inline(always)]
    pub(super) fn count(&self) -> usize {
        let mut count = 0;
        for marks in self.strips.as_flattened() {
            for word in marks.turns {
                count += word.count_ones() as usize;
            }
        }
        count
    }

    /// For each such turn on a line of the band, the number of shores that cross its row to the left of it.
    #[inline(always)]
    pub(super) fn ranks(&mut self, turn: Turn, line: usize) -> &[u16] {
        if self.any[turn as usize][line] == 0 {
            return &[];
        }
        let (mut len, mut passed) = (0, 0);
        for marks in &self.strips {
            let marks = &marks[turn as usize];
            let (mut turns, crossings) = (marks.turns[line], marks.crossings[line]);
            let mut slot = len;
            len += turns.count_ones() as usize;
            while turns != 0 {
                for rank in &mut self.ranks[slot..slot + GROUP] {
                    let up_to_turn = turns ^ turns.wrapping_sub(1);
                    // That takes in the turn's own two ends. Slots beyond the last turn get nonsense.
                    *rank = (passed + (crossings & up_to_turn).count_ones()).wrapping_sub(2) as u16;
                    turns &= turns.wrapping_sub(1);
                }
                slot += GROUP;
            }
            passed += crossings.count_ones();
        }
        &self.ranks[..len]
    }

    /// The number of shores that cross the row below a line of the band, to the left of column `col`.
    #[inline(always)]
    pub(super) fn shores_before(&self, line: usize, col: usize) -> usize {
        let crossings = |strip: usize| self.strips[strip][Turn::Top as usize].crossings[line];
        let in_whole_strips: u32 = (0..col / 64).map(|strip| crossings(strip).count_ones()).sum();
        (in_whole_strips + (crossings(col / 64) << (63 - col % 64)).count_ones()) as usize
    }
}

/// Marks the turns between each of the `words` of a strip and the next.
#[inline(always)]
fn mark(words: &[u64; BAND + 1], carries: &mut Carries, marks: &mut [Marks; 2], any: &mut [[u64; BAND]; 2]) {
    let [tops, bottoms] = marks;
    for line in 0..BAND {
        let (above, below) = (words[line], words[line + 1]);
        let above_left = above << 1 | carries.above[line];
        let below_left = below << 1 | carries.below[line];
        // Each run of these is a stretch of shore. At either end it leads to the side of its water if the
        // next cell on that side is dry, and to the other side if the water goes on in both rows.
        let (ending, starting) = (above & !below, below & !above);
        // A carry runs to the right end of each stretch whose left end leads to the side of the water.
        let ended = ending.wrapping_add(ending & !above_left | carries.ending[line]);
        let started = starting.wrapping_add(starting & !below_left | carries.starting[line]);
        let ice_starts = above_left & !below_left & !ended & above & below;
        let ice_ends = below_left & !above_left & !started & above & below;

        tops.turns[line] = started & !below | ice_starts;
        tops.crossings[line] = below ^ below_left;
        bottoms.turns[line] = ended & !above | ice_ends;
        bottoms.crossings[line] = above ^ above_left;
        any[Turn::Top as usize][line] |= tops.turns[line];
        any[Turn::Bottom as usize][line] |= bottoms.turns[line];

        carries.above[line] = above >> 63;
        carries.below[line] = below >> 63;
        carries.ending[line] = (ending & !ended) >> 63;
        carries.starting[line] = (starting & !started) >> 63;
    }
}
