//! Reads the tests that the editor extension cph keeps for each source, in `.cph/.SOURCE_HASH.prob`.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::has_extension;
use crate::load::files::{files_in, inside};
use crate::load::spec::{TestSource, TestSpec};
use crate::model::limits::MB;
use crate::problem::TestKind;
use crate::store::read_at_most;

/// Its tests are copied from a statement, or typed.
const MAX_FILE_BYTES: u64 = 16 * MB;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Saved {
    src_path: Option<String>,
    #[serde(default)]
    interactive: bool,
    tests: Vec<SavedTest>,
}

#[derive(Deserialize)]
struct SavedTest {
    input: String,
    #[serde(default)]
    output: String,
}

/// The files are another tool's, so one that cannot be understood stops nothing.
pub(super) fn samples(
    folder: &Path,
    sources: &[PathBuf],
    is_wanted: impl Fn(&Path) -> bool,
) -> Vec<TestSpec> {
    let files = files_in(&inside(folder, ".cph")).unwrap_or_default();
    let mut samples = Vec::new();
    for path in files.iter().filter(|path| has_extension(path, "prob")) {
        let Some(saved) = read(path) else { continue };
        let source =
            source_name(path, &saved).and_then(|name| sources.iter().find(|own| own.ends_with(name)));
        // The samples of an interactive problem are one side of a dialogue.
        if saved.interactive || !source.is_some_and(|source| is_wanted(source)) {
            continue;
        }
        for (number, SavedTest { input, output }) in (1..).zip(saved.tests) {
            // A new test starts with both of its boxes blank.
            if let Some(input) = unless_blank(input) {
                let name = format!("{}#{number}", path.display()).into();
                samples.push(TestSpec { name, kind: TestKind::Sample, input, answer: unless_blank(output) });
            }
        }
    }
    samples
}

fn read(path: &Path) -> Option<Saved> {
    serde_json::from_str(&generator::decode(&read_at_most(path, MAX_FILE_BYTES).ok()?)).ok()
}

/// The path inside may be from another system, and from before the folder was moved.
fn source_name<'a>(path: &'a Path, saved: &'a Saved) -> Option<&'a str> {
    match &saved.src_path {
        Some(source) => source.rsplit(['/', '\\']).next(),
        None => Some(path.file_name()?.to_str()?.strip_prefix('.')?.rsplit_once('_')?.0),
    }
}

fn unless_blank(mut text: String) -> Option<TestSource> {
    if text.trim().is_empty() {
        return None;
    }
    if !text.ends_with('\n') {
        text.push('\n');
    }
    Some(TestSource::Given(text.into_bytes()))
}
