//! Fills the `{placeholders}` of a command line from the language table.

use std::collections::HashMap;
use std::ffi::{OsStr, OsString};

use super::BuildError;
use crate::model::error::Result;

#[derive(Clone, Default)]
pub(super) struct Values(HashMap<&'static str, Vec<OsString>>);

impl Values {
    pub(super) fn set<T: AsRef<OsStr>>(&mut self, name: &'static str, words: impl IntoIterator<Item = T>) {
        self.0.insert(name, words.into_iter().map(|word| word.as_ref().to_owned()).collect());
    }

    /// The placeholder stays known, and the words that hold it disappear.
    pub(super) fn clear(&mut self, name: &'static str) {
        self.0.insert(name, Vec::new());
    }

    pub(super) fn get(&self, name: &str) -> &[OsString] {
        self.0.get(name).map_or(&[], Vec::as_slice)
    }

    /// A word is repeated for each value of its placeholder, so one without values disappears.
    pub(super) fn expand(&self, template: &[String]) -> Result<Vec<OsString>> {
        let mut words = Vec::new();
        for word in template {
            words.extend(self.expand_word(word)?);
        }
        Ok(words)
    }

    fn expand_word(&self, word: &str) -> Result<Vec<OsString>> {
        let is_name = |name: &str| {
            !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_')
        };
        let parts = word.split_once('{').and_then(|(before, rest)| Some((before, rest.split_once('}')?)));
        let Some((before, (name, after))) = parts.filter(|(_, (name, _))| is_name(name)) else {
            return Ok(vec![word.into()]);
        };
        let unknown = || BuildError::UnknownPlaceholder { name: name.to_owned(), word: word.to_owned() };
        let values = self.0.get(name).ok_or_else(unknown)?;
        let tails = self.expand_word(after)?;
        let joined = |value: &OsString, tail: &OsString| -> OsString {
            [OsStr::new(before), value, tail].into_iter().collect()
        };
        Ok(values.iter().flat_map(|value| tails.iter().map(move |tail| joined(value, tail))).collect())
    }
}
