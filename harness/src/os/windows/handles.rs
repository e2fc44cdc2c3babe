//! Handles, and the wait for any of several.

use std::ffi::OsStr;
use std::io;
use std::os::windows::ffi::OsStrExt;
use std::os::windows::io::{AsHandle, AsRawHandle, BorrowedHandle, FromRawHandle, OwnedHandle};
use std::ptr::null;
use std::time::Duration;

use windows_sys::Win32::Foundation::{HANDLE, INVALID_HANDLE_VALUE, WAIT_FAILED, WAIT_OBJECT_0};
use windows_sys::Win32::System::Threading::{
    CreateEventW, INFINITE, ResetEvent, SetEvent, WaitForMultipleObjects, WaitForSingleObject,
};

use crate::os::process::Ready;

/// A flag or a process.
pub(in crate::os) type Event<'a> = BorrowedHandle<'a>;

/// For a call that gives 0 when it fails.
pub(super) fn checked(result: i32) -> io::Result<()> {
    if result == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

/// # Safety
///
/// `handle` must be what a call that makes a new handle has just returned.
pub(super) unsafe fn owned(handle: HANDLE) -> io::Result<OwnedHandle> {
    if handle.is_null() || handle == INVALID_HANDLE_VALUE {
        return Err(io::Error::last_os_error());
    }
    // SAFETY: it is open, and nothing else owns it.
    Ok(unsafe { OwnedHandle::from_raw_handle(handle) })
}

/// In UTF-16, with a zero at the end.
pub(super) fn wide(text: impl AsRef<OsStr>) -> Vec<u16> {
    text.as_ref().encode_wide().chain([0]).collect()
}

pub(super) fn has_come(event: Event) -> bool {
    // SAFETY: the handle is borrowed, and so open.
    unsafe { WaitForSingleObject(event.as_raw_handle(), 0) == WAIT_OBJECT_0 }
}

/// Returns when any of the events has come, or the time is up.
pub(in crate::os) fn wait(events: &mut [Event], timeout: Duration) -> io::Result<Ready> {
    let handles: Vec<HANDLE> = events.iter().map(AsRawHandle::as_raw_handle).collect();
    let millis = timeout.as_micros().div_ceil(1000).min(u128::from(INFINITE - 1)) as u32;
    // SAFETY: the handles are borrowed, and the count is the list's.
    if unsafe { WaitForMultipleObjects(handles.len() as u32, handles.as_ptr(), 0, millis) } == WAIT_FAILED {
        return Err(io::Error::last_os_error());
    }
    Ok(events.iter().map(|&event| has_come(event)).collect())
}

/// An event that stays raised until it is lowered.
pub(super) struct Flag(OwnedHandle);

impl Flag {
    pub(super) fn new() -> io::Result<Self> {
        const RESET_BY_HAND: i32 = 1;
        // SAFETY: null asks for the default rights and for no name.
        unsafe { owned(CreateEventW(null(), RESET_BY_HAND, 0, null())) }.map(Self)
    }

    pub(super) fn set(&self, is_raised: bool) {
        let change = if is_raised { SetEvent } else { ResetEvent };
        // SAFETY: the handle is an open event's, on which neither call fails.
        unsafe { change(self.0.as_raw_handle()) };
    }

    pub(super) fn raising(&self) -> Event<'_> {
        self.0.as_handle()
    }
}
