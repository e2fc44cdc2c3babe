//! A source file as people save it, and what can be told from its text.

use std::path::{Path, PathBuf};

use crate::model::error::{Result, cannot_read};
use crate::model::limits::MB;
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
        })
    }

    fn extension(&self) -> &str {
        self.path.extension().and_then(|extension| extension.to_str()).unwrap_or_default()
    }

    /// Whether it may include a header from its own folder.
    pub(super) fn includes_headers(&self) -> bool {
        let included = self
            .text
            .lines()
            .filter_map(|line| line.trim_start().strip_prefix('#')?.trim_start().strip_prefix("include"));
        included.map(str::trim_start).any(|name| !name.starts_with('<'))
    }

    /// Whether it names other files by its own place, so that a copy elsewhere would not find them.
    pub(super) fn needs_its_place(&self) -> bool {
        let is_module = |after: &str| {
            after
                .trim_start_matches(|letter: char| letter.is_alphanumeric() || letter == '_')
                .starts_with(';')
        };
        let marks: &[&str] = match self.extension() {
            "rs" if self.text.split("mod ").skip(1).any(is_module) => return true,
            "rs" => &["include!(", "include_str!(", "include_bytes!("],
            "py" => &["__file__"],
            "js" | "cjs" | "mjs" => &["'./", "\"./", "'../", "\"../", "__dirname"],
            _ => &[],
        };
        marks.iter().any(|mark| self.text.contains(mark))
    }

    /// The Python or JavaScript modules beside it that it loads, directly or through one another.
    pub(super) fn neighbours(&self) -> Vec<PathBuf> {
        let own = self.path.canonicalize().ok();
        let mut found: Vec<PathBuf> = Vec::new();
        let mut unread: Vec<String> = vec![self.text.clone()];
        while let Some(text) = unread.pop() {
            let names = words_of_imports(&text).flat_map(|word| self.files_for_module(word));
            for path in names.filter_map(|name| self.folder.join(name).canonicalize().ok()) {
                if path.is_file() && !found.contains(&path) && own.as_ref() != Some(&path) {
                    unread.extend(std::fs::read(&path).map(|bytes| generator::decode(&bytes)));
                    found.push(path);
                }
            }
        }
        found
    }

    /// The files that a word would stand for, if it were a module's name.
    fn files_for_module(&self, word: &str) -> Vec<String> {
        match self.extension() {
            "py" => {
                let stem = word.trim_start_matches(['.', '/']).replace('.', "/");
                vec![format!("{stem}.py"), format!("{stem}/__init__.py")]
            }
            "js" | "cjs" | "mjs" if word.starts_with('.') => vec![word.to_owned(), format!("{word}.js")],
            _ => Vec::new(),
        }
    }

    /// `dev/stdin` without the first slash is a common way to read on the judge, so it must work here too.
    pub(super) fn relative_stdin(&self) -> Option<PathBuf> {
        let mut literals = self.text.split(['"', '\'', '`']);
        literals.any(|literal| literal.trim_start_matches("./") == "dev/stdin").then(|| "dev/stdin".into())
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

/// Every word on the lines that load a module.
fn words_of_imports(text: &str) -> impl Iterator<Item = &str> {
    let loads =
        |line: &&str| line.starts_with("import ") || line.starts_with("from ") || line.contains("require(");
    let lines = text.lines().map(str::trim_start).filter(loads);
    lines.flat_map(|line| line.split([' ', ',', ';', '\'', '"'])).filter(|word| !word.is_empty())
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
