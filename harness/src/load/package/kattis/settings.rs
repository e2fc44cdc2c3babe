//! `problem.yaml`, in either version of the format.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use serde::Deserialize;
use serde_json::Value;

use super::KattisError;
use super::flags::{scalar, words_of};
use crate::load::package::root::Root;
use crate::load::package::yaml;
use crate::model::error::{Result, bad_content, cannot_read};
use crate::model::limits::{Exact, MB};

const FILE: &str = "problem.yaml";
/// The format's typical defaults.
pub(super) const USUAL_MEMORY_BYTES: u64 = 2048 * MB;
const USUAL_VALIDATION_TIME: Duration = Duration::from_secs(60);
const LEGACY_TIME_FACTOR: f64 = 5.0;
const CURRENT_TIME_FACTOR: f64 = 2.0;
const USUAL_TIME_STEP: Duration = Duration::from_secs(1);
/// Any number in `limits` lies between these. A larger one is a slip, and would overflow a count of bytes.
const LEAST_LIMIT: f64 = 1e-3;
const MOST_LIMIT: f64 = 1e7;

/// How an output is judged.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Compared,
    Checked,
    Interactive,
}

pub(super) struct Settings {
    pub(super) text: String,
    pub(super) is_legacy: bool,
    pub(super) kind: Kind,
    pub(super) is_scored: bool,
    pub(super) limits: Exact,
    pub(super) validation_limits: Exact,
    pub(super) time_factor: f64,
    pub(super) time_step: Duration,
    /// They come before those of a group of tests.
    pub(super) output_flags: Vec<String>,
    /// Such as `{{name}}`, each with its value.
    pub(super) constants: Vec<(String, String)>,
}

/// The other keys say nothing of judging.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Written {
    problem_format_version: Option<String>,
    #[serde(rename = "type")]
    types: Value,
    validation: Value,
    validator_flags: Value,
    limits: Option<WrittenLimits>,
    constants: Option<BTreeMap<String, Value>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct WrittenLimits {
    time_limit: Option<Positive>,
    time_multiplier: Option<Positive>,
    time_multipliers: Option<Multipliers>,
    time_resolution: Option<Positive>,
    memory: Option<Positive>,
    output: Option<Positive>,
    validation_time: Option<Positive>,
    validation_memory: Option<Positive>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Multipliers {
    ac_to_time_limit: Option<Positive>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "f64")]
struct Positive(f64);

impl TryFrom<f64> for Positive {
    type Error = String;

    fn try_from(number: f64) -> std::result::Result<Self, String> {
        if !(LEAST_LIMIT..=MOST_LIMIT).contains(&number) {
            return Err(format!("a limit must be between {LEAST_LIMIT} and {MOST_LIMIT}"));
        }
        Ok(Self(number))
    }
}

impl Positive {
    fn seconds(self) -> Duration {
        Duration::from_secs_f64(self.0)
    }

    fn mebibytes(self) -> u64 {
        (self.0 * MB as f64) as u64
    }
}

impl Settings {
    pub(super) fn read(root: &Root) -> Result<Self> {
        let path = root.require(FILE)?;
        let (_, text) = root.text(FILE)?.ok_or_else(|| cannot_read(&path, "it is gone"))?;
        let written: Written = yaml::parse(&path, &text)?;
        let version = written.problem_format_version.as_deref();
        let is_legacy = version.is_none_or(|version| version.starts_with("legacy"));
        let traits = [words_of(&path, &written.types)?, words_of(&path, &written.validation)?].concat();
        require_supported(&path, &traits)?;
        let has = |name: &str| traits.iter().any(|own| own == name);
        let has_own_validator = !is_legacy
            && (root.find("output_validator")?.is_some() || root.find("output_validators")?.is_some());
        let kind = if has("interactive") {
            Kind::Interactive
        } else if has("custom") || has_own_validator {
            Kind::Checked
        } else {
            Kind::Compared
        };

        let limits = written.limits.unwrap_or_default();
        let time_limit = match limits.time_limit {
            Some(limit) => Some(limit),
            None => time_limit_beside(root)?,
        };
        let factor =
            limits.time_multipliers.and_then(|factors| factors.ac_to_time_limit).or(limits.time_multiplier);
        let usual_factor = if is_legacy { LEGACY_TIME_FACTOR } else { CURRENT_TIME_FACTOR };
        Ok(Self {
            is_legacy,
            kind,
            is_scored: has("scoring") || has("score"),
            limits: Exact {
                time: time_limit.map(Positive::seconds),
                memory_bytes: Some(limits.memory.map_or(USUAL_MEMORY_BYTES, Positive::mebibytes)),
                stack_bytes: None,
                output_bytes: limits.output.map(Positive::mebibytes),
            },
            validation_limits: Exact {
                time: Some(limits.validation_time.map_or(USUAL_VALIDATION_TIME, Positive::seconds)),
                // The format promises at least this much, and more is allowed.
                memory_bytes: limits
                    .validation_memory
                    .map(Positive::mebibytes)
                    .filter(|&bytes| bytes > USUAL_MEMORY_BYTES),
                ..Exact::default()
            },
            time_factor: factor.map_or(usual_factor, |factor| factor.0),
            time_step: limits.time_resolution.map_or(USUAL_TIME_STEP, Positive::seconds),
            output_flags: words_of(&path, &written.validator_flags)?,
            constants: constants(&path, written.constants.unwrap_or_default())?,
            text,
        })
    }
}

fn require_supported(path: &Path, traits: &[String]) -> Result<()> {
    for name in traits {
        match name.as_str() {
            "pass-fail" | "scoring" | "interactive" | "default" | "custom" | "score" => {}
            "multi-pass" | "submit-answer" => {
                return Err(KattisError::Unsupported { path: path.to_owned(), kind: name.clone() }.into());
            }
            _ => return Err(bad_content(path, format!("the format has no type or validation {name:?}"))),
        }
    }
    Ok(())
}

/// Where DOMjudge and BAPCtools keep the time limit that the legacy format has no key for.
fn time_limit_beside(root: &Root) -> Result<Option<Positive>> {
    let in_ini = root.text("domjudge-problem.ini")?.and_then(|(path, text)| {
        let mut settings = text.lines().filter_map(|line| line.split_once('='));
        settings.find(|(key, _)| key.trim() == "timelimit").map(|(_, value)| (path, value.to_owned()))
    });
    let Some((path, text)) = root.text(".timelimit")?.or(in_ini) else { return Ok(None) };
    let seconds: f64 = (text.trim().trim_matches(['\'', '"']).parse())
        .map_err(|_| bad_content(&path, "the time limit is not a number of seconds"))?;
    Positive::try_from(seconds).map(Some).map_err(|cause| bad_content(&path, cause))
}

fn constants(path: &Path, written: BTreeMap<String, Value>) -> Result<Vec<(String, String)>> {
    let mut constants = Vec::new();
    for (name, value) in written {
        let variants = match value {
            Value::Object(variants) => variants.into_iter().collect(),
            value => vec![("value".to_owned(), value)],
        };
        for (variant, value) in variants {
            let value = scalar(path, &value)?;
            if variant == "value" {
                constants.push((["{{", &name, "}}"].concat(), value.clone()));
            }
            constants.push((["{{", &name, ".", &variant, "}}"].concat(), value));
        }
    }
    Ok(constants)
}
