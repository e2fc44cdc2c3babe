//! A built program: how to start it, and how it gets its input and gives its output.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::{Fidelity, Outcome, WarmCommand};
use crate::model::error::{Result, cannot_write};
use crate::model::limits::{Bonus, Limits, MB};
use crate::os::System;
use crate::os::process::{End, Limit, Request, Spawner, Usage};
use crate::store::read_at_most;

/// What is kept of the output of a program that exceeded a limit.
pub(super) const STOPPED_OUTPUT_BYTES: u64 = 64 << 10;
/// Room for the garbage of an untuned runtime. Its own flags still bound what the program keeps.
const GARBAGE_BYTES: u64 = 2048 * MB;

/// Files that a program uses in place of its standard streams, relative to where it runs.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Files {
    pub(crate) input: Option<PathBuf>,
    pub(crate) output: Option<PathBuf>,
}

#[derive(Clone)]
pub(crate) struct Program {
    /// Its path or its command line, as the user wrote it.
    pub(crate) name: String,
    pub(crate) words: Vec<OsString>,
    pub(crate) env: Vec<(String, OsString)>,
    /// The user's variables that it does not inherit.
    pub(crate) removed_env: Vec<String>,
    /// How it starts without the settings by which we save memory, if there are any.
    pub(super) untuned: Option<Untuned>,
    /// Where it runs, if not in a scratch folder.
    pub(crate) folder: Option<PathBuf>,
    /// Of its content, and of nothing that differs between machines.
    pub(crate) hash: String,
    /// The user's own files that it was built from or that it loads. Another machine needs these to run it.
    pub(crate) needed_files: Vec<PathBuf>,
    pub(crate) limits: Limits,
    pub(crate) files: Files,
    /// Whether standard output is its answer when its output file stays empty.
    pub(crate) may_ignore_files: bool,
    /// Another file that holds the input, since the source names it as its standard input.
    pub(crate) stdin_file: Option<PathBuf>,
    /// The names and contents of files that are put in its working folder before each run.
    pub(crate) staged: Vec<(PathBuf, Vec<u8>)>,
    /// Its warm runners, the fastest first.
    pub(crate) warm: Vec<WarmCommand>,
    /// Missing for an executable and for a command line.
    pub(crate) source: Option<SourceFacts>,
    /// Whether the user gave it as a command line, and not as a file.
    pub(crate) is_command: bool,
}

#[derive(Clone)]
pub(super) struct Untuned {
    pub(super) words: Vec<OsString>,
    pub(super) env: Vec<(String, OsString)>,
}

/// What is known of a program that was built from a source.
#[derive(Clone)]
pub(crate) struct SourceFacts {
    /// As the user wrote it.
    pub(crate) name: String,
    /// The file that was built.
    pub(crate) copy: PathBuf,
    /// The copy's file name, where that is not the user's choice and so must not be shown.
    pub(crate) invented_name: Option<String>,
    pub(crate) language: String,
    /// For the build and for the run.
    pub(crate) flags: Vec<String>,
    /// What its language adds to the limits.
    pub(crate) bonus: Bonus,
    /// The data files that it names.
    pub(crate) opens: Vec<String>,
    /// Whether `--sanitize` would add checks to it.
    pub(crate) could_sanitize: bool,
    pub(crate) is_sanitized: bool,
    pub(crate) build: BuildRecord,
    /// Whether it uses a `long` that has 32 bits here, and 64 on most judges.
    pub(crate) has_narrow_long: bool,
    /// Whether PyPy would run it, and probably faster.
    pub(crate) could_use_pypy: bool,
}

/// What a diagnosis needs of a build.
#[derive(Clone, Default, serde::Serialize, serde::Deserialize)]
pub(crate) struct BuildRecord {
    /// The compiler's.
    pub(crate) messages: String,
    /// The command that builds the same without optimisation, in a folder that has the source's copy.
    pub(crate) unoptimised: Vec<String>,
}

impl SourceFacts {
    pub(super) fn with_own_name(&self, text: &str) -> String {
        // Through a mark, since the user's name may itself hold the invented one.
        const MARK: &str = "\0";
        let mut marked = text.replace(&*self.copy.to_string_lossy(), MARK);
        if let Some(invented) = &self.invented_name {
            marked = marked.replace(invented, MARK);
        }
        marked.replace(MARK, &self.name)
    }
}

impl Program {
    pub(crate) fn new(name: &str, words: Vec<OsString>, hash: String, limits: Limits, files: Files) -> Self {
        Self {
            name: name.to_owned(),
            words,
            env: Vec::new(),
            removed_env: Vec::new(),
            untuned: None,
            folder: None,
            hash,
            needed_files: Vec::new(),
            limits,
            files,
            may_ignore_files: false,
            stdin_file: None,
            staged: Vec::new(),
            warm: Vec::new(),
            source: None,
            is_command: false,
        }
    }

    /// Sets the command and the variables with which a time limit is confirmed.
    pub(crate) fn set_untuned(&mut self, words: Vec<OsString>, env: Vec<(String, OsString)>) {
        let differs = words != self.words || env != self.env;
        self.untuned = differs.then_some(Untuned { words, env });
    }

    /// A request to start `words` with this program's variables, in its folder.
    pub(super) fn request(&self, words: Vec<OsString>, limits: Limits) -> Request {
        Request {
            env: self.env.clone(),
            removed_env: self.removed_env.clone(),
            folder: self.folder.clone(),
            ..Request::new(words, limits)
        }
    }

    /// The request that confirms a time limit, if a run ended with one and our settings may be the cause.
    pub(super) fn untuned_request(&self, end: End, limits: Limits) -> Option<Request> {
        // A shorter limit is only a trial, and accuses nobody.
        let is_too_slow = end == End::Over(Limit::Time) && limits.time >= self.limits.time;
        let untuned = self.untuned.as_ref().filter(|_| is_too_slow)?;
        let limits = Limits { memory_bytes: limits.memory_bytes.saturating_add(GARBAGE_BYTES), ..limits };
        Some(Request { env: untuned.env.clone(), ..self.request(untuned.words.clone(), limits) })
    }

    /// Puts the input on standard input and in the program's own file, and empties its output file.
    pub(super) fn feed(&self, spawner: &mut Spawner, input: &[u8]) -> Result<()> {
        spawner.reset(input)?;
        for (name, content) in &self.staged {
            put(&spawner.folder().join(name), content)?;
        }
        for (name, content) in
            [(&self.stdin_file, input), (&self.files.input, input), (&self.files.output, &[])]
        {
            let Some(name) = name else { continue };
            put(&spawner.folder().join(name), content)?;
        }
        Ok(())
    }

    pub(super) fn collect(&self, spawner: &Spawner, usage: Usage, fidelity: Fidelity) -> Result<Outcome> {
        let Usage { end, cpu, peak_bytes } = usage;
        let most = if matches!(end, End::Over(_)) { STOPPED_OUTPUT_BYTES } else { self.limits.output_bytes };
        // A file that is missing or too large is an empty answer.
        let written = self
            .files
            .output
            .as_ref()
            .map(|name| read_at_most(&spawner.folder().join(name), most).unwrap_or_default());
        let stdout = match written {
            Some(answer) if !(answer.is_empty() && self.may_ignore_files) => answer,
            _ => spawner.stdout(most)?,
        };
        // Only a finding shows this, and a warm run is seldom one.
        let read_stdin = fidelity == Fidelity::Warm || spawner.stdin_was_read();
        Ok(Outcome {
            stdout: System::THIS.plain_text(stdout),
            stderr: System::THIS.plain_text(spawner.stderr()?),
            cpu,
            peak_bytes,
            read_stdin,
            fidelity,
            ..Outcome::ended(end)
        })
    }
}

fn put(path: &Path, content: &[u8]) -> Result<()> {
    let folder = path.parent().unwrap_or(path);
    std::fs::create_dir_all(folder)
        .and_then(|()| std::fs::write(path, content))
        .map_err(|error| cannot_write(path, error))
}
