//! One finding on a page: its input and pictures of it, both outputs, the causes, and commands to copy.

use anstream::adapter::strip_str;

use super::drawing::drawings;
use super::input::Inputs;
use super::markup::{Html, classed, element, fields, preformatted, tag};
use super::player::player;
use crate::load;
use crate::model::excerpt::{Excerpt, Row};
use crate::model::finding::{Answer, Finding};
use crate::model::show::number;
use crate::report::text;
use crate::report::wording::{Offer, offers};

/// A drawn grid larger than this hides its text until it is asked for.
const OPEN_INPUT_CELLS: u64 = 400;

/// `id` is what links to it name.
pub(super) fn finding(finding: &Finding, id: &str, inputs: &mut Inputs) -> Html {
    let story = inputs.of(finding).and_then(|input| load::story_of(finding, input));
    let parts = [
        classed("h3", "bad", strip_str(&text::headline(finding)).to_string()),
        classed("p", "quiet", text::size_line(finding)),
        story.as_ref().map(player).unwrap_or_default(),
        drawings(&finding.drawings, finding.diagnosis.test),
        inputs.shown(finding, story.is_none() || finding.cells <= OPEN_INPUT_CELLS),
        outputs(finding),
        fields(causes(finding).into_iter().chain(commands(finding))),
    ];
    element("section", &[("class", "finding"), ("id", id), ("tabindex", "-1")], parts)
}

/// What the solution said, beside what it should have said.
fn outputs(finding: &Finding) -> Html {
    let mut outputs: Vec<Html> = Vec::new();
    outputs.extend(finding.dialogue.as_deref().map(|dialogue| output("dialogue", dialogue, None)));
    let own = |Answer { solver, answer, excerpt }: &Answer| output(solver, answer, excerpt.as_ref());
    outputs.extend(finding.answers.iter().map(own));
    if finding.answers.is_empty() {
        let excerpts = finding.excerpts.as_ref();
        if let Some(expected) = &finding.expected {
            outputs.push(output("expected", expected, excerpts.and_then(|both| both.expected.as_ref())));
        }
        let was_stopped = finding.verdict.is_limit() && finding.actual.is_empty();
        if !was_stopped && finding.dialogue.is_none() {
            outputs.push(output("actual", &finding.actual, excerpts.map(|both| &both.actual)));
        }
    }
    classed("div", "outputs", outputs.into_iter().collect::<Html>())
}

fn output(label: &str, text: &str, excerpt: Option<&Excerpt>) -> Html {
    let (caption, lines) = match excerpt.filter(|excerpt| excerpt.lines > 0) {
        Some(excerpt) => (format!("{label}: {}", extent(excerpt)), rows(excerpt)),
        None if text.is_empty() => (label.to_owned(), "(nothing)".into()),
        None => (label.to_owned(), text.into()),
    };
    tag("figure", [classed("figcaption", "quiet", caption), preformatted(lines)])
}

/// `lines 97 to 104 of 184`.
fn extent(excerpt: &Excerpt) -> String {
    let last = excerpt.numbered().last().map_or(excerpt.first_line, |row| row.number);
    if excerpt.first_line == 1 && last == excerpt.lines {
        return excerpt.length();
    }
    let bound = if excerpt.is_partial { "at least " } else { "" };
    format!("lines {} to {} of {bound}{}", number(excerpt.first_line), number(last), number(excerpt.lines))
}

fn rows(excerpt: &Excerpt) -> Html {
    let width = excerpt.numbered().last().map_or(0, |row| row.number.to_string().len());
    let row = |Row { number, before, marked, after }: Row| {
        let mark = marked.map(|marked| tag("mark", marked)).unwrap_or_default();
        let class = if marked.is_some() { "row differs" } else { "row" };
        // The number is not in the text, so that it is not copied with it.
        let attributes = [("class", class), ("data-line", &format!("{number:width$}"))];
        element("span", &attributes, tag("span", [before.into(), mark, after.into()]))
    };
    excerpt.numbered().map(row).collect()
}

fn causes(finding: &Finding) -> Vec<(&'static str, Html)> {
    let mut causes: Vec<(&str, Html)> = Vec::new();
    causes.extend(finding.detail.as_deref().map(|detail| ("why", detail.into())));
    causes.extend(text::causes(finding).into_iter().map(|(label, cause)| (label, quoting(&cause))));
    if !finding.stderr.is_empty() {
        causes.push(("stderr", tag("pre", finding.stderr.as_str())));
    }
    causes.extend(finding.notes.iter().map(|note| ("note", note.as_str().into())));
    causes
}

/// A sentence, and below it the lines that it is about.
fn quoting(cause: &str) -> Html {
    match cause.split_once('\n') {
        Some((sentence, lines)) => Html::from([sentence.into(), tag("pre", lines)]),
        None => cause.into(),
    }
}

fn commands(finding: &Finding) -> Vec<(&'static str, Html)> {
    let files = [("saved", &finding.path), ("output", &finding.actual_path)];
    let files = files.into_iter().filter_map(|(label, path)| Some((label, copyable(path.as_ref()?))));
    let commands = offers(finding).into_iter().map(|Offer { label, command, remark }| {
        let remark = remark.map(|remark| classed("p", "quiet", remark)).unwrap_or_default();
        (label, Html::from([copyable(command), remark]))
    });
    files.chain(commands).collect()
}

/// The page's script gives it a button.
pub(super) fn copyable(line: &str) -> Html {
    classed("div", "command", tag("code", line))
}
