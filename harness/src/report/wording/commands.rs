//! The commands that a finding offers for pasting.

use std::path::Path;

use crate::judge::{Build, Judge};
use crate::model::finding::Finding;
use crate::os::shell;

/// How banrye was called, as far as that bears on a verdict.
#[derive(Debug, Clone)]
pub(crate) struct Invocation {
    /// `banrye`, or its path if it is not on PATH.
    pub(crate) program: String,
    pub(crate) flags: Vec<String>,
    /// `--corpus DIR`, if it was given.
    pub(crate) corpus_flags: Vec<String>,
}

impl Invocation {
    /// Judges one case again, which a seed or a file names.
    pub(super) fn replay(&self, judge: &Judge, case: String, build: Build) -> String {
        let start = [self.program.clone(), "replay".to_owned(), operand(&judge.problem.word), case];
        let sanitize = Vec::from_iter((build == Build::Sanitized).then(|| "--sanitize".to_owned()));
        shell::command([&start[..], &solution_words(judge), &self.flags, &sanitize].concat())
    }

    /// Judges the saved cases.
    pub(super) fn retest(&self, judge: &Judge) -> String {
        let start = [self.program.clone(), "test".to_owned(), operand(&judge.problem.word)];
        shell::command([&start[..], &solution_words(judge), &self.flags, &self.corpus_flags].concat())
    }
}

/// None for a loose source, which stands in the problem's place.
fn solution_words(Judge { problem, solution, .. }: &Judge) -> Vec<String> {
    let name = solution.name.clone();
    if solution.as_program().is_some_and(|program| program.is_command) {
        vec!["--cmd".to_owned(), name]
    } else if name == problem.word {
        Vec::new()
    } else {
        vec![operand(name)]
    }
}

/// A path as a word that cannot be taken for a flag.
pub(crate) fn operand(path: impl AsRef<Path>) -> String {
    let word = path.as_ref().display().to_string();
    if word.starts_with('-') { format!("./{word}") } else { word }
}

/// A journal's `retest` command, to be pointed at the place where its input is now.
pub(in crate::report) struct Retest {
    program: String,
    /// The problem, the solution and the flags.
    arguments: Vec<String>,
}

impl Retest {
    pub(in crate::report) fn of(finding: &Finding) -> Option<Self> {
        let words = shell::words_of_printed(finding.retest.as_ref()?);
        let [program, _, problem, rest @ ..] = &words[..] else { return None };
        Some(Self { program: program.clone(), arguments: [&[operand(problem)], rest].concat() })
    }

    pub(in crate::report) fn in_corpus(mut self, corpus: &Path) -> String {
        let corpus_words = match &self.arguments[..] {
            [_, .., flag, _] if flag == "--corpus" => 2,
            [_, .., flag] if flag.starts_with("--corpus=") => 1,
            _ => 0,
        };
        self.arguments.truncate(self.arguments.len() - corpus_words);
        self.arguments.extend(["--corpus".to_owned(), operand(corpus)]);
        self.command("test")
    }

    /// For an input that is in no corpus, so that `test` would not see it.
    pub(in crate::report) fn shrinking(mut self, file: &Path) -> String {
        self.arguments.push(operand(file));
        self.command("shrink")
    }

    fn command(self, name: &str) -> String {
        shell::command([self.program, name.to_owned()].into_iter().chain(self.arguments))
    }
}

/// Whether the finding's file is the one that waits to be shrunk, and so in no corpus.
pub(in crate::report) fn is_waiting(finding: &Finding) -> bool {
    finding.path.as_ref().zip(finding.pending.as_ref()).is_some_and(|(path, name)| path.ends_with(name))
}

/// Whether the finding has been through the shrinker, so that its seed may give another input than the one shown.
pub(in crate::report) fn replays_another_input(finding: &Finding) -> bool {
    finding.replay.is_some() && finding.smallest.is_some() && !is_waiting(finding)
}

/// A command to paste.
pub(in crate::report) struct Offer<'a> {
    pub(in crate::report) label: &'static str,
    pub(in crate::report) command: &'a str,
    pub(in crate::report) remark: Option<&'static str>,
}

pub(in crate::report) fn offers(finding: &Finding) -> Vec<Offer<'_>> {
    replay_offers(finding).into_iter().chain(debug_offer(finding)).collect()
}

pub(in crate::report) fn debug_offer(finding: &Finding) -> Option<Offer<'_>> {
    Some(Offer { label: "debug", command: finding.diagnosis.debug.as_ref()?, remark: None })
}

/// Those that judge the input again.
pub(in crate::report) fn replay_offers(finding: &Finding) -> Vec<Offer<'_>> {
    let mut offers = Vec::new();
    if let Some(command) = &finding.replay {
        let remark = replays_another_input(finding).then_some("this gives the input before shrinking");
        offers.push(Offer { label: "replay", command, remark });
    }
    if let Some(command) = &finding.retest
        && finding.path.is_some()
    {
        let label = if is_waiting(finding) { "shrink" } else { "retest" };
        offers.push(Offer { label, command, remark: None });
    }
    offers
}
