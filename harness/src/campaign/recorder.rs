//! Keeps a campaign's state, writes it to the run folder, and tells the observer what is added to it.

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::guided::Guide;
use super::record::run_seed;
use super::state::{Seed, Stage, State};
use super::{CampaignError, Plan, RunSeed, Wording, settings};
use crate::judge::{Judge, Target};
use crate::model::error::{AnyError, CaseName, Result};
use crate::model::event::{Damage, Event, Note, Observer, SearchStart, Warning};
use crate::model::finding::Finding;
use crate::model::shard::Shard;
use crate::model::summary::Summary;
use crate::model::verdict::Verdict;
use crate::run::Report;
use crate::store::{Journal, RunDifference, RunFolder, Settings};

/// A kill loses at most this much work, which a continued run then does again.
const CHECKPOINT_EVERY: Duration = Duration::from_secs(1);
/// Guides are far larger than a journal, and a kill that loses some of one loses no result.
const SAVE_GUIDES_EVERY: Duration = Duration::from_secs(60);
/// A program that is close to a limit may exceed it all night. Beyond this many, such cases are only counted.
const UNCONFIRMED_LIMITS_NAMED: u64 = 10;

pub(super) struct Recorder<'a> {
    pub(super) state: State,
    pub(super) observer: &'a mut dyn Observer,
    pub(super) wording: &'a dyn Wording,
    pub(super) targets: Arc<[Target]>,
    run: Option<Run>,
    /// Up to when `state.elapsed` is counted.
    counted_until: Instant,
    guides_saved: Instant,
}

/// A run folder, and what its journal says beside the state.
struct Run {
    folder: RunFolder,
    settings: Settings,
    shard: Shard,
}

impl Run {
    fn journal(&self, state: &State, targets: &[Target]) -> Journal {
        let mut journal = Journal::new(self.settings.clone(), self.shard, state.summary(targets));
        journal.replayed = state.stage != Stage::ReplayingCorpus;
        journal.finished = state.stage == Stage::Finished;
        journal.error = state.error.as_ref().map(AnyError::to_string);
        journal
    }
}

impl<'a> Recorder<'a> {
    pub(super) fn new(
        targets: Arc<[Target]>,
        observer: &'a mut dyn Observer,
        wording: &'a dyn Wording,
    ) -> Self {
        Self {
            state: State::new(&targets),
            observer,
            wording,
            targets,
            run: None,
            counted_until: Instant::now(),
            guides_saved: Instant::now(),
        }
    }

    pub(super) fn run_folder(&self) -> Option<&RunFolder> {
        self.run.as_ref().map(|run| &run.folder)
    }

    pub(super) fn attach(&mut self, path: &Path, plan: &mut Plan) -> Result<()> {
        let (folder, earlier) = RunFolder::open(path)?;
        let run = Run { folder, settings: settings::of(&self.targets, plan), shard: plan.shard };
        match earlier {
            Some(earlier) => self.continue_from(earlier, &run, path, plan)?,
            None => self.state.seed = Seed::OfRun(plan.seed.value()),
        }
        self.run = Some(run);
        self.checkpoint()
    }

    fn continue_from(&mut self, earlier: Journal, run: &Run, path: &Path, plan: &mut Plan) -> Result<()> {
        let bad_journal =
            |contradiction| CampaignError::BadJournal { folder: path.to_owned(), contradiction };
        if let RunSeed::Fresh(_) = plan.seed {
            plan.seed = RunSeed::Chosen(run_seed(&earlier.summary).map_err(bad_journal)?);
        }
        self.state.seed = Seed::OfRun(plan.seed.value());
        let difference = earlier
            .difference(&run.journal(&self.state, &self.targets))
            .or_else(|| RunDifference::between("the shard", &earlier.shard, &plan.shard));
        if let Some(difference) = difference {
            return Err(CampaignError::AnotherRun { folder: path.to_owned(), difference }.into());
        }
        self.state = State::restore(earlier, &self.targets).map_err(bad_journal)?;
        for (guide, stored) in self.state.guides.iter_mut().zip(run.folder.guides()) {
            *guide = Guide::restored(stored);
        }
        self.observer.note(Note::Continuing {
            folder: path,
            cases: self.state.cases,
            searched: self.state.searched,
        });
        Ok(())
    }

    pub(super) fn begin(&mut self, plan: &Plan, jobs: usize) {
        let seed = plan.seed.value();
        self.state.seed = Seed::OfRun(seed);
        self.observer.note(Note::Fuzzing(SearchStart {
            subjects: &self.state.subjects(&self.targets),
            time: plan.time(),
            cases: plan.cases,
            jobs,
            seed,
            shard: plan.shard,
        }));
    }

    /// Adds a finding that is not to be shrunk.
    pub(super) fn report(&mut self, finding: Finding, input: &[u8]) {
        self.observer.on(Event::Finding { finding: &finding, input });
        self.state.findings.push(finding);
    }

    pub(super) fn note_unconfirmed(&mut self, case: CaseName, verdict: Verdict) {
        self.state.unconfirmed += 1;
        if !verdict.is_limit() || self.state.unconfirmed <= UNCONFIRMED_LIMITS_NAMED {
            self.warn_lastingly(&Warning::Unconfirmed { case, verdict });
        }
    }

    /// For a warning that bears on what a pass means, and so stays in the summary.
    pub(super) fn warn_lastingly(&mut self, warning: &Warning) {
        self.observer.warn(warning);
        let words = self.wording.warning(warning);
        if !self.state.warnings.contains(&words) {
            self.state.mild_warnings.extend(warning.is_mild().then(|| words.clone()));
            self.state.warnings.push(words);
        }
    }

    /// For a warning that a continued run may outgrow.
    pub(super) fn withdraw(&mut self, warning: &Warning) {
        let words = self.wording.warning(warning);
        self.state.warnings.retain(|known| *known != words);
    }

    pub(super) fn note_damage(&mut self, path: &Path, flaw: AnyError) {
        let warning = Warning::Damaged(Damage::new(path, flaw));
        self.observer.warn(&warning);
        self.state.damaged.push(self.wording.warning(&warning));
    }

    pub(super) fn tell_of_fallbacks(&mut self) {
        for target in Arc::clone(&self.targets).iter() {
            target.judges.iter().for_each(|judge| self.tell_of_screening(judge));
            let solutions = target.judges.iter().map(|judge| &judge.solution);
            for solver in solutions.chain(target.problem.roles().map(|(_, solver)| solver)) {
                if let Some(reason) = solver.take_fallback() {
                    self.observer.note(Note::WarmRunnerGivenUp { program: &solver.name, reason });
                }
            }
            for lazy in &target.problem.second_opinions {
                if let Some(cause) = lazy.take_failure() {
                    self.observer
                        .warn(&Warning::Unusable { part: format!("the solution {}", lazy.name), cause });
                }
            }
        }
    }

    fn tell_of_screening(&mut self, Judge { solution, screening, .. }: &Judge) {
        let Some(screening) = screening else { return };
        if let Some(cause) = screening.take_failure() {
            self.warn_lastingly(&Warning::NoSanitizers { solution: solution.name.clone(), cause });
        }
        for Report { place, message, .. } in screening.take_excused() {
            self.warn_lastingly(&Warning::HarmlessReport { place, message });
        }
    }

    fn count_time(&mut self) {
        let now = Instant::now();
        self.state.elapsed += now - self.counted_until;
        self.counted_until = now;
    }

    pub(super) fn checkpoint(&mut self) -> Result<()> {
        self.count_time();
        match &self.run {
            Some(run) => run.folder.write(&run.journal(&self.state, &self.targets)),
            None => Ok(()),
        }
    }

    pub(super) fn checkpoint_if_due(&mut self) -> Result<()> {
        if self.counted_until.elapsed() >= CHECKPOINT_EVERY { self.checkpoint() } else { Ok(()) }
    }

    pub(super) fn save_guides(&mut self) -> Result<()> {
        self.guides_saved = Instant::now();
        match &self.run {
            Some(run) if self.state.guided > 0 => {
                run.folder.write_guides(self.state.guides.iter().map(Guide::stored).collect())
            }
            _ => Ok(()),
        }
    }

    pub(super) fn save_guides_if_due(&mut self) -> Result<()> {
        if self.guides_saved.elapsed() >= SAVE_GUIDES_EVERY { self.save_guides() } else { Ok(()) }
    }

    pub(super) fn into_summary(mut self) -> Summary {
        self.tell_of_fallbacks();
        self.count_time();
        self.state.summary(&self.targets)
    }
}
