//! What is done in one way on Linux, and in a portable way elsewhere.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use super::portable::Portable;
use crate::os::process::Lifetime;
use crate::os::process::dialogue::Sight;
use crate::os::process::watch::Gauge;

/// A helper inherits the harness's variables and its kernel, and so makes the same choice.
pub(super) static BACK_END: LazyLock<&dyn BackEnd> = LazyLock::new(|| {
    #[cfg(target_os = "linux")]
    {
        let is_declined = std::env::var_os("BANRYE_BACK_END").is_some_and(|name| name == "portable");
        if !is_declined && super::linux::is_available() {
            return &super::linux::Linux;
        }
    }
    &Portable
});

pub(super) type Look = Box<dyn FnMut() -> Sight>;

pub(super) trait BackEnd: Sync {
    /// A file without a name.
    fn stream_file(&self, scratch: &Path) -> io::Result<File>;

    fn own_executable(&self) -> io::Result<PathBuf>;

    /// For the helper. It drops the command, whose pipes must be the program's alone.
    fn start(&self, command: Command, lifetime: Lifetime) -> io::Result<Box<dyn Family>>;

    /// For the harness: looks at the program below a helper, whose standard streams are these pipes.
    fn sight(&self, helper: i32, pipes: PipeInodes) -> io::Result<Look>;

    /// How many processes the kernel has ended for lack of memory since it started.
    fn out_of_memory_kills(&self) -> Option<u64> {
        None
    }

    fn tracer(&self) -> Option<&dyn Tracer> {
        None
    }
}

/// A started program with all that it starts in turn. Dropping it ends them.
pub(super) trait Family: Gauge {
    fn first_pid(&self) -> i32;
}

/// Finds where a program's bad memory access was.
pub(super) trait Tracer {
    /// Makes a command's main thread pause before each signal, until `resume`.
    fn trace(&self, command: &mut Command);

    /// Lets a paused process go on, and get its signal.
    fn resume(&self, pid: i32, signal: i32);

    /// How far below the top of its stack a process that is paused at a SIGSEGV has reached. 0 if above it.
    fn fault_depth_bytes(&self, pid: i32) -> Option<u64>;
}

/// Of the pipes that are a program's standard streams.
#[derive(Clone, Copy)]
#[cfg_attr(not(target_os = "linux"), expect(dead_code))]
pub(super) struct PipeInodes {
    pub(super) input: u64,
    pub(super) output: u64,
}
