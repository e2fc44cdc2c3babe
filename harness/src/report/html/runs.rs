//! The page of a run: how it ended, its findings, the cases by family and size, and time against size.

use std::collections::HashMap;

use anstream::adapter::strip_str;

use super::markup::{Html, classed, element, fields, table, tag};
use super::player::player;
use super::plot::{Dot, Line, Quantity, plot};
use crate::load;
use crate::model::finding::Finding;
use crate::model::show::{self, counted, number};
use crate::model::summary::{Coverage, Summary};
use crate::report::standing::Standing;
use crate::report::wording::{Offer, offers, subjects};
use crate::report::{Runs, text};

const INPUT_ROWS: usize = 200;
const INPUT_WIDTH: usize = 400;
/// A drawn grid larger than this hides its text until it is asked for.
const OPEN_INPUT_CELLS: u64 = 400;
/// The buckets of a 64-bit count.
const BUCKETS: usize = 64;

pub(crate) fn page(runs: &Runs) -> String {
    let summary = &runs.summary;

    let mut body = vec![top(runs), tag("h2", "Findings"), findings(runs)];
    for subject in &summary.problems {
        let rows: Vec<&Coverage> =
            summary.families.iter().filter(|row| row.problem == subject.problem).collect();
        if rows.iter().any(|row| row.cases > 0) {
            body.extend([
                tag("h2", format!("Cases of {} by family and size", subject.problem)),
                cases(&rows),
            ]);
            body.extend([
                tag("h2", format!("Time against size on {}", subject.problem)),
                times(summary, &rows),
            ]);
        }
    }
    super::page(&subjects(&summary.problems), body)
}

/// How the run ended, and all that a reader must know before the figures.
fn top(runs: &Runs) -> Html {
    let standing = runs.standing();
    let facts = [text::extent(&runs.summary)].into_iter().chain(runs.bounds());
    let facts = facts.chain(text::coverage(&runs.summary));
    let parts = [
        classed("h3", colour(standing), format!("{}; {}", standing.word(), runs.identity())),
        runs.errors.iter().map(|error| classed("pre", "error", format!("error: {error}"))).collect(),
        runs.cautions().into_iter().map(|caution| classed("p", "caution", caution)).collect(),
        facts.map(|fact| classed("p", "quiet", fact)).collect(),
    ];
    classed("section", "standing", parts)
}

pub(super) fn colour(standing: Standing) -> &'static str {
    match standing {
        Standing::Passed => "good",
        Standing::Failed | Standing::Stopped => "bad",
        _ => "caution",
    }
}

/// Each input once for each way to fail, the smallest first.
fn findings(runs: &Runs) -> Html {
    let mut findings: Vec<&Finding> = runs.summary.findings.iter().collect();
    let identity =
        |finding: &Finding| (finding.cells, finding.name.clone(), finding.solver.clone(), finding.kind());
    findings.sort_by_key(|finding| identity(finding));
    findings.dedup_by_key(|finding| identity(finding));
    if findings.is_empty() {
        let standing = runs.standing();
        return tag("section", classed("p", colour(standing), standing.conclusion()));
    }
    findings.into_iter().map(|found| finding(&runs.summary, &runs.inputs, found)).collect()
}

pub(super) fn finding(summary: &Summary, inputs: &HashMap<String, Vec<u8>>, finding: &Finding) -> Html {
    let input = inputs.get(&finding.name);
    let story = input.and_then(|input| load::story_of(finding, input));
    let group = summary.groups.iter().find(|group| group.holds(finding));
    let alike =
        group.filter(|group| group.count > 1).map(|group| counted(group.count, "case") + " failed this way");
    let about: Vec<String> = [text::size_line(finding)].into_iter().chain(alike).collect();

    let output = |text: &str| tag("pre", if text.is_empty() { "(nothing)" } else { text });
    let command = |command: &str| classed("div", "command", tag("code", command));
    let was_stopped = finding.verdict.is_limit() && finding.actual.is_empty();
    let answers = text::answers(finding);
    let results = [
        ("dialogue", finding.dialogue.as_deref().map(output)),
        ("answers", answers.as_deref().map(output)),
        ("expected", finding.expected.as_deref().filter(|_| answers.is_none()).map(output)),
        ("actual", (!was_stopped && answers.is_none()).then(|| output(&finding.actual))),
        ("why", finding.detail.as_deref().map(Html::from)),
        ("stderr", (!finding.stderr.is_empty()).then(|| output(&finding.stderr))),
    ];
    let notes = finding.notes.iter().map(|note| ("note", Some(note.as_str().into())));
    let saved = ("saved", finding.path.as_deref().map(command));
    let commands = offers(finding).into_iter().map(|Offer { label, command: line, remark }| {
        let remark = remark.map(|remark| classed("p", "quiet", remark)).unwrap_or_default();
        (label, Some(Html::from([command(line), remark])))
    });
    let facts = results.into_iter().chain(notes).chain([saved]).chain(commands);

    let excerpt = input.map_or("(the file is missing)".to_owned(), |input| {
        show::excerpt(&String::from_utf8_lossy(input), INPUT_ROWS, INPUT_WIDTH)
    });
    let open: &[_] = if story.is_none() || finding.cells <= OPEN_INPUT_CELLS { &[("open", "")] } else { &[] };
    let parts = [
        classed("h3", "bad", strip_str(&text::headline(finding)).to_string()),
        classed("p", "quiet", about.join("; ")),
        story.as_ref().map(player).unwrap_or_default(),
        element("details", open, [tag("summary", "input"), tag("pre", excerpt)]),
        fields(facts.filter_map(|(label, value)| Some((label, value?)))),
    ];
    classed("section", "finding", parts)
}

fn cases(rows: &[&Coverage]) -> Html {
    let largest = u64::from(rows.iter().map(|row| row.largest).max().unwrap_or(0));
    let count = |row: &Coverage, bucket: usize| row.by_size.get(bucket).copied().unwrap_or(0);
    let buckets: Vec<usize> =
        (0..BUCKETS).filter(|&bucket| rows.iter().any(|row| count(row, bucket) > 0)).collect();
    let most = rows.iter().flat_map(|row| row.by_size.iter()).copied().max().unwrap_or(0).max(1);
    let cell = |cases: u64| {
        let heat = format!("--heat:{:.2}", (cases as f64).ln_1p() / (most as f64).ln_1p());
        element(
            "td",
            &[("class", "heat"), ("style", &heat)],
            if cases > 0 { number(cases) } else { String::new() },
        )
    };
    let row = |row: &&Coverage| {
        let cells = buckets.iter().map(|&bucket| cell(count(row, bucket))).collect();
        Html::from([tag("th", row.family.as_str()), tag("td", number(row.cases)), cells])
    };
    let bounds = buckets.iter().map(|bucket| format!("≤ {}", number((1 << bucket).min(largest))));
    tag("section", table([String::new(), "all".to_owned()].into_iter().chain(bounds), rows.iter().map(row)))
}

fn times(summary: &Summary, rows: &[&Coverage]) -> Html {
    let line = |row: &&Coverage| {
        let ran = row.slowest_by_cells.iter().take(BUCKETS).enumerate().filter(|&(_, &micros)| micros > 0);
        let dot = |(bucket, &micros): (usize, &u64)| Dot {
            x: (1_u64 << bucket) as f64,
            y: micros as f64 / 1e6,
            failed: false,
        };
        Line { name: row.family.clone(), dots: ran.map(dot).collect() }
    };
    let problem = &rows[0].problem;
    let unit = format!("{}s", load::unit_of(problem).noun());
    let slowest = summary.slowest.iter().filter(|slow| slow.problem == *problem);
    let slowest: Vec<String> =
        slowest.map(|slow| format!("{} ({})", slow.seed, show::seconds(slow.seconds))).collect();
    let remark = "Each dot is a family's slowest case up to that size and above half of it. Cases ran side by \
                  side and mostly without start-up; banrye profile measures them alone.";
    let parts = [
        plot(&rows.iter().map(line).collect::<Vec<Line>>(), &unit, Quantity::Seconds, None),
        classed("p", "quiet", remark),
        fields((!slowest.is_empty()).then(|| ("slowest", slowest.join(", ").into()))),
    ];
    tag("section", parts)
}
