//! Checks every vector path against known answers and against `bisect`.

use super::flood::{Flood, Outcome};
use super::grid::Shape;
use super::sweep::Sweep;
use super::trim::Trimmed;
use super::*;
use crate::testing::Random;

/// The outcome on which `bisect` and every path of `fast` agree.
fn agreed(input: &[u8]) -> Result<u32, Error> {
    let expected = bisect(input);
    for (isa, outcome) in vector::run_each(Fast(input)) {
        assert_eq!(outcome, expected, "{isa} on\n{}", String::from_utf8_lossy(input));
    }
    expected
}

fn lake(
    rows: usize,
    cols: usize,
    swans: [(usize, usize); 2],
    mut is_water: impl FnMut(usize, usize) -> bool,
) -> Vec<u8> {
    let mut text = format!("{rows} {cols}\n").into_bytes();
    for r in 0..rows {
        for c in 0..cols {
            let cell = if is_water(r, c) { b'.' } else { b'X' };
            text.push(if swans.contains(&(r, c)) { b'L' } else { cell });
        }
        text.push(b'\n');
    }
    text
}

fn random_lake(random: &mut Random, rows: usize, cols: usize) -> Vec<u8> {
    let first = random.below(rows * cols);
    let second = (first + 1 + random.below(rows * cols - 1)) % (rows * cols);
    let swans = [first, second].map(|at| (at / cols, at % cols));
    let (shape, period, phase) = (random.below(6), 2 + random.below(12), random.below(64));
    let (width, flaws) = (1 + random.below(period - 1), random.pick(&[0, 1, 5, 30]));
    let per_mille = random.pick(&[0, 2, 10, 30, 100, 300, 500, 600, 900]);
    let snake = |along: usize, length: usize, across: usize| {
        let across = across + phase;
        across % period < width || along == (across / period % 2) * (length - 1)
    };
    lake(rows, cols, swans, |r, c| {
        let is_water = match shape {
            0 => snake(c, cols, r),
            1 => snake(r, rows, c),
            2 => (r + c) % period < width,
            3 => r.abs_diff(rows / 2) < period && c.abs_diff(phase) < 3 * width,
            _ => random.below(1000) < per_mille,
        };
        is_water != (random.below(2000) < flaws)
    })
}

/// A depth-first maze, `pitch` cells from one corridor to the next, with swans at two of its junctions.
///
/// One cell of a corridor in `stride` is water, and `flaws` cells anywhere are inverted.
fn maze(random: &mut Random, [rows, cols]: [usize; 2], pitch: usize, stride: usize, flaws: usize) -> Vec<u8> {
    let mut is_open = vec![vec![false; cols]; rows];
    is_open[0][0] = true;
    let mut path = vec![(0_usize, 0_usize)];
    while let Some(&(r, c)) = path.last() {
        let mut ways =
            vec![(r + pitch, c), (r, c + pitch), (r.wrapping_sub(pitch), c), (r, c.wrapping_sub(pitch))];
        ways.retain(|&(r, c)| r < rows && c < cols && !is_open[r][c]);
        if ways.is_empty() {
            path.pop();
            continue;
        }
        let (next_r, next_c) = random.pick(&ways);
        for row in &mut is_open[r.min(next_r)..=r.max(next_r)] {
            row[c.min(next_c)..=c.max(next_c)].fill(true);
        }
        path.push((next_r, next_c));
    }
    for _ in 0..flaws {
        is_open[random.below(rows)][random.below(cols)] ^= true;
    }
    let far = (random.below(rows) / pitch * pitch, (cols - 1) / pitch * pitch);
    lake(rows, cols, [(0, 0), far], |r, c| is_open[r][c] && (r + c) % stride == 0)
}

/// Whether the swans can meet on day 0, on which `bisect` and each method by itself agree.
fn meet_at_once(input: &[u8]) -> bool {
    let expected = bisect(input) == Ok(0);
    let text = text::Text::new(input).unwrap();
    let shape = Shape { rows: text.rows, cols: text.cols };
    let (mut water, swans) = search::read(vector::Portable, &text, shape).unwrap();
    let flooded = Flood::new(shape).run(&mut water, swans[1], swans[0], input.len());
    let mut sweep = Sweep::new(shape, swans);
    for (method, can_meet) in [
        ("flood", matches!(flooded, Outcome::Decided { can_meet: true })),
        ("sweep", sweep.can_meet(&water)),
        ("trimmed sweep", sweep.can_meet(Trimmed::new(shape, swans).of(&water))),
    ] {
        assert_eq!(can_meet, expected, "{method} on\n{}", String::from_utf8_lossy(input));
    }
    expected
}

#[test]
fn follows_the_rules() {
    for (input, day) in [
        ("1 2\nLL\n", 0),
        ("2 1\nL\nL\n", 0),
        ("1 3\nLXL\n", 1),
        ("1 6\nLXXXXL\n", 2),
        ("1 7\nLXX.XXL\n", 1),
        ("2 2\nXL\nLX\n", 1),
        ("3 5\nLXXXL\n.XXX.\n.....\n", 0),
    ] {
        assert_eq!(agreed(input.as_bytes()), Ok(day), "{input}");
        assert_eq!(fast(input.as_bytes()), Ok(day), "{input}");
    }
}

#[test]
fn says_why_it_refuses() {
    for (input, error) in [
        ("1 2\nLL", BAD_SHAPE),
        ("1 2\nLL\n\n", BAD_SHAPE),
        ("1 2\nLL\r", BAD_SHAPE),
        ("1500 1500\nLL\n", BAD_SHAPE),
        ("1 3\nLxL\n", BAD_CELL),
        ("1 1\nL\n", BAD_SWANS),
        ("1 3\nLLL\n", BAD_SWANS),
    ] {
        assert_eq!(agreed(input.as_bytes()), Err(error), "{input}");
    }
}

#[test]
fn solves_the_largest_lakes() {
    let corners = [(0, 0), (1499, 1499)];
    assert_eq!(agreed(&lake(1500, 1500, corners, |_, _| false)), Ok(1499));
    assert_eq!(agreed(&lake(1500, 1500, corners, |r, _| r < 10)), Ok(745));
    assert_eq!(agreed(&lake(1500, 1500, corners, |r, c| (r + c) % 2 == 0)), Ok(1));
    assert_eq!(agreed(&lake(1, 1500, [(0, 0), (0, 1499)], |_, c| c < 500)), Ok(500));
    assert_eq!(agreed(&lake(1500, 1, [(0, 0), (1499, 0)], |r, _| r < 500)), Ok(500));
}

#[test]
fn finds_a_gap_in_any_row_of_an_upright_channel() {
    for (channel, beside, goal) in [(63, 64, 65), (64, 63, 62), (10, 11, 12)] {
        for (gap, start) in (0..70).flat_map(|gap| [(gap, 0), (gap, 69)]) {
            let is_water = |r, c| c == channel || c == goal || (r, c) == (gap, beside);
            assert_eq!(agreed(&lake(70, 80, [(start, channel), (69, goal)], is_water)), Ok(0));
        }
    }
}

#[test]
fn agrees_on_random_lakes() {
    let mut random = Random(1);
    let mut days = std::collections::BTreeSet::new();
    for _ in 0..3000 {
        let rows = random.pick(&[1, 2, 7, 16, 17, 20, 33, 64, 100, 257]);
        let cols = random.pick(&[2, 3, 20, 63, 64, 65, 127, 128, 129, 200]);
        days.insert(agreed(&random_lake(&mut random, rows, cols)).unwrap());
    }
    assert!((0..30).all(|day| days.contains(&day)), "{days:?}");
}

#[test]
fn each_method_finds_the_same_meetings() {
    let mut random = Random(3);
    let mut meetings = 0;
    for round in 0..1500 {
        let rows = random.pick(&[1, 2, 5, 15, 16, 17, 31, 32, 33]);
        let cols = random.pick(&[4, 9, 63, 64, 65, 127, 128, 129, 193]);
        let flaws = random.pick(&[0, 3, rows * cols / 10]);
        let input = match round % 3 {
            0 => random_lake(&mut random, rows, cols),
            1 => maze(&mut random, [rows, cols], 2, 1, flaws),
            // With seven cells of water in ten, a lake holds islands within islands.
            _ => lake(rows, cols, [(rows / 2, 1), (0, cols - 1)], |_, _| random.below(10) < 7),
        };
        meetings += usize::from(meet_at_once(&input));
    }
    assert!((300..1200).contains(&meetings), "{meetings}");
}

#[test]
fn sweeps_the_most_shores_that_a_row_can_have() {
    let swans = [(1, 1), (1, 1499)];
    let is_tooth = |r, c| r < 3 && c % 2 == 1;
    assert!(meet_at_once(&lake(4, 1500, swans, |r, c| is_tooth(r, c) || r == 3)));
    assert!(!meet_at_once(&lake(4, 1500, swans, |r, c| is_tooth(r, c) || (r == 3 && c != 1000))));
}

#[test]
fn trims_bays_of_any_depth_but_keeps_the_way_to_a_swan() {
    let shape = Shape { rows: 9, cols: 130 };
    let read = |is_water: fn(usize, usize) -> bool| {
        let input = lake(shape.rows, shape.cols, [(0, 0), (8, 128)], is_water);
        search::read(vector::Portable, &text::Text::new(&input).unwrap(), shape).unwrap()
    };
    let (comb, swans) = read(|r, c| r == 4 || c % 2 == 0);
    let (way, _) = read(|r, c| r == 4 || (r < 4 && c == 0) || (r > 4 && c == 128));
    assert_eq!(Trimmed::new(shape, swans).of(&comb), way);
}

#[test]
fn agrees_on_mazes_too_long_for_a_flood() {
    let mut random = Random(4);
    let mut days = std::collections::BTreeSet::new();
    for _ in 0..150 {
        let size = [random.pick(&[95, 96, 140]), random.pick(&[127, 128, 129, 192])];
        let (pitch, stride) = random.pick(&[(2, 1), (3, 1), (4, 2), (5, 3), (6, 4)]);
        let flaws = random.pick(&[0, 5, 50]);
        days.insert(agreed(&maze(&mut random, size, pitch, stride, flaws)).unwrap());
    }
    assert!((0..3).all(|day| days.contains(&day)), "{days:?}");
}

#[test]
fn accepts_the_same_texts() {
    let mut random = Random(2);
    let mut accepted = 0;
    for _ in 0..20_000 {
        let (rows, cols) = (1 + random.below(5), random.pick(&[2, 3, 10, 63, 64, 65, 130]));
        let text = random_lake(&mut random, rows, cols);
        accepted += usize::from(agreed(&random.mutate(&text)).is_ok());
    }
    assert!((1000..10_000).contains(&accepted), "{accepted}");
}
