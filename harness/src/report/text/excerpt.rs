//! An excerpt of a long output, with its lines' numbers and a mark at the difference.

use super::safe;
use crate::model::excerpt::{Excerpt, Row};

/// The heading, and below it the rows.
pub(super) fn excerpt(excerpt: &Excerpt) -> (String, String) {
    if excerpt.lines == 0 {
        return ("(nothing)".to_owned(), String::new());
    }
    let width = excerpt.numbered().last().map_or(0, |row| row.number.to_string().len());
    let mut rows = String::new();
    for Row { number, before, marked, after } in excerpt.numbered() {
        let pointer = if marked.is_some() { '>' } else { ' ' };
        let marked_text = marked.unwrap_or_default();
        rows += &format!("{pointer} {number:width$} | {before}{marked_text}{after}\n");
        if marked.is_some() && !(before.is_empty() && after.is_empty()) {
            let blank: String =
                before.chars().map(|character| if character == '\t' { '\t' } else { ' ' }).collect();
            rows += &format!("  {:width$} | {blank}{}\n", "", "^".repeat(marked_text.chars().count().max(1)));
        }
    }
    (excerpt.length(), safe(&rows))
}
