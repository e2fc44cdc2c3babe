//! Keeps the whole of an output that a finding shows only a part of.

use super::{Campaign, Found};
use crate::model::digest;
use crate::model::finding::Finding;
use crate::toolchain;

/// Enough to tell the outputs of different solutions on one input apart.
const OUTPUT_NAME_DIGITS: usize = 8;

/// Whether a command adds its findings to the corpus.
#[derive(Clone, Copy)]
pub(super) enum Keeping {
    InCorpus,
    /// It leaves the user's folders alone.
    InCache,
}

impl Campaign<'_> {
    /// A file that cannot be written costs the finding only its path.
    pub(super) fn keep_output(&self, found: &Found, finding: &mut Finding, keeping: Keeping) {
        let output = &found.example.failure.outcome.stdout;
        if finding.excerpts.is_none() || output.is_empty() {
            return;
        }
        let name = format!("{}-{}.txt", finding.name, &digest::of(output)[..OUTPUT_NAME_DIGITS]);
        let path = match keeping {
            Keeping::InCorpus => self.targets[found.entrant.target].corpus.keep_output(&name, output),
            Keeping::InCache => toolchain::keep_in_cache(&name, output),
        };
        finding.actual_path = path.ok().map(|path| path.display().to_string());
    }
}
