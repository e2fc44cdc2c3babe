//! Runs a compiler under limits, so that it too is gone when the harness is.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::languages::Language;
use super::template::Values;
use crate::model::error::Result;
use crate::model::limits::{Limits, MB};
use crate::os::process::{End, Request, Spawner};
use crate::os::{System, signals};
use crate::run::{Awaited, Wait};

/// Wide enough for the heaviest templates, and still an end to one that never stops.
pub(super) const COMPILER_LIMITS: Limits = Limits {
    time: Duration::from_secs(120),
    memory_bytes: 4096 * MB,
    stack_bytes: 64 * MB,
    output_bytes: 1024 * MB,
};

#[derive(Default)]
pub(super) struct Report {
    pub(super) has_failed: bool,
    pub(super) messages: String,
    /// The files that a linker listed on standard output. With any, compiling itself went well.
    pub(super) linked: Vec<PathBuf>,
}

pub(super) fn request(
    words: Vec<OsString>,
    language: &Language,
    values: &Values,
    folder: &Path,
) -> Result<Request> {
    Ok(Request {
        env: language.environment(values)?,
        removed_env: language.variables.to_remove(),
        folder: Some(folder.to_owned()),
        ..Request::new(words, COMPILER_LIMITS)
    })
}

/// On Windows, a compiler speaks in the system's code page.
fn text_of(bytes: &[u8]) -> String {
    if System::THIS == System::Windows {
        generator::decode(bytes)
    } else {
        String::from_utf8_lossy(bytes).into_owned()
    }
}

/// An empty command succeeds.
pub(super) fn run(request: Request) -> Result<Report> {
    let mut report = Report::default();
    if request.words.is_empty() {
        return Ok(report);
    }
    let _wait = Wait::begin(Awaited::Compiler);
    let mut spawner = Spawner::new()?;
    let end = spawner.run(request, signals::interrupted)?.end;
    report.has_failed = end != End::Exited(0);
    if matches!(end, End::Over(_)) {
        report.messages.push_str("the compiler exceeded its limit of 120 s or 4 GB\n");
    }
    report.messages.push_str(&text_of(&spawner.stderr()?));
    for line in text_of(&spawner.stdout(MB)?).lines() {
        if line.starts_with('/') && !line.contains(':') {
            report.linked.push(line.into());
        } else {
            report.messages.extend([line, "\n"]);
        }
    }
    Ok(report)
}
