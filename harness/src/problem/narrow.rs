//! A brute force that reads every number into an `int` takes a greater one for another, and no sanitizer sees that.

use crate::model::comparison::words;

/// With any of these, a source may read in a way that is not looked at here.
const OTHER_READERS: [&str; 13] = [
    "getchar",
    "getchar_unlocked",
    "getc",
    "fgetc",
    "gets",
    "fgets",
    "getline",
    "fread",
    "read",
    "mmap",
    "fscanf",
    "ifstream",
    "istream",
];
/// With any of these, a variable that `cin` fills may hold more than 32 bits.
const WIDE_TYPES: [&str; 12] = [
    "long", "int64_t", "uint64_t", "__int64", "__int128", "intmax_t", "size_t", "unsigned", "double",
    "float", "char", "string",
];

/// Whether the input has a whole number that an `int` cannot hold.
pub(super) fn exceeds_an_int(input: &[u8]) -> bool {
    let numbers = words(input).filter_map(|word| std::str::from_utf8(word).ok()?.parse::<i128>().ok());
    numbers.into_iter().any(|number| i32::try_from(number).is_err())
}

/// Whether a C or C++ source surely reads nothing but `int`s. In doubt, it does not.
pub(super) fn reads_only_ints(source: &str) -> bool {
    let names: Vec<&str> =
        source.split(|character: char| !character.is_alphanumeric() && character != '_').collect();
    let has_any = |wanted: &[&str]| names.iter().any(|name| wanted.contains(name));
    let uses_cin = has_any(&["cin"]);
    let has_own_header = source.contains("#include \"") || source.contains("#include\"");
    (uses_cin || has_any(&["scanf"]))
        && !has_own_header
        && !has_any(&OTHER_READERS)
        && !(uses_cin && has_any(&WIDE_TYPES))
        && source.split("scanf").skip(1).all(scans_only_ints)
}

/// `call` is what follows the name of `scanf`.
fn scans_only_ints(call: &str) -> bool {
    let Some(arguments) = call.trim_start().strip_prefix('(') else { return false };
    let format = arguments.trim_start().strip_prefix('"').and_then(|rest| rest.split_once('"'));
    format.is_some_and(|(format, rest)| {
        rest.trim_start().starts_with(',')
            && format.split('%').skip(1).all(|conversion| conversion.starts_with('d'))
    })
}

#[cfg(test)]
mod tests {
    use super::{exceeds_an_int, reads_only_ints};

    #[test]
    fn a_source_is_narrow_only_where_that_is_certain() {
        let rows = [
            (r#"long long s; int n; scanf("%d %d", &n, &m); printf("%lld", s);"#, true),
            (r#"int n; std::cin >> n;"#, true),
            (r#"scanf("%d", &n); scanf("%lld", &k);"#, false),
            (r#"scanf("%d %" SCNd64, &n, &k);"#, false),
            (r#"scanf("%d", &n); k = getchar();"#, false),
            (r#"#define int long long"#, false),
            ("#define int long long\nint n; cin >> n;", false),
            ("#include \"types.h\"\nll n; cin >> n;", false),
            ("fn main() { let n: i64 = input(); }", false),
        ];
        for (source, is_narrow) in rows {
            assert_eq!(reads_only_ints(source), is_narrow, "{source}");
        }
        assert_eq!([b"1 2147483647", b"1 2147483648"].map(|input| exceeds_an_int(input)), [false, true]);
    }
}
