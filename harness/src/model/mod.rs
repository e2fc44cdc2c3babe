//! The values that every layer shares. Nothing here reads a file, runs a program or prints.

pub(crate) mod comparison;
pub(crate) mod diagnosis;
pub(crate) mod digest;
pub(crate) mod error;
pub(crate) mod event;
pub(crate) mod excerpt;
pub(crate) mod finding;
pub(crate) mod limits;
pub(crate) mod line_ends;
pub(crate) mod mix;
pub(crate) mod naming;
pub(crate) mod role;
pub(crate) mod shard;
pub(crate) mod show;
pub(crate) mod solutions;
pub(crate) mod summary;
pub(crate) mod units;
pub(crate) mod verdict;
