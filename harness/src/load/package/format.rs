//! Tells a package from a plain folder, and the formats from each other.

use std::path::Path;

use super::{library_checker, polygon, testcase_ac};
use crate::load::files::files_in;
use crate::load::{Overrides, folder};
use crate::model::error::Result;
use crate::model::role::Role;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Format {
    Kattis,
    Polygon,
    LibraryChecker,
    TestcaseAc,
}

impl Format {
    const ALL: [Self; 4] = [Self::Kattis, Self::Polygon, Self::LibraryChecker, Self::TestcaseAc];

    /// Nothing for a plain folder, which stays one whatever else lies in it.
    pub(super) fn of(folder: &Path, overrides: &Overrides) -> Result<Option<Self>> {
        if folder::has_own_files(folder) {
            return Ok(None);
        }
        let files = files_in(folder)?;
        // A link that leads nowhere counts, so that its reader can say what is wrong with it.
        let has_settings = |format: &Self| folder.join(format.settings()).symlink_metadata().is_ok();
        let has_folder = |names: &[&str]| names.iter().any(|name| folder.join(name).is_dir());
        let has_contents = |format: &Self| match format {
            Self::Kattis => has_folder(&["data", "submissions"]),
            Self::Polygon => has_folder(&["files", "solutions"]),
            Self::LibraryChecker => has_folder(&["gen", "sol"]),
            Self::TestcaseAc => testcase_ac::has_its_files(&files),
        };
        let whole = Self::ALL.into_iter().filter(has_settings).find(has_contents);
        // Flags make a problem of any folder, so one file's name is then too little to go by.
        if [Role::Generator, Role::Reference].into_iter().any(|role| overrides.program(role).is_some()) {
            return Ok(whole);
        }
        let by_settings = Self::ALL.into_iter().find(has_settings);
        Ok(whole.or(by_settings).or(Some(Self::TestcaseAc).filter(has_contents)))
    }

    fn settings(self) -> &'static str {
        match self {
            Self::Kattis => "problem.yaml",
            Self::Polygon => polygon::SETTINGS,
            Self::LibraryChecker => library_checker::SETTINGS,
            Self::TestcaseAc => testcase_ac::SETTINGS,
        }
    }
}
