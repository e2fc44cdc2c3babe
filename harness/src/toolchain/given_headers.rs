//! Headers that exist only as text, such as one that a package's format makes from its settings.

use std::path::PathBuf;

use super::cache::Cache;
use crate::model::digest;
use crate::model::error::Result;
use crate::store;

/// Writes each text to its relative path in the cache, and gives the folders that they are in, for `-I`.
pub(crate) fn header_folders(headers: &[(String, String)]) -> Result<Vec<PathBuf>> {
    if headers.is_empty() {
        return Ok(Vec::new());
    }
    let name = digest::of_parts(headers.iter().flat_map(|(path, text)| [path, text]));
    let cache = Cache::open()?;
    let root = match cache.get(&name) {
        Some(root) => root,
        None => {
            let draft = cache.draft()?;
            for (path, text) in headers {
                store::write(&draft.path().join(path), text.as_bytes())?;
            }
            cache.publish(draft, &name)?
        }
    };
    let mut folders: Vec<PathBuf> =
        headers.iter().map(|(path, _)| store::folder_of(&root.join(path)).to_owned()).collect();
    folders.dedup();
    Ok(folders)
}
