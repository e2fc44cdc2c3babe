//! What a build depended on beside its command and its source, and whether any of that has changed.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::headers;
use crate::model::digest;
use crate::os::System;
use crate::os::files::{real_path, stamp};

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Dependencies {
    /// The user's files, in the compiler's order. Their content counts.
    pub(super) own: Vec<PathBuf>,
    /// Installed headers and libraries. They are many, so their stamps stand for their content.
    pub(super) installed: BTreeSet<PathBuf>,
    /// Where a new file could take the place of one that was read.
    vacant: BTreeSet<PathBuf>,
    /// Those that the source itself read, as with Rust's `env!`.
    variables: Vec<String>,
}

impl Dependencies {
    /// From a makefile rule as compilers write it. `beside` is the folder that [`headers::MIRROR`] stood for.
    pub(super) fn of_rule(rule: &str, beside: &Path, system_folders: &[PathBuf]) -> Self {
        let mut found = Self::default();
        for path in prerequisites(rule) {
            let path =
                path.strip_prefix(headers::MIRROR).map_or_else(|_| path.clone(), |name| beside.join(name));
            // MinGW spells one folder in several ways, with other cases and with `..`.
            let real = (System::THIS == System::Windows).then(|| real_path(&path).ok()).flatten();
            if system_folders.iter().any(|folder| real.as_ref().unwrap_or(&path).starts_with(folder)) {
                found.installed.insert(path);
            } else if path.is_absolute() {
                found.own.push(path);
            }
        }
        let settings = rule.lines().filter_map(|line| line.strip_prefix("# env-dep:"));
        found.variables =
            settings.filter_map(|setting| setting.split('=').next()).map(str::to_owned).collect();
        found
    }

    /// Notes where a header could appear that the compiler would prefer, or that `__has_include` would find.
    pub(super) fn watch_search_path(&mut self, searched: &[PathBuf], source: &str) {
        let folders: BTreeSet<PathBuf> = searched.iter().cloned().collect();
        let mut names: BTreeSet<PathBuf> = headers::names_in(source).map(PathBuf::from).collect();
        for path in &self.own {
            let text = generator::decode(&fs::read(path).unwrap_or_default());
            let included: BTreeSet<PathBuf> = headers::names_in(&text).map(PathBuf::from).collect();
            // A quoted name is first sought beside the header that has it.
            let own_folder = path.parent().map(Path::to_owned).into_iter().collect();
            self.vacant.extend(headers::places(&own_folder, &included));
            names.extend(included);
        }
        for path in self.own.iter().chain(&self.installed) {
            names.extend(
                folders.iter().filter_map(|folder| path.strip_prefix(folder).ok()).map(Path::to_owned),
            );
        }
        self.vacant.extend(headers::places(&folders, &names));
        self.vacant.retain(|path| !path.exists());
    }

    /// A digest of the source and the user's files, and of nothing that differs between machines.
    pub(super) fn hash(&self, source: &str) -> String {
        let contents = self.own.iter().map(|path| read_for_hash(path).unwrap_or_else(|| b"missing".to_vec()));
        digest::of_parts([source.as_bytes().to_vec()].into_iter().chain(contents))
    }

    /// A digest of all the rest, as it is now on this machine.
    pub(super) fn surroundings(&self) -> String {
        let stamps =
            self.installed.iter().map(|path| path.metadata().map(|file| stamp(&file)).unwrap_or_default());
        let taken = self.vacant.iter().filter(|path| path.exists()).map(|path| path.display().to_string());
        let values = self.variables.iter().map(|name| format!("{:?}", std::env::var_os(name)));
        digest::of_parts(stamps.chain(taken).chain(values))
    }

    /// Whether a file was saved while the compiler ran, so that nobody knows which content it saw.
    pub(super) fn changed_since(&self, start: SystemTime) -> bool {
        let meanwhile = start..=SystemTime::now();
        let mut times =
            self.own.iter().chain(&self.installed).filter_map(|path| path.metadata().ok()?.modified().ok());
        times.any(|time| meanwhile.contains(&time))
    }
}

/// A file of a program's, so that a checkout on Windows gives the hash that one on Linux does.
pub(super) fn read_for_hash(path: &Path) -> Option<Vec<u8>> {
    Some(System::THIS.plain_text(fs::read(path).ok()?))
}

/// The paths in a makefile rule's first line.
fn prerequisites(rule: &str) -> Vec<PathBuf> {
    let rule = rule.replace("\\\n", " ").replace("\\ ", "\0").replace("\\#", "#").replace("$$", "$");
    let paths = rule.lines().next().and_then(|line| line.split_once(": ")).map_or("", |(_, paths)| paths);
    paths.split(' ').filter(|path| !path.is_empty()).map(|path| path.replace('\0', " ").into()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tells_the_user_s_files_from_the_system_s() {
        let rule = "program: copy.c /usr/include/a.h \\\n /my\\ code/b.h banrye_beside/lib/c.h\n\n# env-dep:STEP=1\n";
        let found = Dependencies::of_rule(rule, Path::new("/src"), &["/usr/include".into()]);
        assert_eq!(found.own, ["/my code/b.h", "/src/lib/c.h"].map(PathBuf::from));
        assert_eq!(found.installed, ["/usr/include/a.h".into()].into());
        assert_eq!(found.variables, ["STEP"]);
    }
}
