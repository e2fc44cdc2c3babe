//! Reads a settings file in YAML.

use std::path::Path;

use serde::de::DeserializeOwned;

use crate::model::error::{Result, bad_content};

/// A text with nothing but comments gives the default. The parser's own budget bounds nesting and the growth of
/// aliases, so a hostile text is refused quickly.
pub(super) fn parse<T: DeserializeOwned + Default>(path: &Path, text: &str) -> Result<T> {
    let options = serde_saphyr::options! { with_snippet: false };
    let settings: Option<T> =
        serde_saphyr::from_str_with_options(text, options).map_err(|cause| bad_content(path, cause))?;
    Ok(settings.unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn read(text: &str) -> std::result::Result<Value, String> {
        parse(Path::new("some.yaml"), text).map_err(|error| error.to_string())
    }

    #[test]
    fn reads_settings_or_none() {
        assert_eq!(read("a: 1\nb: [x]\n"), Ok(json!({"a": 1, "b": ["x"]})));
        assert_eq!(read("# nothing\n"), Ok(Value::Null));
    }

    #[test]
    fn refuses_broken_deep_and_exploding_texts_by_name() {
        let mut bomb = "a0: &a0 [x, x]\n".to_owned();
        for level in 1..40 {
            bomb += &format!("a{level}: &a{level} [*a{0}, *a{0}]\n", level - 1);
        }
        for text in ["a: [1".to_owned(), "[".repeat(100_000), "- ".repeat(100_000), bomb] {
            assert!(read(&text).unwrap_err().starts_with("some.yaml: "));
        }
    }
}
