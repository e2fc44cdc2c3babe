//! The lake day by day, and a shortest route on the day that the swans meet.

use std::collections::VecDeque;

use crate::load::builtin::grid::Grid;
use crate::model::show::{counted, number};
use crate::problem::story::{Cell, Life, Look, NEVER, Shape, Story, Tint};

const LOOKS: &[Look] = &[
    Look { symbol: 'X', name: "ice", tint: Tint::Plain, weight: 0 },
    Look { symbol: '.', name: "water", tint: Tint::Blue, weight: 0 },
    Look { symbol: 'o', name: "just melted", tint: Tint::Cyan, weight: 0 },
    Look { symbol: '*', name: "route", tint: Tint::Yellow, weight: 1 },
    Look { symbol: '@', name: "route, just melted", tint: Tint::BrightRed, weight: 2 },
    Look { symbol: 'L', name: "swan", tint: Tint::Magenta, weight: 3 },
];

const WATER: u8 = 0;
const ICE: u8 = 1;
const SWAN: u8 = 2;
const ROUTE_ON_WATER: u8 = 3;
const ROUTE_ON_ICE: u8 = 4;
const ROUTE_ON_LAST_ICE: u8 = 5;
const LIVES: &[Life] = &[
    Life::still(1),
    Life::changing(0, 2, 1),
    Life::still(5),
    Life::still(1).ending(3),
    Life::changing(0, 2, 1).ending(3),
    Life::changing(0, 2, 1).ending(4),
];

pub(super) fn story(input: &[u8]) -> Story {
    let Grid { shape, cells: lake, .. } = Grid::parse(input);
    let swans: Vec<usize> = (0..lake.len()).filter(|&cell| lake[cell] == b'L').collect();
    let days = melting_days(shape, &lake);
    let arrivals = arrivals(shape, &days, swans[0], swans[1]);
    let last = arrivals[swans[1]];
    let route = route(shape, |cell| days[cell] <= last, swans[0], swans[1]);

    let life = |symbol: u8| match symbol {
        b'X' => ICE,
        b'L' => SWAN,
        _ => WATER,
    };
    let mut cells: Vec<Cell> =
        lake.iter().zip(&days).map(|(&symbol, &time)| Cell { life: life(symbol), time }).collect();
    for &cell in &route {
        cells[cell].life = match days[cell] {
            0 => ROUTE_ON_WATER,
            day if day == last => ROUTE_ON_LAST_ICE,
            _ => ROUTE_ON_ICE,
        };
    }
    let mut melted = vec![0; usize::from(last) + 1];
    days.iter().filter(|&&day| day <= last).for_each(|&day| melted[usize::from(day)] += 1);
    let caption = |day: u16| match day {
        _ if day == last => "they meet".to_owned(),
        0 => "apart".to_owned(),
        _ => format!("{} melted", number(melted[usize::from(day)])),
    };
    // Where the route leaves for good the water that the first swan had the day before.
    let barrier = route.iter().rposition(|&cell| arrivals[cell] < last).map_or(0, |place| place + 1);
    let steps = counted(route.len() as u64 + 1, "step");
    Story {
        shape,
        headline: format!("the swans first meet on day {}, by a route of {steps}", number(last.into())),
        unit: "day",
        looks: LOOKS,
        lives: LIVES,
        focus: route.get(barrier).copied().filter(|_| last > 0).unwrap_or(swans[0]),
        cells,
        captions: (0..=last).map(caption).collect(),
        moments: vec![last, 0, last.saturating_sub(1), last.min(1)],
    }
}

/// Water has day 0.
fn melting_days(shape: Shape, lake: &[u8]) -> Vec<u16> {
    let mut days: Vec<u16> = lake.iter().map(|&symbol| if symbol == b'X' { NEVER } else { 0 }).collect();
    let mut queue: VecDeque<usize> = (0..lake.len()).filter(|&cell| days[cell] == 0).collect();
    while let Some(cell) = queue.pop_front() {
        for side in shape.sides(cell) {
            if days[side] == NEVER {
                days[side] = days[cell] + 1;
                queue.push_back(side);
            }
        }
    }
    days
}

/// The day on which one swan can first be in each cell, as far as it swims before it is with the other.
/// The ice at the edge of its water waits for the day on which it melts.
fn arrivals(shape: Shape, days: &[u16], from: usize, to: usize) -> Vec<u16> {
    let mut waiting: Vec<Vec<usize>> = vec![Vec::new(); shape.rows + shape.columns];
    let mut arrivals = vec![NEVER; days.len()];
    let mut day = 0;
    arrivals[from] = 0;
    waiting[0].push(from);
    while arrivals[to] == NEVER {
        let Some(cell) = waiting[usize::from(day)].pop() else {
            day += 1;
            continue;
        };
        for side in shape.sides(cell) {
            if arrivals[side] == NEVER {
                arrivals[side] = days[side].max(day);
                waiting[usize::from(arrivals[side])].push(side);
            }
        }
    }
    arrivals
}

/// The cells between the swans, which open water must join.
fn route(shape: Shape, is_open: impl Fn(usize) -> bool, from: usize, to: usize) -> Vec<usize> {
    const UNSEEN: u32 = u32::MAX;
    let mut onwards = vec![UNSEEN; shape.rows * shape.columns];
    let mut queue = VecDeque::from([to]);
    while let Some(cell) = queue.pop_front().filter(|&cell| cell != from) {
        for side in shape.sides(cell).filter(|&side| is_open(side)) {
            if onwards[side] == UNSEEN {
                onwards[side] = cell as u32;
                queue.push_back(side);
            }
        }
    }
    let next = |&cell: &usize| Some(onwards[cell] as usize).filter(|&next| next != to);
    std::iter::successors(next(&from), next).collect()
}
