//! Lake of swans: on which day can two swans first meet, as the ice melts?

mod story;

use std::time::Duration;

use super::{Entry, Title};
use crate::load::Functions;
use crate::model::limits::MB;

pub(super) static ENTRY: Entry = Entry {
    name: "swans",
    title: Title { number: "3197", words: "Lake of swans" },
    time_limit: Duration::from_secs(1),
    memory_limit_bytes: 256 * MB,
    inputs: generator::swans,
    functions: Functions(&[
        ("naive", |input| naive::swans(input).map_err(|error| error.to_string())),
        ("bisect", |input| fast::swans::bisect(input).map_err(|error| error.to_string())),
        ("fast", |input| fast::swans::fast(input).map_err(|error| error.to_string())),
    ]),
    naive_work: |input, days| (input.len() as u64).saturating_mul(days.saturating_add(1)),
    explain: story::story,
    dials: None,
};
