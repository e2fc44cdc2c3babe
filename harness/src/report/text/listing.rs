//! What the commands that judge nothing print: problems, languages and saved cases.

use std::path::Path;

use super::safe;
use crate::campaign::{Merged, SavedCase};
use crate::load::Loaded;
use crate::model::error::{AnyError, Result};
use crate::model::show::{self, counted};
use crate::problem::Problem;
use crate::toolchain::Languages;

/// Each problem with its solvers or programs and its families, and then the languages.
pub(crate) fn catalogue(problems: &[Loaded], languages: Option<&Languages>) -> String {
    let mut parts: Vec<String> = problems.iter().map(problem).collect();
    parts.extend(languages.map(language_table));
    safe(&format!("{}\n", parts.join("\n").trim_end()))
}

fn problem(Loaded { problem, home, .. }: &Loaded) -> String {
    let title = home.title.map(|title| format!(" ({}): {}", title.number, title.words)).unwrap_or_default();
    let time = show::duration(problem.limits.time);
    let memory = show::bytes(problem.limits.memory_bytes);
    let sizing = problem.sizing(None);
    let mut text =
        format!("{}{title}; {time}, {memory}; sizes {} to {}\n", problem.name, sizing.min, sizing.max);
    let functions = home.functions.names();
    if !functions.is_empty() {
        text += &format!("  solvers: {}\n", functions.join(", "));
    }
    for (role, solver) in problem.roles().filter(|(_, solver)| !solver.is_function()) {
        text += &format!("  {role}: {}\n", solver.name);
    }
    text += "  families:\n";
    for family in problem.all_families() {
        text += &format!("    {:11} {}\n", family.name, family.about);
    }
    text
}

fn language_table(languages: &Languages) -> String {
    let mut text = "languages\n".to_owned();
    for language in languages.all() {
        let extensions: Vec<String> =
            language.extensions.iter().map(|extension| format!(".{extension}")).collect();
        let chosen_by =
            if extensions.is_empty() { format!("--lang {}", language.name) } else { extensions.join(" ") };
        let tools = match language.locate() {
            Ok(tools) => {
                tools.iter().map(|(_, path)| path.display().to_string()).collect::<Vec<String>>().join(", ")
            }
            Err(error) => format!("missing: {error}"),
        };
        text += &format!("  {:12}{chosen_by:24}{tools}\n", language.name);
    }
    text
}

fn line(text: &str) -> String {
    safe(text.trim_end()) + "\n"
}

/// A saved case's size, and what failed on it.
pub(crate) fn saved_case(path: &Path, problem: Option<&Problem>, case: Result<SavedCase>) -> String {
    let about = match case {
        Err(flaw) | Ok(SavedCase { flaw: Some(flaw), .. }) => format!("damaged: {flaw}"),
        Ok(SavedCase { input, record, .. }) => {
            let size = match problem {
                Some(problem) => show::size(problem.amount(&input)),
                None => counted(input.len() as u64, "byte"),
            };
            let facts = record.map(|record| {
                [record.verdict.map(|verdict| verdict.to_string()), record.solver, record.seed]
            });
            format!(
                "{size:>16}  {}",
                facts.into_iter().flatten().flatten().collect::<Vec<String>>().join("  ")
            )
        }
    };
    line(&format!("{}  {about}", path.display()))
}

pub(crate) fn added(path: &Path) -> String {
    line(&path.display().to_string())
}

pub(crate) fn flawed(path: &Path, flaw: &AnyError) -> String {
    line(&format!("{}: {flaw}", path.display()))
}

pub(crate) fn verified(cases: u64, flawed: u64) -> String {
    format!("verified {}; {flawed} damaged or wrong\n", counted(cases, "case"))
}

pub(crate) fn merged(Merged { added, known, left_out }: &Merged) -> String {
    format!("added {}; {known} there already, {} left out\n", counted(*added, "case"), left_out.len())
}

/// What `new` wrote, each file with its purpose, and the command that tries it.
pub(crate) fn new_folder(word: &Path, files: &[(&str, &str)], command: &str) -> String {
    let width = files.iter().map(|(name, _)| name.len()).max().unwrap_or(0);
    let lines: String = files.iter().map(|(name, purpose)| format!("  {name:width$}  {purpose}\n")).collect();
    safe(&format!("wrote {}, an example to edit:\n{lines}Find it with: {command}\n", word.display()))
}

/// For a file that `new` added to a problem.
pub(crate) fn new_file(path: &Path) -> String {
    line(&format!("wrote {}. It is for another problem, so edit it before the next run", path.display()))
}
