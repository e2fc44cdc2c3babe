//! A released case seed gives the same bytes for ever. A line of `golden.tsv` may be added, and never changed.

use banrye_generator::{CaseSeed, garden, swans};

/// FNV-1a over a family's cases at every load, at small sizes, at sizes around word widths, and at full size.
fn table() -> Vec<String> {
    let mut lines = Vec::new();
    for (problem, inputs) in [("swans", swans()), ("garden", garden())] {
        let max = inputs.sizing().max;
        for family in inputs.families() {
            let mut hash: u64 = 0xcbf2_9ce4_8422_2325;
            for (size, count) in
                [(2, 40), (3, 40), (7, 200), (12, 200), (40, 100), (max.min(257), 24), (max, 4)]
            {
                for n in (0..count).chain([8121, u64::MAX]) {
                    let input = inputs.generate(&CaseSeed { family: family.name.clone(), size, n }).unwrap();
                    hash = input
                        .iter()
                        .fold(hash, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3));
                }
            }
            lines.push(format!("{problem}\t{}\t{hash:016x}", family.name));
        }
    }
    lines
}

#[test]
fn released_families_never_change() {
    let actual = table();
    assert_eq!(
        include_str!("../golden.tsv").lines().collect::<Vec<_>>(),
        actual,
        "\n{}\n",
        actual.join("\n")
    );
}
