//! A built program: how to start it, and how it gets its input and gives its output.

use std::ffi::OsString;
use std::path::PathBuf;

use super::{Fidelity, Outcome, WarmCommand};
use crate::model::error::{Result, cannot_write};
use crate::model::limits::Limits;
use crate::os::process::{End, Spawner, Usage};
use crate::store::read_at_most;

/// What is kept of the output of a program that did not end well.
const BROKEN_OUTPUT_BYTES: u64 = 64 << 10;

/// Files that a program uses in place of its standard streams, relative to where it runs.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Files {
    pub(crate) input: Option<PathBuf>,
    pub(crate) output: Option<PathBuf>,
}

pub(crate) struct Program {
    pub(crate) words: Vec<OsString>,
    pub(crate) env: Vec<(String, OsString)>,
    /// Where it runs, if not in a scratch folder.
    pub(crate) folder: Option<PathBuf>,
    /// Of its content, and of nothing that differs between machines.
    pub(crate) hash: String,
    /// The user's own files that it was built from or that it loads. Another machine needs these to run it.
    pub(crate) needed_files: Vec<PathBuf>,
    pub(crate) limits: Limits,
    pub(crate) files: Files,
    pub(crate) warm: Option<WarmCommand>,
    /// Missing for an executable and for a command line.
    pub(crate) source: Option<SourceFacts>,
    /// Whether the user gave it as a command line, and not as a file.
    pub(crate) is_command: bool,
}

/// What is known of a program that was built from a source.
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
    /// The data files that it names.
    pub(crate) opens: Vec<String>,
    /// Whether `--sanitize` would add checks to it.
    pub(crate) could_sanitize: bool,
    /// Whether PyPy would run it, and probably faster.
    pub(crate) could_use_pypy: bool,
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
    pub(crate) fn new(words: Vec<OsString>, hash: String, limits: Limits, files: Files) -> Self {
        Self {
            words,
            env: Vec::new(),
            folder: None,
            hash,
            needed_files: Vec::new(),
            limits,
            files,
            warm: None,
            source: None,
            is_command: false,
        }
    }

    /// Puts the input on standard input and in the program's own file, and empties its output file.
    pub(super) fn feed(&self, spawner: &mut Spawner, input: &[u8]) -> Result<()> {
        spawner.reset(input)?;
        for (name, content) in [(&self.files.input, input), (&self.files.output, &[])] {
            let Some(name) = name else { continue };
            let path = spawner.folder().join(name);
            let folder = path.parent().unwrap_or(spawner.folder());
            std::fs::create_dir_all(folder).map_err(|error| cannot_write(&path, error))?;
            std::fs::write(&path, content).map_err(|error| cannot_write(&path, error))?;
        }
        Ok(())
    }

    pub(super) fn collect(&self, spawner: &Spawner, usage: Usage, fidelity: Fidelity) -> Result<Outcome> {
        let Usage { end, cpu, peak_bytes } = usage;
        let most = if matches!(end, End::Exited(_)) { self.limits.output_bytes } else { BROKEN_OUTPUT_BYTES };
        let stdout = match &self.files.output {
            // A file that is missing or too large is an empty answer.
            Some(name) => read_at_most(&spawner.folder().join(name), most).unwrap_or_default(),
            None => spawner.stdout(most)?,
        };
        let mut outcome = Outcome { stdout, cpu, peak_bytes, fidelity, ..Outcome::ended(end) };
        // Nobody is accused on a warm outcome, so what only a finding shows is not worth reading.
        if fidelity == Fidelity::Exact {
            outcome.stderr = spawner.stderr()?;
            outcome.read_stdin = spawner.stdin_was_read();
        }
        Ok(outcome)
    }
}
