//! A best placement in the garden, its spread second by second, and its flowers.

use crate::load::builtin::grid::Grid;
use crate::model::show::counted;
use crate::problem::story::{Cell, Life, Look, NEVER, Shape, Story, Tint};

const LOOKS: &[Look] = &[
    Look { symbol: '~', name: "lake", tint: Tint::Blue, weight: 0 },
    Look { symbol: '.', name: "land", tint: Tint::Plain, weight: 0 },
    Look { symbol: '_', name: "unused site", tint: Tint::Plain, weight: 0 },
    Look { symbol: 'G', name: "sown green", tint: Tint::BrightGreen, weight: 1 },
    Look { symbol: 'R', name: "sown red", tint: Tint::BrightRed, weight: 1 },
    Look { symbol: 'g', name: "green arrives", tint: Tint::BrightGreen, weight: 0 },
    Look { symbol: 'r', name: "red arrives", tint: Tint::BrightRed, weight: 0 },
    Look { symbol: '+', name: "green", tint: Tint::Green, weight: 0 },
    Look { symbol: '-', name: "red", tint: Tint::Red, weight: 0 },
    Look { symbol: '*', name: "flower", tint: Tint::Yellow, weight: 2 },
];

/// The colours that reach a cell are bits, and they index each group of four lives.
const GREEN: u8 = 1;
const RED: u8 = 2;
const FLOWER: u8 = GREEN | RED;
const LAND: u8 = 0;
const SITE: u8 = 4;
const LAKE_OR_SOWN: u8 = 8;
const LIVES: &[Life] = &[
    Life::still(1),
    Life::changing(1, 5, 7),
    Life::changing(1, 6, 8),
    Life::changing(1, 9, 9),
    Life::still(2),
    Life::changing(2, 5, 7),
    Life::changing(2, 6, 8),
    Life::changing(2, 9, 9),
    Life::still(0),
    Life::still(3),
    Life::still(4),
];

/// Sites, each with its colour.
type Placement = Vec<(usize, u8)>;

pub(super) fn story(input: &[u8]) -> Story {
    let Grid { shape, numbers: fluids, cells: garden } = Grid::parse(input);
    let sites: Vec<usize> = (0..garden.len()).filter(|&cell| garden[cell] == b'2').collect();
    let flowers = |placement: &Placement| {
        spread(shape, &garden, placement).iter().filter(|&&(colours, _)| colours == FLOWER).count()
    };
    let placements = placements(&sites, fluids[0], fluids[1]);
    let count = counted(placements.len() as u64, "placement");
    let best = placements.into_iter().max_by_key(flowers).unwrap_or_default();
    let reached = spread(shape, &garden, &best);

    let cell = |(&symbol, &(colours, time)): (&u8, &(u8, u16))| {
        let ground = match symbol {
            _ if symbol == b'0' || time == 0 => LAKE_OR_SOWN,
            b'2' => SITE,
            _ => LAND,
        };
        Cell { life: ground + colours, time }
    };
    let last = reached.iter().map(|&(_, time)| time).filter(|&time| time != NEVER).max().unwrap_or(0);
    let mut blooms: Vec<u16> =
        reached.iter().filter(|&&(colours, _)| colours == FLOWER).map(|&(_, time)| time).collect();
    blooms.sort_unstable();
    let caption = |now: u16| match now {
        0 => "sown".to_owned(),
        _ => counted(blooms.partition_point(|&time| time <= now) as u64, "flower"),
    };
    let ends = blooms.first().into_iter().chain(blooms.last());
    Story {
        shape,
        headline: format!("the best of {count} gives {}", counted(blooms.len() as u64, "flower")),
        unit: "second",
        looks: LOOKS,
        lives: LIVES,
        cells: garden.iter().zip(&reached).map(cell).collect(),
        captions: (0..=last).map(caption).collect(),
        moments: [last, 0].into_iter().chain(ends.copied()).collect(),
        focus: reached.iter().position(|&(colours, _)| colours == FLOWER).unwrap_or(sites[0]),
    }
}

fn placements(sites: &[usize], greens: usize, reds: usize) -> Vec<Placement> {
    let Some((&site, rest)) = sites.split_first() else {
        return if greens + reds == 0 { vec![Vec::new()] } else { Vec::new() };
    };
    let mut all = placements(rest, greens, reds);
    let red = reds.checked_sub(1).map(|reds| (RED, greens, reds));
    let green = greens.checked_sub(1).map(|greens| (GREEN, greens, reds));
    for (colour, greens, reds) in red.into_iter().chain(green) {
        let with_site = |others: Placement| [others, vec![(site, colour)]].concat();
        all.extend(placements(rest, greens, reds).into_iter().map(with_site));
    }
    all
}

/// The colours that reach each cell, and the second in which they do.
fn spread(shape: Shape, garden: &[u8], placement: &Placement) -> Vec<(u8, u16)> {
    let mut reached = vec![(0, NEVER); garden.len()];
    placement.iter().for_each(|&(site, colour)| reached[site] = (colour, 0));
    let mut queue: std::collections::VecDeque<usize> = placement.iter().map(|&(site, _)| site).collect();
    while let Some(cell) = queue.pop_front() {
        let (colours, time) = reached[cell];
        for side in shape.sides(cell).filter(|&side| colours != FLOWER && garden[side] != b'0') {
            if reached[side].1 == NEVER {
                queue.push_back(side);
            }
            if reached[side].1 > time {
                reached[side] = (reached[side].0 | colours, time + 1);
            }
        }
    }
    reached
}
