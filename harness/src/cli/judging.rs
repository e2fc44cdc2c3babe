//! The commands that judge a solution, and the one that sums their runs up.

use std::collections::BTreeSet;
use std::num::NonZero;
use std::path::{Path, PathBuf};

use super::args::{Fuzz, Replay, Report, Shrink, Test};
use super::flags::JudgeFlags;
use super::pasted::Pasted;
use super::{CommandError, Exit};
use crate::campaign::{Campaign, Ending, Plan, resolve_seed};
use crate::judge::Target;
use crate::load::{self, Setup};
use crate::model::error::{AnyError, Class, Interrupted, Result};
use crate::model::role::Role;
use crate::model::summary::Summary;
use crate::os::shell;
use crate::os::signals;
use crate::report::{self, Console, NextStep, Runs, Words, json, operand};
use crate::run::Missing;
use crate::shrink::Budget;
use crate::toolchain::Languages;

/// What every judging command has once its programs are built.
pub(super) struct Prepared {
    targets: Vec<Target>,
    pub(super) console: Console,
    words: Words,
    jobs: Option<NonZero<usize>>,
    json: bool,
    exit_zero: bool,
    pub(super) run_folder: Option<PathBuf>,
}

/// A command whose work has a result, though it may have been cut short.
pub(super) struct Ended {
    pub(super) summary: Summary,
    pub(super) error: Option<AnyError>,
    pub(super) console: Console,
    json: bool,
    exit_zero: bool,
}

impl Prepared {
    pub(super) fn new(flags: &JudgeFlags, setup: &Setup, roles: &[Role]) -> Result<Self> {
        let mut console = Console::new(flags.json);
        Ok(Self {
            targets: console.preparing(|console| setup.targets(roles, console))?,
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

    fn run(
        self,
        budget: Budget,
        work: impl FnOnce(&mut Campaign) -> Result<()>,
        last_words: impl FnOnce(&Summary, Option<&AnyError>) -> String,
    ) -> Result<Exit> {
        let ended = self.work(budget, work)?;
        let last_words = last_words(&ended.summary, ended.error.as_ref());
        let has_failed = !ended.summary.findings.is_empty();
        ended.finish(&last_words, has_failed)
    }

    /// There is a summary however the work ends, unless it could not even start.
    pub(super) fn work(
        mut self,
        budget: Budget,
        work: impl FnOnce(&mut Campaign) -> Result<()>,
    ) -> Result<Ended> {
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
        Ok(Ended { summary, error, console: self.console, json: self.json, exit_zero: self.exit_zero })
    }
}

impl Ended {
    pub(super) fn finish(mut self, last_words: &str, has_failed: bool) -> Result<Exit> {
        let mut printed = self.console.result(last_words);
        if self.json {
            printed = report::print_bytes(json::summary(&self.summary, self.error.as_ref()).as_bytes());
        }
        self.error.map_or(printed, Err)?;
        Ok(if has_failed && !self.exit_zero {
            Exit::Failed
        } else if !self.summary.damaged.is_empty() {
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
    let is_loose = args.problem.as_deref().is_some_and(load::is_solution);
    let solutions = args.solutions.len() + usize::from(is_loose);
    let ending = if solutions > 1 { Ending::WhenAllHaveFailed } else { Ending::AtFirstFinding };
    let mut plan = args.search.plan(ending);
    let run_folder = args.search.run.as_deref();
    let setup = Setup {
        uses_secret_tests: plan.replay,
        starts_with_tests: true,
        ..args.judge.setup(args.problem, args.solutions)?
    };
    let mut prepared = Prepared::new(&args.judge, &setup, &Role::ALL)?;
    prepared.run_folder.clone_from(&args.search.run);
    if args.list_files {
        return prepared.list_files(&mut plan);
    }
    let ends_at_finding = plan.ending == Ending::AtFirstFinding;
    let last_words = |summary: &Summary, error: Option<&AnyError>| {
        let next = next_step(run_folder, error, ends_at_finding && !summary.findings.is_empty());
        report::account(summary, error) + &next.map(|next| next.to_string()).unwrap_or_default()
    };
    prepared.run(
        args.shrink.budget(Budget::default()),
        |campaign| campaign.search_in(run_folder, &mut plan),
        last_words,
    )
}

fn next_step(run: Option<&Path>, error: Option<&AnyError>, ended_at_finding: bool) -> Option<NextStep> {
    match (run, error) {
        (Some(_), Some(_)) => {
            let arguments = shell::arguments().skip(1).map(|word| word.display().to_string());
            let words = [shell::own_name()].into_iter().chain(arguments);
            Some(NextStep::Continue { command: shell::command(words) })
        }
        (None, Some(error)) if error.is_interrupt() => Some(NextStep::UseRunFolder),
        (Some(folder), None) if ended_at_finding => {
            let words = [shell::own_name(), "report".to_owned(), operand(folder)];
            Some(NextStep::KeepGoing { report_command: shell::command(words) })
        }
        _ => None,
    }
}

pub(super) fn replay(args: Replay) -> Result<Exit> {
    if Languages::load()?.claims(Path::new(&args.seed)) {
        return Err(CommandError::SourceForSeed(args.seed).into());
    }
    let setup = args.judge.setup(Some(args.problem), Vec::from_iter(args.solution))?;
    let prepared = Prepared::new(&args.judge, &setup, &Role::ALL)?;
    let file = Path::new(&args.seed);
    let is_seed = args.seed.parse::<u64>().is_ok() || args.seed.parse::<generator::CaseSeed>().is_ok();
    if !is_seed && file.is_file() {
        let problem = &prepared.targets[0].problem;
        let input = Pasted::read(Some(file), problem.max_input_bytes)?.exact(problem)?;
        return prepared.run(
            Budget::default(),
            |campaign| campaign.replay_file(input.into(), file),
            report::account,
        );
    }
    let seed = resolve_seed(&prepared.targets[0].problem, &args.seed)?;
    prepared.run(Budget::default(), |campaign| campaign.replay(&seed), report::account)
}

pub(super) fn test(args: Test) -> Result<Exit> {
    let setup = Setup { starts_with_tests: true, ..args.judge.setup(args.problem, args.solutions)? };
    let prepared = Prepared::new(&args.judge, &setup, &Role::JUDGING)?;
    prepared.run(Budget::default(), |campaign| campaign.test(args.max_size, !args.no_replay), report::account)
}

pub(super) fn shrink(args: Shrink) -> Result<Exit> {
    let has_solution = args.judge.cmd.is_some() || load::is_solution(&args.problem);
    if !has_solution && args.solution.is_none() {
        return Err(CommandError::NothingToShrinkFor.into());
    }
    // Where the solution is named already, the word after the problem is the file.
    let (solution, file) =
        if has_solution && args.file.is_none() { (None, args.solution) } else { (args.solution, args.file) };
    if let Some(file) = &file
        && Languages::load()?.claims(file)
    {
        return Err(CommandError::SourceForInput(file.clone()).into());
    }
    let setup = args.judge.setup(Some(args.problem), Vec::from_iter(solution))?;
    let prepared = Prepared::new(&args.judge, &setup, &Role::ALL)?;
    let problem = &prepared.targets[0].problem;
    let pasted = Pasted::read(file.as_deref(), problem.max_input_bytes)?;
    let input = pasted.exact(problem)?;
    prepared.run(
        args.shrink.budget(Budget::default()),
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
