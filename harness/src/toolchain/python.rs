//! Chooses among Python 2, Python 3 and PyPy for a package's program.

use std::path::Path;

use super::Languages;
use super::languages::Language;
use super::snapshot::Snapshot;
use crate::model::error::Result;

pub(super) const PYTHON_2: &str = "python2";
const PYTHON_3: &str = "python";
const PYPY: &str = "pypy";

/// Only Python 2 has these names.
const OLD_NAMES: [&str; 14] = [
    "raw_input",
    "xrange",
    "iteritems",
    "itervalues",
    "iterkeys",
    "has_key",
    "maxint",
    "izip",
    "imap",
    "ifilter",
    "basestring",
    "unichr",
    "cStringIO",
    "Queue.Queue",
];
/// These fail in Python 2. There `input()` gives a value, and not a line.
const NEW_FORMS: [&str; 12] = [
    "input().",
    "input()[",
    "len(input())",
    "list(input())",
    "stdin.buffer",
    "stdout.buffer",
    "nonlocal ",
    "yield from ",
    "math.gcd",
    "math.inf",
    "lru_cache",
    ") -> ",
];
/// Both Pythons have these functions, with another result.
const CHANGED_FUNCTIONS: [&str; 7] = ["round", "cmp", "reduce", "long", "unicode", "hash", "next"];
/// These give a list in Python 2, and in Python 3 something that can be read only once or not be indexed.
const LAZY_FUNCTIONS: [&str; 7] = ["map", "filter", "zip", "range", "keys", "values", "items"];
/// What reads its argument once, from start to end.
const CONSUMERS: [&str; 9] = [" in ", "list(", "tuple(", "set(", "sorted(", "sum(", "min(", "max(", "join("];
/// Libraries that are installed for CPython, if at all.
const CPYTHON_S_LIBRARIES: [&str; 6] = ["numpy", "scipy", "sympy", "networkx", "numba", "sortedcontainers"];

#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct PythonRule {
    /// Whether a source that names no version is Python 2.
    pub(crate) is_2_by_default: bool,
    pub(crate) prefers_pypy: bool,
}

/// What a source is written for.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Version {
    Two,
    Three,
    /// It means the same in both.
    Either,
}

impl PythonRule {
    /// The first of these that compiles the program is to run it.
    pub(super) fn candidates<'a>(
        self,
        main: Option<&Path>,
        files: &Snapshot,
        languages: &'a Languages,
    ) -> Result<Vec<&'a Language>> {
        let is_python =
            |name: &&Path| name.extension().is_some_and(|end| end.as_encoded_bytes().starts_with(b"py"));
        let code: String =
            files.names().filter(is_python).map(|name| code_of(&files.text(name)) + "\n").collect();
        let stated = main.and_then(|main| stated_version(main, &files.text(main)));
        let [python_2, python_3, pypy] = [PYTHON_2, PYTHON_3, PYPY].map(|name| languages.named(name));
        let (python_2, python_3, pypy) = (python_2?, python_3?, pypy?);

        let needs_cpython = CPYTHON_S_LIBRARIES.iter().any(|name| uses_of(&code, name).next().is_some());
        let uses_pypy = self.prefers_pypy && !needs_cpython && pypy.require_working_python().is_ok();
        let threes = if uses_pypy { vec![pypy, python_3] } else { vec![python_3] };
        let version = match stated {
            Some(Version::Three) => return Ok(threes),
            None if !self.is_2_by_default => return Ok(threes),
            _ => version_of(&code),
        };
        match (version, python_2.require_working_python()) {
            (Version::Three, _) if stated.is_none() => Ok(threes),
            (Version::Either, Err(_)) => Ok(threes),
            (_, Err(missing)) => Err(missing),
            (_, Ok(())) if stated.is_some() => Ok(vec![python_2]),
            // What Python 2 cannot compile was not written for it.
            (_, Ok(())) => Ok([vec![python_2], threes].concat()),
        }
    }
}

fn stated_version(name: &Path, text: &str) -> Option<Version> {
    let shebang = text.lines().next().filter(|line| line.starts_with("#!")).unwrap_or_default();
    let says = |digit: char| {
        let has_extension = name.extension().is_some_and(|end| *end == *format!("py{digit}"));
        has_extension || ["python", "pypy"].iter().any(|tool| shebang.contains(&format!("{tool}{digit}")))
    };
    [('2', Version::Two), ('3', Version::Three)]
        .into_iter()
        .find(|&(digit, _)| says(digit))
        .map(|(_, version)| version)
}

/// In doubt it is Python 2.
fn version_of(code: &str) -> Version {
    let prints = || uses_of(code, "print").map(|(_, after)| after.trim_start_matches(' '));
    let has_old_name = OLD_NAMES.iter().any(|name| uses_of(code, name).next().is_some());
    if has_old_name || prints().any(|after| !after.starts_with('(')) {
        return Version::Two;
    }
    let has_keyword =
        |call: &str| ["end=", "sep=", "file=", "flush=", "(*"].iter().any(|sign| call.contains(sign));
    let has_new_print = prints().any(|after| has_keyword(line_of(after))) && !code.contains("print_function");
    let has_format_string = uses_of(code, "f").any(|(_, after)| after.starts_with('"'));
    let has_new_form = NEW_FORMS.iter().any(|form| code.contains(form));
    if has_new_print || has_format_string || has_new_form || reads_text_with_input(code) {
        return Version::Three;
    }
    let divides = code.replace("//", "").contains('/') && uses_of(code, "division").next().is_none();
    let calls = |name: &'static str| uses_of(code, name).filter(|(_, after)| after.starts_with('('));
    let evaluates =
        calls("input").any(|(before, _)| !before.ends_with("int(") && !before.ends_with("float("));
    let calls_changed = CHANGED_FUNCTIONS.iter().any(|name| calls(name).next().is_some());
    let keeps_lazy = LAZY_FUNCTIONS.iter().any(|name| calls(name).any(|(before, _)| !is_consumed(before)));
    if divides || evaluates || calls_changed || keeps_lazy || !prints().all(prints_one_value) {
        return Version::Two;
    }
    Version::Either
}

/// Whether a variable is set to `input()` and used as a text. In Python 2 it would hold a number.
fn reads_text_with_input(code: &str) -> bool {
    let assignments = code.lines().filter_map(|line| line.split_once('='));
    let mut variables =
        assignments.filter(|(_, value)| value.trim() == "input()").map(|(name, _)| name.trim());
    let is_as_text = |(before, after): (&str, &str)| {
        after.starts_with(['[', '.'])
            || before.ends_with("len(")
            || before.ends_with(" in ") && after.starts_with(':')
    };
    variables.any(|name| uses_of(code, name).any(is_as_text))
}

/// Whether the value that follows is read once, at once.
fn is_consumed(before: &str) -> bool {
    let line = before.rsplit('\n').next().unwrap_or_default();
    let is_unpacked = line.trim_end().strip_suffix('=').is_some_and(|targets| targets.contains(','));
    is_unpacked || CONSUMERS.iter().any(|consumer| line.ends_with(consumer))
}

/// Whether what follows `print` is one value in brackets, and nothing else.
fn prints_one_value(after: &str) -> bool {
    let mut depth = 0_u32;
    for (index, character) in after.char_indices() {
        match character {
            '(' | '[' | '{' => depth += 1,
            ',' if depth == 1 => return false,
            ')' if depth == 1 => return index > 1 && line_of(&after[index + 1..]).trim().is_empty(),
            ')' | ']' | '}' => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    false
}

fn line_of(text: &str) -> &str {
    text.split('\n').next().unwrap_or_default()
}

/// The text before and after each use of a whole name.
fn uses_of<'a>(code: &'a str, name: &'a str) -> impl Iterator<Item = (&'a str, &'a str)> {
    let is_letter = |character: char| character.is_alphanumeric() || character == '_';
    let around =
        code.match_indices(name).map(move |(start, _)| (&code[..start], &code[start + name.len()..]));
    around.filter(move |(before, after)| !before.ends_with(is_letter) && !after.starts_with(is_letter))
}

/// Without comments, and with `""` for each string.
fn code_of(text: &str) -> String {
    let mut code = String::new();
    let mut rest = text;
    while let Some(start) = rest.find(['#', '"', '\'']) {
        code.push_str(&rest[..start]);
        rest = &rest[start..];
        match ["\"\"\"", "'''", "\"", "'"].into_iter().find(|quote| rest.starts_with(quote)) {
            Some(quote) => {
                code.push_str("\"\"");
                rest = after_string(&rest[quote.len()..], quote);
            }
            None => rest = &rest[line_of(rest).len()..],
        }
    }
    code + rest
}

fn after_string<'a>(text: &'a str, quote: &str) -> &'a str {
    let mut characters = text.char_indices();
    while let Some((index, character)) = characters.next() {
        if character == '\\' {
            characters.next();
        } else if let Some(after) = text[index..].strip_prefix(quote) {
            return after;
        }
    }
    ""
}

#[cfg(test)]
mod tests {
    use super::Version::{Either, Three, Two};
    use super::*;

    #[test]
    fn takes_python_3_only_where_the_meaning_is_sure() {
        for (text, version) in [
            ("print 1", Two),
            ("n = int(raw_input())\nprint(n)", Two),
            ("print(int(input()) / 2)", Two),
            ("n = input()\nprint(n * 2)", Two),
            ("print(1, 2)", Two),
            ("print(1),", Two),
            ("print()", Two),
            ("print(round(2.5))", Two),
            ("a = map(int, b)\nprint(sum(a) + sum(a))", Two),
            ("a, b = map(int, input().split())\nprint(a / b)", Three),
            ("s = input()\nprint(len(s) / 2)", Three),
            ("print(1 / 2, end='')", Three),
            ("print(f'{1 / 2}')", Three),
            ("print(int(input()) // 2)  # a/b", Either),
            ("a, b = map(int, c)\nfor i in range(a): print(max(i, b))", Either),
            ("'''print x / 'y' '''\nprint('1/2, \\' xrange')", Either),
        ] {
            assert_eq!(version_of(&code_of(text)), version, "{text}");
        }
    }
}
