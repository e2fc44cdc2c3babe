//! Turns an `input.fmt` description into a generator, a validator and a shrinker.
//!
//! `parse` builds the `model`, and `walk` follows it. The values come from `read`, `draw` or `shrink`.

mod between;
mod draw;
mod edit;
mod expr;
mod graphs;
mod lists;
mod model;
mod parse;
mod parsed;
mod print;
mod read;
mod shrink;
mod vary;
mod walk;

use std::sync::Arc;

use self::draw::{Aims, Shape};
use self::model::Format;
use crate::rng::Rng;
use crate::{CaseSeed, Clues, Family, InputError, Inputs, Load, Measure, Pass, SeedError, Sizing};

const MAX_SIZE: i64 = 1_000_000_000;

/// The inputs that the text of an `input.fmt` describes. An error's place is in that text.
///
/// ```
/// let inputs = banrye_generator::describe("n: 1..2e5\na[n]: 1..1e9 sorted")?;
/// assert!(inputs.check(b"3\n1 5 5\n").is_ok());
/// assert!(inputs.check(b"3\n5 1 5\n").is_err());
/// # Ok::<(), banrye_generator::InputError>(())
/// ```
pub fn describe(source: &str) -> Result<Box<dyn Inputs>, InputError> {
    let format = parse::parse(source)?;
    let (shapes, max_size) = (draw::shapes(&format), format.greatest_size().min(MAX_SIZE) as u32);
    let aims = Aims::new(&format, Clues::default());
    Ok(Box::new(Described { format: Arc::new(format), shapes, aims, max_size }))
}

struct Described {
    format: Arc<Format>,
    shapes: Vec<&'static Shape>,
    aims: Aims,
    max_size: u32,
}

impl Inputs for Described {
    fn families(&self) -> Vec<Family> {
        self.shapes.iter().map(|shape| shape.family()).chain(self.aims.families()).collect()
    }

    fn set_clues(&mut self, clues: &Clues) {
        self.aims = Aims::new(&self.format, clues.clone());
    }

    fn keys(&self, size: u32) -> Option<crate::Keys> {
        self.aims.keys(&self.format, size)
    }

    fn sizing(&self) -> Sizing {
        Sizing::new(1, self.max_size)
    }

    fn generate(&self, seed: &CaseSeed) -> Result<Vec<u8>, SeedError> {
        let shape = self.shapes.iter().find(|shape| shape.name == seed.family);
        if !(1..=self.max_size).contains(&seed.size) {
            return Err(SeedError::Size { size: seed.size, min: 1, max: self.max_size });
        }
        let parsed = match shape {
            Some(shape) => {
                draw::generate(&self.format, shape, seed.size, Load::of(seed.n), &mut Rng::for_seed(seed))
            }
            None => self
                .aims
                .generate(&self.format, seed)
                .ok_or_else(|| SeedError::UnknownFamily(seed.family.clone()))?,
        };
        parsed
            .map(|parsed| parsed.text)
            .map_err(|fault| SeedError::Unmet { line: fault.at.line, cause: fault.cause })
    }

    fn check(&self, input: &[u8]) -> Result<(), InputError> {
        let exact = self.read(input)?;
        if exact == input { Ok(()) } else { Err(InputError::inexact(input, &exact)) }
    }

    fn read(&self, pasted: &[u8]) -> Result<Vec<u8>, InputError> {
        read::read(&self.format, pasted).map(|parsed| parsed.text)
    }

    fn measure(&self, input: &[u8]) -> Measure {
        read::read(&self.format, input).unwrap_or_default().measure(&self.format)
    }

    fn rank(&self, input: &[u8]) -> Vec<u64> {
        read::read(&self.format, input).map_or_else(|_| vec![u64::MAX], |parsed| parsed.rank(&self.format))
    }

    fn passes(&self, input: &[u8]) -> Vec<Pass> {
        let parsed = read::read(&self.format, input);
        parsed.map(|parsed| shrink::passes(&self.format, &self.shapes, parsed)).unwrap_or_default()
    }

    fn vary(&self, input: &[u8], size: u32, clues: &Clues, n: u64) -> Option<Vec<u8>> {
        let parsed = read::read(&self.format, input).ok()?;
        vary::vary(&self.format, &parsed, size, clues, n).map(|varied| varied.text)
    }

    fn between(&self, a: &[u8], b: &[u8]) -> Option<Vec<u8>> {
        let (a, b) = (read::read(&self.format, a).ok()?, read::read(&self.format, b).ok()?);
        between::between(&self.format, &a, &b).map(|middle| middle.text)
    }
}
