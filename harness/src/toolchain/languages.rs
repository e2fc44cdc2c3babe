//! The table of languages, with the user's overrides, and the tools that it names.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io::Read;
use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;
use serde::Deserialize;
use toml::{Table, Value};

use super::template::Values;
use super::variables::Variables;
use super::{BuildError, Source, python};
use crate::model::error::{Result, bad_content, cannot_read, unknown};
use crate::model::limits::Bonus;
use crate::os::System;
use crate::os::files::{find_executable, stamp};
use crate::os::process::ask_tool;

const BUILT_IN: &str = include_str!("../../assets/languages.toml");
const ON_WINDOWS: &str = include_str!("../../assets/languages.windows.toml");
const ON_MACOS: &str = include_str!("../../assets/languages.macos.toml");
/// For messages.
pub(crate) const USER_S_TABLE: &str = match System::THIS {
    System::Windows => r"%APPDATA%\banrye\languages.toml",
    System::Linux | System::MacOs => "~/.config/banrye/languages.toml",
};
/// A Mac before macOS 15 has no `C.UTF-8`.
const UTF8_LOCALE: &str = if matches!(System::THIS, System::MacOs) { "en_US.UTF-8" } else { "C.UTF-8" };

#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum WarmKind {
    Native,
    Python,
    Node,
    Java,
    /// The runner for Java, on a jar that holds the program and its library.
    Kotlin,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Language {
    #[serde(skip)]
    pub(crate) name: String,
    pub(crate) extensions: Vec<String>,
    /// Whether the compiler is given every source of a program that has several.
    pub(super) joins_sources: bool,
    compiler: Option<Tool>,
    interpreter: Option<Tool>,
    install: Option<String>,
    /// Arguments that make the compiler print its version, where its file is only a proxy.
    version: Vec<String>,
    pub(super) flags: Vec<String>,
    /// What this system needs beside `flags`. A journal leaves them out, so that a run can move between systems.
    pub(super) system_flags: Vec<String>,
    /// What `{link_flags}` stands for.
    pub(super) link_flags: Vec<String>,
    /// Tried in turn until one builds.
    pub(super) dialects: Vec<String>,
    pub(super) sanitize: Vec<String>,
    /// Each follows `sanitize`, unless the compiler refuses it by name.
    pub(super) sanitize_more: Vec<String>,
    /// Added for a program of one source that includes `testlib.h`.
    pub(super) testlib_flags: Vec<String>,
    pub(super) build: Vec<String>,
    /// Precompiles a header, which `build` then takes with `-include`.
    pub(super) precompile: Vec<String>,
    /// A command that lists where headers are sought. A language with one takes `-I` and `-D`.
    pub(super) search_path: Vec<String>,
    pub(super) run_flags: Vec<String>,
    pub(super) run: Vec<String>,
    env: BTreeMap<String, String>,
    pub(super) variables: Variables,
    /// Keeps garbage from counting as memory, at a cost in time.
    pub(super) tuned: Tuning,
    /// Takes the place of `tuned` when a time limit is confirmed.
    pub(super) untuned: Tuning,
    pub(super) bonus: Bonus,
    pub(super) warm: Option<WarmKind>,
}

#[derive(Debug, Deserialize)]
#[serde(untagged, expecting = "a command's name, or a list of them")]
enum Tool {
    One(String),
    /// The first that is installed.
    AnyOf(Vec<String>),
}

impl Tool {
    fn names(&self) -> &[String] {
        match self {
            Self::One(name) => std::slice::from_ref(name),
            Self::AnyOf(names) => names,
        }
    }
}

/// Settings of a runtime's heap.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Tuning {
    /// What `{tuning}` stands for.
    pub(super) flags: Vec<String>,
    env: BTreeMap<String, String>,
}

impl Tuning {
    pub(super) fn environment(&self, values: &Values) -> Result<Vec<(String, OsString)>> {
        expand_variables(&self.env, values)
    }
}

/// The user's own entries come first, so they win an extension.
pub(crate) struct Languages(Vec<Language>);

impl Languages {
    pub(crate) fn load() -> Result<Self> {
        let named = std::env::var_os("BANRYE_LANGUAGES").filter(|path| !path.is_empty()).map(PathBuf::from);
        let usual =
            etcetera::choose_base_strategy().ok().map(|base| base.config_dir().join("banrye/languages.toml"));
        let Some(path) = named.or(usual.filter(|path| path.exists())) else {
            return Ok(Self::with_overrides(System::THIS, "").map_err(BuildError::BuiltInTable)?);
        };
        let text = generator::decode(&std::fs::read(&path).map_err(|error| cannot_read(&path, error))?);
        Self::with_overrides(System::THIS, &text).map_err(|cause| bad_content(&path, cause))
    }

    fn with_overrides(system: System, text: &str) -> std::result::Result<Self, String> {
        let parse =
            |text: &str| text.parse::<Table>().map_err(|error| error.to_string().trim_end().to_owned());
        let mut table = parse(BUILT_IN)?;
        match system {
            System::Linux => {}
            System::MacOs => merge(&mut table, parse(ON_MACOS)?),
            System::Windows => merge(&mut table, parse(ON_WINDOWS)?),
        }
        let overrides = parse(text)?;
        merge(&mut table, overrides.clone());
        let mut languages = Vec::new();
        for name in table.keys() {
            let entry = inherited(&table, name, 0).map_err(|cause| format!("[{name}]: {cause}"))?;
            let language: Language = entry
                .try_into()
                .map_err(|error: toml::de::Error| format!("[{name}]: {}", error.message()))?;
            if language.run.is_empty() {
                return Err(format!("[{name}]: a language needs `run`, or `like` with another's name"));
            }
            languages.push(Language { name: name.clone(), ..language });
        }
        languages.sort_by_key(|language| {
            overrides.get(&language.name).and_then(|entry| entry.get("extensions")).is_none()
        });
        Ok(Self(languages))
    }

    pub(crate) fn all(&self) -> &[Language] {
        &self.0
    }

    pub(super) fn extensions(&self) -> Vec<String> {
        self.0
            .iter()
            .flat_map(|language| &language.extensions)
            .map(|extension| format!(".{extension}"))
            .collect()
    }

    pub(super) fn by_extension(&self, path: &Path) -> Option<&Language> {
        let extension = path.extension()?.to_str()?;
        let find = |wanted: &str| {
            self.0.iter().find(|language| language.extensions.iter().any(|known| known == wanted))
        };
        find(extension).or_else(|| find(&extension.to_lowercase()))
    }

    /// Whether the file's name says that it is a source.
    pub(crate) fn claims(&self, path: &Path) -> bool {
        self.by_extension(path).is_some()
    }

    pub(super) fn named(&self, name: &str) -> Result<&Language> {
        let found = self
            .0
            .iter()
            .find(|language| language.name == name)
            .or_else(|| self.by_extension(Path::new(&format!("a.{name}"))));
        found.ok_or_else(|| unknown("language", name, self.0.iter().map(|language| language.name.as_str())))
    }

    pub(super) fn choose(&self, asked: Option<&str>, source: &Source) -> Result<&Language> {
        let first_line = source.text.lines().next().unwrap_or_default();
        match asked {
            Some(name) => self.named(name),
            None if first_line.starts_with("#!") && first_line.contains("pypy") => self.named("pypy"),
            None => self
                .by_extension(&source.path)
                .ok_or_else(|| BuildError::UnknownLanguage(source.name.clone()).into()),
        }
    }
}

fn merge(base: &mut Table, overrides: Table) {
    for (key, value) in overrides {
        match (base.get_mut(&key), value) {
            (Some(Value::Table(base)), Value::Table(overrides)) => merge(base, overrides),
            (_, value) => drop(base.insert(key, value)),
        }
    }
}

/// An entry with the keys of the one that it is `like`, but not that one's extensions.
fn inherited(table: &Table, name: &str, depth: usize) -> std::result::Result<Table, String> {
    let mut entry = table
        .get(name)
        .and_then(Value::as_table)
        .ok_or(format!("{name:?} is not a language's table"))?
        .clone();
    match entry.remove("like") {
        None => Ok(entry),
        Some(Value::String(other)) if depth < table.len() => {
            let mut base = inherited(table, &other, depth + 1)?;
            base.remove("extensions");
            merge(&mut base, entry);
            Ok(base)
        }
        Some(_) => Err("`like` must name another language, and not in a circle".to_owned()),
    }
}

impl Language {
    /// The compiler and the interpreter as found on this machine.
    pub(crate) fn locate(&self) -> Result<Vec<(&'static str, PathBuf)>> {
        let mut found = Vec::new();
        for (role, tool) in [("compiler", &self.compiler), ("interpreter", &self.interpreter)] {
            let Some(tool) = tool else { continue };
            let mut paths = tool.names().iter().filter_map(|name| find_executable(name));
            // `py` and a Mac's `python3` only launch a Python, and the Store's `python` may only advertise one.
            let may_be_launcher = self.is_python() && role == "interpreter" && System::THIS != System::Linux;
            let path =
                if may_be_launcher { paths.find_map(|path| python_behind(&path)) } else { paths.next() };
            found.push((role, path.ok_or_else(|| self.missing(tool.names()))?));
        }
        Ok(found)
    }

    fn missing(&self, names: &[String]) -> BuildError {
        BuildError::MissingTool {
            language: self.name.clone(),
            tool: names.join(" or "),
            install: self.install.clone(),
        }
    }

    /// As `locate`, for a Python. A version manager has a shim also for a version that it will not run.
    pub(super) fn require_working_python(&self) -> Result<()> {
        for (_, path) in self.locate()? {
            if is_script(&path) && python_behind(&path).is_none() {
                return Err(self.missing(self.interpreter.as_ref().map_or(&[], Tool::names)).into());
            }
        }
        Ok(())
    }

    pub(super) fn has_compiler(&self) -> bool {
        self.compiler.is_some()
    }

    pub(super) fn is_python(&self) -> bool {
        self.warm == Some(WarmKind::Python) || self.name == python::PYTHON_2
    }

    /// `{compiler}` and `{interpreter}`, and under `tools` what tells one version of them from another.
    pub(super) fn tools(&self) -> Result<Values> {
        let mut values = Values::default();
        let mut identity: Vec<String> = Vec::new();
        for (role, mut path) in self.locate()? {
            // A version manager's shim takes longer to start than Python, and picks by the working folder.
            if self.is_python() && role == "interpreter" && is_script(&path) {
                path = python_behind(&path).unwrap_or(path);
            }
            let file = std::fs::metadata(&path).map_err(|error| cannot_read(&path, error))?;
            identity.push(format!("{} {}", path.display(), stamp(&file)));
            if !self.version.is_empty() {
                identity.extend(ask_tool(&path, &self.version));
            }
            values.set(role, [path]);
        }
        values.set("tools", identity);
        Ok(values)
    }

    /// Always a UTF-8 locale: without one a JVM cannot name a Hangul class's file.
    pub(super) fn environment(&self, values: &Values) -> Result<Vec<(String, OsString)>> {
        let mut env: Vec<(String, OsString)> = vec![("LC_ALL".to_owned(), UTF8_LOCALE.into())];
        env.extend(self.variables.absolute_paths());
        env.extend(self.own_variables(values)?);
        Ok(env)
    }

    /// Those that the table sets.
    pub(super) fn own_variables(&self, values: &Values) -> Result<Vec<(String, OsString)>> {
        expand_variables(&self.env, values)
    }

    pub(super) fn has_preprocessor(&self) -> bool {
        !self.search_path.is_empty()
    }
}

fn expand_variables(table: &BTreeMap<String, String>, values: &Values) -> Result<Vec<(String, OsString)>> {
    let mut env = Vec::new();
    for (name, value) in table {
        env.extend(
            values.expand(std::slice::from_ref(value))?.into_iter().map(|value| (name.clone(), value)),
        );
    }
    Ok(env)
}

fn python_behind(shim: &Path) -> Option<PathBuf> {
    // In bytes, since on Windows a printed path is in the system's code page.
    const ASK: &str = "import os, sys; os.write(1, getattr(os, 'fsencode', str)(sys.executable))";
    let real = ask_tool(shim, &["-E", "-c", ASK].map(str::to_owned))?;
    find_executable(real.trim())
}

fn is_script(path: &Path) -> bool {
    let mut start = [0; 2];
    std::fs::File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok() && start == *b"#!"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_system_changes_what_a_journal_records_of_a_language() {
        let recorded = |system: System| -> Vec<String> {
            let languages = Languages::with_overrides(system, "").unwrap();
            let of =
                |own: &Language| format!("{} {:?} {:?} {:?}", own.name, own.flags, own.run_flags, own.bonus);
            languages.all().iter().map(of).collect()
        };
        assert_eq!(recorded(System::Windows), recorded(System::Linux));
        assert_eq!(recorded(System::MacOs), recorded(System::Linux));
    }

    #[test]
    fn the_user_s_interpreter_replaces_all_of_the_system_s() {
        let names = |text: &str| {
            let languages = Languages::with_overrides(System::Windows, text).unwrap();
            languages.named("python").unwrap().interpreter.as_ref().unwrap().names().to_vec()
        };
        assert_eq!(names(""), ["python", "py", "python3"]);
        assert_eq!(names("python.interpreter = 'mine'"), ["mine"]);
    }
}
