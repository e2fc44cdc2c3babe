//! The flags that several commands share, and their way back into a command that can be pasted.

use std::num::NonZero;
use std::path::{Component, Path, PathBuf};
use std::time::Duration;

use clap::Args;

use super::CommandError;
use crate::campaign::{Ending, Plan, RunSeed};
use crate::load::{Overrides, Setup, Solutions};
use crate::model::comparison::Comparison;
use crate::model::error::Result;
use crate::model::limits::{Exact, MB};
use crate::model::shard::Shard;
use crate::model::units::{parse_bytes, parse_duration, parse_time_limit};
use crate::os::shell;
use crate::report::Invocation;
use crate::run::Files;
use crate::shrink::Budget;
use crate::toolchain::Preprocessor;

const FILES: &str = "Files in place of the standard streams";
const SOLUTION: &str = "The solution";
/// More than any machine has cores. Each job takes a thread and several processes.
const MAX_JOBS: usize = 1024;

#[derive(Args)]
pub(super) struct JudgeFlags {
    /// How many cases run at once [default: all cores]
    #[arg(long, short, value_name = "N", value_parser = parse_jobs)]
    pub(super) jobs: Option<NonZero<usize>>,
    /// Where cases are saved [default: ./corpus, or corpus in a problem folder]
    #[arg(long, value_name = "DIR")]
    corpus: Option<PathBuf>,
    /// Print one JSON summary on standard output, and nothing else there
    #[arg(long)]
    pub(super) json: bool,
    /// Exit with 0 even if there are findings, for job schedulers
    #[arg(long)]
    pub(super) exit_zero: bool,

    /// A command line to judge, in place of SOLUTION
    #[arg(long, value_name = "WORDS", help_heading = SOLUTION)]
    pub(super) cmd: Option<String>,
    /// Its language, if not the one that its name suggests, such as pypy
    #[arg(long, value_name = "NAME", help_heading = SOLUTION)]
    lang: Option<String>,
    /// CPU time, with no bonus for the language, such as 2s
    #[arg(long, value_name = "TIME", value_parser = parse_time_limit, help_heading = SOLUTION)]
    time_limit: Option<Duration>,
    /// Resident memory, with no bonus for the language, such as 256M
    #[arg(long, value_name = "SIZE", value_parser = parse_bytes, help_heading = SOLUTION)]
    memory_limit: Option<u64>,
    /// Its stack, such as 8M [default: the memory limit]
    #[arg(long, value_name = "SIZE", value_parser = parse_bytes, help_heading = SOLUTION)]
    stack: Option<u64>,
    /// Its output [default: 8M, or 64M for a problem folder]
    #[arg(long, value_name = "SIZE", value_parser = parse_bytes, help_heading = SOLUTION)]
    output_limit: Option<u64>,
    /// Build C and C++ with sanitizers, and Rust with overflow checks
    #[arg(long, help_heading = SOLUTION)]
    sanitize: bool,
    /// Start a new process for every case
    #[arg(long, help_heading = SOLUTION)]
    cold: bool,
    #[command(flatten)]
    roles: RoleFlags,
}

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "In place of the problem's own")]
pub(super) struct RoleFlags {
    /// The reference: a program, or a built-in solver's name
    #[arg(long = "ref", value_name = "SOLUTION")]
    reference: Option<PathBuf>,
    /// A program that prints an input; its first argument is the seed
    #[arg(long = "gen", value_name = "PROGRAM")]
    generator: Option<PathBuf>,
    /// The generator's arguments, with {seed} and {size}
    #[arg(long = "gen-args", value_name = "WORDS", allow_hyphen_values = true)]
    generator_args: Option<String>,
    /// A description of the input, as in an input.fmt; in a package it replaces the generators
    #[arg(long = "fmt", value_name = "FILE")]
    description: Option<PathBuf>,
    /// A testlib or Kattis checker
    #[arg(long, value_name = "PROGRAM")]
    checker: Option<PathBuf>,
    /// A program that exits with 0 or 42 on a valid input
    #[arg(long, value_name = "PROGRAM")]
    validator: Option<PathBuf>,
    /// A testlib or Kattis interactor
    #[arg(long, value_name = "PROGRAM")]
    interactor: Option<PathBuf>,
    /// A folder of more inputs with their answers, at any depth
    #[arg(long, value_name = "DIR")]
    tests: Option<PathBuf>,
    /// words, caseless, lines, spaced, exact, float, a tolerance such as float:1e-9, or a mixture: caseless,float
    #[arg(long, value_name = "WAY")]
    compare: Option<Comparison>,
    /// Also put the input in this file, for a solution or a reference that reads one
    #[arg(long, value_name = "NAME", value_parser = parse_file_name, help_heading = FILES)]
    input_file: Option<PathBuf>,
    /// Take the output from this file, for a solution or a reference that writes one
    #[arg(long, value_name = "NAME", value_parser = parse_file_name, help_heading = FILES)]
    output_file: Option<PathBuf>,
    #[command(flatten)]
    build: BuildFlags,
}

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "For every C and C++ build")]
pub(super) struct BuildFlags {
    /// Also look for headers in this folder
    #[arg(short = 'I', value_name = "DIR", value_parser = parse_folder)]
    include_folders: Vec<PathBuf>,
    /// Define this macro
    #[arg(short = 'D', value_name = "NAME[=VALUE]", value_parser = parse_define)]
    defines: Vec<String>,
}

#[derive(Args)]
pub(super) struct SearchFlags {
    /// Search for this long, such as 90s or 8h [default: 30s, unless --cases is given]
    #[arg(long = "for", value_name = "TIME", value_parser = parse_duration)]
    time: Option<Duration>,
    /// Stop after this many generated cases
    #[arg(long, value_name = "N")]
    cases: Option<NonZero<u64>>,
    /// The run seed, which fixes the sequence of cases [default: a fresh one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Generate only this family; `banrye list` names them
    #[arg(long, value_name = "NAME")]
    family: Option<String>,
    /// No case above this size: a grid's longer side, or a generator's {size}
    #[arg(long, value_name = "N")]
    max_size: Option<u32>,
    /// Leave out the saved cases and a package's secret tests
    #[arg(long)]
    no_replay: bool,
    /// Go on after a failure
    #[arg(long, help_heading = "Long runs")]
    keep_going: bool,
    /// Keep a journal in this folder, and continue it if it is there
    #[arg(long, value_name = "DIR", help_heading = "Long runs")]
    pub(super) run: Option<PathBuf>,
    /// Only the I-th of N disjoint shares of the cases; needs --seed
    #[arg(long, value_name = "I/N", requires = "seed", help_heading = "Long runs")]
    shard: Option<Shard>,
}

impl SearchFlags {
    /// `ending` holds unless `--keep-going` is given.
    pub(super) fn plan(&self, ending: Ending) -> Plan {
        Plan {
            seed: self.seed.map_or_else(RunSeed::fresh, RunSeed::Chosen),
            cases: self.cases.map(NonZero::get),
            time: self.time,
            shard: self.shard.unwrap_or(Shard::WHOLE),
            ending: if self.keep_going { Ending::AtBudget } else { ending },
            family: self.family.clone(),
            max_size: self.max_size,
            replay: !self.no_replay,
            shrinks_tests: true,
        }
    }
}

#[derive(Args)]
#[command(next_help_heading = "Shrinking")]
pub(super) struct ShrinkFlags {
    /// The most time for one finding [default: 2m]
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    shrink_for: Option<Duration>,
    /// The most runs for one finding [default: 50000]
    #[arg(long, value_name = "N")]
    shrink_runs: Option<u64>,
}

impl ShrinkFlags {
    pub(super) fn budget(&self, usual: Budget) -> Budget {
        Budget { runs: self.shrink_runs.unwrap_or(usual.runs), time: self.shrink_for.unwrap_or(usual.time) }
    }
}

impl From<BuildFlags> for Overrides {
    fn from(BuildFlags { include_folders, defines }: BuildFlags) -> Self {
        Self { preprocessor: Preprocessor { include_folders, defines }, ..Self::default() }
    }
}

impl From<RoleFlags> for Overrides {
    fn from(flags: RoleFlags) -> Self {
        let RoleFlags { reference, generator, generator_args, checker, validator, compare, .. } = flags;
        let files = Files { input: flags.input_file, output: flags.output_file };
        Self {
            reference,
            generator,
            generator_args,
            checker,
            validator,
            interactor: flags.interactor,
            description: flags.description,
            tests: flags.tests,
            compare,
            files,
            ..flags.build.into()
        }
    }
}

impl JudgeFlags {
    pub(super) fn setup(&self, problem: Option<PathBuf>, solutions: Vec<PathBuf>) -> Result<Setup> {
        let solutions = match (solutions.is_empty(), self.cmd.clone()) {
            (true, None) => Solutions::Default,
            (true, Some(line)) => Solutions::Command(line),
            (false, None) => Solutions::Named(solutions),
            (false, Some(_)) => return Err(CommandError::TwoSolutions.into()),
        };
        Ok(Setup {
            problem,
            solutions,
            language: self.lang.clone(),
            sanitize: self.sanitize,
            exact: Exact {
                time: self.time_limit,
                memory_bytes: self.memory_limit,
                stack_bytes: self.stack,
                output_bytes: self.output_limit,
            },
            cold: self.cold,
            overrides: self.roles.clone().into(),
            corpus: self.corpus.clone(),
            uses_secret_tests: true,
            starts_with_tests: false,
        })
    }

    /// With every flag that bears on a verdict.
    pub(super) fn invocation(&self) -> Invocation {
        let overrides = Overrides::from(self.roles.clone());
        let path = |path: &Option<PathBuf>| path.as_ref().map(|path| path.display().to_string());
        let settings = [
            ("lang", self.lang.clone()),
            ("time-limit", self.time_limit.map(|time| format!("{}s", time.as_secs_f64()))),
            ("memory-limit", self.memory_limit.map(size_word)),
            ("stack", self.stack.map(size_word)),
            ("output-limit", self.output_limit.map(size_word)),
            ("input-file", path(&overrides.files.input)),
            ("output-file", path(&overrides.files.output)),
            ("fmt", path(&overrides.description)),
            ("tests", path(&overrides.tests)),
            ("gen-args", overrides.generator_args.clone()),
            ("compare", overrides.compare.map(|compare| compare.to_string())),
        ];
        let programs = overrides.programs().map(|(role, program)| (role.flag(), Some(program)));
        let mut flags: Vec<String> = settings.into_iter().chain(programs).flat_map(flag_words).collect();
        let Preprocessor { include_folders, defines } = &overrides.preprocessor;
        flags
            .extend(include_folders.iter().flat_map(|folder| with_value("-I", folder.display().to_string())));
        flags.extend(defines.iter().flat_map(|define| with_value("-D", define.clone())));
        if self.cold {
            flags.push("--cold".to_owned());
        }
        if self.sanitize {
            flags.push("--sanitize".to_owned());
        }
        Invocation {
            program: shell::own_name(),
            flags,
            corpus_flags: flag_words(("corpus", path(&self.corpus))),
        }
    }
}

fn flag_words((flag, value): (&str, Option<String>)) -> Vec<String> {
    value.map(|value| with_value(&format!("--{flag}"), value)).unwrap_or_default()
}

/// A value that starts with a hyphen would be taken for a flag, if it stood alone.
fn with_value(flag: &str, value: String) -> Vec<String> {
    if value.starts_with('-') { vec![format!("{flag}={value}")] } else { vec![flag.to_owned(), value] }
}

fn size_word(bytes: u64) -> String {
    if bytes.is_multiple_of(MB) { format!("{}M", bytes / MB) } else { format!("{}K", bytes >> 10) }
}

fn parse_jobs(text: &str) -> std::result::Result<NonZero<usize>, &'static str> {
    text.parse()
        .ok()
        .filter(|jobs: &NonZero<usize>| jobs.get() <= MAX_JOBS)
        .ok_or("expected a number from 1 to 1024")
}

fn parse_folder(text: &str) -> std::result::Result<PathBuf, &'static str> {
    if Path::new(text).is_dir() { Ok(text.into()) } else { Err("there is no such folder") }
}

fn parse_define(text: &str) -> std::result::Result<String, &'static str> {
    let name = text.split(['=', '(']).next().unwrap_or_default();
    let is_name = name.starts_with(|first: char| !first.is_ascii_digit())
        && name.chars().all(|letter| letter.is_alphanumeric() || letter == '_');
    if is_name { Ok(text.to_owned()) } else { Err("expected a macro's name, as in -D LOCAL or -D MAX=100") }
}

/// `--html` is easily taken for a switch, and the word after it is then the user's source or input.
pub(super) fn parse_page(text: &str) -> std::result::Result<PathBuf, &'static str> {
    let path = Path::new(text);
    let is_page = path.extension().is_some_and(|end| end.eq_ignore_ascii_case("html") || end == "htm");
    if !is_page && path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0) {
        return Err("that file exists and is not a page; name one to write, as in --html page.html");
    }
    Ok(path.to_owned())
}

/// A name that stays inside the scratch folder, in which programs run three levels deep.
fn parse_file_name(text: &str) -> std::result::Result<PathBuf, &'static str> {
    let path = Path::new(text);
    let climbs = path.components().filter(|part| *part == Component::ParentDir).count();
    if path.is_absolute() || climbs > 2 || path.file_name().is_none() {
        return Err(
            "expected a relative name such as input.txt; a fixed path cannot be shared by workers, and is your own file",
        );
    }
    Ok(path.to_owned())
}
