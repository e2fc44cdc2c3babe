//! Sums up run folders: the shards of one run, each counted once.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use crate::model::error::{Cause, Class, Result};
use crate::model::summary::Summary;
use crate::store::{Journal, RunDifference, RunFolder};

/// Any more missing shards are only hinted at.
const MISSING_NAMED: usize = 40;

#[derive(Default)]
pub(crate) struct Runs {
    pub(super) summary: Summary,
    /// The findings' inputs, by name.
    pub(super) inputs: HashMap<String, Vec<u8>>,
    shard_count: u64,
    pub(super) missing: Vec<u64>,
    pub(super) unfinished: Vec<u64>,
    /// What a reader must know to trust the figures.
    pub(super) remarks: Vec<String>,
}

struct Run<'a> {
    folder: &'a Path,
    journal: Journal,
}

#[derive(Debug, thiserror::Error)]
#[error("{} and {} are different runs: {difference}. Report them one at a time", .first.display(), .second.display())]
struct DifferentRuns {
    first: PathBuf,
    second: PathBuf,
    difference: RunDifference,
}

impl Cause for DifferentRuns {
    fn class(&self) -> Class {
        Class::Start
    }
}

impl Run<'_> {
    fn require_same_run(&self, other: &Self) -> Result<()> {
        let difference = self.journal.difference(&other.journal).or_else(|| {
            RunDifference::between(
                "the number of shards",
                &self.journal.shard.count,
                &other.journal.shard.count,
            )
        });
        match difference {
            Some(difference) => {
                Err(DifferentRuns { first: self.folder.into(), second: other.folder.into(), difference }
                    .into())
            }
            None => Ok(()),
        }
    }

    /// A shard's cases always come in the same order, so the copy that came further holds all of the other.
    fn progress(&self) -> (u64, bool) {
        (self.journal.summary.cases, self.journal.finished)
    }
}

impl Runs {
    pub(crate) fn read(folders: &[PathBuf]) -> Result<Self> {
        let mut runs = Self::default();
        let shards = runs.one_copy_of_each_shard(folders)?;
        runs.shard_count = shards.values().next().map_or(1, |run| run.journal.shard.count);
        runs.missing = (1..=runs.shard_count).filter(|index| !shards.contains_key(index)).collect();
        let mut summaries = shards.into_values().map(|run| runs.take_in(run));
        let mut summary = summaries.next().unwrap_or_default();
        summaries.for_each(|other| summary.absorb(other));
        runs.summary = summary;
        runs.remarks.extend(runs.missing_remark());
        Ok(runs)
    }

    /// `run seed 7, 2 of 3 shards`.
    pub(super) fn identity(&self) -> String {
        let seed = &self.summary.seed;
        match self.shard_count {
            1 => format!("run seed {seed}"),
            all => format!("run seed {seed}, {} of {all} shards", all - self.missing.len() as u64),
        }
    }

    fn one_copy_of_each_shard<'a>(&mut self, folders: &'a [PathBuf]) -> Result<BTreeMap<u64, Run<'a>>> {
        let mut shards: BTreeMap<u64, Run> = BTreeMap::new();
        for folder in folders {
            let run = Run { folder, journal: Journal::read(folder)? };
            if let Some(first) = shards.values().next() {
                first.require_same_run(&run)?;
            }
            let shard = run.journal.shard;
            if let Some(known) = shards.get(&shard.index) {
                let (first, second) = (known.folder.display(), folder.display());
                self.remarks
                    .push(format!("shard {shard} is in both {first} and {second}, and is counted once"));
                if known.progress() >= run.progress() {
                    continue;
                }
            }
            shards.insert(shard.index, run);
        }
        Ok(shards)
    }

    /// Notes a shard's inputs and state, and gives its summary.
    fn take_in(&mut self, Run { folder, mut journal }: Run) -> Summary {
        for finding in &mut journal.summary.findings {
            if let Some((path, input)) = RunFolder::input_of(folder, finding) {
                finding.path = Some(path.display().to_string());
                self.inputs.insert(finding.name.clone(), input);
            }
        }
        if !journal.finished {
            self.unfinished.push(journal.shard.index);
            let state = if RunFolder::is_busy(folder) {
                "is still running"
            } else {
                "stopped before its end; the same command continues it"
            };
            self.remarks.push(format!("{} {state}", folder.display()));
        }
        journal.summary
    }

    fn missing_remark(&self) -> Option<String> {
        let noun = match self.missing.len() {
            0 => return None,
            1 => "shard",
            _ => "shards",
        };
        let name = |index: &u64| format!("{index}/{}", self.shard_count);
        let names: Vec<String> = self.missing.iter().take(MISSING_NAMED).map(name).collect();
        let more = if self.missing.len() > MISSING_NAMED { ", ..." } else { "" };
        Some(format!("missing {noun}: {}{more}", names.join(", ")))
    }
}
