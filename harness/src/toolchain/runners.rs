//! Builds the warm runners, once for each toolchain.

#[cfg(test)]
mod sameness;

use std::ffi::OsString;
use std::path::PathBuf;

use super::cache::Cache;
use super::languages::{Language, WarmKind};
use super::template::Values;
use super::{BuildError, tool};
use crate::model::digest;
use crate::model::error::Result;
use crate::os::System;
use crate::os::files::find_executable;
use crate::run::Arguments;
use crate::store;

/// A file of `assets/warm`: its name and its text.
type Asset = (&'static str, &'static str);

macro_rules! asset {
    ($name:literal) => {
        ($name, include_str!(concat!("../../assets/warm/", $name)))
    };
}

const NATIVE: &[Asset] = &[
    asset!("native/hook.c"),
    asset!("native/channel.h"),
    asset!("native/fork.h"),
    asset!("native/reuse.h"),
    asset!("native/reuse_calls.h"),
    asset!("native/reuse_kernel.h"),
    asset!("native/reuse_memory.h"),
];
const PYTHON: &[Asset] = &[
    asset!("python/fork.py"),
    asset!("python/recursion_limit.py"),
    asset!("python/reuse.py"),
    asset!("python/reuse_allowed.py"),
    asset!("python/reuse_meter.py"),
    asset!("python/reuse_reach.py"),
    asset!("python/reuse_streams.py"),
    asset!("python/reuse_survey.py"),
];
const NODE: &[Asset] = &[
    asset!("node/basics.cjs"),
    asset!("node/case.cjs"),
    asset!("node/channel.cjs"),
    asset!("node/files.cjs"),
    asset!("node/forbidden.cjs"),
    asset!("node/gauges.cjs"),
    asset!("node/reuse.cjs"),
    asset!("node/shared.cjs"),
    asset!("node/view.cjs"),
];
const JAVA: Asset = asset!("BanryeWarm.java");

/// Asks the native hook for the runner that keeps one process.
const REUSE_VARIABLE: &str = "BANRYE_REUSE";

/// One of a language's runners.
#[derive(Clone)]
pub(super) struct Rung {
    /// What `{warm}` stands for: an object to link, a script to run, or a JVM's other main class.
    pub(super) words: Vec<OsString>,
    pub(super) env: Vec<(String, OsString)>,
    pub(super) arguments: Arguments,
}

impl Rung {
    fn interpreted(words: Vec<OsString>) -> Self {
        Self { words, env: Vec::new(), arguments: Arguments::Made }
    }
}

/// The native runners are built on the system calls of Linux.
pub(super) fn exist_for(kind: WarmKind) -> bool {
    kind != WarmKind::Native || System::THIS == System::Linux
}

/// The fastest first.
pub(super) fn prepare(kind: WarmKind, language: &Language, tools: &Values) -> Result<Vec<Rung>> {
    let scripts = |files: &[Asset], runners: &[&str]| -> Result<Vec<Rung>> {
        let folder = build(files, Vec::new(), language, tools)?;
        Ok(runners.iter().map(|name| Rung::interpreted(vec![folder.join(name).into()])).collect())
    };
    match kind {
        WarmKind::Native => native(language, tools),
        WarmKind::Python if System::THIS == System::Windows => scripts(PYTHON, &["python/reuse.py"]),
        WarmKind::Python => scripts(PYTHON, &["python/reuse.py", "python/fork.py"]),
        WarmKind::Node => scripts(NODE, &["node/reuse.cjs"]),
        WarmKind::Java => java(tools.get("compiler").to_vec(), language, tools),
        WarmKind::Kotlin => {
            let javac = find_executable("javac").ok_or(BuildError::RunnerNeedsCompiler("javac"))?;
            java(vec![javac.into()], language, tools)
        }
    }
}

/// One object holds both runners.
fn native(language: &Language, tools: &Values) -> Result<Vec<Rung>> {
    let compiler = ["cc", "gcc", "clang", "g++"].into_iter().find_map(find_executable);
    let compiler = compiler.ok_or(BuildError::RunnerNeedsCompiler("a C compiler"))?;
    let mut command: Vec<OsString> = vec![compiler.into()];
    command.extend(["-x", "c", "-O1", "-fPIC", "-c", "native/hook.c", "-o", "warm.o"].map(OsString::from));
    let words = vec![build(NATIVE, command, language, tools)?.join("warm.o").into()];
    let fork = Rung { words, env: Vec::new(), arguments: Arguments::Overwritten };
    let reuse = Rung { env: vec![(REUSE_VARIABLE.to_owned(), "1".into())], ..fork.clone() };
    Ok(vec![reuse, fork])
}

fn java(mut command: Vec<OsString>, language: &Language, tools: &Values) -> Result<Vec<Rung>> {
    let (source, _) = JAVA;
    command.extend(["-XDstringConcat=inline", source].map(OsString::from));
    let folder = build(&[JAVA], command, language, tools)?;
    // Each case's classes are new, so the optimising compiler would only throw its work away.
    let words = vec!["-XX:TieredStopAtLevel=1".into(), "-cp".into(), folder.into(), "BanryeWarm".into()];
    Ok(vec![Rung::interpreted(words)])
}

/// A folder of the cache that holds the files, and what the command, if there is one, makes of them.
fn build(files: &[Asset], command: Vec<OsString>, language: &Language, tools: &Values) -> Result<PathBuf> {
    let identity = command.iter().chain(tools.get("tools")).map(|word| word.as_encoded_bytes());
    let texts = files.iter().flat_map(|(name, text)| [name.as_bytes(), text.as_bytes()]);
    let entry = digest::of_parts(identity.chain(texts));
    let cache = Cache::open()?;
    if let Some(folder) = cache.get(&entry) {
        return Ok(folder);
    }
    let draft = cache.draft()?;
    for (name, text) in files {
        store::write(&draft.path().join(name), text.as_bytes())?;
    }
    if !command.is_empty() {
        let report = tool::run(tool::request(command, language, tools, draft.path())?)?;
        if report.has_failed {
            return Err(BuildError::RunnerDoesNotBuild(report.messages).into());
        }
    }
    cache.publish(draft, &entry)
}
