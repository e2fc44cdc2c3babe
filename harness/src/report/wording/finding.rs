//! Turns a failure into a finding: what to show of the outputs, and why the verdict is what it is.

use super::hints;
use crate::judge::{Build, Counterexample, Failure, Flakiness, Judge, Origin};
use crate::model::comparison::{Comparison, Difference, words};
use crate::model::diagnosis::Diagnosis;
use crate::model::excerpt::Excerpts;
use crate::model::finding::{Answer, Finding};
use crate::model::limits::Limits;
use crate::model::show;
use crate::model::verdict::Verdict;
use crate::os::process::{Clock, End, Limit, STDERR_LIMIT_BYTES, clock};
use crate::problem::Mismatch;
use crate::run::{Outcome, crash_report};
use crate::store::case_name;

/// The JSON summary promises these.
const OUTPUT_CHARACTERS: usize = 1000;
const STDERR_LINES: usize = 12;
const STDERR_WIDTH: usize = 200;
/// An output of one word below this length is seen at a glance.
const SHORT_OUTPUT_BYTES: usize = 40;
/// Two differing parts and their place fit on two lines.
const PART_CHARACTERS: usize = 60;
/// Parts that agree for longer than this are shown from a little before their difference.
const MOST_AGREEING_BYTES: usize = 40;
const CONTEXT_BYTES: usize = 20;

/// The finding for an input that is not saved yet, without the commands that replay it.
pub(super) fn describe(
    judge: &Judge,
    origin: &Origin,
    cells_before: u64,
    example: &Counterexample,
) -> Finding {
    let Judge { problem, solution, .. } = judge;
    let Counterexample { input, failure } = example;
    let stderr = match &failure.report {
        Some(report) => crash_report(&report.text, STDERR_LINES),
        None => solution
            .with_own_name(&crash_report(&String::from_utf8_lossy(&failure.outcome.stderr), STDERR_LINES)),
    };
    let (found_at_case, file) = match origin {
        Origin::Generated { number, .. } => (Some(*number), None),
        Origin::File(path) | Origin::Test(path) | Origin::Guided { file: path, .. } => {
            (None, Some(path.display().to_string()))
        }
    };
    // An interactive problem's answer is for its interactor, and no solution is expected to print it.
    let is_dialogue = failure.dialogue.is_some();
    let expected = failure.expected.as_deref().filter(|_| !is_dialogue);
    let comparison = problem.checker.is_none().then_some(problem.comparison);
    let excerpts = if is_dialogue { None } else { excerpts(expected, &failure.outcome, comparison) };
    Finding {
        problem: problem.name.clone(),
        solver: solution.name.clone(),
        verdict: failure.verdict(),
        cause: failure.kind.cause.clone(),
        seed: origin.seed().map(ToString::to_string),
        found_at_case,
        path: None,
        expected: expected.map(output),
        actual: output(&failure.outcome.stdout),
        excerpts,
        actual_path: None,
        smallest: None,
        name: case_name(input),
        origin: file,
        on_test: matches!(origin, Origin::Test(_)),
        guided_by: if let Origin::Guided { technique, .. } = origin { Some(*technique) } else { None },
        sanitize: failure.build == Build::Sanitized,
        cells: problem.cells(input),
        cells_before,
        unit: problem.unit,
        detail: detail(failure, solution.limits),
        stderr: show::excerpt(&stderr, STDERR_LINES, STDERR_WIDTH),
        notes: judge.hints(origin, input, failure).iter().map(hints::note).collect(),
        diagnosis: Diagnosis::default(),
        answers: answers(&failure.answers, comparison),
        dialogue: failure.dialogue.clone(),
        drawings: problem.inputs.as_ref().map(|inputs| inputs.drawings(input)).unwrap_or_default(),
        failed_runs: failure.flakiness.map(|Flakiness { failed, runs }| [failed, runs]),
        overrides: problem.replaced.clone(),
        replay: None,
        retest: None,
        pending: None,
    }
}

/// The end of what was kept of an output is no difference.
fn excerpts(expected: Option<&[u8]>, outcome: &Outcome, comparison: Option<Comparison>) -> Option<Excerpts> {
    let is_partial = outcome.has_partial_output();
    let mut excerpts = Excerpts::of(expected, &outcome.stdout, if is_partial { None } else { comparison })?;
    excerpts.actual.is_partial = is_partial;
    Some(excerpts)
}

/// Each is shown around its difference from the first answer that is unlike it.
fn answers(all: &[(String, Vec<u8>)], comparison: Option<Comparison>) -> Vec<Answer> {
    let answer = |(name, own): &(String, Vec<u8>)| {
        let mut others = all.iter().map(|(_, other)| &other[..]);
        let unlike = others.find(|other| comparison.is_some_and(|way| !way.accepts(other, own)));
        let excerpt = Excerpts::of(unlike, own, comparison).map(|excerpts| excerpts.actual);
        Answer { solver: name.clone(), answer: output(own), excerpt }
    };
    all.iter().map(answer).collect()
}

/// Enough bytes of a text for this many characters, and for one more to show that it was cut.
fn head(text: &[u8], characters: usize) -> &[u8] {
    &text[..text.len().min((characters + 1) * char::MAX_LEN_UTF8)]
}

fn output(text: &[u8]) -> String {
    let escaped = show::escaped(head(text.trim_ascii_end(), OUTPUT_CHARACTERS));
    show::cut(&escaped.replace("\\x0d\n", "\n"), OUTPUT_CHARACTERS)
}

fn detail(failure: &Failure, limits: Limits) -> Option<String> {
    if let Some(Flakiness { failed, runs }) = failure.flakiness {
        return Some(if failed == runs {
            format!("all {runs} runs on this input failed, but not in the same way")
        } else {
            format!("{failed} of {runs} runs on this input failed")
        });
    }
    if let Some(report) = &failure.report {
        return Some(format!("{}: {}", report.place, report.message));
    }
    let time = show::duration(limits.time);
    Some(match failure.verdict() {
        Verdict::TimeLimit if clock() == Clock::Wall => {
            let flush = if failure.dialogue.is_some() { ", or a flush is missing" } else { "" };
            format!("it exceeded the limit of {time} by the wall clock{flush}")
        }
        Verdict::TimeLimit if failure.outcome.end == End::Over(Limit::Idle) => {
            format!("it slept or was blocked for longer than the limit of {time}")
        }
        Verdict::TimeLimit if failure.outcome.end == End::Over(Limit::Deadlock) => {
            "it and the interactor each waited for the other, so a flush is probably missing".to_owned()
        }
        Verdict::TimeLimit => format!("it exceeded the limit of {time} of CPU time"),
        Verdict::MemoryLimit => format!(
            "the limit is {}, and it was stopped at {}",
            show::bytes(limits.memory_bytes),
            show::bytes(failure.outcome.peak_bytes)
        ),
        Verdict::OutputLimit => format!(
            "the limit is {} of output and {} of standard error",
            show::bytes(limits.output_bytes),
            show::bytes(STDERR_LIMIT_BYTES)
        ),
        _ => match failure.mismatch.as_ref()? {
            Mismatch::Rejected(rejection) => rejection.to_string(),
            Mismatch::Differs(_) if is_obvious(failure) => return None,
            Mismatch::Differs(place) => difference(place),
        },
    })
}

/// Where the outputs are two different short words, the place of the difference adds nothing.
fn is_obvious(failure: &Failure) -> bool {
    let is_short = |output: &[u8]| output.len() < SHORT_OUTPUT_BYTES && words(output).count() <= 1;
    let actual = &failure.outcome.stdout;
    let expected = failure.expected.as_deref().unwrap_or_default();
    is_short(expected) && is_short(actual) && expected.trim_ascii() != actual.trim_ascii()
}

fn difference(difference: &Difference) -> String {
    let Difference { line, word, expected, found, .. } = difference;
    let agreeing = difference.agreeing_bytes();
    let skipped = if agreeing > MOST_AGREEING_BYTES { agreeing - CONTEXT_BYTES } else { 0 };
    let shown = |part: &Option<Vec<u8>>| match part {
        Some(part) => {
            let text = String::from_utf8_lossy(head(&part[skipped..], PART_CHARACTERS));
            format!("{}{:?}", if skipped > 0 { "..." } else { "" }, show::cut(&text, PART_CHARACTERS))
        }
        None => "the end of the output".to_owned(),
    };
    let word = word.map(|word| format!(", word {word}")).unwrap_or_default();
    format!("line {line}{word}: expected {}, found {}", shown(expected), shown(found))
}
