//! Finds the user's files that a source loads, where no compiler lists them. In doubt, a file counts.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::Source;
use super::cache::files_below;
use crate::os::files::real_path;

const JAVASCRIPT_ENDINGS: [&str; 7] = ["", ".js", ".cjs", ".mjs", ".json", "/index.js", "/package.json"];
/// Ends the walk through a link that leads back to its own folder.
const DEEPEST_FOLDER: usize = 8;

/// The Python or JavaScript modules that a source loads, directly or through one another.
/// Their order is part of the hash in a journal.
pub(super) fn imported(source: &Source, searched: &[PathBuf]) -> Vec<PathBuf> {
    let own = real_path(&source.path).ok();
    let roots = [std::slice::from_ref(&source.folder), &added_to_sys_path(source), searched].concat();
    let mut found: Vec<PathBuf> = Vec::new();
    let mut unread: Vec<(PathBuf, String)> = vec![(source.folder.clone(), source.text.clone())];
    while let Some((folder, text)) = unread.pop() {
        let candidates = match source.extension() {
            "py" => python_candidates(&text, &folder, &roots),
            "js" | "cjs" | "mjs" => javascript_candidates(&text, &folder, searched),
            _ => Vec::new(),
        };
        for path in candidates.iter().filter(|path| path.is_file()).filter_map(|path| real_path(path).ok()) {
            if !found.contains(&path) && own.as_ref() != Some(&path) {
                unread.push((path.parent().unwrap_or(&path).to_owned(), text_of(&path)));
                found.push(path);
            }
        }
    }
    found
}

pub(super) fn text_of(path: &Path) -> String {
    generator::decode(&fs::read(path).unwrap_or_default())
}

/// The folders that are quoted on a line with `sys.path`.
fn added_to_sys_path(source: &Source) -> Vec<PathBuf> {
    let mut folders = Vec::new();
    for line in source.text.lines().filter(|line| line.contains("sys.path")) {
        let climbs = line.matches("dirname").count() + line.matches(".parent").count();
        let start = source.path.ancestors().nth(climbs.max(1)).unwrap_or(&source.folder);
        let parts: PathBuf = literals(line).collect();
        // A part that is appended to a folder's name starts with a slash.
        folders.extend([start.join(&parts), start.join(parts.strip_prefix("/").unwrap_or(&parts))]);
    }
    folders
}

fn literals(line: &str) -> impl Iterator<Item = &str> {
    line.split(['"', '\'', '`']).skip(1).step_by(2)
}

fn python_candidates(text: &str, folder: &Path, roots: &[PathBuf]) -> Vec<PathBuf> {
    let mut candidates = Vec::new();
    for statement in python_imports(text) {
        let words: Vec<&str> = statement
            .split(|letter: char| !is_name(letter) && letter != '.')
            .filter(|word| !word.is_empty())
            .collect();
        let mut names: Vec<String> = words.iter().map(|&word| word.to_owned()).collect();
        if let ["from", package, "import", members @ ..] = &words[..] {
            names.extend(
                members
                    .iter()
                    .map(|member| format!("{}.{member}", package.strip_suffix('.').unwrap_or(package))),
            );
        }
        for name in names {
            let relative = name.trim_start_matches('.');
            let dots = name.len() - relative.len();
            let starts: Vec<&Path> = match dots.checked_sub(1) {
                Some(climbs) => folder.ancestors().nth(climbs).into_iter().collect(),
                None => roots.iter().map(PathBuf::as_path).collect(),
            };
            // `a.b` loads `a` too.
            let stem = PathBuf::from(relative.replace('.', "/"));
            for stem in stem.ancestors().filter(|stem| !stem.as_os_str().is_empty()) {
                for module in starts.iter().map(|start| start.join(stem)) {
                    candidates.extend([module.with_extension("py"), module.join("__init__.py")]);
                }
            }
        }
    }
    candidates
}

/// The statements that import, each on one line.
fn python_imports(text: &str) -> Vec<String> {
    let text = text.replace("\\\n", " ");
    let mut statements = Vec::new();
    let mut lines = text.lines().map(str::trim_start).filter(|line| !line.starts_with('#'));
    let imports = |part: &&str| part.starts_with("import ") || part.starts_with("from ");
    while let Some(line) = lines.next() {
        if imports(&line) {
            let mut statement = line.to_owned();
            let mut is_open =
                line.split('#').next().is_some_and(|code| code.contains('(') && !code.contains(')'));
            while is_open && let Some(more) = lines.next() {
                statement.extend([" ", more]);
                is_open = !more.contains(')');
            }
            statements.push(statement);
        } else if line.contains("__import__(") || line.contains("import_module(") {
            statements.extend(literals(line).map(str::to_owned));
        }
        statements
            .extend(line.split([':', ';']).skip(1).map(str::trim_start).filter(imports).map(str::to_owned));
    }
    statements
}

fn javascript_candidates(text: &str, folder: &Path, searched: &[PathBuf]) -> Vec<PathBuf> {
    let loads = |line: &&str| ["require", "import", "from"].iter().any(|word| line.contains(word));
    let mut candidates = Vec::new();
    for name in text.lines().filter(loads).flat_map(literals).filter(|name| !name.is_empty()) {
        if name.starts_with('.') || name.starts_with('/') && !name.starts_with("/dev/") {
            let files = JAVASCRIPT_ENDINGS.map(|ending| folder.join(format!("{name}{ending}")));
            candidates.extend(files.into_iter().filter(|path| is_javascript(path)));
        } else if name.starts_with(|letter| is_name(letter) || letter == '@') {
            let stores =
                folder.ancestors().map(|above| above.join("node_modules")).chain(searched.iter().cloned());
            for store in stores {
                candidates.push(store.join(format!("{name}.js")));
                candidates
                    .extend(files_below(&store.join(name)).into_iter().filter(|path| is_javascript(path)));
            }
        }
    }
    candidates
}

fn is_javascript(path: &Path) -> bool {
    path.extension().is_some_and(|end| ["js", "cjs", "mjs", "json", "node"].iter().any(|known| end == *known))
}

/// The archives on a Java class path, and the classes and sources there that a source names, directly or not.
pub(super) fn on_class_path(source: &Source, declared: &[String], class_path: &[PathBuf]) -> Vec<PathBuf> {
    let mut archives = Vec::new();
    for entry in class_path {
        if entry.ends_with("*") {
            let files = entries_of(entry.parent().unwrap_or(entry));
            archives
                .extend(files.into_iter().filter(|path| path.extension().is_some_and(|end| end == "jar")));
        } else if entry.is_file() {
            archives.push(entry.clone());
        }
    }
    let mut classes: Vec<PathBuf> = Vec::new();
    let mut words: BTreeSet<String> = words_in(&source.text).collect();
    loop {
        let is_named = |path: &Path| {
            let stem = path.file_stem().unwrap_or_default().to_string_lossy();
            let outer = stem.split('$').next().unwrap_or_default();
            let is_code = path.extension().is_none_or(|end| end == "class" || end == "java");
            is_code && words.contains(outer) && !declared.iter().any(|name| name == outer)
        };
        let mut more: Vec<PathBuf> =
            class_path.iter().flat_map(|folder| walk(folder, &is_named, 0)).collect();
        more.retain(|path| path.extension().is_some() && *path != source.path && !classes.contains(path));
        if more.is_empty() {
            return [archives, classes].concat();
        }
        for path in more {
            words.extend(words_in(&String::from_utf8_lossy(&fs::read(&path).unwrap_or_default())));
            classes.push(path);
        }
    }
}

/// The files at or below a folder whose names all stand in the text: the data that a program may open there.
pub(super) fn named_in(text: &str, folder: &Path) -> Vec<PathBuf> {
    let names: BTreeSet<&str> =
        text.lines().flat_map(literals).flat_map(|literal| literal.split('/')).collect();
    let is_named =
        |path: &Path| path.file_name().is_some_and(|name| names.contains(&*name.to_string_lossy()));
    walk(folder, &is_named, 0)
}

/// Enters only the folders, and gives only the files, that are wanted.
fn walk(folder: &Path, is_wanted: &dyn Fn(&Path) -> bool, depth: usize) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for path in entries_of(folder).into_iter().filter(|path| is_wanted(path)) {
        if path.is_file() {
            files.push(path);
        } else if depth < DEEPEST_FOLDER {
            files.extend(walk(&path, is_wanted, depth + 1));
        }
    }
    files
}

fn entries_of(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<PathBuf> =
        fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

fn is_name(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

fn words_in(text: &str) -> impl Iterator<Item = String> {
    text.split(|letter| !is_name(letter)).filter(|word| !word.is_empty()).map(str::to_owned)
}
