//! Writes values in the judge's exact form.

use super::model::{Domain, ListRules, Notation};

/// A number is printed in groups of eight digits, which fill a word.
const GROUP: u64 = 100_000_000;
const ASCII_ZEROS: u64 = u64::from_le_bytes([b'0'; 8]);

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
    let Some((&last, others)) = row.split_last() else { return };
    let separator = if rules.lines { Some(b'\n') } else { rules.spaced.then_some(b' ') };
    if let (Some(letters), None) = (&domain.letters, separator) {
        text.extend(others.iter().map(|&value| letters[value as usize]));
    } else {
        for &value in others {
            print_value(text, domain, names, value);
            text.extend(separator);
        }
    }
    print_value(text, domain, names, last);
    text.push(b' ');
}

#[inline]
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
    let size = value.unsigned_abs();
    if size < GROUP {
        return print_first_group(text, size);
    }
    let high = size / GROUP;
    if high < GROUP {
        print_first_group(text, high);
    } else {
        print_first_group(text, high / GROUP);
        print_group(text, high % GROUP);
    }
    print_group(text, size % GROUP);
}

/// Without the zeros at its start, but for the last digit.
fn print_first_group(text: &mut Vec<u8>, group: u64) {
    let digits = digits_of(group);
    let zeros = (digits.trailing_zeros() / u8::BITS).min(7);
    // A copy of a fixed length is one instruction.
    text.extend_from_slice(&((digits | ASCII_ZEROS) >> (zeros * u8::BITS)).to_le_bytes());
    text.truncate(text.len() - zeros as usize);
}

fn print_group(text: &mut Vec<u8>, group: u64) {
    text.extend_from_slice(&(digits_of(group) | ASCII_ZEROS).to_le_bytes());
}

/// One digit in each byte, the first in the lowest. Each step halves all the lanes of the word at once.
fn digits_of(group: u64) -> u64 {
    let fours = (group / 10_000) | (group % 10_000) << 32;
    // For these sizes, 10,486 / 2^20 is as good as a hundredth, and 103 / 2^10 as a tenth.
    let hundreds = ((fours * 10_486) >> 20) & 0x0000_007f_0000_007f;
    let twos = hundreds | (fours - 100 * hundreds) << 16;
    let tens = ((twos * 103) >> 10) & 0x000f_000f_000f_000f;
    tens | (twos - 10 * tens) << 8
}

#[cfg(test)]
mod tests {
    #[test]
    fn whole_numbers_are_printed_as_the_standard_library_does() {
        let every_four_digits =
            (0..10_000).flat_map(|four| [four, four * 10_000 + 9999, four * 1_0001_0001_0001]);
        let powers = (0..=18).flat_map(|exponent| [-1, 0, 1].map(|step| 10_i64.pow(exponent) + step));
        let values = every_four_digits.chain(powers).chain([i64::MAX]).flat_map(|value| [value, -value]);
        for value in values.chain([i64::MIN]) {
            let mut text = b"x".to_vec();
            super::print_whole(&mut text, value);
            assert_eq!(text, format!("x{value}").as_bytes());
        }
    }
}
