//! Keeps a small result that is costly to work out in the build cache.

use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::cache::Cache;
use crate::model::digest;
use crate::model::error::{Result, cannot_write};

pub(crate) struct Memo {
    cache: Cache,
    name: String,
}

impl Memo {
    /// `key` is everything that the result depends on.
    pub(crate) fn open<T: AsRef<[u8]>>(kind: &str, key: impl IntoIterator<Item = T>) -> Result<Self> {
        Ok(Self { cache: Cache::open()?, name: format!("{}.{kind}", digest::of_parts(key)) })
    }

    /// A damaged result is a missing one.
    pub(crate) fn get<T: DeserializeOwned>(&self) -> Option<T> {
        serde_json::from_slice(&self.cache.read(&self.name)?).ok()
    }

    pub(crate) fn put(&self, result: &impl Serialize) -> Result<()> {
        let text = serde_json::to_vec(result).map_err(|error| cannot_write(Path::new(&self.name), error))?;
        self.cache.write(&self.name, &text)
    }
}
