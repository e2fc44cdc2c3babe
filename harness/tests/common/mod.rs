//! Runs the real binary in a folder of its own.
#![allow(dead_code, unreachable_pub)]

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;

pub const BANRYE: &str = env!("CARGO_BIN_EXE_banrye");

/// A file of the checkout.
pub fn project(path: &str) -> String {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap().join(path).display().to_string()
}

pub fn fixture(path: &str) -> String {
    project(&format!("harness/tests/fixtures/{path}"))
}

pub fn fixture_text(path: &str) -> String {
    fs::read_to_string(fixture(path)).unwrap()
}

/// Whether these tools are installed. If not, the test says that it is skipped, and in CI it fails.
pub fn have(tools: &[&str]) -> bool {
    let path = std::env::var_os("PATH").unwrap();
    let is_missing = |tool: &&&str| !std::env::split_paths(&path).any(|folder| folder.join(tool).is_file());
    let Some(missing) = tools.iter().find(is_missing) else { return true };
    assert!(std::env::var_os("CI").is_none(), "{missing} is not installed, and CI skips nothing");
    let test = std::thread::current().name().unwrap_or("a test").to_owned();
    // Written directly, since the test runner hides what a passing test prints.
    std::io::stderr().write_all(format!("skipped: {test} needs {missing}\n").as_bytes()).unwrap();
    false
}

/// As under `scripts/check-macos`.
pub fn is_portable() -> bool {
    std::env::var_os("BANRYE_BACK_END").is_some_and(|name| name == "portable")
}

pub fn gcc_is_clang() -> bool {
    let version = Command::new("gcc").arg("--version").output();
    version.is_ok_and(|output| String::from_utf8_lossy(&output.stdout).contains("clang"))
}

/// The PATH, with the system's Python first. The tests start Python thousands of times, and a version manager's shim
/// and the hooks in a developer's own packages make each start several times slower.
fn path_with_plain_python() -> OsString {
    let system = Path::new("/usr/bin/python3");
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("plain-python");
    if system.is_file() {
        fs::create_dir_all(&folder).unwrap();
        // Another test may have made the link.
        let _ = std::os::unix::fs::symlink(system, folder.join("python3"));
    }
    let path = std::env::var_os("PATH").unwrap();
    std::env::join_paths([folder].into_iter().chain(std::env::split_paths(&path))).unwrap()
}

/// Polls until the condition holds. The deadline is only there to end a broken test.
pub fn wait_until(what: &str, mut condition: impl FnMut() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(start.elapsed() < Duration::from_secs(90), "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

pub fn signal(child: &Child, signal: i32) {
    let pid = rustix::process::Pid::from_child(child);
    rustix::process::kill_process(pid, rustix::process::Signal::from_named_raw(signal).unwrap()).unwrap();
}

/// SplitMix64, for seeded properties.
pub struct Dice(pub u64);

impl Dice {
    pub fn below(&mut self, count: u64) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let word = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        ((word ^ (word >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb) >> 16) % count
    }
}

#[derive(Debug)]
pub struct Ran {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    pub fn of(child: Child) -> Self {
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).expect("banrye prints only UTF-8");
        let ran = Self {
            code: output.status.code().unwrap_or(-1),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        };
        assert!(!ran.stderr.contains("panicked at harness") && ran.code != 101, "{ran:#?}");
        ran
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "\n{}\n{}", self.stdout, self.stderr);
        self
    }

    /// The text is on one of the two streams.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.has(text), "no {text:?} in\n{}\n{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn never_says(self, text: &str) -> Self {
        assert!(!self.has(text), "{text:?} in\n{}\n{}", self.stdout, self.stderr);
        self
    }

    pub fn has(&self, text: &str) -> bool {
        self.stdout.contains(text) || self.stderr.contains(text)
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|_| panic!("no JSON in {self:#?}"))
    }

    /// The first finding of a `--json` run.
    #[track_caller]
    pub fn finding(&self) -> Value {
        let finding = self.json()["findings"][0].clone();
        assert!(finding.is_object(), "no finding in\n{}", self.stderr);
        finding
    }
}

/// A working folder, with a temporary folder and a configuration of its own. All tests share one build cache.
pub struct Sandbox {
    root: TempDir,
    env: Vec<(String, String)>,
}

impl Sandbox {
    pub fn new() -> Self {
        let root = tempfile::Builder::new().prefix("case").tempdir().unwrap();
        for folder in ["work", "tmp"] {
            fs::create_dir(root.path().join(folder)).unwrap();
        }
        Self { root, env: Vec::new() }
    }

    pub fn with_env(mut self, name: &str, value: &str) -> Self {
        self.env.push((name.to_owned(), value.to_owned()));
        self
    }

    /// For a test that counts builds.
    pub fn with_own_cache(self) -> Self {
        let cache = self.root.path().join("cache").display().to_string();
        self.with_env("BANRYE_CACHE", &cache)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root.path().join("work").join(name)
    }

    /// Where the scratch folders go.
    pub fn tmp(&self) -> PathBuf {
        self.root.path().join("tmp")
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    /// The input that a finding names.
    pub fn input_of(&self, finding: &Value) -> String {
        self.read(finding["path"].as_str().unwrap())
    }

    /// Every file under a folder, by its relative path.
    pub fn tree(&self, name: &str) -> BTreeMap<String, Vec<u8>> {
        tree(&self.path(name))
    }

    pub fn copy_in(&self, folder: &str, name: &str) -> &Self {
        for (file, content) in tree(Path::new(folder)) {
            self.write(&format!("{name}/{file}"), content);
        }
        self
    }

    pub fn program(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.path("")).stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
            .env("BANRYE_CACHE", Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"))
            .env("PATH", path_with_plain_python())
            .env("TMPDIR", self.tmp());
        command
            .env("XDG_CONFIG_HOME", self.path(".config"))
            .env_remove("BANRYE_LANGUAGES")
            .env_remove("CLICOLOR_FORCE");
        command.envs(self.env.iter().cloned());
        command
    }

    /// The arguments are split as a shell would.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = self.program(BANRYE);
        command.args(shell_words::split(arguments).unwrap());
        command
    }

    pub fn spawn(&self, arguments: &str) -> Child {
        self.command(arguments).spawn().unwrap()
    }

    pub fn run(&self, arguments: &str) -> Ran {
        Ran::of(self.spawn(arguments))
    }

    pub fn pipe(&self, arguments: &str, input: impl AsRef<[u8]>) -> Ran {
        let mut child = self.command(arguments).stdin(Stdio::piped()).spawn().unwrap();
        // It may stop reading early, and its result is what is checked.
        let _ = child.stdin.take().unwrap().write_all(input.as_ref());
        Ran::of(child)
    }

    pub fn shell(&self, line: &str) -> Ran {
        Ran::of(self.program("sh").args(["-c", line]).spawn().unwrap())
    }

    /// The processes that run in a scratch folder of this sandbox: helpers, programs and their children.
    pub fn processes(&self) -> Vec<u32> {
        let pids = fs::read_dir("/proc")
            .unwrap()
            .flatten()
            .filter_map(|entry| entry.file_name().to_str()?.parse().ok());
        pids.filter(|pid: &u32| {
            fs::read_link(format!("/proc/{pid}/cwd")).is_ok_and(|cwd| cwd.starts_with(self.tmp()))
        })
        .collect()
    }
}

pub fn tree(root: &Path) -> BTreeMap<String, Vec<u8>> {
    let (mut files, mut folders) = (BTreeMap::new(), vec![root.to_owned()]);
    while let Some(folder) = folders.pop() {
        for path in fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path()) {
            if path.is_dir() {
                folders.push(path);
            } else {
                files
                    .insert(path.strip_prefix(root).unwrap().display().to_string(), fs::read(&path).unwrap());
            }
        }
    }
    files
}
