//! `journal.json`: the record of a run, from which it is reported and continued.

mod check;
mod renamed;

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::StoreError;
use super::files::{read_json, write_json};
use crate::model::error::Result;
use crate::model::role::Role;
use crate::model::shard::Shard;
use crate::model::summary::Summary;

const FORMAT: u64 = 1;
pub(super) const FILE_NAME: &str = "journal.json";
/// Ends the key of each setting whose value is a digest, which would tell a reader nothing.
const DIGEST_SUFFIX: &str = " hash";

/// It is replaced in one step, so its counts always belong together.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Journal {
    format: u64,
    pub(crate) settings: Settings,
    pub(crate) shard: Shard,
    /// Whether the corpus has been replayed. A continued run does not do it again.
    pub(crate) replayed: bool,
    /// Whether it reached its budget, or the finding that ends it.
    pub(crate) finished: bool,
    /// What ended it last, unless that was its budget, a finding or an interrupt.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) error: Option<String>,
    pub(crate) summary: Summary,
}

/// All that fixes the cases and their verdicts, but for the seed and the shard.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Settings(BTreeMap<String, String>);

#[derive(Clone, Copy)]
pub(crate) enum Setting {
    Release,
    Family,
    MaxSize,
    Problem,
    ProblemFiles,
    Comparison,
    Program(Role),
    GeneratorArguments,
    Derived,
    Solution,
    TimeLimit,
    MemoryLimit,
    Stack,
    OutputLimit,
    WayOfRunning,
}

impl Setting {
    /// Stored, so none may change. Each also reads as the subject of a sentence.
    fn key(self) -> String {
        let key = match self {
            Self::Release => "banrye's release",
            Self::Family => "--family",
            Self::MaxSize => "--max-size",
            Self::Problem => "PROBLEM",
            Self::ProblemFiles => "problem's input.fmt or problem.toml hash",
            Self::Comparison => "the comparison",
            Self::Program(role) => return format!("{role}{DIGEST_SUFFIX}"),
            Self::GeneratorArguments => "the generator's arguments",
            Self::Derived => "source of the changed or drawn cases hash",
            Self::Solution => "solution hash",
            Self::TimeLimit => "the time limit",
            Self::MemoryLimit => "the memory limit",
            Self::Stack => "the stack",
            Self::OutputLimit => "the output limit",
            Self::WayOfRunning => "the way the solution is run",
        };
        key.to_owned()
    }
}

impl Settings {
    /// A setting that is added again, for another problem or solution, lists all its values.
    pub(crate) fn add(&mut self, setting: Setting, value: impl std::fmt::Display) {
        self.0
            .entry(setting.key())
            .and_modify(|known| *known += &format!(", {value}"))
            .or_insert_with(|| value.to_string());
    }

    pub(crate) fn get(&self, setting: Setting) -> Option<&str> {
        self.0.get(&setting.key()).map(String::as_str)
    }

    fn difference(&self, now: &Self) -> Option<RunDifference> {
        let key = self.0.keys().chain(now.0.keys()).find(|&key| self.0.get(key) != now.0.get(key))?;
        let value = |settings: &Self| settings.0.get(key).map_or("not set", String::as_str).to_owned();
        Some(match key.strip_suffix(DIGEST_SUFFIX) {
            Some(file) => RunDifference::File(file.to_owned()),
            None => RunDifference::Value { what: key.clone(), was: value(self), is: value(now) },
        })
    }
}

/// A way in which two journals are not of one run.
#[derive(Debug, thiserror::Error)]
pub(crate) enum RunDifference {
    #[error("the {0} has changed")]
    File(String),
    #[error("{what} is {is}, but was {was}")]
    Value { what: String, was: String, is: String },
}

impl RunDifference {
    pub(crate) fn between<T: PartialEq + ToString>(what: &str, was: &T, is: &T) -> Option<Self> {
        (was != is).then(|| Self::Value { what: what.to_owned(), was: was.to_string(), is: is.to_string() })
    }
}

impl Journal {
    pub(crate) fn new(settings: Settings, shard: Shard, summary: Summary) -> Self {
        Self { format: FORMAT, settings, shard, replayed: false, finished: false, error: None, summary }
    }

    /// Works while the run is going. A journal that contradicts itself is refused.
    pub(crate) fn read(folder: &Path) -> Result<Self> {
        let path = folder.join(FILE_NAME);
        if !path.exists() {
            return Err(StoreError::NoJournal(folder.to_owned()).into());
        }
        let mut journal = read_json(&path, FORMAT)?;
        check::figures(&journal, &path)?;
        if check::names(&journal, &path).is_err() && renamed::is_from_first_release(&path) {
            renamed::use_first_names(&mut journal.summary);
        }
        check::names(&journal, &path)?;
        Ok(journal)
    }

    pub(super) fn write(&self, folder: &Path) -> Result<()> {
        write_json(&folder.join(FILE_NAME), self)
    }

    /// The first way in which a later journal is not of this run. Shards of one run do not differ.
    pub(crate) fn difference(&self, later: &Self) -> Option<RunDifference> {
        RunDifference::between("the seed", &self.summary.seed, &later.summary.seed)
            .or_else(|| self.settings.difference(&later.settings))
    }
}
