//! Copies cases from other corpora into one, with the same result in any order and however often.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::SavedCase;
use super::saved_case::Flaw;
use crate::model::comparison::Comparison;
use crate::model::digest;
use crate::model::error::Result;
use crate::model::event::Damage;
use crate::model::role::Replaced;
use crate::problem::Problem;
use crate::run::Worker;
use crate::store::{Corpus, Record};

#[derive(Default)]
pub(crate) struct Merged {
    pub(crate) added: u64,
    pub(crate) known: u64,
    pub(crate) left_out: Vec<Damage>,
}

/// Each source is a corpus, a run folder, or a folder of run folders. Where `problem_named` knows a corpus's
/// problem, the inputs and answers are checked too.
pub(crate) fn merge(
    sources: &[PathBuf],
    root: &Path,
    problem_named: fn(&str) -> Option<Problem>,
) -> Result<Merged> {
    let mut paths_by_problem: BTreeMap<String, Vec<PathBuf>> = BTreeMap::new();
    for source in sources {
        for corpus in Corpus::found_in(source)? {
            paths_by_problem.entry(corpus.problem.clone()).or_default().extend(corpus.cases()?);
        }
    }
    let mut merged = Merged::default();
    for (name, paths) in paths_by_problem {
        let mut merge = Merge {
            problem: problem_named(&name),
            into: Corpus::shared(root, &name),
            worker: Worker::default(),
            merged: &mut merged,
        };
        for copies in merge.sort_by_input(paths) {
            merge.add(copies)?;
        }
    }
    Ok(merged)
}

/// The merge of one problem's cases.
struct Merge<'a> {
    problem: Option<Problem>,
    into: Corpus,
    worker: Worker,
    merged: &'a mut Merged,
}

impl Merge<'_> {
    fn load_sound(&mut self, path: &Path) -> Result<SavedCase> {
        let case = SavedCase::load(path, self.problem.as_ref(), &mut self.worker)?;
        case.flaw.clone().map_or(Ok(case), Err)
    }

    /// The paths of each input's copies. Only paths are kept, since the inputs may be large.
    fn sort_by_input(&mut self, paths: Vec<PathBuf>) -> Vec<Vec<PathBuf>> {
        let mut copies: BTreeMap<String, Vec<PathBuf>> = BTreeMap::new();
        for path in paths {
            match self.load_sound(&path) {
                Ok(case) => copies.entry(digest::of(&case.input)).or_default().push(path),
                Err(flaw) => self.merged.left_out.push(Damage::new(&path, flaw)),
            }
        }
        copies.into_values().collect()
    }

    fn add(&mut self, mut paths: Vec<PathBuf>) -> Result<()> {
        let copies: Vec<SavedCase> = paths.iter().map(|path| self.load_sound(path)).collect::<Result<_>>()?;
        let input = &copies[0].input;
        let place = self.into.place(input);
        let existing =
            if place.exists() { Some(SavedCase::load(&place, None, &mut self.worker)?) } else { None };
        let answers: Vec<&[u8]> =
            copies.iter().chain(&existing).filter_map(|copy| copy.answer.as_deref()).collect();
        if answers.iter().any(|answer| !Comparison::Words.accepts(answers[0], answer)) {
            paths.extend(existing.is_some().then_some(place));
            self.merged.left_out.push(Damage { paths, flaw: Flaw::CopiesDiffer.into() });
            return Ok(());
        }
        // A record that no merge wrote is the user's own, and stays.
        let replaceable =
            existing.as_ref().and_then(|case| case.record.clone()).filter(|record| record.merged);
        let Some(mut least) = least_record(&copies, replaceable.clone()) else { return Ok(()) };
        let records = copies.iter().chain(&existing).filter_map(|copy| copy.record.as_ref());
        least.sanitize = records.clone().any(|record| record.sanitize);
        least.no_answer = answers.is_empty() && records.clone().any(|record| record.no_answer);
        self.into.save(input, answers.iter().min().copied(), &least)?;
        if replaceable.is_some_and(|record| record != least) {
            least.write_beside(&place)?;
        }
        match existing {
            Some(_) => self.merged.known += 1,
            None => self.merged.added += 1,
        }
        Ok(())
    }
}

/// Any fixed order makes the choice independent of the order of merging. Those with a verdict come first.
fn least_record(copies: &[SavedCase], existing: Option<Record>) -> Option<Record> {
    let brought = copies.iter().map(|copy| {
        let mut record = copy.record.clone().unwrap_or_else(|| Record::plain(Replaced::default()));
        record.merged = true;
        record
    });
    // The marks are those of all the copies together, so they take no part in the choice.
    let unmarked = brought.chain(existing).map(|mut record| {
        record.sanitize = false;
        record.no_answer = false;
        record
    });
    unmarked.min_by_key(|record| (record.verdict.is_none(), format!("{record:?}")))
}
