//! Gathers a problem's clues from its own samples and its reference. A solution never counts, so that a case seed
//! still stands for the same input once the solution is mended.

use std::path::Path;

use generator::Clues;

use super::spec::{TestSource, TestSpec};
use crate::model::digest;
use crate::model::limits::MB;
use crate::problem::{Problem, TestKind};
use crate::store::read_at_most;

/// A larger file is no source or sample that a person wrote.
const MOST_BYTES: u64 = MB;

/// The files that may hold the reference's source.
pub(super) struct References<'a> {
    /// It comes first, so that a seed is the same with and without `--ref`.
    pub(super) own: Option<&'a Path>,
    pub(super) named_by_flag: Option<&'a Path>,
}

/// A file that cannot be read has no clues. Whoever needs it reports that.
pub(super) fn add(problem: &mut Problem, references: &References, tests: &[TestSpec]) {
    let of_reference = references.own.or(references.named_by_flag).and_then(of_source).unwrap_or_default();
    let samples = tests.iter().filter(|test| test.kind == TestKind::Sample);
    let inputs = samples.clone().map(|test| &test.input);
    let answers = samples.filter_map(|test| test.answer.as_ref());
    let texts: Vec<Vec<u8>> = inputs.chain(answers).filter_map(text_of).collect();
    let of_samples = Clues::of_samples(texts.iter().map(Vec::as_slice));

    // A journal already knows the reference that runs.
    problem.clues_hash = match references.named_by_flag.and(references.own) {
        Some(_) => hash(&of_reference.clone().and(of_samples.clone())),
        None => hash(&of_samples),
    };
    problem.clues = of_reference.and(of_samples);
    if let Some(inputs) = &mut problem.inputs {
        inputs.set_clues(&problem.clues);
    }
}

fn of_source(path: &Path) -> Option<Clues> {
    let bytes = read_at_most(path, MOST_BYTES).ok()?;
    let is_executable = bytes.starts_with(b"\x7fELF");
    (!is_executable).then(|| Clues::of_source(&path.to_string_lossy(), &generator::decode(&bytes)))
}

fn text_of(source: &TestSource) -> Option<Vec<u8>> {
    match source {
        TestSource::File(path) => read_at_most(path, MOST_BYTES).ok(),
        TestSource::Given(text) => Some(text.clone()),
        TestSource::Printed(_) => None,
    }
}

fn hash(clues: &Clues) -> Option<String> {
    let numbers = clues.numbers.iter().map(|number| number.to_le_bytes().to_vec());
    (*clues != Clues::default()).then(|| digest::of_parts(clues.words.iter().cloned().chain(numbers)))
}
