//! Edits the values of a described input, for shrinking and for varying it.
//!
//! An edit keeps counts in step with what they count. It leaves all other rules to `mend`.

mod cut;
mod grow;
mod layout;
mod mend;

pub(super) use cut::{Cut, Renumbering};
pub(super) use grow::Growth;
pub(super) use layout::{Rounds, counter, end_items, ends};
pub(super) use mend::{Mender, complete, mend};
