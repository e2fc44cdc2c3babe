//! The lists, texts, points and edges of an input, as far as its sites and their ranges tell them.

use serde::{Deserialize, Serialize};

use super::plan::Knowledge;
use super::report::{Report, Site, ValueKind};
use super::style::Key;

/// A smaller count may equal the bound of a number by chance.
const LEAST_TELLING_COUNT: i128 = 4;
/// A site with fewer reads in a heavy input holds single values.
const LEAST_READS_OF_A_LIST: u64 = 3;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) enum Part {
    /// A number that stands alone.
    Single(Key),
    List(Key),
    /// A list of the numbers of other things, such as a permutation or the parents in a tree.
    Labels(Key),
    Texts(Key),
    Points([Key; 2]),
    /// Two labels in each row: the ends of an edge, or of a range.
    Pairs {
        ends: [Key; 2],
        weight: Option<Key>,
    },
}

impl Part {
    pub(super) fn keys(self) -> Vec<Key> {
        match self {
            Self::Single(key) | Self::List(key) | Self::Labels(key) | Self::Texts(key) => vec![key],
            Self::Points(keys) => keys.to_vec(),
            Self::Pairs { ends, weight } => ends.into_iter().chain(weight).collect(),
        }
    }

    pub(super) fn overlaps(self, other: Self) -> bool {
        self.keys().iter().any(|key| other.keys().contains(key))
    }
}

/// Every way to see the sites of a small heavy input. They overlap, and the likelier of two comes first.
pub(super) fn of(knowledge: &Knowledge, report: &Report) -> Vec<Part> {
    let counts = report.choices.iter().filter(|choice| knowledge.is_count(choice.key));
    let counts: Vec<i128> = counts.filter_map(|choice| choice.integer()).collect();
    let is_bound =
        |high: i128| high >= LEAST_TELLING_COUNT && counts.iter().any(|count| (count - high).abs() <= 1);
    let is_value = |site: &Site| site.kind == ValueKind::Integer && !knowledge.is_count(site.key);
    let is_list = |site: &Site| is_value(site) && site.reads >= LEAST_READS_OF_A_LIST;
    let is_label = |site: &Site| is_list(site) && site.low >= -1 && is_bound(site.high);
    let follows = |first: &Site, second: &Site| {
        is_list(first)
            && is_list(second)
            && second.reads == first.reads
            && second.last_read == first.last_read + 1
    };
    let mut parts = Vec::new();
    for (place, first) in report.sites.iter().enumerate() {
        let Some(second) = report.sites.get(place + 1).filter(|second| follows(first, second)) else {
            continue;
        };
        if is_label(first) && is_label(second) {
            let weight =
                report.sites.get(place + 2).filter(|third| follows(second, third)).map(|third| third.key);
            for ends in [[first.key, second.key], [second.key, first.key]] {
                parts.push(Part::Pairs { ends, weight });
            }
        } else if !is_label(first) && !is_label(second) {
            parts.push(Part::Points([first.key, second.key]));
        }
    }
    let is_in_a_pair = |parts: &[Part], site: &Site| {
        parts.iter().any(|part| matches!(part, Part::Pairs { ends, .. } if ends.contains(&site.key)))
    };
    for site in &report.sites {
        if site.kind == ValueKind::Text && site.letters.len() > 1 {
            parts.push(Part::Texts(site.key));
        } else if is_label(site) {
            if !is_in_a_pair(&parts, site) {
                parts.push(Part::Labels(site.key));
            }
        } else if is_list(site) {
            parts.push(Part::List(site.key));
        } else if is_value(site) && site.low < site.high {
            parts.push(Part::Single(site.key));
        }
    }
    parts
}
