//! Runs a solver together with an interactor, each in a new process.

use std::collections::VecDeque;
use std::ffi::OsString;
use std::sync::Arc;

use super::{Awaited, Fidelity, Missing, Outcome, Program, Solver, Wait, Worker};
use crate::model::error::{Cause, Class, Result};
use crate::model::limits::Limits;
use crate::model::show;
use crate::os::process::{self, End, Limit, Part, Request, Spawner, Speaker, Turn};

/// The start shows the protocol and the end shows the fault. Together they fit on a screen.
const FIRST_LINES: usize = 6;
const LAST_LINES: usize = 14;
const LINE_CHARACTERS: usize = 80;

/// An interactor, as it is to be called.
#[derive(Clone, Copy)]
pub(crate) struct Partner<'a> {
    pub(crate) solver: &'a Solver,
    pub(crate) arguments: &'a [String],
    /// Whether it has nothing against the solver, having ended so.
    pub(crate) is_content: fn(End) -> bool,
}

/// A dialogue that is over. Each side's `stdout` is all that it said.
pub(crate) struct Dialogue {
    pub(crate) solver: Outcome,
    pub(crate) interactor: Outcome,
    /// Whether the solver failed before the interactor had anything against it.
    pub(crate) solver_failed_first: bool,
    /// Whether the interactor was still running when the solver's output ended.
    pub(crate) interactor_met_the_end: bool,
    turns: Vec<Turn>,
}

#[derive(Debug, thiserror::Error)]
#[error("{0} is built into banrye, and cannot talk to an interactor. Name a program")]
struct NotAProgram(String);

impl Cause for NotAProgram {
    fn class(&self) -> Class {
        Class::Start
    }
}

impl Solver {
    pub(crate) fn converse(&self, worker: &mut Worker, limits: Limits, partner: Partner) -> Result<Dialogue> {
        let program = program_of(self)?;
        let _wait = Wait::begin(Awaited::Dialogue(self.name.clone()));
        let mut dialogue = launch(worker, program, program.request(program.words.clone(), limits), partner)?;
        if dialogue.solver_failed_first
            && let Some(request) = program.untuned_request(dialogue.solver.end, limits)
        {
            let peak_bytes = dialogue.solver.peak_bytes;
            dialogue = launch(worker, program, request, partner)?;
            dialogue.solver.peak_bytes = peak_bytes;
        }
        // A solver that is rejected is cut short, so its time says nothing of its start-up.
        if (partner.is_content)(dialogue.interactor.end) {
            self.note_start_up(&dialogue.solver);
        }
        Ok(dialogue)
    }
}

fn program_of(solver: &Solver) -> Result<&Program> {
    Ok(solver.as_program().ok_or_else(|| NotAProgram(solver.name.clone()))?)
}

fn launch(worker: &mut Worker, program: &Program, request: Request, partner: Partner) -> Result<Dialogue> {
    let interactor = program_of(partner.solver)?;
    let mut call = interactor.request(interactor.words.clone(), interactor.limits);
    call.words.extend(partner.arguments.iter().map(OsString::from));
    let heartbeat = Arc::clone(&worker.heartbeat);
    let [ours, theirs] = worker.two_spawners()?;
    program.feed(ours, b"")?;
    interactor.feed(theirs, b"")?;
    let ([our_part, their_part], turns) =
        process::converse([(ours, request), (theirs, call)], partner.is_content, || {
            heartbeat.is_cancelled()
        })?;

    let [our_end, their_end] = [our_part.usage.end, their_part.usage.end];
    let was_flooded = our_end == End::Over(Limit::Output) && matches!(their_end, End::Over(_));
    let ended_freely = !their_part.was_dismissed && !their_part.met_the_end && !was_flooded;
    let has_objected = ended_freely && !(partner.is_content)(their_end);
    Ok(Dialogue {
        solver_failed_first: our_end != End::Exited(0) && !has_objected,
        interactor_met_the_end: their_part.met_the_end,
        solver: outcome(program, ours, our_part)?,
        interactor: outcome(interactor, theirs, their_part)?,
        turns,
    })
}

fn outcome(program: &Program, spawner: &Spawner, part: Part) -> Result<Outcome> {
    let collected = program.collect(spawner, part.usage, Fidelity::Exact)?;
    let outcome = Outcome { stdout: part.said, read_stdin: true, ..collected };
    match Missing::shown_by(&outcome, &program.name) {
        Some(missing) => Err(missing.into()),
        None => Ok(outcome),
    }
}

impl Dialogue {
    /// Its first and its last lines, each after the name of who said it. Control codes are escaped.
    pub(crate) fn transcript(&self, solver_s_name: &str) -> String {
        let mut lines = self.lines();
        let first: Vec<(Speaker, &[u8])> = lines.by_ref().take(FIRST_LINES).collect();
        let mut last = VecDeque::new();
        let mut left_out = 0;
        for line in lines {
            if last.len() == LAST_LINES {
                last.pop_front();
                left_out += 1;
            }
            last.push_back(line);
        }
        let shown = |(speaker, line): (Speaker, &[u8])| {
            let name = if speaker == Speaker::Solution { solver_s_name } else { "interactor" };
            let start = &line[..line.len().min((LINE_CHARACTERS + 1) * char::MAX_LEN_UTF8)];
            let text = show::cut(&show::escaped(start.trim_ascii_end()), LINE_CHARACTERS);
            format!("{:<12}{text}", format!("{name}:"))
        };
        let gap = (left_out > 0).then(|| format!("... {} ...", show::counted(left_out, "more line")));
        let all: Vec<String> =
            first.into_iter().map(shown).chain(gap).chain(last.into_iter().map(shown)).collect();
        if all.is_empty() { "(nothing was said)".to_owned() } else { all.join("\n") }
    }

    fn lines(&self) -> impl Iterator<Item = (Speaker, &[u8])> {
        let mut unread = [&self.solver.stdout[..], &self.interactor.stdout];
        self.turns.iter().flat_map(move |&Turn { speaker, bytes }| {
            let (said, rest) = unread[speaker as usize].split_at(bytes);
            unread[speaker as usize] = rest;
            said.split_inclusive(|&byte| byte == b'\n').map(move |line| (speaker, line))
        })
    }
}
