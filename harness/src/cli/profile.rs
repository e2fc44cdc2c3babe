//! The `profile` command.

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;

use super::args::PROBLEM;
use super::flags::{JudgeFlags, parse_page};
use super::{CommandError, Exit};
use crate::load;
use crate::model::error::{Class, Result};
use crate::model::role::Role;
use crate::model::units::parse_duration;
use crate::os::shell;
use crate::os::signals;
use crate::profile::{self, Plan};
use crate::report::{self, Console};

#[derive(Args)]
#[command(
    mut_arg("jobs", |flag| flag.hide(true)),
    mut_arg("cold", |flag| flag.hide(true)),
    after_help = "\
Examples:
  banrye profile swans sol.py                        every family, for about a minute
  banrye profile garden Main.java --html slow.html   with plots
  banrye profile swans sol.cpp --family solid --for 10s"
)]
pub(super) struct Profile {
    #[arg(help = PROBLEM)]
    problem: PathBuf,
    /// A source file, an executable, or a built-in solver's name [default: fast, or a folder's sol.*]
    solution: Option<PathBuf>,
    /// Measure for at most this long
    #[arg(long = "for", value_name = "TIME", value_parser = parse_duration, default_value = "55s")]
    time: Duration,
    /// Measure only this family; `banrye list` names them
    #[arg(long, value_name = "NAME")]
    family: Option<String>,
    /// The top of the ladder: a grid's longer side, or a generator's {size}
    #[arg(long, value_name = "N")]
    max_size: Option<u32>,
    /// Also write a page with plots
    #[arg(long, value_name = "FILE", value_parser = parse_page)]
    html: Option<PathBuf>,
    #[command(flatten)]
    judge: JudgeFlags,
}

pub(super) fn run(mut args: Profile) -> Result<Exit> {
    let function = turn_function_into_command(&mut args)?;
    let console = &mut Console::new(args.judge.json);
    let mut setup = args.judge.setup(Some(args.problem), Vec::from_iter(args.solution))?;
    setup.cold = true;
    let roles = [Role::Generator, Role::Validator, Role::Reference, Role::Interactor];
    let target = setup.targets(&roles, console)?.remove(0);
    target.problem.require_no_interactor("profile")?;
    let plan = Plan {
        name: function.unwrap_or_else(|| target.judges[0].solution.name.clone()),
        time: args.time,
        family: args.family,
        // A folder's `max_size` is there for its brute force, which does not climb the ladders.
        max_size: args.max_size.or(target.problem.full_size()),
    };
    signals::catch_interrupts();
    let profile = profile::run(&target, &plan, console)?;
    if let Some(error) = &profile.stopped
        && error.class() == Class::Start
    {
        return Err(error.clone());
    }
    let mut printed = console.result(&report::profile_text(&profile));
    if args.judge.json {
        printed = report::print_bytes(report::json::profile(&profile).as_bytes());
    }
    if let Some(path) = &args.html {
        report::html::save(path, &report::html::profile(&profile), console)?;
    }
    profile.stopped.clone().map_or(printed, Err)?;
    Ok(if profile.failed() && !args.judge.exit_zero { Exit::Failed } else { Exit::Passed })
}

/// Only a process has a CPU time and a peak of its own, so a solver inside banrye runs as `banrye solve`.
/// Gives that solver's name.
fn turn_function_into_command(args: &mut Profile) -> Result<Option<String>> {
    let (functions, _) = load::functions_of(&args.problem);
    let name = match &args.solution {
        Some(name) => name.display().to_string(),
        None => functions.fastest().unwrap_or_default().to_owned(),
    };
    if functions.get(&name).is_none() || args.judge.cmd.is_some() {
        return Ok(None);
    }
    let own = std::env::current_exe().map_err(CommandError::NoOwnFile)?;
    let words = [&*own.to_string_lossy(), "solve", &args.problem.to_string_lossy(), "--solver", &name]
        .map(str::to_owned);
    args.judge.cmd = Some(shell::command(words));
    args.solution = None;
    Ok(Some(name))
}
