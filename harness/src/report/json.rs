//! What `--json` prints. The field names are a contract.

use serde::Serialize;
use serde_json::{Value, json};

use super::Runs;
use super::profile::{trend_words, why_unsaved};
use crate::model::error::AnyError;
use crate::model::summary::Summary;
use crate::profile::{Ladder, Profile, Rung, Saving, Trend, Worst};

const PROFILE_FORMAT: u32 = 1;

/// The summary with how the command ended, or with what is missing from a report.
#[derive(Serialize)]
struct Run<'a> {
    #[serde(flatten)]
    summary: &'a Summary,
    #[serde(flatten)]
    ending: Ending,
    #[serde(skip_serializing_if = "Option::is_none")]
    missing_shards: Option<&'a [u64]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    unfinished_shards: Option<&'a [u64]>,
}

#[derive(Serialize)]
struct Ending {
    interrupted: bool,
    error: Option<String>,
}

impl Ending {
    fn of(stopped: Option<&AnyError>) -> Self {
        match stopped {
            Some(error) if error.is_interrupt() => Self { interrupted: true, error: None },
            other => Self { interrupted: false, error: other.map(AnyError::to_string) },
        }
    }
}

/// The fields of two objects in one.
#[derive(Serialize)]
struct Joined<A, B> {
    #[serde(flatten)]
    first: A,
    #[serde(flatten)]
    second: B,
}

fn line(value: &impl Serialize) -> String {
    // Only a map with keys that are not strings could fail, and there is none.
    serde_json::to_string(value).unwrap_or_default() + "\n"
}

pub(crate) fn summary(summary: &Summary, stopped: Option<&AnyError>) -> String {
    line(&Run { summary, ending: Ending::of(stopped), missing_shards: None, unfinished_shards: None })
}

pub(crate) fn runs(runs: &Runs) -> String {
    line(&Run {
        summary: &runs.summary,
        ending: Ending {
            interrupted: false,
            error: (!runs.errors.is_empty()).then(|| runs.errors.join("\n")),
        },
        missing_shards: Some(&runs.missing),
        unfinished_shards: Some(&runs.unfinished),
    })
}

pub(crate) fn profile(profile: &Profile) -> String {
    let measured = json!({
        "format": PROFILE_FORMAT,
        "problem": profile.problem,
        "solver": profile.solver,
        "seconds": profile.elapsed.as_secs_f64(),
        "limits": profile.limits,
        "start_up": profile.start_up,
        "noise_seconds": profile.noise_seconds,
        "held": profile.held,
        "growth": profile.trends.iter().map(trend).collect::<Value>(),
        "ladders": profile.ladders.iter().map(ladder).collect::<Value>(),
        "worst": profile.worst.as_ref().map(worst),
    });
    line(&Joined { first: measured, second: Ending::of(profile.stopped.as_ref()) })
}

fn trend(trend: &Trend) -> Value {
    json!(Joined {
        first: json!({ "axis": trend.axis.name(), "words": trend_words(trend) }),
        second: trend.growth
    })
}

fn ladder(ladder: &Ladder) -> Value {
    json!({
        "name": ladder.name,
        "about": ladder.about,
        "axis": ladder.axis.name(),
        "unit": ladder.unit,
        "growth": ladder.growth,
        "rungs": ladder.rungs.iter().map(rung).collect::<Value>(),
        "unreached": ladder.unreached,
        "given_up_at": ladder.given_up_at,
    })
}

fn rung(rung: &Rung) -> Value {
    let seed = rung.seed.as_ref().map(ToString::to_string);
    let place = json!({ "step": rung.step, "work": rung.work, "seed": seed, "failure": rung.failure });
    json!(Joined { first: place, second: rung.cost })
}

fn worst(worst: &Worst) -> Value {
    let path = match &worst.saving {
        Saving::Saved(path) => Some(path.display().to_string()),
        Saving::CutShort => None,
    };
    let place = json!({
        "ladder": worst.ladder,
        "axis": worst.axis.name(),
        "path": path,
        "unsaved": why_unsaved(&worst.saving),
    });
    json!(Joined { first: place, second: rung(&worst.rung) })
}
