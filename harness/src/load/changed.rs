//! Chooses the tests that new cases are made from.

use super::builder::Builder;
use crate::model::error::Result;
use crate::os::System;
use crate::problem::{Changed, Derived, Problem, Test, TestKind, TestText};
use crate::store::read_at_most;

/// More tests teach little more about the format.
const MOST_TESTS: usize = 32;
/// Of the tests together. Each probe of the validator is as long as one of them.
const MATERIAL_BYTES: u64 = 64 * 1024;
/// Where even the smallest test is above `MATERIAL_BYTES`, it is taken alone if it is within this.
const LONE_TEST_BYTES: u64 = 1024 * 1024;

/// The problem has validators, and each of them can run.
///
/// The samples make a family of their own, so that its seeds give the same cases with and without secret tests.
pub(super) fn add(problem: &mut Problem, builder: &mut Builder) -> Result<()> {
    let mut kinds = vec![TestKind::Sample];
    if builder.request.uses_secret_tests {
        kinds.push(TestKind::Secret);
    }
    for kind in kinds {
        let tests = smallest(problem.tests.iter().filter(|test| test.kind <= kind));
        if !tests.iter().any(|test| test.kind == kind) {
            continue;
        }
        // A test that cannot be read is reported where it is run.
        let texts: Vec<Vec<u8>> = tests.into_iter().filter_map(stored_text).collect();
        let changed = Changed::new(kind, &texts, &problem.validators);
        let is_a_generator = |name: &str| problem.generators.iter().any(|generator| generator.name == name);
        if !texts.is_empty() && !changed.families().iter().any(|family| is_a_generator(&family.name)) {
            problem.derived.push(Box::new(changed));
        }
    }
    Ok(())
}

/// The smallest first.
fn smallest<'a>(tests: impl Iterator<Item = &'a Test>) -> Vec<&'a Test> {
    let mut sized: Vec<(u64, &Test)> = tests.filter_map(|test| Some((stored_bytes(test)?, test))).collect();
    sized.retain(|&(bytes, _)| (1..=LONE_TEST_BYTES).contains(&bytes));
    sized.sort_by_key(|&(bytes, _)| bytes);
    let mut chosen = Vec::new();
    let mut total = 0;
    for (bytes, test) in sized.into_iter().take(MOST_TESTS) {
        total += bytes;
        if total > MATERIAL_BYTES && !chosen.is_empty() {
            break;
        }
        chosen.push(test);
    }
    chosen
}

/// Nothing for a test that a generator prints, which would have to be built first.
fn stored_bytes(test: &Test) -> Option<u64> {
    match &test.input {
        // The order of the tests must not depend on their line ends.
        TestText::File(_) if System::THIS == System::Windows => Some(stored_text(test)?.len() as u64),
        TestText::File(path) => Some(path.metadata().ok()?.len()),
        TestText::Given(text) => Some(text.len() as u64),
        TestText::Printed { .. } => None,
    }
}

fn stored_text(test: &Test) -> Option<Vec<u8>> {
    match &test.input {
        TestText::File(path) => Some(System::THIS.plain_text(read_at_most(path, LONE_TEST_BYTES).ok()?)),
        TestText::Given(text) => Some(text.to_vec()),
        TestText::Printed { .. } => None,
    }
}
