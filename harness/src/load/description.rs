//! Reads the description of a problem's inputs.

use std::path::Path;

use super::files::text_of;
use super::{LoadError, Overrides, Spec};
use crate::model::digest;
use crate::model::error::{Result, cannot_read};
use crate::problem::Problem;

/// Gives the problem the description in this file, if there is one, and gives back its text.
pub(super) fn add(problem: &mut Problem, path: &Path) -> Result<Option<String>> {
    let Some(text) = text_of(path)? else { return Ok(None) };
    let inputs =
        generator::describe(&text).map_err(|error| LoadError::bad_description(path, &text, error))?;
    problem.inputs = Some(inputs);
    Ok(Some(text))
}

/// A file that a flag names must be there.
pub(super) fn require(path: &Path) -> Result<()> {
    std::fs::metadata(path).map(|_| ()).map_err(|error| cannot_read(path, error))
}

/// A package has no description of its own to replace, so that of `--fmt` takes the place of its generators.
pub(super) fn put_in_package(mut spec: Spec, overrides: &Overrides) -> Result<Spec> {
    let Some(path) = &overrides.description else { return Ok(spec) };
    let text = add(&mut spec.problem, path)?.unwrap_or_default();
    let identity = &mut spec.problem.identity;
    identity.files_hash = digest::of_parts([&identity.files_hash, &text]);
    spec.generators = Ok(Vec::new());
    Ok(spec)
}
