//! Lake of swans by melt days and a search over them, with one fault switched on.

use std::collections::VecDeque;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Fault {
    None,
    /// Swims the way with the fewest cells of ice.
    LeastIce,
    /// Melts in place, so ice that melted earlier in the same scan melts more.
    MeltsInPlace,
    /// The melt never reaches the last column.
    LastColumnStaysFrozen,
    /// The same, but only where a row fills its last word of 64 bits. It takes guided cases.
    #[allow(dead_code, reason = "only a full test hunts it")]
    FullWordStaysFrozen,
    /// Never takes a step away from the other swan.
    OnlyTowardsGoal,
    /// Looks no further than 8 cells outside the box around the swans.
    NearBoxOnly,
    /// Floods by 5 pairs of sweeps, so it loses a way that turns more often.
    FiveSweeps,
    /// Keeps the day in a byte.
    DayInByte,
    /// Searches only up to half the longer side.
    GuessedUpperBound,
    /// Takes 750 days for enough.
    AtMost750Days,
    /// Has room for 256 ponds.
    PondsInByte,
    /// Keeps cell numbers in 16 signed bits.
    CellInShort,
    /// A bit row loses its carry between columns 63 and 64.
    LostCarry,
    /// An array is one row short.
    Row1500Missing,
    /// A ring buffer of 512 cells overflows.
    RingOf512,
    /// Recursion gives out 5,000 calls deep.
    DeepRecursion,
}

struct Lake {
    rows: usize,
    cols: usize,
    cells: Vec<u8>,
    swans: [usize; 2],
    fault: Fault,
}

impl Lake {
    fn sides(&self, at: usize) -> impl Iterator<Item = usize> + use<> {
        let (r, c, rows, cols, lost) =
            (at / self.cols, at % self.cols, self.rows, self.cols, self.fault == Fault::LostCarry);
        let steps = [(r, c + 1), (r + 1, c), (r, c.wrapping_sub(1)), (r.wrapping_sub(1), c)];
        steps
            .into_iter()
            .filter(move |&(r, to)| r < rows && to < cols && !(lost && c / 64 != to / 64))
            .map(move |(r, c)| r * cols + c)
    }

    fn melt_days(&self) -> Vec<u32> {
        let mut days: Vec<u32> = self.cells.iter().map(|&cell| if cell == b'X' { 9999 } else { 0 }).collect();
        let mut queue: VecDeque<usize> = (0..days.len()).filter(|&at| days[at] == 0).collect();
        while let Some(at) = queue.pop_front() {
            for to in self.sides(at) {
                let frozen = (self.fault == Fault::LastColumnStaysFrozen
                    || self.fault == Fault::FullWordStaysFrozen && self.cols.is_multiple_of(64))
                    && to % self.cols == self.cols - 1
                    && self.cols > 1;
                if days[to] == 9999 && !frozen {
                    let at_once = self.fault == Fault::MeltsInPlace && to > at && days[at] > 0;
                    days[to] = days[at] + u32::from(!at_once);
                    queue.push_back(to);
                }
            }
        }
        days
    }

    fn may_step(&self, from: usize, to: usize) -> bool {
        let [start, goal, from, to] =
            [self.swans[0], self.swans[1], from, to].map(|at| (at / self.cols, at % self.cols));
        let left = |(r, c): (usize, usize)| r.abs_diff(goal.0) + c.abs_diff(goal.1);
        let near = |at: usize, a: usize, b: usize| at + 8 >= a.min(b) && at <= a.max(b) + 8;
        match self.fault {
            Fault::OnlyTowardsGoal => left(to) < left(from),
            Fault::NearBoxOnly => near(to.0, start.0, goal.0) && near(to.1, start.1, goal.1),
            Fault::Row1500Missing => to.0 < 1499,
            _ => true,
        }
    }

    /// The first day, by one search that keeps a queue for each day.
    fn first_day(&self, days: &[u32]) -> u32 {
        let mut seen = vec![false; days.len()];
        let mut queues: Vec<VecDeque<(usize, u32)>> = vec![VecDeque::from([(self.swans[0], 0)])];
        for day in 0.. {
            let Some(mut queue) = queues.get_mut(day).map(std::mem::take) else { break };
            let deep = self.fault == Fault::DeepRecursion;
            while let Some((at, depth)) = if deep { queue.pop_back() } else { queue.pop_front() } {
                assert!(!deep || depth < 5000, "stack overflow");
                let at = if self.fault == Fault::CellInShort { at as i16 as usize } else { at };
                if at == self.swans[1] {
                    return day as u32;
                }
                for to in self.sides(at).filter(|&to| self.may_step(at, to)) {
                    let due = days[to] as usize;
                    if std::mem::replace(&mut seen[to], true) {
                    } else if due > day {
                        queues.resize(queues.len().max(due + 1), VecDeque::new());
                        queues[due].push_back((to, 0));
                    } else if self.fault != Fault::RingOf512 || queue.len() < 512 {
                        queue.push_back((to, depth + 1));
                    } else {
                        queue.clear();
                    }
                }
            }
        }
        9999
    }

    fn by_least_ice(&self, days: &[u32]) -> u32 {
        let mut seen = vec![false; days.len()];
        let mut queue = VecDeque::from([(self.swans[0], 0)]);
        while let Some((at, latest)) = queue.pop_front() {
            if at == self.swans[1] {
                return latest;
            }
            for to in self.sides(at).filter(|&to| !std::mem::replace(&mut seen[to], true)) {
                if days[to] == 0 {
                    queue.push_front((to, latest))
                } else {
                    queue.push_back((to, latest.max(days[to])))
                }
            }
        }
        9999
    }

    fn by_sweeps(&self, days: &[u32]) -> u32 {
        let mut reached = vec![9999; days.len()];
        reached[self.swans[0]] = 0;
        for _ in 0..5 {
            for at in (0..days.len()).chain((0..days.len()).rev()) {
                reached[at] =
                    self.sides(at).map(|from| reached[from].max(days[at])).fold(reached[at], u32::min);
            }
        }
        reached[self.swans[1]]
    }

    fn ponds(&self) -> usize {
        let (mut seen, mut count) = (vec![false; self.cells.len()], 0);
        for start in 0..self.cells.len() {
            let mut stack = vec![start; usize::from(self.cells[start] != b'X' && !seen[start])];
            count += stack.len();
            while let Some(at) = stack.pop() {
                seen[at] = true;
                stack.extend(self.sides(at).filter(|&to| self.cells[to] != b'X' && !seen[to]));
            }
        }
        count
    }
}

pub fn solve(input: &str, fault: Fault) -> u32 {
    let mut words = input.split_whitespace();
    let [rows, cols] = [(); 2].map(|()| words.next().unwrap().parse().unwrap());
    let cells: Vec<u8> = words.flat_map(str::bytes).collect();
    let swans = [
        cells.iter().position(|&cell| cell == b'L').unwrap(),
        cells.iter().rposition(|&cell| cell == b'L').unwrap(),
    ];
    let lake = Lake { rows, cols, cells, swans, fault };
    let days = lake.melt_days();
    match fault {
        Fault::LeastIce => lake.by_least_ice(&days),
        Fault::FiveSweeps => lake.by_sweeps(&days),
        Fault::PondsInByte if lake.ponds() > 256 => panic!("no room for the pond"),
        Fault::DayInByte => lake.first_day(&days) % 256,
        Fault::GuessedUpperBound => lake.first_day(&days).min(rows.max(cols) as u32 / 2 + 1),
        Fault::AtMost750Days => lake.first_day(&days).min(750),
        _ => lake.first_day(&days),
    }
}
