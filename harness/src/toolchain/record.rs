//! Keeps beside a build of C, C++ or Rust what a finding's diagnosis needs of it.

use std::path::Path;

use super::languages::Language;
use super::template::Values;
use crate::model::error::{Result, cannot_write};
use crate::run::BuildRecord;
use crate::store;

const FILE_NAME: &str = "record.json";

/// `values` are those with which the compiler has just succeeded.
pub(super) fn write(folder: &Path, language: &Language, values: &Values, messages: &str) -> Result<()> {
    if language.sanitize.is_empty() {
        return Ok(());
    }
    let mut values = values.clone();
    let mut flags = values.get("flags").to_vec();
    flags.retain(|flag| !flag.as_encoded_bytes().starts_with(b"-O"));
    values.set("flags", flags);
    let unoptimised = values.expand(&language.build)?.iter().map(|word| word.display().to_string()).collect();
    let record = BuildRecord { messages: messages.to_owned(), unoptimised };
    let text = serde_json::to_vec(&record).map_err(|error| cannot_write(folder, error))?;
    store::write(&folder.join(FILE_NAME), &text)
}

/// An empty one for another language, and for a build by an earlier release.
pub(super) fn read(folder: &Path) -> BuildRecord {
    serde_json::from_slice(&std::fs::read(folder.join(FILE_NAME)).unwrap_or_default()).unwrap_or_default()
}
