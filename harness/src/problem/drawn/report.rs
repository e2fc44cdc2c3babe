//! What one run of the validator has read, from the report that `banrye_run.h` prints.

use std::ops::{Range, RangeInclusive};
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::style::Key;

/// Whatever the validator itself prints comes before this.
const OPENING: &[u8] = b"\nbanrye-report ";

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Ending {
    Finished,
    Refused,
    TooLong,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) enum ValueKind {
    Integer,
    Decimal,
    /// A token, a line or one character.
    Text,
    /// Whether the input or the line ends here.
    Question,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Site {
    pub(super) key: Key,
    pub(super) kind: ValueKind,
    pub(super) reads: u64,
    /// Its numbers, or the characters of its texts.
    pub(super) amount: u64,
    /// When it was last read, in reads of all sites.
    pub(super) last_read: u64,
    /// Of its values, or of the lengths that vary in its texts.
    pub(super) low: i128,
    pub(super) high: i128,
    pub(super) pattern: String,
    /// A pattern that the validator has tried on one of its texts.
    pub(super) hint: String,
    /// What most letters of its texts are drawn from.
    pub(super) letters: Vec<u8>,
    /// Of many, the last stands for all the rest.
    #[serde(skip)]
    pub(super) lists: Vec<List>,
}

/// The reads of one site between two counts.
#[derive(Debug, Clone)]
pub(super) struct List {
    pub(super) reads: usize,
    /// Its numbers, or the characters of its texts.
    pub(super) amount: usize,
    pub(super) range: RangeInclusive<i128>,
}

/// One value that was read.
#[derive(Debug, Clone)]
pub(crate) struct Choice {
    pub(crate) key: Key,
    pub(crate) kind: ValueKind,
    pub(crate) text: Vec<u8>,
    /// What an integer was allowed to be.
    pub(crate) range: RangeInclusive<i128>,
}

impl Choice {
    pub(super) fn integer(&self) -> Option<i128> {
        if self.kind == ValueKind::Integer { str::from_utf8(&self.text).ok()?.parse().ok() } else { None }
    }
}

#[derive(Debug, Clone)]
pub(super) struct Report {
    pub(super) ending: Ending,
    pub(super) amount: u64,
    /// Its reads, and the conditions that held.
    pub(super) steps: u64,
    /// About how many different conditions held.
    pub(super) kinds_of_checks: u64,
    /// In the order of their first reads.
    pub(super) sites: Vec<Site>,
    pub(super) text: Vec<u8>,
    /// Empty where there are more than were asked for.
    pub(super) choices: Vec<Choice>,
}

impl Report {
    pub(super) fn parse(output: &[u8]) -> Option<Self> {
        let start = output.windows(OPENING.len()).position(|window| window == OPENING)?;
        let mut reader = Reader(&output[start + OPENING.len()..]);
        let ending = match reader.word()? {
            'F' => Ending::Finished,
            'L' => Ending::TooLong,
            _ => Ending::Refused,
        };
        let amount = reader.word()?;
        let steps = reader.word()?;
        let kinds_of_checks = reader.word()?;
        let sites = (0..reader.word::<usize>()?).map(|_| reader.site()).collect::<Option<Vec<Site>>>()?;
        let text = reader.text()?.to_vec();
        let mut listed = Reader(reader.text()?);
        let mut choices = Vec::new();
        while !listed.0.is_empty() {
            choices.push(listed.choice(&sites, &text)?);
        }
        Some(Self { ending, amount, steps, kinds_of_checks, sites, text, choices })
    }

    pub(super) fn is_valid(&self) -> bool {
        self.ending == Ending::Finished && !self.text.is_empty()
    }

    /// About what the run has cost, in a unit that is the same on every machine.
    pub(super) fn cost(&self) -> u64 {
        // A letter costs far less than a read.
        self.steps.max(self.amount / 8)
    }

    pub(super) fn site(&self, key: Key) -> Option<&Site> {
        self.sites.iter().find(|site| site.key == key)
    }
}

struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn word<T: FromStr>(&mut self) -> Option<T> {
        let (word, rest) = self.0.split_at(self.0.iter().position(|&byte| byte == b' ')?);
        self.0 = &rest[1..];
        str::from_utf8(word).ok()?.parse().ok()
    }

    fn text(&mut self) -> Option<&'a [u8]> {
        let length = self.word()?;
        let (text, rest) = self.0.split_at_checked(length)?;
        self.0 = rest;
        Some(text)
    }

    fn site(&mut self) -> Option<Site> {
        Some(Site {
            key: self.word()?,
            kind: match self.word()? {
                'I' => ValueKind::Integer,
                'D' => ValueKind::Decimal,
                'Q' => ValueKind::Question,
                _ => ValueKind::Text,
            },
            reads: self.word()?,
            amount: self.word()?,
            last_read: self.word()?,
            low: self.word()?,
            high: self.word()?,
            pattern: String::from_utf8_lossy(self.text()?).into_owned(),
            hint: String::from_utf8_lossy(self.text()?).into_owned(),
            letters: self.text()?.to_vec(),
            lists: (0..self.word::<usize>()?).map(|_| self.list()).collect::<Option<Vec<List>>>()?,
        })
    }

    fn list(&mut self) -> Option<List> {
        Some(List { reads: self.word()?, amount: self.word()?, range: self.word()?..=self.word()? })
    }

    fn choice(&mut self, sites: &[Site], text: &[u8]) -> Option<Choice> {
        let site = sites.get(self.word::<usize>()?)?;
        let place: Range<usize> = self.word()?..self.word()?;
        let range: RangeInclusive<i128> = self.word()?..=self.word()?;
        let text = match site.kind {
            ValueKind::Question => range.start().to_string().into_bytes(),
            _ => text.get(place)?.to_vec(),
        };
        Some(Choice { key: site.key, kind: site.kind, text, range })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const OUTPUT: &[u8] =
        b"noise\nbanrye-report F 1 2 1 1 77 I 1 1 1 -5 20 0 0 0 1 1 1 -5 20 3 12\n12 0 0 2 -5 20 more";

    #[test]
    fn reads_a_report_among_the_validator_s_own_output() {
        let report = Report::parse(OUTPUT).unwrap();
        assert_eq!(report.ending, Ending::Finished);
        assert_eq!(report.text, b"12\n");
        assert_eq!(report.choices[0].text, b"12");
        assert_eq!(report.choices[0].range, -5..=20);
    }

    #[test]
    fn a_report_that_is_cut_short_is_none() {
        assert!((0..OUTPUT.len() - "more".len()).all(|end| Report::parse(&OUTPUT[..end]).is_none()));
    }
}
