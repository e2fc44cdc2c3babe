//! Tests through the real binary.
//!
//! They are one program, since cargo runs test programs one after the other, and a core would idle at the end of each.

#[path = "../common/mod.rs"]
mod common;

mod aimed;
mod audit;
mod backwards;
mod blame;
#[cfg(feature = "full-tests")]
mod browser;
mod builds;
mod causes;
#[cfg(feature = "full-tests")]
mod cluster;
mod corpus;
mod described;
mod draft;
mod explain;
mod findings;
mod folders;
mod forms;
mod html;
mod interactive;
mod kattis;
mod loose;
mod machine;
mod main_job;
mod misbehaving;
mod overnight;
mod packages;
mod pasted;
mod profile;
mod reach;
mod readme;
mod reports;
mod samples;
mod slips;
mod solvers;
mod sources;
mod spared;
mod surroundings;
mod trust;
mod warm;
