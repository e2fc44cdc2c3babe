//! Turns an `input.fmt` description into a generator, a validator and a shrinker.
//!
//! `parse` builds the `model`, and `walk` follows it. The values come from `read`, `draw` or `shrink`.
//! On its way the walk builds the `rules` that luck would not meet.

mod between;
mod domain;
mod draw;
mod drawings;
mod edit;
mod expr;
mod graphs;
mod listing;
mod lists;
mod model;
mod parse;
mod parsed;
mod print;
mod read;
mod recent;
mod repeated;
mod rules;
mod scan;
mod shrink;
mod spelling;
mod vary;
mod walk;

use std::sync::Arc;

use self::draw::{Aims, Shape};
use self::listing::{TINY, Tiny};
use self::model::Format;
use self::parse::ArraySums;
use self::recent::Recent;
use crate::rng::Rng;
use crate::{CaseSeed, Clues, Family, InputError, Inputs, Load, Measure, Pass, SeedError, Sizing};

const MAX_SIZE: i64 = 1_000_000_000;
/// Ends the name of a family's twin, which builds the sum of an array at once.
const BUILT: &str = "_built";

/// The inputs that the text of an `input.fmt` describes. An error's place is in that text.
///
/// ```
/// let inputs = banrye_generator::describe("n: 1..2e5\na[n]: 1..1e9 sorted")?;
/// assert!(inputs.check(b"3\n1 5 5\n").is_ok());
/// assert!(inputs.check(b"3\n5 1 5\n").is_err());
/// # Ok::<(), banrye_generator::InputError>(())
/// ```
pub fn describe(source: &str) -> Result<Box<dyn Inputs>, InputError> {
    let format = Arc::new(parse::parse(source, ArraySums::Built)?);
    let unbuilt =
        format.has_only_array_sums().then(|| parse::parse(source, ArraySums::Checked).map(Arc::new));
    let unbuilt = unbuilt.transpose()?;
    let released = unbuilt.as_ref().unwrap_or(&format);
    let (shapes, max_size) = (draw::shapes(released), released.greatest_size().min(MAX_SIZE) as u32);
    let aims = Aims::new(released, Clues::default());
    let (recent, tiny) = (Arc::new(Recent::new(&format)), Tiny::new(released));
    Ok(Box::new(Described { format, unbuilt, shapes, aims, max_size, recent, tiny }))
}

struct Described {
    format: Arc<Format>,
    /// Released seeds meet the sum of an array by luck. They keep their bytes, since this is tried first.
    unbuilt: Option<Arc<Format>>,
    shapes: Vec<&'static Shape>,
    aims: Aims,
    max_size: u32,
    recent: Arc<Recent>,
    tiny: Tiny,
}

impl Described {
    fn draw(&self, format: &Format, seed: &CaseSeed) -> Result<(Vec<u8>, Measure), SeedError> {
        let shape = self.shapes.iter().find(|shape| shape.name == seed.family);
        let parsed = match shape {
            Some(shape) => {
                draw::generate(format, shape, seed.size, Load::of(seed.n), &mut Rng::for_seed(seed))
            }
            None => self
                .aims
                .generate(format, seed)
                .ok_or_else(|| SeedError::UnknownFamily(seed.family.clone()))?,
        };
        let parsed = parsed.map_err(|fault| SeedError::Unmet { line: fault.at.line, cause: fault.cause })?;
        let measure = parsed.measure(format);
        Ok((parsed.text, measure))
    }
}

impl Inputs for Described {
    fn families(&self) -> Vec<Family> {
        let shaped = self.shapes.iter().map(|shape| shape.family());
        let drawn: Vec<Family> = shaped.chain(self.aims.families()).collect();
        let twin = |family: &Family| Family { name: format!("{}{BUILT}", family.name), ..family.clone() };
        let twins: Vec<Family> =
            if self.unbuilt.is_some() { drawn.iter().map(twin).collect() } else { Vec::new() };
        self.tiny.family().into_iter().chain(drawn).chain(twins).collect()
    }

    fn set_clues(&mut self, clues: &Clues) {
        self.aims = Aims::new(self.unbuilt.as_ref().unwrap_or(&self.format), clues.clone());
    }

    fn keys(&self, size: u32) -> Option<crate::Keys> {
        self.aims.keys(&self.format, size)
    }

    fn sizing(&self) -> Sizing {
        Sizing::new(1, self.max_size)
    }

    fn generate(&self, seed: &CaseSeed) -> Result<Vec<u8>, SeedError> {
        self.generate_measured(seed).map(|(input, _)| input)
    }

    fn generate_measured(&self, seed: &CaseSeed) -> Result<(Vec<u8>, Measure), SeedError> {
        if !(1..=self.max_size).contains(&seed.size) {
            return Err(SeedError::Size { size: seed.size, min: 1, max: self.max_size });
        }
        if seed.family == TINY
            && let Some(input) = self.tiny.nth(seed.size, seed.n)
        {
            return Ok((input.to_vec(), self.measure(input)));
        }
        let Some(unbuilt) = &self.unbuilt else { return self.draw(&self.format, seed) };
        match seed.family.strip_suffix(BUILT) {
            Some(family) => self.draw(&self.format, &CaseSeed { family: family.to_owned(), ..seed.clone() }),
            None => self.draw(unbuilt, seed).or_else(|_| self.draw(&self.format, seed)),
        }
    }

    fn check(&self, input: &[u8]) -> Result<(), InputError> {
        let exact = self.read(input)?;
        if exact == input { Ok(()) } else { Err(InputError::inexact(input, &exact)) }
    }

    fn read(&self, pasted: &[u8]) -> Result<Vec<u8>, InputError> {
        self.recent.exact_form(pasted)
    }

    fn measure(&self, input: &[u8]) -> Measure {
        self.recent.summary(input).map_or(Measure { size: 1, cells: 0 }, |summary| summary.measure)
    }

    fn rank(&self, input: &[u8]) -> Vec<u64> {
        self.recent.summary(input).map_or_else(|| vec![u64::MAX], |summary| summary.rank.keys())
    }

    fn passes(&self, input: &[u8]) -> Vec<Pass> {
        let parsed = self.recent.values(input);
        parsed.map(|parsed| shrink::passes(&self.recent, &self.shapes, parsed)).unwrap_or_default()
    }

    fn every_smaller(&self, input: &[u8]) -> Option<Pass> {
        listing::every_simpler(&self.format, &*self.recent.values(input)?)
    }

    fn exhaustive_count(&self, size: u32) -> u64 {
        self.tiny.up_to(size).count() as u64
    }

    fn vary(&self, input: &[u8], size: u32, clues: &Clues, n: u64) -> Option<Vec<u8>> {
        let varied = vary::vary(&self.format, &*self.recent.values(input)?, size, clues, n)?;
        Some(self.recent.text_of(varied))
    }

    fn shift(&self, input: &[u8], size: u32, distance: i64, n: u64) -> Option<Vec<u8>> {
        let shifted = vary::shift(&self.format, &*self.recent.values(input)?, size, distance, n)?;
        Some(self.recent.text_of(shifted))
    }

    fn drawings(&self, input: &[u8]) -> Vec<crate::drawing::Drawing> {
        if input.len() > drawings::MOST_BYTES {
            return Vec::new();
        }
        self.recent.values(input).map(|parsed| drawings::drawings(&self.format, &parsed)).unwrap_or_default()
    }

    fn between(&self, a: &[u8], b: &[u8]) -> Option<Vec<u8>> {
        let middle = between::between(&self.format, &*self.recent.values(a)?, &*self.recent.values(b)?)?;
        Some(self.recent.text_of(middle))
    }
}
