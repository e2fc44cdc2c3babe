//! `problem.toml`, a stored format: keys may be added, and none may change its meaning.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Deserializer};

use crate::model::comparison::Comparison;
use crate::model::limits::{Exact, Limits};
use crate::model::role::Role;
use crate::model::units::{parse_bytes, parse_time_limit};
use crate::problem::CheckerStyle;

const FORMAT: i64 = 1;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Config {
    #[serde(rename = "format")]
    _format: i64,
    #[serde(deserialize_with = "time")]
    time_limit: Option<Duration>,
    #[serde(deserialize_with = "bytes")]
    memory_limit: Option<u64>,
    #[serde(deserialize_with = "bytes")]
    output_limit: Option<u64>,
    #[serde(deserialize_with = "bytes")]
    stack: Option<u64>,
    #[serde(deserialize_with = "comparison")]
    pub(super) compare: Option<Comparison>,
    pub(super) checker_style: Option<CheckerStyle>,
    pub(super) max_size: Option<u32>,
    pub(super) generator_args: Option<String>,
    pub(super) generators: BTreeMap<String, GeneratorConfig>,
    limits: BTreeMap<Role, RoleLimits>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct GeneratorConfig {
    pub(super) file: Option<PathBuf>,
    pub(super) args: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct RoleLimits {
    #[serde(deserialize_with = "time")]
    time: Option<Duration>,
    #[serde(deserialize_with = "bytes")]
    memory: Option<u64>,
}

impl Config {
    pub(super) fn parse(text: &str) -> Result<Self, String> {
        let message = |error: toml::de::Error| error.to_string().trim_end().to_owned();
        match text.parse::<toml::Table>().map_err(message)?.get("format").and_then(toml::Value::as_integer) {
            Some(format) if format != FORMAT => {
                Err(format!("it has format {format}, and this release reads {FORMAT}; upgrade banrye"))
            }
            _ => toml::from_str(text).map_err(message),
        }
    }

    /// The solution's limits, before a language's bonus.
    pub(super) fn limits(&self) -> Limits {
        let exact = Exact {
            time: self.time_limit,
            memory_bytes: self.memory_limit,
            stack_bytes: self.stack,
            output_bytes: self.output_limit,
        };
        exact.over(Limits::USUAL)
    }

    pub(super) fn role_limits(&self) -> BTreeMap<Role, Exact> {
        let exact = |own: &RoleLimits| Exact { time: own.time, memory_bytes: own.memory, ..Exact::default() };
        self.limits.iter().map(|(&role, own)| (role, exact(own))).collect()
    }
}

/// A string or a bare number, read as the flag of the same meaning is.
fn parsed<'de, D: Deserializer<'de>, T>(
    from: D,
    parse: fn(&str) -> Result<T, String>,
) -> Result<Option<T>, D::Error> {
    let text = match toml::Value::deserialize(from)? {
        toml::Value::String(text) => text,
        other => other.to_string(),
    };
    parse(&text).map(Some).map_err(serde::de::Error::custom)
}

fn time<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Duration>, D::Error> {
    parsed(from, parse_time_limit)
}

fn bytes<'de, D: Deserializer<'de>>(from: D) -> Result<Option<u64>, D::Error> {
    parsed(from, parse_bytes)
}

fn comparison<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Comparison>, D::Error> {
    parsed(from, str::parse)
}
