//! What cases cost, and how a search shares its time by that.

mod extent;
mod forecast;
mod shares;

pub(super) use extent::Extent;
pub(super) use forecast::Forecast;
pub(super) use shares::{Account, Lane, Shares, Slot};
