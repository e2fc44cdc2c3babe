//! Everything that the four crates exported in 0.1.0. If this file stops compiling, so does a user's code.
//!
//! Add to it when a release exports more. Never change it to suit the crates.

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::PathBuf;
use std::process::ExitCode;
use std::str::FromStr;
use std::time::Duration;

use banrye::{Counterexample, Fuzz, Verdict};
use generator::{CaseSeed, Effort, Family, InputError, Inputs, Kind, Load, Measure, Pass, SeedError, Sizing};
use serde::Serialize;
use serde::de::DeserializeOwned;

/// Its answer is 2, as is that of the garden.
const LAKE: &[u8] = b"1 5\nLXXXL\n";
const GARDEN: &[u8] = b"2 2 1 1\n2 1\n1 2\n";

// Each of these compiles only for a type with its bounds. The compiler gives the automatic traits silently,
// and takes them away as silently when a private field changes.
fn is_shared<T: Send + Sync + Unpin + 'static>() {}
fn is_data<T: Debug + Clone + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + 'static>() {}
fn is_eq<T: Eq>() {}
fn is_copy<T: Copy>() {}
fn is_ord<T: Ord>() {}
fn is_hash<T: Hash>() {}
fn is_display<T: Display>() {}
fn is_error<T: std::error::Error + Eq>() {}
fn is_serde<T: Serialize + DeserializeOwned>() {}

type Solve<Error> = fn(&[u8]) -> Result<u32, Error>;

#[test]
fn the_fast_solvers() {
    is_data::<fast::Error>();
    is_error::<fast::Error>();
    let solvers: [(Solve<fast::Error>, &[u8]); 4] = [
        (fast::swans::fast, LAKE),
        (fast::swans::bisect, LAKE),
        (fast::garden::fast, GARDEN),
        (fast::garden::dfs, GARDEN),
    ];
    for (solve, input) in solvers {
        assert_eq!(solve(input), Ok(2));
        assert_ne!(solve(b"").unwrap_err().to_string(), "");
    }
}

#[test]
fn the_naive_solvers() {
    is_data::<naive::Error>();
    is_error::<naive::Error>();
    let solvers: [(Solve<naive::Error>, &[u8]); 2] = [(naive::swans, LAKE), (naive::garden, GARDEN)];
    for (solve, input) in solvers {
        assert_eq!(solve(input), Ok(2));
        assert_ne!(solve(b"").unwrap_err().to_string(), "");
    }
}

#[test]
fn the_generator_s_traits() {
    is_data::<(CaseSeed, Effort, Family, InputError, Kind, Load, Measure, SeedError, Sizing)>();
    is_eq::<(CaseSeed, Effort, Family, Kind, Load, Measure, Sizing)>();
    is_copy::<(Effort, Kind, Load, Measure, Sizing)>();
    is_ord::<Effort>();
    is_hash::<CaseSeed>();
    is_display::<CaseSeed>();
    is_error::<InputError>();
    is_error::<SeedError>();
    is_shared::<Pass>();
    is_shared::<Box<dyn Inputs>>();
}

#[test]
fn the_generator_s_functions() {
    type Describe = fn(&str) -> Result<Box<dyn Inputs>, InputError>;
    let swans: fn() -> Box<dyn Inputs> = generator::swans;
    let garden: fn() -> Box<dyn Inputs> = generator::garden;
    let describe: Describe = generator::describe;
    let cuts: fn(&[u8]) -> Vec<Pass> = generator::cuts;
    let decode: fn(&[u8]) -> String = generator::decode;

    assert_eq!(swans().check(LAKE), Ok(()));
    assert_eq!(garden().check(GARDEN), Ok(()));
    assert_eq!(describe("n: 1..3").unwrap().check(b"2\n"), Ok(()));
    assert!(!cuts(b"2\n1 2\n").is_empty());
    assert_eq!(decode(b"1 2"), "1 2");
}

#[test]
fn case_seeds_and_loads() {
    let parse: fn(&str) -> Result<CaseSeed, SeedError> = CaseSeed::from_str;
    // A struct literal, which a new field would break.
    let seed = CaseSeed { family: String::from("maze"), size: 40_u32, n: 8121_u64 };
    assert_eq!(seed.to_string(), "maze-40-8121");
    assert_eq!(parse("maze-40-8121"), Ok(seed));

    let of: fn(u64) -> Load = Load::of;
    let stamp: fn(Load, u64) -> u64 = Load::stamp;
    for load in [Load::Heavy, Load::Light, Load::Free] {
        // A match with no wildcard, which a new variant would break.
        let remainder = match load {
            Load::Heavy => 0,
            Load::Light => 1,
            Load::Free => 2,
        };
        assert_eq!(stamp(load, 0), remainder);
        assert_eq!(of(remainder), load);
    }
}

#[test]
fn the_generator_s_errors() {
    let errors = [
        SeedError::Malformed(String::from("maze")),
        SeedError::UnknownFamily(String::from("mase")),
        SeedError::Size { size: 9_u32, min: 1_u32, max: 3_u32 },
        SeedError::Unmet { line: 1_usize, cause: String::from("too tight") },
    ];
    assert_eq!("maze".parse::<CaseSeed>().unwrap_err(), errors[0]);

    let error = generator::swans().check(b"1 2\nL?\n").unwrap_err();
    let line: usize = error.line;
    let column: usize = error.column;
    let cause: &String = &error.cause;
    assert_eq!((line, column), (2, 2));
    assert_eq!(error.to_string(), format!("line 2, column 2: {cause}"));
}

#[test]
fn families_sizes_and_measures() {
    let new_family: fn(&str, &str, Kind) -> Family = Family::new;
    for wanted in [Kind::Exhaustive, Kind::Uniform, Kind::Shaped] {
        let Family { name, about, kind, .. } = new_family("line", "one row", wanted);
        let fields: (String, String, Kind) = (name, about, kind);
        assert_eq!(fields, ("line".to_owned(), "one row".to_owned(), wanted));
    }

    let new_sizing: fn(u32, u32) -> Sizing = Sizing::new;
    let Sizing { min, max, light_is_cheap, .. } = new_sizing(1, 9);
    assert_eq!((min, max, light_is_cheap), (1_u32, 9_u32, false));

    let Measure { size, cells, .. } = generator::swans().measure(LAKE);
    assert_eq!((size, cells), (5_u32, 5_u64));
}

#[test]
fn passes() {
    /// Passes on a function with the released bounds and no others.
    fn new_pass(count: usize, propose: impl Fn(usize) -> Option<Vec<u8>> + Send + Sync + 'static) -> Pass {
        Pass::new(Effort::Tidy, count, propose)
    }
    let effort: fn(&Pass) -> Effort = Pass::effort;
    let count: fn(&Pass) -> usize = Pass::count;
    let propose: fn(&Pass, usize) -> Option<Vec<u8>> = Pass::propose;

    let pass = new_pass(2, |index| Some(vec![b'x'; index]));
    assert_eq!(effort(&pass), Effort::Tidy);
    assert_eq!(count(&pass), 2);
    assert_eq!(propose(&pass, 1), Some(b"x".to_vec()));
    assert!([Effort::Cut, Effort::Tidy, Effort::Escape].is_sorted());
}

/// A user's problem, with only the methods that were required.
struct OneLake;

impl Inputs for OneLake {
    fn families(&self) -> Vec<Family> {
        vec![Family::new("only", "the one lake", Kind::Uniform)]
    }

    fn sizing(&self) -> Sizing {
        Sizing::new(5, 5)
    }

    fn generate(&self, _: &CaseSeed) -> Result<Vec<u8>, SeedError> {
        Ok(LAKE.to_vec())
    }

    fn check(&self, input: &[u8]) -> Result<(), InputError> {
        generator::swans().check(input)
    }

    fn read(&self, pasted: &[u8]) -> Result<Vec<u8>, InputError> {
        generator::swans().read(pasted)
    }

    fn measure(&self, input: &[u8]) -> Measure {
        generator::swans().measure(input)
    }

    fn rank(&self, _: &[u8]) -> Vec<u64> {
        Vec::new()
    }

    fn passes(&self, _: &[u8]) -> Vec<Pass> {
        Vec::new()
    }
}

#[test]
fn inputs_of_one_s_own() {
    let every_smaller: fn(&OneLake, &[u8]) -> Option<Pass> = Inputs::every_smaller;
    let exhaustive_count: fn(&OneLake, u32) -> u64 = Inputs::exhaustive_count;
    assert!(every_smaller(&OneLake, LAKE).is_none());
    assert_eq!(exhaustive_count(&OneLake, 5), 0);

    let inputs: Box<dyn Inputs> = Box::new(OneLake);
    assert_eq!(inputs.generate(&"only-5-0".parse().unwrap()).unwrap(), LAKE);
}

#[test]
fn the_harness_s_traits_and_entry_point() {
    is_data::<(Counterexample, Fuzz, Verdict, banrye::Error)>();
    is_display::<Counterexample>();
    is_display::<Verdict>();
    is_copy::<Verdict>();
    is_ord::<Verdict>();
    is_serde::<Verdict>();
    is_error::<banrye::Error>();
    let _: fn() -> ExitCode = banrye::main;
}

#[test]
fn verdicts() {
    let verdicts = [
        (Verdict::WrongAnswer, "wrong-answer"),
        (Verdict::RuntimeError, "runtime-error"),
        (Verdict::TimeLimit, "time-limit"),
        (Verdict::MemoryLimit, "memory-limit"),
        (Verdict::OutputLimit, "output-limit"),
        (Verdict::Flaky, "flaky"),
    ];
    assert!(verdicts.is_sorted_by_key(|&(verdict, _)| verdict));
    for (verdict, word) in verdicts {
        assert_eq!(verdict.to_string(), word);
        assert_eq!(serde_json::to_value(verdict).unwrap(), word);
        assert_eq!(serde_json::from_value::<Verdict>(word.into()).unwrap(), verdict);
    }
}

#[test]
fn the_harness_s_errors() {
    assert_eq!(banrye::Error::Start(String::from("no compiler")).to_string(), "no compiler");
    assert_eq!(banrye::Error::Untrusted(String::from("a full disk")).to_string(), "a full disk");
    assert_eq!(banrye::Error::Interrupted.to_string(), "interrupted");
    assert!(matches!(Fuzz::new("no such problem").run(|_| 0), Err(banrye::Error::Start(_))));
}

#[test]
fn fuzzing_a_function() {
    // These two pass on arguments with the released bounds and no others.
    fn corpus(fuzz: Fuzz, folder: impl Into<PathBuf>) -> Fuzz {
        fuzz.corpus(folder)
    }
    fn run<T: Display>(
        fuzz: Fuzz,
        solve: impl Fn(&str) -> T + Send + Sync + 'static,
    ) -> Result<Option<Counterexample>, banrye::Error> {
        fuzz.run::<T>(solve)
    }
    let _: fn(&str) -> Fuzz = Fuzz::new;
    let _: fn(Fuzz, u64) -> Fuzz = Fuzz::cases;
    let _: fn(Fuzz, Duration) -> Fuzz = Fuzz::time;
    let _: fn(Fuzz, u64) -> Fuzz = Fuzz::seed;
    let _: fn(Fuzz, &str) -> Fuzz = Fuzz::family;
    let _: fn(Fuzz, u32) -> Fuzz = Fuzz::max_size;
    let _: fn(Fuzz, usize) -> Fuzz = Fuzz::jobs;

    let folder = tempfile::tempdir().unwrap();
    // The sixth tiny lake is the first whose answer is not 0.
    let fuzz = Fuzz::new("swans").family("tiny").cases(6).seed(1).jobs(1);
    let found = run(corpus(fuzz, folder.path()), |_| 0).unwrap().expect("the fault is found");
    assert!(found.to_string().contains("LXL"));

    let verdict: Verdict = found.verdict;
    let input: String = found.input;
    let seed: Option<String> = found.seed;
    let found_at_case: Option<u64> = found.found_at_case;
    let path: Option<PathBuf> = found.path;
    assert_eq!(verdict, Verdict::WrongAnswer);
    assert_eq!(seed.as_deref(), Some("tiny-12-5"));
    assert_eq!(found_at_case, Some(6));
    assert_eq!(std::fs::read_to_string(path.unwrap()).unwrap(), input);
}
