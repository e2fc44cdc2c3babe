//! The command line. Flags become checked options here, and results become exit codes.

mod args;
mod audit;
mod corpus;
mod draft;
mod error;
mod explain;
mod flags;
mod inputs;
mod judging;
mod list;
mod new;
mod pasted;
mod profile;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use args::{Cli, Command};
use clap::{CommandFactory, Parser};
use error::CommandError;

use crate::load::{self, Loaded, Overrides, Request};
use crate::model::error::{AnyError, Class, Result};
use crate::model::role::Role;
use crate::os::{process, shell, signals};
use crate::report::{self, Console};

/// How a command that gave a result ends. The numbers are a contract.
#[derive(Clone, Copy, PartialEq)]
enum Exit {
    Passed = 0,
    Failed = 1,
    CouldNotStart = 2,
    Untrusted = 3,
    Interrupted = 130,
}

/// The `banrye` command. Only its own binary may call this, since it starts that binary again as a helper.
pub fn main() -> ExitCode {
    if let Some(code) = process::serve_if_asked() {
        return code;
    }
    let command = plain_solve().unwrap_or_else(|| Cli::parse_from(shell::arguments()).command);
    ExitCode::from(run(command).unwrap_or_else(|error| give_up(&error)) as u8)
}

fn give_up(error: &AnyError) -> Exit {
    // A signal to the whole process tree can end a helper before the harness has seen its own.
    if error.is_interrupt() || signals::interrupted() {
        return Exit::Interrupted;
    }
    report::complain(error);
    if error.class() == Class::Start { Exit::CouldNotStart } else { Exit::Untrusted }
}

/// For a command that runs each program only a few times, so that a warm runner would not pay.
fn load_cold(word: &Path, roles: &[Role], overrides: &Overrides) -> Result<Loaded> {
    load::problem(
        word,
        Request { roles, overrides, cold: true, needs_time_limit: false, uses_secret_tests: true },
        &mut Console::new(false),
    )
}

/// `solve PROBLEM [FILE]` without flags. Setting up the whole parser takes about as long as solving.
fn plain_solve() -> Option<Command> {
    let words: Vec<PathBuf> = shell::arguments().skip(1).map(PathBuf::from).collect();
    let [command, problem, file @ ..] = &words[..] else { return None };
    let has_flag = words.iter().any(|word| word.as_os_str().as_encoded_bytes().starts_with(b"-"));
    let solve = || {
        Command::Solve(args::Solve {
            problem: problem.clone(),
            file: file.first().cloned(),
            solver: None,
            build: flags::BuildFlags::default(),
        })
    };
    (command == "solve" && file.len() <= 1 && !has_flag).then(solve)
}

fn run(command: Command) -> Result<Exit> {
    match command {
        Command::Fuzz(args) => judging::fuzz(args),
        Command::Replay(args) => judging::replay(args),
        Command::Audit(args) => audit::run(&args),
        Command::Test(args) => judging::test(args),
        Command::Shrink(args) => judging::shrink(args),
        Command::Report(args) => judging::report(&args),
        Command::Gen(args) => inputs::generate(args),
        Command::Solve(args) => inputs::solve(&args),
        Command::Explain(args) => explain::run(&args),
        Command::Profile(args) => profile::run(args),
        Command::Corpus(args) => corpus::run(args),
        Command::List { problem, build } => list::run(problem.as_deref(), &build.into()),
        Command::Draft(args) => draft::run(&args),
        Command::New(args) => new::run(&args),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "banrye", &mut script);
            report::print_bytes(&script).map(|()| Exit::Passed)
        }
    }
}
