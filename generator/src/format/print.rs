//! Writes values in the judge's exact form.

use super::model::{Domain, ListRules};

/// Every word is followed by a space, and the last one's gives way to the line's end.
pub(super) fn end_line(text: &mut Vec<u8>, start: usize) {
    if text.len() > start && text.last() == Some(&b' ') {
        text.pop();
    }
    text.push(b'\n');
}

/// One row of a list. Its last line is left open.
pub(super) fn print_row(text: &mut Vec<u8>, domain: &Domain, rules: &ListRules, row: &[i64]) {
    for (index, &value) in row.iter().enumerate() {
        print_value(text, domain, value);
        let is_last = index + 1 == row.len();
        if rules.lines && !is_last {
            text.push(b'\n');
        } else if rules.spaced || is_last {
            text.push(b' ');
        }
    }
}

pub(super) fn print_value(text: &mut Vec<u8>, domain: &Domain, value: i64) {
    if let Some(letters) = &domain.letters {
        return text.push(letters[value as usize]);
    }
    if value < 0 {
        text.push(b'-');
    }
    let start = text.len();
    let mut rest = value.unsigned_abs();
    while rest > 0 || text.len() == start {
        text.push(b'0' + (rest % 10) as u8);
        rest /= 10;
    }
    text[start..].reverse();
}
