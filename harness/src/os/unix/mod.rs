//! Linux and macOS. What POSIX has no call for is behind `BackEnd`.

mod back_end;
mod calls;
pub(super) mod files;
mod helper;
mod keeper;
#[cfg(target_os = "linux")]
mod linux;
mod orders;
mod pipes;
mod portable;
pub(super) mod signals;
pub(super) mod status;
pub(super) mod streams;
#[cfg(test)]
mod unit_tests;

pub(super) use calls::{allow_most_descriptors, hard_limits, lacks_descriptors, spawn_unlimited};
pub(crate) use helper::serve_if_asked;
pub(super) use keeper::{Keeper, Onlooker};
pub(super) use pipes::{Channel, Event, Inlet, Outlet, TheirChannel, TheirPipes, open_pipes, wait};

use super::process::Clock;

pub(crate) fn clock() -> Clock {
    Clock::Cpu
}
