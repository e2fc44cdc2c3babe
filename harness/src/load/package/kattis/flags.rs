//! The arguments that a package gives its validators, and what they mean to the default output validator.

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::Value;

use super::Package;
use crate::model::comparison::{Comparison, Mixture, parse_tolerance};
use crate::model::error::{Result, bad_content};

/// The arguments for the validators of one kind.
#[derive(Debug, Clone, Default, PartialEq)]
pub(super) struct Flags {
    for_all: Vec<String>,
    by_name: BTreeMap<String, Vec<String>>,
}

impl Flags {
    pub(super) fn of(path: &Path, value: &Value) -> Result<Self> {
        let Value::Object(map) = value else {
            return Ok(Self { for_all: words_of(path, value)?, ..Self::default() });
        };
        let mut by_name = BTreeMap::new();
        if let (Some(Value::String(name)), Some(flags)) = (map.get("name"), map.get("flags")) {
            by_name.insert(name.clone(), words_of(path, flags)?);
        } else {
            for (name, flags) in map {
                by_name.insert(name.clone(), words_of(path, flags)?);
            }
        }
        Ok(Self { by_name, ..Self::default() })
    }

    /// A program's name may be written with its extension or without.
    pub(super) fn for_program(&self, program: &Path) -> Vec<String> {
        let mut names = [program.file_name(), program.file_stem()].into_iter().flatten();
        let own = names.find_map(|name| self.by_name.get(name.to_str()?));
        own.unwrap_or(&self.for_all).clone()
    }
}

pub(super) fn scalar(path: &Path, value: &Value) -> Result<String> {
    match value {
        Value::String(text) => Ok(text.clone()),
        Value::Number(_) | Value::Bool(_) => Ok(value.to_string()),
        _ => Err(bad_content(path, "a list, a map or nothing stands where a word or a number belongs")),
    }
}

/// From a list, or from a text with spaces.
pub(super) fn words_of(path: &Path, value: &Value) -> Result<Vec<String>> {
    match value {
        Value::Null => Ok(Vec::new()),
        Value::Array(items) => items.iter().map(|item| scalar(path, item)).collect(),
        _ => Ok(scalar(path, value)?.split_whitespace().map(str::to_owned).collect()),
    }
}

impl Package<'_> {
    pub(super) fn comparison(&mut self, flags: &Flags) -> Result<Comparison> {
        if let Some(folder) = self.root.find("output_validators")? {
            self.leave_out(folder.display(), "problem.yaml does not say `validation: custom`");
        }
        let words = [self.settings.output_flags.clone(), flags.for_all.clone()].concat();
        let mut words = words.iter();
        let mut mixture = Mixture { is_caseless: true, ..Mixture::default() };
        while let Some(flag) = words.next() {
            let mut tolerance = || {
                let missing =
                    || bad_content(&self.root.folder, format!("the flag {flag} needs a number after it"));
                words.next().and_then(|word| parse_tolerance(word)).ok_or_else(missing)
            };
            match flag.as_str() {
                "case_sensitive" => mixture.is_caseless = false,
                "space_change_sensitive" => mixture.compares_spaces = true,
                "float_absolute_tolerance" => mixture.absolute = Some(tolerance()?),
                "float_relative_tolerance" => mixture.relative = Some(tolerance()?),
                "float_tolerance" => {
                    mixture.absolute = Some(tolerance()?);
                    mixture.relative = mixture.absolute;
                }
                _ => {
                    let cause = format!("the default output validator has no flag {flag:?}");
                    return Err(bad_content(&self.root.folder, cause));
                }
            }
        }
        Ok(mixture.into())
    }
}
