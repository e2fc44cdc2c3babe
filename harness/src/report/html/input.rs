//! A finding's input as text, with the whole of it for the button that copies it.

use std::collections::HashMap;

use super::markup::{Html, classed, data, element, preformatted, tag};
use crate::model::finding::Finding;
use crate::model::limits::MB;
use crate::model::show::{self, counted};

const ROWS: usize = 200;
const WIDTH: usize = 400;
/// Room for a few inputs of full size, in a page that can still be mailed.
const BYTES_TO_COPY: u64 = 8 * MB;

/// The inputs of one page.
pub(super) struct Inputs<'a> {
    by_name: &'a HashMap<String, Vec<u8>>,
    bytes_left: u64,
}

impl<'a> Inputs<'a> {
    pub(super) fn new(by_name: &'a HashMap<String, Vec<u8>>) -> Self {
        Self { by_name, bytes_left: BYTES_TO_COPY }
    }

    pub(super) fn of(&self, finding: &Finding) -> Option<&'a [u8]> {
        self.by_name.get(&finding.name).map(Vec::as_slice)
    }

    pub(super) fn shown(&mut self, finding: &Finding, is_open: bool) -> Html {
        let Some(input) = self.of(finding) else {
            return classed("p", "caution", "input: the file is missing");
        };
        let text = String::from_utf8_lossy(input);
        let lines = text.lines().count();
        let is_cut = lines > ROWS || text.lines().any(|line| line.chars().nth(WIDTH).is_some());
        let part = if is_cut { ", of which only a part is shown" } else { "" };
        let summary = tag("summary", format!("input: {}{part}", counted(lines as u64, "line")));
        let open: &[_] = if is_open { &[("open", "")] } else { &[] };
        let details = element("details", open, [summary, preformatted(show::excerpt(&text, ROWS, WIDTH))]);
        classed("div", "input", [details, self.for_copying(input)])
    }

    /// All of it or none: a part would be pasted as if it were the input.
    fn for_copying(&mut self, input: &[u8]) -> Html {
        let refusal = |why: &str| classed("p", "quiet", format!("{why}; take it from its file."));
        let Some(text) = str::from_utf8(input).ok().filter(|text| !text.contains('\0')) else {
            return refusal("This input is not text that a clipboard can hold");
        };
        let Some(left) = self.bytes_left.checked_sub(input.len() as u64) else {
            return refusal("This page has no room for a copy of the whole input");
        };
        self.bytes_left = left;
        data(&text.into())
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::Inputs;

    #[test]
    fn an_input_is_offered_whole_or_not_at_all() {
        let none = HashMap::new();
        let mut inputs = Inputs { bytes_left: 8, ..Inputs::new(&none) };
        let mut offered = |input: &[u8]| inputs.for_copying(input).to_string();
        assert!(offered(b"1 \xff\n").contains("not text"));
        assert!(offered(b"1 2\r\n").contains(r#""1 2\r\n""#));
        assert!(offered(b"1 2\n").contains("no room"));
    }
}
