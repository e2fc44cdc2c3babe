//! The `audit` command.

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;

use super::Exit;
use super::flags::{JudgeFlags, SearchFlags, ShrinkFlags, parse_page};
use super::judging::Prepared;
use crate::campaign::{Ending, Plan};
use crate::load::{Setup, Solutions};
use crate::model::error::Result;
use crate::model::role::Role;
use crate::report::{self, html};
use crate::shrink::Budget;

/// A package may have a dozen wrong solutions, and each finding is shrunk.
const SHRINK_TIME: Duration = Duration::from_secs(10);

#[derive(Args)]
#[command(
    mut_arg("cmd", |flag| flag.hide(true).conflicts_with("package")),
    mut_arg("shrink_for", |flag| flag.help("The most time for one finding [default: 10s]")),
    after_help = "\
Examples:
  banrye audit cars                      every solution on the tests, and then 30 s of search
  banrye audit cars --html audit.html    with a page
  banrye audit cars --no-replay          only the samples and the search"
)]
pub(super) struct Audit {
    /// A Kattis, Polygon, Library Checker or testcase.ac package
    package: PathBuf,
    /// Also write one self-contained page
    #[arg(long, value_name = "FILE", value_parser = parse_page)]
    html: Option<PathBuf>,
    #[command(flatten)]
    search: SearchFlags,
    #[command(flatten)]
    judge: JudgeFlags,
    #[command(flatten)]
    shrink: ShrinkFlags,
}

pub(super) fn run(args: &Audit) -> Result<Exit> {
    let mut plan = Plan { shrinks_tests: false, ..args.search.plan(Ending::WhenAllHaveFailed) };
    let setup = Setup {
        solutions: Solutions::OfPackage,
        uses_secret_tests: plan.replay,
        starts_with_tests: true,
        ..args.judge.setup(Some(args.package.clone()), Vec::new())?
    };
    let mut prepared = Prepared::new(&args.judge, &setup, &Role::ALL)?;
    prepared.run_folder.clone_from(&args.search.run);
    prepared.console.keep_findings();
    let budget = args.shrink.budget(Budget { time: SHRINK_TIME, ..Budget::default() });
    let mut ended = prepared.work(budget, |campaign| {
        campaign.skip_investigations();
        campaign.search_in(args.search.run.as_deref(), &mut plan)
    })?;
    let folder = args.package.display().to_string();
    let inputs = ended.console.take_inputs(&ended.summary.findings);
    let (summary, error) = (&ended.summary, ended.error.as_ref());
    let saved = match &args.html {
        Some(path) => html::save(path, &html::audit(summary, error, &inputs, &folder), &mut ended.console),
        None => Ok(()),
    };
    let last_words = report::audit(summary, error, &inputs, &folder);
    let has_failed = !summary.is_all_as_declared();
    let exit = ended.finish(&last_words, has_failed)?;
    saved.map(|()| exit)
}
