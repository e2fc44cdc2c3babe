//! Reads a problem of testcase.ac: one flat folder, in which a file's name says what it is.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::error::PartError;
use super::parts::{self, Heading, Part, Parts, stem_of};
use super::root::Root;
use super::{families, testlib, yaml};
use crate::load::files::inside;
use crate::load::spec::{GeneratorSpec, ProgramSpec, TestSource, TestSpec};
use crate::load::{Overrides, Spec, folder};
use crate::model::comparison::Comparison;
use crate::model::error::Result;
use crate::model::limits::{Limits, MB};
use crate::model::role::Role;
use crate::model::verdict::Status;
use crate::os::files::real_path;
use crate::problem::TestKind;

pub(super) const SETTINGS: &str = "metadata.yaml";
const VALIDATOR: &str = "validator.cpp";
const CHECKER: &str = "checker.cpp";
/// In the repository, a problem lies in `testcase/JUDGE/ID`, and an ID may be several folders deep.
const ALL_PROBLEMS: &str = "testcase";
const MOST_NAME_PARTS: usize = 6;
const JUDGE_WITH_BONUSES: &str = "boj";

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Metadata {
    /// A limit of 0 stands for none, in problems without input.
    time_limit_ms: u32,
    memory_limit_mb: u32,
    is_special_judge: bool,
    output_only: bool,
    /// Tags of languages, by the names of files.
    codes: Option<BTreeMap<String, String>>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Kind {
    Correct,
    Rejected,
    Generator,
    SingleGenerator,
    Input,
    Validator,
}

impl Kind {
    fn of(name: &str) -> Option<Self> {
        let stem = stem_of(name);
        match stem.split('_').next() {
            _ if name == VALIDATOR => Some(Self::Validator),
            _ if name.ends_with(".out") => None,
            Some("correct") => Some(Self::Correct),
            Some("rejected") => Some(Self::Rejected),
            Some("generator") => Some(Self::Generator),
            Some("singlegen") => Some(Self::SingleGenerator),
            _ if name.starts_with("testcase") || name.contains(".in") => Some(Self::Input),
            _ => None,
        }
    }

    fn answer_to(self, name: &str) -> Option<String> {
        match self {
            Self::SingleGenerator => Some(format!("{name}.out")),
            Self::Input if name.contains(".in") => Some(name.replacen(".in", ".out", 1)),
            _ => None,
        }
    }
}

/// Whether there is a right solution, and something to try it on.
pub(super) fn has_its_files(files: &[PathBuf]) -> bool {
    let kinds: Vec<Kind> = files.iter().filter_map(|path| Kind::of(path.file_name()?.to_str()?)).collect();
    kinds.contains(&Kind::Correct) && kinds.iter().any(|kind| !matches!(kind, Kind::Correct | Kind::Rejected))
}

pub(super) fn read(root: &Root, overrides: &Overrides) -> Result<Spec> {
    let (path, text) = root.text(SETTINGS)?.unwrap_or((inside(&root.folder, SETTINGS), String::new()));
    let metadata: Metadata = yaml::parse(&path, &text)?;
    let limits = metadata.limits(&path)?;
    let mut setting = ProgramSpec::default();
    setting.preprocessor.include_folders.extend(testlib::folder_for(&root.folder));
    let mut reader =
        Reader { parts: Parts::new(root, setting)?, metadata: &metadata, files: files_of(root)? };

    reader.add_solutions()?;
    for name in reader.names(Kind::Validator) {
        reader.parts.add_validator(&name, reader.program(&name)?);
    }
    let generators = reader.generators()?;
    let tests = reader.tests()?;
    let checker = match root.find(CHECKER)? {
        Some(_) => parts::needed(Role::Checker, reader.program(CHECKER)?),
        None if metadata.is_special_judge && overrides.compare.is_none() => {
            Err(PartError::NoChecker(path).into())
        }
        None => Ok(None),
    };
    let place = place_in_repository(&root.folder);
    let heading = Heading {
        name: place.as_ref().map_or_else(|| folder::name_of(&root.folder), |place| Ok(place.join("-")))?,
        kind: "a testcase.ac problem",
        settings: &text,
        limits,
        // Nearly all are Baekjoon's, so a copy from elsewhere is taken for one.
        has_bonuses: place.is_none_or(|place| place[0] == JUDGE_WITH_BONUSES),
    };
    let mut spec = Spec { generators: Ok(generators), tests, ..reader.parts.into_spec(heading, checker) };
    spec.problem.comparison = Comparison::Spaced;
    spec.problem.comparison_is_known = true;
    Ok(spec)
}

impl Metadata {
    fn limits(&self, path: &Path) -> Result<Limits> {
        let seconds = match self.time_limit_ms {
            0 => Limits::USUAL.time.as_secs_f64(),
            stated => f64::from(stated) / 1000.0,
        };
        let memory_bytes = match self.memory_limit_mb {
            0 => Limits::USUAL.memory_bytes,
            stated => u64::from(stated) * MB,
        };
        parts::limits(path, seconds, memory_bytes)
    }

    /// Dialects need no pinning, since they are tried in turn.
    fn language_of(&self, name: &str) -> Option<&'static str> {
        match self.codes.as_ref()?.get(name)?.trim_end_matches(|last: char| last.is_ascii_digit()) {
            "cpp" => Some("cpp"),
            "c" => Some("c"),
            "python" => Some("python"),
            "pypy" => Some("pypy"),
            "java" => Some("java"),
            "kotlin" => Some("kotlin"),
            "nodejs" => Some("javascript"),
            "golang" => Some("go"),
            "rust" => Some("rust"),
            _ => None,
        }
    }
}

/// The files that have a part, in order and without the answers.
fn files_of(root: &Root) -> Result<Vec<(Kind, String)>> {
    let mut files = Vec::new();
    for path in root.entries(&root.folder)?.iter().filter(|path| path.is_file()) {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        files.extend(Kind::of(&name).map(|kind| (kind, name)));
    }
    let answers: BTreeSet<String> = files.iter().filter_map(|(kind, name)| kind.answer_to(name)).collect();
    files.retain(|(_, name)| !answers.contains(name));
    Ok(files)
}

/// The judge and the parts of the ID, such as `boj` and `1000`.
fn place_in_repository(folder: &Path) -> Option<Vec<String>> {
    let real = real_path(folder).ok()?;
    let top = real.ancestors().skip(2).take(MOST_NAME_PARTS).find(|around| around.ends_with(ALL_PROBLEMS))?;
    Some(real.strip_prefix(top).ok()?.iter().map(|part| part.to_string_lossy().into_owned()).collect())
}

struct Reader<'a> {
    parts: Parts<'a>,
    metadata: &'a Metadata,
    files: Vec<(Kind, String)>,
}

impl Reader<'_> {
    fn names(&self, wanted: Kind) -> Vec<String> {
        self.files.iter().filter(|(kind, _)| *kind == wanted).map(|(_, name)| name.clone()).collect()
    }

    fn program(&self, name: &str) -> Result<Part> {
        self.parts.program(name, self.metadata.language_of(name))
    }

    fn generator(&mut self, name: &str) -> Result<Option<ProgramSpec>> {
        Ok(self.parts.usable("generator", name, self.program(name)?))
    }

    fn add_solutions(&mut self) -> Result<()> {
        for (kind, declared) in [(Kind::Correct, Status::Accepted), (Kind::Rejected, Status::Rejected)] {
            let mut names = self.names(kind);
            names.sort_by_key(|name| parts::slowness(name));
            for name in names {
                self.parts.add_solution(&name, self.program(&name)?, Some(declared));
            }
        }
        Ok(())
    }

    fn generators(&mut self) -> Result<Vec<GeneratorSpec>> {
        let mut generators = Vec::new();
        for name in self.names(Kind::Generator) {
            if let Some(program) = self.generator(&name)? {
                let name = families::free_name(&stem_of(name), &generators);
                generators.push(GeneratorSpec { name, ..GeneratorSpec::sole(program) });
            }
        }
        Ok(generators)
    }

    fn tests(&mut self) -> Result<Vec<TestSpec>> {
        let root = self.parts.root;
        if self.metadata.output_only {
            self.parts.leave_out_all("the test", &["without input".to_owned()], PartError::OutputOnly);
        }
        let mut tests = Vec::new();
        for (kind, name) in self.files.clone() {
            let path = inside(&root.folder, &name);
            let input = match kind {
                Kind::Input => Some(TestSource::File(path.clone())),
                Kind::SingleGenerator => self.generator(&name)?.map(TestSource::Printed),
                _ => None,
            };
            let Some(input) = input else { continue };
            let answer = kind.answer_to(&name).map(|answer| root.find(answer)).transpose()?.flatten();
            let kind = if name.contains("sample") { TestKind::Sample } else { TestKind::Secret };
            tests.push(TestSpec { name: path, kind, input, answer: answer.map(TestSource::File) });
        }
        Ok(tests)
    }
}
