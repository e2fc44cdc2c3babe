//! Programs that need no build: an executable, or a command line.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::dependencies::read_for_hash;
use super::{BuildError, Languages, Recipe, Source, modules};
use crate::model::digest;
use crate::model::error::{Result, cannot_read};
use crate::model::limits::Bonus;
use crate::os::files::find_executable;
use crate::os::shell;
use crate::run::{Files, Program};

pub(super) fn executable(path: &Path, recipe: &Recipe) -> Result<Program> {
    let absolute = std::path::absolute(path).map_err(|error| cannot_read(path, error))?;
    let content = std::fs::read(path).map_err(|error| cannot_read(path, error))?;
    let name = path.display().to_string();
    let mut program =
        program(&name, vec![absolute.clone().into()], digest::of_parts([content]), recipe, Bonus::default())?;
    program.needed_files = vec![absolute];
    Ok(program)
}

/// A command line. It runs in the user's folder, where its relative paths mean what they say.
pub(crate) fn command(line: &str, recipe: &Recipe) -> Result<Program> {
    let words = shell::split(line).map_err(BuildError::CommandSyntax)?;
    let (first, arguments) = words.split_first().ok_or(BuildError::CommandIsEmpty)?;
    let executable =
        find_executable(first).ok_or_else(|| BuildError::CommandHasNoExecutable(first.clone()))?;
    let languages = Languages::load()?;
    if let Some(name) = missing_source(&words, &languages) {
        return Err(BuildError::CommandHasNoFile(name.to_owned()).into());
    }
    let named_files = words.iter().map(Path::new).filter(|path| path.is_file());
    let named_files: Vec<PathBuf> = named_files.filter_map(|path| std::path::absolute(path).ok()).collect();
    let sources =
        named_files.iter().filter(|path| languages.claims(path)).filter_map(|path| Source::read(path).ok());
    let modules: Vec<PathBuf> = sources.flat_map(|source| modules::imported(&source, &[])).collect();
    let needed_files = [named_files, modules].concat();
    let contents = needed_files.iter().filter_map(|path| read_for_hash(path));
    let hash = digest::of_parts(contents.chain([line.as_bytes().to_vec()]));

    // Workers cannot share an input or an output file, so such a command runs in a scratch folder after all.
    let in_scratch = recipe.files != Files::default();
    let placed = |word: &String| -> OsString {
        match std::path::absolute(word) {
            Ok(path) if in_scratch && path.exists() => path.into(),
            _ => word.into(),
        }
    };
    let words = [executable.into()].into_iter().chain(arguments.iter().map(placed)).collect();
    let bonus = match &recipe.language {
        Some(name) => languages.named(name)?.bonus,
        None => Bonus::default(),
    };
    let folder = if in_scratch { None } else { std::env::current_dir().ok() };
    let mut program = program(line, words, hash, recipe, bonus)?;
    program.folder = folder;
    program.needed_files = needed_files;
    program.is_command = true;
    Ok(program)
}

/// An interpreter would report a misspelt file as a crash on the first case.
fn missing_source<'a>(words: &'a [String], languages: &Languages) -> Option<&'a str> {
    words.iter().zip(&words[1..]).find_map(|(before, word)| {
        let is_module = before == "-m";
        let is_file_name = !is_module && !word.starts_with('-') && !word.contains(' ');
        let path = Path::new(word);
        (is_file_name && languages.claims(path) && !path.exists()).then_some(word.as_str())
    })
}

fn program(name: &str, words: Vec<OsString>, hash: String, recipe: &Recipe, bonus: Bonus) -> Result<Program> {
    if recipe.sanitizers.is_some() {
        return Err(BuildError::SanitizeNeedsSource.into());
    }
    let limits = recipe.exact.over(recipe.limits.with_bonus(bonus));
    let mut program = Program::new(name, words, hash, limits, recipe.files.clone());
    program.may_ignore_files = recipe.may_ignore_files;
    Ok(program)
}
