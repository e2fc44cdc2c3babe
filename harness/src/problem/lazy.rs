//! A program that is built only when it is first needed. A package may have a hundred, and a run use three.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use crate::model::error::{AnyError, Result};
use crate::run::Solver;

type Build = Box<dyn Fn() -> Result<Arc<Solver>> + Send + Sync>;

pub(crate) struct LazySolver {
    pub(crate) name: String,
    build: Build,
    built: OnceLock<Result<Arc<Solver>>>,
    failure_was_told: AtomicBool,
}

impl LazySolver {
    pub(crate) fn new(name: &str, build: impl Fn() -> Result<Arc<Solver>> + Send + Sync + 'static) -> Self {
        Self {
            name: name.to_owned(),
            build: Box::new(build),
            built: OnceLock::new(),
            failure_was_told: AtomicBool::new(false),
        }
    }

    /// Why it could not be built, the first time that this is asked after it was tried.
    pub(crate) fn take_failure(&self) -> Option<AnyError> {
        let error = self.built.get()?.as_ref().err()?;
        let was_told = self.failure_was_told.swap(true, Relaxed);
        (!was_told && !error.is_interrupt()).then(|| error.clone())
    }

    /// A build that fails is not tried again.
    pub(crate) fn get(&self) -> Result<Arc<Solver>> {
        self.built.get_or_init(&self.build).clone()
    }

    /// For a caller that can do without it. Only an interrupt is an error.
    pub(crate) fn get_if_it_builds(&self) -> Result<Option<Arc<Solver>>> {
        match self.get() {
            Err(error) if error.is_interrupt() => Err(error),
            built => Ok(built.ok()),
        }
    }
}
