//! Compares an output with the expected one, and finds where they first differ.

use std::fmt;

/// What `float` allows when it names no tolerance. Most statements say this.
pub(crate) const USUAL_TOLERANCE: f64 = 1e-6;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Comparison {
    /// Whitespace only separates.
    Words,
    /// As `Words`, and `YES` is `yes`.
    Caseless,
    /// Line by line, but for whitespace at the ends of lines and of the output.
    Lines,
    /// As `Lines`, and the end of a line is as good as one space.
    Spaced,
    Exact,
    /// As `Words`, and numbers may differ by this much, absolutely or relatively.
    Float(f64),
    /// As `Words`, with any mixture of what Kattis's default output validator offers.
    Mixed(Mixture),
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Mixture {
    pub(crate) is_caseless: bool,
    /// Whether whitespace must be the same, in kind and amount.
    pub(crate) compares_spaces: bool,
    /// A number is right if it is within either tolerance.
    pub(crate) absolute: Option<f64>,
    pub(crate) relative: Option<f64>,
}

const SPELLINGS: &str = "expected words, caseless, lines, spaced, exact, float, a tolerance such as float:1e-9, \
                         or a mixture such as caseless,float:1e-9";

pub(crate) fn parse_tolerance(text: &str) -> Option<f64> {
    text.trim().parse::<f64>().ok().filter(|tolerance| tolerance.is_finite() && *tolerance >= 0.0)
}

impl Mixture {
    fn parse(text: &str) -> Option<Self> {
        let mut mixture = Self::default();
        for part in text.split(',').map(str::trim) {
            let (name, tolerance) = match part.split_once(':') {
                Some((name, tolerance)) => (name, Some(parse_tolerance(tolerance)?)),
                None => (part, None),
            };
            match (name, tolerance) {
                ("words", None) => {}
                ("caseless", None) => mixture.is_caseless = true,
                ("same-spaces", None) => mixture.compares_spaces = true,
                ("absolute", Some(_)) => mixture.absolute = tolerance,
                ("relative", Some(_)) => mixture.relative = tolerance,
                ("float", _) => {
                    mixture.absolute = tolerance.or(Some(USUAL_TOLERANCE));
                    mixture.relative = mixture.absolute;
                }
                _ => return None,
            }
        }
        Some(mixture)
    }

    fn allows(self, expected: &[u8], actual: &[u8]) -> bool {
        if expected == actual || self.is_caseless && expected.eq_ignore_ascii_case(actual) {
            return true;
        }
        let (Some(expected), Some(actual)) = (number(expected), number(actual)) else { return false };
        let relative = self.relative.map(|tolerance| tolerance * expected.abs());
        [self.absolute, relative].into_iter().flatten().any(|bound| is_within(expected, actual, bound))
    }
}

impl fmt::Display for Mixture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.is_caseless { "caseless" } else { "words" })?;
        if self.compares_spaces {
            f.write_str(",same-spaces")?;
        }
        let tolerances = if self.absolute == self.relative {
            vec![("float", self.absolute)]
        } else {
            vec![("absolute", self.absolute), ("relative", self.relative)]
        };
        for (name, tolerance) in tolerances {
            if let Some(tolerance) = tolerance {
                write!(f, ",{name}:{tolerance:e}")?;
            }
        }
        Ok(())
    }
}

/// A mixture that has a plainer name gets that.
impl From<Mixture> for Comparison {
    fn from(mixture: Mixture) -> Self {
        match mixture {
            Mixture { is_caseless, compares_spaces: false, absolute: None, relative: None } => {
                if is_caseless { Self::Caseless } else { Self::Words }
            }
            _ => Self::Mixed(mixture),
        }
    }
}

impl std::str::FromStr for Comparison {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let tolerance = text.strip_prefix("float:").and_then(parse_tolerance);
        match (text, tolerance) {
            ("words", _) => Ok(Self::Words),
            ("caseless", _) => Ok(Self::Caseless),
            ("lines", _) => Ok(Self::Lines),
            ("spaced", _) => Ok(Self::Spaced),
            ("exact", _) => Ok(Self::Exact),
            ("float", _) => Ok(Self::Float(USUAL_TOLERANCE)),
            (_, Some(tolerance)) => Ok(Self::Float(tolerance)),
            _ => Mixture::parse(text).map(Self::from).ok_or_else(|| SPELLINGS.to_owned()),
        }
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Words => f.write_str("words"),
            Self::Caseless => f.write_str("caseless"),
            Self::Lines => f.write_str("lines"),
            Self::Spaced => f.write_str("spaced"),
            Self::Exact => f.write_str("exact"),
            Self::Float(tolerance) => write!(f, "float:{tolerance:e}"),
            Self::Mixed(mixture) => mixture.fmt(f),
        }
    }
}

/// The first place in which two outputs differ.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Difference {
    /// In the actual output, from 1.
    pub(crate) line: usize,
    /// In that line, from 1. Missing where whole lines are compared.
    pub(crate) word: Option<usize>,
    /// The word or line of each output, unless that output has ended.
    pub(crate) expected: Option<Vec<u8>>,
    pub(crate) found: Option<Vec<u8>>,
    /// Where `expected` and `found` start in their outputs.
    pub(crate) offsets: [Option<usize>; 2],
}

impl Difference {
    /// How far `expected` and `found` are the same.
    pub(crate) fn agreeing_bytes(&self) -> usize {
        match (&self.expected, &self.found) {
            (Some(expected), Some(found)) => expected.iter().zip(found).take_while(|(a, b)| a == b).count(),
            _ => 0,
        }
    }
}

/// As C's `isspace`, which takes in the vertical tab.
fn is_space(byte: &u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

pub(crate) fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(is_space).filter(|word| !word.is_empty())
}

/// Without a branch for each byte, so that it is vectorised.
pub(crate) fn count_words(text: &[u8]) -> u64 {
    let Some((last, before_last)) = text.split_last() else { return 0 };
    let ends = before_last.iter().zip(&text[1..]).map(|(byte, next)| !is_space(byte) & is_space(next));
    ends.map(u64::from).sum::<u64>() + u64::from(!is_space(last))
}

/// Both texts without the whole words at their start that are the same byte for byte.
fn after_equal_words<'a>(first: &'a [u8], second: &'a [u8]) -> (&'a [u8], &'a [u8]) {
    // Long enough for a comparison of slices to pay.
    const BLOCK_BYTES: usize = 256;
    let blocks = first.chunks_exact(BLOCK_BYTES).zip(second.chunks_exact(BLOCK_BYTES));
    let equal_bytes = blocks.take_while(|(a, b)| a == b).count() * BLOCK_BYTES;
    let start = first[..equal_bytes].iter().rposition(is_space).unwrap_or(0);
    (&first[start..], &second[start..])
}

fn words_and_spaces(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.chunk_by(|a, b| is_space(a) == is_space(b))
}

fn trimmed_lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.trim_ascii_end().split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii_end)
}

fn between_spaces(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    trimmed_lines(text).flat_map(|line| line.split(|&byte| byte == b' '))
}

fn whole_lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split_inclusive(|&byte| byte == b'\n')
}

impl Comparison {
    pub(crate) fn accepts(self, expected: &[u8], actual: &[u8]) -> bool {
        self.difference(expected, actual).is_none()
    }

    pub(crate) fn difference(self, expected: &[u8], actual: &[u8]) -> Option<Difference> {
        if expected == actual {
            return None;
        }
        // Most outputs that are right and not equal differ only in a space at their end.
        let (expected_rest, actual_rest) = after_equal_words(expected, actual);
        let (expected_words, actual_words) = (words(expected_rest), words(actual_rest));
        let (wanted, found) = match self {
            Self::Words => first_unlike(expected_words, actual_words, |a, b| a == b),
            Self::Caseless => first_unlike(expected_words, actual_words, <[u8]>::eq_ignore_ascii_case),
            Self::Float(tolerance) => {
                first_unlike(expected_words, actual_words, |a, b| a == b || is_close(a, b, tolerance))
            }
            Self::Mixed(mixture) if mixture.compares_spaces => {
                first_unlike(words_and_spaces(expected), words_and_spaces(actual), |a, b| {
                    mixture.allows(a, b)
                })
            }
            Self::Mixed(mixture) => first_unlike(expected_words, actual_words, |a, b| mixture.allows(a, b)),
            Self::Lines => first_unlike(trimmed_lines(expected), trimmed_lines(actual), |a, b| a == b),
            Self::Spaced if between_spaces(expected).eq(between_spaces(actual)) => None,
            Self::Spaced => {
                return [Self::Words, Self::Lines].iter().find_map(|way| way.difference(expected, actual));
            }
            Self::Exact => first_unlike(whole_lines(expected), whole_lines(actual), |a, b| a == b),
        }?;
        // Each part is a slice of its output.
        let offset_in = |output: &[u8], part: &[u8]| part.as_ptr().addr() - output.as_ptr().addr();
        let expected_offset = wanted.map(|wanted| offset_in(expected, wanted));
        let found_offset = found.map(|found| offset_in(actual, found));
        let before = found_offset.map_or(actual.trim_ascii_end(), |offset| &actual[..offset]);
        let line_start = before.iter().rposition(|&byte| byte == b'\n').unwrap_or(0);
        let compares_words = !matches!(self, Self::Lines | Self::Exact);
        Some(Difference {
            line: 1 + before.iter().filter(|&&byte| byte == b'\n').count(),
            word: compares_words.then(|| 1 + words(&before[line_start..]).count()),
            expected: wanted.map(<[u8]>::to_vec),
            found: found.map(<[u8]>::to_vec),
            offsets: [expected_offset, found_offset],
        })
    }
}

type Unlike<'a> = (Option<&'a [u8]>, Option<&'a [u8]>);

fn first_unlike<'a>(
    mut expected: impl Iterator<Item = &'a [u8]>,
    mut actual: impl Iterator<Item = &'a [u8]>,
    alike: impl Fn(&[u8], &[u8]) -> bool,
) -> Option<Unlike<'a>> {
    loop {
        match (expected.next(), actual.next()) {
            (None, None) => return None,
            (Some(wanted), Some(found)) if alike(wanted, found) => {}
            unlike => return Some(unlike),
        }
    }
}

fn number(word: &[u8]) -> Option<f64> {
    std::str::from_utf8(word).ok()?.parse::<f64>().ok().filter(|value| value.is_finite())
}

/// The same arithmetic as testlib's `doubleCompare`, so that both decide alike at the boundary.
fn is_close(expected: &[u8], actual: &[u8], tolerance: f64) -> bool {
    // It keeps a difference of exactly the tolerance from failing on its binary rounding.
    const TESTLIB_MARGIN: f64 = 1e-15;
    let (Some(expected), Some(actual)) = (number(expected), number(actual)) else { return false };
    let tolerance = tolerance + TESTLIB_MARGIN;
    let [a, b] = [1.0 - tolerance, 1.0 + tolerance].map(|factor| expected * factor);
    (expected - actual).abs() <= tolerance || (a.min(b)..=a.max(b)).contains(&actual)
}

/// A difference of exactly the bound does not fail on its binary rounding.
fn is_within(expected: f64, actual: f64, bound: f64) -> bool {
    // Among large numbers, one step of rounding may be far more than the bound.
    const MOST_SHARE_OF_BOUND: f64 = 1e-3;
    let rounding = f64::EPSILON * expected.abs().max(actual.abs());
    (expected - actual).abs() <= bound + rounding.min(bound * MOST_SHARE_OF_BOUND)
}

/// Whether the outputs differ as two roundings of the same real numbers do. Two whole numbers never do.
pub(crate) fn differ_only_in_rounding(expected: &[u8], actual: &[u8]) -> bool {
    let is_integer = |word: &[u8]| word.iter().all(|byte| byte.is_ascii_digit() || *byte == b'-');
    let is_rounding = |a: &[u8], b: &[u8]| {
        let Some((x, y)) = number(a).zip(number(b)) else { return false };
        let are_whole = is_integer(a) && is_integer(b) || x != y && x.fract() == 0.0 && y.fract() == 0.0;
        !are_whole && is_close(a, b, USUAL_TOLERANCE)
    };
    first_unlike(words(expected), words(actual), |a, b| a == b || is_rounding(a, b)).is_none()
}

#[cfg(test)]
mod tests {
    use super::Comparison::{Exact, Float, Lines, Words};

    #[test]
    fn spaced_takes_a_line_s_end_for_one_space() {
        let accepts = |actual: &str| super::Comparison::Spaced.accepts(b" 1 2\n", actual.as_bytes());
        assert_eq!(
            [" 1 \r\n2\n\n", " 1  2", "1 2", " 1\n\n2", " 1 3"].map(accepts),
            [true, false, false, false, false]
        );
    }

    #[test]
    fn each_comparison_allows_what_it_says() {
        let accepted = |expected: &str, actual: &str| {
            [Words, Float(1e-6), Lines, Exact].map(|way| way.accepts(expected.as_bytes(), actual.as_bytes()))
        };
        assert_eq!(accepted("1 2\n", "1 2\n"), [true; 4]);
        assert_eq!(accepted("1 2\n", "1 2 \r\n\n"), [true, true, true, false]);
        assert_eq!(accepted("1 2\n", "1\n2\n"), [true, true, false, false]);
        assert_eq!(accepted("0.5 1000000\n", "0.500001 1000000.9\n"), [false, true, false, false]);
        for wrong in ["", "0.500002\n", "nan\n", "inf\n", "0.5 0\n"] {
            assert_eq!(accepted("0.5\n", wrong), [false; 4], "{wrong}");
        }
    }

    #[test]
    fn a_mixture_allows_what_its_parts_say() {
        for (spelling, expected, actual, is_accepted) in [
            ("caseless,float:1e-6", "Yes 0.0314", "YES 3.14000001e-2", true),
            ("caseless,float:1e-6", "Yes 0.5", "Yes 0.500002", false),
            ("caseless,float:1e-6", "0.5", "nan", false),
            ("words,float:1e-6", "Yes 1", "YES 1", false),
            ("words,absolute:1e-2", "0.3 1000", "0.31 1000.01", true),
            ("words,absolute:1e-2", "1000", "1000.02", false),
            ("words,absolute:1e-2", "100000000000000000", "100000000000000016", false),
            ("words,relative:1e-2", "-1000", "-1010", true),
            ("words,relative:1e-2", "0", "0.001", false),
            ("words,absolute:1e-1,relative:1e-2", "0 1000", "0.1 1010", true),
            ("caseless,same-spaces", "a  b\n", "A  B\n", true),
            ("caseless,same-spaces", "a b\n", "a\tb\n", false),
            ("caseless,same-spaces", "a b\n", "a b", false),
            ("caseless,same-spaces", "1\n", "1.0\n", false),
        ] {
            let way: super::Comparison = spelling.parse().unwrap();
            assert_eq!(way.to_string(), spelling);
            assert_eq!(
                way.accepts(expected.as_bytes(), actual.as_bytes()),
                is_accepted,
                "{spelling} {actual}"
            );
        }
        for bad in ["", "caseless,", "lines,caseless", "absolute", "float:-1", "caseless:1"] {
            assert!(bad.parse::<super::Comparison>().is_err(), "{bad}");
        }
    }

    #[test]
    fn exactly_the_tolerance_is_allowed_and_no_more() {
        for digit in 1..=9 {
            let accepts = |end: &str| {
                Float(1e-9).accepts(format!("0.{digit}").as_bytes(), format!("0.{digit}{end}").as_bytes())
            };
            assert!(accepts("00000001") && !accepts("0000000101"), "{digit}");
        }
        assert!(
            Float(1e-6).accepts(b"-3000000", b"-3000003")
                && !Float(1e-6).accepts(b"-3000000", b"-3000003.01")
        );
    }

    #[test]
    fn whole_numbers_never_differ_in_rounding() {
        let is_rounding = |expected: &str, actual: &str| {
            super::differ_only_in_rounding(expected.as_bytes(), actual.as_bytes())
        };
        assert!(
            is_rounding("7 0.5", "7 0.50000001")
                && is_rounding("2", "2.000")
                && is_rounding("2", "1.9999999")
        );
        assert!(!is_rounding("25000000 0.5", "25000001 0.5") && !is_rounding("25000000.0", "25000001.0"));
        assert!(!is_rounding("100000000000000000 0.5", "100000000000000001 0.5"));
    }

    #[test]
    fn a_difference_after_a_long_equal_start_is_in_a_whole_word() {
        for words_before in 120..135 {
            let start = "1 ".repeat(words_before);
            let [expected, actual] = ["1234567890", "1234567891"].map(|last| format!("{start}{last}"));
            let found = Words.difference(expected.as_bytes(), actual.as_bytes()).unwrap();
            assert_eq!((found.word, found.expected), (Some(words_before + 1), Some(b"1234567890".to_vec())));
            assert!(Words.accepts(expected.as_bytes(), format!("{expected} \n").as_bytes()));
        }
    }

    #[test]
    fn words_are_counted_as_they_are_split() {
        for text in ["", " ", "a", " a", "a\n", "ab \t\x0b\x0c\r\nc d", "\x08\x0e é "] {
            assert_eq!(super::count_words(text.as_bytes()), super::words(text.as_bytes()).count() as u64);
        }
    }

    #[test]
    fn a_difference_has_its_place() {
        let difference = |actual: &str| {
            let found = Words.difference(b"1 2\n3 4\n", actual.as_bytes()).unwrap();
            (found.line, found.word, found.expected, found.found)
        };
        assert_eq!(difference("1 2\n3 5\n"), (2, Some(2), Some(b"4".to_vec()), Some(b"5".to_vec())));
        assert_eq!(difference("1 2\n"), (1, Some(3), Some(b"3".to_vec()), None));
    }
}
