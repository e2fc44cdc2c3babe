//! Sums up run folders: the shards of one run, each counted once.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use super::standing::Standing;
use super::text;
use super::wording::Retest;
use crate::model::error::{Cause, Class, Result};
use crate::model::finding::Finding;
use crate::model::show;
use crate::model::summary::Summary;
use crate::os::shell;
use crate::store::{Journal, RunDifference, RunFolder, Setting, Settings};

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
    /// What ended each shard that an error ended.
    pub(super) errors: Vec<String>,
    /// Which shards are missing, unfinished or repeated.
    remarks: Vec<String>,
    settings: Settings,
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
    fn progress(&self) -> (u64, bool, usize, bool) {
        let Journal { summary, finished, error, .. } = &self.journal;
        (summary.cases, *finished, summary.findings.len(), error.is_some())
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

    pub(super) fn standing(&self) -> Standing {
        let is_whole = self.missing.is_empty() && self.unfinished.is_empty();
        match Standing::of(&self.summary, None) {
            _ if !self.errors.is_empty() => Standing::Stopped,
            Standing::Passed | Standing::Inconclusive if !is_whole => Standing::Unfinished,
            standing => standing,
        }
    }

    /// What a reader must know to trust the figures.
    pub(super) fn cautions(&self) -> Vec<String> {
        [self.remarks.clone(), text::cautions(&self.summary), self.summary.damaged.clone()].concat()
    }

    /// The limits of the solution and of the search, in lines. A pass holds only within them.
    pub(super) fn bounds(&self) -> Vec<String> {
        let setting = |setting: Setting| self.settings.get(setting);
        let mut lines = Vec::new();
        if let Some(limits) = self.summary.problems.iter().find_map(|subject| subject.limits) {
            let mut parts = vec![
                format!("{} of CPU time", show::seconds(limits.cpu_seconds)),
                format!("{} of memory", show::bytes(limits.peak_bytes)),
            ];
            parts.extend(setting(Setting::Stack).map(|size| format!("{size} of stack")));
            parts.extend(setting(Setting::OutputLimit).map(|size| format!("{size} of output")));
            lines.push(format!("limits: {}", parts.join(", ")));
        }
        lines.extend(setting(Setting::Family).map(|family| format!("only --family {family}")));
        lines.extend(setting(Setting::MaxSize).map(|size| format!("only up to --max-size {size}")));
        lines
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
        self.inputs.extend(locate_findings(folder, &mut journal.summary.findings));
        self.settings = journal.settings;
        if !journal.finished {
            self.unfinished.push(journal.shard.index);
        }
        if let Some(error) = journal.error {
            let is_sharded = self.shard_count > 1;
            self.errors.push(if is_sharded { format!("shard {}: {error}", journal.shard) } else { error });
        } else if !journal.finished {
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

/// Points the findings' paths and commands at where their inputs are now, and gives the inputs by name.
pub(crate) fn locate_findings(folder: &Path, findings: &mut [Finding]) -> HashMap<String, Vec<u8>> {
    let mut inputs = HashMap::new();
    for finding in findings {
        // The run may have been on a system with another shell.
        for command in [&mut finding.replay, &mut finding.retest].into_iter().flatten() {
            *command = shell::command(shell::words_of_printed(command));
        }
        let found = RunFolder::input_of(folder, finding);
        // Neither the whole output nor the debugger's script travels with a run folder.
        finding.actual_path.take_if(|path| !Path::new(path).is_file());
        if found.as_ref().is_none_or(|(path, _)| has_moved(finding, path)) {
            finding.diagnosis.debug = None;
        }
        let Some((path, input)) = found else {
            finding.retest = None;
            continue;
        };
        finding.retest = retest_at(&path, folder, finding);
        finding.path = Some(path.display().to_string());
        inputs.insert(finding.name.clone(), input);
    }
    inputs
}

fn has_moved(finding: &Finding, input: &Path) -> bool {
    finding.path.as_deref().map(Path::new) != Some(input)
}

/// The command that judges the input at `path` again.
fn retest_at(path: &Path, folder: &Path, finding: &Finding) -> Option<String> {
    let own_corpus = RunFolder::corpus_in(folder);
    let is_pending = finding.pending.as_ref().is_some_and(|name| path.ends_with(name));
    if path.starts_with(own_corpus.join(&finding.problem)) {
        Some(Retest::of(finding)?.in_corpus(&own_corpus))
    } else if is_pending || has_moved(finding, path) {
        Some(Retest::of(finding)?.shrinking(path))
    } else {
        finding.retest.clone()
    }
}
