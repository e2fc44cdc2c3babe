//! A fault behind richer values and built conditions is found, and shrunk to the least input that has it.

use crate::common::{Sandbox, have};

/// The shrunk input on which a C program goes wrong. `body` reads the input and sets `is_faulty`.
fn shrunk(description: &str, body: &str) -> Option<String> {
    if !have(&["gcc"]) {
        return None;
    }
    let program = |answer: &str| {
        let head = "#include <stdio.h>\n#include <string.h>\nint main(void) {\nint is_faulty = 0;";
        format!("{head}\n{body}\nprintf(\"%d\\n\", {answer});\n}}\n")
    };
    let sandbox = Sandbox::new();
    sandbox
        .write("input.fmt", description)
        .write("brute.c", program("0"))
        .write("sol.c", program("is_faulty"));
    let finding = sandbox.run("fuzz . --seed 1 --cases 2000 --max-size 40 --json").exits(1).finding();
    Some(sandbox.input_of(&finding))
}

#[test]
fn words_decimals_distinct_rounds_and_an_exact_sum() {
    let description = "k: 1..n, n: 1..1e5, m: 1..1e9, mode: \"plain\" | \"twice\" | \"thrice\"\n\
                       repeat n distinct: x: -1.00..1.00, y: 1..m\n\
                       require sum(y) = m\n";
    let body = r#"
        int k, n, m, y; char mode[9]; double x;
        scanf("%d %d %d %s", &k, &n, &m, mode);
        for (int i = 0; i < n; i++) {
            scanf("%lf %d", &x, &y);
            is_faulty |= k >= 3 && mode[0] == 't' && x >= 0.5;
        }"#;
    let Some(input) = shrunk(description, body) else { return };
    let mut lines: Vec<&str> = input.lines().collect();
    lines[1..].sort_unstable();
    assert_eq!(lines, ["3 3 3 twice", "0.00 1", "0.01 1", "0.50 1"]);
}

#[test]
fn a_derangement_and_long_integers_up_to_a_sentinel() {
    let description = "n: 2..1e5\np[n]: permutation\nrequire all i in 1..n: p[i] != i\n\
                       repeat 1..100 until 0: x: 1..1e40\n";
    let body = r#"
        static int p[100001]; int n, cycle = 1; char x[50];
        scanf("%d", &n);
        for (int i = 1; i <= n; i++) scanf("%d", &p[i]);
        for (int i = p[1]; i != 1; i = p[i]) cycle++;
        while (scanf("%s", x) == 1) is_faulty |= cycle < n && strlen(x) > 20;"#;
    let Some(input) = shrunk(description, body) else { return };
    let least = ["2 1 4 3", "3 4 1 2", "4 3 2 1"].map(|p| format!("4\n{p}\n100000000000000000000\n0\n"));
    assert!(least.contains(&input), "{input}");
}
