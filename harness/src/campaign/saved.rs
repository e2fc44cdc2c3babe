//! Judges the saved cases, for `test` and at the start of `fuzz`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::saved_case::OfAnotherProblem;
use super::suspects::Suspect;
use super::{Campaign, CampaignError, Entrant, Found, Plan, SavedCase, Stage};
use crate::judge::{Answers, Origin, Target, Trial};
use crate::model::error::{AnyError, CaseName, Class, Result};
use crate::model::event::{Activity, Note};
use crate::model::finding::Finding;
use crate::model::verdict::FailureKind;
use crate::run::{Call, Step, Worker};
use crate::store::{self, MAX_CASE_BYTES, Ticket};

/// What a worker makes of one file.
enum Checked {
    TooLarge,
    OfAnotherProblem,
    Unusable(AnyError),
    Judged { flaw: Option<AnyError>, is_renewed: bool, suspects: Vec<Suspect> },
}

/// Which failures are worth confirming.
#[derive(Clone, Copy, PartialEq)]
enum Wanted {
    First,
    OneOfEachKind,
    All,
}

/// A pass over the saved cases of all targets.
struct Replay {
    wanted: Wanted,
    max_size: Option<u32>,
    found: Vec<Found>,
    /// Cases to tell the user of.
    of_another_problem: u64,
    renewed: u64,
}

impl Replay {
    fn new(wanted: Wanted, max_size: Option<u32>) -> Self {
        Self { wanted, max_size, found: Vec::new(), of_another_problem: 0, renewed: 0 }
    }

    fn is_done(&self) -> bool {
        self.wanted == Wanted::First && !self.found.is_empty()
    }

    fn wants(&self, entrant: Entrant, kind: &FailureKind) -> bool {
        let is_alike = |known: &Found| known.entrant == entrant && known.example.failure.kind == *kind;
        self.wanted == Wanted::All || !self.found.iter().any(is_alike)
    }
}

/// Why the workers stopped going through the files, and at which one.
enum Stop {
    End,
    Suspect(usize, Vec<Suspect>),
    Hung(usize, Call),
}

fn check_file(
    targets: &[Target],
    target: usize,
    path: &Path,
    max_size: Option<u32>,
    worker: &mut Worker,
) -> Result<Checked> {
    let problem = &targets[target].problem;
    let case = match SavedCase::load(path, Some(problem), worker) {
        Err(error) if error.cause::<OfAnotherProblem>().is_some() => return Ok(Checked::OfAnotherProblem),
        Err(flaw) if flaw.class() == Class::Start => return Ok(Checked::Unusable(flaw)),
        case => case?,
    };
    if case.size(problem).zip(max_size).is_some_and(|(size, most)| size > most) {
        return Ok(Checked::TooLarge);
    }
    let saved = case.answer_for(problem);
    let mut suspects = Vec::new();
    let mut answers = Answers::default();
    for entrant in Entrant::all_of(targets, target) {
        let judge = entrant.judge(targets);
        if let Some(failure) =
            judge.judge(worker, &case.input, Trial { saved, ..judge.trial() }, &mut answers)?.failure
        {
            suspects.push(Suspect {
                entrant,
                input: case.input.as_slice().into(),
                saved: saved.map(Arc::from),
                failure,
            });
        }
    }
    Ok(Checked::Judged { flaw: case.flaw, is_renewed: case.is_renewed, suspects })
}

impl Campaign<'_> {
    /// Reports every saved case that fails, as it is.
    pub(crate) fn test(&mut self, max_size: Option<u32>) -> Result<()> {
        for target in 0..self.targets.len() {
            let mut replay = Replay::new(Wanted::All, max_size);
            let result = self.judge_files(target, self.targets[target].corpus.cases()?, &mut replay);
            for found in replay.found {
                let finding = self.describe(&found);
                self.recorder
                    .report(Finding { path: finding.origin.clone(), ..finding }, &found.example.input);
            }
            result?;
        }
        if self.recorder.state.saved_cases == 0 && self.recorder.state.damaged.is_empty() {
            let folders = self.targets.iter().map(|target| target.corpus.folder()).collect();
            return Err(CampaignError::NoSavedCase { folders, max_size }.into());
        }
        Ok(())
    }

    /// Judges what earlier runs left pending and then the corpus, and shrinks what fails.
    pub(super) fn replay_saved(&mut self, plan: &Plan) -> Result<()> {
        let state = &mut self.recorder.state;
        if state.stage != Stage::ReplayingCorpus {
            return Ok(());
        }
        // A run that was killed at this stage starts it again.
        state.saved_cases = 0;
        state.damaged.clear();
        let wanted = if plan.keep_going { Wanted::OneOfEachKind } else { Wanted::First };
        let mut replay = Replay::new(wanted, plan.max_size);
        let mut abandoned: Vec<(usize, Ticket)> = Vec::new();
        for target in 0..self.targets.len() {
            let corpus = &self.targets[target].corpus;
            let tickets = corpus.pending().abandoned()?;
            let mut paths: Vec<PathBuf> = tickets.iter().map(|ticket| ticket.path.clone()).collect();
            if plan.replay {
                paths.extend(corpus.cases()?);
            }
            self.judge_files(target, paths, &mut replay)?;
            abandoned.extend(tickets.into_iter().map(|ticket| (target, ticket)));
        }
        let origins: Vec<Origin> = replay.found.iter().map(|found| found.origin.clone()).collect();
        let mut held = Vec::new();
        for found in replay.found {
            self.recorder.state.groups.get_or_add(found.entrant, &found.example.failure.kind);
            held.push(self.hold(found));
        }
        self.recorder.state.stage = Stage::Searching;
        self.finish_all(held)?;
        for (target, ticket) in abandoned {
            let was_shrunk =
                origins.iter().any(|origin| matches!(origin, Origin::File(path) if *path == ticket.path));
            if was_shrunk || self.adopt(target, &ticket)? {
                ticket.release()?;
            }
        }
        Ok(())
    }

    /// A pending input that this solution passes once failed another, so it becomes a case as it is.
    fn adopt(&mut self, target: usize, ticket: &Ticket) -> Result<bool> {
        let targets = Arc::clone(&self.targets);
        let path = ticket.path.clone();
        self.pool.alone(move |worker| {
            let Target { problem, corpus, .. } = &targets[target];
            let Ok(case) = SavedCase::load(&path, Some(problem), worker) else { return Ok(false) };
            let mut record = case.record.unwrap_or_else(|| problem.plain_record());
            record.overrides.clone_from(&problem.replaced);
            record.reference_hash = problem.reference_hash().map(str::to_owned);
            corpus.save(&case.input, problem.answer(worker, &case.input)?.as_deref(), &record)?;
            Ok(true)
        })
    }

    fn judge_files(&mut self, target: usize, paths: Vec<PathBuf>, replay: &mut Replay) -> Result<()> {
        let paths: Arc<[PathBuf]> = paths.into();
        let mut next = 0;
        while next < paths.len() && !replay.is_done() {
            match self.judge_files_from(target, &paths, next, replay)? {
                Stop::End => break,
                Stop::Suspect(index, suspects) => {
                    self.confirm_saved(&paths[index], &suspects, replay)?;
                    next = index + 1;
                }
                Stop::Hung(index, call) => {
                    let input = self.targets[target]
                        .problem
                        .read(&store::read_at_most(&paths[index], MAX_CASE_BYTES)?)?;
                    return self.end_on_hang(target, &call, Origin::File(paths[index].clone()), input.into());
                }
            }
        }
        if replay.of_another_problem > 0 {
            self.recorder
                .observer
                .note(Note::CasesOfAnotherProblem(std::mem::take(&mut replay.of_another_problem)));
        }
        if replay.renewed > 0 {
            self.recorder.observer.note(Note::AnswersRenewed(std::mem::take(&mut replay.renewed)));
        }
        Ok(())
    }

    fn judge_files_from(
        &mut self,
        target: usize,
        paths: &Arc<[PathBuf]>,
        from: usize,
        replay: &mut Replay,
    ) -> Result<Stop> {
        let targets = Arc::clone(&self.targets);
        let own_paths = Arc::clone(paths);
        let max_size = replay.max_size;
        let job = move |worker: &mut Worker, index: u64| {
            let path = &own_paths[index as usize];
            check_file(&targets, target, path, max_size, worker)
                .map_err(|error| error.on_case(CaseName::File(path.clone())))
        };
        let is_suspect =
            |checked: &Checked| matches!(checked, Checked::Judged { suspects, .. } if !suspects.is_empty());
        let mut index = from;
        for step in self.pool.stream(from as u64..paths.len() as u64, job, is_suspect) {
            match step? {
                Step::Waiting => {
                    self.recorder.observer.working(Activity::JudgingSaved { cases: paths.len() });
                    continue;
                }
                Step::Hung(call) => return Ok(Stop::Hung(index, call)),
                Step::Done(_, Checked::TooLarge) => {}
                Step::Done(_, Checked::OfAnotherProblem) => replay.of_another_problem += 1,
                Step::Done(_, Checked::Unusable(flaw)) => self.recorder.note_damage(&paths[index], flaw),
                Step::Done(_, Checked::Judged { flaw, is_renewed, suspects }) => {
                    self.recorder.state.saved_cases += 1;
                    replay.renewed += u64::from(is_renewed);
                    if let Some(flaw) = flaw {
                        self.recorder.note_damage(&paths[index], flaw);
                    }
                    if !suspects.is_empty() {
                        return Ok(Stop::Suspect(index, suspects));
                    }
                }
            }
            index += 1;
        }
        Ok(Stop::End)
    }

    fn confirm_saved(&mut self, path: &Path, suspects: &[Suspect], replay: &mut Replay) -> Result<()> {
        for suspect in suspects {
            if !replay.wants(suspect.entrant, &suspect.failure.kind) {
                continue;
            }
            match self.confirm_suspect(suspect, &CaseName::File(path.to_owned())) {
                Ok(Some(example)) => {
                    replay.found.push(self.found(suspect.entrant, Origin::File(path.to_owned()), example))
                }
                Ok(None) => {}
                Err(flaw) if flaw.class() == Class::Untrusted => self.recorder.note_damage(path, flaw),
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }
}
