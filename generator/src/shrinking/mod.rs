//! The parts from which every shrinker builds its passes. Nothing here knows a kind of input.
//!
//! The shrinkers are `grid::shrink` for the built-in problems, `format::shrink` for described inputs and
//! `cuts` for any other text. To add a pass to one, list its steps within a [`Budget`], and hand them to
//! [`pass_over`] with a function that turns one step into a proposal.

mod blocks;
mod budget;
mod lowering;
mod passes;
mod tiers;

pub(crate) use blocks::{Block, halving_blocks, spread_blocks};
pub(crate) use budget::Budget;
pub(crate) use lowering::{Lowering, repeated_values};
pub(crate) use passes::{pass_over, pass_over_pairs, regenerated};
pub(crate) use tiers::{Tiers, tier};
