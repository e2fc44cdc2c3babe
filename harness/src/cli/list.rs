//! The `list` command.

use std::path::Path;

use super::{Exit, load_cold};
use crate::load::{self, Loaded, Overrides};
use crate::model::error::Result;
use crate::model::role::Role;
use crate::report::{listing, print};
use crate::toolchain::Languages;

pub(super) fn run(problem: Option<&Path>, overrides: &Overrides) -> Result<Exit> {
    let load = |word: &Path| load_cold(word, &Role::ALL, overrides);
    let text = match problem {
        Some(word) => listing::catalogue(&[load(word)?], None),
        None => {
            let problems: Vec<Loaded> =
                load::default_problems().iter().map(|word| load(word)).collect::<Result<_>>()?;
            listing::catalogue(&problems, Some(&Languages::load()?))
        }
    };
    print(&text)?;
    Ok(Exit::Passed)
}
