//! Says which files a problem was made from, and which it lacks for a search.

use std::path::PathBuf;

use super::commands::operand;
use crate::model::event::{PassedOver, TakenFiles};
use crate::model::naming::Naming;
use crate::model::show::counted;
use crate::os::shell;

/// More would not fit on a line.
const FILES_NAMED: usize = 4;

/// `a.cpp with the reference a_brute.py, the description a.fmt, 2 samples (a1.in, a2.in)`.
pub(super) fn taken(files: &TakenFiles) -> String {
    let mut parts: Vec<String> = Vec::new();
    parts.extend(files.package.iter().map(|path| format!("the package in {}", path.display())));
    parts.extend(files.programs.iter().map(|(role, path)| format!("the {role} {}", path.display())));
    parts.extend(files.description.iter().map(|path| format!("the description {}", path.display())));
    parts.extend(files.settings.iter().map(|path| format!("the settings in {}", path.display())));
    if !files.samples.is_empty() {
        parts.push(format!("{} ({})", counted(files.samples.len() as u64, "sample"), listed(&files.samples)));
    }
    if parts.is_empty() {
        parts.push("no other file".to_owned());
    }
    let mut text = format!("taking {} with {}", files.solution.display(), parts.join(", "));
    if !files.unanswered.is_empty() {
        text += &format!(
            "\nnot taken, for want of an answer in a .out or .ans file: {}",
            listed(&files.unanswered)
        );
    }
    if let Some(PassedOver { files: left, other_source }) = &files.passed_over {
        let stem = files.solution.file_stem().unwrap_or_default().display();
        text += &format!(
            "\nnot taken, since {} may solve another problem: {}. Names that are this one's for sure are \
             {stem}_brute.py, {stem}.fmt, {stem}_1.in and their like",
            other_source.display(),
            listed(left)
        );
    }
    text
}

fn listed(paths: &[PathBuf]) -> String {
    let mut names: Vec<String> =
        paths.iter().take(FILES_NAMED).map(|path| path.display().to_string()).collect();
    if paths.len() > FILES_NAMED {
        names.push("...".to_owned());
    }
    names.join(", ")
}

pub(super) fn what_a_search_needs(naming: &Naming) -> String {
    let Naming::Loose { samples, has_reference, .. } = naming else {
        return "only the tests were judged; a search needs an input.fmt, a gen.*, or a validator that runs"
            .to_owned();
    };
    let draft = ["banrye", "draft", "STATEMENT.txt"].map(str::to_owned).into_iter();
    let draft = shell::command(draft.chain(samples.iter().take(FILES_NAMED).map(operand)));
    let inputs = format!(
        "only the samples are judged. A search needs inputs: `{draft} > {}`, or a generator {}",
        shell::word(&naming.description()),
        naming.program("gen")
    );
    if *has_reference {
        return inputs;
    }
    format!("{inputs}\nand their answers: a slow solution that you trust, named {}", naming.program("brute"))
}
