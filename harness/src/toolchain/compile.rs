//! Compiles one source, unless the cache has it for this content, these flags and this compiler.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::cache::Cache;
use super::languages::{Language, WarmKind};
use super::template::Values;
use super::{BuildError, Source, java};
use crate::model::error::Result;
use crate::model::event::{Note, Observer};
use crate::model::limits::{Limits, MB};
use crate::model::{digest, show};
use crate::os::process::{End, Request, Spawner};
use crate::os::signals;
use crate::store;

/// Wide enough for the heaviest templates, and still an end to one that never stops.
const COMPILER_LIMITS: Limits = Limits {
    time: Duration::from_secs(120),
    memory_bytes: 4096 * MB,
    stack_bytes: 64 * MB,
    output_bytes: 1024 * MB,
};
/// About a screen of a compiler's messages.
const MESSAGE_ROWS: usize = 40;
const MESSAGE_WIDTH: usize = 300;
const OUTPUT: &str = "program";
/// Left in a build that is linked with the native warm runner.
const HOOK_MARK: &str = "warm";

pub(super) struct Built {
    folder: PathBuf,
    /// The file that was compiled: a clean copy, or the original where it must stay in place.
    pub(super) source: PathBuf,
    /// The copy's name, if the language lets us choose it.
    pub(super) invented_name: Option<String>,
    main_class: Option<String>,
    pub(super) has_hook: bool,
    /// Of the source and the files that it includes, and of nothing that differs between machines.
    pub(super) hash: String,
}

impl Built {
    pub(super) fn describe(&self, values: &mut Values) {
        values.set("output", [self.folder.join(OUTPUT)]);
        values.set("source", [&self.source]);
        values.set("main", &self.main_class);
    }
}

/// One source with everything that decides what its build gives.
struct Compilation<'a> {
    source: &'a Source,
    language: &'a Language,
    /// The name of the clean copy in the build's folder.
    copy: String,
    /// What the compiler is given: the copy, or the original.
    compiled: PathBuf,
    values: Values,
}

/// `hook` is the native warm runner to link with, or empty.
pub(super) fn compile(
    source: &Source,
    language: &Language,
    tools: &Values,
    sanitize: bool,
    hook: Vec<OsString>,
    observer: &mut dyn Observer,
) -> Result<Built> {
    let (copy, main_class) = names(source, language);
    let in_place = source.is_plain && source.needs_its_place();
    let compiled: PathBuf = if in_place { source.path.clone() } else { copy.clone().into() };
    let mut flags = language.flags.clone();
    if sanitize {
        flags.retain(|flag| flag != "-static");
        flags.extend(language.sanitize.iter().cloned());
    }
    // Where the folder does not matter, leaving it out lets copies of a source share one build.
    let include_folder = if source.includes_headers() || in_place { &source.folder } else { Path::new(".") };
    let mut values = tools.clone();
    values.set("flags", flags);
    values.set("dialect", &language.dialects);
    values.set("warm", hook);
    values.set("source", [&compiled]);
    values.set("output", [OUTPUT]);
    values.set("main", &main_class);
    values.set("folder", [include_folder]);

    let mut compilation = Compilation { source, language, copy, compiled, values };
    let (folder, hash) = compilation.find_or_build(observer)?;
    if main_class.is_none() && is_java(language) {
        return Err(BuildError::NoMainMethod(source.name.clone()).into());
    }
    Ok(Built {
        source: folder.join(compilation.compiled),
        invented_name: (!in_place && !is_java(language)).then_some(compilation.copy),
        has_hook: folder.join(HOOK_MARK).exists(),
        folder,
        main_class,
        hash,
    })
}

impl Compilation<'_> {
    /// The build's folder in the cache, and the digest of the source with its includes.
    fn find_or_build(&mut self, observer: &mut dyn Observer) -> Result<(PathBuf, String)> {
        let cache = Cache::open()?;
        let key = self.key()?;
        let entry = |hash: &str| digest::of_parts([&key, hash]);
        // Which files a source includes is known only after a build, so that list is kept beside the builds.
        let list_name = format!("{key}.includes");
        let listed = cache.get(&list_name).and_then(|path| fs::read_to_string(path).ok()).unwrap_or_default();
        let hash = hash_with_includes(self.source, &listed);
        if let Some(folder) = cache.get(&entry(&hash)) {
            return Ok((folder, hash));
        }
        observer.note(Note::Building { source: &self.source.name });
        let draft = cache.draft()?;
        self.build_in(draft.path())?;
        let listed = includes(&fs::read_to_string(draft.path().join("deps.d")).unwrap_or_default());
        store::write(&cache.path(&list_name), listed.as_bytes())?;
        let hash = hash_with_includes(self.source, &listed);
        Ok((cache.publish(draft, &entry(&hash))?, hash))
    }

    /// A digest of the command, the compiler and the source.
    fn key(&self) -> Result<String> {
        let command = self.values.expand(&self.language.build)?;
        let words = command.iter().chain(self.values.get("tools")).map(|word| word.as_encoded_bytes());
        Ok(digest::of_parts(words.chain([self.copy.as_bytes(), self.source.text.as_bytes()])))
    }

    /// Tries each dialect. If none builds, the error has the messages of the one with the fewest.
    fn build_in(&mut self, folder: &Path) -> Result<()> {
        store::write(&folder.join(&self.copy), self.source.text.as_bytes())?;
        let mut refusals: Vec<String> = Vec::new();
        for index in 0..self.language.dialects.len().max(1) {
            self.values.set("dialect", self.language.dialects.get(index));
            match self.try_dialect(folder)? {
                Some(messages) => refusals.push(messages),
                None if self.values.get("warm").is_empty() => return Ok(()),
                None => return store::write(&folder.join(HOOK_MARK), b""),
            }
        }
        let fewest = refusals.into_iter().min_by_key(|messages| messages.matches("error").count());
        let name = self.source.name.clone();
        let messages = fewest.unwrap_or_default().replace(&*self.compiled.to_string_lossy(), &name);
        let messages = show::excerpt(&messages, MESSAGE_ROWS, MESSAGE_WIDTH);
        Err(BuildError::DoesNotCompile { name, messages }.into())
    }

    /// Gives up static linking and the warm runner where they are what fails. Gives the messages if it still does.
    fn try_dialect(&mut self, folder: &Path) -> Result<Option<String>> {
        let values = &mut self.values;
        loop {
            let command = values.expand(&self.language.build)?;
            let Some(messages) = run_tool(command, self.language.environment(values)?, folder)? else {
                return Ok(None);
            };
            let mut flags = values.get("flags").to_vec();
            if messages.contains("cannot find -l") && flags.iter().any(|flag| flag == "-static") {
                flags.retain(|flag| flag != "-static");
                values.set("flags", flags);
            } else if values.get("warm").iter().any(|hook| messages.contains(&*hook.to_string_lossy())) {
                values.clear("warm");
            } else {
                return Ok(Some(messages));
            }
        }
    }
}

fn is_java(language: &Language) -> bool {
    language.warm == Some(WarmKind::Java)
}

/// The copy's file name, and the main class. Neither depends on the user's file name.
fn names(source: &Source, language: &Language) -> (String, Option<String>) {
    if is_java(language) {
        let layout = java::layout(&source.text);
        return (format!("{}.java", layout.public_class.as_deref().unwrap_or("Main")), layout.main_class);
    }
    let own = source.path.extension().and_then(|extension| extension.to_str());
    let known = language.extensions.iter().map(String::as_str).find(|&known| Some(known) == own);
    let extension = known.or(language.extensions.first().map(String::as_str)).or(own).unwrap_or("txt");
    (format!("banrye_main.{extension}"), None)
}

/// Runs a compiler under limits, so that it too is gone when the harness is. Gives its messages if it fails.
pub(super) fn run_tool(
    words: Vec<OsString>,
    env: Vec<(String, OsString)>,
    folder: &Path,
) -> Result<Option<String>> {
    if words.is_empty() {
        return Ok(None);
    }
    let mut spawner = Spawner::new()?;
    let request = Request { env, folder: Some(folder.to_owned()), ..Request::new(words, COMPILER_LIMITS) };
    let mut messages = match spawner.run(request, signals::interrupted)?.end {
        End::Exited(0) => return Ok(None),
        End::Over(_) => b"the compiler exceeded its limit of 120 s or 4 GB\n".to_vec(),
        _ => Vec::new(),
    };
    messages.extend(spawner.stderr()?.into_iter().chain(spawner.stdout(MB)?));
    Ok(Some(String::from_utf8_lossy(&messages).into_owned()))
}

/// The absolute paths in a makefile rule's first line, one to a line.
fn includes(rule: &str) -> String {
    let rule = rule.replace("\\\n", " ").replace("\\ ", "\0").replace("\\#", "#").replace("$$", "$");
    let prerequisites =
        rule.lines().next().and_then(|line| line.split_once(": ")).map_or("", |(_, paths)| paths);
    prerequisites
        .split(' ')
        .filter(|path| path.starts_with('/'))
        .map(|path| path.replace('\0', " ") + "\n")
        .collect()
}

fn hash_with_includes(source: &Source, includes: &str) -> String {
    let contents = includes.lines().map(|path| fs::read(path).unwrap_or_else(|_| b"missing".to_vec()));
    digest::of_parts([source.text.as_bytes().to_vec()].into_iter().chain(contents))
}
