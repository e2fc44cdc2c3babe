//! What is known of a finding's cause: the test, the user's lines, and the description's guesses.

use super::{field, indented, safe};
use crate::model::diagnosis::{Diagnosis, Quote, TestPlace};
use crate::model::finding::Finding;
use crate::model::show;
use crate::report::wording::debug_offer;

/// A draft from samples alone may guess at every line. The JSON has them all.
const GUESSES_SHOWN: usize = 10;

/// Each cause's label and its text, whose first line says what the others quote.
pub(in crate::report) fn causes(finding: &Finding) -> Vec<(&'static str, String)> {
    let Diagnosis { test, faults, compiler_warnings, guesses, .. } = &finding.diagnosis;
    let mut causes = Vec::from_iter(test.map(|test| ("test", test_line(test))));
    causes.extend(faults.iter().map(|fault| ("fault", quoted(fault))));
    causes.extend(compiler_warnings.iter().map(|warning| ("compiler", quoted(warning))));
    causes.extend(guess_lines(guesses).map(|lines| ("guesses", lines)));
    causes
}

/// The last lines of a finding, which are printed when they are known.
pub(in crate::report) fn diagnosis(finding: &Finding) -> String {
    let mut text = String::new();
    for (label, cause) in causes(finding) {
        let cause = safe(&cause);
        let (heading, rows) = cause.split_once('\n').unwrap_or((&cause, ""));
        text += &(field(label, heading) + &indented(rows));
    }
    text.extend(debug_offer(finding).map(|offer| field(offer.label, &safe(offer.command))));
    text
}

fn test_line(TestPlace { number, of, first_line, last_line, passes_alone }: TestPlace) -> String {
    let lines = if first_line == last_line {
        format!("line {first_line}")
    } else {
        format!("lines {first_line} to {last_line}")
    };
    let alone = if passes_alone {
        "; it passes alone, so an earlier test probably leaves something behind"
    } else {
        ""
    };
    format!("{number} of {of} is the first to fail, at {lines} of the input{alone}")
}

fn quoted(quote: &Quote) -> String {
    format!("{}: {}\n{}", quote.place(), quote.message, row(quote))
}

fn row(quote: &Quote) -> String {
    format!("{:4} | {}", quote.line, quote.text)
}

fn guess_lines(guesses: &[Quote]) -> Option<String> {
    let file = &guesses.first()?.file;
    let mut lines = vec![format!("the input may be invalid, if one of these in {file} is wrong or matters")];
    lines.extend(guesses.iter().take(GUESSES_SHOWN).map(row));
    if guesses.len() > GUESSES_SHOWN {
        lines.push(format!("... and {}", show::counted((guesses.len() - GUESSES_SHOWN) as u64, "more line")));
    }
    Some(lines.join("\n"))
}
