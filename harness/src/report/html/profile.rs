//! The page of a profile: the growth, then a plot and a table for each kind of ladder.

use std::collections::BTreeSet;

use super::finding::copyable;
use super::markup::{Html, classed, element, fields, table, tag};
use super::plot::{Dot, Line, Quantity, plot};
use crate::model::limits::{Cost, MB};
use crate::model::show::{self, number};
use crate::profile::{Ladder, Profile, Rung, Saving};
use crate::report::profile::{
    advice, cost, ending, growth, saved, status, trend_words, why_unfinished, worst,
};

pub(crate) fn page(profile: &Profile) -> String {
    let mut facts: Vec<(&str, Html)> =
        profile.trends.iter().map(|trend| (trend.axis.name(), tag("strong", trend_words(trend)))).collect();
    facts.extend([("limits", cost(profile.limits).into()), ("start-up", cost(profile.start_up).into())]);
    if let Some(found) = &profile.worst {
        let is_saved = matches!(found.saving, Saving::Saved(_));
        let file = if is_saved { copyable(&saved(found)) } else { saved(found).into() };
        facts.extend([("worst", worst(found).into()), ("saved", file)]);
    }
    facts.extend(
        profile.trends.iter().find_map(|trend| advice(trend.growth)).map(|note| ("note", note.into())),
    );
    if let Some(error) = profile.stopped.as_ref().filter(|error| !error.is_interrupt()) {
        facts.push(("error", tag("pre", error.to_string())));
    }
    let unfinished = why_unfinished(profile);
    let class = match unfinished {
        _ if profile.failed() => "bad",
        None if profile.stopped.is_none() => "good",
        _ => "caution",
    };
    let unfinished = unfinished.map(|why| classed("p", "caution", why)).unwrap_or_default();
    let mut body = vec![classed(
        "section",
        "standing",
        [classed("h3", class, status(profile).1), unfinished, fields(facts)],
    )];

    let (families, built): (Vec<&Ladder>, Vec<&Ladder>) =
        profile.ladders.iter().partition(|ladder| ladder.is_family());
    let held = profile.held.map(|held| format!(", with {held}")).unwrap_or_default();
    body.extend([tag("h2", format!("CPU time beyond start-up, by family{held}")), times(profile, &families)]);
    let megabytes = |cost: Cost| (cost.peak_bytes as f64 / MB as f64).max(0.1);
    let memory = chart(profile, &families, Quantity::Megabytes, megabytes);
    body.extend([tag("h2", "Peak memory, by family"), tag("section", memory)]);
    for ladder in built {
        body.extend([tag("h2", format!("On {}", ladder.about)), times(profile, &[ladder])]);
    }
    super::page(&format!("Profile of {} on {}", profile.solver, profile.problem), body)
}

fn chart(profile: &Profile, ladders: &[&Ladder], quantity: Quantity, y: impl Fn(Cost) -> f64) -> Html {
    let dot =
        |rung: &Rung| Dot { x: rung.work.max(1) as f64, y: y(rung.cost), failed: rung.failure.is_some() };
    let line =
        |ladder: &&Ladder| Line { name: ladder.name.clone(), dots: ladder.rungs.iter().map(dot).collect() };
    let limit = match quantity {
        Quantity::Seconds => profile.limits.cpu_seconds,
        Quantity::Megabytes => y(profile.limits),
    };
    plot(&ladders.iter().map(line).collect::<Vec<Line>>(), &ladders[0].unit, quantity, Some(limit))
}

fn beyond_start_up(profile: &Profile, seconds: f64) -> f64 {
    (seconds - profile.start_up.cpu_seconds).max(0.0)
}

/// The step at which a run was given up short of the limit, and its CPU seconds by then.
fn given_up(ladder: &Ladder) -> Option<(u32, f64)> {
    ladder.unreached.first().copied().zip(ladder.given_up_at)
}

/// The most CPU seconds that a ladder is known to take. Nothing is worse than a failure.
fn badness(ladder: &Ladder) -> f64 {
    let times = ladder.rungs.iter().map(|rung| rung.cost.cpu_seconds).chain(ladder.given_up_at);
    if ladder.failure().is_some() { f64::INFINITY } else { times.fold(0.0, f64::max) }
}

fn cell(profile: &Profile, ladder: &Ladder, step: u32) -> Html {
    let milliseconds = |seconds: f64| number((beyond_start_up(profile, seconds) * 1000.0).round() as u64);
    match (ladder.rungs.iter().find(|rung| rung.step == step), given_up(ladder)) {
        (Some(Rung { failure: Some(_), cost: used, .. }), _) => {
            element("td", &[("class", "bad"), ("title", &cost(*used))], "failed")
        }
        (Some(rung), _) => element("td", &[("title", &cost(rung.cost))], milliseconds(rung.cost.cpu_seconds)),
        (None, Some((at, seconds))) if at == step => {
            classed("td", "caution", format!("> {}", milliseconds(seconds)))
        }
        (None, _) => classed("td", "quiet", "-"),
    }
}

fn times(profile: &Profile, ladders: &[&Ladder]) -> Html {
    let ran = ladders.iter().flat_map(|ladder| &ladder.rungs).map(|rung| rung.step);
    let tried = ladders.iter().filter_map(|ladder| given_up(ladder)).map(|(step, _)| step);
    // The largest first, so that what is scrolled out of view matters least.
    let steps: Vec<u32> = ran.chain(tried).collect::<BTreeSet<u32>>().into_iter().rev().collect();
    let row = |ladder: &&Ladder| {
        let peak = ladder.rungs.iter().map(|rung| rung.cost.peak_bytes).max().map(show::bytes);
        let words: Vec<String> = ending(ladder).into_iter().chain(growth(ladder)).chain(peak).collect();
        let name = [tag("b", ladder.name.as_str()), " ".into(), tag("small", words.join("; "))];
        let cells = steps.iter().map(|&step| cell(profile, ladder, step));
        Html::from([element("th", &[("class", "ladder"), ("title", &ladder.about)], name), cells.collect()])
    };
    let mut worst_first = ladders.to_vec();
    worst_first.sort_by(|a, b| badness(b).total_cmp(&badness(a)));
    let axis = ladders[0].axis;
    let heads = [axis.to_string()].into_iter().chain(steps.iter().map(|&step| number(step.into())));
    let noise = profile.noise_seconds;
    let mut remark = format!(
        "Milliseconds by {axis}, the largest first; \"-\" was not run. Times below {} are noise, and are plotted at \
         that height.",
        show::seconds(noise)
    );
    if ladders.iter().any(|ladder| given_up(ladder).is_some()) {
        remark += " A run with \">\" was given up short of the limit, to leave time for others.";
    }
    let height = |cost: Cost| beyond_start_up(profile, cost.cpu_seconds).max(noise);
    let chart = chart(profile, ladders, Quantity::Seconds, height);
    tag(
        "section",
        [chart, classed("p", "quiet", remark), table("Milliseconds", heads, worst_first.iter().map(row))],
    )
}
