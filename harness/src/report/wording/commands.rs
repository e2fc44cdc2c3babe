//! The commands that a finding offers for pasting.

use generator::CaseSeed;

use crate::judge::Judge;
use crate::model::show;
use crate::run::Solver;

/// How banrye was called, as far as that bears on a verdict.
#[derive(Debug, Clone)]
pub(crate) struct Invocation {
    /// `banrye`, or its path if it is not on PATH.
    pub(crate) program: String,
    pub(crate) flags: Vec<String>,
    /// `--corpus DIR`, if it was given.
    pub(crate) corpus_flags: Vec<String>,
}

impl Invocation {
    /// Judges one seed's case again.
    pub(super) fn replay(&self, judge: &Judge, seed: &CaseSeed) -> String {
        let start = [self.program.clone(), "replay".to_owned(), judge.problem.word.clone(), seed.to_string()];
        show::command([&start[..], &solution_words(&judge.solution), &self.flags].concat())
    }

    /// Judges the saved cases.
    pub(super) fn retest(&self, judge: &Judge) -> String {
        let start = [self.program.clone(), "test".to_owned(), judge.problem.word.clone()];
        show::command(
            [&start[..], &solution_words(&judge.solution), &self.flags, &self.corpus_flags].concat(),
        )
    }
}

fn solution_words(solution: &Solver) -> Vec<String> {
    let name = solution.name.clone();
    if solution.as_program().is_some_and(|program| program.is_command) {
        vec!["--cmd".to_owned(), name]
    } else if name.starts_with('-') {
        vec![format!("./{name}")]
    } else {
        vec![name]
    }
}
