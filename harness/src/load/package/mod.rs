//! Readers of the package formats. Each fills a [`Spec`] from the package's files, and runs nothing.

mod error;
mod families;
mod format;
mod kattis;
mod library_checker;
mod parts;
mod polygon;
mod root;
mod testcase_ac;
mod testlib;
mod yaml;

use std::path::Path;

use format::Format;
use root::Root;

use super::{Overrides, Spec};
use crate::model::error::Result;

/// Nothing, if the folder is in none of the formats.
pub(super) fn read(folder: &Path, overrides: &Overrides) -> Result<Option<Spec>> {
    let Some(format) = Format::of(folder, overrides)? else { return Ok(None) };
    let root = Root::new(folder)?;
    let spec = match format {
        Format::Kattis => kattis::read(&root)?,
        Format::Polygon => polygon::read(&root)?,
        Format::LibraryChecker => library_checker::read(&root)?,
        Format::TestcaseAc => testcase_ac::read(&root, overrides)?,
    };
    Ok(Some(spec))
}

/// The name of a package's problem, if the folder is a package that can be read.
pub(super) fn name_of(folder: &Path) -> Option<String> {
    Some(read(folder, &Overrides::default()).ok()??.problem.name)
}
