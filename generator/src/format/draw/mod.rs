//! Generates a case: picks its sizes, and tries again, within bounds, where a rule is not met.

mod cells;
mod edges;
mod families;
mod values;

use self::families::{Pattern, SHAPES, Skeleton, Terrain, Theme};
pub(super) use self::families::{Shape, shapes};
use self::values::{Habit, even, reach};
use super::lists::Frame;
use super::model::{FieldId, Form, Format, Graph, LineId};
use super::parsed::{ParsedInput, Range};
use super::walk::{Fault, MAX_COST, Source, Walked, walk};
use crate::Load;
use crate::rng::Rng;

const LINE_TRIES: usize = 64;
const CASE_TRIES: usize = 240;
/// After so many tries, the rules are taken to need more than SIZE: two swans do not fit in one cell.
const TRIES_WITHIN_SIZE: usize = 60;
/// The values that all tries together may draw.
const MAX_WORK: usize = 2 * MAX_COST;
/// The values that the tests of one input share.
const ROOM_FOR_TESTS: usize = 1_000_000;

pub(super) fn generate(
    format: &Format,
    shape: &Shape,
    size: u32,
    load: Load,
    rng: &mut Rng,
) -> Walked<ParsedInput> {
    let (mut cap, mut work, mut tries) = (size as usize, 0, 0);
    loop {
        // A shape can be at odds with a condition, as equal values are with `min(a) < max(a)`.
        let theme = if tries < 8 { shape.theme } else { Theme::Uniform };
        let load = if tries < 4 { load } else { Load::Free };
        // A later line may need far less than SIZE, as distinct values from a short range do.
        let lowered = if tries >= 8 && tries % 2 == 0 { rng.skewed(1, cap) } else { cap };
        let mut draw = Draw::new(format, rng, theme, lowered, load, work);
        let fault = match walk(format, &mut draw) {
            Ok(parsed) => return Ok(parsed),
            Err(fault) => fault,
        };
        (work, tries) = (draw.work, tries + 1);
        if tries == CASE_TRIES || work > MAX_WORK {
            return Err(fault);
        }
        if fault.too_large {
            cap = (cap.min(draw.greatest) / 2).max(1);
        } else if tries >= TRIES_WITHIN_SIZE && tries % 10 == 0 {
            cap += if tries < 2 * TRIES_WITHIN_SIZE { 1 } else { cap.min(MAX_COST) };
        }
    }
}

/// One try at a case of at most this size, for callers that can do without it.
pub(super) fn attempt(format: &Format, shape: &Shape, size: usize, rng: &mut Rng) -> Option<ParsedInput> {
    walk(format, &mut Draw::new(format, rng, shape.theme, size, Load::Free, MAX_WORK - 100_000)).ok()
}

struct Draw<'a> {
    format: &'a Format,
    rng: &'a mut Rng,
    theme: Theme,
    cap: usize,
    load: Load,
    /// The reach of most fields, so that their values can meet.
    reach: u64,
    has_spikes: bool,
    /// Shared by most fields, for the same reason.
    favourites: [u64; 3],
    habits: Vec<Option<Habit>>,
    /// The one size that a light case takes in full.
    long_field: Option<FieldId>,
    /// Picks the kind of line that is favoured, if any is.
    favourite_branch: Option<usize>,
    /// The ends of the edges of the latest graph, in order.
    ends: Vec<i64>,
    next_end: usize,
    first_end_of_line: usize,
    /// How often the current line has failed.
    tries: usize,
    work: usize,
    greatest: usize,
}

impl<'a> Draw<'a> {
    fn new(format: &'a Format, rng: &'a mut Rng, theme: Theme, cap: usize, load: Load, work: usize) -> Self {
        let sizes = || (0..format.fields.len()).filter(|&id| format.fields[id].uses.size);
        let long_field = sizes().nth(rng.below(sizes().count()));
        let is_heavy = load == Load::Heavy && theme != Theme::Uniform;
        Self {
            reach: if is_heavy && cap > 30 && rng.one_in(2) { u64::MAX } else { reach(rng, cap) },
            has_spikes: rng.one_in(4),
            favourites: [(); 3].map(|()| rng.word()),
            favourite_branch: (theme != Theme::Uniform && rng.one_in(3)).then(|| rng.below(1 << 16)),
            habits: vec![None; format.fields.len()],
            ends: Vec::new(),
            next_end: 0,
            first_end_of_line: 0,
            tries: 0,
            greatest: 1,
            format,
            rng,
            theme,
            cap,
            load,
            long_field,
            work,
        }
    }

    /// The theme for one part of the input.
    fn theme(&mut self) -> Theme {
        if self.theme == Theme::Mixed { SHAPES[self.rng.below(SHAPES.len())].theme } else { self.theme }
    }

    fn skeleton(&mut self) -> Skeleton {
        if let Theme::Edges(skeleton) = self.theme() { skeleton } else { Skeleton::Random }
    }

    fn habit(&mut self, id: FieldId) -> Habit {
        if let Some(habit) = self.habits[id].filter(|_| self.tries == 0) {
            return habit;
        }
        let field = &self.format.fields[id];
        let is_lone = field.list().is_none() && self.format.lines[field.line].within.is_empty();
        let pattern = match self.theme() {
            _ if self.tries > 1 => Pattern::Independent,
            // A lone parameter at its bound would often hide the shape of the rest.
            _ if is_lone && self.rng.one_in(3) => Pattern::Independent,
            Theme::Values(pattern) => pattern,
            _ => Pattern::Independent,
        };
        // Positions and vertices are spread over all that there are.
        let is_position = field.domain.high.fields().iter().any(|&other| self.format.fields[other].uses.size);
        let is_text = field.domain.letters.as_ref().is_some_and(|letters| letters.len() > 9);
        let reach = match () {
            () if self.tries > 0 => reach(self.rng, self.cap),
            () if is_position && !self.rng.one_in(8) => u64::MAX,
            // Strings have borders and repeats only over two or three letters.
            () if is_text && self.reach <= 10 => 1 + u64::from(self.reach.is_multiple_of(3)),
            // Each letter of a small alphabet has a meaning, so all of them occur.
            () if field.domain.letters.is_some() && !is_text && !self.rng.one_in(4) => u64::MAX,
            () if self.rng.one_in(4) => reach(self.rng, self.cap),
            () => self.reach,
        };
        let is_own = self.tries > 0 || self.rng.one_in(4);
        let favourites = if is_own { [(); 3].map(|()| self.rng.word()) } else { self.favourites };
        Habit { pattern, reach, has_spikes: self.has_spikes, favourites, previous: None }
    }

    fn size(&mut self, id: FieldId, range: Range, crowd: usize) -> i64 {
        let uses = self.format.fields[id].uses;
        let mut cap = self.cap;
        if uses.length && crowd > 1 {
            let room = ROOM_FOR_TESTS / crowd;
            cap = cap.min(if uses.side { room.isqrt() } else { room }.max(1));
        }
        let is_dense = self.theme == Theme::Edges(Skeleton::Dense);
        if is_dense && uses.vertices {
            cap = cap.min((2 * cap).isqrt() + 1);
        }
        // Each failure of the line lowers the cap, so that a bound on a product is soon met.
        if self.tries > 0 && !self.rng.one_in(4) {
            cap = (cap >> self.rng.between(0, self.tries.min(60) / 2)).max(1);
        }
        let range = Range { high: range.clamp(cap as i128), ..range };
        let span = (range.count() - 1).min(u32::MAX.into()) as usize;
        let small = range.clamp(i128::from(range.low) + self.rng.skewed(0, span) as i128);
        let root = uses.root.map_or(range.high, |root| range.clamp(root.into()));
        let value = match self.load {
            _ if self.tries > 1 => even(self.rng, range),
            _ if uses.tests => self.rng.pick(&[range.clamp(1), small, small, range.high]),
            _ if root < range.high => self.rng.pick(&[root, root, small, range.high]),
            _ if self.theme == Theme::Uniform => even(self.rng, range),
            Load::Heavy => range.high,
            Load::Light if self.long_field == Some(id) => range.high,
            Load::Light => small.min(range.low.saturating_add(8)),
            Load::Free if is_dense || self.rng.one_in(3) => range.high,
            Load::Free => even(self.rng, range),
        };
        self.greatest = self.greatest.max(value.max(0) as usize);
        value
    }

    fn spend(&mut self, work: usize, id: FieldId) -> Walked<()> {
        self.work += work;
        if self.work > MAX_WORK + MAX_COST {
            return Err(Fault::new(self.format.fields[id].at, "its conditions hold too rarely"));
        }
        Ok(())
    }
}

impl Source for Draw<'_> {
    const INVENTS: bool = true;

    fn number(&mut self, id: FieldId, range: Range, crowd: usize) -> Walked<i64> {
        self.spend(4, id)?;
        let field = &self.format.fields[id];
        if matches!(field.form, Form::End) {
            self.next_end += 1;
            return Ok(self.ends[self.next_end - 1]);
        }
        if field.uses.size {
            return Ok(self.size(id, range, crowd));
        }
        let mut habit = self.habit(id);
        let value = habit.next(self.rng, range, crowd);
        if self.tries == 0 {
            self.habits[id] = Some(habit);
        }
        Ok(value)
    }

    fn list(&mut self, id: FieldId, frame: &Frame) -> Walked<Vec<i64>> {
        self.spend(frame.len() + 4, id)?;
        if frame.len() == 0 {
            return Ok(Vec::new());
        }
        if frame.rules.parents {
            let skeleton = self.skeleton();
            let parents = edges::parents(self.rng, skeleton, frame.len() + 1);
            return Ok(parents.into_iter().map(|parent| frame.range.low + parent as i64).collect());
        }
        let habit = self.habit(id);
        let terrain: Option<Terrain> = match self.theme() {
            Theme::Cells(terrain) if frame.is_grid && !frame.rules.distinct && self.tries < 8 => {
                Some(terrain)
            }
            _ => None,
        };
        let mut cells = match terrain {
            Some(terrain) => cells::grid(self.rng, terrain, &habit, frame),
            None => {
                let mut cells = habit.list(self.rng, frame);
                cells::place_counted(self.rng, frame, &mut cells, &[]);
                cells
            }
        };
        frame.enforce(&mut cells);
        Ok(cells)
    }

    fn branch(&mut self, lines: &[LineId]) -> Walked<LineId> {
        Ok(match self.favourite_branch {
            Some(favourite) if !self.rng.one_in(4) => lines[favourite % lines.len()],
            _ => self.rng.pick(lines),
        })
    }

    fn graph(&mut self, graph: &Graph, vertices: usize, count: usize) {
        self.work += vertices + count;
        let skeleton = self.skeleton();
        let edges = edges::edges(self.rng, skeleton, graph.rules, vertices, count);
        self.ends = edges.into_iter().flatten().map(|end| graph.base + end as i64).collect();
        self.next_end = 0;
    }

    fn line(&mut self) {
        self.work += 1;
        (self.tries, self.first_end_of_line) = (0, self.next_end);
    }

    fn retry(&mut self, tries: usize) -> bool {
        (self.tries, self.next_end) = (tries, self.first_end_of_line);
        tries < LINE_TRIES && self.work <= MAX_WORK
    }
}
