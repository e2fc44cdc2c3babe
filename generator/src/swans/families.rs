//! The families of lakes. A released one never changes; a better one gets a new name.

use super::RULES;
use crate::Load;
use crate::grid::board::{Board, Frame, Shape};
use crate::grid::corridors::{self, Route};
use crate::grid::shapes::{self, Mask};
use crate::grid::{Cell, Grid, distance, spots};
use crate::rng::Rng;

pub(super) const SHAPES: &[Shape] = &[
    Shape::new("line", "one row or one column", thin).at_most_wide(1),
    Shape::new("strip", "a strip up to four cells wide", thin).at_most_wide(4),
    Shape::new("solid", "solid ice, often with an answer at a power of two", solid),
    Shape::new("open", "open water with a few floes", open),
    Shape::new("noise", "independent cells of any density", noise),
    Shape::new("ponds", "checkerboards and lattices of one-cell ponds", ponds),
    Shape::new("floes", "large pools in ice, or large floes in water", floes),
    Shape::new("stones", "stepping stones through solid ice", stones),
    Shape::new("walls", "walls of ice with gaps and thin places", walls),
    Shape::new("cage", "swans caged in ice in open water", cage),
    Shape::new("snake", "a channel that winds from side to side", snake),
    Shape::new("spiral", "a channel that winds inwards", spiral),
    Shape::new("maze", "a maze of channels", maze),
    Shape::new("comb", "channels that join only at one end", comb),
    Shape::new("detour", "near swans whose way leads far from both", detour),
    Shape::new("rings", "rings of ice around the centre", rings),
    Shape::new("diagonal", "diagonal bands and staircases", diagonal),
    Shape::new("spring", "solid ice in which one far pond decides the day", spring),
    Shape::new("rim", "a way along the outermost cells only", rim),
    Shape::new("shore", "wide water, and a swan deep in the ice beyond it", shore),
];

/// Days on which a narrow integer or a guessed bound gives out.
const ANSWER_BOUNDS: [usize; 10] = [16, 32, 64, 100, 128, 256, 512, 750, 1000, 1024];

fn lake(mask: &Mask, [first, second]: [Cell; 2]) -> Board {
    let mut grid = mask.map(|open| if open { RULES.open } else { RULES.blocked });
    grid[first] = RULES.mark;
    grid[spots::free(mask, second, &[first])] = RULES.mark;
    Board { grid, numbers: Vec::new() }
}

/// Where the two swans go.
#[derive(Clone, Copy)]
enum Placing {
    Varied,
    InWater,
    OneAtAnEnd,
    Close,
    AtTheEnds,
}

/// Half the time the route's ends, else any kind of place. A heavy case mostly gets the ends.
fn swans(rng: &mut Rng, Route { mask, ends }: &Route, load: Load) -> [Cell; 2] {
    let placings = [
        (Placing::Varied, 2),
        (Placing::InWater, 1),
        (Placing::OneAtAnEnd, 1),
        (Placing::Close, 1),
        (Placing::AtTheEnds, if load == Load::Heavy { 15 } else { 5 }),
    ];
    match rng.weighted(&placings) {
        Placing::Varied => [spots::varied(rng, mask), spots::varied(rng, mask)],
        Placing::InWater => [spots::open(rng, mask), spots::open(rng, mask)],
        Placing::OneAtAnEnd => [rng.pick(ends), spots::varied(rng, mask)],
        Placing::Close => {
            let first = spots::varied(rng, mask);
            let reach = rng.skewed(1, 12);
            [first, spots::near(rng, mask, first, reach)]
        }
        Placing::AtTheEnds => *ends,
    }
}

/// Places the swans, and sometimes freezes one in, so that the answer is not the pattern's usual one.
fn settle(rng: &mut Rng, mut route: Route, load: Load) -> Board {
    let swans = swans(rng, &route, load);
    if rng.one_in(4) {
        shapes::blemish(rng, &mut route.mask);
    }
    if rng.one_in(5) {
        let radius = rng.skewed(1, (route.mask.rows.max(route.mask.cols) / 3).min(12));
        route.mask.fill_diamond(rng.pick(&swans), radius, false);
    }
    lake(&route.mask, swans)
}

/// The ice inside a channel.
#[derive(Clone, Copy)]
enum Frost {
    SteppingStones,
    Plugs,
    None,
}

/// A channel that may be plugged, or frozen down to stepping stones, but stays quicker than its walls.
fn channel(rng: &mut Rng, frame: Frame, draw: impl FnOnce(&mut Rng, usize) -> Route) -> Board {
    let pitch = rng.skewed(2, (frame.rows.max(frame.cols) / 2).min(16));
    let mut route = draw(rng, pitch);
    match rng.weighted(&[(Frost::SteppingStones, 1), (Frost::Plugs, 1), (Frost::None, 2)]) {
        Frost::SteppingStones => thin_out(&mut route.mask, rng.between(2, pitch.saturating_sub(2))),
        Frost::Plugs => {
            for _ in 0..rng.between(1, 3) {
                let at = spots::open(rng, &route.mask);
                route.mask.fill_diamond(at, rng.between(0, pitch.saturating_sub(4) / 2), false);
            }
        }
        Frost::None => {}
    }
    settle(rng, route, frame.load)
}

/// Leaves every `stride`-th cell of a channel open.
fn thin_out(mask: &mut Mask, stride: usize) {
    *mask = Grid::from_fn(mask.rows, mask.cols, |r, c| mask[(r, c)] && (r + c) % stride == 0);
}

fn ice(frame: Frame) -> Mask {
    Grid::filled(frame.rows, frame.cols, false)
}

fn thickest(rng: &mut Rng, frame: Frame) -> usize {
    rng.skewed(1, frame.rows.max(frame.cols) / 3)
}

pub(super) fn uniform(rng: &mut Rng, frame: Frame) -> Board {
    let water_per_mille = 10 * rng.between(1, 50);
    let mask = shapes::noise(rng, frame.rows, frame.cols, water_per_mille);
    let first = rng.below(mask.cells.len());
    let second = (first + rng.between(1, mask.cells.len() - 1)) % mask.cells.len();
    lake(&mask, [mask.cell_at(first), mask.cell_at(second)])
}

fn thin(rng: &mut Rng, frame: Frame) -> Board {
    rng.pick(&[solid, solid, noise, floes, ponds, spring, stones, shore, cage])(rng, frame)
}

fn solid(rng: &mut Rng, frame: Frame) -> Board {
    let route = Route::across(ice(frame));
    let (last_row, last_col) = route.mask.corner();
    let reachable = ANSWER_BOUNDS.iter().take_while(|&&day| 2 * day <= last_row + last_col + 2).count();
    if reachable == 0 || frame.load == Load::Heavy || rng.one_in(2) {
        return lake(&route.mask, swans(rng, &route, frame.load));
    }
    // Swans that are d steps apart meet on day d / 2.
    let steps = (2 * rng.pick(&ANSWER_BOUNDS[..reachable]) - 2 + rng.below(6)).min(last_row + last_col);
    let down = rng.between(steps.saturating_sub(last_col), steps.min(last_row));
    let first = (rng.between(0, last_row - down), rng.between(0, last_col - (steps - down)));
    lake(&route.mask, [first, (first.0 + down, first.1 + steps - down)])
}

fn open(rng: &mut Rng, frame: Frame) -> Board {
    let water_per_mille = rng.pick(&[1000, 1000, 990, 900]);
    let mask = shapes::noise(rng, frame.rows, frame.cols, water_per_mille);
    settle(rng, Route::across(mask), frame.load)
}

fn noise(rng: &mut Rng, frame: Frame) -> Board {
    let sparse = (3000 / (frame.rows * frame.cols)).clamp(1, 200);
    let water_per_mille = rng.pick(&[sparse, sparse, 20, 50, 100, 200, 300, 400, 500, 590, 650, 800]);
    let mask = shapes::noise(rng, frame.rows, frame.cols, water_per_mille);
    settle(rng, Route::across(mask), frame.load)
}

/// Half of them have a band of ice across, which only a pond mistaken for another gets past early.
fn ponds(rng: &mut Rng, frame: Frame) -> Board {
    let mut mask = shapes::lattice(rng, frame.rows, frame.cols);
    if rng.one_in(2) {
        mask.fill((rng.below(frame.rows), 0), (rng.between(1, 6), frame.cols), false);
    }
    settle(rng, Route::across(mask), frame.load)
}

fn floes(rng: &mut Rng, frame: Frame) -> Board {
    let pools = !rng.one_in(3);
    let mask = shapes::blobs(rng, frame.rows, frame.cols, pools);
    settle(rng, Route::across(mask), frame.load)
}

fn stones(rng: &mut Rng, frame: Frame) -> Board {
    let mut route = corridors::wander(rng, frame.rows, frame.cols);
    thin_out(&mut route.mask, 1 + thickest(rng, frame));
    settle(rng, route, frame.load)
}

fn walls(rng: &mut Rng, frame: Frame) -> Board {
    let (thickest, gaps) = (thickest(rng, frame), rng.below(3));
    let mask = shapes::walls(rng, frame.rows, frame.cols, thickest, gaps);
    settle(rng, Route::across(mask), frame.load)
}

fn cage(rng: &mut Rng, frame: Frame) -> Board {
    let mut route = Route::across(Grid::filled(frame.rows, frame.cols, true));
    let swans = swans(rng, &route, frame.load);
    for &swan in &swans[rng.below(2)..] {
        let radius = thickest(rng, frame);
        route.mask.fill_diamond(swan, radius, false);
        if rng.one_in(3) {
            route.mask.fill_diamond(swan, rng.below(radius), true);
        }
    }
    lake(&route.mask, swans)
}

fn snake(rng: &mut Rng, frame: Frame) -> Board {
    channel(rng, frame, |_, pitch| corridors::snake(frame.rows, frame.cols, pitch))
}

fn spiral(rng: &mut Rng, frame: Frame) -> Board {
    channel(rng, frame, |_, pitch| corridors::spiral(frame.rows, frame.cols, pitch))
}

fn maze(rng: &mut Rng, frame: Frame) -> Board {
    channel(rng, frame, |rng, pitch| corridors::maze(rng, frame.rows, frame.cols, pitch))
}

fn comb(rng: &mut Rng, frame: Frame) -> Board {
    channel(rng, frame, |_, pitch| corridors::comb(frame.rows, frame.cols, pitch))
}

fn detour(rng: &mut Rng, frame: Frame) -> Board {
    channel(rng, frame, |rng, pitch| corridors::detour(rng, frame.rows, frame.cols, pitch))
}

fn rings(rng: &mut Rng, frame: Frame) -> Board {
    let thickest = thickest(rng, frame);
    let mask = shapes::rings(rng, frame.rows, frame.cols, thickest);
    settle(rng, Route { mask, ends: [(0, 0), (frame.rows / 2, frame.cols / 2)] }, frame.load)
}

fn diagonal(rng: &mut Rng, frame: Frame) -> Board {
    let thickest = thickest(rng, frame).min(12);
    let mask = shapes::diagonals(rng, frame.rows, frame.cols, thickest);
    let (last_row, last_col) = mask.corner();
    let along = last_row.min(last_col);
    let ends = rng.pick(&[[(0, 0), (along, along)], [(last_row, 0), (0, last_col)]]);
    settle(rng, Route { mask, ends }, frame.load)
}

/// In solid ice a pond helps exactly when it is nearer to each swan than they are to each other.
fn spring(rng: &mut Rng, frame: Frame) -> Board {
    let mut route = Route::across(ice(frame));
    let [first, second] = swans(rng, &route, frame.load);
    let helps = |at: Cell| distance(at, first).max(distance(at, second)) / 2 < distance(first, second) / 2;
    if let Some(pond) = (0..40).map(|_| spots::varied(rng, &route.mask)).find(|&at| helps(at)) {
        route.mask[pond] = true;
    }
    lake(&route.mask, [first, second])
}

/// The first row and column are cut, so the way is along the last ones, and sometimes plugged.
fn rim(rng: &mut Rng, frame: Frame) -> Board {
    let mut mask = shapes::rim(frame.rows, frame.cols);
    let (last_row, last_col) = mask.corner();
    let ends = [(rng.skewed(0, last_row), last_col), (last_row, rng.skewed(0, last_col))];
    mask.fill((0, 0), (last_row, last_col), false);
    if rng.one_in(2) {
        let at = rng.pick(&[(last_row, last_col), (last_row, last_col / 2), (last_row / 2, last_col)]);
        mask.fill_diamond(at, rng.below(4), false);
        mask[at] = rng.one_in(2);
    }
    let inset = rng.below(2);
    lake(&mask, ends.map(|(r, c)| (r.saturating_sub(inset), c.saturating_sub(inset))))
}

fn shore(rng: &mut Rng, frame: Frame) -> Board {
    let (slanted, span) = (rng.one_in(2), frame.rows + frame.cols);
    let water = rng.between(1, if slanted { span - 2 } else { frame.rows - 1 });
    let mask = Grid::from_fn(frame.rows, frame.cols, |r, c| r + c * usize::from(slanted) < water);
    settle(rng, Route::across(mask), frame.load)
}
