//! Takes a confirmed failure onto the disk at once, then through the shrinker and into the corpus.

use std::path::Path;
use std::sync::Arc;

use super::diagnosis::Input;
use super::outputs::Keeping;
use super::{Campaign, Entrant};
use crate::judge::{Build, Confirmation, Counterexample, Origin, Prior};
use crate::model::error::Result;
use crate::model::event::{Event, Note};
use crate::model::finding::{Finding, Smallest};
use crate::shrink::{self, Shrunk};
use crate::store::{self, Pending, Record, Ticket};

/// A confirmed failure.
pub(super) struct Found {
    pub(super) entrant: Entrant,
    pub(super) origin: Origin,
    pub(super) cells_before: u64,
    pub(super) example: Counterexample,
    /// What it shrinks to, if that is known already.
    pub(super) shrunk: Option<Shrunk>,
}

/// A failure that is among the findings, and waits to be shrunk.
pub(super) struct Held {
    pub(super) found: Found,
    /// Its place among the findings.
    place: usize,
    /// Even if it could not be written, it is shrunk and shown before the run ends with that error.
    ticket: Result<Ticket>,
}

impl Campaign<'_> {
    fn pending(&self, target: usize) -> Pending {
        match self.recorder.run_folder() {
            Some(run) => run.pending(),
            None => self.targets[target].corpus.pending(),
        }
    }

    /// For a failure that is neither shrunk nor saved. `path` is where the user has its input.
    pub(super) fn report_as_it_is(&mut self, found: &Found, path: Option<&Path>) {
        let path = path.map(|path| path.display().to_string());
        let mut finding = Finding { path, ..self.describe(found) };
        self.keep_output(found, &mut finding, Keeping::InCache);
        self.recorder.report(finding, &found.example.input);
        self.diagnose(found, self.recorder.state.findings.len() - 1, Input::AsFound);
    }

    pub(super) fn hold(&mut self, found: Found) -> Held {
        let mut finding = self.describe(&found);
        let ticket = self.pending(found.entrant.target).hold(&finding, &found.example.input);
        finding.smallest = Some(Smallest::Budget);
        if let Ok(ticket) = &ticket {
            finding.path = Some(ticket.path.display().to_string());
            finding.pending = Some(ticket.name());
        }
        if found.shrunk.is_none() {
            self.recorder.observer.note(Note::Shrinking(&finding));
            self.recorder.observer.on(Event::Confirmed { finding: &finding, input: &found.example.input });
        }
        let findings = &mut self.recorder.state.findings;
        findings.push(finding);
        Held { found, place: findings.len() - 1, ticket }
    }

    /// Journals the held findings, then finishes each. An error in one does not cost the others.
    pub(super) fn finish_all(&mut self, all: Vec<Held>) -> Result<()> {
        let are_on_disk = !all.is_empty() && all.iter().all(|held| held.ticket.is_ok());
        let mut result = if are_on_disk { self.recorder.checkpoint() } else { Ok(()) };
        for held in all {
            result = result.and(self.finish(held));
        }
        result
    }

    pub(super) fn finish(&mut self, mut held: Held) -> Result<()> {
        if let Some(shrunk) = held.found.shrunk.take() {
            return self.save(held, shrunk);
        }
        let Found { entrant, origin, example, .. } = &held.found;
        let judge = entrant.judge(&self.targets).of_build(example.failure.build);
        let shrunk = shrink::shrink(
            &mut self.pool,
            judge,
            origin,
            example.clone(),
            self.budget,
            self.recorder.observer,
        );
        self.save(held, shrunk)
    }

    pub(super) fn save(&mut self, Held { found, place, ticket }: Held, shrunk: Shrunk) -> Result<()> {
        let change = if shrunk.best.input == found.example.input { Input::AsFound } else { Input::Shrunk };
        let found = Found { example: shrunk.best, ..found };
        let Counterexample { input, failure } = &found.example;
        let mut finding = Finding { smallest: Some(shrunk.smallest), ..self.describe(&found) };
        let stored = self.store(found.entrant, &mut finding, input, failure.expected.as_deref());
        self.keep_output(&found, &mut finding, Keeping::InCorpus);
        self.recorder.observer.on(Event::Finding { finding: &finding, input });
        // A journal keeps the whole of an unfinished finding, so that its run goes on as if it had not stopped.
        let will_be_continued = shrunk.stopped.is_some() && self.recorder.run_folder().is_some();
        let keeps_waiting = stored.is_err() || will_be_continued;
        if keeps_waiting {
            finding.pending = ticket.as_ref().ok().map(Ticket::name);
        }
        self.recorder.state.findings[place] = finding;
        let secured = stored.and_then(|()| self.secure(ticket?, keeps_waiting));
        self.diagnose(&found, place, change);
        secured?;
        self.recorder.checkpoint()?;
        shrunk.stopped.map_or(Ok(()), Err)
    }

    /// Journals a finding that is in the corpus, and only then lets go of its first input.
    fn secure(&mut self, ticket: Ticket, keeps_waiting: bool) -> Result<()> {
        self.recorder.checkpoint()?;
        if keeps_waiting { Ok(()) } else { ticket.release() }
    }

    /// The run folder gets a copy, so that it is whole wherever it is moved.
    fn store(
        &self,
        entrant: Entrant,
        finding: &mut Finding,
        input: &[u8],
        answer: Option<&[u8]>,
    ) -> Result<()> {
        let copy = self.recorder.run_folder().map(|run| run.corpus(&finding.problem));
        let mut record = Record::of(finding);
        let problem = &self.judge(entrant).problem;
        record.reference_hash = problem.reference_hash().map(str::to_owned);
        record.no_answer = answer.is_none() && !problem.references.is_empty();
        let mut result = Ok(());
        for corpus in copy.iter().chain([&self.targets[entrant.target].corpus]) {
            match corpus.save(input, answer, &record) {
                Ok(path) => finding.path = Some(path.display().to_string()),
                Err(error) => result = Err(error),
            }
        }
        result
    }

    /// Shrinks the findings that a continued run had not finished.
    pub(super) fn continue_pending(&mut self) -> Result<()> {
        for (place, finding) in self.recorder.state.findings.clone().into_iter().enumerate() {
            let Some(name) = &finding.pending else { continue };
            let Some(entrant) = Entrant::named(&self.targets, &finding.problem, &finding.solver) else {
                continue;
            };
            let ticket = self.pending(entrant.target).ticket(name);
            let input: Arc<[u8]> = store::read_named(&ticket.path, &finding.name)?.into();
            let build = if finding.sanitize { Build::Sanitized } else { Build::Plain };
            if finding.sanitize {
                self.build_sanitized(vec![entrant])?;
            }
            let judge = Arc::clone(self.judge(entrant).of_build(build));
            match self.confirm(&judge, &input, None, Prior::Expected(finding.verdict))? {
                Confirmation::Fails(failure) if failure.kind == finding.kind() => {
                    let example = Counterexample { input, failure: *failure };
                    let found = self.found(entrant, origin_of(&finding), example);
                    self.finish(Held { found, place, ticket: Ok(ticket) })?;
                }
                // It was confirmed once, so it stands; it just cannot be shrunk today.
                _ => {
                    self.recorder.state.findings[place] = self.store_unshrunk(entrant, finding, &input)?;
                    self.recorder.checkpoint()?;
                    ticket.release()?;
                }
            }
        }
        Ok(())
    }

    fn store_unshrunk(&mut self, entrant: Entrant, finding: Finding, input: &Arc<[u8]>) -> Result<Finding> {
        let problem = Arc::clone(&self.judge(entrant).problem);
        let asked = Arc::clone(input);
        let answer = self.pool.alone(move |worker| problem.answer_if_it_can(worker, &asked))?;
        let mut finding =
            Finding { pending: None, name: store::case_name(input), cells: finding.cells_before, ..finding };
        // They may be of an input that was partly shrunk.
        finding.drawings.clear();
        self.store(entrant, &mut finding, input, answer.as_deref())?;
        Ok(finding)
    }
}

fn origin_of(finding: &Finding) -> Origin {
    let seed = finding.seed.as_deref().and_then(|seed| seed.parse().ok());
    let file = finding.origin.clone().unwrap_or_default().into();
    match (seed.zip(finding.found_at_case), finding.guided_by) {
        (Some((seed, number)), _) => Origin::Generated { seed, number },
        (None, Some(technique)) => Origin::Guided { file, technique },
        (None, None) if finding.on_test => Origin::Test(file),
        (None, None) => Origin::File(file),
    }
}
