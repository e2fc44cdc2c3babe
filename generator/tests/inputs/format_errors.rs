//! Each error of a description, of an input and of generation has its place and its mend.

use crate::format_support::{described, seed};
use banrye_generator::{SeedError, describe};

#[test]
fn errors_in_a_description() {
    let deep_blocks: String = (0..9).map(|depth| format!("{}repeat 2\n", " ".repeat(depth))).collect();
    let deep_brackets = format!("n: {}1", "(".repeat(5000));
    let long_sum = format!("n: 1..9\nm: n{}", "+n".repeat(5000));
    let too_long = "#".repeat(70_000);
    let table = [
        ("# nothing", 1, 1, "empty"),
        ("format 2\n{ later }", 1, 8, "update banrye"),
        ("n: 1..9\nformat 1", 2, 1, "first"),
        ("n 1..9", 1, 3, "expected `:`"),
        ("1 <= n <= 9", 1, 1, "`n: 1..100`"),
        ("n: 1..", 1, 7, "expected a number"),
        ("n: 9..1", 1, 4, "empty"),
        ("n: 1..9\nk: n..1e19", 2, 4, "out of reach"),
        ("n: 1..9\nk: n..1e99", 2, 7, "too large"),
        ("a[9^99]: 1..9", 1, 4, "no result"),
        ("n: 1..200,000", 1, 7, "200_000"),
        ("n: 0.5..1\na[n]: 1..9", 2, 3, "whole number"),
        ("n: 1..9 m: 1..9", 1, 9, "a comma"),
        ("n: 1..9\na[2n]: 1..9", 2, 3, "`2*n`"),
        ("n: 1..9\na[N]: 1..9", 2, 3, "did you mean `n`"),
        ("n: 1..9\na[n]: 1..9 sortd", 2, 12, "did you mean `sorted`"),
        ("n: 1..9\nn: 1..9", 2, 1, "already"),
        ("a[1..9]: permutation", 1, 1, "give it a name"),
        ("a[3]: 1..9\nk: 1..a", 2, 7, "len(a)"),
        ("s[3]: \"ab", 1, 7, "not closed"),
        ("s[3]: \"z-a\"", 1, 7, "backwards"),
        ("s[3]: \"ab\" with 1 of \"c\"", 1, 22, "one of \"ab\""),
        ("n: 1..9, g[n][n]: 0..1", 1, 10, "line of its own"),
        ("n: 1..9\ntree n", 2, 7, "`tree(n)`"),
        ("n m: 1..9\ngraph(n, m) conected", 2, 13, "did you mean `connected`"),
        ("n: 1..9\nrepeat n\nx: 1..9", 2, 1, "indent"),
        ("n: 1..9\nrepeat n {", 2, 10, "no braces"),
        ("n: 1..9\n  x: 1..9", 2, 3, "only `repeat`"),
        ("repeat 2: x: 1..9\ny: 1..x", 2, 7, "own block"),
        ("or 1", 1, 1, "`either`"),
        ("either x: 1..9", 1, 8, "starts with"),
        ("either 1\nor 1", 2, 4, "already"),
        ("n: 1..9\nrequire n", 2, 10, "a comparison"),
        ("n: 1..9\nrequire sum(n) <= 9", 2, 9, "`repeat`"),
        ("n: 1..9\nk: 1..sqrt(n)", 2, 7, "no function"),
        ("n: 1..9\nrepeat n: x: 1..9 distinct", 2, 14, "distinct lines"),
        ("x: 1..9 lines", 1, 4, "for an array"),
        ("n: 1..9, a[n]: 1..9 lines", 1, 10, "line of its own"),
        ("n: 1-100", 1, 4, "two dots"),
        ("s[3]: \"[a-z]\"", 1, 7, "no brackets"),
        ("s[3]: \"L,R\"", 1, 7, "no commas"),
        ("s[3]: \"A-z\"", 1, 7, "one kind"),
        ("x: 1..10^9999999", 1, 4, "500001 digits"),
        ("x: 1e30..1e20", 1, 4, "empty"),
        ("x[3]: 1..1e30", 1, 7, "stands alone"),
        ("x: 1..1e30\nk: 1..x", 2, 7, "beyond 64 bits"),
        ("x: 0..1e-19", 1, 4, "18 digits"),
        ("w: \"a\" | \"a\"", 1, 10, "already"),
        ("w: /[a-z/", 1, 4, "unclosed character class"),
        ("w: /ab", 1, 4, "not closed"),
        ("w: /a?/", 1, 4, "empty word"),
        ("w: /[a-z]+/", 1, 4, "matching"),
        ("w: /(a|b)*a(a|b){30}/", 1, 4, "intricate"),
        ("s[3]: \"ab\" matching /c+/", 1, 21, "no word"),
        ("s[1..9]: \"a \", k: 1..9", 1, 1, "nothing can follow"),
        ("g[3][3]: \"a \"", 1, 10, "`repeat`"),
        ("a[0..9]: 1..9", 1, 1, "start at 1"),
        ("a[1..9] b[1..9]: 1..9", 1, 1, "only single values"),
        ("a: 1..b, b: 1..a", 1, 7, "not described"),
        ("a[n]: 1..9, n: 1..9", 1, 1, "only single values"),
        ("repeat 1..9: x: 1..9\ny: 1..9", 2, 1, "`until`"),
        ("repeat 9 until 0: x: 1..9", 1, 1, "a range"),
        ("repeat 2: repeat 1..9: x: 1..9", 1, 11, "needs a count"),
        ("repeat 3: w: /[a-z]/\nx: one of w", 2, 11, "distinct(w)"),
        ("a[3]: 1..9\nk: 1..a[1]", 2, 7, "`require`"),
        ("a[3]: 1..9\nrequire a[0] = 1", 2, 9, "from 1"),
        ("g[3][3]: 1..9\nrequire g[1] = 1", 2, 14, "g[r][c]"),
        ("s[3]: \"ab\"\nrequire s[1] = \"c\"", 2, 16, "one of \"ab\""),
        ("s[3]: \"ab\", t[3]: \"ba\"\nrequire s != t", 2, 11, "alike"),
        ("repeat 3: x: 1..9\nrequire x[1] <= x", 2, 9, "one round"),
        ("repeat 3: x y: 1..9\nrequire sum(x*y) = 9", 2, 18, "one name"),
        ("n: 1..9\nrequire 1 reaches n", 2, 9, "no graph"),
        (&deep_blocks, 9, 9, "8 deep"),
        (&deep_brackets, 1, 36, "32 deep"),
        (&long_sum, 2, 259, "256 parts"),
        (&too_long, 1, 1, "64 KB"),
    ];
    for (source, line, column, part) in table {
        let error = describe(source).err().unwrap_or_else(|| panic!("accepted: {source}"));
        assert!(
            (error.line, error.column) == (line, column) && error.cause.contains(part),
            "{source:.80}\n{error}"
        );
    }
}

#[test]
fn errors_in_an_input() {
    let (array, tree) = ("n: 1..1e18\na[n]: 1..9 sorted", "n: 1..1e9\ntree(n)");
    let lake = "n: 1..9\ng[n][n]: \".L\" with 2 of \"L\"";
    let table = [
        (array, "", 1, 1, "the text ends where n"),
        (array, "0\n", 1, 1, "from 1 to"),
        (array, "2\n1 x\n", 2, 3, "whole number"),
        (array, "3\n1 10 2\n", 2, 3, "value 2 of a is 10"),
        (array, "3\n1 3 2\n", 2, 5, "sorted (line 2 of the description)"),
        (array, "1\n1 1\n", 2, 3, "follows the end"),
        (array, "2\n1  1\n", 2, 3, "exact form"),
        (array, "20000000\n1\n", 3, 1, "the text ends"),
        (array, "1000000000000\n1\n", 1, 1, "over the limit"),
        (tree, "3\n1 2\n2 1\n", 3, 3, "cycle"),
        (tree, "999999999\n1 2\n", 1, 1, "over the limit"),
        (lake, "2\nL.\n.x\n", 3, 2, "not among"),
        (lake, "2\nL..\n.L\n", 2, 3, "3 characters"),
        (lake, "2\nLL\n.L\n", 3, 2, "exactly 2"),
        ("n: 0..9\na[n]: 1..9 distinct lines", "2\n1\n1\n", 3, 1, "distinct"),
        ("n: 0..9\na[n]: 1..9 lines", "2\n1 2\n", 2, 2, "exact form"),
        ("n: 0..9\na[n]: 1..9 lines", "0\n\n", 2, 1, "exact form"),
        ("either 1\nor 2", "3\n", 1, 1, "1 or 2"),
        ("a b: 1..9\nrequire a < b # order", "2 1\n", 1, 3, "`a < b`"),
        ("repeat 2: n: 1..9\nrequire sum(n) <= 9", "5\n5\n", 2, 1, "sum(n) <= 9"),
        ("x: 0.0..1.0", "0.25\n", 1, 1, "at most 1 decimal"),
        ("x: 0.0..1.0", "1.1\n", 1, 1, "from 0.0 to 1.0"),
        ("w: \"yes\" | \"no\"", "Yes\n", 1, 1, "yes or no"),
        ("w: /d[1-6]/", "d7\n", 1, 1, "/d[1-6]/"),
        ("s[1..9]: \"ab\" matching /a+b/", "aba\n", 1, 1, "match /a+b/"),
        ("x: 1..1e20", "100000000000000000001\n", 1, 1, "in 1..1e20"),
        ("s[1..9]: \"a \"", " a\n", 1, 2, "start or end with a space"),
        ("k: 1..9, s[1..9]: \"a \"", "1 a \r\n", 1, 3, "start or end with a space"),
        ("x: 1..1e20", "07\n", 1, 1, "leading zeros"),
        ("k: 1..n, n: 1..9", "5 4\n", 1, 1, "from 1 to 4"),
        ("a[1..2]: 1..9", "1 2 3\n", 1, 1, "length of a is 3"),
        ("repeat 1..2: x: 1..9", "1\n2\n3\n", 3, 1, "3 rounds"),
        ("repeat 1..9 until 0: x: 1..9", "1\n", 2, 1, "`0` should follow"),
        ("repeat 3 distinct: x y: 1..9", "1 2\n2 1\n1 2\n", 3, 3, "equals an earlier"),
        ("repeat 2 distinct: w: /[a-z]/\nx: one of w", "a\nb\nc\n", 3, 1, "an earlier w"),
        ("p[3]: permutation\nrequire all i in 1..3: p[i] != i", "3 2 1\n", 1, 5, "for i = 2"),
        ("a[2]: 1..9, k: 1..9\nrequire a[k] = 1", "1 1 3\n", 1, 5, "out of range"),
        ("repeat 2: y: 1..9\nrequire sum(y) = 9", "4\n4\n", 2, 1, "the sum is 8"),
        ("graph(3, 2) directed\nrequire 1 reaches 3", "1 2\n3 2\n", 2, 3, "from 1 to 3"),
        ("g[1][3]: \".#\"\nrequire g[1][1] reaches g[1][3] through \".\"", ".#.\n", 1, 1, "row 1, column 3"),
        ("graph(3, 2) connected", "1 2\n2 1\n", 2, 3, "not connected"),
    ];
    for (source, input, line, column, part) in table {
        let error = described(source).check(input.as_bytes()).unwrap_err();
        assert!(
            (error.line, error.column) == (line, column) && error.cause.contains(part),
            "{input}\n{error}"
        );
    }
}

#[test]
fn what_cannot_be_met_is_reported_with_its_line() {
    let table = [
        ("n: 1..9\nk: n+1..n", 2),
        ("n: 1..9\nrequire n > 9", 2),
        ("n: 5..9\na[n]: 1..3 distinct", 2),
        ("n: 1..3\nm: 9..20\ngraph(n, m) simple", 3),
        ("n: 1..9\nk: 1..9/(n-n)", 2),
        ("n: 1e9..2e9\n\na[n]: 1..9", 3),
        ("t: 5..9\nrepeat t: n: 2..9\nrequire sum(n) <= 9", 3),
        ("repeat 5 distinct: x: 1..4", 1),
        ("p[1]: permutation\nrequire p[1] != 1", 2),
        ("repeat 3: y: 1..2\nrequire sum(y) = 7", 2),
    ];
    for (source, expected) in table {
        let error = described(source).generate(&seed("uniform", 1, 0)).unwrap_err();
        assert!(matches!(error, SeedError::Unmet { line, .. } if line == expected), "{source}\n{error}");
    }
}
