//! Names that come from content. Saved cases are named by these, so they never change.

use sha2::{Digest, Sha256};

/// The SHA-256 of the bytes, in hexadecimal.
pub(crate) fn of(bytes: &[u8]) -> String {
    format!("{:x}", Sha256::digest(bytes))
}

/// A short digest of several parts, in which the borders between them count.
pub(crate) fn of_parts<T: AsRef<[u8]>>(parts: impl IntoIterator<Item = T>) -> String {
    let mut hasher = Sha256::new();
    for part in parts {
        hasher.update((part.as_ref().len() as u64).to_le_bytes());
        hasher.update(part);
    }
    format!("{:x}", hasher.finalize())[..24].to_owned()
}
