//! The names that give a file a role in a folder's problem, or in one of several loose ones.

use std::path::Path;

use crate::model::role::Role;

pub(super) const SETTINGS: &str = "problem.toml";
pub(super) const DESCRIPTION: &str = "input.fmt";
pub(super) const DESCRIPTION_EXTENSION: &str = "fmt";
pub(super) const SOLUTION_STEMS: &[&str] = &["sol", "solution"];
/// Between a loose problem's name and the rest of a file's.
pub(super) const SEPARATORS: [char; 2] = ['_', '-'];

/// In order of preference.
pub(super) fn stems_of(role: Role) -> &'static [&'static str] {
    match role {
        Role::Generator => &["gen"],
        Role::Reference => &["ref", "brute", "naive"],
        Role::Checker => &["checker"],
        Role::Validator => &["validator"],
        Role::Interactor => &["interactor"],
    }
}

/// `a_ref`, `a-ref`, `a_brute` and so on.
pub(super) fn loose_stems_of(problem: &str, role: Role) -> Vec<String> {
    let joined = |stem: &&'static str| SEPARATORS.map(|separator| format!("{problem}{separator}{stem}"));
    stems_of(role).iter().flat_map(joined).collect()
}

/// What a source's name says of it.
#[derive(Debug, PartialEq)]
pub(super) enum Purpose {
    /// `brute.py`.
    ServesFolder(Role),
    /// `a_brute.py` serves `a`.
    Serves(String),
    /// `a.cpp` solves `a`.
    Solves(String),
}

impl Purpose {
    pub(super) fn of(source: &Path) -> Self {
        let stem = source.file_stem().unwrap_or_default().to_string_lossy();
        if let Some(role) = role_named(&stem) {
            return Self::ServesFolder(role);
        }
        match stem.rsplit_once(SEPARATORS) {
            Some((problem, last)) if !problem.is_empty() && role_named(last).is_some() => {
                Self::Serves(problem.to_owned())
            }
            _ => Self::Solves(stem.into_owned()),
        }
    }

    /// The loose problem that it belongs to.
    pub(super) fn problem(self) -> Option<String> {
        match self {
            Self::ServesFolder(_) => None,
            Self::Serves(problem) | Self::Solves(problem) => Some(problem),
        }
    }
}

fn role_named(word: &str) -> Option<Role> {
    Role::ALL.into_iter().find(|&role| stems_of(role).iter().any(|stem| word.eq_ignore_ascii_case(stem)))
}

/// Of these loose problems, the one that a sample is named after. The longest name wins.
pub(super) fn owner_of<'a>(sample: &Path, problems: &'a [String]) -> Option<&'a String> {
    let stem = sample.file_stem()?.to_string_lossy().to_lowercase();
    let claims = |problem: &&String| {
        let Some(rest) = stem.strip_prefix(&problem.to_lowercase()) else { return false };
        match rest.chars().next() {
            None => true,
            // `10001.in` is no sample of `1000.cpp`.
            Some(next) if next.is_ascii_digit() => !problem.ends_with(|last: char| last.is_ascii_digit()),
            Some(next) => SEPARATORS.contains(&next) || next == '.',
        }
    };
    problems.iter().filter(claims).max_by_key(|problem| problem.len())
}

/// The names that the other tasks of a contest would have: `b` beside `a`, or `abc300_b` beside `abc300_a`.
pub(super) fn siblings_of(problem: &str) -> Vec<String> {
    let Some(start) = problem.strip_suffix(|last: char| last.is_ascii_alphabetic()) else {
        return Vec::new();
    };
    if start.ends_with(char::is_alphabetic) {
        return Vec::new();
    }
    let siblings = ('a'..='z').map(|letter| format!("{start}{letter}"));
    siblings.filter(|sibling| !sibling.eq_ignore_ascii_case(problem)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sample_belongs_to_the_longest_name_that_it_starts_with() {
        let problems = ["a", "a2", "A_hard", "1000"].map(str::to_owned);
        let owners = [
            ("a_2.in", Some("a")),
            ("a-2.in", Some("a")),
            ("A3.in", Some("a")),
            ("a21.in", Some("a")),
            ("a2.in", Some("a2")),
            ("a2_1.in", Some("a2")),
            ("tests/a_hard1.in", Some("A_hard")),
            ("1000_1.in", Some("1000")),
            ("10001.in", None),
            ("ab.in", None),
            ("1.in", None),
        ];
        for (sample, owner) in owners {
            assert_eq!(owner_of(Path::new(sample), &problems).map(String::as_str), owner, "{sample}");
        }
    }

    #[test]
    fn a_name_tells_a_source_s_purpose() {
        let of = |name: &str| Purpose::of(Path::new(name));
        assert_eq!(of("x/Brute.py"), Purpose::ServesFolder(Role::Reference));
        assert_eq!(of("abc_a-gen.py"), Purpose::Serves("abc_a".to_owned()));
        assert_eq!(of("hydrogen.py"), Purpose::Solves("hydrogen".to_owned()));
        assert_eq!(of("_gen.py"), Purpose::Solves("_gen".to_owned()));
    }

    #[test]
    fn only_a_task_s_letter_has_siblings() {
        assert!(siblings_of("abc300_a").contains(&"abc300_b".to_owned()));
        assert!(siblings_of("1850A").contains(&"1850b".to_owned()));
        assert_eq!(siblings_of("main"), Vec::<String>::new());
    }
}
