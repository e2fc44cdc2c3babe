//! Aims the families of colliding keys at the hash tables that a run's solutions use.

use std::sync::Arc;

use generator::{CaseSeed, HashTable, Keys, Pattern};

use super::{LazySolver, Problem, Recall};
use crate::model::error::Result;
use crate::model::event::Silent;
use crate::model::limits::Limits;
use crate::model::mix::mix;
use crate::run::{Mode, Solver, Worker};
use crate::toolchain::{self, Recipe};

const PROBE_NAME: &str = "buckets.cpp";
const PROBE: &str = include_str!("../../assets/buckets.cpp");
/// Fewer keys cannot slow a program down, so they are not worth building the probe.
const LEAST_KEYS: usize = 5000;
/// The probe holds this many within the usual limits, and a seed's N can name their bucket counts.
const MOST_KEYS: usize = 2_000_000;

#[derive(Clone, Copy, PartialEq)]
enum Library {
    Cpp,
    Python,
}

pub(crate) struct HashTables {
    /// Of the solutions, each once.
    libraries: Vec<Library>,
    probe: LazySolver,
    /// Every case of full size asks about the same number of keys.
    printed: Recall<Vec<u32>>,
}

impl HashTables {
    /// Builds nothing yet.
    pub(crate) fn of<'a>(solutions: impl IntoIterator<Item = &'a Solver>) -> Self {
        let used: Vec<Library> = solutions.into_iter().filter_map(library_of).collect();
        let mut libraries = vec![Library::Cpp, Library::Python];
        libraries.retain(|library| used.contains(library));
        Self { libraries, probe: LazySolver::new(PROBE_NAME, build_probe), printed: Recall::default() }
    }

    /// The seed, with a table in its N if its family attacks one. Where the table is not known, the family picks.
    pub(crate) fn aim(&self, problem: &Problem, worker: &mut Worker, seed: CaseSeed) -> CaseSeed {
        match self.table_for(problem, worker, &seed) {
            Some(table) => CaseSeed { n: table.stamp(seed.n), ..seed },
            None => seed,
        }
    }

    fn table_for(&self, problem: &Problem, worker: &mut Worker, seed: &CaseSeed) -> Option<HashTable> {
        let patterns = [Pattern::Collisions, Pattern::Reserved];
        let pattern =
            patterns.into_iter().find(|pattern| Some(pattern.name()) == seed.family.rsplit('_').next())?;
        let drawn = problem.backwards.as_ref().and_then(|backwards| backwards.keys(seed));
        let keys = drawn.or_else(|| problem.generating_description()?.keys(seed.size))?;
        let turn = (mix(seed.n, 0) as usize).checked_rem(self.libraries.len())?;
        if self.libraries[turn] == Library::Python {
            return Some(HashTable::Python);
        }
        let counts = self.bucket_counts(worker, keys)?;
        let (&reserved, growth) = counts.split_first()?;
        let buckets = if pattern == Pattern::Reserved { reserved } else { keys.worst_buckets(growth)? };
        Some(HashTable::Buckets(buckets))
    }

    /// What the probe prints. A probe that fails costs only the aim, and so is no error.
    fn bucket_counts(&self, worker: &mut Worker, keys: Keys) -> Option<Vec<u32>> {
        if keys.count < LEAST_KEYS {
            return None;
        }
        let input = keys.count.min(MOST_KEYS).to_string();
        if let Some(counts) = self.printed.get(input.as_bytes()) {
            return Some(counts);
        }
        let probe = self.probe.get().ok()?;
        let outcome = probe.run(worker, probe.job(input.as_bytes(), Mode::Cold)).ok()?;
        let printed = outcome.succeeded().then(|| String::from_utf8_lossy(&outcome.stdout))?;
        let counts: Option<Vec<u32>> = printed.lines().map(|line| line.parse().ok()).collect();
        self.printed.keep(input.as_bytes(), || counts.clone());
        counts
    }
}

fn library_of(solution: &Solver) -> Option<Library> {
    match solution.as_program()?.source.as_ref()?.language.as_str() {
        "cpp" => Some(Library::Cpp),
        "python" | "python2" | "pypy" => Some(Library::Python),
        _ => None,
    }
}

fn build_probe() -> Result<Arc<Solver>> {
    let folders = toolchain::header_folders(&[(PROBE_NAME.to_owned(), PROBE.to_owned())])?;
    let recipe = Recipe::plain(Limits::USUAL, true);
    let program = toolchain::file(&folders[0].join(PROBE_NAME), &recipe, &mut Silent)?;
    Ok(Solver::program(PROBE_NAME, program))
}
