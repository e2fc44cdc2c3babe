//! A released seed of a description gives the same bytes for ever. A line of the table may be added, and never changed.

mod format_support;

use std::collections::BTreeMap;

use format_support::{SAMPLES, described, seed};

const TABLE: &str = include_str!("golden_described.tsv");

/// Sizes, and how many cases of each: every load, and sizes on both sides of what counts as small.
const CASES: [(u32, u64); 3] = [(3, 8), (9, 8), (40, 4)];

/// For each family, FNV-1a over its cases for every sample description that is offered it.
fn digests() -> BTreeMap<String, u64> {
    let mut digests = BTreeMap::new();
    for source in SAMPLES {
        let inputs = described(source);
        for family in inputs.families() {
            let hash = digests.entry(family.name.clone()).or_insert(0xcbf2_9ce4_8422_2325_u64);
            for (size, count) in CASES {
                // Two to the power of a greater size would take long to write.
                let size = size.min(if source.contains("2^n") { 9 } else { inputs.sizing().max });
                for n in 0..count {
                    for byte in inputs.generate(&seed(&family.name, size, n)).unwrap_or_default() {
                        *hash = (*hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
                    }
                }
            }
        }
    }
    digests
}

#[test]
fn released_families_of_descriptions_never_change() {
    let actual: Vec<String> = digests().iter().map(|(name, hash)| format!("{name}\t{hash:016x}")).collect();
    assert_eq!(TABLE.lines().collect::<Vec<_>>(), actual, "\n{}\n", actual.join("\n"));
}
