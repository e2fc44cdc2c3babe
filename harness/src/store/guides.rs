//! `guides.json`: the inputs that a run's guided search builds on.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::files::{read_json, write_json};
use crate::model::error::Result;

const FORMAT: u64 = 1;
const FILE_NAME: &str = "guides.json";

#[derive(Serialize, Deserialize)]
struct Guides {
    format: u64,
    /// In the order of the journal's problems.
    problems: Vec<StoredGuide>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct StoredGuide {
    pub(crate) by_answer: Vec<KeptInput>,
    /// The format has it, and the search has no use for it. Nor has it for `cpu_micros`.
    pub(crate) slowest: Vec<KeptInput>,
}

/// It has a seed or a text.
#[derive(Serialize, Deserialize)]
pub(crate) struct KeptInput {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) seed: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) text: Option<String>,
    /// Hashes of its answer's kind and of the whole answer, and its work.
    pub(crate) answer: Option<[u64; 3]>,
    pub(crate) cpu_micros: u64,
    pub(crate) hits: u64,
}

/// None, if the file is missing or damaged. It holds no result, and a run soon learns as much again.
pub(super) fn read(folder: &Path) -> Vec<StoredGuide> {
    read_json(&folder.join(FILE_NAME), FORMAT).map_or_else(|_| Vec::new(), |guides: Guides| guides.problems)
}

pub(super) fn write(folder: &Path, problems: Vec<StoredGuide>) -> Result<()> {
    write_json(&folder.join(FILE_NAME), &Guides { format: FORMAT, problems })
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    #[test]
    fn the_first_format_opens_whole() {
        let guides =
            super::read(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/formats/guides-1"));
        let [guide] = &guides[..] else { panic!("{} guides", guides.len()) };
        assert_eq!(guide.by_answer[0].seed.as_deref(), Some("few-5-1402"));
        assert_eq!(guide.by_answer[0].answer, Some([17, u64::MAX, 40]));
        assert_eq!((guide.slowest[0].text.as_deref(), guide.slowest[0].cpu_micros), (Some("2\n7 7\n"), 5200));
    }
}
