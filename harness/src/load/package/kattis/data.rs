//! The tests under `data/`, and the one set of validator flags that stands for all their groups.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::Value;

use super::flags::{Flags, words_of};
use super::{KattisError, Package};
use crate::load::files::text_of;
use crate::load::package::yaml;
use crate::load::spec::{TestSource, TestSpec};
use crate::model::error::Result;
use crate::model::show;
use crate::problem::TestKind;

/// Drafts of the current format still have the legacy name.
const GROUP_FILES: [&str; 2] = ["testdata.yaml", "test_group.yaml"];

#[derive(Default)]
pub(super) struct Data {
    pub(super) tests: Vec<TestSpec>,
    pub(super) input_flags: Flags,
    pub(super) output_flags: Flags,
}

/// The settings of a group, or of one test.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Written {
    #[serde(alias = "input_validator_flags")]
    input_validator_args: Option<Value>,
    #[serde(alias = "output_validator_flags")]
    output_validator_args: Option<Value>,
    args: Option<Value>,
}

/// How a test is run, after all that it inherits.
#[derive(Clone, Default)]
struct Terms {
    input_flags: Flags,
    output_flags: Flags,
    has_arguments: bool,
}

struct Found {
    input: PathBuf,
    kind: TestKind,
    terms: Terms,
}

impl Package<'_> {
    pub(super) fn data(&mut self) -> Result<Data> {
        let mut found = self.find_tests()?;
        let has_tests = !found.is_empty();
        self.drop_tests(&mut found, "banrye gives a solution no arguments and no files", |test| {
            test.terms.has_arguments || test.input.with_extension("files").is_dir()
        });
        // Subtasks are ordered by difficulty, so the last one has the whole problem's bounds.
        let Some(last) = found.last() else {
            let refusal = KattisError::NoPlainTest(self.root.folder.clone());
            return if has_tests { Err(refusal.into()) } else { Ok(Data::default()) };
        };
        let Terms { input_flags, output_flags, .. } = last.terms.clone();
        let model = last.input.display().to_string();
        let reason =
            format!("the output validator has other flags there than for {model}, and one set holds for all");
        self.drop_tests(&mut found, &reason, |test| test.terms.output_flags != output_flags);
        if let Some(other) = found.iter().find(|test| test.terms.input_flags != input_flags) {
            let part = format!("the input validators' setting for {}", other.input.display());
            self.leave_out(part, format!("one set of flags holds for all tests, which is that of {model}"));
        }
        Ok(Data { tests: found.into_iter().map(Found::into_spec).collect(), input_flags, output_flags })
    }

    fn drop_tests(&mut self, tests: &mut Vec<Found>, reason: &str, is_dropped: impl Fn(&Found) -> bool) {
        let (dropped, kept): (Vec<Found>, Vec<Found>) = tests.drain(..).partition(is_dropped);
        *tests = kept;
        match &dropped[..] {
            [] => {}
            [only] => self.leave_out(only.input.display(), reason),
            [first, more @ ..] => {
                let more = show::counted(more.len() as u64, "more test");
                self.leave_out(format!("{}, with {more},", first.input.display()), reason);
            }
        }
    }

    fn find_tests(&mut self) -> Result<Vec<Found>> {
        let Some(data) = self.root.find("data")? else { return Ok(Vec::new()) };
        let mut top = Terms::default();
        for name in GROUP_FILES {
            if let Some(path) = self.root.find(Path::new("data").join(name))? {
                top = self.amended(top, &path)?;
            }
        }
        let mut groups = BTreeMap::from([(data, top)]);
        let mut found = Vec::new();
        for (name, kind) in [("data/sample", TestKind::Sample), ("data/secret", TestKind::Secret)] {
            let Some(folder) = self.root.find(name)? else { continue };
            let files: BTreeSet<PathBuf> = self.root.files_under(&folder)?.into_iter().collect();
            for input in files.iter().filter(|path| is_input(path, &folder)) {
                let mut terms =
                    self.terms_of_group(input.parent().unwrap_or(&folder), &files, &mut groups)?;
                if let Some(own) =
                    files.get(&input.with_extension("yaml")).filter(|_| !self.settings.is_legacy)
                {
                    terms = self.amended(terms, own)?;
                }
                found.push(Found { input: input.clone(), kind, terms });
            }
        }
        found.sort_by_cached_key(|test| (test.kind, natural_order(&test.input)));
        Ok(found)
    }

    /// `known` starts with `data/` itself.
    fn terms_of_group(
        &self,
        folder: &Path,
        files: &BTreeSet<PathBuf>,
        known: &mut BTreeMap<PathBuf, Terms>,
    ) -> Result<Terms> {
        if let Some(terms) = known.get(folder) {
            return Ok(terms.clone());
        }
        let Some(parent) = folder.parent() else { return Ok(Terms::default()) };
        let mut terms = self.terms_of_group(parent, files, known)?;
        for path in GROUP_FILES.iter().filter_map(|name| files.get(&folder.join(name))) {
            terms = self.amended(terms, path)?;
        }
        known.insert(folder.to_owned(), terms.clone());
        Ok(terms)
    }

    fn amended(&self, mut terms: Terms, path: &Path) -> Result<Terms> {
        let mut text = text_of(path)?.unwrap_or_default();
        for (name, value) in &self.settings.constants {
            text = text.replace(name, value);
        }
        let written: Written = yaml::parse(path, &text)?;
        if let Some(flags) = &written.input_validator_args {
            terms.input_flags = Flags::of(path, flags)?;
        }
        if let Some(flags) = &written.output_validator_args {
            terms.output_flags = Flags::of(path, flags)?;
        }
        if let Some(arguments) = &written.args {
            terms.has_arguments = !words_of(path, arguments)?.is_empty();
        }
        Ok(terms)
    }
}

/// What lies in a test's `.files` is no test.
fn is_input(path: &Path, top: &Path) -> bool {
    let has_extension = |path: &Path, wanted: &str| path.extension().is_some_and(|own| own == wanted);
    let mut folders = path.ancestors().take_while(|folder| *folder != top);
    has_extension(path, "in") && !folders.any(|folder| has_extension(folder, "files"))
}

/// With `group10` after `group9`.
fn natural_order(path: &Path) -> Vec<(usize, Vec<u8>)> {
    let runs = path.as_os_str().as_encoded_bytes().chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit());
    runs.map(|run| (run.len(), run.to_vec())).collect()
}

impl Found {
    fn into_spec(self) -> TestSpec {
        let answer = Some(self.input.with_extension("ans")).filter(|path| path.is_file());
        TestSpec {
            name: self.input.clone(),
            kind: self.kind,
            input: TestSource::File(self.input),
            answer: answer.map(TestSource::File),
        }
    }
}
