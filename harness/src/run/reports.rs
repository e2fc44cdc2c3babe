//! Reads what sanitizers, and Rust's overflow checks, say of a run.

use super::{Outcome, Solver};
use crate::model::show;

pub(super) const UNDEFINED: &str = ": runtime error: ";
pub(super) const ADDRESS: &str = "ERROR: AddressSanitizer: ";
/// A sanitized build needs more stack and more memory than the plain one, so these say nothing of that.
pub(super) const LACK_OF_ROOM: [&str; 5] =
    ["stack-overflow", "out", "allocator", "requested", "allocation-size-too-big"];
/// A report's message stands on one line with its place.
const MESSAGE_CHARACTERS: usize = 160;

/// One fault that a sanitizer saw.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Report {
    /// `FILE:LINE`. Two reports are of the same fault if this is the same.
    pub(crate) place: String,
    /// The same words that `Crash` has for it.
    pub(crate) cause: String,
    pub(crate) message: String,
    /// The lines of standard error that are about it.
    pub(crate) text: String,
}

impl Solver {
    /// In the order in which the program met them.
    pub(crate) fn reports_in(&self, outcome: &Outcome) -> Vec<Report> {
        let name = self.as_program().and_then(|program| program.source.as_ref()).map(|source| &source.name);
        let stderr = self.with_own_name(&String::from_utf8_lossy(&outcome.stderr));
        reports(&stderr, name.unwrap_or(&self.name))
    }
}

fn reports(stderr: &str, source: &str) -> Vec<Report> {
    let lines: Vec<&str> = stderr.lines().collect();
    let at = |index: usize| {
        undefined_behaviour(lines[index], source)
            .or_else(|| bad_access(&lines, index, source))
            .or_else(|| overflow_in_rust(&lines[index..], source))
    };
    (0..lines.len()).filter_map(at).collect()
}

fn report(place: String, cause: &str, message: &str, lines: &[&str]) -> Report {
    let message = show::cut(message, MESSAGE_CHARACTERS);
    Report { place, cause: cause.to_owned(), message, text: lines.join("\n") }
}

/// `SOURCE:LINE`, if a text names a line of the source.
fn place_in(text: &str, source: &str) -> Option<String> {
    let (_, after) = text.rsplit_once(&format!("{source}:"))?;
    let line: u32 = after.split(|character: char| !character.is_ascii_digit()).next()?.parse().ok()?;
    Some(format!("{source}:{line}"))
}

fn undefined_behaviour(line: &str, source: &str) -> Option<Report> {
    let (position, message) = line.split_once(UNDEFINED)?;
    // Else it is in a header. The program's own prints may stand before that on the line.
    let in_a_header = || {
        let (with_line, _column) = position.rsplit_once(':')?;
        Some(with_line.rsplit(std::path::is_separator).next()?.to_owned())
    };
    let place = place_in(position, source).or_else(in_a_header)?;
    Some(report(place, "undefined behaviour", message, &[line]))
}

/// One with no line of the source in its stack is left out, since the sanitizer itself may be what fails.
fn bad_access(lines: &[&str], index: usize, source: &str) -> Option<Report> {
    let kind = lines[index].split_once(ADDRESS)?.1.split([' ', ':']).next()?;
    if LACK_OF_ROOM.contains(&kind) {
        return None;
    }
    let place = lines[index..].iter().find_map(|frame| place_in(frame, source))?;
    if kind != "ABRT" {
        return Some(report(place, kind, kind, &lines[index..]));
    }
    let start = lines[..index].iter().rposition(|line| line.contains("Assertion '"))?;
    let (_, condition) = lines[start].split_once("Assertion ")?;
    let message = format!("the standard library's check {}", condition.trim_end_matches('.'));
    Some(report(place, "SIGABRT", &message, &lines[start..=start]))
}

fn overflow_in_rust(lines: &[&str], source: &str) -> Option<Report> {
    let [first, message, ..] = lines else { return None };
    let (_, position) = first.split_once("panicked at ")?;
    if !message.starts_with("attempt to") {
        return None;
    }
    let place = place_in(position, source).unwrap_or_else(|| position.trim_end_matches(':').to_owned());
    Some(report(place, "panic", message, &lines[..2]))
}

#[cfg(test)]
mod tests {
    use super::reports;

    fn read(stderr: &str) -> Vec<String> {
        let brief = |report: &super::Report| format!("{} {}: {}", report.place, report.cause, report.message);
        reports(stderr, "a b.cpp").iter().map(brief).collect()
    }

    #[test]
    fn each_report_has_the_user_s_line() {
        let stderr = "debug a b.cpp:7:12: runtime error: signed integer overflow: 1 + 2\n\
            /usr/include/stl_numeric.h:141:9: runtime error: shift\n\
            ==9==ERROR: AddressSanitizer: heap-buffer-overflow on address 0x1\n\
            #0 0x2 in at /usr/include/vector:3\n#1 0x3 in main /cache/a b.cpp:21\n";
        assert_eq!(
            read(stderr),
            [
                "a b.cpp:7 undefined behaviour: signed integer overflow: 1 + 2",
                "stl_numeric.h:141 undefined behaviour: shift",
                "a b.cpp:21 heap-buffer-overflow: heap-buffer-overflow",
            ]
        );
        let assertion = "vector.h:9: T& at(): Assertion '__n < this->size()' failed.\n\
            ==9==ERROR: AddressSanitizer: ABRT on unknown address\n#4 0x3 in main a b.cpp:5\n";
        assert_eq!(
            read(assertion),
            ["a b.cpp:5 SIGABRT: the standard library's check '__n < this->size()' failed"]
        );
        let rust = "thread 'main' panicked at a b.cpp:4:9:\nattempt to add with overflow\n";
        assert_eq!(read(rust), ["a b.cpp:4 panic: attempt to add with overflow"]);
    }

    #[test]
    fn what_only_the_sanitizer_causes_is_no_report() {
        assert!(
            read("==9==ERROR: AddressSanitizer: stack-overflow on address\n#0 in f a b.cpp:2\n").is_empty()
        );
        assert!(read("==9==ERROR: AddressSanitizer: SEGV on unknown address\n#0 in _start\n").is_empty());
    }
}
