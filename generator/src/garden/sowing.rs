//! How many sites and fluids a garden gets, and where the sites go. Released seeds depend on this.

use super::{MAX_SITES, RULES};
use crate::Load;
use crate::grid::board::Board;
use crate::grid::corridors::Route;
use crate::grid::{Cell, spots};
use crate::rng::Rng;

/// With up to so many sites, any number of fluids has few placements.
const FEW_SITES: usize = 5;

/// How many of the sites get a fluid.
#[derive(Clone, Copy)]
enum Fluids {
    All,
    Two,
    Any,
}

/// How many sites a garden has, and how many fluids of each colour.
#[derive(Clone, Copy)]
pub(super) struct Stock {
    sites: usize,
    greens: usize,
    reds: usize,
}

impl Stock {
    /// The answer is a maximum, so with few placements one wrong placement is more likely to show.
    pub(super) fn draw(rng: &mut Rng, cells: usize, load: Load) -> Self {
        let most = cells.min(MAX_SITES);
        if load == Load::Heavy && most == MAX_SITES {
            // 3+3 and 3+4 have the most placements, and 5+5 the most orders.
            let (greens, reds) = rng.pick(&[(3, 3), (3, 4), (4, 3), (4, 4), (5, 4), (5, 5)]);
            return Self { sites: most, greens, reds };
        }
        let sites = if load == Load::Light && !rng.one_in(8) {
            rng.skewed(2, most.min(FEW_SITES))
        } else {
            rng.between(2, most)
        };
        // Only the two extremes keep the placements few among many sites.
        let any_weight = if load == Load::Light && sites > FEW_SITES { 0 } else { 2 };
        let fluids = match rng.weighted(&[(Fluids::All, 1), (Fluids::Two, 1), (Fluids::Any, any_weight)]) {
            Fluids::All => sites,
            Fluids::Two => 2,
            Fluids::Any => rng.between(2, sites),
        };
        Self::split(rng, sites, fluids)
    }

    pub(super) fn even(sites: usize) -> Self {
        Self { sites, greens: sites / 2, reds: sites - sites / 2 }
    }

    pub(super) fn split(rng: &mut Rng, sites: usize, fluids: usize) -> Self {
        let most = *RULES.numbers.end();
        let greens = rng.between(fluids.saturating_sub(most).max(1), (fluids - 1).min(most));
        Self { sites, greens, reds: fluids - greens }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Sowing {
    /// Any land.
    Scattered,
    /// Corners, edges and the inside.
    Varied,
    /// Corners first, then edges.
    Far,
    /// All close to one place.
    Near,
    /// At the two ends of the route.
    Ends,
    /// All at one end of the route, so that the spread lasts as long as it can.
    OneEnd,
    /// In pairs, mirrored in the middle column.
    Mirrored,
    /// Evenly spaced along one row, so that a line of flowers grows between each two.
    Row,
}

impl Sowing {
    pub(super) fn any(rng: &mut Rng) -> Self {
        use Sowing::{Ends, Far, Near, OneEnd, Scattered, Varied};
        rng.weighted(&[(Scattered, 2), (Varied, 1), (Far, 1), (Near, 1), (Ends, 2), (OneEnd, 1)])
    }
}

/// Colours meet in a cell only if their sites are an even number of steps apart, hence `same_parity`.
pub(super) fn sow(rng: &mut Rng, route: &Route, stock: Stock, sowing: Sowing, same_parity: bool) -> Board {
    let Route { mask, ends } = route;
    let (last_row, last_col) = mask.corner();
    let anchor = spots::varied(rng, mask);
    let spacing = rng.between(1, last_col / (stock.sites - 1) / 2) * 2;
    let mut sites: Vec<Cell> = Vec::with_capacity(stock.sites);
    for index in 0..stock.sites {
        let reach = 1 + stock.sites / 3;
        let mut at = match sowing {
            Sowing::Varied => spots::varied(rng, mask),
            Sowing::Far if index < 4 => [(0, 0), (last_row, last_col), (0, last_col), (last_row, 0)][index],
            Sowing::Far => spots::edge(rng, mask),
            Sowing::Near => spots::near(rng, mask, anchor, reach),
            Sowing::Ends if index < 2 => ends[index],
            Sowing::OneEnd if index == 0 => ends[0],
            Sowing::OneEnd => spots::near(rng, mask, ends[0], reach),
            Sowing::Mirrored if index % 2 == 1 => (sites[index - 1].0, last_col - sites[index - 1].1),
            Sowing::Row => {
                let per_row = last_col / spacing + 1;
                ((anchor.0 + 2 * (index / per_row)) % mask.rows, index % per_row * spacing)
            }
            _ => spots::open(rng, mask),
        };
        let parity = |(r, c): Cell| (r + c) % 2;
        if same_parity && sites.first().is_some_and(|&first| parity(first) != parity(at)) {
            let mut beside: Vec<Cell> = mask.sides(at).filter(|side| !sites.contains(side)).collect();
            rng.shuffle(&mut beside);
            at = beside.iter().find(|&&side| mask[side]).or(beside.first()).copied().unwrap_or(at);
        }
        sites.push(spots::free(mask, at, &sites));
    }
    let mut grid = mask.map(|land| if land { RULES.open } else { RULES.blocked });
    sites.iter().for_each(|&site| grid[site] = RULES.mark);
    Board { grid, numbers: vec![stock.greens, stock.reds] }
}
