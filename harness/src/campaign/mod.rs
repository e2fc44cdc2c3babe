//! One command's work from seed to saved finding. It owns the state, emits events and prints nothing.

mod check;
mod cost;
mod diagnosis;
mod disputes;
mod error;
mod existing;
mod filter;
mod findings;
mod groups;
mod guided;
mod hangs;
mod merge;
mod outputs;
mod pacing;
mod plan;
mod preflight;
mod progress;
mod reach;
mod record;
mod recorder;
mod sanitized;
mod saved_case;
mod schedule;
mod search;
mod session;
mod settings;
mod signs;
mod state;
mod suspects;
mod throttle;
mod work;

use std::num::NonZero;
use std::path::Path;
use std::sync::Arc;

use error::CampaignError;
use findings::Found;
use generator::CaseSeed;
pub(crate) use merge::{Merged, merge};
pub(crate) use plan::{Ending, Plan, RunSeed};
use recorder::Recorder;
use sanitized::Confirmed;
pub(crate) use saved_case::SavedCase;
pub(crate) use schedule::resolve_seed;
use state::{Entrant, Seed, Stage};

use crate::judge::{Counterexample, Judge, Origin, Prior, Target};
use crate::model::error::{AnyError, CaseName, Result, bad_content};
use crate::model::event::{Activity, Observer, Warning};
use crate::model::finding::Finding;
use crate::model::summary::Summary;
use crate::run::{Mode, Pool};
use crate::shrink::Budget;

/// A journal keeps findings and warnings in words, so a campaign borrows the report's.
pub(crate) trait Wording {
    /// The finding for an input that is not saved yet.
    fn finding(&self, judge: &Judge, origin: &Origin, cells_before: u64, example: &Counterexample)
    -> Finding;

    fn warning(&self, warning: &Warning) -> String;
}

pub(crate) struct Campaign<'a> {
    targets: Arc<[Target]>,
    pool: Pool,
    budget: Budget,
    /// Whether programs are built and run to find a finding's cause.
    investigates: bool,
    recorder: Recorder<'a>,
}

impl<'a> Campaign<'a> {
    pub(crate) fn new(
        targets: Vec<Target>,
        jobs: Option<NonZero<usize>>,
        budget: Budget,
        observer: &'a mut dyn Observer,
        wording: &'a dyn Wording,
    ) -> Self {
        let targets: Arc<[Target]> = targets.into();
        let recorder = Recorder::new(Arc::clone(&targets), observer, wording);
        Self { targets, pool: Pool::new(jobs), budget, investigates: true, recorder }
    }

    /// For an audit, most of whose findings are known faults. A build for each would take longer than its search.
    pub(crate) fn skip_investigations(&mut self) {
        self.investigates = false;
    }

    /// Keeps a journal in this folder, or continues the one that is there with its own seed.
    pub(crate) fn keep_in(&mut self, folder: &Path, plan: &mut Plan) -> Result<()> {
        // A plan that cannot run must not leave a journal that the mended command would not match.
        schedule::for_targets(&self.targets, plan)?;
        self.recorder.attach(folder, plan)
    }

    /// As `fuzz`, with a journal if there is a folder for it.
    pub(crate) fn search_in(&mut self, folder: Option<&Path>, plan: &mut Plan) -> Result<()> {
        if let Some(folder) = folder {
            self.keep_in(folder, plan)?;
        }
        self.fuzz(plan)
    }

    /// Judges the tests and the saved cases, then searches.
    pub(crate) fn fuzz(&mut self, plan: &Plan) -> Result<()> {
        let schedules = schedule::for_targets(&self.targets, plan)?;
        self.recorder.begin(plan, self.pool.jobs());
        let work = || -> Result<()> {
            self.continue_pending()?;
            self.replay_existing(plan)?;
            self.search(plan, schedules)?;
            self.recorder.state.stage = Stage::Finished;
            Ok(())
        };
        let result = work().map_err(|error| self.with_input_kept(error));
        self.recorder.state.error = result.clone().err().filter(|error| !error.is_interrupt());
        result.and(self.recorder.checkpoint()).and(self.recorder.save_guides())
    }

    /// Judges the case of one seed, and saves nothing.
    pub(crate) fn replay(&mut self, seed: &CaseSeed) -> Result<()> {
        let on_seed = |error: AnyError| error.on_seed(seed).showing_input(None);
        let input = self.generate(0, seed).map_err(on_seed)?;
        let origin = Origin::Generated { seed: seed.clone(), number: 1 };
        for entrant in Entrant::all_of(&self.targets, 0) {
            let judge = Arc::clone(self.judge(entrant));
            if let Some(example) = self
                .confirm_and_record(&judge, &input, None, Prior::Nothing, &CaseName::Seed(seed.clone()))
                .map_err(on_seed)?
            {
                self.report_as_it_is(&self.found(entrant, origin.clone(), example), None);
            }
        }
        let state = &mut self.recorder.state;
        state.seed = Seed::OfCase(seed.clone());
        state.cases = 1;
        state.cells = self.targets[0].problem.cells(&input);
        // A generator that ignores its seed has just given another input than the one that failed.
        if state.findings.is_empty() {
            self.try_roles(&Plan { family: Some(seed.family.clone()), ..Plan::default() })?;
        }
        Ok(())
    }

    /// Judges an input that the user has, and saves nothing.
    pub(crate) fn replay_file(&mut self, input: Arc<[u8]>, file: &Path) -> Result<()> {
        if let Some(found) = self.judge_file(input, file)? {
            self.report_as_it_is(&found, None);
        }
        Ok(())
    }

    /// Shrinks and saves an input that the user has, if it fails.
    pub(crate) fn shrink(&mut self, input: Arc<[u8]>, file: &Path) -> Result<()> {
        let Some(found) = self.judge_file(input, file)? else { return Ok(()) };
        let pending = self.hold(found);
        self.finish(pending).map_err(|error| self.with_input_kept(error))
    }

    fn judge_file(&mut self, input: Arc<[u8]>, file: &Path) -> Result<Option<Found>> {
        let problem = Arc::clone(&self.targets[0].problem);
        let checked = Arc::clone(&input);
        if let Some(objection) =
            self.pool.alone(move |worker| problem.objection(worker, &checked, Mode::Cold))?
        {
            return Err(bad_content(file, objection));
        }
        let entrant = Entrant { target: 0, solution: 0 };
        let judge = Arc::clone(self.judge(entrant));
        let confirmed =
            self.confirm_and_record(&judge, &input, None, Prior::Nothing, &CaseName::File(file.to_owned()));
        let Some(example) = confirmed.map_err(|error| error.showing_input(None))? else {
            self.recorder.state.saved_cases = 1;
            return Ok(None);
        };
        Ok(Some(self.found(entrant, Origin::File(file.to_owned()), example)))
    }

    /// Ends the programs' helpers, and gives the record of the run.
    pub(crate) fn into_summary(self) -> Summary {
        self.recorder.into_summary()
    }

    fn judge(&self, entrant: Entrant) -> &Arc<Judge> {
        entrant.judge(&self.targets)
    }

    fn generate(&mut self, target: usize, seed: &CaseSeed) -> Result<Arc<[u8]>> {
        let problem = Arc::clone(&self.targets[target].problem);
        self.recorder.observer.working(Activity::Generating(seed));
        let seed = seed.clone();
        Ok(self.pool.alone(move |worker| problem.generate(worker, &seed, Mode::Cold))?.into())
    }

    /// Keeps the input that a role failed on, and makes the error show it.
    fn with_input_kept(&self, error: AnyError) -> AnyError {
        // Only a user's program can fail in a role, and then there is one target.
        let kept_in = error.input().and_then(|input| self.targets[0].corpus.keep_unjudged(input).ok());
        error.showing_input(kept_in)
    }

    fn found(&self, entrant: Entrant, origin: Origin, confirmed: impl Into<Confirmed>) -> Found {
        let Confirmed { example, shrunk } = confirmed.into();
        let cells_before = self.judge(entrant).problem.cells(&example.input);
        Found { entrant, origin, cells_before, example, shrunk }
    }

    fn describe(&self, found: &Found) -> Finding {
        self.recorder.wording.finding(
            self.judge(found.entrant).of_build(found.example.failure.build),
            &found.origin,
            found.cells_before,
            &found.example,
        )
    }
}
