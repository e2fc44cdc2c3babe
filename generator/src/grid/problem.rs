//! The [`Inputs`] of any built-in grid problem, from its [`Rules`].

use std::sync::{Arc, OnceLock};

use super::board::{Board, Frame, Rules, Shape, split_header};
use super::enumerate::Enumeration;
use super::{SYMMETRIES, between, read, shrink, vary};
use crate::rng::Rng;
use crate::{CaseSeed, Clues, Family, InputError, Inputs, Kind, Load, Measure, Pass, SeedError, Sizing};

const TINY: &str = "tiny";
const UNIFORM: &str = "uniform";
/// The shorter side of a thin grid, which is cheap to run however long it is.
const MAX_THIN_SIDE: usize = 9;

pub(crate) struct GridInputs {
    rules: &'static Rules,
    enumeration: OnceLock<Arc<Enumeration>>,
}

impl GridInputs {
    pub(crate) fn new(rules: &'static Rules) -> Self {
        Self { rules, enumeration: OnceLock::new() }
    }

    fn enumeration(&self) -> &Arc<Enumeration> {
        self.enumeration.get_or_init(|| Arc::new(Enumeration::new(self.rules)))
    }

    fn uniform(&self, rng: &mut Rng, size: usize) -> Board {
        let min = *self.rules.sides.start();
        loop {
            let (rows, cols) = (rng.between(min, size), rng.between(min, size));
            if rows * cols > 1 {
                return (self.rules.uniform)(rng, Frame { rows, cols, load: Load::Free });
            }
        }
    }

    /// The shape is drawn along or across the longer side, and then turned any way.
    fn shaped(&self, rng: &mut Rng, shape: &Shape, size: usize, load: Load) -> Board {
        let min = *self.rules.sides.start();
        let short = match load {
            Load::Heavy => size,
            Load::Light if rng.one_in(self.rules.light_is_thin_one_in) => {
                rng.skewed(min, size.min(MAX_THIN_SIDE))
            }
            _ if rng.one_in(4) => (size - rng.below(2)).max(min),
            _ => rng.between(min, size),
        };
        let short = if short > shape.width { rng.between(min, shape.width) } else { short };
        let (rows, cols) = if rng.one_in(2) { (short, size) } else { (size, short) };
        let Board { grid, numbers } = (shape.draw)(rng, Frame { rows, cols, load });
        Board { grid: grid.turned(rng.below(SYMMETRIES)), numbers }
    }
}

impl Inputs for GridInputs {
    fn families(&self) -> Vec<Family> {
        let (noun, cells) = (self.rules.noun, self.rules.tiny_cells);
        let mut families = vec![
            Family::new(TINY, &format!("every {noun} of up to {cells} cells, in order"), Kind::Exhaustive),
            Family::new(UNIFORM, "sides drawn evenly, independent cells", Kind::Uniform),
        ];
        families
            .extend(self.rules.shapes.iter().map(|shape| Family::new(shape.name, shape.about, Kind::Shaped)));
        families
    }

    fn sizing(&self) -> Sizing {
        Sizing { min: 2, max: *self.rules.sides.end() as u32, light_is_cheap: true }
    }

    fn generate(&self, seed: &CaseSeed) -> Result<Vec<u8>, SeedError> {
        let Sizing { min, max, .. } = self.sizing();
        let out_of_range = || SeedError::Size { size: seed.size, min, max };
        if !(min..=max).contains(&seed.size) {
            return Err(out_of_range());
        }
        let size = seed.size as usize;
        let board = match seed.family.as_str() {
            TINY => {
                let all = self.enumeration();
                all.nth(size, seed.n % all.count(size)).ok_or_else(out_of_range)?
            }
            UNIFORM => self.uniform(&mut Rng::for_seed(seed), size),
            name => {
                let shape = self.rules.shapes.iter().find(|shape| shape.name == name);
                let shape = shape.ok_or_else(|| SeedError::UnknownFamily(name.to_owned()))?;
                self.shaped(&mut Rng::for_seed(seed), shape, size, Load::of(seed.n))
            }
        };
        Ok(self.rules.print(&board))
    }

    fn check(&self, input: &[u8]) -> Result<(), InputError> {
        match self.rules.parse(input) {
            Some(_) => Ok(()),
            None => Err(InputError::inexact(input, &self.read(input)?)),
        }
    }

    fn read(&self, pasted: &[u8]) -> Result<Vec<u8>, InputError> {
        match self.rules.parse(pasted) {
            Some(_) => Ok(pasted.to_vec()),
            None => read::read(self.rules, pasted).map(|board| self.rules.print(&board)),
        }
    }

    fn measure(&self, input: &[u8]) -> Measure {
        let sides = split_header(input).and_then(|(mut header, _)| header.next()?.zip(header.next()?));
        let (rows, cols) = sides.unwrap_or_default();
        Measure { size: rows.max(cols) as u32, cells: (rows * cols) as u64 }
    }

    fn rank(&self, input: &[u8]) -> Vec<u64> {
        let Some(Board { grid, numbers }) = self.rules.parse(input) else { return vec![u64::MAX] };
        let (marks, blocked) = (grid.count(self.rules.mark), grid.count(self.rules.blocked));
        [grid.cells.len(), numbers.iter().sum(), marks, blocked, grid.rows].map(|key| key as u64).to_vec()
    }

    fn passes(&self, input: &[u8]) -> Vec<Pass> {
        let board = self.rules.parse(input);
        board.map(|board| shrink::passes(self.rules, board, self.enumeration())).unwrap_or_default()
    }

    fn every_smaller(&self, input: &[u8]) -> Option<Pass> {
        let cells = self.measure(input).cells as usize;
        let listed = cells <= self.rules.tiny_cells + 1;
        listed
            .then(|| shrink::smallest(self.rules, self.enumeration(), self.enumeration().count_below(cells)))
    }

    fn exhaustive_count(&self, size: u32) -> u64 {
        self.enumeration().count(size as usize)
    }

    fn vary(&self, input: &[u8], size: u32, clues: &Clues, n: u64) -> Option<Vec<u8>> {
        let varied = vary::vary(self.rules, &self.rules.parse(input)?, size as usize, clues, n)?;
        Some(self.rules.print(&varied))
    }

    fn between(&self, a: &[u8], b: &[u8]) -> Option<Vec<u8>> {
        let middle = between::between(self.rules, &self.rules.parse(a)?, &self.rules.parse(b)?)?;
        Some(self.rules.print(&middle))
    }
}
