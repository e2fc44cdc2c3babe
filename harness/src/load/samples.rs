//! Finds the tests that lie in a plain folder.

use std::path::Path;

use super::spec::TestSpec;
use crate::model::error::Result;

/// The samples of a problem folder.
pub(super) fn of_folder(_folder: &Path) -> Result<Vec<TestSpec>> {
    Ok(Vec::new())
}

/// For `--tests`: inputs with their answers, at any depth.
pub(super) fn under(_folder: &Path) -> Result<Vec<TestSpec>> {
    Ok(Vec::new())
}
