//! Turns the command lines of a generator's tests into ones that vary with a seed.

use crate::load::package::families::Variant;

const SEED: &str = "{seed}";

/// Where a command line takes a seed.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Place {
    /// testlib's `registerGen` hashes all arguments, so one more changes every draw.
    AfterAll,
    /// From 0.
    Argument(usize),
}

/// A small command line and the largest, or none if the source shows no place for a seed.
pub(super) fn variants(source: &str, commands: &[&[String]]) -> Vec<Variant> {
    let Some(place) = place_in(source) else { return Vec::new() };
    let mut lines: Vec<Vec<String>> = commands.iter().filter_map(|words| with_seed(words, place)).collect();
    lines.sort_by_cached_key(|words| (weight(words), words.clone()));
    lines.dedup();
    // The very smallest is often a single value, which leaves nothing to vary.
    let (Some(small), Some(large)) = (lines.get(lines.len() / 4), lines.last()) else { return Vec::new() };
    let mut variants = vec![Variant { suffix: "", arguments: shell_words::join(small) }];
    if large != small {
        variants.push(Variant { suffix: "_large", arguments: shell_words::join(large) });
    }
    variants
}

fn place_in(source: &str) -> Option<Place> {
    let seeded_by = |statement: &str| {
        let statement = statement.to_lowercase();
        let (before, after) = statement.split_once("argv[")?;
        let number: usize = after.split_once(']')?.0.parse().ok()?;
        let is_seed = before.contains("seed") || before.contains("srand");
        number.checked_sub(1).filter(|_| is_seed)
    };
    let draws = source.contains("rnd.") || source.contains("shuffle(");
    match source.split([';', ',', '\n']).find_map(seeded_by) {
        Some(index) => Some(Place::Argument(index)),
        None => (source.contains("registerGen") && draws).then_some(Place::AfterAll),
    }
}

fn with_seed(words: &[String], place: Place) -> Option<Vec<String>> {
    let mut words = words.to_vec();
    match place {
        Place::AfterAll => words.push(SEED.to_owned()),
        Place::Argument(index) => *words.get_mut(index)? = SEED.to_owned(),
    }
    Some(words)
}

/// Grows with the numbers in a command line, such as `100` and `-n=100`.
fn weight(words: &[String]) -> u64 {
    let numbers = words.iter().filter_map(|word| word.rsplit('=').next()?.parse::<u64>().ok());
    numbers.fold(1, |product, number| product.saturating_mul(number.max(1)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines(source: &str, commands: &[&str]) -> Vec<String> {
        let commands: Vec<Vec<String>> =
            commands.iter().map(|line| shell_words::split(line).unwrap()).collect();
        let commands: Vec<&[String]> = commands.iter().map(Vec::as_slice).collect();
        let plain = |variant: Variant| shell_words::split(&variant.arguments).unwrap().join(" ");
        variants(source, &commands).into_iter().map(plain).collect()
    }

    #[test]
    fn the_seed_goes_where_the_source_reads_it() {
        let hashed = "registerGen(argc, argv, 1); rnd.next(5);";
        assert_eq!(lines(hashed, &["900", "-n=5", "70"]), ["-n=5 {seed}", "900 {seed}"]);
        let own = "int n = atoi(argv[1]); srand(atoi(argv[2]));";
        assert_eq!(lines(own, &["5 77", "5 78", "6"]), ["5 {seed}"]);
        assert!(lines("int n = atoi(argv[1]);", &["5"]).is_empty());
    }
}
