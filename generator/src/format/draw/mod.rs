//! Generates an input from a description, and tries again, within bounds, where a rule is not met.
//!
//! Released seeds depend on every draw in this folder, and on their order.

mod aimed;
mod cells;
mod edges;
mod families;
mod sizes;
mod source;
mod values;

pub(super) use self::aimed::Aims;
use self::families::Theme;
pub(super) use self::families::{Shape, shapes};
use self::source::Draw;
use super::model::Format;
use super::parsed::ParsedInput;
use super::walk::{MAX_COST, Walked, walk};
use crate::Load;
use crate::rng::Rng;

/// Tries at a whole input before a seed counts as unmet.
const MAX_TRIES: usize = 240;
/// After so many tries, the load is taken to be at odds with a condition.
const TRIES_WITH_LOAD: usize = 4;
/// A shape can be at odds with a condition too, as equal values are with `min(a) < max(a)`.
const TRIES_WITH_SHAPE: usize = 8;
/// After so many tries, the rules are taken to need more than SIZE: two swans do not fit in one cell.
const TRIES_WITHIN_SIZE: usize = 60;
/// Beyond SIZE, each cap gets so many tries. It grows by one at first, so that it ends as low as it can.
const TRIES_PER_CAP: usize = 10;
/// From here on, the cap doubles.
const TRIES_BEFORE_DOUBLING: usize = 2 * TRIES_WITHIN_SIZE;
/// The values that all tries together may draw.
const MAX_WORK: usize = 2 * MAX_COST;
/// The values that an [`attempt`] may draw before it stops trying lines again.
const ATTEMPT_WORK: usize = 100_000;

pub(super) fn generate(
    format: &Format,
    shape: &Shape,
    size: u32,
    load: Load,
    rng: &mut Rng,
) -> Walked<ParsedInput> {
    let mut cap = size as usize;
    let mut work = 0;
    let mut tries = 0;
    loop {
        let keeps_shape = tries < TRIES_WITH_SHAPE;
        let theme = if keeps_shape { shape.theme } else { Theme::Uniform };
        let load = if tries < TRIES_WITH_LOAD { load } else { Load::Free };
        // A later line may need far less than SIZE, as distinct values from a short range do.
        let lowered = if !keeps_shape && tries.is_multiple_of(2) { rng.skewed(1, cap) } else { cap };
        let mut draw = Draw::new(format, rng, theme, lowered, load, work);
        let fault = match walk(format, &mut draw) {
            Ok(parsed) => return Ok(parsed),
            Err(fault) => fault,
        };
        work = draw.work;
        tries += 1;
        if tries == MAX_TRIES || work > MAX_WORK {
            return Err(fault);
        }
        if fault.too_large {
            cap = (cap.min(draw.greatest_size) / 2).max(1);
        } else if tries >= TRIES_WITHIN_SIZE && tries.is_multiple_of(TRIES_PER_CAP) {
            cap += if tries < TRIES_BEFORE_DOUBLING { 1 } else { cap.min(MAX_COST) };
        }
    }
}

/// One try at an input of at most this size, for callers that can do without it.
pub(super) fn attempt(format: &Format, shape: &Shape, size: usize, rng: &mut Rng) -> Option<ParsedInput> {
    walk(format, &mut Draw::new(format, rng, shape.theme, size, Load::Free, MAX_WORK - ATTEMPT_WORK)).ok()
}
