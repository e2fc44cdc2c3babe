//! Tells whether the swans share a body of water by following every shore at once, from top to bottom.
//!
//! Each shore is a closed loop, and the swans are apart exactly if one loop lies around just one of them:
//! if it passes to the left of a swan an odd number of times in all. Above the current row, the unfinished
//! loops are arcs with both ends on that row. Shores never cross, so the ends keep their order however they
//! wander. Hence the only work is at the turns: a top starts an arc, and a bottom joins two ends.

use super::MAX_SIDE;
use super::grid::Shape;
use super::text::Cell;
use super::turns::{BAND, Band, Turn};

/// Room for every end on a row, as a power of two so that a mask can replace a bounds check.
const ROOM: usize = 2048;
/// The ends that are copied at once: more than mostly lie between two turns of a maze.
const CHUNK: usize = 32;
/// Marks an arc that has passed to the left of a swan an odd number of times.
const ODD: u16 = 1 << 15;
/// One band in so many is enough for an estimate. A prime is unlikely to keep step with a pattern.
const BANDS_A_SAMPLE: usize = 13;

const _: () = assert!(MAX_SIDE + 1 + CHUNK <= ROOM && ROOM <= ODD as usize);

pub(super) struct Sweep {
    rows: usize,
    swans: [Cell; 2],
    band: Band,
    arcs: Arcs,
}

impl Sweep {
    pub(super) fn new(shape: Shape, swans: [Cell; 2]) -> Self {
        Self { rows: shape.rows, swans, band: Band::new(shape), arcs: Arcs::new() }
    }

    /// Roughly how many turns a sweep would meet.
    #[inline(always)]
    pub(super) fn estimate_turns(&mut self, water: &[u64]) -> usize {
        let (mut turns, mut lines) = (0, 0);
        for first in (0..=self.rows).step_by(BAND * BANDS_A_SAMPLE) {
            self.band.read(water, first);
            turns += self.band.count();
            lines += BAND.min(self.rows + 1 - first);
        }
        turns * (self.rows + 1) / lines
    }

    #[inline(always)]
    pub(super) fn can_meet(&mut self, water: &[u64]) -> bool {
        let lower_swan = self.swans[0].row.max(self.swans[1].row);
        self.arcs.clear();
        for line in 0..=self.rows {
            let in_band = line % BAND;
            if in_band == 0 {
                // Below both swans, even arcs can only join into even loops.
                if line > lower_swan && self.arcs.are_all_even() {
                    return true;
                }
                self.band.read(water, line);
            }
            if self.arcs.join(self.band.ranks(Turn::Bottom, in_band)) == Loops::PartTheSwans {
                return false;
            }
            self.arcs.start(self.band.ranks(Turn::Top, in_band));
            for swan in self.swans {
                if swan.row == line {
                    self.arcs.pass_swan(self.band.shores_before(in_band, swan.col));
                }
            }
        }
        true
    }
}

/// What the loops that were closed on a line do.
#[derive(PartialEq)]
enum Loops {
    PartTheSwans,
    Harmless,
}

/// A list of ends, with room for a copy to run over.
type Ends = [u16; ROOM + CHUNK];

/// The unfinished shores. Each end has a number, which is used again once the end is joined.
struct Arcs {
    /// The first `len` are the ends on the current row, from left to right.
    ends: Box<Ends>,
    len: usize,
    /// Where the next list of ends is built.
    next: Box<Ends>,
    /// For each end, the other end of its arc, and `ODD`.
    partners: Box<[u16; ROOM]>,
    /// Those from `len` on are the numbers that are not in use.
    unused: Box<Ends>,
}

impl Arcs {
    fn new() -> Self {
        let list = || Box::new([0; ROOM + CHUNK]);
        Self { ends: list(), len: 0, next: list(), partners: Box::new([0; ROOM]), unused: list() }
    }

    #[inline(always)]
    fn clear(&mut self) {
        self.len = 0;
        for (number, slot) in self.unused.iter_mut().enumerate() {
            *slot = number as u16;
        }
    }

    /// Joins the end at each of the rising `ranks` to the next, and drops both from the list.
    #[inline(always)]
    fn join(&mut self, ranks: &[u16]) -> Loops {
        if ranks.is_empty() {
            return Loops::Harmless;
        }
        let (ends, next) = (&*self.ends, &mut *self.next);
        let (partners, unused) = (&mut *self.partners, &mut *self.unused);
        let (mut from, mut dropped) = (0, 0);
        for &rank in ranks {
            let rank = index(rank);
            copy(ends, from, next, from - dropped, rank - from);
            from = rank + 2;
            dropped += 2;

            let (left, right) = (ends[rank], ends[rank + 1]);
            let (far_left, far_right) = (partners[index(left)], partners[index(right)]);
            if far_left == right | ODD {
                return Loops::PartTheSwans;
            }
            // Where the two close a loop, this writes only to themselves.
            partners[index(far_left)] = far_right ^ (far_left & ODD);
            partners[index(far_right)] = far_left ^ (far_right & ODD);
            unused[(self.len - dropped) % ROOM..][..2].copy_from_slice(&[left, right]);
        }
        copy(ends, from, next, from - dropped, self.len - from);
        self.len -= dropped;
        std::mem::swap(&mut self.ends, &mut self.next);
        Loops::Harmless
    }

    /// Adds arcs, whose left ends get the rising `ranks` and whose right ends follow at once.
    #[inline(always)]
    fn start(&mut self, ranks: &[u16]) {
        if ranks.is_empty() {
            return;
        }
        let (ends, next) = (&*self.ends, &mut *self.next);
        let (partners, unused) = (&mut *self.partners, &*self.unused);
        let (mut to, mut added) = (0, 0);
        for &rank in ranks {
            let rank = index(rank);
            copy(ends, to - added, next, to, rank - to);
            let slot = (self.len + added) % ROOM;
            let (left, right) = (unused[slot], unused[slot + 1]);
            next[rank..][..2].copy_from_slice(&[left, right]);
            partners[index(left)] = right;
            partners[index(right)] = left;
            to = rank + 2;
            added += 2;
        }
        self.len += added;
        copy(ends, to - added, next, to, self.len - to);
        std::mem::swap(&mut self.ends, &mut self.next);
    }

    fn are_all_even(&self) -> bool {
        self.ends[..self.len].iter().all(|&end| self.partners[index(end)] & ODD == 0)
    }

    /// Notes that the first `count` ends are to the left of a swan.
    fn pass_swan(&mut self, count: usize) {
        for &end in &self.ends[..count] {
            let partner = self.partners[index(end)];
            self.partners[index(end)] ^= ODD;
            self.partners[index(partner)] ^= ODD;
        }
    }
}

/// A rank or the number of an end, without `ODD`.
#[inline(always)]
fn index(number: u16) -> usize {
    usize::from(number) % ROOM
}

/// Copies `count` ends, and overwrites up to `CHUNK` more after them.
#[inline(always)]
fn copy(source: &Ends, from: usize, target: &mut Ends, to: usize, count: usize) {
    let mut done = 0;
    loop {
        target[(to + done) % ROOM..][..CHUNK].copy_from_slice(&source[(from + done) % ROOM..][..CHUNK]);
        done += CHUNK;
        if done >= count {
            return;
        }
    }
}
