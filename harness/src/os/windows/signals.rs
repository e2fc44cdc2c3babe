//! The console's requests to stop.

use std::io::{self, Write};
use std::sync::atomic::Ordering;
use std::time::Duration;

use windows_sys::Win32::System::Console::{CTRL_CLOSE_EVENT, SetConsoleCtrlHandler};

use crate::os::signals::INTERRUPTED;

/// Once its window is closed, Windows ends a process when the handler returns, or after this long.
const TIME_TO_CLOSE: Duration = Duration::from_secs(5);

/// From now on, Ctrl-C, Ctrl-Break and closing the window ask for an orderly stop.
pub(crate) fn catch_interrupts() {
    // SAFETY: the handler is a plain function. Without it the event ends the process, and its jobs with it.
    unsafe { SetConsoleCtrlHandler(Some(on_event), true.into()) };
}

/// Windows calls it on a new thread.
extern "system" fn on_event(event: u32) -> i32 {
    INTERRUPTED.store(true, Ordering::Relaxed);
    if event == CTRL_CLOSE_EVENT {
        std::thread::sleep(TIME_TO_CLOSE);
    }
    true.into()
}

/// An abort ends the process at once here, and calls nobody.
pub(crate) fn on_abort(_: fn()) {}

pub(in crate::os) fn write_last_words(bytes: &[u8]) -> io::Result<()> {
    io::stderr().write_all(bytes)
}
