//! The requests to stop that the harness handles: signals, or the console's events.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

pub(crate) use super::system::signals::{catch_interrupts, on_abort};

pub(super) static INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

pub(crate) fn interrupted() -> bool {
    INTERRUPTED.load(Ordering::Relaxed)
}

/// Standard error without a lock or a buffer, as a signal handler needs it.
pub(crate) struct RawStderr;

impl std::fmt::Write for RawStderr {
    fn write_str(&mut self, text: &str) -> std::fmt::Result {
        super::system::signals::write_last_words(text.as_bytes()).map_err(|_| std::fmt::Error)
    }
}
