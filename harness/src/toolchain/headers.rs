//! Where a C or C++ compiler looks for headers, and what the user adds to that.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::cache::files_below;
use super::{BuildError, Source, header_folders};
use crate::model::error::{Result, cannot_read, cannot_write};
use crate::os;
use crate::os::files::real_path;
use crate::store::folder_of;

/// A folder of links to what lies beside the source, which is searched after the system's folders.
/// The source's folder itself cannot be: GCC would then drop it from the front of the search for quoted names.
pub(crate) const MIRROR: &str = "banrye_beside";

const ALL_HEADERS: &str = include_str!("../../assets/stdc++.h");

/// `-I` and `-D`. They mean nothing to other languages.
#[derive(Debug, Clone, Default)]
pub(crate) struct Preprocessor {
    /// Relative to the current folder.
    pub(crate) include_folders: Vec<PathBuf>,
    /// `NAME` or `NAME=VALUE`.
    pub(crate) defines: Vec<String>,
}

impl Preprocessor {
    /// For a compiler, which runs in another folder.
    pub(super) fn flags(&self) -> Result<Vec<OsString>> {
        let mut flags: Vec<OsString> = Vec::new();
        for folder in &self.include_folders {
            if !folder.is_dir() {
                return Err(BuildError::NoIncludeFolder(folder.clone()).into());
            }
            let absolute = std::path::absolute(folder).map_err(|error| cannot_read(folder, error))?;
            flags.extend(["-I".into(), os::files::name_for_programs(&absolute).into()]);
        }
        flags.extend(self.define_flags().map(OsString::from));
        Ok(flags)
    }

    /// As the user wrote them, which is the same on every machine.
    pub(crate) fn written_flags(&self) -> Vec<String> {
        let folders = self.include_folders.iter().map(|folder| format!("-I{}", folder.display()));
        folders.chain(self.define_flags()).collect()
    }

    fn define_flags(&self) -> impl Iterator<Item = String> {
        self.defines.iter().map(|define| format!("-D{define}"))
    }
}

/// Fills `mirror` with a link to each entry of the source's folder, or where there are none, with copies of the
/// headers that the source names and of the folders that they are in.
pub(super) fn make_mirror(source: &Source, mirror: &Path) -> Result<()> {
    std::fs::create_dir(mirror).map_err(|error| cannot_write(mirror, error))?;
    for entry in std::fs::read_dir(&source.folder).into_iter().flatten().flatten() {
        let (name, original) = (entry.file_name(), entry.path());
        let is_named = || names_in(&source.text).any(|header| Path::new(header).starts_with(&name));
        if os::files::link(&original, &mirror.join(&name)).is_err() && is_named() {
            let files = if original.is_dir() { files_below(&original) } else { vec![original] };
            // Only a source that needs a missing copy fails, with the compiler's own message.
            let _ = files.iter().try_for_each(|file| {
                let copy = mirror.join(file.strip_prefix(&source.folder).unwrap_or(Path::new(&name)));
                std::fs::create_dir_all(folder_of(&copy)).and_then(|()| std::fs::copy(file, copy)).map(drop)
            });
        }
    }
    Ok(())
}

/// The folder that is searched last. It has `bits/stdc++.h`, which only GCC's library comes with.
pub(super) fn supplied_folder() -> Result<PathBuf> {
    let bits = header_folders(&[("bits/stdc++.h".to_owned(), ALL_HEADERS.to_owned())])?;
    Ok(folder_of(&bits[0]).to_owned())
}

/// The folders that `cc -E -v` lists, in whatever language it speaks: indented, or quoted if they do not exist.
pub(super) fn listed_folders(listing: &str) -> Vec<PathBuf> {
    let mut folders = Vec::new();
    for line in listing.lines() {
        let existing = line.strip_prefix(' ').map(Path::new).filter(|path| path.is_dir());
        let missing = line.split('"').nth(1).map(Path::new).filter(|path| !path.exists());
        let Some(folder) = existing.or(missing).filter(|path| path.is_absolute()) else { continue };
        folders.push(folder.to_owned());
        // GCC names a system header by its real path, where that is shorter.
        folders.extend(real_path(folder).ok().filter(|real| real != folder));
    }
    folders
}

/// The names that a text includes or asks for with `__has_include`, in either kind of brackets.
pub(super) fn names_in(text: &str) -> impl Iterator<Item = &str> {
    text.split("include").skip(1).filter_map(|after| {
        let name = after.trim_start_matches([' ', '\t', '(']).strip_prefix(['<', '"'])?;
        name.split(['>', '"', '\n']).next().filter(|name| !name.is_empty())
    })
}

/// Every place where one of the names could be found. Below a missing folder, that folder stands for them all.
pub(super) fn places<'a>(folders: &'a BTreeSet<PathBuf>, names: &'a BTreeSet<PathBuf>) -> BTreeSet<PathBuf> {
    let place = |folder: &PathBuf, name: &PathBuf| {
        let path = folder.join(name);
        path.ancestors().take_while(|above| !above.exists()).last().unwrap_or(&path).to_owned()
    };
    folders.iter().flat_map(|folder| names.iter().map(move |name| place(folder, name))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_a_search_path_in_any_language() {
        let listing = "nicht vorhandenes Verzeichnis \"/no/such\" wird ignoriert\nignoriere \"/no/other\"\n \
                       /no/cc1 -E -v\nSuche für »#include <...>« beginnt hier:\n /\nEnde der Suchliste.\n";
        assert_eq!(listed_folders(listing), ["/no/such", "/no/other", "/"].map(PathBuf::from));
    }

    #[test]
    fn finds_included_and_probed_names() {
        let text = "#include<a/b>\n# include \"c.h\"\n#if __has_include(<d.h>)\nint included;";
        assert_eq!(names_in(text).collect::<Vec<_>>(), ["a/b", "c.h", "d.h"]);
    }
}
