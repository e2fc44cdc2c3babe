//! What a finding shows of its outputs, its tests and its description.

use serde_json::json;

use crate::common::{Sandbox, have};

/// The first `n` squares, of which the solution has the 97th wrong.
fn squares(separator: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let program =
        |term: &str| format!("print(*({term} for i in range(1, int(input()) + 1)), sep={separator:?})");
    sandbox.write("p/input.fmt", "n: 184..200\n").write("p/brute.py", program("i * i"));
    sandbox.write("sol.py", program("i * i + (i == 97)"));
    sandbox
}

#[test]
fn long_outputs_are_shown_around_their_difference_and_kept_whole() {
    if !have(&["python3"]) {
        return;
    }
    let sandbox = squares("\n");
    let ran = sandbox.run("fuzz p sol.py --cases 5 --jobs 1 --json").exits(1);
    let ran =
        ran.says("expected  184 lines\n       94 | 8836\n").says(">  97 | 9409\n").says(">  97 | 9410\n");
    let finding = ran.never_says("more lines").finding();
    assert_eq!(finding["excerpts"]["actual"]["mark"], json!({"line": 97, "start": 0, "end": 4}));
    let whole: String = (1..=184).map(|i| format!("{}\n", i * i + i32::from(i == 97))).collect();
    assert_eq!(sandbox.read(finding["actual_path"].as_str().unwrap()), whole);
}

#[test]
fn a_long_line_is_shown_around_its_differing_word_and_replay_leaves_the_folder_alone() {
    if !have(&["python3"]) {
        return;
    }
    let sandbox = squares(" ");
    let before = sandbox.write("case.txt", "190\n").tree("");
    let ran = sandbox.run("replay p case.txt sol.py --json").exits(1).says("actual    1 line\n");
    let ran =
        ran.says("> 1 | ... 8464 8649 8836 9025 9216 9410 9604 ").says(&format!("|{}^^^^\n", " ".repeat(30)));
    assert!(sandbox.read(ran.finding()["actual_path"].as_str().unwrap()).ends_with(" 36100\n"));
    assert_eq!(sandbox.tree(""), before);
}
