//! A source file as people save it, and what can be told from its text.

use std::path::{Path, PathBuf};

use super::headers;
use super::judge_s_paths::{self, RELATIVE_STDIN};
use crate::model::error::{Result, cannot_read};
use crate::model::limits::MB;
use crate::os::System;
use crate::store::read_at_most;

/// Judges take far less. A larger file is an input that was named by mistake.
const MAX_SOURCE_BYTES: u64 = 16 * MB;

pub(super) struct Source {
    /// As the user wrote it.
    pub(super) name: String,
    pub(super) path: PathBuf,
    pub(super) folder: PathBuf,
    /// In UTF-8 with LF, whatever the file is in.
    pub(super) text: String,
    /// Whether a compiler can take the file as it is.
    pub(super) is_plain: bool,
    /// The other sources that its compiler is given. Their paths change with their content.
    pub(super) companions: Vec<PathBuf>,
}

impl Source {
    pub(super) fn read(path: &Path) -> Result<Self> {
        let bytes = read_at_most(path, MAX_SOURCE_BYTES)?;
        let absolute = std::path::absolute(path).map_err(|error| cannot_read(path, error))?;
        Ok(Self {
            name: path.display().to_string(),
            folder: absolute.parent().unwrap_or(&absolute).to_owned(),
            path: absolute,
            text: without_coding_line(generator::decode(&bytes)),
            is_plain: std::str::from_utf8(&bytes).is_ok() && !bytes.contains(&0),
            companions: Vec::new(),
        })
    }

    pub(super) fn extension(&self) -> &str {
        self.path.extension().and_then(|extension| extension.to_str()).unwrap_or_default()
    }

    /// The text, but for what only a judge's system has.
    pub(super) fn text_to_build(&self) -> String {
        judge_s_paths::adapted(&self.text, System::THIS)
    }

    /// Where `text_to_build` reads its input, if that is in a file.
    pub(super) fn stand_in_for_stdin(&self) -> Option<PathBuf> {
        judge_s_paths::lacks_stdin(&self.text, System::THIS).then(|| RELATIVE_STDIN.into())
    }

    /// For C and C++: whether it has a `long` that is no part of `long long` or `long double`.
    pub(super) fn has_plain_long(&self) -> bool {
        let code = self.text.lines().map(|line| line.split("//").next().unwrap_or_default());
        let words: Vec<&str> = code
            .flat_map(|line| line.split(|letter: char| !letter.is_alphanumeric() && letter != '_'))
            .collect();
        let mut types = words.split(|word| !["long", "double", "int", "unsigned", ""].contains(word));
        types.any(|words| {
            words.iter().filter(|&&word| word == "long").count() == 1 && !words.contains(&"double")
        })
    }

    /// Whether it may include a header from its own folder.
    pub(super) fn includes_headers(&self) -> bool {
        let included = self
            .text
            .lines()
            .filter_map(|line| line.trim_start().strip_prefix('#')?.trim_start().strip_prefix("include"));
        included.map(str::trim_start).any(|name| !name.starts_with('<'))
            || headers::names_in(&self.text).any(|name| self.folder.join(name).is_file())
    }

    /// Whether it names other files by its own place, so that a copy elsewhere would not find them.
    pub(super) fn needs_its_place(&self, modules: &[PathBuf]) -> bool {
        let is_module = |after: &str| {
            after
                .trim_start_matches(|letter: char| letter.is_alphanumeric() || letter == '_')
                .trim_start()
                .starts_with(';')
        };
        let marks: &[&str] = match self.extension() {
            "rs" if self.text.split("mod ").skip(1).any(is_module) => return true,
            "rs" => &["include!(", "include_str!(", "include_bytes!("],
            "py" => &["__file__"],
            "js" | "cjs" | "mjs" if !modules.is_empty() => return true,
            "js" | "cjs" | "mjs" => {
                &["'./", "\"./", "'../", "\"../", "__dirname", "__filename", "import.meta"]
            }
            _ => &[],
        };
        marks.iter().any(|mark| self.text.contains(mark))
    }

    /// `dev/stdin` without the first slash is a common way to read on the judge, so it must work here too.
    pub(super) fn relative_stdin(&self) -> Option<PathBuf> {
        let mut literals = self.text.split(['"', '\'', '`']);
        literals
            .any(|literal| literal.trim_start_matches("./") == RELATIVE_STDIN)
            .then(|| RELATIVE_STDIN.into())
    }

    /// The names of data files on the lines that open one, such as `input.txt`.
    pub(super) fn opened_files(&self) -> Vec<String> {
        let is_data =
            |literal: &&str| [".txt", ".in", ".inp", ".out", ".dat"].iter().any(|end| literal.ends_with(end));
        let is_bare = |literal: &&str| ["input", "in", "output"].contains(literal);
        let mut names: Vec<String> = Vec::new();
        for line in self
            .text
            .lines()
            .map(str::trim_start)
            .filter(|line| !line.starts_with("//") && !line.starts_with('#'))
        {
            let opens = line.contains("open") || line.contains("File") || line.contains("fstream");
            let literals = line.split(['"', '\'']).skip(1).step_by(2);
            names.extend(
                literals.filter(|literal| is_data(literal) || opens && is_bare(literal)).map(str::to_owned),
            );
        }
        names
    }
}

/// The copy is in UTF-8, so a Python line that declares another encoding would now be wrong.
fn without_coding_line(text: String) -> String {
    let is_directive = |line: &str| {
        ["include", "define", "pragma", "if", "[", "!["]
            .iter()
            .any(|word| line[1..].trim_start().starts_with(word))
    };
    let head = text.split_inclusive('\n').take(2);
    let declaration = head
        .filter(|line| line.starts_with('#') && !is_directive(line))
        .find(|line| line.contains("coding:") || line.contains("coding="));
    match declaration {
        Some(line) => text.replacen(line, "#\n", 1),
        None => text,
    }
}
