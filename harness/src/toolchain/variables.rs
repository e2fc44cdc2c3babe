//! Decides which of the user's variables reach a compiler or a program, and in what form.

use std::ffi::OsString;
use std::path::PathBuf;

use serde::Deserialize;

/// These change how a program behaves in any language, and no judge sets them.
const ALWAYS_REMOVED: &[&str] = &[
    "FORCE_COLOR",
    "NO_COLOR",
    "CLICOLOR*",
    "LANGUAGE",
    "POSIXLY_CORRECT",
    "LD_*",
    "MALLOC_*",
    "GLIBC_TUNABLES",
    "GLIBCXX_*",
    "_STDBUF_*",
    "OMP_*",
    "ASAN_OPTIONS",
    "LSAN_OPTIONS",
    "MSAN_OPTIONS",
    "TSAN_OPTIONS",
    "UBSAN_OPTIONS",
];
/// A toolchain outside the system's folders may need it to start at all.
const LOADER_PATH: &str = "LD_LIBRARY_PATH";

/// A language's `variables`. In `removed` and `steering`, a last `*` stands for any ending.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Variables {
    /// They change the runtime's behaviour.
    removed: Vec<String>,
    /// Exceptions to `removed`.
    kept: Vec<String>,
    /// Lists of the folders in which headers, modules or libraries are sought.
    pub(super) paths: Vec<String>,
    /// They change what the compiler makes.
    steering: Vec<String>,
}

impl Variables {
    /// The names of those that are set and must not be inherited.
    pub(super) fn to_remove(&self) -> Vec<String> {
        let patterns = || ALWAYS_REMOVED.iter().copied().chain(self.removed.iter().map(String::as_str));
        let is_kept =
            |name: &String| name == LOADER_PATH || self.kept.contains(name) || self.paths.contains(name);
        let names = inherited().map(|(name, _)| name);
        names.filter(|name| !is_kept(name) && patterns().any(|pattern| matches(pattern, name))).collect()
    }

    /// The lists of folders, made absolute, since neither a compiler nor a program runs in the user's folder.
    pub(super) fn absolute_paths(&self) -> Vec<(String, OsString)> {
        let absolute = |name: &str| {
            let folders = folders_in(name);
            let list = std::env::join_paths(&folders).ok()?;
            (!folders.is_empty()).then(|| (name.to_owned(), list))
        };
        self.paths.iter().map(String::as_str).chain([LOADER_PATH]).filter_map(absolute).collect()
    }

    pub(super) fn searched_folders(&self) -> Vec<PathBuf> {
        self.paths.iter().flat_map(|name| folders_in(name)).collect()
    }

    /// The names and values of those on which a build depends, in a fixed order.
    pub(super) fn of_a_build(&self) -> Vec<(String, OsString)> {
        let steers = |name: &str| self.steering.iter().any(|pattern| matches(pattern, name));
        let mut variables: Vec<(String, OsString)> = inherited().filter(|(name, _)| steers(name)).collect();
        variables.extend(self.absolute_paths().into_iter().filter(|(name, _)| name != LOADER_PATH));
        variables.sort();
        variables
    }
}

fn inherited() -> impl Iterator<Item = (String, OsString)> {
    std::env::vars_os().filter_map(|(name, value)| Some((name.into_string().ok()?, value)))
}

/// Without empty entries, which `PATH=$PATH:more` leaves by accident.
fn folders_in(variable: &str) -> Vec<PathBuf> {
    let list = std::env::var_os(variable).unwrap_or_default();
    std::env::split_paths(&list).filter_map(|folder| std::path::absolute(folder).ok()).collect()
}

fn matches(pattern: &str, name: &str) -> bool {
    pattern.strip_suffix('*').map_or(pattern == name, |start| name.starts_with(start))
}
