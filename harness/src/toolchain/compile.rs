//! Compiles one source, unless the cache has a build of it and nothing that this build read has changed.

mod preamble;
mod precompiled;

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use precompiled::{Effort, Precompiled};

use super::cache::Cache;
use super::dependencies::Dependencies;
use super::headers::{self, MIRROR};
use super::languages::{Language, WarmKind};
use super::sanitizers::Sanitizers;
use super::template::Values;
use super::tool::{self, Report};
use super::{BuildError, Preprocessor, Source, advice, java, python};
use crate::model::error::{Result, cannot_write};
use crate::model::event::{Note, Observer};
use crate::model::limits::MB;
use crate::model::{digest, show};
use crate::os::System;
use crate::os::executable::reserve_stack;
use crate::os::files::{name_for_programs, real_path};
use crate::store;

/// About a screen of a compiler's messages.
pub(super) const MESSAGE_ROWS: usize = 40;
pub(super) const MESSAGE_WIDTH: usize = 300;
const OUTPUT: &str = if matches!(System::THIS, System::Windows) { "program.exe" } else { "program" };
/// The most that a Mac's linker takes, and that a 32-bit program on Windows has room for.
const MOST_LINKED_STACK_BYTES: u64 = 512 * MB;
/// A page of a Mac's memory.
const STACK_STEP_BYTES: u64 = 16 << 10;
/// How a compiler or a linker says that it has no sanitizers.
const NO_SANITIZERS: [&str; 5] = ["-lasan", "-lubsan", "libasan", "libclang_rt.asan", "option '-fsanitize"];
const RULE: &str = "deps.d";
/// Left in a build that is linked with the native warm runner.
const HOOK_MARK: &str = "warm";

/// What is to be built.
#[derive(Clone, Copy)]
pub(super) struct Order<'a> {
    pub(super) source: &'a Source,
    pub(super) language: &'a Language,
    pub(super) tools: &'a Values,
    pub(super) sanitizers: Option<Sanitizers>,
    pub(super) preprocessor: &'a Preprocessor,
    /// The user's files that the source loads, as far as they are known before a build.
    pub(super) modules: &'a [PathBuf],
    pub(super) stack_bytes: u64,
}

impl Order<'_> {
    /// For the systems on which the executable says how large its stack is.
    fn linked_stack_bytes(&self) -> u64 {
        self.stack_bytes.min(MOST_LINKED_STACK_BYTES).next_multiple_of(STACK_STEP_BYTES)
    }
}

pub(super) struct Built {
    pub(super) folder: PathBuf,
    /// The file that was compiled: a clean copy, or the original where it must stay in place.
    pub(super) source: PathBuf,
    /// The copy's name, if the language lets us choose it.
    pub(super) invented_name: Option<String>,
    main_class: Option<String>,
    pub(super) has_hook: bool,
    /// Of the source and the files that it includes, and of nothing that differs between machines.
    pub(super) hash: String,
    /// The user's files that the compiler read.
    pub(super) included: Vec<PathBuf>,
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
    order: Order<'a>,
    command: &'a [String],
    /// Tried in turn.
    dialects: &'a [String],
    /// The name of the clean copy in the build's folder.
    copy: String,
    /// What the compiler is given: the copy, or the original.
    compiled: PathBuf,
    /// Whether the source's folder is searched. If not, copies of a source share one build.
    searches_its_folder: bool,
    /// Whether it precompiles the start of another source.
    is_header: bool,
    values: Values,
}

/// `hook` is the native warm runner to link with, or empty.
pub(super) fn compile(order: Order, hook: Vec<OsString>, observer: &mut dyn Observer) -> Result<Built> {
    let Order { source, language, .. } = order;
    let (copy, main_class) = names(source, language);
    let can_stay = source.is_plain && source.text_to_build() == source.text;
    let in_place = can_stay && source.needs_its_place(order.modules) || !source.companions.is_empty();
    let compiled: PathBuf = if in_place { source.path.clone() } else { copy.clone().into() };
    let has_other_folders =
        !order.preprocessor.include_folders.is_empty() || !language.variables.searched_folders().is_empty();
    let searches_its_folder = in_place || has_other_folders || source.includes_headers();
    let mut values = order.tools.clone();
    values.set("flags", flags(order)?);
    values.set("dialect", &language.dialects);
    values.set("warm", hook);
    values.set("source", source.companions.iter().chain([&compiled]));
    values.set("output", [OUTPUT]);
    values.set("main", &main_class);
    values.set("folder", [if searches_its_folder { name_for_programs(&source.folder) } else { ".".into() }]);
    values.set("beside", [MIRROR]);
    values.set("supplied", language.has_preprocessor().then(headers::supplied_folder).transpose()?);
    values.set("stack_hex", [format!("{:#x}", order.linked_stack_bytes())]);
    values.set("link_flags", values.expand(&language.link_flags)?);

    let compilation = Compilation {
        order,
        command: &language.build,
        dialects: &language.dialects,
        copy,
        compiled,
        searches_its_folder,
        is_header: false,
        values,
    };
    let (folder, dependencies) = match compilation.find()? {
        Some(found) => found,
        None => compilation.build(observer)?,
    };
    if main_class.is_none() && is_java(language) {
        return Err(BuildError::NoMainMethod(source.name.clone()).into());
    }
    Ok(Built {
        source: folder.join(compilation.compiled),
        invented_name: (!in_place && !is_java(language)).then_some(compilation.copy),
        has_hook: folder.join(HOOK_MARK).exists(),
        folder,
        main_class,
        hash: dependencies.hash(&source.text),
        included: dependencies.own,
    })
}

fn flags(Order { source, language, sanitizers, preprocessor, .. }: Order) -> Result<Vec<OsString>> {
    let mut flags: Vec<OsString> =
        language.flags.iter().chain(&language.system_flags).map(OsString::from).collect();
    if sanitizers.is_some() || System::THIS == System::MacOs {
        flags.retain(|flag| flag != "-static");
    }
    if let Some(sanitizers) = sanitizers {
        flags.extend(language.sanitize.iter().map(OsString::from));
        flags.extend(sanitizers.optional_flags(language)?);
    }
    let includes_testlib = headers::names_in(&source.text).any(|name| name == preamble::TESTLIB);
    if includes_testlib && source.companions.is_empty() {
        flags.extend(language.testlib_flags.iter().map(OsString::from));
    }
    flags.extend(preprocessor.flags()?);
    Ok(flags)
}

impl Compilation<'_> {
    /// The build's folder in the cache, and what it was made from.
    fn find(&self) -> Result<Option<(PathBuf, Dependencies)>> {
        let cache = Cache::open()?;
        let key = self.key()?;
        let Some(list) = cache.read(&list_name(&key)) else { return Ok(None) };
        let Ok(dependencies) = serde_json::from_slice(&list) else { return Ok(None) };
        Ok(cache.get(&self.entry_name(&key, &list, &dependencies)).map(|folder| (folder, dependencies)))
    }

    /// Gives what `find` will from now on.
    fn build(&self, observer: &mut dyn Observer) -> Result<(PathBuf, Dependencies)> {
        let cache = Cache::open()?;
        let key = self.key()?;
        observer.note(Note::Building { source: &self.order.source.name });
        let draft = cache.draft()?;
        let start = SystemTime::now();
        let dependencies = self.build_in(draft.path())?;
        let list = serde_json::to_vec(&dependencies).map_err(|error| cannot_write(draft.path(), error))?;
        cache.write(&list_name(&key), &list)?;
        let mut name = self.entry_name(&key, &list, &dependencies);
        if dependencies.changed_since(start) {
            // It serves this run, and no other finds it.
            name = digest::of_parts([name, format!("{start:?}")]);
        }
        Ok((cache.publish(draft, &name)?, dependencies))
    }

    /// The list is part of the name, so a damaged list leads to no build.
    fn entry_name(&self, key: &str, list: &[u8], dependencies: &Dependencies) -> String {
        let state = [dependencies.hash(&self.order.source.text), dependencies.surroundings()].concat();
        digest::of_parts([key.as_bytes(), list, state.as_bytes()])
    }

    /// A digest of the command, the compiler, its variables, the source and its modules.
    fn key(&self) -> Result<String> {
        let Order { source, language, modules, .. } = self.order;
        let mut words = self.values.expand(self.command)?;
        words.extend_from_slice(self.values.get("tools"));
        for (name, value) in
            language.variables.of_a_build().into_iter().chain(language.own_variables(&self.values)?)
        {
            words.extend([name.into(), value]);
        }
        words.extend(modules.iter().map(|path| digest::of(&fs::read(path).unwrap_or_default()).into()));
        words.extend(self.stack_to_reserve().map(|bytes| bytes.to_string().into()));
        let words = words.iter().map(|word| word.as_encoded_bytes());
        Ok(digest::of_parts(words.chain([self.copy.as_bytes(), source.text.as_bytes()])))
    }

    /// Linkers for Windows do not agree on the option for the stack, so banrye fills in that field itself.
    fn stack_to_reserve(&self) -> Option<u64> {
        (System::THIS == System::Windows && !self.is_header).then(|| self.order.linked_stack_bytes())
    }

    fn build_in(&self, folder: &Path) -> Result<Dependencies> {
        let Order { source, language, .. } = self.order;
        // Python 2 takes a source for ASCII, unless it is marked.
        let needs_mark = language.name == python::PYTHON_2 && !source.text.is_ascii();
        let mark = if needs_mark { "\u{feff}" } else { "" };
        store::write(&folder.join(&self.copy), [mark, &source.text_to_build()].concat().as_bytes())?;
        let mirror = folder.join(MIRROR);
        let has_mirror = self.searches_its_folder && language.has_preprocessor();
        if has_mirror {
            headers::make_mirror(source, &mirror)?;
        }
        let (report, header) = self.try_dialects(folder)?;
        if has_mirror {
            fs::remove_dir_all(&mirror).map_err(|error| cannot_write(&mirror, error))?;
        }
        let output = folder.join(OUTPUT);
        if let Some(bytes) = self.stack_to_reserve().filter(|_| output.is_file()) {
            reserve_stack(&output, bytes).map_err(|error| cannot_write(&output, error))?;
        }
        self.dependencies(folder, report, header)
    }

    fn dependencies(
        &self,
        folder: &Path,
        report: Report,
        header: Option<Precompiled>,
    ) -> Result<Dependencies> {
        let Order { source, language, .. } = self.order;
        let rule = generator::decode(&fs::read(folder.join(RULE)).unwrap_or_default());
        if !language.has_preprocessor() {
            return Ok(Dependencies::of_rule(&rule, &source.folder, &[]));
        }
        let mut dependencies = Dependencies::of_rule(&rule, &source.folder, &self.system_folders(folder)?);
        if let Some(header) = header {
            header.complete(&mut dependencies);
        }
        let request =
            tool::request(self.values.expand(&language.search_path)?, language, &self.values, folder)?;
        let mut searched = headers::listed_folders(&tool::run(request)?.messages);
        if self.searches_its_folder {
            searched.push(source.folder.clone());
        }
        dependencies.watch_search_path(&searched, &source.text);
        let is_hook = |path: &PathBuf| self.values.get("warm").iter().any(|hook| hook == path);
        dependencies
            .installed
            .extend(report.linked.into_iter().filter(|path| path.is_file() && !is_hook(path)));
        Ok(dependencies)
    }

    /// Where the compiler looks for headers when no flag or variable adds to that.
    fn system_folders(&self, folder: &Path) -> Result<Vec<PathBuf>> {
        let language = self.order.language;
        let mut values = self.values.clone();
        values.clear("flags");
        let mut request = tool::request(values.expand(&language.search_path)?, language, &values, folder)?;
        request.env.retain(|(name, _)| !language.variables.paths.contains(name));
        request.removed_env.extend(language.variables.paths.iter().cloned());
        let mut folders = headers::listed_folders(&tool::run(request)?.messages);
        let supplied = self.values.get("supplied").iter().map(PathBuf::from);
        folders.extend(supplied.clone().flat_map(real_path).chain(supplied));
        Ok(folders)
    }

    /// If no dialect builds, the error has the messages of the one with the fewest.
    fn try_dialects(&self, folder: &Path) -> Result<(Report, Option<Precompiled>)> {
        let Order { source, language, .. } = self.order;
        let mut refusals: Vec<String> = Vec::new();
        for index in 0..self.dialects.len().max(1) {
            let dialect = self.dialects.get(index);
            // A typing error goes through every dialect, so a later one gets a header only once it has built.
            let mut header =
                self.header(dialect, if index == 0 { Effort::MakeIfItPays } else { Effort::OnlyFind });
            let mut report = self.try_dialect(dialect, header.as_ref(), folder)?;
            if report.has_failed && header.is_some() && Precompiled::is_named_in(&report.messages) {
                header = None;
                report = self.try_dialect(dialect, None, folder)?;
            }
            if !report.has_failed {
                if index > 0 {
                    self.header(dialect, Effort::MakeIfItPays);
                }
                return Ok((report, header));
            }
            if self.order.sanitizers.is_some()
                && NO_SANITIZERS.iter().any(|sign| report.messages.contains(sign))
            {
                return Err(BuildError::NoSanitizers.into());
            }
            // An older compiler that does not know a dialect says nothing of the source.
            if index == 0 || !dialect.is_some_and(|flag| report.messages.contains(flag)) {
                refusals.push(report.messages);
            }
        }
        let fewest = refusals.into_iter().min_by_key(|messages| messages.matches("error").count());
        let name = source.name.clone();
        let messages = fewest.unwrap_or_default().replace(&*self.compiled.to_string_lossy(), &name);
        let messages = messages.replace(MIRROR, &source.folder.to_string_lossy());
        let advice = if is_java(language) && java::layout(&source.text).is_compact {
            Some("A source with methods outside any class needs Java 25 or later".to_owned())
        } else {
            advice::for_refusal(Path::new(&name), &messages)
        };
        let messages = show::excerpt(&messages, MESSAGE_ROWS, MESSAGE_WIDTH);
        Err(BuildError::DoesNotCompile { name, messages, advice }.into())
    }

    fn header(&self, dialect: Option<&String>, effort: Effort) -> Option<Precompiled> {
        if self.is_header { None } else { Precompiled::of(self, dialect, effort) }
    }

    /// Gives up static linking, the warm runner and optional flags where they may be what fails.
    fn try_dialect(
        &self,
        dialect: Option<&String>,
        header: Option<&Precompiled>,
        folder: &Path,
    ) -> Result<Report> {
        let language = self.order.language;
        let mut values = self.values.clone();
        values.set("dialect", dialect);
        let optional = self.order.sanitizers.map(|sanitizers| sanitizers.optional_flags(language));
        let optional = optional.transpose()?.unwrap_or_default();
        loop {
            let mut words = values.expand(self.command)?;
            words.extend(header.into_iter().flat_map(Precompiled::flags));
            let report = tool::run(tool::request(words, language, &values, folder)?)?;
            let hook = values.get("warm");
            if !report.has_failed {
                if !hook.is_empty() {
                    store::write(&folder.join(HOOK_MARK), b"")?;
                }
                super::record::write(folder, language, &values, &report.messages)?;
                return Ok(report);
            }
            let mut flags = values.get("flags").to_vec();
            // A linker's words vary with the language, but not its name or a library's flag.
            let reached_linker = !report.linked.is_empty()
                || ["collect2", "ld:", " -l"].iter().any(|sign| report.messages.contains(sign));
            let is_named = |word: &OsString| report.messages.contains(&*word.to_string_lossy());
            if hook.iter().any(is_named) {
                values.clear("warm");
            } else if let Some(place) =
                flags.iter().position(|flag| optional.contains(flag) && is_named(flag))
            {
                flags.remove(place);
                values.set("flags", flags);
            } else if reached_linker && flags.iter().any(|flag| flag == "-static") {
                flags.retain(|flag| flag != "-static");
                values.set("flags", flags);
            } else {
                return Ok(report);
            }
        }
    }
}

/// What a build reads is known only afterwards, so that list is kept beside the builds.
fn list_name(key: &str) -> String {
    format!("{key}.read")
}

pub(super) fn is_java(language: &Language) -> bool {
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
