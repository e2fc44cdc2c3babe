//! Lets a script that opens `--input-file` or `--output-file` beside itself run from each worker's own folder.

use std::path::{Path, PathBuf};

use super::{Source, modules};
use crate::model::error::{Result, cannot_read};
use crate::os::files::real_path;

/// How scripts learn where they lie.
const SIGNS: [&str; 12] = [
    "__file__",
    "__FILE__",
    "__dir",
    "__filename",
    "import.meta",
    "argv[0]",
    "process.argv[1]",
    "sys.path[0]",
    "inspect.",
    "require.main.",
    "require.resolve",
    "module.path",
];
/// Programs run this many folders below the top of their scratch folder.
const MOST_CLIMBS: usize = 2;

/// The text of a source and of its modules, if any of them asks where it lies.
pub(super) fn text_that_asks_its_place(source: &Source, modules: &[PathBuf]) -> Option<String> {
    let texts: Vec<String> =
        modules.iter().map(|path| modules::text_of(path)).chain([source.text.clone()]).collect();
    let text = texts.join("\n");
    SIGNS.iter().any(|sign| text.contains(sign)).then_some(text)
}

/// Where the source's copy lies, relative to the working folder.
pub(super) fn place_of(source: &Source) -> PathBuf {
    Path::new(".").join(source.path.file_name().unwrap_or_default())
}

/// Copies of the source and the files around it. They are no links, so no program can write to an original.
pub(super) fn copies(source: &Source, others: &[PathBuf]) -> Result<Vec<(PathBuf, Vec<u8>)>> {
    let real_folder = real_path(&source.folder).map_err(|error| cannot_read(&source.folder, error))?;
    let mut staged = Vec::new();
    for path in others {
        if let Some(name) = relative(path, &real_folder).or_else(|| relative(path, &source.folder)) {
            staged.push((name, std::fs::read(path).map_err(|error| cannot_read(path, error))?));
        }
    }
    staged.push((place_of(source), source.text_to_build().into_bytes()));
    Ok(staged)
}

fn relative(path: &Path, folder: &Path) -> Option<PathBuf> {
    folder.ancestors().take(MOST_CLIMBS + 1).enumerate().find_map(|(climbs, above)| {
        Some(Path::new(&"../".repeat(climbs)).join(path.strip_prefix(above).ok()?))
    })
}
