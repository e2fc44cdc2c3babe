//! Inputs for banrye: read, check, generate, enumerate, and propose smaller ones.
//!
//! Nothing here solves a problem or runs a program. Everything is a pure function of its arguments.
//!
//! ```
//! use banrye_generator::{CaseSeed, swans};
//!
//! let seed: CaseSeed = "maze-40-8121".parse()?;
//! let lake = swans().generate(&seed)?;
//! assert_eq!(swans().measure(&lake).size, 40);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
#![forbid(unsafe_code)]

mod changes;
mod clues;
mod components;
mod cuts;
mod draft;
#[doc(hidden)]
pub mod drawing;
mod format;
mod garden;
mod grid;
mod inputs;
mod number_set;
mod patterns;
mod rng;
mod seed;
mod shrinking;
mod swans;
mod text;

pub use changes::Changes;
pub use clues::Clues;
pub use cuts::cuts;
#[doc(hidden)]
pub use draft::{DraftError, draft, is_statement};
pub use format::describe;
pub use garden::garden;
pub use inputs::{Attack, Effort, Family, InputError, Inputs, Kind, Measure, Pass, Sizing};
#[doc(hidden)]
pub use patterns::{Edge, GraphSpec, HashTable, Keys, PartSeed, Pattern};
pub use seed::{CaseSeed, Load, SeedError};
pub use swans::swans;
pub use text::decode;
