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
}

impl std::str::FromStr for Comparison {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let tolerance =
            text.strip_prefix("float:").and_then(|tolerance| tolerance.trim().parse::<f64>().ok());
        match (text, tolerance) {
            ("words", _) => Ok(Self::Words),
            ("caseless", _) => Ok(Self::Caseless),
            ("lines", _) => Ok(Self::Lines),
            ("spaced", _) => Ok(Self::Spaced),
            ("exact", _) => Ok(Self::Exact),
            ("float", _) => Ok(Self::Float(USUAL_TOLERANCE)),
            (_, Some(tolerance)) if tolerance.is_finite() && tolerance >= 0.0 => Ok(Self::Float(tolerance)),
            _ => Err(
                "expected words, caseless, lines, spaced, exact, float, or a tolerance such as float:1e-9"
                    .to_owned(),
            ),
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
}

pub(crate) fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    const VERTICAL_TAB: u8 = 0x0b;
    text.split(|byte| byte.is_ascii_whitespace() || *byte == VERTICAL_TAB).filter(|word| !word.is_empty())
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
        let (wanted, found) = match self {
            Self::Words => first_unlike(words(expected), words(actual), |a, b| a == b),
            Self::Caseless => first_unlike(words(expected), words(actual), <[u8]>::eq_ignore_ascii_case),
            Self::Float(tolerance) => {
                first_unlike(words(expected), words(actual), |a, b| a == b || is_close(a, b, tolerance))
            }
            Self::Lines => first_unlike(trimmed_lines(expected), trimmed_lines(actual), |a, b| a == b),
            Self::Spaced if between_spaces(expected).eq(between_spaces(actual)) => None,
            Self::Spaced => {
                return [Self::Words, Self::Lines].iter().find_map(|way| way.difference(expected, actual));
            }
            Self::Exact => first_unlike(whole_lines(expected), whole_lines(actual), |a, b| a == b),
        }?;
        let before = match found {
            // `found` is a slice of `actual`.
            Some(found) => &actual[..found.as_ptr().addr() - actual.as_ptr().addr()],
            None => actual.trim_ascii_end(),
        };
        let line_start = before.iter().rposition(|&byte| byte == b'\n').unwrap_or(0);
        let compares_words = !matches!(self, Self::Lines | Self::Exact);
        Some(Difference {
            line: 1 + before.iter().filter(|&&byte| byte == b'\n').count(),
            word: compares_words.then(|| 1 + words(&before[line_start..]).count()),
            expected: wanted.map(<[u8]>::to_vec),
            found: found.map(<[u8]>::to_vec),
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
    fn a_difference_has_its_place() {
        let difference = |actual: &str| {
            let found = Words.difference(b"1 2\n3 4\n", actual.as_bytes()).unwrap();
            (found.line, found.word, found.expected, found.found)
        };
        assert_eq!(difference("1 2\n3 5\n"), (2, Some(2), Some(b"4".to_vec()), Some(b"5".to_vec())));
        assert_eq!(difference("1 2\n"), (1, Some(3), Some(b"3".to_vec()), None));
    }
}
