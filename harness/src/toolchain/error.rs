//! Why a program could not be built.

use std::path::PathBuf;

use super::USER_S_TABLE;
use crate::model::error::{Cause, Class};

#[derive(Debug, thiserror::Error)]
pub(super) enum BuildError {
    #[error("{} is not a file", .0.display())]
    NotAFile(PathBuf),
    #[error("{} is neither executable nor in a known language ({}); {advice}", .path.display(), .extensions.join(" "))]
    NotAProgram { path: PathBuf, extensions: Vec<String>, advice: String },
    #[error("{} is a Cargo project, and banrye builds single sources; {advice}", .path.display())]
    CargoProject { path: PathBuf, advice: String },
    #[error("-I: there is no folder {}", .0.display())]
    NoIncludeFolder(PathBuf),
    #[error("{0} is in no known language")]
    UnknownLanguage(String),
    #[error(
        "{language} needs {tool}, which is not on PATH; install it{}",
        .install.as_ref().map(|how| format!(" ({how})")).unwrap_or_default()
    )]
    MissingTool { language: String, tool: String, install: Option<String> },
    #[error("the language table has {{{name}}} in {word:?}, where it has no value")]
    UnknownPlaceholder { name: String, word: String },
    #[error("the built-in language table: {0}")]
    BuiltInTable(String),
    #[error(
        "{name} does not compile:\n{messages}{}",
        .advice.as_ref().map(|advice| format!("\n{advice}")).unwrap_or_default()
    )]
    DoesNotCompile { name: String, messages: String, advice: Option<String> },
    #[error("{0} has no `public static void main(String[] args)`, and no other `void main`")]
    NoMainMethod(String),
    #[error("its compiler has no sanitizers, or lacks their libraries")]
    NoSanitizers,
    #[error("--sanitize needs a source file, since it changes the build")]
    SanitizeNeedsSource,

    #[error("{} has no source in a language that banrye knows; one can be added in {USER_S_TABLE}", .0.display())]
    NoKnownSource(PathBuf),
    #[error("{} has sources in both {first} and {second}, and a program has one language", .path.display())]
    SeveralLanguages { path: PathBuf, first: String, second: String },
    #[error("{} has several sources, and none is called main or __main__", .0.display())]
    NoMainSource(PathBuf),
    #[error("{} has no file or class {entry}, which is said to start it", .path.display())]
    NoSuchEntry { path: PathBuf, entry: String },
    #[error("{} is too large for one program: it has over {files} files and folders, or over {mb} MB", .path.display())]
    ProgramIsTooLarge { path: PathBuf, files: usize, mb: u64 },
    #[error("the build script of {} fails:\n{messages}", .path.display())]
    ScriptFails { path: PathBuf, messages: String },
    #[error("the build script of {} leaves no file called run", .0.display())]
    ScriptLeavesNoRun(PathBuf),

    #[error("--cmd: {0}")]
    CommandSyntax(shell_words::ParseError),
    #[error("--cmd is empty")]
    CommandIsEmpty,
    #[error("--cmd: there is no executable {0:?}")]
    CommandHasNoExecutable(String),
    #[error("--cmd: there is no file {0}")]
    CommandHasNoFile(String),

    #[error("its warm runner needs {0}")]
    RunnerNeedsCompiler(&'static str),
    #[error("its warm runner does not build: {0}")]
    RunnerDoesNotBuild(String),
    #[error("it does not link with the runner")]
    RunnerDoesNotLink,
    #[error("it opens files beside its source")]
    RunnerCannotStage,
    #[error("it uses classes from CLASSPATH")]
    RunnerHasNoClassPath,
}

impl Cause for BuildError {
    fn class(&self) -> Class {
        Class::Start
    }
}
