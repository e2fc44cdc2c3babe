//! The signals that the harness itself handles.

use std::io;
use std::sync::Arc;

use crate::os::signals::INTERRUPTED;

/// From now on, SIGINT, SIGTERM and SIGHUP ask for an orderly stop.
pub(crate) fn catch_interrupts() {
    // Under `nohup` a hang-up must go on being ignored.
    let hang_up = (!is_ignored(libc::SIGHUP)).then_some(libc::SIGHUP);
    for signal in [libc::SIGINT, libc::SIGTERM].into_iter().chain(hang_up) {
        // Without the handler the signal ends the process, and the helpers still clean up.
        let _ = signal_hook::flag::register(signal, Arc::clone(&INTERRUPTED));
    }
    // A limit on file size must be a failed write that can be reported, not a silent death.
    let _ = signal_hook::flag::register(libc::SIGXFSZ, Arc::default());
}

fn is_ignored(signal: i32) -> bool {
    // SAFETY: `sigaction` is plain data, for which zero is a value, and a null action only asks.
    unsafe {
        let mut current: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut current) == 0 && current.sa_sigaction == libc::SIG_IGN
    }
}

/// Calls `last_words` on the thread that aborts. It must not allocate or wait for a lock.
pub(crate) fn on_abort(last_words: fn()) {
    // SAFETY: the caller keeps `last_words` fit for a signal handler. Without it the abort is just quieter.
    let _ = unsafe { signal_hook::low_level::register(libc::SIGABRT, last_words) };
}

pub(in crate::os) fn write_last_words(bytes: &[u8]) -> io::Result<()> {
    Ok(rustix::io::write(io::stderr(), bytes).map(drop)?)
}
