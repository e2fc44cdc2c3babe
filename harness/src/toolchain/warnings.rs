//! Picks out of a C or C++ compiler's messages the warnings that can explain a failure.

/// By the names that GCC and Clang give them. The language table turns on those that are off by default.
const TELLING: [&str; 22] = [
    MISSING_RETURN,
    "uninitialized",
    "maybe-uninitialized",
    "sometimes-uninitialized",
    FORMAT,
    "overflow",
    "constant-conversion",
    "integer-overflow",
    "shift-count-overflow",
    "shift-count-negative",
    "div-by-zero",
    "division-by-zero",
    "array-bounds",
    "aggressive-loop-optimizations",
    "return-local-addr",
    "return-stack-address",
    "sequence-point",
    "unsequenced",
    "sizeof-array-argument",
    "sizeof-pointer-memaccess",
    "memset-transposed-args",
    "misleading-indentation",
];
const MISSING_RETURN: &str = "return-type";
const FORMAT: &str = "format";
/// A warning about the insides of a container of libstdc++ is mostly false, and tells the user nothing.
const LIBRARY_INSIDES: [&str; 2] = ["::_M_", "__gnu_cxx::"];

#[derive(Debug, PartialEq)]
pub(crate) struct CompilerWarning<'a> {
    /// With the warning's flag at its end.
    pub(crate) message: &'a str,
    pub(crate) is_about_return: bool,
    /// Its own place and then those of its notes. One that is given in a library's header has the user's line in a note.
    pub(crate) places: Vec<&'a str>,
}

pub(crate) fn telling_warnings(messages: &str) -> Vec<CompilerWarning<'_>> {
    let lines: Vec<&str> = messages.lines().filter(|line| !line.starts_with(' ')).collect();
    (0..lines.len()).filter_map(|index| warning(&lines[index..])).collect()
}

fn warning<'a>(lines: &[&'a str]) -> Option<CompilerWarning<'a>> {
    let name = name_in(lines[0]).filter(|name| TELLING.contains(name))?;
    let (place, message) = parts(lines[0])?;
    let is_about_library = LIBRARY_INSIDES.iter().any(|sign| message.contains(sign));
    let is_noise = if name == FORMAT { is_harmless_format(message) } else { is_about_library };
    if is_noise {
        return None;
    }
    let notes = lines[1..].iter().take_while(|line| name_in(line).is_none()).filter_map(|line| parts(line));
    let places = [place].into_iter().chain(notes.map(|(place, _)| place)).collect();
    Some(CompilerWarning { message, is_about_return: name == MISSING_RETURN, places })
}

fn name_in(line: &str) -> Option<&str> {
    Some(line.strip_suffix(']')?.rsplit_once(" [-W")?.1.trim_end_matches('='))
}

/// The place and the message of `FILE:LINE:COLUMN: warning: MESSAGE`, in whatever language the compiler speaks.
fn parts(line: &str) -> Option<(&str, &str)> {
    let follows_a_number =
        |&(at, _): &(usize, &str)| line[..at].ends_with(|last: char| last.is_ascii_digit());
    let (end, joint) = line.match_indices(": ").find(follows_a_number)?;
    let (_severity, message) = line[end + joint.len()..].split_once(": ")?;
    Some((&line[..end], message))
}

/// Printing a size with `%d`, and `%lld` for a `long`, do what was meant on a judge's machine.
fn is_harmless_format(message: &str) -> bool {
    let is_pointer = message.contains('*');
    let is_size = message.contains("size_t") && !is_pointer;
    let is_long_for_long_long = message.contains("%lld") && message.matches("long int").count() > 1;
    is_size || is_long_for_long_long
}

#[cfg(test)]
mod tests {
    use super::telling_warnings;

    #[test]
    fn only_warnings_that_can_explain_a_failure_are_kept() {
        let messages = "a.cpp: In function 'int main()':\n\
            a.cpp:3:9: warning: comparison of different signedness [-Wsign-compare]\n\
            a.cpp:4:8: warning: ignoring return value of 'scanf' [-Wunused-result]\n\
            a.cpp:5:2: warning: format '%d' expects 'int', but has 'std::vector<int>::size_type' [-Wformat=]\n\
            a.cpp:6:2: warning: format '%lld' expects 'long long int*', but has 'long int*' [-Wformat=]\n\
            a.cpp:7:2: warning: format '%d' expects 'int', but has 'long long int' [-Wformat=]\n\
            /usr/include/algo.h:259:7: Warnung: 'best' may be used uninitialized [-Wmaybe-uninitialized]\n  \
            259 | if (a < b) // 1: x: y [-Woverflow]\n\
            a.cpp:9:6: Anmerkung: 'best' was declared here\n";
        let places: Vec<Vec<&str>> = telling_warnings(messages).into_iter().map(|own| own.places).collect();
        assert_eq!(places, [vec!["a.cpp:7:2"], vec!["/usr/include/algo.h:259:7", "a.cpp:9:6"]]);
    }
}
