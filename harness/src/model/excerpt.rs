//! The part of a long output that a finding shows: the lines around its first difference.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::comparison::{Comparison, Difference};
use super::show;

/// An output within these is shown whole.
pub(crate) const ROWS: usize = 8;
pub(crate) const WIDTH: usize = 100;
/// Both outputs agree in the lines before the difference, so a few are enough to find the place.
const ROWS_BEFORE: usize = 3;
/// With its line's number in front, a row still fits a terminal of `WIDTH` columns.
const ROW_BYTES: usize = 80;
/// Of a row that is cut, this much comes before the difference.
const BYTES_BEFORE: usize = 30;
/// In a longer word, such as a row of a grid, only the differing character is marked.
const MOST_MARKED_BYTES: usize = 24;
const CUT: &str = "...";

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Excerpts {
    pub(crate) expected: Option<Excerpt>,
    pub(crate) actual: Excerpt,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Excerpt {
    /// Of the whole output.
    pub(crate) lines: u64,
    /// Whether only the output's start was kept, so that it has more lines than that.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) is_partial: bool,
    /// The number of the first row, from 1.
    pub(crate) first_line: u64,
    /// With control codes escaped, and with `...` where a line is cut.
    pub(crate) rows: Vec<String>,
    /// Missing where the output ends before the difference, or where there is none.
    pub(crate) mark: Option<Mark>,
}

/// The first difference. `start` and `end` count the characters of its line's row.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Mark {
    pub(crate) line: u64,
    pub(crate) start: usize,
    pub(crate) end: usize,
}

/// One row of an excerpt, taken apart at its mark.
pub(crate) struct Row<'a> {
    pub(crate) number: u64,
    pub(crate) before: &'a str,
    /// Empty where the difference is that the line ends.
    pub(crate) marked: Option<&'a str>,
    pub(crate) after: &'a str,
}

/// What an excerpt is to show.
#[derive(Clone, Copy)]
enum Focus {
    Start,
    /// The first byte that differs.
    At(usize),
    End,
}

impl Excerpts {
    /// Nothing, if both outputs can be shown whole. Without a comparison, as where a checker judges, no difference counts.
    pub(crate) fn of(expected: Option<&[u8]>, actual: &[u8], comparison: Option<Comparison>) -> Option<Self> {
        if !is_long(actual) && !expected.is_some_and(is_long) {
            return None;
        }
        let difference =
            expected.zip(comparison).and_then(|(expected, way)| way.difference(expected, actual));
        let [in_expected, in_actual] = difference.as_ref().map_or([Focus::Start; 2], foci);
        Some(Self {
            expected: expected.map(|expected| Excerpt::around(expected, in_expected)),
            actual: Excerpt::around(actual, in_actual),
        })
    }
}

fn foci(difference: &Difference) -> [Focus; 2] {
    let agreeing = difference.agreeing_bytes();
    difference.offsets.map(|offset| offset.map_or(Focus::End, |offset| Focus::At(offset + agreeing)))
}

fn is_long(output: &[u8]) -> bool {
    let output = output.trim_ascii_end();
    let is_wide = |line: &[u8]| line.len() > WIDTH && String::from_utf8_lossy(line).chars().count() > WIDTH;
    lines(output).nth(ROWS).is_some() || lines(output).any(is_wide)
}

fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split_inclusive(|&byte| byte == b'\n').map(|line| {
        let line = line.strip_suffix(b"\n").unwrap_or(line);
        line.strip_suffix(b"\r").unwrap_or(line)
    })
}

impl Excerpt {
    fn around(output: &[u8], focus: Focus) -> Self {
        let offset = match focus {
            Focus::Start => 0,
            Focus::At(offset) => offset,
            Focus::End => output.trim_ascii_end().len(),
        };
        let before = &output[..offset];
        let index = before.iter().filter(|&&byte| byte == b'\n').count();
        let column = before.iter().rev().take_while(|&&byte| byte != b'\n').count();
        let first = index.saturating_sub(ROWS_BEFORE);
        let mut rows = Vec::new();
        let mut mark = None;
        for (place, line) in lines(output).enumerate().skip(first).take(ROWS) {
            if place != index {
                rows.push(row(line, 0..0).concat());
                continue;
            }
            let [before, marked, after] = row(line, word_at(line, column.min(line.len())));
            if let Focus::At(_) = focus {
                let start = before.chars().count();
                mark = Some(Mark { line: place as u64 + 1, start, end: start + marked.chars().count() });
            }
            rows.push([before, marked, after].concat());
        }
        Self {
            lines: lines(output).count() as u64,
            is_partial: false,
            first_line: first as u64 + 1,
            rows,
            mark,
        }
    }

    /// `184 lines`.
    pub(crate) fn length(&self) -> String {
        let bound = if self.is_partial { "at least " } else { "" };
        format!("{bound}{}", show::counted(self.lines, "line"))
    }

    /// A journal may have been edited, so a mark outside its row is moved to the row's end.
    pub(crate) fn numbered(&self) -> impl Iterator<Item = Row<'_>> {
        self.rows.iter().enumerate().map(|(index, row)| {
            let number = self.first_line.saturating_add(index as u64);
            let Some(mark) = self.mark.filter(|mark| mark.line == number) else {
                return Row { number, before: row, marked: None, after: "" };
            };
            let byte = |characters: usize| row.char_indices().nth(characters).map_or(row.len(), |(at, _)| at);
            let start = byte(mark.start);
            let end = byte(mark.end).max(start);
            Row { number, before: &row[..start], marked: Some(&row[start..end]), after: &row[end..] }
        })
    }
}

/// The word that has this byte or that ends before it, or else one character.
fn word_at(line: &[u8], column: usize) -> Range<usize> {
    let is_in_word = |byte: &&u8| !byte.is_ascii_whitespace();
    let start = column - line[..column].iter().rev().take_while(is_in_word).count();
    let end = column + line[column..].iter().take_while(is_in_word).count();
    if (1..=MOST_MARKED_BYTES).contains(&(end - start)) {
        return start..end;
    }
    let start = character_start(line, column);
    let next = (column + 1..line.len()).find(|&next| character_start(line, next) > start);
    start..next.unwrap_or(line.len())
}

/// Where the character starts that has this byte.
fn character_start(line: &[u8], place: usize) -> usize {
    let continues = |place: usize| line.get(place).is_some_and(|byte| byte & 0xc0 == 0x80);
    let mut nearby = (0..=place).rev().take(char::MAX_LEN_UTF8);
    nearby.find(|&place| !continues(place)).unwrap_or(place)
}

/// What is shown of a line before a span, of the span, and after it.
fn row(line: &[u8], span: Range<usize>) -> [String; 3] {
    let mut start = 0;
    if line.len() > ROW_BYTES && span.start > BYTES_BEFORE {
        start = character_start(line, span.start - BYTES_BEFORE);
        // Half a number would be read as another number.
        start += line[start..span.start].iter().position(|&byte| byte == b' ').unwrap_or(0);
    }
    let mut end = character_start(line, start + ROW_BYTES).clamp(span.end, line.len());
    if end < line.len() {
        end = line[span.end..end]
            .iter()
            .rposition(|&byte| byte == b' ')
            .map_or(end, |space| span.end + space + 1);
    }
    let opening = if start > 0 { CUT } else { "" };
    let closing = if end < line.len() { CUT } else { "" };
    [
        opening.to_owned() + &show::escaped(&line[start..span.start]),
        show::escaped(&line[span.clone()]),
        show::escaped(&line[span.end..end]) + closing,
    ]
}

#[cfg(test)]
mod tests {
    use super::{Comparison, Excerpt, Excerpts};

    fn marked(excerpt: &Excerpt) -> Option<(u64, String)> {
        let row = excerpt.numbered().find(|row| row.marked.is_some())?;
        Some((row.number, format!("{}[{}]{}", row.before, row.marked?, row.after)))
    }

    fn both(expected: &str, actual: &str, way: Comparison) -> [Excerpt; 2] {
        let excerpts = Excerpts::of(Some(expected.as_bytes()), actual.as_bytes(), Some(way)).unwrap();
        [excerpts.expected.unwrap(), excerpts.actual]
    }

    fn numbers(separator: &str) -> String {
        (1..=184).map(|number| format!("{number}{separator}")).collect()
    }

    #[test]
    fn short_outputs_need_no_excerpt() {
        assert_eq!(Excerpts::of(Some(b"1\n2\n"), b"1\n3\n\n\n\n\n\n\n\n\n", Some(Comparison::Words)), None);
    }

    #[test]
    fn each_output_has_the_difference_on_its_own_line() {
        let [expected, actual] =
            both(&numbers("\n"), &numbers(" ").replace(" 97 ", " 79 "), Comparison::Words);
        assert_eq!((expected.lines, expected.first_line, actual.lines), (184, 94, 1));
        assert_eq!(marked(&expected), Some((97, "[97]".to_owned())));
        let row = "... 88 89 90 91 92 93 94 95 96 [79] 98 99 100 101 102 103 104 105 106 107 108 109 ...";
        assert_eq!(marked(&actual), Some((1, row.to_owned())));
    }

    #[test]
    fn what_the_comparison_allows_is_no_difference() {
        let actual = numbers(".0000001\r\n").replace("\n150.0", "\n150.1");
        let [_, actual] = both(&numbers("\n"), &actual, Comparison::Float(1e-6));
        assert_eq!(marked(&actual), Some((150, "[150.1000001]".to_owned())));
    }

    #[test]
    fn an_output_that_ends_early_shows_its_end() {
        let [expected, actual] = both(&numbers("\n"), &numbers("\n").replace("184\n", ""), Comparison::Lines);
        assert_eq!(marked(&expected), Some((184, "[184]".to_owned())));
        assert_eq!((actual.lines, actual.mark, actual.rows.last().unwrap().as_str()), (183, None, "183"));
    }

    #[test]
    fn a_long_word_is_cut_between_characters() {
        let word = |middle: &str| format!("{0}{middle}{0}", "가".repeat(200));
        let [_, actual] = both(&word("각"), &word("간"), Comparison::Exact);
        assert_eq!(marked(&actual), Some((1, format!("...{}[간]{}...", "가".repeat(10), "가".repeat(15)))));
    }

    #[test]
    fn any_bytes_have_an_excerpt() {
        let parts: [&[u8]; 6] = [b"", b"\n", b"\r\n", b" ", b"\x80\x80\x80\x80\x80", b"\xe2\x82"];
        for way in [Comparison::Words, Comparison::Lines, Comparison::Exact, Comparison::Spaced] {
            for (a, b) in parts.iter().flat_map(|a| parts.iter().map(move |b| (a, b))) {
                for head in [vec![0x80; 120], b"1\n".repeat(9), b"1 ".repeat(60)] {
                    let [expected, actual] = [a, b].map(|tail| [&head, *tail].concat());
                    let excerpts = Excerpts::of(Some(&expected), &actual, Some(way)).unwrap();
                    assert!(excerpts.actual.numbered().count() > 0);
                }
            }
        }
    }
}
