//! Writes the script with which gdb runs a solution on one input.
//!
//! The build with sanitizers is optimised, and hides most variables. So the script builds it again without that, which
//! costs nothing until somebody wants the debugger.

use std::path::{Path, PathBuf};

use super::cache::keep_in_cache;
use super::headers::MIRROR;
use super::sanitizers::Sanitizers;
use crate::model::digest;
use crate::model::error::{Result, cannot_read};
use crate::os::{System, shell};
use crate::run::{OwnFiles, Program, SourceFacts};

/// Enough to keep apart the sessions in one cache.
const NAME_DIGITS: usize = 12;
const INPUT: &str = "input";
const SCRIPT: &str = "gdb";

/// Where the debugger is to hand over to the user.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Halt {
    AtFault,
    AtMain,
}

/// A folder in the cache. The program runs there, so that it overwrites no file of the user's.
struct Session<'a> {
    name: String,
    program: &'a Program,
    source: &'a SourceFacts,
    executable: &'a Path,
}

/// The command to paste. There is none for a program that a wrapper starts, or with a path that no line can hold.
/// Nor is there on a Mac, which has no gdb, or on Windows, which has no `sh`.
pub(crate) fn debug_command(
    program: &Program,
    files: &OwnFiles,
    input: &[u8],
    halt: Halt,
) -> Result<Option<String>> {
    let Some(session) = Session::of(program, input).filter(|_| System::THIS == System::Linux) else {
        return Ok(None);
    };
    let kept = session.keep(Path::new(INPUT), input)?;
    for name in program.files.input.iter().chain(&program.stdin_file) {
        session.keep(name, input)?;
    }
    if let Some(name) = session.name_of_copy() {
        let copy = &session.source.copy;
        session.keep(name, &std::fs::read(copy).map_err(|error| cannot_read(copy, error))?)?;
    }
    let mut lines = session.setting(kept.parent().unwrap_or(&kept));
    if lines.iter().any(|line| line.contains(['\n', '\r'])) {
        return Ok(None);
    }
    lines.push(if halt == Halt::AtFault { "run" } else { "start" }.to_owned());
    lines.push(to_own_frame(files.paths().chain(session.name_of_copy())));
    let script = session.keep(Path::new(SCRIPT), lines.join("\n").as_bytes())?;
    Ok(Some(shell::command(["gdb", "-q", "-x", &script.to_string_lossy()])))
}

impl<'a> Session<'a> {
    fn of(program: &'a Program, input: &[u8]) -> Option<Self> {
        let [executable] = &program.words[..] else { return None };
        let source = program.source.as_ref()?;
        let setting =
            format!("{executable:?} {} {} {:?}", source.name, program.limits.stack_bytes, program.files);
        let name = format!("debug-{}", &digest::of_parts([setting.as_bytes(), input])[..NAME_DIGITS]);
        Some(Self { name, program, source, executable: executable.as_ref() })
    }

    fn keep(&self, name: &Path, content: &[u8]) -> Result<PathBuf> {
        keep_in_cache(&format!("{}/{}", self.name, name.display()), content)
    }

    /// The user's own, so that `break a.cpp:12` works, unless a compiler would not know its extension.
    /// A source that is built in its place has no copy.
    fn name_of_copy(&self) -> Option<&Path> {
        let invented = Path::new(self.source.invented_name.as_ref()?);
        let own = Path::new(&self.source.name).file_name().map(Path::new);
        Some(own.filter(|own| own.extension() == invented.extension()).unwrap_or(invented))
    }

    /// If this fails, as when a header is gone, the optimised build serves.
    fn rebuild(&self) -> String {
        let original = std::path::absolute(&self.source.name).unwrap_or_default();
        let word_here = |word: &String| match self.name_of_copy() {
            Some(name) if Some(word) == self.source.invented_name.as_ref() => format!("./{}", name.display()),
            _ if word == MIRROR => original.parent().unwrap_or(&original).display().to_string(),
            _ => word.clone(),
        };
        let compile = match &self.source.build.unoptimised[..] {
            [] => "false".to_owned(),
            words => shell::command(words.iter().map(word_here)),
        };
        let copy = shell::command(["cp", &self.executable.to_string_lossy(), "."]);
        format!("test -x {} || {compile} >build.log 2>&1 || {copy}", self.output())
    }

    fn output(&self) -> String {
        shell::command(self.executable.file_name().map(|name| name.to_string_lossy()))
    }

    /// Makes each `run` like banrye's own.
    fn setting(&self, folder: &Path) -> Vec<String> {
        let quoted = |path: &Path| {
            format!("\"{}\"", path.to_string_lossy().replace('\\', "\\\\").replace('"', "\\\""))
        };
        let stack_kb = self.program.limits.stack_bytes / 1024;
        let [(address, options), _] = Sanitizers::Reporting.environment();
        // gdb stops at a signal by itself, and these faults raise none.
        let reporter = if self.source.language == "rust" { "rust_panic" } else { "__ubsan_on_report" };
        vec![
            "set pagination off".to_owned(),
            "set breakpoint pending on".to_owned(),
            format!("cd {}", folder.display()),
            format!("shell {}", self.rebuild()),
            format!("file ./{}", self.output()),
            // The optimised build was made in a folder that has been renamed since.
            format!("directory {}", quoted(self.executable.parent().unwrap_or(folder))),
            format!("set args < {INPUT}"),
            format!("set exec-wrapper sh -c 'ulimit -s {stack_kb}; exec \"$0\"'"),
            format!("set environment {address}={}:abort_on_error=1", options.display()),
            format!("break {reporter}"),
        ]
    }
}

/// A fault is seen deep in a library, and the user's variables are some frames above.
fn to_own_frame<'a>(files: impl Iterator<Item = &'a Path>) -> String {
    let names: Vec<_> = files.filter_map(Path::file_name).map(|name| name.to_string_lossy()).collect();
    // A list of strings in JSON is one in Python.
    let names = serde_json::to_string(&names).unwrap_or_default();
    format!(
        "python
def is_own(frame):
    table = frame.find_sal().symtab
    return table is not None and table.filename.split('/')[-1] in {names}
frame = gdb.newest_frame() if gdb.selected_thread() else None
while frame is not None and not is_own(frame):
    frame = frame.older()
if frame is not None and frame != gdb.selected_frame():
    frame.select()
    gdb.execute('frame')
end
"
    )
}
