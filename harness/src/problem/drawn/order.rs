//! What one run of the validator is asked to do, in the form that `banrye_order.h` reads.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::style::{Key, Style};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    Draw,
    /// Draws too, but goes on where a condition fails.
    Probe,
    /// Reads a given input.
    Record,
}

/// Rounds that no count announces, and that end with a special value.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Loop {
    /// The first site of a round.
    pub(super) key: Key,
    pub(super) ending: String,
}

/// Each site's first values, in order. A missing one is drawn afresh.
pub(super) type Given = BTreeMap<Key, Vec<Option<Vec<u8>>>>;

/// What sites take in place of their styles: numbers of eight bytes each, the lowest byte first, or letters.
pub(super) type Fills = BTreeMap<Key, Vec<u8>>;

#[derive(Clone)]
pub(super) struct SiteOrder {
    pub(super) style: Style,
    /// The greatest value or length, unless the validator asks for more.
    pub(super) cap: Option<u64>,
    /// A run fails where the validator asks for a count above the cap.
    pub(super) is_count: bool,
}

#[derive(Clone)]
pub(super) struct Order<'a> {
    pub(super) purpose: Purpose,
    /// A run with more reads lists none of them.
    pub(super) most_choices: usize,
    pub(super) most_bytes: u64,
    /// Changes the values, and leaves what each style fixes.
    pub(super) salt: u64,
    /// With its number of rounds.
    pub(super) open_loop: Option<(&'a Loop, u64)>,
    pub(super) input: &'a [u8],
    /// For a site that is not listed.
    pub(super) usual: SiteOrder,
    pub(super) sites: BTreeMap<Key, SiteOrder>,
    pub(super) given: Option<&'a Given>,
    pub(super) fills: Option<&'a Fills>,
}

impl Order<'_> {
    pub(super) fn new(purpose: Purpose, most_bytes: u64, usual: SiteOrder) -> Self {
        Self {
            purpose,
            most_choices: 0,
            most_bytes,
            salt: 0,
            open_loop: None,
            input: b"",
            usual,
            sites: BTreeMap::new(),
            given: None,
            fills: None,
        }
    }

    pub(super) fn bytes(&self) -> Vec<u8> {
        let mut out = Writer(Vec::new());
        out.numbers([self.purpose as u64, self.most_choices as u64, self.most_bytes, self.salt]);
        let (key, rounds, ending) =
            self.open_loop.map_or((0, 0, ""), |(open, rounds)| (open.key, rounds, &open.ending));
        out.numbers([key, rounds]);
        out.text(ending.as_bytes());
        out.text(self.input);
        out.style(&self.usual);
        let filled = self.fills.into_iter().flat_map(Fills::keys);
        let with_values =
            self.given.into_iter().flat_map(Given::keys).chain(filled).map(|key| (key, &self.usual));
        let sites: BTreeMap<&Key, &SiteOrder> = with_values.chain(&self.sites).collect();
        out.numbers([sites.len() as u64]);
        for (key, site) in sites {
            let values = self.given.and_then(|given| given.get(key)).map_or(&[][..], Vec::as_slice);
            out.numbers([*key]);
            out.style(site);
            out.numbers([site.is_count.into(), values.len() as u64]);
            for value in values {
                out.numbers([value.is_some().into()]);
                out.text(value.as_deref().unwrap_or_default());
            }
            out.text(self.fills.and_then(|fills| fills.get(key)).map_or(&[], Vec::as_slice));
        }
        out.0
    }
}

struct Writer(Vec<u8>);

impl Writer {
    fn numbers(&mut self, numbers: impl IntoIterator<Item = u64>) {
        for number in numbers {
            self.0.extend(number.to_string().bytes());
            self.0.push(b' ');
        }
    }

    fn text(&mut self, text: &[u8]) {
        self.numbers([text.len() as u64]);
        self.0.extend(text);
    }

    fn style(&mut self, SiteOrder { style, cap, .. }: &SiteOrder) {
        self.numbers([style.shape as u64, style.anchor as u64, style.width]);
        self.numbers([cap.unwrap_or(0), style.link.unwrap_or(0), style.seed, style.tail as u64]);
        self.text(style.form.as_bytes());
    }
}
