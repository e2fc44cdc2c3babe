//! Tells which line of the user's own files a stack frame or a compiler's message names.

use std::path::{Path, PathBuf};

use super::Program;
use crate::model::diagnosis::Quote;
use crate::os::files::real_path;

/// What follows a file's name before a line's number: in most messages, and in Python's.
const BEFORE_NUMBER: [&str; 2] = [":", "\", line "];

/// A program's source, and then its headers and modules.
pub(crate) struct OwnFiles(Vec<OwnFile>);

struct OwnFile {
    /// For people.
    name: String,
    /// Where its text is.
    path: PathBuf,
    /// The ways in which a message may name it.
    spellings: Vec<String>,
}

/// A line of one of the files.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Place {
    file: usize,
    line: usize,
}

impl Place {
    pub(crate) fn is_in_main_source(self) -> bool {
        self.file == 0
    }
}

impl OwnFile {
    fn new(name: String, path: &Path) -> Self {
        let paths = [path.to_owned()].into_iter().chain(real_path(path));
        let mut spellings: Vec<String> = paths.map(|path| path.display().to_string()).collect();
        // A JVM names no folder.
        spellings.extend(path.file_name().map(|name| format!("({}", name.display())));
        Self { name, path: path.to_owned(), spellings }
    }

    fn line_in(&self, text: &str) -> Option<usize> {
        let number_after = |mark: String| -> Option<usize> {
            let (_, after) = text.rsplit_once(&mark)?;
            after.split(|character: char| !character.is_ascii_digit()).next()?.parse().ok()
        };
        let marks =
            self.spellings.iter().flat_map(|name| BEFORE_NUMBER.map(|joint| format!("{name}{joint}")));
        marks.filter_map(number_after).find(|&line| line > 0)
    }
}

impl OwnFiles {
    /// `mirror` is the name under which the compiler may have seen the source's folder.
    pub(crate) fn of(program: &Program, mirror: &str) -> Option<Self> {
        let source = program.source.as_ref()?;
        let mut main = OwnFile::new(source.name.clone(), &source.copy);
        main.spellings.extend(source.invented_name.clone());
        let original = std::path::absolute(&source.name).unwrap_or_default();
        let here = std::env::current_dir().unwrap_or_default();
        let other = |path: &PathBuf| {
            let real = real_path(path).unwrap_or_else(|_| path.clone());
            let mut file =
                OwnFile::new(real.strip_prefix(&here).unwrap_or(&real).display().to_string(), path);
            let beside = original.parent().and_then(|folder| path.strip_prefix(folder).ok());
            file.spellings.extend(beside.map(|name| format!("{mirror}/{}", name.display())));
            file
        };
        let others = program.needed_files.iter().filter(|path| **path != original).map(other);
        Some(Self([main].into_iter().chain(others).collect()))
    }

    pub(crate) fn place_in(&self, text: &str) -> Option<Place> {
        self.0.iter().enumerate().find_map(|(file, own)| Some(Place { file, line: own.line_in(text)? }))
    }

    /// `FILE:LINE`.
    pub(crate) fn name(&self, place: Place) -> String {
        format!("{}:{}", self.0[place.file].name, place.line)
    }

    /// A file that cannot be read any more leaves the text empty.
    pub(crate) fn quote(&self, place: Place, message: &str) -> Quote {
        let file = &self.0[place.file];
        let source = generator::decode(&std::fs::read(&file.path).unwrap_or_default());
        Quote::new(&file.name, place.line, source.lines().nth(place.line - 1).unwrap_or_default(), message)
    }

    pub(crate) fn paths(&self) -> impl Iterator<Item = &Path> {
        self.0.iter().map(|file| file.path.as_path())
    }
}
