//! The `corpus` commands.

use std::path::{Path, PathBuf};

use super::args::{self, CorpusAction};
use super::pasted::Pasted;
use super::{CommandError, Exit, load_cold};
use crate::campaign::{self, SavedCase};
use crate::load::{self, Loaded, Overrides};
use crate::model::error::Result;
use crate::model::event::{Note, Observer, Warning};
use crate::model::role::Role;
use crate::problem::Problem;
use crate::report::{Console, listing, print};
use crate::run::Worker;
use crate::store::Corpus;

/// A corpus, with its problem where that is known.
type Known = (Corpus, Option<Problem>);

pub(super) fn run(args: args::Corpus) -> Result<Exit> {
    let root = args.corpus.as_deref();
    match args.action {
        CorpusAction::List { problem } => {
            list(&corpora(problem.as_deref(), root, &[], &Overrides::default())?)
        }
        CorpusAction::Verify { problem, roles } => {
            verify(&corpora(problem.as_deref(), root, &Role::JUDGING, &roles.into())?)
        }
        CorpusAction::Add { problem, file, roles } => {
            add(&load_cold(&problem, &Role::JUDGING, &roles.into())?, file.as_deref(), root)
        }
        CorpusAction::Merge { sources } => merge(&sources, root.unwrap_or(Path::new(Corpus::USUAL_ROOT))),
    }
}

/// The named problem's corpus, or else every one under the root.
fn corpora(
    word: Option<&Path>,
    root: Option<&Path>,
    roles: &[Role],
    overrides: &Overrides,
) -> Result<Vec<Known>> {
    if let Some(word) = word {
        let Loaded { problem, home, .. } = load_cold(word, roles, overrides)?;
        return Ok(vec![(home.corpus(&problem, root), Some(problem))]);
    }
    let root = match root {
        Some(root) if !root.is_dir() => return Err(CommandError::NoCorpus(root.to_owned()).into()),
        Some(root) => root,
        None => Path::new(Corpus::USUAL_ROOT),
    };
    let mut found = Vec::new();
    for corpus in Corpus::all(root)? {
        let word = load::word_for_corpus(root, &corpus.problem);
        let loaded = word.map(|word| load_cold(&word, roles, overrides)).transpose()?;
        found.push((corpus, loaded.map(|loaded| loaded.problem)));
    }
    Ok(found)
}

fn add(Loaded { problem, home, .. }: &Loaded, file: Option<&Path>, root: Option<&Path>) -> Result<Exit> {
    let worker = &mut Worker::default();
    let input = Pasted::read(file, problem.max_input_bytes)?.valid(problem, worker)?;
    let answer = problem.answer(worker, &input)?;
    let record = problem.plain_record();
    print(&listing::added(&home.corpus(problem, root).save(&input, answer.as_deref(), &record)?))?;
    Ok(Exit::Passed)
}

fn merge(sources: &[PathBuf], root: &Path) -> Result<Exit> {
    let merged = campaign::merge(sources, root, load::problem_of_corpus)?;
    let mut console = Console::new(false);
    for case in &merged.left_out {
        console.warn(&Warning::LeftOutOfMerge(case.clone()));
    }
    print(&listing::merged(&merged))?;
    Ok(if merged.left_out.is_empty() { Exit::Passed } else { Exit::Untrusted })
}

fn list(corpora: &[Known]) -> Result<Exit> {
    let worker = &mut Worker::default();
    let mut is_empty = true;
    for (corpus, problem) in corpora {
        for path in corpus.cases()? {
            is_empty = false;
            let case = SavedCase::load(&path, problem.as_ref(), worker);
            print(&listing::saved_case(&path, problem.as_ref(), case))?;
        }
    }
    if is_empty {
        Console::new(false).note(Note::NoSavedCases);
    }
    Ok(Exit::Passed)
}

fn verify(corpora: &[Known]) -> Result<Exit> {
    let mut console = Console::new(false);
    let worker = &mut Worker::default();
    let mut cases = 0;
    let mut flawed = 0;
    for (corpus, problem) in corpora {
        if problem.is_none() {
            console.warn(&Warning::OnlyFilesAreChecked { problem: corpus.problem.clone() });
        }
        for leftover in corpus.leftovers()? {
            console.warn(&Warning::Leftover(leftover));
        }
        for path in corpus.cases()? {
            cases += 1;
            if let Some(flaw) = SavedCase::verify(&path, problem.as_ref(), worker)? {
                flawed += 1;
                print(&listing::flawed(&path, &flaw))?;
            }
        }
    }
    print(&listing::verified(cases, flawed))?;
    Ok(if flawed == 0 { Exit::Passed } else { Exit::Untrusted })
}
