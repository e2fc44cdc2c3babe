//! Starts a process that is inside its job from its first instant, which the standard library cannot do.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::io;
use std::os::windows::io::{AsRawHandle, OwnedHandle};
use std::path::Path;
use std::ptr::{null, null_mut};

use windows_sys::Win32::Foundation::{HANDLE, HANDLE_FLAG_INHERIT, SetHandleInformation};
use windows_sys::Win32::System::Console::GetConsoleCP;
use windows_sys::Win32::System::Diagnostics::Debug::{
    GetErrorMode, SEM_FAILCRITICALERRORS, SEM_NOGPFAULTERRORBOX, SEM_NOOPENFILEERRORBOX, SetErrorMode,
};
use windows_sys::Win32::System::Threading::{
    CREATE_NEW_PROCESS_GROUP, CREATE_NO_WINDOW, CREATE_UNICODE_ENVIRONMENT, CreateProcessW,
    DeleteProcThreadAttributeList, EXTENDED_STARTUPINFO_PRESENT, GetExitCodeProcess,
    InitializeProcThreadAttributeList, LPPROC_THREAD_ATTRIBUTE_LIST, PROC_THREAD_ATTRIBUTE_HANDLE_LIST,
    PROC_THREAD_ATTRIBUTE_JOB_LIST, PROCESS_INFORMATION, STARTF_USESTDHANDLES, STARTUPINFOEXW,
    UpdateProcThreadAttribute,
};

use super::command_line::CommandLine;
use super::files::name_for_programs;
use super::handles::{checked, owned, wide};
use super::job::Job;
use crate::os::process::Request;

pub(super) struct Process {
    pub(super) handle: OwnedHandle,
    pub(super) id: u32,
}

impl Process {
    /// For one that has ended.
    pub(super) fn exit_code(&self) -> io::Result<u32> {
        let mut code = 0;
        // SAFETY: the handle is open, and the pointer is to a live local.
        checked(unsafe { GetExitCodeProcess(self.handle.as_raw_handle(), &mut code) })?;
        Ok(code)
    }
}

/// Children inherit this, so that a crash or a missing DLL is an exit code and not a dialog that waits for a click.
pub(super) fn forbid_dialogs() {
    // SAFETY: both calls take and give plain flags.
    unsafe {
        SetErrorMode(GetErrorMode() | SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX | SEM_NOOPENFILEERRORBOX)
    };
}

/// The process inherits its three `streams` and nothing else.
pub(super) fn launch(
    request: &Request,
    folder: &Path,
    streams: [OwnedHandle; 3],
    job: &Job,
) -> io::Result<Process> {
    forbid_dialogs();
    let inherited = streams.each_ref().map(AsRawHandle::as_raw_handle);
    for handle in inherited {
        // SAFETY: the handle is open until this function returns.
        checked(unsafe { SetHandleInformation(handle, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT) })?;
    }
    let jobs = [job.handle()];
    let mut attributes = Attributes::new([
        (PROC_THREAD_ATTRIBUTE_HANDLE_LIST, &inherited),
        (PROC_THREAD_ATTRIBUTE_JOB_LIST, &jobs),
    ])?;
    let mut start = STARTUPINFOEXW { lpAttributeList: attributes.pointer(), ..Default::default() };
    start.StartupInfo.cb = size_of_val(&start) as u32;
    start.StartupInfo.dwFlags = STARTF_USESTDHANDLES;
    [start.StartupInfo.hStdInput, start.StartupInfo.hStdOutput, start.StartupInfo.hStdError] = inherited;

    let command = CommandLine::of(&request.words)?;
    let (executable, mut line) = (wide(command.executable), wide(command.line));
    let variables = variables(request);
    let folder = wide(request.folder.as_deref().unwrap_or(folder));
    let mut made = PROCESS_INFORMATION::default();
    // SAFETY: each text ends with a zero, the variables with two, and all outlive the call. It makes two handles.
    unsafe {
        checked(CreateProcessW(
            executable.as_ptr(),
            line.as_mut_ptr(),
            null(),
            null(),
            true.into(),
            creation_flags(),
            variables.as_ptr().cast(),
            folder.as_ptr(),
            (&raw const start).cast(),
            &mut made,
        ))?;
        drop(owned(made.hThread));
        Ok(Process { handle: owned(made.hProcess)?, id: made.dwProcessId })
    }
}

/// In a group of its own, a program does not get the user's Ctrl-C. It shares the console, since a new one is slow.
fn creation_flags() -> u32 {
    // SAFETY: the call has no arguments. It gives 0 without a console.
    let has_console = unsafe { GetConsoleCP() } != 0;
    let window = if has_console { 0 } else { CREATE_NO_WINDOW };
    EXTENDED_STARTUPINFO_PRESENT | CREATE_UNICODE_ENVIRONMENT | CREATE_NEW_PROCESS_GROUP | window
}

/// Sorted by name, in which case does not count.
fn variables(request: &Request) -> Vec<u16> {
    let entry = |name: &OsStr, value: &OsStr| -> (OsString, OsString) {
        (name.to_ascii_uppercase(), [name, OsStr::new("="), value].into_iter().collect())
    };
    let mut entries: BTreeMap<OsString, OsString> =
        std::env::vars_os().map(|(name, value)| entry(&name, &value)).collect();
    // MinGW cannot build anything in a temporary folder that its code page cannot spell.
    let temporary = name_for_programs(&std::env::temp_dir());
    entries.extend(["TMP", "TEMP"].map(|name| entry(name.as_ref(), temporary.as_os_str())));
    for name in &request.removed_env {
        entries.remove(OsStr::new(&name.to_ascii_uppercase()));
    }
    entries.extend(request.env.iter().map(|(name, value)| entry(name.as_ref(), value)));
    entries.values().flat_map(wide).chain([0, 0]).collect()
}

/// A list of attributes for a new process. It points to their values.
struct Attributes<'a> {
    /// In words, for its alignment.
    room: Vec<usize>,
    values: [(u32, &'a [HANDLE]); 2],
}

impl<'a> Attributes<'a> {
    fn new(values: [(u32, &'a [HANDLE]); 2]) -> io::Result<Self> {
        let (count, mut size) = (values.len() as u32, 0);
        // SAFETY: with a null list, the call fails and only gives the size.
        unsafe { InitializeProcThreadAttributeList(null_mut(), count, 0, &mut size) };
        let mut room = vec![0_usize; size.div_ceil(size_of::<usize>())];
        // SAFETY: the room has that size.
        checked(unsafe { InitializeProcThreadAttributeList(room.as_mut_ptr().cast(), count, 0, &mut size) })?;
        let mut list = Self { room, values };
        for (attribute, handles) in list.values {
            let (value, size) = (handles.as_ptr().cast(), size_of_val(handles));
            // SAFETY: the list is initialised, and the handles outlive it.
            checked(unsafe {
                UpdateProcThreadAttribute(
                    list.pointer(),
                    0,
                    attribute as usize,
                    value,
                    size,
                    null_mut(),
                    null(),
                )
            })?;
        }
        Ok(list)
    }

    fn pointer(&mut self) -> LPPROC_THREAD_ATTRIBUTE_LIST {
        self.room.as_mut_ptr().cast()
    }
}

impl Drop for Attributes<'_> {
    fn drop(&mut self) {
        // SAFETY: the list is initialised.
        unsafe { DeleteProcThreadAttributeList(self.pointer()) };
    }
}
