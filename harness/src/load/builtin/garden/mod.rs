//! Garden: where should the green and the red fluid be sown, for the most flowers?

mod dials;
mod story;

use std::time::Duration;

use super::grid::header_and_body;
use super::{Entry, Title};
use crate::load::Functions;
use crate::model::limits::MB;

pub(super) static ENTRY: Entry = Entry {
    name: "garden",
    title: Title { number: "18809", words: "Gaaaaaaaaaarden" },
    time_limit: Duration::from_secs(2),
    memory_limit_bytes: 512 * MB,
    inputs: generator::garden,
    functions: Functions(&[
        ("naive", |input| naive::garden(input).map_err(|error| error.to_string())),
        ("dfs", |input| fast::garden::dfs(input).map_err(|error| error.to_string())),
        ("fast", |input| fast::garden::fast(input).map_err(|error| error.to_string())),
    ]),
    // A cell is a digit and a space.
    naive_work: |input, _| input.len() as u64 / 2 * placements(input),
    explain: story::story,
    dials: Some(&dials::DIALS),
};

/// The ways to choose the green and the red sites.
fn placements(input: &[u8]) -> u64 {
    let (header, body) = header_and_body(input);
    let mut free_sites = body.iter().filter(|&&cell| cell == b'2').count() as u64;
    let mut ways = 1;
    // G and R follow the two sides, and have one digit each.
    for digit in header.split(|&byte| byte == b' ').skip(2).filter_map(|word| word.first()) {
        for sown in 1..=u64::from(digit.saturating_sub(b'0')) {
            ways = ways * free_sites / sown;
            free_sites = free_sites.saturating_sub(1);
        }
    }
    ways
}

#[cfg(test)]
mod tests {
    #[test]
    fn ten_sites_have_4200_placements_at_most() {
        let garden = |fluids: &str| format!("2 5 {fluids}\n2 2 2 2 2\n2 2 2 2 2\n");
        assert_eq!(
            ["3 4", "5 5", "1 1"].map(|fluids| super::placements(garden(fluids).as_bytes())),
            [4200, 252, 90]
        );
    }
}
