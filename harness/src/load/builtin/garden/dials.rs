//! Gardens in which only one thing grows: the size, G+R or the number of sites.

use super::placements;
use crate::load::builtin::grid::header_and_body;
use crate::problem::{Axis, Dial, Dials};

pub(super) static DIALS: Dials = Dials {
    held: "G = R = 1 and 4 sites",
    hold,
    dials: &[
        Dial {
            name: "G+R",
            axis: Axis::Other("G+R"),
            about: "open land up to 8 x 8, every site sown",
            steps: 2..=10,
            build: |fluids, side| open(side.min(SMALL_SIDE), fluids, [fluids / 2, fluids.div_ceil(2)]),
            work: Some(("placements", placements)),
        },
        Dial {
            name: "sites",
            axis: Axis::Other("sites"),
            about: "open land up to 8 x 8, G = R = 2",
            steps: 4..=10,
            build: |sites, side| open(side.min(SMALL_SIDE), sites, [2, 2]),
            work: Some(("placements", placements)),
        },
        Dial {
            name: "full load",
            axis: Axis::Size,
            about: "open land with the most placements: G = 3, R = 4 and 10 sites",
            steps: 4..=50,
            build: |side, _| open(side, 10, [3, 4]),
            work: None,
        },
    ],
    least_size: 4,
};

/// So small that even a spread that is exponential in distance stays cheap.
const SMALL_SIDE: u32 = 8;

/// Square land with its sites spread evenly in reading order.
fn open(side: u32, sites: u32, [greens, reds]: [u32; 2]) -> Vec<u8> {
    let cells = side * side;
    let mut text = format!("{side} {side} {greens} {reds}\n").into_bytes();
    for cell in 0..cells {
        let is_site = (0..sites).any(|site| (2 * site + 1) * cells / (2 * sites) == cell);
        text.extend([if is_site { b'2' } else { b'1' }, if cell % side == side - 1 { b'\n' } else { b' ' }]);
    }
    text
}

/// Keeps a garden's land and its last two sites. Two more go on the first land, so that at every size some
/// fluid has the whole garden to cross.
fn hold(input: &[u8]) -> Vec<u8> {
    let (header, grid) = header_and_body(input);
    let places = |cells: &'static [u8]| (0..grid.len()).filter(move |&place| cells.contains(&grid[place]));
    let sites: Vec<usize> = places(b"12").take(2).chain(places(b"2").rev().take(2)).collect();
    let mut held = grid.to_vec();
    places(b"2").for_each(|place| held[place] = b'1');
    sites.into_iter().for_each(|place| held[place] = b'2');
    let sides: Vec<&[u8]> = header.split(|&byte| byte == b' ').take(2).collect();
    [&sides.join(&b' '), b" 1 1".as_slice(), &held].concat()
}

#[cfg(test)]
mod tests {
    use generator::{CaseSeed, garden};

    use super::{Axis, DIALS};

    #[test]
    fn every_built_or_held_garden_is_valid() {
        let inputs = garden();
        for dial in DIALS.dials {
            for (step, side) in dial.steps.clone().flat_map(|step| [4, 5, 50].map(|side| (step, side))) {
                let input = (dial.build)(step, side);
                assert_eq!(inputs.check(&input), Ok(()), "{} {step} {side}", dial.name);
                assert!(dial.axis == Axis::Size || inputs.measure(&input).size <= side);
            }
        }
        for family in inputs.families() {
            for size in 2..=50 {
                let seed = CaseSeed { family: family.name.clone(), size, n: 0 };
                assert_eq!(inputs.check(&(DIALS.hold)(&inputs.generate(&seed).unwrap())), Ok(()), "{seed}");
            }
        }
    }
}
