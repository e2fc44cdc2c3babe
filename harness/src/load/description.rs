//! Reads the description of a problem's inputs.

use std::path::Path;

use super::files::text_of;
use super::{LoadError, Overrides, Spec};
use crate::model::diagnosis::Quote;
use crate::model::digest;
use crate::model::error::{Result, cannot_read};
use crate::problem::Problem;

const GUESS_MARKS: [&str; 2] = ["# guess:", "# unused:"];
/// Every finding in a journal has them all.
const MOST_GUESSES: usize = 100;

/// Gives the problem the description in this file, if there is one, and gives back its text.
pub(super) fn add(problem: &mut Problem, path: &Path) -> Result<Option<String>> {
    let Some(text) = text_of(path)? else { return Ok(None) };
    let inputs =
        generator::describe(&text).map_err(|error| LoadError::bad_description(path, &text, error))?;
    problem.inputs = Some(inputs);
    problem.guesses = guesses(&path.strip_prefix(".").unwrap_or(path).display().to_string(), &text);
    Ok(Some(text))
}

/// The lines with a comment that `draft` has left, and that nobody has taken out.
fn guesses(file: &str, text: &str) -> Vec<Quote> {
    let guess = |(number, line): (usize, &str)| {
        let mut comments = line.match_indices('#').map(|(start, _)| line.split_at(start));
        // A `#` within quotes is a letter.
        let (_, comment) = comments.find(|(before, _)| before.matches('"').count() % 2 == 0)?;
        let message = &comment[GUESS_MARKS.iter().filter_map(|mark| comment.find(mark)).min()?..];
        Some(Quote::new(file, number, line, &message[1..]))
    };
    (1..).zip(text.lines()).filter_map(guess).take(MOST_GUESSES).collect()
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
