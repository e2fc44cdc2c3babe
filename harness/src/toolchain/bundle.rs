//! Builds a program as the Kattis format describes it: one file or a folder, with what its package adds to it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::compile::{MESSAGE_ROWS, MESSAGE_WIDTH, is_java};
use super::languages::Language;
use super::snapshot::Snapshot;
use super::{
    BuildError, Languages, PythonRule, Recipe, Source, advice, from_source, java, prebuilt, python, tool,
};
use crate::model::error::{Result, cannot_write};
use crate::model::event::{Note, Observer};
use crate::model::{digest, show};
use crate::os::files::{is_executable, make_executable};
use crate::os::process::Request;
use crate::run::Program;

const BUILD_SCRIPT: &str = "build";
const RUN_SCRIPT: &str = "run";
/// Of the source that starts a program, in order of preference and in any case.
const MAIN_STEMS: [&str; 2] = ["__main__", "main"];

/// How a program is put together from its files.
#[derive(Debug, Clone, Default)]
pub(crate) struct Bundle {
    /// The file or class that starts it, if that is not to be guessed.
    pub(crate) entry: Option<String>,
    /// Whether a folder's `build` and `run` scripts count.
    pub(crate) may_have_scripts: bool,
    /// Folders whose files are added to it, by the format's name for its language, or else by `default`.
    pub(crate) included: BTreeMap<String, PathBuf>,
    /// Texts that are replaced in its files.
    pub(crate) constants: Vec<(String, String)>,
    pub(crate) python: PythonRule,
}

impl Bundle {
    pub(crate) fn build(&self, path: &Path, recipe: &Recipe, observer: &mut dyn Observer) -> Result<Program> {
        let languages = Languages::load()?;
        let is_source = recipe.language.is_some() || language_of(path, &languages).is_some();
        let is_executable = !path.is_dir() && !is_source && is_executable(path);
        if is_executable || advice::for_cargo_project(path).is_some() {
            return super::file(path, recipe, observer);
        }
        let mut files = Snapshot::of(path)?;
        if self.may_have_scripts && path.is_dir() && (files.has(BUILD_SCRIPT) || files.has(RUN_SCRIPT)) {
            files.substitute(&self.constants);
            return build_by_script(path, &files, recipe, observer);
        }
        if let Some(name) = &recipe.language {
            return self.build_in(languages.named(name)?, path, &languages, recipe, observer);
        }
        let language = sole_language(path, &files, &languages)?;
        if !language.is_python() {
            return self.build_in(language, path, &languages, recipe, observer);
        }
        let main = self.main_source(path, &files, language, &languages);
        let candidates = self.python.candidates(main.ok().as_deref(), &files, &languages)?;
        let mut built = Err(BuildError::NoKnownSource(path.to_owned()).into());
        for language in candidates {
            built = self.build_in(language, path, &languages, recipe, observer);
            if !built.as_ref().is_err_and(super::is_refusal) {
                break;
            }
        }
        built
    }

    /// Of everything that the program is made from.
    pub(crate) fn digest(&self, path: &Path) -> Result<String> {
        let mut parts =
            vec![format!("{:?}", (&self.entry, &self.constants, self.python, self.included.keys()))];
        for path in self.included.values().map(PathBuf::as_path).chain([path]) {
            parts.push(Snapshot::of(path)?.digest());
        }
        Ok(digest::of_parts(parts))
    }

    fn build_in(
        &self,
        language: &Language,
        path: &Path,
        languages: &Languages,
        recipe: &Recipe,
        observer: &mut dyn Observer,
    ) -> Result<Program> {
        let mut files = Snapshot::of(path)?;
        let included = self.included.get(format_s_name(language)).or(self.included.get("default"));
        if let Some(folder) = included {
            files.overlay(Snapshot::of(folder)?);
        }
        let has_constants = files.substitute(&self.constants);
        if !path.is_dir() && included.is_none() && !has_constants {
            return from_source::build(&Source::read(path)?, language, recipe, observer);
        }
        let main = self.main_source(path, &files, language, languages)?;
        let folder = files.lay_out("sources", |_| Ok(()))?;
        let mut source = Source::read(&folder.join(&main))?;
        source.name = files.original(&main).unwrap_or(path).display().to_string();
        if language.joins_sources {
            let others = sources(&files, language, languages).filter(|name| *name != main);
            source.companions = others.map(|name| folder.join(name)).collect();
        }
        let mut program = from_source::build(&source, language, recipe, observer)?;
        program.hash = digest::of_parts([&program.hash, &files.digest()]);
        program.needed_files.retain(|needed| !needed.starts_with(&folder));
        program.needed_files.extend(files.originals());
        Ok(program)
    }

    fn main_source(
        &self,
        path: &Path,
        files: &Snapshot,
        language: &Language,
        languages: &Languages,
    ) -> Result<PathBuf> {
        let mut candidates: Vec<&Path> = sources(files, language, languages).collect();
        if let Some(entry) = &self.entry {
            let class = entry.rsplit('.').next().unwrap_or(entry);
            let is_entry =
                |name: &&Path| *name == Path::new(entry) || is_java(language) && has_stem(name, class);
            let missing = || BuildError::NoSuchEntry { path: path.to_owned(), entry: entry.clone() };
            return Ok(candidates.into_iter().find(is_entry).ok_or_else(missing)?.to_owned());
        }
        if is_java(language) && candidates.len() > 1 {
            candidates.retain(|name| java::layout(&files.text(name)).main_class.is_some());
        }
        candidates.sort_by_key(|name| name.components().count());
        let named =
            MAIN_STEMS.iter().find_map(|stem| candidates.iter().copied().find(|name| has_stem(name, stem)));
        let own = path.file_name().map(Path::new).filter(|_| !path.is_dir());
        let is_obvious = candidates.len() == 1 || language.joins_sources;
        let first = candidates.first().copied().filter(|_| is_obvious);
        let main = if is_java(language) { named.or(first).or(own) } else { named.or(own).or(first) };
        Ok(main.ok_or_else(|| BuildError::NoMainSource(path.to_owned()))?.to_owned())
    }
}

fn has_stem(name: &Path, stem: &str) -> bool {
    name.file_stem().is_some_and(|own| own.eq_ignore_ascii_case(stem))
}

fn format_s_name(language: &Language) -> &str {
    if language.is_python() && language.name != python::PYTHON_2 { "python3" } else { &language.name }
}

fn language_of<'a>(name: &Path, languages: &'a Languages) -> Option<&'a Language> {
    match name.extension()?.to_str()? {
        "py2" | "py3" => languages.by_extension(&name.with_extension("py")),
        _ => languages.by_extension(name),
    }
}

fn sources<'a>(
    files: &'a Snapshot,
    language: &'a Language,
    languages: &'a Languages,
) -> impl Iterator<Item = &'a Path> {
    let is_alike =
        |other: &Language| other.name == language.name || other.is_python() && language.is_python();
    files.names().filter(move |name| language_of(name, languages).is_some_and(is_alike))
}

fn sole_language<'a>(path: &Path, files: &Snapshot, languages: &'a Languages) -> Result<&'a Language> {
    let mut used = files.names().filter_map(|name| language_of(name, languages));
    let first = used.next().ok_or_else(|| BuildError::NoKnownSource(path.to_owned()))?;
    match used.find(|other| other.name != first.name) {
        Some(second) => {
            let [first, second] = [first, second].map(|language| language.name.clone());
            Err(BuildError::SeveralLanguages { path: path.to_owned(), first, second }.into())
        }
        None => Ok(first),
    }
}

/// The scripts run in a copy of the folder.
fn build_by_script(
    path: &Path,
    files: &Snapshot,
    recipe: &Recipe,
    observer: &mut dyn Observer,
) -> Result<Program> {
    let name = path.display().to_string();
    let folder = files.lay_out("scripts", |copy| {
        if files.has(BUILD_SCRIPT) {
            observer.note(Note::Building { source: &name });
            run_build_script(path, copy, &files.text(Path::new(BUILD_SCRIPT)))?;
        }
        let run = copy.join(RUN_SCRIPT);
        if !run.is_file() {
            return Err(BuildError::ScriptLeavesNoRun(path.to_owned()).into());
        }
        // An archive may have lost the permission.
        make_executable(&run).map_err(|error| cannot_write(&run, error))
    })?;
    let mut program = prebuilt::executable(&folder.join(RUN_SCRIPT), recipe)?;
    program.name = name;
    program.hash = files.digest();
    program.needed_files = files.originals();
    Ok(program)
}

fn run_build_script(path: &Path, copy: &Path, text: &str) -> Result<()> {
    let script = copy.join(BUILD_SCRIPT);
    make_executable(&script).map_err(|error| cannot_write(&script, error))?;
    let words =
        if text.starts_with("#!") { vec![script.into()] } else { vec!["/bin/sh".into(), script.into()] };
    let report =
        tool::run(Request { folder: Some(copy.to_owned()), ..Request::new(words, tool::COMPILER_LIMITS) })?;
    if report.has_failed {
        let messages = show::excerpt(&report.messages, MESSAGE_ROWS, MESSAGE_WIDTH);
        return Err(BuildError::ScriptFails { path: path.to_owned(), messages }.into());
    }
    Ok(())
}
