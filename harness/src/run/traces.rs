//! Reads the stack traces on standard error, whether a sanitizer or a language's runtime wrote them.

use super::reports::{ADDRESS, LACK_OF_ROOM, UNDEFINED};

/// An exception's message seldom has more lines than this before its frames.
const MESSAGE_LINES: usize = 10;

/// One fault, and the calls that led to it.
#[derive(Debug, PartialEq)]
pub(crate) struct Trace<'a> {
    pub(crate) kind: TraceKind,
    pub(crate) message: String,
    /// Texts that may name a file and a line, the innermost call first.
    pub(crate) frames: Vec<&'a str>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum TraceKind {
    /// Behaviour that C and C++ leave undefined. A program may go on after it.
    Undefined,
    /// It ran out of stack or of memory, as a build with sanitizers may where the plain one does not.
    LackOfRoom,
    Fatal,
}

/// In the order in which the program met them.
pub(crate) fn traces(stderr: &str) -> Vec<Trace<'_>> {
    let lines: Vec<&str> = stderr.lines().collect();
    let at = |index: usize| {
        let (before, rest) = lines.split_at(index);
        undefined_behaviour(rest)
            .or_else(|| failed_assertion(rest[0]))
            .or_else(|| bad_access(before, rest))
            .or_else(|| panic(rest))
    };
    let mut found: Vec<Trace> = (0..lines.len()).filter_map(at).collect();
    if found.is_empty() {
        found.extend(python_exception(&lines).or_else(|| exception(&lines)));
    }
    found
}

fn fatal<'a>(message: &str, frames: Vec<&'a str>) -> Option<Trace<'a>> {
    Some(Trace { kind: TraceKind::Fatal, message: message.to_owned(), frames })
}

/// The first stack after the line that opens a sanitizer's report.
fn stack_after<'a>(lines: &[&'a str]) -> impl Iterator<Item = &'a str> {
    let is_frame = |line: &&str| line.trim_start().starts_with('#');
    let own =
        lines[1..].iter().copied().take_while(|line| !line.contains(UNDEFINED) && !line.contains(ADDRESS));
    own.skip_while(move |line| !is_frame(line)).take_while(is_frame)
}

fn undefined_behaviour<'a>(lines: &[&'a str]) -> Option<Trace<'a>> {
    // Go has these words in its panics.
    let (position, message) = lines[0].split_once(UNDEFINED).filter(|(before, _)| *before != "panic")?;
    let frames = [position].into_iter().chain(stack_after(lines)).collect();
    Some(Trace { kind: TraceKind::Undefined, message: message.to_owned(), frames })
}

fn failed_assertion(line: &str) -> Option<Trace<'_>> {
    let (position, condition) = line.strip_suffix("' failed.")?.split_once(": Assertion ")?;
    // The C library opens its quotes with a grave accent, and libstdc++ does not.
    if let Some(condition) = condition.strip_prefix('`') {
        return fatal(&format!("the assertion '{condition}' failed"), vec![position]);
    }
    let meaning = if condition.contains("empty()") {
        "the container is empty: "
    } else if condition.contains('<') && condition.contains("size()") {
        "an index is out of range: "
    } else {
        ""
    };
    fatal(&format!("{meaning}the standard library's check {condition}' failed"), vec![position])
}

fn bad_access<'a>(before: &[&str], lines: &[&'a str]) -> Option<Trace<'a>> {
    let (_, report) = lines[0].split_once(ADDRESS)?;
    let name = report.split([' ', ':']).next()?;
    let is_write = lines.iter().take(MESSAGE_LINES).any(|line| line.contains("WRITE"));
    let access = if is_write { "a write" } else { "a read" };
    let message = match name {
        "ABRT" => reason_to_abort(before),
        "stack-overflow" => {
            "stack overflow: the recursion is too deep, or a local array too large".to_owned()
        }
        "FPE" => "a division by zero, or one that overflows (SIGFPE)".to_owned(),
        "SEGV" => format!("{access} at an address that is not the program's (SIGSEGV)"),
        _ if name.ends_with("buffer-overflow") || name.ends_with("buffer-underflow") => {
            format!("{access} outside an array ({name})")
        }
        _ if name.contains("use-after") => format!("{access} of memory that was given up ({name})"),
        _ if LACK_OF_ROOM.contains(&name) => "it asks for more memory than there is".to_owned(),
        _ => name.to_owned(),
    };
    let kind = if LACK_OF_ROOM.contains(&name) { TraceKind::LackOfRoom } else { TraceKind::Fatal };
    Some(Trace { kind, message, frames: stack_after(lines).collect() })
}

/// From the last lines before the sanitizer's own.
fn reason_to_abort(before: &[&str]) -> String {
    let last = &before[before.len().saturating_sub(MESSAGE_LINES)..];
    let after = |mark: &str| last.iter().rev().find_map(|line| Some(line.split_once(mark)?.1));
    if let Some(thrown) = after("terminate called after throwing an instance of '") {
        let what = after("what():").map(|what| format!(": {}", what.trim())).unwrap_or_default();
        return format!("uncaught {}{what}", thrown.trim_end_matches('\''));
    }
    // As the library of Clang words it.
    if let Some(thrown) = after("uncaught exception of type ") {
        return format!("uncaught {thrown}");
    }
    let assertion = last.iter().rev().find_map(|line| failed_assertion(line));
    assertion.map_or_else(|| "the program aborts".to_owned(), |trace| trace.message)
}

/// Of Rust or of Go.
fn panic<'a>(lines: &[&'a str]) -> Option<Trace<'a>> {
    if let Some(message) = lines[0].strip_prefix("panic: ") {
        return fatal(message, lines[1..].to_vec());
    }
    let (_, position) = lines[0].split_once("' ")?.1.split_once("panicked at ")?;
    let backtrace = lines[1..].iter().copied().take_while(|line| !line.contains("panicked at "));
    fatal(lines.get(1)?, [position].into_iter().chain(backtrace.filter(|line| is_call(line))).collect())
}

fn is_call(line: &str) -> bool {
    line.starts_with([' ', '\t']) && line.trim_start().starts_with("at ")
}

/// The last one, which is what ended the program.
fn python_exception<'a>(lines: &[&'a str]) -> Option<Trace<'a>> {
    let start = lines.iter().rposition(|line| line.ends_with("Traceback (most recent call last):"))?;
    let rest = &lines[start + 1..];
    let (stack, after) = rest.split_at(rest.iter().position(|line| !line.starts_with(' '))?);
    fatal(after[0], stack.iter().rev().copied().filter(|line| line.starts_with("  File \"")).collect())
}

/// The last one of a JVM or of Node, which is the cause of any before it.
fn exception<'a>(lines: &[&'a str]) -> Option<Trace<'a>> {
    let end = lines.iter().rposition(|line| is_call(line))?;
    let start = lines[..end].iter().rposition(|line| !is_call(line))? + 1;
    let mut nearby = lines[..start].iter().rev().take(MESSAGE_LINES);
    let heading = nearby.find(|line| line.contains("Error") || line.contains("Exception"))?;
    let message = match heading.split_once("Exception in thread \"") {
        Some((_, named)) => named.split_once("\" ")?.1,
        None => heading.trim_start_matches("Caused by: "),
    };
    fatal(message, lines[start..=end].to_vec())
}

#[cfg(test)]
mod tests {
    use super::traces;

    fn read(stderr: &str) -> Vec<(String, Vec<&str>)> {
        let trimmed = |frames: Vec<_>| frames.into_iter().map(str::trim).collect();
        traces(stderr).into_iter().map(|trace| (trace.message, trimmed(trace.frames))).collect()
    }

    #[test]
    fn a_report_has_only_the_stack_of_its_fault() {
        let stderr = "a.c:7:1: runtime error: shift\n\
            ==9==ERROR: AddressSanitizer: heap-use-after-free on address\nWRITE of size 4\n  #0 in f a.c:3\n\n\
            freed by thread T0 here:\n  #0 in g a.c:9\n";
        let freed = "a write of memory that was given up (heap-use-after-free)";
        assert_eq!(
            read(stderr),
            [("shift".to_owned(), vec!["a.c:7:1"]), (freed.to_owned(), vec!["#0 in f a.c:3"])]
        );
    }

    #[test]
    fn of_chained_exceptions_the_last_counts() {
        let java = "Exception in thread \"main\" java.lang.ExceptionInInitializerError\n\tat A.main(A.java:2)\n\
            Caused by: java.lang.ArithmeticException: / by zero\n\tat B.<clinit>(A.java:8)\n\t... 1 more\n";
        let message = "java.lang.ArithmeticException: / by zero".to_owned();
        assert_eq!(read(java), [(message, vec!["at B.<clinit>(A.java:8)"])]);
        let go = "panic: runtime error: integer divide by zero\n\t/a.go:5 +0x1d\n";
        assert_eq!(read(go), [("runtime error: integer divide by zero".to_owned(), vec!["/a.go:5 +0x1d"])]);
    }

    #[test]
    fn debug_prints_are_no_trace() {
        assert!(read("Error count 3\nat 5\n# 1\nTraceback (most recent call last):\n  at").is_empty());
    }
}
