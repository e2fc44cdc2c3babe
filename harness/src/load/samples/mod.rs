//! Finds the tests that lie in a plain folder.

mod cph;
mod material;
mod names;
mod tree;

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

pub(crate) use material::Material;
pub(super) use tree::under;

use super::files::{files_in, inside, sources_in};
use super::names::{Purpose, SOLUTION_STEMS, owner_of, siblings_of};
use super::spec::{TestSource, TestSpec};
use crate::model::error::Result;
use crate::model::role::Role;
use crate::problem::TestKind;
use crate::run::Files;

const SAMPLE_FOLDERS: [&str; 3] = ["test", "tests", "samples"];
/// Beside the sources, a pair with one of these names is what the last run by hand left behind.
const SCRATCH_STEMS: [&str; 4] = ["in", "input", "temp", "tmp"];
/// Every kind of executable has a zero byte well within this.
const SNIFFED_BYTES: u64 = 4096;
/// Four times what judges allow a source.
const SEARCHED_SOURCE_BYTES: u64 = 256 * 1024;

/// The samples in the folder of a loose solution, without those that are another problem's by their names.
#[derive(Default)]
pub(super) struct LooseSamples {
    /// Named after the solution.
    pub(super) own: Vec<TestSpec>,
    /// Named after none.
    pub(super) shared: Vec<TestSpec>,
    /// Inputs that are named after the solution, and have no answer.
    pub(super) unanswered: Vec<PathBuf>,
}

/// The samples of a problem folder.
pub(super) fn of_folder(folder: &Path) -> Result<Vec<TestSpec>> {
    let sources = sources_in(folder)?;
    let mut solutions = sources.iter().filter(|path| !matches!(Purpose::of(path), Purpose::ServesFolder(_)));
    // Among several sources without a role, any one may solve another problem.
    let only_solution = solutions.next().filter(|_| solutions.next().is_none());
    let is_of_this_problem = |source: &Path| match Purpose::of(source) {
        Purpose::ServesFolder(role) => role == Role::Reference,
        Purpose::Solves(stem) if SOLUTION_STEMS.contains(&stem.to_lowercase().as_str()) => true,
        _ => only_solution.is_some_and(|only| only == source),
    };
    let mut samples = in_files(folder, &sources)?;
    samples.extend(cph::samples(folder, &sources, is_of_this_problem));
    Ok(samples)
}

/// `problems` are all that the folder has.
pub(super) fn of_loose(folder: &Path, problem: &str, problems: &[String]) -> Result<LooseSamples> {
    let sources = sources_in(folder)?;
    let claimants = [problems, &[problem.to_owned()]].concat();
    let mut samples = LooseSamples::default();
    for sample in in_files(folder, &sources)? {
        match owner_of(&sample.name, &claimants) {
            Some(owner) if owner.eq_ignore_ascii_case(problem) => samples.own.push(sample),
            Some(_) => {}
            None => samples.shared.push(sample),
        }
    }
    let is_unanswered = |path: &PathBuf| {
        let is_scratch = path.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case(problem));
        let is_taken = samples.own.iter().any(|sample| sample.name == *path);
        let is_own = owner_of(path, &claimants).is_some_and(|owner| owner.eq_ignore_ascii_case(problem));
        has_extension(path, "in") && is_own && !is_scratch && !is_taken
    };
    samples.unanswered = files_in(folder)?.into_iter().filter(is_unanswered).collect();
    // Beside `a1.in`, `b1.in` is a sample of a task whose solution is not written yet.
    if !samples.own.is_empty() {
        let siblings = siblings_of(problem);
        samples.shared.retain(|sample| owner_of(&sample.name, &siblings).is_none());
    }
    let is_own = |source: &Path| Purpose::of(source).problem().is_some_and(|own| own == problem);
    samples.own.extend(cph::samples(folder, &sources, is_own));
    Ok(samples)
}

fn in_files(folder: &Path, sources: &[PathBuf]) -> Result<Vec<TestSpec>> {
    let mut samples = pairs(&files_in(folder)?, |output| is_scratch(output, sources));
    for name in SAMPLE_FOLDERS {
        let subfolder = inside(folder, name);
        if subfolder.is_dir() {
            samples.extend(pairs(&files_in(&subfolder)?, |_| false));
        }
    }
    Ok(samples)
}

/// Whether a test of this folder is only the pair of files that solutions use in place of their standard streams.
pub(super) fn is_working_pair(test: &TestSpec, folder: &Path, files: &Files) -> bool {
    let Some(TestSource::File(answer)) = &test.answer else { return false };
    let is_named = |path: &Path, name: Option<&Path>| name.is_some_and(|name| path == inside(folder, name));
    is_named(answer, files.output.as_ref().map(Path::new))
        || (is_named(&test.name, files.input.as_ref().map(Path::new)) && has_extension(answer, "out"))
}

/// `NAME.ans` wins over `NAME.out`, which beside it is usually what a solution printed.
fn pairs(files: &[PathBuf], is_scratch: impl Fn(&Path) -> bool) -> Vec<TestSpec> {
    let mut inputs: Vec<&PathBuf> = files.iter().filter(|path| has_extension(path, "in")).collect();
    inputs.sort_by_cached_key(|path| names::natural_order(path));
    let sample = |input: &PathBuf| {
        let (answer, output) = (input.with_extension("ans"), input.with_extension("out"));
        if is_text(&answer) {
            Some(test_of(input, Some(&answer)))
        } else if is_text(&output) && !is_scratch(&output) {
            // An empty one is as often what a crashed run left, so the reference is asked.
            let is_empty = head(&output, SNIFFED_BYTES).is_some_and(|text| text.is_empty());
            Some(test_of(input, (!is_empty).then_some(&output)))
        } else {
            None
        }
    };
    inputs.into_iter().filter_map(sample).collect()
}

/// Whether a solution may have written this file: it has a source's name, or a source names it.
fn is_scratch(output: &Path, sources: &[PathBuf]) -> bool {
    let stem = output.file_stem().unwrap_or_default();
    let name = output.file_name().unwrap_or_default().to_string_lossy();
    let mentions_it =
        |text: String| ['"', '\''].iter().any(|quote| text.contains(&format!("{quote}{name}{quote}")));
    SCRATCH_STEMS.iter().any(|scratch| stem.eq_ignore_ascii_case(scratch))
        || sources.iter().any(|source| source.file_stem().is_some_and(|own| own.eq_ignore_ascii_case(stem)))
        || sources.iter().any(|source| head(source, SEARCHED_SOURCE_BYTES).is_some_and(mentions_it))
}

fn test_of(input: &Path, answer: Option<&Path>) -> TestSpec {
    TestSpec {
        name: input.to_owned(),
        kind: TestKind::Sample,
        input: TestSource::File(input.to_owned()),
        answer: answer.map(|path| TestSource::File(path.to_owned())),
    }
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own == extension)
}

/// A file that cannot be read counts as text, so that whoever reads it says why it cannot.
fn is_text(path: &Path) -> bool {
    path.is_file() && !head(path, SNIFFED_BYTES).is_some_and(|text| text.contains('\0'))
}

/// The start of a file, decoded.
fn head(path: &Path, most_bytes: u64) -> Option<String> {
    let mut bytes = Vec::new();
    File::open(path).ok()?.take(most_bytes).read_to_end(&mut bytes).ok()?;
    Some(generator::decode(&bytes))
}
