//! Every call that depends on the operating system, and all the unsafe code of the harness.
#![allow(unsafe_code)]

pub(crate) mod files;
mod linux;
mod posix;
pub(crate) mod process;
pub(crate) mod signals;
