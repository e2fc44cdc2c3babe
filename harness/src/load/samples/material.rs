//! Sorts the files that a description is drafted from: samples, the statement, and what a glob has swept up.

use std::path::{Path, PathBuf};

use super::names::{self, Side};
use super::{SAMPLE_FOLDERS, has_extension};
use crate::load::files::{files_in, inside, sources_in};
use crate::model::error::{Result, bad_content};
use crate::model::limits::MB;
use crate::store::{folder_of, read_at_most};

const STATEMENT_EXTENSIONS: [&str; 5] = ["md", "markdown", "html", "htm", "tex"];
const SETTINGS_EXTENSIONS: [&str; 6] = ["fmt", "toml", "yaml", "json", "xml", "prob"];
/// Where a Kattis package keeps its samples.
const PACKAGE_SAMPLES: &str = "data/sample";

#[derive(Default)]
pub(crate) struct Material {
    pub(crate) samples: Vec<String>,
    statement: Option<(PathBuf, String)>,
}

impl Material {
    /// A description accepts no larger input.
    pub(crate) const MOST_BYTES: u64 = 64 * MB;

    pub(crate) fn statement(&self) -> Option<&str> {
        self.statement.as_ref().map(|(_, text)| text.as_str())
    }

    /// Answers, programs and settings are passed over.
    pub(crate) fn add(&mut self, path: &Path) -> Result<()> {
        if path.is_dir() {
            return self.add_folder(path);
        }
        let bytes = read_at_most(path, Self::MOST_BYTES)?;
        let is_source = |source: &PathBuf| source.file_name() == path.file_name();
        match side(path) {
            Some(Side::Answer { .. }) => Ok(()),
            Some(Side::Input) if !has_extension(path, "txt") => {
                self.samples.push(generator::decode(&bytes));
                Ok(())
            }
            None if has_any(path, &SETTINGS_EXTENSIONS)
                || sources_in(folder_of(path))?.iter().any(is_source) =>
            {
                Ok(())
            }
            _ => self.add_text(path, &bytes),
        }
    }

    /// Only its content tells what it is.
    pub(crate) fn add_text(&mut self, name: &Path, bytes: &[u8]) -> Result<()> {
        if bytes.starts_with(b"%PDF") {
            return Err(bad_content(name, "a PDF cannot be read; copy its text into a file"));
        }
        let text = generator::decode(bytes);
        if text.contains('\0') {
            return Ok(());
        }
        if !has_any(name, &STATEMENT_EXTENSIONS) && !generator::is_statement(&text) {
            self.samples.push(text);
            return Ok(());
        }
        match &self.statement {
            Some((first, known)) if *known != text => Err(bad_content(
                name,
                format!("this is a statement, and so is {}; name only one", first.display()),
            )),
            _ => {
                self.statement = Some((name.to_owned(), text));
                Ok(())
            }
        }
    }

    /// Beside files that are named as inputs, any other is taken only if it is the first statement.
    fn add_folder(&mut self, folder: &Path) -> Result<()> {
        let mut files = files_in(folder)?;
        for name in SAMPLE_FOLDERS.into_iter().chain([PACKAGE_SAMPLES]) {
            if inside(folder, name).is_dir() {
                files.extend(files_in(&inside(folder, name))?);
            }
        }
        files.sort();
        let has_inputs = files.iter().any(|path| side(path) == Some(Side::Input));
        for path in &files {
            let may_be_statement = has_extension(path, "txt") || has_any(path, &STATEMENT_EXTENSIONS);
            let is_statement = || {
                read_at_most(path, Self::MOST_BYTES)
                    .is_ok_and(|bytes| generator::is_statement(&generator::decode(&bytes)))
            };
            let is_wanted = match side(path) {
                Some(Side::Input) => true,
                _ if may_be_statement && is_statement() => self.statement.is_none(),
                side => side == Some(Side::Unmarked) && !has_inputs,
            };
            if is_wanted {
                self.add(path)?;
            }
        }
        Ok(())
    }
}

/// By the file's name, or else by that of its folder, as in `out/1.txt`.
fn side(path: &Path) -> Option<Side> {
    let name = Path::new(path.file_name()?);
    match (names::read(name)?.1, folder_of(path).file_name().and_then(|folder| folder.to_str())) {
        (Side::Unmarked, Some("out" | "output" | "answers")) => Some(Side::Answer { rank: 0 }),
        (side, _) => Some(side),
    }
}

fn has_any(path: &Path, extensions: &[&str]) -> bool {
    extensions.iter().any(|extension| has_extension(path, extension))
}
