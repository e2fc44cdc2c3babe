//! One problem's saved cases: `NAME.in`, `NAME.out` and `NAME.json`. A case is its bytes, and needs no seed.

use std::fs;
use std::path::{Path, PathBuf};

use super::case::{NAME_DIGITS, answer_beside, as_named, case_name};
use super::files::{entries, inputs_in};
use super::{Pending, Record, RunFolder, StoreError, write};
use crate::model::digest;
use crate::model::error::Result;
use crate::os::files::real_path;

/// How much longer a name gets when another input has it.
const MORE_DIGITS: usize = 4;
/// Enough for `runs/cluster-7/shard-1`.
const RUNS_DEPTH: usize = 2;

#[derive(Debug, Clone)]
pub(crate) struct Corpus {
    root: PathBuf,
    pub(crate) problem: String,
    sharing: Sharing,
}

#[derive(Debug, Clone)]
enum Sharing {
    /// Each folder under the root is another problem's.
    Shared,
    /// The root is inside a problem's folder, so every case is that problem's, whatever it was once called.
    Private { other_problems: Vec<String> },
}

impl Corpus {
    pub(crate) const USUAL_ROOT: &str = "corpus";

    pub(crate) fn shared(root: &Path, problem: &str) -> Self {
        Self { root: root.to_owned(), problem: problem.to_owned(), sharing: Sharing::Shared }
    }

    pub(crate) fn private(root: &Path, problem: &str, other_problems: Vec<String>) -> Self {
        Self { sharing: Sharing::Private { other_problems }, ..Self::shared(root, problem) }
    }

    /// The corpus of each problem that has a folder under `root`.
    pub(crate) fn all(root: &Path) -> Result<Vec<Self>> {
        let folders = entries(root)?.into_iter().filter(|path| path.is_dir());
        Ok(folders.filter_map(|folder| Self::at(&folder)).collect())
    }

    /// The corpus whose cases are in this very folder.
    fn at(folder: &Path) -> Option<Self> {
        Some(Self::shared(folder.parent()?, &folder.file_name()?.to_string_lossy()))
    }

    /// All that a folder holds, whether it is a corpus, one problem's part of one, a run or a folder of runs.
    pub(crate) fn found_in(source: &Path) -> Result<Vec<Self>> {
        if !source.is_dir() {
            return Err(StoreError::NotAFolder(source.to_owned()).into());
        }
        let inner = RunFolder::corpus_in(source);
        let mut corpora = Self::all(if inner.is_dir() { &inner } else { source })?;
        for run in runs_under(source, RUNS_DEPTH)? {
            corpora.extend(Self::all(&RunFolder::corpus_in(&run))?);
        }
        corpora.extend(Self::at(source));
        corpora.retain(|corpus| corpus.folder() != RunFolder::pending_in(source));
        Ok(corpora)
    }

    pub(crate) fn folder(&self) -> PathBuf {
        self.root.join(&self.problem)
    }

    /// Whether a file lies in the corpus, as a case or aside.
    pub(crate) fn holds(&self, path: &Path) -> bool {
        real_path(path).is_ok_and(|path| real_path(&self.root).is_ok_and(|root| path.starts_with(root)))
    }

    pub(crate) fn pending(&self) -> Pending {
        Pending::new(self.root.join(".pending").join(&self.problem))
    }

    /// The inputs' paths, the smallest first.
    pub(crate) fn cases(&self) -> Result<Vec<PathBuf>> {
        let mut paths = inputs_in(&self.folder())?;
        if let Sharing::Private { other_problems } = &self.sharing {
            paths.extend(inputs_in(&self.root)?);
            let is_copy = |path: &PathBuf| fs::read(path).is_ok_and(|input| self.place(&input).exists());
            for former in Self::all(&self.root)? {
                if former.problem != self.problem && !other_problems.contains(&former.problem) {
                    paths.extend(former.cases()?.into_iter().filter(|path| !is_copy(path)));
                }
            }
        }
        paths.sort_by_cached_key(|path| path.metadata().map_or(0, |file| file.len()));
        Ok(paths)
    }

    /// Answers and records without an input: what a deleted input or an interrupted save leaves.
    pub(crate) fn leftovers(&self) -> Result<Vec<PathBuf>> {
        let mut paths = entries(&self.folder())?;
        paths.retain(|path| {
            let extension = path.extension().and_then(|extension| extension.to_str());
            matches!(extension, Some("out" | "ans" | "json")) && !path.with_extension("in").exists()
        });
        Ok(paths)
    }

    /// Where this input is saved, or would be. A file of that name with other bytes is left alone.
    pub(crate) fn place(&self, input: &[u8]) -> PathBuf {
        let digest = digest::of(input);
        let path = |digits: usize| self.folder().join(format!("{}.in", &digest[..digits]));
        let fits = |path: &PathBuf| {
            path.symlink_metadata().is_err()
                || fs::read(path).is_ok_and(|saved| as_named(saved, &digest) == input)
        };
        let mut ever_longer = (NAME_DIGITS..digest.len()).step_by(MORE_DIGITS).map(path);
        ever_longer.find(fits).unwrap_or_else(|| path(digest.len()))
    }

    /// Keeps the input that a role failed on. It is no case, since it has no answer and would stop every run.
    pub(crate) fn keep_unjudged(&self, input: &[u8]) -> Result<PathBuf> {
        let path = self.place_aside(".unjudged", input);
        write(&path, input)?;
        Ok(path)
    }

    /// Keeps a guided case as it was before shrinking, since no seed gives it again.
    pub(crate) fn keep_guided(&self, input: &[u8]) -> Result<()> {
        write(&self.place_of_guided(input), input)
    }

    pub(crate) fn place_of_guided(&self, input: &[u8]) -> PathBuf {
        self.place_aside(".guided", input)
    }

    /// Keeps what a solution printed on a finding's input.
    pub(crate) fn keep_output(&self, name: &str, output: &[u8]) -> Result<PathBuf> {
        let path = self.root.join(".actual").join(&self.problem).join(name);
        write(&path, output)?;
        Ok(path)
    }

    fn place_aside(&self, folder: &str, input: &[u8]) -> PathBuf {
        self.root.join(folder).join(&self.problem).join(format!("{}.in", case_name(input)))
    }

    /// Saves a case unless it is there already. The input comes last, so a case exists whole or not at all.
    ///
    /// A case that is there gets the answer only if it has none, or if its own is from before an edit of the reference.
    /// It is marked for sanitizers if the new record is.
    pub(crate) fn save(&self, input: &[u8], answer: Option<&[u8]>, record: &Record) -> Result<PathBuf> {
        let path = self.place(input);
        let is_new = !path.exists();
        let known = if is_new { None } else { Record::beside(&path).unwrap_or_default() };
        let mut updated = known.clone();
        let is_outdated = known.as_ref().is_some_and(|known| known.is_outdated_by(record));
        if let Some(answer) = answer
            && (is_new || is_outdated || answer_beside(&path).is_none())
        {
            write(&path.with_extension("out"), answer)?;
            if let Some(updated) = updated.as_mut().filter(|updated| is_outdated || updated.no_answer) {
                updated.reference_hash.clone_from(&record.reference_hash);
                updated.no_answer = false;
            }
        }
        if record.sanitize {
            updated.get_or_insert_with(|| record.clone()).sanitize = true;
        }
        if let Some(updated) = updated.filter(|updated| !is_new && Some(updated) != known.as_ref()) {
            updated.write_beside(&path)?;
        }
        if is_new {
            record.write_beside(&path)?;
            write(&path, input)?;
        }
        Ok(path)
    }
}

fn runs_under(folder: &Path, depth: usize) -> Result<Vec<PathBuf>> {
    let mut runs = Vec::new();
    if depth == 0 {
        return Ok(runs);
    }
    for inner in entries(folder)?.into_iter().filter(|inner| inner.is_dir()) {
        if RunFolder::exists(&inner) {
            runs.push(inner);
        } else {
            runs.extend(runs_under(&inner, depth - 1)?);
        }
    }
    Ok(runs)
}
