//! The `new` command.

use std::path::PathBuf;

use clap::Args;

use super::{CommandError, Exit};
use crate::model::error::Result;
use crate::os::shell;
use crate::report::{listing, operand, print};
use crate::{load, store};

#[derive(Args)]
#[command(after_help = "\
Examples:
  banrye new pairs && banrye fuzz pairs
  banrye new segment --checker      a problem with several right answers
  banrye new guess --interactor     an interactive problem")]
pub(super) struct New {
    /// The folder to write
    dir: PathBuf,
    /// With a checker. A folder that is a problem already gets only that
    #[arg(long, conflicts_with = "interactor")]
    checker: bool,
    /// With an interactor. A folder that is a problem already gets only that
    #[arg(long)]
    interactor: bool,
}

/// A file's name, its text, and what it is for.
type File = (&'static str, &'static str, &'static str);

const DESCRIBES: &str = "describes the input, and so generates and shrinks cases";
const IS_TRUSTED: &str = "the slow solution that you trust";
const IS_JUDGED: &str = "the solution to judge; this one has a fault";

const SETTINGS: File = ("problem.toml", include_str!("../../assets/new/problem.toml"), "the limits");
const CHECKER: File = (
    "checker.py",
    include_str!("../../assets/new/checked/checker.py"),
    "judges an output, since several can be right",
);
const INTERACTOR: File = (
    "interactor.py",
    include_str!("../../assets/new/interactive/interactor.py"),
    "reads the input, and talks to the solution",
);
const PLAIN: &[File] = &[
    ("input.fmt", include_str!("../../assets/new/input.fmt"), DESCRIBES),
    ("brute.py", include_str!("../../assets/new/brute.py"), IS_TRUSTED),
    ("sol.py", include_str!("../../assets/new/sol.py"), IS_JUDGED),
    SETTINGS,
];
const CHECKED: &[File] = &[
    ("input.fmt", include_str!("../../assets/new/checked/input.fmt"), DESCRIBES),
    ("brute.py", include_str!("../../assets/new/checked/brute.py"), IS_TRUSTED),
    CHECKER,
    ("sol.py", include_str!("../../assets/new/checked/sol.py"), IS_JUDGED),
    SETTINGS,
];
const INTERACTIVE: &[File] = &[
    ("input.fmt", include_str!("../../assets/new/interactive/input.fmt"), DESCRIBES),
    INTERACTOR,
    ("sol.py", include_str!("../../assets/new/interactive/sol.py"), IS_JUDGED),
    SETTINGS,
];

pub(super) fn run(args: &New) -> Result<Exit> {
    let folder = &args.dir;
    let (example, role): (&[File], Option<File>) = match args {
        New { checker: true, .. } => (CHECKED, Some(CHECKER)),
        New { interactor: true, .. } => (INTERACTIVE, Some(INTERACTOR)),
        _ => (PLAIN, None),
    };
    let addition = role.filter(|_| folder.is_dir() && load::is_problem_folder(folder));
    let files = if addition.is_some() { addition.as_slice() } else { example };
    let mut paths = files.iter().map(|(name, ..)| folder.join(name));
    if let Some(taken) = paths.find(|path| path.symlink_metadata().is_ok()) {
        return Err(CommandError::AlreadyExists(taken).into());
    }
    for (name, text, _) in files {
        store::write(&folder.join(name), text.as_bytes())?;
    }
    if let Some((name, ..)) = addition {
        print(&listing::new_file(&folder.join(name)))?;
        return Ok(Exit::Passed);
    }
    let word = load::word_for_folder(folder);
    let command = shell::command([
        shell::own_name(),
        "fuzz".to_owned(),
        operand(&word),
        operand(folder.join("sol.py")),
    ]);
    let purposes: Vec<(&str, &str)> = files.iter().map(|&(name, _, purpose)| (name, purpose)).collect();
    print(&listing::new_folder(&word, &purposes, &command))?;
    Ok(Exit::Passed)
}
