//! What a problem's files are called, for a message that asks for one of them.

use std::path::PathBuf;

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) enum Naming {
    /// `input.fmt`, `gen.*` and `brute.*`.
    #[default]
    Folder,
    /// `a.fmt`, `a_gen.*` and `a_brute.*`.
    Loose {
        /// The solution's path without its extension.
        stem: PathBuf,
        /// The inputs of the samples that are files.
        samples: Vec<PathBuf>,
        has_reference: bool,
    },
}

impl Naming {
    pub(crate) fn description(&self) -> String {
        match self {
            Self::Folder => "input.fmt".to_owned(),
            Self::Loose { stem, .. } => format!("{}.fmt", stem.display()),
        }
    }

    /// `role` is a word such as `gen`.
    pub(crate) fn program(&self, role: &str) -> String {
        match self {
            Self::Folder => format!("{role}.*"),
            Self::Loose { stem, .. } => format!("{}_{role}.*", stem.display()),
        }
    }
}
