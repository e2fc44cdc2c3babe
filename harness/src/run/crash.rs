//! Names the cause of a crash from how a program ended and what it wrote to standard error.

use std::fmt;

use super::Outcome;
use crate::os::process::{End, Signal};

/// An exception's type is a name, and no name is this long. The bound keeps a journal small.
const MAX_NAME_CHARACTERS: usize = 80;

/// It displays as a finding's `cause`.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Crash {
    /// A runtime whose heap is capped at the memory limit ran out.
    OutOfMemory,
    /// What a runtime's own report calls it, such as an exception's type.
    Reported(String),
    Signal(Signal),
    ExitCode(i32),
}

impl fmt::Display for Crash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::OutOfMemory => f.write_str("out of memory"),
            Self::Reported(name) => f.write_str(name),
            Self::Signal(signal) => write!(f, "{signal}"),
            Self::ExitCode(code) => write!(f, "exit code {code}"),
        }
    }
}

impl Crash {
    /// Whether the program ran out of stack, or asked for more memory than there can be.
    pub(crate) fn is_exhaustion(&self) -> bool {
        const NAMES: [&str; 9] = [
            "RecursionError",
            "StackOverflowError",
            "stack overflow",
            "RangeError",
            "OverflowError",
            "NegativeArraySizeException",
            "bad_alloc",
            "bad_array_new_length",
            "length_error",
        ];
        match self {
            Self::OutOfMemory => true,
            Self::Reported(name) => NAMES.iter().any(|known| name.ends_with(known)),
            Self::Signal(signal) => signal.is_stack_overflow(),
            Self::ExitCode(_) => false,
        }
    }

    /// Whether the program went past the end of an array, as far as its runtime or the system has noticed.
    pub(crate) fn is_overrun(&self) -> bool {
        const NAMES: [&str; 3] = ["IndexError", "IndexOutOfBoundsException", "out_of_range"];
        match self {
            Self::Reported(name) => NAMES.iter().any(|known| name.ends_with(known)),
            other => *other == Self::Signal(Signal::BAD_MEMORY_ACCESS),
        }
    }
}

impl Outcome {
    /// What ended a program that failed within its limits.
    pub(crate) fn crash(&self) -> Option<Crash> {
        let unexplained = match self.end {
            End::Exited(0) | End::Over(_) => return None,
            End::Exited(code) => Crash::ExitCode(code),
            End::Signalled(signal) => Crash::Signal(signal),
        };
        let stderr = String::from_utf8_lossy(&self.stderr);
        let lines: Vec<&str> = stderr.lines().collect();
        Some(match named(&lines).map(|(_, name)| name) {
            Some(name) if name.ends_with("OutOfMemoryError") || name == "MemoryError" => Crash::OutOfMemory,
            Some(name) => Crash::Reported(name.chars().take(MAX_NAME_CHARACTERS).collect()),
            None => unexplained,
        })
    }
}

/// The lines of standard error that say most: from the start of a runtime's report, or else the last ones.
pub(crate) fn crash_report(stderr: &str, count: usize) -> String {
    let lines: Vec<&str> = stderr.trim_end().lines().collect();
    let last = lines.len().saturating_sub(count);
    let start = named(&lines).map_or(last, |(line, _)| line.min(last));
    lines[start..].iter().take(count).map(|line| format!("{line}\n")).collect()
}

/// The last line that names a failure in the words of a known runtime, and that name.
fn named<'a>(lines: &[&'a str]) -> Option<(usize, &'a str)> {
    let has_python_report = lines.iter().any(|line| line.starts_with("Traceback (most recent call last)"));
    let is_runtime_report = |index: usize| {
        let before = index.checked_sub(1).map_or("", |before| lines[before]);
        let after = lines.get(index + 1).copied().unwrap_or_default();
        has_python_report && before.starts_with("  ")
            || after.starts_with("    at ")
            || after == "Require stack:"
    };
    lines
        .iter()
        .enumerate()
        .rev()
        .find_map(|(index, line)| Some((index, name_in(line, is_runtime_report(index))?)))
}

fn name_in(line: &str, beside_a_trace: bool) -> Option<&str> {
    let after = |mark: &str| line.split_once(mark).map(|(_, rest)| rest);
    let is_name = |character: char| character.is_alphanumeric() || "._$-".contains(character);
    let first_word = |text| {
        str::split(text, |character| !is_name(character)).next().filter(|word: &&str| !word.is_empty())
    };
    if let Some(rest) = after("Exception in thread \"") {
        first_word(rest.split_once("\" ")?.1)
    } else if line.starts_with("Exception: java.lang.OutOfMemoryError")
        || line.contains("JavaScript heap out of memory")
    {
        Some("OutOfMemoryError")
    } else if let Some(rest) = after("terminate called after throwing an instance of '") {
        rest.split('\'').next()
    } else if let Some(rest) = after("uncaught exception of type ") {
        // As the library of Clang words it.
        rest.split(": ").next()
    } else if let Some(rest) = after("ERROR: AddressSanitizer: ") {
        first_word(rest)
    } else if line.starts_with("panic: ") || line.starts_with("thread '") && line.contains("panicked at") {
        Some("panic")
    } else if line.contains(": runtime error: ") {
        Some("undefined behaviour")
    } else if line.ends_with("has overflowed its stack") || line == "fatal error: stack overflow" {
        Some("stack overflow")
    } else if beside_a_trace {
        // Python and Node start the line with the exception's type.
        let word = first_word(line)?;
        let stands_alone = line.len() == word.len() || line[word.len()..].starts_with([':', ' ']);
        // A hyphen starts an entry of Node's list of the files that required a module.
        (stands_alone && !["Traceback", "During", "-"].contains(&word)).then_some(word)
    } else {
        None
    }
}
