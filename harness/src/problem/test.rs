//! A test that comes with a problem: a sample, or one of a package's secret tests.

use std::path::PathBuf;
use std::sync::Arc;

use super::{LazySolver, RoleFailure};
use crate::model::error::Result;
use crate::model::role::Role;
use crate::run::{Job, Mode, Worker};
use crate::store::{MAX_CASE_BYTES, read_at_most};

#[derive(Clone)]
pub(crate) struct Test {
    /// How the user knows it: its file, or else the command that prints it.
    pub(crate) name: PathBuf,
    pub(crate) kind: TestKind,
    pub(crate) input: TestText,
    /// Where there is none, the reference gives it.
    pub(crate) answer: Option<TestText>,
}

/// Samples come first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum TestKind {
    Sample,
    /// `--no-replay` leaves these out.
    Secret,
}

#[derive(Clone)]
pub(crate) enum TestText {
    File(PathBuf),
    /// From a file that holds several texts.
    Given(Arc<[u8]>),
    Printed {
        generator: Arc<LazySolver>,
        arguments: Vec<String>,
    },
}

impl TestText {
    /// As it is stored or printed, in whatever encoding.
    pub(crate) fn read(&self, worker: &mut Worker) -> Result<Vec<u8>> {
        match self {
            Self::File(path) => read_at_most(path, MAX_CASE_BYTES),
            Self::Given(text) => Ok(text.to_vec()),
            Self::Printed { generator, arguments } => {
                let solver = generator.get()?;
                let outcome = solver.run(worker, Job { arguments, ..solver.job(b"", Mode::Cold) })?;
                if !outcome.succeeded() {
                    return Err(RoleFailure::new(Role::Generator, &solver, &outcome).into());
                }
                Ok(outcome.stdout)
            }
        }
    }
}
