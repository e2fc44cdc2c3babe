//! Reads a problem of Library Checker: `info.toml`, generators in `gen/` and solutions in `sol/`.

use std::cmp::Reverse;
use std::path::Path;

use serde::Deserialize;
use toml::{Table, Value};

use super::error::PartError;
use super::families::{self, Candidate, Variant};
use super::parts::{self, Heading, Parts, stem_of};
use super::root::Root;
use super::testlib;
use crate::load::files::inside;
use crate::load::spec::{ProgramSpec, TestSource, TestSpec};
use crate::load::{Spec, folder};
use crate::model::error::{Result, bad_content, cannot_read};
use crate::model::limits::MB;
use crate::model::role::Role;
use crate::model::verdict::{Status, Verdict};
use crate::problem::TestKind;

pub(super) const SETTINGS: &str = "info.toml";
const REFERENCE: &str = "correct.cpp";
const SAMPLES: &str = "example.in";
/// The judge's, for every problem.
const MEMORY_BYTES: u64 = 1024 * MB;
/// The largest problems have about a hundred.
const MOST_TESTS: u64 = 10_000;

#[derive(Deserialize)]
struct Info {
    timelimit: f64,
    checker: Option<String>,
    verifier: Option<String>,
    #[serde(default)]
    tests: Vec<Group>,
    #[serde(default)]
    solutions: Vec<Solution>,
    #[serde(default)]
    params: Table,
}

/// Tests that are numbered from 0: files if `name` ends in `.in`, or else what that generator prints.
#[derive(Deserialize)]
struct Group {
    name: String,
    number: u32,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Solution {
    name: String,
    expect: Option<Failure>,
    allow_wa: bool,
    allow_re: bool,
    allow_tle: bool,
    function: bool,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
enum Failure {
    #[serde(rename = "WA")]
    WrongAnswer,
    #[serde(rename = "RE")]
    RuntimeError,
    #[serde(rename = "TLE")]
    TimeLimit,
}

pub(super) fn read(root: &Root) -> Result<Spec> {
    let (path, text) =
        root.text(SETTINGS)?.ok_or_else(|| cannot_read(&root.folder, "it has no info.toml"))?;
    let info: Info = toml::from_str(&text).map_err(|error| bad_content(&path, describe(&error, &text)))?;
    if info.tests.iter().map(|group| u64::from(group.number)).sum::<u64>() > MOST_TESTS {
        return Err(bad_content(&path, format!("it lists more than {MOST_TESTS} tests")));
    }
    let heading = Heading {
        name: folder::name_of(&root.folder)?,
        kind: "a Library Checker problem",
        settings: &text,
        limits: parts::limits(&path, info.timelimit, MEMORY_BYTES)?,
        has_bonuses: false,
    };
    let setting = setting(root, params_header(&info.params).map_err(|cause| bad_content(&path, cause))?);
    let mut parts = Parts::new(root, setting.clone())?;

    add_solutions(&info.solutions, &mut parts)?;
    let verifier = info.verifier.as_deref().unwrap_or("verifier.cpp");
    parts.add_validator(verifier, parts.program(verifier, None)?);
    let checker = parts.program(info.checker.as_deref().unwrap_or("checker.cpp"), None)?;
    let mut tests = Vec::new();
    let mut generators = Vec::new();
    for group in &info.tests {
        if group.name.ends_with(".in") {
            tests.extend(group.stored_tests(&mut parts)?);
            continue;
        }
        let name = format!("gen/{}", group.name);
        if let Some(program) = parts.usable("generator", &name, parts.program(&name, None)?) {
            tests.extend(group.printed_tests(&program));
            generators.push((group, program));
        }
    }
    generators.sort_by_key(|(group, _)| Reverse(group.promise()));
    let candidates = generators.into_iter().map(|(_, program)| candidate(program)).collect();
    let generators = Ok(families::of_best(candidates, &mut parts));

    let mut spec =
        Spec { generators, tests, ..parts.into_spec(heading, parts::needed(Role::Checker, checker)) };
    spec.home.solution_setting = setting;
    Ok(spec)
}

/// Without the line itself, which may be a megabyte long.
fn describe(error: &toml::de::Error, text: &str) -> String {
    let start = error.span().map_or(0, |span| span.start);
    let line = 1 + text.bytes().take(start).filter(|&byte| byte == b'\n').count();
    format!("line {line}: {}", error.message())
}

/// The headers that the judge offers to every program.
fn setting(root: &Root, params: String) -> ProgramSpec {
    // With both folders searched, `params.h` and `../params.h` are found.
    let headers = ["params.h", "gen/params.h"].map(|path| (path.to_owned(), params.clone())).into();
    let mut setting = ProgramSpec { headers, ..ProgramSpec::default() };
    let folders = &mut setting.preprocessor.include_folders;
    folders.extend(testlib::nearest(&root.folder, &["common"], Path::is_dir));
    folders.extend(testlib::folder_for(&root.folder));
    folders.dedup();
    setting
}

fn params_header(params: &Table) -> std::result::Result<String, String> {
    let define = |(name, value): (&String, &Value)| match value {
        Value::Integer(number) => Ok(format!("#define {name} (long long){number}\n")),
        Value::Float(number) => Ok(format!("#define {name} {number:?}\n")),
        Value::String(text) => Ok(format!("#define {name} \"{text}\"\n")),
        _ => Err(format!("params.{name} must be a number or a string")),
    };
    params.iter().map(define).collect()
}

fn add_solutions(listed: &[Solution], parts: &mut Parts) -> Result<()> {
    let reference = Solution { name: REFERENCE.to_owned(), ..Solution::default() };
    let mut others: Vec<&Solution> = listed.iter().filter(|solution| solution.name != REFERENCE).collect();
    others.sort_by_key(|solution| parts::slowness(&solution.name));
    for solution in [&reference].into_iter().chain(others) {
        let name = format!("sol/{}", solution.name);
        let part =
            if solution.function { Err(PartError::NeedsGrader) } else { parts.program(&name, None)? };
        parts.add_solution(&name, part, solution.declared());
    }
    Ok(())
}

impl Solution {
    fn declared(&self) -> Option<Status> {
        let allowances = [
            (self.allow_wa, Failure::WrongAnswer),
            (self.allow_re, Failure::RuntimeError),
            (self.allow_tle, Failure::TimeLimit),
        ];
        let may_fail_otherwise = allowances.iter().any(|&(allows, way)| allows && Some(way) != self.expect);
        match (self.expect, may_fail_otherwise) {
            (None, false) => Some(Status::Accepted),
            (None, true) => None,
            (Some(_), true) => Some(Status::Rejected),
            (Some(Failure::WrongAnswer), false) => Some(Status::Fails(Verdict::WrongAnswer)),
            (Some(Failure::RuntimeError), false) => Some(Status::Fails(Verdict::RuntimeError)),
            (Some(Failure::TimeLimit), false) => Some(Status::Fails(Verdict::TimeLimit)),
        }
    }
}

impl Group {
    fn stored_tests(&self, parts: &mut Parts) -> Result<Vec<TestSpec>> {
        let kind = if self.name == SAMPLES { TestKind::Sample } else { TestKind::Secret };
        let mut tests = Vec::new();
        let mut missing = Vec::new();
        for number in 0..self.number {
            let name = format!("gen/{}_{number:02}.in", stem_of(&self.name));
            match parts.root.find(&name)? {
                Some(path) => tests.push(TestSpec {
                    name: path.clone(),
                    kind,
                    input: TestSource::File(path),
                    answer: None,
                }),
                None => missing.push(inside(&parts.root.folder, name).display().to_string()),
            }
        }
        parts.leave_out_all("the test", &missing, PartError::NoInput);
        Ok(tests)
    }

    fn printed_tests(&self, generator: &ProgramSpec) -> impl Iterator<Item = TestSpec> {
        (0..self.number).map(|number| TestSpec {
            name: format!("{} {number}", generator.name()).into(),
            kind: TestKind::Secret,
            input: TestSource::Printed(ProgramSpec {
                arguments: vec![number.to_string()],
                ..generator.clone()
            }),
            answer: None,
        })
    }

    /// Small inputs are quick and shrink well, and a generator with many tests has many to give.
    fn promise(&self) -> impl Ord + use<> {
        let is_small = ["small", "tiny"].iter().any(|word| self.name.contains(word));
        (is_small, self.name.contains("random"), self.number)
    }
}

fn candidate(program: ProgramSpec) -> Candidate {
    let mut variants = Vec::new();
    if takes_any_seed(&families::source_of(&program.path)) {
        variants.push(Variant { suffix: "", arguments: "{seed}".to_owned() });
    }
    Candidate { program, variants }
}

/// Whether the test's number seeds a random source, and is never a size or an index as it stands.
fn takes_any_seed(source: &str) -> bool {
    let code: Vec<String> =
        source.lines().map(|line| line.split("//").next().unwrap_or_default().replace(' ', "")).collect();
    let seeds_a_source =
        |line: &String| ["Random", "Rng", "mt19937", "rand("].iter().any(|sign| line.contains(sign));
    let is_harmless = |line: &String| {
        let bounded = ["seed%", "seed&", "seed==", "seed!=", "seed<", "seed>"];
        let unbounded = bounded.iter().fold(line.clone(), |rest, usage| rest.replace(usage, ""));
        !unbounded.contains("seed") || line.contains("argv") || seeds_a_source(line)
    };
    source.contains("argv[1]") && code.iter().any(seeds_a_source) && code.iter().all(is_harmless)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_seed_that_is_a_size_or_an_index_makes_no_family() {
        let takes = |rest: &str| takes_any_seed(&format!("int seed = atoi(argv[1]);\n{rest}"));
        assert!(takes("Random source(seed);\nint n = sizes[seed % 3]; // by seed"));
        assert!(takes("Random source(seed);\nif (seed < 3) n = 1;"));
        assert!(!takes("Random source(seed);\nint n = sizes[seed];"));
        assert!(!takes("Random source(seed);\nint n = seed + 1;"));
        assert!(!takes("puts(\"1\");"));
    }

    #[test]
    fn only_a_solution_with_one_allowed_end_declares_it() {
        let declared = |text: &str| toml::from_str::<Solution>(text).unwrap().declared();
        assert_eq!(declared(""), Some(Status::Accepted));
        assert_eq!(declared("allow_tle = true"), None);
        assert_eq!(declared("expect = 'TLE'\nallow_tle = true"), Some(Status::Fails(Verdict::TimeLimit)));
        assert_eq!(declared("expect = 'RE'\nallow_tle = true"), Some(Status::Rejected));
    }
}
