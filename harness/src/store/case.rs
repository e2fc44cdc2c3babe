//! The files of one saved case, as they are on disk.

use std::path::{Path, PathBuf};

use super::{MAX_CASE_BYTES, Record, read_at_most};
use crate::model::error::Result;
use crate::model::{digest, line_ends};

/// 48 bits, so that a corpus of a million cases rarely needs a longer name.
pub(super) const NAME_DIGITS: usize = 12;

pub(crate) fn case_name(input: &[u8]) -> String {
    digest::of(input)[..NAME_DIGITS].to_owned()
}

/// An input with the line ends that it had when it got its name, whatever a git checkout has made of them.
pub(super) fn as_named(input: Vec<u8>, name: &str) -> Vec<u8> {
    let is_named = |form: &Vec<u8>| digest::of(form).starts_with(name);
    if is_named(&input) {
        return input;
    }
    let with_lf = line_ends::to_lf(input.clone());
    [line_ends::to_crlf(&with_lf), with_lf].into_iter().find(is_named).unwrap_or(input)
}

/// Reads an input that has this name.
pub(crate) fn read_named(path: &Path, name: &str) -> Result<Vec<u8>> {
    Ok(as_named(read_at_most(path, MAX_CASE_BYTES)?, name))
}

pub(super) fn answer_beside(input: &Path) -> Option<PathBuf> {
    ["out", "ans"].map(|extension| input.with_extension(extension)).into_iter().find(|path| path.exists())
}

/// The input can be used even where the answer or the record cannot be read.
pub(crate) struct StoredCase {
    pub(crate) input: Vec<u8>,
    /// In UTF-8 with LF, whatever the file is in.
    pub(crate) answer: Result<Option<Vec<u8>>>,
    pub(crate) record: Result<Option<Record>>,
    /// The start of the input's digest, if banrye named the case.
    digest: Option<String>,
}

impl StoredCase {
    pub(crate) fn read(path: &Path) -> Result<Self> {
        let mut input = read_at_most(path, MAX_CASE_BYTES)?;
        let record = Record::beside(path);
        let read_text = |path: PathBuf| -> Result<Vec<u8>> {
            Ok(generator::decode(&read_at_most(&path, MAX_CASE_BYTES)?).into_bytes())
        };
        let answer = answer_beside(path).map(read_text).transpose();
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        let looks_like_digest =
            name.len() >= NAME_DIGITS && name.bytes().all(|byte| byte.is_ascii_hexdigit());
        let digest = (looks_like_digest && matches!(record, Ok(Some(_)))).then(|| name.into_owned());
        if let Some(name) = &digest {
            input = as_named(input, name);
        }
        Ok(Self { input, answer, record, digest })
    }

    pub(crate) fn has_digest_as_name(&self) -> bool {
        self.digest.is_some()
    }

    pub(crate) fn is_named_after(&self, text: &[u8]) -> bool {
        self.digest.as_ref().is_some_and(|start| digest::of(text).starts_with(start))
    }
}
