//! Runs programs in every warm runner and in new processes, and demands the same results.

use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::Deserialize;

use crate::model::event::Silent;
use crate::model::limits::{Limits, MB};
use crate::os::files::find_executable;
use crate::os::process::End;
use crate::run::{Job, Mode, Outcome, Program, Solver, Worker};
use crate::toolchain::{self, Languages, Recipe, cache};

const RUNS_SLOW_ONES: bool = cfg!(feature = "full-tests");
/// So that each input also follows the last.
const ROUNDS: usize = 2;
/// So long that a busy machine does not make a runner late.
const AMPLE_TIME: Duration = Duration::from_secs(60);
/// A runner holds some memory of its own, and a collector's timing varies.
const PEAK_SLACK_BYTES: u64 = 32 * MB;

/// A file of `tests/fixtures/warm`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Fixtures {
    program: Vec<Fixture>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Fixture {
    name: String,
    /// This runner and the safer ones must answer every case.
    fastest: Fastest,
    /// Then they must answer only the last case.
    #[serde(default)]
    is_declined: bool,
    #[serde(default = "three_numbers")]
    inputs: Vec<String>,
    /// One list for each input.
    #[serde(default)]
    arguments: Vec<Vec<String>>,
    extension: Option<String>,
    /// The one language that it is for, where several share the file.
    only: Option<String>,
    #[serde(default)]
    slow: bool,
    source: String,
}

/// In the order of the runners.
#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Fastest {
    Reuse,
    Fork,
    None,
}

fn three_numbers() -> Vec<String> {
    ["1\n", "2\n", "3\n"].map(String::from).into()
}

struct Case {
    input: Vec<u8>,
    arguments: Vec<String>,
}

impl Case {
    fn job(&self, solver: &Solver, mode: Mode) -> Job<'_> {
        Job { arguments: &self.arguments, ..solver.job(&self.input, mode) }
    }
}

fn result(outcome: &Outcome) -> (End, String) {
    (outcome.end, String::from_utf8_lossy(&outcome.stdout).into_owned())
}

fn in_new_processes(program: &Program, cases: &[Case]) -> Vec<Outcome> {
    let (solver, worker) = (Solver::program(&program.name, program.clone()), &mut Worker::default());
    cases.iter().map(|case| solver.run(worker, case.job(&solver, Mode::Cold)).unwrap()).collect()
}

/// For each runner, what it made of the cases, round after round.
fn in_each_runner(program: &Program, cases: &[Case]) -> Vec<Vec<Option<Outcome>>> {
    let in_one = |command| {
        let mut alone = program.clone();
        alone.warm = vec![command];
        let (solver, worker) = (Solver::program(&program.name, alone), &mut Worker::default());
        let rounds = cases.iter().cycle().take(ROUNDS * cases.len());
        rounds.map(|case| solver.run_unchecked(worker, case.job(&solver, Mode::Warm))).collect()
    };
    program.warm.iter().cloned().map(in_one).collect()
}

fn difference(warm: &Outcome, cold: &Outcome) -> Option<String> {
    if result(warm) != result(cold) {
        Some(format!("{:?} warm, and {:?} cold", result(warm), result(cold)))
    } else if warm.peak_bytes + PEAK_SLACK_BYTES < cold.peak_bytes {
        Some(format!("a peak of {} warm, and of {} cold", warm.peak_bytes, cold.peak_bytes))
    } else {
        None
    }
}

impl Fixture {
    fn complaints(&self, language: &str, extension: &str, least_rung: usize) -> Vec<String> {
        let folder = tempfile::tempdir().unwrap();
        let path =
            folder.path().join("program").with_extension(self.extension.as_deref().unwrap_or(extension));
        std::fs::write(&path, &self.source).unwrap();
        let limits = Limits::USUAL.with_time(AMPLE_TIME);
        let recipe = Recipe { language: Some(language.to_owned()), ..Recipe::plain(limits, false) };
        let program = toolchain::file(&path, &recipe, &mut Silent).unwrap();
        let case = |(index, input): (usize, &String)| Case {
            input: input.clone().into_bytes(),
            arguments: self.arguments.get(index).cloned().unwrap_or_default(),
        };
        let cases: Vec<Case> = self.inputs.iter().enumerate().map(case).collect();
        let cold = in_new_processes(&program, &cases);
        assert!(!program.warm.is_empty(), "{} has no runner", self.name);

        let mut complaints = Vec::new();
        for (rung, outcomes) in in_each_runner(&program, &cases).iter().enumerate() {
            let demanded = if self.is_declined { &outcomes[outcomes.len() - 1..] } else { outcomes };
            let must_answer = rung >= least_rung.max(self.fastest as usize);
            let complaint = if must_answer && demanded.iter().any(Option::is_none) {
                Some("no answer".to_owned())
            } else {
                outcomes
                    .iter()
                    .zip(cold.iter().cycle())
                    .find_map(|(warm, cold)| difference(warm.as_ref()?, cold))
            };
            complaints.extend(complaint.map(|text| format!("{}, in runner {rung}: {text}", self.name)));
        }
        complaints
    }
}

fn fixtures_folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures")
}

fn have(tool: &str) -> bool {
    let is_there = find_executable(tool).is_some();
    assert!(is_there || !RUNS_SLOW_ONES, "{tool} is needed");
    is_there
}

/// No runner before `least_rung` has to answer.
#[track_caller]
fn all_are_the_same(file: &str, language: &str, extension: &str, least_rung: usize) {
    let text = std::fs::read_to_string(fixtures_folder().join("warm").join(file)).unwrap();
    let fixtures: Fixtures = toml::from_str(&text).unwrap();
    let is_for_it = |fixture: &&Fixture| fixture.only.as_ref().is_none_or(|only| only == language);
    let wanted = fixtures.program.iter().filter(is_for_it).filter(|fixture| RUNS_SLOW_ONES || !fixture.slow);
    let complaints: Vec<String> =
        wanted.flat_map(|fixture| fixture.complaints(language, extension, least_rung)).collect();
    assert!(complaints.is_empty(), "{}", complaints.join("\n"));
}

/// On another processor, a native program starts with forks.
const LEAST_NATIVE_RUNG: usize = if matches!(std::env::consts::ARCH.as_bytes(), b"x86_64") { 0 } else { 1 };

#[test]
fn c_is_the_same_in_every_runner() {
    if have("gcc") {
        all_are_the_same("c.toml", "c", "c", LEAST_NATIVE_RUNG);
    }
}

#[test]
fn cpp_is_the_same_in_every_runner() {
    if have("g++") {
        all_are_the_same("cpp.toml", "cpp", "cpp", LEAST_NATIVE_RUNG);
    }
}

#[test]
fn rust_is_the_same_in_every_runner() {
    all_are_the_same("rust.toml", "rust", "rs", LEAST_NATIVE_RUNG);
}

#[test]
fn python_is_the_same_in_every_runner() {
    if have("python3") {
        all_are_the_same("python.toml", "python", "py", 0);
    }
}

#[test]
#[cfg_attr(not(feature = "full-tests"), ignore = "needs PyPy; `just test-all` runs it")]
fn pypy_is_the_same_in_every_runner() {
    all_are_the_same("python.toml", "pypy", "py", Fastest::None as usize);
}

#[test]
fn javascript_is_the_same_in_every_runner() {
    if have("node") {
        all_are_the_same("javascript.toml", "javascript", "js", 0);
    }
}

#[test]
fn java_is_the_same_in_every_runner() {
    if have("javac") {
        all_are_the_same("java.toml", "java", "java", 0);
    }
}

/// The other fixtures and the examples are written for many problems, so each gets some input of every shape.
#[test]
#[cfg_attr(not(feature = "full-tests"), ignore = "long; `just test-all` runs it")]
fn every_other_fixture_is_the_same_in_every_runner() {
    let inputs = [
        "3\n",
        "3 4\nLXXX\nX.XX\nXXXL\n",
        "2 3 1 1\n2 1 2\n0 1 2\n",
        "5\n3 -1 4 1 5\n",
        "4 3\n1 2 7\n2 3 1\n1 4 2\n",
        "4\n1 2\n2 3\n2 4\n",
        "abcab\n",
        "",
    ];
    let languages = Languages::load().unwrap();
    let examples = Path::new(env!("CARGO_MANIFEST_DIR")).join("../examples");
    let mut sources = [cache::files_below(&fixtures_folder()), cache::files_below(&examples)].concat();
    sources.retain(|path| languages.claims(path) && !path.starts_with(fixtures_folder().join("warm")));
    let (mut compared, mut complaints) = (0, Vec::new());
    for path in sources {
        // Some are parts of programs.
        let Ok(program) = toolchain::file(&path, &Recipe::plain(Limits::USUAL, false), &mut Silent) else {
            continue;
        };
        let cases = inputs.map(|input| Case { input: input.into(), arguments: Vec::new() });
        let [cold, again] = [(); 2].map(|()| in_new_processes(&program, &cases));
        for outcomes in in_each_runner(&program, &cases) {
            for (warm, (cold, again)) in outcomes.iter().zip(cold.iter().zip(&again).cycle()) {
                let Some(warm) = warm.as_ref().filter(|_| result(cold) == result(again)) else { continue };
                compared += 1;
                complaints.extend(difference(warm, cold).map(|text| format!("{}: {text}", path.display())));
            }
        }
    }
    assert!(complaints.is_empty(), "{}", complaints.join("\n"));
    assert!(compared > 500, "only {compared} runs were compared");
}
