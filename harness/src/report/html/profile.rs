//! The page of a profile: the growth, then a plot and a table for each kind of ladder.

use super::markup::{Html, classed, element, fields, table, tag};
use super::plot::{Dot, Line, Quantity, plot};
use crate::model::limits::{Cost, MB};
use crate::model::show::{self, number};
use crate::profile::{Ladder, Profile, Rung};
use crate::report::profile::{advice, cost, ending, growth, saved, status, trend_words, worst};

pub(crate) fn page(profile: &Profile) -> String {
    let mut facts: Vec<(&str, Html)> =
        profile.trends.iter().map(|trend| (trend.axis.name(), tag("strong", trend_words(trend)))).collect();
    facts.extend([("limits", cost(profile.limits).into()), ("start-up", cost(profile.start_up).into())]);
    if let Some(found) = &profile.worst {
        facts.extend([("worst", worst(found).into()), ("saved", tag("code", saved(found)))]);
    }
    facts.extend(
        profile.trends.iter().find_map(|trend| advice(trend.growth)).map(|note| ("note", note.into())),
    );
    if let Some(error) = profile.stopped.as_ref().filter(|error| !error.is_interrupt()) {
        facts.push(("error", tag("pre", error.to_string())));
    }
    let class = if profile.failed() { "bad" } else { "" };
    let mut body = vec![tag("section", [classed("h3", class, status(profile).1), fields(facts)])];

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

fn times(profile: &Profile, ladders: &[&Ladder]) -> Html {
    let beyond = |cost: Cost| (cost.cpu_seconds - profile.start_up.cpu_seconds).max(0.0);
    let mut steps: Vec<u32> = ladders.iter().flat_map(|ladder| &ladder.rungs).map(|rung| rung.step).collect();
    steps.sort_unstable();
    steps.dedup();
    let row = |ladder: &&Ladder| {
        let cell = |&step: &u32| match ladder.rungs.iter().find(|rung| rung.step == step) {
            Some(rung) => element(
                "td",
                &[("class", if rung.failure.is_some() { "bad" } else { "" }), ("title", &cost(rung.cost))],
                number((beyond(rung.cost) * 1000.0).round() as u64),
            ),
            None => tag("td", ""),
        };
        let peak = ladder.rungs.iter().map(|rung| rung.cost.peak_bytes).max().map(show::bytes);
        let words: Vec<String> = ending(ladder).into_iter().chain(growth(ladder)).collect();
        Html::from([
            element("th", &[("title", &ladder.about)], ladder.name.as_str()),
            classed("td", "words", words.join("; ")),
            tag("td", peak.unwrap_or_default()),
            steps.iter().map(cell).collect(),
        ])
    };
    let heads = [String::new(), String::new(), "memory".to_owned()];
    let heads = heads.into_iter().chain(steps.iter().map(|&step| number(step.into())));
    let noise = profile.noise_seconds;
    let remark = format!(
        "Milliseconds by {}. Times below {} are noise, and are plotted at that height.",
        ladders[0].axis,
        show::seconds(noise)
    );
    let chart = chart(profile, ladders, Quantity::Seconds, |cost| beyond(cost).max(noise));
    tag("section", [chart, table(heads, ladders.iter().map(row)), classed("p", "quiet", remark)])
}
