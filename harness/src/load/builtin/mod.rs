//! The problems that are part of banrye. Each has a module here, and a row in [`ENTRIES`].

mod garden;
mod grid;
mod swans;

use std::path::{Path, PathBuf};
use std::time::Duration;

use generator::Inputs;

use super::{Functions, Home, LoadError, Spec};
use crate::model::error::{Result, unknown};
use crate::model::finding::{Finding, Unit};
use crate::model::limits::{Limits, MB};
use crate::problem::story::Story;
use crate::problem::{Abilities, Dials, Identity, Problem, Reach, Reference};

static ENTRIES: [&Entry; 2] = [&swans::ENTRY, &garden::ENTRY];

/// The cells that `naive` visits in about a tenth of a second.
const NAIVE_MOST_WORK: u64 = 5_000_000;
/// `naive` takes about a minute on the hardest input, and is still right.
pub(super) const REFERENCE_LIMITS: Limits = Limits {
    time: Duration::from_secs(60),
    memory_bytes: 1024 * MB,
    stack_bytes: 1024 * MB,
    output_bytes: OUTPUT_BYTES,
};
/// An answer is one number, so this leaves room only for debug prints.
const OUTPUT_BYTES: u64 = 8 * MB;
/// As the readers' own limit, but before the file is read.
const MAX_INPUT_BYTES: u64 = 32 * MB;

pub(super) struct Entry {
    pub(super) name: &'static str,
    title: Title,
    time_limit: Duration,
    memory_limit_bytes: u64,
    inputs: fn() -> Box<dyn Inputs>,
    /// The first is `naive`.
    functions: Functions,
    /// The cells that `naive` would visit, given the input and its answer.
    naive_work: fn(&[u8], u64) -> u64,
    explain: fn(&[u8]) -> Story,
    dials: Option<&'static Dials>,
}

/// On the Baekjoon Online Judge.
#[derive(Clone, Copy)]
pub(crate) struct Title {
    pub(crate) number: &'static str,
    pub(crate) words: &'static str,
}

impl Entry {
    pub(super) fn problem(&self) -> Problem {
        let limits = Limits {
            time: self.time_limit,
            memory_bytes: self.memory_limit_bytes,
            stack_bytes: self.memory_limit_bytes,
            output_bytes: OUTPUT_BYTES,
        };
        let solvers = self
            .functions
            .names()
            .into_iter()
            .filter_map(|name| self.functions.solver(name, REFERENCE_LIMITS));
        let mut references: Vec<Reference> = solvers.map(Reference::always).collect();
        references[0].reach = Some(Reach { work: self.naive_work, most_work: NAIVE_MOST_WORK });
        Problem {
            identity: Identity { kind: self.name, files_hash: String::new() },
            unit: Unit::Cell,
            max_input_bytes: MAX_INPUT_BYTES,
            inputs: Some((self.inputs)()),
            comparison_is_known: true,
            abilities: Abilities {
                dials: self.dials,
                // A higher answer means a longer story, in which more can go wrong.
                score: references.last().map(|fastest| fastest.solver.clone()),
                true_answer: None,
                mistaken_for: Some(problem_of_input),
            },
            references,
            ..Problem::new(self.name, self.name, limits)
        }
    }

    pub(super) fn spec(&self) -> Spec {
        let optimised = self.functions.names().into_iter().skip(1).rev();
        let default_solutions = Ok(optimised.map(PathBuf::from).collect());
        let home =
            Home { title: Some(self.title), functions: self.functions, ..Home::new(None, default_solutions) };
        Spec::without_programs(self.problem(), home)
    }
}

/// By its name or its number.
pub(super) fn find(name: &str) -> Option<&'static Entry> {
    ENTRIES.into_iter().find(|entry| entry.name == name || entry.title.number == name)
}

pub(super) fn named_by(word: &Path) -> Option<&'static Entry> {
    find(word.to_str()?)
}

pub(super) fn require(name: &str) -> Result<&'static Entry> {
    find(name).ok_or_else(|| unknown("built-in problem", name, names()))
}

pub(super) fn names() -> impl Iterator<Item = &'static str> {
    ENTRIES.iter().map(|entry| entry.name)
}

pub(super) fn names_and_numbers() -> impl Iterator<Item = &'static str> {
    ENTRIES.iter().flat_map(|entry| [entry.name, entry.title.number])
}

fn problem_of_input(pasted: &[u8]) -> Option<&'static str> {
    ENTRIES.iter().find(|entry| (entry.inputs)().read(pasted).is_ok()).map(|entry| entry.name)
}

/// The solvers that a word's problem has inside banrye, and the largest file that they take. It loads nothing, so
/// it costs nothing beside solving one input.
pub(crate) fn functions_of(word: &Path) -> (Functions, u64) {
    (named_by(word).map(|entry| entry.functions).unwrap_or_default(), MAX_INPUT_BYTES)
}

/// A problem that can say why a valid input has its answer.
pub(crate) struct Explainer {
    pub(crate) problem: Problem,
    pub(crate) title: Title,
    pub(crate) explain: fn(&[u8]) -> Story,
}

pub(crate) fn explainer(word: &Path) -> Result<Explainer> {
    if named_by(word).is_none() && word.exists() {
        return Err(LoadError::CannotExplain(word.to_owned()).into());
    }
    let entry = require(&word.to_string_lossy())?;
    Ok(Explainer { problem: entry.problem(), title: entry.title, explain: entry.explain })
}

/// The problem whose cases are in a corpus of this name, where the name alone tells it.
pub(crate) fn problem_of_corpus(name: &str) -> Option<Problem> {
    find(name).map(Entry::problem)
}

/// What a record's problem counts its cells in.
pub(crate) fn unit_of(problem: &str) -> Unit {
    if find(problem).is_some() { Unit::Cell } else { Unit::Value }
}

/// The story of a recorded finding's input, if its problem can tell one. A journal's file may hold anything.
pub(crate) fn story_of(finding: &Finding, input: &[u8]) -> Option<Story> {
    // A folder may have a built-in problem's name, but it counts values.
    if finding.unit != Unit::Cell {
        return None;
    }
    let entry = find(&finding.problem)?;
    (entry.inputs)().check(input).ok()?;
    Some((entry.explain)(input))
}
