//! Judges a problem's tests and then the saved cases, for `test` and at the start of a search.

use std::sync::Arc;

use super::check::{Check, Checked, Existing, Judgement};
use super::plan::Ending;
use super::{Campaign, CampaignError, Entrant, Found, Plan, SavedCase, Stage};
use crate::judge::{Origin, Target};
use crate::model::error::{AnyError, CaseName, Class, Result};
use crate::model::event::{Activity, Event, Note, Warning};
use crate::model::verdict::{FailureKind, Verdict};
use crate::problem::TestKind;
use crate::run::{Call, Step, Worker};
use crate::store::{self, MAX_CASE_BYTES, Ticket};

#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    /// Every failure is confirmed, and each test gets a line.
    Test,
    /// Only the failures that a search with this ending would look at.
    Search(Ending),
}

/// A pass over the existing cases of all targets.
struct Replay {
    purpose: Purpose,
    max_size: Option<u32>,
    found: Vec<Found>,
    /// Cases to tell the user of.
    of_another_problem: u64,
    renewed: u64,
    unanswered: u64,
}

impl Replay {
    fn new(purpose: Purpose, max_size: Option<u32>) -> Self {
        Self { purpose, max_size, found: Vec::new(), of_another_problem: 0, renewed: 0, unanswered: 0 }
    }

    fn still_judges(&self, entrant: Entrant) -> bool {
        match self.purpose {
            Purpose::Search(Ending::AtFirstFinding) => self.found.is_empty(),
            Purpose::Search(Ending::WhenAllHaveFailed) => {
                self.found.iter().all(|known| known.entrant != entrant)
            }
            Purpose::Search(Ending::AtBudget) | Purpose::Test => true,
        }
    }

    fn wants(&self, entrant: Entrant, kind: &FailureKind) -> bool {
        let is_alike = |known: &Found| known.entrant == entrant && known.example.failure.kind == *kind;
        self.purpose == Purpose::Test || !self.found.iter().any(is_alike)
    }
}

/// Why the workers stopped going through the cases, and at which one.
enum Stop {
    End,
    Suspect(usize, Judgement),
    Hung(usize, Call),
}

impl Campaign<'_> {
    /// Reports every test and every saved case that fails, as it is. Without `replay`, only samples are judged.
    pub(crate) fn test(&mut self, max_size: Option<u32>, replay: bool) -> Result<()> {
        for target in 0..self.targets.len() {
            let mut pass = Replay::new(Purpose::Test, max_size);
            let cases = self.existing_cases(target, &[], replay)?;
            let result = self.judge_existing(target, cases, &mut pass);
            pass.found.iter().for_each(|found| self.report_unshrunk(found));
            result.map_err(|error| error.showing_input(None))?;
        }
        let state = &self.recorder.state;
        if state.saved_cases + state.tests == 0 && state.damaged.is_empty() {
            if !replay {
                return Err(CampaignError::NoSample.into());
            }
            let folders = self.targets.iter().map(|target| target.corpus.folder()).collect();
            return Err(CampaignError::NoSavedCase { folders, max_size }.into());
        }
        Ok(())
    }

    fn report_unshrunk(&mut self, found: &Found) {
        // A test that a generator prints has no file.
        self.report_as_it_is(found, found.origin.file().filter(|path| path.exists()));
    }

    /// The samples, what earlier runs left pending, the saved cases, and the secret tests: the cheap ones first.
    fn existing_cases(&self, target: usize, pending: &[Ticket], replay: bool) -> Result<Vec<Existing>> {
        let Target { problem, corpus, .. } = &self.targets[target];
        let tests = |kind: TestKind| {
            problem.tests.iter().filter(move |test| test.kind == kind).cloned().map(Existing::Test)
        };
        let mut cases: Vec<Existing> = tests(TestKind::Sample).collect();
        cases.extend(pending.iter().map(|ticket| Existing::Saved(ticket.path.clone())));
        if replay {
            cases.extend(corpus.cases()?.into_iter().map(Existing::Saved));
            cases.extend(tests(TestKind::Secret));
        }
        Ok(cases)
    }

    /// Judges the existing cases before a search, and shrinks what fails.
    pub(super) fn replay_existing(&mut self, plan: &Plan) -> Result<()> {
        let state = &mut self.recorder.state;
        if state.stage != Stage::ReplayingCorpus {
            return Ok(());
        }
        // A run that was killed at this stage starts it again.
        state.saved_cases = 0;
        state.tests = 0;
        state.damaged.clear();
        let mut replay = Replay::new(Purpose::Search(plan.ending), plan.max_size);
        let mut abandoned: Vec<(usize, Ticket)> = Vec::new();
        for target in 0..self.targets.len() {
            let tickets = self.targets[target].corpus.pending().abandoned()?;
            self.judge_existing(target, self.existing_cases(target, &tickets, plan.replay)?, &mut replay)?;
            abandoned.extend(tickets.into_iter().map(|ticket| (target, ticket)));
        }
        let origins: Vec<Origin> = replay.found.iter().map(|found| found.origin.clone()).collect();
        let mut held = Vec::new();
        for found in replay.found {
            self.recorder.state.groups.get_or_add(found.entrant, &found.example.failure.kind);
            if plan.shrinks_tests || !matches!(found.origin, Origin::Test(_)) {
                held.push(self.hold(found));
            } else {
                self.report_unshrunk(&found);
            }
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
            let answer = problem.answer_if_it_can(worker, &case.input)?;
            record.no_answer = answer.is_none() && !problem.references.is_empty();
            corpus.save(&case.input, answer.as_deref(), &record)?;
            Ok(true)
        })
    }

    fn judge_existing(&mut self, target: usize, cases: Vec<Existing>, replay: &mut Replay) -> Result<()> {
        let cases: Arc<[Existing]> = cases.into();
        let mut next = 0;
        while next < cases.len() {
            match self.judge_until_stop(target, &cases, next, replay)? {
                Stop::End => break,
                Stop::Suspect(index, judgement) => {
                    self.confirm_existing(&cases[index], &judgement, replay)?;
                    next = index + 1;
                }
                Stop::Hung(index, call) => {
                    let text = store::read_at_most(cases[index].name(), MAX_CASE_BYTES)?;
                    let input = self.targets[target].problem.read(&text)?;
                    return self.end_on_hang(target, &call, cases[index].origin(), input.into());
                }
            }
        }
        if replay.of_another_problem > 0 {
            self.recorder
                .observer
                .note(Note::CasesOfAnotherProblem(std::mem::take(&mut replay.of_another_problem)));
        }
        if replay.unanswered > 0 {
            self.recorder.observer.note(Note::CasesWithoutAnswers(std::mem::take(&mut replay.unanswered)));
        }
        if replay.renewed > 0 {
            self.recorder.observer.note(Note::AnswersRenewed(std::mem::take(&mut replay.renewed)));
        }
        Ok(())
    }

    fn judge_until_stop(
        &mut self,
        target: usize,
        cases: &Arc<[Existing]>,
        from: usize,
        replay: &mut Replay,
    ) -> Result<Stop> {
        let entrants: Vec<Entrant> =
            Entrant::all_of(&self.targets, target).filter(|&entrant| replay.still_judges(entrant)).collect();
        if entrants.is_empty() {
            return Ok(Stop::End);
        }
        let check = Check { targets: Arc::clone(&self.targets), target, entrants, max_size: replay.max_size };
        let own_cases = Arc::clone(cases);
        let job = move |worker: &mut Worker, index: u64| check.run(worker, &own_cases[index as usize]);
        let is_suspect = |checked: &Checked| matches!(checked, Checked::Judged(judgement) if !judgement.suspects.is_empty());
        let mut index = from;
        for step in self.pool.stream(from as u64..cases.len() as u64, job, is_suspect) {
            let recorder = &mut self.recorder;
            match step? {
                Step::Waiting => {
                    recorder.observer.working(Activity::JudgingExisting { done: index, cases: cases.len() });
                    continue;
                }
                Step::Hung(call) => return Ok(Stop::Hung(index, call)),
                Step::Done(_, Checked::TooLarge) => {}
                Step::Done(_, Checked::OfAnotherProblem) => replay.of_another_problem += 1,
                Step::Done(_, Checked::Unusable(flaw)) => recorder.note_unusable(&cases[index], flaw),
                Step::Done(_, Checked::Judged(mut judgement)) => {
                    match cases[index] {
                        Existing::Test(_) => recorder.state.tests += 1,
                        Existing::Saved(_) => recorder.state.saved_cases += 1,
                    }
                    replay.unanswered += u64::from(judgement.is_unanswered);
                    replay.renewed += u64::from(judgement.is_renewed);
                    if let Some(flaw) = judgement.flaw.take() {
                        recorder.note_unusable(&cases[index], flaw);
                    }
                    if !judgement.suspects.is_empty() {
                        return Ok(Stop::Suspect(index, judgement));
                    }
                    if replay.purpose == Purpose::Test {
                        recorder.tell_of_test(&cases[index], &judgement, &[]);
                    }
                }
            }
            index += 1;
        }
        Ok(Stop::End)
    }

    fn confirm_existing(
        &mut self,
        case: &Existing,
        judgement: &Judgement,
        replay: &mut Replay,
    ) -> Result<()> {
        let mut verdicts: Vec<(Entrant, Verdict)> = Vec::new();
        for suspect in &judgement.suspects {
            if !replay.wants(suspect.entrant, &suspect.failure.kind) {
                continue;
            }
            match self.confirm_suspect(suspect, &case.origin()) {
                Ok(Some(confirmed)) => {
                    verdicts.push((suspect.entrant, confirmed.example.failure.verdict()));
                    replay.found.push(self.found(suspect.entrant, case.origin(), confirmed));
                }
                Ok(None) => {}
                Err(flaw) if flaw.class() == Class::Untrusted && matches!(case, Existing::Saved(_)) => {
                    self.recorder.note_unusable(case, flaw);
                }
                Err(error) => return Err(error.on_case(CaseName::File(case.name().to_owned()))),
            }
        }
        if replay.purpose == Purpose::Test {
            self.recorder.tell_of_test(case, judgement, &verdicts);
        }
        Ok(())
    }
}

impl super::Recorder<'_> {
    /// A saved case is ours to keep sound. A test is the problem's, and one that is refused may well be right.
    fn note_unusable(&mut self, case: &Existing, cause: AnyError) {
        match case {
            Existing::Saved(path) => self.note_damage(path, cause),
            Existing::Test(test) => {
                self.warn_lastingly(&Warning::Unusable {
                    part: format!("the test {}", test.name.display()),
                    cause,
                });
            }
        }
    }

    /// `verdicts` are the confirmed failures.
    fn tell_of_test(&mut self, case: &Existing, judgement: &Judgement, verdicts: &[(Entrant, Verdict)]) {
        let Existing::Test(test) = case else { return };
        for &(entrant, cpu) in &judgement.times {
            let verdict =
                verdicts.iter().find(|&&(failed, _)| failed == entrant).map(|&(_, verdict)| verdict);
            let solution = &entrant.judge(&self.targets).solution.name;
            self.observer.on(Event::Tested { test: &test.name, solution, verdict, cpu });
        }
    }
}
