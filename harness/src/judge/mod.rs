//! Judges one solution on one input: runs it, finds the expected answer, and gives the verdict.

mod answers;
mod clock;
mod confirm;
mod diagnosis;
mod dialogue;
mod failure;
mod hearing;
mod hints;
mod opinions;
mod repeats;
mod roles;
mod screening;
mod several;
#[cfg(test)]
pub(crate) mod testing;
mod trial;
mod verify;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

pub(crate) use answers::{Answers, Recalled};
pub(crate) use confirm::{Confirmation, Prior};
pub(crate) use failure::{Build, Counterexample, Failure, Flakiness, Origin};
use generator::Clues;
pub(crate) use hints::{Hint, Leniency};
pub(crate) use opinions::Disagreement;
use screening::Checks;
pub(crate) use screening::Screening;
pub(crate) use trial::{Asking, Judged, Trial};
pub(crate) use verify::{RENEW_ANSWER, Source};

use crate::model::verdict::Status;
use crate::problem::{LazySolver, Problem};
use crate::run::{Solver, SourceFacts};
use crate::store::Corpus;

/// One problem, with the solutions that are judged on it and its saved cases.
pub(crate) struct Target {
    pub(crate) problem: Arc<Problem>,
    pub(crate) judges: Vec<Arc<Judge>>,
    pub(crate) corpus: Corpus,
    /// Of the solutions and of the problem. No seed may rest on them, since a solution is edited.
    pub(crate) clues: Arc<Clues>,
}

/// A solution that is to be judged.
pub(crate) struct Entry {
    pub(crate) solution: Arc<Solver>,
    pub(crate) declared: Option<Status>,
    pub(crate) is_peer: bool,
    pub(crate) screening: Option<Screening>,
}

impl From<Arc<Solver>> for Entry {
    fn from(solution: Arc<Solver>) -> Self {
        Self { solution, declared: None, is_peer: false, screening: None }
    }
}

impl Target {
    pub(crate) fn new(problem: Problem, entries: Vec<Entry>, corpus: Corpus) -> Self {
        let problem = Arc::new(problem);
        problem.roles().for_each(|(role, solver)| solver.note_role(role));
        let of_solutions =
            entries.iter().fold(Clues::default(), |clues, entry| clues.and(clues_in(&entry.solution)));
        let clues = Arc::new(of_solutions.and(problem.clues.clone()));
        let judge = |Entry { solution, declared, is_peer, screening }: Entry| {
            let sanitized_build = screening.as_ref().map(Screening::build);
            // The search runs no dialogue under sanitizers.
            let screening = screening.filter(|_| problem.interactor.is_none());
            Arc::new(Judge {
                declared,
                is_peer,
                screening,
                sanitized_build,
                ..Judge::new(Arc::clone(&problem), solution)
            })
        };
        Self { judges: entries.into_iter().map(judge).collect(), problem, corpus, clues }
    }

    /// Whether nothing but functions run. The schedule's own mixture suits those, and a clock would slow them down.
    pub(crate) fn has_known_costs(&self) -> bool {
        let solutions = self.judges.iter().map(|judge| &judge.solution);
        solutions.chain(self.problem.roles().map(|(_, solver)| solver)).all(|solver| solver.is_function())
    }
}

fn clues_in(solution: &Solver) -> Clues {
    let source = solution.as_program().and_then(|program| program.source.as_ref());
    let read = |source: &SourceFacts| {
        Some(Clues::of_source(&source.name, &std::fs::read_to_string(&source.copy).ok()?))
    };
    source.and_then(read).unwrap_or_default()
}

pub(crate) struct Judge {
    pub(crate) problem: Arc<Problem>,
    pub(crate) solution: Arc<Solver>,
    /// What its package says of it.
    pub(crate) declared: Option<Status>,
    /// Whether it is trusted as much as the reference, so that where they differ neither is called wrong.
    pub(crate) is_peer: bool,
    /// Missing where the solution has no build with sanitizers, or is one.
    pub(crate) screening: Option<Screening>,
    /// The build that a screening runs, and a diagnosis too.
    sanitized_build: Option<Arc<LazySolver>>,
    /// Only where the solution is the build that a screening runs.
    checks: Option<Arc<Checks>>,
    /// The solution's place among the problem's references, if it is one of several.
    own_place: Option<usize>,
    /// Whether the solution has been seen to fail alike in several seconds.
    ignores_the_clock: AtomicBool,
}

/// The place of the reference that no other can overrule.
const MOST_TRUSTED: usize = 0;

impl Judge {
    pub(crate) fn new(problem: Arc<Problem>, solution: Arc<Solver>) -> Self {
        let is_the_solution = |solver: &Arc<Solver>| {
            Arc::ptr_eq(solver, &solution) || solution.is_function() && solver.name == solution.name
        };
        let own_place = match &problem.references[..] {
            [_] => None,
            several => several.iter().position(|reference| is_the_solution(&reference.solver)),
        };
        Self {
            problem,
            solution,
            declared: None,
            is_peer: false,
            screening: None,
            sanitized_build: None,
            checks: None,
            own_place,
            ignores_the_clock: AtomicBool::new(false),
        }
    }

    /// The judge of one of this solution's builds. It is the plain one's until the other has been built.
    pub(crate) fn of_build(self: &Arc<Self>, build: Build) -> &Arc<Self> {
        match build {
            Build::Plain => self,
            Build::Sanitized => self.screening.as_ref().and_then(Screening::judge).unwrap_or(self),
        }
    }

    /// The most trusted reference that is quick enough for an input with about this answer.
    fn most_trusted_in_reach(&self, input: &[u8], answer: &[u8], except: &[usize]) -> Option<usize> {
        let mut references = self.problem.references.iter().enumerate();
        references.position(|(place, reference)| !except.contains(&place) && reference.reaches(input, answer))
    }
}
