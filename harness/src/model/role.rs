//! The jobs that programs do for a problem.

use std::fmt;
use std::path::Path;

use serde::Deserialize;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Role {
    Generator,
    Reference,
    Checker,
    Validator,
    Interactor,
}

impl Role {
    pub(crate) const ALL: [Self; 5] =
        [Self::Generator, Self::Reference, Self::Checker, Self::Validator, Self::Interactor];
    /// All that is needed where the inputs exist already.
    pub(crate) const JUDGING: [Self; 4] = [Self::Reference, Self::Checker, Self::Validator, Self::Interactor];

    /// The flag that names a program for this role, without its dashes.
    pub(crate) fn flag(self) -> &'static str {
        match self {
            Self::Generator => "gen",
            Self::Reference => "ref",
            Self::Checker => "checker",
            Self::Validator => "validator",
            Self::Interactor => "interactor",
        }
    }
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Generator => "generator",
            Self::Reference => "reference",
            Self::Checker => "checker",
            Self::Validator => "validator",
            Self::Interactor => "interactor",
        })
    }
}

/// The programs that flags put in place of a problem's own. Records store it as a map from flag to path.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Replaced(std::collections::BTreeMap<String, String>);

impl Replaced {
    pub(crate) fn get(&self, role: Role) -> Option<&str> {
        self.0.get(role.flag()).map(String::as_str)
    }

    /// Whether both name one file for the role, or both name none.
    pub(crate) fn names_the_same(&self, role: Role, other: &Self) -> bool {
        let on_any_system = |path: &str| Path::new(".").join(path.replace('\\', "/"));
        let [ours, theirs] = [self, other].map(|replaced| replaced.get(role).map(on_any_system));
        ours == theirs
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl FromIterator<(Role, String)> for Replaced {
    fn from_iter<T: IntoIterator<Item = (Role, String)>>(programs: T) -> Self {
        Self(programs.into_iter().map(|(role, path)| (role.flag().to_owned(), path)).collect())
    }
}
