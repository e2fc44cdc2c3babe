//! A random-test stress harness: it finds an input that a solution fails on, shrinks it, and keeps it.
//!
//! Most people use the `banrye` command. The library fuzzes a Rust function, from a test for instance:
//!
//! ```
//! // Takes any ice for a day's wait.
//! fn solve(input: &str) -> u32 {
//!     input.contains('X').into()
//! }
//!
//! let corpus = tempfile::tempdir()?;
//! let found = banrye::Fuzz::new("swans").cases(1000).seed(1).corpus(corpus.path()).run(solve)?;
//! let counterexample = found.expect("the fault is found");
//! assert_eq!(counterexample.input, "1 3\nLLX\n");
//! assert_eq!(counterexample.verdict, banrye::Verdict::WrongAnswer);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
#![deny(unsafe_code)]

mod api;
mod campaign;
mod cli;
mod judge;
mod load;
mod model;
mod os;
mod problem;
mod profile;
mod report;
mod run;
mod shrink;
mod store;
mod toolchain;

pub use api::{Counterexample, Fuzz};
#[doc(hidden)]
pub use cli::main;
pub use model::error::Error;
pub use model::verdict::Verdict;
