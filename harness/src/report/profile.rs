//! A profile as text for a terminal.

use anstyle::Style;

use super::text::{field, safe};
use super::{BAD, CAUTION, GOOD, LABEL};
use crate::model::limits::Cost;
use crate::model::show::{self, counted, number};
use crate::problem::Axis;
use crate::profile::{Growth, Ladder, Profile, Saving, Trend, Worst};

/// The steps of a ladder that fit a terminal.
const COLUMNS: usize = 6;
/// So many of the largest are shown however few ladders have reached them. Two show how the time grows at the top.
const LARGEST_COLUMNS: usize = 2;

pub(super) fn cost(cost: Cost) -> String {
    format!("{}, {}", show::seconds(cost.cpu_seconds), show::bytes(cost.peak_bytes))
}

/// Why a ladder ends below its top.
pub(super) fn ending(ladder: &Ladder) -> Option<String> {
    let at = |step: u32| format!("at {}", number(step.into()));
    match (ladder.failure().zip(ladder.rungs.last()), ladder.unreached.first(), ladder.given_up_at) {
        (Some((failure, top)), ..) => Some(format!("{failure} {}", at(top.step))),
        (_, Some(&step), Some(seconds)) => Some(format!("over {} {}", show::seconds(seconds), at(step))),
        (_, Some(&step), None) => Some(format!("not run {}", at(step))),
        _ => None,
    }
}

pub(super) fn worst(worst: &Worst) -> String {
    let Worst { ladder, axis, rung, .. } = worst;
    let failure = rung.failure.as_ref().map(|failure| format!("{failure} after ")).unwrap_or_default();
    let seed = rung.seed.as_ref().map(|seed| format!(" (seed {seed})")).unwrap_or_default();
    let place = if ladder == axis.name() { format!("{axis} =") } else { format!("{ladder} at {axis}") };
    format!("{place} {}{seed}: {failure}{}", number(rung.step.into()), cost(rung.cost))
}

pub(super) fn saved(worst: &Worst) -> String {
    match &worst.saving {
        Saving::Saved(path) => path.display().to_string(),
        unsaved => format!("no: {}", why_unsaved(unsaved).unwrap_or_default()),
    }
}

pub(super) fn why_unsaved(saving: &Saving) -> Option<&'static str> {
    match saving {
        Saving::Saved(_) => None,
        Saving::CutShort => Some("the profile was cut short"),
    }
}

/// `unit` is what the work counts.
fn growth_words(growth: Growth, axis: Axis, unit: &str) -> String {
    match growth {
        Growth::Flat => "too quick to measure".to_owned(),
        Growth::Linear { exponent: ..0.75 } => format!("at most linear in {unit}"),
        Growth::Linear { .. } => format!("about linear in {unit}"),
        Growth::Power { exponent } => format!("about {unit}^{}", (exponent * 2.0).round() / 2.0),
        Growth::Explosive if axis == Axis::Size => "faster than any power of the size".to_owned(),
        Growth::Explosive => format!("blows up with {axis}"),
        Growth::Sudden => "a sudden jump to the limit".to_owned(),
        Growth::Uneven => "uneven".to_owned(),
        Growth::Unknown => "too few points".to_owned(),
    }
}

pub(super) fn trend_words(trend: &Trend) -> String {
    let words = |growth: Growth| growth_words(growth, trend.axis, &trend.unit);
    match &trend.jumps_on {
        Some(family) => format!("{}, but {} on {family}", words(trend.growth), words(Growth::Sudden)),
        None => words(trend.growth),
    }
}

/// What a growth most often means.
pub(super) fn advice(growth: Growth) -> Option<&'static str> {
    match growth {
        Growth::Explosive => Some(
            "Tuning will not mend this. Look for a state that is queued twice, or orders tried for one choice.",
        ),
        Growth::Sudden => Some("Look for an endless loop; `banrye shrink` makes the saved input smaller."),
        _ => None,
    }
}

/// Of the steps that so many ladders have run: the largest and those that most ladders share, thinned towards the
/// bottom, where little happens.
fn columns(mut steps: Vec<u32>, ladders: usize) -> Vec<u32> {
    steps.sort_unstable();
    let alike: Vec<&[u32]> = steps.chunk_by(u32::eq).collect();
    let is_shown = |&(place, same): &(usize, &&[u32])| {
        same.len() > ladders / 8 || place + LARGEST_COLUMNS >= alike.len()
    };
    let mut steps: Vec<u32> = alike.iter().enumerate().filter(is_shown).map(|(_, same)| same[0]).collect();
    let mut place = 0;
    while steps.len() > COLUMNS {
        steps.remove(place);
        place = if place + 4 < steps.len() { place + 1 } else { 0 };
    }
    steps
}

fn table(title: &str, ladders: &[&Ladder], start_up: f64) -> String {
    let ran = ladders.iter().flat_map(|ladder| &ladder.rungs).map(|rung| rung.step);
    let steps = columns(ran.collect(), ladders.len());
    let width = ladders.iter().map(|ladder| ladder.name.chars().count()).max().unwrap_or(0).max(9);
    let line = |name: &str, cells: Vec<String>, end: &str| {
        let cells: String = cells.iter().map(|cell| format!("{cell:>9}")).collect();
        format!("  {:width$}{cells}  {end}", safe(name)).trim_end().to_owned() + "\n"
    };
    let heads = steps.iter().map(|&step| number(step.into())).chain(["memory".to_owned()]);
    let mut text =
        format!("\n{LABEL}{title}{LABEL:#}\n") + &line(ladders[0].axis.name(), heads.collect(), "");
    for ladder in ladders {
        let time = |&step: &u32| match ladder.rungs.iter().find(|rung| rung.step == step) {
            Some(rung) if rung.failure.is_some() => "failed".to_owned(),
            Some(rung) => format!("{:.0} ms", (rung.cost.cpu_seconds - start_up).max(0.0) * 1000.0),
            None => "-".to_owned(),
        };
        let peak = ladder.rungs.iter().map(|rung| rung.cost.peak_bytes).max();
        let cells = steps.iter().map(time).chain([peak.map_or("-".to_owned(), show::bytes)]);
        let style = if ladder.failure().is_some() { BAD } else { CAUTION };
        let ending = ending(ladder).map(|ending| format!("{style}{ending}{style:#}"));
        let end: Vec<String> = ending.into_iter().chain(growth(ladder)).collect();
        text += &line(&ladder.name, cells.collect(), &end.join("; "));
    }
    text
}

/// Where a ladder ended early, that already says why it has too few points.
pub(super) fn growth(ladder: &Ladder) -> Option<String> {
    let is_open = ladder.growth == Growth::Unknown && ending(ladder).is_some();
    (!is_open).then(|| growth_words(ladder.growth, ladder.axis, &ladder.unit))
}

pub(crate) fn text(profile: &Profile) -> String {
    let (style, status) = status(profile);
    let subject = safe(&format!("{} on {}", profile.solver, profile.problem));
    let headline =
        format!("{style}{status}{style:#}: {subject}, profiled in {}\n", show::duration(profile.elapsed));
    if profile.worst.is_none() {
        return headline;
    }
    let start_up = profile.start_up.cpu_seconds;
    let (families, built): (Vec<&Ladder>, Vec<&Ladder>) =
        profile.ladders.iter().partition(|ladder| ladder.is_family());
    let held = profile.held.map(|held| format!(", with {held}")).unwrap_or_default();
    let mut text = table(&format!("CPU time beyond start-up, by family{held}"), &families, start_up);
    for ladder in built {
        text += &table(&format!("On {}", ladder.about), &[ladder], start_up);
    }
    text += &format!("\n{headline}");
    text += &(field("limits", &cost(profile.limits)) + &field("start-up", &cost(profile.start_up)));
    text.extend(profile.trends.iter().map(|trend| field(trend.axis.name(), &trend_words(trend))));
    if let Some(found) = &profile.worst {
        text += &(field("worst", &safe(&worst(found))) + &field("saved", &safe(&saved(found))));
    }
    text.extend(profile.trends.iter().find_map(|trend| advice(trend.growth)).map(|note| field("note", note)));
    text.extend(why_unfinished(profile).map(|why| field("note", &why)));
    text
}

pub(super) fn status(profile: &Profile) -> (Style, &'static str) {
    match &profile.stopped {
        Some(error) if error.is_interrupt() => (CAUTION, "interrupted"),
        Some(_) => (CAUTION, "stopped"),
        None if profile.failed() => (BAD, "failed"),
        None if why_unfinished(profile).is_some() => (CAUTION, "unfinished"),
        None => (GOOD, "within the limits"),
    }
}

/// Missing if every ladder came to its top or to a failure, or if something other than the time ended the profile.
pub(super) fn why_unfinished(profile: &Profile) -> Option<String> {
    let unfinished = profile.ladders.iter().filter(|ladder| !ladder.unreached.is_empty()).count();
    if unfinished == 0 || profile.stopped.is_some() {
        return None;
    }
    let all = counted(profile.ladders.len() as u64, "ladder");
    let mend =
        if profile.ladders.len() > 1 { "Raise --for, or name one with --family" } else { "Raise --for" };
    Some(format!(
        "Time ran out below the top of {unfinished} of {all} (series of ever larger inputs), so larger inputs may \
         exceed a limit. {mend}."
    ))
}

#[cfg(test)]
mod tests {
    use super::columns;

    #[test]
    fn the_largest_steps_are_shown_even_if_one_ladder_in_many_has_run_them() {
        let shared = (1..=9).flat_map(|step| [step; 16]);
        let shown = columns(shared.chain([50, 1000]).collect(), 16);
        assert_eq!((shown.len(), &shown[3..]), (6, &[9, 50, 1000][..]));
    }
}
