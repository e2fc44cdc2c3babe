//! Finds the headers that a repository keeps for all of its packages.

use crate::os::files::real_path;
use std::path::{Path, PathBuf};

const HEADER: &str = "testlib.h";
/// Where packages and repositories keep it.
const PLACES: [&str; 5] = ["", "files", "common", "testlib", "third_party/testlib"];
/// The deepest packages lie six folders below their repository, and a downloaded one has no `.git` to end at.
const MOST_LEVELS_UP: usize = 7;

/// The nearest folder with `testlib.h`. If there is none, `-I` may still name one, or else the build says what to do.
pub(super) fn folder_for(package: &Path) -> Option<PathBuf> {
    nearest(package, &PLACES, |folder| folder.join(HEADER).is_file())
}

/// The first of these places that is `wanted`, in the package or else in the repository around it.
pub(super) fn nearest(package: &Path, places: &[&str], wanted: impl Fn(&Path) -> bool) -> Option<PathBuf> {
    let real = real_path(package).ok()?;
    for around in real.ancestors().take(1 + MOST_LEVELS_UP) {
        let found = places.iter().map(|place| around.join(place)).find(|folder| wanted(folder));
        if found.is_some() || around.join(".git").exists() {
            return found;
        }
    }
    None
}
