//! Drafts an `input.fmt` from sample inputs and a statement.
//!
//! The layout comes from the statement's `picture`, or `infer` finds it in the samples. `told` and `guesses` propose
//! rules for its fields, and `settle` keeps those that the real reader and generator bear out.

mod conditions;
mod guesses;
mod infer;
mod layout;
mod line_shapes;
mod naming;
mod picture;
mod reading;
mod seen;
mod settle;
mod sketch;
mod statement;
mod term;
mod told;
mod values;
mod write;

use self::layout::{FieldId, Layout};
use self::reading::Lines;
use self::sketch::{Kind, Sketch};
use self::statement::Statement;
use crate::text::is_blank;

/// Unused sentences are cut short, and then only counted, so that a description stays within its 64 KB.
const LONGEST_QUOTE_BYTES: usize = 400;
const MOST_QUOTES: usize = 100;
/// So many layouts are tried before the loosest.
const MOST_ATTEMPTS: usize = 4;

/// Why there is no draft.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DraftError {
    /// Neither the files nor the statement hold an input.
    #[error("there is no sample input; name a file that holds one, or paste the samples with the statement")]
    NoSample,
    /// A description has no way to write it.
    #[error(
        "a sample has the character {0:?}, and a description has only ASCII; if that file is the statement, give it a line \"Input\""
    )]
    NotAscii(char),
    /// With the reader's or the generator's objection.
    #[error("no description fits all of the samples: {0}")]
    Unfit(String),
}

/// Whether a text is a problem's statement, and not an input.
pub fn is_statement(text: &str) -> bool {
    statement::is_statement(text)
}

/// The text of an `input.fmt` that accepts every sample, those in the statement too.
pub fn draft(samples: &[String], statement: Option<&str>) -> Result<String, DraftError> {
    let statement = statement.map(statement::read).unwrap_or_default();
    let mut all: Vec<String> = Vec::new();
    for sample in samples.iter().chain(&statement.samples) {
        if !sample.chars().all(is_blank) && !all.iter().any(|known| known.trim() == sample.trim()) {
            all.push(sample.clone());
        }
    }
    if all.is_empty() {
        return Err(DraftError::NoSample);
    }
    if let Some(letter) =
        all.iter().flat_map(|sample| sample.chars()).find(|&letter| !letter.is_ascii() && !is_blank(letter))
    {
        return Err(DraftError::NotAscii(letter));
    }
    let lines: Vec<Lines> = all.iter().map(|sample| reading::lines(sample)).collect();
    let pictured = picture::whole(&statement.picture, &lines).map(|layout| (layout.fields.len(), layout));
    let inferred = std::iter::once_with(|| inferred(&statement, &lines)).flatten().take(MOST_ATTEMPTS);
    let loosest = std::iter::once_with(|| (0, Layout::loosest(&lines)));
    let mut objection = String::new();
    for (first_inferred, mut layout) in pictured.into_iter().chain(inferred).chain(loosest) {
        let Some(observed) = seen::observe(&layout, &lines) else { continue };
        let has_told_names = layout.fields[first_inferred..].iter().any(|field| !field.name.base.is_empty());
        naming::fill(&mut layout, &observed, &statement);
        // A number that is too long even for a long integer is a string of digits.
        let as_text = observed.fields.iter().any(|seen| seen.has_long).then_some(Kind::Text);
        for long_as in std::iter::once(Kind::Integer).chain(as_text) {
            let sketch = Sketch::new(layout.clone(), observed.clone(), first_inferred, &statement, long_as);
            match settle::settle(&sketch, &statement, &all) {
                Ok(settled) => {
                    let quotes: Vec<&str> =
                        settled.unused.iter().map(|&at| statement.sentences[at].text.as_str()).collect();
                    return Ok(heading(&sketch, &statement, has_told_names)
                        + &settled.lines
                        + &unused(&quotes));
                }
                Err(cause) => objection = cause,
            }
        }
    }
    Err(DraftError::Unfit(objection))
}

/// Layouts from the samples, the likeliest first, each with the number of its fields that the picture gave.
fn inferred(statement: &Statement, samples: &[Lines]) -> Vec<(FieldId, Layout)> {
    let mut ranked = Vec::new();
    let starts = picture::starts(&statement.picture).filter(|start| seen::fits_start(start, samples)).take(2);
    for start in starts.chain([Layout::default()]) {
        for (mut layout, cost) in infer::layouts(&start, samples) {
            let Some(observed) = seen::observe(&layout, samples) else { continue };
            let merit = naming::from_prose(&mut layout, &observed, statement);
            ranked.push((cost - merit, (start.fields.len(), layout)));
        }
        if !ranked.is_empty() {
            break;
        }
    }
    ranked.sort_by_key(|&(cost, _)| cost);
    ranked.into_iter().map(|(_, layout)| layout).collect()
}

/// The guesses that concern no single line.
fn heading(sketch: &Sketch, statement: &Statement, has_told_names: bool) -> String {
    let layout = match sketch.first_inferred {
        0 => "the layout comes from the samples",
        _ => "the layout after the first lines comes from the samples",
    };
    let guesses = [
        (sketch.first_inferred < sketch.layout.fields.len(), layout),
        (
            has_told_names,
            "the statement's names, and so its bounds, were matched to the values by their order",
        ),
        (statement.has_flat_powers, "a bound such as 105 is 10^5, whose exponent was lowered in copying"),
    ];
    guesses.iter().filter(|(applies, _)| *applies).map(|(_, guess)| format!("# guess: {guess}\n")).collect()
}

fn unused(sentences: &[&str]) -> String {
    let quote = |sentence: &&str| {
        let short = &sentence[..sentence.floor_char_boundary(LONGEST_QUOTE_BYTES)];
        format!("# unused: {short}{}\n", if short.len() < sentence.len() { "…" } else { "" })
    };
    let mut text: String = sentences.iter().take(MOST_QUOTES).map(quote).collect();
    if sentences.len() > MOST_QUOTES {
        text += &format!("# unused: {} more sentences\n", sentences.len() - MOST_QUOTES);
    }
    text
}
