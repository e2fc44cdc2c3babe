//! Builds the warm runners, once for each toolchain.

use std::ffi::OsString;
use std::path::PathBuf;

use super::cache::Cache;
use super::languages::{Language, WarmKind};
use super::template::Values;
use super::{BuildError, tool};
use crate::model::digest;
use crate::model::error::Result;
use crate::os::files::find_executable;
use crate::store;

/// The words that `{warm}` stands for: an object to link, a script to run, or a JVM's other main class.
pub(super) fn prepare(kind: WarmKind, language: &Language, tools: &Values) -> Result<Vec<OsString>> {
    let build = |file: &str, text: &str, compiler: &[OsString], arguments: &[&str]| -> Result<PathBuf> {
        let words: Vec<OsString> =
            compiler.iter().cloned().chain(arguments.iter().map(OsString::from)).collect();
        let identity = words.iter().chain(tools.get("tools")).map(|word| word.as_encoded_bytes());
        let name = digest::of_parts(identity.chain([text.as_bytes()]));
        let cache = Cache::open()?;
        if let Some(folder) = cache.get(&name) {
            return Ok(folder);
        }
        let draft = cache.draft()?;
        store::write(&draft.path().join(file), text.as_bytes())?;
        let report = tool::run(tool::request(words, language, tools, draft.path())?)?;
        if report.has_failed {
            return Err(BuildError::RunnerDoesNotBuild(report.messages).into());
        }
        cache.publish(draft, &name)
    };
    match kind {
        WarmKind::Native => {
            let compiler = ["cc", "gcc", "clang", "g++"].into_iter().find_map(find_executable);
            let compiler = compiler.ok_or(BuildError::RunnerNeedsCompiler("a C compiler"))?;
            let arguments = ["-x", "c", "-O1", "-fPIC", "-c", "native.c", "-o", "warm.o"];
            let folder = build(
                "native.c",
                include_str!("../../assets/warm/native.c"),
                &[compiler.into()],
                &arguments,
            )?;
            Ok(vec![folder.join("warm.o").into()])
        }
        WarmKind::Python => {
            let folder = build("runner.py", include_str!("../../assets/warm/runner.py"), &[], &[])?;
            Ok(vec![folder.join("runner.py").into()])
        }
        WarmKind::Java | WarmKind::Kotlin => {
            let javac = || find_executable("javac").map(|path| vec![path.into()]);
            let compiler =
                if kind == WarmKind::Java { Some(tools.get("compiler").to_vec()) } else { javac() };
            let compiler = compiler.ok_or(BuildError::RunnerNeedsCompiler("javac"))?;
            let text = include_str!("../../assets/warm/BanryeWarm.java");
            let folder =
                build("BanryeWarm.java", text, &compiler, &["-XDstringConcat=inline", "BanryeWarm.java"])?;
            // Each case's classes are new, so the optimising compiler would only throw its work away.
            Ok(vec!["-XX:TieredStopAtLevel=1".into(), "-cp".into(), folder.into(), "BanryeWarm".into()])
        }
    }
}
