//! The signals that end programs.

pub(in crate::os) const EXIT_CODE_BITS: u64 = 0xff;
pub(in crate::os) const BAD_MEMORY_ACCESS: i32 = libc::SIGSEGV;
/// A Mac's guard page gives either.
pub(in crate::os) const OF_A_FULL_STACK: &[i32] =
    if cfg!(target_os = "macos") { &[libc::SIGSEGV, libc::SIGBUS] } else { &[libc::SIGSEGV] };
pub(in crate::os) const STACK_OVERFLOW: Option<i32> = None;
pub(in crate::os) const KILLED: Option<i32> = Some(libc::SIGKILL);
pub(in crate::os) const FILE_TOO_LARGE: Option<i32> = Some(libc::SIGXFSZ);

pub(in crate::os) fn name(signal: i32) -> String {
    signal_hook::low_level::signal_name(signal).map_or_else(|| format!("signal {signal}"), str::to_owned)
}
