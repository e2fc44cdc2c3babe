//! What `/proc` says of processes.

use std::fs;
use std::time::Duration;

use crate::os::process::watch::Sample;

/// Fields of a `stat` file, numbered as in proc(5).
const FIRST_FIELD: usize = 3;
/// User and system time, of the process and of its reaped children.
const CPU_TICK_FIELDS: [usize; 4] = [14, 15, 16, 17];
const RESIDENT_PAGES_FIELD: usize = 24;

/// The fields of a `stat` file from the third on. The second, the name, may hold anything.
fn stat_fields(path: &str) -> Option<Vec<String>> {
    let text = fs::read(path).ok()?;
    let after_name = &text[text.iter().rposition(|&byte| byte == b')')? + 1..];
    let wanted = RESIDENT_PAGES_FIELD - FIRST_FIELD + 1;
    Some(String::from_utf8_lossy(after_name).split_whitespace().take(wanted).map(str::to_owned).collect())
}

/// A live process's use so far, with that of the children that it has reaped.
pub(super) fn sample(pid: i32) -> Option<Sample> {
    let fields = stat_fields(&format!("/proc/{pid}/stat"))?;
    let field = |number: usize| -> Option<u64> { fields.get(number - FIRST_FIELD)?.parse().ok() };
    let ticks = CPU_TICK_FIELDS.into_iter().map(field).sum::<Option<u64>>()?;
    Some(Sample {
        cpu: Duration::from_millis(ticks * 1000 / rustix::param::clock_ticks_per_second()),
        resident_bytes: field(RESIDENT_PAGES_FIELD)? * rustix::param::page_size() as u64,
    })
}

/// Resident memory with each shared page divided among its users. Slow, so only for a close call.
pub(super) fn proportional_bytes(pid: i32) -> Option<u64> {
    let text = fs::read_to_string(format!("/proc/{pid}/smaps_rollup")).ok()?;
    let line = text.lines().find_map(|line| line.strip_prefix("Pss:"))?;
    Some(line.split_whitespace().next()?.parse::<u64>().ok()? * 1024)
}

pub(super) fn numbered_entries(folder: &str) -> impl Iterator<Item = i32> + use<> {
    fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .filter_map(|entry| entry.file_name().to_str()?.parse().ok())
}

/// Whether any thread is on a core or waiting for one.
pub(super) fn wants_cpu(pid: i32) -> bool {
    let is_running = |thread: i32| {
        stat_fields(&format!("/proc/{pid}/task/{thread}/stat"))
            .is_some_and(|fields| fields.first().is_some_and(|state| state == "R"))
    };
    numbered_entries(&format!("/proc/{pid}/task")).any(is_running)
}

fn children(pid: i32) -> Vec<i32> {
    if fs::exists("/proc/thread-self/children").unwrap_or(false) {
        let of_thread = |thread: i32| fs::read_to_string(format!("/proc/{pid}/task/{thread}/children")).ok();
        let lists: String = numbered_entries(&format!("/proc/{pid}/task")).filter_map(of_thread).collect();
        return lists.split_whitespace().filter_map(|child| child.parse().ok()).collect();
    }
    let parent =
        |other: i32| -> Option<i32> { stat_fields(&format!("/proc/{other}/stat"))?.get(1)?.parse().ok() };
    numbered_entries("/proc").filter(|&other| parent(other) == Some(pid)).collect()
}

/// Every process below this one.
pub(super) fn descendants() -> Vec<i32> {
    descendants_of(std::process::id() as i32)
}

pub(super) fn descendants_of(ancestor: i32) -> Vec<i32> {
    let mut found = children(ancestor);
    let mut next = 0;
    while let Some(&pid) = found.get(next) {
        found.extend(children(pid));
        next += 1;
    }
    found
}
