//! The commands that judge a solution, and the one that sums their runs up.

use std::collections::BTreeSet;
use std::num::NonZero;
use std::path::{Path, PathBuf};

use super::args::{Fuzz, Replay, Report, Shrink, Test};
use super::flags::{JudgeFlags, own_name};
use super::pasted::Pasted;
use super::{CommandError, Exit};
use crate::campaign::{Campaign, Plan, RunSeed, resolve_seed};
use crate::judge::Target;
use crate::model::error::{AnyError, Class, Interrupted, Result};
use crate::model::role::Role;
use crate::model::shard::Shard;
use crate::model::show;
use crate::model::summary::Summary;
use crate::os::signals;
use crate::report::{self, Console, NextStep, Runs, Words, json, operand};
use crate::run::Missing;
use crate::shrink::Budget;
use crate::toolchain::Languages;

/// What every judging command has once its programs are built.
struct Prepared {
    targets: Vec<Target>,
    console: Console,
    words: Words,
    jobs: Option<NonZero<usize>>,
    json: bool,
    exit_zero: bool,
    run_folder: Option<PathBuf>,
}

impl Prepared {
    fn new(
        flags: &JudgeFlags,
        problem: Option<PathBuf>,
        solution: Option<PathBuf>,
        roles: &[Role],
    ) -> Result<Self> {
        let mut console = Console::new(flags.json);
        Ok(Self {
            targets: flags.setup(problem, solution)?.targets(roles, &mut console)?,
            console,
            words: Words { invocation: Some(flags.invocation()) },
            jobs: flags.jobs,
            json: flags.json,
            exit_zero: flags.exit_zero,
            run_folder: None,
        })
    }

    /// For `scripts/cluster`, which must know what to send, and whether its shards can be continued.
    fn list_files(mut self, plan: &mut Plan) -> Result<Exit> {
        let mut listing = Vec::new();
        for file in needed_files(&self.targets) {
            listing.extend(file.as_os_str().as_encoded_bytes());
            listing.push(0);
        }
        if let Some(folder) = &self.run_folder {
            Campaign::new(self.targets, self.jobs, Budget::default(), &mut self.console, &self.words)
                .keep_in(folder, plan)?;
        }
        report::print_bytes(&listing)?;
        Ok(Exit::Passed)
    }

    /// The summary is printed however the work ends, unless it could not even start.
    fn run(
        mut self,
        budget: Budget,
        work: impl FnOnce(&mut Campaign) -> Result<()>,
        last_words: impl FnOnce(&Summary, Option<&AnyError>) -> String,
    ) -> Result<Exit> {
        signals::catch_interrupts();
        let mut campaign = Campaign::new(self.targets, self.jobs, budget, &mut self.console, &self.words);
        let result = work(&mut campaign);
        let mut summary = campaign.into_summary();
        if let Some(folder) = &self.run_folder {
            report::locate_findings(folder, &mut summary.findings);
        }
        let error = match result {
            Ok(()) => None,
            Err(_) if signals::interrupted() => Some(Interrupted.into()),
            Err(error) if error.class() != Class::Start => Some(error),
            // A module that only a rare case loads is missing all the same.
            Err(error) if self.console.has_searched() && error.cause::<Missing>().is_some() => Some(error),
            Err(error) if self.console.has_searched() => Some(error.after_the_start()),
            Err(error) => return Err(error),
        };
        let mut printed = self.console.result(&last_words(&summary, error.as_ref()));
        if self.json {
            printed = report::print_bytes(json::summary(&summary, error.as_ref()).as_bytes());
        }
        error.map_or(printed, Err)?;
        Ok(if !summary.findings.is_empty() && !self.exit_zero {
            Exit::Failed
        } else if !summary.damaged.is_empty() {
            Exit::Untrusted
        } else {
            Exit::Passed
        })
    }
}

fn needed_files(targets: &[Target]) -> BTreeSet<&PathBuf> {
    let solutions = targets.iter().flat_map(|target| &target.judges).map(|judge| &judge.solution);
    let roles = targets.iter().flat_map(|target| target.problem.roles()).map(|(_, solver)| solver);
    let programs = solutions.chain(roles).filter_map(|solver| solver.as_program());
    programs.flat_map(|program| &program.needed_files).collect()
}

pub(super) fn fuzz(args: Fuzz) -> Result<Exit> {
    let mut plan = Plan {
        seed: args.seed.map_or_else(RunSeed::fresh, RunSeed::Chosen),
        cases: args.cases.map(NonZero::get),
        time: args.time,
        shard: args.shard.unwrap_or(Shard::WHOLE),
        keep_going: args.keep_going,
        family: args.family,
        max_size: args.max_size,
        replay: !args.no_replay,
    };
    let mut prepared = Prepared::new(&args.judge, args.problem, args.solution, &Role::ALL)?;
    prepared.run_folder.clone_from(&args.run);
    if args.list_files {
        return prepared.list_files(&mut plan);
    }
    let work = |campaign: &mut Campaign| {
        if let Some(folder) = &args.run {
            campaign.keep_in(folder, &mut plan)?;
        }
        campaign.fuzz(&plan)
    };
    let last_words = |summary: &Summary, error: Option<&AnyError>| {
        let ended_at_finding = !summary.findings.is_empty() && !args.keep_going;
        let next = next_step(args.run.as_deref(), error, ended_at_finding);
        report::account(summary, error) + &next.map(|next| next.to_string()).unwrap_or_default()
    };
    prepared.run(args.shrink.budget(), work, last_words)
}

fn next_step(run: Option<&Path>, error: Option<&AnyError>, ended_at_finding: bool) -> Option<NextStep> {
    match (run, error) {
        (Some(_), Some(_)) => {
            let words = std::env::args_os().map(|word| word.display().to_string());
            Some(NextStep::Continue { command: show::command(words) })
        }
        (None, Some(error)) if error.is_interrupt() => Some(NextStep::UseRunFolder),
        (Some(folder), None) if ended_at_finding => {
            let words = [own_name(), "report".to_owned(), operand(folder)];
            Some(NextStep::KeepGoing { report_command: show::command(words) })
        }
        _ => None,
    }
}

pub(super) fn replay(args: Replay) -> Result<Exit> {
    if Languages::load()?.claims(Path::new(&args.seed)) {
        return Err(CommandError::SourceForSeed(args.seed).into());
    }
    let prepared = Prepared::new(&args.judge, Some(args.problem), args.solution, &Role::ALL)?;
    let seed = resolve_seed(&prepared.targets[0].problem, &args.seed)?;
    prepared.run(Budget::default(), |campaign| campaign.replay(&seed), report::account)
}

pub(super) fn test(args: Test) -> Result<Exit> {
    let prepared = Prepared::new(&args.judge, args.problem, args.solution, &Role::JUDGING)?;
    prepared.run(Budget::default(), |campaign| campaign.test(args.max_size), report::account)
}

pub(super) fn shrink(args: Shrink) -> Result<Exit> {
    // With --cmd, the word after the problem is the file.
    let (solution, file) = if args.judge.cmd.is_some() && args.file.is_none() {
        (None, args.solution)
    } else {
        (args.solution, args.file)
    };
    if let Some(file) = &file
        && Languages::load()?.claims(file)
    {
        return Err(CommandError::SourceForInput(file.clone()).into());
    }
    let prepared = Prepared::new(&args.judge, Some(args.problem), solution, &Role::ALL)?;
    let problem = &prepared.targets[0].problem;
    let pasted = Pasted::read(file.as_deref(), problem.max_input_bytes)?;
    let input = pasted.exact(problem)?;
    prepared.run(
        args.shrink.budget(),
        |campaign| campaign.shrink(input.into(), &pasted.name),
        |summary, error| report::account_of_shrinking(summary, error, &pasted.name),
    )
}

pub(super) fn report(args: &Report) -> Result<Exit> {
    let runs = Runs::read(&args.runs)?;
    if args.json {
        report::print_bytes(json::runs(&runs).as_bytes())?;
    } else {
        report::print(&report::runs_text(&runs))?;
    }
    if let Some(path) = &args.html {
        report::html::save(path, &report::html::runs(&runs), &mut Console::new(args.json))?;
    }
    Ok(Exit::Passed)
}
