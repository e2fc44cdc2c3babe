//! Windows 10 and later. A job object owns each program, so no helper process is needed.

mod channel;
mod command_line;
pub(super) mod files;
mod gauge;
mod handles;
mod job;
mod keeper;
mod launch;
mod leftovers;
mod pipes;
pub(super) mod signals;
pub(super) mod status;
pub(super) mod streams;

use std::io;
use std::process::{Child, Command, ExitCode};

pub(super) use channel::{Channel, TheirChannel};
pub(crate) use gauge::clock;
pub(super) use handles::{Event, wait};
pub(super) use keeper::{Keeper, Onlooker};
pub(super) use pipes::{Inlet, Outlet, TheirPipes, open_pipes};

use super::process::shortage::HardLimits;

/// How many handles a process may have.
const MOST_HANDLES: u64 = 1 << 24;

/// This binary is never started as a helper.
pub(crate) fn serve_if_asked() -> Option<ExitCode> {
    None
}

pub(super) fn allow_most_descriptors() -> u64 {
    MOST_HANDLES
}

pub(super) fn lacks_descriptors(_: &io::Error) -> bool {
    false
}

/// No shell sets any here.
pub(super) fn hard_limits() -> HardLimits {
    HardLimits::default()
}

pub(super) fn spawn_unlimited(command: &mut Command) -> io::Result<Child> {
    launch::forbid_dialogs();
    command.spawn()
}
