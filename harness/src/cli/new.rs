//! The `new` command.

use std::path::Path;

use super::flags::own_name;
use super::{CommandError, Exit};
use crate::model::error::Result;
use crate::model::show;
use crate::report::{listing, operand, print};
use crate::{load, store};

const FILES: [(&str, &str); 4] = [
    ("problem.toml", include_str!("../../assets/new/problem.toml")),
    ("input.fmt", include_str!("../../assets/new/input.fmt")),
    ("brute.py", include_str!("../../assets/new/brute.py")),
    ("sol.py", include_str!("../../assets/new/sol.py")),
];

pub(super) fn run(folder: &Path) -> Result<Exit> {
    if let Some(taken) =
        FILES.iter().map(|(name, _)| folder.join(name)).find(|path| path.symlink_metadata().is_ok())
    {
        return Err(CommandError::AlreadyExists(taken).into());
    }
    for (name, text) in FILES {
        store::write(&folder.join(name), text.as_bytes())?;
    }
    let word = load::word_for_folder(folder);
    let solution = folder.join("sol.py");
    let command = show::command([own_name(), "fuzz".to_owned(), operand(&word), operand(solution)]);
    print(&listing::new_folder(&word, &command))?;
    Ok(Exit::Passed)
}
