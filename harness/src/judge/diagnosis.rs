//! Finds the user's lines behind a failure: in its traceback, or by running the input under sanitizers.

use std::sync::Arc;
use std::time::Duration;

use super::hints::ENDLESS_UP_TO_CELLS;
use super::{Answers, Asking, Counterexample, Failure, Judge, Trial};
use crate::model::diagnosis::{Diagnosis, Quote};
use crate::model::error::Result;
use crate::model::verdict::Verdict;
use crate::os::process::End;
use crate::run::{
    Job, Mode, Outcome, OwnFiles, Place, Solver, SourceFacts, Trace, TraceKind, Worker, traces,
};
use crate::toolchain::{self, Halt, MIRROR, Sanitizers, telling_warnings};

/// Later ones mostly follow from the first.
const MOST_FAULTS: usize = 3;
const MOST_WARNINGS: usize = 3;
/// Enough to fill a stack of some hundred megabytes under sanitizers.
const MOST_TIME: Duration = Duration::from_secs(5);
/// For a run that is not expected to end, or that only adds a remark.
const BRIEF_TIME: Duration = Duration::from_secs(1);
/// How the sanitizer says that a C++ function has not returned a value. It does not check that in C.
const NO_RETURN: &str = "without returning a value";

/// A trace that names one of the user's lines.
struct Fault {
    place: Place,
    kind: TraceKind,
    message: String,
}

impl Judge {
    /// From what the failed run itself wrote. It runs nothing.
    pub(crate) fn read_traceback(&self, failure: &Failure) -> Vec<Quote> {
        let Some(files) = own_files(&self.solution) else { return Vec::new() };
        quotes(&files, &faults_in(&failure.outcome.stderr, &files))
    }

    /// Whether a run under sanitizers can say anything of a failure. Of a program that is only slow it cannot.
    pub(crate) fn can_trace(&self, Counterexample { input, failure }: &Counterexample) -> bool {
        let has_build = self.sanitized_build.is_some()
            || source_of(&self.solution).is_some_and(|source| source.is_sanitized);
        has_build
            && match failure.verdict() {
                Verdict::TimeLimit => self.problem.cells(input) <= ENDLESS_UP_TO_CELLS,
                verdict => verdict != Verdict::Disagreement,
            }
    }

    /// Runs the input under sanitizers. The first call builds the solution with them, unless the search has.
    pub(crate) fn trace(&self, worker: &mut Worker, example: &Counterexample) -> Result<Diagnosis> {
        let Counterexample { input, failure } = example;
        let sanitized = match &self.sanitized_build {
            Some(build) => build.get()?,
            None => Arc::clone(&self.solution),
        };
        let traced = sanitized.with_variables(Sanitizers::tracing_environment());
        let Some((traced, files)) = traced.zip(own_files(&sanitized)) else {
            return Ok(Diagnosis::default());
        };
        let outcome = self.run_traced(worker, &traced, example)?;
        let mut faults = faults_in(&outcome.stderr, &files);
        if failure.outcome.succeeded() {
            faults.retain(|fault| fault.kind != TraceKind::LackOfRoom);
        }
        let stops = !faults.is_empty()
            || [failure.outcome.end, outcome.end].iter().any(|end| matches!(end, End::Signalled(_)));
        let halt = if stops { Halt::AtFault } else { Halt::AtMain };
        self.put_harmless_last(worker, &traced, &files, &mut faults)?;
        // No file can stand in for an interactor.
        let program = sanitized.as_program().filter(|_| self.problem.interactor.is_none());
        Ok(Diagnosis {
            faults: quotes(&files, &faults),
            compiler_warnings: warnings([&self.solution, &sanitized], &files, &faults, &outcome),
            debug: program.and_then(|program| toolchain::debug_command(program, &files, input, halt).ok()?),
            ..Diagnosis::default()
        })
    }

    fn run_traced(
        &self,
        worker: &mut Worker,
        traced: &Arc<Solver>,
        example: &Counterexample,
    ) -> Result<Outcome> {
        let Counterexample { input, failure } = example;
        let time = if failure.verdict() == Verdict::TimeLimit { BRIEF_TIME } else { MOST_TIME };
        let limits = traced.limits.with_time(time);
        if self.problem.interactor.is_none() {
            return traced.run(worker, Job { limits, ..traced.job(input, Mode::Cold) });
        }
        let saved = failure.expected.as_deref();
        let trial = Trial { limits, mode: Mode::Cold, saved, asking: Asking::BRIEFLY, only: None };
        let judge = Self::new(Arc::clone(&self.problem), Arc::clone(traced));
        let judged = judge.judge(worker, input, trial, &mut Answers::default())?;
        Ok(judged.failure.map_or(Outcome::ended(End::Exited(0)), |failure| failure.outcome))
    }

    /// Right programs overflow too, as in a hash. Such a line reports on a rightly answered input as well.
    fn put_harmless_last(
        &self,
        worker: &mut Worker,
        traced: &Solver,
        files: &OwnFiles,
        faults: &mut [Fault],
    ) -> Result<()> {
        let input = self.screening.as_ref().and_then(|screening| screening.longest_rightly_answered());
        let Some(input) = input.filter(|_| faults.iter().any(|fault| fault.kind == TraceKind::Undefined))
        else {
            return Ok(());
        };
        let job = Job { limits: traced.limits.with_time(BRIEF_TIME), ..traced.job(&input, Mode::Cold) };
        let harmless = faults_in(&traced.run(worker, job)?.stderr, files);
        let is_harmless = |fault: &Fault| harmless.iter().any(|other| other.place == fault.place);
        faults.sort_by_key(is_harmless);
        for fault in faults.iter_mut().filter(|fault| is_harmless(fault)) {
            fault.message.insert_str(0, "(also on an input that is answered rightly) ");
        }
        Ok(())
    }
}

fn own_files(solver: &Solver) -> Option<OwnFiles> {
    OwnFiles::of(solver.as_program()?, MIRROR)
}

fn source_of(solver: &Solver) -> Option<&SourceFacts> {
    solver.as_program()?.source.as_ref()
}

/// The first at each place.
fn faults_in(stderr: &[u8], files: &OwnFiles) -> Vec<Fault> {
    let mut faults: Vec<Fault> = Vec::new();
    for fault in traces(&String::from_utf8_lossy(stderr)).into_iter().filter_map(|trace| locate(trace, files))
    {
        if faults.iter().all(|known| known.place != fault.place) {
            faults.push(fault);
        }
    }
    faults
}

fn locate(Trace { kind, mut message, frames }: Trace, files: &OwnFiles) -> Option<Fault> {
    let places: Vec<Place> = frames.iter().filter_map(|frame| files.place_in(frame)).collect();
    // Where the stack runs out is chance. The call that repeats is what has filled it.
    let repeats = |place: &&Place| places.iter().filter(|other| other == place).count();
    let place = match kind {
        TraceKind::LackOfRoom => *places.iter().rev().max_by_key(repeats)?,
        TraceKind::Undefined | TraceKind::Fatal => *places.first()?,
    };
    if !place.is_in_main_source()
        && let Some(&caller) = places.iter().find(|place| place.is_in_main_source())
    {
        message += &format!("; called from {}", files.name(caller));
    }
    Some(Fault { place, kind, message })
}

/// The one that ended the program is never left out.
fn quotes(files: &OwnFiles, faults: &[Fault]) -> Vec<Quote> {
    let is_kept =
        |&(index, fault): &(usize, &Fault)| index < MOST_FAULTS || fault.kind != TraceKind::Undefined;
    let kept = faults.iter().enumerate().filter(is_kept).take(MOST_FAULTS + 1);
    kept.map(|(_, fault)| files.quote(fault.place, &fault.message)).collect()
}

/// Of any of the solution's builds. Those on a fault's own line come first.
fn warnings(builds: [&Solver; 2], files: &OwnFiles, faults: &[Fault], traced: &Outcome) -> Vec<Quote> {
    let sources = builds.into_iter().filter_map(source_of);
    let is_unchecked = traced.is_overwhelmed() || sources.clone().any(|source| source.language == "c");
    let may_lack_return = is_unchecked || faults.iter().any(|fault| fault.message.contains(NO_RETURN));
    let mut found: Vec<OwnWarning> = Vec::new();
    for warning in sources.flat_map(|source| telling_warnings(&source.build.messages)) {
        let mut places = warning.places.iter().filter_map(|text| files.place_in(text));
        let Some(place) = places.next() else { continue };
        let own = OwnWarning { place, subject: places.next().unwrap_or(place), message: warning.message };
        let is_known = found.iter().any(|known| known.subject == own.subject && known.message == own.message);
        if !is_known && (may_lack_return || !warning.is_about_return) {
            found.push(own);
        }
    }
    found.sort_by_key(|warning| faults.iter().all(|fault| fault.place != warning.place));
    found.iter().take(MOST_WARNINGS).map(|warning| warning.quote(files)).collect()
}

/// A compiler's warning about one of the user's lines.
struct OwnWarning<'a> {
    place: Place,
    /// The line that its note points to, such as a variable's declaration, or else `place`.
    subject: Place,
    message: &'a str,
}

impl OwnWarning<'_> {
    fn quote(&self, files: &OwnFiles) -> Quote {
        if self.subject == self.place {
            return files.quote(self.place, self.message);
        }
        files.quote(self.place, &format!("{}; see {}", self.message, files.name(self.subject)))
    }
}
