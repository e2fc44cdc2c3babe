//! Fuzzes a Rust function against a built-in problem's references.

use std::fmt::{self, Display};
use std::num::NonZero;
use std::path::PathBuf;
use std::time::Duration;

use crate::campaign::{Campaign, Plan, RunSeed};
use crate::model::error::Error;
use crate::model::event::{Event, Observer};
use crate::model::verdict::Verdict;
use crate::report::{self, Words};
use crate::store::Corpus;
use crate::{load, shrink};

/// A search for a counterexample to a function, as `banrye fuzz` makes for a program.
///
/// Saved cases are replayed first. Without [`cases`](Self::cases) or [`time`](Self::time) it searches for 30 s.
#[derive(Debug, Clone)]
#[must_use]
pub struct Fuzz {
    problem: String,
    plan: Plan,
    corpus: PathBuf,
    jobs: Option<NonZero<usize>>,
}

/// The smallest failing input that was found. It displays as the command would show it.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Counterexample {
    /// How the function failed. A panic is a runtime error, and a call of ten time limits is a hang.
    pub verdict: Verdict,
    /// The input, in the judge's form.
    pub input: String,
    /// The seed of the input before shrinking, unless it was a saved or a guided case.
    pub seed: Option<String>,
    /// Which generated case failed first, from 1.
    pub found_at_case: Option<u64>,
    /// Where the input is saved.
    pub path: Option<PathBuf>,
    report: String,
}

impl Display for Counterexample {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.report)
    }
}

impl Fuzz {
    /// For the built-in problem with this name or number.
    pub fn new(problem: &str) -> Self {
        Self {
            problem: problem.to_owned(),
            plan: Plan::default(),
            corpus: PathBuf::from(Corpus::USUAL_ROOT),
            jobs: None,
        }
    }

    /// Stops after this many generated cases.
    pub fn cases(mut self, cases: u64) -> Self {
        self.plan.cases = Some(cases);
        self
    }

    /// Stops searching after this long.
    pub fn time(mut self, time: Duration) -> Self {
        self.plan.time = Some(time);
        self
    }

    /// Fixes the sequence of cases, which is otherwise fresh each time.
    pub fn seed(mut self, seed: u64) -> Self {
        self.plan.seed = RunSeed::Chosen(seed);
        self
    }

    /// Generates only this family's cases.
    pub fn family(mut self, family: &str) -> Self {
        self.plan.family = Some(family.to_owned());
        self
    }

    /// Leaves out grids with a longer side than this.
    pub fn max_size(mut self, size: u32) -> Self {
        self.plan.max_size = Some(size);
        self
    }

    /// Keeps cases in this folder, not in `./corpus`.
    pub fn corpus(mut self, folder: impl Into<PathBuf>) -> Self {
        self.corpus = folder.into();
        self
    }

    /// Calls the function on this many threads, not on one for each core.
    pub fn jobs(mut self, jobs: usize) -> Self {
        self.jobs = NonZero::new(jobs);
        self
    }

    /// Runs the search. `solve` takes the judge's input and gives the output. `None` means that no case failed.
    pub fn run<T: Display>(
        self,
        solve: impl Fn(&str) -> T + Send + Sync + 'static,
    ) -> Result<Option<Counterexample>, Error> {
        let function = move |input: &[u8]| solve(&String::from_utf8_lossy(input)).to_string();
        let target = load::target_for_function(&self.problem, &self.corpus, function)?;
        let mut first = FirstFinding(None);
        let words = Words { invocation: None };
        let mut campaign =
            Campaign::new(vec![target], self.jobs, shrink::Budget::default(), &mut first, &words);
        campaign.fuzz(&self.plan)?;
        Ok(first.0)
    }
}

struct FirstFinding(Option<Counterexample>);

impl Observer for FirstFinding {
    fn on(&mut self, event: Event) {
        if let Event::Finding { finding, input } = event {
            self.0.get_or_insert_with(|| Counterexample {
                verdict: finding.verdict,
                input: String::from_utf8_lossy(input).into_owned(),
                seed: finding.seed.clone(),
                found_at_case: finding.found_at_case,
                path: finding.path.as_ref().map(PathBuf::from),
                report: anstream::adapter::strip_str(&report::finding(finding, input)).to_string(),
            });
        }
    }
}
