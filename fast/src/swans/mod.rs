//! Lake of swans: the first day on which melting ice lets two swans meet.

mod bisect;
mod flood;
mod grid;
mod meeting;
mod puddles;
mod search;
mod sweep;
#[cfg(test)]
mod tests;
mod text;
mod trim;
mod turns;

use crate::Error;
use crate::vector::{self, Isa, Kernel};

pub use bisect::bisect;

const MAX_SIDE: usize = 1500;

const BAD_SHAPE: Error = Error("the first line is not followed by exactly R lines of C characters");
const BAD_CELL: Error = Error("a cell is not '.', 'X' or 'L'");
const BAD_SWANS: Error = Error("a lake has exactly two swans");

/// The first day on which the swans can meet, working on 64 cells a word.
///
/// # Errors
///
/// If `input` is not the strict form of a valid lake.
pub fn fast(input: &[u8]) -> Result<u32, Error> {
    vector::run_widest(Fast(input))
}

#[derive(Clone, Copy)]
struct Fast<'a>(&'a [u8]);

impl Kernel for Fast<'_> {
    type Output = Result<u32, Error>;

    #[inline(always)]
    fn run<I: Isa>(self, isa: I) -> Self::Output {
        let text = text::Text::new(self.0)?;
        // The search is slowest where there is least water, which is just where a list of it is short.
        match puddles::first_day(isa, &text)? {
            Some(day) => Ok(day),
            None => search::first_day(isa, &text),
        }
    }
}
