//! How large an input is, in every way that may make a program slow. It is read off the text, so it needs no
//! description, and a value that acts as a size needs no mark.

/// The start of an input tells its sizes and magnitudes, and reading the rest would cost as much as solving it.
const READ_BYTES: usize = 4 << 10;
/// Sizes and parameters stand at the start.
const LEADING_NUMBERS: usize = 6;
/// Of the later lines, such as those of tests, edges and queries.
const COLUMNS: usize = 4;
/// No number has more characters. A longer run of digits is a text.
const LONGEST_NUMBER: usize = 20;

/// The places of the measures.
const BYTES: usize = 0;
const SIZE: usize = 1;
const CELLS: usize = 2;
const LONGEST_TEXT: usize = 3;
/// From here on they are numbers that stand in the input, or are made of those.
const GREATEST: usize = 4;
const SUM: usize = 5;
const FIRST_LINE_PRODUCT: usize = 6;
const LAST: usize = 7;
const LEADING: usize = 8;
const COLUMN: usize = LEADING + LEADING_NUMBERS;

/// A brute force is written for numbers up to this, whatever they mean.
const MODEST_NUMBER: u64 = 1000;
/// An input within these bounds is too small for any search to take seconds, unless that never ends.
const TINY_BYTES: u64 = 24;
const TINY_NUMBER: u64 = 10;
/// Nobody's fixed array is shorter than this.
const LEAST_ARRAY: u64 = 16;

#[derive(Debug, Clone, Copy, Default)]
pub(in crate::campaign) struct Extent([u64; Self::MEASURES]);

impl Extent {
    pub(super) const MEASURES: usize = COLUMN + COLUMNS;
    pub(super) const BYTES: usize = BYTES;

    pub(in crate::campaign) fn of(input: &[u8], size: u32, cells: u64) -> Self {
        let mut measures = [0; Self::MEASURES];
        measures[BYTES] = input.len() as u64;
        measures[SIZE] = size.into();
        measures[CELLS] = cells;
        measures[FIRST_LINE_PRODUCT] = 1;
        let mut numbers_read = 0;
        for (row, line) in input[..input.len().min(READ_BYTES)].split(|&byte| byte == b'\n').enumerate() {
            let words = line.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
            for (column, word) in words.enumerate() {
                let Some(number) = magnitude(word) else {
                    measures[LONGEST_TEXT] = measures[LONGEST_TEXT].max(word.len() as u64);
                    continue;
                };
                measures[GREATEST] = measures[GREATEST].max(number);
                measures[SUM] = measures[SUM].saturating_add(number);
                measures[LAST] = number;
                if numbers_read < LEADING_NUMBERS {
                    measures[LEADING + numbers_read] = number;
                }
                numbers_read += 1;
                if row == 0 {
                    measures[FIRST_LINE_PRODUCT] = measures[FIRST_LINE_PRODUCT].saturating_mul(number.max(1));
                } else if column < COLUMNS {
                    measures[COLUMN + column] = measures[COLUMN + column].max(number);
                }
            }
        }
        Self(measures)
    }

    pub(super) fn measures(&self) -> [u64; Self::MEASURES] {
        self.0
    }

    pub(in crate::campaign) fn cells(&self) -> u64 {
        self.0[CELLS]
    }

    /// Becomes at least as large as the other in every way.
    pub(in crate::campaign) fn cover(&mut self, other: &Self) {
        self.0.iter_mut().zip(other.0).for_each(|(own, other)| *own = other.max(*own));
    }

    /// Whether it is larger than `other` in any way at all.
    pub(in crate::campaign) fn exceeds(&self, other: &Self) -> bool {
        self.0.iter().zip(other.0).any(|(&own, other)| own > other)
    }

    /// Whether it is larger than `other` in a length, in a number that may be a count, or in one that may be the
    /// length of a table.
    pub(in crate::campaign) fn outgrows(&self, other: &Self) -> bool {
        let greatest_count = self.0[SIZE].max(self.0[CELLS]);
        let is_a_size = |place: usize| match place {
            BYTES => false,
            SIZE | CELLS | LONGEST_TEXT => true,
            _ => self.0[place] <= greatest_count || self.0[place] > MODEST_NUMBER,
        };
        let is_read_in_part = self.0[BYTES] > READ_BYTES as u64;
        is_read_in_part || (0..Self::MEASURES).any(|place| is_a_size(place) && self.0[place] > other.0[place])
    }

    pub(in crate::campaign) fn is_tiny(&self) -> bool {
        self.0[BYTES] <= TINY_BYTES && self.0[GREATEST] <= TINY_NUMBER
    }

    /// Whether it is too small to overrun an array or an `int` that was meant for any input at all.
    pub(in crate::campaign) fn fits_any_array(&self) -> bool {
        self.0[CELLS].max(self.0[LONGEST_TEXT]).max(self.0[GREATEST]) <= LEAST_ARRAY
    }
}

/// Of a whole number, or of the part before its point.
fn magnitude(word: &[u8]) -> Option<u64> {
    let digits = word.strip_prefix(b"-").unwrap_or(word).split(|&byte| byte == b'.').next()?;
    let is_number = (1..=LONGEST_NUMBER).contains(&digits.len()) && digits.iter().all(u8::is_ascii_digit);
    let append = |number: u64, digit: &u8| number.saturating_mul(10).saturating_add((digit - b'0').into());
    is_number.then(|| digits.iter().fold(0, append))
}

#[cfg(test)]
impl Extent {
    pub(in crate::campaign) fn of_text(text: &str) -> Self {
        Self::of(text.as_bytes(), 1, text.split_whitespace().count() as u64)
    }
}

#[cfg(test)]
mod tests {
    use super::Extent;

    #[test]
    fn an_input_outgrows_another_by_a_count_a_text_or_a_large_number() {
        let rows = [
            ("57", "49", false),
            ("100", "9", false),
            ("5000", "49", true),
            ("3\n1 1 1", "2\n9 9", true),
            ("3 1\n1 1 1\n1", "2 5\n9 9\n9 9 9 9 9", true),
            ("2 1\n1 1\n1", "2 5\n9 9\n9 9 9 9 9", false),
            ("abc", "ab", true),
            ("-7.5", "-2", false),
        ];
        for (input, other, outgrows) in rows {
            assert_eq!(Extent::of_text(input).outgrows(&Extent::of_text(other)), outgrows, "{input:?}");
        }
    }
}
