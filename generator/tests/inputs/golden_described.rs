//! A released seed of a description gives the same bytes for ever. A line of the table may be added, and never changed.

use std::collections::BTreeMap;

use crate::format_support::{FORMS, SAMPLES, described, seed};
use banrye_generator::Clues;

const TABLE: &str = include_str!("../golden_described.tsv");

/// Sizes, and how many cases of each: every load, and sizes on both sides of what counts as small.
const CASES: [(u32, u64); 3] = [(3, 8), (9, 8), (40, 4)];

const FNV_START: u64 = 0xcbf2_9ce4_8422_2325;

/// These pin the aimed families also at a size at which attacks take shape.
const FOR_AIMS: [&str; 2] = [
    "n: 3..1e5, k: 1..1e14\na[n]: 1..1e9\nrepeat n: x y: -1e9..1e9",
    "n: 2..1e5, m: 1..2e5, s t: 1..n distinct\ngraph(n, m) simple connected, w: 1..1e9",
];

/// For each family, FNV-1a over its cases for every sample description that is offered it. Then one for each of the forms.
fn digests() -> BTreeMap<String, u64> {
    let mut digests = BTreeMap::new();
    let clues =
        Clues::of_source("a.c", r#"f("abca", 1e9 + 7, 40)"#).and(Clues::of_samples([&b"12 cabbcab"[..]]));
    for source in SAMPLES {
        let mut inputs = described(source);
        inputs.set_clues(&clues);
        for family in inputs.families() {
            let hash = digests.entry(family.name.clone()).or_insert(FNV_START);
            for (size, count) in CASES {
                // Two to the power of a greater size would take long to write.
                let size = size.min(if source.contains("2^n") { 9 } else { inputs.sizing().max });
                for n in 0..count {
                    add(hash, &inputs.generate(&seed(&family.name, size, n)).unwrap_or_default());
                }
            }
        }
    }
    for source in FOR_AIMS {
        let inputs = described(source);
        for family in inputs.families().into_iter().filter(|family| family.is_aimed) {
            let hash = digests.entry(family.name.clone()).or_insert(FNV_START);
            for (size, n) in [(9, 2), (9, 6), (2100, 0), (2100, 4)] {
                add(hash, &inputs.generate(&seed(&family.name, size, n)).unwrap());
            }
        }
    }
    for (index, source) in FORMS.iter().enumerate() {
        let inputs = described(source);
        // `tiny` is slow to list, and is pinned above.
        let drawn = inputs.families().into_iter().filter(|family| family.name != "tiny");
        let hash = digests.entry(format!("~form {index:02}")).or_insert(FNV_START);
        for family in drawn {
            for (size, n) in [(3, 2), (9, 0), (9, 1), (40, 3)] {
                add(hash, &inputs.generate(&seed(&family.name, size, n)).unwrap());
            }
        }
    }
    digests
}

fn add(hash: &mut u64, input: &[u8]) {
    for &byte in input {
        *hash = (*hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
    }
}

#[test]
fn released_families_of_descriptions_never_change() {
    let actual: Vec<String> = digests().iter().map(|(name, hash)| format!("{name}\t{hash:016x}")).collect();
    assert_eq!(TABLE.lines().collect::<Vec<_>>(), actual, "\n{}\n", actual.join("\n"));
}
