//! What flags put in place of a problem's own.

use std::path::{Path, PathBuf};

use crate::model::comparison::Comparison;
use crate::model::role::Role;

#[derive(Debug, Clone, Default)]
pub(crate) struct Overrides {
    pub(crate) reference: Option<PathBuf>,
    pub(crate) generator: Option<PathBuf>,
    pub(crate) generator_args: Option<String>,
    pub(crate) checker: Option<PathBuf>,
    pub(crate) validator: Option<PathBuf>,
    pub(crate) compare: Option<Comparison>,
}

impl Overrides {
    pub(super) fn program(&self, role: Role) -> Option<&Path> {
        match role {
            Role::Reference => self.reference.as_deref(),
            Role::Generator => self.generator.as_deref(),
            Role::Checker => self.checker.as_deref(),
            Role::Validator => self.validator.as_deref(),
        }
    }

    /// The programs that are named, in the order in which a printed command has them.
    pub(crate) fn programs(&self) -> impl Iterator<Item = (Role, String)> {
        let roles = [Role::Reference, Role::Generator, Role::Checker, Role::Validator];
        roles.into_iter().filter_map(|role| Some((role, self.program(role)?.display().to_string())))
    }
}
