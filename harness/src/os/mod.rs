//! Every call that depends on the operating system, and all the unsafe code of the harness.
//!
//! `unix` and `windows` offer the same items under the name `system`. The other modules build on those.
#![allow(unsafe_code)]

pub(crate) mod executable;
pub(crate) mod files;
pub(crate) mod process;
pub(crate) mod shell;
pub(crate) mod signals;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

#[cfg(unix)]
use unix as system;
#[cfg(windows)]
use windows as system;

use crate::model::line_ends;

/// The higher layers take this as data, so that what they do for each system is compiled and tested on all.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum System {
    /// Any other Unix is treated like it.
    Linux,
    MacOs,
    Windows,
}

impl System {
    pub(crate) const THIS: Self = if cfg!(windows) {
        Self::Windows
    } else if cfg!(target_os = "macos") {
        Self::MacOs
    } else {
        Self::Linux
    };

    /// A text of this system's, as Linux would have it. On Windows, programs print CRLF and git checks it out.
    pub(crate) fn plain_text(self, bytes: Vec<u8>) -> Vec<u8> {
        if self == Self::Windows { line_ends::to_lf(bytes) } else { bytes }
    }
}
