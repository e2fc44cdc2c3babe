//! Makes up the values of one try at an input, as the walk asks for them.

use super::families::{SHAPES, Skeleton, Theme, Trend};
use super::values::{Distribution, SMALL_SIZE, UNLIMITED_REACH, draw_favourites, reach};
use super::{MAX_WORK, cells, edges};
use crate::Load;
use crate::format::lists::Frame;
use crate::format::model::{Field, FieldId, Form, Format, Graph, LineId};
use crate::format::parsed::Range;
use crate::format::spelling::Numeral;
use crate::format::walk::{Fault, ITEM_COST, MAX_COST, Source, Walked};
use crate::rng::Rng;

/// Tries at one line before the whole input starts over.
const LINE_TRIES: usize = 64;
/// After so many tries at a line, its trend or load is taken to be at odds with a condition.
pub(super) const TRIES_WITH_TREND: usize = 2;
/// A terrain varies more from try to try than a trend does, so it is given up later.
const TRIES_WITH_TERRAIN: usize = 8;
/// An alphabet of up to so many letters is a set of symbols, such as a grid's cells. A longer one is text.
const MAX_SYMBOLS: usize = 9;
/// Where numbers reach no further than this, text gets only two or three letters.
const SHORT_REACH: u64 = 10;
/// The favourite kind of line is drawn below this, before it is known how many kinds there are.
const BRANCH_TICKETS: usize = 1 << 16;

/// The choices that hold throughout one try, and how far it has come.
pub(super) struct Draw<'a> {
    pub(super) format: &'a Format,
    pub(super) rng: &'a mut Rng,
    pub(super) theme: Theme,
    /// The bound on every size.
    pub(super) cap: usize,
    pub(super) load: Load,
    /// The reach of most fields, so that their values can meet.
    reach: u64,
    has_spikes: bool,
    /// Shared by most fields, for the same reason.
    favourites: [u64; 3],
    distributions: Vec<Option<Distribution>>,
    /// The one size that a light case takes in full.
    pub(super) long_field: Option<FieldId>,
    /// Picks the kind of line that is favoured, if any is.
    favourite_branch: Option<usize>,
    /// Of the latest graph, in order, and the number of its first vertex.
    edges: Vec<[usize; 2]>,
    base: i64,
    next_end: usize,
    first_end_of_line: usize,
    /// How often the current line has failed.
    pub(super) tries: usize,
    /// How many values have been drawn, in this try and those before it.
    pub(super) work: usize,
    pub(super) greatest_size: usize,
}

impl<'a> Draw<'a> {
    pub(super) fn new(
        format: &'a Format,
        rng: &'a mut Rng,
        theme: Theme,
        cap: usize,
        load: Load,
        work: usize,
    ) -> Self {
        let sizes = || (0..format.fields.len()).filter(|&id| format.fields[id].uses.size);
        let long_field = sizes().nth(rng.below(sizes().count()));
        let is_heavy = load == Load::Heavy && theme != Theme::Uniform;
        Self {
            reach: if is_heavy && cap > SMALL_SIZE && rng.one_in(2) {
                UNLIMITED_REACH
            } else {
                reach(rng, cap)
            },
            has_spikes: rng.one_in(4),
            favourites: draw_favourites(rng),
            favourite_branch: (theme != Theme::Uniform && rng.one_in(3)).then(|| rng.below(BRANCH_TICKETS)),
            distributions: vec![None; format.fields.len()],
            edges: Vec::new(),
            base: 0,
            next_end: 0,
            first_end_of_line: 0,
            tries: 0,
            greatest_size: 1,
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

    /// The field's distribution so far. A line that has failed gets new ones.
    fn distribution(&mut self, id: FieldId) -> Distribution {
        if self.tries == 0
            && let Some(distribution) = self.distributions[id]
        {
            return distribution;
        }
        let field = &self.format.fields[id];
        let trend = self.trend_for(field);
        let reach = self.reach_for(field);
        let has_own_favourites = self.tries > 0 || self.rng.one_in(4);
        let favourites = if has_own_favourites { draw_favourites(self.rng) } else { self.favourites };
        Distribution { trend, reach, has_spikes: self.has_spikes, favourites, previous: None }
    }

    fn trend_for(&mut self, field: &Field) -> Trend {
        let theme = self.theme();
        if self.tries >= TRIES_WITH_TREND {
            return Trend::Independent;
        }
        // A lone parameter at its bound would often hide the shape of the rest.
        let is_lone = field.list().is_none() && self.format.lines[field.line].within.is_empty();
        if is_lone && self.rng.one_in(3) {
            return Trend::Independent;
        }
        if let Theme::Values(trend) = theme { trend } else { Trend::Independent }
    }

    fn reach_for(&mut self, field: &Field) -> u64 {
        if self.tries > 0 {
            return reach(self.rng, self.cap);
        }
        // Positions and vertices are spread over all that there are.
        let is_position = field.domain.high.fields().iter().any(|&other| self.format.fields[other].uses.size);
        if is_position && !self.rng.one_in(8) {
            return UNLIMITED_REACH;
        }
        // Each word and each digit has a meaning, so all of them occur.
        if (field.domain.words().is_some() || field.numeral().is_some()) && !self.rng.one_in(4) {
            return UNLIMITED_REACH;
        }
        if let Some(letters) = &field.domain.letters {
            let is_text = letters.len() > MAX_SYMBOLS;
            // Strings have borders and repeats only over two or three letters.
            if is_text && self.reach <= SHORT_REACH {
                return if self.reach.is_multiple_of(3) { 2 } else { 1 };
            }
            // Each symbol has a meaning, so all of them occur.
            if !is_text && !self.rng.one_in(4) {
                return UNLIMITED_REACH;
            }
        }
        if self.rng.one_in(4) { reach(self.rng, self.cap) } else { self.reach }
    }

    /// The edges whose ends are asked for next. Their vertices count from 0.
    pub(super) fn set_edges(&mut self, graph: &Graph, vertices: usize, mut edges: Vec<[usize; 2]>) {
        self.work += vertices + edges.len();
        if graph.rules.sorted {
            edges.iter_mut().for_each(|ends| ends.sort_unstable());
        }
        self.edges = edges;
        self.base = graph.base;
        self.next_end = 0;
    }

    pub(super) fn spend(&mut self, work: usize, id: FieldId) -> Walked<()> {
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
        self.spend(ITEM_COST, id)?;
        let field = &self.format.fields[id];
        if matches!(field.form, Form::End) {
            self.next_end += 1;
            return Ok(self.base + self.edges.as_flattened()[self.next_end - 1] as i64);
        }
        if field.uses.size {
            return Ok(self.size(id, range, crowd));
        }
        if self.tries == 0
            && let Some(distribution) = &mut self.distributions[id]
        {
            let value = distribution.next(self.rng, range, crowd);
            return Ok(distribution.respelled(field, range, value));
        }
        let mut distribution = self.distribution(id);
        let value = distribution.next(self.rng, range, crowd);
        if self.tries == 0 {
            self.distributions[id] = Some(distribution);
        }
        Ok(distribution.respelled(field, range, value))
    }

    fn list(&mut self, id: FieldId, frame: &Frame) -> Walked<Vec<i64>> {
        self.spend(frame.len() + ITEM_COST, id)?;
        if frame.len() == 0 {
            return Ok(Vec::new());
        }
        if frame.rules.parents {
            let skeleton = self.skeleton();
            let parents = edges::parents(self.rng, skeleton, frame.len() + 1);
            return Ok(parents.into_iter().map(|parent| frame.range.low + parent as i64).collect());
        }
        let distribution = self.distribution(id);
        let takes_terrain = frame.is_grid && !frame.rules.distinct && self.tries < TRIES_WITH_TERRAIN;
        let mut cells = match self.theme() {
            Theme::Cells(terrain) if takes_terrain => cells::grid(self.rng, terrain, &distribution, frame),
            _ => {
                let mut cells = distribution.list(self.rng, frame);
                cells::place_counted(self.rng, frame, &mut cells, &[]);
                cells
            }
        };
        if frame.field.domain.words().is_some() && frame.quotas.is_empty() {
            cells.iter_mut().for_each(|cell| *cell = distribution.respelled(frame.field, frame.range, *cell));
        }
        if frame.field.numeral().is_some_and(Numeral::may_be_negative) {
            cells[0] = if self.rng.one_in(2) { Numeral::MINUS } else { cells[0].min(9) };
        }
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
        let skeleton = self.skeleton();
        let edges = edges::edges(self.rng, skeleton, graph.rules, vertices, count);
        self.set_edges(graph, vertices, edges);
    }

    fn edges_ahead(&self) -> Option<&[[usize; 2]]> {
        Some(&self.edges)
    }

    fn line(&mut self) {
        self.work += 1;
        self.tries = 0;
        self.first_end_of_line = self.next_end;
    }

    fn wasted(&mut self, steps: usize) {
        self.work += steps;
    }

    fn retry(&mut self, tries: usize) -> bool {
        self.tries = tries;
        self.next_end = self.first_end_of_line;
        tries < LINE_TRIES && self.work <= MAX_WORK
    }
}
