//! Finds the start of a C++ source that is worth precompiling.
//!
//! The compiler reads the preamble first, and then the whole source, which repeats it. So a preamble has only lines
//! that mean the same twice as once.

use std::path::Path;

const STANDARD_LIBRARY: &str = "bits/stdc++.h";
pub(super) const TESTLIB: &str = "testlib.h";
const REPEATABLE_PRAGMAS: [&str; 4] = ["GCC optimize", "GCC target", "comment", "warning"];

#[derive(Debug, PartialEq)]
pub(super) struct Preamble {
    /// The source's directives, up to its last include of a heavy header.
    pub(super) text: String,
    /// Whether nothing in it looks made for one problem, so that the user's other sources will have it too.
    pub(super) is_general: bool,
}

enum Directive {
    Heavy { is_general: bool },
    Plain { is_general: bool },
    If,
    EndIf,
}

impl Preamble {
    /// `folder` is the source's.
    pub(super) fn of(source: &str, folder: &Path) -> Option<Self> {
        let mut so_far = Self { text: String::new(), is_general: true };
        let mut longest = None;
        let mut open_conditions = 0;
        for line in code_lines(&source.replace("\\\n", "")) {
            let Some((directive, line)) = read(line, folder) else { break };
            so_far.text += &format!("{line}\n");
            match directive {
                Directive::If => open_conditions += 1,
                Directive::EndIf => open_conditions -= 1,
                Directive::Plain { is_general } => so_far.is_general &= is_general,
                Directive::Heavy { is_general } => {
                    so_far.is_general &= is_general;
                    if open_conditions == 0 {
                        longest = Some(Self { text: so_far.text.clone(), ..so_far });
                    }
                }
            }
        }
        longest
    }
}

/// The lines at a source's start, without blank ones and the comments before them.
fn code_lines(mut rest: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        loop {
            rest = rest.trim_start();
            if let Some(comment) = rest.strip_prefix("/*") {
                rest = comment.split_once("*/")?.1;
                continue;
            }
            let line;
            (line, rest) = rest.split_once('\n')?;
            if !line.starts_with("//") {
                return Some(line.trim_end());
            }
        }
    })
}

/// The line as a header in another folder must have it. Nothing, if it cannot be part of a preamble.
fn read(line: &str, folder: &Path) -> Option<(Directive, String)> {
    let directive = line.strip_prefix('#').filter(|_| !line.contains("/*"))?.trim_start();
    let (word, rest) =
        directive.split_at(directive.find(|next: char| !next.is_alphabetic()).unwrap_or(directive.len()));
    let rest = rest.trim_start();
    let kind = match word {
        "include" => return read_include(rest, folder),
        // What this finds depends on the folder.
        _ if rest.contains("__has_include") => return None,
        "if" | "ifdef" | "ifndef" => Directive::If,
        "endif" => Directive::EndIf,
        "else" | "elif" => Directive::Plain { is_general: true },
        // The library's own switches, such as `_GLIBCXX_DEBUG`, start so.
        "define" | "undef" => Directive::Plain { is_general: rest.starts_with('_') },
        "pragma" if REPEATABLE_PRAGMAS.iter().any(|known| rest.starts_with(known)) => {
            Directive::Plain { is_general: true }
        }
        _ => return None,
    };
    Some((kind, line.to_owned()))
}

fn read_include(operand: &str, folder: &Path) -> Option<(Directive, String)> {
    let is_quoted = operand.starts_with('"');
    let name = operand.strip_prefix(['<', '"'])?.split(['>', '"']).next()?;
    let beside = folder.join(name);
    let is_beside = beside.is_file();
    let line = match (is_quoted, is_beside) {
        (true, true) if name == TESTLIB => format!("#include \"{}\"", beside.to_str()?),
        (_, true) => return None,
        (true, false) => format!("#include \"{name}\""),
        (false, false) => format!("#include <{name}>"),
    };
    let kind = match name {
        STANDARD_LIBRARY => Directive::Heavy { is_general: true },
        TESTLIB => Directive::Heavy { is_general: false },
        // Any other may be the user's own, and have no guard.
        _ if !is_quoted && !name.contains(['.', '/']) => Directive::Plain { is_general: true },
        _ => return None,
    };
    Some((kind, line))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of(source: &str) -> Option<(String, bool)> {
        Preamble::of(source, Path::new("/no/such/folder")).map(|found| (found.text, found.is_general))
    }

    #[test]
    fn keeps_what_bears_on_the_header_and_no_more() {
        let source = "/* a\n b */ // c\n#ifndef LOCAL\n#pragma GCC optimize(\"O3\")\n#endif\n#define _GLIBCXX_DEBUG\n\
                      # include<bits/stdc++.h> // all\n#define int long long\nint x;\n#include \"testlib.h\"\n";
        let text = "#ifndef LOCAL\n#pragma GCC optimize(\"O3\")\n#endif\n#define _GLIBCXX_DEBUG\n#include <bits/stdc++.h>\n";
        assert_eq!(of(source), Some((text.to_owned(), true)));
    }

    #[test]
    fn one_problem_s_own_lines_are_not_general() {
        assert!(!of("#define PROBLEM \"x\"\n#include <bits/stdc++.h>\n").unwrap().1);
        assert!(!of("#include <vector>\n#include \"testlib.h\"\n").unwrap().1);
    }

    #[test]
    fn there_is_none_after_a_line_that_cannot_be_repeated() {
        let starts =
            ["int x;", "#include \"mine.h\"", "#include <mine.h>", "#pragma pack(push, 1)", "#if 0", "// \\"];
        for start in starts {
            assert_eq!(of(&format!("{start}\n#include <bits/stdc++.h>\n")), None, "{start}");
        }
    }
}
