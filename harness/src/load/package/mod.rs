//! Readers of the package formats. Each fills a [`Spec`] from the package's files, and runs nothing.

mod root;
mod yaml;

use std::path::Path;

use super::Spec;
use crate::model::error::Result;

/// Nothing, if the folder is in none of the formats.
pub(super) fn read(_folder: &Path) -> Result<Option<Spec>> {
    Ok(None)
}
