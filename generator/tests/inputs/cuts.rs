//! Cuts take any text, and stay few. How far they shrink is tested with the harness's shrinker.

use crate::format_support::{Dice, SAMPLES, cases, described, example, seed};
use banrye_generator::cuts;

#[test]
fn any_text_gets_the_same_passes_and_no_panic() {
    let efforts = |input: &[u8]| -> Vec<_> { cuts(input).iter().map(|pass| pass.effort()).collect() };
    let pieces =
        ["", "0", "1", "-", " ", "\n", "\r\n", "a", "é", "9223372036854775807", "-9223372036854775808"];
    let mut dice = Dice(4);
    for source in SAMPLES {
        for input in cases(&*described(source), 4, 3) {
            let input = dice.mutate(&input, &pieces);
            assert_eq!(efforts(&input), efforts(b""));
            for pass in cuts(&input) {
                (0..pass.count()).step_by(1 + pass.count() / 200).for_each(|index| drop(pass.propose(index)));
            }
        }
    }
}

#[test]
fn a_huge_input_gets_few_proposals() {
    let input = example("graph").generate(&seed("path", 100_000, 0)).unwrap();
    let proposals: usize = cuts(&input).iter().map(|pass| pass.count()).sum();
    assert!(proposals < 2000, "{proposals}");
}
