//! The page of a run: how it ended, its findings by group, the cases by family and size, and time against size.

use super::groups;
use super::input::Inputs;
use super::markup::{Html, classed, element, fields, table, tag};
use super::plot::{Dot, Line, Quantity, plot};
use crate::load;
use crate::model::show::{self, number};
use crate::model::summary::{Coverage, Summary};
use crate::report::standing::Standing;
use crate::report::wording::subjects;
use crate::report::{Runs, text};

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
        }
        if rows.iter().flat_map(|row| row.slowest_by_cells.iter()).any(|&micros| micros > 0) {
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

fn findings(runs: &Runs) -> Html {
    let listed = groups::listed(&runs.summary);
    if listed.is_empty() {
        let standing = runs.standing();
        return tag("section", classed("p", colour(standing), standing.conclusion()));
    }
    Html::from([
        groups::overview(&runs.summary, &listed),
        groups::findings(&listed, &mut Inputs::new(&runs.inputs)),
    ])
}

fn cases(families: &[&Coverage]) -> Html {
    let (rows, idle): (Vec<&Coverage>, Vec<&Coverage>) = families.iter().partition(|row| row.cases > 0);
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
    let heads = ["family", "all"].map(str::to_owned).into_iter().chain(bounds);
    let idle: Vec<&str> = idle.iter().map(|row| row.family.as_str()).collect();
    let remark =
        (!idle.is_empty()).then(|| classed("p", "quiet", format!("No case ran of {}.", idle.join(", "))));
    tag(
        "section",
        [table("Cases by family and size", heads, rows.iter().map(row)), remark.unwrap_or_default()],
    )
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
    let slowest: Vec<Html> =
        slowest.map(|slow| tag("div", format!("{} ({})", slow.seed, show::seconds(slow.seconds)))).collect();
    let remark = "Each dot is a family's slowest case up to that size and above half of it. Cases ran side by \
                  side, the small ones without start-up; banrye profile measures them alone.";
    let parts = [
        plot(&rows.iter().map(line).collect::<Vec<Line>>(), &unit, Quantity::Seconds, None),
        classed("p", "quiet", remark),
        fields((!slowest.is_empty()).then(|| ("slowest", slowest.into_iter().collect()))),
    ];
    tag("section", parts)
}
