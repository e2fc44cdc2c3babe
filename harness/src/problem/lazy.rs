//! A program that is built only when it is first needed. A package may have a hundred, and a run use three.

use std::sync::{Arc, OnceLock};

use crate::model::error::Result;
use crate::run::Solver;

type Build = Box<dyn Fn() -> Result<Arc<Solver>> + Send + Sync>;

pub(crate) struct LazySolver {
    pub(crate) name: String,
    build: Build,
    built: OnceLock<Result<Arc<Solver>>>,
}

impl LazySolver {
    pub(crate) fn new(name: &str, build: impl Fn() -> Result<Arc<Solver>> + Send + Sync + 'static) -> Self {
        Self { name: name.to_owned(), build: Box::new(build), built: OnceLock::new() }
    }

    /// A build that fails is not tried again.
    pub(crate) fn get(&self) -> Result<Arc<Solver>> {
        self.built.get_or_init(&self.build).clone()
    }
}
