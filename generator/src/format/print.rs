//! Writes values in the judge's exact form.

use super::model::{Domain, ListRules, Notation};

/// For each field that later ones quote, its text in each round.
pub(super) type Names = [Vec<Vec<u8>>];

/// Every word is followed by a space, and the last one's gives way to the line's end.
pub(super) fn end_line(text: &mut Vec<u8>, start: usize) {
    if text.len() > start && text.last() == Some(&b' ') {
        text.pop();
    }
    text.push(b'\n');
}

/// One row of a list. Its last line is left open.
pub(super) fn print_row(text: &mut Vec<u8>, domain: &Domain, names: &Names, rules: &ListRules, row: &[i64]) {
    for (index, &value) in row.iter().enumerate() {
        print_value(text, domain, names, value);
        let is_last = index + 1 == row.len();
        if rules.lines && !is_last {
            text.push(b'\n');
        } else if rules.spaced || is_last {
            text.push(b' ');
        }
    }
}

pub(super) fn print_value(text: &mut Vec<u8>, domain: &Domain, names: &Names, value: i64) {
    if let Some(letters) = &domain.letters {
        return text.push(letters[value as usize]);
    }
    match domain.notation {
        Notation::Whole => print_whole(text, value),
        // A name is missing only after a rule has changed their count, and that text is thrown away.
        Notation::Name(field) => text.extend(names[field].get(value as usize - 1).into_iter().flatten()),
        Notation::Decimal(_) | Notation::Words(_) => text.extend(domain.show(value).bytes()),
    }
}

/// Puts the first words of a line, each followed by a space, in these places.
pub(super) fn arrange(line: &mut [u8], places: &[usize]) {
    let mut words: Vec<(usize, &[u8])> =
        places.iter().copied().zip(line.split_inclusive(|&byte| byte == b' ')).collect();
    words.sort_unstable();
    let arranged: Vec<u8> = words.into_iter().flat_map(|(_, word)| word).copied().collect();
    line[..arranged.len()].copy_from_slice(&arranged);
}

fn print_whole(text: &mut Vec<u8>, value: i64) {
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
