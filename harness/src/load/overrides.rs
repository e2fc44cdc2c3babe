//! What flags put in place of a problem's own.

use std::path::{Path, PathBuf};

use crate::model::comparison::Comparison;
use crate::model::role::Role;
use crate::run::Files;
use crate::toolchain::Preprocessor;

#[derive(Debug, Clone, Default)]
pub(crate) struct Overrides {
    pub(crate) reference: Option<PathBuf>,
    pub(crate) generator: Option<PathBuf>,
    pub(crate) generator_args: Option<String>,
    pub(crate) checker: Option<PathBuf>,
    pub(crate) validator: Option<PathBuf>,
    pub(crate) interactor: Option<PathBuf>,
    /// An `input.fmt` under any name.
    pub(crate) description: Option<PathBuf>,
    /// A folder of more tests.
    pub(crate) tests: Option<PathBuf>,
    pub(crate) compare: Option<Comparison>,
    /// For the solution and the reference.
    pub(crate) files: Files,
    /// For every program.
    pub(crate) preprocessor: Preprocessor,
}

impl Overrides {
    pub(super) fn program(&self, role: Role) -> Option<&Path> {
        match role {
            Role::Reference => self.reference.as_deref(),
            Role::Generator => self.generator.as_deref(),
            Role::Checker => self.checker.as_deref(),
            Role::Interactor => self.interactor.as_deref(),
            Role::Validator => self.validator.as_deref(),
        }
    }

    /// The programs that are named, in the order in which a printed command has them.
    pub(crate) fn programs(&self) -> impl Iterator<Item = (Role, String)> {
        let roles = [Role::Reference, Role::Generator, Role::Checker, Role::Validator, Role::Interactor];
        roles.into_iter().filter_map(|role| Some((role, self.program(role)?.display().to_string())))
    }
}
