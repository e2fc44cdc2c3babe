//! The status codes that end programs. A crash's exit code is its exception's.

use windows_sys::Win32::Foundation as codes;

use crate::os::process::{End, Signal};

pub(in crate::os) const EXIT_CODE_BITS: u64 = 0xffff_ffff;
pub(in crate::os) const BAD_MEMORY_ACCESS: i32 = codes::STATUS_ACCESS_VIOLATION;
/// An overflow that leaves no room to report it is the second.
pub(in crate::os) const OF_A_FULL_STACK: &[i32] = &[codes::STATUS_STACK_OVERFLOW, BAD_MEMORY_ACCESS];
pub(in crate::os) const STACK_OVERFLOW: Option<i32> = Some(codes::STATUS_STACK_OVERFLOW);
pub(in crate::os) const KILLED: Option<i32> = None;
pub(in crate::os) const FILE_TOO_LARGE: Option<i32> = None;

/// The upper half of an error of the system itself. A program's own `return -1` has another.
const SYSTEM_ERROR: u32 = 0xc000;

macro_rules! named {
    ($($name:ident),* $(,)?) => { &[$((codes::$name, stringify!($name))),*] };
}

const CRASHES: &[(i32, &str)] = named![
    STATUS_ACCESS_VIOLATION,
    STATUS_STACK_OVERFLOW,
    STATUS_INTEGER_DIVIDE_BY_ZERO,
    STATUS_INTEGER_OVERFLOW,
    STATUS_ILLEGAL_INSTRUCTION,
    STATUS_PRIVILEGED_INSTRUCTION,
    STATUS_BREAKPOINT,
    STATUS_HEAP_CORRUPTION,
    STATUS_STACK_BUFFER_OVERRUN,
    STATUS_INVALID_CRUNTIME_PARAMETER,
    STATUS_ARRAY_BOUNDS_EXCEEDED,
    STATUS_DATATYPE_MISALIGNMENT,
    STATUS_GUARD_PAGE_VIOLATION,
    STATUS_IN_PAGE_ERROR,
    STATUS_FLOAT_DIVIDE_BY_ZERO,
    STATUS_FLOAT_INVALID_OPERATION,
    STATUS_FLOAT_OVERFLOW,
    STATUS_BAD_STACK,
    STATUS_NO_MEMORY,
    STATUS_FATAL_APP_EXIT,
];

const MISSING_LIBRARY: &str = "a DLL that it needs is missing, or is not the right one. Put its compiler's folder first on PATH, link it \
     with -static, or name its source";
/// These say nothing of the program's code.
const OF_THE_MACHINE: &[(i32, &str)] = &[
    (codes::STATUS_DLL_NOT_FOUND, MISSING_LIBRARY),
    (codes::STATUS_ENTRYPOINT_NOT_FOUND, MISSING_LIBRARY),
    (codes::STATUS_ORDINAL_NOT_FOUND, MISSING_LIBRARY),
    (codes::STATUS_INVALID_IMAGE_FORMAT, MISSING_LIBRARY),
    (codes::STATUS_DLL_INIT_FAILED, "Windows could not set it up. Close some programs, or pass fewer --jobs"),
    (codes::STATUS_COMMITMENT_LIMIT, "the system ran out of memory. Free some, or pass fewer --jobs"),
    (codes::STATUS_CONTROL_C_EXIT, "it was stopped from the console"),
];

fn entry(table: &[(i32, &'static str)], code: i32) -> Option<&'static str> {
    table.iter().find(|&&(known, _)| known == code).map(|&(_, text)| text)
}

pub(super) fn end_of(exit_code: u32) -> End {
    let code = exit_code as i32;
    let is_crash = exit_code >> 16 == SYSTEM_ERROR || entry(CRASHES, code).is_some();
    if is_crash { End::Signalled(Signal(code)) } else { End::Exited(code) }
}

pub(super) fn why_it_is_no_verdict(exit_code: u32) -> Option<String> {
    entry(OF_THE_MACHINE, exit_code as i32).map(|cause| format!("{cause} ({})", name(exit_code as i32)))
}

pub(in crate::os) fn name(code: i32) -> String {
    entry(CRASHES, code).map_or_else(|| format!("status {code:#010X}"), str::to_owned)
}
