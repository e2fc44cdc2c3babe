//! The layers of `harness/src`: imports point down, and problems and platforms each stay in their place.

mod common;
mod mentions;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use mentions::{Mention, Segments, What, mentions};

/// From the top down, below `lib.rs` and `main.rs`. A module may name itself and the lower rows.
const LAYERS: &[&[&str]] = &[
    &["cli", "api"],
    &["report"],
    &["load"],
    &["campaign", "profile"],
    &["shrink"],
    &["judge"],
    &["problem"],
    &["toolchain"],
    &["run"],
    &["store"],
    &["os"],
    &["model"],
];

/// In lower case. They count anywhere in a word, so `swan` covers `Swans`.
const PROBLEM_NAMES: [&str; 2] = ["swan", "garden"];
const MAY_NAME_PROBLEMS: [&str; 2] = ["load", "cli"];

const PLATFORM_LAYER: &str = "os";
const PLATFORM_PATHS: &[&[&str]] = &[
    &["libc"],
    &["rustix"],
    &["signal_hook"],
    &["memmap2"],
    &["sysinfo"],
    &["windows_sys"],
    &["std", "os"],
    &["std", "process", "Command"],
];

/// What starts programs, which the store must not do though it lies above it.
const PROCESS_MODULE: &[&str] = &["crate", "os", "process"];

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rule {
    ImportsPointDown,
    OnlyLoadAndCliNameProblems,
    OnlyOsCallsThePlatform,
    EveryModuleHasALayer,
    TheStoreRunsNothing,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Violation {
    file: String,
    line: usize,
    rule: Rule,
    culprit: String,
}

/// Checks the text of each file, by its path below `src`.
fn violations(files: &BTreeMap<String, String>) -> BTreeSet<Violation> {
    let sources: Vec<Source> = files.iter().map(|(file, text)| Source::new(file, text)).collect();
    let test_modules: Vec<Segments> = sources.iter().flat_map(Source::test_modules).collect();
    let mut found = BTreeSet::new();
    for source in &sources {
        let is_test = test_modules.iter().any(|module| source.module.starts_with(module));
        let mut broken = source.broken_rules();
        broken.retain(|violation| !(is_test && violation.rule == Rule::OnlyLoadAndCliNameProblems));
        found.extend(broken);
    }
    found
}

struct Source<'a> {
    file: &'a str,
    module: Segments,
    mentions: Vec<Mention>,
}

impl<'a> Source<'a> {
    fn new(file: &'a str, text: &str) -> Self {
        let module = module_of(file);
        let mentions = if file.ends_with(".rs") { mentions(text, module.clone()) } else { Vec::new() };
        Self { file, module, mentions }
    }

    /// The modules that it declares for tests only. Their files cannot tell that by themselves.
    fn test_modules(&self) -> Vec<Segments> {
        let mut modules = Vec::new();
        for Mention { what, scope, .. } in &self.mentions {
            if let What::Module(name) = what
                && scope.is_test
            {
                let mut module = scope.module.clone();
                module.push(name.clone());
                modules.push(module);
            }
        }
        modules
    }

    fn broken_rules(&self) -> Vec<Violation> {
        let mut found = Vec::new();
        let mut note = |line: usize, rule: Rule, culprit: Option<String>| {
            found.extend(culprit.map(|culprit| Violation {
                file: self.file.to_owned(),
                line,
                rule,
                culprit,
            }));
        };
        let top = self.module.first();
        note(1, Rule::EveryModuleHasALayer, top.filter(|top| row_of(top).is_none()).cloned());
        if !MAY_NAME_PROBLEMS.contains(&layer_of(&self.module)) {
            note(1, Rule::OnlyLoadAndCliNameProblems, with_problem_name(self.file));
        }
        for mention in &self.mentions {
            note(mention.line, Rule::ImportsPointDown, upward_path(mention));
            note(mention.line, Rule::OnlyLoadAndCliNameProblems, stray_problem_name(mention));
            note(mention.line, Rule::OnlyOsCallsThePlatform, self.stray_platform_call(mention));
            note(mention.line, Rule::EveryModuleHasALayer, module_without_layer(mention));
            note(mention.line, Rule::TheStoreRunsNothing, self.process_in_store(mention));
        }
        found
    }

    fn stray_platform_call(&self, mention: &Mention) -> Option<String> {
        if layer_of(&mention.scope.module) == PLATFORM_LAYER {
            return None;
        }
        match &mention.what {
            What::Word(word) if word == "unsafe" => Some(word.clone()),
            What::Condition(word) if is_platform_condition(word) => Some(format!("cfg({word})")),
            What::Literal(literal) if is_proc_path(literal) => Some(literal.clone()),
            _ => PLATFORM_PATHS.iter().find_map(|target| self.path_into(mention, target)),
        }
    }

    fn process_in_store(&self, mention: &Mention) -> Option<String> {
        if layer_of(&mention.scope.module) != "store" {
            return None;
        }
        self.path_into(mention, PROCESS_MODULE)
    }

    /// The mentioned path, if it leads into `target` as it stands or through one of this file's imports.
    fn path_into(&self, mention: &Mention, target: &[&str]) -> Option<String> {
        let path = full_path(mention)?;
        let through_imports = self.mentions.iter().filter_map(|import| match &import.what {
            What::Import { name, .. } if *name == path[0] => Some([&full_path(import)?, &path[1..]].concat()),
            _ => None,
        });
        let mut readings = std::iter::once(path.clone()).chain(through_imports);
        readings.find(|reading| leads_into(reading, target)).map(|reading| reading.join("::"))
    }
}

fn upward_path(mention: &Mention) -> Option<String> {
    let layer = layer_of(&mention.scope.module);
    // The root may name anything, and a module in no layer has a rule of its own.
    let own_row = row_of(layer)?;
    let path = full_path(mention).filter(|path| path[0] == "crate")?;
    // What has no row is the root or one of its re-exports, and the root is above every layer.
    let named = layer_of(&path[1..]);
    let is_allowed = named == layer || row_of(named).is_some_and(|row| row > own_row);
    (!is_allowed).then(|| path.join("::"))
}

fn stray_problem_name(mention: &Mention) -> Option<String> {
    if mention.scope.is_test || MAY_NAME_PROBLEMS.contains(&layer_of(&mention.scope.module)) {
        return None;
    }
    match &mention.what {
        What::Word(text) | What::Literal(text) => with_problem_name(text),
        _ => None,
    }
}

fn module_without_layer(mention: &Mention) -> Option<String> {
    match &mention.what {
        What::Module(name) if mention.scope.module.is_empty() && row_of(name).is_none() => Some(name.clone()),
        _ => None,
    }
}

fn with_problem_name(text: &str) -> Option<String> {
    let lower = text.to_lowercase();
    PROBLEM_NAMES.iter().any(|name| lower.contains(name)).then(|| text.to_owned())
}

fn is_platform_condition(word: &str) -> bool {
    word == "unix" || word == "windows" || word.starts_with("target_")
}

fn is_proc_path(literal: &str) -> bool {
    // These may stand before the quote of a byte, C or raw string.
    literal.trim_start_matches(['b', 'c', 'r', '#']).starts_with("\"/proc")
}

/// Whether the path names the target or something in it. A glob that imports the target counts.
fn leads_into(path: &[String], target: &[&str]) -> bool {
    let agrees = path.iter().zip(target).all(|(segment, wanted)| segment == wanted || segment == "*");
    agrees && path.len() >= target.len()
}

/// The mentioned path, from `crate` if it began with `self` or `super`.
fn full_path(mention: &Mention) -> Option<Segments> {
    let (What::Path(path) | What::Import { path, .. }) = &mention.what else { return None };
    if path[0] != "self" && path[0] != "super" {
        return Some(path.clone());
    }
    let mut full = mention.scope.module.clone();
    for segment in path {
        match segment.as_str() {
            "self" => {}
            "super" => drop(full.pop()),
            _ => full.push(segment.clone()),
        }
    }
    full.insert(0, "crate".to_owned());
    Some(full)
}

fn module_of(file: &str) -> Segments {
    if file == "lib.rs" || file == "main.rs" {
        return Vec::new();
    }
    let path = file.trim_end_matches(".rs").trim_end_matches("/mod");
    path.split('/').map(str::to_owned).collect()
}

/// Empty for the crate's root.
fn layer_of(module: &[String]) -> &str {
    module.first().map_or("", String::as_str)
}

fn row_of(layer: &str) -> Option<usize> {
    LAYERS.iter().position(|row| row.contains(&layer))
}

fn rules_broken_by(files: &[(&str, &str)]) -> BTreeSet<Rule> {
    let files = files.iter().map(|&(file, text)| (file.to_owned(), text.to_owned())).collect();
    violations(&files).into_iter().map(|violation| violation.rule).collect()
}

/// Each of the files, taken alone, breaks this rule and no other.
#[track_caller]
fn each_breaks(rule: Rule, files: &[(&str, &str)]) {
    for &file in files {
        assert_eq!(rules_broken_by(&[file]), [rule].into(), "{file:?}");
    }
}

#[track_caller]
fn each_passes(files: &[(&str, &str)]) {
    for &file in files {
        assert_eq!(rules_broken_by(&[file]), [].into(), "{file:?}");
    }
}

#[test]
fn a_path_that_points_up_or_sideways_is_caught() {
    each_breaks(
        Rule::ImportsPointDown,
        &[
            ("judge/mod.rs", "use crate::shrink::Budget;"),
            ("judge/mod.rs", "use crate::{model::Verdict, run::{self, Pool}, report::{text::{wrap}},};"),
            ("judge/mod.rs", "use {std::fmt, crate::cli as commands};"),
            ("judge/mod.rs", "fn f() { println!(\"{}\", crate::report::number(1)); }"),
            ("judge/mod.rs", "macro_rules! m { () => { $crate::report::number(1) }; }"),
            ("judge/mod.rs", "fn f() { crate::run::start::<crate::load::Folder>(); }"),
            ("judge/mod.rs", "use super::shrink;"),
            ("judge/mod.rs", "use super::*;"),
            ("judge/confirm.rs", "fn f(budget: self::super::super::shrink::Budget) {}"),
            ("judge/confirm.rs", "use super::{Judge, super::shrink};"),
            ("judge/confirm.rs", "#[cfg(test)] mod tests { use super::super::super::load; }"),
            ("model/error.rs", "use crate::Error;"),
            ("model/error.rs", "use crate as root;"),
            ("model/error.rs", "use crate::{self as root};"),
            ("campaign/mod.rs", "use crate::profile::Ladder;"),
            ("api.rs", "use crate::cli::Exit;"),
        ],
    );
}

#[test]
fn a_path_that_points_down_or_stays_in_its_layer_passes() {
    each_passes(&[
        ("lib.rs", "mod cli; mod model; pub use crate::cli::main; pub use model::Error;"),
        ("main.rs", "fn main() { banrye::main() }"),
        ("judge/mod.rs", "use crate::{judge::confirm, model::{self, Verdict}, run::*};"),
        ("judge/mod.rs", "use super::problem::Problem; mod tests { use super::*; }"),
        ("judge/confirm.rs", "use super::Judge; pub(crate) struct A; pub(super) struct B;"),
        ("judge/confirm.rs", "/// See [`crate::report`].\nconst A: &str = \"crate::report\"; // crate::cli"),
    ]);
}

#[test]
fn a_built_in_problem_s_name_is_caught() {
    each_breaks(
        Rule::OnlyLoadAndCliNameProblems,
        &[
            ("judge/mod.rs", "struct SwanLake;"),
            ("judge/mod.rs", "use generator::{cuts, garden};"),
            ("report/mod.rs", "fn f() { format!(\"try GARDEN\"); }"),
            ("api.rs", "fn f() { fast::swans::fast(b\"\"); }"),
            ("profile/garden.rs", ""),
            ("report/swans.js", "` is no Rust"),
            ("run/mod.rs", "#[cfg(test)] mod tests {} fn swans() {}"),
            ("run/mod.rs", "struct A { #[cfg(test)] count: u8, swans: u8 }"),
            ("run/mod.rs", "#[cfg(not(test))] fn swans() {}"),
        ],
    );
}

#[test]
fn the_loader_the_command_line_comments_and_tests_may_name_a_problem() {
    each_passes(&[
        ("load/builtin/swans.rs", "use generator::swans;"),
        ("cli/args.rs", "const PROBLEM: &str = \"swans or garden\";"),
        ("judge/mod.rs", "//! Swans.\n/// A garden.\nfn f() {} // swans\n/* garden */"),
        ("judge/mod.rs", "#[cfg(test)] mod tests { fn swans() {} }"),
        ("judge/mod.rs", "#[cfg(test)] #[inline] fn f<A, B>() { generator::swans(); }"),
        ("judge/fakes.rs", "#![cfg(test)] fn f() {} fn swans() {}"),
    ]);
    let tests = ("judge/tests/swans.rs", "fn garden() {}");
    assert_eq!(rules_broken_by(&[("judge/mod.rs", "#[cfg(test)] mod tests;"), tests]), [].into());
    assert_ne!(rules_broken_by(&[("judge/mod.rs", "mod tests;"), tests]), [].into());
}

#[test]
fn a_platform_call_is_caught_outside_its_layer() {
    for text in [
        "const KILL: i32 = libc::SIGKILL;",
        "use ::rustix::fs;",
        "use signal_hook as signals;",
        "struct Mapped(memmap2::Mmap);",
        "use std::{fs, os::unix::fs::PermissionsExt};",
        "#[cfg(unix)] fn f() {}",
        "#[cfg_attr(not(windows), inline)] fn f() {}",
        "const IS_LINUX: bool = cfg!(any(test, target_os = \"linux\"));",
        "fn f() { unsafe {} }",
        "use std::process::{Command, ExitCode};",
        "use std::process::*;",
        "use std::process; fn f() { process::Command::new(\"cc\"); }",
        "fn f() { format!(\"/proc/{pid}/stat\"); }",
        "const STAT: &[u8] = br#\"/proc/stat\"#;",
    ] {
        each_breaks(Rule::OnlyOsCallsThePlatform, &[("run/mod.rs", text), ("lib.rs", text)]);
        each_passes(&[("os/linux.rs", text)]);
    }
}

#[test]
fn what_only_looks_like_a_platform_call_passes() {
    each_passes(&[
        ("lib.rs", "#![deny(unsafe_code)]"),
        ("cli/mod.rs", "use std::process::{self, ExitCode}; enum Command {} fn f() { process::id(); }"),
        ("run/mod.rs", "use crate::os::process::Command; fn f(a: &[u8]) { a.windows(2); }"),
    ]);
}

#[test]
fn a_module_in_no_layer_is_caught() {
    each_breaks(
        Rule::EveryModuleHasALayer,
        &[("show.rs", ""), ("util/text.rs", ""), ("lib.rs", "mod util {}"), ("main.rs", "mod util;")],
    );
}

#[test]
fn a_store_that_names_processes_is_caught() {
    each_breaks(
        Rule::TheStoreRunsNothing,
        &[
            ("store/mod.rs", "use crate::os::{files, process::Spawner};"),
            ("store/mod.rs", "use crate::os::*;"),
            ("store/mod.rs", "use crate::os; fn f() { os::process::start(); }"),
            ("store/run.rs", "use super::super::os::{self as system}; use system::process;"),
        ],
    );
    each_passes(&[("store/mod.rs", "use crate::os; fn f() { os::files::lock(std::process::id()); }")]);
}

#[test]
fn a_violation_has_its_place_and_its_culprit() {
    let files = [("run/pool.rs".to_owned(), "use std::fmt;\nuse super::super::judge;".to_owned())].into();
    let expected = Violation {
        file: "run/pool.rs".to_owned(),
        line: 2,
        rule: Rule::ImportsPointDown,
        culprit: "crate::judge".to_owned(),
    };
    assert_eq!(violations(&files), [expected].into());
}

#[test]
fn the_harness_keeps_to_its_layers() {
    let tree = common::tree(Path::new(&common::project("harness/src")));
    // Editors and file managers leave hidden files, which are no part of the crate.
    let visible = tree.into_iter().filter(|(file, _)| !file.starts_with('.') && !file.contains("/."));
    let files: BTreeMap<String, String> =
        visible.map(|(file, bytes)| (file, String::from_utf8_lossy(&bytes).into_owned())).collect();
    assert!(files.contains_key("lib.rs"), "the sources were not found");

    let lines: Vec<String> = violations(&files)
        .into_iter()
        .map(|Violation { file, line, rule, culprit }| {
            format!("harness/src/{file}:{line}: {rule:?}: {culprit}")
        })
        .collect();
    assert!(lines.is_empty(), "these break a rule of the layers:\n{}", lines.join("\n"));
}
