//! Compiles a problem's programs side by side, so that whoever needs one later finds it in the build cache.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, mpsc};

use super::spec::ProgramSpec;
use crate::model::error::{AnyError, Result};
use crate::model::event::{Event, Note, Observer};
use crate::run::Solver;
use crate::toolchain::{self, Recipe};

/// A compiler takes up to a gigabyte, and few problems have more programs.
const MOST_AT_ONCE: usize = 8;

/// A program, and how it will be built.
pub(super) type Order = (ProgramSpec, Recipe);

/// The cache keeps no failure, so these are kept here.
#[derive(Default)]
pub(super) struct Ahead {
    failures: Vec<Failure>,
}

struct Failure {
    path: PathBuf,
    language: Option<String>,
    error: AnyError,
}

/// Passes on the names of the sources that are compiled. The later build says all else again.
struct Relay(mpsc::Sender<String>);

impl Observer for Relay {
    fn on(&mut self, event: Event) {
        if let Event::Note(Note::Building { source }) = event {
            // The receiver outlives every builder.
            let _ = self.0.send(source.to_owned());
        }
    }
}

impl Ahead {
    pub(super) fn compile(mut orders: Vec<Order>, observer: &mut dyn Observer) -> Self {
        let mut seen = std::collections::HashSet::new();
        orders.retain(|(program, _)| {
            toolchain::is_compiled(&program.path) && seen.insert(program.path.clone())
        });
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let threads = orders.len().min(cores).min(MOST_AT_ONCE);
        if threads < 2 {
            return Self::default();
        }
        let waiting = Mutex::new(orders.into_iter());
        let (names, started) = mpsc::channel();
        std::thread::scope(|scope| {
            let spawn = |_| {
                let relay = Relay(names.clone());
                std::thread::Builder::new().spawn_scoped(scope, || work_off(&waiting, relay)).ok()
            };
            // What no thread takes is built later.
            let builders: Vec<_> = (0..threads).filter_map(spawn).collect();
            drop(names);
            for source in started {
                observer.note(Note::Building { source: &source });
            }
            Self { failures: builders.into_iter().flat_map(|builder| builder.join()).flatten().collect() }
        })
    }

    pub(super) fn build(
        &self,
        program: &ProgramSpec,
        recipe: Recipe,
        observer: &mut dyn Observer,
    ) -> Result<Arc<Solver>> {
        let is_the_same =
            |failure: &&Failure| failure.path == program.path && failure.language == recipe.language;
        match self.failures.iter().find(is_the_same) {
            Some(failure) => Err(failure.error.clone()),
            None => program.build(recipe, observer),
        }
    }
}

fn work_off(waiting: &Mutex<impl Iterator<Item = Order>>, mut relay: Relay) -> Vec<Failure> {
    let next = || waiting.lock().ok()?.next();
    let mut failures = Vec::new();
    while let Some((program, recipe)) = next() {
        let language = recipe.language.clone();
        // Any other failure may be one of too many compilers at once.
        if let Err(error) = program.build(recipe, &mut relay)
            && toolchain::is_refusal(&error)
        {
            failures.push(Failure { path: program.path, language, error });
        }
    }
    failures
}
