//! A job object: a program with all that it starts. The system ends them when banrye's handle closes, however that is.

use std::io;
use std::os::windows::io::{AsHandle, AsRawHandle, OwnedHandle};
use std::ptr::{null, null_mut};
use std::time::Duration;

use windows_sys::Win32::Foundation::HANDLE;
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION,
    JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE, JOBOBJECT_BASIC_ACCOUNTING_INFORMATION,
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION, JOBOBJECTINFOCLASS, JobObjectBasicAccountingInformation,
    JobObjectBasicProcessIdList, JobObjectExtendedLimitInformation, QueryInformationJobObject,
    SetInformationJobObject, TerminateJobObject,
};
use windows_sys::Win32::System::Threading::{GetCurrentProcess, OpenProcess, PROCESS_SYNCHRONIZE};

use super::handles::{checked, owned, wait};

/// The memory of any further processes is not counted. Their time is.
const MOST_LISTED: usize = 256;
/// A process that holds gigabytes needs some time to give them back.
const ENDING_PATIENCE: Duration = Duration::from_secs(10);
/// What the processes of an ended job exit with.
const ENDED_CODE: u32 = 1;

pub(super) struct Job(OwnedHandle);

/// `JOBOBJECT_BASIC_PROCESS_ID_LIST`, with room.
#[repr(C)]
struct ProcessList {
    assigned: u32,
    listed: u32,
    ids: [usize; MOST_LISTED],
}

/// Windows counts time in these.
pub(super) fn hundreds_of_nanoseconds(count: u64) -> Duration {
    Duration::from_micros(count / 10)
}

impl Job {
    /// A crash in it opens no dialog.
    pub(super) fn for_a_program() -> io::Result<Self> {
        let job = Self::without_limits()?;
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        limits.BasicLimitInformation.LimitFlags =
            JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
        let (class, size) = (JobObjectExtendedLimitInformation, size_of_val(&limits) as u32);
        // SAFETY: the structure is the class's own, and the size is the structure's.
        checked(unsafe { SetInformationJobObject(job.handle(), class, (&raw const limits).cast(), size) })?;
        Ok(job)
    }

    /// It only counts.
    pub(super) fn around_this_process() -> io::Result<Self> {
        let job = Self::without_limits()?;
        // SAFETY: both handles are open.
        checked(unsafe { AssignProcessToJobObject(job.handle(), GetCurrentProcess()) })?;
        Ok(job)
    }

    fn without_limits() -> io::Result<Self> {
        // SAFETY: null asks for a handle that no child inherits, and for no name.
        unsafe { owned(CreateJobObjectW(null(), null())) }.map(Self)
    }

    pub(super) fn handle(&self) -> HANDLE {
        self.0.as_raw_handle()
    }

    /// A query that fails leaves `answer` as it is, or fills what fits.
    ///
    /// # Safety
    ///
    /// `T` must be the structure of `class`.
    unsafe fn query<T>(&self, class: JOBOBJECTINFOCLASS, mut answer: T) -> T {
        let size = size_of::<T>() as u32;
        // SAFETY: the pointer is to a live local of that size.
        unsafe {
            QueryInformationJobObject(self.handle(), class, (&raw mut answer).cast(), size, null_mut())
        };
        answer
    }

    /// Of all its processes, the ended ones too.
    pub(super) fn cpu(&self) -> Duration {
        let zeros = JOBOBJECT_BASIC_ACCOUNTING_INFORMATION::default();
        // SAFETY: it is the class's structure.
        let accounts = unsafe { self.query(JobObjectBasicAccountingInformation, zeros) };
        hundreds_of_nanoseconds((accounts.TotalUserTime + accounts.TotalKernelTime) as u64)
    }

    pub(super) fn process_ids(&self) -> Vec<u32> {
        let empty = ProcessList { assigned: 0, listed: 0, ids: [0; MOST_LISTED] };
        // SAFETY: it is laid out as the class's structure.
        let list = unsafe { self.query(JobObjectBasicProcessIdList, empty) };
        list.ids.iter().take(list.listed as usize).map(|&id| id as u32).collect()
    }

    /// Returns once its processes are gone, so that none writes to a stream or holds a file any more.
    pub(super) fn end(&self) {
        // SAFETY: the handle is open, with every right.
        unsafe { TerminateJobObject(self.handle(), ENDED_CODE) };
        // The job's count of active processes would include an ended one for as long as anybody has it open.
        for id in self.process_ids() {
            // SAFETY: the call takes plain integers, and makes a new handle.
            if let Ok(process) = unsafe { owned(OpenProcess(PROCESS_SYNCHRONIZE, 0, id)) } {
                // It cannot fail on an open handle.
                let _ = wait(&mut [process.as_handle()], ENDING_PATIENCE);
            }
        }
    }
}
