//! Derives a time limit from how long a package's accepted solutions take on its tests.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::builder::Builder;
use super::spec::ProgramSpec;
use crate::model::error::{AnyError, Cause, Class, Result, cannot_read};
use crate::model::event::{Activity, Note, Warning};
use crate::model::limits::Exact;
use crate::model::role::Role;
use crate::model::verdict::Verdict;
use crate::model::{digest, show};
use crate::os::files::{real_path, stamp};
use crate::problem::{Problem, Topic};
use crate::run::{Mode, Solver, Worker};
use crate::store::{MAX_CASE_BYTES, read_at_most};
use crate::toolchain::{Languages, Memo, Recipe};

/// No judge allows more for one test, so a solution that needs it is no measure.
const LONGEST_RUN: Duration = Duration::from_secs(60);
/// More runs at once would slow one another through memory, and might exhaust it.
const MOST_WORKERS: usize = 4;

/// The limit is the least multiple of `step` that is at least `factor` times the slowest run.
pub(super) struct TimeRule {
    pub(super) factor: f64,
    pub(super) step: Duration,
    pub(super) solutions: Vec<ProgramSpec>,
    pub(super) inputs: Vec<PathBuf>,
}

/// What the cache keeps. A solution is its place in the rule's list, since a package may be moved.
#[derive(Default, Serialize, Deserialize)]
struct Timings {
    /// On each solution's slowest test.
    times: BTreeMap<usize, Duration>,
    /// Why the others have no time.
    causes: BTreeMap<usize, String>,
}

#[derive(Debug, thiserror::Error)]
enum TimingError {
    #[error("it ends with {verdict} on {}", .input.display())]
    Fails { verdict: Verdict, input: PathBuf },
    #[error("{0}")]
    Remembered(String),
    #[error("no accepted solution could be timed on a test; set it with --time-limit")]
    NothingIsTimed,
}

impl Cause for TimingError {
    fn class(&self) -> Class {
        Class::Start
    }
}

impl TimeRule {
    /// `exact` has the problem's other limits. The problem has its interactor by now, if it has one.
    pub(super) fn limit(
        &self,
        problem: &Problem,
        exact: Exact,
        builder: &mut Builder,
    ) -> Result<Option<Duration>> {
        let inputs = distinct(&self.inputs)?;
        let exact = Exact { time: Some(LONGEST_RUN), ..exact };
        let recipe = Recipe { exact, cold: true, ..builder.recipe(Role::Reference) };
        let memo = Memo::open("times", self.key(&inputs, &recipe)?)?;
        let timings = match memo.get() {
            Some(timings) => timings,
            None => {
                let timings =
                    self.measure(problem, &inputs.into_values().collect::<Vec<_>>(), &recipe, builder)?;
                memo.put(&timings)?;
                timings
            }
        };
        let name = |index: usize| self.solutions.get(index).map(ProgramSpec::name).unwrap_or_default();
        for (index, cause) in timings.causes {
            let part = format!("the time of {}", name(index));
            builder.observer.warn(&Warning::Unusable { part, cause: TimingError::Remembered(cause).into() });
        }
        let Some((slowest, time)) = timings.times.into_iter().max_by_key(|&(_, time)| time) else {
            let part = "the package's time limit".to_owned();
            builder.observer.warn(&Warning::Unusable { part, cause: TimingError::NothingIsTimed.into() });
            return Ok(None);
        };
        let limit = self.limit_for(time);
        builder.observer.note(Note::TimeLimitDerived { limit, time, solution: &name(slowest) });
        Ok(Some(limit))
    }

    fn limit_for(&self, time: Duration) -> Duration {
        let steps = (time.as_secs_f64() * self.factor / self.step.as_secs_f64()).ceil();
        self.step.saturating_mul((steps as u32).max(1))
    }

    fn key(&self, inputs: &BTreeMap<String, &Path>, recipe: &Recipe) -> Result<Vec<String>> {
        let mut key: Vec<String> = inputs.keys().cloned().collect();
        for solution in &self.solutions {
            // One that cannot be read cannot be built either, and is named then.
            let files = solution.bundle.clone().unwrap_or_default().digest(&solution.path).ok();
            key.push(format!("{files:?} {:?}", solution.language));
        }
        key.push(format!("{:?} {:?}", recipe.exact, recipe.preprocessor));
        let languages = Languages::load()?;
        key.extend(
            languages.all().iter().map(|language| format!("{language:?} {:?}", language.locate().ok())),
        );
        Ok(key)
    }

    fn measure(
        &self,
        problem: &Problem,
        inputs: &[&Path],
        recipe: &Recipe,
        builder: &mut Builder,
    ) -> Result<Timings> {
        let mut timings = Timings::default();
        if inputs.is_empty() {
            return Ok(timings);
        }
        for (index, solution) in self.solutions.iter().enumerate() {
            let timed = solution.build(recipe.clone(), builder.observer).and_then(|solver| {
                builder.observer.working(Activity::Timing { solution: &solver.name });
                slowest_run(problem, &solver, inputs)
            });
            match timed {
                Ok(time) => drop(timings.times.insert(index, time)),
                Err(error) if error.class() != Class::Start => return Err(error),
                Err(error) => drop(timings.causes.insert(index, summary(&error))),
            }
        }
        Ok(timings)
    }
}

/// This is shown at every start, so a compiler's messages are cut short.
fn summary(error: &AnyError) -> String {
    const ROWS: usize = 3;
    const WIDTH: usize = 300;
    show::excerpt(&error.to_string(), ROWS, WIDTH)
}

/// The inputs by their digests. Groups often share tests, and a file is read again only once it has been touched.
fn distinct(inputs: &[PathBuf]) -> Result<BTreeMap<String, &Path>> {
    let mut stamps = Vec::new();
    for path in inputs {
        let real = real_path(path).map_err(|error| cannot_read(path, error))?;
        let file = real.metadata().map_err(|error| cannot_read(path, error))?;
        stamps.push(format!("{} {}", real.display(), stamp(&file)));
    }
    let memo = Memo::open("digests", stamps)?;
    let digests = match memo.get::<Vec<String>>() {
        Some(digests) => digests,
        None => {
            let read = |path: &PathBuf| Ok(digest::of(&read_at_most(path, MAX_CASE_BYTES)?));
            let digests = inputs.iter().map(read).collect::<Result<Vec<String>>>()?;
            memo.put(&digests)?;
            digests
        }
    };
    Ok(digests.into_iter().zip(inputs.iter().map(PathBuf::as_path)).collect())
}

fn slowest_run(problem: &Problem, solver: &Solver, inputs: &[&Path]) -> Result<Duration> {
    let next = AtomicUsize::new(0);
    let work = || -> Result<Duration> {
        let mut worker = Worker::default();
        let mut slowest = Duration::ZERO;
        while let Some(input) = inputs.get(next.fetch_add(1, Relaxed)) {
            let timed = time_of(problem, solver, &mut worker, input);
            slowest = slowest.max(timed.inspect_err(|_| next.store(inputs.len(), Relaxed))?);
        }
        Ok(slowest)
    };
    let workers = std::thread::available_parallelism().map_or(1, usize::from).min(MOST_WORKERS);
    std::thread::scope(|scope| {
        let threads: Vec<_> = (0..workers).map(|_| scope.spawn(work)).collect();
        let mut slowest = Duration::ZERO;
        for thread in threads {
            slowest = slowest.max(thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?);
        }
        Ok(slowest)
    })
}

fn time_of(problem: &Problem, solver: &Solver, worker: &mut Worker, input: &Path) -> Result<Duration> {
    let text = read_at_most(input, MAX_CASE_BYTES)?;
    let fails = |verdict| AnyError::from(TimingError::Fails { verdict, input: input.to_owned() });
    let outcome = match problem.interactive() {
        None => solver.run(worker, solver.job(&text, Mode::Cold))?,
        Some(interactive) => {
            let answer = read_at_most(&input.with_extension("ans"), MAX_CASE_BYTES).ok();
            let topic = Topic { input: &text, answer: answer.as_deref() };
            let (dialogue, rejection) =
                interactive.examine(worker, solver, solver.limits, topic, &mut |_| Ok(None))?;
            if rejection.is_some() {
                return Err(fails(Verdict::WrongAnswer));
            }
            dialogue.solver
        }
    };
    match outcome.failure() {
        Some(failure) => Err(fails(failure.verdict)),
        None => Ok(outcome.cpu),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_limit_is_the_next_whole_step() {
        let limit = |time_ms, factor, step_ms| {
            let step = Duration::from_millis(step_ms);
            let rule = TimeRule { factor, step, solutions: Vec::new(), inputs: Vec::new() };
            rule.limit_for(Duration::from_millis(time_ms)).as_millis()
        };
        assert_eq!(limit(0, 5.0, 1000), 1000);
        assert_eq!(limit(400, 5.0, 1000), 2000);
        assert_eq!(limit(401, 5.0, 1000), 3000);
        assert_eq!(limit(300, 2.0, 250), 750);
    }
}
