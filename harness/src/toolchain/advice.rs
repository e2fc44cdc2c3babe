//! What to do with a program that banrye cannot build itself.

use super::USER_S_TABLE;
use crate::os::shell;
use std::path::{Path, PathBuf};

use toml::{Table, Value};

const MANIFEST: &str = "Cargo.toml";
/// The codes with which rustc reports an unknown crate.
const UNKNOWN_CRATE_CODES: [&str; 3] = ["[E0432]", "[E0433]", "[E0463]"];
/// Commands that run a source file in one step, by its extension.
const INTERPRETERS: [(&str, &str); 12] = [
    ("rb", "ruby"),
    ("pl", "perl"),
    ("php", "php"),
    ("lua", "lua"),
    ("sh", "bash"),
    ("awk", "awk -f"),
    ("jl", "julia"),
    ("r", "Rscript"),
    ("hs", "runghc"),
    ("ml", "ocaml"),
    ("exs", "elixir"),
    ("ts", "tsx"),
];

pub(super) fn for_unknown_language(path: &Path) -> String {
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let interpreter = INTERPRETERS.iter().find(|(known, _)| *known == extension);
    let way = match interpreter {
        Some((_, interpreter)) => {
            let line = format!("{interpreter} {}", word(path));
            format!("judge it with --cmd {}, or give it a #! line and make it executable", shell::word(&line))
        }
        None => "build it yourself and name the executable, or give the command that runs it with --cmd"
            .to_owned(),
    };
    format!(
        "{way}.\nIf it is in a known language after all, name that with --lang. \
         A new language can be added in {USER_S_TABLE}"
    )
}

/// For a folder with a `Cargo.toml`, or for that file itself.
pub(super) fn for_cargo_project(path: &Path) -> Option<String> {
    let manifest = if path.ends_with(MANIFEST) { path.to_owned() } else { path.join(MANIFEST) };
    manifest.is_file().then(|| build_with_cargo(&manifest, None))
}

/// For a source that does not compile, where the messages show that something else is amiss than the code.
pub(super) fn for_refusal(source: &Path, messages: &str) -> Option<String> {
    if UNKNOWN_CRATE_CODES.iter().any(|code| messages.contains(code)) && messages.contains("crate") {
        let absolute = std::path::absolute(source).ok()?;
        let manifests = source.ancestors().chain(absolute.ancestors()).map(|folder| folder.join(MANIFEST));
        let way = match manifests.into_iter().find(|manifest| manifest.is_file()) {
            Some(manifest) => build_with_cargo(&manifest, Some(source)),
            None => "build it in a Cargo project, and name the executable".to_owned(),
        };
        Some(format!("banrye builds with rustc alone. If it needs other crates, {way}"))
    } else if ["no required module provides", "cannot find package"]
        .iter()
        .any(|sign| messages.contains(sign))
    {
        Some(
            "banrye builds one Go file alone. Run `go build` in its module, and name the executable"
                .to_owned(),
        )
    } else if messages.lines().any(|line| line.contains("fatal error") && line.contains("testlib.h")) {
        Some(
            "Get testlib.h from github.com/MikeMirzayanov/testlib. \
             Put it beside the source, or name its folder with -I DIR"
                .to_owned(),
        )
    } else if messages.contains("#include") && messages.contains("fatal error") {
        Some("If a header lies in another folder, name that folder with -I DIR".to_owned())
    } else {
        None
    }
}

fn build_with_cargo(manifest: &Path, source: Option<&Path>) -> String {
    let target = manifest.with_file_name("target");
    let name = executable_name(manifest, source).unwrap_or_else(|| "NAME".to_owned());
    format!(
        "run `cargo build --release --manifest-path {} --target-dir {}`, and name the executable {}",
        word(manifest),
        word(&target),
        word(&target.join("release").join(name)),
    )
}

fn executable_name(manifest: &Path, source: Option<&Path>) -> Option<String> {
    let table: Table = std::fs::read_to_string(manifest).ok()?.parse().ok()?;
    let source = source.map_or_else(|| manifest.with_file_name("src/main.rs"), PathBuf::from);
    let is_its_own =
        |bin: &&Value| bin.get("path").and_then(Value::as_str).is_some_and(|path| source.ends_with(path));
    let listed = table.get("bin").and_then(Value::as_array).and_then(|bins| bins.iter().find(is_its_own));
    if listed.is_none() && source.parent()?.ends_with("src/bin") {
        return Some(source.file_stem()?.to_string_lossy().into_owned());
    }
    Some(listed.or(table.get("package"))?.get("name")?.as_str()?.to_owned())
}

fn word(path: &Path) -> String {
    shell::word(&path.display().to_string())
}
