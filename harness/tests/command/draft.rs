//! `banrye draft`: which files it takes, and that its description can be used at once.

use crate::common::Sandbox;

const STATEMENT: &str = "Constraints\n1 ≤ N ≤ 2×10^5\n0 ≤ A_i ≤ 1,000\nNo three of them are collinear.\n\
    Input\nN\nA_1 … A_N\nOutput\nPrint the sum.\n";
const DRAFT: &str = "N: 1..2e5\nA[N]: 0..1000\n# unused: No three of them are collinear.\n";

#[test]
fn a_glob_or_a_folder_gives_the_statement_and_the_inputs_only() {
    let sandbox = Sandbox::new();
    sandbox.write("task/page.txt", STATEMENT).write("task/a.cpp", "int main() { for (;0 <= 1 && 1 <= 0;); }");
    sandbox.write("task/a.fmt", "").write("task/a", b"\x7fELF\0\0\x01\x02\x03\x04\x05\x06\x07\x08\x09");
    sandbox
        .write("task/test/1.in", "3\n1 0 7\n")
        .write("task/test/1.out", "8 is it\n")
        .write("task/test/1.ans", "8\n");
    let named =
        "draft task/test/1.ans task/test/1.in task/test/1.out task/a task/a.cpp task/a.fmt task/page.txt";
    for arguments in [named, "draft task", "draft task/page.txt task/test"] {
        let ran = sandbox.run(arguments).exits(0);
        assert_eq!((ran.stdout.as_str(), ran.stderr.as_str()), (DRAFT, ""), "{arguments}");
    }
}

#[test]
fn a_statement_with_its_samples_is_enough_however_it_was_saved() {
    let page =
        format!("\u{feff}{STATEMENT}Sample Input 1\n2\n5 6\nSample Output 1\n11\n").replace('\n', "\r\n");
    let sandbox = Sandbox::new();
    sandbox.write("page.txt", page.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>());
    assert_eq!(sandbox.run("draft page.txt").exits(0).stdout, DRAFT);
    assert_eq!(sandbox.pipe("draft -", page).exits(0).stdout, DRAFT);
}

#[test]
fn a_draft_generates_inputs() {
    let sandbox = Sandbox::new();
    sandbox.write("1.in", "2\n4 4\n").write("2.in", "2\n4 4\n");
    sandbox.write("task/input.fmt", sandbox.run("draft 1.in 2.in").exits(0).stdout);
    assert_eq!(sandbox.run("gen task 7").exits(0).stdout, "2\n4 4\n");
}

#[test]
fn what_is_missing_or_too_much_is_named() {
    let sandbox = Sandbox::new();
    sandbox.write("page.txt", STATEMENT).write("other.md", "# Another").write("page.pdf", "%PDF-1.4");
    sandbox.write("1.in", "사과\n");
    sandbox.run("draft page.txt").exits(2).says("there is no sample input");
    sandbox.run("draft page.txt other.md").exits(2).says("so is page.txt");
    sandbox.run("draft page.pdf").exits(2).says("copy its text");
    sandbox.run("draft absent.in").exits(2).says("absent.in");
    sandbox.run("draft 1.in").exits(2).says("only ASCII");
}
