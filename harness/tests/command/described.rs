//! Faulty solutions to described problems, each with the part of the search that has to find it.

use serde_json::Value;

use crate::common::{Sandbox, have};

struct Faulty {
    description: &'static str,
    right: &'static str,
    /// This text of the right solution, and what stands in its place.
    fault: (&'static str, &'static str),
}

impl Faulty {
    /// The finding of a search with these flags, and its shrunk input.
    fn hunt(&self, flags: &str) -> Option<(Value, String)> {
        if !have(&["python3"]) {
            return None;
        }
        let (right, wrong) = self.fault;
        assert!(self.right.contains(right));
        let sandbox = Sandbox::new();
        sandbox.write("input.fmt", self.description).write("brute.py", self.right);
        sandbox.write("sol.py", self.right.replace(right, wrong));
        let finding =
            sandbox.run(&format!("fuzz . --seed 1 --shrink-runs 150 --json {flags}")).exits(1).finding();
        let input = sandbox.input_of(&finding);
        Some((finding, input))
    }
}

fn numbers(input: &str) -> Vec<i128> {
    input.split_whitespace().map(|word| word.parse().unwrap()).collect()
}

/// The budget is never used up, and only lets guided cases run.
const GUIDED: &str = "--for 10m";

#[test]
fn a_square_root_in_floating_point_is_wrong_just_below_a_large_square() {
    let root = Faulty {
        description: "n: 1..1e18\n",
        right: "import math\nprint(math.isqrt(int(input())))\n",
        fault: ("math.isqrt(int(input()))", "int(int(input()) ** 0.5)"),
    };
    let Some((_, input)) = root.hunt("--family powers --cases 200") else { return };
    let n = numbers(&input)[0];
    assert!(n > 1 << 52 && (n.isqrt() + 1).pow(2) - n < 1000, "{input}");
}

#[test]
fn a_budget_that_just_fits_is_found_where_the_answer_flips() {
    let budget = Faulty {
        description: "a x b y: 1001..999999\nc: 1..1e12\n",
        right: "a, x, b, y = map(int, input().split())\nprint(a * x + b * y <= int(input()))\n",
        fault: ("<=", "<"),
    };
    let Some((finding, input)) = budget.hunt(GUIDED) else { return };
    let [a, x, b, y, c] = numbers(&input)[..] else { panic!("{input}") };
    assert_eq!((a * x + b * y, finding["guided_by"].as_str()), (c, Some("flips")));
}

#[test]
fn an_answer_is_brought_to_the_solution_s_own_sentinel() {
    let sentinel = Faulty {
        description: "a b c: 1..1e9\n",
        right: "total = sum(map(int, input().split()))\nprint(total)\n",
        fault: ("print(total)", "print(-1 if total == 0x7F7F7F7F else total)"),
    };
    let Some((finding, input)) = sentinel.hunt(GUIDED) else { return };
    assert_eq!(
        (numbers(&input).iter().sum(), finding["guided_by"].as_str()),
        (0x7F7F_7F7F_i128, Some("answers"))
    );
}
