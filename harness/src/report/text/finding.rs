//! One finding: its input, both outputs, and the commands that replay it.

use super::diagnosis::diagnosis;
use super::excerpt::excerpt;
use super::{field, indented, safe};
use crate::model::excerpt::{Excerpt, ROWS, WIDTH};
use crate::model::finding::{Answer, Finding, Smallest};
use crate::model::show::{self, number};
use crate::model::verdict::Verdict;
use crate::report::wording::{Offer, replay_offers};
use crate::report::{BAD, story};

const INPUT_ROWS: usize = 24;

pub(in crate::report) fn headline(finding: &Finding) -> String {
    let source = match (&finding.seed, finding.found_at_case, &finding.origin) {
        (Some(seed), Some(case), _) if finding.smallest.is_some() => {
            format!("at case {}, seed {seed}", number(case))
        }
        (Some(seed), ..) => format!("on seed {seed}"),
        (None, _, Some(file)) if finding.guided_by.is_some() => format!("on a guided case, kept in {file}"),
        (None, _, origin) => format!("on {}", origin.as_deref().unwrap_or("an input")),
    };
    let claim = match finding.verdict {
        Verdict::Disagreement => format!("the accepted solutions of {} differ {source}", finding.problem),
        _ => format!("{} fails {} {source}", finding.solver, finding.problem),
    };
    format!("{BAD}{}{BAD:#}: {}", finding.kind(), safe(&claim))
}

/// How large the input is, and how far it was shrunk.
pub(in crate::report) fn size_line(finding: &Finding) -> String {
    let shrunk = if finding.cells < finding.cells_before {
        format!(", shrunk from {}", number(finding.cells_before))
    } else {
        String::new()
    };
    let how_small = match finding.smallest {
        _ if finding.pending.is_some() => "; shrinking is not finished",
        Some(Smallest::Proven) => "; no smaller input fails this way",
        Some(Smallest::Local) => "; no shrinking step helps",
        Some(Smallest::Budget) => "; shrinking was cut short",
        None => "",
    };
    format!("{}{shrunk}{how_small}", show::size(finding.size()))
}

pub(in crate::report) fn finding_line(finding: &Finding) -> String {
    format!("{} -> {}\n", headline(finding), safe(finding.path.as_deref().unwrap_or("not saved")))
}

/// For a disagreement, in which no answer is the expected one: each solution with its own.
fn answers(finding: &Finding) -> Option<String> {
    let line = |Answer { solver, answer, excerpt: part }: &Answer| match part.as_ref().map(excerpt) {
        Some((heading, rows)) => format!("{solver}: {heading}\n{}", indented(&rows)),
        None if answer.lines().count() <= 1 => format!("{solver}: {}\n", show::cut(answer, WIDTH)),
        None => format!("{solver}:\n{}", indented(&show::excerpt(answer, ROWS, WIDTH))),
    };
    (!finding.answers.is_empty()).then(|| finding.answers.iter().map(line).collect())
}

fn output(label: &str, text: &str, part: Option<&Excerpt>) -> String {
    match part.map(excerpt) {
        Some((heading, rows)) => field(label, &heading) + &indented(&rows),
        None if text.is_empty() => field(label, "(nothing)"),
        None => field(label, &show::excerpt(text, ROWS, WIDTH)),
    }
}

/// What the solution said, and what it should have said.
fn outputs(finding: &Finding) -> String {
    let mut text = String::new();
    text.extend(finding.dialogue.as_deref().map(|dialogue| field("dialogue", &safe(dialogue))));
    if let Some(answers) = answers(finding) {
        return text + &field("answers", &safe(&answers));
    }
    let excerpts = finding.excerpts.as_ref();
    if let Some(expected) = &finding.expected {
        text += &output("expected", expected, excerpts.and_then(|excerpts| excerpts.expected.as_ref()));
    }
    let was_stopped = finding.verdict.is_limit() && finding.actual.is_empty();
    if !was_stopped && finding.dialogue.is_none() {
        text += &output("actual", &finding.actual, excerpts.map(|excerpts| &excerpts.actual));
    }
    text
}

fn input_rows(input: &[u8]) -> String {
    indented(&show::excerpt(&String::from_utf8_lossy(input), INPUT_ROWS, WIDTH))
}

/// A failure that is still being shrunk.
pub(in crate::report) fn preview(finding: &Finding, input: &[u8]) -> String {
    let size = format!("{}, before shrinking", show::size(finding.size()));
    let mut text = field("input", &size) + &input_rows(input) + &outputs(finding);
    text.extend(finding.detail.as_deref().map(|detail| field("why", &safe(detail))));
    text.extend(finding.replay.as_deref().map(|command| field("replay", &safe(command))));
    text
}

pub(crate) fn finding(finding: &Finding, input: &[u8]) -> String {
    undiagnosed(finding, input) + &diagnosis(finding)
}

/// All that is known as soon as the input is shrunk.
pub(in crate::report) fn undiagnosed(finding: &Finding, input: &[u8]) -> String {
    let mut text = headline(finding) + "\n" + &field("input", &size_line(finding));
    text += &(input_rows(input) + &outputs(finding));
    let fields = [
        ("why", finding.detail.as_deref().map(safe)),
        ("stderr", Some(safe(&finding.stderr)).filter(|stderr| !stderr.is_empty())),
    ];
    let notes = finding.notes.iter().map(|note| ("note", Some(safe(note))));
    let saved = ("saved", finding.path.as_deref().map(safe));
    let whole_output = ("output", finding.actual_path.as_deref().map(safe));
    for (label, value) in fields.into_iter().chain(notes).chain([saved, whole_output]) {
        text.extend(value.map(|value| field(label, &value)));
    }
    for Offer { label, command, remark } in replay_offers(finding) {
        text += &field(label, &safe(command));
        text.extend(remark.map(|remark| field("", &format!("({remark})"))));
    }
    if let Some((headline, frames)) = story::brief(finding, input) {
        text += &(field("explain", &headline) + &indented(&frames));
    }
    text
}
