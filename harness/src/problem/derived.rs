//! Cases that nobody wrote a generator for. Only the problem's validators vouch for them.

use generator::{CaseSeed, Family, Sizing};

use crate::model::error::Result;
use crate::run::Worker;

/// A way to guess at inputs. The problem's validators judge each guess.
pub(crate) trait Derived: Send + Sync {
    /// No other source of the problem may have a family of the same name.
    fn families(&self) -> Vec<Family>;

    /// The range of a seed's SIZE. No count in a seed's input is above that.
    fn sizing(&self) -> Sizing;

    /// How many guesses a seed gets, before it is skipped.
    fn attempts(&self) -> u32;

    /// The same bytes for the same seed and attempt, every time. Nothing, if this attempt has no guess.
    fn propose(&self, worker: &mut Worker, seed: &CaseSeed, attempt: u32) -> Result<Option<Vec<u8>>>;

    /// Changes whenever a seed would give another input. It is the same on every machine.
    fn identity(&self) -> String;
}
